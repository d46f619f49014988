"""A card set holds the code of a rule set's new cards, their words, and what goes wrong in them.

An error cannot pass through the engine. So a card that fails stops its game and leaves a note for
its thread, and each use of the engine from Python goes through `guarded`, which reads that note.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from sim.compiler import callback, lowest_bit, program, text_hash
from sim.errors import InputError, PolicyError, notices
from sim.game.box import Table
from sim.game.cards import KINDS, NO_NEW_WORDS, NewWords, bit, is_in, new_words
from sim.game.new_cards import (
    AS_A_CARD,
    CHOOSE,
    MAX_CHOICES,
    MAX_FUNCTIONS,
    MAX_LABELS,
    OFFERS,
    PASSIVES,
    CardCode,
)
from sim.game.new_cards.card import DREAM, HELD, Card, CardFunction, card_names, missing_code
from sim.game.new_cards.effects import carry_out
from sim.game.new_cards.request import EffectRequest

Value = TypeVar("Value")

LONGEST_LABEL = 80
FAILED = 1
MOST_EFFECTS, MOST_WITH_TRIGGERS = 1000, 10_000  # in a game


class Trouble(threading.local):
    """A thread's note of a card that has failed, or whose compiled code has given up."""

    error: BaseException | None = None
    notice = ""
    game: Callable[[], str] = str  # names the game that is being played


_trouble, _lock = Trouble(), threading.RLock()
_sets: list["CardSet"] = []  # tables point into these, so none is ever freed
_by_key: dict[object, "CardSet"] = {}


class CardSet:
    """Some cards and rules, ready for the engine to call. Each one's place is its `owner` number.

    `compiles` says whether all their functions compiled. `is_compiled` says whether they all still
    run so, and turns False once one has given up and been replaced by plain Python.
    """

    def __init__(self, cards: tuple[Card, ...], is_interpreted: bool) -> None:
        self.cards, self.labels, self.is_compiled = cards, list[str](), True
        self._functions: list[tuple[Card, CardFunction]] = []
        self._in_python = callback(self._run_in_python, EffectRequest, EffectRequest)
        self._on_failure = callback(self._give_up, EffectRequest, EffectRequest)
        code: Any = CardCode.new()
        self.code, code.on_failure = code, self._on_failure
        code.carry_out = program("the effects of new cards", carry_out, True, is_slow=True)
        self.held, self.parameters, names = 0, list[str](), dict[int, str]()
        for owner, (card, its_names) in enumerate(zip(cards, card_names(cards), strict=True)):
            names |= its_names | {KINDS + owner: card.word}
            self._enter_owner(owner, card, sum(map(bit, its_names)))
            for function in card.behaviour.functions:
                self._enter_function(owner, card, function, list(its_names), is_interpreted)
        self.names = tuple(names.items())
        code.most_effects = MOST_WITH_TRIGGERS if any(code.at_moment) else MOST_EFFECTS
        self.compiles = self.is_compiled
        code.number = len(_sets)
        _sets.append(self)

    @cached_property
    def lasts(self) -> bool:
        """Return whether any function may leave a card on the table, a count or a pile."""
        return any(function.lasts() for _, function in self._functions)

    def _enter_owner(self, owner: int, card: Card, kinds: int) -> None:
        """Fill in an owner's entry. `kinds` is the set of its cards, which is empty for a rule."""
        entry, behaviour = self.code.owners[owner], card.behaviour
        entry.lasts_on_table = card.kind in (DREAM, HELD)
        entry.number = lowest_bit(kinds) if entry.lasts_on_table else KINDS + owner
        entry.changes[:] = [behaviour.changes.get(name, 0) for name in PASSIVES]
        self.code.cards |= kinds
        self.code.goals |= behaviour.is_goal << owner
        self.held |= 0 if card.kind == DREAM else kinds
        self.parameters += (f"{card.name}_{name}" for name in card.parameters)

    def _enter_function(
        self, owner: int, card: Card, function: CardFunction, numbers: list[int], in_python: bool
    ) -> None:
        if (place := len(self._functions)) == MAX_FUNCTIONS:
            raise InputError(f"the cards and rules have over {MAX_FUNCTIONS} functions; pass fewer")
        self._functions.append((card, function))
        entry, compiled = self.code.functions[place], None if in_python else function.compiled()
        entry.code, entry.owner, entry.moment = compiled or self._in_python, owner, function.moment
        entry.parameter_count = len(function.parameters)
        for index, name in enumerate(function.parameters):
            entry.parameters[index] = self.parameters.index(f"{card.name}_{name}")
        if function.moment == AS_A_CARD:
            for number in numbers:
                self.code.of_card[number] = place
        else:
            self.code.at_moment[function.moment] |= bit(place)
        self.is_compiled &= bool(compiled)
        for text in sorted(filter(is_label, function.texts() if compiled else ())):
            self.add_label(text)

    def lay_out(self, table: Table, settings: Mapping[str, Any]) -> None:
        """Point a new table at this code, and copy in the owners' settings.

        `_in_play` has the owners that the rules include. `_in_force` has those whose triggers act
        now, as a card's do only while it lies on the table. `_usual` keeps the settings that such
        cards may change.
        """
        table._code, table._new_held = self.code, self.held
        for owner, card in enumerate(self.cards):
            if settings[card.name]:
                table._in_play |= bit(owner)
                table._in_force |= 0 if self.code.owners[owner].lasts_on_table else bit(owner)
        for place, name in enumerate(self.parameters):
            table._parameters[place] = settings[name]
        for place, name in enumerate(PASSIVES):
            table._usual[place] = settings[name]

    def add_label(self, text: str) -> None:
        """Let the cards offer a choice by this name."""
        with _lock:
            if text not in self.labels:
                if len(self.labels) == MAX_LABELS:
                    raise ValueError(f"the cards' choices have over {MAX_LABELS} different labels")
                self.code.label_hashes[len(self.labels)] = text_hash(text)
                self.labels.append(text)
                self.code.label_count = len(self.labels)

    def _run_in_python(self, request: EffectRequest, _: EffectRequest) -> int:
        if _trouble.error or _trouble.notice:  # all that is played now is thrown away
            return FAILED
        (card, function), turn = self._functions[request.view._function], request.view.turn
        try:
            with worded_as(request.view):
                function.in_python(request)
        except KeyboardInterrupt as interrupt:
            _trouble.error = interrupt
        except BaseException as error:
            if not request.is_stopped:
                _trouble.error = PolicyError(
                    f"the {card.noun} {card.name} failed in {_trouble.game()}turn {turn}: "
                    f"{function.failure(error)}"
                )
                _trouble.error.__cause__ = error
        return FAILED if _trouble.error else 0

    def _give_up(self, request: EffectRequest, _: EffectRequest) -> int:
        """Have a card whose compiled code has failed run as plain Python from now on."""
        if not (_trouble.error or _trouble.notice):
            self.code.functions[request.view._function].code = self._in_python
            self.is_compiled = False
            _trouble.notice = self._functions[request.view._function][1].why_it_gave_up()
        return 0


