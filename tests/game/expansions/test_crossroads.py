"""Crossroads and Dead Ends."""

import pytest

from sim.game.cards import COLOUR_NAMES
from tests.game.expansions.scene import FILLER, FIVE, REST, play, set_up
from tests.support.scenario import cards, pile

DOORS = ", ".join(f"{colour} door" for colour in COLOUR_NAMES)


def lay(row, rules="crossroads"):
    """Play the last card of a row."""
    *before, last = cards(row)
    piles = {"hand": f"{last}, {REST}", "labyrinth": ", ".join(before)}
    return play(f"play {last}", rules, deck=f"{FILLER}, {DOORS}", **piles)


def test_six_crossroads_and_ten_dead_ends_join_the_deck():
    game = set_up("crossroads")
    added = [card for card in game.deck + game.hand if card.startswith(("crossroad", "dead"))]
    assert sorted(added) == pile("3 crossroad sun, 2 crossroad moon, crossroad key, 10 dead end")


@pytest.mark.parametrize(
    ("row", "door"),
    [
        ("crossroad sun, red moon, red sun", "red door"),
        ("red sun, crossroad moon, red sun", "red door"),
        ("red sun, red moon, crossroad sun", "red door"),
        ("red sun, crossroad moon, blue sun", ""),
        ("red sun, crossroad moon, blue sun, blue moon", "blue door"),
        ("red sun, crossroad moon, crossroad sun", ""),
        ("crossroad sun, red moon, crossroad sun", ""),
        ("crossroad sun, red moon, crossroad sun, red moon", "red door"),
        ("red sun, red moon, crossroad sun, blue moon, blue sun", ""),
    ],
)
def test_a_series_is_three_unused_cards_of_one_colour_with_at_most_one_crossroad(row, door):
    assert lay(row).doors == cards(door)


def test_a_crossroad_obeys_the_symbol_rule():
    game = play("", "crossroads", hand="crossroad sun, 4 crossroad moon", labyrinth="red sun")
    assert game.options("play") == {"crossroad moon", "pass"}


@pytest.mark.parametrize("door", cards(DOORS))
def test_the_crossroad_key_opens_any_drawn_door(door):
    piles = {"hand": "crossroad key, 3 green moon", "deck": f"{door}, {FILLER}"}
    assert play("door crossroad key", "crossroads", **piles).doors == [door]


def test_the_crossroad_key_is_a_key_to_a_prophecy_and_a_nightmare():
    game = play("discard crossroad key", "crossroads", hand=f"crossroad key, {REST}", deck=FIVE)
    assert game.options("prophecy discard") == set(cards(FIVE))
    game = play("", "crossroads", hand="4 crossroad key", deck="nightmare")
    assert "crossroad key" in game.options("nightmare")


def test_a_dead_end_fills_a_place_in_the_hand_fresh_hands_included():
    game = play("", "crossroads", hand=REST, deck=f"dead end, {FILLER}")
    assert game.hand == pile(f"dead end, {REST}")
    game = play("nightmare hand", "crossroads", hand=REST, deck=f"nightmare, dead end, {FILLER}")
    assert game.hand == pile("dead end, 4 brown sun")


@pytest.mark.parametrize("action", ["play", "discard"])
def test_a_dead_end_cannot_be_played_or_discarded_alone(action):
    game = play("", "crossroads", hand=f"dead end, {REST}", until=action)
    assert game.options(action) - {"pass"} == {"green sun", "green moon"}


def test_reveal_sends_a_dead_end_to_limbo():
    deck = "nightmare, dead end, crossroad sun, 3 red sun, nightmare"
    game = play("nightmare reveal", "crossroads", hand=REST, deck=deck)
    assert game.limbo == ["dead end"]
    assert game.discards == pile("nightmare, crossroad sun, 3 red sun")


def test_a_prophecy_may_discard_a_dead_end():
    script, deck = "discard red key, prophecy discard dead end", "dead end, red sun"
    game = play(script, "crossroads", hand=f"red key, {REST}", deck=deck)
    assert game.discards == pile("red key, dead end")


def test_escape_takes_a_fresh_hand_with_no_prophecy_or_incantation():
    hand, deck = "red key, red glyph, dead end, 2 green sun", f"nightmare, red door, {FIVE}"
    game = play("escape accept", "crossroads+glyphs", hand=hand, deck=deck)
    assert (game.hand, game.discards, game.table.turn) == (pile(FIVE), pile(hand), 2)
    assert (game.asked, game.deck) == (["escape", "escape", "play"], pile("nightmare, red door"))


def test_a_hand_of_dead_ends_can_only_escape():
    assert play("", "crossroads", hand="5 dead end", deck=FIVE).hand == pile(FIVE)


@pytest.mark.parametrize(
    ("row", "playable"),
    [
        ("", False),
        ("red sun", True),
        ("red moon, red sun", False),
        ("red sun, red moon, red sun", False),
        ("red moon, red sun, red moon, red sun", True),
        ("red moon, crossroad sun", False),
        ("red sun, crossroad moon, blue sun", True),
    ],
)
def test_hard_allows_a_crossroad_only_after_a_run_of_one(row, playable):
    game = play("", "crossroads-hard", hand=f"crossroad key, {REST}", labyrinth=row)
    assert ("crossroad key" in game.options("play")) == playable


def test_hard_keeps_the_first_cards_colour():
    assert lay("red sun, crossroad moon, red sun", "crossroads-hard").doors == ["red door"]
    assert lay("red sun, crossroad moon, blue sun, blue moon", "crossroads-hard").doors == []
