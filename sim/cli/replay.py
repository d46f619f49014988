"""onirim replay"""

import json
from collections.abc import Sequence
from typing import Any

import click

import sim
from sim import parsing
from sim.cli import options
from sim.errors import InputError


@click.command("replay")
@click.argument("strategy", default="expert")
@click.option("--seed", metavar="S", required=True, help="The seed of the run.")
@click.option("--game", metavar="I", default="0", help="Counts from 0; 0..999 for many [0].")
@click.option("--against", metavar="STRATEGY", help="Show the first decision where the two part.")
@click.option("--review", is_flag=True, help="Mark the decisions that cost the most.")
@click.option("--judge", metavar="STRATEGY", help="Whose network --review asks [learned].")
@options.rules
@options.interpret
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def command(
    strategy: str,
    against: str | None,
    review: bool,
    judge: str | None,
    settings: Sequence[str],
    as_json: bool,
    **which: Any,
) -> None:
    """Show one game, turn by turn.

    \b
      onirim replay expert --seed 1 --game 500
      onirim replay expert --against basic --seed 1 --game 500
      onirim replay expert --review --seed 1 --game 500
    """
    which["rules"] = options.read_rules(which["rules"], settings)
    if against and review:
        raise InputError("--against and --review show different things; keep one")
    if judge and not review:
        raise InputError("--judge names the network behind --review; add --review")
    if against:
        _show_partings(strategy, against, as_json, which)
    elif review:
        _show_reviews(strategy, judge or "learned", as_json, which)
    else:
        _show_games(strategy, as_json, which)


def _show_games(strategy: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print each game. One in which a policy fails is shown up to the failure."""
    from sim.jobs.replay import playbacks

    games = options.quietly(as_json, lambda: playbacks(strategy, **which))
    while playback := options.quietly(as_json, lambda: next(games, None)):
        _show_events(playback.events, strategy, which["seed"], as_json)
        if playback.failure:
            raise playback.failure


def _show_events(events: list[dict[str, Any]], strategy: str, seed: str, as_json: bool) -> None:
    """Print one game, as a story or as a line of JSON for each event."""
    from sim.presentation.replay import story

    if as_json:
        click.echo("\n".join(map(json.dumps, events)))
    else:
        click.echo(f"Game {events[0]['game']} of seed {seed}, played by {strategy}")
        click.echo(story(events) + "\n")


def _show_reviews(strategy: str, judge: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print each game with its costliest decisions marked."""
    from sim.jobs.review import marked_games
    from sim.presentation.review import costliest
    from sim.runner.commands import rule_options

    games = marked_games(strategy, judge=judge, **which)
    advise = ["advise", "--played-by", strategy, *rule_options(which["rules"])]
    advise += [] if judge == "learned" else ["--strategy", judge]
    while events := options.quietly(as_json, lambda: next(games, None)):
        _show_events(events, strategy, which["seed"], as_json)
        if not as_json:
            words = [*advise, "--seed", which["seed"], "--game", str(events[0]["game"])]
            click.echo(costliest(events, judge, parsing.command(*words)) + "\n")


def _show_partings(strategy: str, against: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print where two strategies first choose differently in each game."""
    from sim.jobs.json_objects import records
    from sim.presentation.positions import parting

    for row in records(options.quietly(as_json, lambda: sim.diverge(strategy, against, **which))):
        click.echo(json.dumps({"event": "parting"} | row) if as_json else parting(row) + "\n")
