"""The Book of Steps Lost and Found."""

import pytest

from sim.game.cards import BLUE, DOOR, card_of
from sim.game.expansions.book import AT_DOOR, AT_NIGHTMARE, BEFORE_ACTION, BEFORE_REFILL
from tests.game.expansions.scene import FILLER, FIVE, RED_SERIES, REST, play, set_up
from tests.support.scenario import cards, pile

GOALS = "red, blue, green, brown, red, blue, green, brown"
BLUE_FIRST = "blue, red, green, brown, red, blue, green, brown"
FULL = f"red sun, {REST}"
SERIES = RED_SERIES | {"deck": f"{FILLER}, red door"}
PARADOX, PLANNING, PUNISHMENT = "paradoxical prophecy", "parallel planning", "powerful punishment"


def book(script, rules="book", *, goals=GOALS, **piles):
    return play(script, rules, goals=goals, **piles)


@pytest.mark.parametrize(
    ("rules", "extra"),
    [("book", ""), ("book+glyphs", "red, blue, green, brown"), ("book+oniverse", "oniverse")],
)
def test_there_is_one_goal_for_each_door_in_a_shuffled_row(rules, extra):
    rows = [set_up(rules, seed=seed).goals for seed in range(5)]
    assert all(sorted(row) == pile(f"{GOALS}, {extra}") for row in rows)
    assert len(set(map(tuple, rows))) == len(rows)


def test_a_door_that_matches_the_first_unmet_goal_is_kept():
    game = book("play red sun, claim red door", **SERIES, goals=BLUE_FIRST, doors="blue door")
    assert (game.doors, game.met) == (pile("red door, blue door"), [1, 2])


def test_a_door_opened_out_of_order_goes_to_limbo():
    deck = f"blue door, nightmare, {FILLER}"
    game = book("door blue key", hand="blue key, 3 green moon", deck=deck)
    assert (game.doors, game.limbo, game.discards) == ([], ["blue door"], ["blue key"])


def test_a_series_door_out_of_order_goes_to_limbo():
    piles = SERIES | {"deck": "red door, 20 nightmare"}
    game = book("play red sun, claim red door", **piles, goals=BLUE_FIRST)
    assert (game.doors, game.limbo, game.met) == ([], ["red door"], [])


def test_declining_a_series_door_means_no_shuffle():
    game = book("play red sun, claim pass", **SERIES)
    assert (game.doors, game.shuffles) == ([], 0)


@pytest.mark.parametrize(("colour", "met"), [("red", [1, 2]), ("green", [1])])
def test_giving_up_a_door_reopens_its_goal_which_comes_next(colour, met):
    game = book(
        f"nightmare red door, door {colour} key",
        hand="red key, green key, 2 green moon",
        doors="red door, blue door",
        deck=f"nightmare, {colour} door, {FILLER}",
    )
    assert (game.goals[:3], game.met) == (cards("blue, red, green"), met)


@pytest.mark.parametrize(("colour", "kept"), [("blue", ["blue door"]), ("red", [])])
def test_the_goal_just_reopened_comes_before_one_reopened_earlier(colour, kept):
    game = book(
        f"nightmare red door, nightmare blue door, door {colour} key",
        hand="red key, blue key, 2 green moon",
        doors="red door, blue door",
        deck=f"2 nightmare, {colour} door, {FILLER}",
    )
    assert game.doors == kept


def test_with_two_doors_of_a_colour_there_is_no_goal_to_choose():
    piles = {"goals": "red, blue, red, green", "doors": "2 red door, blue door"}
    game = book("nightmare red door", hand=REST, deck=f"nightmare, {FILLER}", **piles)
    assert game.asked == ["nightmare", "play"]
    assert (game.goals, game.met) == (cards("blue, red, red, green"), [1, 2])


def test_a_door_lost_to_a_premonition_reopens_its_goal_in_the_same_way():
    game = book(
        "door brown key, forfeit door red door, nightmare brown door",
        "book+premonitions",
        goals="red, brown, brown, green",
        doors="red door, brown door",
        face_up="two brown",
        hand="brown key, 3 green moon",
        deck=f"brown door, nightmare, {FILLER}",
    )
    assert (game.goals, game.met) == (cards("brown, brown, red, green"), [1])


def test_a_look_ahead_shows_the_goal_just_reopened_as_the_next():
    piles = {"hand": REST, "doors": "red door, blue door", "deck": f"2 nightmare, {FILLER}"}
    view = book("nightmare red door", **piles).table
    assert view.after(card_of(BLUE, DOOR)).next_goal == BLUE


