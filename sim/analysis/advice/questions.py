"""Decisions as a person counts them.

The engine asks whether to play and then what to discard, and takes a Prophecy a card at a time.
A person sees one action and one Prophecy.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim import parsing
from sim.errors import InputError, unknown
from sim.game.cards import PASS
from sim.game.decisions import (
    DECISIONS,
    PLAY_CARD,
)
from sim.game.state import option_for
from sim.native import count_bits, each
from sim.policy.view import View
from sim.runner.recording import RecordedDecision

KINDS = tuple(dict.fromkeys(one.kind for one in DECISIONS if one.kind))
OTHER_NAMES = {"play": "action", "discard": "action"}


class Move(NamedTuple):
    """A choice, with the view in which the engine asks for it."""

    view: View
    choice: int
    script: bytes = b""  # the answers that make it, with those of a pass before it

    def __str__(self) -> str:
        return DECISIONS[self.view.decision].describe(self.choice)


def is_pass(view: View, choice: int) -> bool:
    """Whether the choice is to discard instead of playing."""
    return view.decision == PLAY_CARD and choice == PASS


def is_forced(view: View) -> bool:
    """Whether the engine makes the move unasked."""
    return count_bits(view._options) == 1


def script_for(view: View, choice: int) -> bytes:
    """The answer that makes a choice."""
    return b"" if is_forced(view) else bytes([option_for(view, choice)])


def moves_from(view: View, before: bytes = b"") -> list[Move]:
    """The distinct legal moves, with every discard in place of passing."""
    moves = []
    for choice in each(view.choices):
        move = Move(view, choice, before + script_for(view, choice))
        moves += moves_from(view.after(PASS), move.script) if is_pass(view, choice) else [move]
    return moves


def numbered(decisions: Sequence[RecordedDecision]) -> Iterator[tuple[int, RecordedDecision]]:
    """Each of the engine's decisions, with the number in its turn of the person's that holds it."""
    number = turn = 0
    for recorded in decisions:
        if recorded.view.turn != turn:
            number, turn = 1, recorded.view.turn
        elif not DECISIONS[recorded.view.decision].is_follow_up:
            number += 1
        yield number, recorded


def decision_in(
    decisions: Sequence[RecordedDecision], turn: int, which: int | str
) -> RecordedDecision:
    """One of a turn's decisions, given by its number or as the first of a kind."""
    firsts: dict[int, RecordedDecision] = {}
    for number, recorded in numbered(decisions):
        if recorded.view.turn == turn:
            firsts.setdefault(number, recorded)
    if not firsts:
        raise InputError(f"turn {turn} of that game left the player no choice; pick another")

    word = parsing.key(str(which))
    word = OTHER_NAMES.get(word, word)
    if not word.isdigit() and word not in KINDS:
        raise unknown("decision", word, KINDS)
    kinds = {number: DECISIONS[one.view.decision].kind for number, one in firsts.items()}
    for number, kind in kinds.items():
        if word in (str(number), kind):
            return firsts[number]
    listed = ", ".join(f"{number} ({kind})" for number, kind in kinds.items())
    raise InputError(f"turn {turn} of that game has no decision {which}; it has {listed}")
