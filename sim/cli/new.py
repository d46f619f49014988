"""onirim new"""

from collections.abc import Sequence
from pathlib import Path

import click

from sim import parsing


@click.command("new")
@click.argument("file")
@click.option(
    "--slot",
    "slots",
    metavar="SLOT",
    multiple=True,
    help="play, discard, prophecy, nightmare, door, or an expansion's; repeatable [discard].",
)
def command(file: str, slots: Sequence[str]) -> None:
    """Write a starter plug-in (FILE.py) or recipe (FILE.toml).

    \b
      onirim new mine.py --slot prophecy
    """
    from sim.plugins.templates import write_starter

    write_starter(Path(file), [slot for given in slots for slot in given.split(",")])
    typed = parsing.argument(file)
    click.echo(f"Wrote {file}. Edit it, and then:")
    click.echo(f"  {parsing.command('check', typed)}")
    click.echo(f"  {parsing.command('compare', 'expert', typed)}")
