"""How often does this strategy win, and how does it lose?"""

from typing import Any, Unpack

from sim.game.rules import Rules
from sim.jobs import inputs, tables
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import replay_command
from sim.runner.departures import NEVER
from sim.runner.session import Session


def run(
    strategy: resolve.StrategyLike = "expert",
    *,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Measure a strategy's win rate.

    Tables: summary, doors, nightmares, losses, convergence, and games with `per_game`.
    """
    request = {
        **inputs.length(games, precision),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules),
        "strategy": resolve.strategy(strategy),
        "per_game": per_game,
    }
    return perform("run", work, request, options)


def work(session: Session, strategy: Strategy, rules: Rules, **length: Any) -> Findings:
    """Play the one cell, and find a lost game to replay."""
    stage = inputs.stage([Cell(strategy, rules)], **length)
    totals = session.play(stage)
    cells = tables.measured_cells(stage, totals)
    found = tables.standard_tables(cells)
    found["convergence"] = tables.table_of(tables.convergence, cells)
    lost = int(totals.first_loss[0])
    replay = None if lost == NEVER else replay_command(strategy, rules, stage.seed, lost)
    return Findings(found, {"replay": replay})


def as_json(result: Result) -> dict[str, Any]:
    """What `run --json` prints."""
    return run_objects(result)[0]
