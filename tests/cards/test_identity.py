"""A card is its code and all that it reads, as they were when it was loaded."""

import copy
import json
import linecache
import os
import pickle
import shutil
import sys
import types
from pathlib import Path

import pytest

import sim
from sim.cards import loading
from tests.cards.samples import HEADER, one_dream, written
from tests.support.command import csvs, onirim, refusal

FIXTURES = Path(__file__).parents[1] / "fixtures"

MOTH = (
    HEADER
    + '''
@dream(copies=4)
def moth(effect):
    """Lose the Locations on top."""
    effect.look_at_top({depth})
    effect.move_all(SEEN, DISCARDS, among=LOCATIONS)
'''
)
READ = 'import json, pathlib\nTEXT = pathlib.Path(__file__).with_name("depth.txt").read_text()\n'
# Each gives the card's depth from the number in depth.txt, in another form.
DEPTHS = {
    "number": ("DEPTH = int(TEXT)", "DEPTH"),
    "dict": ("TABLE = {'moth': [int(TEXT)]}", "TABLE['moth'][0]"),
    "set": ("DEPTHS = {int(TEXT), 30}", "min(DEPTHS)"),
    "array": ("import numpy\nROW = numpy.array([int(TEXT)])", "int(ROW[0])"),
    "default": ("def depth(found=int(TEXT)): return found", "depth()"),
    "closure": ("def make(n): return lambda: n\ndepth = make(int(TEXT))", "depth()"),
    "class": ("class Box:\n    def depth(self): return int(TEXT)", "Box().depth()"),
    "object": ("import types\nBOX = types.SimpleNamespace(depth=int(TEXT))", "BOX.depth"),
    "enum": ("import enum\nclass Deep(enum.Enum):\n    MOTH = int(TEXT)", "Deep.MOTH.value"),
    "cached": ("import functools\n@functools.cache\ndef depth(): return int(TEXT)", "depth()"),
    "member": (
        "import enum\nclass Mood(enum.Enum):\n    KIND, CRUEL = 1, 4\nMOOD = Mood(int(TEXT))",
        "4 if MOOD is Mood.CRUEL else 1",
    ),
    "proxy": ("import types\nTABLE = types.MappingProxyType({'n': int(TEXT)})", "TABLE['n']"),
    "defaults": (
        "import collections\nTABLE = collections.defaultdict(int, n=int(TEXT))",
        "TABLE['n'] + TABLE[effect.view.turn]",
    ),
    "helper": ("import settings", "settings.DEPTH"),
}


def moth_file(form, depth, folder="."):
    top, expression = DEPTHS[form]
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "depth.txt").write_text(str(depth))
    Path(folder, "settings.py").write_text(f"{READ}DEPTH = int(TEXT)\nHERE = __file__\n")
    return written(f"{READ}{top}\n{MOTH.format(depth=expression)}", f"{folder}/cards.py")


def digest_of(source):
    return loading.load(source)[0].digest


def wins(rules, **options):
    return sim.run("basic", rules=rules, games=100, seed=1, workers=1, **options).summary.wins[0]


def run_cell(text, scope):
    """Run some text as a notebook does, with no file behind it."""
    name = f"<cell {len(linecache.cache)}>"
    linecache.cache[name] = len(text), None, text.splitlines(True), name
    exec(compile(text, name, "exec"), scope)
    return scope


@pytest.mark.parametrize("form", DEPTHS)
def test_data_counts_in_any_form_and_the_folder_does_not(form):
    first = digest_of(moth_file(form, 1))
    assert digest_of(Path(moth_file(form, 1, "elsewhere")).resolve()) == first
    assert digest_of(moth_file(form, 4)) != first


def test_comments_docstrings_and_layout_do_not_count_but_code_does():
    plain = MOTH.format(depth=2)
    first = digest_of(written(plain))
    reworded = plain.replace("Lose the", "Shed all").replace("top(2)", "top(\n2,  # two\n)")
    assert digest_of(written(f"# A moth.\n{reworded}\nUNUSED = 1\n")) == first
    assert digest_of(written(plain.replace("LOCATIONS)", "KEYS)"))) != first
    assert first == "73356f2b7494360f073e"  # saved games hold it, so it is the same on every Python


