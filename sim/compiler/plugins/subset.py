"""The operations that compile with Python's meaning. All others are refused."""

import itertools
import math
import operator
import re
from typing import Any, NamedTuple

import numpy as np
from numba.core import types

from sim.compiler.origins import is_ours
from sim.compiler.plugins.operations import (
    ARITHMETIC,
    COMPARISONS,
    LOGICAL,
    POWERS,
    Operation,
    leaves,
    uniform,
)
from sim.compiler.plugins.sums import is_corrected
from sim.compiler.primitives import lowest_bit
from sim.compiler.types import RecordType, SequenceType

EXACT_TYPES = {types.boolean: "bool", types.int64: "int", types.float64: "float"}
CATEGORIES = {
    "narrow": types.Number,  # such as numpy's int8 and float32, whose arithmetic is their own
    "tuple": types.BaseTuple,
    "list": types.List,
    "array": types.Array,
    "row": SequenceType,
    "record": RecordType,
    "set": types.Set,
    "iterator": types.IteratorType | types.RangeType,
    "slice": types.SliceType,
    "text": types.UnicodeType,
    "enum": types.EnumMember,
}
WHOLE, NUMBER = "(bool|int)", "(bool|int|float)"
SEQUENCE = "(tuple|list|array|row|iterator)"

# Python takes these from the C library too, and none of them shows the sign of a zero.
MATH = """
    acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp expm1 fabs floor isfinite isinf
    isnan log log10 log1p log2 sin sinh sqrt tan tanh trunc
"""
EXTREMES = {np.max, np.min, np.argmax, np.argmin}
SEARCHES = {operator.contains, "list.count", "list.index", "list.remove"}
COMPARING = {min, max, sorted, "list.sort", *EXTREMES, *SEARCHES, *COMPARISONS}
STORES = {setattr, operator.setitem, "list.append", "list.insert", "list.extend"}
MOVES = {"phi", "cast", "build_list"}  # "cast" is numba's name for preparing a return value
READS = {"phi", "getattr", "getiter", operator.getitem, len, sum, *COMPARING}
ON_TRUTHS = {"helper", "build_tuple", int, float, bool, operator.not_, *COMPARISONS, *LOGICAL}

# Each entry holds some operations, and a pattern for the categories of their operands.
ALLOWED: list[tuple[set[Any], str]] = [
    ({"constant", "argument", "helper", "build_tuple", "getattr", "null", "PopBlock"}, ".*"),
    ({*MOVES, "iternext", "pair_first", "pair_second", operator.is_, operator.is_not}, ".*"),
    ({"engine with a fraction"}, f"record record( {NUMBER})?"),
    ({"engine", lowest_bit}, "((bool|int|record|row|text) ?)*"),
    ({*ARITHMETIC, *POWERS, *COMPARISONS, operator.truediv, math.pow}, f"{NUMBER} {NUMBER}"),
    ({*LOGICAL, operator.lshift, operator.rshift, divmod, math.gcd}, f"{WHOLE} {WHOLE}"),
    ({operator.neg, operator.pos, round, *map(vars(math).get, MATH.split())}, NUMBER),
    ({abs}, "int|float"),
    ({operator.invert, str, np.arange}, "int"),
    ({int, float}, f"{NUMBER}|narrow"),
    ({float}, "text"),
    ({bool, operator.not_}, f"{NUMBER}|narrow|tuple|list"),
    ({min, max}, f"{NUMBER}( {NUMBER})+"),
    (COMPARISONS, "tuple tuple"),
    ({operator.eq, operator.ne}, "enum enum"),
    ({operator.add}, "tuple tuple|list list|text text"),
    ({operator.mul}, "list int"),
    ({range, slice, "build_set"}, "((int|none) ?)*"),
    ({"getiter", "exhaust_iter", len, list, sum, min, max}, SEQUENCE),
    ({zip}, f"({SEQUENCE} ?)+"),
    ({enumerate}, f"{SEQUENCE}( int)?"),
    ({sorted, "list.sort"}, f"{SEQUENCE}( bool)?"),
    (SEARCHES, f"(tuple|list|set|iterator) ({NUMBER}|enum|tuple)"),
    ({operator.getitem}, f"tuple|(tuple|list|row) ({WHOLE}|slice)|array (int|slice|tuple)"),
    ({operator.setitem}, f"(row int|array (int|slice|tuple)) {NUMBER}|list {WHOLE} .*"),
    ({setattr}, f"record {NUMBER}"),
    ({"list.append", "list.insert"}, "list .*"),
    ({"list.extend"}, "list (list|tuple)"),
    ({"list.pop", "list.clear", "list.copy", "list.reverse"}, "list( int)?"),
    ({np.zeros, np.ones}, "(int|tuple)( other)?"),
    ({np.full}, f"(int|tuple) {NUMBER}( other)?"),
    ({np.array}, "(list|tuple)( other)?"),
    ({*EXTREMES, np.sum, np.copy}, "array"),
]
PATTERNS = {
    function: "|".join(pattern for functions, pattern in ALLOWED if function in functions)
    for function in set().union(*(functions for functions, _ in ALLOWED))
}
MAX_TUPLE = 1000
ON_ARRAYS = "only indexing, len, max, min and their like compile on arrays; write a loop"
CORRECTED = "this sum of fractions corrects its rounding; write a loop"
FRACTION = "a place for whole numbers cannot hold a fraction, nor one for truth values a number"
USES_TRY = "it uses `try` or `with`"
ADVICE = {
    "try": USES_TRY,
    operator.invert: "~ makes -1 or -2 of a truth value; write `not`",
    "build_map": "it uses a dict; use a tuple",
    "undef": "a comprehension's variable is also read outside it; give it a name of its own",
}


