"""This section says which of a strategy's decisions matter, by swapping its policies."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.study import AS_IS, FEWEST_GAMES, Played, ReportSpec, Study, Topic, Trial, Trials
from sim.balance.wording import share, size
from sim.game.rules import Rules, slots_in_play
from sim.jobs.tables import Tables
from sim.output import charts, pages, panels, text
from sim.output.charts import Axes, Chart
from sim.output.pages import Column, Draw, Exhibit, Verdict
from sim.output.text import rows_of
from sim.plugins import resolve
from sim.plugins.strategy import Strategy

GRID_SLOTS = ("discard", "prophecy")
OWN = "(its own)"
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

    return {"Slot": pages.label(name)} | wording.EFFECT_COLUMNS, draw if len(changed) else None


def _give_away_trials(spec: ReportSpec) -> Trials:
    """Play the network with each slot from the strategy below it, unless the report is quick."""
    best, second = spec.rung(levels.LEARNED), spec.rung(NEXT_BEST)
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
    columns, draw = _by_slot(rows, "at random")
    return Exhibit("slots", verdict, about, rows, columns, draw, is_table_folded=True)


def _grid_trials(spec: ReportSpec) -> Trials:
    """Pair each discard policy with each prophecy policy, counting the subject's own two."""
    found = {}
    for names in product(*([OWN, *spec.policies[slot]] for slot in GRID_SLOTS)):
        changes = {slot: name for slot, name in zip(GRID_SLOTS, names, strict=True) if name != OWN}
        found[names] = Trial(resolve.strategy(spec.subject, **changes))
    return found


def _single_policy_trials(spec: ReportSpec) -> Trials:
    """Play in full the grid's cells that change only one policy, whose effects can be small.

    They need no table, since the grid quotes the longest sample of each cell.
    """
    return {names: trial for names, trial in _grid_trials(spec).items() if OWN in names}


def _grid_tables(spec: ReportSpec, played: Played) -> Tables:
    rows = (
        study.effect(cell, played[OWN, OWN], discard=discard, prophecy=prophecy)
        for (discard, prophecy), cell in played.items()
    )
    return {"policy_grid": study.table(rows)}


def _grid(rows: pd.DataFrame) -> Exhibit:
    """Show the win rate of each pairing of a discard policy and a prophecy policy."""
    own = rows_of(rows)[0]
    verdict = Verdict(f"No pairing here is clearly better or worse than {own.strategy}'s own")
    if clear := wording.clear_rows(rows):
        row = next((one for one in clear if one.difference > 0), clear[0])
        changed = (slot for slot in GRID_SLOTS if getattr(row, slot) != OWN)
        pairing = " with ".join(f"{slot} {getattr(row, slot)}" for slot in changed)
        if row.difference > 0:
            lead = f"{own.strategy} can beat its own {share(own)}:"
            sentence = f"{lead} {pairing} gains {size(row)}, reaching {share(row)}"
        else:
            lead = f"No pairing clearly beats its own {share(own)};"
            sentence = f"{lead} {pairing} costs {size(row)}, leaving {share(row)}"
        verdict = Verdict(sentence, wording.evidence(row))

    def draw(title: str) -> Chart:
        grid = rows.pivot_table("win_rate", "discard", "prophecy", sort=False)
        return panels.heat_map(title, grid, panels.win_rate_scale(rows))

    about = (
        f"Each of these discard policies with each of these prophecy policies, over "
        f"{text.sample_sizes(rows)}. The other slots stay as they are."
    )
    return Exhibit("policy_grid", verdict, about, draw=draw)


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
    yield _grid(tables["policy_grid"])


STUDIES = [
    Study("points given away", _give_away_trials, _give_away_tables, study.BEST_PLAY),
    Study("policy grid", _grid_trials, _grid_tables, study.POLICY_CHANGES),
    Study("single policies", _single_policy_trials, lambda spec, played: {}),
    Study("slots", _slot_trials, _slot_tables, study.POLICY_CHANGES),
]
TOPIC = Topic("Its decisions", STUDIES, _exhibits)
