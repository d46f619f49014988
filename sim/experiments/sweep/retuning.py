"""Adapting a strategy to each cell's rules: first its network, then its parameters."""

from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from sim import parsing
from sim.experiments import verdicts
from sim.experiments.tune.search import ParameterSearch
from sim.game.rng import private_seed
from sim.game.rules import Rules
from sim.jobs.tables import Columns, Row, Tables, typed_table
from sim.network.shelf import only
from sim.network.training.trainer import STEP_GAMES, Trainer
from sim.plugins.strategy import Strategy
from sim.runner.adapting import network_for
from sim.runner.chunk import Cell
from sim.runner.commands import rule_options, typed
from sim.runner.session import Session

CANDIDATE_GAMES = 2000
TEST_FACTOR = 10  # a winner meets its start on this many times a candidate's games
TRAINING_FACTOR = 5  # and a network trains on this many times, in each generation

RETUNED: Columns = {"strategy rules name": str, "value": float}
RETRAINED: Columns = {"strategy rules weights": str}


def can_adapt(strategy: Strategy, rules: Rules) -> bool:
    """Return whether a strategy has a network, or a parameter to search."""
    return bool(strategy.networks or strategy.tunable(rules))


@dataclass
class Retuning:
    """Adapts cells one after another, and keeps the tables and files that say how."""

    session: Session
    generations: int
    games: int  # of a cell of the sweep
    seed: int
    files: dict[str, bytes] = field(default_factory=dict)
    _values: list[Row] = field(default_factory=list)
    _networks: list[Row] = field(default_factory=list)
    _tests: list[pd.DataFrame] = field(default_factory=list)

    @property
    def _candidate_games(self) -> int:
        return min(self.games, CANDIDATE_GAMES)

    @property
    def _training_games(self) -> int:
        games = TRAINING_FACTOR * self._candidate_games * self.generations
        return games + -games % STEP_GAMES

    def _search(self, strategy: Strategy, rules: Rules) -> ParameterSearch | None:
        names, size = strategy.tunable(rules), (self.generations, self._candidate_games)
        return ParameterSearch(strategy, rules, names, *size) if names else None

    def games_for(self, cell: Cell) -> int:
        """Return the number of games that it takes to adapt a cell."""
        search = self._search(cell.strategy, cell.rules)
        games = self._training_games if cell.strategy.networks else 0
        games += search.total_games if search else 0
        return games + 2 * TEST_FACTOR * self._candidate_games if games else 0

    def adapt(self, cell: Cell, number: int, note: str) -> Cell:
        """Return the cell with an adapted player, unless that proves clearly weaker."""
        if not can_adapt(cell.strategy, cell.rules):
            return cell
        name, rules = f"tuned {cell.strategy.name}", cell.rules
        player = self._trained(cell, number) if cell.strategy.networks else cell.strategy
        if search := self._search(player, rules):
            values, _ = search.run(self.session, partial(private_seed, self.seed), note)
            player = search.with_values(values)
        # Not the sweep's own games, whose figures a choice made on them would flatter.
        seed, games = private_seed(self.seed, self.generations + 1), self._candidate_games
        _, pairs = verdicts.against_start(
            self.session, player.named(name), cell, seed, TEST_FACTOR * games
        )
        self._tests.append(pairs.assign(rules=str(rules), seed=seed))
        player = cell.strategy if verdicts.is_weaker(pairs) else player
        self._record(player.named(name), rules, number)  # the name joins the cells into a curve
        return Cell(player.named(name), rules)

    def _trained(self, cell: Cell, number: int) -> Strategy:
        """Return the player with its network trained further, as `train --start` would do it."""
        start = network_for(cell.strategy.networks, cell.rules, self.session.workshop)
        games = self._training_games
        words = ["train", "-n", str(games), "--start", typed(cell.strategy)]
        command = parsing.command(*words, "--seed", str(self.seed), *rule_options(cell.rules))
        history: dict[str, object] = {"command": command, "seed": self.seed, "games": games}
        trainer = Trainer(
            start.copy(rules=cell.rules, mixture=None), private_seed(self.seed, 0), games
        )
        history["started_from"] = start.history
        weights = self.session.train(trainer, history, f"training-{number}").weights
        return replace(cell.strategy.with_networks(only(weights)), spec=None)

    def _record(self, player: Strategy, rules: Rules, number: int) -> None:
        cell, values = {"strategy": player.name, "rules": str(rules)}, player.values(rules)
        for name in player.tunable(rules):
            self._values.append(cell | {"name": name, "value": float(values[name])})
        if player.networks:
            file = f"weights-{number}.npz"
            self.files[file] = network_for(player.networks, rules, self.session.workshop).to_bytes()
            self._networks.append(cell | {"weights": file})

    def tables(self) -> Tables:
        """Return the values found, the tests against each start, and the networks' files."""
        return {
            "retuned": typed_table(RETUNED, self._values),
            "retuned_pairs": pd.concat(self._tests, ignore_index=True),
            "retrained": typed_table(RETRAINED, self._networks),
        }
