"""Drawing from, searching and shuffling the deck.

Reshuffling cards whose order nobody knows changes no probability, so a shuffle only puts the
known cards back at random places. That is fast, and it keeps two strategies on similar decks
after their choices part, which sharpens comparisons.
"""

from sim.compiler import cold, compiled, inlined, is_expanded, lowest_bit
from sim.game import zones
from sim.game.cards import KINDS, bit, is_in
from sim.game.events import EVENTS_AND_DECK, IN_DECK, SHUFFLE
from sim.game.rng import HALF_BITS, scale
from sim.game.state import RING, LiveGame, Stock, log_event

WRAP = RING - 1
CARD_BITS = KINDS - 1  # a known card may also carry the mark of the player who knows it


@inlined
def lift_top(game: LiveGame) -> int:
    """Lift the top card off a deck that has one. It still counts as in the deck."""
    if len(game.table.top):
        return game.table.top.pop(0) & CARD_BITS
    if is_expanded(game) and game.stock.high == game.stock.low:
        return game.table.bottom.pop(0) & CARD_BITS
    game.stock.high -= 1
    return game.stock.cards[game.stock.high & WRAP]


@inlined
def lift_bottom(game: LiveGame) -> int:
    """Lift the bottom card off a deck that has one. It still counts as in the deck."""
    table, stock = game.table, game.stock
    if len(table.bottom):
        return table.bottom.pop(len(table.bottom) - 1) & CARD_BITS
    if stock.low == stock.high:
        return table.top.pop(len(table.top) - 1) & CARD_BITS
    stock.low += 1
    return stock.cards[stock.low - 1 & WRAP]


@cold
def kinds_in_stock(stock: Stock) -> int:
    """Return the set of cards whose place in the deck nobody knows."""
    cards = 0
    for place in range(stock.low, stock.high):
        cards |= bit(stock.cards[place & WRAP])
    return cards


@cold
def replace_in_stock(stock: Stock, cards: int, new: int) -> int:
    """Put a card in the place of one of a set, which the stock holds, and return that one."""
    place = stock.low
    while not is_in(stock.cards[place & WRAP], cards):
        place += 1
    old, stock.cards[place & WRAP] = stock.cards[place & WRAP], new
    return old


@inlined
def _swap(stock: Stock, first: int, second: int) -> None:
    stock.cards[first], stock.cards[second] = stock.cards[second], stock.cards[first]


@inlined
def shuffle_new_stock(game: LiveGame) -> None:
    """Shuffle a stock that starts at 0 by Fisher-Yates, two cards to each random word."""
    stock = game.stock
    last = stock.high - 1
    while last > 1:
        word = game.rng._word()
        _swap(stock, last, scale(word, last + 1))
        _swap(stock, last - 1, scale(word >> HALF_BITS, last))
        last -= 2
    if last == 1:
        _swap(stock, last, game.rng.below(2))


@inlined
def cut_stock(stock: Stock, cards: int) -> None:
    """Move some cards from the top of the stock to its bottom."""
    for _ in range(cards):
        stock.low, stock.high = stock.low - 1, stock.high - 1
        stock.cards[stock.low & WRAP] = stock.cards[stock.high & WRAP]


@inlined
def _hide(game: LiveGame, card: int) -> None:
    """Give a card a random place in the stock, whose card goes under, as in Fisher-Yates."""
    stock = game.stock
    stock.low -= 1
    stock.cards[stock.low & WRAP] = card
    place = stock.low + game.rng.below(stock.high - stock.low)
    _swap(stock, stock.low & WRAP, place & WRAP)


@inlined
def _forget_order(game: LiveGame) -> None:
    """Put the known top and bottom back among the stock, at random places."""
    for card in game.table.top:
        _hide(game, card & CARD_BITS)
    game.table.top.size = 0
    if is_expanded(game):
        for card in game.table.bottom:
            _hide(game, card & CARD_BITS)
        game.table.bottom.size = 0


@inlined
def shuffle(game: LiveGame) -> None:
    """Leave no card's place in the deck known."""
    _forget_order(game)
    if game.log:
        _log_shuffle(game)


@cold
def _log_shuffle(game: LiveGame) -> None:
    log_event(game, SHUFFLE, 0, 0)
    if game.log.level == EVENTS_AND_DECK:
        for place in range(game.stock.high - 1, game.stock.low - 1, -1):
            log_event(game, IN_DECK, game.stock.cards[place & WRAP], 0)


@inlined
def put_in(game: LiveGame, card: int, copies: int) -> None:
    """Add cards to the deck; a shuffle must follow."""
    game.table.deck[card] += copies
    game.table.deck_size += copies
    for _ in range(copies):
        _hide(game, card)


@inlined
def shuffle_limbo_in(game: LiveGame) -> None:
    """Return Limbo to the deck. If Limbo is empty, the deck is not shuffled."""
    table = game.table
    if table._in_limbo:
        cards = table._in_limbo
        while cards:  # one loop for every copy of every card is mispredicted least
            card = lowest_bit(cards)
            put_in(game, card, 1)
            table.limbo[card] -= 1
            cards ^= (table.limbo[card] == 0) << card
        table._in_limbo = 0
        shuffle(game)


@compiled
def take_out(game: LiveGame, card: int) -> None:
    """Remove a card that the deck holds; a shuffle must follow.

    The copy is chosen at random: always taking the topmost would leave the others lying low.
    """
    _forget_order(game)
    if not game.is_looking_ahead:  # or its view may count a copy that lies elsewhere
        stock = game.stock
        to_pass = game.rng.below(game.table.deck[card])
        place = stock.low - 1
        while to_pass >= 0:
            place += 1
            to_pass -= stock.cards[place & WRAP] == card
        stock.cards[place & WRAP] = stock.cards[stock.low & WRAP]
        stock.low += 1
    zones.leave_deck(game.table, card)