@pytest.mark.parametrize(
    ("rules", "spell", "cost"),
    [
        ("book", PARADOX, 5),
        ("book", PLANNING, 7),
        ("book", PUNISHMENT, 10),
        ("book-hard", PARADOX, 6),
        ("book-hard", PLANNING, 9),
        ("book-hard", PUNISHMENT, 12),
    ],
)
def test_a_spell_removes_its_cost_from_the_discard_pile(rules, spell, cost):
    def at_a_nightmare(script, purse):
        before_refill = "cast pass" if purse >= (5 if rules == "book" else 6) else ""
        piles = {"hand": REST, "deck": f"nightmare, {FILLER}", "discards": f"{purse} red sun"}
        return book(f"{before_refill}, {script}", rules, until="cast", **piles)

    assert spell not in at_a_nightmare("", cost - 1).options("cast")
    game = at_a_nightmare(f"cast {spell}", cost + 1)
    assert (len(game.removed), game.discards.count("red sun")) == (cost, 1)


def test_you_choose_the_cards_that_pay():
    script = f"cast {PARADOX}, 4 pay for spell red sun, pay for spell nightmare"
    game = book(script, "book+premonitions", hand=FULL, discards="5 red sun, 2 nightmare")
    assert game.discards == pile("red sun, nightmare")


def test_paradoxical_prophecy_brings_one_of_the_bottom_five_to_the_top():
    piles = {"hand": FULL, "deck": f"{FILLER}, {FIVE}", "discards": "5 red sun"}
    assert book(f"cast {PARADOX}", **piles).seen == cards(FIVE)
    order = "put on top green sun, put under blue moon, put under red sun, put under brown moon"
    game = book(f"cast {PARADOX}, {order}, play red sun", **piles)
    assert (game.draws, game.shuffles) == (["green sun"], 0)
    assert game.bottom == cards("blue moon, red sun, brown moon, blue sun")


def test_paradoxical_prophecy_uses_what_a_short_deck_has():
    game = book(
        f"cast {PARADOX}", hand=FULL, known="red key", deck="blue key", discards="5 red sun"
    )
    assert game.seen == cards("red key, blue key")


def test_parallel_planning_swaps_two_goals_as_often_as_you_can_pay():
    swap = f"cast {PLANNING}, swap goal goal 1, swap goal with goal"
    game = book(f"{swap} 2, {swap} 4", hand=FULL, discards="18 red sun", until="cast")
    assert (game.goals[:4], game.options("cast")) == (cards("brown, red, green, blue"), set())


def test_only_unmet_goals_can_be_swapped():
    piles = {"hand": FULL, "discards": "7 red sun", "doors": "red door, blue door"}
    unmet = {f"goal {place}" for place in range(3, 9)}
    assert book(f"cast {PLANNING}", **piles).options("swap goal") == unmet
    assert book(f"cast {PLANNING}, swap goal goal 5", **piles).options("swap goal with") == (
        unmet - {"goal 5"}
    )


def test_powerful_punishment_discards_a_nightmare_just_drawn_with_no_penalty():
    piles = {"discards": "10 red sun", "deck": f"nightmare, {FILLER}"}
    assert PUNISHMENT not in book("", hand=FULL, until="cast", **piles).options("cast")
    game = book(f"cast {PUNISHMENT}", hand=REST, **piles)
    assert (game.discards, game.hand) == (["nightmare"], pile(f"{REST}, brown sun"))


@pytest.mark.parametrize(
    ("script", "occasion"),
    [
        ("", BEFORE_ACTION),
        ("play red sun", BEFORE_REFILL),
        ("play red sun, door red key", AT_DOOR),
        ("play red sun, door red key, cast pass", AT_NIGHTMARE),
    ],
)
def test_the_four_moments_for_a_spell(script, occasion):
    piles = {"hand": "red sun, red key, 3 green moon", "deck": f"red door, nightmare, {FILLER}"}
    game = book(script, discards="5 red sun", until="cast", **piles)
    assert (game.asked[-1], game.table.occasion) == ("cast", occasion)


def test_a_swap_as_a_door_is_gained_lets_it_be_kept():
    swap = f"cast {PLANNING}, swap goal goal 1, swap goal with goal 2"
    script = f"play red sun, claim red door, {swap}"
    assert book(script, **SERIES, goals=BLUE_FIRST, discards="7 red sun").doors == ["red door"]
