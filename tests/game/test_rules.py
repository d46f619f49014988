"""The numbered cases that other implementations get wrong, then the rulings and house rules."""

import pytest

from sim.game import starts
from sim.game.rules import Rules
from sim.runner.recording import play_back
from tests.support.scenario import cards, pile, play, player, public
from tests.support.watching import watched

REST = "4 green moon"  # fills a hand, and gets in nobody's way
FILLER = "9 brown sun"
FIVE = "red sun, blue sun, green sun, brown moon, blue moon"
SEVEN_DOORS = "red door, 2 blue door, 2 green door, 2 brown door"
KEEP_FOUR = "drop blue moon, next brown moon, next green sun, next blue sun"
LOST_IN_REFILL = "deck ran out in a refill"


def series(**piles):
    """Complete a red series."""
    return play("play red sun", hand=f"red sun, {REST}", labyrinth="red sun, red moon", **piles)


def draw(deck, script="", hand=REST, **piles):
    """Play a blue Sun from beside `hand`, so that the refill meets `deck`."""
    return play(f"play blue sun, {script}", hand=f"blue sun, {hand}", deck=deck, **piles)


def prophesy(deck, script="", hand=REST, **piles):
    return play(f"discard red key, {script}", hand=f"red key, {hand}", deck=deck, **piles)


def test_the_deck_is_as_printed():
    assert public(starts.new_table(Rules())).deck == pile(
        "9 red sun, 8 blue sun, 7 green sun, 6 brown sun, 10 nightmare,"
        "4 red moon, 4 blue moon, 4 green moon, 4 brown moon,"
        "3 red key, 3 blue key, 3 green key, 3 brown key,"
        "2 red door, 2 blue door, 2 green door, 2 brown door"
    )


def test_01_the_opening_draw_resolves_nothing():
    met, views = 0, []

    def watch(view, picked):
        views.append(view)
        return picked

    for index in range(50):
        views.clear()
        events = play_back(watched(player("first-fit", Rules()), watch), 1, index).events
        set_up = [event for event in events if event["turn"] == 0]
        if {"door", "nightmare"} <= {event["card"].split()[-1] for event in set_up[1:-1]}:
            met += 1
            assert [e["event"] for e in set_up if e["event"] != "draw"] == ["shuffle", "shuffle"]
            table = public(views[0])
            assert [card.split()[-1] in ("sun", "moon", "key") for card in table.hand] == [True] * 5
            assert len(table.deck) == 71
            assert table.limbo == table.discards == table.doors == []
    assert met


@pytest.mark.parametrize("last", ["sun", "moon", "key"])
def test_02_a_symbol_cannot_follow_itself(last):
    game = play(hand="2 brown sun, 2 brown moon, brown key", labyrinth=f"red {last}", deck=FILLER)
    plays = {move for move in game.options if move.startswith("play")}
    assert plays == {f"play brown {symbol}" for symbol in {"sun", "moon", "key"} - {last}}


def test_03_only_neighbours_symbols_must_differ():
    game = series(deck=f"{FILLER}, red door")
    assert game.story[:3] == ["play", "door", "shuffle"]
    assert (game.doors, game.all("door", "by")) == (["red door"], ["series"])
    assert "red door" not in game.deck


def test_04_a_series_is_of_one_colour():
    hand, deck = f"red sun, {REST}", f"{FILLER}, red door, blue door"
    game = play("play red sun", hand=hand, labyrinth="blue sun, red moon", deck=deck)
    assert game.doors == []


@pytest.mark.parametrize(("more", "doors"), [(1, 0), (2, 0), (3, 1)])
def test_05_the_count_restarts_after_a_series(more, doors):
    script = ", ".join(["play red moon", "play red sun", "play red moon"][:more])
    hand, row = "2 red moon, 3 red sun", "red sun, red moon, red sun"
    game = play(script, hand=hand, labyrinth=row, deck=f"{FILLER}, red door")
    assert len(game.doors) == doors


