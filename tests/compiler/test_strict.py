"""A function compiled strictly gives Python's result, gives up, or is refused."""

import math
import random
import sys
import warnings
from itertools import product
from textwrap import indent

import pytest
from numba.core.errors import NumbaError

from sim.compiler import Record, call, inlined
from sim.compiler.cache import entry_point
from sim.compiler.plugins.guards import take_reason
from sim.compiler.plugins.snapshot import Snapshot
from sim.compiler.plugins.subset import Unsupported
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
WEIGHTS, ROWS = (1.0, 3, 8), ((1, 2), (0.5, 3), (2, 0.25))
PAIRS, LARGE = (Pair(1, 2), Pair(0.5, 3)), (0.5, 2**53, 2**53 + 1)
def item(row, place): return row[place]
def both(x, y): return x + y
def is_positive(place): return FLOATS[place] > 0
"""
WHOLE = (0, 1, -1, 2, -3, 7, 63, 64, 2**53 + 1, 2**62, -(2**63))
FRACTIONS = (0.0, -0.5, 2.5, 0.1, 1e300, math.inf, -math.inf, math.nan)
ORDINARY = {"a": (1, 2, 7), "b": (1, 2), "x": (2.5, 0.1), "y": (2.5, 0.1)}


class Notes(Memory):
    count: int
    row: numbers(2)
    parts: numbers(10, float)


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
    names = {"attempt": attempt, "function": frozen.twin()}
    code = entry_point("a test", "return attempt(function, first)", names, [Trial])

    def run(values):
        trial = Trial.new()
        trial.a, trial.b, trial.x, trial.y = values
        return trial.result if call(code, trial, 0) else None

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
    *("divmod(a, b)[0] + divmod(a, b)[1]", "x // y", "x % y", "x**3", "x**y", "x**-2 + 2.0**-b"),
    *("a == 2.0**53", "(a if x > 1 else y) > 2**53", "max(a, x) > 2**53", "max(x, y)", "min(x, y)"),
    *("max((x, y)) - min([x, y])", "int(x)", "round(x)", "math.floor(x) + math.ceil(y)"),
    *("math.log(a)", "math.sqrt(x)", "math.exp(x) + math.log1p(y)", "math.acos(x / 3)"),
    *("math.pow(a, y) + math.tanh(x)", "float(a > b) + int(x > y)"),
    *("sum((a, b, a)) % 11", "(a > 0) + (b > 0) - (x > 0) * (y > 0)", "Rank.HIGH * a % 11"),
    *("(4, 5, 6)[b] + [7, 8, 9][b]", "Pair(x, 1).weight * Pair(y, 2).count", "x in (2.5, 1.0)"),
    *("bit(a) % 11 + is_in(b, SUNS)", "first(a) + count(~b)", "of_colour(b) % 11"),
    *("FLOATS[a] / FLOATS[b + 5]", "WHOLE[b, -b] * a % 11", "FLOATS[b:].argmax()"),
    *("int(BYTES[b - 1]) * 100 + float(SINGLES[0]) * x", "int(FLAGS[0]) + int(is_positive(a))"),
    *("(FLOATS[a] > 0) * x + (a > 0) + (b > 0)", "WHOLE.sum() + np.sum(FLAGS)"),
    "sorted([card / 2 for card in each(a) if card != b] + [0.0])[-1]",
    "if a > 0:\n    score = 2.0\nreturn score",
    "for place in range(min(a, 3)):\n    last = place\nreturn last",
    "if a > 0:\n    place = 1\nreturn (4, 5)[place] if b else 0",
    "row = np.zeros(3)\nrow[b] = x\nrow[0] += 1\nreturn row.max()",
    "notes.count += a\nnotes.row[b - 1] = a > b\nreturn notes.count % 11 + notes.row[0]",
    "while a > 5:\n    a, b = 0, a\n    total = b\ntotal += 1\nreturn total % 11",
    "(b in {a, 7}) + (b in {1, 2}) + (Rank.LOW is (Rank.LOW if a else Rank.HIGH))",
    "len(np.array([x * place for place in range(min(b, 4))]))",
    "row = [a, b]\nreturn (row[0] > 0) + (row[1] > 0)",
    "row = np.array([0.0, a])\nrow[0] += x\nreturn row[0] + np.array([b, both(a, y)]).argmax()",
    "row = np.full(2, a if b else x, dtype=float)\nrow[1] += 0.5\nreturn row[1]",
    "best = None\nfor item in (x, y):\n    if best is None or item > best:\n        best = item\n"
    "return 0 if best is None else best",
    *(
        "len(range(a, b))",
        "for place, _ in enumerate((1, 2), a + (a - 1)):\n    b = place\nreturn b",
    ),
    "is_good = a > 0 and x > y\nif is_good:\n    return FLOATS[b] + 3 * is_good\nreturn a > b",
    "rows = [[0] * 2 for _ in range(2)]\nrows[1][b - 1] += a\nreturn rows[1][0] % 11",
    "def scaled(n, by=a):\n    return n * by + b\na, b = 3, 4\nreturn scaled(2) % 11",
    "def add():\n    nonlocal a\n    a += 1\nadd()\nadd()\nreturn a % 11",
    "assert a > 0, f'not {a}'\nreturn float('inf')",
]
COMPREHENSIONS = [
    "max([n * x for n in range(3)]) + len([n for n in (x, y) if n > 1])",
    "row = [a * 2 for a in range(3)]\nreturn row[2] + a % 11",
    "for n in range(min(a, 3) - 5):\n    b = n\nreturn len([n for n in range(2)]) + b % 11",
    "total = 0\nfor _ in range(2):\n    total += len([n for n in range(total + 1)])\nreturn total",
    "rows = [[n * m for n in range(3)] for m in range(3)]\nreturn rows[b][2]",
    "len([n + m for n, m in zip((1, 2), (3, 4)) for _ in range(n)])",
    "def inner(m):\n    return max([n for n in range(m)]) + len([n for n in (x, y)])\n"
    "return inner(3)",
    "def inner(n: int) -> int:\n    return n + 1\nreturn inner(b % 11)",
]
MIXED_TUPLES = [
    *("WEIGHTS[b] * x", "(1.0, 3, 8)[b] // 2", "(a % 11, x, 2)[b]", "item(WEIGHTS, b)"),
    *("max(WEIGHTS) + min(WEIGHTS) + sum(WEIGHTS) + sorted(WEIGHTS)[b]", "list(WEIGHTS)[b]"),
    *("ROWS[b][0] + ROWS[b][a % 2]", "PAIRS[b - 1].weight + (PAIRS[b - 1].count & 1)"),
    *("len(range(WEIGHTS[1])) + WEIGHTS[b]", "Pair(x, 3)[b - 1]", "WEIGHTS[1:][b - 1] & 1"),
    *("b in WEIGHTS", "max([weight * x for weight in WEIGHTS])"),
    "for place, weight in enumerate(WEIGHTS):\n    x += place * weight\nreturn x",
    "for weight, (low, high) in zip(WEIGHTS, ROWS):\n    x += weight * low - high\nreturn x",
]
# From Python 3.12, `sum` corrects the rounding of floats.
SUMS = [
    *("sum((x, 0.1, y, 0.3, 1e9 + 0.5, -1e9 - 0.5))", "sum([x * n / 7 for n in range(10)])"),
    *("sum([y * n for n in (10.0, 0.1, 0.7, 30.0)])", "sum(FLOATS[1:]) + sum(np.full(10, 0.1))"),
    "for n in range(10):\n    notes.parts[n] = x\nreturn sum(notes.parts)",
]


# These are integers in Python and floats in compiled code, which must not round them.
MIXED = [
    "score = 0\nif x > 1:\n    score += y\nscore += 2**53\nreturn (score + b) % 2",
    *("(a if b else x) * (2**52 + 1) % 2", "(a if b else x) ** 19 % 2", "(max(b, x) - 2**53) % 2"),
    *("both(2**53 if a else x, b) % 2", "([2**53, x][0] + b) % 2", "(2**62 if a else x) // 3 % 2"),
    "(np.array([2**53 if a else x])[0] + b) % 2",
    *("sum([a if b else x, 1]) % 2", "(LARGE[:2][b] + a) % 2", "LARGE[b] % 2 if a else 0"),
    *("sum((a, 0.1, x, b, 0.7, y))", "sum([a if b else 1.0 * a, 0.1, 0.2, x, b, 0.3])"),
    "row = [0.1, x]\nother = row\nother.append(a)\nrow.append(0.7)\nreturn sum(row)",
]
WITH_NAN = [
    *("sorted([x, y, 1.0])[0]", "row = [y, x, 1.0]\nrow.sort(reverse=True)\nreturn row[1]"),
    *("max(np.array([1.0, x, y]))", "min(np.array([x, 1.0, y]))", "np.array([1.0, x, y]).min()"),
    *("np.argmax(np.array([1.0, x, y]))", "max([x, y, 1.0])", "x in (x, 1.0)", "[x, y].count(x)"),
    *("(x, 1) < (x, 2)", "sorted([(x, a), (y, b), (x, b)])[1][1]", "a in [2.0**53, x]"),
]


def answers(function, run, cases):
    """Check each result that compiled code gives against Python's, and return their number."""
    results = [(values, result) for values in cases if (result := run(values)) is not None]
    for values, result in results:
        expected = interpreted(function, values)
        assert not isinstance(expected, Exception), (values, expected)
        assert repr(result + 0.0) == repr(expected + 0.0), values
    return len(results)


