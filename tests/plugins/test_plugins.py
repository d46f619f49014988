import math
import operator
import os
import re
import sys
import typing
from functools import reduce
from pathlib import Path

import pytest

import sim
import sim.policy
from sim.compiler import cache
from sim.game.box import BASE_SLOTS
from sim.game.zones import Settings
from sim.policy import KEY, MOON, SUN, View, expansions, symbol
from tests.support.command import fresh_process, onirim
from tests.support.plugins import DOCS, compiled_games, games, player, plugin, throwing, write

MANUAL = "".join(
    (DOCS / f"{page}.md").read_text("utf-8") for page in ("policies", "plugins", "reference")
)
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)

WITH_A_HELPER = """
    import helper
    def discard(view, card):
        return helper.is_thrown(card)
"""
HELPER = """
    from sim.policy import symbol
    def is_thrown(card):
        return symbol(card) == {}
"""
WITH_EVERYTHING = """
    from __future__ import annotations
    from sim.policy import *
    BASE = "basic"

    class Params(Parameters):
        noise: float = parameter(1.0, 0, 5)

    class Notes(Memory):
        calls: int = 7
        seen: numbers(8)

    def discard(view: View, card: int, rng: Rng, memory: Notes, params: Params) -> float:
        memory.calls += 1
        memory.seen[colour(card)] += 1
        return memory.seen[colour(card)] / memory.calls + params.noise * rng.random()

    def nightmare(view: View, penalty: int, memory: Notes) -> float:
        return penalty == (REVEAL if memory.calls % 2 else NEW_HAND)
"""


def test_the_example_is_short_and_plays_as_the_built_in_policy():
    example = DOCS / "examples" / "keep_moons.py"
    assert len(example.read_text().splitlines()) <= 12
    assert example.read_text() in MANUAL
    assert compiled_games(example) == games("expert:discard=keep-moons") != games("expert")


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples_compile_and_keep_the_contract(example):
    write("mine.py", example)
    rules = {"towers": "on"} if "def tower(" in example else {}
    assert player("mine.py", **rules).is_compiled
    assert sim.check("mine.py", games=10, seed=1, rules=rules).passed.all()


def test_the_manual_names_all_that_a_policy_may_use():
    fields = [*typing.get_type_hints(View), *vars(View), *typing.get_type_hints(Settings)]
    names = {
        name
        for name in [*fields, *sim.policy.__all__, *expansions.__all__]
        if not name.startswith("_")
    }
    manual = MANUAL + (DOCS / "learning.md").read_text("utf-8")
    assert {name for name in names if not re.search(rf"`@?{name}\b", manual)} == {"read_only"}


@pytest.mark.slow
def test_a_starter_for_every_slot_compiles_and_keeps_the_contract():
    assert onirim(f"new mine.py --slot {','.join(BASE_SLOTS)}").status == 0
    policies = sim.strategy("mine.py").in_play(sim.Rules())
    assert {bound.policy.name for bound in policies.values()} == {"mine.py"}
    assert player("mine.py").is_compiled
    assert sim.check("mine.py", games=100, seed=1).passed.all()


@pytest.mark.slow
@pytest.mark.parametrize("slot", BASE_SLOTS)
@pytest.mark.parametrize("file", ["mine.py", "new/mine.toml"])
def test_a_starter_fills_the_slot_asked_for(file, slot):
    assert onirim(f"new {file} --slot {slot}").status == 0
    policies = sim.strategy(file).policies
    assert [its for its in BASE_SLOTS if policies[its].policy.name != "expert"] == [slot]
    assert games(file, interpret=True, count=3)


@pytest.mark.slow
def test_parameters_memory_and_rng_agree_compiled_and_interpreted():
    write("mine.py", WITH_EVERYTHING)
    assert compiled_games("mine.py") == games("mine.py", interpret=True)
    compiled = len(cache.compilations)
    assert games("mine.py") != games("mine.py:noise=0") == games("mine.py:noise=0", interpret=True)
    assert len(cache.compilations) == compiled


