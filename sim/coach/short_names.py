"""The short forms of a name at a prompt, and the splitting of a line that holds several."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from sim import parsing
from sim.coach.typed_input import read_cards
from sim.errors import InputError
from sim.game.cards import COLOUR_NAMES, name

Found = TypeVar("Found")

LONGEST_ANSWER = 200  # in characters
SHORTEST_START = 3  # letters of a name that may stand for it
LETTERS = {"red": "r", "blue": "bl", "green": "g", "brown": "br"}
LETTERS |= {"sun": "s", "moon": "m", "key": "k", "door": "d", "yes": "y"}
SEPARATORS = " \t,;"
END_OF_WORD = re.compile(r"(?<=\S)(?=[\s,;]|$)")
COPIES = (
    re.compile(r"(?P<copies>[1-9]\d{0,2})\s*[x×]\s*(?P<card>\D.*)"),
    re.compile(r"(?P<copies>[1-9]\d{0,2})\s*(?P<card>\D.*)"),
    re.compile(r"(?P<card>.+?)\s*[x×]\s*(?P<copies>[1-9]\d{0,2})"),
)


def spelt(text: str) -> str:
    """Return a text in lower case, with single spaces for any punctuation between its words."""
    return " ".join(re.sub(r"[_,;:]", " ", parsing.key(text)).split())


def leading(line: str, read: Callable[[str], Found]) -> tuple[Found | None, str]:
    """Read the longest start of a line that means something. Return that, and the line's rest."""
    ends = [found.end() for found in END_OF_WORD.finditer(line) if found.end() <= LONGEST_ANSWER]
    for end in reversed(ends):
        if meaning := read(line[:end]):
            return meaning, line[end:].lstrip(SEPARATORS)
    return None, line


def names_meant(text: str, names: Sequence[str]) -> list[str]:
    """Return the names that a text may stand for.

    A looser form counts only if no stricter one fits, so `rs` is the red Sun even beside a
    designer's red stone. A colour alone names a Door, if nothing else has that colour.
    """
    typed = spelt(text)
    if not typed:
        return []
    return (
        [one for one in names if typed == spelt(one)]
        or [one for one in _base_card(typed) if one in names]
        or [one for one in names if typed == initials(one)]
        or _lone_door(typed, names)
        or [one for one in names if is_start(typed, one)]
    )


def copies_in(text: str) -> Iterable[tuple[int, str]]:
    """Yield each way to read a text such as `2 red suns` or `rs x2` as a count and a name."""
    for pattern in COPIES:
        if found := pattern.fullmatch(spelt(text)):
            yield int(found["copies"]), found["card"]
            yield int(found["copies"]), found["card"].removesuffix("s")


def initials(full_name: str) -> str:
    """Return a name's shortest form, such as `bl`, `rg`, `blt4` or `hd`; or "" if it has none."""
    words = spelt(full_name).split()
    if len(words) == 1:
        return LETTERS.get(words[0], "")
    return "".join(word if word.isdigit() else LETTERS.get(word, word[0]) for word in words)


def is_start(typed: str, full_name: str) -> bool:
    """Return whether some letters begin a name, and say more of it than a card's colour."""
    whole = spelt(full_name)
    is_colour_alone = typed in COLOUR_NAMES or any(
        colour.startswith(typed) and whole.startswith(f"{colour} ") for colour in COLOUR_NAMES
    )
    return len(typed) >= SHORTEST_START and whole.startswith(typed) and not is_colour_alone


def _base_card(typed: str) -> list[str]:
    """Return the name of the one card of the base game that a text gives, if it does."""
    with suppress(InputError):
        cards = read_cards(typed, "")
        if len(cards) == 1 and not re.search(r"\d", typed):  # in `1 rs`, 1 may be a choice
            return [name(cards[0])]
    return []


def _lone_door(typed: str, names: Sequence[str]) -> list[str]:
    """Return the Door of the colour that a text gives, if no other name has that colour."""
    for colour in COLOUR_NAMES:
        coloured = [one for one in names if one.startswith(f"{colour} ")]
        if typed in (colour, LETTERS[colour]) and coloured == [f"{colour} door"]:
            return coloured
    return []
