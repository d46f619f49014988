"""Where do two strategies part, in the same game?"""

from typing import Any

import pandas as pd

from sim import spelling
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, game_numbers
from sim.policy import resolve, words
from sim.runner.decisions import RecordedGame, record
from sim.runner.player import Player

COLUMNS = ["game", "a", "b", "a_won", "b_won", "turn", "decision", "a_choice", "b_choice"]
COLUMNS += ["hand", "labyrinth", "run", "doors", "deck", "drawn", "seen", "top", "expansions"]


def diverge(
    a: resolve.StrategyLike,
    b: resolve.StrategyLike,
    *,
    seed: inputs.Number,
    game: GamesLike = 0,
    rules: inputs.RulesLike = None,
    interpret: bool = False,
) -> pd.DataFrame:
    """A row for each game: the first position in which two strategies choose differently.

    `decision` is missing for a game in which they never do.
    """
    its_seed, games, its_rules = spelling.seed(seed), game_numbers(game), inputs.rules(rules)
    players = [Player(resolve.strategy(one), its_rules, interpret) for one in (a, b)]
    rows = []
    for number in games:
        first, second = (record(player, its_seed, number) for player in players)
        row: dict[str, Any] = {"game": number}
        for side, player, recorded in zip("ab", players, (first, second), strict=True):
            row |= {side: player.strategy.name, f"{side}_won": recorded.playback.events[-1]["won"]}
        rows.append(row | _parting(first, second))
    return pd.DataFrame(rows, columns=COLUMNS).convert_dtypes()


def _parting(first: RecordedGame, second: RecordedGame) -> dict[str, Any]:
    for ours, theirs in zip(first.moments, second.moments, strict=False):
        if ours.option != theirs.option:
            return words.position(ours.view) | {
                "a_choice": words.choice_words(ours.view.decision, ours.choice),
                "b_choice": words.choice_words(ours.view.decision, theirs.choice),
            }
    return {}