def test_a_file_named_for_two_slots_has_one_memory():
    write("mine.py", WITH_EVERYTHING)
    assert games("basic:discard=mine.py,nightmare=mine.py") == games("mine.py")


@pytest.mark.slow
def test_an_edit_to_a_helper_or_the_plugin_takes_effect():
    plugin(WITH_A_HELPER)
    for mark in (SUN, MOON):
        write("helper.py", HELPER.format(mark))
        assert compiled_games("mine.py") == throwing(mark)
    plugin(WITH_A_HELPER.replace("(card)\n", "(card - 1)\n"))
    assert compiled_games("mine.py") == throwing(KEY)


@pytest.mark.slow
def test_the_disk_cache_serves_the_next_process_until_a_helper_is_edited():
    plugin(WITH_A_HELPER)

    def replay():
        return fresh_process("replay mine.py --seed 1 --game 0..4 --json")

    write("helper.py", HELPER.format(SUN))
    first, second = replay(), replay()
    assert (second.events, second.err) == (first.events, "")
    write("helper.py", HELPER.format(MOON))
    interpreted = onirim("replay mine.py --seed 1 --game 0..4 --json --interpret")
    assert replay().events == interpreted.events != first.events


def test_files_of_the_same_name_do_not_collide(monkeypatch):
    for folder, mark in (("a", SUN), ("b", MOON)):
        plugin(WITH_A_HELPER, f"{folder}/mine.py")
        write(f"{folder}/helper.py", HELPER.format(mark))
    monkeypatch.syspath_prepend("a")
    imported = __import__("helper")  # as a notebook might have done
    first, second = sim.strategy("a/mine.py"), sim.strategy("b/mine.py")
    assert sys.modules.pop("helper") is imported
    assert compiled_games(first) == throwing(SUN) != throwing(MOON) == compiled_games(second)


def test_a_policy_imported_to_be_called_takes_no_slot():
    plugin("""
        from strategies.library.discard import suns_first
        def prophecy(view, card):
            return suns_first(view, card)
    """)
    assert sim.strategy("mine.py").policies["discard"].policy.name == "basic"


def test_redefining_a_notebooks_constant_or_helper_takes_effect():
    cells = {"symbol": symbol}
    exec("MARK = 0\ndef wanted(): return MARK", cells)
    exec("def discard(view, card): return symbol(card) == wanted()", cells)
    mine = sim.strategy("basic", discard=cells["discard"])
    assert compiled_games(mine) == throwing(SUN)
    exec("MARK = 1", cells)
    assert compiled_games(mine) == throwing(MOON)
    exec("def wanted(): return MARK + 1", cells)
    assert compiled_games(mine) == throwing(KEY)


def test_a_notebook_may_declare_parameters_and_memory():
    cells = {}
    exec(Path(write("mine.py", WITH_EVERYTHING)).read_text(), cells)
    mine = sim.strategy("basic", discard=cells["discard"], nightmare=cells["nightmare"], noise=2)
    assert compiled_games(mine) == games("mine.py:noise=2")


