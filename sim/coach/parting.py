"""Where a strategy chooses otherwise than another, or than a saved game: first, and most dearly."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from sim import parsing
from sim.coach.evaluation import Evaluation, is_clear
from sim.coach.evaluator import Evaluator, on_every_core
from sim.coach.questions import Move, is_forced, is_pass
from sim.coach.replay import Source, recorded_games, saved_files
from sim.compiler import lowest_bit
from sim.errors import InputError
from sim.game import formatting
from sim.game.cards import PASS
from sim.game.outcome import WON
from sim.game.state import choice_at
from sim.jobs import inputs
from sim.jobs.inputs import GamesLike, Number, RulesLike, game_numbers
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.recording import RecordedDecision, RecordedGame, record

COLUMNS = ["game", "a", "b", "a_won", "b_won", "turn", "decision", "a_choice", "b_choice"]
COLUMNS += ["hand", "labyrinth", "run", "doors", "deck", "drawn", "seen", "top", "expansions"]
ROLL_OUT_COLUMNS = [
    "roll_outs",
    *(f"{side}_wins{end}" for side in "ab" for end in ("", "_low", "_high")),
]
# The roll-outs of each choice, for a strategy that is not `learned`.
ROLL_OUTS, SEARCHING_ROLL_OUTS = 1000, 100
SCREENING_EFFORT = 4.0  # in hints, for all of a game's differences together
FINALISTS = 2  # that are measured again, since the screening's leader is also its luckiest


class Difference(NamedTuple):
    """A decision of a game, and the other option that a player takes there."""

    game: RecordedGame
    decision: RecordedDecision
    option: int

    def evaluate(
        self, evaluator: Evaluator, effort: float = 1.0, games: int | None = None
    ) -> Evaluation:
        """Evaluate the move that was made, and then the player's."""
        view, player = self.decision.view, evaluator.player
        options = self.game.script[self.decision.place], self.option
        moves = [Move(view, choice_at(view, option), bytes([option])) for option in options]
        start = self.game.start_at(self.decision, player)
        if games is None and not evaluator.knows_network:
            usual = SEARCHING_ROLL_OUTS if player.strategy.roll_outs() else ROLL_OUTS
            games = max(round(usual * effort), 1)
        return evaluator.evaluate(start, moves, games=games, effort=effort)

    def described(self, player: Player | None = None) -> dict[str, Any]:
        """Return the position and both choices. Given the player, its pass names its discard."""
        view, choices = self.decision.view, {}
        for side, option in (("a", self.game.script[self.decision.place]), ("b", self.option)):
            asked, choice = view, choice_at(view, option)
            if player and side == "b" and is_pass(view, choice):
                asked, start = view.after(PASS), self.game.start_at(self.decision, player)
                choice = lowest_bit(asked.choices)
                if not is_forced(asked):
                    choice = player.suggest(0, 0, start.then(bytes([PASS])))
            choices[f"{side}_choice"] = formatting.choice(asked, choice)
        return formatting.position(view) | choices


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
    For saved games and for a single game, `costliest` has the difference that cost `a` most.
    """
    its_rules, rows = inputs.rules(rules, cards), []
    if saved_files(a):
        games, strategy = recorded_games(a, seed, game, its_rules, interpret), resolve.strategy(b)
        rows = [_from_saved(one, Player(strategy, one.rules, interpret)) for one in games]
        return pd.DataFrame(
            rows, columns=[*COLUMNS, *ROLL_OUT_COLUMNS, "costliest"]
        ).convert_dtypes()
    if seed is None or isinstance(a, list | tuple):
        raise InputError("--against needs a saved game's .json file, or a strategy and its --seed")
    its_seed, numbers, pair = parsing.seed(seed), game_numbers(game), list[Any]([a, b])
    players = [Player(resolve.strategy(one), its_rules, interpret) for one in pair]
    for number in numbers:
        first, second = (record(player, its_seed, number) for player in players)
        row: dict[str, Any] = {"game": number}
        for side, player, recorded in zip("ab", players, (first, second), strict=True):
            row |= {side: player.strategy.name, f"{side}_won": recorded.playback.events[-1]["won"]}
        for ours, option in zip(first.decisions, second.script, strict=False):
            if ours.option != option:
                row |= Difference(first, ours, option).described()
                break
        if len(numbers) == 1:
            with on_every_core(players[1], its_seed) as evaluator:
                row["costliest"] = _costliest(list(_differences(first, players[1])), evaluator)
        rows.append(row)
    return pd.DataFrame(rows, columns=[*COLUMNS, "costliest"]).convert_dtypes()


def _differences(game: RecordedGame, player: Player) -> Iterator[Difference]:
    for decision in (one for one in game.decisions if one.is_choice and one.option is not None):
        option = player.suggest(game.seed, game.number, game.start_at(decision, player))
        if choice_at(decision.view, option) != decision.choice:
            yield Difference(game, decision, option)


def _from_saved(game: RecordedGame, player: Player) -> dict[str, Any]:
    """Return the row for a saved game. Nobody knows the order of a real deck, to play on with."""
    last = game.playback.events[-1:]
    row = {"game": game.number, "a": game.file, "b": player.strategy.name}
    row["a_won"] = row["b_won"] = last[0].get("won") if last else None
    differences = list(_differences(game, player))
    if not differences:
        return row
    first, row["b_won"] = differences[0], None
    if not game.is_real:
        start = game.start_at(first.decision, player).then(bytes([first.option]))
        played = player.play(game.seed, range(game.number, game.number + 1), start)
        row["b_won"] = bool(played.outcomes["ending"][0] == WON)
    with on_every_core(player, game.seed) as evaluator:
        row |= first.described() | _chances(first.evaluate(evaluator))
        return row | {"costliest": _costliest(differences, evaluator)}


def _chances(found: Evaluation) -> dict[str, Any]:
    sides = found.chance(0).side_columns("a_wins") | found.chance(1).side_columns("b_wins")
    return {"roll_outs": max(map(len, found.won)), **sides}


def _costliest(differences: list[Difference], evaluator: Evaluator) -> dict[str, Any] | None:
    """Return the difference at which the game's own choice loses most, if any clearly loses."""
    effort = min(SCREENING_EFFORT / max(len(differences), 1), 1.0)
    # By the low end of its interval, so that a rough figure does not crowd out a sure one.
    screened = sorted(
        differences, key=lambda one: -one.evaluate(evaluator, effort).gap(1, 0).ci_low
    )
    finals = [(one, one.evaluate(evaluator)) for one in screened[:FINALISTS]]
    clear = [(one, found) for one, found in finals if is_clear(found.gap(1, 0))]
    if not clear:
        return None
    worst, found = max(clear, key=lambda final: final[1].gap(1, 0).value)
    return (
        worst.described(evaluator.player) | _chances(found) | found.gap(1, 0).side_columns("cost")
    )
