"""The impact of Nightmares."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analysis.studies.penalties import FORBIDDEN, PREFERRED
from sim.analysis.studies.study import AS_IS
from sim.analysis.tables import Tables
from sim.game.outcome import EARLY_DRAWS
from sim.presentation import charts, game_plots
from sim.presentation.report import drawing, groups
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell, Verdict
from sim.presentation.text import counted, percent, rows_of, rules_in

TAKEN = {"keys": "Keys", "doors": "Doors", "others": "Suns and Moons"}


def section(tables: Tables) -> Section:
    """What their number costs and, if the rules have any, their penalties and timing."""
    each, every = rows_of(tables["nightmare_cost"])
    exhibits = [_count(tables["nightmare_count"], each, every.more)]
    if every.more:
        exhibits += [
            _all(tables["nightmare_cost"], every, tables["nightmare_count"].win_rate.iloc[0]),
            _paid(s.subject_rows(tables, "nightmares")),
            _penalties(tables["penalties"]),
            _timing(tables["nightmare_timing"]),
            _toll(tables["nightmare_toll"]),
        ]
    return Section("The impact of Nightmares", exhibits)


def _count(rows: pd.DataFrame, each: Any, own: int) -> Exhibit:
    """The win rate with each number of Nightmares in the deck."""
    verdict = Verdict("The number of Nightmares has no clear effect in these games")
    one_more = s.clear(rows[rows.nightmares == own + 1])
    steps = {"one more Nightmare": one_more[0]} if one_more else {}
    if each.is_clear:
        steps[f"from {each.fewer} Nightmares to {each.more}, each on average"] = each
    verdict = s.joined(steps) or verdict

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, "Nightmares in the deck", drawing.WIN_RATE)
        shown = s.about(rows, "win_rate")
        arms = charts.errors(shown, "win_rate")
        axes.errorbar(shown.nightmares, shown.win_rate, arms, fmt="o", color=charts.BLUE, capsize=3)
        span = shown[shown.nightmares >= each.fewer]
        charts.curve(axes, span.nightmares, span, "win_rate")
        line = axes.axvline(own, color=charts.GREY, linestyle="--", linewidth=1)
        charts.legend(axes, [line], ["These rules"])
        axes.set_xlim(rows.nightmares.min() - 0.6, rows.nightmares.max() + 0.6)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        charts.as_percent(axes.yaxis)
        return axes

    about = (
        "The deck's Nightmares are changed and the same seeds played again. Counting those drawn "
        "in a game would mislead, since long games draw more."
    )
    columns = {
        "Nightmares": s.label("nightmares"),
        "Win rate": s.rate(),
        "Points against one fewer": s.points,
    }
    return Exhibit("nightmare_count", verdict, about, rows, columns, draw)


def _all(rows: pd.DataFrame, every: Any, without: float) -> Exhibit:
    """What the Nightmares cost together, against a deck with none."""
    verdict = Verdict("Removing every Nightmare has no clear effect in these games")
    if every.is_clear:
        verdict = Verdict(
            f"With no Nightmares {every.strategy} wins {percent(without)}, "
            f"so having {every.more} {s.moves(every)}",
            s.evidence(every),
        )
    return Exhibit("nightmare_cost", verdict, "The same seeds, with and without them.", rows)


def _paid(rows: pd.DataFrame) -> Exhibit:
    """Which penalties the subject chooses."""
    verdict = Verdict(f"{rows.strategy.iloc[0]} pays {rows.per_game.sum():.1f} penalties a game")
    about = "The penalties that it chooses when it is free to."
    return Exhibit(
        "nightmares", verdict, about, rows, draw=lambda _: game_plots.penalties(rows).axes[0]
    )


def _penalties(rows: pd.DataFrame) -> Exhibit:
    """What forbidding or forcing each penalty does to the win rate."""

    def name(row: Any) -> str:
        return AS_IS if row.penalty == AS_IS else f"{row.penalty} {row.change}"

    largest = {
        f"{deed} the {row.penalty} penalty": row
        for change, deed in ((FORBIDDEN, "forbidding"), (PREFERRED, "always preferring"))
        for row in s.clear(rows[rows.change == change])[:1]
    }
    verdict = s.joined(largest) or Verdict(
        "Forbidding or forcing a penalty has no clear effect here"
    )
    about = (
        "Each penalty is taken out of the rules, and then made compulsory whenever it can be paid."
    )
    columns = {"Penalty": lambda row: TableCell(name(row)), **s.EFFECT_COLUMNS}
    return Exhibit("penalties", verdict, about, rows, columns, drawing.effects(rows, name))


def _timing(rows: pd.DataFrame) -> Exhibit:
    """The win rate by how many Nightmares come early."""
    window = f"first {EARLY_DRAWS} draws"
    return groups.exhibit(
        "nightmare_timing",
        rows,
        f"Nightmares in the {window}",
        "The window starts after set-up and is as long in every game. An early Nightmare is also "
        "one fewer to come, so this measures their timing and not their number.",
        lambda count: f"{counted(count, 'Nightmare')} in its {window}" if count else "none",
    )


def _toll(rows: pd.DataFrame) -> Exhibit:
    """What Nightmares take in won games and in lost ones."""
    first = rows_of(rows)[0]
    taken = TAKEN | ({"others": "other cards"} if rules_in(rows).is_expanded else {})
    verdict = Verdict("What Nightmares take is not clearly different in won and in lost games")
    if first.wins in (0, first.games):
        side = "won" if first.wins else "lost"
        cards = rows[f"in_{side}"].sum()
        verdict = Verdict(f"Nightmares took {cards:.1f} cards a game, and every game was {side}")
    elif clear := s.clear(rows):
        row = clear[0]
        verdict = Verdict(
            f"Nightmares take {row.in_lost:.1f} {taken[row.taken]} in a lost game, "
            f"and {row.in_won:.1f} in a won one",
            f"a gap of {row.difference:+.2f}, 95% interval {row.ci_low:+.2f} to {row.ci_high:+.2f}",
        )
    sides = {"Won games": "in_won", "Lost games": "in_lost"}
    columns = {
        "Taken": lambda row: TableCell(taken[row.taken]),
        **{name: s.mean(column) for name, column in sides.items()},
        "Lost − won": s.mean("difference", "+"),
    }

    def draw(title: str) -> Axes:
        scale = "Taken in a game (95% interval)"
        return drawing.paired_bars(title, scale, [taken[one] for one in rows.taken], rows, sides)

    about = "This describes and does not explain: a lost game runs longer, and so meets more."
    return Exhibit("nightmare_toll", verdict, about, rows, columns, draw)
