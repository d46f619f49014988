"""This module runs a card's function, compiled or as plain Python, and stops one that loops."""

import random
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any, cast

import numpy as np

from sim.cards.effect import Effect, as_effect
from sim.compiler import Code, Record, entry_point, inlined
from sim.compiler.origins import is_users_file
from sim.compiler.plugins.notices import (
    AS_PLAIN_PYTHON,
    explain,
    obstacle,
    place_of,
    why_it_gave_up,
)
from sim.compiler.plugins.snapshot import Snapshot, scope_of
from sim.errors import InputError, notices
from sim.game.new_cards.card_set import FAILED
from sim.game.new_cards.effects import EffectRequest
from sim.plugins.chooser import LOOKAHEADS
from sim.plugins.definition import describe_failure

MOST_LINES = 1_000_000  # for one call as plain Python


class EndlessLoop(BaseException):
    """This stops a card that has run too many lines. `except Exception` does not catch it."""


@inlined
def _run(card: Callable[[Effect], object], effect: Effect) -> int:
    try:
        card(effect)
    except Exception:  # the work is done again in Python, which can say what went wrong
        return FAILED
    return 0


@dataclass(frozen=True, eq=False)
class RunnableFunction:
    """This is a card's function, with the files that it comes from."""

    name: str
    function: Callable[[Effect], object]
    sources: Mapping[str, bytes]

    def snapshot(self) -> Snapshot:
        """Return the function with all that it reaches, or refuse it if it is not repeatable."""
        frozen = Snapshot(self.function, must_end=True)
        for function in filter(
            lambda one: is_users_file(one.__code__.co_filename), frozen.functions
        ):
            if any(map(_is_random, scope_of(function).values())):
                raise InputError(
                    f"{place_of(function)}: a card cannot use random numbers, since a turn is "
                    "played again to look ahead; take its luck from the deck"
                )
        return frozen

    def compiled(self) -> Code | None:
        """Return its machine code; or None, with a notice, if it does not compile."""
        frozen, label = self.snapshot(), f"the card {self.name}"
        reason = obstacle(frozen)
        if not reason and LOOKAHEADS & frozen.names:
            reason = f"{place_of(self.function)} cannot be compiled: it looks ahead."
        try:
            if not reason:
                names = {"run": _run, "card": frozen.twin()}
                return entry_point(label, "return run(card, first)", names, [Effect], True)
        except InputError:
            raise
        except Exception as error:  # numba's refusals come in many classes
            reason = explain(error, self.function)
        notices.warning(f"{reason}\n  So {label} runs {AS_PLAIN_PYTHON}")
        return None

    def texts(self) -> set[str]:
        """Return every text that its compiled code may use as a label."""
        return self.snapshot().texts

    def in_python(self, effect: Record) -> None:
        """Run it as plain Python, counting the lines of its own file and its helpers."""
        lines_left, files, earlier = MOST_LINES, tuple(self.sources), sys.gettrace()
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

        sys.settrace(enter)
        try:
            self.function(as_effect(cast(EffectRequest, effect)))
        finally:
            sys.settrace(earlier)

    def failure(self, error: BaseException) -> str:
        """Say on which line it raised an error, and which."""
        return describe_failure(error, place_of(self.function))

    def why_it_gave_up(self) -> str:
        """Return the notice for compiled code that has given up where plain Python goes on."""
        return why_it_gave_up(self.function, f"the card {self.name}")


def _is_random(value: object) -> bool:
    """Return whether a value is a generator of random numbers, or one of its methods."""
    generators = random.Random, np.random.Generator, np.random.RandomState
    return value is random or isinstance(getattr(value, "__self__", value), generators)