@pytest.mark.slow
@pytest.mark.parametrize("body", SAME + COMPREHENSIONS + MIXED_TUPLES + SUMS + MIXED + WITH_NAN)
def test_compiled_code_gives_pythons_result_or_gives_up(body):
    function = define(body)
    run = compiled(function)
    assert answers(function, run, product(WHOLE, WHOLE, FRACTIONS, FRACTIONS))
    if body in MIXED:
        return
    for values in product(*ORDINARY.values()):
        assert run(values) is not None or isinstance(interpreted(function, values), Exception)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("~(a > b)", "write `not`"),
        ("(a > b) is True", "`is` on numbers"),
        ("isinstance(both(a, 0) if b else x, int)", "asks for a type"),
        ("round(x, 2)", "round of float, int"),
        ("math.hypot(x, y)", "hypot"),
        ("np.exp(x)", "use math.exp"),
        ("FLOATS.sum()", "corrects its rounding"),
        ("(FLOATS * x)[0]", "on arrays"),
        ("FLOATS[WHOLE[0]][0]", "on arrays"),
        ("BYTES[0] * a", "numpy's int8"),
        ("(BYTES[0] if a else 1) * 100 + a + b", "mixes int8 with int64"),
        ("both(SINGLES[0], x)", "numpy's float32"),
        ("int(UNSIGNED[0])", "all of 64 bits"),
        ("a & 0xFFFFFFFFFFFFFFFF", "all of 64 bits"),
        ("FLAGS[0] + FLAGS[1]", "may not count as 0 or 1"),
        ("is_positive(a) - is_positive(b)", "may not count as 0 or 1"),
        ("both(FLOATS[a] > 0, FLOATS[b] > 0)", "may not count as 0 or 1"),
        ("notes.count = FLAGS[0]\nreturn 0", "may not count as 0 or 1"),
        ("notes.count += x\nreturn 0", "cannot hold a fraction"),
        ("row = [0, 0]\nrow[0] += x\nreturn row[0]", "cannot hold a fraction"),
        ("row = [False]\nrow[0] = a\nreturn row[0]", "truth values a number"),
        ("row = [0]\nrow += [0.5]\nreturn row[1]", "cannot hold a fraction"),
        ("row = [(False, 0)]\nrow[0] = (2, 0)\nreturn row[0][0]", "truth values a number"),
        ("row = [False]\nrow.append(FLAGS[0])\nreturn row[1] + row[1]", "may not count as 0 or 1"),
        (
            "row = [0.0]\nrow[0] = FLOATS[8]\nreturn (row[0] > 0) + (row[0] > 1)",
            "may not count as 0 or 1",
        ),
        ("len(range(x))", "range of float"),
        ("for item in {a, b}:\n    return item\nreturn 0", "of set"),
        ("FLOATS[a and b > 0]", "may not count as 0 or 1"),
        ("row = np.full(2, a if b else x)\nrow[0] = 0.5\nreturn row[0]", "give it dtype=float"),
        ("np.empty(2)[0]", "empty"),
        ("math.copysign(1, (0 if a else x) * -1)", "copysign"),
        ("len(range(WEIGHTS[b]))", "range of float"),
        *[("sum((x, FLOATS[a], x))", "corrects its rounding")] * (sys.version_info >= (3, 12)),
    ],
)
def test_what_would_differ_whatever_the_values_is_refused(body, reason):
    with pytest.raises(Unsupported) as caught:
        compiled(define(body))
    assert reason in str(caught.value)


