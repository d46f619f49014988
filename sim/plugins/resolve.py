"""A strategy built from a name, a plug-in or a recipe, with any overrides."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from sim import parsing
from sim.compiler.plugins.notices import place_of
from sim.errors import InputError, quote, unknown
from sim.game.box import SLOTS
from sim.game.rules import Rules
from sim.network import weights
from sim.network.shelf import Networks
from sim.plugins import catalogue
from sim.plugins.definition import Policy, define
from sim.plugins.plugin import Plugin, from_file
from sim.plugins.recipe import TABLES, TEXTS, Assignment, read_recipe
from sim.plugins.strategy import BoundPolicy, Strategy

DEFAULT_BASE = "expert"
WEIGHTS, ROLL_OUT = "weights", "roll_out"
WITH_OVERRIDES = re.compile(r"(..+?):(?![\\/])(.*)", re.DOTALL)  # not C:\ or C:/
OVERRIDE_FORM = (
    "each override as SLOT=POLICY or PARAMETER=VALUE, and a path that holds , or ; in quotes "
    "that the shell keeps: \"basic:discard='a,b/mine.py'\""
)

StrategyLike = str | os.PathLike[str] | Strategy | Callable[..., Any]


@dataclass(frozen=True)
class Context:
    """The folder in which a name was written, and the strategies that are being built around it."""

    folder: Path = Path()
    within: tuple[str, ...] = ()

    def path(self, text: str) -> Path:
        """Return the file that some text names, when it is written here."""
        return self.folder / os.path.expanduser(text)  # noqa: PTH111

    def inside(self, name: str, path: Path | None) -> "Context":
        """Return the context within a strategy's definition, unless it is built on itself."""
        identity = os.path.realpath(path) if path else name
        if identity in self.within:
            raise InputError(f"{name} is built on itself, directly or through another file")
        return Context(path.parent if path else self.folder, (*self.within, identity))


TYPED = Context()


def strategy(base: StrategyLike = DEFAULT_BASE, /, **overrides: Any) -> Strategy:
    """Return a strategy with some policies or parameters changed.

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
    elif isinstance(base, str | os.PathLike):
        found = _from_text(os.fspath(base), TYPED)
    else:
        raise InputError(f"a strategy is a name, a file or a function, not {quote(base)}")
    return _override(found, overrides, TYPED) if overrides else found


def _from_text(text: str, context: Context) -> Strategy:
    """Return the strategy that a name or file stands for, with any overrides that follow it."""
    source, steps = parse(text, context)
    found = _from_source(source, context)
    for overrides in steps:
        found = _override(found, overrides, context)
    return found


def parse(text: str, context: Context = TYPED) -> tuple[str, list[dict[str, str]]]:
    """Return the name or file in a strategy's text, and each step of its overrides."""
    source, tail = _source_and_tail(text.strip(), context)
    steps = (
        parsing.assignments(parsing.split(step, ","), OVERRIDE_FORM)
        for step in parsing.split(tail, ";")
    )
    return source, [
        {name: parsing.unquoted(value) for name, value in step.items()} for step in steps if step
    ]


def _source_and_tail(text: str, context: Context) -> tuple[str, str]:
    """Split the overrides from a name or a path, which may itself hold a colon."""
    for end in (len(text), *(colon.start() for colon in re.finditer(":", text))):
        if os.path.isfile(context.path(text[:end])):  # noqa: PTH113
            return text[:end], text[end + 1 :]
    split = WITH_OVERRIDES.match(text)
    return (split[1].strip(), split[2]) if split else (text, "")


def _from_source(text: str, context: Context) -> Strategy:
    """Return the strategy of a recipe, a plug-in or an installed name, with no overrides."""
    path = context.path(text)
    if path.suffix.lower() == ".toml":
        return _from_recipe(path, text, context.inside(text, path))
    if path.suffix.lower() == ".py":
        return _from_plugin(from_file(path, label(text)), text, context.inside(text, path))
    name = parsing.dashed(text)
    if name not in catalogue.strategy_names():
        _suggest_file(text, path)
    return _from_plugin(catalogue.installed_strategy(name), name, context.inside(name, None))


def _suggest_file(text: str, path: Path) -> None:
    """Raise a more helpful error if an unknown name looks like a slip for a file."""
    for suffix in (".py", ".toml"):
        if os.path.isfile(f"{path}{suffix}"):  # noqa: PTH113
            raise InputError(f"unknown name {text!r}; did you mean the file '{text}{suffix}'?")
    if path.suffix and text.endswith(path.suffix):
        raise InputError(f"{text} is neither a .py plug-in nor a .toml recipe")


