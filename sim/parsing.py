"""Names, numbers and lists as people type them, and the quoting of shell commands.

Text that people use for two different numbers is refused, with a way to write each.
"""

import math
import re
import shlex
import sys
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from sim.errors import InputError, quote

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
SUFFIXES = {"k": 10**3, "m": 10**6, "b": 10**9}
TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
# A quote within is doubled. A backslash is itself, as in a Windows path.
QUOTED = "|".join(f"{mark}(?:[^{mark}]|{mark}{mark})*{mark}" for mark in "\"'")


def key(text: str) -> str:
    """Return a setting's or parameter's name in lower case, with underscores and "colour"."""
    return re.sub(r"[-\s]+", "_", text.strip().lower()).replace("color", "colour")


def dashed(text: str) -> str:
    """Return a strategy's, policy's or preset's name in lower case, with dashes."""
    return key(text).replace("_", "-")


def number(value: object, what: str) -> float:
    """Return a value as a finite number. `what` names the value in an error."""
    try:
        result = math.nan if isinstance(value, bool) else float(str(value))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise InputError(f"{what} must be a number such as 2 or 0.5, not {quote(value)}")
    return result


def whole(value: object, what: str, low: int, high: int) -> int:
    """Return a whole number within limits. It may be written as 1_000, 1,000, 1e6, 1M or 250k."""
    text = str(value).strip().lower()
    if isinstance(value, str) and _has_thousands(text, "."):
        raise InputError(
            f"{what} is unclear: a dot in {quote(value)} may mark thousands or decimals; "
            f"write a whole number with no dot, such as {text.replace('.', '')}"
        )
    if _has_thousands(text, ","):
        text = text.replace(",", "")
    try:
        unit = SUFFIXES.get(text[-1:])
        amount = Decimal(text[:-1]).scaleb(round(math.log10(unit))) if unit else Decimal(text)
        if low <= amount <= high and amount == int(amount):
            return int(amount)
    except (InvalidOperation, ArithmeticError):
        pass
    raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {quote(value)}")


def _has_thousands(text: str, mark: str) -> bool:
    """Return whether a text reads as one number with this mark between its thousands."""
    return bool(re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+", text.strip()))


def games(value: object) -> int:
    """Return a number of games, which is at least 1, from any form that `whole` takes."""
    return whole(value, "the number of games", 1, MAX_GAMES)


def seed(value: object) -> int:
    """Return a seed, which lies between 0 and the largest signed 64-bit integer."""
    return whole(value, "the seed", 0, MAX_SEED)


def fraction(value: object, what: str, low: float = 0.0, high: float = 1.0) -> float:
    """Return a rate within limits. It may be written as 0.001 or 0.1%."""
    text = str(value).strip()
    if isinstance(value, str) and text == "1" and high >= 1:
        raise InputError(f"{what} is unclear: 1 may mean 1% or 100%; write it with a % sign")
    try:
        rate = float(Decimal(text[:-1]) / 100 if text.endswith("%") else Decimal(text))
    except (ArithmeticError, ValueError):
        rate = math.nan
    if not low <= rate <= high:
        raise InputError(
            f"{what} must be from {low * 100:g}% to {high * 100:g}%, written as a percentage "
            f"(5%) or a fraction (0.05), not {quote(value)}"
        )
    return rate


def percentage(rate: float) -> str:
    """Write a rate so that `fraction` reads exactly that rate back."""
    return f"{Decimal(repr(rate)).scaleb(2):f}%"


def truth(value: object, what: str) -> bool:
    """Return True for true, yes, on or 1, and False for false, no, off or 0."""
    if (text := str(value).strip().lower()) not in TRUTHS:
        raise InputError(f"{what} must be true or false, not {quote(value)}")
    return TRUTHS[text]


def listed(given: object, what: str, most: int, low: int = 0) -> list[Any]:
    """Return a list from one Python value or several, or from text such as `4,5,6` or `6..14`."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, Iterable) else [given]
    if re.search(r"(^|,)[-\d\s]+\.\.", given):
        return numbers_in(given, what, MAX_GAMES, most, low)
    _check_commas(given, what)
    return [unquoted(part) for part in split(given, ",")]


def _check_commas(text: str, what: str) -> None:
    """Refuse a list with a number such as 1,000 or 0,05 in it, which would be read as two."""
    if found := re.search(r"(?:^|,|\.\.)\s*(-?\d+,0\d+)\s*(?:$|,|\.\.)", text):
        raise InputError(
            f"in the values of {what}, {quote(found[1])} is unclear: a comma separates values "
            "here, so write numbers as in 1000 or 0.05"
        )


def ends(text: str) -> tuple[str, str, str]:
    """Return what stands before a range's two dots, the dots if any, and what stands after."""
    if "..." in text:
        raise InputError(
            f"the range {quote(text.strip())} is unclear: its third dot may be a decimal point; "
            "write two dots, as in 15..35 or 0..0.5"
        )
    first, dots, last = text.partition("..")
    return first.strip(), dots, last.strip()


def split(text: str, separator: str) -> list[str]:
    """Return the parts of a text that are not blank. A quoted value is never split."""
    value = rf"(?<![^=,;])\s*(?:{QUOTED})\s*(?![^,;])"
    parts = re.findall(rf"(?:{value}|[^{separator}])+", text)
    return [part.strip() for part in parts if part.strip()]


def quoted(value: str) -> str:
    """Return a value as one item of a list, in quotes if it needs them."""
    needs_quotes = re.search(r"""[,;]|(^|=)\s*["']""", value)
    return '"' + value.replace('"', '""') + '"' if needs_quotes else value


def unquoted(text: str) -> str:
    """Return the value that an item of a list stands for."""
    return text[1:-1].replace(2 * text[0], text[0]) if re.fullmatch(QUOTED, text) else text


def numbers_in(text: str, what: str, high: int, most: int, low: int = 0) -> list[int]:
    """Return the whole numbers in a list such as `1,4..6`. A range includes both its ends."""
    _check_commas(text, what)
    found: list[int] = []
    for part in text.split(","):
        first, dots, last = ends(part)
        start = whole(first, what, low, high)
        stop = whole(last, what, low, high) if dots else start
        if stop < start:
            raise InputError(f"the range {part.strip()} runs backwards; write {stop}..{start}")
        if len(found) + stop - start >= most:
            raise InputError(f"{text} is too many values for {what}; the limit is {most:,}")
        found += range(start, stop + 1)
    return found


def game_numbers(text: str, most: int) -> list[int]:
    """Return the games in a list. Unlike a setting's values, they may well run to thousands."""
    for part in text.split(".."):
        if _has_thousands(part, ","):
            raise InputError(
                f"the game is unclear: {quote(part)} may be one number or several; "
                f'write {part.replace(",", "")} for one, or "{part.replace(",", ", ")}" for several'
            )
    return numbers_in(text, "the game", MAX_GAMES, most)


def assignments(texts: Iterable[str], form: str) -> dict[str, str]:
    """Return the values in texts of the form NAME=VALUE. An error shows `form` as the model."""
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise InputError(f"cannot read {quote(text)}; write {form}")
        if name in found:
            raise InputError(f"{name} is set twice; keep one")
        found[name] = value
    return found


def argument(path: str) -> str:
    """Return a path in a form that a command will not take for an option."""
    return f"./{path}" if path.startswith("-") else path


def command(*words: str) -> str:
    """Return the line that runs `onirim` with these words in this system's shell."""
    for_shell = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(for_shell, ("onirim", *words)))


def _quoted_for_windows(word: str) -> str:
    """Quote a word for Windows. `subprocess.list2cmdline` would leave & and ; unquoted."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
