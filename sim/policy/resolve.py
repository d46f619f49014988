"""Builds a strategy from what a user typed: a name, a plug-in or a recipe, with overrides."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.decisions import BASE_SLOTS, SLOTS
from sim.game.rules import Rules
from sim.network import weights
from sim.policy import catalogue
from sim.policy.definition import define, place_of
from sim.policy.plugin import Plugin, from_file
from sim.policy.recipe import TABLES, TEXTS, Entry, read_recipe
from sim.policy.strategy import Seating, Strategy

DEFAULT_BASE = "expert"
WEIGHTS = "weights"

StrategyLike = str | os.PathLike[str] | Strategy | Callable[..., Any]


@dataclass(frozen=True)
class Context:
    """Where a name was written: in which folder, and within which strategies' definitions."""

    folder: Path = Path()
    within: tuple[str, ...] = ()

    def path(self, text: str) -> Path:
        return self.folder / os.path.expanduser(text)  # noqa: PTH111

    def inside(self, name: str, path: Path | None) -> "Context":
        mark = os.path.realpath(path) if path else name
        if mark in self.within:
            raise InputError(f"{name} is built on itself, directly or through another file")
        return Context(path.parent if path else self.folder, (*self.within, mark))


TYPED = Context()


def _of_file(found: Strategy, slots: Iterable[str], name: str, spec: str, about: str) -> Strategy:
    own = list(slots)
    return Strategy(
        name, found.seats, spec, about, in_file=[] if set(own) & set(BASE_SLOTS) else own
    )


def strategy(base: StrategyLike = DEFAULT_BASE, /, **overrides: Any) -> Strategy:
    """A strategy with some policies or parameters changed.

    strategy("expert", discard="suns-first", prophecy=my_function, key_held=2.5)
    """
    if isinstance(base, Strategy):
        found = base
    elif callable(base):
        function = define(base, label(base)).function
        slots = getattr(function, "slots", (function.__name__,))
        if not set(slots) <= set(SLOTS):
            raise InputError(
                f"{place_of(function)}: say which slot {slots[0]} fills, "
                f"as in sim.strategy('expert', discard={slots[0]})"
            )
        found = strategy(DEFAULT_BASE, **dict.fromkeys(slots, base))
    else:
        found = _from_text(os.fspath(base), TYPED)
    return _override(found, overrides, TYPED) if overrides else found


def _from_text(text: str, context: Context) -> Strategy:
    head, tail = text.strip(), ""
    is_file = os.path.isfile(context.path(head))  # noqa: PTH113
    if not is_file and (split := re.match(r"(..+?):(?![\\/])(.*)", head)):
        head, tail = split[1].strip(), split[2]
    found = _from_source(head, context)
    form = "each override as SLOT=POLICY or PARAMETER=VALUE"
    overrides = spelling.assignments(filter(str.strip, tail.split(",")), form)
    return _override(found, overrides, context) if overrides else found


def _from_source(text: str, context: Context) -> Strategy:
    path = context.path(text)
    if path.suffix.lower() == ".toml":
        return _from_recipe(path, text, context.inside(text, path))
    if path.suffix.lower() == ".py":
        return _from_plugin(from_file(path, text), text, context.inside(text, path))
    name = spelling.dashed(text)
    if name not in catalogue.strategy_names():
        _suggest_file(text, path)
    return _from_plugin(catalogue.installed_strategy(name), name, context.inside(name, None))


def _suggest_file(text: str, path: Path) -> None:
    for suffix in (".py", ".toml"):
        if os.path.isfile(f"{path}{suffix}"):  # noqa: PTH113
            raise InputError(f"unknown name {text!r}; did you mean the file '{text}{suffix}'?")
    if path.suffix and text.endswith(path.suffix):
        raise InputError(f"{text} is neither a .py plug-in nor a .toml recipe")


def _from_plugin(plugin: Plugin, name: str, context: Context) -> Strategy:
    seats = _seats_of(plugin)
    if len(seats) == len(SLOTS) and all(seat.policy.knows_expansions for seat in seats.values()):
        return Strategy(name, seats, name, plugin.about)
    base = getattr(plugin.module, "BASE", DEFAULT_BASE)
    try:
        found = base if isinstance(base, Strategy) else _from_text(str(base), context)
    except InputError as error:
        raise InputError(f"{plugin.place_of('BASE')}: BASE: {error}") from None
    return _of_file(found.with_seats(seats), seats, name, name, plugin.about)


