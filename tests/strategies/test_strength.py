"""The built-in strategies keep their strength, on a seed that no tuning or training used."""

import pytest

import sim
from sim.game.decisions import BASE_SLOTS, slots_in_play
from sim.game.rules import MODULES

SEED = 2027


@pytest.mark.parametrize(
    ("strategy", "games", "floor"),
    [("basic", 10_000, 0.25), ("expert", 10_000, 0.70), ("learned", 1500, 0.87)],
)
def test_base_game(strategy, games, floor):
    assert sim.run(strategy, games=games, seed=SEED).summary.ci_low[0] > floor


@pytest.mark.parametrize("module", MODULES)
def test_expert_understands_each_module(module):
    rules = "incubus-apprentice" if module == "incubus" else module
    own = set(slots_in_play(sim.rules(rules))) - set(BASE_SLOTS)
    careless = sim.strategy("expert", **dict.fromkeys(own, "random"))
    result = sim.compare("expert", careless, rules=rules, games=600, seed=SEED)
    assert result.summary.ci_low[0] > 0.35
    assert result.summary.tuned_for_other_rules[0] == ""
    assert result.pairs.verdict[0] == "a is better"


def test_a_combination_takes_each_modules_own_weights_and_the_mean_of_the_shared():
    towers, book, both = (
        sim.parameters("expert", rules=rules).set_index("name").value
        for rules in ("towers", "book", "towers+book")
    )
    assert (both.four_towers, both.later_goal) == (towers.four_towers, book.later_goal)
    assert towers.key_held != book.key_held
    assert both.key_held == pytest.approx((towers.key_held + book.key_held) / 2)


def test_expert_plays_a_lone_key_when_one_card_is_a_series():
    rules = {"series_length": 1, "hand_size": 1}
    assert sim.run("expert", rules=rules, games=800, seed=1).summary.wins[0] == 800