def _from_plugin(plugin: Plugin, spec: str, context: Context) -> Strategy:
    """Return a plug-in's policies, with its BASE filling whatever they leave."""
    policies, name = _policies_of(plugin, context), label(spec)
    knows_expansions = all(bound.policy.knows_expansions for bound in policies.values())
    if len(policies) == len(SLOTS) and knows_expansions:
        return Strategy(name, policies, spec, plugin.description)
    base = getattr(plugin.module, "BASE", DEFAULT_BASE)
    try:
        found = _named(base, context)
    except InputError as error:
        raise InputError(f"{plugin.place_of('BASE')}: BASE: {error}") from None
    merged = found.with_policies(policies).policies
    return Strategy(name, merged, spec, plugin.description, in_file=tuple(policies))


def _policies_of(plugin: Plugin, context: Context) -> dict[str, BoundPolicy]:
    """Return a plug-in's policies by slot, bound to its TUNED_FOR, ROLL_OUT and WEIGHTS."""
    changes = getattr(plugin.module, "TUNED_FOR", None)
    try:
        tuned_for = None if changes is None else Rules(**changes)
    except (InputError, TypeError) as error:
        reason = error if isinstance(error, InputError) else 'write it as {"nightmares": 12}'
        raise InputError(f"{plugin.place_of('TUNED_FOR')}: TUNED_FOR: {reason}") from None
    bind = cache(lambda policy: replace(_bound(policy, context), tuned_for=tuned_for))
    policies = {slot: bind(policy) for slot, policy in plugin.by_slot().items()}
    if not (named := getattr(plugin.module, "WEIGHTS", None)):
        return policies
    if isinstance(named, list | tuple) and not all(isinstance(one, str | Path) for one in named):
        raise InputError(f"{plugin.place_of('WEIGHTS')}: WEIGHTS names networks; rename this table")
    file = Path(str(plugin.module.__file__))
    is_installed = plugin.policies[0][1].home == "package"
    networks = _networks(named, replace(context, folder=file.parent), is_installed)
    return dict(Strategy(file.name, policies).with_networks(networks).policies)


def _networks(named: object, context: Context, is_installed: bool = False) -> Networks:
    """Return the networks of a file of weights, of several files, or of an installed strategy."""
    if isinstance(named, list | tuple):
        parts = [_networks(part, context, is_installed) for part in named]
        sources = tuple(source for part in parts for source in part.sources)
        return Networks(sources, any(part.is_adaptable for part in parts))
    path = context.path(str(named))
    if path.is_file() or parsing.dashed(str(named)) not in catalogue.strategy_names():
        return Networks((path if is_installed else weights.load(path),), is_installed)
    return networks_of(_from_source(str(named), context))


def networks_of(holder: Strategy) -> Networks:
    """Return a strategy's networks. Raise InputError if it has none."""
    if not holder.networks:
        raise InputError(f"{holder.name} holds no network; try learned, or a result of `train`")
    return holder.networks


def _bound(policy: Policy, context: Context) -> BoundPolicy:
    """Return a policy, with the strategy that its file names to roll out with."""
    if policy.is_lent:
        return BoundPolicy(policy, networks=_lent_networks(policy.function.__globals__["WEIGHTS"]))
    named = policy.function.__globals__.get("ROLL_OUT") if "search" in policy.extras else None
    try:
        return BoundPolicy(policy, roll_out=None if named is None else _named(named, context))
    except InputError as error:
        raise InputError(f"{policy.place}: ROLL_OUT: {error}") from None


@cache
def _lent_networks(strategy_name: str) -> Networks:
    return Networks(networks_of(strategy(strategy_name)).sources)


def _named(value: object, context: Context) -> Strategy:
    """Return the strategy that a value is, or names."""
    return value if isinstance(value, Strategy) else _from_text(str(value), context)


def _with_value(base: Strategy, name: str, value: Any, context: Context) -> Strategy:
    """Set a parameter, or else the weights or the strategy that rolls out."""
    if parsing.key(name) == WEIGHTS:
        return base.with_networks(_networks(value, context))
    if parsing.key(name) == ROLL_OUT and base.takes("search"):
        return base.with_roll_out(_named(value, context))
    return base.with_value(name, value)


