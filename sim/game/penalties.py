"""The four penalties that may pay for a Nightmare."""

from sim.compiler import Row, compiled, inlined
from sim.game import deck, hand, moves, zones
from sim.game.asking import ask
from sim.game.cards import KEY, KEYS, LOCATIONS, NEW_HAND, REVEAL, TOWERS, is_in, symbol_of
from sim.game.decisions import PAY_NIGHTMARE
from sim.game.events import NIGHTMARE_PAID, REVEALED
from sim.game.expansions import book
from sim.game.outcome import PAID_DOOR, PAID_HAND, PAID_KEY, PAID_REVEAL
from sim.game.state import LiveGame, log_event, stop_if_blind
from sim.game.table import REVEAL_DUE
from sim.game.tally import count_door_change


@inlined
def pay(game: LiveGame) -> None:
    """Have the player choose a penalty, and carry it out."""
    penalty = ask(game, PAY_NIGHTMARE, moves.penalties(game.table))
    log_event(game, NIGHTMARE_PAID, penalty, 0)
    if penalty == NEW_HAND:
        _lose_hand(game)
    elif penalty == REVEAL:
        _reveal(game)
    elif is_in(penalty, KEYS):
        _count(game, PAID_KEY, 1, 1)
        hand.discard(game, penalty)
    else:
        _count(game, PAID_DOOR, 0, 0)
        give_up_door(game, game.table.doors, penalty)


@inlined
def _count(game: LiveGame, kind: int, cards: int, keys: int) -> None:
    """Record a penalty in the outcome, with the cards that it took and the Keys among them."""
    game.outcome.paid[kind] += 1
    game.outcome.keys_taken[kind] += keys
    game.outcome.others_taken[kind] += cards - keys


@inlined
def _lose_hand(game: LiveGame) -> None:
    table = game.table
    _count(game, PAID_HAND, table.cards_in_hand, zones.keys_in(table.hand))
    hand.replace(game)


@compiled
def _reveal(game: LiveGame) -> None:
    """Turn up the top cards: Locations and Towers are discarded, and the rest go to Limbo."""
    table = game.table
    stop_if_blind(game, REVEAL_DUE)
    cards = keys = 0
    for _ in range(min(table.rules.reveal_size, table.deck_size)):
        card = deck.take_top(game)
        log_event(game, REVEALED, card, 0)
        if is_in(card, LOCATIONS | TOWERS):
            table.discards[card] += 1
            cards += 1
            keys += symbol_of(card) == KEY
        else:
            zones.send_to_limbo(table, card)
    _count(game, PAID_REVEAL, cards, keys)


@inlined
def give_up_door(game: LiveGame, doors: Row, door: int) -> None:
    """Send a Door of the player's or the partner's to Limbo, and tally the loss."""
    table = game.table
    book.log_reopening(game, door)
    moves.give_up_door(table, doors, door)
    count_door_change(game.tally, table.turn, table.door_count + 1, table.door_count)
