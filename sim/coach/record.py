"""`sim.record`: every decision of a strategy's games as arrays, to fit a model to.

The games are played first, with their logs open. Their answers then say how many rows there are,
and the engine follows them once more while an observer fills those rows.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from sim import files, parsing
from sim.arrays.observer import ACTIONS, Observation, Observer, Sheet, observer
from sim.coach.replay import saved_files, seeded
from sim.compiler import Code, Pointer, Record, Row, Rows, call, compiled, count_bits, program
from sim.errors import InputError
from sim.game import secrets
from sim.game.driver import NO_LIMIT, Driver, engine
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import POLICY_FAILED, WON
from sim.game.state import State, choice_at, choices_at
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import Logged, logs
from sim.runner.threads import worker_count

FORMAT_VERSION = 1
DEFAULT_GAMES = 1000
MOST_BYTES = 8 << 30  # in memory
LOGS_IN_A_PIECE = 2  # of a file


@dataclass(frozen=True)
class Recording:
    """Some decisions, with a row of each array for each. A forced move is not a decision."""

    observations: Observation  # as Gymnasium's
    masks: NDArray[np.bool_]
    choices: NDArray[np.int64]
    game: NDArray[np.int64]
    won: NDArray[np.bool_]  # whether that game was won in the end
    seed: int
    places: list[str]  # what each column of a flat observation means

    def __len__(self) -> int:
        return len(self.choices)

    def __repr__(self) -> str:
        return f"<Recording of {len(self):,} decisions, seed {self.seed}>"


def record(
    strategy: resolve.StrategyLike = "expert",
    *,
    games: Number | None = None,
    seed: Number | None = None,
    rules: inputs.RulesLike = None,
    cards: inputs.CardSources = None,
    flat: bool = False,
    game: GamesLike | None = None,
    out: str | os.PathLike[str] | None = None,
    interpret: bool = False,
) -> Recording:
    """Return every decision of a strategy's first so many `games`, or of those that `game` names.

    With `out`, they go to a new .npy file in pieces, and the arrays are read from there.
    """
    if saved_files(strategy):
        raise InputError("only a strategy's games can be recorded as arrays, and no saved game")
    if games is not None and game is not None:
        raise InputError("give either a number of games or the games' numbers, not both")
    player, its_seed, named = seeded(
        strategy,
        inputs.seed(seed),
        0 if game is None else game,
        inputs.rules(rules, cards),
        interpret,
    )
    numbers: Sequence[int] = named
    if game is None:
        numbers = range(DEFAULT_GAMES if games is None else parsing.games(games))
    recorder = Recorder(player, its_seed, observer(player.rules, flat))
    played = logs(player, its_seed, numbers, worker_count(None))
    if out is None:
        return recorder.recording(*recorder.rows(played))
    return recorder.write(played, Path(out).expanduser())


class Answer(Record):
    """The answers from one on."""

    items: Annotated[Row, 1]


class Retracing(Record):
    """The work of following some games' answers."""

    observe: Pointer[Code]
    opening: Pointer[State]
    answers: Pointer[Rows[Answer]]
    stops: Pointer[Rows[int]]  # where each game's answers end
    games: Pointer[Rows[int]]
    count: int
    choices: Pointer[Rows[int]]
    sizes: Pointer[Rows[int]]  # each game's rows
    sheet: Sheet
    driver: Driver


@compiled
def _follow(work: Retracing) -> None:
    driver, first, work.sheet.rows = work.driver, 0, 0
    driver.game.observer, driver.game.notes = work.observe, work
    for place in range(work.count):
        rows_before, number = work.sheet.rows, work.games[place]
        driver.begin_at(work.opening, work.answers[first].items, work.stops[place] - first)
        if driver.play(number, number + 1, NO_LIMIT) == POLICY_FAILED:
            return
        first, work.sizes[place] = work.stops[place], work.sheet.rows - rows_before


@compiled
def _observe(work: Retracing) -> None:
    game = work.driver.game
    if count_bits(choices_at(game.table)) > 1:
        work.choices[work.sheet.rows] = choice_at(game.table, game.script[game.script_place])
        work.sheet.add(secrets.copy_view(game, game.shown) if secrets.has_any(game) else game.table)


