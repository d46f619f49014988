"""The commands that write or finish a result folder."""

from collections.abc import Sequence
from typing import Any

import click

import sim
from sim import parsing
from sim.cli import options


@click.command()
@click.argument("strategy", default="expert")
@options.games("Games to play [100k]")
@options.precision
@options.job
@options.per_game
def run(strategy: str, **given: Any) -> None:
    """Measure how often a strategy wins, and how it loses.

    \b
      onirim run expert -n 1M
      onirim run basic --precision 0.1% --set nightmares=12
    """
    options.perform("run", strategy, **given)


@click.command()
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
def compare(strategies: Sequence[str], **given: Any) -> None:
    """Play strategies on the same games, and say which is better.

    \b
      onirim compare expert mine.py --until-decided
      onirim compare basic --baseline expert --explain
      onirim compare expert --vary discard --vary prophecy
      onirim compare expert --vary key_held=10,30,50
    """
    options.perform("compare", *strategies, **given)


@click.command()
@click.argument("axes", metavar="SETTING=VALUES...", nargs=-1, required=True)
@click.option("--strategy", "strategies", metavar="S", multiple=True, help="Repeatable [expert].")
@click.option(
    "--target",
    metavar="AIM",
    multiple=True,
    help="A win rate to come closest to (50%); or aims that must all be met, "
    "such as learned=75%..85% or turns=..35.",
)
@click.option("--retune", is_flag=True, help="Tune or train each strategy for each cell first.")
@click.option("--generations", metavar="G", help="With --retune: rounds of each search [30].")
@options.games("Games for each cell [50k; 10k with aims]")
@options.precision
@options.job
@options.per_game
def sweep(axes: Sequence[str], **given: Any) -> None:
    """Show how the win rate moves with the rules.

    \b
      onirim sweep nightmares=6..14 --strategy basic --strategy expert
      onirim sweep nightmares=6..14 hand_size=4,5,6 --target 50%
      onirim sweep nightmares=6..14 keys=2..4 --target tabletop=55% --target turns=..35
      onirim sweep rules=base,towers,book+glyphs,house.toml --strategy learned
    """
    form = "SETTING=VALUES, as in nightmares=6..14 or hand_size=4,5,6"
    options.perform("sweep", parsing.assignments(axes, form), **given)


@click.command()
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
def report(strategies: Sequence[str], **given: Any) -> None:
    """Study the game's balance, and write one HTML page with its CSVs and plots.

    It takes some minutes on two cores, or under one with --quick.

    \b
      onirim report --quick
      onirim report --rules house.toml --strategy basic
    """
    options.perform("report", *strategies, **given)


@click.command()
@click.argument("strategy", default="expert")
@click.option("--only", metavar="NAMES", multiple=True, help="Tune just these: key_held,run_*")
@click.option("--generations", metavar="G", help="Rounds of the search [60].")
@options.games("Games for each candidate [2000]")
@click.option("--test-games", metavar="N", help="Unseen games to measure the winner on [100k].")
@options.job
def tune(strategy: str, **given: Any) -> None:
    """Optimise a strategy's parameters, and write a recipe.

    \b
      onirim tune expert --rules house.toml --out mine
      onirim run mine/tuned.toml --rules house.toml
    """
    options.perform("tune", strategy, **given)


@click.command()
@options.games("Games of self-play [1M]")
@click.option("--units", metavar="U", help="Hidden units, a multiple of 32 [128, or the start's].")
@click.option("--start", metavar="STRATEGY", help="Go on from its network, such as learned's.")
@click.option("--mix", metavar="solo|box|house", help="Learn a whole family of rule sets.")
@click.option("--expert-every", metavar="N", help="Have expert play one game in 4, 8, ... 64.")
@click.option("--test-games", metavar="N", help="Unseen games to measure the result on [20k].")
@options.together(options.seed, options.rules, options.workers, options.out, options.as_json)
def train(**given: Any) -> None:
    """Train a value network by self-play.

    \b
      onirim train --out mine && onirim run mine/learned.toml
      onirim train --start learned --rules house.toml -n 300k
    """
    options.perform("train", **given)


@click.command()
@click.argument("folder", metavar="DIR")
@options.cards
@options.together(options.workers, options.scheduler, options.interpret, options.as_json)
def resume(folder: str, as_json: bool, **given: Any) -> None:
    """Finish an interrupted job."""
    options.show(options.quietly(as_json, lambda: sim.resume(folder, **given)), as_json)
