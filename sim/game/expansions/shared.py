"""Rules that several parts of the box need: choosing a card's copy, and recounting a run.

A copy is the player's OWN, SHARED with the partner in co-op, or KEPT: stored beside the hand with
a Treasure Keeper. `table.hand` counts the first two.
"""

from sim.compiler import compiled, handles, inlined, lowest_bit
from sim.game import moments
from sim.game.asking import ask
from sim.game.base import KEPT, OWN, SHARED, WHICH_COPY
from sim.game.box import Table
from sim.game.cards import NO_COLOUR, NO_SYMBOL, WILD, bit, colour_of, is_in, symbol_of
from sim.game.expansions.oniverse import TREASURE_KEEPER
from sim.game.state import LiveGame
from sim.game.zones import HARD

WORD_BITS = 32
ANYWHERE = bit(OWN) | bit(SHARED) | bit(KEPT)


@inlined
def sources(table: Table, card: int) -> int:
    """Return the set of places that hold a copy of a card: OWN, SHARED and KEPT."""
    own, shared = table.hand[card] > table.shared[card], table.shared[card] > 0
    return own << OWN | shared << SHARED | is_in(card, moments.cards_beside_hand(table)) << KEPT


@handles(moments.choose_copy, "coop", "oniverse")
def _choose_copy(game: LiveGame, card: int) -> None:
    if game.table.shared[card] or len(game.table.side.stored):
        _choose_among(game, card, ANYWHERE)


@handles(moments.choose_held_copy, "coop", "oniverse")
def _choose_held_copy(game: LiveGame, card: int) -> None:
    _choose_among(game, card, ANYWHERE & ~bit(KEPT))


@handles(moments.assume_copy, "coop", "oniverse")
def _assume_copy(table: Table, card: int) -> None:
    """Take the player's own copy, or else the shared one, or else the stored one."""
    if table.hand[card] == table.shared[card]:
        _single_out(table, card, lowest_bit(sources(table, card)))


@compiled
def _choose_among(game: LiveGame, card: int, places: int) -> None:
    """Ask which copy in a set of places to use, unless the player's own is the only one."""
    options = sources(game.table, card) & places
    if options != bit(OWN):
        game.table.subject = card
        _single_out(game.table, card, ask(game, WHICH_COPY, options))


@compiled
def _single_out(table: Table, card: int, source: int) -> None:
    """Make a copy an ordinary card of the hand, so that the base rules' move can take it.

    A stored copy spends its Treasure Keeper. The hand may then be a card over its size, until that
    move is made.
    """
    if source == SHARED:
        table.shared[card] -= 1
        table.shared_count -= 1
    elif source == KEPT:
        table.side.stored.pop(table.side.stored.index(card))
        table._spend(TREASURE_KEEPER)
        table.hand[card] += 1
        table.cards_in_hand += 1
        table.held |= bit(card)


@handles(moments.after_laying, "crossroads", "oniverse", "new_cards")
def _after_laying(table: Table) -> None:
    """Recount the run if it may hold a wild card, or if it has just become a series."""
    rules = table.rules
    if rules.crossroads or rules._has_new_wilds or table.run == rules.series_length:
        recount_run(table)


@compiled
def recount_run(table: Table) -> None:
    """Count the run afresh, since a Crossroad or a Hammer Bird can change it.

    The run is the longest ending of one colour, with at most one Crossroad, unused by any series.
    If that completes a series, its cards are marked as used, so a second call would count 0.
    """
    cards, used = table.labyrinth, table.side._in_series
    run, colour, has_wild = 0, NO_COLOUR, False
    while run < min(len(cards), table.rules.series_length):
        place = len(cards) - 1 - run
        its_colour = colour_of(cards.items[place])
        clashes = has_wild if its_colour == WILD else colour not in (NO_COLOUR, its_colour)
        if clashes or is_in(place % WORD_BITS, used[place // WORD_BITS]):
            break
        has_wild |= its_colour == WILD
        colour = colour if its_colour == WILD else its_colour
        run += 1
    if table.rules.crossroads == HARD and run and colour_of(cards.items[len(cards) - run]) == WILD:
        run -= 1  # in the hard variant a Crossroad cannot begin a series
    table.run = run
    table.run_colour = WILD if run and colour == NO_COLOUR else colour
    if run == table.rules.series_length:
        for place in range(len(cards) - run, len(cards)):
            used[place // WORD_BITS] |= bit(place % WORD_BITS)


@inlined
def take_last(table: Table) -> int:
    """Remove the Labyrinth's last card and return it. The run must then be recounted."""
    place = len(table.labyrinth) - 1
    table.side._in_series[place // WORD_BITS] &= ~bit(place % WORD_BITS)
    return table.labyrinth.pop(place)


@handles(moments.take_back_last, "new_cards")
@compiled
def _take_back_last(table: Table) -> None:
    cards = table.labyrinth
    take_last(table)
    table.last_symbol = symbol_of(cards.items[len(cards) - 1]) if len(cards) else NO_SYMBOL
    recount_run(table)
