"""The network as a judge: of lost games, and of the positions that a weak player reaches."""

from pathlib import Path

import pytest

import sim
from sim.experiments.train.job import _Expert
from sim.network import weights as stored
from sim.network.model import DOOMED_CHANCE
from sim.network.training.trainer import STEP_GAMES, Trainer
from sim.policy import PROPHECY_DISCARD, is_location
from sim.policy.expansions import LOST_DREAM
from tests.support.command import onirim


def prophecies_with_a_lost_dream(rules):
    for number in range(40):
        game = sim.Game(rules, seed=1, game=number)
        while not game.over:
            if game.view.decision == PROPHECY_DISCARD and LOST_DREAM in game.choices:
                yield game
                break
            game.step(game.suggest("expert"))


def test_discarding_a_lost_dream_is_rated_as_a_lost_game():
    rules, rated = sim.rules("dreamcatchers"), 0
    network = sim.strategy("learned").policies["play"].weights(rules).network(True)
    for game in prophecies_with_a_lost_dream(rules):
        assert network.win_chance(game.view.after(LOST_DREAM)) < DOOMED_CHANCE
        for card in filter(is_location, game.choices):
            assert network.win_chance(game.view.after(card)) > DOOMED_CHANCE
            rated += 1
    assert rated >= 5


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["base", "glyphs"])
def test_the_weak_player_plays_a_quarter_of_the_games_and_its_wins_are_not_the_networks(preset):
    rules = sim.rules(preset)
    trainer = Trainer(stored.untrained(rules, 32, 1), 1, 10 * STEP_GAMES, rules)
    trainer.seat(_Expert(), 4)
    counted = sum(trainer.step(lambda tasks: [task() for task in tasks]) for _ in range(10))
    games, wins, _ = trainer.forecasts().sum(axis=0)
    assert counted < 5
    assert 0.15 < wins / games < 0.3  # expert wins some four in five


@pytest.mark.slow
def test_training_with_expert_is_recorded_and_the_same_on_any_workers():
    tiny = "train -n 256 --test-games 64 --seed 1 --set nightmares=3 --start learned"
    for options in "--expert-every 8 --workers 1 --out a", "--expert-every 8 --out b", "--out c":
        assert onirim(f"{tiny} {options}").status == 0
    one, other, alone = (stored.load(Path(name, "weights.npz")) for name in "abc")
    assert one.digest == other.digest != alone.digest
    assert "--expert-every 8" in one.history["command"]
