"""A function's look at the deck. The cards stay where they lie, as its known top or bottom."""

from sim.compiler import compiled, inlined
from sim.game import deck, showing
from sim.game.base import CARD_BELOW, CARD_ON_TOP
from sim.game.box import Table
from sim.game.cards import bit, is_in
from sim.game.events import FROM_BOTTOM, FROM_TOP, LOOK
from sim.game.events import SEEN as CARD_SEEN
from sim.game.new_cards.request import MOST_KNOWN_ON_TOP, TOO_MANY_ON_TOP
from sim.game.state import LOOKS_ONLY, LiveGame, log_event, stop_before_chance
from sim.game.zones import NOTHING, PROPHECY_DUE


@compiled
def look(game: LiveGame, is_below: bool, count: int) -> int:
    """Add the next cards from one end of the deck to those seen, and return the set of them."""
    table, found = game.table, 0
    if table._looks_below != is_below or not table._seen_count:
        table._looks_below, table._seen_count, table._seen_behind = is_below, 0, 0
    first = table._seen_behind + table._seen_count
    depth = first + min(count, table.deck_size - first)
    if not is_below and depth > MOST_KNOWN_ON_TOP:
        return TOO_MANY_ON_TOP
    if depth > first:
        # Until it has met the card, a network takes a look at the top for a Prophecy.
        stop_before_chance(game, NOTHING if is_below else PROPHECY_DUE, LOOKS_ONLY)
        log_event(game, LOOK, 0, FROM_BOTTOM if is_below else FROM_TOP)
    for place in range(first, depth):
        card = _show_below(game, place) if is_below else _show_above(game, place)
        log_event(game, CARD_SEEN, card, 0)
        table._seen_count, found = table._seen_count + 1, found | bit(card)
    return found


@inlined
def _show_above(game: LiveGame, depth: int) -> int:
    """Make the card at a depth part of the known top, as all above it are, and return it."""
    top, high = game.table.top, game.stock.high
    if depth == len(top):
        top.size = 0  # so that the card beneath them is lifted
        lifted = deck.lift_top(game)
        top.size = depth
    else:
        lifted = top.pop(depth) & deck.CARD_BITS
    card = showing.named(game, CARD_ON_TOP, lifted, game.stock.high == high)
    top.insert(depth, card | game.table._secret)
    return card


@inlined
def _show_below(game: LiveGame, height: int) -> int:
    """Make the card at a height part of the known bottom, as all below it are, and return it."""
    bottom, low = game.table.bottom, game.stock.low
    if height == len(bottom):
        bottom.size = 0
        lifted = deck.lift_bottom(game)
        bottom.size = height
    else:
        lifted = bottom.pop(len(bottom) - 1 - height) & deck.CARD_BITS
    card = showing.named(game, CARD_BELOW, lifted, game.stock.low == low)
    bottom.insert(len(bottom) - height, card | game.table._secret)
    return card


@inlined
def _first_seen(table: Table) -> int:
    """Return where the cards seen begin, in the known top or bottom."""
    behind = table._seen_behind
    return len(table.bottom) - behind - table._seen_count if table._looks_below else behind


@inlined
def _seen_at(table: Table, place: int) -> int:
    pile_item = table.bottom.items[place] if table._looks_below else table.top.items[place]
    return pile_item & deck.CARD_BITS


@compiled
def cards_seen(table: Table) -> int:
    """Return the set of cards that have been looked at, and not yet moved."""
    cards, first = 0, _first_seen(table)
    for place in range(first, first + table._seen_count):
        cards |= bit(_seen_at(table, place))
    return cards


@inlined
def take_seen(table: Table, card: int) -> None:
    """Lift a card that has been looked at from its place. It still counts as in the deck."""
    place = _first_seen(table)
    while _seen_at(table, place) != card:
        place += 1
    _ = table.bottom.pop(place) if table._looks_below else table.top.pop(place)
    table._seen_count -= 1


@compiled
def count_seen(table: Table, cards: int) -> int:
    """Count the cards of a set that have been looked at, and not yet moved."""
    count, first = 0, _first_seen(table)
    for place in range(first, first + table._seen_count):
        count += is_in(_seen_at(table, place), cards)
    return count
