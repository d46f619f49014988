"""The Little Incubus, who cancels a Nightmare once, or again after each charge."""

from sim.compiler import compiled, expansion
from sim.game import deck, penalties, zones
from sim.game.asking import ask
from sim.game.cards import ACCEPT, LOCATIONS, PASS, bit, is_location
from sim.game.decisions import CHARGE_INCUBUS, USE_INCUBUS
from sim.game.events import LOOK, SEEN
from sim.game.state import LiveGame, log_event, stop_if_blind
from sim.game.table import CHARGE_DUE

YES_OR_NO = bit(ACCEPT) | bit(PASS)


@compiled
def offer_charge(game: LiveGame) -> bool:
    """Offer to ready the Incubus, for Locations and a penalty. True if that was the action."""
    table = game.table
    locations = table.rules.incubus - 1  # none for the first level, which cannot be charged
    if locations < 1 or table.incubus_ready or zones.count_of(table.deck, LOCATIONS) < locations:
        return False
    if ask(game, CHARGE_INCUBUS, YES_OR_NO) == PASS:
        return False
    stop_if_blind(game, CHARGE_DUE)
    log_event(game, LOOK, 0, 0)
    while len(table.charge) < locations:
        card = deck.take_top(game)
        log_event(game, SEEN, card, 0)
        if is_location(card):
            table.charge.append(card)
        else:
            zones.send_to_limbo(table, card)
    table.incubus_ready = True
    penalties.pay(game)
    return True


@expansion
def offer_devouring(game: LiveGame) -> bool:
    """Offer to have the Incubus cancel the drawn Nightmare, and say whether he did."""
    table = game.table
    if not table.incubus_ready or ask(game, USE_INCUBUS, YES_OR_NO) == PASS:
        return False
    table.incubus_ready = False
    for card in table.charge:
        table.discards[card] += 1
    table.charge.size = 0
    zones.discard_drawn(table)
    return True
