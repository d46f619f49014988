"""Happy Dreams and Dark Premonitions."""

import pytest

import sim
from tests.game.expansions.scene import FILLER, FIVE, REST, SEVEN_DOORS, play, set_up
from tests.support.scenario import cards, pile

TRIGGERS = {
    "two red": "2 red door",
    "two blue": "2 blue door",
    "two green": "2 green door",
    "two brown": "2 brown door",
    "a pair": "2 green door",
    "three doors": "red door, blue door, green door",
    "every colour": "red door, blue door, green door, brown door",
    "five doors": "2 red door, 2 blue door, green door",
}


def gain(doors, face_up, script="", rules="premonitions", deck="20 nightmare", **piles):
    """Open the last of `doors`. The Nightmares stop the refill, with Limbo still to be seen."""
    *held, door = cards(doors)
    key = door.replace("oniverse", "red").replace("door", "key")
    piles |= {"hand": f"{key}, 3 green moon", "doors": ", ".join(held), "face_up": face_up}
    return play(f"door {key}, {script}", rules, deck=f"{door}, {deck}", **piles)


def deck_before_refill(game):
    """The deck as a penalty left it, before the refill went on."""
    return sorted(game.deck + game.draws[1:])


def happy(script, deck=FILLER, **piles):
    return play(script, "premonitions", hand=REST, deck=f"happy dream, {deck}", **piles)


@pytest.mark.parametrize(
    ("rules", "count"),
    [("premonitions", 4), ("premonitions-hard", 5)]
    + [(sim.rules("premonitions", premonitions_face_up=count), count) for count in (0, 8)],
    ids=str,
)
def test_some_premonitions_start_face_up_and_the_rest_hidden(rules, count):
    game = set_up(rules)
    assert (len(game.face_up), game.table.premonitions_hidden) == (count, 8 - count)
    assert game.deck.count("happy dream") == 4


def test_the_face_up_premonitions_are_random():
    assert len({frozenset(set_up("premonitions", seed=seed).face_up) for seed in range(8)}) > 4


def test_a_happy_dream_removes_a_premonition():
    game = happy("happy dream banish, banish a pair", face_up="a pair, two red")
    assert (game.face_up, game.discards) == ({"two red"}, ["happy dream"])


def test_a_happy_dream_shows_seven_to_discard_any_number_and_order_the_rest():
    seven = f"2 nightmare, {FIVE}"
    assert happy("happy dream foresee", f"{seven}, {FILLER}").seen == cards(seven)
    purge = "2 purge nightmare, purge red sun, purge blue sun, purge pass"
    order = "put on top blue moon, put on top green sun"
    game = happy(f"happy dream foresee, {purge}, {order}", f"{seven}, {FILLER}")
    assert game.discards == pile("happy dream, 2 nightmare, red sun, blue sun")
    assert (game.draws[-1], game.top) == ("blue moon", cards("green sun, brown moon"))


def test_a_happy_dream_shuffles_and_puts_any_card_on_top():
    game = happy("happy dream fetch, fetch red key", f"{FILLER}, red key")
    assert (game.draws[-1], game.shuffles, game.deck) == ("red key", 1, pile(FILLER))


def test_a_happy_dream_is_a_dream_to_reveal_and_a_fresh_hand():
    for penalty in ("reveal", "hand"):
        deck = f"nightmare, happy dream, {FILLER}"
        game = play(f"nightmare {penalty}", "premonitions", hand=REST, deck=deck)
        assert ("happy dream" in game.deck, "happy dream" in game.asked) == (True, False)


@pytest.mark.parametrize(("premonition", "doors"), TRIGGERS.items())
def test_a_premonition_fires_at_its_doors_and_leaves(premonition, doors):
    assert gain(", ".join(cards(doors)[1:]), premonition).face_up == {premonition}
    assert gain(doors, premonition, deck=FILLER).face_up == set()


def test_two_red_discards_the_red_locations_but_no_tower_or_crossroad():
    lost, kept = "red sun, red moon, red glyph", "red door, red tower 3, crossroad sun, 9 nightmare"
    rules = "premonitions+glyphs+towers+crossroads"
    game = gain("2 red door", "two red", rules=rules, deck=f"{lost}, red key, {kept}")
    assert (game.discards, deck_before_refill(game)) == (pile(f"{lost}, 2 red key"), pile(kept))
    assert game.shuffles == 1


