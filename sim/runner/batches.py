"""Playing many games at once for policies that are marked `@batched`.

A game runs, with its compiled policies, until it comes to a batched one. There it leaves a row of
the observation and stops. Once every game has done so, each batched policy is called on its rows,
and every game goes on from its position, with its policies' memory and random streams put back. So
no game depends on the others, nor on how many there are.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays.observer import WORD_BYTES, Observer, OneRow, Sheet
from sim.compiler import (
    NULL,
    BackPointer,
    Code,
    Pointer,
    Record,
    Row,
    Rows,
    call,
    callback,
    compiled,
    count_bits,
    each,
    facade,
    inlined,
    lowest_bit,
    program,
    read_word,
    write_word,
)
from sim.errors import InputError
from sim.game.box import Table
from sim.game.cards import PASS
from sim.game.driver import NO_LIMIT, Driver
from sim.game.outcome import POLICY_FAILED, Outcome, Tally
from sim.game.state import (
    NO_ANSWER,
    SLOT_COUNT,
    PolicySlot,
    Position,
    State,
    choices_at,
    option_for,
)
from sim.plugins.definition import Policy
from sim.plugins.opened_files import on_reading

NO_GAME, NO_DESK, FAILED = -1, -1, -1


class BadAnswer(InputError):
    """What a batched policy returned for one of its rows cannot be played."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True, eq=False)
