"""A `sweep` job: its request, its games and what its result offers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, Unpack

import pandas as pd

from sim import parsing
from sim.errors import InputError
from sim.experiments.sweep import aims as aiming
from sim.experiments.sweep import search
from sim.experiments.sweep.page import page as page
from sim.experiments.sweep.retuning import RETRAINED, Retuning, can_adapt
from sim.experiments.sweep.search import Variant
from sim.experiments.sweep.summary import summary as summary
from sim.game.rules import Rules, read_setting, setting_name, setting_text
from sim.jobs import inputs, reproducing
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
from sim.output.set_up import extra_cards, set_up
from sim.output.text import rules_labelled
from sim.plugins import naming
from sim.plugins.resolve import StrategyLike
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.runner.session import Session

SWEEP_GAMES, FINALISTS_GAMES = 50_000, 10_000
RETUNE_GENERATIONS = 30
MAX_CELLS = 500
CLOSEST_SHOWN, MOST_SET_UPS = 3, 8
RULES = "rules"  # the factor whose values are whole rule sets

Axes = dict[str, list[Any]]


def sweep(
    settings: Mapping[str, str | Iterable[Any]],
    *,
    strategies: Sequence[StrategyLike] | StrategyLike = (),
    target: Number | Iterable[str] | Mapping[str, str] | None = None,
    retune: bool = False,
    generations: Number | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    per_game: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play every combination of some settings' values, on the same seeds.

        sweep({"nightmares": range(6, 15), "hand_size": "4,5,6"}, strategies=["basic"])
        sweep({"rules": ["base", "towers", "house.toml"]})

    The tables are sweep and those of `run` except convergence; a `target` win rate adds target.
    With aims, such as `["learned=75%..85%", "turns=..35"]`, it searches for the rules that meet
    them all: the tables hold the finalists, with aims, and `facts["matches"]` lists the matches.
    `retune` first adapts each strategy's network and parameters to each cell, for some
    `generations`, and adds retuned, retuned_pairs and retrained. An adapted player that proves
    clearly weaker is not used.
    """
    if generations is not None and not retune:
        raise InputError("--generations sets the length of --retune's searches; add --retune")
    its_rules, targets = inputs.rules(rules, cards), aiming.texts_of(target)
    players = inputs.strategies([strategies]) if strategies else []
    has_aims = bool(targets) and not aiming.is_one_rate(targets)
    if has_aims and (retune or precision is not None):
        raise InputError("a search for several aims takes neither --retune nor --precision")
    sources = _rule_sources(settings)
    rule_sets = _read_rule_sets(sources, its_rules)
    axes = _read_axes(settings, rule_sets, its_rules)
    _check_size(axes, max(len(players), 1), has_aims)
    variants, aims = _variants(its_rules, axes, rule_sets, skips_impossible=has_aims), list[Any]()
    if has_aims:
        is_expanded = any(variant.is_expanded for _, variant in variants)
        aims, players = aiming.read(targets, players, is_expanded)
    request: dict[str, Any] = {
        **inputs.length(games, precision, FINALISTS_GAMES if aims else SWEEP_GAMES),
        "seed": inputs.seed(seed),
        "rules": its_rules,
        "axes": axes,
        "rule_sets": rule_sets,
        "target": parsing.fraction(targets[0], "the target") if targets and not aims else None,
        "aims": aims,
        "strategies": players or inputs.strategies([]),
        "generations": inputs.generations(generations, RETUNE_GENERATIONS) if retune else 0,
        "per_game": per_game,
    }
    plan = list(product(request["strategies"], variants))
    for strategy, (_, variant) in plan:
        strategy.check_fit(variant)
    if retune and not any(can_adapt(strategy, variant) for strategy, (_, variant) in plan):
        raise InputError(
            "no strategy here has a network or a parameter to search, so there is nothing to retune"
        )
    again = reproducing.line(
        "sweep",
        [request["axes"] | {RULES: sources} if sources else request["axes"]],
        its_rules,
        strategies=inputs.flattened([strategies]) if strategies else [],
        target=targets,
        retune=retune,
        generations=request["generations"] or None,
        per_game=per_game,
        **reproducing.length(request),
    )
    return perform("sweep", work, request, options, [variant for _, variant in variants], again)


