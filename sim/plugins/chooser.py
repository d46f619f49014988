"""A policy turned into code that the engine can call, compiled or in Python."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from sim.compiler import (
    Code,
    Pointer,
    Record,
    callback,
    each,
    inlined,
    is_expanded,
    lowest_bit,
    select,
)
from sim.compiler.cache import entry_point
from sim.compiler.digests import digest
from sim.compiler.plugins.notices import AS_PLAIN_PYTHON, explain, obstacle
from sim.compiler.plugins.snapshot import Snapshot
from sim.compiler.records import layout, shape
from sim.errors import InputError, notices
from sim.game.box import DECISIONS, PICKS_FROM_SEEN
from sim.game.cards import NAMES, PASS, is_in
from sim.game.new_cards.card_set import worded_as
from sim.game.state import NO_ANSWER, PolicySlot, choice_at, option_for
from sim.network.handle import Network
from sim.network.trials import RollOutFailed
from sim.plugins.definition import Policy
from sim.plugins.opened_files import on_reading
from sim.policy.search import Search, restart
from sim.policy.view import View, forget_lookaheads, unchecked

Score = Callable[..., float]
Pick = Callable[..., int]

EVERY_PATH = "does every path end in `return`?"
LOOKAHEADS = {"after", "at_action", "at_penalty"}


@lru_cache(maxsize=256)
def slot_class(policy: Policy) -> type[PolicySlot]:
    """Return the class of the slot in which a policy finds its further arguments."""
    params, memory = policy.params, policy.memory
    kinds: dict[str, Any] = {"params": params, "memory": memory, "partners_memory": memory}
    kinds |= {"network": Network, "search": Search}
    fields = {name: Pointer[kind] for name, kind in kinds.items() if kind}  # type: ignore[misc,valid-type]
    return type("TypedSlot", (PolicySlot,), {"__annotations__": fields})


@inlined
def memory_of(slot: PolicySlot, view: View) -> Record:
    """Return the player's own memory. A shared one could carry secrets."""
    return slot.partners_memory if is_expanded(view) and view.player else slot.memory


@inlined
def _make_room(view: View, looks_ahead: bool, search: Search | None, first_rng: int) -> None:
    """Free what the last call of a policy has used."""
    if looks_ahead:
        forget_lookaheads(view)
    if search is not None:
        restart(search, first_rng, view)


@inlined
def best_option(score: Score, view: View, room: tuple[Any, ...], extras: tuple[Any, ...]) -> int:
    """Return the option with the highest score. Ties go to the first."""
    best, top_score = lowest_bit(view._options), -math.inf
    table = unchecked(view)
    for option in each(view._options):
        _make_room(view, room[0], room[1], room[2])
        value = 1.0 * score(view, choice_at(table, option), *extras)  # float() refuses a bool
        if math.isnan(value):
            return NO_ANSWER
        best = select(value > top_score, option, best)
        top_score = max(value, top_score)
    return best


@inlined
def picked_option(pick: Pick, view: View, room: tuple[Any, ...], extras: tuple[Any, ...]) -> int:
    """Return the option that stands for a policy's pick."""
    _make_room(view, room[0], room[1], room[2])
    return option_for(unchecked(view), pick(view, *extras))


@inlined
def _answer(choose: Any, policy: Any, view: View, room: Any, extras: tuple[Any, ...]) -> Any:
    """Return the option that `choose` finds, or NO_ANSWER if the policy raises."""
    try:
        return choose(policy, view, room, extras)
    except Exception:  # the game is played again in Python, which can say what went wrong
        return NO_ANSWER


_choosers: dict[str, Code | None] = {}


