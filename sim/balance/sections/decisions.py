"""Which of a strategy's decisions matter, found by swapping its policies."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.sections import policies
from sim.balance.sections.policies import OWN
from sim.balance.study import AS_IS, FEWEST_GAMES, Played, ReportSpec, Study, Topic, Trial, Trials
from sim.balance.wording import share, size
from sim.experiments.skill import NEAR_BEST
from sim.game.rules import Rules, slots_in_play
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Column, Draw, Exhibit, Verdict
from sim.output.text import rows_of
from sim.plugins import resolve
from sim.plugins.strategy import Strategy

GRID_POLICIES, QUICK_GRID_POLICIES = 7, 4  # Each slot tries so many beside the subject's own.
NEXT_BEST = "expert"


def _with_each_slot_from(strategy: Strategy, source: Strategy, rules: Rules) -> Trials:
    """Play a strategy as it is, and with each slot in turn taken from another."""
    slots = slots_in_play(rules)
    mixed = {slot: Trial(resolve.strategy(strategy, **{slot: source})) for slot in slots}
    return {AS_IS: Trial(strategy), **mixed}


def _by_slot(rows: pd.DataFrame, how: str) -> tuple[dict[str, Column], Draw | None]:
    """Return the columns and the plot for rows that each change one slot in the same way."""
    changed = rows.dropna(subset="difference")

    def name(row: Any) -> str:
        return AS_IS if row.slot == AS_IS else f"{row.slot} {how}"

    def draw(title: str) -> Axes:
        names = [name(row) for row in rows_of(changed)]
        colours = [charts.BLUE if is_clear else charts.GREY for is_clear in changed.is_clear]
        scale = charts.POINTS if changed.is_clear.all() else f"{charts.POINTS}; grey: not clear"
        return charts.differences(title, scale, names, changed, "difference", colours=colours)

    return {"Slot": exhibits.label(name)} | wording.EFFECT_COLUMNS, draw if len(changed) else None


def _give_away_trials(spec: ReportSpec) -> Trials:
    """Play the network with each slot from the strategy below it, unless the report is quick."""
    best, second = spec.rung(NEAR_BEST), spec.rung(NEXT_BEST)
    return {} if spec.quick else _with_each_slot_from(best, second, spec.rules)


def _give_away_tables(spec: ReportSpec, played: Played) -> Tables:
    rows = study.effects(played, "slot")
    rows.insert(2, "taken_from", NEXT_BEST)
    return {"give_away": rows}


def _give_away(rows: pd.DataFrame) -> Exhibit:
    """Show in which slots the second-best built-in loses to the best."""
    best, weaker = rows.strategy.iloc[0], rows.taken_from.iloc[0]
    verdict = Verdict(f"No one slot of {weaker} is clearly worse than that of {best}")
    if worse := wording.clear_rows(rows[rows.difference < 0]):
        row = worse[0]
        player = levels.who(row) if levels.level(row) else f"the strategy {best}"
        sentence = (
            f"{text.capital(player)} loses {size(row)} if it leaves its {row.slot} decisions to "
            f"the next-best strategy, {weaker}"
        )
        most = ", more than with any other kind" if wording.is_largest(row, rows) else ""
        verdict = Verdict(sentence + most, wording.evidence(row))
    about = (
        f"This shows where the best play gains its edge, whoever the report's subject is. {best} "
        f"plays with one slot at a time taken from {weaker}. Policies lean on each other, so the "
        "points need not add up to the gap between the two."
    )
    return Exhibit("give_away", verdict, about, rows, *_by_slot(rows, f"from {weaker}"))


def _slot_trials(spec: ReportSpec) -> Trials:
    """Play the subject with each slot in turn taken from `random`."""
    # If it discarded Doors, losing at a stroke would be most of what a slot costs.
    random = resolve.strategy("random", spares_doors=True).named("random")
    return _with_each_slot_from(spec.subject, random, spec.rules)


def _slot_tables(spec: ReportSpec, played: Played) -> Tables:
    return {"slots": study.effects(played, "slot")}


def _slots(rows: pd.DataFrame) -> Exhibit:
    """Show what it costs to leave each slot to chance."""
    own = rows_of(rows)[0]
    verdict = Verdict(f"No slot of {own.strategy} is clearly better than chance in these games")
    if clear := wording.clear_rows(rows):
        lead = f"Of the {share(own)} that {own.strategy} wins, random {clear[0].slot} choices"
        verdict = Verdict(f"{lead} leave {share(clear[0])}", wording.gap_evidence(clear[0]))
    about = (
        "A slot is one kind of decision. Each in turn is made at random. Nobody plays so badly: "
        "this shows how much a slot can spoil, not where a real player has most to gain."
    )
    columns, _ = _by_slot(rows, "at random")
    return Exhibit("slots", verdict, about, rows, columns, is_table_folded=True)


def _grid_trials(spec: ReportSpec) -> Trials:
    """Pair each discard policy with each prophecy policy, counting the subject's own two."""
    found, most = {}, QUICK_GRID_POLICIES if spec.quick else GRID_POLICIES
    for names in product(*([OWN, *spec.policies[slot][:most]] for slot in policies.SLOTS)):
        changes = {
            slot: name for slot, name in zip(policies.SLOTS, names, strict=True) if name != OWN
        }
        found[names] = Trial(resolve.strategy(spec.subject, **changes))
    return found


