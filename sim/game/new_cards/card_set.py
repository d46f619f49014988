"""A card set holds the code of a rule set's new cards, their words, and what goes wrong in them.

An error cannot pass through the engine. So a card that fails stops its game and leaves a note for
its thread, and each use of the engine from Python goes through `guarded`, which reads that note.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sim.compiler import callback, program, text_hash
from sim.errors import PolicyError, notices
from sim.game.box import Table
from sim.game.cards import NEW_CARDS, NO_NEW_WORDS, NewWords, bit, new_words
from sim.game.modules import Kind
from sim.game.new_cards import CHOOSE, MAX_LABELS, CardCode
from sim.game.new_cards.card import Card, CardFunction, missing_code
from sim.game.new_cards.effects import EffectRequest, carry_out

Value = TypeVar("Value")

LONGEST_LABEL = 80
FAILED = 1


class Trouble(threading.local):
    """This is a thread's note of a card that has failed, or whose compiled code has given up."""

    error: BaseException | None = None
    notice = ""
    game: Callable[[], str] = str  # names the game that is being played


_trouble, _lock = Trouble(), threading.RLock()
_sets: list["CardSet"] = []  # tables point into these, so none is ever freed
_by_key: dict[object, "CardSet"] = {}


class CardSet:
    """This holds some cards under their numbers, ready for the engine to call."""

    def __init__(self, cards: tuple[Card, ...], is_interpreted: bool) -> None:
        self.cards = dict(zip(NEW_CARDS, cards, strict=False))
        self.held = sum(bit(number) for number, one in self.cards.items() if one.kind is Kind.HELD)
        self.labels: list[str] = []
        self.is_compiled = True
        self._functions: dict[int, CardFunction] = {
            number: card.function for number, card in self.cards.items() if card.function
        }
        self._in_python = callback(self._run_in_python, EffectRequest, EffectRequest)
        self._on_failure = callback(self._give_up, EffectRequest, EffectRequest)
        code: Any = CardCode.new()
        self.code, code.on_failure = code, self._on_failure
        code.carry_out = program("the effects of new cards", carry_out, True, is_slow=True)
        for number, function in self._functions.items():
            compiled = None if is_interpreted else function.compiled()
            code.entries[number].code = compiled or self._in_python
            self.is_compiled &= bool(compiled)
            for text in sorted(filter(is_label, function.texts() if compiled else ())):
                self.add_label(text)
        self.compiles = self.is_compiled  # which stays so, even if a card later gives up
        code.number = len(_sets)
        _sets.append(self)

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
        number, turn = request.view.acting, request.view.turn
        try:
            with worded_as(request.view):
                self._functions[number].in_python(request)
        except KeyboardInterrupt as interrupt:
            _trouble.error = interrupt
        except BaseException as error:
            if not request.is_stopped:
                _trouble.error = PolicyError(
                    f"the card {self.cards[number].name} failed in {_trouble.game()}turn {turn}: "
                    f"{self._functions[number].failure(error)}"
                )
                _trouble.error.__cause__ = error
        return FAILED * bool(_trouble.error)

    def _give_up(self, request: EffectRequest, _: EffectRequest) -> int:
        """Have a card whose compiled code has failed run as plain Python from now on."""
        if not (_trouble.error or _trouble.notice):
            self.code.entries[request.view.acting].code = self._in_python
            self.is_compiled = False
            _trouble.notice = self._functions[request.view.acting].why_it_gave_up()
        return 0


def is_label(text: object) -> bool:
    """Return whether a value can name a choice, at a prompt and in a saved game."""
    is_text = isinstance(text, str) and text.isprintable()
    return is_text and 0 < len(str(text).strip()) == len(str(text)) <= LONGEST_LABEL


def card_set(cards: tuple[Card, ...], is_interpreted: bool = False) -> CardSet:
    """Return the set of some cards, compiling them the first time."""
    if missing := [card for card in cards if not card.function]:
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
    places = list(table._labels)[: table._options.bit_length() * (table.decision == CHOOSE)]
    names = tuple(card.word for card in cards.cards.values())
    return NewWords(names, tuple(cards.labels), tuple(cards.labels[place] for place in places))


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

    `game` names the game that is being played, as in "game 3, ".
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
