"""What makes the game hard: Nightmares, their penalties and unequal colours."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.balance import levels, study
from sim.balance.sections.deal import suns_by_colour
from sim.balance.sections.rule_steps import NIGHTMARE_COUNT, nightmare_span
from sim.balance.study import AS_IS, CellSample, Played, ReportSpec, Study, Topic, Trials
from sim.balance.wording import share
from sim.game.cards import COLOUR_NAMES
from sim.jobs.tables import Row, Tables
from sim.output import text
from sim.output.exhibits import Exhibit, Verdict
from sim.output.set_up import PAID_WITH
from sim.output.text import counted, rows_of

EACH, ALL = "each", "all"
FORBIDDEN, PREFERRED = "forbidden", "always preferred"
EVEN, TO_POOREST, TO_RICHEST = "even", "extra to poorest", "extra to richest"
POOREST_OVER_RICHEST = "poorest against richest"
NEGLIGIBLE_POINTS = 2


def _cost_tables(spec: ReportSpec, played: Played) -> Tables:
    """Find the mean cost of one Nightmare, and the cost of them all."""
    counts, rows = [count for count in nightmare_span(spec) if count in played], []
    for cost, fewer, more in ((EACH, counts[0], counts[-1]), (ALL, 0, spec.rules["nightmares"])):
        row = study.effect(played[more], played.get(fewer), cost=cost, fewer=fewer, more=more)
        steps = max(more - fewer, 1) if cost == EACH else 1
        rows.append(row | {name: row[name] / steps for name in ("difference", "ci_low", "ci_high")})
    return {"nightmare_cost": study.table(rows)}


def _cost(costs: pd.DataFrame, counts: pd.DataFrame) -> Exhibit:
    """Say what the Nightmares cost together, against a deck with none."""
    group = rows_of(costs[costs.cost == ALL])
    verdict = levels.claim(f"Having {counted(group[0].more, 'Nightmare')} instead of none", group)
    verdict = verdict or Verdict("Removing every Nightmare has no clear effect in these games")
    rates = text.listed(
        f"from {share(before)} to {share(after)} for {levels.who(after)}"
        for before, after in zip(rows_of(counts[counts.nightmares == 0]), group, strict=True)
    )
    about = f"On the same seeds, they take the win rate {rates}."
    return Exhibit("nightmare_cost", verdict, about, data=("nightmare_cost_by_skill",))


def _penalty_trials(spec: ReportSpec) -> Trials:
    """Forbid each penalty in turn, and then force it whenever it can be paid."""
    allowed = spec.rules["penalties"]
    changes: dict[tuple[str, str], dict[str, Any]] = {}
    for penalty in allowed:
        changes[penalty, FORBIDDEN] = {"penalties": [one for one in allowed if one != penalty]}
        if penalty != spec.rules["preferred_penalty"]:
            changes[penalty, PREFERRED] = {"preferred_penalty": penalty}
    return study.changed_rules(spec, changes) if spec.rules["nightmares"] else {}


def _penalty_tables(spec: ReportSpec, played: Played) -> Tables:
    return {"penalties": study.effects(played, "penalty", "change")}


def _penalty_name(row: Any) -> str:
    """Name a change to the penalties, as in "never paying with a Key"."""
    if row.penalty == AS_IS:
        return AS_IS
    return (
        f"{'never' if row.change == FORBIDDEN else 'always'} paying with {PAID_WITH[row.penalty]}"
    )


def _penalties(tables: Tables) -> Exhibit:
    """Show what forbidding or forcing each penalty does to the win rate."""
    rows = tables["penalties_by_skill"]
    verdict = Verdict("Forbidding a penalty has no clear effect in these games")
    if groups := list(levels.ranked(rows[rows.change == FORBIDDEN], _penalty_name).values()):
        lead = f"Never paying a Nightmare with {PAID_WITH[groups[0][0].penalty]}"
        verdict = levels.claim(lead, groups[0]) or verdict
    about = (
        "A Nightmare is paid for in one of four ways. Each is taken out of the rules (never), "
        "and then made compulsory whenever it can be paid (always)."
    )
    return levels.changes_exhibit(tables, "penalties", verdict, about, _penalty_name, "Rule")


def _sun_trials(spec: ReportSpec) -> Trials:
    """Even out the Suns, and give extra ones to the poorest colour or to the richest."""
    suns = suns_by_colour(spec.rules)
    richest, *_, poorest = suns
    shortfall = suns[richest] - suns[poorest]
    each, spare = divmod(sum(suns.values()), len(suns))
    changes = {}
    if shortfall > 1:
        changes[EVEN] = {f"{name}_suns": each + (rank < spare) for rank, name in enumerate(suns)}
    if shortfall:
        changes[TO_POOREST] = {f"{poorest}_suns": suns[richest]}
        changes[TO_RICHEST] = {f"{richest}_suns": suns[richest] + shortfall}
    return study.changed_rules(spec, changes)


def _sun_tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each change against the rules as they are, and the two gifts against each other."""

    def row(change: str, cell: CellSample, against: CellSample) -> Row:
        suns = " / ".join(str(cell.cell.rules[f"{colour}_suns"]) for colour in COLOUR_NAMES)
        return study.effect(cell, against, change=change, suns=suns)

    rows = [row(change, cell, played[AS_IS]) for change, cell in played.items()]
    if TO_POOREST in played and TO_RICHEST in played:
        rows.append(row(POOREST_OVER_RICHEST, played[TO_POOREST], played[TO_RICHEST]))
    return {"colour_changes": study.table(rows)}


