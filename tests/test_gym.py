"""The Gymnasium environment."""

import importlib
import sys
import warnings

import gymnasium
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
