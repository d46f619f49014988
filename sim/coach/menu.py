"""This module lists the moves that a prompt offers, rates them, and reads a typed one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sim import parsing
from sim.coach.costs import Reviewer
from sim.coach.game import Game
from sim.coach.questions import Move, is_at_action, move_text, moves_from
from sim.coach.typed_input import SHORTEST_START, initials, read_cards
from sim.errors import InputError, quote
from sim.game import lookahead, moves
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.box import Table
from sim.game.cards import ACCEPT, COLOUR_NAMES, DOOR, PASS, bit, name
from sim.game.expansions.crossroads import ESCAPE
from sim.game.new_cards.card_set import words_of
from sim.policy.view import View

MAX_MOVE_CHARACTERS = 200
ANSWERS = {ACCEPT: ("yes", "y"), PASS: ("no", "none")}


class Entry(NamedTuple):
    """An entry is a move that the prompt lists, with the steps that make it."""

    move: Move
    steps: tuple[Move, ...]  # the passes, and then the move itself unless they force it

    @property
    def script(self) -> bytes:
        """Return the answers that make it."""
        return b"".join(step.script for step in self.steps)


def declines_action(move: Move) -> bool:
    """Return whether a move only declines one of a turn's actions, to come to the others."""
    return move.choice == PASS and is_at_action(move.view)


def after(game: Game, move: Move) -> Game:
    """Return a copy of a game in which a legal move has been made."""
    game = game.copy()
    is_discard = (game.view.decision, move.view.decision) == (PLAY_CARD, DISCARD_CARD)
    if is_discard:
        game.step(PASS)
    if not is_discard or len(move.script) > 1:  # a lone discard follows the pass unasked
        game.step(move.choice)
    return game


def entries(game: Game) -> list[Entry]:
    """List every move that is open, with the plays and discards first."""
    legal = moves_from(game.view)
    own = [Entry(move, (move,)) for move in legal if not declines_action(move)]
    for passing in filter(declines_action, legal):
        later = _after_passing(game, passing)
        rest = entries(later) if later else [Entry(_forced_action(game.view), ())]
        return [Entry(one.move, (passing, *one.steps)) for one in rest] + own
    return own


def named(text: str, listed: list[Entry]) -> Entry:
    """Return the entry that some text names, or raise InputError."""
    move = read_move(text, [entry.move for entry in listed])
    return next(entry for entry in listed if entry.move is move)


def chances(game: Game, reviewer: Reviewer) -> list[float]:
    """Return the chance of winning after each of `entries`."""
    rated, legal = reviewer.rate_open(game._recorded), moves_from(game.view)
    by_text = {
        move_text(game.view.decision, number, words_of(game.view)): float(chance)
        for number, chance in enumerate(rated)
        if chance >= 0
    }
    own = [by_text[str(move)] for move in legal if not declines_action(move)]
    for passing in filter(declines_action, legal):
        later = _after_passing(game, passing)
        rest = chances(later, reviewer) if later else [by_text[str(passing)]]
        # The network rates a spell against a pass, so the spell keeps that lead over the rest.
        lead = max(rest) - by_text[str(passing)]
        return rest + [chance and min(max(chance + lead, 0.0), 1.0) for chance in own]
    return own


def _after_passing(game: Game, passing: Move) -> Game | None:
    """Return the game at the turn's next offer; or None, if the one action left is forced."""
    later = after(game, passing)
    is_open = not later.over and later.view.turn == game.view.turn and is_at_action(later.view)
    return later if is_open else None


def _forced_action(view: View) -> Move:
    """Return the only discard that a hand allows, or else its escape."""
    table = Table.copy_of(view)
    cards = moves.usable(table)
    lookahead.leave_open(table, *((DISCARD_CARD, cards) if cards else (ESCAPE, bit(ACCEPT))))
    return moves_from(View.copy_of(table))[0]


def read_move(text: str, legal: Sequence[Move]) -> Move:
    """Return the one move that some text names, in full or by its card. A verb may be short."""
    words = (typed := parsing.key(text[:MAX_MOVE_CHARACTERS])).split("_")
    found = [move for move in legal if text == str(move)]
    found = found or [move for move in legal if typed in map(parsing.key, (str(move), move.label))]
    for verb, rest in (("", words), (words[0], words[1:])):
        names = _names(" ".join(word for word in rest if word not in ("it", "with", "the")))
        fitting = (
            move for move in legal if str(move).startswith(verb) or move.label.startswith(verb)
        )
        found = found or [move for move in fitting if names & _names_of(move)]
    if not found and len(typed) >= SHORTEST_START and typed not in COLOUR_NAMES:
        found = [move for move in legal if parsing.key(move.word).startswith(typed)]
    if len(found) > 1:
        raise InputError(f"that could be {' or '.join(repr(move.label) for move in found)}")
    if not found or len(text) > MAX_MOVE_CHARACTERS:
        raise InputError(f"{quote(text)} is not one of the choices")
    return found[0]


def _names(text: str) -> set[str]:
    """Return the text itself, and the full name of the card if it is one in short."""
    with suppress(InputError):
        if len(cards := read_cards(text, "", bare_colour=DOOR)) == 1:
            return {text, name(cards[0])}
    return {text}


def _names_of(move: Move) -> set[str]:
    word = parsing.key(move.word).replace("_", " ")
    return {word, initials(word), *ANSWERS.get(move.choice, ())} - {""}
