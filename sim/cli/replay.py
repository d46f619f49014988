"""onirim replay"""

import json
from collections.abc import Sequence
from typing import Any

import click

import sim
from sim.cli import options


@click.command("replay")
@click.argument("strategy", default="expert")
@click.option("--seed", metavar="S", required=True, help="The seed of the run.")
@click.option("--game", metavar="I", default="0", help="Counts from 0; 0..999 for many [0].")
@click.option("--against", metavar="STRATEGY", help="Show the first decision where the two part.")
@options.rules
@options.interpret
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def command(
    strategy: str, against: str | None, settings: Sequence[str], as_json: bool, **which: Any
) -> None:
    """Show one game, turn by turn.

    \b
      onirim replay expert --seed 1 --game 500
      onirim replay expert --against basic --seed 1 --game 500
    """
    which["rules"] = options.read_rules(which["rules"], settings)
    if against:
        _show_partings(strategy, against, as_json, which)
    else:
        _show_games(strategy, as_json, which)


def _show_games(strategy: str, as_json: bool, which: dict[str, Any]) -> None:
    from sim.jobs.replay import playbacks
    from sim.presentation.replay import story

    games = options.quietly(as_json, lambda: playbacks(strategy, **which))
    while playback := options.quietly(as_json, lambda: next(games, None)):
        if as_json:
            click.echo("\n".join(map(json.dumps, playback.events)))
        else:
            number = playback.events[0]["game"]
            click.echo(f"Game {number} of seed {which['seed']}, played by {strategy}")
            click.echo(story(playback.events) + "\n")
        if playback.failure:
            raise playback.failure


def _show_partings(strategy: str, against: str, as_json: bool, which: dict[str, Any]) -> None:
    from sim.jobs.result import records
    from sim.presentation.replay import parting

    for row in records(options.quietly(as_json, lambda: sim.diverge(strategy, against, **which))):
        click.echo(json.dumps({"event": "parting"} | row) if as_json else parting(row) + "\n")
