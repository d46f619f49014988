"""Which decisions of that game cost the most?"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any

import pandas as pd

from sim.coach import decision_table
from sim.coach.costs import Reviewer
from sim.coach.replay import Source, recorded_games
from sim.errors import notices
from sim.game.base import OPEN_DOOR
from sim.game.box import DECISIONS
from sim.game.cards import PASS
from sim.game.events import ANSWER, read_events
from sim.game.modules import Event
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike
from sim.jobs.tables import records
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.runner.recording import RecordedGame

MARK_FIELDS = ["game", "turn", "decision", "kind", "choice", "win_chance"]
MARK_FIELDS += ["best", "best_chance", "cost", "cost_rank", "step"]


def review(
    strategy: Source = "expert",
    *,
    seed: Number | None = None,
    game: GamesLike = 0,
    rules: RulesLike = None,
    judge: resolve.StrategyLike = "learned",
    interpret: bool = False,
) -> pd.DataFrame:
    """A row for each decision of a strategy's games, or of saved games' files.

    It has the position, the chance of winning after every legal choice as the network of `judge`
    estimates it, the choice made, its cost and the outcome. A game's costliest choices have a
    `cost_rank`, from 1.
    """
    games = recorded_games(strategy, seed, game, rules, interpret)
    return pd.concat(list(tables(games, judge)) or [pd.DataFrame()], ignore_index=True)


def tables(games: Iterator[RecordedGame], judge: resolve.StrategyLike) -> Iterator[pd.DataFrame]:
    """The table of some games' decisions, a piece at a time."""
    reviewer_for = cache(partial(reviewer, resolve.strategy(judge)))
    for rules, its_games in groupby(games, key=lambda game: game.rules):
        yield from decision_table.blocks(reviewer_for(rules), its_games)


def reviewer(judge: Strategy, rules: Rules) -> Reviewer:
    """With a note if the judge's network was trained for other rules."""
    judge.check_fit(rules)
    weights = inputs.weights_of(judge, rules)
    if elsewhere := weights.trained_elsewhere(rules):
        notices.warning(
            f"Note: {judge.name} was trained for other rules ({elsewhere}), so its chances "
            "are rough; `onirim train` makes a network for --judge."
        )
    return Reviewer(weights, rules)


def marked_games(
    games: Iterator[RecordedGame], judge: resolve.StrategyLike
) -> Iterator[tuple[list[Event], dict[str, Any] | None]]:
    """Yield the `marked_events` of each game, and where it was lost."""
    reviewer_for = cache(partial(reviewer, resolve.strategy(judge)))
    for game in games:
        table = decision_table.table_of(reviewer_for(game.rules), [game])
        yield marked_events(game, table), decision_table.where_lost(table)


def marked_events(game: RecordedGame, table: pd.DataFrame) -> list[Event]:
    """A game's events, with a `review` event after each of its costliest choices."""
    events, entries = list(game.playback.events), game.playback.entries
    asked_at = [place for place, entry in enumerate(entries) if entry.kind == ANSWER]
    marked = table.dropna(subset="cost_rank")
    for place, mark in reversed(list(zip(marked.index, records(marked[MARK_FIELDS]), strict=True))):
        _, choice, decision = entries[asked_at[place] + 1]
        after = len(read_events(entries[: asked_at[place] + 2])) + _event_follows(decision, choice)
        events.insert(after, {"game": game.number, "event": "review"} | mark)
    return events


def _event_follows(decision: int, choice: int) -> bool:
    """A Prophecy's event comes before its choices, and a Door left shut has only its draw."""
    is_shut = (decision, choice) == (OPEN_DOOR, PASS)
    return decision <= OPEN_DOOR and not (DECISIONS[decision].from_seen or is_shut)
