"""How does the win rate move with a rule?"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, Unpack

import pandas as pd

from sim import parsing
from sim.errors import InputError
from sim.experiments import contenders, grid
from sim.experiments.sweep.retuning import Retuning, can_adapt
from sim.game.rules import Rules, read_setting, setting_name, setting_text
from sim.jobs import inputs, tables
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import out, records, run_objects
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result
from sim.plugins import naming
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.session import Session

SWEEP_GAMES = 50_000
RETUNE_GENERATIONS = 30
MAX_CELLS = 500
CLOSEST_SHOWN = 3
RULES = "rules"  # the factor whose values are whole rule sets

Axes = dict[str, list[Any]]


def sweep(
    settings: Mapping[str, str | Iterable[Any]],
    *,
    strategies: Sequence[StrategyLike] | StrategyLike = (),
    target: Number | None = None,
    retune: bool = False,
    generations: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play every combination of some settings' values, on the same seeds.

        sweep({"nightmares": range(6, 15), "hand_size": "4,5,6"}, strategies=["basic"])
        sweep({"rules": ["base", "towers", "house.toml"]})

    Tables: sweep; those of `run` but convergence; and with a `target` win rate, target. `retune`
    adapts each strategy's network and parameters to each cell first, for some `generations`, and
    adds retuned, retuned_pairs and retrained. A player that proves clearly weaker is not used.
    """
    if generations is not None and not retune:
        raise InputError("--generations sets the length of --retune's searches; add --retune")
    request: dict[str, Any] = {
        **inputs.length(games, precision, SWEEP_GAMES),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules),
        "axes": _read_axes(settings, rule_sets := _read_rule_sets(settings)),
        "rule_sets": rule_sets,
        "target": None if target is None else parsing.fraction(target, "the target"),
        "strategies": contenders.resolve_all([strategies]),
        "generations": inputs.generations(generations, RETUNE_GENERATIONS) if retune else 0,
        "per_game": per_game,
    }
    if (cells := grid.size(request["axes"]) * len(request["strategies"])) > MAX_CELLS:
        raise InputError(f"that sweep has {cells:,} cells; the limit is {MAX_CELLS}")
    plan = list(
        product(request["strategies"], _variants(request["rules"], request["axes"], rule_sets))
    )
    for strategy, (_, variant) in plan:
        strategy.check_fit(variant)
    if retune and not any(can_adapt(strategy, variant) for strategy, (_, variant) in plan):
        raise InputError(
            "no strategy here has a network or a parameter to search, so there is nothing to retune"
        )
    return perform("sweep", work, request, options, [variant for _, (_, variant) in plan])


def _read_rule_sets(settings: Mapping[str, Any]) -> dict[str, Rules]:
    """The values of the factor `rules`, by what tables call them."""
    found: dict[str, Rules] = {}
    for given in (given for text, given in settings.items() if parsing.key(text) == RULES):
        listed = [given] if isinstance(given, Mapping) else parsing.listed(given, RULES, MAX_CELLS)
        sources = [one if isinstance(one, Mapping) else str(one) for one in listed]
        rule_sets = list(map(inputs.rules, sources))
        names = naming.labels(
            one if isinstance(one, str) else rules
            for one, rules in zip(sources, rule_sets, strict=True)
        )
        for name, rules in zip(names, rule_sets, strict=True):
            if name in found:
                raise InputError(f"rules has two values called {name}; drop or rename one")
            found[name] = rules
    return found


def _read_axes(settings: Mapping[str, Any], rule_sets: Mapping[str, Rules]) -> Axes:
    """Each setting to sweep, with its values checked."""
    axes: Axes = {}
    for text, given in settings.items():
        name = RULES if parsing.key(text) == RULES else setting_name(text)
        values: list[Any] = list(rule_sets)
        if name != RULES:
            values = [read_setting(name, one) for one in parsing.listed(given, name, MAX_CELLS)]
        if name in axes or not values or len(set(values)) < len(values):
            raise InputError(f"give {name} once, with one or more different values")
        axes[name] = [
            setting_text(value) if isinstance(value, tuple) else value for value in values
        ]
    if not axes:
        raise InputError("name a setting to sweep, as in nightmares=6..14")
    return axes


def _variants(
    rules: Rules, axes: Axes, rule_sets: Mapping[str, Rules]
) -> list[tuple[dict[str, Any], Rules]]:
    """Every combination of the values, with the rules that it makes. Settings go on last."""
    variants = []
    for values in product(*axes.values()):
        changes = dict(zip(axes, values, strict=True))
        try:
            first = rule_sets[changes[RULES]] if RULES in changes else rules
            settings = {name: value for name, value in changes.items() if name != RULES}
            variants.append((changes, first.replace(**rules.changes()).replace(**settings)))
        except InputError as error:
            where = ", ".join(f"{name}={setting_text(value)}" for name, value in changes.items())
            raise InputError(f"with {where}, {error}") from None
    return variants


def work(
    session: Session,
    strategies: list[Strategy],
    rules: Rules,
    axes: Axes,
    rule_sets: Mapping[str, Rules],
    target: float | None,
    generations: int,
    **length: Any,
) -> Findings:
    """Play each strategy under each variant, tuned for it first if there are `generations`."""
    plan = list(product(strategies, _variants(rules, axes, rule_sets)))
    cells = [Cell(strategy, variant) for strategy, (_, variant) in plan]
    found: tables.Tables = {}
    retuning = Retuning(session, generations, length["games"], length["seed"])
    if generations:
        own_games = 0 if length["precision"] else length["games"] * len(cells)
        session.progress.plan(sum(map(retuning.games_for, cells)) + own_games)
        cells = [
            retuning.adapt(cell, number, f"tuning cell {number} of {len(cells)}")
            for number, cell in enumerate(cells, 1)
        ]
        found = retuning.tables()
    stage = inputs.stage(cells, **length)
    found |= tables.standard_tables(tables.measured_cells(stage, session.play(stage)))
    summary = found["summary"]
    figures = ["games", "wins", "win_rate", "ci_low", "ci_high", "mean_doors", "mean_turns"]
    settings = pd.DataFrame([changes for _, (changes, _) in plan])
    table = pd.concat(
        [summary.strategy, settings, summary[[*figures, "tuned_for_other_rules"]]], axis=1
    )
    found["sweep"] = table
    if target is not None:
        ranked = table.assign(target=target, gap=table.win_rate - target)
        ranked = ranked.sort_values("gap", key=abs, kind="stable")
        found["target"] = ranked.groupby("strategy").head(CLOSEST_SHOWN).reset_index(drop=True)
    return Findings(found, {"rules": str(rules)}, retuning.files)


def as_json(result: Result) -> dict[str, Any]:
    """What `sweep --json` prints."""
    settings = records(result.sweep[tables.swept_settings(result.sweep)])
    cells = [
        run | {"settings": its} for run, its in zip(run_objects(result), settings, strict=True)
    ]
    optional = [name for name in ("target", "retuned_pairs") if name in result.tables]
    extras: dict[str, Any] = {name: records(result.tables[name]) for name in optional}
    return {"cells": cells, **extras, **out(result)}
