"""This module finds where a strategy first chooses otherwise than another, or than a saved game."""

from typing import Any

import pandas as pd

from sim import parsing
from sim.coach.replay import Source, recorded_games, saved_files
from sim.coach.rollouts import quiet_rollouts
from sim.errors import InputError
from sim.game import formatting
from sim.game.outcome import WON
from sim.game.state import choice_at
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import RecordedDecision, RecordedGame, record
from sim.stats import intervals

COLUMNS = ["game", "a", "b", "a_won", "b_won", "turn", "decision", "a_choice", "b_choice"]
COLUMNS += ["hand", "labyrinth", "run", "doors", "deck", "drawn", "seen", "top", "expansions"]
ROLL_OUT_COLUMNS = [
    "roll_outs",
    *(f"{side}_wins{end}" for side in "ab" for end in ("", "_low", "_high")),
]
ROLL_OUTS, SEARCHING_ROLL_OUTS = 1000, 100


def diverge(
    a: Source,
    b: resolve.StrategyLike,
    *,
    seed: Number | None = None,
    game: GamesLike = 0,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    interpret: bool = False,
) -> pd.DataFrame:
    """Return a row for each game, with the first position in which two strategies differ.

    `decision` is missing for a game in which they never do. `a` may be the files of saved games.
    The rows then also say how often `b` wins from there, after either choice, over fresh deals.
    """
    its_rules, rows = inputs.rules(rules, cards), []
    if saved_files(a):
        games, strategy = recorded_games(a, seed, game, its_rules, interpret), resolve.strategy(b)
        rows = [_from_saved(one, Player(strategy, one.rules, interpret)) for one in games]
        return pd.DataFrame(rows, columns=COLUMNS + ROLL_OUT_COLUMNS).convert_dtypes()
    if seed is None or isinstance(a, list | tuple):
        raise InputError("--against needs a saved game's .json file, or a strategy and its --seed")
    its_seed, numbers, pair = parsing.seed(seed), game_numbers(game), list[Any]([a, b])
    players = [Player(resolve.strategy(one), its_rules, interpret) for one in pair]
    for number in numbers:
        first, second = (record(player, its_seed, number) for player in players)
        row: dict[str, Any] = {"game": number}
        for side, player, recorded in zip("ab", players, (first, second), strict=True):
            row |= {side: player.strategy.name, f"{side}_won": recorded.playback.events[-1]["won"]}
        pairs = zip(first.decisions, second.decisions, strict=False)
        parted = (
            _parting(ours, theirs.choice) for ours, theirs in pairs if ours.option != theirs.option
        )
        rows.append(row | next(parted, {}))
    return pd.DataFrame(rows, columns=COLUMNS).convert_dtypes()


def _parting(decision: RecordedDecision, other_choice: int) -> dict[str, Any]:
    return formatting.position(decision.view) | {
        "a_choice": formatting.choice(decision.view, decision.choice),
        "b_choice": formatting.choice(decision.view, other_choice),
    }


def _from_saved(game: RecordedGame, player: Player) -> dict[str, Any]:
    """Return the row for a saved game. Nobody knows the order of a real deck, to play on with."""
    last = game.playback.events[-1:]
    row = {"game": game.number, "a": game.file, "b": player.strategy.name}
    row["a_won"] = row["b_won"] = last[0].get("won") if last else None
    for decision in (one for one in game.decisions if one.is_choice and one.option is not None):
        start = game.start_at(decision, player)
        option = player.suggest(game.seed, game.number, start)
        if (choice := choice_at(decision.view, option)) == decision.choice:
            continue
        row["b_won"] = None
        if not game.is_real:
            numbers = range(game.number, game.number + 1)
            played = player.play(game.seed, numbers, start.then(bytes([option])))
            row["b_won"] = bool(played.outcomes["ending"][0] == WON)
        games = SEARCHING_ROLL_OUTS if player.strategy.roll_outs() else ROLL_OUTS
        with quiet_rollouts(player, game.seed, games) as rollouts:
            answers = game.script[decision.place], option
            totals = rollouts.play([start.redealt().then(bytes([one])) for one in answers])
        for side, wins in zip("ab", totals.wins, strict=True):
            row |= intervals.wilson(int(wins), games).side_columns(f"{side}_wins")
        return row | _parting(decision, choice) | {"roll_outs": games}
    return row
