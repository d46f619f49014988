"""Lists of active features, and the families that they are numbered in."""

import math
from itertools import accumulate
from typing import Annotated

from sim.compiler import Record, Rows, Short, inlined
from sim.game.cards import COLOURS

ALWAYS_ACTIVE, MOST_ACTIVE = 5, 92  # features in a group
WHOLE = len(COLOURS)  # the group after the colours'
AXES = 4


_sizes: list[int] = []  # of the families so far


def feature_count() -> int:
    """How many features the families so far hold."""
    return sum(_sizes)


def family_starts() -> list[int]:
    """Return the first feature of each family so far."""
    return [0, *accumulate(_sizes[:-1])]


def family(*shape: int) -> tuple[int, ...]:
    """Reserve a feature for each combination of some values, and return what `mark` needs."""
    first = feature_count()
    _sizes.append(math.prod(shape))
    return first, *(*shape, 1, 1, 1)[:AXES]


class Group(Record):
    """The features that are active for one colour, or for the whole."""

    size: int
    active: Annotated[Rows[Short], MOST_ACTIVE]

    @inlined
    def add(self, feature: int) -> None:
        """Make one more feature active."""
        self.active[self.size] = feature
        self.size += 1

    @inlined
    def mark(self, its_family: tuple[int, ...], values: tuple[int, ...]) -> None:
        """Add a family's feature for some values. One that is too high reads as the highest."""
        first, width, height, depth, layers = its_family
        padded = values + (0, 0, 0)  # noqa: RUF005  # numba cannot unpack into a tuple
        index = min(padded[0], width - 1) * height + min(padded[1], height - 1)
        index = (index * depth + min(padded[2], depth - 1)) * layers + min(padded[3], layers - 1)
        self.add(first + index)


class Features(Record):
    """A position's active features: a group for each colour, then one for the whole."""

    groups: Annotated[Rows[Group], WHOLE + 1]
