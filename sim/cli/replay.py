"""onirim replay"""

import json
from collections.abc import Sequence

import click

from sim.cli import options


@click.command("replay")
@click.argument("strategy", default="expert")
@click.option("--seed", metavar="S", required=True, help="The seed of the run.")
@click.option("--game", metavar="I", default="0", help="Counts from 0; 0..999 for many [0].")
@options.rules
@options.interpret
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def command(
    strategy: str,
    seed: str,
    game: str,
    rules: str | None,
    settings: Sequence[str],
    interpret: bool,
    as_json: bool,
) -> None:
    """Show one game, turn by turn.

    \b
      onirim replay expert --seed 1 --game 500
    """
    from sim.jobs.replay import playbacks
    from sim.presentation.replay import story

    its_rules = options.read_rules(rules, settings)
    games = options.quietly(as_json, lambda: playbacks(strategy, seed, game, its_rules, interpret))
    while playback := options.quietly(as_json, lambda: next(games, None)):
        if as_json:
            click.echo("\n".join(map(json.dumps, playback.events)))
        else:
            click.echo(f"Game {playback.events[0]['game']} of seed {seed}, played by {strategy}")
            click.echo(story(playback.events) + "\n")
        if playback.failure:
            raise playback.failure
