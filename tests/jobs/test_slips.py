"""`history`, `fix` and `redo`, and what is said of a card that is not held."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

import sim
from sim.coach import menu, real_table, saved_game, slips
from sim.coach.saved_game import SavedGame
from tests.jobs.test_real_table import HAND, moves, typed
from tests.support import FIXTURES
from tests.support.command import PROGRAM, refusal

TURNS = "p rs gm", "p gm brs", "d gs bls", "d bls blm"


def stored(played):
    return json.loads(played.file.read_text("utf-8"))


def reopened(played, *lines):
    return typed(*lines, file=played.file, real=False)


def test_history_numbers_the_lines_that_were_taken_also_in_a_later_sitting():
    played, _ = typed(HAND, "nonsense", "1 gm gs gs", "deck", "p gm")
    shown = reopened(played, "history")[1]
    rows = re.findall(r"^ +(\d+) +(\d*) +(\S.*?)  +(\S.*)", shown.partition("Taken as")[2], re.M)
    assert rows[0][:3] == ("1", "", HAND)
    assert rows[1:] == [
        ("2", "1", "1 gm", "play red sun, draw green moon"),
        ("3", "2", "p gm", "play green moon"),
    ]


def test_a_fix_gives_the_game_that_was_meant_and_is_no_help():
    played, _ = typed("rs rm rk gs brk", *TURNS)
    fixed, shown = reopened(played, f"fix 1 {HAND}")
    assert stored(fixed) == stored(typed(HAND, *TURNS)[0])
    assert "Kept the 4 lines" in shown


def test_a_choice_that_was_typed_as_a_number_keeps_its_meaning():
    before = moves(typed(HAND, "4 gm")[0])
    played, _ = typed(HAND, "4 gm", "fix 1 rs rs rk gs blk")
    assert moves(played)[5:] == before[5:] != moves(typed("rs rs rk gs blk", "4 gm")[0])[5:]


def test_a_fix_of_a_choice_counts_as_an_undo():
    assert stored(typed(HAND, *TURNS, "fix 2 d rs gm")[0])["help"]["undos"] == 1


@pytest.mark.parametrize(
    ("mending", "meant"),
    [
        (["fix 2 p rs gm", "redo"], TURNS),
        (["fix 3 p rm brs"], ["p rs brm", "p rm brs", *TURNS[2:]]),
        (["fix 3 -"], ["p rs brm", *TURNS[2:]]),
        (["p rm gm", "d rk", "undo", "d blk", "undo", "redo 1", "undo", "d brm brm", "redo"],
         ["p rs brm", "p rm gm", "d brm brm", "p gm brs"]),
    ],
)  # fmt: skip
def test_lines_that_a_fix_sets_aside_come_back(mending, meant):
    played, shown = typed(HAND, *TURNS, "fix 2 p rs brm")
    assert "there is no green Moon in your hand" in " ".join(shown.split())
    assert len(moves(played)) == 7
    again, shown = reopened(played, "history", *mending)
    assert re.search(r"5 +aside +d bls blm", shown)
    assert moves(again) == moves(typed(HAND, *meant)[0])


def test_a_question_that_a_fix_brings_up_can_be_answered_in_its_line():
    lines = "p rs gd gm", "p gm bls"
    played, shown = typed(HAND, *lines, "fix 1 rs rm gk gs blk", "fix 2 p rs gd yes gm gs")
    assert "Lines 2 to 3 are set aside" in " ".join(shown.split())
    assert (played.game.view.door_count, moves(played)[-1]) == (1, "draw blue sun")
    assert "set_aside" not in stored(played)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("fix", "as in 'fix 4 p rs gm'"),
        ("fix 2", "as in 'fix 4 p rs gm'"),
        ("fix hand rs", "as in 'fix 4 p rs gm'"),
        ("fix 0 rs", "there is no line 0"),
        ("fix 6 rs", "there is no line 6"),
        ("fix 2 p rs gm gm", "no card is due"),
        ("fix 1 rk rk rk rk", "all three red Keys are out"),
        ("redo", "nothing to put back"),
    ],
)
def test_a_command_that_is_refused_changes_nothing(command, reason):
    played, shown = typed(HAND, *TURNS, command)
    assert reason in shown
    assert stored(played) == stored(typed(HAND, *TURNS)[0])


def test_a_fix_may_not_end_the_game_before_its_last_line():
    doors = "rd rd bld bld gd gd brd"
    spent = {"hand": "rs rm brk gs blk", "doors": doors, "discards": "2rk 2blk 2gk brk"}
    played, shown = typed(*TURNS, "fix 1 p rs brd yes", **spent)
    assert "would then end with line 1" in shown
    assert len(moves(played)) == 8


@pytest.mark.parametrize("options", [{"real": True}, {"real": False, "seed": 1}])
def test_redo_puts_back_what_undo_took_also_in_a_later_sitting(options):
    lines = (HAND, *TURNS) if options["real"] else "11111"
    whole = moves(typed(*lines, **options)[0])
    played, _ = typed(*lines, "undo", "undo 3", **options)
    assert moves(reopened(played, "redo")[0]) == moves(typed(*lines[:4], **options)[0])
    assert moves(reopened(played, "redo")[0]) == whole
    assert "nothing to put back" in reopened(played, "undo", "2", "redo")[1]


def test_redo_tells_what_it_put_back_and_keeps_what_does_not_fit():
    played, shown = typed(HAND, *TURNS, "undo 3", "fix 1 rs rm rk gk blk", "redo", "d gk")
    assert "Put back: play green moon, draw brown sun.\nLine 4 (discard green sun" in shown
    assert [line["typed"] for line in stored(played)["set_aside"][0]] == list(TURNS[2:])


def test_a_dealt_game_has_no_fix():
    assert "here, use undo" in typed("1", "fix 1 2", real=False, seed=1)[1]


@pytest.mark.parametrize("rules", ["base", "all+coop"])
def test_any_game_is_put_back_move_for_move(rules):
    dice, saved = random.Random(1), SavedGame([sim.Game._at_real_table(sim.rules(rules))])
    while not (game := saved.game).over and len(saved.moves) < 120:
        cards = [] if game.slot else real_table.possible(game)
        saved.make(dice.choice([menu.Entry(one, (one,)) for one in cards] or menu.entries(game)))
        saved.end_line("")
    before = saved.recorded, saved.lines.copy()
    slips.undo(saved, 1000)
    assert not saved.moves
    slips.redo(saved, None)
    assert (saved.recorded, saved.lines) == before


@pytest.mark.parametrize("lines", [["p brm gs"], ["discard brown moon"], ["d rm n", "pay gk"]])
def test_a_card_that_is_not_held_brings_the_hand_with_its_lines(lines):
    shown = typed(HAND, "p rs gm", *lines)[1].partition("Sorry")[2]
    assert re.match(r", there is no (brown Moon|green Key) in your hand", shown)
    assert re.search(r"blue key +line 1\n.*\n +green moon +line 2\n.*fix N", shown)


def test_a_card_that_cannot_show_points_to_fix():
    assert "fix N" in typed("rk rk rk rk")[1].partition("Sorry")[2]


def test_history_keeps_the_secrets_of_a_closed_hand():
    game = sim.rules("coop", open_hands=False)
    played, _ = typed(*"1" * 12, real=False, seed=1, rules=game)
    saved = saved_game.load(played.file)
    while not len(saved.game.view.seen):
        entries = menu.entries(saved.game)
        keys = [one for one in entries if re.match(r"discard \w+ key", one.move.label)]
        saved.make((keys or entries)[0])
        saved.end_line("")
    player = saved.game.view.player
    while saved.game.view.player == player:
        saved.make(menu.entries(saved.game)[0])
        saved.end_line("")
    assert "(hidden)" in slips.history(saved)


def test_a_file_without_lines_or_with_edited_moves_has_a_line_for_each_other_move():
    played, _ = typed(HAND, *TURNS)
    table = stored(played)
    table["moves"][-1] = "draw red sun"
    played.file.write_text(json.dumps(table))
    assert [line.typed for line in saved_game.load(played.file).lines] == [HAND, *TURNS[:3], "", ""]
    old = saved_game.load(FIXTURES / "saved-game-1.json")
    assert [line.moves for line in old.lines] == [(move,) for move in old.moves]


@pytest.mark.parametrize(
    "edit", [{"lines": ["p rs"]}, {"undone": [[{"moves": [1]}]]}, {"set_aside": [{"typed": ""}]}]
)
def test_lines_of_the_wrong_shape_are_refused(edit):
    played, _ = typed(HAND)
    played.file.write_text(json.dumps(stored(played) | edit))
    assert f"{next(iter(edit))} must list lines" in refusal(f"play {played.file}")


@pytest.mark.slow
def test_a_terminal_has_line_editing_and_history():
    pytest.importorskip("readline")
    ours, theirs = pytest.importorskip("pty").openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm", "INPUTRC": os.devnull}
    with subprocess.Popen([PROGRAM, "play", "--real"], env=environment, **streams) as process:
        os.close(theirs)
        for keys in (b"s\x01g\r", b"\x1b[A\r", b"quit\r"):  # Ctrl-A, and the up arrow
            shown = b""
            while not shown.endswith(b"> "):
                shown += os.read(ours, 4096)
            os.write(ours, keys)
        assert process.wait(60) == 0
    os.close(ours)
    assert json.loads(Path("game-1.json").read_text())["moves"] == ["draw green sun"] * 2
