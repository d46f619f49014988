"""The Little Incubus."""

import pytest

from tests.game.expansions.scene import FILLER, REST, play
from tests.support.scenario import cards, pile

HAND = "2 red key, green moon, 2 green sun"
CHARGE = "charge incubus accept, nightmare red key"
CHARGED = ("incubus-apprentice", "incubus-true-dreamwalker")


def test_a_new_dreamwalker_cancels_one_nightmare_a_game():
    game = play("use incubus accept", "incubus-new-dreamwalker", hand=REST, deck="2 nightmare")
    assert (game.discards, game.hand) == (["nightmare"], pile(REST))
    assert game.asked == ["use incubus", "nightmare"]


def test_the_incubus_may_be_saved_for_later():
    script, deck = "use incubus pass, nightmare red key", "2 nightmare"
    game = play(script, "incubus-new-dreamwalker", hand="4 red key", deck=deck)
    assert game.options("use incubus") == {"accept", "pass"}


def test_a_new_dreamwalker_cannot_charge():
    deck = f"nightmare, {FILLER}"
    game = play("use incubus accept", "incubus-new-dreamwalker", hand=REST, deck=deck)
    assert game.asked == ["use incubus", "play"]


@pytest.mark.parametrize("rules", CHARGED)
def test_an_uncharged_incubus_cancels_nothing(rules):
    assert play("", rules, hand=REST, deck="nightmare").asked == ["nightmare"]


@pytest.mark.parametrize(
    ("rules", "charge", "limbo"),
    [(CHARGED[0], "red sun", "red door"), (CHARGED[1], "red sun, blue key", "red door, nightmare")],
)
def test_charging_stores_locations_and_then_costs_a_penalty(rules, charge, limbo):
    deck = f"red door, red sun, nightmare, blue key, {FILLER}"
    game = play("charge incubus accept", rules, hand=HAND, deck=deck)
    assert (game.charge, game.limbo) == (cards(charge), pile(limbo))
    assert game.options("nightmare") == {"red key", "reveal", "hand"}


@pytest.mark.parametrize("rules", CHARGED)
def test_charging_is_the_action_and_is_not_offered_while_charged(rules):
    game = play(CHARGE, rules, hand=HAND)
    assert (game.discards, game.draws, game.table.turn) == (["red key"], ["brown sun"], 2)
    assert game.asked == ["charge incubus", "nightmare", "play"]


@pytest.mark.parametrize(("rules", "needed"), [(CHARGED[0], 1), (CHARGED[1], 2)])
def test_charging_needs_enough_locations_in_the_deck(rules, needed):
    for locations in (needed - 1, needed):
        game = play("", rules, hand=HAND, deck=f"3 nightmare, {locations} red sun")
        assert ("charge incubus" in game.asked) == (locations == needed)


@pytest.mark.parametrize(("rules", "stored"), [(CHARGED[0], 1), (CHARGED[1], 2)])
def test_spending_discards_the_charge_any_number_of_times(rules, stored):
    deck = f"{stored} red sun, nightmare, brown sun, " * 2 + FILLER
    game = play(f"{CHARGE}, use incubus accept, " * 2, rules, hand=HAND, deck=deck)
    assert game.discards == pile(f"2 red key, 2 nightmare, {2 * stored} red sun")
    assert game.charge == []
