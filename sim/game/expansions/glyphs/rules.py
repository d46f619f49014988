"""Discarding a Glyph gives an Incantation."""

from sim.compiler import compiled
from sim.game import effects, lookahead, moments, zones
from sim.game.asking import ask
from sim.game.box import Table
from sim.game.cards import DOORS, GLYPHS, PASS, bit, is_in
from sim.game.expansions.glyphs import INCANTATION, INCANTATION_DUE, MODULE
from sim.game.outcome import BY_INCANTATION
from sim.game.state import LiveGame


@MODULE.at(moments.after_discarding)
def _after_discarding(game: LiveGame, card: int) -> None:
    if is_in(card, GLYPHS) and game.table.deck_size:
        _incant(game)


@compiled
def _incant(game: LiveGame) -> None:
    """See the top cards, gain at most one Door among them, and put the rest under the deck."""
    table = game.table
    effects.look_at_top(game, effects.USUAL_LOOK, INCANTATION_DUE)
    gainable, options = DOORS & ~moments.barred_doors(table), bit(PASS)
    for place in range(len(table.seen)):
        options |= is_in(table.seen.items[place], gainable) << place
    place = ask(game, INCANTATION, options)
    if place != PASS:
        table.drawn = table.seen.pop(place)
        zones.leave_deck(table, table.drawn)
    effects.put_under(game)  # first, so that the deck is whole for whatever the Door sets off
    if place != PASS:
        moments.before_door(game, table.drawn)
        effects.gain_door(game, zones.take_drawn(table), BY_INCANTATION)
        moments.after_door(game)


@MODULE.at(moments.look_earned)
def _look_earned(table: Table, card: int) -> int:
    return INCANTATION_DUE if is_in(card, GLYPHS) else 0


@MODULE.at(moments.look_past)
def _look_past(table: Table, decision: int, door: int) -> bool:
    if decision == INCANTATION and door != PASS:
        zones.leave_deck(table, table.seen.pop(table.seen.index(door)))
        lookahead.gain(table, door)
    return decision == INCANTATION