def test_05_the_symbol_rule_carries_on_after_a_series():
    hand, deck = "2 red moon, 3 red sun", f"{FILLER}, red door"
    game = play("play red sun", hand=hand, labyrinth="red sun, red moon", deck=deck)
    assert game.doors == ["red door"]
    assert "play red moon" in game.options
    assert "play red sun" not in game.options


def test_06_another_colour_breaks_a_run():
    row, deck = "red sun, red moon, green sun, red moon", f"{FILLER}, red door"
    game = play("play red sun", hand=f"red sun, {REST}", labyrinth=row, deck=deck)
    assert (game.doors, game.run) == ([], 2)


def test_06_a_discard_breaks_no_run():
    script, deck = "discard green moon, play red sun", f"{FILLER}, red door"
    game = play(script, hand=f"red sun, {REST}", labyrinth="red sun, red moon", deck=deck)
    assert game.doors == ["red door"]


@pytest.mark.parametrize(("deck", "ending"), [(f"{FILLER}, blue door", None), ("", LOST_IN_REFILL)])
def test_07_a_series_with_no_door_to_find(deck, ending):
    game = series(doors="2 red door", deck=deck)
    assert (game.doors, game.run, game.ending) == (pile("2 red door"), 0, ending)


def test_08_a_series_shuffles_a_known_order_away():
    script, hand = f"{KEEP_FOUR}, play red sun", "red sun, 3 green moon"
    piles = {"deck": f"{FIVE}, {FILLER}, red door", "labyrinth": "red sun, red moon"}
    games = [prophesy(script=script, hand=hand, seed=seed, **piles) for seed in range(20)]
    assert all(game.top == [] and game.story[-2:] == ["shuffle", "draw"] for game in games)
    assert len({game.all("draw")[-1] for game in games}) > 1


def test_09_the_order_holds_while_limbo_is_empty():
    game = prophesy(f"{FIVE}, {FILLER}", f"{KEEP_FOUR}, 3 discard green moon")
    assert game.all("draw") == cards("brown moon, green sun, blue sun, red sun")
    assert "shuffle" not in game.story


def test_09_the_order_is_gone_if_limbo_holds_a_card():
    script = "drop blue moon, next blue door, next green sun, next blue sun"
    game = prophesy(f"red sun, blue sun, green sun, blue door, blue moon, {FILLER}", script)
    assert game.all("draw") == cards("blue door, green sun")
    assert (game.story[-1], game.top, game.limbo) == ("shuffle", [], [])


def test_10_opening_a_door_costs_one_key():
    game = draw(f"red door, {FILLER}", "open red key", hand="3 red key, green moon")
    assert game.story == ["play", "draw", "door", "draw", "draw"]
    assert game.hand == pile("2 red key, green moon, 2 brown sun")
    assert (game.doors, game.discards) == (["red door"], ["red key"])


def test_11_the_key_of_the_doors_colour_goes():
    hand, deck = "blue key, red key, 2 green moon", f"red door, {FILLER}"
    assert draw(deck, hand=hand).options == {"open red key", "decline"}
    game = draw(deck, "open red key", hand=hand)
    assert game.discards == ["red key"]
    assert "blue key" in game.hand


def test_12_a_door_without_its_key_goes_to_limbo_unasked():
    game = draw(f"red door, nightmare, {FILLER}", hand="blue key, 3 green moon")
    assert (game.drawn, game.limbo) == ("nightmare", ["red door"])


def test_13_a_declined_door_goes_to_limbo():
    game = draw(f"red door, nightmare, {FILLER}", "decline", hand="red key, 3 green moon")
    assert (game.limbo, game.discards, game.doors) == (["red door"], [], [])
    assert "red key" in game.hand


def test_14_the_eighth_door_by_series_wins_at_once():
    game = series(doors=SEVEN_DOORS, deck=f"{FILLER}, red door")
    assert (game.ending, game.story) == ("won", ["play", "door", "end"])


def test_14_the_eighth_door_by_key_wins_at_once():
    game = draw(f"red door, {FILLER}", "open red key", "red key, 3 green moon", doors=SEVEN_DOORS)
    assert (game.ending, game.story) == ("won", ["play", "draw", "door", "end"])


