"""The commands about single games: `advise`, `replay` and `play`."""

import io
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

import sim
from sim.cli import options
from sim.errors import InputError

PILES = {
    "hand": "Your hand.",
    "labyrinth": "The Labyrinth, or its end, in the order played.",
    "doors": "The Doors gained; colours are enough.",
    "discards": "The discards, and any Labyrinth cards not in --labyrinth.",
    "limbo": "The cards in Limbo.",
    "drawn": "The Door or Nightmare just drawn.",
    "seen": "The cards of a Prophecy, top first.",
    "top": "The known top of the deck, next card first.",
}
piles = options.together(
    *(
        click.option(f"--{pile}", metavar="CARDS", multiple=True, help=about)
        for pile, about in PILES.items()
    ),
    click.option(
        "--run", metavar="N", help="Cards towards the next series [as --labyrinth shows]."
    ),
    click.option("--deck", metavar="N", help="The deck's size, to check that no card is left out."),
)

TERMINAL_COLOURS = {"red": "red", "blue": "bright_blue", "green": "green", "brown": "yellow"}
CARD_NAME = re.compile(
    rf"\b({'|'.join(TERMINAL_COLOURS)})\b(?: (?:sun|moon|key|glyph|door|tower \d))?|\bnightmare\b"
)


@click.command()
@click.argument("file", required=False)
@piles
@click.option("--game", metavar="I", help="Pick the position from this game of --seed [0].")
@click.option("--turn", metavar="T", help="Its turn, as `replay` counts them.")
@click.option(
    "--decision", metavar="D", help="Of that turn: a number, or a kind such as prophecy [1]."
)
@click.option("--played-by", metavar="STRATEGY", help="Who played that game [--strategy].")
@click.option("--strategy", metavar="STRATEGY", default="learned", help="Who plays on [learned].")
@options.games("Plain roll-outs for each choice [as a hint; 2000 for another strategy]")
@options.together(options.seed, options.rules, options.workers, options.as_json)
def advise(file: str | None, as_json: bool, **given: Any) -> None:
    """Rank the choices of a position by their chance of winning.

    Write cards as `red sun, 2 blue moons, nightmare` or `rs blm x2 n`: r, bl, g or br, then s, m,
    k or d. Every card that you do not list counts as in the deck.

    \b
      onirim advise --hand 'rs rk blm gs brs' --labyrinth 'rs rm' --discards 'gs'
      onirim advise --hand 'rk blm gs brs' --labyrinth 'rs' --drawn nightmare
      onirim advise --seed 1 --game 500 --turn 12 --played-by expert
      onirim advise game-1.json --turn 12
    """
    from sim.coach.replay import saved_files

    if file and saved_files([file]) and given["played_by"]:
        raise InputError("a saved game says who played it; drop --played-by")
    given["played_by"] = file or given["played_by"]
    options.read_rules(given)
    advice = options.quietly(as_json, lambda: sim.advise(**given))
    click.echo(json.dumps(advice.to_json(), allow_nan=False) if as_json else advice)


