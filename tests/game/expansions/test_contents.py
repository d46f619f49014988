"""What the box holds, and which of its parts may be played together."""

from itertools import combinations

import pytest

import sim
from sim.errors import InputError
from sim.game.box import EXPANSIONS, PRESETS
from sim.game.rules import standing
from tests.game.expansions.scene import set_up
from tests.support.command import refusal

# Cards in the deck, and outside it.
ADDED = {
    "book": (0, 9),
    "glyphs": (12, 4),
    "dreamcatchers": (4, 6),
    "towers": (12, 0),
    "premonitions": (4, 8),
    "crossroads": (16, 0),
    "oniverse": (9, 9),
}


def dealt(rules):
    """The cards in the deck and outside it, counted on the table of a game just set up."""
    game = set_up(rules, until="play")
    table = game.table
    unused_denizens = len(game.deck) - table.deck_size
    spells_card = table.rules.book > 0
    premonitions = len(game.face_up) + table.premonitions_hidden
    outside = len(game.goals) + spells_card + len(game.catchers) + table.failsafe_books
    return table.deck_size + len(game.hand), outside + premonitions + unused_denizens


@pytest.mark.parametrize("expansion", ADDED)
def test_each_expansion_adds_its_cards(expansion):
    in_deck, outside = ADDED[expansion]
    book = 0 if expansion == "book" else 9  # the Book brings out the others' Goals
    assert dealt(f"book+{expansion}") == (76 + in_deck, book + outside)


def test_the_box_holds_76_and_93_cards_with_133_in_the_deck():
    in_deck, outside = dealt("all")
    assert (in_deck, in_deck + outside) == (133, 76 + 93)


@pytest.mark.parametrize("players", ["base", "coop"])
def test_the_seven_expansions_combine_freely(players):
    assert set(EXPANSIONS) == set(ADDED)
    for count in range(len(ADDED) + 1):
        for chosen in combinations(ADDED, count):
            assert set(sim.rules("+".join((players, *chosen))).modules) - {"coop"} == set(chosen)


def test_all_is_the_seven_expansions():
    assert sim.rules("all") == sim.rules("+".join(ADDED))


@pytest.mark.parametrize("expansion", [one for one in ADDED if f"{one}-hard" in PRESETS])
def test_a_hard_variant_joins_all(expansion):
    others = "+".join(set(ADDED) - {expansion})
    hard = sim.rules(f"{others}+{expansion}-hard")
    assert sim.rules(f"all+{expansion}-hard") == sim.rules(f"{expansion}-hard+all") == hard
    assert hard != sim.rules("all")


def test_glyphs_and_oniverse_have_no_hard_variant():
    assert {one for one in ADDED if f"{one}-hard" not in PRESETS} == {"glyphs", "oniverse"}


@pytest.mark.parametrize("other", ["coop", *ADDED])
@pytest.mark.parametrize("level", ["new-dreamwalker", "apprentice", "true-dreamwalker"])
def test_the_incubus_is_for_the_solo_base_game_only(level, other):
    with pytest.raises(InputError, match=f"solo base game only, so it cannot join {other}"):
        sim.rules(f"incubus-{level}+{other}")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("incubus+all", "solo base game only"),
        ("incubus-apprentice+incubus-true-dreamwalker", "two different ways"),
        ("coop --set doors_per_colour=1", "each player needs a Door of each colour"),
        ("coop --set hand_size=2", "2 shared cards"),
        ("coop --set suns=0 --set moons=0 --set keys=1 --set red_keys=4", "too few for a draft"),
        ("crossroads --set series_length=1", "no colour"),
        ("incubus-apprentice --set nightmares=0 --set penalties=key", "could pay no penalty"),
    ],
)
def test_a_forbidden_combination_is_refused_with_the_reason(arguments, reason):
    assert reason in refusal(f"rules {arguments}")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("coop+glyphs+book", "printed"),
        ("book-hard", "corroborated"),
        ("glyphs+towers+crossroads-hard", "corroborated"),
        ("towers+dreamcatchers", "provisional"),
        ("premonitions", "provisional"),
        ("oniverse", "provisional"),
        ("incubus-apprentice", "provisional"),
    ],
)
def test_rules_stand_as_low_as_their_lowest_part(rules, expected):
    assert standing(sim.rules(rules)) == expected
