"""onirim run"""

from typing import Any

import click

from sim.cli import options


@click.command("run")
@click.argument("strategy", default="expert")
@options.games("Games to play [100k]")
@options.precision
@options.job
@options.per_game
def command(strategy: str, **given: Any) -> None:
    """Measure how often a strategy wins, and how it loses.

    \b
      onirim run expert -n 1M
      onirim run basic --precision 0.1% --set nightmares=12
    """
    options.perform("run", strategy, **given)