def test_15_the_eighth_door_may_be_the_last_card():
    by_key = draw("red door", "open red key", "red key, 3 green moon", doors=SEVEN_DOORS)
    assert by_key.ending == series(doors=SEVEN_DOORS, deck="red door").ending == "won"


def test_16_paying_with_the_only_card_is_no_fresh_hand():
    deck = f"4 nightmare, blue key, blue door, {FILLER}"
    game = draw(deck, "4 pay red key", hand="4 red key")
    assert (game.hand, game.options) == (["blue key"], {"open blue key", "decline"})
    assert "prophecy" not in game.story


def test_17_a_door_paid_returns_to_the_deck_through_limbo():
    paying = draw(f"2 nightmare, {FILLER}", "pay red door", doors="red door")
    assert (paying.limbo, paying.doors) == (["red door"], [])
    game = draw(f"nightmare, {FILLER}", "pay red door", doors="red door")
    assert (game.story[-1], game.limbo, game.discards) == ("shuffle", [], ["nightmare"])
    assert game.deck == pile("red door, 8 brown sun")


def test_18_reveal_turns_up_five_cards_and_resolves_none():
    five = "red door, nightmare, red sun, blue key, green sun"
    game = draw(f"nightmare, {five}, nightmare, {FILLER}", "pay reveal", "red key, 3 green moon")
    assert game.all("nightmare", "revealed") == [cards(five)]
    assert game.limbo == pile("red door, nightmare")
    assert game.discards == pile("red sun, blue key, green sun, nightmare")
    assert (game.drawn, game.deck) == ("nightmare", pile(FILLER))


def test_19_a_fresh_hand_resolves_nothing():
    game = draw(f"nightmare, red key, red door, nightmare, {FILLER}", "pay hand")
    assert game.hand == pile("red key, 4 brown sun")
    assert game.discards == pile(f"{REST}, nightmare")
    assert game.deck == pile("red door, nightmare, 5 brown sun")
    assert game.story[-1] == "shuffle"


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_20_a_prophecy_on_a_short_deck(size):
    deck = cards(FIVE)[:size]
    script = ["drop red sun", "next blue sun", "next green sun"][: size - 1]
    game = prophesy(", ".join(deck), ", ".join(script))
    assert game.all("prophecy", "seen") == [deck]
    assert game.discards == pile("red key, red sun")
    assert game.ending == (LOST_IN_REFILL if size == 1 else None)


def test_21_no_prophecy_on_an_empty_deck():
    game = prophesy("")
    assert (game.story, game.ending) == (["discard", "end"], LOST_IN_REFILL)


def test_22_a_prophecy_of_doors_must_lose_one():
    game = prophesy(f"2 red door, 2 blue door, green door, {FILLER}")
    assert game.options == {"drop red door", "drop blue door", "drop green door"}


@pytest.mark.parametrize("card", ["blue key", "nightmare"])
def test_23_a_card_dropped_in_a_prophecy_does_nothing(card):
    game = prophesy(f"{card}, {FILLER}", f"drop {card}, 3 next brown sun")
    assert game.story == ["discard", "prophecy", "draw"]
    assert (game.discards, game.turn) == (pile(f"red key, {card}"), 2)


def test_24_limbo_cannot_save_an_empty_deck():
    game = draw("red door")
    assert (game.ending, game.limbo) == (LOST_IN_REFILL, ["red door"])


@pytest.mark.parametrize("limbo", ["", "red door"])
def test_24_play_goes_on_if_the_last_card_fills_the_hand(limbo):
    game = draw(f"{limbo}, brown sun")
    assert (game.ending, game.turn, game.deck) == (None, 2, pile(limbo))


def test_25_a_second_prophecy_shows_the_known_cards_first():
    deck, script = f"{FIVE}, red moon, {FILLER}", f"{KEEP_FOUR}, discard blue key"
    game = prophesy(deck, script, hand="blue key, 3 green moon")
    assert game.seen == cards("green sun, blue sun, red sun, red moon, brown sun")


