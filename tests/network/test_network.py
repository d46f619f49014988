"""The value network: its gradient, `train`, the weights file, and `learned`."""

import io
import json
import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest

import sim
import strategies.learned
from sim.compiler.lanes import LANES
from sim.game.box import BASE_SLOTS
from sim.game.features.base import describe
from sim.game.features.blocks import Features
from sim.game.outcome import WON
from sim.network import weights as stored
from sim.network.model import FEATURES
from sim.network.training import luck, upkeep
from sim.network.training import trainer as training
from sim.network.training.learning import TRACE_DECAY
from sim.network.training.trainer import STEP_GAMES, Trainer
from sim.network.weights import untrained
from tests.support import FIXTURES
from tests.support.command import csvs, onirim, refusal
from tests.support.plugins import games, player, plugin

FILES = [Path(strategies.learned.__file__).with_name(name) for name in strategies.learned.WEIGHTS]
SHIPPED, SOLO = FILES[:2]
EASY = {"doors_per_colour": 1, "nightmares": 4, "suns": 6, "moons": 4, "keys": 2}
TINY = "train -n 256 --units 32 --test-games 64 --seed 1"


def log_odds(vectors, units, groups):
    """The network again, as plain matrices in double precision."""
    first, second, last = np.split(vectors, np.cumsum([FEATURES * units // LANES, units]))
    *colours, whole = (first.reshape(FEATURES, units)[active].sum(axis=0) for active in groups)
    pooled = np.maximum(np.array(colours) + whole, 0).sum(axis=0)
    return np.maximum(pooled @ second + last[0], 0) @ last[1] + last[2].sum()


def one_by_one(tasks):
    return [task() for task in tasks]


def test_the_gradient_matches_finite_differences():
    units, random = 2 * LANES, np.random.default_rng(1)
    weights = untrained(sim.Rules(**EASY), units, seed=1)
    weights.vectors[:] += random.normal(0, 0.02, weights.vectors.shape)  # the biases too
    trainer = Trainer(weights, seed=1, games=64, is_new=True)
    learner = trainer._learners[0]
    learner.games, learner.episode.exploration, learner.least_error, learner.luck.rate = 1, 0, 0, 0
    trainer._play(one_by_one, 0)
    steps = learner.episode.steps[: learner.episode.size]
    path = [[list(group.active)[: group.size] for group in one.features.groups] for one in steps]
    assert len(path) > 5

    def forecasts(vectors):
        return np.array([log_odds(vectors, units, groups) for groups in path])

    vectors = weights.vectors.astype(float)
    later = target = learner.base_actor.driver.game.table.door_count / 4  # at first, Doors count
    errors = []
    for step in reversed(steps):
        target = later + (TRACE_DECAY if len(step.drawn) else 1) * (target - later)
        errors.insert(0, (step.estimate - target) * (0 < step.estimate < 1))
        later = step.estimate
    targets = 1 / (1 + np.exp(-forecasts(vectors))) - errors

    def cross_entropy(vectors):
        odds = forecasts(vectors)
        return (np.logaddexp(0, odds) - np.array(targets) * odds).sum()

    second, end = FEATURES * 2, len(vectors)
    layers = [(0, second), (second, end - 3), *((row, row + 1) for row in range(end - 3, end))]
    for low, high in layers * 3:
        way = np.zeros_like(vectors)
        way[low:high] = random.normal(size=(high - low, LANES))
        slope = (cross_entropy(vectors + 1e-8 * way) - cross_entropy(vectors - 1e-8 * way)) / 2e-8
        assert abs(slope) > 1e-3
        assert (trainer._adam.gradients[0] * way).sum() == pytest.approx(slope, rel=1e-3, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["base", "oniverse+glyphs"])
def test_the_luck_of_a_draw_averages_zero_whatever_the_model(rules):
    weights = sim.strategy("learned").policies["play"].weights(sim.rules(rules))
    trainer = Trainer(weights, 1, 400 * STEP_GAMES, sim.rules(rules))
    del trainer._learners[1:]
    (learner,), totals = trainer._learners, []
    learner.games, learner.luck.rate = 1, 0
    trainer._luck[0][:] = np.random.default_rng(1).normal(0, 1, LANES)
    for game in range(120):
        trainer._play(one_by_one, game)
        steps = learner.episode.steps[: learner.episode.size]
        for step in (one for one in steps if len(one.drawn)):
            for card in step.drawn:  # learning has taken them out
                step.unseen[card] += 1
            step.estimate = 0.5
            totals.append(luck.luck_in(learner.luck, step, 0))
    assert abs(np.mean(totals)) < 3 * np.std(totals) / len(totals) ** 0.5 > 0


def test_upkeep_changes_no_estimate():
    weights, random = stored.load(SOLO), np.random.default_rng(1)
    weights.first_layer[:, :3] = weights.second_layer[:, :2] = 0
    weights.arrays["output_layer"][0, :2] = 0
    weights.first_layer[:, 5] *= 8
    weights.second_layer[5] /= 8
    activity = random.uniform(1, 100, (weights.units // LANES + 2, LANES)).astype(np.float32)
    activity[0, :3] = activity[-2, :2] = 0
    positions = [[random.integers(2000, size=5) for _ in range(5)] for _ in range(20)]
    before = [log_odds(weights.vectors, weights.units, groups) for groups in positions]
    upkeep.replace_dead_units(weights, activity, random)
    assert weights.first_layer[:, :3].any(axis=0).all()
    upkeep.shrink_large_units(weights)
    upkeep.sort_units(weights, activity)
    after = [log_odds(weights.vectors, weights.units, groups) for groups in positions]
    assert after == pytest.approx(before, abs=1e-3)
    assert weights.fits_integers


def test_training_on_with_more_units_begins_with_the_strength_of_its_start():
    options = {"units": 192, "test_games": 300, "seed": 1, "progress": False}
    result = sim.train(start="learned", games=64, **options)
    (wider,) = result.strategy.networks
    assert wider.units == 192
    assert "--units 192" in wider.history["command"]
    assert result.summary.win_rate[0] > 0.9
    assert not np.allclose(wider.first_layer[:, :64], wider.first_layer[:, 128:], atol=0.01)


def test_it_learns_an_easy_variant_and_run_takes_the_result(monkeypatch):
    options = {"units": 32, "test_games": 1000, "seed": 1, "rules": EASY, "progress": False}
    result = sim.train(games=20_000, out="mine", **options)
    beginner = sim.train(games=64, **options).summary
    assert result.summary.ci_low[0] > beginner.ci_high[0] + 0.3
    assert result.learning.win_rate.iloc[-5:].mean() > result.learning.win_rate.iloc[:5].mean()
    assert np.ptp(np.diff(result.learning.games, prepend=0)) <= STEP_GAMES
    assert {"learning.png", "calibration.png"} <= {path.name for path in Path("mine").iterdir()}
    bands = result.calibration
    assert np.average((bands.forecast - bands.win_rate).abs(), weights=bands.positions) < 0.1

    monkeypatch.chdir(Path("mine"))
    again = sim.run("learned.toml", games=1000, seed=1, rules=EASY).summary
    assert again.wins[0] == result.summary.wins[0]
    assert again.tuned_for_other_rules[0] == ""


@pytest.mark.slow
def test_the_stored_command_makes_the_same_network_on_any_workers():
    found = onirim(f"{TINY} --set nightmares=3 --workers 1 --out one --json").json
    assert (found["training_games"], found["recipe"]) == (256, "one/learned.toml")
    first = stored.load(Path("one/weights.npz"))
    command = shlex.join(shlex.split(first.history["command"])[1:])
    assert onirim(f"{command} --test-games 64 --workers 3 --out three").status == 0
    assert stored.load(Path("three/weights.npz")).digest == first.digest
    assert csvs("one") == csvs("three")


def test_training_on_from_learned_leaves_learned_alone():
    before = games("learned", count=3)
    result = sim.train(start="learned", games=640, test_games=1, rules=EASY, seed=1)
    (trained,), shipped = result.strategy.networks, stored.load(SOLO)
    later, earlier = (one.arrays["output_layer"] for one in (trained, shipped))
    assert 0 < np.abs(later - earlier).max() < 0.01  # the first layer's units are sorted anew
    assert trained.history["started_from"] == shipped.history
    assert games("learned", count=3) == before


def test_training_on_with_more_nightmares_keeps_the_players_strength():
    options = {"rules": {"nightmares": 12}, "seed": 1, "progress": False}
    result = sim.train(start="learned", games=3000, test_games=600, **options)
    start = sim.run("learned", games=600, **options).summary
    assert result.summary.ci_high[0] > start.win_rate[0] > 0.65
    assert list(result.summary.strategy) == ["trained"]
    assert result.pairs.both[0] + result.pairs.only_b[0] == start.wins[0]
    assert "Against its start" in str(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "floor"),
    [
        ({"doors_per_colour": 3, "nightmares": 5}, 0.2),
        ({"keys": 4, "nightmares": 14}, 0.75),
        ({"moons": 8}, 0.92),
    ],
    ids=str,
)
def test_training_on_begins_with_sense_in_counts_that_the_start_never_saw(rules, floor):
    result = sim.train(start="learned", games=640, test_games=1, seed=1, rules=rules)
    assert result.learning.win_rate.mean() > floor


@pytest.mark.slow
def test_a_clearly_weaker_network_is_not_handed_back(monkeypatch):
    monkeypatch.setattr(training, "ONWARD_RATE", 3000)
    options = {"rules": {"nightmares": 12}, "seed": 1, "progress": False}
    result = sim.train(start="learned", games=128, test_games=200, out="mine", **options)
    start = sim.run("learned", games=200, **options).summary
    assert result.summary.wins.tolist() == start.wins.tolist()
    assert result.pairs.ci_high[0] < 0
    assert stored.load(Path("mine/weights.npz")).digest == stored.load(SOLO).digest
    assert games(result.strategy, nightmares=12) == games("learned", nightmares=12)
    bands = result.calibration
    assert np.average(bands.win_rate, weights=bands.positions) == pytest.approx(0.75, abs=0.1)
    assert result.to_json()["kept_start"]
    assert "the result is the starting network, unchanged" in str(sim.load("mine"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --units 40", "multiple of 32"),
        ("train --start basic", "basic holds no network"),
        ("train --start learned --units 64", "cannot be made narrower"),
        ("train --expert-every 12", "a power of two"),
        ("train -n 0", "number of games"),
        ("train --mix boxx", "did you mean 'box'"),
        ("run learned:weights=missing.npz", "cannot read the weights missing.npz"),
        (f"run basic:weights={SHIPPED}", "no policy that takes weights"),
    ],
)
def test_bad_input(command, cause):
    assert cause in refusal(command)


@pytest.mark.parametrize("rules", ["base", "all", "coop+book-hard", "incubus", {"nightmares": 20}])
def test_learned_says_when_the_rules_are_beyond_its_training(rules):
    learned = sim.strategy("learned")
    assert not learned.tuned_elsewhere(sim.rules(rules))
    assert not learned.networks.must_adapt(sim.rules(rules))
    assert learned.networks.must_adapt(sim.rules(rules, nightmares=21))


def test_the_shipped_weights_are_small_and_say_what_made_them():
    assert sum(file.stat().st_size for file in FILES) < 8_500_000  # the package has 10 MB
    for history in (stored.load(file).history for file in FILES):
        assert history["command"].startswith("onirim train ")
        assert f"--seed {history['seed']}" in history["command"]


@pytest.mark.slow
def test_training_learns_an_expansion():
    rules = sim.rules("towers", **EASY)
    result = sim.train(games=24000, units=32, test_games=300, seed=1, rules=rules, progress=False)
    assert result.pairs.ci_low[0] > 0.8


@pytest.mark.slow
def test_a_sweep_adapts_a_network_to_each_cell():
    options = {"retune": True, "generations": 1, "games": 20, "seed": 1, "out": "swept"}
    result = sim.sweep({"nightmares": [22, 23]}, strategies="learned", **options)
    assert set(result.sweep.tuned_for_other_rules) == {""}
    for cell, wins in zip(result.retrained.itertuples(), result.sweep.wins, strict=True):
        rules = stored.load(Path("swept", cell.weights)).rules
        again = sim.run(f"learned:weights=swept/{cell.weights}", games=20, seed=1, rules=rules)
        assert (str(rules), again.summary.wins[0]) == (cell.rules, wins)


def test_a_plugin_can_name_the_shipped_network():
    plugin("""
        WEIGHTS = "learned"
        def discard(view, card, network):
            return network.log_odds(view.after(card))
    """)
    assert games("mine.py") == games("basic:discard=learned")


def test_whole_numbers_rate_a_position_as_the_floats_do():
    weights, game = stored.load(FILES[-1]), sim.Game("all", seed=1)
    for _ in range(60):
        features, view = Features.new(), game.view
        describe(view, 0, features)
        groups = [list(group.active)[: group.size] for group in features.groups]
        exact = log_odds(weights.vectors.astype(float), weights.units, groups)
        assert weights.network(True).log_odds(view) == pytest.approx(exact, abs=0.03)
        game.step(game.suggest("learned"))


def rewritten(change=lambda arrays: {}, **about):
    shipped = io.BytesIO(stored.load(SHIPPED).to_bytes())
    arrays = dict(np.load(shipped))
    facts = json.dumps(json.loads(str(arrays.pop("about"))) | about)
    kept = {name: one for name, one in (arrays | change(arrays)).items() if one is not None}
    np.savez("other.npz", about=facts, **kept)


class Trap:
    def __reduce__(self):
        return Path("unpickled").touch, ()


DAMAGE = {
    "cut short": (lambda: Path("other.npz").write_bytes(SHIPPED.read_bytes()[:9000]), "zip"),
    "a row missing": (lambda: rewritten(lambda old: {"hand": old["hand"][:, 1:]}), "damaged"),
    "a layer missing": (lambda: rewritten(lambda old: {"second_layer": None}), "damaged"),
    "not numbers": (lambda: rewritten(lambda old: {"run": old["run"] * np.nan}), "damaged"),
    "no units": (lambda: rewritten(units=0), "it has 0 units"),
    "too large": (
        lambda: rewritten(lambda old: {"output_layer": old["output_layer"] + np.float64(1e300)}),
        "the limit",
    ),
    "a newer block": (lambda: rewritten(lambda old: {"novelty": old["run"]}), "'novelty'"),
    "newer": (lambda: rewritten(format_version=stored.FORMAT_VERSION + 1), "upgrade onirim-sim"),
    "a pickle": (lambda: Path("other.npz").write_bytes(pickle.dumps(Trap())), "zip"),
    "a pickle inside": (lambda: rewritten(lambda _: {"hand": np.array([Trap()])}), "pickle"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", DAMAGE)
def test_a_bad_weights_file_is_refused(kind):
    damage, cause = DAMAGE[kind]
    damage()
    message = refusal("run learned:weights=other.npz")
    assert "cannot read the weights other.npz" in message
    assert cause in message
    assert not Path("unpickled").exists()


@pytest.mark.parametrize(
    ("first", "lift", "second", "last"),
    [(64, 0, 1 / 64, 1), (1, 0, 64, 1 / 64), (1, 12, 1, 1 / 16)],
    ids=["first layer", "second layer", "sum over the colours"],
)
def test_weights_beyond_16_bits_rate_positions_rightly(first, lift, second, last):
    weights = stored.load(SHIPPED)
    weights.first_layer[:] *= first
    weights.arrays["keys_left"][:, 0] += lift
    weights.second_layer[:] *= second
    weights.vectors[-2] *= last
    game = sim.Game(seed=1)
    for _ in range(20):
        features, view = Features.new(), game.view
        describe(view, 0, features)
        groups = [list(group.active)[: group.size] for group in features.groups]
        exact = log_odds(weights.vectors.astype(float), weights.units, groups)
        assert weights.network(True).log_odds(view) == pytest.approx(exact, abs=0.03)
        game.step(game.suggest("learned"))


def test_an_overconfident_network_still_takes_its_wins():
    rewritten(lambda old: {"output_layer": old["output_layer"] * [[1], [4096], [4096]]})
    # Foresight goes by how doubtful a game is, which this changes.
    assert games("learned:weights=other.npz,foresight=false") == games("learned:foresight=false")


@pytest.mark.slow
def test_a_network_that_lacks_a_block_plays_and_training_adds_the_block(monkeypatch):
    monkeypatch.setattr(training, "ONWARD_RATE", 0.015)  # to move a stored weight in few games
    rewritten(lambda old: {"keys_left": None})
    lacking = "learned:weights=other.npz"
    assert 0.8 < sim.run(lacking, games=300, seed=1).summary.win_rate[0] < 0.99
    sim.train(start=lacking, games=6400, test_games=1, seed=1, out="mine")
    assert "keys_left" in np.load("mine/weights.npz")


# Games won of the first 2,000 of seed 1, by the release that could last write each file.
RELEASED_WINS = {FIXTURES / "weights-1.npz": 1875, FIXTURES / "weights-2.npz": 1200}
RELEASED_WINS |= {FIXTURES / f"weights-{version}.npz": 1641 for version in (3, 4, 5)}


@pytest.mark.parametrize("file", RELEASED_WINS, ids=lambda file: file.stem)
def test_released_weights_play_as_strongly_as_they_did(file):
    rules = stored.load(file).rules
    as_then = f"learned:weights={file},foresight=false"
    wins = sim.run(as_then, games=2000, seed=1, rules=rules).summary.wins[0]
    assert wins == pytest.approx(RELEASED_WINS[file], abs=20)


def test_weights_survive_their_file():
    weights = untrained(sim.Rules(**EASY), LANES, seed=1)
    Path("mine.npz").write_bytes(weights.to_bytes())
    assert stored.load(Path("mine.npz")).digest == weights.digest


@pytest.mark.parametrize("slot", BASE_SLOTS)
def test_each_slot_of_learned_mixes_with_other_policies(slot):
    def wins(strategy):
        its_player = player(strategy)
        assert its_player.is_compiled
        return (its_player.play(1, range(400)).outcomes["ending"] == WON).sum()

    assert games(f"basic:{slot}=learned") not in (games("basic"), games("learned"))
    assert wins(f"basic:{slot}=learned") > wins(f"basic:{slot}=random")
