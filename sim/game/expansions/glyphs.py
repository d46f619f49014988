"""The Glyphs: discarding one gives an Incantation."""

from sim.compiler import compiled
from sim.game import doors, zones
from sim.game.asking import ask
from sim.game.cards import DOORS, PASS, bit, is_in
from sim.game.decisions import INCANTATION
from sim.game.expansions import book, looks, premonitions
from sim.game.outcome import BY_INCANTATION
from sim.game.pieces import sharing
from sim.game.state import LiveGame
from sim.game.table import INCANTATION_DUE


@compiled
def incant(game: LiveGame) -> None:
    """See the top cards, gain at most one Door among them, and put the rest under the deck."""
    table = game.table
    if not table.deck_size:
        return
    looks.at_top(game, looks.USUAL_LOOK, INCANTATION_DUE)
    gainable, options = DOORS & ~sharing.barred(table), bit(PASS)
    for place in range(len(table.seen)):
        options |= is_in(table.seen.items[place], gainable) << place
    place = ask(game, INCANTATION, options)
    if place != PASS:
        table.drawn = table.seen.pop(place)
        zones.leave_deck(table, table.drawn)
    looks.put_under(game)  # first, so that the deck is whole for spells and Premonitions
    if place != PASS:
        book.offer_spells_for_door(game, table.drawn)
        doors.gain(game, zones.take_drawn(table), BY_INCANTATION)
        premonitions.come_true(game)
