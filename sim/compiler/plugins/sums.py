"""The built-in `sum` of floats, which from Python 3.12 makes up for its rounding errors.

Python keeps a running correction (Neumaier's), but only for some additions. It makes none while
the items are integers, nor for the first float after them, and before 3.14 none for any integer.
Compiled code may hold an integer as a float, and then cannot tell 3 from 3.0. So it works out the
least and the most that Python could give, and goes on only if they are equal.
"""

import sys
from collections.abc import Iterable
from typing import Any

from numba.core import types

from sim.compiler.plugins.operations import Operation, leaves

CORRECTS_FLOATS = sys.version_info >= (3, 12)
CORRECTS_INTEGERS = sys.version_info >= (3, 14)
ONLY_READING = {"getattr", "getiter", len, sum, min, max}


def is_corrected(one: Operation) -> bool:
    """Return whether an operation is a `sum` that Python corrects, as it does none of an array."""
    if not CORRECTS_FLOATS or one.function is not sum or isinstance(one.kinds[0], types.Array):
        return False
    return types.float64 in leaves(one.kinds[0])


def corrected_sum(items: Iterable[Any], may_hold_integers: bool) -> tuple[float, float]:
    """Return the least and the most that Python's `sum` could give. It runs compiled."""
    total = least_correction = most_correction = 0.0
    may_follow_integers = may_hold_integers
    for item in items:
        rounded = total + item
        if abs(total) >= abs(item):  # noqa: SIM108
            error = (total - rounded) + item
        else:
            error = (item - rounded) + total
        may_be_integer = may_hold_integers and item % 1 == 0
        if may_follow_integers or (may_be_integer and not CORRECTS_INTEGERS):
            least_correction += min(error, 0.0)
            most_correction += max(error, 0.0)
        else:
            least_correction += error
            most_correction += error
        may_follow_integers = may_follow_integers and may_be_integer
        total = rounded
    return total + least_correction, total + most_correction


def lists_of_floats(steps: list[Operation], possible_ints: set[str]) -> set[str]:
    """Return the variables whose list is made here of true floats, and is then only read."""
    found: set[str] = set()
    for display in steps:
        if display.function == "build_list":
            names = _aliases(display.target, steps)
            if all(_keeps_floats(one, names, possible_ints) for one in steps):
                found |= names
    return found


def _aliases(name: str, steps: list[Operation]) -> set[str]:
    """Return the variables that may hold the same list as one does, or a method of that list."""
    names, size = {name}, 0
    while size != len(names):
        size = len(names)
        for one in steps:
            if one.function in ("phi", "getattr") and names.intersection(one.operands):
                names.add(one.target)
    return names


def _keeps_floats(one: Operation, names: set[str], possible_ints: set[str]) -> bool:
    """Return whether an operation surely lets no integer into the list that has these names."""
    if one.target in names:
        if one.function == "build_list":
            return possible_ints.isdisjoint(one.operands)
        return one.function in ("phi", "getattr") and names.issuperset(one.operands)
    if one.function == "list.append" and one.operands[0] in names:
        return one.operands[1] not in possible_ints
    return one.function in ONLY_READING or names.isdisjoint(one.operands)
