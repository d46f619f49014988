"""Which decisions of that game cost the most?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim import parsing
from sim.analysis.advice.costs import Reviewer
from sim.errors import notices
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.plugins import resolve
from sim.runner.playback import Event
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, record

MOST_MARKED = 5  # in one game
LEAST_COST = 0.01  # the network cannot tell smaller ones from its own error
COLUMNS = ["game", "turn", "decision", "kind", "choice", "win_chance"]
COLUMNS += ["best", "best_chance", "cost", "cost_rank"]


def review(
    strategy: resolve.StrategyLike = "expert",
    *,
    seed: Number,
    game: GamesLike = 0,
    rules: RulesLike = None,
    judge: resolve.StrategyLike = "learned",
    interpret: bool = False,
) -> pd.DataFrame:
    """A row for each choice of a game, with the chance of winning that it gave away.

    The network of `judge` estimates the chances. A game's costliest choices have a `cost_rank`,
    from 1.
    """
    reviewed = _reviews(strategy, seed, game, rules, judge, interpret)
    table = pd.DataFrame([row for _, rows in reviewed for row in rows], columns=COLUMNS)
    return table.astype({"cost_rank": "Int64"})


def marked_games(
    strategy: resolve.StrategyLike,
    seed: Number,
    game: GamesLike,
    rules: RulesLike,
    judge: resolve.StrategyLike,
    interpret: bool,
) -> Iterator[list[Event]]:
    """Each game's events, with a `review` event after each of its costliest choices."""
    for recorded, rows in _reviews(strategy, seed, game, rules, judge, interpret):
        events = list(recorded.playback.events)
        for row in reversed(rows):
            if row["cost_rank"]:
                mark = {"game": row["game"], "event": "review"}
                events.insert(row["after_event"], mark | {name: row[name] for name in COLUMNS})
        yield events


def _reviews(
    strategy: resolve.StrategyLike,
    seed: Number,
    game: GamesLike,
    rules: RulesLike,
    judge: resolve.StrategyLike,
    interpret: bool,
) -> Iterator[tuple[RecordedGame, list[dict[str, Any]]]]:
    """Each game, with a row for each of its moves and the costliest ranked."""
    its_seed, games, its_rules = parsing.seed(seed), game_numbers(game), inputs.rules(rules)
    inputs.check_base_game(its_rules, "a review")
    its_judge = resolve.strategy(judge)
    its_judge.check_fit(its_rules)
    weights = inputs.weights_of(its_judge)
    player = Player(resolve.strategy(strategy), its_rules, interpret)
    if weights.rules != its_rules:
        notices.warning(
            f"Note: {its_judge.name} was trained for other rules ({weights.rules}), so its chances "
            "are rough; `onirim train` makes a network for --judge."
        )
    reviewer = Reviewer(weights)
    for number in games:
        recorded = record(player, its_seed, number)
        rows = reviewer.costs(recorded)
        for row in rows:
            row.update(game=number, cost_rank=None)
        costly = sorted((r for r in rows if r["cost"] >= LEAST_COST), key=lambda r: -r["cost"])
        for rank, row in enumerate(costly[:MOST_MARKED], 1):
            row["cost_rank"] = rank
        yield recorded, rows
