"""The points of a turn where several expansions take part, and their order there."""

from sim.compiler import expansion
from sim.game import zones
from sim.game.cards import DENIZENS, GLYPHS, HAPPY_DREAM, LOST_DREAM, TOWERS, TREASURE_KEEPER, is_in
from sim.game.expansions import (
    book,
    crossroads,
    dreamcatchers,
    glyphs,
    incubus,
    oniverse,
    premonitions,
    towers,
)
from sim.game.pieces import denizens
from sim.game.state import LiveGame, stop_if_blind
from sim.game.table import ACTION_DUE, BEFORE_ACTION


@expansion
def lay_out(game: LiveGame) -> None:
    """Set up the Goals, the Premonitions and the Denizens, before the first hand is drawn."""
    book.lay_out_goals(game)
    premonitions.lay_out(game)
    oniverse.deal_denizens(game)


@expansion
def act_instead(game: LiveGame) -> bool:
    """Offer what comes before the action, then the actions that replace a play or a discard."""
    rules = game.table.rules
    if rules.book:
        book.offer_spells(game, BEFORE_ACTION)
    while (rules.dreamcatchers and dreamcatchers.offer_failsafe(game)) or (
        denizens.has_any(game.table) and oniverse.offer_denizen(game)
    ):
        book.offer_spells(game, BEFORE_ACTION)
    stop_if_blind(game, ACTION_DUE)
    return (
        (rules.incubus > 0 and incubus.offer_charge(game))
        or (denizens.has(game.table, TREASURE_KEEPER) and oniverse.offer_storing(game))
        or (rules.towers > 0 and towers.offer_building(game))
        or (rules.crossroads > 0 and crossroads.offer_escape(game))
    )


@expansion
def after_discard(game: LiveGame, card: int) -> None:
    """Give a discarded Glyph its Incantation, or a discarded Tower its look at the deck."""
    if is_in(card, GLYPHS):
        glyphs.incant(game)
    elif is_in(card, TOWERS):
        towers.look_out(game, card)


@expansion
def resolve_dream(game: LiveGame) -> bool:
    """Resolve the drawn card if it is one of the expansions' Dreams."""
    card = game.table.drawn
    if card == LOST_DREAM:
        zones.send_to_limbo(game.table, zones.take_drawn(game.table))
    elif card == HAPPY_DREAM:
        premonitions.enjoy_happy_dream(game)
    elif is_in(card, DENIZENS):
        oniverse.offer_rally(game)
    else:
        return False
    return True
