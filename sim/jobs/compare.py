"""Which is better, by how much, and how sure are we?"""

from dataclasses import replace
from typing import Any, Unpack

from sim import parsing
from sim.analysis import tables, verdicts
from sim.analysis.grid import Factors, grid_tables
from sim.analysis.sequential import SMALLEST_MARGIN
from sim.analysis.verdicts import DEFAULT_MARGIN, Judge
from sim.errors import InputError
from sim.game.rules import Rules
from sim.jobs import contenders, inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import out, records, run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import replay_command
from sim.runner.session import Session

GRID_GAMES = 20_000
UNTIL_DECIDED_GAMES = 100_000_000


def compare(
    *strategies: StrategyLike,
    vary: contenders.Vary = (),
    until_decided: bool = False,
    margin: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play several strategies on the same games, and judge every pair.

    `vary` lists slots or parameters, or maps each to its values. With `until_decided`, `games` is
    the most that will be played.

    Tables: those of `run` but convergence; pairs; and with `vary` grid, effects, interactions.
    """
    if until_decided and precision is not None:
        raise InputError("--until-decided and --precision are two ways to stop; choose one")
    default = UNTIL_DECIDED_GAMES if until_decided else GRID_GAMES if vary else inputs.DEFAULT_GAMES
    request: dict[str, Any] = {
        **inputs.length(games, precision, default),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules),
        "margin": parsing.fraction(
            DEFAULT_MARGIN if margin is None else margin, "the margin", SMALLEST_MARGIN
        ),
        "until_decided": until_decided,
        "per_game": per_game,
    }
    bases = contenders.resolve_all(strategies)
    request["strategies"], request["factors"] = contenders.varied(bases, vary)
    if len(request["strategies"]) < 2:
        raise InputError("compare needs two contenders: name another strategy, or add --vary SLOT")
    return perform("compare", work, request, options)


def work(
    session: Session,
    strategies: list[Strategy],
    factors: Factors,
    rules: Rules,
    margin: float,
    until_decided: bool,
    **length: Any,
) -> Findings:
    """Play the contenders, judge each pair, and find a game that shows the best one's edge."""
    stage = inputs.stage([Cell(strategy, rules) for strategy in strategies], **length)
    judge = Judge(len(strategies), margin, anytime=until_decided, leader_only=bool(factors))
    if until_decided:
        stage = replace(stage, is_settled=judge.is_decided, expected_games=judge.expected_games)
    totals = session.play(stage)
    cells = tables.measured_cells(stage, totals)
    found = tables.standard_tables(cells) | {"pairs": judge.pairs(cells)}
    if factors:
        found |= grid_tables(factors, cells)
    best = strategies[int(totals.wins.argmax())]
    facts = {"best": best.name, "margin": margin, "until_decided": until_decided, "replay": None}
    rivals = verdicts.against(found["pairs"], best.name).dropna(subset="game_only_b_won")
    if len(rivals):
        rival = next(one for one in strategies if one.name == rivals.a.iloc[0])
        game = int(rivals.game_only_b_won.iloc[0])
        facts["replay"] = replay_command(best, rules, stage.seed, game, against=rival)
    return Findings(found, facts)


def as_json(result: Result) -> dict[str, Any]:
    """What `compare --json` prints."""
    extras = (name for name in ("pairs", "effects", "interactions") if name in result.tables)
    return {
        "strategies": run_objects(result),
        **{name: records(result.tables[name]) for name in extras},
        **out(result),
    }
