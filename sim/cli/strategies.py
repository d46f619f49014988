"""onirim strategies"""

from collections.abc import Sequence

import click

import sim
from sim.cli import options


@click.command("strategies")
@click.argument("strategy", required=False)
@options.rules
@options.as_json
def command(
    strategy: str | None, rules: str | None, settings: Sequence[str], as_json: bool
) -> None:
    """List the strategies and policies, or describe one with its parameters."""
    from sim.experiments import listings_text as listings

    if strategy:
        its_rules = options.read_rules(rules, settings)
        found = options.quietly(as_json, lambda: sim.strategy(strategy))
        table = sim.parameters(found, rules=its_rules)
        if as_json:
            options.show_tables(parameters=table)
        else:
            click.echo(listings.strategy(found.name, found.about, table))
        return
    table = sim.strategies()
    if as_json:
        options.show_tables(strategies=table[table.slot == ""], policies=table[table.slot != ""])
    else:
        click.echo(listings.strategies(table))
