"""Reads cards as a player at the table would type them: `red sun`, `rs`, `2 red suns`, `rs x2`."""

import re
from collections.abc import Sequence

from sim.errors import InputError, quote
from sim.game.cards import COLOUR_NAMES, DOOR, KEY, MOON, NIGHTMARE, SUN, card_of

CardsLike = str | Sequence[str]

MAX_CHARACTERS = 5000  # every card of the largest deck, spelt out
SYMBOLS = {"s": SUN, "m": MOON, "k": KEY, "d": DOOR}
GAP = re.compile(r"[\s,;.…]*")
CARD = re.compile(
    r"""
    (?:(?P<before>\d{1,3})\s*[x×]?\s*)?
    (?P<card>
        nightmares?|nm?
        |(?P<colour>red|blue|green|brown|b[lr]?|[rg])
         (?:[\s_-]*(?P<symbol>(?:sun|moon|key|door)s?|[smkd]))?
    )
    (?(before)|(?:\s*[x×]\s*(?P<after>\d{1,3}))?)
    (?![a-z\d])
    """,
    re.VERBOSE,
)
HINT = "write cards as in 'red sun, 2 blue moons, nightmare' or 'rs blm x2 n'"


def read_cards(given: CardsLike, pile: str, bare_colour: int | None = None) -> list[int]:
    """The cards in order. A colour alone has the symbol `bare_colour`, if there is one."""
    text = (given if isinstance(given, str) else ", ".join(given)).strip().lower()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{pile} is too long; the limit is {MAX_CHARACTERS:,} characters")
    cards: list[int] = []
    rest = "" if text in ("none", "nothing") else text
    while rest := GAP.sub("", rest, count=1):
        found = CARD.match(rest)
        if not found:
            raise InputError(f"cannot read {quote(rest.split(',')[0])} in {pile}; {HINT}")
        cards += [_card(found, pile, bare_colour)] * int(found["before"] or found["after"] or 1)
        rest = rest[found.end() :]
    return cards


def _card(found: re.Match[str], pile: str, bare_colour: int | None) -> int:
    """The card that a match of `CARD` names, unless it is ambiguous."""
    if not found["colour"]:
        return NIGHTMARE
    initial = (found["symbol"] or "")[:1]
    mark = SYMBOLS.get(initial, bare_colour)
    if mark is None:
        piece = found.string.split(",")[0]
        raise InputError(
            f"cannot read {quote(piece)} in {pile}: no symbol follows the colour; {HINT}"
        )
    if found["colour"] == "b":
        raise InputError(
            f"{found['card']!r} in {pile} could be blue or brown; write bl{initial} or br{initial}"
        )
    shades = (name.startswith(found["colour"]) for name in COLOUR_NAMES)
    return card_of(list(shades).index(True), mark)
