"""This module reads the cards that a player names at a real table, and says why one cannot be."""

from collections.abc import Sequence
from contextlib import suppress

from sim import parsing
from sim.coach.piles import copies_out
from sim.coach.questions import Move, moves_from
from sim.coach.typed_input import SHORTEST_START, initials, read_cards
from sim.compiler import each
from sim.errors import InputError, quote
from sim.game.box import DECISIONS
from sim.game.cards import COLOUR_NAMES, DOOR, NAMES, NEW_CARDS, REVEAL, name
from sim.game.expansions.book import GOAL_SHOWN
from sim.game.expansions.oniverse import DENIZEN_FOUND
from sim.game.new_cards.card_set import worded_as
from sim.game.rules import Rules
from sim.output import text
from sim.policy.view import View

LONGEST_NAME = 4  # words, with a count
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def leading_piece(words: Sequence[str], view: View, rules: Rules) -> tuple[list[str], int] | None:
    """Return the full name of what some words begin with, once for each copy, and their number."""
    with worded_as(view):
        boxed = [name(card) for card in sorted(NAMES) if card < REVEAL]
        new = [name(card) for card in NEW_CARDS[: len(rules.cards)] if rules.cards_in_play]
        known = DECISIONS[view.decision].words or [*new, *boxed]
    for size in range(min(len(words), LONGEST_NAME), 0, -1):
        typed = " ".join(words[:size])
        if found := _named(typed, known, [move.word for move in moves_from(view)], view):
            return found, size
    return None


def _named(typed: str, known: Sequence[str], possible: list[str], view: View) -> list[str]:
    """Return the copies of the one piece that a text names, in full or in short."""
    spelt = parsing.key(typed).replace("_", " ")
    if spelt in known:
        return [spelt]
    with suppress(InputError):
        cards = read_cards(typed, "", DOOR if view.decision == GOAL_SHOWN else None)
        if len(set(cards)) == 1 and not DECISIONS[view.decision].words:
            return list(map(name, cards))
    fitting = [
        one
        for one in known
        if spelt == initials(one) or (len(spelt) >= SHORTEST_START and one.startswith(spelt))
    ]
    fitting = fitting if len(fitting) == 1 else [one for one in fitting if one in possible]
    is_colour_alone = any(colour.startswith(spelt) for colour in COLOUR_NAMES)
    return fitting if len(fitting) == 1 and not is_colour_alone else []


def move_naming(piece: str, view: View, rules: Rules) -> Move:
    """Return the move that names a piece, or raise InputError with the reason why it cannot be."""
    legal = moves_from(view)
    for move in legal:
        if move.word == piece:
            return move
    left = text.listed(move.word for move in legal)
    if DECISIONS[view.decision].words or view.decision in (GOAL_SHOWN, DENIZEN_FOUND):
        raise InputError(f"{quote(piece)} is not among those that are left: {left}")
    with worded_as(view):
        card = next(card for card in (*NEW_CARDS, *NAMES) if name(card) == piece)
        raise InputError(_why_not(card, view, rules))


def _why_not(card: int, view: View, rules: Rules) -> str:
    """Say why a card cannot be the one that shows."""
    out = copies_out(card, view)
    noun, total = _noun(name(card)), sum(out.values())
    if not (total or view.deck[card] or rules.deck[card]):
        return f"this game has no {noun}"
    if view.deck[card] and len(options := list(each(view._options))) == 1:
        return f"that card is known to be the {_noun(name(options[0]))}"
    if view.deck[card]:
        return f"every {noun} that is left in the deck lies elsewhere, or has been named already"
    count = NUMBERS[total] if total < len(NUMBERS) else total
    which = (
        f"the only {noun} is"
        if total == 1
        else f"both {noun}s are"
        if total == 2
        else f"all {count} {noun}s are"
    )
    return f"{which} out ({', '.join(f'{copies} {where}' for where, copies in out.items())})"


def _noun(card: str) -> str:
    """Write a card's name as the rulebook does, with a capital on all but its colour."""
    return " ".join(word if word in COLOUR_NAMES else word.title() for word in card.split())
