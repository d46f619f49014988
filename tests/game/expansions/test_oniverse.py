"""The Door to the Oniverse, and the Denizens."""

import pytest

from sim.game.expansions.oniverse import DENIZEN_NAMES
from tests.game.expansions.scene import FILLER, FIVE, RED_SERIES, REST, SEVEN_DOORS, play, set_up
from tests.support.scenario import cards, pile

FULL = f"red sun, {REST}"
KEEPER = {"rallied": "treasure keeper", "stored": "red key"}


def oniverse(script, rules="oniverse", **piles):
    return play(script, rules, **({"hand": FULL} | piles))


def hammer(row, script="", rules="oniverse", **piles):
    script = f"use denizen hammer bird, {script}"
    return oniverse(script, rules, rallied="hammer bird", labyrinth=row, **piles)


@pytest.mark.parametrize("seed", range(3))
def test_eight_of_sixteen_denizens_are_dealt_and_nobody_knows_which(seed):
    game = set_up("oniverse", seed=seed)
    assert (game.table.deck_size, game.deck.count("oniverse door")) == (76 + 9 - 5, 1)
    assert [game.deck.count(denizen) for denizen in DENIZEN_NAMES] == [2] * 8


def test_the_oniverse_door_is_needed_as_well_as_the_rest():
    piles = RED_SERIES | {"deck": f"{FILLER}, red door"}
    assert oniverse("play red sun", doors=SEVEN_DOORS, **piles).ending is None
    assert oniverse("play red sun", doors=f"{SEVEN_DOORS}, oniverse door", **piles).ending == "won"


def test_any_series_finds_it_in_place_of_its_own_door():
    piles = RED_SERIES | {"deck": f"{FILLER}, red door, blue door, oniverse door"}
    assert oniverse("play red sun", **piles).options("claim") == {"red door", "oniverse door"}
    assert oniverse("play red sun, claim oniverse door", **piles).doors == ["oniverse door"]


def test_any_key_opens_it():
    game = oniverse("", hand="red key, blue key, green key, brown key", deck="oniverse door")
    assert game.options("door") == {*game.hand, "pass"}


@pytest.mark.parametrize("price", ["red key", "red glyph", "red tower 3"])
def test_a_rally_costs_a_card_which_triggers_nothing(price):
    piles = {"hand": f"{price}, 3 green moon", "deck": f"mirror, {FILLER}"}
    game = oniverse(f"rally {price}", "oniverse+glyphs+towers", **piles)
    assert (game.rallied, game.discards, game.asked) == (["mirror"], [price], ["rally", "play"])


def test_a_dead_end_cannot_pay_for_a_rally():
    game = oniverse("", "oniverse+crossroads", hand="dead end, 3 red sun", deck="mirror")
    assert game.options("rally") == {"red sun", "pass"}


def test_a_denizen_not_rallied_is_discarded():
    game = oniverse("rally pass", hand=REST, deck=f"mirror, {FILLER}")
    assert (game.rallied, game.discards) == ([], ["mirror"])


def test_a_denizen_is_a_dream_to_reveal():
    game = oniverse("nightmare reveal", hand=REST, deck="nightmare, mirror, 4 red sun, nightmare")
    assert game.limbo == ["mirror"]


def test_the_architect_lets_one_symbol_repeat():
    piles = {"rallied": "architect", "labyrinth": "blue sun"}
    game = oniverse("play red sun", **piles)
    assert (game.discards, game.options("play")) == (["architect"], {"green moon", "pass"})
    assert oniverse("play green moon", **piles).rallied == ["architect"]


def test_the_cyclobot_trades_a_location_for_a_discarded_one_before_the_action():
    piles = {"rallied": "cyclobot", "discards": "blue key, red moon, nightmare, red door"}
    script = "use denizen cyclobot, trade: give red sun"
    assert oniverse(script, **piles).options("trade: take") == {"blue key", "red moon"}
    game = oniverse(f"{script}, trade: take blue key", **piles)
    assert (game.hand, game.table.turn) == (pile(f"blue key, {REST}"), 1)
    assert game.discards == pile("red sun, red moon, nightmare, red door, cyclobot")


def test_the_squirrel_spies_order_the_top_five():
    order = cards(FIVE)[::-1]
    script = "use denizen squirrel spies" + "".join(f", put on top {card}" for card in order[:4])
    game = oniverse(script, rallied="squirrel spies", deck=f"{FIVE}, {FILLER}")
    assert (game.top, game.discards, game.table.turn) == (order, ["squirrel spies"], 1)


