"""Builds a strategy from what a user typed: a name, a plug-in or a recipe, with overrides."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.decisions import SLOTS
from sim.game.rules import Rules
from sim.network import weights
from sim.policy import catalogue
from sim.policy.blame import place_of
from sim.policy.definition import define
from sim.policy.plugin import Plugin, from_file
from sim.policy.recipe import TABLES, TEXTS, Entry, read_recipe
from sim.policy.strategy import Seating, Strategy

DEFAULT_BASE = "expert"
WEIGHTS = "weights"
WITH_OVERRIDES = re.compile(r"(..+?):(?![\\/])(.*)", re.DOTALL)  # not C:\ or C:/
OVERRIDE_FORM = (
    "each override as SLOT=POLICY or PARAMETER=VALUE, and a path that holds , or ; in quotes "
    "that the shell keeps: \"basic:discard='a,b/mine.py'\""
)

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
    source, steps = parse(text, context)
    found = _from_source(source, context)
    for overrides in steps:
        found = _override(found, overrides, context)
    return found


def parse(text: str, context: Context = TYPED) -> tuple[str, list[dict[str, str]]]:
    """The name or file in a strategy's text, and each step of its overrides."""
    source, tail = _source_and_tail(text.strip(), context)
    steps = (
        spelling.assignments(spelling.split(step, ","), OVERRIDE_FORM)
        for step in spelling.split(tail, ";")
    )
    return source, [
        {name: spelling.unquoted(value) for name, value in step.items()} for step in steps if step
    ]


def _source_and_tail(text: str, context: Context) -> tuple[str, str]:
    """A file's own path may hold a colon."""
    for end in (len(text), *(colon.start() for colon in re.finditer(":", text))):
        if os.path.isfile(context.path(text[:end])):  # noqa: PTH113
            return text[:end], text[end + 1 :]
    split = WITH_OVERRIDES.match(text)
    return (split[1].strip(), split[2]) if split else (text, "")


def _from_source(text: str, context: Context) -> Strategy:
    path = context.path(text)
    if path.suffix.lower() == ".toml":
        return _from_recipe(path, text, context.inside(text, path))
    if path.suffix.lower() == ".py":
        return _from_plugin(from_file(path, label(text)), text, context.inside(text, path))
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


def _from_plugin(plugin: Plugin, spec: str, context: Context) -> Strategy:
    seats, name = _seats_of(plugin), label(spec)
    if len(seats) == len(SLOTS) and all(seat.policy.knows_expansions for seat in seats.values()):
        return Strategy(name, seats, spec, plugin.description)
    base = getattr(plugin.module, "BASE", DEFAULT_BASE)
    try:
        found = base if isinstance(base, Strategy) else _from_text(str(base), context)
    except InputError as error:
        raise InputError(f"{plugin.place_of('BASE')}: BASE: {error}") from None
    return Strategy(
        name, found.with_seats(seats).seats, spec, plugin.description, in_file=tuple(seats)
    )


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
    known = [*SLOTS, WEIGHTS, *map(spelling.key, found.parameters())]
    for entry in recipe.parameters:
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
    name, about = recipe.text("name", label(text)), recipe.text("about", "")
    slots = tuple(entry.name for entry in recipe.policies)
    return Strategy(name, found.seats, text, about, in_file=slots)


def _override(base: Strategy, overrides: Mapping[str, Any], context: Context) -> Strategy:
    """Policies first, so that a parameter may belong to a policy named beside it."""
    slots = {text: spelling.key(text) for text in overrides if spelling.key(text) in SLOTS}
    found = base.with_seats(
        {slot: seating(slot, overrides[text], context) for text, slot in slots.items()}
    )
    for text, value in overrides.items():
        if text not in slots:
            found = _with_value(found, text, value, context)
    overridden = (*base.overridden, *slots.values())
    name, spec = _name_with(base.name, overrides), _spec_with(base.spec, overrides, context)
    return replace(found, name=name, spec=spec, overridden=overridden)


def label(value: Any) -> str:
    """What tables call a strategy, a policy or a value. They name no place on this machine."""
    if isinstance(value, Strategy):
        return value.name
    # A file's name may hold bytes that are no text, and cannot be drawn.
    text = str(getattr(value, "__name__", value)).encode(errors="replace").decode()
    return Path(text).name if Path(text).is_absolute() else text


def _name_with(name: str, overrides: Mapping[str, Any]) -> str:
    """Overrides take the place of earlier ones of the same name, where that means the same."""
    split = WITH_OVERRIDES.match(name)
    head, tail = (split[1], split[2]) if split and "=" in split[2] else (name, "")
    earlier = {spelling.key(part.partition("=")[0]): part for part in spelling.split(tail, ",")}
    later = {
        spelling.key(text): f"{text}={spelling.quoted(label(value))}"
        for text, value in overrides.items()
    }
    if len(spelling.split(tail, ";")) > 1 or earlier.keys() - later.keys() - set(SLOTS):
        return f"{name};{','.join(later.values())}"
    return f"{head}:{','.join((earlier | later).values())}"


def _spec_with(spec: str | None, overrides: Mapping[str, Any], context: Context) -> str | None:
    """A further step follows a semicolon, since merging it could give another strategy."""
    if spec is None or any(
        callable(one) or isinstance(one, Strategy) for one in overrides.values()
    ):
        return None
    step = ",".join(f"{text}={spelling.quoted(str(value))}" for text, value in overrides.items())
    return f"{spec}{';' if _source_and_tail(spec, context)[1] else ':'}{step}"


def seating(slot: str, source: Any, context: Context = TYPED) -> Seating:
    """The policy for a slot: a function, a library policy, or that slot of a file or strategy."""
    if callable(source):
        return Seating(define(source, label(source)))
    if isinstance(source, Strategy):
        return source.seats[slot]
    text = str(source).strip()
    path = context.path(text)
    if path.suffix.lower() == ".py":
        seats = _seats_of(from_file(path, label(text)))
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