@pytest.mark.parametrize("body", ["max((a > b, x))", "(a > b, x)[b]"])
def test_a_truth_value_in_a_tuple_is_not_taken_for_a_float(body):
    with pytest.raises(Unsupported):
        compiled(define(body))


@pytest.mark.skipif(sys.version_info < (3, 12), reason="no comprehension saves its variable")
def test_dropping_a_comprehensions_saves_keeps_the_read_of_an_unset_variable():
    body = "if a:\n    n = 5\nrow = [m for m in range(2)]\nunused = n if b else 0\nreturn len(row)"
    run = compiled(define(body))
    assert (run((1, 1, 0.0, 0.0)), run((0, 1, 0.0, 0.0))) == (2, None)


SIGNS = "+ - * + - * / // % & | ^ >> < <= == != and or"
FORMS = [
    *(f"(# {sign} #)" for sign in SIGNS.split()),
    *(
        f"{name}(#)"
        for name in ["abs", "int", "float", "bool", "round", "math.floor", "math.sqrt", "math.log"]
    ),
    *("(# ** (# % 40 - 2))", "(# << # % 70)"),  # Python would try to work out 3 ** 2**53
    *("(-#)", "(~#)", "(not #)", "(# if # else #)", "(# if # else #)", "min(#, #)", "max(#, #, #)"),
    *("both(#, #)", "[#, #][#]", "(#, #)[1]", "max([#, #])", "sorted([#, #, #])[1]", "sum([#, #])"),
    *("(# in (#, #))", "((#, #) < (#, #))", "np.array([#, #]).max()", "np.full(2, #)[1]"),
    *(
        "FLOATS[#]",
        "WHOLE[1, #]",
        "FLAGS[#]",
        "len(range(#, #))",
        "bit(# % 70)",
        "count(#)",
        "colour(#)",
    ),
]
ATOMS = "a b x y a b v v v 0 1 3 -1 0.5 True 2**53 Rank.HIGH notes.count (a>b) (x>0)"
STATEMENTS = [
    *("v = #", "v += #", "v *= #", "if #:\n    v = #", "for _ in range(3):\n    v = v + #"),
    *("notes.count = #", "notes.row[1] = #\nv = notes.row[1]", "r = [v]\nr.append(#)\nv = r[-1]"),
    "r = np.array([v, #])\nr[0] = #\nv = r[0]",
]


