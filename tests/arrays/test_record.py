"""`sim.record`, and `replay --record`."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest

import sim
from tests.support import FIXTURES
from tests.support.command import onirim, refusal


@pytest.mark.parametrize("rules", ["base", sim.rules("all+coop+promos", open_hands=False)])
def test_its_rows_are_what_the_environment_shows_along_the_strategys_games(rules):
    recording = sim.record("expert", games=70, seed=1, rules=rules)
    run = sim.run("expert", games=70, seed=1, rules=rules, per_game=True).games
    assert list(recording.won) == list(run.won.to_numpy(bool)[recording.game])
    env = gymnasium.make("sim.gym:Onirim-v0", rules=rules)
    for number in (0, 1, 69):
        (observation, info), is_over = env.reset(seed=1, options={"game": number}), False
        for row in np.flatnonzero(recording.game == number):
            assert all(
                (recording.observations[key][row] == observation[key]).all() for key in observation
            )
            assert (recording.masks[row] == info["action_mask"]).all()
            observation, _, is_over, _, info = env.step(recording.choices[row])
        assert is_over
        assert env.unwrapped.game.view.turn == run.turns[number]


@pytest.mark.parametrize("flat", [False, True])
def test_a_file_holds_the_same(flat):
    outcome = onirim(f"replay basic --seed 1 --game 0..299 --record a.npy{' --flat' * flat}")
    rows, expected = np.load("a.npy"), sim.record("basic", games=300, seed=1, flat=flat)
    assert f"{len(expected):,} decisions" in outcome.out
    for name in ("masks", "choices", "game", "won"):
        assert (rows[name] == getattr(expected, name)).all()
    if flat:
        assert (rows["observations"] == expected.observations).all()
    else:
        assert all(
            (rows["observations"][key] == one).all() for key, one in expected.observations.items()
        )


def test_a_stored_recording_opens():
    stored = np.load(FIXTURES / "recording-1.npy")
    fresh = sim.record("first-fit", game=[3], seed=1, rules={"nightmares": 30})
    assert set(stored["format_version"]) == {1}
    assert (stored["choices"] == fresh.choices).all()
    assert (stored["observations"]["deck"] == fresh.observations["deck"]).all()


def test_no_file_is_replaced_or_left_half_written():
    Path("a.npy").write_text("mine")
    assert "exists already" in refusal("replay basic --seed 1 --record a.npy")
    assert "ends in .npy" in refusal("replay basic --seed 1 --record a.csv")
    Path("bad.py").write_text("def discard(view, card):\n    return 1 // (view.turn - 30)\n")
    assert onirim("replay bad.py --seed 1 --game 0..99 --record b.npy --interpret").status == 1
    assert sorted(path.name for path in Path().glob("*npy*")) == ["a.npy"]
    assert not list(Path().glob(".*"))


def test_too_many_games_for_memory_are_refused(monkeypatch):
    monkeypatch.setattr("sim.coach.record.MOST_BYTES", 10**6)
    with pytest.raises(sim.InputError, match="out= for a file"):
        sim.record("basic", games="1M", seed=1)


def test_the_table_of_many_games_holds_the_events_of_each():
    games = [5, 3, *range(100, 160)]
    table = sim.replay("random", seed=1, game=games, rules="all+coop+promos")
    listed = ", ".join(map(str, games))
    events = onirim(
        f"replay random --seed 1 --game '{listed}' --rules all+coop+promos --json"
    ).events
    rows = [row.dropna().to_dict() for _, row in table.iloc[::7].iterrows()]
    assert len(table) == len(events)
    assert rows == [{k: v for k, v in one.items() if v is not None} for one in events[::7]]
