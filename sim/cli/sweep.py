"""onirim sweep"""

from collections.abc import Sequence
from typing import Any

import click

from sim import parsing
from sim.cli import options


@click.command("sweep")
@click.argument("axes", metavar="SETTING=VALUES...", nargs=-1, required=True)
@click.option("--strategy", "strategies", metavar="S", multiple=True, help="Repeatable [expert].")
@click.option("--target", metavar="RATE", help="Name the settings closest to this win rate (50%).")
@click.option("--retune", is_flag=True, help="Tune or train each strategy for each cell first.")
@click.option("--generations", metavar="G", help="With --retune: rounds of each search [30].")
@options.games("Games for each cell [50k]")
@options.precision
@options.job
@options.per_game
def command(axes: Sequence[str], **given: Any) -> None:
    """Show how the win rate moves with the rules.

    \b
      onirim sweep nightmares=6..14 --strategy basic --strategy expert
      onirim sweep nightmares=6..14 hand_size=4,5,6 --target 50%
      onirim sweep rules=base,towers,book+glyphs,house.toml --strategy learned
    """
    form = "SETTING=VALUES, as in nightmares=6..14 or hand_size=4,5,6"
    options.perform("sweep", parsing.assignments(axes, form), **given)
