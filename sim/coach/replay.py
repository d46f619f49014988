"""Games replayed as tables of events, and told in words."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pandas as pd

from sim import parsing
from sim.coach import saved_game
from sim.coach.event_table import event_table, played_events, saved_events
from sim.errors import InputError, notices
from sim.files import real_path
from sim.game.box import BY_NAME, EVENT_KINDS
from sim.game.modules import Decision, Event, EventKind
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.output import text
from sim.output.text import counted
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import Playback, RecordedGame, play_back, scripts
from sim.runner.threads import worker_count

# Games come from a strategy, or from the files of one or more saved games.
Source = resolve.StrategyLike | Sequence[str | os.PathLike[str]]

LOOKED_AT = {"top": "at the top, next card first", "bottom": "at the bottom, lowest card last"}

# These are the events that one sentence tells, by name.
ONE_SENTENCE_EVENTS = {kind.name: kind for kind in EVENT_KINDS.values()} | {
    name: EventKind(name, sentence, lambda *_: {}, listed)
    for name, sentence, listed in (
        ("draw", "draws {card}", "card"),
        ("play", "plays {card}", ""),
        ("discard", "discards {card}", ""),
        ("spend", "spends the {card}", ""),
        ("door", "gains the {card} {how}", ""),
        ("shuffle", "shuffles", ""),
    )
}


def replay(
    strategy: Source = "expert",
    *,
    seed: Number | None = None,
    game: GamesLike = 0,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    interpret: bool = False,
) -> pd.DataFrame:
    """Return the events of a strategy's games, or of saved games' files. Games count from 0."""
    its_rules = inputs.rules(rules, cards)
    if saved_files(strategy):
        saved = recorded_games(strategy, seed, game, its_rules, interpret)
        return event_table(saved_events(one) for one in saved)
    player, its_seed, games = seeded(strategy, seed, game, its_rules, interpret)
    return event_table(played_events(player, its_seed, games, worker_count(None)))


def playbacks(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[Playback]:
    """Yield the record of each game asked for, which is played only when it is reached."""
    if saved_files(strategy):
        return (one.playback for one in recorded_games(strategy, seed, game, rules, interpret))
    player, its_seed, games = seeded(strategy, seed, game, rules, interpret)
    return (play_back(player, its_seed, number) for number in games)


def recorded_games(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[RecordedGame]:
    """Yield each game asked for. Files are read first, so that a bad one is refused at once."""
    if files := saved_files(strategy):
        saved_game.refuse_other_deal(seed, game, rules)
        loaded = ((saved_game.load(file, inputs.rules(rules).cards), file) for file in files)
        return iter([replace(saved.recorded, file=str(file)) for saved, file in loaded])
    player, its_seed, games = seeded(strategy, seed, game, rules, interpret)
    played = zip(games, scripts(player, its_seed, games), strict=True)
    return (RecordedGame(player.rules, its_seed, number, script) for number, script in played)


def saved_files(source: Source | None) -> list[Path]:
    """List the saved games that are named, each once. A strategy names none."""
    if not isinstance(source, list | tuple):
        is_file = isinstance(source, str | os.PathLike) and saved_game.is_saved_game_name(source)
        return [Path(str(source)).expanduser()] if is_file else []
    for one in source:
        if not (isinstance(one, str | os.PathLike) and saved_game.is_saved_game_name(one)):
            raise InputError(f"{one} is not a saved game; the name of one ends in .json")
    by_file: dict[Path, Path] = {}
    for path in (Path(one).expanduser() for one in source):
        by_file.setdefault(real_path(path), path)
    return list(by_file.values())


def seeded(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> tuple[Player, int, list[int]]:
    if seed is None or (isinstance(strategy, Sequence) and not isinstance(strategy, str)):
        raise InputError("give the --seed of a strategy's run, or name a saved game's .json file")
    its_seed, games = parsing.seed(seed), game_numbers(game)
    player = Player(resolve.strategy(strategy), inputs.rules(rules), interpret)
    if player.strategy.borrows(player.rules):
        notices.warning(f"Note: {text.borrowing([player.strategy.name])}")
    return player, its_seed, games


def story(events: Iterable[Event]) -> str:
    """Write a heading for each turn, and under it what happened."""
    lines = []
    for turn, its_events in groupby(events, key=lambda event: event["turn"]):
        first, *rest = its_events
        lines += [_heading(turn, first), *happenings([first, *rest])]
    return "\n".join(lines)


def happenings(events: list[Event]) -> list[str]:
    """Return the lines that tell some events."""
    runs = groupby(_with_copies(events), key=_kind)
    return [line for (kind, decision), run in runs for line in _lines(kind, decision, list(run))]


def _kind(event: Event) -> tuple[str, str]:
    """Return what an event is and, for a choice, which decision it answers."""
    return event["event"], event.get("decision", "")


def _with_copies(events: list[Event]) -> list[Event]:
    """Merge the choice of a copy into its play or discard, unless it may be a trade's."""
    merged: list[Event] = []
    for event in events:
        before = [_kind(earlier)[1] for earlier in merged[-2:]]
        is_action = event["event"] in ("play", "discard")
        if is_action and before[-1:] == ["which copy"] and "trade: take" not in before:
            copy = merged[-1]["choice"].replace("stored", "stored; spends the treasure keeper")
            merged[-1] = {**event, "card": f"{event['card']} ({copy})"}
        else:
            merged.append(event)
    return merged


