"""This module reads rule sets from the names of presets and from TOML files, and writes them."""

from pathlib import Path
from typing import Any

import tomli_w

from sim import parsing, toml_files
from sim.errors import InputError, unknown
from sim.game.box import ALIASES, PRESETS, SETTINGS
from sim.game.rules import SHORTHANDS, Rules, read_setting, setting_name


def read(text: str) -> Rules:
    """Return the rule set in a file, or in presets and files that are joined by +."""
    parts = [text] if _is_file(text) else [part.strip() for part in text.split("+")]
    changes: dict[str, Any] = {}
    for part in parts:
        for name, value in _changes(part).items():
            changes[name] = _joined(name, changes.get(name, value), value, text)
    try:
        return Rules(**changes)
    except InputError as error:
        raise InputError(f"{text}: {error}") from None


def _joined(name: str, first: Any, second: Any, text: str) -> Any:
    """Return the value of a setting that two parts give.

    A default gives way to a change, since a printed rule file names every setting.
    """
    values = {first, second} - {SETTINGS[name].default if name in SETTINGS else None} or {first}
    if values == {"on", "hard"}:  # as in all+book-hard
        return "hard"
    if len(values) > 1:
        raise InputError(f"{text} sets {name} in two different ways; keep one")
    return values.pop()


def _is_file(text: str) -> bool:
    """Return whether some text names an existing file. A preset of that name comes first."""
    try:
        return _preset_name(text) not in PRESETS and Path(text).is_file()
    except OSError:  # too long for a name
        return False


def _changes(part: str) -> dict[str, Any]:
    """Return the settings that one preset or file gives."""
    if _is_file(part) or Path(part).suffix:
        return _from_file(Path(part))
    if (name := _preset_name(part)) not in PRESETS:
        if _is_file(f"{part}.toml"):
            raise InputError(f"unknown rules preset {name!r}; did you mean the file '{part}.toml'?")
        raise unknown("rules preset", name, PRESETS, listed_by="rules")
    return dict(PRESETS[name].changes)


def _preset_name(text: str) -> str:
    """Return the standard name for what was typed, whether or not such a preset exists."""
    return ALIASES.get(parsing.dashed(text), parsing.dashed(text))


def _from_file(path: Path) -> dict[str, Any]:
    """Return a rule file's settings, checked. An error in one names its line."""
    changes = {}
    for keys, value in _flattened(toml_files.read_table(path, toml_files.RULE_FILE)):
        try:
            # [red] suns = 7 and [suns] red = 7 both mean red_suns; [rules] is only a heading.
            words = sorted((key for key in keys if key != "rules"), key=SHORTHANDS.__contains__)
            name = setting_name("_".join(words or keys))
            if name in changes:
                raise InputError(f"{name} is set twice; keep one")
            changes[name] = read_setting(name, value)
        except InputError as error:
            raise InputError(f"{toml_files.locate(path, *keys)}: {error}") from None
    if not changes and not path.read_bytes().strip():
        raise InputError(f"{path} is empty; `onirim rules base` prints a rule file to start from")
    return changes


def _flattened(table: dict[str, Any]) -> list[tuple[tuple[str, ...], Any]]:
    """Return every value in nested tables, with the keys that lead to it."""
    found: list[tuple[tuple[str, ...], Any]] = []
    for key, value in table.items():
        if isinstance(value, dict) and (value or key == "rules"):
            found += [((key, *inner), leaf) for inner, leaf in _flattened(value)]
        else:
            found.append(((key,), value))
    return found


def file_text(rules: Rules) -> str:
    """Return a rule file to edit, which has every setting with its meaning and limits."""
    heading = "Onirim rules. A setting left out is as in the base game."
    lines = [toml_files.toml_text({}, toml_files.RULE_FILE, heading)]
    for name, setting in SETTINGS.items():
        value = rules[name]
        assignment = " ".join(tomli_w.dumps({name: value}).split()).replace(", ]", " ]")
        lines.append(f"{assignment:<36} # {setting.about} ({setting.allowed()})")
    return "\n".join(lines)
