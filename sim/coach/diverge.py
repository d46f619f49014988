"""Where do two strategies part, in the same game?"""

from typing import Any

import pandas as pd

from sim import parsing
from sim.game import formatting
from sim.game.box import DECISIONS
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, game_numbers
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import RecordedGame, record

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
    its_seed, games, its_rules = parsing.seed(seed), game_numbers(game), inputs.rules(rules)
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
    """The first position in which the choices differ, with both; empty if none does."""
    for ours, theirs in zip(first.decisions, second.decisions, strict=False):
        if ours.option != theirs.option:
            return formatting.position(ours.view) | {
                "a_choice": DECISIONS[ours.view.decision].describe(ours.choice),
                "b_choice": DECISIONS[ours.view.decision].describe(theirs.choice),
            }
    return {}
