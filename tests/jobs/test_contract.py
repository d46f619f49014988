"""Tests of `check`, which hold every installed strategy to its contract."""

import json

import pytest

import sim
from sim.game.box import SLOTS
from sim.plugins import catalogue
from tests.support.command import onirim
from tests.support.plugins import player, plugin

LIBRARY = [f"basic:{slot}={name}" for slot in SLOTS for name in catalogue.library(slot)]
FEWER = {"master": 1}  # it is slow as plain Python


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [*catalogue.strategy_names(), *LIBRARY])
def test_everything_installed_compiles_and_keeps_the_contract(strategy):
    assert player(strategy).is_compiled
    table = sim.check(
        strategy, games=300 if strategy in LIBRARY else FEWER.get(strategy, 50), seed=1
    )
    assert list(table.passed) == [True] * 4, table.detail.iloc[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "score", "check", "advice"),
    [
        ("", "view.top[0]", "runs without failure", "IndexError"),
        ("import random", "random.random()", "repeatable", "`rng`"),
        ("import random\nAS_PYTHON = [1]", "AS_PYTHON[0] * random.random()", "repeatable", "`rng`"),
        ("seen = []", "seen.append(card) or len(seen) % 7", "no state carried", "`memory`"),
        ("first = {}", "first.setdefault(card, view.turn)", "no state carried", "`memory`"),
        ("import random\nown = random.Random(1)", "own.random()", "no state carried", "`memory`"),
        ("CHECK_BOUNDS = False", "(card + 1) * 2**61 * 3", "compiled and", "0 --interpret"),
    ],
)
def test_each_breach_fails_its_own_check(top, score, check, advice):
    plugin(f"{top}\ndef discard(view, card):\n    return {score}")
    outcome = onirim("check mine.py -n 50 --seed 1 --json")
    found = json.loads(outcome.out)
    *earlier, last = found["checks"]
    assert (outcome.status, found["passed"], last["passed"]) == (1, False, False)
    assert all(row["passed"] for row in earlier)
    assert last["check"].startswith(check)
    assert advice in last["detail"]
    assert "onirim replay mine.py --seed 1 --game" in outcome.err


def test_a_notebook_function_with_state_fails():
    seen = []

    def discard(view, card):
        seen.append(card)
        return len(seen) % 7

    table = sim.check(sim.strategy("basic", discard=discard), games=20, seed=1)
    assert not table.passed.all()
    assert "`memory`" in table.detail.iloc[-1]


@pytest.mark.slow
def test_check_plays_under_the_rules_given_and_says_what_runs_as_python():
    plugin("RANKS = [3, 2, 1, 0, 0]\ndef discard(view, card): return RANKS[view.cards_in_hand - 1]")
    passed = onirim("check mine.py -n 20 --seed 4")
    assert (passed.status, passed.out.count("  ok  ")) == (0, 4)
    assert "seed 4" in passed.out
    assert "only as plain Python" in passed.out
    failed = onirim("check mine.py -n 20 --seed 4 --set hand_size=6")
    assert (failed.status, failed.out.count("FAILED")) == (1, 1)
    assert "--set hand_size=6" in failed.err
