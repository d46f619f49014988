"""Rewrites the README's table of strategies from the published results."""

import re
from pathlib import Path

import sim
from sim.presentation import text

ROOT = Path(__file__).parents[1]
TABLE = re.compile(r"(?<=<!-- strategies -->\n).*(?=\n<!-- /strategies -->)", re.DOTALL)


def table() -> str:
    about = sim.strategies().query("slot == ''").set_index("name").about
    rows = [
        f"| `{row.strategy}` | {text.rate(row)} | {text.interval(row)} "
        f"| {row.games:,} | {about[row.strategy]} |"
        for row in sim.load(ROOT / "results" / "balance").summary.itertuples()
    ]
    heading = "| Strategy | Wins | 95% interval | Games | How it plays |\n|---|--:|--:|--:|---|"
    return "\n".join([heading, *rows])


if __name__ == "__main__":
    readme = ROOT / "README.md"
    readme.write_text(TABLE.sub(table(), readme.read_text("utf-8")), "utf-8")
