"""What `compare` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.experiments import verdicts
from sim.experiments.compare import reasons_text as reasons
from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import rows_of

if TYPE_CHECKING:
    from sim.output.charts import Chart

INTERACTIONS_SHOWN = 5
SMALLEST_P = 0.001
UNDECIDED = (
    f"  So many games give an {verdicts.POWER:.0%} chance of a verdict, "
    "if the difference is as seen.\n"
    "  A verdict allows for the number of pairs (adj. p); each interval stands alone."
)
PLAY_ON = "  --until-decided plays on until the verdicts are in."
STOPPED_EARLY = (
    "  The intervals of effects do not allow for early stopping, and may cover only 90%."
)


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """The ranking, each contender against the best, and a grid's effects."""
    first = rows_of(tables["summary"])[0]
    heading = (
        f"{len(tables['summary'])} contenders on the same {text.counted(first.games, 'game')}, "
        f"{text.rules_phrase(first.rules)}, seed {first.seed}"
    )
    if facts["until_decided"]:
        heading += "; differences by a test that is valid at any stopping time"
    ranking = tables["summary"].sort_values("wins", ascending=False, kind="stable")
    ranks = {name: rank for rank, name in enumerate(ranking.strategy, 1)}
    rows = [
        (ranks[r.strategy], r.strategy, text.rate(r), text.interval(r)) for r in rows_of(ranking)
    ]
    replay = facts["replay"]
    lesson = f"--explain says why. One game, which may show only luck:\n  {replay}"
    return text.paragraphs(
        heading,
        text.columns([("", "Ranking", "win rate", "95% interval"), *rows], "><>>"),
        _against_best(tables["pairs"], ranks, facts),
        _undecided(tables["pairs"], facts),
        _effects(tables["effects"]) if "effects" in tables else "",
        _interactions(tables["interactions"]) if len(tables.get("interactions", ())) else "",
        STOPPED_EARLY if "effects" in tables and facts["until_decided"] else "",
        reasons.uses(tables["uses"]) if len(tables.get("uses", ())) else "",
        reasons.explanation(tables) if "reasons" in tables else "",
        text.tuning_notes(tables["summary"]),
        lesson if replay else "",
    )


def _reference(facts: dict[str, Any]) -> tuple[str, str]:
    """What the others are set against, and its name."""
    return ("baseline", facts["baseline"]) if facts.get("baseline") else ("best", facts["best"])


def _against_best(pairs: pd.DataFrame, ranks: dict[str, int], facts: dict[str, Any]) -> str:
    """A table of each rival's games against the best or the baseline, with its verdict."""
    role, name = _reference(facts)
    rows: list[tuple[object, ...]] = [
        (
            "",
            "both",
            "only it",
            f"only {role}",
            "neither",
            "points",
            "95% interval",
            "adj. p",
            "verdict",
        )
    ]
    for row in rows_of(verdicts.against(pairs, name)):
        counts = (f"{count:,}" for count in (row.both, row.only_a, row.only_b, row.neither))
        p = f"<{SMALLEST_P}" if row.p_adjusted < SMALLEST_P else f"{row.p_adjusted:.3f}"
        figures = text.points(row), text.points_interval(row), p
        rows.append((ranks[row.a], *counts, *figures, _verdict(row, facts["margin"])))
    heading = f"  Each rank against the {role}, {name}. Games won by"
    return f"{heading}\n{text.columns(rows, '>>>>>>>><')}"


def _undecided(pairs: pd.DataFrame, facts: dict[str, Any]) -> str:
    """What to make of a pair with the best that is too close to call, if there is one."""
    if verdicts.TOO_CLOSE not in set(verdicts.against(pairs, _reference(facts)[1]).verdict):
        return ""
    return UNDECIDED if facts["until_decided"] else f"{UNDECIDED}\n{PLAY_ON}"


def _verdict(row: Any, margin: float) -> str:
    """A rival's standing against the best, in words."""
    if row.verdict == verdicts.TOO_CLOSE:
        return f"{row.verdict}; about {row.games_to_settle:,} games would settle it"
    if row.verdict == verdicts.EQUAL:
        return f"equal, to within {margin * 100:g} points"
    return "better" if row.verdict == verdicts.A_BETTER else "worse"


def _effects(effects: pd.DataFrame) -> str:
    """A table of each factor's levels against the average, the best first."""
    rows = [("Main effects", "", "points from the average", "95% interval")]
    for factor, levels in effects.groupby("factor", sort=False):
        for rank, row in enumerate(rows_of(levels.sort_values("effect", ascending=False))):
            name = "" if rank else str(factor)
            rows.append((name, row.level, text.points(row, "effect"), text.points_interval(row)))
    return text.columns(rows, "<<>>")


def _interactions(interactions: pd.DataFrame) -> str:
    """The largest clear interactions, or else how large an unseen one could be."""
    clear = interactions[interactions.is_clear].sort_values("effect", key=abs, ascending=False)
    if clear.empty:
        reach = max(interactions.ci_high.max(), -interactions.ci_low.min())
        return f"  No interaction is clear, but one of up to {reach * 100:.3g} points is possible."
    rows = [
        (
            f"{row.factor_a}={row.level_a} with {row.factor_b}={row.level_b}",
            text.points(row, "effect"),
            text.points_interval(row),
        )
        for row in rows_of(clear.head(INTERACTIONS_SHOWN))
    ]
    heading = (
        f"Largest of {len(clear)} clear interactions",
        "points beyond the sum",
        "95% interval",
    )
    return text.columns([heading, *rows], "<>>")


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    """How to draw the gaps from the best and, for a grid, its effects and interactions."""
    from sim.experiments.compare import contest_plots

    found: dict[str, Callable[[], Chart]] = {
        "forest": lambda: contest_plots.against_best(tables["summary"], tables["pairs"])
    }
    if len(tables.get("reasons", ())):
        found["reasons"] = lambda: contest_plots.reasons(tables["reasons"])
    if "effects" in tables:
        found["effects"] = lambda: contest_plots.effects(tables["effects"])
    if len(tables.get("interactions", ())):
        found |= contest_plots.grid(tables["grid"], list(tables["effects"].factor.unique()))
        found |= contest_plots.interactions(tables["interactions"])
    return found
