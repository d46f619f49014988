"""A function compiled strictly gives Python's result, gives up, or is refused."""

import math
import sys
import warnings
from itertools import product
from textwrap import indent

import pytest
from numba.core.errors import NumbaError

from sim.compiler import Record, call, inlined
from sim.compiler.cache import entry_point
from sim.compiler.lowering import caster
from sim.compiler.plugins import strict
from sim.compiler.plugins.snapshot import Snapshot
from sim.compiler.records import address_of
from sim.policy import Memory, numbers

TOP = """
import math
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from sim.policy import *
FLOATS, WHOLE = np.linspace(-1, 2, 9), np.arange(12).reshape(3, 4)
BYTES, SINGLES = np.array([100, -7], np.int8), np.array([0.1, 0.7], np.float32)
FLAGS, UNSIGNED = np.array([True, True]), np.array([1, 2], np.uint64)
class Rank(IntEnum):
    LOW, HIGH = 1, 5
class Pair(NamedTuple):
    weight: float
    count: int
def both(x, y): return x + y
def is_positive(place): return FLOATS[place] > 0
"""
WHOLE = (0, 1, -1, 2, -3, 7, 63, 64, 2**53 + 1, 2**62, -(2**63))
FRACTIONS = (0.0, -0.5, 2.5, 0.1, 1e300, math.inf, -math.inf, math.nan)
ORDINARY = {"a": (1, 2, 7), "b": (1, 2), "x": (2.5, 0.1), "y": (2.5, 0.1)}


class Notes(Memory):
    count: int
    row: numbers(2)


class Trial(Record):
    a: int
    b: int
    x: float
    y: float
    result: float
    notes: Notes


@inlined
def attempt(function, trial):
    try:
        trial.result = 1.0 * function(trial.a, trial.b, trial.x, trial.y, trial.notes)
    except Exception:
        return 0
    return 1


def define(body):
    scope = {}
    body = body if "return" in body else f"return {body}"
    exec(f"{TOP}def function(a, b, x, y, notes):\n{indent(body, '    ')}", scope)
    return scope["function"]


def compiled(function):
    frozen = Snapshot(function)
    names = {"attempt": attempt, "function": frozen.twin(), "as_trial": caster(Trial)}
    statement = "return attempt(function, as_trial(first))"
    address = entry_point("a test", statement, names)

    def run(values):
        trial = Trial.new()
        trial.a, trial.b, trial.x, trial.y = values
        return trial.result if call(address, address_of(trial), 0) else None

    return run


def interpreted(function, values):
    with warnings.catch_warnings(action="ignore"):
        try:
            return float(function(*values, Notes.new()))
        except Exception as error:
            return error


SAME = [
    *("(a + b) % 11", "(a - b) % 11", "a * b % 11", "-a % 11 + abs(b) % 7", "a // b", "a / b"),
    *("a ** min(b, 70) % 11", "pow(2, min(b, 70))", "(a << min(b, 70)) % 11", "a >> b"),
    *("divmod(a, b)[0] + divmod(x, y)[1]", "x // y", "x % y", "x**3", "x**y", "x**-2 + 2.0**-b"),
    *("a == 2.0**53", "(a if x > 1 else y) > 2**53", "max(a, x) > 2**53", "max(x, y)", "min(x, y)"),
    *("max((x, y)) - min([x, y])", "int(x)", "round(x)", "math.floor(x) + math.ceil(y)"),
    *("math.log(a)", "math.sqrt(x)", "math.exp(x) + math.log1p(y)", "math.acos(x / 3)"),
    *("math.pow(a, y) + math.tanh(x) + math.atan2(x, y)", "float(a > b) + int(x > y)"),
    *("sum((a, b, a)) % 11", "(a > 0) + (b > 0) - (x > 0) * (y > 0)", "Rank.HIGH * a % 11"),
    *("(4, 5, 6)[b] + [7, 8, 9][b]", "Pair(x, 1).weight * Pair(y, 2).count", "x in (2.5, 1.0)"),
    *("bit(a) % 11 + is_in(b, SUNS)", "first(a) + count(~b)", "of_colour(b) % 11"),
    *("FLOATS[a] / FLOATS[b + 5]", "WHOLE[b, -b] * a % 11", "(FLOATS * x + 1)[b:].argmax()"),
    *("int(BYTES[b - 1]) * 100 + float(SINGLES[0]) * x", "int(FLAGS[0]) + int(is_positive(a))"),
    *("(FLOATS[a] > 0) * x + ((a > 0) + (b > 0))", "WHOLE.sum() + np.sum(FLOATS > x)"),
    "sorted([card / 2 for card in each(a) if card != b] + [0.0])[-1]",
    "if a > 0:\n    score = 2.0\nreturn score",
    "for place in range(min(a, 3)):\n    last = place\nreturn last",
    "if a > 0:\n    place = 1\nreturn (4, 5)[place] if b else 0",
    "row = np.zeros(3)\nrow[b] = x\nrow += 1\nreturn row.max() if x == x else 0",
    "notes.count += a\nnotes.row[b - 1] = a > b\nreturn notes.count % 11 + notes.row[0]",
    "while a > 5:\n    a, b = 0, a\n    total = b\ntotal += 1\nreturn total % 11",
    "(b in {a, 7}) + (b in {1, 2}) + (Rank.LOW is (Rank.LOW if a else Rank.HIGH))",
    "row = np.zeros(3)\nrow += FLOATS[: min(b, 9) + 2]\nreturn row[2]",
    "row = np.arange(3)\nrow += row[::-1]\nreturn row[2]",
    "len(np.array([x * place for place in range(min(b, 4))]))",
    "row = [a, b]\nreturn (row[0] > 0) + (row[1] > 0) + FLOATS[0]",
    "assert a > 0, f'not {a}'\nreturn float('inf')",
]


