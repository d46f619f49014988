"""A chunk is the unit of work: one range of games, played by every cell of a stage."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.compiler.digests import digest
from sim.game.base import PENALTIES
from sim.game.outcome import ENDING_COUNT, SOURCES, WON, ending_name
from sim.game.rules import Rules
from sim.output.csv_files import csv_bytes
from sim.plugins.strategy import Strategy
from sim.runner import departures
from sim.runner.player import Played, Player
from sim.runner.totals import Totals


@dataclass(frozen=True)
class Cell:
    """One strategy under one rule set."""

    strategy: Strategy
    rules: Rules


@dataclass(frozen=True)
class Stage:
    """Some cells that play the same seeded games, from game 0."""

    cells: Sequence[Cell]
    seed: int
    games: int  # or the most, if `is_settled` may stop it early
    per_game: bool = False
    is_settled: Callable[[Totals], bool] | None = None
    expected_games: Callable[[Totals], int] | None = None  # for the progress bar
    baseline: int | None = None  # a cell that is shown the others' games, to count departures
    explains: bool = False  # and to find what each departure is worth

    @property
    def extras(self) -> tuple[bool, int | None, bool]:
        """Return the last arguments of `play_chunk`, as values that any Dask scheduler holds."""
        return self.per_game, self.baseline, self.explains

    def fingerprint(self) -> str:
        """Return a hash that tells its checkpoint from that of other games or other players."""
        cells = [(str(one.rules), one.strategy.describe(one.rules)) for one in self.cells]
        return digest(self.seed, self.games, self.extras, json.dumps(cells, default=str))


@dataclass(frozen=True)
class Chunk:
    """What a range of games came to for every cell, and how long it took."""

    totals: Totals
    rows: bytes  # for games.csv
    seconds: float


def play_chunk(
    players: Sequence[Player],
    seed: int,
    games: range,
    per_game: bool,
    baseline: int | None,
    explains: bool,
) -> Chunk:
    """Have each player play the same games; with `per_game`, keep their rows too."""
    began = time.perf_counter()
    played = [player.play(seed, games) for player in players]
    rows = csv_bytes(_game_rows(players, played, games), games.start == 0) if per_game else b""
    totals = Totals.of(played, games)
    if baseline is not None:
        uses, situations = departures.count(players, baseline, seed, games, explains)
        totals = replace(totals, uses=uses, situations=situations)
    return Chunk(totals, rows, time.perf_counter() - began)


def _game_rows(players: Sequence[Player], played: Sequence[Played], games: range) -> pd.DataFrame:
    """Return rows by game and then by cell, so that the file does not depend on the chunks."""
    outcomes = np.stack([cell.outcomes for cell in played], axis=1).ravel()

    def for_each_cell(labels: list[str]) -> "pd.Categorical[str]":
        names, codes = np.unique(labels, return_inverse=True)
        return pd.Categorical.from_codes(np.tile(codes, len(games)), pd.Index(map(str, names)))

    columns = {
        "strategy": for_each_cell([player.strategy.name for player in players]),
        "rules": for_each_cell([str(player.rules) for player in players]),
        "game": np.repeat(np.arange(games.start, games.stop), len(players)),
        "won": (outcomes["ending"] == WON).astype(np.int8),
        "doors": outcomes["doors"],
        "turns": outcomes["turns"],
        "nightmares": outcomes["paid"].sum(axis=1),
        **{f"paid_{name}": outcomes["paid"][:, kind] for kind, name in enumerate(PENALTIES)},
        "doors_by_key": outcomes["doors_by_source"][:, SOURCES.index("key")],
        "prophecies": outcomes["prophecies"],
        "ending": _endings(players, outcomes["ending"]),
    }
    return pd.DataFrame(columns)


def _endings(players: Sequence[Player], endings: NDArray[Any]) -> "pd.Categorical[str]":
    """Name each row's ending. Cells may have other rules, and so other names for one number."""
    cells = np.arange(len(endings)) % len(players)
    kinds, rows = np.unique(cells * ENDING_COUNT + endings, return_inverse=True)
    pairs = (divmod(kind, ENDING_COUNT) for kind in kinds.tolist())
    words = [ending_name(ending, players[cell].rules.owners) for cell, ending in pairs]
    names, codes = np.unique(words, return_inverse=True)
    return pd.Categorical.from_codes(codes[rows], pd.Index(map(str, names)))
