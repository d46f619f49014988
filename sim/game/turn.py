"""The course of a game: set-up, then turns of three phases until something ends it."""

from sim.game import deck, doors, hand, moves, nightmare, prophecy
from sim.game.cards import KEY, NIGHTMARE, PASS, bit, symbol
from sim.game.decisions import (
    DISCARD_CARD,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
)
from sim.game.events import DISCARD, IN_HAND, PLAY, TURN
from sim.game.outcome import OUT_IN_REFILL
from sim.game.state import Game, ask, note
from sim.native import compiled, each, inlined


@inlined
def set_up(game: Game) -> None:
    deck.shuffle(game)
    hand.take_fresh_hand(game)
    deck.shuffle_limbo_in(game)


@compiled
def play_turns(game: Game) -> None:
    while True:
        game.table.turn += 1
        if game.journal:
            _note_turn(game)
        act(game)
        refill(game)
        deck.shuffle_limbo_in(game)


@compiled
def _note_turn(game: Game) -> None:
    table = game.table
    note(game, TURN, table.door_count, table.deck_size)
    for card in each(table.held):
        for _ in range(table.hand[card]):
            note(game, IN_HAND, card, 0)


@inlined
def act(game: Game) -> None:
    card = ask(game, PLAY_CARD, moves.playable(game.table) | bit(PASS))
    if card == PASS:
        discard(game)
    else:
        play(game, card)


@inlined
def play(game: Game, card: int) -> None:
    moves.take_from_hand(game.table, card)
    note(game, PLAY, card, 0)
    if moves.extend_labyrinth(game.table, card):
        doors.claim_for_series(game)


@inlined
def discard(game: Game) -> None:
    card = ask(game, DISCARD_CARD, moves.discardable(game.table))
    moves.discard_from_hand(game.table, card)
    note(game, DISCARD, card, 0)
    if symbol(card) == KEY:
        prophecy.prophesy(game)


@inlined
def refill(game: Game) -> None:
    while hand.has_room(game):
        card = hand.draw(game, OUT_IN_REFILL)
        if moves.stays_in_hand(card):
            moves.add_to_hand(game.table, card)
        else:
            game.table.drawn = card
            resolve_drawn(game)


@inlined
def resolve_drawn(game: Game) -> None:
    if game.table.drawn == NIGHTMARE:
        nightmare.resolve_drawn(game)
    else:
        doors.resolve_drawn(game)


@compiled
def finish_turn(game: Game) -> None:
    """Take up a position at its open decision, one of the base game's, and end that turn."""
    decision = game.table.decision
    if decision == PLAY_CARD:
        act(game)
    elif decision == DISCARD_CARD:
        discard(game)
    elif decision in (PROPHECY_DISCARD, PROPHECY_ORDER):
        if decision == PROPHECY_DISCARD:
            prophecy.discard_one(game)
        prophecy.put_back(game, PROPHECY_ORDER)
    elif decision >= 0:
        resolve_drawn(game)
    refill(game)
    deck.shuffle_limbo_in(game)