@pytest.mark.parametrize("body", SAME)
def test_compiled_code_gives_pythons_result_or_gives_up(body):
    function = define(body)
    run = compiled(function)
    for values in product(WHOLE, WHOLE, FRACTIONS, FRACTIONS):
        if (result := run(values)) is not None:
            assert repr(result + 0.0) == repr(interpreted(function, values) + 0.0), values
    for values in product(*ORDINARY.values()):
        assert run(values) is not None or isinstance(interpreted(function, values), Exception)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("~(a > b)", "write `not`"),
        ("(a > b) is True", "`is` on numbers"),
        ("isinstance(both(a, 0) if b else x, int)", "asks for a type"),
        ("round(x, 2)", "round()"),
        ("math.hypot(x, y)", "hypot()"),
        ("np.exp(x)", "use math.exp"),
        ("(FLOATS * x).sum()", "sum()"),
        ("(FLOATS**3)[0]", "whole arrays"),
        ("FLOATS[WHOLE[0]][0]", "an index must be"),
        ("BYTES[0] * a", "numpy's int8"),
        ("(BYTES[0] if a else 1) * 100", "numpy's int8"),
        ("both(SINGLES[0], x)", "numpy's float32"),
        ("int(UNSIGNED[0])", "all of 64 bits"),
        ("a & 0xFFFFFFFFFFFFFFFF", "all of 64 bits"),
        ("FLAGS[0] + FLAGS[1]", "may be numpy's"),
        ("is_positive(a) - is_positive(b)", "may be numpy's"),
        ("both(FLOATS[a] > 0, FLOATS[b] > 0)", "may be numpy's"),
        ("notes.count = FLAGS[0]\nreturn 0", "may be numpy's"),
        ("notes.count += x\nreturn 0", "cannot hold a fraction"),
        ("row = [0, 0]\nrow[0] += x\nreturn row[0]", "cannot hold a fraction"),
        ("row = [False]\nrow[0] = a\nreturn row[0]", "truth values a number"),
        ("row = [0]\nrow += [0.5]\nreturn row[1]", "cannot hold a fraction"),
        ("row = [(False, 0)]\nrow[0] = (2, 0)\nreturn row[0][0]", "truth values a number"),
        ("row = [False]\nrow.append(FLAGS[0])\nreturn row[1] + row[1]", "may be numpy's"),
        ("row = [0.0]\nrow[0] = FLOATS[8]\nreturn (row[0] > 0) + (row[0] > 1)", "may be numpy's"),
        ("len(range(x))", "takes whole numbers"),
        ("for item in {a, b}:\n    return item\nreturn 0", "a set for more than `in`"),
        *[("sum((x, y, x))", "corrects its rounding")] * (sys.version_info >= (3, 12)),
    ],
)
def test_what_would_differ_whatever_the_values_is_refused(body, reason):
    with pytest.raises(strict.Unsupported) as caught:
        compiled(define(body))
    assert reason in str(caught.value)


def test_an_inner_function_that_may_read_a_variable_unset_does_not_compile():
    inner = "def inner(n):\n    m = 0\n    if n:\n        m = 1\n    return m\nreturn inner(a)"
    assert compiled(define(inner))((0, 0, 0.0, 0.0)) == 0
    with pytest.raises(NumbaError):
        compiled(define(inner.replace("m = 0", "pass")))


def test_a_guard_says_where_and_why_once():
    function = define("step = -b\nreturn a**step")
    assert compiled(function)((2, 1, 0.0, 0.0)) is None
    code, line, reason = strict.take_reason()
    assert (code, line) == (function.__code__, function.__code__.co_firstlineno + 2)
    assert "negative power" in reason
    assert strict.take_reason() is None
