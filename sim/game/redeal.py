"""Deals afresh all that the active player has not seen.

The unseen cards are pooled as counts, so that no trace of their true order reaches the new deal.
"""

from sim.compiler import Pile, Record, Row, compiled, each, expansion, inlined, temporary
from sim.game import deck, zones
from sim.game.cards import ARCHITECT, DENIZENS, HELD, KINDS, bit
from sim.game.decisions import SEARCHED_BY
from sim.game.expansions.secrets import SECOND_PLAYERS
from sim.game.state import LiveGame
from sim.game.table import Counts, Table


class Pool(Record):
    """The unseen cards that are waiting to be dealt again."""

    cards: Counts


new_pool = temporary(Pool)


@compiled
def redeal(game: LiveGame, top: int) -> None:
    """Deal from `game.rng`, with `top` first if it is there. The player's view stays as it is."""
    stock, pool = game.stock, new_pool().cards
    for card in range(KINDS):
        pool[card] = 0
    for place in range(stock.low, stock.high):
        pool[stock.cards[place & deck.WRAP]] += 1
    _redeal_outside_the_deck(game, pool)
    has_top = pool[top] > 0
    pool[top] -= has_top
    stock.low = stock.high = 0
    for card in range(KINDS):
        for _ in range(pool[card]):
            stock.cards[stock.high] = card
            stock.high += 1
    deck.shuffle_new_stock(game)
    stock.cards[stock.high] = top
    stock.high += has_top
    _redeal_partners_looks(game)


@expansion
def _redeal_outside_the_deck(game: LiveGame, pool: Row) -> None:
    """Pool the unused Denizens and what only the partner has seen; deal back all but looks."""
    table = game.table
    _shuffle_reserve(game)
    unused = in_hand = 0
    for kind in range(len(game.unused_denizens)):
        unused += _take_back(table, pool, ARCHITECT + kind, game.unused_denizens[kind])
        game.unused_denizens[kind] = 0
    if table.rules.coop and not table.rules.open_hands:
        for card in each(HELD):
            in_hand += _take_back(table, pool, card, table.partner.hand[card])
            table.partner.hand[card] = 0
        _pool_partners_looks(table, table.top, pool)
        _pool_partners_looks(table, table.bottom, pool)

    # A search of the deck has shown which kinds of card it holds.
    searched = SEARCHED_BY[table.decision]
    present, absent = (searched & table._options) | game.sought, searched & ~table._options
    for _ in range(unused):
        game.unused_denizens[_deal_out(game, pool, DENIZENS, present, absent) - ARCHITECT] += 1
    for _ in range(in_hand):
        table.partner.hand[_deal_out(game, pool, HELD, present, absent)] += 1


@inlined
def _take_back(table: Table, pool: Row, card: int, copies: int) -> int:
    """Return copies of a card to the pool and the deck's counts, and say how many."""
    pool[card] += copies
    table.deck[card] += copies
    return copies


@compiled
def _deal_out(game: LiveGame, pool: Row, cards: int, present: int, absent: int) -> int:
    """Take one of some cards from the pool, so that the deck keeps those that are `present`."""
    table, kinds = game.table, zones.kinds_in(pool) & cards
    for card in each(kinds & present):
        kinds ^= (table.deck[card] == 1) << card
    kinds = kinds & absent or kinds
    to_pass = game.rng.below(zones.count_of(pool, kinds))
    for card in each(kinds):
        to_pass -= pool[card]
        if to_pass < 0:
            break
    _take_back(table, pool, card, -1)
    return card


@inlined
def _is_partners(table: Table, card: int) -> bool:
    """Whether only the partner has seen a card of the known top or bottom."""
    return card ^ table._secret >= SECOND_PLAYERS


@inlined
def _pool_partners_looks(table: Table, pile: Pile, pool: Row) -> None:
    """Add to the pool the cards of a known pile that only the partner has seen."""
    for card in pile:
        pool[card & deck.CARD_BITS] += _is_partners(table, card)


@expansion
def _redeal_partners_looks(game: LiveGame) -> None:
    """Give new cards to the places in the deck that only the partner has seen."""
    _deal_known(game, game.table.top)
    _deal_known(game, game.table.bottom)


@inlined
def _deal_known(game: LiveGame, pile: Pile) -> None:
    """Replace the cards of a pile that only the partner has seen, from the top of the stock."""
    for place in range(len(pile)):
        if _is_partners(game.table, pile.items[place]):
            game.stock.high -= 1
            mark = pile.items[place] & SECOND_PLAYERS
            pile.items[place] = game.stock.cards[game.stock.high] | mark


@compiled
def _shuffle_reserve(game: LiveGame) -> None:
    """Put the hidden Premonitions in a new order that owes nothing to the old."""
    hidden = 0
    for place in range(game.table.premonitions_hidden):
        hidden |= bit(game.reserve[place])
    deck.stack_reserve(game, hidden)
