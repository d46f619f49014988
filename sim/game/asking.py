"""Puts a decision to the policy that is seated for it."""

from sim.game.cards import EXPANSION_CARDS, bit
from sim.game.decisions import OPEN_DOOR, SLOT_OF
from sim.game.events import CHOICE
from sim.game.expansions import secrets
from sim.game.outcome import POLICY_FAILED
from sim.game.state import NO_ANSWER, Game, Seat, choice_at, end, note
from sim.game.table import Table
from sim.native import address_of, call, expansion, inlined, is_expanded, lowest_bit, rare


@inlined
def ask(game: Game, decision: int, options: int) -> int:
    """Have the player pick one of a set of options. A single option needs no asking."""
    if is_expanded(game):
        return _ask_with_expansions(game, decision, options)
    if options & (options - 1) == 0:
        return lowest_bit(options)
    game.table.decision, game.table._options = decision, options
    return _answer(game, game.seats[SLOT_OF[decision]], game.table)


@inlined
def _answer(game: Game, seat: Seat, shown: Table) -> int:
    answer = call(seat.chooser, address_of(shown), address_of(seat)) & NO_ANSWER
    if not game.table._options & bit(answer):
        end(game, POLICY_FAILED)
    if game.journal:
        _note_choice(game, answer)
    return answer


@rare
def _note_choice(game: Game, option: int) -> None:
    note(game, CHOICE, choice_at(game.table, option), game.table.decision)


@expansion
def _ask_with_expansions(game: Game, decision: int, options: int) -> int:
    table = game.table
    table.decision, table._options = decision, options
    if options & (options - 1) == 0:
        if game.journal and decision > OPEN_DOOR:  # a replay shows these only as choices
            _note_choice(game, lowest_bit(options))
        return lowest_bit(options)
    game.answering = SLOT_OF[decision]
    if game.seats[game.answering].stand_in and _cards_in_view(table) & EXPANSION_CARDS:
        game.answering = game.seats[game.answering].stand_in
    return _answer(game, game.seats[game.answering], game.shown if secrets.hide(game) else table)


@inlined
def _cards_in_view(table: Table) -> int:
    cards = table.held | bit(table.drawn) | (0 if len(table.seen) else table._options)
    for card in table.seen:
        cards |= bit(card)
    return cards
