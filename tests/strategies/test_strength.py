"""The built-in strategies are as strong as the manual says, on a seed that no tuning used."""

import math
from functools import cache
from itertools import islice, pairwise

import numpy as np
import pandas as pd
import pytest

import sim
from sim.game.box import BASE_SLOTS, MODULES
from sim.game.rules import slots_in_play
from sim.network import mixtures
from tests.support import ROOT
from tests.support.plugins import games

SEED = 2027
STANDARD_ERRORS = 3.3  # a true figure fails at one seed in a thousand
# Each with its games of seed 2026, as `benchmarks/strength.py presets` measured them.
MODULE_RATES = {
    "all": (0.057, 0.909, 2000),
    "book": (0.638, 0.970, 20_000),
    "coop": (0.534, 0.941, 20_000),
    "crossroads": (0.850, 0.978, 20_000),
    "dreamcatchers": (0.566, 0.902, 20_000),
    "glyphs": (0.882, 0.966, 20_000),
    "oniverse": (0.783, 0.969, 20_000),
    "premonitions": (0.612, 0.936, 20_000),
    "towers": (0.575, 0.936, 20_000),
}
GAMES = {"random": 10_000, "first-fit": 40_000, "basic": 40_000, "tabletop": 40_000}
GAMES |= {"expert": 15_000, "learned": 2000, "master": 400}
SLOW = pytest.mark.slow


@cache
def wins(strategy, count, rules="base"):
    """Return whether a strategy wins each of the same seeded games."""
    result = sim.run(strategy, rules=rules, games=count, seed=SEED, per_game=True)
    return result.games.won.to_numpy(int)


def assert_ahead(won, other, by=0):
    """Check that one strategy clearly leads another, on the games that both have played."""
    count = min(len(won), len(other))
    gains = won[:count] - other[:count]
    assert gains.mean() - 1.96 * gains.std() / math.sqrt(count) > by


def assert_as_published(won, rate, published_games):
    """Check a win rate against a published one, allowing for the sampling error of both."""
    error = math.sqrt(rate * (1 - rate) * (1 / len(won) + 1 / published_games))
    assert won.mean() == pytest.approx(rate, abs=STANDARD_ERRORS * error)


@pytest.mark.parametrize("name", [*list(GAMES)[:-1], pytest.param("master", marks=SLOW)])
def test_a_strategy_wins_as_often_as_published(name):
    folder = ROOT / "results" / ("master" if name == "master" else "balance")
    row = pd.read_csv(folder / "summary.csv", index_col="strategy").loc[name]
    assert_as_published(wins(name, GAMES[name]), row.win_rate, row.games)


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(GAMES))[:-1])
def test_each_strategy_beats_the_one_below_it_on_the_same_games(weaker, stronger):
    assert_ahead(wins(stronger, GAMES[stronger]), wins(weaker, GAMES[weaker]))


@pytest.mark.parametrize(
    ("host", "slot", "best", "next_best", "count"),
    [
        ("expert", "discard", "least-missed", "keep-pairs", 5000),
        ("learned", "prophecy", "longest-suit", "bin-nightmare", 5000),
    ],
)
def test_the_best_rule_of_thumb_beats_a_plain_one(host, slot, best, next_best, count):
    assert_ahead(*(wins(f"{host}:{slot}={name}", count) for name in (best, next_best)))


@SLOW
def test_master_beats_learned_on_the_same_games():
    """In the base game the gap is too small for a quick test, so this plays a hard preset."""
    options = {"rules": "premonitions-harder", "games": 600, "seed": SEED}
    assert sim.compare("master:effort=1", "learned", **options).pairs.ci_low[0] > 0


@SLOW
@pytest.mark.parametrize("rules", MODULE_RATES)
def test_expert_and_learned_win_as_often_as_published_with_each_module(rules):
    expert, learned, published_games = MODULE_RATES[rules]
    assert_as_published(wins("expert", 2000, rules), expert, published_games)
    assert_as_published(
        wins("learned", 200 if rules == "all" else 500, rules), learned, published_games
    )


@SLOW
@pytest.mark.parametrize("module", MODULES)
def test_expert_understands_each_module(module):
    rules = "incubus-apprentice" if module == "incubus" else module
    own = set(slots_in_play(sim.rules(rules))) - set(BASE_SLOTS)
    careless = sim.strategy("expert", **dict.fromkeys(own, "random"))
    result = sim.compare("expert", careless, rules=rules, games=600, seed=SEED)
    assert result.summary.ci_low[0] > 0.35
    assert result.summary.tuned_for_other_rules[0] == ""
    assert result.pairs.verdict[0] == "a is better"


@SLOW
@pytest.mark.parametrize("module", MODULES)
def test_learned_beats_expert_with_each_module(module):
    rules = "incubus-apprentice" if module == "incubus" else module
    assert_ahead(wins("learned", 500, rules), wins("expert", 2000, rules))


@SLOW
@pytest.mark.parametrize("mixture", mixtures.MIXTURES)
def test_learned_is_well_ahead_of_expert_under_rules_drawn_at_random(mixture):
    drawn = (
        rules
        for rules in mixtures.draws(mixture, sim.rules("towers"), SEED)
        if len(rules.changes()) > len(rules.modules)
    )
    rule_sets = list(islice(drawn, 10))
    learned, expert = (
        np.array([wins(name, 80, rules) for rules in rule_sets]) for name in ("learned", "expert")
    )
    assert_ahead(learned.ravel(), expert.ravel(), by=0.08)
    assert (learned - expert).sum(axis=1).min() >= -2  # games of 80, under any one of them


@pytest.mark.parametrize("module", ["coop", "towers", "premonitions", "dreamcatchers"])
def test_a_house_rule_does_not_change_a_modules_network(module):
    network = sim.strategy("learned").policies["play"].weights
    own = network(sim.rules(module))
    assert own is not network(sim.rules(f"{module}+book"))
    drawn = list(islice(mixtures.draws(mixtures.HOUSE, own.rules, SEED), 200))
    assert len(set(drawn)) > 20
    assert all(rules.modules == (module,) and network(rules) is own for rules in drawn)
    assert "usual house rules" in own.trained_elsewhere(sim.rules(module, nightmares=30))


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
