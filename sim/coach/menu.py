"""The moves that a prompt offers, and the reading of a typed one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.coach.questions import Move, is_at_action, moves_from
from sim.coach.short_names import LONGEST_ANSWER, is_start, names_meant, spelt
from sim.coach.stepping import SteppedGame
from sim.compiler import count_bits, lowest_bit
from sim.errors import InputError, quote
from sim.game import lookahead, moves
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.box import DECISIONS, Table, decisions_that
from sim.game.cards import ACCEPT, PASS, bit
from sim.policy.view import View

YES, NO = ("yes", "y"), ("no", "none")
LAST_RESORT = lowest_bit(decisions_that("is_last_resort"))
FILLERS = ("it", "with", "the")
NUMBER_MARK = "#"


class Entry(NamedTuple):
    """A move that the prompt lists, with the steps that make it."""

    move: Move
    steps: tuple[Move, ...]  # the passes, and then the move itself unless they force it

    @property
    def script(self) -> bytes:
        """Return the answers that make it."""
        return b"".join(step.script for step in self.steps)


def declines_action(move: Move) -> bool:
    """Return whether a move only declines one of a turn's actions, to come to the others."""
    return move.choice == PASS and is_at_action(move.view)


def after(game: SteppedGame, move: Move) -> SteppedGame:
    """Return a copy of a game in which a legal move has been made."""
    game = game.copy()
    is_discard = (game.view.decision, move.view.decision) == (PLAY_CARD, DISCARD_CARD)
    if is_discard:
        game.step(PASS)
    if not is_discard or len(move.script) > 1:  # a lone discard follows the pass unasked
        game.step(move.choice)
    return game


def entries(game: SteppedGame) -> list[Entry]:
    """List every move that is open, with the plays and discards first."""
    legal = moves_from(game.view)
    own = [Entry(move, (move,)) for move in legal if not declines_action(move)]
    for passing in filter(declines_action, legal):
        later = _after_passing(game, passing)
        if not later and not _has_one_action(game.view):  # a designer's rule asks something else
            return [Entry(passing, (passing,)), *own]
        rest = entries(later) if later else [Entry(_forced_action(game.view), ())]
        return [Entry(one.move, (passing, *one.steps)) for one in rest] + own
    return own


def named(text: str, listed: list[Entry]) -> Entry:
    """Return the entry that some text names, or raise InputError."""
    move = read_move(text, [entry.move for entry in listed])
    return next(entry for entry in listed if entry.move is move)


def whole_moves(game: SteppedGame) -> list[Move]:
    """Return the moves of `entries`, each with all the answers that make it."""
    return [entry.move._replace(script=entry.script) for entry in entries(game)]


def _after_passing(game: SteppedGame, passing: Move) -> SteppedGame | None:
    """Return the game at the turn's next offer; or None, if the one action left is forced."""
    later = after(game, passing)
    is_open = not later.over and later.view.turn == game.view.turn and is_at_action(later.view)
    return later if is_open else None


def _has_one_action(view: View) -> bool:
    return (
        not moves.playable(view) and count_bits(moves.usable(view)) <= 1 and view.cards_in_hand > 0
    )


def _forced_action(view: View) -> Move:
    """Return the only discard that a hand allows, or else its escape."""
    table = Table.copy_of(view)
    cards = moves.usable(table)
    lookahead.leave_open(table, *((DISCARD_CARD, cards) if cards else (LAST_RESORT, bit(ACCEPT))))
    return moves_from(View.copy_of(table))[0]


def numbers(labels: Sequence[str]) -> list[str]:
    """Return the number under which each choice is listed. It is marked if a label is like one."""
    mark = ""
    while any(re.match(rf"{mark}\d", label) for label in labels):
        mark += NUMBER_MARK
    return [f"{mark}{place}" for place in range(1, len(labels) + 1)]


