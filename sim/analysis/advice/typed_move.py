"""Reads a move as a person types it: `play red sun`, `d rs`, `rk`, `hand`."""

from collections.abc import Sequence
from contextlib import suppress

from sim import parsing
from sim.analysis.advice.notation import read_cards
from sim.analysis.advice.questions import Move
from sim.errors import InputError
from sim.game.cards import ACCEPT, DOOR, PASS, name
from sim.game.decisions import DECISIONS

ANSWERS = {ACCEPT: ("yes", "y"), PASS: ("no", "none")}


def read_move(text: str, moves: Sequence[Move]) -> Move:
    """The one move that some text names, in full or by its card; a verb may be cut short."""
    words = parsing.key(text).split("_")
    found = [move for move in moves if parsing.key(text) == parsing.key(str(move))]
    for verb, rest in (("", words), (words[0], words[1:])):
        names = _names(" ".join(word for word in rest if word not in ("it", "with", "the")))
        fitting = (move for move in moves if str(move).startswith(verb))
        found = found or [move for move in fitting if names & _names_of(move)]
    if len(found) > 1:
        raise InputError(f"that could be {' or '.join(repr(str(move)) for move in found)}")
    if not found:
        raise InputError(f"{text[:60]!r} is not one of the choices")
    return found[0]


def _names(text: str) -> set[str]:
    """The text itself, and the full name of the card if it is one in short."""
    with suppress(InputError):
        if len(cards := read_cards(text, "", bare_colour=DOOR)) == 1:
            return {text, name(cards[0])}
    return {text}


def _names_of(move: Move) -> set[str]:
    return {DECISIONS[move.view.decision].word(move.choice), *ANSWERS.get(move.choice, ())}
