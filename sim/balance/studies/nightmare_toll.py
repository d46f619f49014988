"""Nightmares in the games as played: the early ones, and what they all took."""

from collections.abc import Iterator

from sim.balance.studies.effects import FEWEST_GAMES, UNKNOWN, by_group
from sim.balance.studies.samples import gap
from sim.balance.studies.study import AS_IS, RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.jobs.tables import Measured, Row, Tables, table_of
from sim.stats import intervals

STAGE = RULE_CHANGES


def trials(spec: ReportSpec) -> Trials:
    """The subject as it is, if the rules have Nightmares."""
    return changed_rules(spec, {}) if spec.rules["nightmares"] else {}


def tables(spec: ReportSpec, played: Played) -> Tables:
    """The win rate by the number of early Nightmares, and what the penalties took."""
    if not played:
        return {}
    cell = played[AS_IS]
    groups = dict(enumerate(cell.tally.by_early_nightmares))
    return {
        "nightmare_timing": by_group(cell, "early_nightmares", groups),
        "nightmare_toll": table_of(_toll, [cell]),
    }


def _toll(cell: Measured) -> Iterator[Row]:
    """The Keys, Doors and other cards that Nightmares took, in lost games against won ones."""
    games = (cell.games - cell.wins, cell.wins)
    for taken in ("keys", "doors", "others"):
        sums = (getattr(side, taken) for side in cell.tally.taken)
        lost, won = (
            intervals.mean(one.total, one.squares, count)
            for one, count in zip(sums, games, strict=True)
        )
        more = gap(lost, won) if min(games) >= FEWEST_GAMES else UNKNOWN
        yield (
            {"taken": taken, "games": cell.games, "wins": cell.wins}
            | won.side_columns("in_won")
            | lost.side_columns("in_lost")
            | more.columns("difference")
        )