def _suns(tables: Tables) -> Exhibit:
    """Show what evening out the Suns, or adding some, does to the win rate."""
    richest, *_, poorest = rows_of(tables["colours"])
    extra = counted(richest.suns - poorest.suns, "extra Sun")
    names = {
        AS_IS: AS_IS,
        EVEN: "evening out the Suns",
        TO_POOREST: f"{extra} for {poorest.colour}",
        TO_RICHEST: f"{extra} for {richest.colour}",
        POOREST_OVER_RICHEST: f"{extra} for {poorest.colour} instead of {richest.colour}",
    }
    # Extra Suns also lengthen the deck, so only changes at one deck size can answer.
    groups = levels.grouped(tables["colour_changes_by_skill"], lambda row: row.change)
    if EVEN in groups:
        verdict = _unequal_suns(names[EVEN], groups[EVEN])
    else:
        gift = f"adding Suns to {poorest.colour} instead of {richest.colour}"
        verdict = _unequal_suns(gift, groups.get(POOREST_OVER_RICHEST, []))
    about = (
        f"The colours have from {poorest.suns} to {richest.suns} Suns. Evening them out keeps "
        f"their total. Extra Suns also lengthen the deck, so the row with “instead of "
        f"{richest.colour}” is set against the extra Suns for {richest.colour}, and the other "
        "rows against the rules as they are."
    )
    return levels.changes_exhibit(
        tables, "colour_changes", verdict, about, lambda row: names[row.change], "Change"
    )


def _unequal_suns(change: str, group: list[Any]) -> Verdict:
    """Say whether the unequal Suns matter, judged by one change that keeps the deck's size."""
    if group and levels.most_points(group) <= NEGLIGIBLE_POINTS:
        return levels.bound(f"The unequal Suns hardly matter: {change}", group)
    unclear = Verdict("These games do not show that the unequal Suns change the win rate")
    return levels.claim(text.capital(change), group) or unclear


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "penalties" in tables:
        yield _cost(tables["nightmare_cost_by_skill"], tables["nightmare_count_by_skill"])
        yield _penalties(tables)
    if len(tables["colour_changes"]) > 1:
        yield _suns(tables)


STUDIES = [
    Study("colour balance", _sun_trials, _sun_tables, at_each_level=True),
    NIGHTMARE_COUNT._replace(tables=_cost_tables),
    Study("penalties", _penalty_trials, _penalty_tables, at_each_level=True),
]
TOPIC = Topic("What makes it hard?", STUDIES, _exhibits)