def _grid_tables(spec: ReportSpec, played: Played) -> Tables:
    rows = (
        study.effect(cell, played[OWN, OWN], discard=discard, prophecy=prophecy)
        for (discard, prophecy), cell in played.items()
    )
    return {"policy_grid": study.table(rows)}


def _own_policies(tables: Tables) -> Exhibit:
    """Show what each of the library's policies does in place of the subject's own."""
    rows = wording.subject_rows(tables, "policies")
    name = rows.strategy.iloc[0]
    verdict = Verdict(
        f"No rule of thumb is clearly better than {name}'s own discards or Prophecies"
    )
    if better := wording.clear_rows(rows[rows.difference > 0]):
        row = better[0]
        sentence = f"{name} gains {size(row)} with the {row.slot} policy {row.policy}"
        verdict = Verdict(sentence, wording.evidence(row))
    about = (
        "One policy is changed at a time. One that is seldom used can change little, however good "
        "it is. The second file pairs each discard policy with each prophecy policy."
    )
    columns = policies.COLUMNS | {"Slot": exhibits.label("slot")}
    rows, data = policies.with_own(tables, rows), ("policies", "policy_grid")
    return Exhibit("own_policies", verdict, about, rows, columns, data=data, is_table_folded=True)


def _never_wins(row: Any) -> Exhibit:
    """Warn that a subject which won no game can show little."""
    verdict = Verdict(
        f"{row.strategy} won none of {row.games:,} games, so it can show little about balance",
        wording.rate_evidence(row),
    )
    about = "No change can cost it anything. Give a stronger strategy first to learn more."
    return Exhibit("summary", verdict, about)


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "give_away" in tables:
        yield _give_away(tables["give_away"])
    (subject,) = rows_of(wording.subject_rows(tables, "summary"))
    if not subject.wins and subject.games >= FEWEST_GAMES:
        yield _never_wins(subject)
    yield _slots(tables["slots"])
    if "policies" in tables and subject.strategy != NEAR_BEST:
        yield _own_policies(tables)


STUDIES = [
    Study("points given away", _give_away_trials, _give_away_tables, study.BEST_PLAY),
    Study("policy grid", _grid_trials, _grid_tables, study.POLICY_CHANGES),
    Study("slots", _slot_trials, _slot_tables, study.POLICY_CHANGES),
]
TOPIC = Topic("Its decisions", STUDIES, _exhibits)
