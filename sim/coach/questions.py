"""Decisions and moves as a person counts them.

The engine asks whether to play and then what to discard, and takes a Prophecy a card at a time.
A person sees one action and one Prophecy.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sim import parsing
from sim.compiler import count_bits, each
from sim.errors import InputError, unknown
from sim.game import formatting
from sim.game.base import DISCARD_CARD, OPEN_DOOR, PLAY_CARD
from sim.game.box import DECISIONS
from sim.game.cards import ACCEPT, KINDS, PASS, NewWords
from sim.game.new_cards.card_set import worded_as
from sim.game.state import option_for
from sim.policy.view import View
from sim.runner.recording import RecordedDecision

DECISION_KINDS = tuple(dict.fromkeys(one.kind for one in DECISIONS if one.kind))
# A move's number is its choice. A pass and the discard after it have this number plus the card.
DISCARDING = 64
OTHER_NAMES = {"play": "action", "discard": "action"}


class Move(NamedTuple):
    """A choice, with the view in which the engine asks for it."""

    view: View
    choice: int
    script: bytes = b""  # the answers that make it, with those of a pass before it

    def __str__(self) -> str:
        return formatting.choice(self.view, self.choice)

    @property
    def label(self) -> str:
        """Return the move as a prompt lists it, under a question that names its decision."""
        decision, word = DECISIONS[self.view.decision], self.word
        if self.view.decision <= OPEN_DOOR:
            return str(self)
        if self.choice == PASS:
            return f"pass: {decision.pass_meaning}" if decision.pass_meaning else word
        if decision.action and is_at_action(self.view):
            return decision.action.format(word)
        if self.choice == ACCEPT:
            return "accept: free none" if decision.words else "yes"
        return word

    @property
    def word(self) -> str:
        """Return the name of the choice alone, such as `red sun`."""
        with worded_as(self.view):
            return DECISIONS[self.view.decision].word(self.choice)


@lru_cache(maxsize=1 << 14)
def move_text(decision: int, move: int, words: NewWords) -> str:
    """Describe a move, given its number."""
    with worded_as(words):
        return DECISIONS[DISCARD_CARD if move >= DISCARDING else decision].describe(move % KINDS)


def move_number(view: View, move: Move) -> int:
    """Return the number of one of the moves that `moves_from` finds in a view."""
    return move.choice + (DISCARDING if move.view.decision != view.decision else 0)


def asks_what_showed(view: View) -> bool:
    """Return whether a real table's player is to name a card, and has nothing to choose."""
    return view.decision >= 0 and not DECISIONS[view.decision].slot


def is_at_action(view: View) -> bool:
    """Return whether a decision opens a turn, so that passing leads on to its other actions."""
    if opens_turn := DECISIONS[view.decision].opens_turn:
        return opens_turn(view)
    return view.decision in (PLAY_CARD, DISCARD_CARD) or bool(DECISIONS[view.decision].action)


def is_pass(view: View, choice: int) -> bool:
    """Return whether the choice is to discard instead of playing."""
    return view.decision == PLAY_CARD and choice == PASS


def is_forced(view: View) -> bool:
    """Return whether the engine makes the move unasked."""
    return count_bits(view._options) == 1 and not asks_what_showed(view)


def script_for(view: View, choice: int) -> bytes:
    """Return the answer that makes a choice."""
    return b"" if is_forced(view) else bytes([option_for(view, choice)])


def moves_from(view: View, before: bytes = b"") -> list[Move]:
    """Return the distinct legal moves, with every discard in place of passing."""
    moves = []
    for choice in each(view.choices):
        move = Move(view, choice, before + script_for(view, choice))
        moves += moves_from(view.after(PASS), move.script) if is_pass(view, choice) else [move]
    return moves


def decision_numbers(asked: Iterable[tuple[object, int]]) -> Iterator[tuple[int, int]]:
    """Yield a person's number and step for each turn and decision of the engine's."""
    number = step = 0
    last_turn, last_kind = None, ""
    for turn, decision in asked:
        if turn != last_turn:
            number = 0
        is_next_step = (
            number and DECISIONS[decision].is_follow_up and DECISIONS[decision].kind == last_kind
        )
        number, step = (number, step + 1) if is_next_step else (number + 1, 1)
        last_turn, last_kind = turn, DECISIONS[decision].kind
        yield number, step


def address(number: int, step: int) -> str:
    """Return what --decision calls it, such as 2, or 2.3 for the third card of a Prophecy."""
    return f"{number}.{step}" if step > 1 else str(number)


def _addresses(decisions: Sequence[RecordedDecision]) -> dict[int, str]:
    """Return each choice's address by its place. A discard has that of the pass before it."""
    choices = [one for one in decisions if one.is_choice]
    numbers = decision_numbers((one.view.turn, one.view.decision) for one in choices)
    return {
        one.place: address(number, 1 if one.view.decision == DISCARD_CARD else step)
        for one, (number, step) in zip(choices, numbers, strict=True)
    }


def decision_address(decisions: Sequence[RecordedDecision], decision: RecordedDecision) -> str:
    """Return what --decision calls one of a game's decisions."""
    return _addresses(decisions)[decision.place]


def decision_in(
    decisions: Sequence[RecordedDecision], turn: int, which: int | str
) -> RecordedDecision:
    """Return one of a turn's decisions, given by its address or as the first of a kind."""
    found: dict[str, RecordedDecision] = {}
    for place, its_address in _addresses(decisions).items():
        if decisions[place].view.turn == turn:
            found.setdefault(its_address, decisions[place])
    if not found:
        raise InputError(f"turn {turn} of that game left the player no choice; pick another")

    word = parsing.key(str(which))
    word = OTHER_NAMES.get(word, word)
    if not word.replace(".", "").isdigit() and word not in DECISION_KINDS:
        raise unknown("decision", word, DECISION_KINDS)
    kinds = {name: DECISIONS[one.view.decision].kind for name, one in found.items()}
    for name, kind in kinds.items():
        if word in (name, kind):
            return found[name]
    listed = ", ".join(f"{name} ({kind})" for name, kind in kinds.items() if name.isdigit())
    raise InputError(f"turn {turn} of that game has no decision {which}; it has {listed}")
