"""Turns a policy into something the engine can call: machine code, or a way back into Python."""

import math
from collections.abc import Callable
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from sim.compiler import caster, each, inlined, is_expanded, lowest_bit, select
from sim.compiler.cache import entry_point
from sim.compiler.digests import digest
from sim.compiler.plugins.notices import AS_PLAIN_PYTHON, explain, obstacle
from sim.compiler.plugins.snapshot import Snapshot
from sim.compiler.records import layout, shape
from sim.errors import InputError, notices
from sim.game.cards import NAMES, PASS, is_in
from sim.game.decisions import DECISIONS, PICKS_FROM_SEEN
from sim.game.state import NO_ANSWER, PolicySlot, choice_at, option_for
from sim.network.handle import Network
from sim.plugins.definition import Policy
from sim.policy.search import Search, restart
from sim.policy.view import View, forget_lookaheads, unchecked

Score = Callable[..., float]
Pick = Callable[..., int]

as_slot, as_network = caster(PolicySlot), caster(Network)
EVERY_PATH = "does every path end in `return`?"
LOOKAHEADS = {"after", "at_action", "at_penalty"}
EXTRA_SOURCES = {
    "params": "as_params(as_slot(second).params)",
    "memory": "as_memory(memory_of(as_slot(second), as_view(first)))",
    "rng": "as_slot(second).rng",
    "network": "as_network(as_slot(second).network)",
    "search": "as_search(as_slot(second).search)",
}


@inlined
def memory_of(slot: PolicySlot, view: View) -> int:
    """Each player has their own memory, which might otherwise carry secrets."""
    return slot.memory + (slot.memory_bytes * view.player if is_expanded(view) else 0)


@inlined
def _make_room(view: View, scratch: int, searching_slot: int) -> None:
    """Before each call of a policy. Either address is a constant 0 if the policy has no need."""
    forget_lookaheads(scratch)
    if searching_slot:
        restart(as_slot(searching_slot), view)


@inlined
def best_option(score: Score, view: View, room: tuple[int, int], extras: tuple[Any, ...]) -> int:
    """The option with the highest score. Ties go to the first, in card order or from the top."""
    best, top_score = lowest_bit(view._options), -math.inf
    table = unchecked(view)
    for option in each(view._options):
        _make_room(view, room[0], room[1])
        value = 1.0 * score(view, choice_at(table, option), *extras)  # float() refuses a bool
        if math.isnan(value):
            return NO_ANSWER
        best = select(value > top_score, option, best)
        top_score = max(value, top_score)
    return best


@inlined
def picked_option(pick: Pick, view: View, room: tuple[int, int], extras: tuple[Any, ...]) -> int:
    """The option that stands for a policy's pick."""
    _make_room(view, room[0], room[1])
    return option_for(unchecked(view), pick(view, *extras))


@inlined
def _answer(choose: Any, policy: Any, view: View, room: Any, extras: tuple[Any, ...]) -> Any:
    """The option that `choose` finds, or NO_ANSWER if the policy raises."""
    try:
        return choose(policy, view, room, extras)
    except Exception:  # the game is played again in Python, which can say what went wrong
        return NO_ANSWER


_addresses: dict[str, int | None] = {}


def compiled_chooser(policy: Policy, expanded: bool) -> int | None:
    """The address of the policy's machine code; None, with a notice, if it does not compile."""
    # A notebook's function may have new globals since last time; a plug-in is loaded afresh.
    frozen = (_snapshot.__wrapped__ if policy.home == "function" else _snapshot)(policy)
    key = digest(frozen.digest, policy.picks, expanded)
    if key not in _addresses:
        address, reason = None, obstacle(frozen)
        try:
            address = None if reason else _compile(policy, frozen, expanded)
        except InputError:
            raise
        except Exception as error:  # numba's refusals come in many classes
            reason = explain(error, policy.function)
        if reason:
            notices.warning(f"{reason}\n  So {policy.name} runs {AS_PLAIN_PYTHON}")
        _addresses[key] = address
    return _addresses[key]


def _compile(policy: Policy, frozen: Snapshot, expanded: bool) -> int:
    """The address of an entry point that puts a decision to the policy."""
    names = {
        "answer": _answer,
        "choose": picked_option if policy.picks else best_option,
        "policy": frozen.twin(),
        "as_slot": as_slot,
        "as_network": as_network,
        "memory_of": memory_of,
        "as_search": caster(Search, expanded),
        "as_view": caster(View, expanded),
        "as_params": policy.params and caster(policy.params),
        "as_memory": policy.memory and caster(policy.memory),
    }
    extras = "".join(f"{EXTRA_SOURCES[extra]}, " for extra in policy.extras)
    # A policy that writes no scratch lets the compiler read the view once for all its choices.
    scratch = "as_view(first)._scratch" if LOOKAHEADS & frozen.names else "0"
    room = f"({scratch}, {'second' if 'search' in policy.extras else '0'})"
    statement = f"return answer(choose, policy, as_view(first), {room}, ({extras}))"
    return entry_point(f"the policy {policy.name}", statement, names)


@lru_cache(maxsize=256)
def _snapshot(policy: Policy) -> Snapshot:
    """The policy's function frozen, along with the layouts of its parameters and memory."""
    records = (record and shape(layout(record)) for record in (policy.params, policy.memory))
    return Snapshot(policy.function, digest(*records))


def python_chooser(policy: Policy, slot: PolicySlot) -> Callable[[View], int]:
    """`best_option` and `picked_option` again, written for Python's speed and to explain slips."""
    function, is_searching = policy.function, "search" in policy.extras
    extras_by_player = [_extras(policy, slot, player) for player in range(2)]

    def choose(view: View) -> int:
        options, seen = view._options, is_in(view.decision, PICKS_FROM_SEEN) and view.seen.items
        best, top_score, extras = -1, -math.inf, extras_by_player[view.player]
        while options:
            option = (options & -options).bit_length() - 1
            options &= options - 1
            choice = seen[option] if seen and option != PASS else option
            if is_searching:
                restart(slot, view)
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
        if is_searching:
            restart(slot, view)
        choice = function(view, *extras_by_player[view.player])
        if not isinstance(choice, Integral) or int(choice) not in each(view.choices):
            raise InputError(f"it picked {_spelt(view, choice)}, which is not in view.choices")
        return option_for(view, int(choice))

    return pick if policy.picks else choose


def _extras(policy: Policy, slot: PolicySlot, player: int) -> tuple[Any, ...]:
    """The arguments that follow the view and the choice, for one of the players."""
    sources = {
        "params": policy.params and policy.params.at(slot.params),
        "memory": policy.memory and policy.memory.at(slot.memory + player * slot.memory_bytes),
        "rng": slot.rng,
        "network": Network.at(slot.network),
        "search": Search.at(slot.search),
    }
    return tuple(sources[extra] for extra in policy.extras)


def _spelt(view: View, choice: object) -> str:
    """An illegal pick in words, with a hint at the likely slip."""
    if choice is None:
        return f"None ({EVERY_PATH})"
    if choice == lowest_bit(0):
        return f"{choice} (the `first` of an empty set?)"
    if isinstance(choice, int) and choice in NAMES:
        return f"{choice} ({DECISIONS[view.decision].word(choice)})"
    return repr(choice)


def _check_score(value: object) -> None:
    """Refuse anything but a real number, and NaN too."""
    if not isinstance(value, Real | np.bool_) or value != value:
        hint = f"; {EVERY_PATH}" if value is None else ""
        raise InputError(f"it returned {value!r}, but a score must be a number{hint}")