def is_label(text: object) -> bool:
    """Return whether a value can name a choice, at a prompt and in a saved game."""
    is_text = isinstance(text, str) and text.isprintable()
    return is_text and 0 < len(str(text).strip()) == len(str(text)) <= LONGEST_LABEL


def card_set(cards: tuple[Card, ...], is_interpreted: bool = False) -> CardSet:
    """Return the set of some cards, compiling them the first time."""
    if missing := [card for card in cards if not card.has_code]:
        raise missing_code(missing)
    # Equal cards may differ in their text, or in the files and lines that their errors name.
    texts = tuple((card.file, *card.sources.values()) for card in cards)
    key = cards, texts, is_interpreted
    with _lock:
        if key not in _by_key:
            _by_key[key] = CardSet(cards, is_interpreted)
        return _by_key[key]


def set_of(table: Table) -> CardSet:
    """Return the card set of a table that has new cards in play."""
    return _sets[table._code.number]


def words_of(table: Table) -> NewWords:
    """Return the words for a table's new cards."""
    if not table.rules.new_cards:
        return NO_NEW_WORDS
    cards = set_of(table)
    # NO_DECISION is too large for a set, so the number is masked first.
    is_labelled = table.decision == CHOOSE or is_in(table.decision & KINDS - 1, OFFERS)
    count = (table._options & bit(MAX_CHOICES) - 1).bit_length() if is_labelled else 0
    offered = tuple(cards.labels[place] for place in list(table._labels)[:count])
    return NewWords(cards.names, tuple(cards.labels), offered)


def labelled(table: Table) -> tuple[str, tuple[str, ...]]:
    """Return the name of the card or rule that is asking, and the labels that it offers."""
    words = words_of(table)
    return dict(words.names)[KINDS + table._owner].replace(" ", "_"), words.offered


@contextmanager
def worded_as(source: Table | NewWords) -> Iterator[None]:
    """Have new cards and their choices named as they are at a table."""
    token = new_words.set(source if isinstance(source, NewWords) else words_of(source))
    try:
        yield
    finally:
        new_words.reset(token)


def guarded(table: Table, work: Callable[[], Value], game: Callable[[], str] = str) -> Value:
    """Do some work with the engine, again if a compiled card gives up. Raise if a card fails.

    The work must start afresh each time that it is called. Each retry has one more function in
    plain Python, so the retries end. `game` names the game being played, as in "game 3, ".
    """
    if not table.rules.new_cards:
        return work()
    told = []
    while True:
        _trouble.error, _trouble.notice, _trouble.game = None, "", game
        result = work()
        error, notice = _trouble.error, _trouble.notice
        _trouble.error, _trouble.notice, _trouble.game = None, "", str
        if error:
            raise error
        if not notice:
            break
        told.append(notice)
    for notice in told:
        notices.warning(notice)
    return result
