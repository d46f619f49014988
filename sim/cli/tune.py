"""onirim tune"""

from typing import Any

import click

from sim.cli import options


@click.command("tune")
@click.argument("strategy", default="expert")
@click.option("--only", metavar="NAMES", multiple=True, help="Tune just these: key_held,run_*")
@click.option("--generations", metavar="G", help="Rounds of the search [60].")
@options.games("Games for each candidate [2000]")
@click.option("--test-games", metavar="N", help="Unseen games to measure the winner on [100k].")
@options.job
def command(strategy: str, **given: Any) -> None:
    """Optimise a strategy's parameters, and write a recipe.

    \b
      onirim tune expert --rules house.toml --out mine
      onirim run mine/tuned.toml --rules house.toml
    """
    options.perform("tune", strategy, **given)