def test_closures_keep_their_own_values():
    def thrower(mark):
        return sim.strategy("basic", discard=lambda view, card: symbol(card) == mark)

    assert [compiled_games(thrower(mark)) for mark in (SUN, MOON)] == [*map(throwing, (SUN, MOON))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "body", "line", "reason"),
    [
        ("RANKS = {SUN: 1}", "bonus = RANKS.get(card, 0)", 6, "RANKS is a dict"),
        ("", "print(view, end='')", 6, "it uses print"),
        ("", "text = f'{card / 2:.1f}'", 6, "f-strings"),
        ("", "text = name(card)", 6, "name() gives text"),
        ("", "try: view.top[0]\n    except Exception: pass", 7, "`try`"),
        ("", "any(other == card for other in view.top)", 6, "generator expression"),
        ("", "known = card in view.top", 6, "no compiled form of `known = card in view.top`"),
        ("", f"row = ({'card or 1, ' * 51})", 6, "a tuple of over 30 items"),
        ("def worth(card, a=1, *, b=0): return b", "worth(card, 2)", 3, "keyword-only"),
        ("", "(lambda extra=0: card + extra)(extra=1)", 4, "a keyword argument"),
        ("import numba\nhalf = numba.njit(lambda x: x / 2)", "half(1.0)", 7, "take off its @njit"),
        ("", "spare = 1; del spare", 6, "`del`"),
        ("", "flag = ~(card > 3)", 6, "write `not`"),
        ("import random", "random.random()", 6, "take the `rng` argument"),
        ("import numpy as np\nW = np.ones(2)", "W @ W", 7, "compile on arrays"),
        ("import numpy as np\nW = np.ones(2)", "W[0] = card", 7, "changes a global array"),
        ("class Box: size = 3", "Box.size + card", 6, "cannot use Box"),
        ("def ways(n): import math", "ways(card)", 3, "imports inside a function"),
        ("import math\ndef ways(n): return math.comb(n, 2)", "ways(card)", 4, "math.comb"),
        ("def depth(n): return n and depth(n - 1)", "depth(3)", 3, "recursive"),
        ("LAST = 0", "global LAST; LAST = card", 6, "it changes a global"),
        ("from contextlib import suppress", "with suppress(): mark += 0", 6, "with"),
        ("", "row = {card: 1}\n    row[card] += 1", 6, "it uses a dict"),
        ("import pandas", "card < 0 and pandas.concat([])", 6, "cannot use pandas"),
    ],
)
def test_what_cannot_compile_runs_as_python_with_a_notice(top, body, line, reason):
    steps = f"    mark = symbol(card)\n    {body}\n    return mark == SUN"
    plugin(f"{top or 'pass'}\ndef discard(view, card):\n{steps}")
    outcome = onirim("replay mine.py --seed 1 --json")
    assert outcome.events[-1]["event"] == "end"
    (notice,) = re.findall(r"(.*) cannot be compiled: (.*)", outcome.err)
    assert f"{notice[1]}\n  So mine.py runs as plain Python" in outcome.err
    assert notice[0] == f"mine.py, line {line}"
    assert reason in notice[1]
    assert games("mine.py") == throwing(SUN)


MANY_CAUSES = """
    import math
    RANKS = {SUN: 1}
    def spread(card):
        return math.hypot(card, 1)  # hypot
    def ways(card):
        flag = ~(card > 3)  # write `not`
        return math.comb(card, 2)  # math.comb
    def remember(card):
        global LAST
        LAST = card  # changes a global
    def discard(view, card):
        score = RANKS.get(card, 0)  # RANKS is a dict
        score += any(other == card for other in view.top)  # generator expression
        score += round(spread(card), 2)  # round of float, int
        if isinstance(card, int):  # asks for a type
            print(card)  # uses print
        remember(card)
        best, row = None, []
        for other in each(view.held):
            if best is None or best + 1 > 2:
                best = ways(other)
        row.append(ways(card))
        score += row[0]
        score += card in view.top  # no compiled form
        return score
"""


@pytest.mark.slow
def test_one_notice_tells_every_cause_and_none_that_only_follows_from_another(caplog):
    lines = enumerate(Path(plugin(MANY_CAUSES)).read_text().splitlines(), 1)
    expected = [(number, line.partition("# ")[2]) for number, line in lines if "# " in line]
    assert not player("mine.py").is_compiled
    (notice,) = (text for text in caplog.messages if "plain Python" in text)
    told = re.findall(r"mine.py, line (\d+) cannot be compiled: (.*)", notice)
    assert [int(line) for line, _ in told] == [line for line, _ in expected]
    for (_, reason), (_, words) in zip(told, expected, strict=True):
        assert words in reason


