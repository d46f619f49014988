"""The grid of contenders for `--vary`, and each factor's effect."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim import parsing
from sim.errors import InputError
from sim.game.box import SLOTS
from sim.jobs.tables import NOTE, Columns, Measured, Row, Tables, typed_table
from sim.plugins import catalogue, naming, resolve
from sim.plugins.strategy import Strategy
from sim.stats import paired

Vary = Mapping[str, Any] | Sequence[str] | str

MAX_CONTENDERS = 300
STEPS_IN_A_RANGE = 5
BASE_FACTOR = "base"
USUAL_RIVALS = ("expert", "first-fit", "random")  # for a slot that has no named policies
Factors = Mapping[str, Sequence[str]]  # the cells are their product, the last changing fastest

# No factor may bear the name of another column of the table `grid`.
OTHER_COLUMNS = ("win_rate", "ci_low", "ci_high", "strategy", "rules", NOTE)
INTERACTIONS: Columns = {
    "factor_a level_a factor_b level_b": str,
    "win_rate effect ci_low ci_high": float,
    "is_clear": bool,
}


def varied(bases: list[Strategy], vary: Vary) -> tuple[list[Strategy], dict[str, list[str]]]:
    """Return a contender for every combination of levels, and each factor's levels."""
    options = {name: _levels(bases, name, given) for name, given in read(vary).items()}
    if (count := len(bases) * size(options)) > MAX_CONTENDERS:
        raise InputError(f"that makes {count:,} contenders; the limit is {MAX_CONTENDERS}")
    if not options:
        return bases, {}
    contenders = [
        _combine(base, dict(zip(options, levels, strict=True)))
        for base, *levels in product(bases, *options.values())
    ]
    factors = {}
    for name, levels in options.items():
        labels = naming.labels(_own(bases, name) if one is None else one for one in levels)
        if len(set(map(str, levels))) < len(levels):
            raise InputError(f"--vary {name} names one value twice: {', '.join(labels)}")
        column = naming.distinct([*OTHER_COLUMNS, name])[-1]  # numbered, if a table has its name
        factors[column] = naming.distinct(labels)
    if len(bases) > 1:
        first = naming.distinct([*factors, BASE_FACTOR])[-1]  # a parameter may be called base
        factors = {first: [base.name for base in bases]} | factors
    return naming.told_apart(contenders), factors


def with_baseline(
    contenders: list[Strategy], factors: Mapping[str, list[str]], given: resolve.StrategyLike
) -> tuple[list[Strategy], int]:
    """Return the contenders, with the baseline added if it is not among them, and its index."""
    levels = next(iter(factors.values())) if len(factors) == 1 else []
    if given in levels:
        return contenders, levels.index(str(given))
    baseline = resolve.strategy(given)
    for place, one in enumerate(contenders):
        if naming.is_named_after(one, baseline) and one.fingerprint() == baseline.fingerprint():
            return contenders, place
    return naming.told_apart([*contenders, baseline]), len(contenders)


def _combine(base: Strategy, levels: Mapping[str, Any]) -> Strategy:
    """Return the base with one level of each factor. A level of None changes nothing."""
    changes = {name: level for name, level in levels.items() if level is not None}
    return replace(resolve.strategy(base, **changes), about="")


def _own(bases: list[Strategy], slot: str) -> str:
    """Return the name of the level that leaves a strategy its own policy."""
    return bases[0].policies[slot].policy.name if len(bases) == 1 else "own"


def read(vary: Vary) -> dict[str, list[Any] | None]:
    """Return each slot or parameter to vary, with the values given for it or None."""
    if isinstance(vary, Mapping):
        items = list(vary.items())
    else:
        parts = (text.partition("=") for text in ([vary] if isinstance(vary, str) else vary))
        items = [(name, values if equals else None) for name, equals, values in parts]
    found = {parsing.key(name): values for name, values in items}
    if len(found) < len(items):
        raise InputError("one slot or parameter is varied twice; give all its values in one --vary")
    for name, given in found.items():
        if given is not None:
            found[name] = parsing.listed(given, name, MAX_CONTENDERS, low=-parsing.MAX_GAMES)
            if not found[name]:
                raise InputError(f"--vary {name}= has no values; list some, or leave out the =")
    return found


def _levels(bases: list[Strategy], name: str, given: list[Any] | None) -> list[Any]:
    """Return the values to try: those given, or a slot's policies, or steps across a range."""
    if given is not None:
        return given
    if name in SLOTS:
        own = {base.policies[name].policy.function for base in bases}
        others = list(catalogue.library(name)) or USUAL_RIVALS
        functions = {other: resolve.bound_policy(name, other).policy.function for other in others}
        # None keeps the strategy's own policy, so the library's copy of that one is left out.
        return [None, *(other for other in others if {functions[other]} != own)]
    declared = {parsing.key(key): value for key, value in bases[0].parameters().items()}
    parameter = declared.get(name) or declared.get(name.rpartition(".")[2])
    if parameter is None:
        return [0]  # building the contender then reports the unknown name
    steps = np.linspace(parameter.low, parameter.high, STEPS_IN_A_RANGE)
    return list(dict.fromkeys(parameter.kind(step) for step in steps))


def grid_tables(factors: Factors, cells: Sequence[Measured]) -> Tables:
    """Return each cell's win rate, the main effects and the interactions of each two factors."""
    levels = pd.DataFrame(product(*factors.values()), columns=list(factors))
    indices = [cell.index for cell in cells]
    totals = cells[0].totals

    def weights_of(**wanted: str) -> NDArray[np.float64]:
        """Return the weights that average the cells with these levels."""
        chosen = (levels[list(wanted)] == pd.Series(wanted)).all(axis=1).to_numpy()
        weights = np.zeros(len(totals.wins))
        weights[indices] = chosen / chosen.sum()
        return weights

    def effect(weights: NDArray[np.float64], against: NDArray[np.float64], among: int) -> Row:
        """Return a weighted win rate and its gap from another, as one of `among` comparisons."""
        return {
            "win_rate": float(weights @ totals.wins) / totals.games,
            **paired.contrast(totals, weights - against).columns("effect"),
            "is_clear": paired.is_clear(totals, weights - against, among),
        }

    overall = weights_of()
    alone = {
        (f, level): weights_of(**{f: level}) for f, names in factors.items() for level in names
    }
    effects = [
        {"factor": factor, "level": level, **effect(weights, overall, len(alone))}
        for (factor, level), weights in alone.items()
    ]
    couples = [(a, b) for a, b in combinations(alone, 2) if a[0] != b[0]]
    interactions = [
        dict(zip(("factor_a", "level_a", "factor_b", "level_b"), (*a, *b), strict=True))
        | effect(weights_of(**dict([a, b])), alone[a] + alone[b] - overall, len(couples))
        for a, b in couples
    ]
    rates = pd.DataFrame([cell.win_rate.columns("win_rate") for cell in cells])
    names = pd.DataFrame([cell.labels for cell in cells])
    return {
        "grid": pd.concat([levels, rates, names], axis=1),
        "effects": pd.DataFrame(effects),
        "interactions": typed_table(INTERACTIONS, interactions),
    }


def size(factors: Mapping[str, Sequence[object]]) -> int:
    """Return the number of cells that the factors make."""
    return math.prod(len(levels) for levels in factors.values())