@pytest.mark.parametrize("form", sorted(DEPTHS.keys() - {"helper"}))
def test_a_function_is_frozen_as_it_is_loaded_and_its_copy_is_the_same_card(form):
    top, expression = DEPTHS[form]
    scope = run_cell(f"TEXT = '1'\n{top}\n{MOTH.format(depth=expression)}", {"__name__": "nb"})
    rules = sim.rules(cards=scope["moth"])
    run_cell(f"TEXT = '4'\n{top}", scope)
    deep = sim.rules(cards=scope["moth"])
    shallow_wins, deep_wins = (wins(sim.rules(cards=written(MOTH.format(depth=n)))) for n in (1, 4))
    assert wins(rules, out="out") == wins(rules, interpret=True) == shallow_wins
    assert wins(deep) == deep_wins != shallow_wins
    assert wins(sim.rules(cards="out/card-files/moth.py")) == shallow_wins
    if form not in ("class", "closure", "cached"):  # those are copied as pickles, with no source
        assert sim.rules(cards="out/card-files/moth.py") == rules


def test_a_match_of_a_function_can_be_played_with_the_folders_copy():
    moth = run_cell(MOTH.format(depth=3), {"__name__": "nb"})["moth"]
    options = {"games": 200, "seed": 1, "workers": 1}
    found = sim.sweep({"moth": range(4)}, target=["basic=15%..30%"], cards=moth, out="s", **options)
    assert "--cards s/card-files/moth.py" in refusal("run basic --rules s/match-1.toml")
    again = sim.run("basic", rules="s/match-1.toml", cards="s/card-files/moth.py", **options)
    assert again.summary.win_rate[0] == found.aims.value[0]


def test_a_folders_copy_has_the_helpers_and_data():
    rules = sim.rules(cards=moth_file("helper", 2, "mine"))
    wins(rules, out="out")
    shutil.rmtree("mine")
    assert sim.rules(cards="out/card-files/cards.py") == rules


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copied_game_keeps_its_card_whatever_becomes_of_the_file(twin_of):
    def finished(game):
        while not game.over:
            game.step(game.suggest("basic"))
        return game.events

    game = sim.Game(seed=1, cards=moth_file("helper", 1, "mine"))
    moth_file("helper", 4, "mine")
    edited = twin_of(game)
    shutil.rmtree("mine")
    os.chdir("..")
    assert finished(edited) == finished(twin_of(game)) == finished(game)


def test_a_saved_game_opens_with_its_own_card_only():
    answers = iter(["1"] * 20 + ["quit"])
    cards = moth_file("number", 1)
    played = sim.play(seed=1, cards=cards, save="g.json", show=print, ask=lambda _: next(answers))
    Path(cards).write_text(f"# A comment.\n{Path(cards).read_text()}")
    assert len(sim.replay("g.json", cards=cards)) == len(played.game.events)
    Path("depth.txt").write_text("2")
    assert "moth has changed" in refusal(f"replay g.json --cards {cards}")


@pytest.mark.parametrize("version", [2, 3])
def test_a_released_saved_game_with_cards_opens_unless_they_have_changed(version):
    shutil.copytree(FIXTURES / "saved-with-cards", "kept")
    file = f"kept/saved-game-{version}.json"
    events = sim.replay(file, cards="kept/cards.py")
    end = json.loads(Path("kept/ending.json").read_text())
    assert {name: events.iloc[-1][name] for name in end} == end
    Path("kept/depth.py").write_text("DEPTH = 3\n")
    assert "has changed" in refusal(f"replay {file} --cards kept/cards.py")


def test_a_job_resumes_however_its_cards_path_is_spelled(monkeypatch):
    line = f"run basic -n 300 --seed 1 --cards {moth_file('helper', 2, 'zoo')} --out"
    assert onirim(f"{line} whole").status == 0
    with monkeypatch.context() as patch:
        patch.setattr("sim.runner.session.Session.play", lambda *_: exec("raise KeyboardInterrupt"))
        onirim(f"{line} cut")
    assert onirim(f"resume cut --cards {Path('zoo/cards.py').resolve()}").status == 0
    assert csvs("cut") == csvs("whole")


def test_a_policys_identity_covers_its_data_and_not_its_comments():
    def fingerprint(depth, comment=""):
        Path("depth.txt").write_text(str(depth))
        policy = "def discard(view, card):\n    return TABLE['scale'] * card\n"
        text = f"{comment}{READ}TABLE = {{'scale': int(TEXT)}}\n{policy}"
        return sim.strategy(written(text, "mine.py")).fingerprint()

    assert fingerprint(1) == fingerprint(1, "# A comment.\n") != fingerprint(-1)


