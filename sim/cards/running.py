"""Running a card's function, compiled or as plain Python, and stopping one that loops."""

import dis
import importlib.util
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any, cast

import numpy as np

from sim.cards.effect import Effect, as_effect, parameter
from sim.compiler import Code, Record, entry_point, inlined
from sim.compiler.origins import is_users_file
from sim.compiler.plugins.notices import (
    AS_PLAIN_PYTHON,
    explain,
    obstacle,
    place_of,
    why_it_gave_up,
)
from sim.compiler.plugins.snapshot import Snapshot, code_objects, scope_of
from sim.errors import InputError, notices
from sim.game.new_cards.card_set import FAILED
from sim.game.new_cards.request import EffectRequest
from sim.plugins.chooser import LOOKAHEADS
from sim.plugins.definition import describe_failure
from sim.plugins.freezing import FrozenFunction
from sim.plugins.opened_files import on_reading

MOST_LINES = 1_000_000  # for one call as plain Python
VALUES_PER_CALL = 200  # a card that reaches more is not checked for notes after every call
SAME_EACH_TIME = "since a turn is played again to look ahead"


class EndlessLoop(BaseException):
    """Raised in a card that has run too many lines. `except Exception` does not catch it."""


@inlined
def _run(card: Callable[..., object], arguments: tuple[object, ...]) -> int:
    try:
        card(*arguments)
    except Exception:  # the work is done again in Python, which can say what went wrong
        return FAILED
    return 0


@dataclass(eq=False)
class RunnableFunction:
    """A function of a card or a rule, as it was when it was loaded."""

    label: str  # such as "the card riddle"
    frozen: FrozenFunction
    moment: int
    parameters: tuple[str, ...]
    is_switch: tuple[bool, ...]  # for each of those, whether it is true or false
    files: tuple[str, ...]  # the names of those that it comes from
    _calls: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        for function in self.frozen.reach.functions:
            if imported := _own_import(function):
                raise InputError(
                    f"{place_of(function)}: import {imported} at the top of the file, so that it "
                    "is frozen with the card"
                )
            if _uses_randomness(function):
                raise InputError(
                    f"{place_of(function)}: a card cannot use random numbers, {SAME_EACH_TIME}; "
                    "take its luck from the deck"
                )

    @property
    def function(self) -> Any:
        """Return the frozen copy, which both the compiler and plain Python are given."""
        return self.frozen.function

    def snapshot(self) -> Snapshot:
        """Return the function as the compiler takes it."""
        return Snapshot(self.function, must_end=True)

    def compiled(self) -> Code | None:
        """Return its machine code; or None, with a notice, if it does not compile."""
        frozen, label = self.snapshot(), self.label
        reason = obstacle(frozen)
        try:  # even past an obstacle, since other causes show only now
            names = {"run": _run, "card": frozen.twin(), "parameter": parameter}
            values = "".join(
                f"parameter(first, {place}){' != 0' if is_switch else ''}, "
                for place, is_switch in enumerate(self.is_switch)
            )
            code = entry_point(label, f"return run(card, (first, {values}))", names, [Effect], True)
        except InputError:
            raise
        except Exception as error:  # numba's refusals come in many classes
            reason = explain(error, self.function)
        if LOOKAHEADS & frozen.names:
            looking = f"{place_of(self.function)} cannot be compiled: it looks ahead."
            reason = f"{reason}\n{looking}" if reason else looking
        if not reason:
            return code
        notices.warning(f"{reason}\n  So {label} runs {AS_PLAIN_PYTHON}")
        return None

    def texts(self) -> set[str]:
        """Return every text that its compiled code may use as a label."""
        return self.snapshot().texts

    def lasts(self) -> bool:
        """Return whether it may leave a card on the table, a count or a pile."""
        return not self.snapshot().names.isdisjoint(("stay", "add", "complete", "PILE"))

    def in_python(self, effect: Record) -> None:
        """Run it as plain Python, and refuse whatever could make the next call differ."""
        with on_reading(_refuse_file):
            self._run_counting_lines(effect)
        reach, self._calls = self.frozen.reach, self._calls + 1
        is_due = (self._calls - 1) % (1 + reach.size // VALUES_PER_CALL) == 0
        if reach.can_change and is_due and self.frozen.has_changed():
            raise InputError(f"a card cannot keep notes in a global, {SAME_EACH_TIME}")

    def _run_counting_lines(self, effect: Record) -> None:
        """Run it, and stop it after too many lines of its own file and its helpers."""
        lines_left, files, earlier = MOST_LINES, self.files, sys.gettrace()
        last_step = None

        def count(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal lines_left, last_step
            if event == "opcode":
                is_repeated, last_step = frame.f_lasti == last_step, frame.f_lasti
                if not is_repeated:
                    return count
            if (lines_left := lines_left - 1) < 0:
                raise EndlessLoop(f"it has run {MOST_LINES:,} lines, so it may never end")
            return count

        def enter(frame: FrameType, event: str, argument: object) -> Any:
            is_own = frame.f_globals is self.function.__globals__
            if not (is_own or frame.f_code.co_filename.endswith(files)):
                return None
            # Python 3.11 reports no line for a jump to itself, as in `while True: pass`.
            frame.f_trace_opcodes = sys.version_info < (3, 12)
            return count

        request = cast(EffectRequest, effect)
        values = zip(request.parameters, self.is_switch, strict=False)
        arguments = [bool(value) if is_switch else value for value, is_switch in values]
        sys.settrace(enter)
        try:
            self.function(as_effect(request), *arguments)
        finally:
            sys.settrace(earlier)

    def failure(self, error: BaseException) -> str:
        """Say on which line it raised an error, and which."""
        return describe_failure(error, place_of(self.function))

    def why_it_gave_up(self) -> str:
        """Return the notice for compiled code that has given up where plain Python goes on."""
        return why_it_gave_up(self.function, self.label)


def _refuse_file(path: Path) -> None:
    raise InputError(f"a card cannot read {path.name} as it acts; read it at the top of the file")


def _own_import(function: FunctionType) -> str | None:
    """Return a module that a function imports as it runs, unless all are libraries."""
    steps = (
        step for code in code_objects(function.__code__) for step in dis.get_instructions(code)
    )
    for package in (one.argval.partition(".")[0] for one in steps if one.opname == "IMPORT_NAME"):
        found = importlib.util.find_spec(package) if package else None
        if not found or (found.has_location and is_users_file(str(found.origin))):
            return str(package or "its neighbour")
    return None


def _uses_randomness(function: FunctionType) -> bool:
    values = scope_of(function).values()
    names = {name for code in code_objects(function.__code__) for name in code.co_names}
    has_numpy = any(value is np for value in values)
    return any(map(_is_random, values)) or (has_numpy and "random" in names)


def _is_random(value: object) -> bool:
    """Return whether a value is a generator of random numbers, or one of its methods."""
    generators = random.Random, np.random.Generator, np.random.RandomState
    is_module = value is random or value is np.random
    return is_module or isinstance(getattr(value, "__self__", value), generators)
