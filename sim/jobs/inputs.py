"""Reading and checking the arguments that several verbs share."""

import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim import parsing, rule_files
from sim.cards import loading
from sim.cards.loading import CardSources as CardSources
from sim.errors import InputError, notices, quote
from sim.game.rules import Rules
from sim.network.weights import Weights
from sim.plugins import naming, resolve
from sim.plugins.strategy import Strategy
from sim.runner.adapting import Workshop, network_for
from sim.runner.chunk import Cell, Stage
from sim.stats import intervals

RulesLike = Rules | Mapping[str, Any] | str | os.PathLike[str] | None
Number = int | float | str
GamesLike = int | str | Iterable[int]

DEFAULT_GAMES = 100_000
CHOSEN_SEEDS = 10**9  # short enough to type
FINEST_PRECISION, ROUGH_PRECISION = 1e-6, 0.05
MAX_GENERATIONS = 10_000
MAX_REPLAYS = 1_000_000


def rules(base: RulesLike = None, /, cards: CardSources = None, **settings: Any) -> Rules:
    """Return a rule set from presets, a TOML file or a mapping, with some settings changed.

    `cards` adds a designer's own, from files or functions. Nothing else runs their code.
    """
    new = loading.load(cards)
    if isinstance(base, str | os.PathLike):
        found = rule_files.read(os.fspath(base), new)
    elif isinstance(base, Rules):
        found = base.with_cards(new) if new else base
    elif base is None or (isinstance(base, Mapping) and all(isinstance(key, str) for key in base)):
        found = Rules(new, **base or {})
    else:
        raise InputError(
            "rules must be presets such as 'glyphs+towers', a .toml file, a mapping of settings "
            f"or a Rules, not {quote(base)}"
        )
    return found.replace(**settings) if settings else found


def seed(given: Number | None) -> int:
    """Return the seed that was given, or else a random one that is short enough to type."""
    return secrets.randbelow(CHOSEN_SEEDS) if given is None else parsing.seed(given)


def length(
    games: Number | None, precision: Number | None, default: int = DEFAULT_GAMES
) -> dict[str, Any]:
    """Return the fields of a request that say how long to play: the games and the precision."""
    if precision is None:
        return {"games": default if games is None else parsing.games(games), "precision": None}
    if games is not None:
        raise InputError("give either a number of games or a precision, not both")
    wanted = tolerance(precision, "the precision", FINEST_PRECISION, 0.5)
    return {"games": parsing.MAX_GAMES, "precision": wanted}


def tolerance(given: Number, what: str, low: float, high: float = 1.0) -> float:
    """Return a precision or a margin, with a notice if it is so wide that a % may be missing."""
    wanted = parsing.fraction(given, what, low, high)
    if isinstance(given, str) and "%" not in given and wanted >= ROUGH_PRECISION:
        notices.warning(f"Note: {given} is ±{wanted:.0%}; for ±{given}%, write the % sign.")
    return wanted


def stage(
    cells: Sequence[Cell], seed: int, games: int, precision: float | None, per_game: bool = False
) -> Stage:
    """Return a stage of a fixed length, or one that ends once every interval is narrow enough."""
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


def generations(given: Number | None, default: int) -> int:
    """Return the number of generations of a search, as given or by default."""
    return parsing.whole(default if given is None else given, "generations", 1, MAX_GENERATIONS)


def game_numbers(games: GamesLike) -> list[int]:
    """Return the games that are meant by a number, a collection or text such as `0..999`."""
    if isinstance(games, Iterable) and not isinstance(games, str):
        return [parsing.whole(game, "the game", 0, parsing.MAX_GAMES) for game in games]
    return parsing.game_numbers(str(games), MAX_REPLAYS)


def weights_of(strategy: Strategy, rules: Rules, workshop: Workshop | None = None) -> Weights:
    """Return the network with which a strategy plays some rules, or refuse if it has none."""
    return network_for(resolve.networks_of(strategy), rules, workshop)


def strategies(given: Iterable[Any]) -> list[Strategy]:
    """Return the strategies that were given singly or in lists, or else the default one."""
    return naming.told_apart(map(resolve.strategy, flattened(given) or [resolve.DEFAULT_BASE]))


def flattened(given: Iterable[Any]) -> list[Any]:
    """Return as one list what was given singly or in lists."""
    return [one for item in given for one in (item if isinstance(item, list | tuple) else [item])]


def numbered(given: Iterable[Strategy]) -> list[Strategy]:
    """Return the strategies, with a number after each name that repeats an earlier one."""
    found = list(given)
    return list(map(Strategy.named, found, naming.distinct(one.name for one in found)))