def random_function(rng):
    """Return the body of a function that is made of random statements and expressions."""

    def fill(form, depth):
        while "#" in form:
            is_atom = depth == 0 or rng.random() < 0.4
            inner = (
                f"({rng.choice(ATOMS.split())})" if is_atom else fill(rng.choice(FORMS), depth - 1)
            )
            form = form.replace("#", inner, 1)
        return form

    body = "\n".join(["v = 0", *(fill(one, 1) for one in rng.sample(STATEMENTS, 2))])
    return f"{body}\nreturn {fill(rng.choice(FORMS), 1)} + v"


@pytest.mark.slow
def test_random_functions_give_pythons_results():
    rng, checked = random.Random(1), 0
    cases = rng.sample(list(product(WHOLE, WHOLE, FRACTIONS, FRACTIONS)), 400)
    for _ in range(40):
        function = define(random_function(rng))
        try:
            run = compiled(function)
        except (Unsupported, NumbaError):
            continue
        checked += answers(function, run, cases) > 0
    assert checked >= 10


@pytest.mark.parametrize(
    "body",
    [
        "score = 0\nfor card in each(SUNS):\n    score += FLOATS[colour(card)]\nreturn score - a",
        "best = -1e30\nfor item in (x, y):\n    best = max(best, item)\nreturn both(best, -1e30)",
        "best = -(10**18)\nif a > 1:\n    best = x\nreturn best",
        "row = [0] * 4\nrow[b] += 1\nseen = [False] * 4\nseen[b] = True\nreturn max(row) + seen[1]",
        "row = np.zeros(4)\nrow[b] += x\nreturn row[a % 4] + row.argmax()",
    ],
)
def test_common_code_compiles_and_never_gives_up(body):
    function, cases = define(body), list(product(*ORDINARY.values()))
    assert answers(function, compiled(function), cases) == len(cases)


def test_an_inner_function_that_may_read_a_variable_unset_does_not_compile():
    inner = "def inner(n):\n    m = 0\n    if n:\n        m = 1\n    return m\nreturn inner(a)"
    assert compiled(define(inner))((0, 0, 0.0, 0.0)) == 0
    with pytest.raises(Unsupported):
        compiled(define(inner.replace("m = 0", "pass")))


def test_a_guard_says_where_and_why_once():
    function = define("step = -b\nreturn a**step")
    assert compiled(function)((2, 1, 0.0, 0.0)) is None
    code, line, reason = take_reason()
    assert (code, line) == (function.__code__, function.__code__.co_firstlineno + 2)
    assert "negative power" in reason
    assert take_reason() is None
