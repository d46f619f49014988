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


GLYPH = "rg rs rm gs bls", "d rg"
PROPHECY = HAND, "d rk"


@pytest.mark.parametrize(
    ("rules", "lines", "order", "forced", "rest"),
    [
        ("glyphs", [*GLYPH, "n gs brm bls rk"], "n gs brm bls", "rk", "gm p rs"),
        ("glyphs", [*GLYPH, "n gs rk rk rk"], "n gs", "rk 2rk", "gm p rs"),
        ("glyphs", [*GLYPH, "gd rk rk rk gd"], "no gd gd", "rk x3", "gm p rs"),
        ("glyphs", [*GLYPH, "gd gs gs gs gs"], "yes", "4 green suns", "gm p rs"),
        ("base", [*PROPHECY, "n gm bls gs brs"], "n gm bls gs", "brs", "gm p rs"),
        ("base", [*PROPHECY, "n gm bls gs gm"], "n gm bls gs", "gm", "gm p rs"),
        ("base", [*PROPHECY, "gm n bls gs n"], "gm n bls gs", "n", "n blk"),
        ("base", [*PROPHECY, "n gm gm gm gm"], "n", "gm gm gm gm", "p rs"),
        ("premonitions", ["tr tbl tg tbr", HAND, "p rs hd foresee n n n n n gm gs"],
         "5n no gm", "gs", "gm p rm"),
        ("promos", [HAND, "p rs confusion"], "rm rk gs", "blk", "gm gm gm gm brs"),
        ("promos", [HAND, "p rs sphinx r rs n gm bls gs"], "rs n gm bls", "gs", "rs p rm"),
    ],
)  # fmt: skip
def test_the_forced_end_of_an_order_may_be_typed_or_left_out(rules, lines, order, forced, rest):
    endings = (
        [order, rest],
        [f"{order} {forced}", rest],
        [f"{order} {rest}"],
        [f"{order} {forced} {rest}"],
    )
    games = [typed(*lines, *ending, rules=rules) for ending in endings]
    assert not [shown for _, shown in games if "Sorry" in shown]
    assert [moves(played) for played, _ in games] == [moves(games[0][0])] * len(endings)


def test_the_like_of_a_forced_card_is_drawn_on_a_new_line_or_after_it():
    seen = *GLYPH, "n gs brm bls rk"
    for ending in (["n gs brm bls", "rk"], ["n gs brm bls rk rk"]):
        assert moves(typed(*seen, *ending, rules="glyphs")[0])[-1] == "draw red key"


@pytest.mark.parametrize("order", ["n n gs gs", "2n 2 gs", "n x2, 2 green suns"])
def test_copies_in_an_order_are_each_placed(order):
    played, _ = typed(*GLYPH, "n n gs gs rk", order, rules="glyphs")
    assert moves(played)[-4:] == ["put under: nightmare"] * 2 + ["put under: green sun"] * 2


@pytest.mark.parametrize("hand", [HAND, "red sun rm rk gs blk"])
def test_the_last_goal_may_be_typed_or_left_out(hand):
    goals = "r bl g br bl g br"
    games = [typed(line, rules="book")[0] for line in (f"{goals} r {hand}", f"{goals} {hand}")]
    assert moves(games[0]) == moves(games[1])
    assert games[0].game.view.cards_in_hand == 5


def test_copies_of_any_card_can_be_counted():
    played, _ = typed("2rg, blg x2 1 dead end", rules="glyphs+crossroads")
    assert moves(played) == ["draw red glyph"] * 2 + ["draw blue glyph"] * 2 + ["draw dead end"]


@pytest.mark.parametrize(
    ("rules", "lines", "wrong"),
    [
        ("base", [HAND, "p rs rd"], "open gk"),
        ("base", ["rs rm rk rk blk", "p rs rd yes gs n"], "red"),
        ("crossroads", [HAND], "yes"),
        ("book", ["r bl g br bl g br r", HAND, "p rs n hand gs gs gm bls brs"], "bls"),
    ],
)
def test_what_names_no_choice_makes_none(rules, lines, wrong):
    (before, first), (after, then) = (typed(*lines, *more, rules=rules) for more in ([], [wrong]))
    assert moves(after) == moves(before)
    assert (first.count("Sorry"), then.count("Sorry")) == (0, 1)


def test_the_dreamcatchers_deck_is_a_choice_and_the_command_takes_a_slash():
    series = "rs rm rs gs bls", "p rs rd gm", "p rm gm", "p rs"
    played, shown = typed(*series, "/deck", "deck", rules="dreamcatchers")
    assert "For the command, type /deck." in shown
    assert shown.count("The deck holds") == 1
    assert moves(played)[-1] == "door from: deck"


