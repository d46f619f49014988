"""Reads a move as a person types it: `play red sun`, `d rs`, `rk`, `hand`."""

from collections.abc import Sequence
from contextlib import suppress

from sim import parsing
from sim.coach.notation import read_cards
from sim.coach.questions import Move
from sim.errors import InputError, quote
from sim.game.cards import ACCEPT, DOOR, PASS, name

LONGEST = 200  # characters; no move has so many
ANSWERS = {ACCEPT: ("yes", "y"), PASS: ("no", "none")}


def read_move(text: str, moves: Sequence[Move]) -> Move:
    """The one move that some text names, in full or by its card; a verb may be cut short."""
    words = (typed := parsing.key(text[:LONGEST])).split("_")
    found = [move for move in moves if typed in map(parsing.key, (str(move), move.label))]
    for verb, rest in (("", words), (words[0], words[1:])):
        names = _names(" ".join(word for word in rest if word not in ("it", "with", "the")))
        fitting = (
            move for move in moves if str(move).startswith(verb) or move.label.startswith(verb)
        )
        found = found or [move for move in fitting if names & _names_of(move)]
    if len(found) > 1:
        raise InputError(f"that could be {' or '.join(repr(move.label) for move in found)}")
    if not found or len(text) > LONGEST:
        raise InputError(f"{quote(text)} is not one of the choices")
    return found[0]


def _names(text: str) -> set[str]:
    """The text itself, and the full name of the card if it is one in short."""
    with suppress(InputError):
        if len(cards := read_cards(text, "", bare_colour=DOOR)) == 1:
            return {text, name(cards[0])}
    return {text}


def _names_of(move: Move) -> set[str]:
    return {move.word, *ANSWERS.get(move.choice, ())}
