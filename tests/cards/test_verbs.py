"""A designer's cards work in every verb, and run only when they are named."""

import json
import pickle
import random
import re
import shutil
from pathlib import Path

import pytest

import sim
from sim.cards import dream
from sim.runner import adapting
from tests.cards.samples import HEADER, TWO, one_dream, written
from tests.support.command import csvs, onirim, refusal

SLOW = pytest.mark.slow
TELLS = TWO + "\nopen('ran', 'w').close()\n"


@pytest.mark.parametrize(
    "line",
    [
        "run tabletop -n 50",
        "compare basic expert -n 100 --explain",
        "sweep riddle=0..2 -n 50",
        "replay master:effort=0.5",
        "replay basic --review",
        "replay basic --against expert",
        "advise --turn 3 -n 20",
        "check expert -n 100",
        pytest.param("tune basic:discard=expert --generations 2 -n 20 --test-games 20", marks=SLOW),
        pytest.param("train --start learned -n 64 --test-games 64", marks=SLOW),
    ],
)
def test_each_verb_plays_them(line):
    outcome = onirim(f"{line} --seed 1 --cards {written()} --set riddle=5")
    assert outcome.status == 0, outcome.err
    assert "riddle" in outcome.out or "Deck       78 cards" in outcome.out
    for command in re.findall(r"(?:Play it:|Check the first:|^) +onirim (.*)", outcome.out, re.M):
        assert onirim(command + " -n 10" * (not command.startswith("replay"))).status == 0, command


def test_replays_reviews_and_prompts_name_cards_and_choices():
    rules = sim.rules(cards=written(), riddle=9)
    story = onirim("replay random --seed 1 --game 0..9 --cards cards.py").out
    assert all(
        words in story for words in ("the riddle acts", "discards black cat", "chooses 'pay'")
    )
    table = sim.review("random", seed=1, game="0..4", rules=rules)
    values = json.loads(table[table.kind == "new_card"].iloc[0]["values"])
    assert list(values) == ["choose pay", 'choose say "no" {0}']
    shown, answers = [], iter(["1"] * 400)

    def ask(_):
        return "2" if "say" in shown[-1] else next(answers)

    played = sim.play(seed=1, rules=rules, show=shown.append, ask=ask, save="mine.json")
    assert any("Pay as for a <b>Nightmare</b>" in text and " 1  pay" in text for text in shown)
    assert played.game.over
    assert len(sim.replay("mine.json", cards="cards.py")) == len(played.game.events)


def test_two_rule_sets_keep_their_own_names():
    games = [
        sim.Game(seed=1, cards=one_dream("effect.choose('a', 'b')", name=name)) for name in "xy"
    ]
    for game in games:
        while game.slot != "new_card":
            game.step(game.suggest("basic"))
    assert [re.search(r"Drawn +(\w+)", repr(game))[1] for game in games] == ["x", "y"]
    assert repr(pickle.loads(pickle.dumps(games[1]))) == repr(games[1])


def test_stored_files_name_the_cards_and_never_run_them():
    cards = written(TELLS)
    Path("house.toml").write_text(onirim(f"rules --cards {cards} --set riddle=4").out, "utf-8")
    sim.play(seed=1, cards=cards, save="mine.json", show=print, ask=lambda _: "quit")
    assert onirim(f"sweep riddle=1,2 --cards {cards} -n 20 --out out").status == 0
    Path("ran").unlink()
    for line in (
        "run --rules house.toml",
        "play mine.json",
        "replay mine.json",
        "advise mine.json",
    ):
        assert "--cards cards.py" in refusal(line)
    assert "Riddle" in sim.load("out").html()
    assert not Path("ran").exists()
    assert sim.rules("house.toml", cards=cards)["riddle"] == 4
    assert Path("out/card-files/cards.py").read_text("utf-8") == TELLS


def test_a_job_resumes_with_its_own_cards_or_their_copy(monkeypatch):
    line = f"run basic -n 300 --seed 1 --cards {written()} --out"
    assert onirim(f"{line} whole").status == 0
    with monkeypatch.context() as patch:
        patch.setattr("sim.runner.session.Session.play", lambda *_: exec("raise KeyboardInterrupt"))
        assert "onirim resume cut --cards cards.py" in onirim(f"{line} cut").err
    assert "add --cards cards.py" in refusal("resume cut")
    written(TWO.replace("== 0", "== 1"))
    assert "has changed" in refusal("resume cut --cards cards.py")
    assert onirim("resume cut --cards cut/card-files/cards.py").status == 0
    assert csvs("cut") == csvs("whole")


