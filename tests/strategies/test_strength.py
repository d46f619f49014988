"""The built-in strategies keep their strength, on a seed that no tuning or training used."""

from itertools import islice

import pytest

import sim
from sim.game.box import BASE_SLOTS, MODULES
from sim.game.rules import slots_in_play
from sim.network import mixtures
from tests.support.plugins import games

SEED = 2027


@pytest.mark.parametrize(
    ("strategy", "count", "floor"),
    [
        ("basic", 10_000, 0.25),
        ("tabletop", 20_000, 0.68),
        ("expert", 10_000, 0.70),
        ("learned", 1500, 0.92),
    ],
)
def test_base_game(strategy, count, floor):
    assert sim.run(strategy, games=count, seed=SEED).summary.ci_low[0] > floor


@pytest.mark.parametrize("module", MODULES)
def test_expert_understands_each_module(module):
    rules = "incubus-apprentice" if module == "incubus" else module
    own = set(slots_in_play(sim.rules(rules))) - set(BASE_SLOTS)
    careless = sim.strategy("expert", **dict.fromkeys(own, "random"))
    result = sim.compare("expert", careless, rules=rules, games=600, seed=SEED)
    assert result.summary.ci_low[0] > 0.35
    assert result.summary.tuned_for_other_rules[0] == ""
    assert result.pairs.verdict[0] == "a is better"


@pytest.mark.parametrize("module", MODULES)
def test_learned_beats_expert_with_each_module(module):
    rules = "incubus-apprentice" if module == "incubus" else module
    pair = sim.compare("learned", "expert", rules=rules, games=500, seed=SEED).pairs
    assert pair.ci_low[0] > 0


@pytest.mark.parametrize("mixture", mixtures.MIXTURES)
def test_learned_is_no_worse_than_expert_under_rules_drawn_at_random(mixture):
    drawn = (
        rules
        for rules in mixtures.draws(mixture, sim.rules("towers"), SEED)
        if len(rules.changes()) > len(rules.modules)
    )
    for rules in islice(drawn, 10):
        pair = sim.compare("learned", "expert", rules=rules, games=80, seed=SEED).pairs
        assert pair.ci_high[0] > 0, rules


@pytest.mark.parametrize("module", ["coop", "towers", "premonitions", "dreamcatchers"])
def test_a_house_rule_does_not_change_a_modules_network(module):
    network = sim.strategy("learned").policies["play"].weights
    own = network(sim.rules(module))
    assert own is not network(sim.rules(f"{module}+book"))
    drawn = list(islice(mixtures.draws(mixtures.HOUSE, own.rules, SEED), 200))
    assert len(set(drawn)) > 20
    assert all(rules.modules == (module,) and network(rules) is own for rules in drawn)
    assert "usual house rules" in own.trained_elsewhere(sim.rules(module, nightmares=30))


def test_search_improves_on_the_network():
    options = {"rules": {"nightmares": 13}, "games": 300, "seed": SEED}
    assert sim.compare("master:effort=1", "learned", **options).pairs.difference[0] > 0


def test_with_no_effort_master_is_learned():
    assert games("master:effort=0") == games("learned") != games("master:effort=1")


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
