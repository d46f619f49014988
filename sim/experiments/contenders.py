"""Builds the contenders of a comparison from strategies and things to vary."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from sim import parsing
from sim.errors import InputError
from sim.experiments import grid
from sim.game.box import SLOTS
from sim.plugins import catalogue, naming, resolve
from sim.plugins.strategy import Strategy

Vary = Mapping[str, Any] | Sequence[str] | str

MAX_CONTENDERS = 300
STEPS_IN_A_RANGE = 5
BASE_FACTOR = "base"
USUAL_RIVALS = ("expert", "first-fit", "random")  # for a slot that has no named policies


def resolve_all(given: Iterable[Any]) -> list[Strategy]:
    """Strategies, singly or in lists; with none, the default one."""
    listed = [one for item in given for one in (item if isinstance(item, list | tuple) else [item])]
    return naming.told_apart(map(resolve.strategy, listed or [resolve.DEFAULT_BASE]))


def numbered(strategies: Iterable[Strategy]) -> list[Strategy]:
    """The strategies, with a number after each name that repeats an earlier one."""
    found = list(strategies)
    return list(map(Strategy.named, found, naming.distinct(one.name for one in found)))


def varied(bases: list[Strategy], vary: Vary) -> tuple[list[Strategy], dict[str, list[str]]]:
    """Every combination, and the factors whose product they are."""
    options = {name: _levels(bases, name, given) for name, given in _read(vary).items()}
    if (count := len(bases) * grid.size(options)) > MAX_CONTENDERS:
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
        factors[naming.distinct([*grid.OTHER_COLUMNS, name])[-1]] = naming.distinct(labels)
    if len(bases) > 1:
        first = naming.distinct([*factors, BASE_FACTOR])[-1]  # a parameter may be called base
        factors = {first: [base.name for base in bases]} | factors
    return naming.told_apart(contenders), factors


def with_baseline(
    contenders: list[Strategy], factors: Mapping[str, list[str]], given: resolve.StrategyLike
) -> tuple[list[Strategy], int]:
    """The contenders, with the baseline added if it is none of them; and its place."""
    levels = next(iter(factors.values())) if len(factors) == 1 else []
    if given in levels:
        return contenders, levels.index(str(given))
    baseline = resolve.strategy(given)
    for place, one in enumerate(contenders):
        if naming.is_named_after(one, baseline) and one.fingerprint() == baseline.fingerprint():
            return contenders, place
    return naming.told_apart([*contenders, baseline]), len(contenders)


def _combine(base: Strategy, levels: Mapping[str, Any]) -> Strategy:
    """The base with one level of each factor; None leaves its own."""
    changes = {name: level for name, level in levels.items() if level is not None}
    return replace(resolve.strategy(base, **changes), about="")


def _own(bases: list[Strategy], slot: str) -> str:
    """What to call the level that leaves a strategy its own policy."""
    return bases[0].policies[slot].policy.name if len(bases) == 1 else "own"


def _read(vary: Vary) -> dict[str, Any]:
    """Each slot or parameter to vary, with the values given for it, or None."""
    if isinstance(vary, Mapping):
        items = list(vary.items())
    else:
        parts = (text.partition("=") for text in ([vary] if isinstance(vary, str) else vary))
        items = [(name, values if equals else None) for name, equals, values in parts]
    found = {parsing.key(name): values for name, values in items}
    if len(found) < len(items):
        raise InputError("one slot or parameter is varied twice; give all its values in one --vary")
    return found


def _levels(bases: list[Strategy], name: str, given: Any) -> list[Any]:
    """The values to try: those given, or a slot's policies, or steps across a range."""
    if given is not None:
        if not (levels := parsing.listed(given, name, MAX_CONTENDERS, -parsing.MAX_GAMES)):
            raise InputError(f"--vary {name}= has no values; list some, or leave out the =")
        return levels
    if name in SLOTS:
        own = _own(bases, name)
        others = list(catalogue.library(name)) or USUAL_RIVALS
        return [None, *(other for other in others if other != own)]
    declared = {parsing.key(key): value for key, value in bases[0].parameters().items()}
    parameter = declared.get(name) or declared.get(name.rpartition(".")[2])
    if parameter is None:
        return [0]  # building the contender then reports the unknown name
    steps = np.linspace(parameter.low, parameter.high, STEPS_IN_A_RANGE)
    return list(dict.fromkeys(parameter.kind(step) for step in steps))
