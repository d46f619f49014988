"""The built-in strategies are as strong as the manual says, on a seed that no tuning used."""

import math
import re
from functools import cache
from itertools import islice, pairwise

import pytest

import sim
from sim.game.box import BASE_SLOTS, MODULES
from sim.game.rules import slots_in_play
from sim.network import mixtures
from tests.support import ROOT
from tests.support.plugins import games

SEED = 2027
STANDARD_ERRORS = 3.3  # a true figure fails at one seed in a thousand
README = (ROOT / "README.md").read_text("utf-8")
METHOD = (ROOT / "docs" / "method.md").read_text("utf-8")
LADDER = {
    name: (float(rate) / 100, int(count.replace(",", "")))
    for name, rate, count in re.findall(
        r"^\| `(\S+)` \| ([\d.]+)% \|.*?\| ([\d,]+) \|", README, re.M
    )
}
GAMES = {"random": 10_000, "first-fit": 40_000, "basic": 40_000, "tabletop": 40_000}
GAMES |= {"expert": 15_000, "learned": 2000, "master": 400}
SLOW = pytest.mark.slow


@cache
def wins(strategy, count, rules="base"):
    """Return whether a strategy wins each of the same seeded games."""
    result = sim.run(strategy, rules=rules, games=count, seed=SEED, per_game=True)
    return result.games.won.to_numpy(int)


def assert_as_published(won, rate, published_games):
    """Check a win rate against a published one, allowing for the sampling error of both."""
    error = math.sqrt(rate * (1 - rate) * (1 / len(won) + 1 / published_games))
    assert won.mean() == pytest.approx(rate, abs=STANDARD_ERRORS * error)


def test_the_readme_lists_every_strategy_from_the_weakest():
    assert list(LADDER) == list(GAMES) == sorted(LADDER, key=LADDER.get)


@pytest.mark.parametrize("name", [*list(GAMES)[:-1], pytest.param("master", marks=SLOW)])
def test_a_strategy_wins_as_often_as_published(name):
    assert_as_published(wins(name, GAMES[name]), *LADDER[name])


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(GAMES))[:-1])
def test_each_strategy_beats_the_one_below_it_on_the_same_games(weaker, stronger):
    count = min(GAMES[weaker], GAMES[stronger])
    gains = wins(stronger, GAMES[stronger])[:count] - wins(weaker, GAMES[weaker])[:count]
    assert gains.mean() > 1.96 * gains.std() / math.sqrt(count)


@SLOW
def test_master_beats_learned_on_the_same_games():
    """In the base game the gap is too small for a quick test, so this plays a hard preset."""
    options = {"rules": "premonitions-harder", "games": 600, "seed": SEED}
    assert sim.compare("master:effort=1", "learned", **options).pairs.ci_low[0] > 0


@SLOW
@pytest.mark.parametrize("rules", ["all", *sorted(set(MODULES) - {"incubus"})])
def test_expert_and_learned_win_as_often_as_published_with_each_module(rules):
    row = re.search(rf"^\| `{rules}` \|.*", METHOD, re.M)[0]
    cells = re.findall(r"([\d.]+)% \(([\d.]+)% to ([\d.]+)%\)", row)
    for name, cell, count in zip(("expert", "learned"), cells, (2000, 500), strict=True):
        rate, low, high = (float(text) / 100 for text in cell)
        published_games = rate * (1 - rate) * (2 * 1.96 / (high - low)) ** 2
        assert_as_published(wins(name, count, rules), rate, published_games)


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
    pair = sim.compare("learned", "expert", rules=rules, games=500, seed=SEED).pairs
    assert pair.ci_low[0] > 0


@SLOW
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
