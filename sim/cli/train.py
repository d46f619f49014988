"""onirim train"""

from typing import Any

import click

from sim.cli import options


@click.command("train")
@options.games("Games of self-play [1M]")
@click.option("--units", metavar="U", help="Hidden units, a multiple of 32 [128].")
@click.option("--start", metavar="STRATEGY", help="Go on from its network, such as learned's.")
@click.option("--mix", metavar="solo|box|house", help="Learn a whole family of rule sets.")
@click.option("--test-games", metavar="N", help="Unseen games to measure the result on [20k].")
@options.together(options.seed, options.rules, options.workers, options.out, options.as_json)
def command(**given: Any) -> None:
    """Train a value network by self-play.

    \b
      onirim train --out mine && onirim run mine/learned.toml
      onirim train --start learned --rules house.toml -n 300k
    """
    options.perform("train", **given)
