"""Games that begin in a typed position, and a `Game` that is opened from a file or advised on."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import sim
from sim.game import formatting
from tests.jobs.test_real_table import HAND, moves, typed
from tests.support import FIXTURES
from tests.support.command import onirim, refusal

JOINED = FIXTURES / "saved-game-3-joined.json"
QUICK = {"strategy": "expert", "games": 20, "progress": False}
AT_ACTION = {"hand": HAND, "labyrinth": "gm rs rm", "discards": "gs n", "top": "gm n", "turn": 9}
AT_NIGHTMARE = {"hand": "rk blm gs", "labyrinth": "rs", "run": 2, "limbo": "gd", "drawn": "n"}
AT_DOOR = {"hand": "rk blm gs brs", "drawn": "rd"}
IN_PROPHECY = {"hand": "rk blm gs brs", "discards": "rk gk", "seen": "n rd 2rs blk"}
POSITIONS = [AT_ACTION, AT_NIGHTMARE, AT_DOOR, IN_PROPHECY]


@pytest.mark.parametrize("position", POSITIONS)
def test_every_way_to_a_typed_position_gives_the_same_advice(position):
    played, _ = typed(**position)
    expected = sim.advise(**position, **QUICK, seed=1)
    for game in (sim.Game(**position, seed=5), played.game, sim.Game.load(played.file)):
        advice = sim.advise(pickle.loads(pickle.dumps(game)), **QUICK, seed=1)
        assert isinstance(game, sim.Game)
        assert advice.to_json() == expected.to_json()
    assert sim.advise(played_by=played.file, **QUICK).position == expected.position


@pytest.mark.parametrize("position", POSITIONS)
def test_a_typed_game_is_dealt_by_its_seed_and_counts_its_turns_on(position):
    def played(seed):
        game = sim.Game(**position, seed=seed)
        while not game.over:
            game.step(game.suggest("expert"))
        return game.events

    events, view = played(1), sim.Game(**position).view
    assert events == played(1) != played(2)
    assert (events[0]["turn"], events[0]["hand"]) == (view.turn, formatting.position(view)["hand"])
    assert events[-1]["turn"] - events[-2]["turn"] in (0, 1)
    assert (events[0]["event"] == "prophecy") == ("seen" in position)


@pytest.mark.parametrize(
    ("position", "line", "turn", "first"),
    [(AT_ACTION, "d rs gm", 9, "discard red sun"), (IN_PROPHECY, "rd", 1, "discard red door")],
)
def test_a_review_begins_where_the_game_was_joined(position, line, turn, first):
    played, _ = typed(line, **position)
    table = sim.review(played.file)
    assert list(zip(table.turn, table.choice, strict=True)) == [(turn, first)]
    *events, summary = onirim(f"replay {played.file} --review --json").events
    assert (summary["decisions"], events[1]["event"], events[1]["choice"]) == (1, "review", first)


def test_the_stored_joined_game_is_reviewed_and_differs_from_one_with_other_piles():
    table = json.loads(Path(shutil.copy(JOINED, "mine.json")).read_text())
    table["position"]["turn"] += 1
    Path("other.json").write_text(json.dumps(table))
    assert sim.Game.load("mine.json").won
    totals = onirim("replay mine.json other.json --review --json").events[-1]
    assert (totals["games"], totals["wins"]) == (2, 2)
    assert onirim("replay mine.json --against basic --json").json["a_won"]


def test_a_pile_that_was_joined_with_can_be_fixed():
    lines = "p rs gm", "p gm bls"
    played, shown = typed(*lines, "p blk", f"fix hand {HAND}", "fix top -", hand="rs rm rk gs brk")
    meant, _ = typed(*lines, hand=HAND)
    assert "when you joined" in shown
    assert played.file.read_text() == meant.file.read_text()
    again, shown = typed("fix discards 3rk", file=played.file)
    assert "listed too often" in shown
    assert moves(again) == moves(meant)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"--hand '{HAND}'", "add --real"),
        (f"mine.json --real --hand '{HAND}'", "has its own position"),
        (f"--real --hand '{HAND}' --rules towers", "only the solo base game"),
        (f"--real --hand '{HAND}' --deck 60", "leave 71 in the deck"),
        ("--real --turn 5", "--hand has 0"),
    ],
)
def test_a_game_that_cannot_be_joined_leaves_no_file(options, cause):
    assert cause in refusal(f"play {options}")
    assert not list(Path().iterdir())


def test_a_loaded_game_goes_on_as_the_saved_one_and_leaves_the_file_alone():
    played, _ = typed(*"121", real=False, seed=4)
    content, game = played.file.read_bytes(), sim.Game.load(played.file)
    assert (game.events, game.seed) == (played.game.events, 4)
    assert sim.advise(game, **QUICK).choices.equals(
        sim.advise(played_by=played.file, **QUICK).choices
    )
    game.step(game.choices[0])
    assert played.file.read_bytes() == content


def test_a_real_game_asks_for_its_cards_until_it_is_resampled():
    game = sim.Game.load(typed(HAND, "p rs")[0].file)
    assert (game.slot, game.over) == (None, False)
    for refused in (game.suggest, game.resample, lambda: sim.advise(game)):
        with pytest.raises(sim.InputError, match="waits for a card"):
            refused()
    game.step("green moon")
    twin = game.resample(1)
    while not twin.over:
        twin.step(twin.suggest("expert"))
    assert twin.events[-1]["event"] == "end"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sim.Game(hands=HAND), "did you mean 'hand'"),
        (lambda: sim.Game.load(3), "path of a saved game"),
        (lambda: sim.Game.load("none.json"), "cannot read"),
        (lambda: sim.advise(sim.Game(seed=1), turn=3), "its own position"),
        (lambda: sim.advise(sim.Game.load(JOINED)), "is over"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(sim.InputError, match=cause):
        call()
