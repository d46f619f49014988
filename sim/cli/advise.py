"""onirim advise"""

import json
from collections.abc import Sequence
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
    )
)


@click.command("advise")
@click.argument("file", required=False)
@piles
@click.option("--run", metavar="N", help="Cards towards the next series [as --labyrinth shows].")
@click.option("--deck", metavar="N", help="The deck's size, to check that no card is left out.")
@click.option("--game", metavar="I", help="Pick the position from this game of --seed [0].")
@click.option("--turn", metavar="T", help="Its turn, as `replay` counts them.")
@click.option(
    "--decision", metavar="D", help="Of that turn: a number, or a kind such as prophecy [1]."
)
@click.option("--played-by", metavar="STRATEGY", help="Who played that game [--strategy].")
@click.option("--strategy", metavar="STRATEGY", default="learned", help="Who plays on [learned].")
@options.games("Roll-outs for each choice [2000]")
@options.together(options.seed, options.rules, options.workers, options.as_json)
def command(file: str | None, settings: Sequence[str], as_json: bool, **given: Any) -> None:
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
    given["rules"] = options.read_rules(given["rules"], settings)
    advice = options.quietly(as_json, lambda: sim.advise(**given))
    click.echo(json.dumps(advice.to_json(), allow_nan=False) if as_json else advice)
