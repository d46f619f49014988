"""Charging the Incubus, and having him cancel a Nightmare."""

from sim.compiler import compiled
from sim.errors import InputError
from sim.game import effects, moments, showing, zones
from sim.game.asking import ask
from sim.game.box import Table
from sim.game.cards import LOCATIONS, PASS, YES_OR_NO, is_location
from sim.game.events import FROM_TOP, LOOK, SEEN
from sim.game.expansions.incubus import CHARGE_DUE, CHARGE_INCUBUS, MODULE, USE_INCUBUS
from sim.game.moments import Parts
from sim.game.rules import Rules
from sim.game.state import LiveGame, log_event, stop_before_chance


@MODULE.check
def _check(rules: Rules) -> None:
    if len(rules.without_cards().modules) > 1:
        raise InputError(
            "the Little Incubus is for the solo base game only, "
            f"so it cannot join {rules.modules[0]}"
        )


@MODULE.at(moments.prepare)
def _prepare(table: Table) -> None:
    table.incubus_ready = table.rules.incubus == 1


@MODULE.at(moments.other_action)
@compiled
def _offer_charge(game: LiveGame) -> bool:
    """Offer to ready the Incubus, for some Locations and a penalty."""
    table = game.table
    locations = table.rules.incubus - 1  # none for the first level, which cannot be charged
    if locations < 1 or table.incubus_ready or zones.count_of(table.deck, LOCATIONS) < locations:
        return False
    if ask(game, CHARGE_INCUBUS, YES_OR_NO) == PASS:
        return False
    stop_before_chance(game, CHARGE_DUE)
    log_event(game, LOOK, 0, FROM_TOP)
    while len(table.charge) < locations:
        card = showing.take_top(game, SEEN)
        if is_location(card):
            table.charge.append(card)
        else:
            zones.send_to_limbo(table, card)
    table.incubus_ready = True
    effects.pay_penalty(game)
    return True


@MODULE.at(moments.avoid_nightmare)
def _offer_cancelling(game: LiveGame) -> bool:
    table = game.table
    if not table.incubus_ready or ask(game, USE_INCUBUS, YES_OR_NO) == PASS:
        return False
    table.incubus_ready = False
    for card in table.charge:
        table.discards[card] += 1
    table.charge.size = 0
    zones.discard_drawn(table)
    return True


@MODULE.at(moments.describe)
def _describe(table: Table, parts: Parts) -> None:
    parts["incubus"] = ["ready"] if table.incubus_ready else []
