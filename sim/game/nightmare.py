"""Nightmares and their four penalties."""

from sim.game import deck, doors, hand, moves
from sim.game.asking import ask
from sim.game.cards import KEY, KEYS, LOCATIONS, NEW_HAND, REVEAL, TOWERS, is_in, symbol
from sim.game.decisions import PAY_NIGHTMARE
from sim.game.events import NIGHTMARE_PAID, REVEALED
from sim.game.expansions import book, incubus, oniverse, towers
from sim.game.outcome import PAID_DOOR, PAID_HAND, PAID_KEY, PAID_REVEAL
from sim.game.state import Game, note
from sim.native import compiled, inlined


@inlined
def resolve_drawn(game: Game) -> None:
    if book.punishes(game) or oniverse.mirrors(game) or incubus.devours(game):
        return
    pay_penalty(game)
    if not towers.take_their_toll(game):
        moves.discard_drawn(game.table)


@inlined
def pay_penalty(game: Game) -> None:
    penalty = ask(game, PAY_NIGHTMARE, moves.penalties(game.table))
    note(game, NIGHTMARE_PAID, penalty, 0)
    if penalty == NEW_HAND:
        _lose_hand(game)
    elif penalty == REVEAL:
        _reveal(game)
    elif is_in(penalty, KEYS):
        _count(game, PAID_KEY, 1, 1)
        hand.discard(game, penalty)
    else:
        _count(game, PAID_DOOR, 0, 0)
        doors.give_up(game, game.table.doors, penalty)


@inlined
def _count(game: Game, kind: int, cards: int, keys: int) -> None:
    game.outcome.paid[kind] += 1
    game.outcome.keys_taken[kind] += keys
    game.outcome.others_taken[kind] += cards - keys


@inlined
def _lose_hand(game: Game) -> None:
    table = game.table
    _count(game, PAID_HAND, table.cards_in_hand, moves.keys_in(table.hand))
    hand.replace(game)


@compiled
def _reveal(game: Game) -> None:
    table = game.table
    cards = keys = 0
    for _ in range(min(table.rules.reveal_size, table.deck_size)):
        card = deck.take_top(game)
        note(game, REVEALED, card, 0)
        if is_in(card, LOCATIONS | TOWERS):
            table.discards[card] += 1
            cards += 1
            keys += symbol(card) == KEY
        else:
            moves.send_to_limbo(table, card)
    _count(game, PAID_REVEAL, cards, keys)
