"""Which decisions matter."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.balance.sections import drawing, ladder, levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Column, Exhibit, Section, TableCell, Verdict
from sim.balance.studies.levels import BY_SKILL
from sim.balance.studies.policy_grid import GRID_SLOTS, OWN
from sim.balance.studies.study import AS_IS
from sim.jobs.tables import Tables
from sim.output import charts
from sim.output.text import rows_of


def section(tables: Tables) -> Section:
    """Where it loses to the best, what each slot is worth, and whether others would do better."""
    exhibits = [*ladder.never_wins(tables), _slots(tables), _grid(tables["policy_grid"])]
    if "give_away" in tables:
        exhibits.insert(0, _give_away(tables["give_away"]))
    return Section("Its decisions", exhibits)


def _slots(tables: Tables) -> Exhibit:
    """What leaving each slot to chance costs."""
    own = rows_of(rows := tables["slots"])[0]
    care = ", but no Door is thrown away" * (f"sensitivity{BY_SKILL}" in tables)  # not if older
    verdict = Verdict(f"No slot of {own.strategy} is clearly better than chance in these games")
    for row in s.clear(rows)[:1]:
        lead = f"Of the {s.share(own)} that {own.strategy} wins, random {row.slot} choices"
        verdict = Verdict(f"{lead} leave {s.share(row)}", s.gap(row))
    about = (
        f"A slot is one kind of decision. Each in turn is made at random{care}. "
        "Nobody plays so badly: this shows how much a slot can "
        "spoil, not where a real player has most to gain."
    )
    columns, draw = _by_slot(rows, "at random")
    return Exhibit("slots", verdict, about, rows, columns, draw, is_table_folded=True)


def _by_slot(rows: pd.DataFrame, how: str) -> tuple[dict[str, Column], drawing.Draw | None]:
    """The table's columns and the plot, for rows that each change one slot in the same way."""

    def name(row: Any) -> str:
        return AS_IS if row.slot == AS_IS else f"{row.slot} {how}"

    columns = {"Slot": lambda row: TableCell(name(row)), "Games": s.games, **s.EFFECT_COLUMNS}
    return columns, drawing.effects(rows, name)


def _grid(rows: pd.DataFrame) -> Exhibit:
    """The win rate of each pairing of a discard policy and a prophecy policy."""
    own = rows_of(rows)[0]
    verdict = Verdict(f"No pairing here is clearly better or worse than {own.strategy}'s own")
    if clear := s.clear(rows):
        row = next((one for one in clear if one.difference > 0), clear[0])
        changed = (slot for slot in GRID_SLOTS if getattr(row, slot) != OWN)
        pairing = " with ".join(f"{slot} {getattr(row, slot)}" for slot in changed)
        sentence = f"{own.strategy} can beat its own {s.share(own)}: {pairing} {s.moves(row)}"
        if row.difference < 0:
            sentence = f"No pairing clearly beats its own {s.share(own)}; {pairing} {s.moves(row)}"
        verdict = Verdict(sentence, s.evidence(row))

    def draw(title: str) -> Axes:
        scale = f"Win rate, % ({charts.widest(s.about(rows, 'win_rate'))})"
        grid = charts.pivot(rows, "discard", "prophecy", "win_rate")
        return charts.heat_map(title, grid, scale)

    about = (
        f"Each of these discard policies with each of these prophecy policies, over "
        f"{s.sample_sizes(rows)}. The other slots stay as they are."
    )
    return Exhibit("policy_grid", verdict, about, rows, draw=draw)


def _give_away(rows: pd.DataFrame) -> Exhibit:
    """In which slots the second-best built-in loses to the best."""
    best, weaker = rows.strategy.iloc[0], rows.taken_from.iloc[0]
    verdict = Verdict(f"No one slot of {weaker} is clearly worse than that of {best}")
    if worse := s.clear(rows[rows.difference < 0]):
        row = worse[0]
        sentence = (
            f"{s.capital(levels.WHO.get(best, f'the strategy {best}'))} loses {s.size(row)} if it "
            f"leaves its {row.slot} decisions to the next-best strategy, {weaker}"
        )
        most = ", more than with any other kind" if s.is_largest(row, rows) else ""
        verdict = Verdict(sentence + most, s.evidence(row))
    about = (
        f"This shows where the best play gains its edge, whoever the report's subject is. {best} "
        f"plays with one slot at a time taken from {weaker}. Policies lean on each other, so the "
        "points need not add up to the gap between the two."
    )
    return Exhibit("give_away", verdict, about, rows, *_by_slot(rows, f"from {weaker}"))