class Cause(NamedTuple):
    """One thing that keeps a function from compiling."""

    reason: str | Exception  # in words, or as numba raised it
    places: tuple[tuple[str, int], ...] = ()  # its file and line, then those of the calls to it

    def reached_from(self, source: Any) -> "Cause":
        """Return it with one more place: that of a statement or an expression."""
        return Cause(self.reason, (*self.places, (source.loc.filename, source.loc.line)))


class Unsupported(Exception):
    """A refusal to compile a function, with every cause. It passes through numba unwrapped.

    `result` is the type that the function would return, if that is known.
    """

    def __init__(self, causes: list[Cause], result: Any = None) -> None:
        super().__init__("\n".join(str(cause.reason) for cause in causes))
        self.causes, self.result = causes, result


def refusals(steps: list[Operation], possible_ints: set[str], twin: Any, typed: Any) -> list[Cause]:
    """Return a cause for each operation that might compile to another result."""
    causes = []
    blamed: set[str] = set()  # refused values, such as a dict, whose every use would be refused too
    for one in steps:
        if blamed.isdisjoint(one.operands):
            reason = _refusal(one, possible_ints, twin, typed)
            if not reason:
                continue
            causes.append(Cause(reason).reached_from(one.source))
        if one.result not in EXACT_TYPES:
            blamed.add(one.target)
    return causes


def _refusal(one: Operation, possible_ints: set[str], twin: Any, typed: Any) -> str | None:
    """Return the reason to refuse an operation, if there is one."""
    place = one.kinds[0] if one.function in STORES else one.result  # where its value goes
    if one.function is setattr:
        place = typed.calltypes[one.source].args[1]
    reason = _unlisted(one) or _mistyped(one, typed.typemap) or _converted(one, place)
    if not reason and twin.uses_numpy:
        return _seen_by_numpy(one, place, possible_ints, twin.is_root)
    return reason


def _category(kind: Any) -> str:
    """Return the word for a type in the patterns of ALLOWED."""
    if kind in (types.none, types.uint64):  # the latter holds integers that int64 does not
        return str(kind)
    matches = (name for name, classes in CATEGORIES.items() if isinstance(kind, classes))
    return EXACT_TYPES.get(kind) or next(matches, "other")


def _unlisted(one: Operation) -> str | None:
    """Return the reason to refuse an operation that ALLOWED lacks."""
    categories = [_category(kind) for kind in one.kinds]
    if one.function in PATTERNS and re.fullmatch(PATTERNS[one.function], " ".join(categories)):
        return None
    name = getattr(one.function, "__name__", one.function)
    if "uint64" in categories:
        return "it uses an integer that needs all of 64 bits"
    if "narrow" in categories:
        narrow = one.kinds[categories.index("narrow")]
        return f"numpy's {narrow} has arithmetic of its own; put int() or float() around it"
    if "array" in categories:
        return ON_ARRAYS
    if isinstance(one.function, np.ufunc) and name in MATH.split():
        return f"numpy's {name} may round differently; use math.{name}"
    of_operands = f" of {', '.join(categories)}" if categories else ""
    return ADVICE.get(one.function, f"there is no exact compiled form of {name}{of_operands}")