def compiled_chooser(policy: Policy, expanded: bool) -> Code | None:
    """Return the policy's machine code; or None, with a notice, if it does not compile."""
    # A notebook's function may have new globals since last time; a plug-in is loaded afresh.
    frozen = (_snapshot.__wrapped__ if policy.home == "function" else _snapshot)(policy)
    key = digest(frozen.digest, policy.picks, expanded)
    if key not in _choosers:
        reason = obstacle(frozen)
        try:  # even past an obstacle, since other causes show only now
            code = _compile(policy, frozen, expanded)
        except InputError:
            raise
        except Exception as error:  # numba's refusals come in many classes
            reason = explain(error, policy.function)
        if reason:
            notices.warning(f"{reason}\n  So {policy.name} runs {AS_PLAIN_PYTHON}")
        _choosers[key] = None if reason else code
    return _choosers[key]


def _compile(policy: Policy, frozen: Snapshot, expanded: bool) -> Code:
    """Return an entry point that puts a decision to the policy, given the view and the slot."""
    choose = picked_option if policy.picks else best_option
    names = {"answer": _answer, "choose": choose, "policy": frozen.twin(), "memory_of": memory_of}
    sources = (
        "memory_of(second, first)" if one == "memory" else f"second.{one}" for one in policy.extras
    )
    # A policy that writes no scratch lets the compiler read the view once for all its choices.
    search = "second.search" if "search" in policy.extras else None
    room = f"({bool(LOOKAHEADS & frozen.names)}, {search}, second.first_rng)"
    statement = (
        f"return answer(choose, policy, first, {room}, ({''.join(f'{one}, ' for one in sources)}))"
    )
    kinds = View, slot_class(policy)
    return entry_point(f"the policy {policy.name}", statement, names, kinds, expanded)


@lru_cache(maxsize=256)
def _snapshot(policy: Policy) -> Snapshot:
    """Freeze the policy's function, along with the layouts of its parameters and memory."""
    records = (record and shape(layout(record)) for record in (policy.params, policy.memory))
    return Snapshot(policy.function, digest(*records))


def python_chooser(policy: Policy, failures: list[BaseException]) -> Code:
    """Return code that calls a policy as plain Python. What it raises is put in `failures`.

    This does what `best_option` and `picked_option` do, but is quick in Python and explains slips.
    """
    function, is_searching = policy.function, "search" in policy.extras
    extras_by_player: dict[int, tuple[Any, ...]] = {}

    def answer(shown: View, slot: Any) -> int:
        try:
            view = View.copy_of(shown)
            if view.player not in extras_by_player:
                extras_by_player[view.player] = tuple(
                    memory_of(slot, view) if name == "memory" else getattr(slot, name)
                    for name in policy.extras
                )
            # A card may read no file as it acts, but the policy that it asks may.
            with worded_as(view), on_reading(None) if view.rules.new_cards else nullcontext():
                return (pick if policy.picks else choose)(view, slot, extras_by_player[view.player])
        except RollOutFailed:
            return NO_ANSWER
        except BaseException as error:  # it cannot pass through the engine
            failures.append(error)
            return NO_ANSWER

    def choose(view: View, slot: Any, extras: tuple[Any, ...]) -> int:
        options, seen = view._options, is_in(view.decision, PICKS_FROM_SEEN) and view.seen.items
        best, top_score = -1, -math.inf
        while options:
            option = (options & -options).bit_length() - 1
            options &= options - 1
            choice = seen[option] if seen and option != PASS else option
            if is_searching:
                restart(slot.search, slot.first_rng, view)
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

    def pick(view: View, slot: Any, extras: tuple[Any, ...]) -> int:
        if is_searching:
            restart(slot.search, slot.first_rng, view)
        choice = function(view, *extras)
        if not isinstance(choice, Integral) or int(choice) not in each(view.choices):
            raise InputError(f"it picked {_spelt(view, choice)}, which is not in view.choices")
        return option_for(view, int(choice))

    return callback(answer, View, slot_class(policy))


def _spelt(view: View, choice: object) -> str:
    """Put an illegal pick in words, with a hint at the likely slip."""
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
