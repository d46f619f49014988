"""Names that show how files, values or strategies differ from each other."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from sim import parsing
from sim.plugins import resolve
from sim.plugins.strategy import Strategy


def labels(values: Iterable[Any]) -> list[str]:
    """Return each value's label. An absolute path keeps the folders that tell it apart."""
    values = list(values)
    paths = {Path(value).parts for value in values if isinstance(value, str | Path)}

    def label(value: Any) -> str:
        if not (isinstance(value, str | Path) and Path(value).is_absolute()):
            return resolve.label(value)
        parts = Path(value).parts
        others = paths - {parts}
        kept = next(n for n in count(1) if all(parts[-n:] != other[-n:] for other in others))
        return resolve.drawable(Path(*parts[-kept:]).as_posix())

    return [label(value) for value in values]


def distinct(names: Iterable[str]) -> list[str]:
    """Return the names, with a number after each that repeats an earlier one."""
    found: list[str] = []
    for name in names:
        options = (name if number == 1 else f"{name} ({number})" for number in count(1))
        found.append(next(option for option in options if option not in found))
    return found


def told_apart(strategies: Iterable[Strategy]) -> list[Strategy]:
    """Return the strategies, renamed where their names hide that they come from different files."""
    found = list(strategies)
    parsed = {one.spec: resolve.parse(one.spec) for one in found if one.spec}
    texts = {
        spec: [source, *(value for step in steps for value in step.values())]
        for spec, (source, steps) in parsed.items()
    }
    every_text = list({text for its in texts.values() for text in its})
    short = dict(zip(every_text, labels(every_text), strict=True))

    def name(one: Strategy) -> str:
        if not one.spec:
            return one.name
        source, steps = parsed[one.spec]
        overrides = ";".join(
            ",".join(f"{key}={parsing.quoted(short[value])}" for key, value in step.items())
            for step in steps
        )
        as_typed = f"{short[source]}:{overrides}" if overrides else short[source]
        is_shared = any(other.name == one.name and other.spec != one.spec for other in found)
        if Path(re.split("[:;]", one.name)[0]).name != Path(short[source]).name:  # its author's
            return f"{one.name} ({as_typed})" if is_shared else one.name
        needs_folders = any(short[text] != resolve.label(text) for text in texts[one.spec])
        return as_typed if is_shared or needs_folders else one.name

    return list(map(Strategy.named, found, distinct(map(name, found))))


def is_named_after(one: Strategy, plain: Strategy) -> bool:
    """Return whether a strategy bears another's name, but for what `told_apart` adds."""
    words, known = (re.findall(r"\w+", text) for text in (one.name, f"{plain.name} {plain.spec}"))
    return one.name == plain.name or (one.spec == plain.spec and set(words) <= set(known))
