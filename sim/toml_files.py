"""Users' TOML files: recipes and rule sets."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from sim import parsing
from sim.errors import InputError

RECIPE, RULE_FILE = "recipe", "rule file"
FORMAT_VERSIONS = {RECIPE: 1, RULE_FILE: 1}
MAX_BYTES = 1_000_000

HEADING = re.compile(r"\s*\[+([^\[\],]+)\]")
SETTING = re.compile(r"([^=#]+)=")


def read_table(path: Path, kind: str) -> dict[str, Any]:
    """Return a file's table, with every key in the standard form of `parsing.key`."""
    text = _read_text(path, kind)
    try:
        parsed = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(_syntax_error(error, path, text)) from None
    table = _normalised(parsed, path, ())
    _check_version(table.pop("format_version", 1), path, kind)
    return table


def locate(path: Path, *keys: str) -> str:
    """Return where a key is set, as "file, line N". The tables around the key come first."""
    return f"{path}, line {_lines_of(path, keys)[0]}"


def toml_text(table: Mapping[str, Any], kind: str, comment: str = "") -> str:
    """Return the text of a file that `read_table` reads back as `table`."""
    heading = "".join(f"# {line}".rstrip() + "\n" for line in comment.splitlines())
    return heading + tomli_w.dumps({"format_version": FORMAT_VERSIONS[kind], **table})


def _read_text(path: Path, kind: str) -> str:
    """Return a file's text, or raise InputError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the {kind} {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is too large for a {kind}; the limit is {MAX_BYTES:,} bytes")
    try:
        # Windows PowerShell's `onirim rules > house.toml` writes UTF-16, and such files must open.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def _syntax_error(error: Exception, path: Path, text: str) -> str:
    """Return tomllib's error as a message that quotes the line and says how to mend it."""
    lines = text.rstrip().split("\n")
    reason, _, place = str(error).partition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    if reason.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        advice = "this key is given twice; keep one"
    else:
        advice = (
            f"not valid TOML ({reason[0].lower()}{reason[1:]}); "
            'write key = 2.5 or key = "text", with straight quotes around text'
        )
    return f"{path}, line {number}: {lines[number - 1].strip()[:60]!r}: {advice}"


def _normalised(table: dict[str, Any], path: Path, outer: tuple[str, ...]) -> dict[str, Any]:
    """Return a table with its keys in standard form, or refuse it if two become the same."""
    found: dict[str, Any] = {}
    for text, value in table.items():
        key = parsing.key(text)
        if key in found:
            line = _lines_of(path, (*outer, key))[-1]
            raise InputError(f"{path}, line {line}: {key} is given twice; keep one")
        found[key] = _normalised_value(value, path, (*outer, key))
    return found


def _normalised_value(value: Any, path: Path, outer: tuple[str, ...]) -> Any:
    """Return a value with the keys of any tables within it in standard form."""
    if isinstance(value, list):
        return [_normalised_value(item, path, outer) for item in value]
    return _normalised(value, path, outer) if isinstance(value, dict) else value


def _check_version(value: object, path: Path, kind: str) -> None:
    """Refuse a `format_version` that is malformed, or newer than this release reads."""
    latest = FORMAT_VERSIONS[kind]
    try:
        version = parsing.whole(value, "format_version", 1, MAX_BYTES)
    except InputError:
        raise InputError(
            f"{locate(path, 'format_version')}: format_version must be {latest}, not {value!r}"
        ) from None
    if version > latest:
        raise InputError(
            f"{locate(path, 'format_version')}: this {kind} has format_version {version}, but "
            f"this onirim-sim reads up to {latest}; upgrade onirim-sim"
        )


def _lines_of(path: Path, keys: tuple[str, ...]) -> list[int]:
    """Return the lines that set a key, or else its nearest table. tomllib keeps no positions."""
    written: list[tuple[list[str], int]] = []
    table: list[str] = []
    for number, line in enumerate(_read_text(path, "file").split("\n"), 1):
        if heading := HEADING.match(line):
            table = _parts(heading[1])
            written.append((table, number))
        elif setting := SETTING.match(line):
            written.append(([*table, *_parts(setting[1])], number))
    wanted = _parts(".".join(keys))
    for length in range(len(wanted), 0, -1):
        if lines := [number for parts, number in written if parts[:length] == wanted[:length]]:
            return lines
    return [1]


def _parts(dotted: str) -> list[str]:
    """Return the names in a dotted key, unquoted and in standard form."""
    return [parsing.key(part.strip(" \t\"'")) for part in dotted.split(".")]
