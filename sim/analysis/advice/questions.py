"""Decisions as a person counts them.

The engine asks whether to play and then what to discard, and takes a Prophecy a card at a time.
A person sees one action and one Prophecy.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim import spelling
from sim.errors import InputError, unknown
from sim.game.cards import PASS
from sim.game.decisions import (
    DISCARD_CARD,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
)
from sim.native import each
from sim.policy import words
from sim.policy.view import View
from sim.runner.decisions import Moment

KINDS = {
    PLAY_CARD: "action",
    DISCARD_CARD: "action",
    PROPHECY_DISCARD: "prophecy",
    PROPHECY_ORDER: "prophecy",
    PAY_NIGHTMARE: "nightmare",
    OPEN_DOOR: "door",
}
OTHER_NAMES = {"play": "action", "discard": "action"}


class Move(NamedTuple):
    """A choice, with the view in which the engine asks for it."""

    view: View
    choice: int

    def __str__(self) -> str:
        return words.choice_words(self.view.decision, self.choice)


def is_pass(view: View, choice: int) -> bool:
    return view.decision == PLAY_CARD and choice == PASS


def moves_from(view: View) -> list[Move]:
    """The distinct legal moves, with every discard in place of passing."""
    moves = []
    for choice in each(view.choices):
        moves += moves_from(view.after(PASS)) if is_pass(view, choice) else [Move(view, choice)]
    return moves


def numbered(moments: Sequence[Moment]) -> Iterator[tuple[int, Moment]]:
    """Each moment with the number, within its turn, of the decision that it is a part of."""
    number = turn = 0
    for moment in moments:
        if moment.view.turn != turn:
            number, turn = 1, moment.view.turn
        elif moment.view.decision not in (DISCARD_CARD, PROPHECY_ORDER):
            number += 1
        yield number, moment


def position_in(moments: Sequence[Moment], turn: int, which: int | str) -> View:
    """The view at a turn's decision, given by its number or as the first of a kind."""
    views: dict[int, View] = {}
    for number, moment in numbered(moments):
        if moment.view.turn == turn:
            views.setdefault(number, moment.view)
    if not views:
        raise InputError(f"turn {turn} of that game left the player no choice; pick another")
    word = spelling.key(str(which))
    word = OTHER_NAMES.get(word, word)
    if not word.isdigit() and word not in KINDS.values():
        raise unknown("decision", word, dict.fromkeys(KINDS.values()))
    for number, view in views.items():
        if word in (str(number), KINDS[view.decision]):
            return view
    listed = ", ".join(f"{number} ({KINDS[view.decision]})" for number, view in views.items())
    raise InputError(f"turn {turn} of that game has no decision {which}; it has {listed}")