class BatchedPolicy:
    """A batched policy, with what it is given."""

    policy: Policy
    observer: Observer
    extras: tuple[Record, ...]
    size: int  # the most rows in one call

    def choose(self, numbers: NDArray[Any], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Return its choice for each row, or raise BadAnswer. It may write to its arguments."""
        with on_reading(None):
            given = self.policy.function(self.observer.named(numbers), masks.copy(), *self.extras)
        choices = np.asarray(given)
        if choices.shape != (len(masks),) or choices.dtype.kind not in "iu":
            found = "None" if given is None else f"{choices.dtype} of shape {choices.shape}"
            raise BadAnswer(f"it returned {found}, not integers of shape ({len(masks)},)")
        is_legal = (choices >= 0) & (choices <= PASS)
        is_legal &= masks[np.arange(len(masks)), np.where(is_legal, choices, 0)]
        if not is_legal.all():
            row = int(is_legal.argmin())
            legal = ", ".join(map(str, np.flatnonzero(masks[row])))
            raise BadAnswer(f"it picked {choices[row]}, but the mask allows only {legal}", row)
        return choices.astype(np.int64)

    def chooser(self, driver: Driver, failures: list[BaseException]) -> Code:
        """Return code that calls it on one row, for a game that is not played in a batch."""
        row, game = OneRow(self.observer), driver.game

        def answer(view: Table, _: PolicySlot) -> int:
            numbers, mask = row.of(view)
            if mask.sum() == 1:
                return lowest_bit(view._options)
            game.starts_recorded += 1  # a network drops its plan, as it does when a game is resumed
            try:
                return option_for(view, int(self.choose(numbers[None], mask[None])[0]))
            except BaseException as error:  # it cannot pass through the engine
                failures.append(error)
                return NO_ANSWER

        return callback(answer, Table, PolicySlot)


class Waiting(Record):
    """A game that has stopped for a batched policy."""

    number: int
    desk: int  # which has its row
    row: int
    decision: int
    options: int
    rngs: Annotated[Rows[int], SLOT_COUNT]
    position: Position


class Desk(Record):
    """Where one batched policy's rows are collected, and its choices come back."""

    batch: BackPointer["Batch"]
    number: int
    choices: Pointer[Rows[int]]
    sheet: Sheet


class Batch(Record):
    """A range of games, of which some are under way."""

    driver: Pointer[Driver]
    start: Pointer[State]
    script: Pointer[Row]
    script_size: int
    blank_memory: Pointer[Row]
    memories: Pointer[Row]  # one for each place in `waiting`
    restored: Pointer[Row]  # the one that a game goes on with
    outcomes: Pointer[Rows[Outcome]]
    waiting: Pointer[Rows[Waiting]]
    size: int
    first: int
    next: int
    stop: int
    current: int  # the place that is being played
    desks: Annotated[Rows[Desk], SLOT_COUNT]


class Outcomes(Record):
    """The outcomes from one game on."""

    items: Annotated[Rows[Outcome], 1]


_desk_of, _as_row = facade(Record, Desk)[0], facade(Outcome, Outcomes)[0]


@compiled
def _wait(view: Table, slot: PolicySlot) -> int:
    """Stand in for a batched policy: note the game's row, and stop it with an illegal answer."""
    if count_bits(choices_at(view)) == 1:
        return lowest_bit(view._options)
    desk = _desk_of(slot.params)
    waiting = desk.batch.waiting[desk.batch.current]
    waiting.desk, waiting.row = desk.number, desk.sheet.rows
    waiting.decision, waiting.options = view.decision, view._options
    desk.sheet.add(view)
    return NO_ANSWER


@compiled
def _play_round(batch: Batch) -> int:
    """Take each game to its next wait, and begin new ones. Return how many wait, or FAILED."""
    count = 0
    for place in range(batch.size):
        batch.current, waiting = place, batch.waiting[place]
        if waiting.number != NO_GAME:
            _resume(batch, waiting)
        while waiting.number == NO_GAME and batch.next < batch.stop:
            _begin(batch, waiting)
        if waiting.number != NO_GAME:
            if waiting.desk == NO_DESK:
                return FAILED
            count += 1
    return count


@inlined
def _begin(batch: Batch, waiting: Waiting) -> None:
    driver = batch.driver
    waiting.number, batch.next = batch.next, batch.next + 1
    driver.begin_at(batch.start, batch.script, batch.script_size)
    _play(batch, waiting)


@inlined
def _resume(batch: Batch, waiting: Waiting) -> None:
    driver, position = batch.driver, waiting.position
    position.view.decision, position.view._options = waiting.decision, waiting.options
    position.add_answer(option_for(position.view, batch.desks[waiting.desk].choices[waiting.row]))
    driver.begin_at(position.start, position.answers.items, len(position.answers))
    _copy_memory(batch.restored, 0, batch.memories, batch.current, driver.memory_bytes)
    driver.blank_memory, driver.rngs = batch.restored, waiting.rngs
    _play(batch, waiting)
    driver.blank_memory, driver.rngs = batch.blank_memory, NULL


@compiled
def _play(batch: Batch, waiting: Waiting) -> None:
    """Play a game on. If it stops for a policy, keep what the others will need again."""
    driver, game = batch.driver, batch.driver.game
    waiting.desk, game.position = NO_DESK, waiting.position
    driver.outcomes = _as_row(batch.outcomes[waiting.number - batch.first]).items
    if driver.play(waiting.number, waiting.number + 1, NO_LIMIT) != POLICY_FAILED:
        waiting.number = NO_GAME
        return
    _copy_memory(batch.memories, batch.current, driver.memory, 0, driver.memory_bytes)
    for number in each(driver.slots_with_rng):
        waiting.rngs[number] = game.slots[number].rng._state


@inlined
def _copy_memory(target: Row, target_place: int, source: Row, source_place: int, size: int) -> None:
    for done in range(0, size, WORD_BYTES):
        write_word(
            target, target_place * size + done, read_word(source, source_place * size + done)
        )


@cache
def _programs(expanded: bool) -> tuple[Code, Code]:
    return program("the batch", _play_round, expanded), program("the wait", _wait, expanded)


def play_in_batches(
    driver: Driver,
    games: range,
    by_slot: Mapping[int, BatchedPolicy],
    failures: list[BaseException],
) -> None:
    """Do what `Driver.play` does, for a loaded driver with batched policies in some slots.

    If a policy fails, the driver is left with that game's number and table.
    """
    play_round, wait = _programs(driver.start.table.rules._has_modules)
    policies = list(dict.fromkeys(by_slot.values()))
    size = min(len(games), *(one.size for one in policies))
    batch, waiting = _new_batch(driver, games, size)
    driver.game.tally = Tally.new()
    for slot, policy in by_slot.items():
        desk = batch.desks[policies.index(policy)]
        desk.batch, desk.number = batch, policies.index(policy)
        driver.game.slots[slot].chooser, driver.game.slots[slot].params = wait, desk
    while True:
        desks = list(zip(batch.desks, policies, strict=False))
        arrays = [policy.observer.blank(desk.sheet, size) for desk, policy in desks]
        if call(play_round, batch, 0) <= 0:
            return
        for (desk, policy), (numbers, masks) in zip(desks, arrays, strict=True):
            rows = desk.sheet.rows
            try:
                desk.choices = policy.choose(numbers[:rows], masks[:rows]) if rows else NULL
            except BaseException as error:
                failures.append(error)
                driver.game.answering = next(slot for slot in by_slot if by_slot[slot] is policy)
                _blame(driver, waiting, desk.number, getattr(error, "row", 0))
                return


def _new_batch(driver: Driver, games: range, size: int) -> tuple[Any, NDArray[Any]]:
    """Return a batch that takes over a driver's start and its room for outcomes."""
    batch: Any = Batch.new()
    batch.waiting = waiting = np.zeros(size, Waiting.dtype())
    waiting["number"] = NO_GAME
    batch.driver, batch.size, batch.start = driver, size, driver.start
    batch.script, batch.script_size = driver.game.script, driver.game.script_size
    batch.blank_memory, batch.outcomes = driver.blank_memory, driver.outcomes
    batch.memories = np.empty(size * driver.memory_bytes, np.uint8)
    batch.restored = np.empty(driver.memory_bytes, np.uint8)
    batch.first, batch.next, batch.stop = games.start, games.start, games.stop
    return batch, waiting


def _blame(driver: Driver, waiting: NDArray[Any], desk: int, row: int) -> None:
    """Leave a driver as if it had failed in the game that has some row."""
    is_it = (waiting["number"] != NO_GAME) & (waiting["desk"] == desk) & (waiting["row"] == row)
    game = Waiting.copy_of(waiting[is_it].tobytes())
    driver.number, driver.game.table = game.number, game.position.view
    driver.game.table.decision, driver.game.outcome.ending = game.decision, POLICY_FAILED
