"""Builds a strategy from what a user typed: a name, a plug-in or a recipe, with overrides."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.decisions import SLOTS
from sim.game.rules import Rules
from sim.policy import catalogue
from sim.policy.definition import define, place_of
from sim.policy.plugin import Plugin, from_file
from sim.policy.strategy import Seating, Strategy

DEFAULT_BASE = "expert"
MAX_NESTING = 10

StrategyLike = str | os.PathLike[str] | Strategy | Callable[..., Any]


def strategy(base: StrategyLike = DEFAULT_BASE, /, **overrides: Any) -> Strategy:
    """A strategy with some policies or parameters changed.

    strategy("expert", discard="suns-first", prophecy=my_function, key_held=2.5)
    """
    if isinstance(base, Strategy):
        found = base
    elif callable(base):
        slots = getattr(base, "slots", (getattr(base, "__name__", ""),))
        if not set(slots) <= set(SLOTS):
            raise InputError(
                f"{place_of(base)}: say which slot {slots[0]} fills, "
                f"as in sim.strategy('expert', discard={slots[0]})"
            )
        found = strategy(DEFAULT_BASE, **dict.fromkeys(slots, base))
    else:
        found = _from_text(os.fspath(base), Path(), 0)
    return _override(found, overrides, Path(), 0) if overrides else found


def _from_text(text: str, folder: Path, depth: int) -> Strategy:
    head, tail = text.strip(), ""
    if not os.path.isfile(folder / head) and (split := re.match(r"(..+?):(?![\\/])(.*)", head)):  # noqa: PTH113
        head, tail = split[1].strip(), split[2]
    found = _from_source(head, folder, depth)
    overrides: dict[str, str] = {}
    for part in filter(str.strip, tail.split(",")):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not (name and equals and value):
            raise InputError(f"in {text!r}, write each override as SLOT=POLICY or PARAMETER=VALUE")
        if name in overrides:
            raise InputError(f"in {text!r}, {name} is set twice; keep one")
        overrides[name] = value
    return _override(found, overrides, folder, depth) if overrides else found


def _from_source(text: str, folder: Path, depth: int) -> Strategy:
    if depth > MAX_NESTING:
        raise InputError(f"{text} is its own base strategy, directly or through another file")
    path = (folder / text).expanduser() if text.startswith("~/") else folder / text
    if path.suffix.lower() == ".py":
        plugin, name, folder = from_file(path, text), text, path.parent
    else:
        name = spelling.dashed(text)
        plugin = catalogue.installed_strategy(name)
    seats = _seats_of(plugin)
    if len(seats) < len(SLOTS):
        try:
            base = _from_text(str(getattr(plugin.module, "BASE", DEFAULT_BASE)), folder, depth + 1)
        except InputError as error:
            raise InputError(f"{text}, BASE: {error}" if depth == 0 else str(error)) from None
        seats = {**base.seats, **seats}
    return Strategy(name, {slot: seats[slot] for slot in SLOTS}, name, plugin.about)


def _seats_of(plugin: Plugin) -> dict[str, Seating]:
    changes = getattr(plugin.module, "TUNED_FOR", None)
    tuned_for = None if changes is None else Rules(**changes)
    return {slot: Seating(policy, {}, tuned_for) for slot, policy in plugin.by_slot().items()}


def _override(base: Strategy, overrides: Mapping[str, Any], folder: Path, depth: int) -> Strategy:
    """Policies first, so that a parameter may belong to a policy named beside it."""
    slots = {text: spelling.key(text) for text in overrides if spelling.key(text) in SLOTS}
    found = base.with_seats(
        {slot: seating(slot, overrides[text], folder, depth) for text, slot in slots.items()}
    )
    for text, value in overrides.items():
        if text not in slots:
            found = found.with_value(text, value)
    tail = ",".join(f"{text}={label(value)}" for text, value in overrides.items())
    is_typeable = base.spec is not None and not any(map(callable, overrides.values()))
    spec = _extend(str(base.spec), tail) if is_typeable else None
    return replace(found, name=_extend(base.name, tail), spec=spec)


def label(value: Any) -> str:
    return str(getattr(value, "__name__", value))


def _extend(spec: str, tail: str) -> str:
    """Add overrides to a spec; those that it already sets are replaced."""
    split = re.match(r"(..+?):(?![\\/])(.*=.*)", spec)
    head, parts = (split[1], f"{split[2]},{tail}") if split else (spec, tail)
    merged = {spelling.key(part.partition("=")[0]): part for part in parts.split(",")}
    return f"{head}:{','.join(merged.values())}"


def seating(slot: str, source: Any, folder: Path = Path(), depth: int = 0) -> Seating:
    """The policy for a slot: a function, a library policy, or that slot of a file or strategy."""
    if callable(source):
        return Seating(define(source, label(source)))
    text = str(source)
    path = folder / text
    if path.suffix.lower() == ".py":
        seats = _seats_of(from_file(path, text))
        if slot not in seats:
            raise InputError(f"{path}, line 1: no {slot} policy here; it has {', '.join(seats)}")
        return seats[slot]
    name = spelling.dashed(text)
    if name in catalogue.library(slot):
        return Seating(catalogue.library(slot)[name])
    if name not in catalogue.strategy_names() and not path.suffix:
        known = [*catalogue.library(slot), *catalogue.strategy_names()]
        raise unknown(f"{slot} policy", name, known)
    return _from_source(text, folder, depth + 1).seats[slot]
