"""Many games side by side, which one compiled call steps and observes."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.arrays.observer import Sheet, observer
from sim.compiler import Code, Pointer, Record, Rows, call, compiled, inlined, program
from sim.game.cards import PASS, is_in
from sim.game.driver import engine
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import PAUSED, POLICY_FAILED, WON
from sim.game.rules import Rules
from sim.game.starts import opening
from sim.game.state import NO_ANSWER, Position, State, choices_at, option_for
from sim.game.stepping import Stepper, take

# What a call does with each game.
KEEP, STEP, DEAL = range(3)


class Lane(Record):
    """One game's orders for the next call, and what came of the last. numpy reads these."""

    order: int
    action: int
    seed: int
    game: int
    steps: int
    decision: int
    has_won: bool  # with the last step
    is_over: bool
    was_masked: bool


class Lanes(Record):
    """The work of one call. If a card fails, it can be taken up again at `next`."""

    lanes: Pointer[Rows[Lane]]
    positions: Pointer[Rows[Position]]
    opening: Pointer[State]
    count: int
    next: int
    is_retry: bool
    sheet: Sheet
    stepper: Stepper


@compiled
def _run(work: Lanes) -> None:
    while work.next < work.count:
        lane, position = work.lanes[work.next], work.positions[work.next]
        if lane.order != KEEP:
            work.stepper.option = NO_ANSWER if work.is_retry else _begin(work, lane, position)
            if position.ending != POLICY_FAILED or work.is_retry:
                take(work.stepper, position)
            work.is_retry = position.ending == POLICY_FAILED
            if work.is_retry:
                return
            lane.decision, lane.is_over = position.view.decision, position.ending != PAUSED
            lane.has_won = position.ending == WON and lane.steps > 0 and not lane.was_masked
        work.sheet.add(position.view)
        work.next += 1


@inlined
def _begin(work: Lanes, lane: Lane, position: Position) -> int:
    """Deal a lane's game, or check its action. Return the option to take, or NO_ANSWER."""
    if lane.order == DEAL:
        driver = work.stepper.driver
        driver.begin_at(work.opening, position.answers.items, 0)
        driver.seed, driver.game.position = lane.seed, position
        driver.play(lane.game, lane.game + 1, 0)
        lane.steps, lane.was_masked = 0, False
        return NO_ANSWER
    is_legal = 0 <= lane.action <= PASS and is_in(lane.action, choices_at(position.view))
    lane.steps, lane.was_masked = lane.steps + 1, not is_legal
    return option_for(position.view, lane.action) if is_legal else NO_ANSWER


@cache
def _program(expanded: bool) -> Code:
    return program("the vector environment", _run, expanded)


class Observed(NamedTuple):
    """A row for each game."""

    numbers: NDArray[Any]
    masks: NDArray[np.bool_]


class Games:
    """So many games of one rule set. Write orders into `lanes`, and then call `run`."""

    def __init__(self, rules: Rules, count: int, is_flat: bool) -> None:
        self.observer, self.lanes = observer(rules, is_flat), np.zeros(count, Lane.dtype())
        self.positions = np.zeros((count, Position.size_in_bytes()), np.uint8)
        work: Any = Lanes.new()
        work.lanes, work.positions, work.count = self.lanes, self.positions, count
        work.opening, work.stepper.driver.engine = opening(rules).state, engine(rules.is_expanded)
        self._work, self._code = work, _program(rules.is_expanded)

    def run(self) -> Observed:
        """Carry out each lane's order, and observe them all."""
        work = self._work
        work.next = 0
        observed = Observed(*self.observer.blank(work.sheet, len(self.lanes)))
        try:
            guarded(work.opening.table, lambda: call(self._code, work, 0), self._current_game)
        finally:
            work.is_retry = False
        return observed

    def _current_game(self) -> str:
        lane = self.lanes[self._work.next]
        return f"game {lane['game']} of seed {lane['seed']}, "
