"""onirim play"""

import json
import os
import re
from collections.abc import Sequence
from typing import Any

import click

import sim
from sim.cli import options

INKS = {"red": "red", "blue": "bright_blue", "green": "green", "brown": "yellow"}
COLOURED = re.compile(
    rf"\b({'|'.join(INKS)})\b(?: (?:sun|moon|key|glyph|door|tower \d))?|\bnightmare\b"
)


@click.command("play")
@click.argument("file", required=False)
@click.option("--save", metavar="FILE", help="Where to save it [FILE, or a new game-N.json].")
@click.option("--coach", is_flag=True, help="Speak up after a costly choice.")
@options.seed
@click.option("--game", metavar="I", default="0", help="Which deal of that seed [0].")
@options.rules
@click.option(
    "--judge", metavar="STRATEGY", default="learned", help="Whose network advises [learned]."
)
@click.option("--json", "as_json", is_flag=True, help="Prompt on standard error; end with JSON.")
def command(settings: Sequence[str], as_json: bool, **given: Any) -> None:
    """Play a game yourself, or go on with a saved one, and have it reviewed.

    At the prompt, type a choice's number or name, hint, undo or quit.

    \b
      onirim play --coach
      onirim play --rules towers --save towers.json
      onirim play towers.json
    """
    given["rules"] = options.read_rules(given["rules"], settings)
    answers = click.open_file("-", errors="replace")
    is_plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"

    def show(text: str) -> None:
        click.echo(text if is_plain else COLOURED.sub(_inked, text), err=as_json)

    def ask(prompt: str) -> str:
        click.echo(prompt, nl=False, err=as_json)
        if not (line := str(answers.readline())):
            raise EOFError
        if not answers.isatty():  # nothing has echoed it
            click.echo(line.strip(), err=as_json)
        return line

    played = options.quietly(as_json, lambda: sim.play(show=show, ask=ask, **given))
    if as_json:
        game, review = played.game, played.review and played.review.facts
        found = {"file": str(played.file), "seed": game.seed, "over": game.over, "won": game.won}
        click.echo(json.dumps(found | {"review": review}, allow_nan=False))


def _inked(card: re.Match[str]) -> str:
    """click leaves the colour out when it writes to a pipe."""
    return click.style(card[0], fg=INKS.get(card[1], "magenta"))
