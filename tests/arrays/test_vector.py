"""The vector environment, and the observations that all the array interfaces share."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import sim
from sim.policy import NIGHTMARE, name
from tests.cards.samples import HEADER, written
from tests.support import EXAMPLE_CARDS

ID = "sim.gym:Onirim-v0"
LASTING = [EXAMPLE_CARDS / f"{one}.py" for one in ("lantern", "pawn", "stars")]
RULE_SETS = {
    "base": {},
    "closed": {"rules": sim.rules("all+coop", open_hands=False)},
    "lasting": {"rules": "mirrors", "cards": LASTING},
}


def any_legal(masks, dice):
    return (masks * (1 + dice.random(masks.shape))).argmax(axis=-1)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("rules", "flat"), [("base", False), ("closed", False), ("lasting", True)])
def test_it_is_gymnasiums_own_vector_of_single_environments(rules, flat, mode):
    options = {"flat": flat, "max_episode_steps": 70, **RULE_SETS[rules]}
    native = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode
    assert native.observation_space == singles.observation_space
    dice, endings = np.random.default_rng(1), 0
    found, expected = native.reset(seed=5), singles.reset(seed=5)
    for _ in range(250):
        assert data_equivalence(found[:-1], expected[:-1], exact=True)
        assert found[0] in native.observation_space
        for key in ("action_mask", "slot", "was_masked"):
            is_given = expected[-1][f"_{key}"]
            assert (found[-1][key] == expected[-1][key])[is_given].all()
        assert data_equivalence(found[-1].get("final_obs"), expected[-1].get("final_obs"))
        is_done = found[2] | found[3] if len(found) > 2 else np.zeros(3, bool)
        endings += is_done.sum()
        if mode == AutoresetMode.DISABLED and is_done.any():
            found, expected = (
                env.reset(options={"reset_mask": is_done}) for env in (native, singles)
            )
            continue
        actions = np.where(dice.random(3) < 0.03, NIGHTMARE, any_legal(native.action_masks(), dice))
        found, expected = native.step(actions), singles.step(actions)
    assert endings >= 6


def test_a_win_is_rewarded_once_and_the_info_names_the_game():
    env = gymnasium.make_vec(ID, 8, rules={"nightmares": 0, "series_length": 2})
    _, info = env.reset(seed=[3] * 8, options={"game": 2})
    outcomes = {}
    for _ in range(200):
        _, rewards, is_over, _, info = env.step(info["action_mask"].argmax(axis=1))
        assert not rewards[~is_over].any()
        outcomes |= dict(zip(info["game"][is_over], rewards[is_over], strict=True))
    assert set(info["seed"]) == {3}
    for number, reward in outcomes.items():
        game = sim.Game(env.rules, seed=3, game=int(number))
        while not game.over:
            game.step(game.choices[0])
        assert reward == game.won
    assert min(outcomes) == 2
    assert any(outcomes.values())


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_raw_observation_is_the_view(rules):
    env, dice = gymnasium.make(ID, **RULE_SETS[rules]).unwrapped, np.random.default_rng(2)
    observation, _ = env.reset(seed=1)
    assert sum(map(len, observation.values())) == 661 or rules != "base"
    while not env.game.over:
        view = env.game.view
        for key, row in observation.items():
            owner, field = view, key
            for prefix in ("partner_", "side_"):
                if field.startswith(prefix):
                    owner, field = getattr(owner, prefix[:-1]), field.removeprefix(prefix)
            if field.startswith("catchers_") and field != "catchers_left":
                owner, field = view.catchers[int(field[9])], field[11:]
            value = getattr(owner, field)
            if key in ("held", "goals_met", "premonitions", "completed"):
                assert sum(int(flag) << place for place, flag in enumerate(row)) == value
            else:
                items = [value] if isinstance(value, int) else list(value)
                assert list(row) == items + [-1] * (len(row) - len(items)), key
        observation, *_ = env.step(any_legal(env.action_masks(), dice))


def test_each_place_of_the_flat_observation_means_what_its_name_says():
    env = gymnasium.make(ID, flat=True).unwrapped
    observation, _ = env.reset(seed=4)
    deck, seen_top = env.game.rules.deck, False
    while not env.game.over:
        view, places = env.game.view, dict(zip(env.places, observation, strict=True))
        for card, copies in deck.items():
            assert places[f"deck: {name(card)}"] == pytest.approx(view.deck[card] / copies)
            assert places.get(f"hand: {name(card)}", 0) == view.hand[card] / 2
            assert places[f"seen: {name(card)}"] == list(view.seen).count(card) / 2
            assert places[f"top 2: {name(card)}"] == (list(view.top)[1:2] == [card])
        assert places["decision: discard"] == (env.game.slot == "discard")
        assert places["deck_size"] == pytest.approx(view.deck_size / 76)
        seen_top |= len(view.top) > 1
        observation, *_ = env.step(env.game.suggest("random"))
    assert seen_top
    assert len(set(env.places)) == len(observation) < 200


@pytest.mark.parametrize("rules", ["all+coop", "incubus", "promos", "mirrors-hard"])
def test_a_flat_observation_has_names_and_a_small_scale_under_any_rules(rules):
    recording = sim.record("random", games=20, seed=1, rules=rules, flat=True)
    assert len(set(recording.places)) == recording.observations.shape[1]
    assert 0 <= recording.observations.min() < recording.observations.max() <= 4


def test_a_copy_of_the_single_environment_goes_its_own_way():
    env = gymnasium.make(ID).unwrapped
    _, info = env.reset(seed=1)
    twin, action = copy.deepcopy(env), info["action_mask"].argmax()
    assert data_equivalence(env.step(action), twin.step(action))


def test_misuse_is_refused():
    env = gymnasium.make_vec(ID, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    env.reset(seed=1)
    for actions in ([0], [0.5, 1.0], None):
        with pytest.raises(sim.InputError, match="2 integers"):
            env.step(actions)
    assert env.step([-1, 10**9])[-1]["was_masked"].all()


def test_a_card_that_fails_names_its_game():
    cards = written(f"{HEADER}@dream(copies=9)\ndef moth(effect):\n    effect.look_at_top(-1)\n")
    env = gymnasium.make_vec(ID, 4, cards=cards)

    def play():
        _, info = env.reset(seed=1)
        for _ in range(50):
            info = env.step(info["action_mask"].argmax(axis=1))[-1]

    with pytest.raises(sim.PolicyError, match=r"moth failed in game 0 of seed [1-4]"):
        play()
