"""onirim strategies"""

import click

import sim
from sim.cli import options


@click.command("strategies")
@click.argument("strategy", required=False)
@options.as_json
def command(strategy: str | None, as_json: bool) -> None:
    """List the strategies and policies, or one strategy's parameters."""
    from sim.presentation import listings

    if strategy:
        table = options.quietly(as_json, lambda: sim.parameters(strategy))
        if as_json:
            options.show_tables(parameters=table)
        else:
            click.echo(listings.parameters(strategy, table))
        return
    table = sim.strategies()
    if as_json:
        options.show_tables(strategies=table[table.slot == ""], policies=table[table.slot != ""])
    else:
        click.echo(listings.strategies(table))