@pytest.mark.slow
def test_a_comprehension_a_mixed_tuple_and_a_sum_of_floats_compile(caplog):
    plugin("""
        WORTH = (1.0, 3, 8)
        def discard(view, card):
            alike = [0.1 * card for card in each(view.held) if symbol(card) != KEY]
            return sum(alike) * colour(card) % 1 - WORTH[symbol(card)]
    """)
    assert compiled_games("mine.py") == games("mine.py", interpret=True)
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize("rules", ["all", "all+coop", "book+glyphs+towers"])
def test_mean_tunings_do_not_depend_on_how_python_sums(rules, monkeypatch):
    def values(add):
        its_rules, expert = sim.rules(rules), sim.strategy("expert")
        with monkeypatch.context() as patch:
            patch.setattr("sim.plugins.strategy.sum", add, raising=False)
            return [bound.values(its_rules) for bound in expert.in_play(its_rules).values()]

    assert values(math.fsum) == values(lambda items: reduce(operator.add, items))


def test_interpret_shows_prints_and_leaves_installed_policies_compiled():
    plugin("def discard(view, card):\n    print('scoring', name(card), view)\n    return 0")
    outcome = onirim("replay mine.py --seed 1 --interpret --json")
    assert outcome.events
    assert re.match(r"(Compiling.*\n)*scoring \w+ \w+ <View turn", outcome.err)

    def files_run(strategy, interpret):
        its_player, seen = player(strategy, interpret), set()
        sys.setprofile(lambda frame, *_: seen.add(Path(frame.f_code.co_filename).name))
        try:
            its_player.play(1, range(1))
        finally:
            sys.setprofile(None)
        return seen & {"mine.py", "basic.py"}

    assert files_run("mine.py", True) == {"mine.py"}
    assert files_run("mine.py", "all") == {"mine.py", "basic.py"}
    assert files_run("basic", True) == {"basic.py"}


@pytest.mark.slow
def test_the_debugger_stops_in_a_policy_and_quits_cleanly():
    plugin("def discard(view, card):\n    breakpoint()\n    return 0")
    outcome = fresh_process("run mine.py -n 5 --interpret", input="p view.rules.hand_size\nq\n")
    assert "(Pdb) 5\n" in outcome.out
    assert outcome.status == 130
    assert "Traceback" not in outcome.err


@pytest.mark.slow
def test_an_installed_package_adds_strategies_and_policies():
    plugin("def discard(view, card): return symbol(card) == SUN", "site/theirs.py")
    plugin(
        '@policy("discard")\ndef moons_out(view, card):\n    "Throws Moons."\n'
        "    return symbol(card) == MOON",
        "site/their_policies.py",
    )
    write("site/theirs-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: theirs\nVersion: 1\n")
    write(
        "site/theirs-1.dist-info/entry_points.txt",
        """
        [onirim.strategies]
        sunny = theirs
        basic = theirs
        broken = no_such_module
        [onirim.policies]
        theirs = their_policies
        """,
    )
    environment = os.environ | {"PYTHONPATH": "site"}
    listed = fresh_process("strategies", env=environment)
    assert re.search(r"basic +A short list.*sunny.*moons-out +Throws Moons", listed.out, re.DOTALL)
    assert "broken is broken" in listed.err
    line = "replay {} --seed 1 --json"
    theirs = fresh_process(line.format("sunny:discard=moons-out"), env=environment)
    plugin("def discard(view, card): return symbol(card) == MOON")
    assert theirs.events == onirim(line.format("mine.py")).events


@pytest.mark.slow
@pytest.mark.parametrize("interpret", [False, True])
def test_a_policy_that_picks_plays_as_one_that_scores(interpret):
    scoring = """
        @policy(*BASE_SLOTS)
        def lowest(view, choice): return -choice
    """
    picking = """
        class Params(Parameters):
            extra: int = parameter(0)
        @picks
        @policy(*BASE_SLOTS)
        def lowest(view, params: Params): return first(view.choices) + params.extra
    """
    # Keys are thrown so that there are Prophecies, whose equal cards lie at different depths.
    scores, picks = (
        f"{plugin(text, name)}:play=random,discard=random"
        for text, name in ((scoring, "scores.py"), (picking, "picks.py"))
    )
    assert player(picks).is_compiled
    assert games(picks, interpret) == games(scores, True) != games("random")
