"""How the subject's games go: when and how Doors come, and how near its losses are."""

import math
from collections.abc import Iterator

from sim.balance.studies.study import AS_IS, RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.game.outcome import BY_KEY, SOURCES
from sim.jobs.tables import Measured, Row, Tables, table_of
from sim.stats import intervals

STAGE = RULE_CHANGES


def trials(spec: ReportSpec) -> Trials:
    """Only the subject as it is."""
    return changed_rules(spec, {})


def tables(spec: ReportSpec, played: Played) -> Tables:
    """The Doors held by each turn, where they came from, and the near misses."""
    return {
        rows.__name__: table_of(rows, [played[AS_IS]])
        for rows in (doors_by_turn, door_sources, near_misses)
    }


def doors_by_turn(cell: Measured) -> Iterator[Row]:
    """A game that is over keeps its last count."""
    changes = list(cell.tally.door_changes)
    last = max((turn for turn, one in enumerate(changes) if one.total or one.squares), default=1)
    total = squares = 0
    for turn, change in enumerate(changes[: last + 1]):
        total, squares = total + change.total, squares + change.squares
        spread = intervals.standard_error(total, squares, cell.games) * math.sqrt(cell.games)
        held = intervals.mean(total, squares, cell.games)
        yield {"turn": turn, **held.columns("mean_doors"), "sd_doors": spread}


def door_sources(cell: Measured) -> Iterator[Row]:
    """How many Doors were gained in each way."""
    sums = list(cell.tally.doors_by_source)
    gained = sum(one.total for one in sums)
    for source, one in enumerate(sums):
        if one.total or source <= BY_KEY:
            yield {
                "source": SOURCES[source],
                "doors": one.total,
                **intervals.mean(one.total, one.squares, cell.games).columns("per_game"),
                "share": one.total / gained if gained else math.nan,
            }


def near_misses(cell: Measured) -> Iterator[Row]:
    """The lost games, by how many Doors they lacked."""
    goal, lost = cell.cell.rules.doors_to_win, cell.games - cell.wins
    for short in range(goal + 1):
        games = cell.tally.games_by_doors[goal - short] - (0 if short else cell.wins)
        if games or short:  # with Towers or Lost Dreams, every Door may not be enough
            share = intervals.wilson(games, lost).columns("share_of_losses")
            yield {"doors_short": short, "games": games} | share
