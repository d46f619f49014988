"""Rule sets read from the names of presets and from TOML files, and written to such files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from sim import parsing, toml_files
from sim.errors import InputError, unknown
from sim.game.box import ALIASES, PRESETS, SETTINGS
from sim.game.new_cards.card import SHIPPED, Card, how_to_pass, shipped_clash
from sim.game.rules import SHORTHANDS, Rules, read_setting, setting_name

MAX_NAME = 100


def read(text: str, cards: Sequence[Card] = ()) -> Rules:
    """Return the rule set in a file, or in presets and files that are joined by +."""
    parts = [text] if _is_file(text) else [part.strip() for part in text.split("+")]
    changes: dict[str, Any] = {}
    titles = []
    for part in parts:
        its_changes = _changes(part, cards)
        titles += [its_changes.pop("name")] if "name" in its_changes else []
        for name, value in its_changes.items():
            changes[name] = _joined(name, changes.get(name, value), value, text)
    try:
        return Rules(cards, **changes).named(" + ".join(titles))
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


def _changes(part: str, cards: Sequence[Card]) -> dict[str, Any]:
    """Return the settings that one preset or file gives."""
    if _is_file(part) or Path(part).suffix:
        return _from_file(Path(part), cards)
    if (name := _preset_name(part)) not in PRESETS:
        if _is_file(f"{part}.toml"):
            raise InputError(f"unknown rules preset {name!r}; did you mean the file '{part}.toml'?")
        raise unknown("rules preset", name, PRESETS, listed_by="rules")
    _check_shipped(PRESETS[name].changes, cards)
    return dict(PRESETS[name].changes)


def _check_shipped(changes: Mapping[str, Any], cards: Sequence[Card]) -> None:
    """Refuse a designer's card that has the name of a shipped one which these settings ask for."""
    for card in cards:
        if card.name in SHIPPED and card.name in changes and not card.is_shipped:
            raise shipped_clash(card)


def _preset_name(text: str) -> str:
    """Return the standard name for what was typed, whether or not such a preset exists."""
    return ALIASES.get(parsing.dashed(text), parsing.dashed(text))


def _from_file(path: Path, cards: Sequence[Card]) -> dict[str, Any]:
    """Return a rule file's settings, checked, and any name. An error in one names its line."""
    changes, table = {}, toml_files.read_table(path, toml_files.RULE_FILE)
    settings = _flattened(table)
    for keys, value in settings:
        try:
            # [red] suns = 7 and [suns] red = 7 both mean red_suns; [rules] is only a heading.
            words = sorted((key for key in keys if key != "rules"), key=SHORTHANDS.__contains__)
            name = "_".join(words or keys)
            if name in changes:
                raise InputError(f"{name} is set twice; keep one")
            if name == "cards":
                _check_cards(path, value, [keys[-1] for keys, _ in settings], cards)
            elif name == "name":
                changes[name] = _title(value)
            elif name in SETTINGS or "cards" not in table or cards:
                changes[name] = read_setting(setting_name(name, cards), value, cards)
        except InputError as error:
            raise InputError(f"{toml_files.locate(path, *keys)}: {error}") from None
    if not changes and not path.read_bytes().strip():
        raise InputError(f"{path} is empty; `onirim rules base` prints a rule file to start from")
    if "cards" not in table:  # so it was written for the promos
        _check_shipped(changes, cards)
    return changes


def _check_cards(path: Path, files: object, names: list[str], cards: Sequence[Card]) -> None:
    """Refuse a rule file whose `cards` the user has not named too. It never runs them itself."""
    listed: list[Any] = files if isinstance(files, list) else [files]
    if not all(isinstance(file, str) and file.isprintable() for file in listed):
        raise InputError('write the files of the cards as in cards = ["mine.py"]')
    given = {Path(card.file).name for card in cards}
    has_every_count = bool(cards) and all(card.name in names for card in cards)
    missing = [file for file in listed if Path(file).name not in given]
    if missing and not has_every_count:
        beside = (
            str(path.parent / file) if _is_file(str(path.parent / file)) else file
            for file in missing
        )
        raise InputError(f"these rules need new cards; {how_to_pass(beside)}")


def _title(value: object) -> str:
    """Return a variant's name, on one line."""
    if not (isinstance(value, str) and 0 < len(value.strip()) <= MAX_NAME):
        raise InputError(f"the name must be text in quotes, of 1 to {MAX_NAME} characters")
    return " ".join(value.split())


def _flattened(table: dict[str, Any]) -> list[tuple[tuple[str, ...], Any]]:
    """Return every value in nested tables, with the keys that lead to it."""
    found: list[tuple[tuple[str, ...], Any]] = []
    for key, value in table.items():
        if isinstance(value, dict) and (value or key == "rules"):
            found += [((key, *inner), leaf) for inner, leaf in _flattened(value)]
        else:
            found.append(((key,), value))
    return found


def file_text(rules: Rules, card_files: Sequence[str] | None = None) -> str:
    """Return a rule file to edit, which has every setting with its meaning and limits."""
    heading = "Onirim rules. A setting left out is as in the base game."
    about = {
        "name": rules.name,
        "cards": list(rules.card_files if card_files is None else card_files),
    }
    top = {key: value for key, value in about.items() if value}
    lines = [toml_files.toml_text(top, toml_files.RULE_FILE, heading)]
    for name, setting in rules.settings.items():
        assignment = " ".join(tomli_w.dumps({name: rules[name]}).split()).replace(", ]", " ]")
        allowed = "see `onirim rules`" if name == "without" else setting.allowed()
        lines.append(f"{assignment:<36} # {setting.about} ({allowed})")
    return "\n".join(lines)
