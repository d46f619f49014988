"""Two players. The table shows the active player's side, so after a turn `partner` is the mover."""

import pytest

import sim
from tests.game.expansions.scene import FILLER, FIVE, play, set_up
from tests.support.scenario import cards, pile

HANDS = {
    "hand": "red sun, red key, green moon",
    "shared": "blue sun, blue moon",
    "partner": "2 brown moon, brown key",
}
DRAWING = HANDS | {"hand": "red key, green moon"}
SERIES = HANDS | {"labyrinth": "red sun, red moon", "deck": f"{FILLER}, red door"}
THREE = "blue door, green door, brown door"
PROPHECY = (
    "discard red key, prophecy discard blue moon, prophecy order brown moon,"
    "prophecy order green sun, prophecy order blue sun"
)


def coop(script, rules="coop", **piles):
    return play(script, rules, **(HANDS | piles))


def draft_in_order(offer, seed=0):
    asked = [card for place, card in enumerate(offer[:6]) if len(set(offer[place:])) > 1]
    return set_up("coop", ", ".join(f"draft {card}" for card in asked), seed=seed)


@pytest.mark.parametrize("seed", range(5))
def test_eight_locations_are_drafted_into_three_each_and_two_shared(seed):
    offer = set_up("coop", seed=seed).shared
    assert [card.split()[-1] in ("sun", "moon", "key") for card in offer] == [True] * 8
    game = draft_in_order(offer, seed)
    assert (len(game.hand), len(game.shared), len(game.partner_hand)) == (5, 2, 3)
    assert sorted(game.hand + game.partner_hand) == offer
    assert (len(game.deck), game.limbo, game.discards) == (68, [], [])


def test_players_pick_in_turn_and_the_first_to_pick_moves_first():
    offer = set_up("coop").shared
    game = draft_in_order(offer)
    assert game.hand == sorted(offer[0:6:2] + offer[6:])
    assert (game.partner_hand, game.shared, game.table.player) == (offer[1:6:2], offer[6:], 0)


def test_turns_alternate_with_personal_and_shared_cards_in_hand():
    game = coop("play red sun")
    assert (game.table.player, game.hand) == (1, pile(f"{HANDS['partner']}, {HANDS['shared']}"))
    assert coop("play red sun, play brown key").table.player == 0


def test_each_player_has_a_labyrinth():
    game = coop("play red sun, play blue sun")
    assert (game.labyrinth, len(game.table.partner.labyrinth)) == (["red sun"], 1)


def test_each_player_has_their_own_doors():
    game = coop("play red sun, claim red door", **SERIES)
    assert (game.doors, game.partner_doors) == ([], ["red door"])


def test_declining_a_series_door_means_no_shuffle():
    game = coop("play red sun, claim pass", **SERIES)
    assert (game.partner_doors, game.shuffles) == ([], 0)


def test_a_discard_may_be_followed_by_a_swap():
    game = coop("discard green moon, swap: give red sun, swap: take blue moon")
    assert game.shared == pile("blue sun, red sun")
    assert game.partner_hand == pile("red key, blue moon, brown sun")


def test_a_play_is_never_followed_by_a_swap():
    assert "swap: give" not in coop("play red sun").asked
    assert "swap: give" in coop("discard red sun").asked


def test_the_swap_comes_before_a_prophecy():
    game = coop("discard red key", deck=f"{FIVE}, {FILLER}")
    assert game.asked[-2:] == ["swap: give", "prophecy discard"]


def test_a_used_shared_card_is_replaced_by_a_shared_one():
    game = coop("play blue sun")
    assert (game.shared, game.partner_hand) == (pile("blue moon, brown sun"), pile(HANDS["hand"]))


@pytest.mark.parametrize(("copy", "left"), [("own", "red sun"), ("shared", "brown sun")])
def test_the_player_says_which_of_two_equal_cards_is_used(copy, left):
    game = coop(f"play red sun, which copy {copy}", shared="red sun, blue moon")
    assert game.shared == pile(f"{left}, blue moon")


def test_a_refill_fills_personal_places_first():
    deck = f"nightmare, red moon, green sun, {FILLER}"
    game = coop("play red sun, nightmare blue key", shared="blue key, blue moon", deck=deck)
    assert game.partner_hand == pile("red key, green moon, red moon")
    assert game.shared == pile("blue moon, green sun")


def test_hand_costs_personal_and_shared_cards_and_fills_personal_places_first():
    game = coop("nightmare hand", **DRAWING, deck=f"nightmare, {FIVE}, {FILLER}")
    assert game.discards == pile("red key, green moon, blue sun, blue moon, nightmare")
    assert (game.partner_hand, game.shared) == (sorted(cards(FIVE)[:3]), sorted(cards(FIVE)[3:]))
    assert game.hand == sorted(cards(HANDS["partner"]) + game.shared)


def test_door_takes_only_the_active_players_doors():
    game = coop("", **DRAWING, doors="red door", partner_doors="blue door", deck="nightmare")
    assert game.options("nightmare") == {"red key", "red door", "reveal", "hand"}


