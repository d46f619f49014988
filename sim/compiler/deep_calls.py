"""Room on Python's own stack for work that recurses deeply, as numba's compiler does.

CPython keeps its frames in blocks of 16 kB, and gives a block back to the system as soon as its
first frame returns. A loop that happens to sit at the end of a block therefore maps and unmaps
memory at every call. A block is a power of two in size, so a frame that needs just over half a
megabyte brings nearly as much again for the calls below it, and that lasts until it returns.
"""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

FRAME_WORDS = 1 << 16


def with_room(work: Callable[[], Result]) -> Result:
    """Do some work, with all its frames in one block."""
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=FRAME_WORDS)
