"""The Dreamcatchers."""

import pytest

from tests.game.expansions.scene import FILLER, RED_SERIES, REST, SEVEN_DOORS, play, set_up
from tests.support.scenario import pile

FULL = f"red sun, {REST}"
TWO_USED = ("lost dream, blue door", "green door", "", "")


def catch(script, rules="dreamcatchers", **piles):
    return play(script, rules, **piles)


@pytest.mark.parametrize(("rules", "books"), [("dreamcatchers", 2), ("dreamcatchers-hard", 0)])
def test_set_up_shuffles_limbo_back_as_usual(rules, books):
    games = [set_up(rules, seed=seed) for seed in range(10)]
    assert any("lost dream" in game.draws for game in games)
    for game in games:
        assert (game.catchers, game.deck.count("lost dream")) == ([[]] * 4, 4)
        assert game.table.failsafe_books == books


def test_a_lost_dream_goes_to_limbo():
    assert catch("", hand=REST, deck="lost dream, nightmare").limbo == ["lost dream"]


def test_limbo_goes_whole_onto_one_empty_catcher_with_no_shuffle():
    game = catch("", hand=REST, catchers=TWO_USED, deck=f"lost dream, red door, {FILLER}")
    assert game.catchers[2:] == [pile("lost dream, red door"), []]
    assert (game.limbo, game.shuffles) == ([], 0)


def test_an_empty_limbo_needs_no_catcher():
    assert catch("", hand=REST, catchers=["blue door"] * 4).catchers == [["blue door"]] * 4


def test_an_overload_costs_a_catcher_and_shuffles_everything_in():
    game = catch("", hand=REST, catchers=["blue door"] * 4, deck="lost dream, 2 brown sun")
    assert (game.catchers, game.limbo, game.shuffles) == ([[]] * 3, [], 1)
    assert game.deck == pile("4 blue door, lost dream, brown sun")


def test_losing_the_last_catcher_loses_the_game():
    game = catch("", hand=REST, catchers=["blue door"], deck=f"lost dream, {FILLER}")
    assert game.ending == "last dreamcatcher lost"


@pytest.mark.parametrize(("choice", "left"), [("catcher 2", []), ("pass", ["green door"])])
def test_a_search_may_free_one_catcher(choice, left):
    piles = RED_SERIES | {"catchers": TWO_USED, "deck": "red door, 40 brown sun"}
    game = catch(f"play red sun, free {choice}", **piles)
    assert (game.doors, game.asked.count("free")) == (["red door"], 1)
    assert game.catchers[:2] == [pile("lost dream, blue door"), left]
    assert ("green door" in game.deck) == (not left)


@pytest.mark.parametrize(("choice", "shuffles"), [("catcher 2", 1), ("accept", 1), ("pass", 0)])
def test_a_fruitless_search_may_shuffle_too(choice, shuffles):
    piles = RED_SERIES | {"catchers": TWO_USED, "known": "2 blue sun"}
    game = catch(f"play red sun, free {choice}", **piles)
    assert (game.shuffles, game.top) == (shuffles, [] if shuffles else ["blue sun"])


def test_a_happy_dreams_search_may_free_a_catcher():
    script, deck = "happy dream fetch, fetch red key, free catcher 2", f"happy dream, {FILLER}"
    piles = {"hand": REST, "catchers": TWO_USED, "deck": f"{deck}, red key"}
    game = catch(script, "dreamcatchers+premonitions", **piles)
    assert (game.catchers[1], game.draws[-1]) == ([], "red key")


def test_a_failsafe_book_frees_a_catcher_before_the_action():
    game = catch("failsafe book catcher 1", hand=FULL, catchers=TWO_USED)
    assert (game.table.failsafe_books, game.shuffles, game.table.turn) == (1, 1, 1)
    assert (game.catchers[0], game.deck) == ([], pile(f"lost dream, blue door, {FILLER}"))


def test_two_failsafe_books_free_two_catchers_and_no_more():
    script = "failsafe book catcher 1, failsafe book catcher 2"
    game = catch(script, hand=FULL, catchers=["blue door"] * 4)
    assert game.asked == ["failsafe book", "failsafe book", "play"]


def test_hard_has_no_failsafe_books():
    assert catch("", "dreamcatchers-hard", hand=FULL, catchers=TWO_USED).asked == ["play"]


def test_a_series_may_take_its_door_from_a_catcher_with_no_shuffle():
    piles = RED_SERIES | {"catchers": ("red door, lost dream", ""), "deck": f"{FILLER}, red door"}
    assert catch("play red sun", **piles).options("door from") == {"catcher 1", "deck"}
    game = catch("play red sun, door from catcher 1", **piles)
    assert (game.doors, game.catchers[0], game.shuffles) == (["red door"], ["lost dream"], 0)
    assert "free" not in game.asked


@pytest.mark.parametrize(("caught", "ending"), [(3, None), (4, "won")])
def test_winning_needs_all_four_lost_dreams_caught(caught, ending):
    piles = RED_SERIES | {"doors": SEVEN_DOORS, "deck": f"{FILLER}, red door"}
    catchers = ("lost dream", f"{caught - 1} lost dream", "", "")
    assert catch("play red sun", catchers=catchers, **piles).ending == ending


@pytest.mark.parametrize(("more", "ending"), [("", None), ("red door", "won")])
def test_the_win_is_tested_after_phase_three(more, ending):
    piles = {"hand": REST, "catchers": ("3 lost dream", ""), "deck": f"lost dream, {FILLER}"}
    assert catch("", doors=f"{SEVEN_DOORS}, {more}", **piles).ending == ending


@pytest.mark.parametrize(("last", "ending"), [("", None), ("brown tower 3", "won")])
def test_every_win_condition_must_hold_at_once(last, ending):
    piles = {"hand": REST, "catchers": ("3 lost dream", ""), "deck": f"lost dream, {FILLER}"}
    piles |= {"towers": f"red tower 5, green tower 4, blue tower 5, {last}"}
    game = catch("", "dreamcatchers+towers", doors=f"{SEVEN_DOORS}, red door", **piles)
    assert game.ending == ending