@pytest.mark.parametrize(
    ("rules", "lines", "order"),
    [
        ("base", ["rk rm bls blm gs", "d rk gk n brs brm gm", "brs gk n brm"],
         "On top, next card first: green key, nightmare, brown moon, green moon"),
        ("base", ["rk rk bls blm gs", "d rk gk n brs brm gm", "brs gk n brm", "gk d rk n"],
         "Being looked at: nightmare\nOn top, next card first: brown moon, green moon"),
        ("promos", [HAND, "p rs confusion rm rk gs", "gm gm gm gm brs", "p gm sphinx red blk"],
         "At the bottom, upper card first: red moon, red key, green sun, blue key"),
    ],
)  # fmt: skip
def test_deck_shows_a_known_card_that_waits_to_be_confirmed(rules, lines, order):
    _, shown = typed(*lines, "deck", rules=rules)
    assert "Enter if it is" in shown.rpartition("The deck holds")[0].splitlines()[-1]
    assert f"{order}\n" in shown.rpartition("The deck holds")[2]


def with_denizens(count, *lines):
    return typed("tr tbl tg tbr", *lines, rules=sim.rules("oniverse+premonitions", denizens=count))


SEARCH = HAND, "p rs hd fetch", "cyc cyc mir", "gm gm"


@pytest.mark.parametrize(
    ("count", "lines", "absent", "present"),
    [
        (3, [*SEARCH, "p rm"], "architect", "cyclobot"),
        (3, [*SEARCH, "p rm mir no"], "mirror", "cyclobot"),
        (3, [*SEARCH, "p rm hd fetch mir"], "mirror", "cyclobot"),
        (2, ["mir cyc", HAND, "p rs"], "architect", "mirror"),  # both went through Limbo
    ],
)
def test_a_denizen_that_was_not_dealt_is_refused(count, lines, absent, present):
    played, shown = with_denizens(count, *lines, absent, present)
    assert shown.count("Sorry") == 1
    assert absent in shown.partition("Sorry")[2].splitlines()[0].lower()
    assert moves(played)[:-1] == moves(with_denizens(count, *lines)[0])
    assert moves(played)[-1].endswith(present)


def test_any_denizen_may_show_while_one_is_unseen_and_deck_lists_what_a_search_found():
    assert "Sorry" not in with_denizens(3, "mir cyc", HAND, "p rs architect")[1]
    assert "  3 Denizens: cyclobot ×2, mirror ×1\n" in with_denizens(3, *SEARCH, "deck")[1]


def test_a_saved_game_that_drew_an_undealt_denizen_still_opens():
    played, _ = with_denizens(3, *SEARCH, "p rm")
    stored = json.loads(played.file.read_text("utf-8"))
    stored["moves"].append("draw architect")
    played.file.write_text(json.dumps(stored), "utf-8")
    again, _ = typed("no", "mir", file=played.file)
    assert moves(again)[-3:] == ["draw architect", "rally: pass", "draw mirror"]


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
    assert re.search(r"discard nightmare +[\d.]+% ± [\d.]+ +best", shown)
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


def saved_with_habit(number, habit, rules="base"):
    """Save a game of `learned`, except where the habit names another move."""
    saved, times = SavedGame([sim.Game(rules, seed=3, game=number)]), 0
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
    hard = {"nightmares": 13}  # so that a game is in doubt, and a habit costs something
    times = sum(saved_with_habit(number, habit, hard) for number in range(12))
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
    assert first["chances"] > max(first["count"], times / 2)
    assert "Another move" in first["when"]
    assert all(one["errors"][0]["why"] for one in summaries if one["errors"])


def test_against_shows_where_a_strategy_parts_from_a_saved_game():
    saved_with_habit(0, lambda move: False)
    assert "same choices throughout" in onirim("replay 0.json --against learned").out
    row = onirim("replay 0.json --against basic --json").json
    seeded = onirim("replay learned --against basic --seed 3 --json").json
    assert all(row[name] == seeded[name] for name in ("turn", "a_choice", "b_choice", "b_won"))
    played, _ = typed("rs rm rs gs blm", "p rs gm", "p rm brs", "p gs")
    row = onirim(f"replay {played.file} --against learned --json").json
    assert (row["b_won"], row["b_wins"] > 0.8) == (None, True)


def test_against_also_shows_the_difference_that_cost_most():
    played, _ = typed("rs rm rs gs blm", "p rm gm", "p rs gk", "d blm n", "reveal")
    row = onirim(f"replay {played.file} --against learned --json").json
    worst = row["costliest"]
    assert row["turn"] < worst["turn"]
    assert (worst["a_choice"], worst["cost_low"] > 0) == ("pay with reveal", True)
    assert "cost game-1.json most" in onirim(f"replay {played.file} --against learned").out
    assert "cost basic most" in onirim("replay basic --against expert --seed 1 --game 3").out
