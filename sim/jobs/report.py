"""Is this game balanced?"""

from typing import Any, Unpack

from sim import parsing
from sim.analysis.studies.plan import Plan, obstacle
from sim.analysis.studies.policy_grid import GRID_SLOTS
from sim.analysis.studies.study import ReportSpec
from sim.errors import InputError
from sim.game.rules import Rules
from sim.jobs import contenders, inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import out, records, run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.plugins import catalogue, resolve
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import rule_options, typed
from sim.runner.session import Session

RUNGS = ("random", "first-fit", "basic", "expert", "learned")
SLOWER_BY, SEVERAL_MODULES_SLOWER_BY = 6, 15
GAMES, QUICK_GAMES = 150_000, 10_000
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
    asked = contenders.resolve_all(strategies)
    for strategy in asked:
        if reason := obstacle(Cell(strategy, its_rules)):
            raise InputError(reason)
    rungs = [resolve.strategy(name) for name in RUNGS if name in catalogue.strategy_names()]
    most = QUICK_GRID_POLICIES if quick else GRID_POLICIES
    usual = (QUICK_GAMES if quick else GAMES) // _slowness(asked[0], its_rules)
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


def _slowness(subject: Strategy, rules: Rules) -> int:
    """The subject plays nearly every cell, so a slow one, or slow rules, get fewer games."""
    if len(rules.modules) > 1:
        return SEVERAL_MODULES_SLOWER_BY
    has_network = any(bound.networks for bound in subject.in_play(rules).values())
    return SLOWER_BY if has_network or rules.is_expanded else 1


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
    left_out = {rung.name: why for rung in rungs if (why := obstacle(Cell(rung, rules)))}
    built_in = [rung for rung in rungs if rung.name not in left_out]
    guests = [strategy for strategy in strategies if strategy not in built_in]
    ladder = contenders.numbered([*built_in, *guests])
    # A guest that bears a rung's name has just been numbered.
    subject = strategies[0] if strategies[0] in built_in else ladder[len(built_in)]
    spec = ReportSpec(subject, rules, ladder, built_in, policies, quick, _slowness(subject, rules))
    plan = Plan(spec, seed, games, left_out)
    session.progress.plan(plan.games, is_uneven=True)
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
    from sim.presentation.report import findings  # matplotlib is slow to import

    return {
        "subject": result.manifest["facts"]["subject"],
        "findings": findings(result.tables),
        "strategies": run_objects(result),
        "tables": {name: records(table) for name, table in result.tables.items()},
        **out(result),
    }