def test_two_blue_discards_two_keys_of_your_choice_from_the_deck():
    script, deck = "forfeit key red key, forfeit key brown key", "2 red key, green key, brown key"
    game = gain("2 blue door", "two blue", script, deck=f"{deck}, 20 nightmare")
    assert (game.discards, game.shuffles) == (pile("blue key, red key, brown key"), 1)


def test_as_much_of_a_penalty_as_possible_is_carried_out():
    game = gain("2 blue door", "two blue", deck="red key, 9 nightmare")
    assert game.discards == pile("blue key, red key")
    assert gain("2 green door", "two green").limbo == []
    assert gain(TRIGGERS["five doors"], "five doors", reserve="two brown").face_up == {"two brown"}


def test_two_green_moves_a_nightmare_from_the_discards_to_limbo():
    game = gain("2 green door", "two green", discards="2 nightmare")
    assert (game.limbo, game.discards) == (["nightmare"], pile("green key, nightmare"))


def test_two_brown_sends_any_door_to_limbo():
    game = gain("red door, 2 brown door", "two brown", "forfeit door red door")
    assert (game.doors, game.limbo) == (pile("2 brown door"), ["red door"])


def test_a_pair_sends_one_of_a_pair_to_limbo():
    game = gain("red door, 2 blue door, 2 brown door", "a pair")
    assert game.options("forfeit door") == {"blue door", "brown door"}
    assert gain("red door, 2 brown door", "a pair").limbo == ["brown door"]


def test_three_doors_costs_the_hand_and_turns_up_one_more():
    game = gain(TRIGGERS["three doors"], "three doors", deck=FIVE, reserve="two red, two blue")
    assert (game.hand, game.discards) == (pile(FIVE), pile("green key, 3 green moon"))
    assert game.face_up == {"two red"}


def test_three_doors_spares_a_card_stored_with_a_treasure_keeper():
    piles = {"rules": "premonitions+oniverse", "rallied": "treasure keeper", "stored": "red key"}
    game = gain(TRIGGERS["three doors"], "three doors", deck=FIVE, **piles)
    assert (game.hand, game.discards) == (pile(FIVE), pile("green key, 3 green moon"))
    assert (game.stored, game.rallied) == (["red key"], ["treasure keeper"])


def test_every_colour_discards_the_happy_dreams_in_the_deck():
    game = gain(TRIGGERS["every colour"], "every colour", deck="3 happy dream, 9 nightmare")
    assert (game.discards, game.shuffles) == (pile("brown key, 3 happy dream"), 1)


def test_five_doors_turns_up_two_more():
    game = gain(TRIGGERS["five doors"], "five doors", reserve="two brown, two green, a pair")
    assert game.face_up == {"two brown", "two green"}


def test_one_just_turned_up_fires_if_due():
    game = gain(TRIGGERS["five doors"], "five doors", reserve="a pair, two green")
    assert game.options("forfeit door") == {"red door", "blue door"}


def test_a_win_comes_first():
    assert gain(f"{SEVEN_DOORS}, red door", "a pair").ending == "won"


@pytest.mark.parametrize(("first", "left"), [("a pair", {"two green"}), ("two green", set())])
def test_the_player_orders_those_due_and_each_is_rechecked(first, left):
    game = gain("2 green door", "a pair, two green", f"premonition {first}")
    assert (game.face_up, game.doors) == (left, ["green door"])


def test_a_series_door_may_be_declined_or_bring_a_premonition():
    piles = {"hand": f"red sun, {REST}", "labyrinth": "red sun, red moon", "doors": "red door"}
    piles |= {"face_up": "two red", "deck": f"{FILLER}, red door"}
    assert play("play red sun, claim red door", "premonitions", **piles).face_up == set()
    game = play("play red sun, claim pass", "premonitions", **piles)
    assert (game.face_up, game.shuffles) == ({"two red"}, 0)


def test_a_penaltys_shuffle_frees_no_catcher():
    game = gain("2 red door", "two red", rules="premonitions+dreamcatchers", catchers=["blue door"])
    assert (game.shuffles, game.asked) == (1, ["door", "nightmare"])


def test_the_oniverse_door_counts_in_totals_but_not_as_a_colour():
    rules, doors = "premonitions+oniverse", "red door, blue door, oniverse door"
    assert gain(doors, "three doors, a pair", rules=rules, deck=FILLER).face_up == {"a pair"}
    assert gain(f"green door, {doors}", "every colour", rules=rules).face_up == {"every colour"}