def _from_recipe(path: Path, text: str, context: Context) -> Strategy:
    """Return a recipe's base strategy, with its policies and then its parameters applied."""
    recipe = read_recipe(path)
    base = recipe.texts.get("base", Assignment(path, ("base",), DEFAULT_BASE))
    with base.located():
        found = _from_text(base.value, context)
    for assignment in recipe.policies:
        with assignment.located():
            bound = bound_policy(assignment.name, assignment.value, context)
            found = found.with_policies({assignment.name: bound})
    untuned = found
    known = [*SLOTS, WEIGHTS, ROLL_OUT, *map(parsing.key, found.parameters())]
    for assignment in recipe.parameters:
        with assignment.located():
            if assignment.is_at_top and assignment.name not in known:
                raise unknown(
                    "key", assignment.name, [*TEXTS, *TABLES, *known], "strategies STRATEGY"
                )
            found = _with_value(found, assignment.name, assignment.value, context)
    if recipe.tuned_for is not None:
        tuned = {
            slot: replace(bound, tuned_for=recipe.tuned_for)
            for slot, bound in found.policies.items()
            if bound is not untuned.policies[slot]
        }
        found = found.with_policies(tuned)
    name, about = recipe.text("name", label(text)), recipe.text("about", "")
    slots = tuple(assignment.name for assignment in recipe.policies)
    return Strategy(name, found.policies, text, about, in_file=slots)


def _override(base: Strategy, overrides: Mapping[str, Any], context: Context) -> Strategy:
    """Apply overrides. Policies go first, since a parameter may belong to one of them."""
    slots = {text: parsing.key(text) for text in overrides if parsing.key(text) in SLOTS}
    found = base.with_policies(
        {slot: bound_policy(slot, overrides[text], context) for text, slot in slots.items()}
    )
    for text, value in overrides.items():
        if text not in slots:
            found = _with_value(found, text, value, context)
    overridden = (*base.overridden, *slots.values())
    name, spec = _name_with(base.name, overrides), _spec_with(base.spec, overrides, context)
    return replace(found, name=name, spec=spec, overridden=overridden)


def label(value: Any) -> str:
    """Return what tables call a strategy, a policy or a value, with no absolute path."""
    if isinstance(value, Strategy):
        return value.name
    text = drawable(str(getattr(value, "__name__", value)))
    return Path(text).name if Path(text).is_absolute() else text


def drawable(name: str) -> str:
    """Return a file's name, with a question mark for each byte of it that is no text."""
    return name.encode(errors="replace").decode()


def _name_with(name: str, overrides: Mapping[str, Any]) -> str:
    """Return a name with overrides added. They replace earlier ones where that means the same."""
    split = WITH_OVERRIDES.match(name)
    head, tail = (split[1], split[2]) if split and "=" in split[2] else (name, "")
    earlier = {parsing.key(part.partition("=")[0]): part for part in parsing.split(tail, ",")}
    later = {
        parsing.key(text): f"{text}={parsing.quoted(label(value))}"
        for text, value in overrides.items()
    }
    if len(parsing.split(tail, ";")) > 1 or earlier.keys() - later.keys() - set(SLOTS):
        return f"{name};{','.join(later.values())}"
    return f"{head}:{','.join((earlier | later).values())}"


def _spec_with(spec: str | None, overrides: Mapping[str, Any], context: Context) -> str | None:
    """Return a spec with overrides added as a further step, since merging could change it."""
    if spec is None or any(
        callable(one) or isinstance(one, Strategy) for one in overrides.values()
    ):
        return None
    step = ",".join(f"{text}={parsing.quoted(str(value))}" for text, value in overrides.items())
    return f"{spec}{';' if _source_and_tail(spec, context)[1] else ':'}{step}"


def bound_policy(slot: str, source: Any, context: Context = TYPED) -> BoundPolicy:
    """Return a slot's policy from a function, a library name, a file or a strategy."""
    if callable(source):
        return _bound(define(source, label(source)), context)
    if isinstance(source, Strategy):
        return source.policies[slot]
    text = str(source).strip()
    path = context.path(text)
    if path.suffix.lower() == ".py":
        policies = _policies_of(from_file(path, label(text)), replace(context, folder=path.parent))
        if slot not in policies:
            raise InputError(f"{path}, line 1: no {slot} policy here; it has {', '.join(policies)}")
        return policies[slot]
    name = parsing.dashed(text)
    if name in catalogue.library(slot):
        return _bound(catalogue.library(slot)[name], context)
    if name not in catalogue.strategy_names() and not path.suffix:
        _suggest_file(text, path)
        known = [*catalogue.library(slot), *catalogue.strategy_names()]
        raise unknown(f"{slot} policy", name, known, listed_by="strategies")
    return _from_source(text, context).policies[slot]