@cache
def _programs(expanded: bool) -> tuple[Code, Code]:
    return program("the recorder", _follow, expanded), program("its notes", _observe, expanded)


class Recorder:
    """Turns the logs of a player's games into rows."""

    def __init__(self, player: Player, seed: int, its_observer: Observer) -> None:
        self._player, self._seed, self._observer = player, seed, its_observer
        if its_observer.is_flat:
            self._numbers = self._named = np.dtype((np.float32, len(its_observer.places)))
        else:
            self._named = np.dtype(
                [(row.name, np.int16, (row.length,)) for row in its_observer.rows]
            )
            self._numbers = np.dtype((np.int16, its_observer.plan.raw_width))

    def rows(self, played: Iterable[Logged]) -> tuple[NDArray[Any], ...]:
        """Return the numbers, masks, choices, games and outcomes of some games' decisions."""
        answers, stops, games, won = self._joined(played)
        work: Any = Retracing.new()
        numbers, masks = self._observer.blank(work.sheet, len(answers))
        work.choices = choices = np.empty(len(answers), np.int64)
        work.sizes = sizes = np.zeros(len(games), np.int64)
        work.answers, work.stops, work.games, work.count = answers, stops, games, len(games)
        is_expanded, opening = self._player.rules.is_expanded, self._player.opening.state
        follow, work.observe = _programs(is_expanded)
        work.opening, work.driver.engine, work.driver.seed = (
            opening,
            engine(is_expanded),
            self._seed,
        )
        guarded(opening.table, lambda: call(follow, work, 0))
        rows = slice(work.sheet.rows)
        return numbers[rows], masks[rows], choices[rows], games.repeat(sizes), won.repeat(sizes)

    def _joined(self, played: Iterable[Logged]) -> list[NDArray[Any]]:
        """Return all the answers, where each game's end, the games, and which were won."""
        parts = [(np.empty(0, np.int8), np.empty(0, int), np.empty(0, int), np.empty(0, bool))]
        total = 0
        for logged in played:
            answers, stops = logged.answers()
            won = logged.entries["card"][logged.ends()] == WON
            parts.append((answers, stops + total, np.array(logged.games), won))
            total += len(answers)
            if total * (self._numbers.itemsize + ACTIONS) > MOST_BYTES:
                raise InputError(
                    f"the arrays would take over {MOST_BYTES >> 30} GB; record fewer games, or "
                    "give flat=True, or out= for a file"
                )
        return [np.concatenate(column) for column in zip(*parts, strict=True)]

    def recording(self, numbers: NDArray[Any], *rest: NDArray[Any]) -> Recording:
        """Return what `rows` has given, under its names."""
        masks, choices, games, won = rest
        observations, places = self._observer.named(numbers), list(self._observer.places)
        return Recording(observations, masks, choices, games, won, self._seed, places)

    def write(self, played: Iterator[Logged], path: Path) -> Recording:
        """Write a row of one structured array for each decision, and return them as mapped."""
        if path.suffix.lower() != ".npy":
            raise InputError(f"the name of a recording ends in .npy, unlike {path}")
        rest: list[Any] = [("masks", bool, (ACTIONS,)), ("choices", np.int64), ("game", np.int64)]
        rest += [("won", bool), ("format_version", np.uint8)]
        plain, named = (
            np.dtype([("observations", one), *rest]) for one in (self._numbers, self._named)
        )
        header = {"descr": npy.dtype_to_descr(named), "fortran_order": False, "shape": (0,)}
        with files.streamed(path) as file:
            npy.write_array_header_1_0(file, header)  # which leaves room for any length
            count = 0
            while some := list(islice(played, LOGS_IN_A_PIECE)):
                columns = self.rows(some)
                piece = np.empty(len(columns[0]), plain)
                for name, column in zip(plain.names or (), (*columns, FORMAT_VERSION), strict=True):
                    piece[name] = column
                file.write(piece.data)
                count += len(piece)
            file.seek(0)
            npy.write_array_header_1_0(file, header | {"shape": (count,)})
        rows = np.load(path, mmap_mode="r").view(plain)
        return self.recording(*(rows[name] for name in (plain.names or ())[:-1]))