def test_one_door_of_each_colour_each_wins_at_once():
    doors = {"doors": THREE, "partner_doors": f"red door, {THREE}"}
    game = coop("play red sun, claim red door", **SERIES, **doors)
    assert (game.ending, game.draws) == ("won", [])


def test_a_player_with_all_four_goes_on_taking_turns():
    game = coop("play red sun, claim red door, play brown key", **SERIES, doors=THREE)
    assert (game.ending, game.table.player, len(game.doors)) == (None, 0, 4)


def test_a_series_leaves_the_partners_door():
    game = coop("play red sun", **SERIES, doors="red door")
    assert (game.table.player, game.partner_doors) == (1, ["red door"])


def test_a_key_leaves_the_partners_door():
    game = coop("", **DRAWING, doors="red door", deck=f"red door, nightmare, {FILLER}")
    assert (game.asked, game.limbo) == (["nightmare"], ["red door"])


def test_open_hands_show_the_partners_cards_and_prophecy():
    game = coop(PROPHECY, deck=f"{FIVE}, {FILLER}")
    assert game.partner_hand == pile("red sun, green moon, brown moon")
    assert game.top == cards("green sun, blue sun, red sun")


def test_closed_hands_hide_them_and_count_the_partners_cards_with_the_deck():
    closed = sim.rules("coop", open_hands=False)
    game = coop(PROPHECY, closed, deck=f"{FIVE}, {FILLER}")
    assert (game.partner_hand, game.top) == ([], ["unknown"] * 3)
    assert game.deck == pile(f"2 red sun, green moon, brown moon, green sun, blue sun, {FILLER}")
    game = coop(f"{PROPHECY}, play brown key", closed, deck=f"{FIVE}, {FILLER}")
    assert game.top == cards("blue sun, red sun")


def test_goals_are_shared():
    script, goals = "play red sun, claim red door", "blue, red, green"
    game = coop(script, "coop+book", **SERIES, goals=goals, partner_doors="blue door")
    assert (game.partner_doors, game.met) == (["red door"], [1, 2])


def test_catchers_are_shared():
    deck = "lost dream, brown sun, blue door, brown sun, brown sun"
    game = coop("play red sun, play brown key", "coop+dreamcatchers", deck=deck)
    assert game.catchers == [["lost dream"], ["blue door"], [], []]


def test_the_tower_row_is_shared():
    hands = {"hand": "red sun, red key, blue tower 5", "partner": "2 brown moon, red tower 5"}
    script = "play red sun, build red tower 5, build blue tower 5"
    assert coop(script, "coop+towers", **hands).towers == cards("blue tower 5, red tower 5")


def test_premonitions_count_both_players_doors():
    piles = SERIES | {"partner_doors": "red door", "face_up": "a pair"}
    game = coop("play red sun, claim red door, which copy partner's", "coop+premonitions", **piles)
    assert (game.face_up, game.doors, game.partner_doors) == (set(), [], ["red door"])


def test_denizens_belong_to_whoever_rallied_them():
    piles = DRAWING | {"deck": f"mirror, 2 brown sun, nightmare, {FILLER}"}
    game = coop("rally green moon, play brown key", "coop+oniverse", **piles)
    assert (game.rallied, "use mirror" in game.asked, game.asked[-1]) == ([], False, "nightmare")
    game = coop("rally green moon, play brown key, nightmare reveal", "coop+oniverse", **piles)
    assert game.rallied == ["mirror"]


@pytest.mark.parametrize(("held", "claims"), [(1, {"red door", "pass"}), (2, set())])
def test_either_may_hold_the_extra_doors_but_each_needs_every_colour(held, claims):
    game = coop("play red sun", "coop+glyphs", **SERIES, doors=f"{held} red door")
    assert game.options("claim") == claims


def test_an_incantation_leaves_the_partners_door():
    piles = {"hand": "red glyph, red key, green moon", "deck": "red door, blue door, red sun"}
    game = coop("discard red glyph", "coop+glyphs", doors="2 red door", **piles)
    assert game.options("incantation") == {"blue door", "pass"}


def test_either_may_hold_the_oniverse_door():
    piles = SERIES | {"doors": f"red door, {THREE}", "partner_doors": f"red door, {THREE}"}
    piles["deck"] = f"{FILLER}, oniverse door"
    assert coop("play red sun, claim oniverse door", "coop+oniverse", **piles).ending == "won"


def test_escape_takes_personal_and_shared_cards():
    game = coop("play red sun, escape accept", "coop+crossroads")
    assert game.discards == pile(f"{HANDS['partner']}, {HANDS['shared']}")
    assert game.hand == pile("red key, green moon, 3 brown sun")


def test_towers_and_dead_ends_count_among_the_eight_of_the_draft():
    offers = [set_up("coop+towers+crossroads", seed=seed).shared for seed in range(10)]
    assert {len(offer) for offer in offers} == {8}
    drafted = [card for offer in offers for card in offer]
    assert "dead end" in drafted
    assert any("tower" in card for card in drafted)
