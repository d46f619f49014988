"""How a module describes a field of the view: for the manual, and for the flat observation."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

ANY_CARD = -1  # the set of them all

# The names of some values, by number. A function is given the rules.
Words = Sequence[str] | Mapping[int, str] | Callable[[Any], Mapping[int, str]]


class Amount(NamedTuple):
    """A number, or with `items` those of a row, as a share of the usual most."""

    most: int | Callable[[Any], int] = 1
    items: Words | None = None


class Copies(NamedTuple):
    """A row of counts by card, each divided by `most`, or else by the card's copies."""

    among: int = ANY_CARD
    most: int = 0


class Which(NamedTuple):
    """A card, or one of some `words`, as flags. Of a pile, the `first` items and the `last`."""

    among: int = ANY_CARD
    words: Words | None = None
    first: int = 1
    last: bool = False


class Tallied(NamedTuple):
    """A pile, as a count of each card or of each of some `words`, divided by `most`."""

    among: int = ANY_CARD
    words: Words | None = None
    most: int = 1


Encoding = Amount | Copies | Which | Tallied


class Field(NamedTuple):
    """A field of the view. `flat` encodes some of its rows, by their names in the observation."""

    about: str
    flat: Mapping[str, Encoding]