def _mistyped(one: Operation, typemap: Any) -> str | None:
    """Return the reason to refuse a listed operation, given the full types of its operands."""
    function, kinds = one.function, one.kinds
    held = {leaf for kind in kinds for leaf in leaves(kind)}
    if isinstance(one.result, types.BaseTuple) and len(one.result) > MAX_TUPLE:
        return f"a tuple of over {MAX_TUPLE:,} items takes too long to compile; use a numpy array"
    if function in (operator.is_, operator.is_not):
        left, right = (typemap[name] for name in one.operands)
        if types.none not in kinds and not (left == right and isinstance(left, types.EnumMember)):
            return "`is` on numbers depends on their types; write =="
    if function == "getattr" and isinstance(kinds[0], RecordType):
        member = getattr(kinds[0].storage, one.source.attr)
        code = getattr(getattr(member, "fget", member), "__code__", None)
        if code and not is_ours(code.co_filename):
            return f"{one.source.attr} is a method of your own class; make it a function"
    elif function == "getattr" and isinstance(kinds[0], types.Array | types.Number):
        is_method = isinstance(typemap[one.target], types.BoundFunction)
        if not is_method and one.source.attr not in ("shape", "size", "value"):
            return f"there is no exact compiled form of .{one.source.attr}"
    is_indexed = function in (operator.getitem, operator.setitem) and _category(kinds[0]) == "array"
    if is_indexed and not {*map(_category, leaves(kinds[1]))} <= {"int", "slice"}:
        return "an array's index must be a whole number or a slice"
    if function in COMPARING | {sum, np.sum}:
        if not {*map(_category, held)} <= {"bool", "int", "float", "enum"}:
            return "only int64 and float64 numbers can be compared or summed exactly"
        is_spent = _category(kinds[0]) == "iterator" and types.float64 in held  # by a guard
        is_ragged = function in (min, max, sorted) and isinstance(uniform(kinds[0]), types.Tuple)
        if (
            is_spent
            or is_ragged
            or (function not in {*EXTREMES, np.sum} and getattr(kinds[0], "ndim", 1) > 1)
        ):
            return "only a list or a row of one kind of value can be compared; write a loop"
    if function is np.sum and types.float64 in held:
        return CORRECTED
    return None


def _converted(one: Operation, place: Any) -> str | None:
    """Return the reason to refuse an operation in which numba would change a value to fit."""
    function, kinds = one.function, one.kinds
    if function in STORES:
        values, converts = kinds[-1:], not isinstance(kinds[0], types.List)
    elif function in (np.array, np.full):
        values, converts = [kinds[function is np.full]], True
    elif function in MOVES or (function is operator.add and isinstance(place, types.List)):
        values, converts = kinds, isinstance(place, types.Number)
        place = kinds[0] if function is operator.add else place  # `+=` keeps the first list
    else:
        return None
    widenings = {(types.int64, types.float64)}
    if converts:
        widenings |= {(types.boolean, types.int64), (types.boolean, types.float64)}
    for value in values:
        for have, want in zip(leaves(value), itertools.cycle(leaves(place))):
            if have != want and have != types.none and (have, want) not in widenings:
                if have == types.boolean or not {have, want} <= {*EXACT_TYPES}:
                    return f"it mixes {have} with {want}; put int() or float() around the value"
                return FRACTION
    return None


def _seen_by_numpy(one: Operation, place: Any, integers: set[str], is_root: bool) -> str | None:
    """Return the reason to refuse an operation in which numpy would notice a value's class.

    An array that is made of integers rounds the fractions that are put into it. numpy's truth
    values add up to their `or`, and any truth value is a mask to an array. `sum` corrects its
    rounding for Python's floats, and not for numpy's.
    """
    function, kinds = one.function, one.kinds
    if is_corrected(one) and not isinstance(kinds[0], SequenceType):
        return CORRECTED
    for name, kind in zip(one.operands, kinds, strict=True):
        is_doubtful = name in integers and isinstance(kind, types.Array)
        if is_doubtful and kind.dtype == types.float64 and function not in READS:
            return "an array here may hold integers; give it dtype=float"
    if types.boolean not in kinds or function in ON_TRUTHS:
        return None
    if function in (*ARITHMETIC, operator.truediv):
        is_safe = set(kinds) != {types.boolean}
    else:  # it must stay a truth value, but the root's caller is ours and reads any number
        is_kept = function in (*MOVES, *STORES, min, max) and set(leaves(place)) == {types.boolean}
        is_kept &= function not in STORES or types.boolean not in kinds[:-1]  # as an index
        is_safe = is_kept or (function == "cast" and is_root)
    return None if is_safe else "a truth value here may not count as 0 or 1; put int() around it"
