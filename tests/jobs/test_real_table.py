"""`play --real`, and what the coach adds at any table: why, the piles, habits and --against."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

import sim
from sim.coach import menu
from sim.coach.questions import moves_from
from sim.coach.saved_game import SavedGame
from sim.game.box import DECISIONS
from sim.game.cards import KEYS, is_in
from tests.support import ROOT
from tests.support.command import onirim, refusal
from tests.support.snapshots import every_card, of_table

HAND = "rs rm rk gs blk"


def typed(*lines, real=True, **options):
    """Type some lines at the prompt, and return the game with all that was shown."""
    shown, answers = [], iter([*lines, "quit"])
    played = sim.play(real=real, show=shown.append, ask=lambda _: next(answers), **options)
    return played, "\n".join(shown)


def moves(played):
    return json.loads(played.file.read_text("utf-8"))["moves"]


@pytest.mark.parametrize(
    "rules", ["base", "glyphs+towers", "coop+dreamcatchers", "incubus-apprentice"]
)
def test_naming_the_cards_of_a_seeded_game_gives_that_game(rules):
    for number in range(4):
        dealt, real = (
            sim.Game(rules, seed=1, game=number),
            sim.Game._at_real_table(sim.rules(rules)),
        )
        choices = []
        while not dealt.over:
            choices.append(dealt.suggest("expert"))
            dealt.step(choices[-1])
        shown = [
            [one["card"]]
            if one["event"] == "draw"
            else one.get("seen") or one.get("revealed") or []
            for one in dealt.events
        ]
        cards, choices = iter([card for some in shown for card in some]), iter(choices)
        while not real.over:
            real.step(next(choices if real.slot else cards))
        assert [one | {"game": number} for one in real.events] == dealt.events


@pytest.mark.parametrize("rules", ["all", pytest.param("all+coop+promos", marks=pytest.mark.slow)])
def test_any_card_that_is_offered_can_show_and_the_game_is_reviewed(rules):
    dice, asked, its_rules = (
        random.Random(1),
        set(),
        sim.rules(rules, happy_dreams=12, nightmares=12),
    )
    for number in range(10):
        saved, cards = SavedGame([sim.Game._at_real_table(its_rules)]), None
        while not (game := saved.game).over:
            asked.add(DECISIONS[game.view.decision].name)
            move = dice.choice(moves_from(game.view))
            if game.slot and game.slot != "tower":  # which may hold a Tower in the air
                now = every_card(of_table(game.view))
                assert now == (cards := cards or now)
            if game.slot == "happy_dream":
                move = moves_from(game.view)[-1]
            saved.make(menu.Entry(move, (move,)))
        Path(f"{number}.json").write_bytes(saved.to_bytes())
    assert {"goal shown", "premonition shown", "denizen found", "card on top"} <= asked
    totals = onirim("replay 0.json 1.json --review --json").events[-1]
    assert (totals["finished"], totals["dealt"]) == (2, 0)


def test_a_turn_is_one_line_or_two():
    together, _ = typed(HAND, "p rs gm", "p rm, green moon")
    apart, _ = typed("red sun", "rm rk", "gs", "blue key", "p rs", "gm", "play red moon", "GM")
    assert moves(together) == moves(apart)
    assert moves(apart)[5:] == [
        "play red sun",
        "draw green moon",
        "play red moon",
        "draw green moon",
    ]
    assert together.game.view.turn == 3


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["rk rk rk rk"], "all three red Keys are out (3 in hand)"),
        (["rd rd rd"], "both red Doors are out (2 in Limbo)"),
        (["rg"], "this game has no red Glyph"),
        (["red"], "is no card"),
        ([HAND, "p rs gm gs"], "no card is due now"),
        ([HAND, "d rk n gm gm gs gs", "n", "gm gm", "bls"], "known to be the green Moon"),
    ],
)
def test_a_card_that_cannot_be_is_refused_with_the_reason(lines, reason):
    played, shown = typed(*lines)
    assert reason in shown
    assert not played.game.over


def test_a_known_card_may_be_typed_confirmed_or_left_out():
    prophecy = HAND, "d rk n gm bls gs brs", "n", "gm bls gs"
    games = [typed(*prophecy, *rest)[0] for rest in (["gm", "p rs"], ["", "p rs"], ["p rs"])]
    assert moves(games[0]) == moves(games[1]) == moves(games[2])
    assert moves(games[0])[-2:] == ["draw green moon", "play red sun"]


def test_it_says_when_to_shuffle():
    _, shown = typed("rs n rm rk gs blk", "p rs gm", "p rm gm", "p rk")
    told = re.findall(r"SHUFFLE (\w+)", shown)
    assert told == ["the", "Limbo", "the"]


def test_undo_takes_back_lines_and_a_corrected_card_is_no_help():
    played, shown = typed("rs rm rk gs", "blm", "undo", "blk", "p rs gm", "p rm gm", "undo 2")
    assert moves(played) == moves(typed(HAND)[0])
    assert "Took back: play red sun, green moon, play red moon, green moon." in shown
    assert json.loads(played.file.read_text("utf-8"))["help"]["undos"] == 2


def test_a_real_game_goes_on_from_its_file_and_has_no_hidden_order():
    first, _ = typed(HAND, "d blk rs")
    assert "Unfinished" in onirim(f"replay {first.file} --review").out
    assert "waits for a card" in refusal(f"advise {first.file}")
    again, shown = typed("n gs gs bls", "hint", file=first.file, real=False)
    assert "For the Prophecy, type the next card from the top (1 so far)" in shown
    assert re.search(r"discard nightmare +[\d.]+% +best", shown)
    assert again.game.slot == "prophecy"
    assert "drop --seed" in refusal("play --real --seed 1")


@pytest.mark.parametrize("version", [1, 2])
def test_the_saved_games_of_each_version_open(version):
    shutil.copy(ROOT / "tests" / "fixtures" / f"saved-game-{version}.json", "game.json")
    stored = json.loads(Path("game.json").read_text("utf-8"))
    played, _ = typed(file="game.json", real=False)
    assert stored["format_version"] == version
    assert played.game.over
    assert played.review.facts["real"] == (version == 2)


def test_deck_and_discards_show_the_counts_and_the_known_order():
    _, shown = typed(HAND, "d rk n gm bls gs brs", "n", "gm bls gs", "gm", "deck", "discards")
    assert re.search(r"holds 69 cards:\n +Suns +Moons +Keys +Doors\n +red +8 +3 +2 +2\n", shown)
    assert "nightmare ×9\nOn top, next card first: blue sun, green sun, brown sun" in shown
    assert re.search(r"holds 2 cards:\n.*\n +red +0 +0 +1 +0\n(.*\n){3}  nightmare ×1", shown)


def test_why_measures_what_separates_two_choices():
    start = "rs rm rs gs blm", "p rs gm", "p rm brs"
    _, shown = typed(*start, "p gs", "why", coach=True)
    soon = "after 'play red sun' a Door comes within three turns in 100% of games, "
    soon += r"against (\d+)% after 'play green sun'"
    assert 0 < int(re.search(soon, " ".join(shown.split()))[1]) < 90
    assert "after 'discard brown sun'" in " ".join(typed(*start, "hint", "why d brs")[1].split())


def saved_with_habit(number, habit):
    """Save a game of `learned`, except where the habit names another move."""
    saved, times = SavedGame([sim.Game(seed=3, game=number)]), 0
    while not (game := saved.game).over:
        legal = moves_from(game.view)
        own = game.suggest("learned")
        if game.slot == "play" and repr(own) == "pass":
            later = game.copy()
            later.step(own)
            text = f"discard {later.suggest('learned')!r}" if later.slot == "discard" else "discard"
            move = next(one for one in legal if str(one).startswith(text))
        else:
            move = next(one for one in legal if one.choice == own)
        planted = next((one for one in legal if habit(one)), move)
        times += not habit(move) and planted is not move
        move = move if habit(move) else planted
        saved.make(menu.Entry(move, (move,)))
    Path(f"{number}.json").write_bytes(saved.to_bytes())
    return times


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "words"),
    [
        (lambda move: str(move).startswith("pay") and is_in(move.choice, KEYS), "pays with a Key"),
        (
            lambda move: re.match(r"discard \w+ key", str(move)) and not len(move.view.seen),
            "discards a Key",
        ),
    ],
)
def test_a_planted_habit_comes_first(habit, words):
    times = sum(saved_with_habit(number, habit) for number in range(12))
    files = " ".join(f"{number}.json" for number in range(12))
    *summaries, totals = (
        one
        for one in onirim(f"replay {files} --review --json").events
        if one["event"] in ("summary", "totals")
    )
    first = totals["habits"][0]
    assert first["situation"].startswith(words)
    assert times / 3 < first["count"] <= times
    assert first["cost"] > 0.6 * -sum(one["skill"] for one in summaries)
    assert first["example"]["best"] != first["example"]["choice"]
    assert all("roll-outs of each" in one["errors"][0]["why"] for one in summaries if one["errors"])


def test_against_shows_where_a_strategy_parts_from_a_saved_game():
    saved_with_habit(0, lambda move: False)
    assert "same choices throughout" in onirim("replay 0.json --against learned").out
    row = onirim("replay 0.json --against basic --json").json
    seeded = onirim("replay learned --against basic --seed 3 --json").json
    assert all(row[name] == seeded[name] for name in ("turn", "a_choice", "b_choice", "b_won"))
    played, _ = typed("rs rm rs gs blm", "p rs gm", "p rm brs", "p gs")
    row = onirim(f"replay {played.file} --against learned --json").json
    assert (row["b_won"], row["roll_outs"]) == (None, 1000)
    assert row["b_wins"] > 0.8
