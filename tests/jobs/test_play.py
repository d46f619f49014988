"""`play`, its saved games, and their reviews."""

import io
import json
import os
import re
import shutil
import stat
from pathlib import Path

import pytest

import sim
from sim.coach import saved_game
from sim.coach.review_text import BLUNDER_COST
from tests.support import FIXTURES
from tests.support.command import fresh_process, onirim, refusal

SAVED = FIXTURES / "saved-game-1.json"


@pytest.fixture
def typing(monkeypatch):
    def play(line, *answers):
        typed = "".join(f"{answer}\n" for answer in answers).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        return onirim(f"play {line}")

    return play


def stored(file="game-1.json"):
    return json.loads(Path(file).read_text())


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["base", "coop --set open_hands=false", "all+coop", "incubus"])
def test_the_first_choice_each_time_plays_a_whole_game_and_ends_in_a_review(rules, typing):
    found = typing(f"--seed 1 --rules {rules} --json", *"1" * 3000)
    review = found.json["review"]
    assert found.json["over"]
    assert "\x1b" not in found.err
    assert review["start"] + review["luck"] + review["skill"] == pytest.approx(
        int(found.json["won"])
    )
    assert sum(review["cost_by_kind"].values()) == pytest.approx(-review["skill"])
    assert sum(review["grades"].values()) == len(review["errors"]) > 0
    assert Path(review["plot"]).read_bytes().startswith(b"\x89PNG")
    assert onirim("replay game-1.json --json").events[-1] == review["end"]


def test_following_the_hints_leaves_no_mistake():
    shown, asked = [], iter(["hint", None] * 500)

    def ask(prompt):
        return next(asked) or shown[-1].splitlines()[1].split()[0]

    played = sim.play(seed=1, show=shown.append, ask=ask)
    facts = played.review.facts
    assert facts["grades"]["blunder"] == facts["grades"]["mistake"] == 0
    assert facts["skill"] > -0.05
    assert stored()["help"]["hints"] == len(stored()["moves"])


def test_names_numbers_nonsense_and_undo(typing):
    card = sim.Game(seed=1).choices[0].word
    out = typing(
        "--seed 1", "undo", "99", "purple", card, f"D {card.upper()}", "undo", "1", "quit"
    ).out
    assert out.count("Sorry") == 3
    assert f"that could be 'play {card}' or 'discard {card}'" in out
    assert f"Took back: discard {card}" in out
    assert (stored()["moves"], stored()["help"]["undos"]) == ([f"play {card}"], 1)
    assert "onirim play game-1.json" in out


def test_a_game_goes_on_where_it_was_left(typing):
    typing("--seed 2 --save whole.json", *"121212")
    typing("--seed 2 --save parts.json", *"121")
    typing("parts.json", *"212")
    assert stored("parts.json") == stored("whole.json")
    assert len(stored("parts.json")["moves"]) == 6


def test_ctrl_c_loses_nothing():
    answers = ["1", "1"]

    def ask(prompt):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    with pytest.raises(KeyboardInterrupt, match="onirim play game-1"):
        sim.play(seed=1, show=len, ask=ask)
    assert len(stored()["moves"]) == 2


def test_no_file_is_overwritten_unasked(typing):
    Path("game-1.json").write_text("mine")
    assert "game-2.json" in typing("--seed 1").out
    assert "exists already" in typing("--seed 1 --save game-1.json").err
    assert Path("game-1.json").read_text() == "mine"


def answering(answers, *file, **options):
    shown, left = [], iter(answers)
    sim.play(*file, ask=lambda prompt: next(left), show=shown.append, **options)
    return "\n".join(shown)


@pytest.mark.parametrize(("answer", "moves"), [("hint", 0), ("2", 1)])
def test_two_windows_keep_the_moves_of_both(answer, moves):
    def older_window():
        answering([*"1" * 10, "quit"], "game.json")
        yield from (answer, "quit")

    out = answering(older_window(), save="game.json", seed=1)
    assert len(stored("game.json")["moves"]) == 10
    assert len(stored("game-2.json")["moves"]) == moves
    assert "This game goes on in game-2.json" in out


def with_small_files(line, size, typed=""):
    resource = pytest.importorskip("resource")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return fresh_process(line, input=typed, preexec_fn=limit)


@pytest.mark.slow
def test_a_failed_save_names_the_file_and_leaves_nothing_in_the_way(typing):
    typing("--seed 1 --save warm.json")  # fills the compile cache
    failed = with_small_files("play --seed 1 --save mine.json", 10)
    assert failed.status != 0
    assert "mine.json" in failed.err
    assert [path.name for path in Path().iterdir()] == ["warm.json"]


@pytest.mark.slow
def test_a_plot_that_cannot_be_written_is_named_and_not_left_cut_off():
    shutil.copy(SAVED, "mine.json")
    review = with_small_files("replay mine.json --review", 2000)
    assert "mine.png" in review.err
    assert "Skill" in review.out
    assert [path.name for path in Path().iterdir()] == ["mine.json"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_saving_keeps_the_files_permissions(typing):
    typing("--seed 1")
    Path("game-1.json").chmod(0o640)
    typing("game-1.json", "1")
    assert (len(stored()["moves"]), stat.S_IMODE(Path("game-1.json").stat().st_mode)) == (1, 0o640)


def test_a_link_to_itself_is_refused():
    Path("loop.json").symlink_to("loop.json")
    assert "loop.json" in refusal("play --save loop.json")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["crossroads", "towers", "book", "all+coop", "incubus"])
