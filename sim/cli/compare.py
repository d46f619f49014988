"""onirim compare"""

from collections.abc import Sequence
from typing import Any

import click

from sim.cli import options


@click.command("compare")
@click.argument("strategies", nargs=-1)
@click.option(
    "--vary",
    metavar="SLOT[=A,B,...]",
    multiple=True,
    help="Try every policy of a slot, or these ones; or a parameter's values. Repeat for a grid.",
)
@click.option(
    "--baseline", metavar="STRATEGY", help="Set every contender against this [the leader]."
)
@click.option("--explain", is_flag=True, help="Split each difference by slot and situation.")
@click.option("--until-decided", is_flag=True, help="Stop once the verdicts are in, or after -n.")
@click.option("--margin", metavar="M", help="Call two equal if surely closer than this [0.5%].")
@options.games("Games for each contender [100k; 20k with --vary or --explain]")
@options.precision
@options.job
@options.per_game
def command(strategies: Sequence[str], **given: Any) -> None:
    """Play strategies on the same games, and say which is better.

    \b
      onirim compare expert mine.py --until-decided
      onirim compare basic --baseline expert --explain
      onirim compare expert --vary discard --vary prophecy
      onirim compare expert --vary key_held=10,30,50
    """
    options.perform("compare", *strategies, **given)
