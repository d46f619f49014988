"""onirim bench"""

from collections.abc import Sequence

import click

import sim
from sim.cli import options


@click.command("bench")
@click.argument("strategies", nargs=-1)
@click.option("--seconds", metavar="T", default="1", help="The length of each measurement [1].")
@options.rules
@options.workers
@options.as_json
def command(
    strategies: Sequence[str],
    seconds: str,
    rules: str | None,
    settings: Sequence[str],
    workers: str | None,
    as_json: bool,
) -> None:
    """Measure this machine's speed, compiled and in plain Python."""
    from sim.experiments.bench_text import speeds

    its_rules = options.read_rules(rules, settings)
    table = options.quietly(
        as_json, lambda: sim.bench(*strategies, seconds=seconds, rules=its_rules, workers=workers)
    )
    if as_json:
        options.show_tables(strategies=table)
    else:
        click.echo(speeds(table))