def _check_size(axes: Axes, strategies: int, has_aims: bool) -> None:
    size = math.prod(map(len, axes.values()))
    if has_aims and size > search.MAX_CANDIDATES:
        raise InputError(f"that makes {size:,} candidates; the limit is {search.MAX_CANDIDATES:,}")
    if not has_aims and size * strategies > MAX_CELLS:
        raise InputError(
            f"that sweep has {size * strategies:,} cells; the limit is {MAX_CELLS}. To search a "
            "larger grid, give aims, as in --target expert=45%..55%"
        )


def _rule_sources(settings: Mapping[str, Any]) -> list[Any]:
    """Return the values of the factor `rules` as they were given, each as text or a mapping."""
    sources: list[Any] = []
    for given in (given for name, given in settings.items() if parsing.key(name) == RULES):
        listed = [given] if isinstance(given, Mapping) else parsing.listed(given, RULES, MAX_CELLS)
        sources += [one if isinstance(one, Mapping) else str(one) for one in listed]
    return sources


def _read_rule_sets(sources: list[Any], own: Rules) -> dict[str, Rules]:
    """Return the rule sets of the factor `rules`, by the names that tables give them."""
    rule_sets = [inputs.rules(source, own.cards) for source in sources]
    names = naming.labels(
        one if isinstance(one, str) else rules
        for one, rules in zip(sources, rule_sets, strict=True)
    )
    found: dict[str, Rules] = {}
    for name, rules in zip(names, rule_sets, strict=True):
        if name in found:
            raise InputError(f"rules has two values called {name}; drop or rename one")
        found[name] = rules
    return found


def _read_axes(settings: Mapping[str, Any], rule_sets: Mapping[str, Rules], own: Rules) -> Axes:
    """Return each setting to sweep, with its values checked."""
    axes: Axes = {}
    for typed, given in settings.items():
        name = RULES if parsing.key(typed) == RULES else setting_name(typed, own.cards)
        values: list[Any] = list(rule_sets)
        if name != RULES:
            values = [
                read_setting(name, one, own.cards) for one in parsing.listed(given, name, MAX_CELLS)
            ]
        if name in axes or not values or len(set(values)) < len(values):
            raise InputError(f"give {name} once, with one or more different values")
        axes[name] = [
            setting_text(value) if isinstance(value, tuple) else value for value in values
        ]
    if not axes:
        raise InputError("name a setting to sweep, as in nightmares=6..14")
    return axes


def _variants(
    rules: Rules, axes: Axes, rule_sets: Mapping[str, Rules], skips_impossible: bool
) -> list[Variant]:
    """Return every combination of the values, with its rules. Single settings are applied last."""
    variants, refusals = [], []
    # A new card's own number of copies gives way to that of a rule set on the axis.
    own = (card for card in rules.cards if not card.is_shipped)
    usual = {name: setting.default for card in own for name, setting in card.settings.items()}
    given = {name: value for name, value in rules.changes().items() if value != usual.get(name)}
    for values in product(*axes.values()):
        changes = dict(zip(axes, values, strict=True))
        try:
            first = rule_sets[changes[RULES]].replace(**given) if RULES in changes else rules
            settings = {name: value for name, value in changes.items() if name != RULES}
            variants.append((changes, first.replace(**settings)))
        except InputError as error:
            where = ", ".join(f"{name}={setting_text(value)}" for name, value in changes.items())
            refusals.append(InputError(f"with {where}, {error}"))
    if refusals and not (skips_impossible and variants):
        raise refusals[0]
    return variants


