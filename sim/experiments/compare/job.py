"""A `compare` job: its request, its games and what its result offers."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Unpack

from sim import parsing
from sim.errors import InputError
from sim.experiments import verdicts
from sim.experiments.compare import grid
from sim.experiments.compare.explain import EXAMPLES, USES, reason_tables, use_tables
from sim.experiments.compare.page import page as page
from sim.experiments.compare.summary import summary as summary
from sim.experiments.skill import NEAR_BEST
from sim.experiments.verdicts import DEFAULT_MARGIN, PairwiseTest
from sim.game.box import SLOTS
from sim.game.rules import Rules
from sim.jobs import inputs, reproducing
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import PlotMakers, Result, out, run_objects
from sim.jobs.tables import (
    Tables,
    measured_cells,
    records,
    standard_tables,
    typed_table,
)
from sim.output.set_up import set_up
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
    vary: grid.Vary = (),
    baseline: StrategyLike | None = None,
    explain: bool = False,
    until_decided: bool = False,
    margin: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play several strategies on the same games, and judge every pair.

    `vary` lists slots or parameters, or maps each to its values. With `until_decided`, `games` is
    the most that will be played. A `baseline` joins the contenders, and each is judged only against
    it. `explain` splits each difference from it, or from the leader, by slot and situation.

    The tables are pairs and those of `run` except convergence. `vary` adds grid, effects,
    interactions and uses, and `explain` adds reasons and examples.
    """
    if until_decided and precision is not None:
        raise InputError("--until-decided and --precision are two ways to stop; choose one")
    default = COSTLY_GAMES if vary or explain else inputs.DEFAULT_GAMES
    default = UNTIL_DECIDED_GAMES if until_decided else default
    request: dict[str, Any] = {
        **inputs.length(games, precision, default),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules, cards),
        "margin": inputs.tolerance(
            DEFAULT_MARGIN if margin is None else margin, "the margin", SMALLEST_MARGIN
        ),
        "until_decided": until_decided,
        "per_game": per_game,
        "explain": explain,
        "baseline": None,
    }
    vary = grid.read(vary)
    bases = inputs.strategies(strategies or [baseline or _usual_base(vary)])
    request["strategies"], request["factors"] = grid.varied(bases, vary)
    if baseline is not None:
        found = grid.with_baseline(request["strategies"], request["factors"], baseline)
        request["strategies"], request["baseline"] = found
    if len(request["strategies"]) < 2:
        raise InputError("compare needs two contenders: name another strategy, or add --vary SLOT")
    again = reproducing.line(
        "compare",
        inputs.flattened(strategies),
        request["rules"],
        vary=vary,
        baseline=baseline,
        explain=explain,
        until_decided=until_decided,
        margin=None if margin is None else parsing.percentage(request["margin"]),
        per_game=per_game,
        **reproducing.length(request),
    )
    return perform("compare", work, request, options, reproduce=again)


def _usual_base(varied: Collection[str]) -> str:
    """Return who plays if no strategy is named. `expert` makes too few Prophecies to judge them."""
    return NEAR_BEST if "prophecy" in varied and set(varied) <= set(SLOTS) else DEFAULT_BASE


def work(
    session: Session,
    strategies: list[Strategy],
    factors: grid.Factors,
    rules: Rules,
    margin: float,
    until_decided: bool,
    baseline: int | None,
    explain: bool,
    **length: Any,
) -> Findings:
    """Play the contenders, judge each pair, and find a game that shows the best one's edge."""
    stage = inputs.stage([Cell(strategy, rules) for strategy in strategies], **length)
    test = PairwiseTest(len(strategies), margin, until_decided, bool(factors), baseline)
    if until_decided:
        stage = replace(stage, is_settled=test.is_decided, expected_games=test.expected_games)
    totals = session.play(stage)
    cells = measured_cells(stage, totals)
    found = standard_tables(cells) | {"pairs": test.pairs(cells)}
    if factors:
        found |= grid.grid_tables(factors, cells[: grid.size(factors)])
        found |= use_tables(session, cells, cells[baseline or 0])
    leader = int(totals.wins.argmax())
    best = strategies[leader]
    if explain:
        found |= reason_tables(session, cells[leader if baseline is None else baseline])
    facts: dict[str, Any] = {
        "best": best.name,
        "margin": margin,
        "until_decided": until_decided,
        "replay": None,
    }
    facts["baseline"] = None if baseline is None else strategies[baseline].name
    facts["set_ups"] = [set_up(rules)] if rules.changes() else []
    rivals = verdicts.against(found["pairs"], best.name).dropna(subset="game_only_b_won")
    if len(rivals) and not explain:
        rival = next(one for one in strategies if one.name == rivals.a.iloc[0])
        game = int(rivals.game_only_b_won.iloc[0])
        facts["replay"] = replay_command(best, rules, stage.seed, game, against=rival)
    return Findings(found, facts)


def as_json(result: Result) -> dict[str, Any]:
    """Return what `compare --json` prints."""
    extras = ("pairs", "effects", "interactions", "uses", "reasons", "examples")
    return {
        "strategies": run_objects(result),
        **{name: records(result.tables[name]) for name in extras if name in result.tables},
        **out(result),
    }


def plots(tables: Tables) -> PlotMakers:
    """Return the plots of the gaps from the best, and of any reasons, effects and interactions."""
    from sim.experiments.compare import plots as draw  # matplotlib is slow to import

    found = {"forest": lambda: draw.against_best(tables["summary"], tables["pairs"])}
    if len(tables.get("reasons", ())):
        found["reasons"] = lambda: draw.reasons(tables["reasons"])
    if "effects" in tables:
        found["effects"] = lambda: draw.effects(tables["effects"])
    if len(tables.get("interactions", ())):
        found |= draw.grid(tables["grid"], list(tables["effects"].factor.unique()))
        found |= draw.interactions(tables["interactions"])
    return found


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Add the baseline and the empty tables that earlier releases left out."""
    facts.setdefault("baseline", None)
    if "grid" in tables:
        tables.setdefault("interactions", typed_table(grid.INTERACTIONS))
        tables.setdefault("uses", typed_table(USES))
    if "reasons" in tables:
        tables.setdefault("examples", typed_table(EXAMPLES))
