"""onirim new"""

from collections.abc import Sequence
from pathlib import Path

import click

from sim import spelling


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
    from sim.policy.starters import write_starter

    write_starter(Path(file), [slot for given in slots for slot in given.split(",")])
    typed = spelling.argument(file)
    click.echo(f"Wrote {file}. Edit it, and then:")
    click.echo(f"  {spelling.command('check', typed)}")
    click.echo(f"  {spelling.command('compare', 'expert', typed)}")