def test_the_harpoon_hunter_discards_nightmares_and_puts_the_rest_under():
    script = "use denizen harpoon hunter, put under blue sun, put under red sun"
    deck = "nightmare, red sun, red door, nightmare, blue sun, nightmare"
    game = oniverse(script, rallied="harpoon hunter", deck=deck)
    assert game.discards == pile("2 nightmare, harpoon hunter")
    assert (game.bottom, game.shuffles) == (cards("blue sun, red sun, red door"), 0)


def test_the_hammer_bird_discards_the_last_run_and_the_one_before_goes_on():
    row = "red sun, red moon, blue key, blue sun"
    game = hammer(row, "play red sun", deck=f"{FILLER}, red door")
    assert (game.doors, game.discards) == (["red door"], pile("blue key, blue sun, hammer bird"))


def test_a_crossroad_stops_the_hammer_bird():
    game = hammer("blue moon, crossroad key, blue sun", rules="oniverse+crossroads")
    assert game.labyrinth == cards("blue moon, crossroad key")


def test_the_hammer_bird_never_reuses_cards_of_an_earlier_series():
    game = hammer("red moon, red sun, red moon, blue sun", "play red sun", deck="red sun, red door")
    assert (game.doors, game.table.run) == ([], 1)


def test_chromatic_chaos_lets_a_key_open_another_colour():
    piles = {"rallied": "chromatic chaos", "hand": "red key, blue key, 2 green moon"}
    game = oniverse("door red key", deck=f"blue door, {FILLER}", **piles)
    assert (game.doors, game.discards) == (["blue door"], pile("red key, chromatic chaos"))
    game = oniverse("door blue key", deck=f"blue door, {FILLER}", **piles)
    assert game.rallied == ["chromatic chaos"]


@pytest.mark.parametrize(("door", "spent"), [("blue door", True), ("red door", False)])
def test_chromatic_chaos_lets_a_series_take_another_colour(door, spent):
    piles = RED_SERIES | {"rallied": "chromatic chaos", "deck": f"{FILLER}, red door, blue door"}
    game = oniverse(f"play red sun, claim {door}", **piles)
    assert (game.doors, game.discards) == ([door], ["chromatic chaos"] * spent)


def test_goals_still_bind_chromatic_chaos():
    piles = {"rallied": "chromatic chaos", "hand": "red key, 3 green moon", "goals": "red, blue"}
    game = oniverse("door red key", "oniverse+book", deck="blue door, nightmare", **piles)
    assert (game.doors, game.limbo) == ([], ["blue door"])


def test_the_mirror_sends_a_nightmare_to_limbo_with_no_penalty():
    piles = {"rallied": "mirror", "hand": REST, "deck": "2 nightmare"}
    game = oniverse("use mirror accept", **piles)
    assert (game.limbo, game.discards, game.hand) == (["nightmare"], ["mirror"], pile(REST))
    assert oniverse("use mirror pass", **piles).rallied == ["mirror"]


def test_storing_with_the_treasure_keeper_is_the_turns_action():
    game = oniverse("store red sun", rallied="treasure keeper")
    assert (game.stored, game.hand, game.table.turn) == (["red sun"], pile(f"brown sun, {REST}"), 2)
    assert game.asked == ["store", "play"]


def test_a_stored_card_is_safe_from_whole_hand_losses():
    game = oniverse("nightmare hand", hand=REST, deck=f"nightmare, {FILLER}", **KEEPER)
    assert (game.stored, game.rallied) == (["red key"], ["treasure keeper"])
    assert oniverse("escape accept", "oniverse+crossroads", **KEEPER).stored == ["red key"]


@pytest.mark.parametrize(
    ("script", "hand", "first"),
    [
        ("play red key", FULL, ""),
        ("discard red key", FULL, ""),
        ("door red key", REST, "red door"),
        ("nightmare red key", REST, "nightmare"),
    ],
)
def test_a_stored_card_is_used_as_if_held_which_discards_the_keeper(script, hand, first):
    game = oniverse(script, hand=hand, deck=f"{first}, {FILLER}", **KEEPER)
    assert (game.stored, game.rallied, len(game.hand)) == ([], [], 5)
    assert {"treasure keeper", "red key"} <= {*game.discards, *game.labyrinth}
