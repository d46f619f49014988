"""The Towers."""

from itertools import pairwise, permutations, product

import pytest

from sim.game.cards import COLOUR_NAMES
from sim.game.expansions.towers import LEFT, RIGHT, neighbours
from tests.game.expansions.scene import FILLER, FIVE, RED_SERIES, REST, SEVEN_DOORS, play
from tests.support.scenario import NUMBERS, cards, pile

# Left / right edges of the Towers numbered 3, 4 and 5; S is a Sun and M a Moon.
PRINTED = {
    "red": ("SM/M", "S/M", "/M"),
    "blue": ("M/SM", "M/M", "M/"),
    "green": ("S/SM", "S/S", "S/"),
    "brown": ("SM/S", "M/S", "/S"),
}
EDGES = {
    f"{colour} tower {number}": edges.split("/")
    for colour, row in PRINTED.items()
    for number, edges in enumerate(row, 3)
}
THREE = "red tower 5, green tower 4, blue tower 5"
SET = f"{THREE}, brown tower 3"
NIGHTMARE = {"hand": "red key, 3 green moon", "deck": f"nightmare, nightmare, {FILLER}"}


def touch(left, right):
    return bool(neighbours(NUMBERS[left], RIGHT) >> NUMBERS[right] & 1)


def test_touching_edges_share_no_symbol():
    for left, right in permutations(EDGES, 2):
        fits = not set(EDGES[left][1]) & set(EDGES[right][0])
        assert touch(left, right) == fits
        assert neighbours(NUMBERS[right], LEFT) >> NUMBERS[left] & 1 == fits


def test_350_of_the_1944_rows_are_legal():
    rows = [
        [f"{colour} tower {number}" for colour, number in zip(shades, numbers, strict=True)]
        for shades in permutations(COLOUR_NAMES)
        for numbers in product((3, 4, 5), repeat=4)
    ]
    legal = [row for row in rows if all(touch(*pair) for pair in pairwise(row))]
    assert (len(legal), len(rows)) == (350, 1944)


def test_a_tower_is_held_and_counts_towards_a_fresh_hand():
    assert "red tower 3" in play("", "towers", hand=REST, deck="red tower 3").hand
    game = play("nightmare hand", "towers", hand=REST, deck=f"nightmare, red tower 3, {FILLER}")
    assert game.hand == pile("red tower 3, 4 brown sun")


def test_reveal_discards_a_tower():
    game = play("nightmare reveal", "towers", hand=REST, deck=f"nightmare, red tower 3, {FILLER}")
    assert game.discards == pile("nightmare, red tower 3, 4 brown sun")


@pytest.mark.parametrize(("side", "place"), [("left", 0), ("right", 1)])
def test_a_tower_is_played_at_either_end_and_leaves_the_labyrinth_alone(side, place):
    piles = {"hand": f"blue tower 4, {REST}", "towers": "green tower 4"}
    script = f"build blue tower 4, tower side {side}"
    game = play(script, "towers", labyrinth="red sun, red moon", **piles)
    assert game.towers.index("blue tower 4") == place
    assert (game.labyrinth, game.table.run, game.table.turn) == (cards("red sun, red moon"), 2, 2)


def test_a_tower_that_fits_neither_end_cannot_be_played():
    piles = {"hand": "blue tower 4, green tower 4, 3 red sun", "towers": "red tower 3"}
    assert play("", "towers", until="build", **piles).options("build") == {"green tower 4", "pass"}
    assert play("", "towers", **piles).options("play") == {"red sun", "pass"}


@pytest.mark.parametrize("number", [3, 4, 5])
def test_a_discarded_tower_shows_as_many_cards_as_its_number(number):
    tower = f"red tower {number}"
    game = play(f"discard {tower}", "towers", hand=f"{tower}, {REST}", deck=f"{FIVE}, {FILLER}")
    assert game.seen == cards(FIVE)[:number]


def test_the_cards_seen_go_back_in_any_order():
    script = "discard red tower 3, put on top green sun, put on top red sun"
    game = play(script, "towers", hand=f"red tower 3, {REST}", deck=FIVE)
    assert (game.draws, game.top) == (["green sun"], cards("red sun, blue sun"))


@pytest.mark.parametrize(
    ("row", "ending"),
    [
        (THREE, None),
        (SET, "won"),
        (f"green tower 5, {SET}", "won"),
        (f"{THREE}, green tower 5, brown tower 3", None),
    ],
)
def test_winning_needs_four_adjacent_towers_of_four_colours(row, ending):
    piles = RED_SERIES | {"doors": SEVEN_DOORS, "deck": f"{FILLER}, red door"}
    assert play("play red sun", "towers", towers=row, **piles).ending == ending


@pytest.mark.parametrize(("more", "ending"), [("", None), ("red door", "won")])
def test_the_last_tower_wins_if_every_door_is_held(more, ending):
    piles = {"hand": f"brown tower 3, {REST}", "doors": f"{SEVEN_DOORS}, {more}", "towers": THREE}
    assert play("build brown tower 3, tower side right", "towers", **piles).ending == ending


def test_after_the_penalty_a_tower_may_be_discarded():
    game = play("nightmare red key, collapse red tower 5", "towers", towers=THREE, **NIGHTMARE)
    assert (game.towers, game.limbo) == (cards(THREE)[1:], [])
    assert game.discards == pile("red key, red tower 5, nightmare")


def test_or_the_towers_stay_and_the_nightmare_goes_to_limbo():
    game = play("nightmare red key, collapse pass", "towers", towers=THREE, **NIGHTMARE)
    assert (game.towers, game.limbo, game.discards) == (cards(THREE), ["nightmare"], ["red key"])


@pytest.mark.parametrize(("last", "may_go"), [("blue tower 5", False), ("brown tower 5", True)])
def test_an_inner_tower_may_go_only_if_its_neighbours_may_touch(last, may_go):
    row = f"red tower 5, green tower 4, {last}"
    options = play("nightmare red key", "towers", towers=row, **NIGHTMARE).options("collapse")
    assert options == {"red tower 5", last, "pass", *["green tower 4"] * may_go}


@pytest.mark.parametrize(
    ("rules", "row", "exempt"),
    [("towers", "", True), ("towers", SET, True), ("towers-hard", SET, False)],
)
def test_an_empty_row_is_exempt_and_so_is_a_set_unless_hard(rules, row, exempt):
    game = play("nightmare red key", rules, towers=row, **NIGHTMARE)
    assert ("collapse" not in game.asked, "nightmare" in game.discards) == (exempt, exempt)


@pytest.mark.parametrize(
    ("other", "script", "piles"),
    [
        ("book", "cast powerful punishment", {"discards": "10 red sun"}),
        ("oniverse", "use mirror accept", {"rallied": "mirror"}),
    ],
)
def test_a_cancelled_nightmare_is_exempt(other, script, piles):
    game = play(script, f"towers+{other}", towers=THREE, **NIGHTMARE, **piles)
    assert (game.towers, game.asked[-1]) == (cards(THREE), "nightmare")