def test_a_turn_has_one_prompt_and_whatever_it_lists_can_be_typed(rules):
    shown, prompts = [], []

    def answers():
        for step in range(25):
            prompt = shown[-1]
            prompts.append(prompt)
            listed = re.findall(r"(?:^| )\d+  (\S.*?)(?=  |$)", prompt.split("Choose")[-1], re.M)
            for label in listed:
                yield from (label, "undo")
                assert shown[-1] == prompt
            yield listed[step % len(listed)]
        yield "quit"

    typed = answers()
    sim.play(seed=2, rules=rules, ask=lambda prompt: next(typed), show=shown.append)
    assert not [text for text in shown if text.startswith("Sorry")]
    actions = [prompt for prompt in prompts if re.search("Choose what to (do|play)", prompt)]
    assert actions
    assert all("discard" in prompt.split("Choose")[-1] for prompt in actions)
    assert not [prompt for prompt in actions if "pass" in prompt.split("Choose")[-1]]


def test_the_coach_speaks_after_a_costly_choice_and_the_record_says_so(typing):
    out = typing("--seed 1 --coach", *"1" * 25).out
    assert 0 < out.count("Coach:") == stored()["help"]["coached"] < 25


def test_a_closed_hand_is_not_told_to_the_partner(typing):
    out = typing("--seed 1 --rules coop --set open_hands=false", *"1" * 20).out
    assert "draws a hidden card" in out
    assert "Partner's cards" not in out


def test_a_stored_game_plays_to_the_same_end():
    end = sim.replay(SAVED).iloc[-1]
    assert (end.event, end.won, end.turns) == ("end", True, 25)


@pytest.mark.slow
def test_the_worst_blunder_has_roll_outs_and_can_be_advised_on(typing):
    errors = typing("--seed 3 --json", *"1" * 500).json["review"]["errors"]
    blunders = [error for error in errors if error["grade"] == "blunder"]
    assert blunders
    for error in blunders:
        assert error["cost"] >= BLUNDER_COST
        assert error["cost_low"] > 0
    assert errors[0]["roll_outs"] > 0
    worst = onirim("replay game-1.json --review").out.split("See the first: onirim ")[1]
    advice = onirim(f"{worst.splitlines()[0]} -n 2 --json").json
    assert {errors[0]["choice"], errors[0]["best"]} <= {row["choice"] for row in advice["choices"]}


@pytest.mark.slow
def test_several_games_give_totals(typing):
    reviews = [typing(f"--seed {seed} --json", *"1" * 500).json["review"] for seed in (1, 2)]
    totals = onirim("replay game-1.json game-2.json --review --json").events[-1]
    assert totals["skill"] == pytest.approx((reviews[0]["skill"] + reviews[1]["skill"]) / 2)
    for table in (sim.review, sim.replay):
        assert table(["game-1.json", "game-2.json"]).file.nunique() == 2
    assert "habits" in onirim("replay game-1.json game-2.json --review").out


def test_totals_count_a_game_once_however_often_it_is_named():
    shutil.copy(SAVED, "mine.json")
    shutil.copy(SAVED, "copy.json")
    *_, summary, totals = onirim("replay mine.json ./mine.json copy.json --review --json").events
    assert (totals["games"], totals["grades"]) == (1, summary["grades"])


def test_unfinished_games_have_no_result_in_the_totals(typing):
    typing("--seed 1")
    typing("--seed 5")
    line = "replay game-1.json game-2.json --review"
    assert onirim(f"{line} --json").events[-1]["result"] is None
    assert "Result" not in onirim(line).out.split("Totals")[1]


def test_a_huge_move_is_refused_in_a_short_line():
    Path("mine.json").write_text(json.dumps(stored(SAVED) | {"moves": ["red sun " * 100_000]}))
    assert len(refusal("replay mine.json")) < 500


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(encoding):
    Path("mine.json").write_text(SAVED.read_text(), encoding, newline="\r\n")
    assert saved_game.load(Path("mine.json")).moves == stored(SAVED)["moves"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda game: game["moves"].insert(2, "play red door"), "move 3 ('play red door') is not"),
        (lambda game: game["moves"].append("play red sun"), "comes after the end"),
        (lambda game: game.update(format_version=4), "upgrade onirim-sim"),
        (lambda game: game.update(moves="all"), "moves must be a list"),
        (lambda game: game.update(rules={"nightmare": 3}), "did you mean 'nightmares'"),
        (lambda game: game.pop("seed"), "no saved game"),
    ],
)
def test_an_edited_file_is_refused_and_left_alone(edit, cause):
    edit(game := stored(shutil.copy(SAVED, "mine.json")))
    Path("mine.json").write_text(json.dumps(game))
    for line in ("play mine.json", "replay mine.json", "advise mine.json --turn 1"):
        assert cause in refusal(line)
    assert stored("mine.json") == game
