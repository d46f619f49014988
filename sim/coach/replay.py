"""What happened in that game?"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from sim import parsing
from sim.coach import saved_game
from sim.errors import InputError
from sim.files import real_path
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import Playback, RecordedGame, play_back, scripts

# A strategy; or the file of a saved game, or several.
Source = resolve.StrategyLike | Sequence[str | os.PathLike[str]]

COLUMNS = ["game", "event", "turn", "card", "seen", "discarded", "order", "by", "key", "penalty"]
COLUMNS += ["revealed", "charge", "decision", "choice", "premonition", "catcher"]
COLUMNS += ["hand", "doors", "deck", "player", "won", "turns", "ending", "shared", "file"]


def replay(
    strategy: Source = "expert",
    *,
    seed: Number | None = None,
    game: GamesLike = 0,
    rules: RulesLike = None,
    interpret: bool = False,
) -> pd.DataFrame:
    """The events of a strategy's games, or of saved games' files. Games count from 0."""
    events = []
    for playback in playbacks(strategy, seed, game, rules, interpret):
        if playback.failure:
            raise playback.failure
        events += playback.events
    return pd.DataFrame(events, columns=COLUMNS).convert_dtypes()


def playbacks(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[Playback]:
    """The record of each game asked for, played only when it is reached."""
    if saved_files(strategy):
        return (one.playback for one in recorded_games(strategy, seed, game, rules, interpret))
    player, its_seed, games = _seeded(strategy, seed, game, rules, interpret)
    return (play_back(player, its_seed, number) for number in games)


def recorded_games(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[RecordedGame]:
    """Each game asked for. Files are all read first, so that a bad one is refused at once."""
    if files := saved_files(strategy):
        saved_game.refuse_other_deal(seed, game, rules)
        return iter([replace(saved_game.load(file).recorded, file=str(file)) for file in files])
    player, its_seed, games = _seeded(strategy, seed, game, rules, interpret)
    played = zip(games, scripts(player, its_seed, games), strict=True)
    return (RecordedGame(player.rules, its_seed, number, script) for number, script in played)


def saved_files(source: Source | None) -> list[Path]:
    """The saved games that are named, each once; none, if a strategy is."""
    if not isinstance(source, list | tuple):
        is_file = isinstance(source, str | os.PathLike) and saved_game.is_its_name(source)
        return [Path(str(source)).expanduser()] if is_file else []
    for stray in (one for one in source if not saved_game.is_its_name(one)):
        raise InputError(f"{stray} is not a saved game; the name of one ends in .json")
    by_file: dict[Path, Path] = {}
    for path in (Path(one).expanduser() for one in source):
        by_file.setdefault(real_path(path), path)
    return list(by_file.values())


def _seeded(
    strategy: Source, seed: Number | None, game: GamesLike, rules: RulesLike, interpret: bool
) -> tuple[Player, int, list[int]]:
    if seed is None or (isinstance(strategy, Sequence) and not isinstance(strategy, str)):
        raise InputError("give the --seed of a strategy's run, or name a saved game's .json file")
    its_seed, games = parsing.seed(seed), game_numbers(game)
    return Player(resolve.strategy(strategy), inputs.rules(rules), interpret), its_seed, games
