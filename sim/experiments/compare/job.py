"""Which is better, by how much, and how sure are we?"""

from dataclasses import replace
from typing import Any, Unpack

from sim import parsing
from sim.errors import InputError
from sim.experiments import contenders, verdicts
from sim.experiments.compare.explain import reason_tables, use_tables
from sim.experiments.grid import Factors, grid_tables, size
from sim.experiments.verdicts import DEFAULT_MARGIN, Judge
from sim.game.rules import Rules
from sim.jobs import inputs, tables
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import out, records, run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.plugins.resolve import DEFAULT_BASE, StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.commands import replay_command
from sim.runner.session import Session
from sim.stats.sequential import SMALLEST_MARGIN

COSTLY_GAMES = 20_000
UNTIL_DECIDED_GAMES = 100_000_000


def compare(
    *strategies: StrategyLike,
    vary: contenders.Vary = (),
    baseline: StrategyLike | None = None,
    explain: bool = False,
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
    the most that will be played. A `baseline` joins the contenders, and each is judged only against
    it. `explain` splits each difference from it, or from the leader, by slot and situation.

    Tables: those of `run` but convergence; pairs; with `vary` grid, effects, interactions and uses;
    with `explain` reasons and examples.
    """
    if until_decided and precision is not None:
        raise InputError("--until-decided and --precision are two ways to stop; choose one")
    default = COSTLY_GAMES if vary or explain else inputs.DEFAULT_GAMES
    default = UNTIL_DECIDED_GAMES if until_decided else default
    request: dict[str, Any] = {
        **inputs.length(games, precision, default),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules),
        "margin": parsing.fraction(
            DEFAULT_MARGIN if margin is None else margin, "the margin", SMALLEST_MARGIN
        ),
        "until_decided": until_decided,
        "per_game": per_game,
        "explain": explain,
        "baseline": None,
    }
    bases = contenders.resolve_all(strategies or [baseline or DEFAULT_BASE])
    request["strategies"], request["factors"] = contenders.varied(bases, vary)
    if baseline is not None:
        found = contenders.with_baseline(request["strategies"], request["factors"], baseline)
        request["strategies"], request["baseline"] = found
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
    baseline: int | None,
    explain: bool,
    **length: Any,
) -> Findings:
    """Play the contenders, judge each pair, and find a game that shows the best one's edge."""
    stage = inputs.stage([Cell(strategy, rules) for strategy in strategies], **length)
    judge = Judge(len(strategies), margin, until_decided, bool(factors), baseline)
    if until_decided:
        stage = replace(stage, is_settled=judge.is_decided, expected_games=judge.expected_games)
    totals = session.play(stage)
    cells = tables.measured_cells(stage, totals)
    found = tables.standard_tables(cells) | {"pairs": judge.pairs(cells)}
    if factors:
        found |= grid_tables(factors, cells[: size(factors)])
        found |= use_tables(session, cells, cells[baseline or 0])
    leader = int(totals.wins.argmax())
    best = strategies[leader]
    if explain:
        found |= reason_tables(session, cells[leader if baseline is None else baseline])
    facts = {"best": best.name, "margin": margin, "until_decided": until_decided, "replay": None}
    facts["baseline"] = None if baseline is None else strategies[baseline].name
    rivals = verdicts.against(found["pairs"], best.name).dropna(subset="game_only_b_won")
    if len(rivals) and not explain:
        rival = next(one for one in strategies if one.name == rivals.a.iloc[0])
        game = int(rivals.game_only_b_won.iloc[0])
        facts["replay"] = replay_command(best, rules, stage.seed, game, against=rival)
    return Findings(found, facts)


def as_json(result: Result) -> dict[str, Any]:
    """What `compare --json` prints."""
    extras = ("pairs", "effects", "interactions", "uses", "reasons", "examples")
    return {
        "strategies": run_objects(result),
        **{name: records(result.tables[name]) for name in extras if name in result.tables},
        **out(result),
    }
