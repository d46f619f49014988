"""onirim replay"""

import json
from collections.abc import Sequence
from typing import Any

import click

import sim
from sim import parsing
from sim.cli import options
from sim.errors import InputError

Event = dict[str, Any]


@click.command("replay")
@click.argument("sources", metavar="[STRATEGY | FILE.json...]", nargs=-1)
@click.option("--seed", metavar="S", help="The seed of the strategy's run.")
@click.option("--game", metavar="I", default="0", help="Counts from 0; 0..999 for many [0].")
@click.option("--against", metavar="STRATEGY", help="Show the first decision where the two part.")
@click.option("--review", is_flag=True, help="Mark the decisions that cost the most.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a table of the reviewed decisions.")
@click.option("--judge", metavar="STRATEGY", help="Whose network --review asks [learned].")
@options.rules
@options.interpret
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each event.")
def command(
    sources: Sequence[str],
    against: str | None,
    review: bool,
    as_csv: bool,
    judge: str | None,
    settings: Sequence[str],
    as_json: bool,
    **which: Any,
) -> None:
    """Show a strategy's game or a saved one, turn by turn.

    \b
      onirim replay expert --seed 1 --game 500
      onirim replay expert --against basic --seed 1 --game 500
      onirim replay expert --review --seed 1 --game 0..999 --csv > decisions.csv
      onirim replay game-1.json game-2.json --review
    """
    from sim.coach.replay import saved_files

    which["rules"] = options.read_rules(which["rules"], settings)
    source: Any = list(sources) if len(sources) > 1 else (*sources, "expert")[0]
    if against and (review or as_csv):
        raise InputError("--against and --review show different things; keep one")
    if as_csv and as_json:
        raise InputError("--csv and --json are two forms of output; keep one")
    if judge and not (review or as_csv):
        raise InputError("--judge names the network behind --review; add --review")
    if against and (saved_files(source) or which["seed"] is None):
        raise InputError("--against sets two strategies side by side, in a game of some --seed")
    if against:
        _show_partings(source, against, as_json, which)
    elif as_csv:
        _print_decisions(source, judge or "learned", which)
    elif saved_files(source):
        _show_saved(source, (judge or "learned") if review else None, as_json, which)
    elif review:
        _show_reviews(source, judge or "learned", as_json, which)
    else:
        _show_games(source, as_json, which)


def _show_games(strategy: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print each game. One in which a policy fails is shown up to the failure."""
    from sim.coach.replay import playbacks

    games = options.quietly(as_json, lambda: playbacks(strategy, **which))
    while playback := options.quietly(as_json, lambda: next(games, None)):
        _show_events(playback.events, f"played by {strategy}", which["seed"], as_json)
        if playback.failure:
            raise playback.failure


def _show_events(events: list[Event], whose: str, seed: object, as_json: bool) -> None:
    """Print one game, as a story or as a line of JSON for each event."""
    from sim.coach.replay_text import story

    if as_json:
        click.echo("\n".join(map(json.dumps, events)))
    else:
        click.echo(f"Game {events[0]['game']} of seed {seed}, {whose}\n{story(events)}\n")


def _show_reviews(strategy: str, judge: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print each game with its costliest decisions marked."""
    from sim.coach.replay import recorded_games
    from sim.coach.review import marked_games
    from sim.coach.review_text import costliest, lost_game
    from sim.output.text import paragraphs
    from sim.runner.commands import rule_options

    games = marked_games(options.quietly(as_json, lambda: recorded_games(strategy, **which)), judge)
    advise = ["advise", "--played-by", strategy, *rule_options(which["rules"])]
    advise += [] if judge == "learned" else ["--strategy", judge]
    while marked := options.quietly(as_json, lambda: next(games, None)):
        events, lost = marked
        _show_events(events, f"played by {strategy}", which["seed"], as_json)
        if not as_json:
            words = [*advise, "--seed", which["seed"], "--game", str(events[0]["game"])]
            click.echo(
                paragraphs(costliest(events, judge, parsing.command(*words)), lost_game(lost))
                + "\n"
            )


def _show_saved(source: Any, judge: str | None, as_json: bool, which: dict[str, Any]) -> None:
    """Print saved games. With a judge, several get only their reviews, and then the totals."""
    from sim.coach import game_review, saved_game
    from sim.coach.game_review_text import totals
    from sim.coach.replay import saved_files

    saved_game.refuse_other_deal(which["seed"], which["game"], which["rules"])
    files, is_several = saved_files(source), isinstance(source, list)
    games, reviews = [saved_game.load(file) for file in files], []
    its_judge = game_review.Judge(sim.strategy(judge)) if judge else None
    for file, saved in zip(files, games, strict=True):
        review = its_judge and its_judge.review(saved, file)
        if as_json or not review or not is_several:
            events = review.events if review else saved.game.events
            _show_events(events, f"saved in {file}", saved.game.seed, as_json)
        if review:
            reviews.append(review)
            click.echo(
                json.dumps({"event": "summary"} | review.facts) if as_json else f"{review}\n"
            )
    if reviews and is_several:
        found = game_review.totals([reviews[place] for place in game_review.distinct(games)])
        click.echo(json.dumps({"event": "totals"} | found) if as_json else totals(found))


def _print_decisions(source: Any, judge: str, which: dict[str, Any]) -> None:
    """Print the table of decisions as it is made."""
    from sim.coach.replay import recorded_games
    from sim.coach.review import tables
    from sim.output.csv_files import csv_bytes

    pieces = tables(options.quietly(True, lambda: recorded_games(source, **which)), judge)
    is_first = True
    while (piece := options.quietly(True, lambda: next(pieces, None))) is not None:
        click.echo(csv_bytes(piece, is_first).decode(), nl=False)
        is_first = False


def _show_partings(strategy: str, against: str, as_json: bool, which: dict[str, Any]) -> None:
    """Print where two strategies first choose differently in each game."""
    from sim.jobs.tables import records
    from sim.output.positions import parting

    for row in records(options.quietly(as_json, lambda: sim.diverge(strategy, against, **which))):
        click.echo(json.dumps({"event": "parting"} | row) if as_json else parting(row) + "\n")
