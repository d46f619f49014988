"""The difficulty ladder: each part of the box, and each pair of expansions."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.studies.difficulty import ALL, BASE
from sim.analysis.tables import NOTE, Tables
from sim.game.presets import STANDINGS
from sim.game.rules import EXPANSIONS
from sim.presentation import charts
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell, Verdict
from sim.presentation.text import counted, percent, rows_of


def section(tables: Tables) -> Section | None:
    """The presets alone and the expansions in pairs, if the report played them."""
    if "difficulty" not in tables:
        return None
    # The text says once what would otherwise be a note for nearly every row.
    alone, pairs = (tables[name].assign(**{NOTE: ""}) for name in ("difficulty", "expansion_pairs"))
    return Section("The difficulty ladder", [_alone(alone), _pairs(pairs, alone)])


def _alone(rows: pd.DataFrame) -> Exhibit:
    """Each preset's win rate, against the base game's."""
    by_name = {row.preset: row for row in rows_of(rows)}
    base, together = by_name[BASE], by_name[ALL]
    singles = rows.win_rate[~rows.preset.isin([BASE, ALL])]
    verdict = Verdict(
        f"{base.strategy} wins {percent(base.win_rate)} of base games, {percent(singles.min())} to "
        f"{percent(singles.max())} with one module, and {percent(together.win_rate)} with all "
        "seven expansions",
        f"from the first to the last, {s.gap(together)}" if together.is_clear else "",
    )
    standings = "; ".join(f"{name} ({meaning})" for name, meaning in STANDINGS.items())
    about = (
        f"Each row is the base game with one preset, over {counted(base.games, 'game')}. A win "
        f"rate is a lower bound on best play: it is what {base.strategy} reaches, which may suit "
        "one module better than another, and is not tuned again for hard variants or "
        f"combinations. The standing says how well the rules are attested: {standings}."
    )
    columns = {
        "Rules and standing": lambda row: TableCell(row.preset, row.standing),
        "Win rate": s.rate(),
        "Points against base": s.points,
    }

    def draw(title: str) -> Axes:
        axes = drawing.win_rates(title, list(rows.preset), rows, 0.3)
        for place, row in enumerate(rows_of(rows)):
            axes.patches[place].set_color(charts.PALETTE[list(STANDINGS).index(row.standing)])
        examples = dict(zip(rows.standing, axes.patches, strict=False))
        charts.legend(axes, [examples[name] for name in STANDINGS], list(STANDINGS))
        return axes

    return Exhibit("difficulty", verdict, about, rows, columns, draw)


def _pairs(rows: pd.DataFrame, alone: pd.DataFrame) -> Exhibit:
    """The win rate with every two expansions, beside that with each alone."""
    rows = rows.sort_values("win_rate", ascending=False, kind="stable")
    top, *_, bottom = rows_of(rows)
    verdict = Verdict(
        f"With two expansions {top.strategy} wins from {percent(bottom.win_rate)} "
        f"({bottom.first} + {bottom.second}) to {percent(top.win_rate)} "
        f"({top.first} + {top.second})"
    )

    def draw(title: str) -> Axes:
        singles = alone.assign(first=alone.preset, second=alone.preset)
        mirrored = rows.rename(columns={"first": "second", "second": "first"})
        grid = charts.pivot(pd.concat([rows, mirrored, singles]), "first", "second", "win_rate")
        grid = grid.loc[list(EXPANSIONS), list(EXPANSIONS)].rename_axis(index="", columns="")
        return charts.heat_map(
            title, grid, f"Win rate, % ({charts.widest(s.about(rows, 'win_rate'))})"
        )

    about = (
        f"Each pair at normal difficulty, over {counted(top.games, 'game')}; the diagonal is each "
        "expansion alone. These too are lower bounds, and a pair stands as its less attested half."
    )
    columns = {
        "Pair and standing": lambda row: TableCell(f"{row.first} + {row.second}", row.standing),
        "Win rate": s.rate(),
    }
    return Exhibit("expansion_pairs", verdict, about, rows, columns, draw)
