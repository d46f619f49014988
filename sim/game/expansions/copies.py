"""Which copy of a card is used, when one is shared in co-op or stored with a Treasure Keeper."""

from sim.compiler import compiled, expansion, inlined, lowest_bit
from sim.game.asking import ask
from sim.game.cards import bit, is_in
from sim.game.decisions import KEPT, OWN, SHARED, WHICH_COPY
from sim.game.pieces import denizens
from sim.game.state import LiveGame
from sim.game.table import Table


@expansion
def choose(game: LiveGame, card: int) -> None:
    """Make the chosen copy an ordinary card of the hand, for the move that is about to take it."""
    if game.table.shared[card] or len(game.table.side.stored):
        _choose_among(game, card, 0)


@expansion
def assume(table: Table, card: int) -> None:
    """For a look-ahead: the player's own copy, else the shared one, else the stored one."""
    if table.hand[card] == table.shared[card]:
        _single_out(table, card, lowest_bit(sources(table, card)))


@compiled
def choose_in_hand(game: LiveGame, card: int) -> None:
    """Like `choose`, where a stored copy will not do."""
    _choose_among(game, card, bit(KEPT))


@inlined
def sources(table: Table, card: int) -> int:
    """The set of places that hold a copy of a card: OWN, SHARED and KEPT."""
    own, shared = table.hand[card] > table.shared[card], table.shared[card] > 0
    return own << OWN | shared << SHARED | is_in(card, denizens.stored_cards(table)) << KEPT


@compiled
def _choose_among(game: LiveGame, card: int, barred: int) -> None:
    """Ask which copy to use, unless the player's own is the only one that is not barred."""
    options = sources(game.table, card) & ~barred
    if options != bit(OWN):
        game.table.subject = card
        _single_out(game.table, card, ask(game, WHICH_COPY, options))


@compiled
def _single_out(table: Table, card: int, source: int) -> None:
    """Make a shared or stored copy one of the player's own cards."""
    if source == SHARED:
        table.shared[card] -= 1
        table.shared_count -= 1
    elif source == KEPT:
        denizens.release_stored(table, card)
