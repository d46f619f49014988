"""Turns a policy into something the engine can call: machine code, or a way back into Python."""

import math
import re
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import notices
from sim.game.batch import ENGINE_DIGEST
from sim.game.state import NO_ANSWER, Seat, choice_at
from sim.native import caster, each, inlined, lowest_bit, select
from sim.native.cache import digest, entry_point, loaded_entry_point, source_digest
from sim.native.records import layout
from sim.native.types import RecordType
from sim.policy.definition import Policy
from sim.policy.view import View, forget_lookaheads, unchecked

API_DIGEST = digest(ENGINE_DIGEST, source_digest(Path(__file__).parent.rglob("*.py")))

NUMBA_PREAMBLES = (
    *("Failed in", "No implementation", "There are", "- Of which", "Overload", "With arg"),
    *(">>>", "Rejected as", "found for", "raised from", "During:", "No match"),
)

Score = Callable[..., float]

as_seat = caster(Seat)

EXTRA_SOURCES = {
    "params": "as_params(as_seat(second).params)",
    "memory": "as_memory(as_seat(second).memory)",
    "rng": "as_seat(second).rng",
}


@inlined
def best_option(score: Score, view: View, scratch: int, extras: tuple[Any, ...]) -> int:
    """The option with the highest score. Ties go to the first, in card order or from the top."""
    best, top_score = lowest_bit(view._options), -math.inf
    table = unchecked(view)
    for option in each(view._options):
        forget_lookaheads(scratch)
        value = 1.0 * score(view, choice_at(table, option), *extras)  # float() refuses a bool
        if math.isnan(value):
            return NO_ANSWER
        best = select(value > top_score, option, best)
        top_score = max(value, top_score)
    return best


@inlined
def _answer(seat: Seat, score: Score, view: View, scratch: int, extras: tuple[Any, ...]) -> None:
    try:
        seat.answer = best_option(score, view, scratch, extras)
    except Exception:  # the game is played again in Python, which can say what went wrong
        seat.answer = NO_ANSWER


_refused: set[str] = set()


def compiled_chooser(policy: Policy, expanded: bool) -> int | None:
    """The address of the policy's machine code; None, with a notice, if it does not compile."""
    frozen = policy.snapshot()
    key = digest(API_DIGEST, frozen.digest, _shape(policy.params), _shape(policy.memory), expanded)
    if key in _refused:
        return None
    if address := loaded_entry_point(key):
        return address
    names = {
        "answer": _answer,
        "score": frozen.twin,
        "as_seat": as_seat,
        "as_view": caster(View, expanded),
        "as_params": policy.params and caster(policy.params),
        "as_memory": policy.memory and caster(policy.memory),
    }
    extras = "".join(f"{EXTRA_SOURCES[extra]}, " for extra in policy.extras)
    # A policy that writes no scratch lets the compiler read the view once for all its choices.
    scratch = "as_view(first)._scratch" if "after" in frozen.names else "0"
    statement = f"answer(as_seat(second), score, as_view(first), {scratch}, ({extras}))"
    try:
        return entry_point(f"the policy {policy.name}", statement, names, key)
    except Exception as error:  # numba's refusals come in many classes
        _refused.add(key)
        notices.warning(
            f"{_explain(error, policy)}\n"
            f"  So {policy.name} runs as plain Python: the same games, but far more slowly."
        )
        return None


def _shape(record: Any) -> list[tuple[str, str]]:
    fields = layout(record)._fields_ if record else []
    return [(name, RecordType.describe(storage)) for name, storage in fields]


def _explain(error: Exception, policy: Policy) -> str:
    """The user's line and numba's reason, dug out of its many-layered report."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    ours = str(Path(__file__).parents[1])
    for place in re.finditer(r'File "(.+?)", line (\d+)|During: .* at (.+) \((\d+)\)', report):
        file, line = place[1] or place[3], place[2] or place[4]
        if not str(Path(file).resolve()).startswith(ours) and "onirim_" not in Path(file).name:
            where = f"{file}, line {line}"
            break
    else:
        where = policy.place
    lines = (re.sub(r"^\w*Error: ", "", line.strip()) for line in report.splitlines())
    reason = next((line for line in lines if line and not line.startswith(NUMBA_PREAMBLES)), "")
    if not reason or reason.startswith("File "):
        calls = re.findall(r">>> (.+)", report)
        reason = f"no compiled form of {calls[-1]}" if calls else "it must return a number"
    return f"{where} cannot be compiled: {reason.rstrip('.')}."


def checked(policy: Policy) -> Callable[..., float]:
    """The policy's function, for plain Python, failing clearly if it returns no score."""
    function = policy.function

    def score(*arguments: Any) -> float:
        value = function(*arguments)
        if type(value) is not int and (not isinstance(value, Real | np.bool_) or value != value):
            raise ValueError(f"it returned {value!r}, but a score must be a number")
        return value  # type: ignore[return-value]

    return score
