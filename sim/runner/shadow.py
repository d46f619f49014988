"""Shows one strategy's games to another, to find where they disagree and what each time is worth.

Hybrid k follows the first strategy up to its kth disagreement, and is the second's from there on,
with the same deck. The changes in outcome from each hybrid to the next add up to the difference
between the two strategies' games, and each belongs to one decision.
"""

from functools import cache
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Record, Rows, address_of, call, caster, compiled, inlined, read_byte
from sim.compiler.cache import entry_point
from sim.compiler.records import layout
from sim.game.batch import NO_LIMIT, Batch
from sim.game.events import MAX_ENTRIES
from sim.game.outcome import POLICY_FAILED, WON
from sim.runner.player import Player
from sim.runner.positions import opening
from sim.runner.situations import situation
from sim.runner.wiring import Connections


class Step(Record):
    """One decision of the game that is followed."""

    decision: int
    situation: int
    option: int  # the shadow's
    differs: bool
    effect: int  # of making this choice in place of the shadow's: 1 if it wins, -1 if it loses


class Following(Record):
    """A shadow's work on one game."""

    batch: int  # an address, as is the next
    observer: int
    with_effects: bool
    needs_history: bool  # whether the shadow's choices depend on what it was asked before
    size: int
    steps: Annotated[Rows[Step], MAX_ENTRIES // 2]


STEP = np.dtype(layout(Step))
as_batch, as_following = caster(Batch, expanded=True), caster(Following)


@cache
def _programs() -> tuple[int, int]:
    names = {"follow": _follow, "observe": _observe, "as_following": as_following}
    return (
        entry_point("the shadow", "follow(as_following(first), second)", names),
        entry_point("the shadow's notes", "observe(as_following(first), second)", names),
    )


@compiled
def _observe(following: Following, option: int) -> None:
    """Note the shadow's answer to a decision, beside the script's."""
    game, step = as_batch(following.batch).game, following.steps[following.size]
    scripted = read_byte(game.script)
    step.decision, step.differs, step.effect = game.table.decision, scripted != option, 0
    step.situation, step.option = situation(game.table, scripted, option), option
    following.size += 1


@inlined
def _ending(batch: Batch, number: int, answers: int) -> int:
    """How a game ends if it follows only so many answers of the script."""
    batch.index, batch.stop, batch.script_bytes = number, number + 1, answers
    call(batch.engine, address_of(batch), 0)
    return batch.game.outcome.ending


@compiled
def _follow(following: Following, number: int) -> None:
    batch, following.size = as_batch(following.batch), 0
    game = batch.game
    game.observer, game.observer_notes = following.observer, address_of(following)
    game.is_shadowed = True
    later = _ending(batch, number, batch.script_bytes)
    game.observer, game.is_shadowed = 0, following.needs_history
    for place in range(following.size * following.with_effects - 1, -1, -1):
        if following.steps[place].differs and later != POLICY_FAILED:
            ending = _ending(batch, number, place)
            following.steps[place].effect, later = 1 * (later == WON) - (ending == WON), ending


class Shadow:
    """A player that follows others' games, on the thread that made this."""

    def __init__(self, player: Player, with_effects: bool) -> None:
        self._player, self._connections = player, Connections()
        self._batch = player.wiring.batch(self._connections)
        self._batch.decisions = NO_LIMIT
        if self._batch.is_searching:
            self._batch.game.position = address_of(self._batch.position)
        following = self._following = Following.new()
        following.batch, following.with_effects = address_of(self._batch), with_effects
        following.needs_history = player.strategy.takes("memory", "rng")
        self._program, following.observer = _programs()
        self._steps: NDArray[Any] = np.frombuffer(cast(Any, following.steps), STEP)

    def follow(self, seed: int, game: int, script: bytes) -> NDArray[Any]:
        """A `Step` for each answer of a whole game."""
        batch, start, kept = self._batch, opening(self._player.rules).then(script), Connections()
        start.load(batch, kept)
        batch.seed = seed
        call(self._program, address_of(self._following), game)
        if self._connections.failures:
            raise self._player.failure(batch, start, self._connections.failures[0])
        if batch.game.outcome.ending == POLICY_FAILED:
            with_effects = self._following.with_effects
            return self._player.in_python(
                batch, lambda player: Shadow(player, with_effects).follow(seed, game, script)
            )
        return self._steps[: self._following.size].copy()
