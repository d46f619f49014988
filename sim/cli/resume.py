"""onirim resume"""

from typing import Any

import click

import sim
from sim.cli import options


@click.command("resume")
@click.argument("folder", metavar="DIR")
@options.together(options.workers, options.scheduler, options.interpret, options.as_json)
def command(folder: str, as_json: bool, **given: Any) -> None:
    """Finish an interrupted job."""
    options.show(options.quietly(as_json, lambda: sim.resume(folder, **given)), as_json)
