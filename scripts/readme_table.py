"""Rewrites the README's tables from the published results."""

import re
from pathlib import Path

import pandas as pd

import sim
from sim import files
from sim.balance.wording import share
from sim.game.box import EXPANSIONS
from sim.jobs.result import Result
from sim.output import text

ROOT = Path(__file__).parents[1]
TABLE = re.compile(r"(?<=<!-- results -->\n).*(?=\n<!-- /results -->)", re.DOTALL)


def policy_table(report: Result) -> list[str]:
    """Return the lines on each slot's best library policy, as measured inside `learned`."""
    rows = report.policies.query("strategy == 'learned'")
    lines = [
        "\nThe best [rules of thumb](docs/tabletop.md#discards-and-prophecies-on-their-own), "
        f"in place of `learned`'s own choices, in {rows.games.iloc[0]:,} games (95% intervals):\n",
        "| Decision | Best policy | Points over the obvious one | Points from `learned` |",
        "|---|---|--:|--:|",
    ]
    for best in text.rows_of(rows.loc[rows.groupby("slot").win_rate.idxmax()]):
        gains = report.policy_gains
        (gain,) = text.rows_of(gains[(gains.slot == best.slot) & (gains.policy == best.policy)])
        lines.append(
            f"| {best.slot.capitalize()} | `{best.policy}` "
            f"| {text.points(gain)} ({text.points_interval(gain)}) over `{gain.against}` "
            f"| {text.points(best)} ({text.points_interval(best)}) |"
        )
    return lines


def table() -> str:
    report, master = (sim.load(ROOT / "results" / name) for name in ("balance", "master"))
    about = sim.strategies().query("slot == ''").set_index("name").about
    ladder = [
        f"| `{row.strategy}` | {text.rate(row)} | {text.interval(row)} "
        f"| {row.games:,} | {about[row.strategy]} |"
        for row in pd.concat([report.summary, master.summary.head(1)]).itertuples()
    ]
    rows = report.difficulty_by_skill.query("strategy == 'learned'")
    rows = rows[rows.preset.isin(["coop", *EXPANSIONS, "all"])]
    margin = 50 * (rows.win_rate_high - rows.win_rate_low).max()
    return "\n".join(
        [
            "| Strategy | Wins | 95% interval | Games | How it plays |\n|---|--:|--:|--:|---|",
            *ladder,
            f"\nHow often `learned` wins with each part of the box, in {rows.games.iloc[0]:,} "
            f"games (95% intervals within ±{margin:.1f} points):\n",
            f"| {' | '.join(rows.preset)} |\n|{'--:|' * len(rows)}",
            f"| {' | '.join(map(share, text.rows_of(rows)))} |",
            *policy_table(report),
        ]
    )


if __name__ == "__main__":
    readme = ROOT / "README.md"
    files.replace(readme, TABLE.sub(table(), readme.read_text("utf-8")).encode())
