"""onirim rules"""

import json
from collections.abc import Sequence

import click

import sim
from sim.cli import options


@click.command("rules")
@click.argument("name", metavar="[RULES]", required=False)
@options.rules
@options.as_json
def command(name: str | None, rules: str | None, settings: Sequence[str], as_json: bool) -> None:
    """List the settings and presets, or print a rule set as a file to edit.

    \b
      onirim rules
      onirim rules base --set nightmares=12 > house.toml
    """
    from sim import rule_files
    from sim.experiments import listings_text as listings

    if name or rules or settings:
        chosen = options.read_rules("+".join(filter(None, (name, rules))) or None, settings)
        click.echo(json.dumps(dict(chosen)) if as_json else rule_files.file_text(chosen))
    elif as_json:
        options.show_tables(settings=sim.settings(), presets=sim.presets())
    else:
        click.echo(listings.rules(sim.settings(), sim.presets()))
