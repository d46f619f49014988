"""What `onirim replay` prints, in each of the command's modes."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sim import parsing
from sim.coach import game_review, replay, review, saved_game
from sim.coach.parting import diverge
from sim.coach.review_text import totals_text
from sim.game.modules import Event
from sim.jobs.tables import records
from sim.output.csv_files import csv_bytes
from sim.output.positions import parting
from sim.output.text import paragraphs
from sim.runner.commands import rule_options

# This holds the `seed`, `game`, `rules` and `interpret` that pick the games.
Selection = dict[str, Any]


def texts(
    sources: Sequence[str],
    against: str | None,
    judge: str | None,
    as_csv: bool,
    as_json: bool,
    which: Selection,
) -> Iterator[str]:
    """Yield the output piece by piece, as the games are played. A judge reviews each game."""
    source: Any = list(sources) if len(sources) > 1 else (*sources, "expert")[0]
    if against:
        yield from _differences(source, against, as_json, which)
    elif judge and as_csv:
        games = replay.recorded_games(source, **which)
        for number, table in enumerate(review.Judge(judge).tables(games)):
            yield csv_bytes(table, number == 0).decode()
    elif replay.saved_files(source):
        yield from _saved_games(source, judge, as_json, which)
    elif judge:
        yield from _reviewed_games(source, judge, as_json, which)
    else:
        for playback in replay.playbacks(source, **which):
            yield _game(playback.events, f"of seed {which['seed']}, played by {source}", as_json)
            if playback.failure:  # the game has been shown up to the policy's failure
                raise playback.failure


def _game(events: list[Event], whose: str, as_json: bool) -> str:
    """Write one game in words, or as a line of JSON for each event."""
    if as_json:
        return "\n".join(map(json.dumps, events))
    number = f" {events[0]['game']}" if whose.startswith("of seed") else ""
    return f"Game{number} {whose}\n{replay.story(events)}\n"


def _differences(
    strategy: replay.Source, against: str, as_json: bool, which: Selection
) -> Iterator[str]:
    """Yield the first position of each game in which two players choose differently."""
    for row in records(diverge(strategy, against, **which)):
        yield json.dumps({"event": "parting"} | row) if as_json else parting(row) + "\n"


def _reviewed_games(strategy: str, judge: str, as_json: bool, which: Selection) -> Iterator[str]:
    """Yield each of a strategy's games, with its costliest decisions marked."""
    games, its_judge = replay.recorded_games(strategy, **which), review.Judge(judge)
    advise = ["advise", "--played-by", strategy, *rule_options(which["rules"])]
    advise += [] if judge == "learned" else ["--strategy", judge]
    for game in games:
        table = its_judge.rate(game).table()
        events = review.marked_events(game, table)
        yield _game(events, f"of seed {which['seed']}, played by {strategy}", as_json)
        if not as_json:
            command = parsing.command(*advise, "--seed", which["seed"], "--game", str(game.number))
            costliest = review.costliest_text(events, judge, command)
            yield paragraphs(costliest, review.lost_game_text(review.where_lost(table))) + "\n"


def _saved_games(
    source: replay.Source, judge: str | None, as_json: bool, which: Selection
) -> Iterator[str]:
    """Yield saved games. With a judge, several games get only their reviews, and then totals."""
    saved_game.refuse_other_deal(which["seed"], which["game"], which["rules"])
    files, is_several = replay.saved_files(source), isinstance(source, list)
    games, reviews = [saved_game.load(file, which["rules"].cards) for file in files], []
    its_judge = review.Judge(judge) if judge else None
    for file, saved in zip(files, games, strict=True):
        found = its_judge and game_review.review_game(its_judge, saved, file)
        if as_json or not found or not is_several:
            events = found.events if found else saved.game.events
            deal = "at a real table" if saved.recorded.is_real else f"of seed {saved.game.seed}"
            yield _game(events, f"{deal}, saved in {file}", as_json)
        if found:
            reviews.append(found)
            yield json.dumps({"event": "summary"} | found.facts) if as_json else f"{found}\n"
    if reviews and is_several:
        sums = game_review.totals([reviews[place] for place in game_review.distinct(games)])
        yield json.dumps({"event": "totals"} | sums) if as_json else totals_text(sums)
