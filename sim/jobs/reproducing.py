"""The line on a page that makes that page again.

It is built from a verb's arguments and not from what was typed, so it holds the seed that was
chosen, needs no rule file, and leaves out where and how the job ran.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from sim import parsing
from sim.game.rules import Rules
from sim.plugins.strategy import Strategy
from sim.runner.commands import rule_options

FLAGS = {"games": "-n", "strategies": "--strategy"}  # the others are named as the arguments are
UNFILED = "# `strategies` maps names to the strategies that were made in Python."


def line(verb: str, arguments: Sequence[Any], rules: Rules, **options: Any) -> str:
    """Return the command for a verb's arguments; or the call, if any exists only in Python.

    An option that is None, False or empty is left out. A list repeats its option, and a mapping
    gives NAME=VALUES for each of its lists.
    """
    options = {name: value for name, value in options.items() if _is_given(value)}
    values = [one for given in (*arguments, *options.values()) for one in _leaves(given)]
    has_card_files = all(card.file or card.is_shipped for card in rules.cards)
    if has_card_files and all(isinstance(one, str | os.PathLike | Number) for one in values):
        return _command(verb, arguments, rules, options)
    if verb == "report":  # its strategies are options in a command, but arguments in a call
        arguments = options.pop("strategies")
    if rules.changes() or rules.name:
        options["rules"] = rules
    named = (f"{name}={_source(value)}" for name, value in options.items())
    call = f"sim.{verb}({', '.join([*map(_source, arguments), *named])})"
    if any(isinstance(one, Strategy) and one.spec is None for one in values):
        return f"{UNFILED}\n{call}"
    return call


def _is_given(value: object) -> bool:
    if isinstance(value, list | Mapping):
        return bool(value)
    return value is not None and value is not False


def _leaves(value: Any) -> Iterator[Any]:
    """Yield the single values of an argument or an option."""
    if isinstance(value, dict):
        for listed in value.values():
            yield from listed or ()
    elif isinstance(value, list):
        yield from value
    else:
        yield value


def _command(verb: str, arguments: Sequence[Any], rules: Rules, options: Mapping[str, Any]) -> str:
    flags = []
    for name, value in options.items():
        flag = FLAGS.get(name, f"--{parsing.dashed(name)}")
        if value is True:
            flags.append(flag)
        else:
            flags += [word for one in _words(value) for word in (flag, one)]
    flags += rule_options(rules)
    if rules.name:
        flags += ["--set", f"name={rules.name}"]
    words = [word for argument in arguments for word in _words(argument)]
    if any(word.startswith("-") for word in words):  # ./ before it would rename the strategy
        return parsing.command(verb, *flags, "--", *words)
    return parsing.command(verb, *words, *flags)


def _words(value: Any) -> list[str]:
    """Return a word for each time that an argument or an option is typed."""
    if isinstance(value, dict):
        return [name if its is None else f"{name}={_listed(its)}" for name, its in value.items()]
    return list(map(str, value)) if isinstance(value, list) else [str(value)]


def _listed(values: Sequence[Any]) -> str:
    """Write values as `parsing.listed` reads them."""
    is_whole = all(type(one) is int for one in values)
    if (
        is_whole
        and len(values) > 2
        and list(values) == [*range(values[0], values[0] + len(values))]
    ):
        return f"{values[0]}..{values[-1]}"
    return ",".join(parsing.quoted(str(one)) for one in values)


def _source(value: Any) -> str:
    """Write a value as Python, in which a function goes by its name."""
    if isinstance(value, Rules):
        return f"sim.{value!r}.named({value.name!r})" if value.name else f"sim.{value!r}"
    if isinstance(value, Strategy):
        if value.spec is None:
            return f"strategies[{value.name!r}]"
        made = f"sim.strategy({value.spec!r})"
        return made if value.name == value.spec else f"{made}.named({value.name!r})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_source(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if isinstance(value, np.generic):
        return repr(value.item())
    return getattr(value, "__name__", repr(value))


def length(request: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that give a request's games: how many, and from which seed."""
    if precision := request.get("precision"):
        return {"precision": parsing.percentage(precision), "seed": request["seed"]}
    return {"games": request["games"], "seed": request["seed"]}