@click.command()
@click.argument("sources", metavar="[STRATEGY | FILE.json...]", nargs=-1)
@click.option("--seed", metavar="S", help="The seed of the strategy's run.")
@click.option("--game", metavar="I", default="0", help="Counts from 0; 0..999 for many [0].")
@click.option("--against", metavar="STRATEGY", help="Show the first decision where the two part.")
@click.option("--review", is_flag=True, help="Mark the decisions that cost the most.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a table of the reviewed decisions.")
@click.option("--judge", metavar="STRATEGY", help="Whose network --review asks [learned].")
@click.option("--record", metavar="FILE.npy", help="Write every decision as arrays, for a model.")
@click.option("--flat", is_flag=True, help="Record the compact, scaled observation.")
@options.rules
@options.interpret
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def replay(
    sources: Sequence[str],
    against: str | None,
    review: bool,
    as_csv: bool,
    judge: str | None,
    record: str | None,
    flat: bool,
    as_json: bool,
    **which: Any,
) -> None:
    """Show a strategy's game or a saved one, turn by turn.

    \b
      onirim replay expert --seed 1 --game 500
      onirim replay expert --against basic --seed 1 --game 500
      onirim replay expert --review --seed 1 --game 0..999 --csv > decisions.csv
      onirim replay learned --seed 1 --game 0..999 --record decisions.npy
      onirim replay game-1.json game-2.json --review
      onirim replay game-1.json --against learned
    """
    from sim.coach import replay_output

    options.read_rules(which)
    if record:
        if against or review or as_csv or judge or len(sources) > 1:
            raise InputError("--record takes one strategy, and no --against, --review or --csv")
        if which["seed"] is None:
            raise InputError("give the --seed of the games to record")
        made = options.quietly(
            as_json, lambda: sim.record(*sources, flat=flat, out=record, **which)
        )
        facts = {"file": record, "decisions": len(made), "places": made.places}
        click.echo(json.dumps(facts) if as_json else f"{len(made):,} decisions are in {record}.")
        return
    if flat:
        raise InputError("--flat is a form of --record; add --record FILE.npy")
    if against and (review or as_csv):
        raise InputError("--against and --review show different things; keep one")
    if as_csv and as_json:
        raise InputError("--csv and --json are two forms of output; keep one")
    if judge and not (review or as_csv):
        raise InputError("--judge names the network behind --review; add --review")
    judge = (judge or "learned") if review or as_csv else None
    texts = replay_output.texts(sources, against, judge, as_csv, as_json, which)
    while (text := options.quietly(as_json or as_csv, lambda: next(texts, None))) is not None:
        click.echo(text, nl=not as_csv)


@click.command()
@click.argument("file", required=False)
@click.option("--save", metavar="FILE", help="Where to save it [FILE, or a new game-N.json].")
@click.option("--coach", is_flag=True, help="Speak up after a costly choice.")
@click.option(
    "--real", is_flag=True, help="Shuffle and draw real cards, and type each as it shows."
)
@piles
@click.option("--turn", metavar="T", help="The turn in which you join [one after --labyrinth's].")
@options.seed
@click.option("--game", metavar="I", default="0", help="Which deal of that seed [0].")
@options.rules
@click.option(
    "--judge", metavar="STRATEGY", default="learned", help="Whose network advises [learned]."
)
@click.option("--json", "as_json", is_flag=True, help="Prompt on standard error; end with JSON.")
def play(as_json: bool, **given: Any) -> None:
    """Play a game yourself, or go on with a saved one, and have it reviewed.

    At the prompt, type a choice's number or name, hint, why, deck, discards, history, undo, redo,
    fix or quit. With --real, the piles join a game under way; write them as for `advise`.

    \b
      onirim play --coach
      onirim play --real
      onirim play --real --hand 'rs rk blm gs brs' --labyrinth 'rs rm' --discards gs
      onirim play --rules towers --save towers.json
      onirim play towers.json
    """
    options.read_rules(given)
    answers = click.open_file("-", errors="replace")
    is_plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"

    def show(text: str) -> None:
        click.echo(text if is_plain else CARD_NAME.sub(_in_colour, text), err=as_json)

    if answers.isatty():
        _enable_line_editing()

    def ask(prompt: str) -> str:
        if answers.isatty():
            return input(prompt)
        click.echo(prompt, nl=False, err=as_json)
        if not (line := str(answers.readline())):
            raise EOFError
        click.echo(line.strip(), err=as_json)  # since no terminal has echoed it
        return line

    played = options.quietly(as_json, lambda: sim.play(show=show, ask=ask, **given))
    if as_json:
        game, review = played.game, played.review and played.review.facts
        found = {
            "file": str(played.file),
            "seed": None if played.game._is_real else game.seed,
            "over": game.over,
            "won": game.won,
        }
        click.echo(json.dumps(found | {"review": review}, allow_nan=False))


def _enable_line_editing() -> None:
    """Give `input` arrow keys and a history. Windows has no readline, but its console has both."""
    with suppress(ImportError):
        import readline  # noqa: F401
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def _in_colour(card: re.Match[str]) -> str:
    """Colour a card's name. click leaves the colour out when it writes to a pipe."""
    return click.style(card[0], fg=TERMINAL_COLOURS.get(card[1], "magenta"))
