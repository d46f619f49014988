"""Hiding what a player may not know, and dealing all of that afresh.

A fresh deal is a determinization of the player's information set. The unseen cards are pooled as
counts, so that no trace of their true order reaches it.
"""

from sim.compiler import Record, Row, compiled, each, inlined, temporary
from sim.game import deck, moments, zones
from sim.game.box import SEARCHED_BY, Table, copy_table
from sim.game.cards import KINDS
from sim.game.state import LiveGame
from sim.game.zones import Counts


class Pool(Record):
    """The unseen cards that are waiting to be dealt again."""

    cards: Counts


new_pool = temporary(Pool)


@inlined
def has_any(game: LiveGame) -> bool:
    """Return whether the table holds something that the player may not know."""
    return moments.has_secrets(game.table) and not game.is_looking_ahead


@compiled
def copy_view(game: LiveGame, target: Table) -> Table:
    """Overwrite a table with what the player knows of the game's, and return it."""
    copy_table(target, game.table)
    if has_any(game):
        moments.hide_secrets(game, target)
    return target


@compiled
def redeal(game: LiveGame, top: int) -> None:
    """Deal from `game.rng`, with `top` first if it is there. The player's view stays as it is.

    The unseen cards are first reduced to counts, with those that lie hidden outside the deck, such
    as a partner's closed hand. The stock is then rebuilt in card order and shuffled, so the new
    deal depends on the seed and the counts alone.
    """
    stock, pool, game.is_real = game.stock, new_pool().cards, False
    for card in range(KINDS):
        pool[card] = 0
    for place in range(stock.low, stock.high):
        pool[stock.cards[place & deck.WRAP]] += 1
    moments.gather_unseen(game, pool)
    moments.deal_unseen(game, pool)
    has_top = pool[top] > 0
    if has_top:
        pool[top] -= 1
    stock.low = stock.high = 0
    for card in range(KINDS):
        for _ in range(pool[card]):
            stock.cards[stock.high] = card
            stock.high += 1
    deck.shuffle_new_stock(game)
    stock.cards[stock.high] = top
    stock.high += has_top
    moments.after_redeal(game)


@inlined
def gather(game: LiveGame, pool: Row, card: int, copies: int) -> None:
    """Return copies of a card from outside the deck to the pool and the deck's counts."""
    pool[card] += copies
    game.table.deck[card] += copies


@compiled
def deal_out(game: LiveGame, pool: Row, cards: int) -> int:
    """Take one of some cards from the pool at random, to lie outside the deck, and return it."""
    table, kinds = game.table, zones.kinds_in(pool) & cards
    # A search of the deck has shown which kinds of card it holds, and the new deck must agree.
    searched = SEARCHED_BY[table.decision] | table._searched
    for card in each(kinds & (searched & table._options | game.sought)):
        kinds ^= (table.deck[card] == 1) << card
    kinds = kinds & searched & ~table._options or kinds
    to_pass = game.rng.below(zones.count_of(pool, kinds))
    for card in each(kinds):
        to_pass -= pool[card]
        if to_pass < 0:
            break
    gather(game, pool, card, -1)
    return card