@pytest.mark.parametrize(
    ("top", "lines"),
    [
        ("NOTES = []", ["NOTES.append(1)", "effect.choose('a', 'b') if len(NOTES) % 2 else 0"]),
        ("TIMES = 0", ["global TIMES", "TIMES += 1"]),
        ("class Notes: times = 0", ["Notes.times += 1"]),
        ("import itertools\nTIMES = iter(range(10**9))", ["next(TIMES)"]),
        ("", ["odd.times = getattr(odd, 'times', 0) + 1"]),
    ],
)
def test_a_card_that_keeps_notes_is_blamed_itself(top, lines):
    cards = written(Path(one_dream(*lines)).read_text() + top)
    with pytest.raises(sim.PolicyError, match=r"the card odd failed .* cannot keep notes"):
        sim.run("learned", games=20, seed=1, cards=cards)


def test_a_card_may_not_read_a_file_as_it_acts():
    Path("depth.txt").write_text("1")
    cards = one_dream("effect.look_at_top(int(open('depth.txt').read()))")
    with pytest.raises(sim.PolicyError, match=r"line 6: a card cannot read depth\.txt"):
        wins(sim.rules(cards=cards))


@pytest.mark.parametrize("names", [("owl", "Owl"), ("owl", "owl"), ("barn_owl", "Barn_Owl")])
def test_two_cards_of_one_name_are_refused(names):
    text = HEADER + "".join(f"@dream\ndef {name}(effect): pass\n" for name in names)
    assert "rename one" in refusal(f"run --cards {written(text)}")


def test_a_designers_card_never_takes_the_place_of_a_promo():
    cards = one_dream("effect.shuffle()", name="sphinx")
    Path("promos.toml").write_text(onirim("rules promos").out)
    for rules in ("promos", "promos.toml", sim.rules("promos")):
        with pytest.raises(sim.InputError, match="sphinx is a promo Dream here"):
            sim.rules(rules, cards=cards)
    Path("own.toml").write_text(onirim(f"rules --cards {cards}").out)
    assert sim.rules("own.toml", cards=cards)["sphinx"] == 6


def test_an_annotation_that_is_only_for_type_checkers_is_no_obstacle():
    text = "from __future__ import annotations\n" if sys.version_info < (3, 14) else ""
    text += MOTH.format(depth=2).replace("(effect)", "(effect: Unknown) -> Missing")
    assert digest_of(written(text)) == digest_of(written(MOTH.format(depth=2)))


def test_a_helper_is_read_by_any_name_whatever_has_been_imported_since(monkeypatch):
    moth_file("helper", 2)
    card = MOTH.format(depth="getattr(settings, NAMES[0])")
    rules = sim.rules(cards=written(f"import settings\nNAMES = ['DEPTH']\n{card}"))
    monkeypatch.setitem(sys.modules, "settings", types.ModuleType("settings"))
    assert wins(rules) == wins(sim.rules(cards=written(MOTH.format(depth=2))))


def test_a_wrapped_function_has_a_copy_that_plays():
    wrapping = """
import functools
def twice(card):
    @functools.wraps(card)
    def wrapped(*arguments):
        card(*arguments), card(*arguments)
    return wrapped
"""
    card = MOTH.format(depth=1).replace("def moth", "@twice\ndef moth")
    rules = sim.rules(cards=run_cell(wrapping + card, {"__name__": "nb"})["moth"])
    assert wins(rules, out="out") == wins(sim.rules(cards="out/card-files/moth.py"))


@pytest.mark.parametrize(
    ("top", "line", "cause"),
    [
        ("import numpy as np", "np.random.random()", "random numbers"),
        ("", "from settings import DEPTH", "import settings at the top"),
        ("import threading\nLOCK = threading.Lock()", "LOCK.locked()", "uses LOCK"),
    ],
)
def test_what_cannot_be_frozen_is_refused_by_name(top, line, cause):
    Path("settings.py").write_text("DEPTH = 1")
    assert cause in refusal(f"run --cards {written(Path(one_dream(line)).read_text() + top)}")


def test_a_policy_may_read_a_file_while_a_card_acts():
    Path("label.txt").write_text("1")
    policy = "@picks\ndef new_card(view):\n    return int(open('label.txt').read())\n"
    options = {"seed": 1, "cards": one_dream("effect.choose('a', 'b')"), "interpret": True}
    events = sim.replay(written(HEADER + policy, "mine.py"), **options)
    assert set(events.query("event == 'choose'").choice) == {"b"}
