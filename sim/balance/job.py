"""Is this game balanced?"""

from typing import Any, Unpack

from sim import parsing
from sim.balance.optional_tables import OPTIONAL_TABLES as OPTIONAL_TABLES
from sim.balance.sections import findings, headlines
from sim.balance.sections import page as page
from sim.balance.sections import plots as plots
from sim.balance.sections import summary as summary
from sim.balance.studies.levels import slowness
from sim.balance.studies.plan import Plan, obstacle
from sim.balance.studies.policy_grid import GRID_SLOTS
from sim.balance.studies.study import ReportSpec
from sim.errors import InputError
from sim.game.rules import Rules
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result, out, run_objects
from sim.jobs.tables import records
from sim.plugins import catalogue, resolve
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import rule_options, typed
from sim.runner.session import Session

RUNGS = ("random", "first-fit", "basic", "tabletop", "expert", "learned")
GAMES, QUICK_GAMES = 80_000, 5000
GRID_POLICIES, QUICK_GRID_POLICIES = 7, 4  # for each slot, beside the subject's own


def report(
    *strategies: StrategyLike,
    quick: bool = False,
    games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    **options: Unpack[Options],
) -> Result:
    """Study the balance of a rule set. `result.html()` is the page.

    The first strategy is the subject of the detailed studies, and all join the skill ladder.
    See docs/report.md for the tables.
    """
    its_rules = inputs.rules(rules)
    asked = inputs.strategies(strategies)
    for strategy in asked:
        if reason := obstacle(Cell(strategy, its_rules)):
            raise InputError(reason)
    rungs = [resolve.strategy(name) for name in RUNGS]
    most = QUICK_GRID_POLICIES if quick else GRID_POLICIES
    usual = -(-(QUICK_GAMES if quick else GAMES) // slowness(asked[0], its_rules))
    request = {
        "games": inputs.length(games, None, usual)["games"],
        "seed": inputs.seed(seed),
        "rules": its_rules,
        "strategies": asked,
        "rungs": rungs,
        "policies": {slot: list(catalogue.library(slot))[:most] for slot in GRID_SLOTS},
        "quick": quick,
    }
    return perform("report", work, request, options)


def work(
    session: Session,
    strategies: list[Strategy],
    rungs: list[Strategy],
    policies: dict[str, list[str]],
    rules: Rules,
    quick: bool,
    seed: int,
    games: int,
) -> Findings:
    """Play every study's trials, and gather their tables."""
    by_content = {(rung.name, rung.fingerprint()): rung for rung in rungs}
    asked = [by_content.get((one.name, one.fingerprint()), one) for one in strategies]
    guests = [strategy for strategy in asked if strategy not in rungs]
    ladder = inputs.numbered([*rungs, *guests])
    # A guest that bears a rung's name has just been numbered.
    subject = asked[0] if asked[0] in rungs else ladder[len(rungs)]
    spec = ReportSpec(subject, rules, ladder, rungs, policies, quick, slowness(subject, rules))
    plan = Plan(spec, seed, games)
    session.plan_by_time(list(plan.stages.values()))
    totals = {kind: session.play(stage, kind.note) for kind, stage in plan.stages.items()}
    tables, claims = plan.tables(totals)
    facts = {
        "subject": subject.name,
        "claims": claims,
        "games_played": plan.games,
        "reproduce": _command(strategies, rules, quick, seed, games),
    }
    return Findings(tables, facts)


def _command(strategies: list[Strategy], rules: Rules, quick: bool, seed: int, games: int) -> str:
    """The command, or failing that the Python call, that makes this report again."""
    # A command line can neither hold a notebook's function nor rename a strategy.
    if not all(
        one.spec and one.name.startswith(resolve.strategy(one.spec).name) for one in strategies
    ):
        return f"sim.report(*strategies, {quick=}, {games=}, {seed=}, rules=sim.{rules!r})"
    named = [word for strategy in strategies for word in ("--strategy", typed(strategy))]
    size = [*(["--quick"] if quick else []), "-n", str(games), "--seed", str(seed)]
    return parsing.command("report", *named, *size, *rule_options(rules))


def as_json(result: Result) -> dict[str, Any]:
    """What `report --json` prints."""
    return {
        "subject": result.manifest["facts"]["subject"],
        "headlines": headlines(result.tables),
        "findings": findings(result.tables),
        "strategies": run_objects(result),
        "tables": {name: records(table) for name, table in result.tables.items()},
        **out(result),
    }
