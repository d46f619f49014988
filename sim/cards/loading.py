"""This module loads cards from the files and the functions that a user names."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sim import parsing
from sim.cards import promos as promo_dreams
from sim.cards.running import RunnableFunction
from sim.compiler.digests import source_digest
from sim.compiler.plugins.notices import place_of
from sim.errors import InputError
from sim.game.box import SETTINGS
from sim.game.cards import NAMES
from sim.game.new_cards import PROMOS
from sim.game.new_cards.card import Card
from sim.game.rules import SHORTHANDS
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
    is_one = isinstance(given, str | os.PathLike | Card) or callable(given)
    listed: Any = [given] if is_one else given or ()
    found: dict[str, Card] = {}
    for card in (card for source in listed for card in _cards_of(source)):
        if found.setdefault(card.name, card) != card:
            places = " and in ".join(one.file or "a function" for one in (found[card.name], card))
            raise InputError(f"there is a card {card.name} in {places}; rename one")
    return tuple(found.values())


@cache
def promos() -> dict[str, Card]:
    """Return the promo Dreams by name. Stored files know them by that alone."""
    return {name: _card(name, getattr(promo_dreams, name), name, "", {}) for name in PROMOS}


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
    if not hasattr(source, "card"):
        raise InputError(f"mark {getattr(source, '__name__', source)} with @dream or @held")
    name, text = source.__name__, {}
    if getattr(promo_dreams, name, None) is source:
        return [promos()[name]]
    with suppress(OSError, TypeError):  # typed at a prompt, it has no source
        text = {f"{name}.py": inspect.getsource(source).encode()}
    return [_card(name, source, RunnableFunction(name, source, text).snapshot().digest, "", text)]


def cards_in(path: Path) -> Iterator[Card]:
    """Yield the cards that a file and its helpers define. One that is only imported is not its."""
    if path.suffix.lower() != ".py":
        raise InputError(f"cards come from a .py file, not from {path}")
    with run_file(path, "--card") as (module, files):
        digest, own = source_digest(files), {file.resolve() for file in files}
    folder = path.resolve().parent
    helpers = {str(file.relative_to(folder)): file.read_bytes() for file in files[1:]}
    sources, seen = {path.name: path.read_bytes()} | helpers, set()
    for name, value in vars(module).items():
        is_card = inspect.isfunction(value) and hasattr(value, "card") and value not in seen
        if is_card and Path(value.__code__.co_filename).resolve() in own:
            seen.add(value)
            yield _card(name, value, digest, str(path), sources)


def _card(typed: str, function: Any, digest: str, file: str, sources: Mapping[str, bytes]) -> Card:
    """Check a card's name and signature."""
    name, where = parsing.key(typed), place_of(function)
    if name in TAKEN or not name[0].isalpha():
        raise InputError(f"{where}: a card cannot be called {typed}; choose another name")
    is_plain = not (inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function))
    if not is_plain or len(inspect.signature(function).parameters) != 1:
        raise InputError(f"{where}: write a card as a plain `def {typed}(effect):`")
    runnable, (kind, copies) = RunnableFunction(name, function, sources), function.card
    runnable.snapshot()
    about = " ".join((inspect.getdoc(function) or "").split())
    return Card(name, kind, digest, copies, about, file, runnable)
