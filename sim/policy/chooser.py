"""Turns a policy into something the engine can call: machine code, or a way back into Python."""

import math
from collections.abc import Callable
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError, notices
from sim.game.batch import ENGINE_DIGEST
from sim.game.cards import NAMES, PASS, is_in
from sim.game.decisions import DECISIONS, PICKS_FROM_SEEN
from sim.game.state import NO_ANSWER, Seat, choice_at, option_for
from sim.native import caster, each, inlined, lowest_bit, select
from sim.native.cache import digest, entry_point, source_digest
from sim.native.records import layout
from sim.native.snapshot import Snapshot
from sim.network import NETWORK_DIGEST
from sim.network.model import Network
from sim.policy.definition import Policy
from sim.policy.refusals import AS_PLAIN_PYTHON, explain, obstacle
from sim.policy.view import View, forget_lookaheads, unchecked

API_DIGEST = digest(
    ENGINE_DIGEST, NETWORK_DIGEST, source_digest(Path(__file__).parent.rglob("*.py"))
)

Score = Callable[..., float]
Pick = Callable[..., int]

as_seat, as_network = caster(Seat), caster(Network)

EVERY_PATH = "does every path end in `return`?"
LOOKAHEADS = {"after", "at_action", "at_penalty"}
EXTRA_SOURCES = {
    "params": "as_params(as_seat(second).params)",
    "memory": "as_memory(as_seat(second).memory)",
    "rng": "as_seat(second).rng",
    "network": "as_network(as_seat(second).network)",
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
def picked_option(pick: Pick, view: View, scratch: int, extras: tuple[Any, ...]) -> int:
    forget_lookaheads(scratch)
    return option_for(unchecked(view), pick(view, *extras))


@inlined
def _answer(choose: Any, policy: Any, view: View, scratch: int, extras: tuple[Any, ...]) -> Any:
    try:
        return choose(policy, view, scratch, extras)
    except Exception:  # the game is played again in Python, which can say what went wrong
        return NO_ANSWER


_addresses: dict[str, int | None] = {}


def compiled_chooser(policy: Policy, expanded: bool) -> int | None:
    """The address of the policy's machine code; None, with a notice, if it does not compile."""
    # A notebook's function may have new globals since last time; a plug-in is loaded afresh.
    frozen = (_snapshot.__wrapped__ if policy.home == "function" else _snapshot)(policy)
    key = digest(API_DIGEST, frozen.digest, policy.picks, expanded)
    if key not in _addresses:
        address, reason = None, obstacle(frozen)
        try:
            address = None if reason else _compile(policy, frozen, expanded, key)
        except Exception as error:  # numba's refusals come in many classes
            reason = explain(error, policy)
        if reason:
            notices.warning(f"{reason}\n  So {policy.name} runs {AS_PLAIN_PYTHON}")
        _addresses[key] = address
    return _addresses[key]


def _compile(policy: Policy, frozen: Snapshot, expanded: bool, key: str) -> int:
    names = {
        "answer": _answer,
        "choose": picked_option if policy.picks else best_option,
        "policy": frozen.twin(),
        "as_seat": as_seat,
        "as_network": as_network,
        "as_view": caster(View, expanded),
        "as_params": policy.params and caster(policy.params),
        "as_memory": policy.memory and caster(policy.memory),
    }
    extras = "".join(f"{EXTRA_SOURCES[extra]}, " for extra in policy.extras)
    # A policy that writes no scratch lets the compiler read the view once for all its choices.
    scratch = "as_view(first)._scratch" if LOOKAHEADS & frozen.names else "0"
    statement = f"return answer(choose, policy, as_view(first), {scratch}, ({extras}))"
    return entry_point(f"the policy {policy.name}", statement, names, key)


@lru_cache(maxsize=256)
def _snapshot(policy: Policy) -> Snapshot:
    records = (record and _shape(layout(record)) for record in (policy.params, policy.memory))
    return Snapshot(policy.function, digest(*records))


def _shape(storage: Any) -> object:
    """All that compiled code takes for granted about a record."""
    if fields := getattr(storage, "_fields_", None):
        return storage.read_only, [(name, _shape(field)) for name, field in fields]
    if length := getattr(storage, "_length_", None):
        return length, _shape(storage._type_)
    return storage.__name__


def python_chooser(policy: Policy, extras: tuple[Any, ...]) -> Callable[[View], int]:
    """`best_option` and `picked_option` again, written for Python's speed and to explain slips."""
    function = policy.function

    def choose(view: View) -> int:
        options, seen = view._options, is_in(view.decision, PICKS_FROM_SEEN) and view.seen.items
        best, top_score = -1, -math.inf
        while options:
            option = (options & -options).bit_length() - 1
            options &= options - 1
            choice = seen[option] if seen and option != PASS else option
            try:
                value = function(view, choice, *extras)
                if type(value) not in (int, float, bool) or value != value:
                    _check_score(value)
            except Exception as error:
                error.add_note(f"scoring {DECISIONS[view.decision].word(choice)}")
                raise
            if (value := float(value)) > top_score or best < 0:
                best, top_score = option, value
        return best

    def pick(view: View) -> int:
        choice = function(view, *extras)
        if not isinstance(choice, Integral) or int(choice) not in each(view.choices):
            raise InputError(f"it picked {_spelt(view, choice)}, which is not in view.choices")
        return option_for(view, int(choice))

    return pick if policy.picks else choose


def _spelt(view: View, choice: object) -> str:
    if choice is None:
        return f"None ({EVERY_PATH})"
    if choice == lowest_bit(0):
        return f"{choice} (the `first` of an empty set?)"
    if isinstance(choice, int) and choice in NAMES:
        return f"{choice} ({DECISIONS[view.decision].word(choice)})"
    return repr(choice)


def _check_score(value: object) -> None:
    if not isinstance(value, Real | np.bool_) or value != value:
        hint = f"; {EVERY_PATH}" if value is None else ""
        raise InputError(f"it returned {value!r}, but a score must be a number{hint}")
