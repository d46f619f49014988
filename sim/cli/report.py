"""onirim report"""

from collections.abc import Sequence
from typing import Any

import click

from sim.cli import options


@click.command("report")
@click.option(
    "--strategy",
    "strategies",
    metavar="S",
    multiple=True,
    help="The first is studied in detail [expert]; all join the skill ladder. Repeatable.",
)
@click.option("--quick", is_flag=True, help="Fewer games and fewer cells, for a first look.")
@options.games("Games for each cell [80k; 5k with --quick]")
@options.job
def command(strategies: Sequence[str], **given: Any) -> None:
    """Study the game's balance, and write one HTML page with its CSVs and plots.

    It takes some minutes on two cores, or under one with --quick.

    \b
      onirim report --quick
      onirim report --rules house.toml --strategy basic
    """
    options.perform("report", *strategies, **given)
