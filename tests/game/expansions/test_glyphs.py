"""The Glyphs."""

import pytest

from sim.game.cards import COLOUR_NAMES
from tests.game.expansions.scene import FILLER, FIVE, RED_SERIES, REST, play, set_up
from tests.support.scenario import cards, pile

HAND = f"red glyph, {REST}"
SHOWN = "red door, nightmare, blue door, red sun, blue sun"
UNDER = "put under blue sun, put under nightmare, put under red sun"
TAKE_RED = f"discard red glyph, incantation red door, {UNDER}"


def test_each_colour_gains_two_glyphs_and_a_door():
    game = set_up("glyphs")
    for colour in COLOUR_NAMES:
        assert (game.deck + game.hand).count(f"{colour} glyph") == 2
        assert game.deck.count(f"{colour} door") == 3


@pytest.mark.parametrize(("reds", "ending"), [(1, None), (2, "won")])
def test_all_twelve_doors_are_needed(reds, ending):
    doors = f"{reds} red door, 3 blue door, 3 green door, 3 brown door"
    game = play("play red sun", "glyphs", **RED_SERIES, doors=doors, deck=f"{FILLER}, red door")
    assert game.ending == ending


@pytest.mark.parametrize("last", ["sun", "moon", "key", "glyph"])
def test_glyph_is_a_fourth_symbol(last):
    hand = "2 blue sun, blue moon, blue key, blue glyph"
    game = play("", "glyphs", hand=hand, labyrinth=f"red {last}")
    assert game.options("play") == {*cards(hand), "pass"} - {f"blue {last}"}


def test_a_played_glyph_counts_in_a_series_and_gives_no_incantation():
    piles = {"hand": HAND, "labyrinth": "red sun, red moon", "deck": f"{FILLER}, red door"}
    game = play("play red glyph", "glyphs", **piles)
    assert (game.doors, game.asked) == (["red door"], ["play", "play"])


def test_an_incantation_reveals_five_and_offers_their_doors():
    game = play("discard red glyph", "glyphs", hand=HAND, deck=f"{SHOWN}, green door")
    assert game.seen == cards(SHOWN)
    assert game.options("incantation") == {"red door", "blue door", "pass"}


def test_one_door_is_gained_and_the_rest_go_under_unresolved_with_no_shuffle():
    game = play(TAKE_RED, "glyphs", hand=HAND, deck=f"{SHOWN}, {FILLER}")
    assert (game.doors, game.discards, game.shuffles) == (["red door"], ["red glyph"], 0)
    assert game.bottom == cards("blue sun, nightmare, red sun, blue door")


def test_the_door_may_be_declined():
    script = "discard red glyph, incantation pass, put under red door"
    game = play(script, "glyphs", hand=HAND, deck="red sun, red door")
    assert (game.doors, game.draws) == ([], ["red door", "red sun"])


def test_the_order_underneath_is_the_order_drawn():
    order = "put under blue moon, put under green sun, put under red sun, put under blue sun"
    script = f"discard red glyph, {order}, 2 discard green moon, discard green sun"
    game = play(script, "glyphs", hand=HAND, deck=f"{FIVE}, brown key")
    assert game.draws == cards("brown key, blue moon, green sun, red sun")


def test_a_shuffle_forgets_the_order_underneath():
    game = play(TAKE_RED, "glyphs", hand=HAND, deck=f"{SHOWN}, green door, {FILLER}")
    assert (game.shuffles, game.bottom) == (1, [])


def test_a_glyph_lost_with_the_hand_gives_no_incantation():
    game = play("nightmare hand", "glyphs", hand="4 red glyph", deck=f"nightmare, {FILLER}")
    assert (game.asked, game.hand) == (["nightmare", "play"], pile("5 brown sun"))


def test_an_incantation_on_an_empty_deck_does_nothing():
    game = play("discard red glyph", "glyphs", hand=HAND, deck="")
    assert game.ending == "deck ran out in a refill"


def test_goals_bind_an_incantation():
    deck = f"{SHOWN}, nightmare, {FILLER}"
    game = play(TAKE_RED, "glyphs+book", hand=HAND, goals="blue, red", deck=deck)
    assert (game.doors, game.limbo) == ([], ["red door"])


def test_an_incantations_door_brings_premonitions():
    piles = {"hand": HAND, "doors": "red door", "face_up": "a pair", "deck": f"{SHOWN}, nightmare"}
    game = play(TAKE_RED, "glyphs+premonitions", **piles)
    assert (game.doors, game.limbo, game.face_up) == (["red door"], ["red door"], set())