def as_listed(text: str, legal: Sequence[Move]) -> list[Move]:
    """Return the moves whose label a text is, with or without their number."""
    labels = [move.label for move in legal]
    if text in labels:  # two labels may differ only in case or punctuation
        return [legal[labels.index(text)]]
    typed = spelt(text)
    found = [move for move in legal if typed and typed == spelt(move.label)]
    return found or [
        move
        for number, move in zip(numbers(labels), legal, strict=True)
        if typed in (spelt(f"{number} {move.label}"), spelt(f"{number}. {move.label}"))
    ]


def answered(text: str, legal: Sequence[Move]) -> list[Move]:
    """Return the moves that an answer to a prompt may mean: as listed, by number or by name."""
    by_number = dict(zip(numbers([move.label for move in legal]), legal, strict=True))
    if found := as_listed(text, legal):
        return found
    if (number := text.removesuffix(".")) in by_number:
        return [by_number[number]]
    return _moves_named(text, legal)


def read_move(text: str, legal: Sequence[Move]) -> Move:
    """Return the one move that some text names, in full or in short."""
    return only(_moves_named(text, legal), text)


def only(found: Sequence[Move], text: str) -> Move:
    """Return the move that was found for a text, or raise InputError if there is not just one."""
    if len(found) > 1:
        raise InputError(f"that could be {' or '.join(repr(move.label) for move in found)}")
    if not found:
        raise InputError(f"{quote(text)} is not one of the choices")
    return found[0]


def _moves_named(text: str, legal: Sequence[Move]) -> list[Move]:
    """Return the moves that a text may name, by the strictest form that fits any."""
    if len(text) > LONGEST_ANSWER:
        return []
    typed = spelt(text)
    return (
        [move for move in legal if text == str(move)]
        or [move for move in legal if typed and typed in (spelt(str(move)), spelt(move.label))]
        or [move for move in legal if typed in _yes_or_no(move)]
        or _by_object(typed, legal)
        # Only a move without a card: `open gk` must not be taken for `open`, and then a draw.
        or [move for move in legal if move.choice in (PASS, ACCEPT) and is_start(typed, move.label)]
    )


def _yes_or_no(move: Move) -> tuple[str, ...]:
    """Return the words that make a move, if it takes or declines an offer."""
    if move.choice == PASS:
        return NO
    is_yes = DECISIONS[move.view.decision].takes_yes or (move.choice, move.label) == (
        ACCEPT,
        "yes",
    )
    return YES if is_yes else ()


def _by_object(typed: str, legal: Sequence[Move]) -> list[Move]:
    """Return the moves whose card or word a text names, with or without their verb."""
    fitting: dict[str, list[Move]] = {}  # by what is left of the text without their verb
    for move in legal:
        for rest in dict.fromkeys(_objects(typed, move)):
            fitting.setdefault(rest, []).append(move)
    for rest in sorted(fitting, key=len, reverse=True):
        meant = names_meant(rest, list(dict.fromkeys(move.word for move in fitting[rest])))
        if meant:
            return [move for move in fitting[rest] if move.word in meant]
    return []


def _objects(typed: str, move: Move) -> Iterator[str]:
    """Yield a text, and what is left of it without the words around a move's name.

    The verb may be cut short, and the other words left out: `o rk` for `open it with red key`.
    """
    decision = DECISIONS[move.view.decision]
    phrases = [decision.phrase or f"{decision.name} {{}}", decision.action, decision.other_phrase]
    yield typed
    if move.choice in (PASS, ACCEPT):
        return
    for phrase in filter(None, phrases):
        before, after = map(spelt, phrase.split("{}"))
        if not before:  # a designer's action is its label alone
            continue
        verb, *others = before.split()
        first, _, rest = typed.removesuffix(f" {after}").partition(" ")
        is_spare = verb.startswith(first) or first in FILLERS
        while is_spare and rest:
            yield rest
            first, _, rest = rest.partition(" ")
            is_spare = first in (*others, *FILLERS)
