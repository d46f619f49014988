"""This module loads cards from the files and the functions that a user names."""

import ast
import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from sim import parsing
from sim.cards import promos as promo_dreams
from sim.cards.running import RunnableFunction
from sim.cards.source_copy import source_of
from sim.compiler.plugins.notices import place_of
from sim.compiler.plugins.snapshot import scope_of
from sim.errors import InputError, quote
from sim.game.box import SETTINGS
from sim.game.cards import NAMES
from sim.game.new_cards import PROMOS
from sim.game.new_cards.card import Card
from sim.game.rules import SHORTHANDS
from sim.plugins.definition import arguments_of
from sim.plugins.freezing import FrozenFunction
from sim.plugins.opened_files import on_reading
from sim.plugins.plugin import run_file

CardSource = str | os.PathLike[str] | Callable[..., Any] | Card
CardSources = CardSource | Iterable[CardSource] | None

# A card's name is also a key of a rule file, a column of a sweep's table, and a word at a prompt.
TAKEN = {*SETTINGS, *SHORTHANDS, *map(parsing.key, NAMES.values())}
TAKEN |= {"cards", "name", "rules", "format_version", "strategy", "games", "wins", "win_rate"}
TAKEN |= {"ci_low", "ci_high", "mean_doors", "mean_turns", "target", "gap", "rank", "file"}
TAKEN |= {"tuned_for_other_rules", "hint", "why", "deck", "discards", "undo", "help", "quit"}


def load(given: CardSources) -> tuple[Card, ...]:
    """Return the cards of some files and functions, in order. This runs the files."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    listed: Any = given if is_several else [] if given is None else [given]
    found: dict[str, Card] = {}
    for card in (card for source in listed for card in _cards_of(source)):
        first = found.setdefault(card.name, card)
        if (first, first.copies) != (card, card.copies):
            places = " and in ".join(one.file or "a function" for one in (first, card))
            raise InputError(f"there is a card {card.name} in {places}; rename one")
    return tuple(found.values())


@cache
def promos() -> dict[str, Card]:
    """Return the promo Dreams by name. Stored files know them by that alone."""
    cards = (_card(name, getattr(promo_dreams, name), "", {}) for name in PROMOS)
    return {card.name: replace(card, digest=card.name) for card in cards}


def _cards_of(source: CardSource) -> list[Card]:
    if isinstance(source, Card):
        return [source]
    if isinstance(source, str | os.PathLike):
        cards = list(cards_in(Path(source).expanduser()))
        if not cards:
            raise InputError(
                f"{source}, line 1: no card here; mark a function with @dream or @held, "
                "or start from `onirim new FILE.py --card`"
            )
        return cards
    if not inspect.isfunction(source):
        raise InputError(f"cards come from a .py file or a function, not from {quote(source)}")
    if not hasattr(source, "card"):
        raise InputError(f"mark {source.__name__} with @dream or @held")
    if getattr(promo_dreams, source.__name__, None) is source:
        return [promos()[source.__name__]]
    return [_card(source.__name__, source, "", None)]


def cards_in(path: Path) -> Iterator[Card]:
    """Yield the cards that a file and its helpers define. One that is only imported is not its."""
    if path.suffix.lower() != ".py":
        raise InputError(f"cards come from a .py file, not from {path}")
    folder, data = path.resolve().parent, list[Path]()
    with on_reading(data.append), run_file(path, "--card") as (module, files):
        own = {file.resolve() for file in files}
    beside = [file for file in (*files[1:], *data) if file.is_relative_to(folder) and file.exists()]
    sources = {path.name: path.read_bytes()}
    sources |= {file.relative_to(folder).as_posix(): file.read_bytes() for file in beside}
    functions: dict[Any, str] = {}
    for name, value in vars(module).items():
        is_card = inspect.isfunction(value) and hasattr(value, "card")
        if is_card and Path(value.__code__.co_filename).resolve() in own:
            functions.setdefault(value, name)
    _check_names_differ(path, list(functions.values()))
    for function, name in functions.items():
        yield _card(name, function, str(path), sources)


def _check_names_differ(path: Path, names: list[str]) -> None:
    """Refuse two cards of one name, or of two names that make one setting."""
    defined = Counter(
        node.name for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.FunctionDef)
    )
    by_key: dict[str, str] = {}
    for name in names:
        first = by_key.setdefault(parsing.key(name), name)
        if first != name or defined[name] > 1:
            raise InputError(f"{path}: two cards are called {first} and {name}; rename one")


def _card(typed: str, function: Any, file: str, sources: Mapping[str, bytes] | None) -> Card:
    """Check a card's name and signature, and freeze its code. With no `sources`, write one."""
    name, where = parsing.key(typed), place_of(function)
    if name in TAKEN or not name[0].isalpha():
        raise InputError(f"{where}: a card cannot be called {typed}; choose another name")
    is_plain = not (inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function))
    if not is_plain or len(arguments_of(function)) != 1:
        raise InputError(f"{where}: write a card as a plain `def {typed}(effect):`")
    try:
        frozen = FrozenFunction(function)
    except Exception as error:  # each object has its own way to refuse
        culprit = _uncopied(function)
        raise InputError(
            f"{where}: {typed} uses {culprit}, which cannot be copied: {error}"
        ) from None
    kind, copies = function.card
    if sources is None:
        sources = {f"{name}.py": source_of(function, name, kind, copies)}
    about = " ".join((inspect.getdoc(function) or "").split())
    runnable = RunnableFunction(name, frozen, sources)
    return Card(name, kind, frozen.digest, copies, about, file, runnable)


def _uncopied(function: Any) -> str:
    """Return the name of a variable that a function reads, and that cannot be pickled."""
    for name, value in scope_of(function).items():
        try:
            FrozenFunction(value)
        except Exception:
            return name
    return "a default value"
