"""Recipes: TOML files that mix policies and parameters, with no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim import toml_files
from sim.errors import InputError, unknown
from sim.game.box import SLOTS
from sim.game.rules import Rules, read_setting, setting_name

TEXTS = ("name", "about", "base")
TABLES = ("policies", "parameters", "tuned_for")


@dataclass(frozen=True)
class Assignment:
    """One `key = value` of a recipe."""

    path: Path
    keys: tuple[str, ...]  # with the tables around it
    value: Any

    @property
    def name(self) -> str:
        """Return the slot, the parameter or the `slot.parameter` that it sets."""
        return ".".join(self.keys[self.keys[0] in TABLES :] or self.keys)

    @property
    def is_at_top(self) -> bool:
        """Return whether it is a plain key outside every table."""
        return len(self.keys) == 1 and "." not in self.name

    @contextmanager
    def located(self) -> Iterator[None]:
        """Put its file and line before any complaint."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{toml_files.locate(self.path, *self.keys)}: {error}") from None


@dataclass(frozen=True)
class Recipe:
    """What a recipe sets, sorted by kind, with no name looked up yet."""

    texts: dict[str, Assignment]
    policies: list[Assignment]
    parameters: list[Assignment]  # those for one slot come last, and so win
    tuned_for: Rules | None

    def text(self, key: str, default: str) -> str:
        """Return its `name`, `about` or `base`, or the default if it leaves that out."""
        return self.texts[key].value.strip() if key in self.texts else default


def read_recipe(path: Path) -> Recipe:
    """Load a file and check its form; any complaint names the line."""
    table = toml_files.read_table(path, toml_files.RECIPE)
    if not table:
        raise InputError(
            f'{path}, line 1: this recipe sets nothing; write a line such as discard = "suns-first"'
        )
    assignments: dict[str, dict[str, Assignment]] = {group: {} for group in ("texts", *TABLES)}
    for assignment in _assignments(path, table, ()):
        with assignment.located():
            group = assignments[_group(assignment)]
            if group.setdefault(assignment.name, assignment) is not assignment:
                raise InputError(f"{assignment.name} is set twice; keep one")
    return Recipe(
        assignments["texts"],
        list(assignments["policies"].values()),
        sorted(assignments["parameters"].values(), key=lambda assignment: "." in assignment.name),
        _rules(path, assignments["tuned_for"]) if "tuned_for" in table else None,
    )


def _assignments(path: Path, table: dict[str, Any], outer: tuple[str, ...]) -> Iterator[Assignment]:
    """Yield every `key = value` in a table and in the tables within it."""
    for key, value in table.items():
        assignment = Assignment(path, (*outer, key), value)
        if not isinstance(value, dict):
            yield assignment
            continue
        if not outer and key not in (*TABLES, *SLOTS):
            with assignment.located():
                raise unknown("table", key, (*TABLES, *SLOTS))
        yield from _assignments(path, value, assignment.keys)


def _group(assignment: Assignment) -> str:
    """Return the group that an assignment belongs to, after checking its form."""
    table = assignment.keys[0]
    is_text = isinstance(assignment.value, str) and bool(assignment.value.strip())
    if assignment.keys == (table,) and table in TABLES:
        raise InputError(f"{table} must be a table; write [{table}] on a line of its own")
    if assignment.name in TEXTS and not assignment.is_at_top and (is_text or table != "parameters"):
        raise InputError(f"{assignment.name} belongs at the top, above [{table}]")
    if table == "tuned_for":
        if assignment.name != "cards":
            read_setting(setting_name(assignment.name), assignment.value)
        return table
    if table in TEXTS or assignment.name in SLOTS:
        if not is_text:
            raise InputError(f"{assignment.name} must be text in quotes, not {assignment.value!r}")
        return "texts" if table in TEXTS else "policies"
    if table == "policies" and (is_text or "." not in assignment.name):
        if not is_text:
            raise InputError(f"{assignment.name} is not a slot; parameters go under [parameters]")
        raise unknown("slot", assignment.name, SLOTS)
    return "parameters"


def _rules(path: Path, settings: dict[str, Assignment]) -> Rules:
    """Return the rule set that the `tuned_for` table describes."""
    with Assignment(path, ("tuned_for",), None).located():
        return Rules.from_json({name: assignment.value for name, assignment in settings.items()})
