"""Cards and whole positions, read as a person types them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from typing import TypedDict

from sim import parsing
from sim.coach.questions import moves_from
from sim.compiler import lowest_bit
from sim.errors import InputError, notices, quote, unknown
from sim.game import moves, starts, zones
from sim.game.base import DISCARD_CARD, OPEN_DOOR, PAY_NIGHTMARE, PLAY_CARD, PROPHECY_DISCARD
from sim.game.box import Table
from sim.game.cards import (
    COLOUR_NAMES,
    DOOR,
    DOORS,
    KEY,
    KEYS,
    LOCATIONS,
    MOON,
    NIGHTMARE,
    NO_CARD,
    PASS,
    SUN,
    bit,
    card_of,
    colour_of,
    is_in,
    name,
    symbol_of,
)
from sim.game.rules import Rules
from sim.game.starts import Start
from sim.game.state import AT_ACTION, AT_REFILL
from sim.game.zones import MAX_CARDS
from sim.jobs.inputs import Number
from sim.policy.view import View
from sim.runner.recording import TypedStart

CardsLike = str | Sequence[str]

MAX_CHARACTERS = 5000  # this is enough to spell out every card of the largest deck
SYMBOLS = {"s": SUN, "m": MOON, "k": KEY, "d": DOOR}
SEPARATOR = re.compile(r"[\s,;.…]*")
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
HOW_TO_WRITE_CARDS = "write cards as in 'red sun, 2 blue moons, nightmare' or 'rs blm x2 n'"

Piles = dict[str, list[int]]

ONLY_LOCATIONS = LOCATIONS, "Suns, Moons and Keys"
NO_LOCATIONS = DOORS | bit(NIGHTMARE), "Doors and Nightmares"
MAY_HOLD = {
    "hand": ONLY_LOCATIONS,
    "labyrinth": ONLY_LOCATIONS,
    "doors": (DOORS, "Doors"),
    "limbo": NO_LOCATIONS,
    "drawn": NO_LOCATIONS,
}
STILL_IN_DECK = ("seen", "top")
PILES = ("hand", "labyrinth", "doors", "discards", "limbo", "drawn", "seen", "top")
COUNTS = ("run", "deck", "turn")


class GivenPosition(TypedDict, total=False):
    """The keywords with which `sim.advise` takes a typed position."""

    hand: CardsLike
    labyrinth: CardsLike
    doors: CardsLike
    discards: CardsLike
    limbo: CardsLike
    drawn: CardsLike
    seen: CardsLike
    top: CardsLike
    run: Number | None
    deck: Number | None
    turn: Number | None


def pile_text(given: object, pile: str) -> str:
    """Return the text of a pile that is given as one text, as a list of names or as None."""
    if given is None or isinstance(given, str):
        return given or ""
    if isinstance(given, Iterable) and not isinstance(given, Mapping):
        names = list(given)
        if all(isinstance(one, str) for one in names):
            return ", ".join(names)
    raise InputError(
        f"{pile} must be text or a list of cards' names, not {quote(given)}; {HOW_TO_WRITE_CARDS}"
    )


def read_cards(given: CardsLike, pile: str, bare_colour: int | None = None) -> list[int]:
    """Return the cards in order. A colour alone has the symbol `bare_colour`, if there is one."""
    text = pile_text(given, pile).strip().lower()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{pile} is too long; the limit is {MAX_CHARACTERS:,} characters")
    cards: list[int] = []
    rest = "" if text in ("none", "nothing") else text
    while rest := SEPARATOR.sub("", rest, count=1):
        found = CARD.match(rest)
        if not found:
            raise InputError(
                f"cannot read {quote(rest.split(',')[0])} in {pile}; {HOW_TO_WRITE_CARDS}"
            )
        cards += [_card(found, pile, bare_colour)] * int(found["before"] or found["after"] or 1)
        rest = rest[found.end() :]
    return cards


def _card(found: re.Match[str], pile: str, bare_colour: int | None) -> int:
    """Return the card that a match of `CARD` names, unless it is ambiguous."""
    if not found["colour"]:
        return NIGHTMARE
    initial = (found["symbol"] or "")[:1]
    symbol = SYMBOLS.get(initial, bare_colour)
    if symbol is None:
        piece = found.string.split(",")[0]
        raise InputError(
            f"cannot read {quote(piece)} in {pile}: no symbol follows the colour; "
            f"{HOW_TO_WRITE_CARDS}"
        )
    if found["colour"] == "b":
        raise InputError(
            f"{found['card']!r} in {pile} could be blue or brown; write bl{initial} or br{initial}"
        )
    matches = [colour.startswith(found["colour"]) for colour in COLOUR_NAMES]
    return card_of(matches.index(True), symbol)


def is_typed(given: Mapping[str, object]) -> bool:
    """Return whether any part of a position is given."""
    for key in given:
        if key not in (*PILES, *COUNTS):
            raise unknown("part of a position", key, (*PILES, *COUNTS))
    has_cards = any(pile_text(given.get(pile), pile) for pile in PILES)
    return has_cards or any(given.get(count) is not None for count in COUNTS)


def typed_start(rules: Rules, given: Mapping[str, object], is_real: bool) -> TypedStart | None:
    """Return the beginning of a game in a typed position, or None if no part of one is given."""
    if not is_typed(given):
        return None
    if rules.is_expanded:
        raise InputError(
            f"a typed position covers only the solo base game and its house variants, not {rules}; "
            "there, pick one from a game with `onirim advise --seed S --game I --turn T`, or type "
            "the game from its set-up with `onirim play --real` and ask for a hint"
        )
    piles = {
        pile: read_cards(
            pile_text(given.get(pile), pile), f"--{pile}", DOOR if pile == "doors" else None
        )
        for pile in PILES
    }
    view = _view_of(rules, piles, *(given.get(count) for count in COUNTS))
    in_full: list[tuple[str, str | int]] = [
        (pile, _written(cards)) for pile, cards in piles.items() if cards
    ]
    in_full += [(one, getattr(view, one)) for one in ("run", "turn") if given.get(one) is not None]
    start = start_of(view)
    if is_real:  # where the engine asks even for a card that it knows
        start.state.is_real = True
        start = start.then(bytes(piles["drawn"] + piles["seen"]))
    return TypedStart(tuple(in_full), view, start)


def _written(cards: list[int]) -> str:
    """Write a pile in order, as `read_cards` reads it."""
    runs = ((name(card), len(list(copies))) for card, copies in groupby(cards))
    return ", ".join(card if copies == 1 else f"{card} x{copies}" for card, copies in runs)


def _view_of(rules: Rules, piles: Piles, run: object, deck: object, turn: object) -> View:
    """Return the view of a typed position. Every card that it does not place is in the deck."""
    _check_cards(piles, rules)
    _check_phase(piles, rules)
    _check_known_cards(piles, rules)
    table = _lay_out(piles, rules)
    if table.won:
        raise InputError("every Door is in --doors, so the game is won already")
    if run is not None:
        table.run = _stated_run(table, run)
    if deck is not None:
        _check_deck(table, parsing.whole(deck, "the deck's size", 0, MAX_CARDS))
    if 0 < len(table.seen) < (shown := min(rules["prophecy_size"], table.deck_size)):
        raise InputError(f"this Prophecy shows {shown} cards, but --seen has {len(table.seen)}")
    table.turn = len(table.labyrinth) + 1
    if turn is not None:
        table.turn = parsing.whole(turn, "the turn", 1, rules.locations)
    _warn_of_missing_cards(piles, rules)
    return View.copy_of(table)


def _check_cards(piles: Piles, rules: Rules) -> None:
    """Refuse a card in the wrong pile, too many copies, or a Labyrinth against the rules."""
    for pile, (allowed, kinds) in MAY_HOLD.items():
        for card in piles[pile]:
            if not is_in(card, allowed):
                raise InputError(f"--{pile} takes only {kinds}, not a {name(card)}")
    in_box = rules.deck
    for card, copies in Counter(card for cards in piles.values() for card in cards).items():
        if copies > in_box[card]:
            places = (f"{its.count(card)} in --{p}" for p, its in piles.items() if card in its)
            raise InputError(
                f"the {name(card)} is listed too often ({', '.join(places)}); "
                f"the game has {in_box[card]}"
            )
    for first, second in pairwise(piles["labyrinth"]):
        if symbol_of(first) == symbol_of(second):
            raise InputError(
                f"a {name(second)} cannot follow a {name(first)} in the Labyrinth, since "
                "neighbours' symbols differ; list its cards in the order played"
            )


def _check_phase(piles: Piles, rules: Rules) -> None:
    """Refuse a hand or Limbo that does not fit the phase which --drawn and --seen imply."""
    held, full, drawn, seen = len(piles["hand"]), rules["hand_size"], piles["drawn"], piles["seen"]
    if len(drawn) > 1:
        raise InputError(
            f"cards are drawn one at a time; leave the {name(drawn[1])} out of --drawn"
        )
    if drawn and seen:
        raise InputError(f"no {name(drawn[0])} is drawn during a Prophecy; drop --drawn or --seen")
    if piles["limbo"] and not drawn:
        raise InputError(
            f"the {name(piles['limbo'][0])} cannot be in Limbo, which is empty until the refill; "
            "leave it out, or name the card just drawn with --drawn"
        )
    fewest, most, when = full, full, "at a turn's action"
    if drawn:
        fewest, most, when = 0, full - 1, f"when a {name(drawn[0])} is drawn"
    elif seen:
        fewest, most, when = full - 1, full - 1, "in a Prophecy"
    if held > most:
        raise InputError(
            f"the {name(piles['hand'][most])} is a card too many: {when} a hand holds "
            f"{'at most ' if fewest < most else ''}{most}"
        )
    if held < fewest:
        raise InputError(f"{when} a hand holds {fewest} cards, but --hand has {held}")
    if seen and not any(symbol_of(card) == KEY for card in piles["discards"]):
        raise InputError("a Prophecy follows a discarded Key; add that Key to --discards")


def _lay_out(piles: Piles, rules: Rules) -> Table:
    """Return a table that holds the piles, at the decision that they imply."""
    table = starts.new_table(rules)
    for pile, cards in piles.items():
        for card in cards:
            _place(table, pile, card)
    if table.drawn == NIGHTMARE:
        table.decision, table._options = PAY_NIGHTMARE, moves.penalties(table)
    elif piles["drawn"]:
        table.decision = OPEN_DOOR
        table._options = moves.keys_that_open(table, table.drawn) | bit(PASS)
    elif piles["seen"]:
        table.decision, table._options = PROPHECY_DISCARD, zones.places_seen(table)
    else:
        table.decision, table._options = PLAY_CARD, moves.playable(table) | bit(PASS)
    return table


def _place(table: Table, pile: str, card: int) -> None:
    """Put a card in a pile. One that is only seen, or known on top, stays in the deck."""
    if pile not in STILL_IN_DECK:
        zones.leave_deck(table, card)
    match pile:
        case "hand":
            moves.add_to_hand(table, card)
        case "labyrinth":
            moves.extend_labyrinth(table, card)
        case "doors":
            moves.add_door(table, card)
        case "limbo":
            zones.send_to_limbo(table, card)
        case "discards":
            table.discards[card] += 1
        case "drawn":
            table.drawn = card
        case _:
            getattr(table, pile).append(card)


def _check_known_cards(piles: Piles, rules: Rules) -> None:
    """Refuse a --seen or --top that no Prophecy could give."""
    size, seen, top = rules["prophecy_size"], piles["seen"], piles["top"]
    if len(seen) > size:
        raise InputError(f"the {name(seen[size])} is a card too many: a Prophecy shows {size}")
    if len(top) >= size:
        raise InputError(
            f"the {name(top[size - 1])} is a card too many for --top: "
            f"a Prophecy puts back {size - 1}"
        )
    if seen and top:
        raise InputError(f"a Prophecy shows the known {name(top[0])} too; list it only in --seen")


def _stated_run(table: Table, given: object) -> int:
    """Return the length that --run gives, if the Labyrinth bears it out."""
    run = parsing.whole(given, "the run", 0, table.rules.series_length - 1)
    cards = list(table.labyrinth)
    if run and not cards:
        raise InputError("a run needs the Labyrinth's last card; give it with --labyrinth")
    streak = list(takewhile(lambda card: colour_of(card) == table.run_colour, reversed(cards)))
    if len(streak) < len(cards) and run != table.run:
        raise InputError(
            f"the cards after the {name(cards[-len(streak) - 1])} in the Labyrinth "
            f"make a run of {table.run}, not {run}"
        )
    return run


def _check_deck(table: Table, stated: int) -> None:
    """Refuse a --deck that differs from what the listed cards leave."""
    if unlisted := table.deck_size - stated:
        fix = (
            f"add the missing {unlisted} to --labyrinth or, in any order, to --discards"
            if unlisted > 0
            else f"take out the {-unlisted} listed by mistake"
        )
        raise InputError(
            f"the cards listed leave {table.deck_size} in the deck, not {stated}; {fix}"
        )


def _warn_of_missing_cards(piles: Piles, rules: Rules) -> None:
    """Warn if the Doors held would have cost more cards than are listed as spent."""
    spent = [card for card in piles["labyrinth"] + piles["discards"] if is_in(card, LOCATIONS)]
    for colour, colour_name in enumerate(COLOUR_NAMES):
        own = [card for card in spent if colour_of(card) == colour]
        keys = sum(
            symbol_of(card) == KEY for card in (spent if rules["any_key_opens_door"] else own)
        )
        if piles["doors"].count(card_of(colour, DOOR)) > keys + len(own) // rules["series_length"]:
            notices.warning(
                f"Note: too few spent cards are listed to have gained your {colour_name} Doors. "
                "Unlisted cards count as in the deck; add them to --labyrinth or --discards."
            )


def start_of(view: View) -> Start:
    """Take back the draw or the Prophecy that is under way, so that the engine makes it again."""
    table = Table.copy_of(view)
    if table.drawn != NO_CARD:
        table.deck[table.drawn] += 1
        table.deck_size += 1
        table.top.insert(0, zones.take_drawn(table))
        return Start(starts.new_state(table, AT_REFILL))
    if not len(table.seen):
        return Start(starts.new_state(table, AT_ACTION))

    table.placed = 0
    while len(table.seen):
        table.top.append(table.seen.pop(0))
    key = lowest_bit(zones.kinds_in(table.discards) & KEYS)
    table.discards[key] -= 1
    moves.add_to_hand(table, key)
    table.decision, table._options = PLAY_CARD, moves.playable(table) | bit(PASS)
    actions = {(move.view.decision, move.choice): move for move in moves_from(View.copy_of(table))}
    return Start(starts.new_state(table, AT_ACTION), actions[DISCARD_CARD, key].script)
