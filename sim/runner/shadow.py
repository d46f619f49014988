"""One strategy's games shown to another, to find what each disagreement is worth.

Hybrid k follows the first strategy up to its kth disagreement, and is the second's from there on,
with the same deck. The changes in outcome from each hybrid to the next add up to the difference
between the two strategies' games, and each belongs to one decision.
"""

from functools import cache
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import NULL, Code, Pointer, Record, Rows, call, compiled, program
from sim.game.driver import NO_LIMIT, Driver
from sim.game.events import MAX_ENTRIES
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import POLICY_FAILED, WON
from sim.runner.player import Player
from sim.runner.situations import situation


class ShadowStep(Record):
    """One decision of the game that is followed."""

    decision: int
    situation: int
    option: int  # the shadow's
    differs: bool
    effect: int  # of making this choice in place of the shadow's: 1 if it wins, -1 if it loses


class Following(Record):
    """A shadow's work on one game."""

    driver: Pointer[Driver]
    observer: Pointer[Code]
    with_effects: bool
    needs_history: bool  # whether the shadow's choices depend on what it was asked before
    size: int
    steps: Annotated[Rows[ShadowStep], MAX_ENTRIES // 2]


@cache
def _programs() -> tuple[Code, Code]:
    return program("the shadow", _follow, True), program("the shadow's notes", _observe, True)


@compiled
def _observe(following: Following, option: int) -> None:
    """Note the shadow's answer to a decision, beside the script's."""
    game, step = following.driver.game, following.steps[following.size]
    scripted = game.script[game.script_place]
    step.decision, step.differs, step.effect = game.table.decision, scripted != option, 0
    step.situation, step.option = situation(game.table, scripted, option), option
    following.size += 1


@compiled
def _follow(following: Following, number: int) -> None:
    driver, following.size = following.driver, 0
    game = driver.game
    game.observer, game.notes, game.is_shadowed = following.observer, following, True
    later = driver.play(number, number + 1, NO_LIMIT)
    game.observer, game.is_shadowed = NULL, following.needs_history
    for place in range(following.size * following.with_effects - 1, -1, -1):
        if following.steps[place].differs and later != POLICY_FAILED:
            game.script_size = place
            ending = driver.play(number, number + 1, NO_LIMIT)
            following.steps[place].effect, later = 1 * (later == WON) - (ending == WON), ending


class Shadow:
    """A player that follows others' games, on the thread that made it."""

    def __init__(self, player: Player, with_effects: bool) -> None:
        self._player, self._failures = player, list[BaseException]()
        following = self._following = Following.new()
        following.driver = self._driver = player.wiring.driver(self._failures)
        following.with_effects = with_effects
        following.needs_history = player.strategy.takes("memory", "rng")
        self._program, following.observer = _programs()
        self._steps: NDArray[Any] = np.frombuffer(cast(Any, following.steps), ShadowStep.dtype())

    def follow(self, seed: int, game: int, script: bytes) -> NDArray[Any]:
        """Return a `ShadowStep` for each answer of a whole game."""
        driver, start = self._driver, self._player.opening.then(script)

        def work() -> None:
            start.load(driver, seed)
            call(self._program, self._following, game)

        guarded(start.state.table, work, lambda: f"game {game} of seed {seed}, ")
        if self._failures:
            raise self._player.failure(driver, start, self._failures[0])
        if driver.game.outcome.ending == POLICY_FAILED:
            with_effects = self._following.with_effects
            return self._player.in_python(
                driver, lambda player: Shadow(player, with_effects).follow(seed, game, script)
            )
        return self._steps[: self._following.size].copy()