def test_the_starter_passes_its_check_and_a_card_with_state_does_not():
    assert onirim("new mine.py --card").status == 0
    checked = onirim("check mine.py -n 200 --seed 1")
    assert (checked.status, "plain Python" in checked.out + checked.err) == (0, False)
    lines = "CALLS.append(1)", "if len(CALLS) % 3 == 0:", "    effect.nightmare()"
    written(Path(one_dream(*lines)).read_text("utf-8") + "CALLS = []\n")
    assert not sim.check("cards.py", games=50, seed=2).passed.all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1", "no card here"),
        ("@dream\ndef mirror(effect): pass", "cannot be called mirror"),
        ("@dream\ndef nightmares(effect): pass", "cannot be called nightmares"),
        ("@dream\ndef odd(): pass", "def odd(effect)"),
        ("@dream(2)\ndef odd(effect): pass", "copies=2"),
        ("@held(copies=61)\ndef odd(effect): pass", "from 0 to 60"),
        ("import random\n@dream\ndef odd(effect): random.random()", "random numbers"),
        ("".join(f"@dream\ndef c{n}(effect): pass\n" for n in range(13)), "the limit is 12"),
        ("".join(f"@dream(copies=60)\ndef c{n}(effect): pass\n" for n in range(3)), "limit is 250"),
    ],
)
def test_a_bad_file_is_refused(text, cause):
    assert cause in refusal(f"run --cards {written(HEADER + text)}")


def test_a_function_is_a_card_too_and_one_name_is_one_card():
    @dream(copies=2)
    def riddle(effect):
        effect.prophecy()

    assert sim.run("basic", games=20, seed=1, cards=riddle).summary.rules[0] == "riddle=2"
    assert len(sim.rules(cards=[written(), "cards.py"]).cards) == 2
    with pytest.raises(sim.InputError, match="rename one"):
        sim.rules(cards=[riddle, "cards.py"])


@SLOW
def test_a_network_is_adapted_once_and_the_cache_changes_no_result(monkeypatch, caplog):
    monkeypatch.setattr(adapting, "SEED", random.randrange(10**9))  # which no cache has met

    def sweep(out):
        caplog.clear()
        options = {"strategies": ["learned", "basic"], "games": 100, "seed": 1, "out": out}
        result = sim.sweep({"riddle": "0..3"}, cards=written(), **options)
        return result, caplog.text.count("Adapting the network")

    (first, trained), (_, again) = sweep("first"), sweep("second")
    assert (trained, again, csvs("first")) == (1, 0, csvs("second"))
    assert set(first.sweep.tuned_for_other_rules) == {""}
    shutil.copy("first/adapted-1.npz", "mine.npz")
    rerun = sim.run("learned:weights=mine.npz", cards="cards.py", games=100, seed=1).summary
    assert rerun.wins[0] == first.sweep.query("riddle == 2").wins.iloc[0]


@SLOW
def test_the_report_says_what_each_card_is_worth():
    rules = sim.rules("oniverse", cards=written())
    result = sim.report(rules=rules, quick=True, games=40, seed=1)
    rows = result.cards.query("strategy == 'expert'").set_index("card")
    assert {"riddle", "black_cat", "harpoon-hunter"} < set(rows.index)
    assert (len(rows), set(result.cards.strategy)) == (10, {"expert", "learned"})
    row, options = rows.loc["mirror"], {"games": int(rows.shared_games["mirror"]), "seed": 1}
    without = sim.run(rules=rules.replace(without="mirror"), **options).summary.win_rate[0]
    assert row.difference == pytest.approx(row.win_rate - without)
    assert 0 < row.used <= row.comes_up < 1
    page = result.html()
    assert "&lt;b&gt;Nightmare&lt;/b&gt;" in page
    assert "What is each card worth?" in page


@SLOW
def test_the_report_names_a_label_that_is_never_worth_it():
    @dream(copies=3)
    def fork(effect):
        if effect.choose("wake", "sleep on") == 0:
            effect.lose()

    result = sim.report("basic", cards=fork, quick=True, games=60, seed=1)
    shares = result.card_choices.set_index(["card", "label"]).share
    assert shares["fork", "wake"] + shares["fork", "sleep on"] == pytest.approx(1)
    assert any("Fork's 'wake' is never worth it" in one for one in result.to_json()["findings"])