def _lines(kind: str, decision: str, run: list[Event]) -> list[str]:
    """Return the lines that tell consecutive events of one kind."""
    if kind == "choice":
        return [f"  {one}" for one in _choices(BY_NAME[decision], [one["choice"] for one in run])]
    if kind not in ONE_SENTENCE_EVENTS:
        return [_line(event) for event in run]
    if field := ONE_SENTENCE_EVENTS[kind].listed:
        run = [run[0] | {field: text.cards(event[field] for event in run)}]
    return [
        f"  {ONE_SENTENCE_EVENTS[kind].sentence.format(**event, how=_door_source(event))}"
        for event in run
    ]


def _choices(decision: Decision, choices: list[str]) -> list[str]:
    """Tell the choices of one decision that is made several times in a row, or once."""
    if decision.name == "draft" and len(choices) > 2:
        return [
            f"player {player + 1} drafts {text.cards(choices[player::2])}" for player in range(2)
        ]
    told = [text.cards(choices)] if decision.is_listed else choices
    return [decision.sentences.get(one, decision.sentence).format(one) for one in told]


def _heading(turn: int, first: Event) -> str:
    """Return the line that opens a turn, with the Doors, deck and hand at its start."""
    if turn == 0:
        return "Set-up"
    held = f"{counted(first['doors'], 'Door')}, deck {first['deck']}"
    whose = f", player {first['player']}" if "player" in first else ""
    shared = f" (shared: {text.cards(first['shared'])})" if "shared" in first else ""
    return f"Turn {turn}{whose} ({held}): {text.cards(first['hand'])}{shared}"


def _line(event: Event) -> str:
    """Tell one event in words. An event of no other kind is the end of the game."""
    match event["event"]:
        case "prophecy":
            return (
                f"  Prophecy: sees {text.cards(event['seen'])}\n"
                f"    discards {event['discarded'] or 'nothing'}\n"
                f"    puts back {text.cards(event['order'])}"
            )
        case "look":
            end = LOOKED_AT[event["source"]] if event["seen"][1:] else f"at the {event['source']}"
            return f"  sees {end}: {text.cards(event['seen'])}"
        case "nightmare":
            debt = "for the charge" if "charge" in event else "the Nightmare"
            return f"  pays {debt} {_penalty(event)}"
        case "review":
            return (
                f"  ?? {event['choice']} costs {event['cost'] * 100:.1f} points; "
                f"better: {event['best']} (#{event['cost_rank']})"
            )
    return ending(event)


def ending(event: Event) -> str:
    """Return the end of a game in words."""
    result = "Won" if event["won"] else f"Lost ({event['ending']})"
    return (
        f"{result} with {counted(event['doors'], 'Door')} after {counted(event['turns'], 'turn')}."
    )


def _door_source(event: Event) -> str:
    """Return what brought a Door, as in "by series" or "with the red key"."""
    return f"with the {event['key']}" if "key" in event else f"by {event.get('by')}"


def _penalty(event: Event) -> str:
    """Return how a Nightmare was paid, as in "with the whole hand"."""
    if event["penalty"] == "reveal":
        return f"by revealing {text.cards(event['revealed'])}"
    return f"with the {event.get('card', 'whole hand')}"
