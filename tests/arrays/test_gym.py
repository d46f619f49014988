"""The Gymnasium environment."""

import importlib
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import sim
from sim.policy import NIGHTMARE


@pytest.mark.parametrize("rules", ["base", "all+coop", {"coop": True, "open_hands": False}])
def test_it_passes_gymnasiums_check_and_stays_within_its_spaces(rules):
    env = gymnasium.make("sim.gym:Onirim-v0", rules=rules)
    with warnings.catch_warnings(action="error"):
        check_env(env.unwrapped)
    env.action_space.seed(1)
    for seed in range(3):
        (observation, info), is_over = env.reset(seed=seed), False
        while not is_over:
            action = env.action_space.sample(info["action_mask"])
            observation, _, is_over, is_cut, info = env.step(action)
            assert observation in env.observation_space
            assert (is_cut, info["was_masked"]) == (False, False)


def test_episodes_are_the_games_of_the_seed_and_a_win_is_the_only_reward():
    env, rewards = gymnasium.make("sim.gym:Onirim-v0"), []
    for seed in (1, *[None] * 7):
        env.reset(seed=seed)
        rewards.append(0)
        while not env.unwrapped.game.over:
            rewards[-1] += env.step(env.unwrapped.game.suggest("basic"))[1]
    assert rewards == list(sim.run("basic", games=8, seed=1, per_game=True).games.won)
    assert 0 < sum(rewards) < 8


def deals(env, count=3):
    """The observations that begin the next few episodes."""
    return [{key: list(row) for key, row in env.reset()[0].items()} for _ in range(count)]


def test_an_assigned_generator_alone_decides_the_deals():
    fresh, used = (gymnasium.make("sim.gym:Onirim-v0") for _ in range(2))
    used.reset(seed=1, options={"game": 4})
    fresh.np_random, used.np_random = np.random.default_rng(5), np.random.default_rng(5)
    start = used.np_random.bit_generator.state
    first, second, third = expected = deals(fresh)
    assert first != second != third
    assert deals(used) == expected
    used.np_random.bit_generator.state = start
    assert deals(used) == expected
    used.np_random = np.random.default_rng(6)
    assert deals(used) != expected
    used.reset(seed=1)
    assert repr(used.unwrapped.game) == repr(sim.Game(seed=1))


def test_the_seed_that_gymnasium_chose_replays_an_unseeded_run():
    env, other = (gymnasium.make("sim.gym:Onirim-v0") for _ in range(2))
    env.reset()
    first, later = repr(env.unwrapped.game), deals(env)
    assert env.unwrapped.game.game == len(later)
    other.reset()
    assert other.unwrapped.game.seed != env.unwrapped.game.seed
    for replay in (env, other):
        replay.reset(seed=env.np_random_seed)
        assert (repr(replay.unwrapped.game), deals(replay)) == (first, later)


def test_action_masks_are_the_legal_choices_as_booleans():
    env = gymnasium.make("sim.gym:Onirim-v0", rules="all")
    action_masks = env.get_wrapper_attr("action_masks")  # as sb3-contrib finds it
    _, info = env.reset(seed=1)
    game = env.unwrapped.game
    while not game.over:
        mask = action_masks()
        assert (mask.dtype, mask.shape) == (bool, (env.action_space.n,))
        assert list(np.flatnonzero(mask)) == game.choices
        assert list(mask) == list(info["action_mask"])
        info = env.step(game.choices[0])[-1]
    assert not action_masks().any()


@pytest.mark.parametrize("rules", ["base", "towers", "coop", "all", "all+coop"])
def test_observation_keys_are_identifiers(rules):
    keys = gymnasium.make("sim.gym:Onirim-v0", rules=rules).observation_space.keys()
    assert all(key.isidentifier() for key in keys)
    assert ("partner_hand" in keys) == (rules != "base")


def test_a_masked_action_changes_nothing():
    env = gymnasium.make("sim.gym:Onirim-v0", render_mode="ansi")
    env.reset(seed=1, options={"game": 4})
    before = env.render()
    _, reward, is_over, _, info = env.step(NIGHTMARE)
    assert (reward, is_over, info["was_masked"], env.render()) == (0, False, True, before)
    assert before == repr(sim.Game(seed=1, game=4))


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "sim.gym", raising=False)
    with pytest.raises(ImportError, match=r"pip install '\.\[gym\]'"):
        importlib.import_module("sim.gym")
