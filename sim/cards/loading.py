"""Loading cards from the files and the functions that a user names."""

import ast
import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from sim import parsing
from sim.cards import mirrors, promos
from sim.cards.declarations import MARK, Mark, mark_of
from sim.cards.running import RunnableFunction
from sim.cards.source_copy import source_of
from sim.compiler.digests import digest
from sim.compiler.plugins.notices import place_of
from sim.compiler.plugins.snapshot import scope_of
from sim.errors import InputError, quote
from sim.game.box import SETTINGS
from sim.game.cards import NAMES
from sim.game.new_cards import MAX_ARGUMENTS
from sim.game.new_cards.card import (
    DREAM,
    HELD,
    MAX_VALUE,
    RULE,
    SHIPPED,
    Behaviour,
    Card,
    shipped_behaviours,
)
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


def _shipped_function(name: str) -> Any:
    return getattr(promos, name, None) or getattr(mirrors, name, None)


@cache
def _shipped_behaviour(name: str) -> Behaviour:
    return _card(name, _shipped_function(name), "", {}).behaviour


shipped_behaviours.update({name: partial(_shipped_behaviour, name) for name in SHIPPED})


def _cards_of(source: CardSource) -> list[Card]:
    if isinstance(source, Card):
        return [source]
    if isinstance(source, str | os.PathLike):
        cards = list(cards_in(Path(source).expanduser()))
        if not cards:
            raise InputError(
                f"{source}, line 1: no card here; mark a function with @dream, @held or @when, "
                "or start from `onirim new FILE.py --card`"
            )
        return cards
    if not inspect.isfunction(source):
        raise InputError(f"cards come from a .py file or a function, not from {quote(source)}")
    if not (mark := mark_of(source)):
        raise InputError(f"mark {source.__name__} with @dream or @held, or as a rule with @when")
    owner = mark.owner or source
    if _shipped_function(owner.__name__) is owner:
        return [SHIPPED[owner.__name__]]
    return [_card(owner.__name__, owner, "", None)]


def cards_in(path: Path) -> Iterator[Card]:
    """Yield the cards that a file and its helpers define, but not those that they only import."""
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
        is_marked = inspect.isfunction(value) and mark_of(value)
        if is_marked and Path(value.__code__.co_filename).resolve() in own:
            functions.setdefault(value, name)
    _check_names_differ(path, list(functions.values()))
    for function, name in functions.items():
        owner = vars(function)[MARK].owner
        if not owner:
            yield _card(name, function, str(path), sources)
        elif owner not in functions:
            raise InputError(f"{place_of(function)}: define {owner.__name__} in this file too")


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
    """Check a card or a rule, and freeze its functions. With no `sources`, write one."""
    name, mark = parsing.key(typed), vars(function)[MARK]
    if name in TAKEN or not name[0].isalpha():
        raise InputError(
            f"{place_of(function)}: a card cannot be called {typed}; choose another name"
        )
    functions, defaults = {name: function} | mark.triggers, dict[str, int]()
    parameters = [_parameters(one, its_name, defaults) for its_name, one in functions.items()]
    frozen = [_frozen(one, its_name) for its_name, one in functions.items()]
    if sources is None:
        sources = {f"{name}.py": source_of(functions)}
    label = f"the {'rule' if mark.kind == RULE else 'card'} {name}"
    # A shipped card has no sources.
    if mark.is_goal and sources and all(b"complete" not in one for one in sources.values()):
        raise InputError(
            f"{place_of(function)}: {label} is a goal, but nothing calls effect.complete(), "
            "so no game could be won"
        )
    moments = [vars(one)[MARK].moment for one in functions.values()]
    runnable = tuple(
        RunnableFunction(
            label, one, moment, its, tuple(isinstance(defaults[p], bool) for p in its), (*sources,)
        )
        for one, moment, its in zip(frozen, moments, parameters, strict=True)
    )
    about = " ".join(
        word for one in functions.values() for word in (inspect.getdoc(one) or "").split()
    )
    behaviour = Behaviour(runnable, about, sources, mark.changes, mark.is_goal)
    return Card(
        name, mark.kind, _identity(mark, frozen, moments), mark.copies, file, defaults, behaviour
    )


def _identity(mark: Mark, frozen: list[FrozenFunction], moments: list[int]) -> str:
    """Return a hash of all that an owner does. That of a plain card is its one function's."""
    if mark.kind in (DREAM, HELD) and not (mark.triggers or mark.changes or mark.is_goal):
        return frozen[0].digest
    return digest(
        [one.digest for one in frozen], moments, sorted(mark.changes.items()), mark.is_goal
    )


def _parameters(function: Any, name: str, defaults: dict[str, int]) -> tuple[str, ...]:
    """Return a function's parameters, and add their defaults to those of its owner."""
    where, arguments = place_of(function), arguments_of(function)
    is_plain = not (inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function))
    by_place = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    is_wrapper = [one.kind for one in arguments] == [inspect.Parameter.VAR_POSITIONAL]
    if not (is_plain and arguments and (is_wrapper or all(a.kind in by_place for a in arguments))):
        raise InputError(f"{where}: write a card as a plain `def {name}(effect):`")
    if len(arguments) > 1 + MAX_ARGUMENTS:
        raise InputError(f"{where}: a function can have {MAX_ARGUMENTS} parameters, and no more")
    for argument in arguments[1:]:
        key = parsing.key(argument.name)
        default = defaults.get(key) if argument.default is argument.empty else argument.default
        if not (isinstance(default, int) and abs(default) <= MAX_VALUE):
            raise InputError(
                f"{where}: write a card as a plain `def {name}(effect):`, or give {argument.name} "
                f"a default: True, False or a whole number up to {MAX_VALUE}"
            )
        if defaults.setdefault(key, default) != default:
            raise InputError(f"{where}: {argument.name} has another default above; keep one")
    return tuple(parsing.key(argument.name) for argument in arguments[1:])


def _frozen(function: Any, name: str) -> FrozenFunction:
    try:
        return FrozenFunction(function)
    except Exception as error:  # each object has its own way to refuse
        culprit = _uncopied(function)
        raise InputError(
            f"{place_of(function)}: {name} uses {culprit}, which cannot be copied: {error}"
        ) from None


def _uncopied(function: Any) -> str:
    """Return the name of a variable that a function reads, and that cannot be pickled."""
    for name, value in scope_of(function).items():
        try:
            FrozenFunction(value)
        except Exception:
            return name
    return "a default value"
