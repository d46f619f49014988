"""A seed gives the same games in every release, unless a rule was played wrongly."""

import pytest

import sim

# Wins, Doors, turns, and turns weighted by the game's number, over 2,000 games of seed 1.
PINNED = {
    ("random", "base"): (0, 965, 59596, 59459269),
    ("first-fit", "base"): (2, 7427, 63981, 63944355),
    ("basic", "base"): (768, 14088, 70246, 70254877),
    ("random", "all"): (0, 159, 54131, 54096704),
    ("random", "all+coop"): (0, 187, 53064, 53072702),
    ("random", "incubus-true-dreamwalker"): (0, 801, 52420, 52476523),
    ("first-fit", "all"): (0, 1634, 87616, 87305205),
    ("first-fit", "all+coop"): (0, 1503, 86306, 85937140),
    ("expert", "all"): (136, 18872, 118653, 118768824),  # its parameters are means of tunings
    ("expert", "all+coop"): (97, 18852, 113778, 113857259),
}


@pytest.mark.parametrize(("strategy", "rules"), PINNED)
def test_seeded_games_are_unchanged(strategy, rules):
    games = sim.run(strategy, rules=rules, games=2000, seed=1, per_game=True).games
    sums = games.won.sum(), games.doors.sum(), games.turns.sum(), (games.game * games.turns).sum()
    assert sums == PINNED[strategy, rules]
