"""The tables of `compare`, as the terminal and the page both show them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.experiments import verdicts
from sim.jobs.tables import Tables
from sim.output import text
from sim.output.exhibits import (
    EMPTY,
    Column,
    Exhibit,
    TableCell,
    Verdict,
    label,
    precise_points,
    precise_rate,
)
from sim.output.text import rows_of

MOST_ROWS_UNFOLDED = 20


def heading(tables: Tables, facts: Mapping[str, Any]) -> str:
    """Return the line that says how many contenders played which games."""
    first = rows_of(tables["summary"])[0]
    line = (
        f"{len(tables['summary'])} contenders on the same {text.counted(first.games, 'game')}, "
        f"{text.rules_phrase(first.rules)}, seed {first.seed}"
    )
    if facts["until_decided"]:
        line += "; differences by a test that is valid at any stopping time"
    return line


def reference(facts: Mapping[str, Any]) -> tuple[str, str]:
    """Return the role and the name of the contender that the others are set against."""
    return ("baseline", facts["baseline"]) if facts["baseline"] else ("best", facts["best"])


def ranking(tables: Tables, facts: Mapping[str, Any]) -> Exhibit:
    """Show each contender against the best or the baseline, the strongest first."""
    rows = tables["summary"].sort_values("wins", ascending=False, kind="stable")
    role, name = reference(facts)
    pairs = {row.a: row for row in rows_of(verdicts.against(tables["pairs"], name))}

    def gap(row: Any) -> TableCell:
        if not (pair := pairs.get(row.strategy)):
            return EMPTY
        is_clear = pair.verdict in (verdicts.A_BETTER, verdicts.B_BETTER)
        return precise_points()(pair)._replace(is_clear=is_clear)

    def standing(row: Any) -> str:
        pair = pairs.get(row.strategy)
        return _standing(pair, facts["margin"]) if pair else f"the {role}"

    columns: dict[str, Column] = {
        "Contender": label("strategy"),
        "Win rate": precise_rate,
        "Points": gap,
        "Verdict": label(standing),
    }
    about = (
        f"Each contender is set against {name}, game by game. With many pairs some differ by luck, "
        "so a verdict needs more evidence than one interval that excludes zero."
    )
    best = rows_of(rows[rows.strategy == facts["best"]])[0]
    sentence = f"{best.strategy} wins most often"
    if not facts["baseline"] and (
        ties := sum(pair.verdict != verdicts.B_BETTER for pair in pairs.values())
    ):
        sentence += f", but not clearly more than {text.counted(ties, 'other')}"
    verdict = Verdict(sentence, f"{text.rate(best)}, 95% interval {text.interval(best)}")
    is_long, data = len(rows) > MOST_ROWS_UNFOLDED, ("summary", "pairs")
    return Exhibit("forest", verdict, about, rows, columns, data=data, is_table_folded=is_long)


def _standing(pair: Any, margin: float) -> str:
    """Return a rival's standing against the reference, in words."""
    if pair.verdict == verdicts.TOO_CLOSE:
        return f"{pair.verdict}; about {pair.games_to_settle:,} games would settle it"
    if pair.verdict == verdicts.EQUAL:
        return f"equal, to within {margin * 100:g} points"
    return "better" if pair.verdict == verdicts.A_BETTER else "worse"


def effects(table: pd.DataFrame) -> Exhibit:
    """Show each factor's levels against the average, the best first."""
    by_factor = table.groupby("factor", sort=False)
    rows = pd.concat(its.sort_values("effect", ascending=False) for _, its in by_factor)
    columns = {
        "Main effects": label("factor"),
        "Level": label("level"),
        "Points from the average": precise_points("effect"),
    }
    about = "Each policy or value is set against the mean of all that were tried in its place."
    return Exhibit("effects", Verdict(about), about, rows, columns, is_table_folded=True)


def interactions(table: pd.DataFrame) -> Exhibit:
    """Show the clear interactions, the largest first, or say how large an unseen one could be."""
    about = "Each cell is what a pairing does beyond the sum of its parts."
    clear = table[table.is_clear].sort_values("effect", key=abs, ascending=False)
    if clear.empty:
        reach = 100 * max(table.ci_high.max(), -table.ci_low.min())
        sentence = f"No interaction is clear, but one of up to {reach:.3g} points is possible"
        return Exhibit("interactions", Verdict(sentence), about)
    columns = {
        "Clear interactions": label(
            lambda row: f"{row.factor_a}={row.level_a} with {row.factor_b}={row.level_b}"
        ),
        "Points beyond the sum": precise_points("effect"),
    }
    return Exhibit("interactions", Verdict(about), about, clear, columns, is_table_folded=True)


def uses(table: pd.DataFrame) -> Exhibit:
    """Show how often each policy is asked, and in what share it departs from the baseline's choice.

    The points a use are the whole difference in win rate, over the uses in a game.
    """

    def per_use(row: Any) -> TableCell:
        # The column reads a figure's interval from `ci_low` and `ci_high`.
        ends = {"ci_low": row.per_use_low, "ci_high": row.per_use_high}
        return precise_points("per_use")(row._replace(**ends))

    columns: dict[str, Column] = {
        "Slot": label("slot"),
        "Contender": label("a"),
        "Uses a game": label(lambda row: f"{row.uses_per_game:.2f}"),
        "Chooses otherwise in": label(
            lambda row: text.percent(row.departures_per_game / row.uses_per_game, 0)
        ),
        "Points a use": per_use,
    }
    rare = table.groupby("slot", sort=False).filter(lambda its: its.is_rare.all())
    notes = " ".join(
        f"Note: the {slot} slot is used only {its.uses_per_game.mean():.2f} times a game, "
        "too rarely for the win rate to judge its policies. Read the points a use, or vary "
        "it in a strategy that uses it more."
        for slot, its in rare.groupby("slot", sort=False)
    )
    verdict, rows = Verdict(f"Each policy against that of {table.b.iloc[0]}"), table
    rows = rows[rows.uses_per_game > 0]
    return Exhibit("uses", verdict, notes, rows, columns if len(rows) else {})
