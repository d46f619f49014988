"""Reads a recipe: a TOML file that mixes policies and parameters, with no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim import toml_files
from sim.errors import InputError, unknown
from sim.game.decisions import SLOTS
from sim.game.rules import Rules, read_setting, setting_name

TEXTS = ("name", "about", "base")
TABLES = ("policies", "parameters", "tuned_for")


@dataclass(frozen=True)
class Entry:
    """One `key = value` of a recipe."""

    path: Path
    keys: tuple[str, ...]  # with the tables around it
    value: Any

    @property
    def name(self) -> str:
        """A slot, a parameter, or `slot.parameter`."""
        return ".".join(self.keys[self.keys[0] in TABLES :] or self.keys)

    @property
    def is_at_top(self) -> bool:
        return len(self.keys) == 1 and "." not in self.name

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put its file and line before any complaint."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{toml_files.locate(self.path, *self.keys)}: {error}") from None


@dataclass(frozen=True)
class Recipe:
    texts: dict[str, Entry]
    policies: list[Entry]
    parameters: list[Entry]  # those for one slot come last, and so win
    tuned_for: Rules | None

    def text(self, key: str, default: str) -> str:
        return self.texts[key].value.strip() if key in self.texts else default


def read_recipe(path: Path) -> Recipe:
    table = toml_files.read_table(path, toml_files.RECIPE)
    if not table:
        raise InputError(
            f'{path}, line 1: this recipe sets nothing; write a line such as discard = "suns-first"'
        )
    entries: dict[str, dict[str, Entry]] = {group: {} for group in ("texts", *TABLES)}
    for entry in _entries(path, table, ()):
        with entry.blamed():
            if entries[_group(entry)].setdefault(entry.name, entry) is not entry:
                raise InputError(f"{entry.name} is set twice; keep one")
    return Recipe(
        entries["texts"],
        list(entries["policies"].values()),
        sorted(entries["parameters"].values(), key=lambda entry: "." in entry.name),
        _rules(path, entries["tuned_for"]) if "tuned_for" in table else None,
    )


def _entries(path: Path, table: dict[str, Any], outer: tuple[str, ...]) -> Iterator[Entry]:
    for key, value in table.items():
        entry = Entry(path, (*outer, key), value)
        if not isinstance(value, dict):
            yield entry
            continue
        if not outer and key not in (*TABLES, *SLOTS):
            with entry.blamed():
                raise unknown("table", key, (*TABLES, *SLOTS))
        yield from _entries(path, value, entry.keys)


def _group(entry: Entry) -> str:
    """What an entry sets, having checked what can be checked without the base strategy."""
    table, is_text = entry.keys[0], isinstance(entry.value, str) and bool(entry.value.strip())
    if entry.keys == (table,) and table in TABLES:
        raise InputError(f"{table} must be a table; write [{table}] on a line of its own")
    if entry.name in TEXTS and not entry.is_at_top and (is_text or table != "parameters"):
        raise InputError(f"{entry.name} belongs at the top, above [{table}]")
    if table == "tuned_for":
        read_setting(setting_name(entry.name), entry.value)
        return table
    if table in TEXTS or entry.name in SLOTS:
        if not is_text:
            raise InputError(f"{entry.name} must be text in quotes, not {entry.value!r}")
        return "texts" if table in TEXTS else "policies"
    if table == "policies" and (is_text or "." not in entry.name):
        if not is_text:
            raise InputError(f"{entry.name} is not a slot; parameters go under [parameters]")
        raise unknown("slot", entry.name, SLOTS)
    return "parameters"


def _rules(path: Path, settings: dict[str, Entry]) -> Rules:
    with Entry(path, ("tuned_for",), None).blamed():
        return Rules(**{name: entry.value for name, entry in settings.items()})
