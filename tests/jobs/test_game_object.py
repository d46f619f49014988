"""`sim.Game`."""

import copy
import pickle
import random

import pytest

import sim
from sim.policy import PASS, each
from tests.support.command import onirim
from tests.support.plugins import plugin

COUNTING = """
    class Notes(Memory):
        calls: int
    def discard(view, card, memory: Notes):
        memory.calls += 1
        return (card * memory.calls) % 7
"""


def finish(game, strategy="basic"):
    while not game.over:
        game.step(game.suggest(strategy))
    return game.events


def begun(rules="base", steps=25):
    game = sim.Game(rules, seed=3, game=2)
    for _ in range(steps):
        game.step(game.suggest("basic"))
    return game


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["base", "all+coop"])
@pytest.mark.parametrize("strategy", ["expert", "random", "mine.py"])
def test_following_a_strategy_gives_its_replay(strategy, rules):
    plugin(COUNTING)
    for number in range(5):
        game = sim.Game(rules, seed=1, game=number)
        replay = onirim(f"replay {strategy} --rules {rules} --seed 1 --game {number} --json").events
        assert finish(game, strategy) == replay
        assert (game.won, game.slot, game.choices) == (replay[-1]["won"], None, [])


def test_every_stop_is_a_real_choice_in_its_slot():
    rng, slots = random.Random(1), set()
    for number in range(40):
        game = sim.Game(seed=1, game=number, rules={"prophecy_size": 3})
        while not game.over:
            assert game.choices == list(each(game.view.choices))
            assert len(game.choices) > 1
            slots.add(game.slot)
            game.step(rng.choice(game.choices))
    assert slots == set(sim.policy.BASE_SLOTS)


@pytest.mark.parametrize("choice", [40, -1, 99, None, 1.0, "nightmare", "", [1]])
def test_an_illegal_choice_changes_nothing(choice):
    game = sim.Game(seed=1)
    before = pickle.dumps(game), repr(game)
    with pytest.raises(sim.InputError, match=r"choose from: 1 \(red moon\)"):
        game.step(choice)
    assert (pickle.dumps(game), repr(game)) == before


def test_a_choice_may_be_named_and_prints_as_its_name():
    game = sim.Game(seed=1)
    assert repr(game.choices) == "[red moon, red key, green sun, brown sun, pass]"
    assert game.choices[-1] == PASS
    assert "Choices (play): red moon, red key" in repr(game)
    game.step("Red-Moon")
    assert [event["card"] for event in game.events if event["event"] == "play"] == ["red moon"]


def test_a_finished_game_takes_no_more_choices():
    finish(game := sim.Game(seed=1))
    assert "lost (deck ran out" in repr(game)
    for act in (lambda: game.step(PASS), lambda: game.suggest("basic")):
        with pytest.raises(sim.InputError, match="the game is over"):
            act()
    assert game.resample(1).events == game.events


@pytest.mark.parametrize("rules", ["base", "all"])
@pytest.mark.parametrize(
    "twin_of", [sim.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_twin_is_independent_and_has_the_same_hidden_cards(twin_of, rules):
    game = begun(rules).resample(5)
    twin, so_far = twin_of(game), game.events
    ending = finish(twin)
    assert game.events == so_far
    assert finish(game) == ending


def test_a_resample_keeps_the_past_and_deals_the_future_by_its_seed():
    game = begun()
    twins = [game.resample(seed) for seed in (1, 1, 2)]
    assert {repr(twin) for twin in twins} == {repr(game)}
    assert all(twin.events == game.events for twin in twins)
    first, again, other = map(finish, twins)
    assert first == again != other != finish(game)


def test_a_game_may_be_resampled_without_end():
    game = begun()
    for seed in range(1000):
        game = game.resample(seed)
    assert finish(game) == finish(begun().resample(999))
