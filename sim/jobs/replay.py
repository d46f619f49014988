"""What happened in that game?"""

from collections.abc import Iterator

import pandas as pd

from sim import parsing
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.plugins import resolve
from sim.runner.playback import Playback, play_back
from sim.runner.player import Player

COLUMNS = ["game", "event", "turn", "card", "seen", "discarded", "order", "by", "key", "penalty"]
COLUMNS += ["revealed", "charge", "decision", "choice", "premonition", "catcher"]
COLUMNS += ["hand", "doors", "deck", "player", "won", "turns", "ending"]


def replay(
    strategy: resolve.StrategyLike = "expert",
    *,
    seed: Number,
    game: GamesLike = 0,
    rules: RulesLike = None,
    interpret: bool = False,
) -> pd.DataFrame:
    """The events of one game or several, a row for each. Games count from 0."""
    events = []
    for playback in playbacks(strategy, seed, game, rules, interpret):
        if playback.failure:
            raise playback.failure
        events += playback.events
    return pd.DataFrame(events, columns=COLUMNS).convert_dtypes()


def playbacks(
    strategy: resolve.StrategyLike, seed: Number, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[Playback]:
    """The record of each game asked for, played only when it is reached."""
    its_seed, games = parsing.seed(seed), game_numbers(game)
    player = Player(resolve.strategy(strategy), inputs.rules(rules), interpret)
    return (play_back(player, its_seed, number) for number in games)