def _seats_of(plugin: Plugin) -> dict[str, Seating]:
    changes = getattr(plugin.module, "TUNED_FOR", None)
    try:
        tuned_for = None if changes is None else Rules(**changes)
    except (InputError, TypeError) as error:
        reason = error if isinstance(error, InputError) else 'write it as {"nightmares": 12}'
        raise InputError(f"{plugin.place_of('TUNED_FOR')}: TUNED_FOR: {reason}") from None
    seats = {slot: Seating(policy, {}, tuned_for) for slot, policy in plugin.by_slot().items()}
    if file := getattr(plugin.module, "WEIGHTS", None):
        path = Path(str(plugin.module.__file__)).parent / file
        return dict(Strategy(str(path), seats).with_weights(weights.load(path)).seats)
    return seats


def _with_value(base: Strategy, name: str, value: Any, context: Context) -> Strategy:
    if spelling.key(name) == WEIGHTS:
        return base.with_weights(weights.load(context.path(str(value))))
    return base.with_value(name, value)


def _from_recipe(path: Path, text: str, context: Context) -> Strategy:
    recipe = read_recipe(path)
    base = recipe.texts.get("base", Entry(path, ("base",), DEFAULT_BASE))
    with base.blamed():
        found = _from_text(base.value, context)
    for entry in recipe.policies:
        with entry.blamed():
            found = found.with_seats({entry.name: seating(entry.name, entry.value, context)})
    untuned = found
    for entry in recipe.parameters:
        known = [*SLOTS, WEIGHTS, *map(spelling.key, found.parameters())]
        with entry.blamed():
            if entry.is_at_top and entry.name not in known:
                raise unknown("key", entry.name, [*TEXTS, *TABLES, *known])
            found = _with_value(found, entry.name, entry.value, context)
    if recipe.tuned_for is not None:
        tuned = {
            slot: seat for slot, seat in found.seats.items() if seat is not untuned.seats[slot]
        }
        found = found.with_seats(
            {slot: replace(seat, tuned_for=recipe.tuned_for) for slot, seat in tuned.items()}
        )
    slots = (entry.name for entry in recipe.policies)
    return _of_file(found, slots, recipe.text("name", text), text, recipe.text("about", ""))


def _override(base: Strategy, overrides: Mapping[str, Any], context: Context) -> Strategy:
    """Policies first, so that a parameter may belong to a policy named beside it."""
    slots = {text: spelling.key(text) for text in overrides if spelling.key(text) in SLOTS}
    found = base.with_seats(
        {slot: seating(slot, overrides[text], context) for text, slot in slots.items()}
    )
    for text, value in overrides.items():
        if text not in slots:
            found = _with_value(found, text, value, context)
    tail = ",".join(f"{text}={label(value)}" for text, value in overrides.items())
    has_objects = any(
        callable(value) or isinstance(value, Strategy) for value in overrides.values()
    )
    is_typeable = base.spec is not None and not has_objects
    spec = _extend(str(base.spec), tail) if is_typeable else None
    overridden = (*base.overridden, *slots.values())
    return replace(found, name=_extend(base.name, tail), spec=spec, overridden=overridden)


def label(value: Any) -> str:
    return value.name if isinstance(value, Strategy) else str(getattr(value, "__name__", value))


def _extend(spec: str, tail: str) -> str:
    """Add overrides to a spec; those that it already sets are replaced."""
    split = re.match(r"(..+?):(?![\\/])(.*=.*)", spec)
    head, parts = (split[1], f"{split[2]},{tail}") if split else (spec, tail)
    merged = {spelling.key(part.partition("=")[0]): part for part in parts.split(",")}
    return f"{head}:{','.join(merged.values())}"


def seating(slot: str, source: Any, context: Context = TYPED) -> Seating:
    """The policy for a slot: a function, a library policy, or that slot of a file or strategy."""
    if callable(source):
        return Seating(define(source, label(source)))
    if isinstance(source, Strategy):
        return source.seats[slot]
    text = str(source).strip()
    path = context.path(text)
    if path.suffix.lower() == ".py":
        seats = _seats_of(from_file(path, text))
        if slot not in seats:
            raise InputError(f"{path}, line 1: no {slot} policy here; it has {', '.join(seats)}")
        return seats[slot]
    name = spelling.dashed(text)
    if name in catalogue.library(slot):
        return Seating(catalogue.library(slot)[name])
    if name not in catalogue.strategy_names() and not path.suffix:
        _suggest_file(text, path)
        known = [*catalogue.library(slot), *catalogue.strategy_names()]
        raise unknown(f"{slot} policy", name, known)
    return _from_source(text, context).seats[slot]
