"""The course of a game: set-up, then turns of three phases until something ends it.

Calls into an expansion do nothing, and cost nothing, in a base game.
"""

from sim.game import deck, doors, hand, moves, nightmare, prophecy
from sim.game.asking import ask
from sim.game.cards import KEY, NIGHTMARE, PASS, bit, symbol
from sim.game.decisions import DISCARD_CARD, PLAY_CARD, PROPHECY_DISCARD, PROPHECY_ORDER
from sim.game.events import DISCARD, IN_HAND, PLAY, PLAYER, TURN
from sim.game.expansions import book, coop, copies, dreamcatchers, hooks
from sim.game.outcome import OUT_IN_REFILL
from sim.game.state import Game, note
from sim.native import compiled, each, inlined, rare


@inlined
def set_up(game: Game) -> None:
    hooks.lay_out(game)
    deck.shuffle(game)
    if not coop.draft(game):
        hand.take_fresh_hand(game)
    deck.shuffle_limbo_in(game)


@compiled
def play_turns(game: Game) -> None:
    while True:
        game.table.turn += 1
        if game.journal:
            _note_turn(game)
        if not hooks.act_instead(game):
            act(game)
        end_turn(game)


@inlined
def end_turn(game: Game) -> None:
    book.offer_spells_before_refill(game)
    refill(game)
    if not dreamcatchers.catch_limbo(game):
        deck.shuffle_limbo_in(game)
    coop.change_player(game)


@rare
def _note_turn(game: Game) -> None:
    table = game.table
    note(game, TURN, table.door_count, table.deck_size)
    for card in each(table.held):
        for _ in range(table.hand[card]):
            note(game, IN_HAND, card, 0)
    if table.rules.coop:
        note(game, PLAYER, table.player, 0)


@inlined
def act(game: Game) -> None:
    card = ask(game, PLAY_CARD, moves.playable(game.table) | bit(PASS))
    if card == PASS:
        discard(game)
    else:
        play(game, card)


@inlined
def play(game: Game, card: int) -> None:
    copies.choose(game, card)
    moves.take_from_hand(game.table, card)
    note(game, PLAY, card, 0)
    if moves.extend_labyrinth(game.table, card):
        doors.claim_for_series(game)


@inlined
def discard(game: Game) -> None:
    card = ask(game, DISCARD_CARD, moves.usable(game.table))
    hand.discard(game, card)
    note(game, DISCARD, card, 0)
    coop.offer_swap(game)
    if symbol(card) == KEY:
        prophecy.prophesy(game)
    hooks.after_discard(game, card)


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
    elif not hooks.resolve_dream(game):
        doors.resolve_drawn(game)


@rare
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
    end_turn(game)
