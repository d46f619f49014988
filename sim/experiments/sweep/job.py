"""This module checks a request for `sweep`, plays it and shows the result."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, Unpack

import pandas as pd

from sim import parsing
from sim.errors import InputError
from sim.experiments.sweep.retuning import RETRAINED, Retuning, can_adapt
from sim.experiments.verdicts import B_BETTER
from sim.game.rules import Rules, read_setting, setting_name, setting_text
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import PlotMakers, Result, out, run_objects
from sim.jobs.tables import (
    NOTE,
    Tables,
    measured_cells,
    records,
    standard_tables,
    swept_settings,
    typed_table,
)
from sim.output import text
from sim.output.text import percent, rows_of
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

    The tables are sweep and those of `run` except convergence; a `target` win rate adds target.
    `retune` first adapts each strategy's network and parameters to each cell, for some
    `generations`, and adds retuned, retuned_pairs and retrained. An adapted player that proves
    clearly weaker is not used.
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
        "strategies": inputs.strategies([strategies]),
        "generations": inputs.generations(generations, RETUNE_GENERATIONS) if retune else 0,
        "per_game": per_game,
    }
    cells = math.prod(map(len, [request["strategies"], *request["axes"].values()]))
    if cells > MAX_CELLS:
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
    """Return the values of the factor `rules`, by the names that tables give them."""
    found: dict[str, Rules] = {}
    for given in (given for name, given in settings.items() if parsing.key(name) == RULES):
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
    """Return each setting to sweep, with its values checked."""
    axes: Axes = {}
    for typed, given in settings.items():
        name = RULES if parsing.key(typed) == RULES else setting_name(typed)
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
    """Return every combination of the values, with its rules. Single settings are applied last."""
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
    found: Tables = {}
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
    found |= standard_tables(measured_cells(stage, session.play(stage)))
    summary = found["summary"]
    figures = ["games", "wins", "win_rate", "ci_low", "ci_high", "mean_doors", "mean_turns"]
    settings = pd.DataFrame([changes for _, (changes, _) in plan])
    table = pd.concat([summary.strategy, settings, summary[[*figures, NOTE]]], axis=1)
    found["sweep"] = table
    if target is not None:
        ranked = table.assign(target=target, gap=table.win_rate - target)
        ranked = ranked.sort_values("gap", key=abs, kind="stable")
        found["target"] = ranked.groupby("strategy").head(CLOSEST_SHOWN).reset_index(drop=True)
    return Findings(found, {"rules": str(rules)}, retuning.files)


def as_json(result: Result) -> dict[str, Any]:
    """Return what `sweep --json` prints."""
    settings = records(result.sweep[swept_settings(result.sweep)])
    cells = [
        run | {"settings": its} for run, its in zip(run_objects(result), settings, strict=True)
    ]
    optional = [name for name in ("target", "retuned_pairs") if name in result.tables]
    extras: dict[str, Any] = {name: records(result.tables[name]) for name in optional}
    return {"cells": cells, **extras, **out(result)}


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the text on each cell's win rate, and on the cells nearest to any target."""
    table, first = tables["sweep"], rows_of(tables["summary"])[0]
    settings = swept_settings(table)
    heading = (
        f"{text.counted(len(table), 'cell')} on the same {text.counted(first.games, 'game')}, "
        f"otherwise {text.rules_phrase(facts['rules'])}, seed {first.seed}"
    )
    rows = [["strategy", *settings, "win rate", "95% interval", "Doors"]]
    for row in rows_of(table):
        values = (setting_text(getattr(row, name)) for name in settings)
        rows.append(
            [row.strategy, *values, text.rate(row), text.interval(row), f"{row.mean_doors:.2f}"]
        )
    return text.paragraphs(
        heading,
        text.columns(rows, "<" + ">" * (len(settings) + 3)),
        _closest(tables["target"], settings) if "target" in tables else "",
        _out_of_reach(table, tables["target"]) if "target" in tables else "",
        _not_retuned(tables["retuned_pairs"]) if "retuned_pairs" in tables else "",
        text.tuning_notes(table),
    )


def _not_retuned(pairs: pd.DataFrame) -> str:
    """Return a note for each cell that keeps its untuned player."""
    return "\n".join(
        f"Note: under {text.rules_phrase(row.rules)}, tuning made {row.b} weaker "
        f"({text.points(row)} points, {text.points_interval(row)}), so it plays there untuned."
        for row in rows_of(pairs[pairs.verdict == B_BETTER])
    )


def _closest(target: pd.DataFrame, settings: list[str]) -> str:
    """Return a table of each strategy's cells nearest to the target, with their options."""
    rows = []
    for _, its_rows in target.groupby("strategy", sort=False):
        for row in rows_of(its_rows):
            options = " ".join(_option(name, getattr(row, name)) for name in settings)
            verdict = "on target" if row.ci_low <= row.target <= row.ci_high else ""
            off = f"{text.points(row, 'gap')} points"
            rows.append(
                (row.strategy, options, text.rate(row), f"({text.interval(row)})", verdict or off)
            )
    return f"Closest to {percent(target.target.iloc[0])}\n{text.columns(rows, '<<>><')}"


def _option(name: str, value: object) -> str:
    """Return the option that gives a setting its value, or else the name of the rule set."""
    return f"{'--set ' * (name != 'rules')}{name}={setting_text(value)}"


def _out_of_reach(table: pd.DataFrame, target: pd.DataFrame) -> str:
    """Return a note for each strategy whose cells all lie on one side of the target."""
    wanted = target.target.iloc[0]
    return "\n".join(
        f"Every cell of {name} is {'below' if rows.ci_high.max() < wanted else 'above'} the "
        "target; widen the range, or add a setting."
        for name, rows in table.groupby("strategy", sort=False)
        if not rows.ci_low.min() <= wanted <= rows.ci_high.max()
    )


def plots(tables: Tables) -> PlotMakers:
    """Return the curves and, with several settings, a heat map for each strategy."""
    from sim.experiments.sweep import plots as draw  # matplotlib is slow to import

    table = tables["sweep"]
    target = tables["target"].target.iloc[0] if "target" in tables else None
    found = draw.curves(table, target)
    return found | draw.heat_maps(table) if len(swept_settings(table)) > 1 else found


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Add the empty table that earlier releases left out when they trained no network."""
    if "retuned" in tables:
        tables.setdefault("retrained", typed_table(RETRAINED))