def work(
    session: Session,
    strategies: list[Strategy],
    rules: Rules,
    axes: Axes,
    rule_sets: Mapping[str, Rules],
    target: float | None,
    aims: list[Any],
    generations: int,
    **length: Any,
) -> Findings:
    """Play each strategy under each variant, tuned for it first if there are `generations`."""
    variants, aims = (
        _variants(rules, axes, rule_sets, bool(aims)),
        [aiming.Aim(*one) for one in aims],
    )
    facts: dict[str, Any] = {"rules": str(rules)}
    if aims:
        facts |= {
            "candidates": len(variants),
            "impossible": math.prod(map(len, axes.values())) - len(variants),
        }
        variants, facts["is_crowded"] = search.finalists(
            session, rules, variants, strategies, aims, length["seed"], length["games"]
        )
    plan = list(product(strategies, variants))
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
    found |= standard_tables(measured := measured_cells(stage, session.play(stage)))
    cell_rows, files = found["summary"], retuning.files
    figures = ["games", "wins", "win_rate", "ci_low", "ci_high", "mean_doors", "mean_turns"]
    settings = pd.DataFrame([changes for _, (changes, _) in plan])
    table = pd.concat([cell_rows.strategy, settings, cell_rows[[*figures, NOTE]]], axis=1)
    found["sweep"] = table
    if aims:
        found["aims"], in_order = search.judged(rules, variants, measured, aims)
        about_matches, rule_texts = search.matches(found["aims"], in_order)
        return Findings(found, facts | about_matches, files | rule_texts)
    to_set_up = [its for _, its in variants]
    if target is not None:
        ranked = table.assign(target=target, gap=table.win_rate - target)
        ranked = ranked.sort_values("gap", key=abs, kind="stable")
        found["target"] = ranked.groupby("strategy").head(CLOSEST_SHOWN).reset_index(drop=True)
        nearest = ranked.groupby("strategy").head(1).index
        to_set_up = list(dict.fromkeys(plan[place][1][1] for place in nearest))
    elif len(to_set_up) > MOST_SET_UPS:
        to_set_up = _starting_points(rules, rule_sets)[:MOST_SET_UPS]
    facts["set_ups"] = [set_up(its, _title(its, len(to_set_up))) for its in to_set_up]
    return Findings(found, facts, files)


def _starting_points(rules: Rules, rule_sets: Mapping[str, Rules]) -> list[Rules]:
    """Return the rules on top of which the single settings are swept."""
    if not rule_sets:
        return [rules] if rules.changes() else []
    with suppress(InputError):  # they may be playable only with the swept settings
        variants = _variants(rules, {RULES: list(rule_sets)}, rule_sets, skips_impossible=True)
        return [its for _, its in variants]
    return []


def _title(rules: Rules, among: int) -> str:
    """Return a heading that tells a named rule set from the other cells of its name."""
    return f"{rules.name} ({rules})" if rules.name and among > 1 else ""


def as_json(result: Result) -> dict[str, Any]:
    """Return what `sweep --json` prints."""
    settings = records(result.sweep[swept_settings(result.sweep)])
    cells = [
        run | {"settings": its} for run, its in zip(run_objects(result), settings, strict=True)
    ]
    optional = [name for name in ("target", "aims", "retuned_pairs") if name in result.tables]
    extras: dict[str, Any] = {name: records(result.tables[name]) for name in optional}
    if "aims" in extras:
        extras["matches"] = result.facts["matches"]
        extras["closest"] = result.facts["finalists"][0]
    return {"cells": cells, **extras, **out(result)}


def plots(tables: Tables) -> PlotMakers:
    """Return the curves and, with several settings, a heat map for each strategy."""
    from sim.experiments.sweep import plots as draw  # matplotlib is slow to import

    if "aims" in tables:
        return {"aims": lambda: draw.against_aims(tables["aims"])}
    table = tables["sweep"]
    target = tables["target"].target.iloc[0] if "target" in tables else None
    found = draw.curves(table, target)
    return found | draw.heat_maps(table) if len(swept_settings(table)) > 1 else found


def upgrade(tables: Tables, facts: dict[str, Any]) -> None:
    """Add what earlier releases left out, and open their aims' ends past 0 or 100%."""
    if "aims" in tables:
        aims = tables["aims"]
        aims["low"] = aims.low.mask(aims.low < 0)
        aims["high"] = aims.high.mask((aims.figure == aiming.WIN_RATE) & (aims.high > 1))
        if "changes" not in aims:
            names = [search.written(settings) for settings in facts["finalists"]]
            aims.insert(1, "changes", [names[rank - 1] for rank in aims["rank"]])
            aims.insert(2, "extra_cards", [extra_cards(rules_labelled(one)) for one in aims.rules])
    if "retuned" in tables:
        tables.setdefault("retrained", typed_table(RETRAINED))