def test_any_key_opens_door():
    piles = {"hand": "blue key, red key, 2 green moon", "rules": Rules(any_key_opens_door=True)}
    deck = f"red door, {FILLER}"
    assert draw(deck, **piles).options == {"open red key", "open blue key", "decline"}
    game = draw(deck, "open blue key", **piles)
    assert (game.doors, game.discards) == (["red door"], ["blue key"])


@pytest.mark.parametrize("shuffles", [False, True])
def test_shuffle_after_failed_search(shuffles):
    rules = Rules(shuffle_after_failed_search=True) if shuffles else Rules()
    game = series(known="blue sun, blue moon", deck=FILLER, rules=rules)
    assert ("shuffle" in game.story) == shuffles
    assert game.top == ([] if shuffles else ["blue moon"])


def test_a_series_takes_its_door_unasked_even_from_the_known_top():
    game = series(known="red door", deck=FILLER)
    assert (game.doors, game.deck, game.turn) == (["red door"], pile("8 brown sun"), 2)


def test_play_goes_on_after_a_prophecy_discards_a_door():
    script, deck = "drop red door, next brown sun", "red door, 2 brown sun"
    assert prophesy(deck, script).turn == 2
    game = prophesy(deck, f"{script}, 2 discard green moon")
    assert (game.ending, game.turn, game.deck) == ("a Door was discarded", 3, [])


def test_reveal_and_hand_are_legal_on_an_empty_deck():
    assert draw("nightmare").options == {"pay reveal", "pay hand"}


def test_reveal_and_hand_use_what_a_short_deck_has():
    deck = "nightmare, red sun, red door"
    game = draw(deck, "pay reveal")
    assert (game.all("nightmare", "revealed"), game.ending) == ([cards(deck)[1:]], LOST_IN_REFILL)
    game = draw(deck, "pay hand")
    assert (game.hand, game.ending) == (["red sun"], "deck ran out in a fresh hand")


@pytest.mark.parametrize(
    ("settings", "legal"),
    [
        ({}, "red key, blue key, red door, green door, reveal, hand"),
        ({"penalties": "key+hand"}, "red key, blue key, hand"),
        ({"penalties": "door+reveal"}, "red door, green door, reveal"),
        ({"preferred_penalty": "key"}, "red key, blue key"),
        ({"preferred_penalty": "door"}, "red door, green door"),
    ],
)
def test_the_penalties_on_offer(settings, legal):
    hand, doors = "2 red key, blue key, green moon", "2 red door, green door"
    game = draw(f"nightmare, {FILLER}", hand=hand, doors=doors, rules=Rules(**settings))
    assert game.options == {f"pay {penalty}" for penalty in cards(legal)}


def test_a_preferred_penalty_binds_only_when_it_can_be_paid():
    game = draw(f"nightmare, {FILLER}", rules=Rules(preferred_penalty="key"))
    assert game.options == {"pay reveal", "pay hand"}


def test_a_lone_penalty_is_paid_unasked():
    game = draw(f"nightmare, {FILLER}", rules=Rules(penalties="reveal"))
    assert (game.all("nightmare", "penalty"), game.turn) == (["reveal"], 2)


def test_hand_size():
    game = draw("nightmare, 9 red moon", "pay hand", rules=Rules(hand_size=7))
    assert game.hand == pile("7 red moon")


def test_prophecy_size():
    assert prophesy(FIVE, rules=Rules(prophecy_size=2)).seen == cards(FIVE)[:2]


def test_reveal_size():
    game = draw(f"nightmare, {FIVE}", "pay reveal", rules=Rules(reveal_size=2))
    assert game.all("nightmare", "revealed") == [cards(FIVE)[:2]]


@pytest.mark.parametrize(("length", "doors"), [(2, ["blue door"]), (3, [])])
def test_series_length(length, doors):
    game = draw(f"{FILLER}, blue door", labyrinth="blue moon", rules=Rules(series_length=length))
    assert game.doors == doors


@pytest.mark.parametrize(("each", "ending"), [(1, "won"), (2, None)])
def test_doors_per_colour(each, ending):
    doors, rules = "blue door, green door, brown door", Rules(doors_per_colour=each)
    assert series(doors=doors, deck=f"{FILLER}, red door", rules=rules).ending == ending
