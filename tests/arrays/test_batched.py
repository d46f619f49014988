"""Policies that are marked `@batched`."""

from pathlib import Path

import numpy as np
import pytest

import sim
from sim.policy import BASE_SLOTS, EXPANSION_SLOTS, batched, picks, policy
from tests.support.command import onirim

SOURCE = """
import numpy as np
from sim.policy import Parameters, batched, parameter

class Params(Parameters):
    sign: int = parameter(1, -1, 1)

@batched
def discard(observations, masks, params: Params):
    scores = params.sign * observations["deck"][:, :63]
    return np.where(masks, scores, -99).argmax(axis=1)
"""
TWIN = "def discard(view, card):\n    return view.deck[card]\n"
REMEMBERING = """
from sim.policy import Memory

class Notes(Memory):
    calls: int = 0

def play(view, card, memory: Notes, rng):
    memory.calls += 1
    return (card != 62) + rng.random() * (memory.calls % 3)
"""


def most_in_deck(size):
    @batched(size=size)
    def discard(observations, masks):
        assert len(masks) <= size
        return np.where(masks, observations["deck"][:, :63], -99).argmax(axis=1)

    return discard


def tables(strategy, games=150, **options):
    run = sim.run(strategy, games=games, seed=1, per_game=True, **options)
    return [table.drop(columns="strategy").to_csv() for table in (run.games, run.nightmares)]


@pytest.fixture(autouse=True)
def _files():
    for name, text in (("mine", SOURCE), ("twin", TWIN), ("notes", REMEMBERING)):
        Path(f"{name}.py").write_text(text)


@pytest.mark.parametrize(
    ("base", "rules"),
    [
        ("expert", "base"),
        ("learned", "base"),
        ("expert:play=notes.py", "base"),
        ("random", "all+coop+promos"),
    ],
)
def test_it_plays_the_games_of_its_compiled_twin_in_batches_of_any_size(base, rules):
    expected = tables(sim.strategy(base, discard="twin.py"), rules=rules)
    for size in (1, 7, 4096):
        assert tables(sim.strategy(base, discard=most_in_deck(size)), rules=rules) == expected


def test_a_replay_shows_the_game_of_the_run_even_beside_a_network_with_a_plan():
    mine = sim.strategy("fallible", discard=most_in_deck(64))
    run = sim.run(mine, games=30, seed=1, rules="coop", per_game=True).games
    ends = sim.replay(mine, seed=1, game="0..29", rules="coop").query("event == 'end'")
    assert (list(ends.turns), list(ends.doors)) == (list(run.turns), list(run.doors))


def test_the_doors_by_turn_are_counted_once():
    found, expected = (
        sim.runner.player.Player(sim.strategy(one), sim.rules()).play(1, range(200)).tally
        for one in ("mine.py", "twin.py")
    )
    assert (found == expected).all()


def test_its_rows_are_the_recorded_ones_and_so_show_no_hidden_card():
    rules, rows = sim.rules("oniverse+coop", open_hands=False), []

    def first_legal(observations, masks):
        rows.extend(np.hstack([*observations.values(), masks]).tolist())
        return masks.argmax(axis=1)

    mine = sim.strategy("first-fit", discard=batched(first_legal))
    sim.run(mine, games=20, seed=1, rules=rules)
    asked, recording = sorted(rows), sim.record(mine, games=20, seed=1, rules=rules)
    recorded = np.hstack([*recording.observations.values(), recording.masks])
    assert asked
    assert {tuple(row) for row in asked} <= {tuple(row) for row in recorded.tolist()}
    assert not recording.observations["partner_hand"].any()


def test_two_of_them_and_one_in_every_slot():
    @batched(flat=True)
    @policy(*BASE_SLOTS)
    def first_legal(observations, masks):
        assert observations.dtype == np.float32
        return masks.argmax(axis=1)

    @picks
    @policy(*BASE_SLOTS)
    def twin(view):
        return sim.policy.first(view.choices)

    both = sim.strategy(first_legal, discard="mine.py")
    assert tables(both) == tables(sim.strategy(twin, discard="twin.py"))
    assert set(EXPANSION_SLOTS) < set(both.policies)


@pytest.mark.parametrize(
    "command",
    [
        "check mine.py -n 30",
        "compare mine.py --baseline expert --explain -n 20",
        "compare mine.py --vary sign=-1,1 -n 20",
        "sweep nightmares=8,9 --strategy mine.py -n 20",
        "advise --seed 1 --turn 3 --strategy mine.py -n 10",
        "replay mine.py --review --seed 1",
    ],
)
def test_each_verb_takes_it(command):
    assert onirim(command).status == 0


def test_its_parameters_count():
    assert tables("mine.py") == tables("twin.py") != tables("mine.py:sign=-1")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            "np.where(observations['turn'][:, 0] == 9, 40, masks.argmax(axis=1))",
            "turn 9.*picked 40",
        ),
        ("masks", r"bool of shape \(\d+, 63\)"),
        ("masks.argmax(axis=1) * 1.0", "float64"),
        ("np.full(len(masks), 10**6)", "picked 1000000"),
        ("None", "returned None"),
        ("observations['nope']", "line 5: KeyError"),
    ],
)
def test_a_bad_answer_stops_the_job_and_names_the_game(answer, message):
    head = "import numpy as np\nfrom sim.policy import batched\n@batched\n"
    Path("bad.py").write_text(f"{head}def discard(observations, masks):\n    return {answer}\n")
    with pytest.raises(sim.PolicyError, match=rf"failed in game \d+, .*{message}") as caught:
        sim.run("bad.py", games=100, seed=1)
    again = onirim(str(caught.value).rpartition("onirim ")[2])
    assert again.status == 1


def test_a_wrong_signature_is_refused():
    with pytest.raises(
        sim.InputError, match=r"must take \(observations, masks\), then any of params"
    ):
        sim.strategy("expert", discard=batched(lambda observations, masks, rng: 0))
