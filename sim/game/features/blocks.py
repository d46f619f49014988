"""A block has a feature for each combination of some small numbers, such as counts of cards."""

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Record, Rows, Short, inlined
from sim.game.cards import COLOURS

ALWAYS_ACTIVE, MOST_ACTIVE = 5, 330  # features in a group
WHOLE = len(COLOURS)  # the group after the colours'
AXES = 4

Block = tuple[int, ...]  # its first feature, and its size along each of the axes
SHAPES: dict[str, tuple[int, ...]] = {}  # of the blocks by name, in the order of their features


def block(name: str, *shape: int) -> Block:
    """Declare a block of features."""
    assert name not in SHAPES, f"two blocks are called {name}"
    first, SHAPES[name] = feature_count(), shape
    return first, *(*shape, 1, 1, 1)[:AXES]


def feature_count() -> int:
    """Count the features of all the blocks."""
    return sum(map(math.prod, SHAPES.values()))


def split(rows: NDArray[Any], shapes: Mapping[str, tuple[int, ...]]) -> dict[str, NDArray[Any]]:
    """Cut an array with a row for each feature into a view for each block, of the block's shape."""
    pieces = np.split(rows, [*accumulate(map(math.prod, shapes.values()))][:-1])
    named = zip(shapes.items(), pieces, strict=True)
    return {name: piece.reshape(*shape, -1) for (name, shape), piece in named}


class Group(Record):
    """The features that are active for one colour, or for the whole position."""

    size: int
    active: Annotated[Rows[Short], MOST_ACTIVE]

    @inlined
    def add(self, its_block: Block, values: tuple[int, ...]) -> None:
        """Make a block's feature for some values active. Too high a value reads as the top one."""
        first, width, height, depth, layers = its_block
        padded = values + (0, 0, 0)  # noqa: RUF005  # numba cannot unpack into a tuple
        index = min(padded[0], width - 1) * height + min(padded[1], height - 1)
        index = (index * depth + min(padded[2], depth - 1)) * layers + min(padded[3], layers - 1)
        size = self.size  # read once, since the compiler fears that the next store changes it
        self.active[size], self.size = first + index, size + 1


class Features(Record):
    """A position has a group of features for each colour, and then one for the whole.

    All colours share their blocks, so what is learned about red holds for blue.
    """

    groups: Annotated[Rows[Group], WHOLE + 1]
