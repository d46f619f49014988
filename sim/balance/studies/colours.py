"""Do the colours' unequal Suns cost games? The Suns are moved, and the win rate measured."""

from sim.balance.studies.effects import UNKNOWN, effect, table
from sim.balance.studies.samples import Sample
from sim.balance.studies.study import AS_IS, RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.game.cards import COLOUR_NAMES
from sim.game.rules import Rules
from sim.jobs.tables import Measured, Row, Tables
from sim.stats import intervals
from sim.stats.intervals import Estimate

STAGE = RULE_CHANGES
EVEN, TO_POOREST, TO_RICHEST = "even", "extra to poorest", "extra to richest"
POOREST_OVER_RICHEST = "poorest against richest"


def _suns(rules: Rules) -> dict[str, int]:
    """The richest colour first."""
    counts = {colour: rules[f"{colour}_suns"] for colour in COLOUR_NAMES}
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def trials(spec: ReportSpec) -> Trials:
    """The Suns evened out, and extra ones for the poorest colour or for the richest."""
    suns = _suns(spec.rules)
    richest, *_, poorest = suns
    shortfall = suns[richest] - suns[poorest]
    each, spare = divmod(sum(suns.values()), len(suns))
    changes = {}
    if shortfall > 1:
        changes[EVEN] = {f"{name}_suns": each + (rank < spare) for rank, name in enumerate(suns)}
    if shortfall:
        changes[TO_POOREST] = {f"{poorest}_suns": suns[richest]}
        changes[TO_RICHEST] = {f"{richest}_suns": suns[richest] + shortfall}
    return changed_rules(spec, changes)


def tables(spec: ReportSpec, played: Played) -> Tables:
    """How each colour fares, and what moving the Suns changes."""

    def row(change: str, cell: Sample, against: Sample) -> Row:
        suns = " / ".join(str(cell.cell.rules[f"{colour}_suns"]) for colour in COLOUR_NAMES)
        return effect(cell, against, change=change, suns=suns)

    rows = [row(change, cell, played[AS_IS]) for change, cell in played.items()]
    if TO_POOREST in played and TO_RICHEST in played:
        rows.append(row(POOREST_OVER_RICHEST, played[TO_POOREST], played[TO_RICHEST]))
    return {"colours": table(_by_colour(played[AS_IS])), "colour_changes": table(rows)}


def _by_colour(cell: Measured) -> list[Row]:
    """Each colour's Doors, and how much more often than the richest it is left unfinished."""
    suns, rows = _suns(cell.cell.rules), []
    unfinished = {
        colour: intervals.wilson(cell.tally.colour_unfinished[colour_index], cell.games)
        for colour_index, colour in enumerate(COLOUR_NAMES)
    }
    richest = unfinished[next(iter(suns))]
    for colour, count in suns.items():
        doors, share = cell.tally.doors_by_colour[COLOUR_NAMES.index(colour)], unfinished[colour]
        # The tally does not say how two colours vary together, so the worst is assumed.
        more = Estimate(
            share.value - richest.value,
            share.ci_low - richest.ci_high,
            share.ci_high - richest.ci_low,
        )
        rows.append(
            cell.labels
            | {"colour": colour, "suns": count, "games": cell.games}
            | intervals.mean(doors.total, doors.squares, cell.games).side_columns("mean_doors")
            | share.side_columns("unfinished")
            | (UNKNOWN if share is richest else more).columns("difference")
        )
    return rows
