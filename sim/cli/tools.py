"""The commands that check a strategy, list what exists or start a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import sim
from sim import parsing
from sim.cli import options
from sim.errors import RunError
from sim.experiments import manual


@click.command()
@click.argument("strategy", metavar="[STRATEGY | CARDS.py]", required=False)
@options.games("Games for each check, a tenth of them in plain Python [1000]")
@click.option("--seed", metavar="S", help="By default one is chosen and printed.")
@options.rules
@options.as_json
def check(strategy: str | None, as_json: bool, **given: Any) -> None:
    """Test a strategy, or a file of cards, against the contract that the built-in ones keep.

    It must run without failure, be repeatable, carry no state between games, and play the same
    games compiled and interpreted. The exit status is 1 if it does not.
    """
    from sim.experiments.check import show, subjects

    strategy, given["cards"] = options.quietly(as_json, lambda: subjects(strategy, given["cards"]))
    options.read_rules(given)
    table = options.quietly(as_json, lambda: sim.check(strategy, **given))
    click.echo(show(table, given["rules"], as_json))
    if not table.passed.all():
        raise RunError(table.detail.iloc[-1])


@click.command()
@click.argument("strategies", nargs=-1)
@click.option("--seconds", metavar="T", default="1", help="The length of each measurement [1].")
@options.rules
@options.workers
@options.as_json
def bench(strategies: Sequence[str], as_json: bool, **given: Any) -> None:
    """Measure this machine's speed, compiled and in plain Python."""
    from sim.experiments.bench import show

    options.read_rules(given)
    table = options.quietly(as_json, lambda: sim.bench(*strategies, **given))
    click.echo(show(table, as_json))


@click.command()
@click.argument("strategy", required=False)
@options.rules
@options.as_json
def strategies(strategy: str | None, as_json: bool, **given: Any) -> None:
    """List the strategies and policies, or describe one with its parameters."""
    from sim.experiments.listings import show_strategies

    its_rules = options.read_rules(given) if strategy else None
    click.echo(options.quietly(as_json, lambda: show_strategies(strategy, its_rules, as_json)))


@click.command()
@click.argument("name", metavar="[RULES]", required=False)
@options.rules
@options.as_json
def rules(name: str | None, as_json: bool, **given: Any) -> None:
    """List the settings and presets, or print a rule set as a file to edit.

    \b
      onirim rules
      onirim rules base --set nightmares=12 > house.toml
    """
    from sim.experiments.listings import show_rules

    given["rules"] = "+".join(filter(None, (name, given["rules"]))) or None
    chosen = options.read_rules(given) if any(given.values()) else None
    click.echo(show_rules(chosen, as_json))


@click.command()
@click.argument("file")
@click.option(
    "--slot",
    "slots",
    metavar="SLOT",
    multiple=True,
    help="play, discard, prophecy, nightmare, door, or an expansion's; repeatable [discard].",
)
@click.option(
    "--card", "--cards", "has_cards", is_flag=True, help="Start a file of your own cards."
)
def new(file: str, slots: Sequence[str], has_cards: bool) -> None:
    """Write a starter plug-in or file of cards (FILE.py), or a recipe (FILE.toml).

    \b
      onirim new mine.py --slot prophecy
      onirim new cards.py --card
    """
    from sim.plugins.templates import write_starter

    write_starter(Path(file), [slot for given in slots for slot in given.split(",")], has_cards)
    typed = parsing.argument(file)
    click.echo(f"Wrote {file}. Edit it, and then:")
    click.echo(f"  {parsing.command('check', typed)}")
    words = ("report", "--quick", "--cards") if has_cards else ("compare", "expert")
    click.echo(f"  {parsing.command(*words, typed)}")


@click.command()
@click.argument("page", required=False)
def docs(page: str | None) -> None:
    """List the manual's pages, or show one.

    \b
      onirim docs policies
    """
    if page is None:
        click.echo(manual.contents())
    else:
        click.echo_via_pager(manual.page(page))
