"""This module writes the text that `compare` shows in the terminal."""

import textwrap
from typing import Any

import pandas as pd

from sim.experiments import verdicts
from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import rows_of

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
WIDTH = 96


def heading(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the line that says how many contenders played which games."""
    first = rows_of(tables["summary"])[0]
    stopping = "; differences by a test that is valid at any stopping time"
    return (
        f"{len(tables['summary'])} contenders on the same {text.counted(first.games, 'game')}, "
        f"{text.rules_phrase(first.rules)}, seed {first.seed}{stopping * facts['until_decided']}"
    )


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the ranking, each contender against the best, and any effects and reasons."""
    ranking = tables["summary"].sort_values("wins", ascending=False, kind="stable")
    ranks = {name: rank for rank, name in enumerate(ranking.strategy, 1)}
    rows = [
        (ranks[r.strategy], r.strategy, text.rate(r), text.interval(r)) for r in rows_of(ranking)
    ]
    replay = facts["replay"]
    lesson = f"--explain says why. One game, which may show only luck:\n  {replay}"
    return text.paragraphs(
        heading(tables, facts),
        text.columns([("", "Ranking", "win rate", "95% interval"), *rows], "><>>"),
        _against_best(tables["pairs"], ranks, facts),
        _undecided(tables["pairs"], facts),
        _effects(tables["effects"]) if "effects" in tables else "",
        _interactions(tables["interactions"]) if len(tables.get("interactions", ())) else "",
        STOPPED_EARLY if "effects" in tables and facts["until_decided"] else "",
        _uses(tables["uses"]) if len(tables.get("uses", ())) else "",
        _explanation(tables) if "reasons" in tables else "",
        text.tuning_notes(tables["summary"]),
        lesson if replay else "",
    )


def reference(facts: dict[str, Any]) -> tuple[str, str]:
    """Return the role and the name of the contender that the others are set against."""
    return ("baseline", facts["baseline"]) if facts["baseline"] else ("best", facts["best"])


def _against_best(pairs: pd.DataFrame, ranks: dict[str, int], facts: dict[str, Any]) -> str:
    """Return a table of each rival's games against the best or the baseline, with its verdict."""
    role, name = reference(facts)
    winners = ("both", "only it", f"only {role}", "neither")
    rows: list[tuple[object, ...]] = [("", *winners, "points", "95% interval", "adj. p", "verdict")]
    for row in rows_of(verdicts.against(pairs, name)):
        counts = (f"{count:,}" for count in (row.both, row.only_a, row.only_b, row.neither))
        p = f"<{SMALLEST_P}" if row.p_adjusted < SMALLEST_P else f"{row.p_adjusted:.3f}"
        figures = text.points(row), text.points_interval(row), p
        rows.append((ranks[row.a], *counts, *figures, verdict(row, facts["margin"])))
    heading = f"  Each rank against the {role}, {name}. Games won by"
    return f"{heading}\n{text.columns(rows, '>>>>>>>><')}"


def _undecided(pairs: pd.DataFrame, facts: dict[str, Any]) -> str:
    """Return advice on a pair with the best that is too close to call, if there is one."""
    if verdicts.TOO_CLOSE not in set(verdicts.against(pairs, reference(facts)[1]).verdict):
        return ""
    return UNDECIDED if facts["until_decided"] else f"{UNDECIDED}\n{PLAY_ON}"


def verdict(row: Any, margin: float) -> str:
    """Return a rival's standing against the best, in words."""
    if row.verdict == verdicts.TOO_CLOSE:
        return f"{row.verdict}; about {row.games_to_settle:,} games would settle it"
    if row.verdict == verdicts.EQUAL:
        return f"equal, to within {margin * 100:g} points"
    return "better" if row.verdict == verdicts.A_BETTER else "worse"


def _effects(effects: pd.DataFrame) -> str:
    """Return a table of each factor's levels against the average, the best first."""
    rows = [("Main effects", "", "points from the average", "95% interval")]
    for factor, levels in effects.groupby("factor", sort=False):
        for rank, row in enumerate(rows_of(levels.sort_values("effect", ascending=False))):
            name = "" if rank else str(factor)
            rows.append((name, row.level, text.points(row, "effect"), text.points_interval(row)))
    return text.columns(rows, "<<>>")


def _interactions(interactions: pd.DataFrame) -> str:
    """Return the largest clear interactions, or else how large an unseen one could be."""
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


def _explanation(tables: Tables) -> str:
    """Return each contender's difference by slot, and its largest reasons with examples."""
    if tables["reasons"].empty:
        return "There is nothing to explain: the contenders made the same choices throughout."
    by_situation = {(row.a, row.slot, row.situation): row for row in rows_of(tables["examples"])}
    blocks = []
    for name, rows in tables["reasons"].groupby("a", sort=False):
        slots = rows.groupby("slot").difference.sum().sort_values(key=abs, ascending=False)
        sums = ", ".join(f"{slot} {100 * total:+.1f}" for slot, total in slots.items())
        total = f"{100 * rows.difference.sum():+.1f} points"
        lines = [
            _filled(f"Why {name} is {total} from {rows.b.iloc[0]}. By slot: {sums}.", "", "  ")
        ]
        shown = [row for row in rows_of(rows) if (name, row.slot, row.situation) in by_situation]
        for rank, row in enumerate(shown, 1):
            lines += _reason(rank, row, by_situation[name, row.slot, row.situation])
        if not rows.is_clear.any():
            lines.append("  No single situation is clear in these games; a larger -n may tell.")
        blocks.append("\n".join(lines))
    return text.paragraphs(*blocks, "Every part is in reasons.csv. They add up to the whole.")


def _filled(line: str, first: str, rest: str) -> str:
    return textwrap.fill(
        line, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _reason(rank: int, row: Any, example: Any) -> list[str]:
    """Return the lines on one situation: its figures, an example and the command that shows it."""
    doubt = "" if example.is_confirmed else ", which does not confirm it"
    lines = (
        f"Example: {example.position}. It chooses '{example.a_choice}', and the other "
        f"'{example.b_choice}': {text.points(example)} points ({text.points_interval(example)}) "
        f"in {example.games:,} roll-outs{doubt}."
    )
    figures = f"{row.per_game:.2g} times a game, {text.points(row)} points"
    claim = (
        f"{row.situation[0].upper()}{row.situation[1:]}: {figures} ({text.points_interval(row)})"
    )
    return [
        "",
        _filled(claim, f"  {rank}. ", " " * 5),
        _filled(lines, " " * 5, " " * 5),
        f"       {example.command}",
    ]


def _uses(table: pd.DataFrame) -> str:
    """Return a table of how often each policy is used and departs, noting any rare slot."""
    rows = [("Slot", "contender", "uses a game", "departs in", "points a use", "95% interval")]
    for row in rows_of(table[table.uses_per_game > 0]):
        each = row._replace(
            difference=row.per_use, ci_low=row.per_use_low, ci_high=row.per_use_high
        )
        share = text.percent(row.departures_per_game / row.uses_per_game, 0)
        figures = text.points(each), text.points_interval(each)
        rows.append((row.slot, row.a, f"{row.uses_per_game:.2f}", share, *figures))
    rare = table.groupby("slot", sort=False).filter(lambda its: its.is_rare.all())
    notes = (
        _filled(
            f"Note: the {slot} slot is used only {its.uses_per_game.mean():.2f} times a game, "
            "too rarely for the win rate to judge its policies. Read the points a use, or vary "
            "it in a strategy that uses it more.",
            "  ",
            "  ",
        )
        for slot, its in rare.groupby("slot", sort=False)
    )
    heading = f"  Each policy against that of {table.b.iloc[0]}"
    return "\n".join([heading, text.columns(rows, "<<>>>>"), *notes])
