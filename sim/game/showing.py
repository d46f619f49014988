"""Turning up cards of the deck. At a real table, a person says which each one is.

There the stock holds the right cards in a made-up order, so the card that is named simply changes
places with the one that the engine has lifted.
"""

from sim.compiler import cold, compiled, inlined
from sim.game import deck, moments, zones
from sim.game.asking import ask_what_showed
from sim.game.base import CARD_BELOW, CARD_DRAWN, CARD_ON_TOP
from sim.game.cards import bit
from sim.game.events import DRAW, SEEN
from sim.game.state import LiveGame, log_event


@inlined
def _turn_up_top(game: LiveGame, event: int) -> int:
    high = game.stock.high
    card = deck.lift_top(game)
    return _show(game, card, game.stock.high == high, event) if game.is_watched else card


@cold
def _show(game: LiveGame, card: int, is_known: bool, event: int) -> int:
    card = named(game, CARD_DRAWN if event == DRAW else CARD_ON_TOP, card, is_known)
    log_event(game, event, card, 0)
    return card


@inlined
def take_top(game: LiveGame, event: int) -> int:
    """Remove the top card from a deck that has one, log it as a kind of event, and return it."""
    card = _turn_up_top(game, event)
    zones.leave_deck(game.table, card)
    return card


@compiled
def look_at_top(game: LiveGame, count: int) -> None:
    """Lift up to `count` cards off the top into `seen`. They still count as in the deck."""
    for _ in range(min(count, game.table.deck_size)):
        game.table.seen.append(_turn_up_top(game, SEEN))


@compiled
def look_at_bottom(game: LiveGame, count: int) -> None:
    """Lift up to `count` cards off the bottom into `seen`, upper card first."""
    table = game.table
    for _ in range(min(count, table.deck_size)):
        low = game.stock.low
        card = deck.lift_bottom(game)
        card = named(game, CARD_BELOW, card, game.stock.low == low)
        table.seen.insert(0, card)
        log_event(game, SEEN, card, 0)


@cold
def named(game: LiveGame, decision: int, card: int, is_known: bool) -> int:
    """Return a card that has just been lifted or, at a real table, the one that really shows."""
    if not game.is_real:
        return card
    if is_known:
        return ask_what_showed(game, decision, bit(card))
    stock = game.stock
    stock.cards[stock.high & deck.WRAP] = card
    stock.high += 1
    unseen = deck.kinds_in_stock(stock)
    shown = ask_what_showed(game, decision, unseen | moments.may_be_unseen(game, unseen))
    moments.find_in_stock(game, shown)
    deck.replace_in_stock(stock, bit(shown), stock.cards[stock.high - 1 & deck.WRAP])
    stock.high -= 1
    return shown
