"""What happened in that game?"""

from collections.abc import Iterable, Iterator

import pandas as pd

from sim import spelling
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.policy import resolve
from sim.runner.playback import Playback, play_back
from sim.runner.player import Player

MAX_REPLAYS = 1_000_000

GamesLike = int | str | Iterable[int]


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
    return pd.DataFrame(events).convert_dtypes()


def playbacks(
    strategy: resolve.StrategyLike, seed: Number, game: GamesLike, rules: RulesLike, interpret: bool
) -> Iterator[Playback]:
    its_seed, games = spelling.seed(seed), game_numbers(game)
    player = Player(resolve.strategy(strategy), inputs.rules(rules), interpret)
    return (play_back(player, its_seed, number) for number in games)


def game_numbers(games: GamesLike) -> list[int]:
    if isinstance(games, Iterable) and not isinstance(games, str):
        return [spelling.whole(game, "the game", 0, spelling.MAX_GAMES) for game in games]
    return spelling.numbers_in(str(games), "the game", spelling.MAX_GAMES, MAX_REPLAYS)
