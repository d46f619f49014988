"""Reads the arguments that several jobs share."""

import os
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from sim import rule_files, spelling
from sim.analysis import intervals
from sim.errors import InputError
from sim.game.rng import branch
from sim.game.rules import Rules
from sim.runner.chunk import Cell, Stage

RulesLike = Rules | Mapping[str, Any] | str | os.PathLike[str] | None
Number = int | float | str

DEFAULT_GAMES = 100_000
CHOSEN_SEEDS = 10**9  # short enough to type
FINEST_PRECISION = 1e-6


def rules(base: RulesLike = None, /, **settings: Any) -> Rules:
    """A rule set from presets, a TOML file or a mapping, with some settings changed."""
    if isinstance(base, str | os.PathLike):
        base = rule_files.read(os.fspath(base))
    found = base if isinstance(base, Rules) else Rules(**base or {})
    return found.replace(**settings) if settings else found


def seed(given: Number | None) -> int:
    return secrets.randbelow(CHOSEN_SEEDS) if given is None else spelling.seed(given)


def length(
    games: Number | None, precision: Number | None, default: int = DEFAULT_GAMES
) -> dict[str, Any]:
    """How long to play: a number of games, or until a precision is reached."""
    if precision is None:
        return {"games": default if games is None else spelling.games(games), "precision": None}
    if games is not None:
        raise InputError("give either a number of games or a precision, not both")
    wanted = spelling.fraction(precision, "the precision", FINEST_PRECISION, 0.5)
    return {"games": spelling.MAX_GAMES, "precision": wanted}


def stage(
    cells: Sequence[Cell], seed: int, games: int, precision: float | None, per_game: bool = False
) -> Stage:
    """A stage of a fixed length, or one that ends when every cell's interval is narrow enough."""
    if precision is None:
        return Stage(cells, seed, games, per_game)
    return Stage(
        cells,
        seed,
        games,
        per_game,
        is_settled=lambda totals: all(
            intervals.is_precise(wins, totals.games, precision) for wins in totals.wins
        ),
        expected_games=lambda totals: max(
            intervals.games_for(wins, totals.games, precision) for wins in totals.wins
        ),
    )


def private_seed(seed: int, number: int) -> int:
    """A seed for tuning or training, so that the games of the user's own seed stay unseen."""
    return branch(seed, -2 - number) & spelling.MAX_SEED
