"""Which decisions matter."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.studies.policy_grid import GRID_SLOTS, OWN
from sim.analysis.tables import Tables
from sim.presentation import charts
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, Verdict
from sim.presentation.text import rows_of

COLUMNS = {"Slot": s.label("slot"), **s.EFFECT_COLUMNS}


def section(tables: Tables) -> Section:
    """What each slot is worth, and whether other policies would do better."""
    exhibits = [_slots(tables["slots"]), _grid(tables["policy_grid"])]
    if "give_away" in tables:
        exhibits.append(_give_away(tables["give_away"]))
    return Section("Which decisions matter", exhibits)


def _slots(rows: pd.DataFrame) -> Exhibit:
    """What leaving each slot to chance costs."""
    verdict = s.foremost(rows, "decision", lambda row: f"leaving the {row.slot} slot to chance")
    about = (
        f"A slot is one kind of decision. Each of {rows.strategy.iloc[0]}'s in turn is made at "
        f"random, over {rows.games.iloc[0]:,} games."
    )
    draw = drawing.effects(rows, lambda row: f"{row.slot} at random")
    return Exhibit("slots", verdict, about, rows, COLUMNS, draw)


def _grid(rows: pd.DataFrame) -> Exhibit:
    """The win rate of each pairing of a discard policy and a prophecy policy."""
    own = rows_of(rows)[0]
    verdict = Verdict(f"No pairing here is clearly better or worse than {own.strategy}'s own")
    if clear := s.clear(rows):
        row = next((one for one in clear if one.difference > 0), clear[0])
        changed = (slot for slot in GRID_SLOTS if getattr(row, slot) != OWN)
        pairing = " with ".join(f"{slot} {getattr(row, slot)}" for slot in changed)
        sentence = f"{own.strategy} can do better: {pairing} {s.moves(row)}"
        if row.difference < 0:
            sentence = f"No pairing clearly beats {own.strategy}'s own; {pairing} {s.moves(row)}"
        verdict = Verdict(sentence, s.evidence(row))

    def draw(title: str) -> Axes:
        scale = f"Win rate, % ({charts.widest(s.about(rows, 'win_rate'))})"
        return charts.heat_map(title, charts.pivot(rows, "discard", "prophecy", "win_rate"), scale)

    about = (
        f"Each of these discard policies with each of these prophecy policies, over {own.games:,} "
        "games. The other slots stay as they are."
    )
    return Exhibit("policy_grid", verdict, about, rows, draw=draw)


def _give_away(rows: pd.DataFrame) -> Exhibit:
    """In which slots the second-best built-in loses to the best."""
    best, weaker = rows.strategy.iloc[0], rows.taken_from.iloc[0]
    verdict = Verdict(f"No one slot of {weaker} is clearly worse than that of {best}")
    if worse := s.clear(rows[rows.difference < 0]):
        row = worse[0]
        sentence = f"Against {best}, {weaker} gives away {s.size(row)} in the {row.slot} slot"
        most = ", more than in any other" if s.is_largest(row, rows) else ""
        verdict = Verdict(sentence + most, s.evidence(row))
    about = (
        f"This shows where the best play gains its edge, whoever the report's subject is. {best} "
        f"plays with one slot at a time taken from {weaker}. Policies lean on each other, so the "
        "points need not add up to the gap between the two."
    )
    draw = drawing.effects(rows, lambda row: f"{row.slot} from {weaker}")
    return Exhibit("give_away", verdict, about, rows, COLUMNS, draw)
