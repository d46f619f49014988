import re
import sys
from pathlib import Path

import pytest

import sim
from sim.cluster.serialisation import pack, unpack
from sim.runner.chunk import Cell
from tests.support.command import onirim, refusal
from tests.support.plugins import games, player, plugin, write

pytestmark = pytest.mark.slow

DISCARD = "def discard(view, card): return 0"
WITH_A_PARAMETER = """
    class Params(Parameters):
        moon: float = parameter(2, 0, 10)
    def discard(view, card, params: Params): return params.moon
"""


def with_method(text):
    return WITH_A_PARAMETER.replace("10)", f"10)\n        {text}")


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("x = 1", 1, "no policy here"),
        ("x = 1\ndef discard(view, card)\n    return 0", 4, "syntax error"),
        ("def discard(view): return 0", 3, "must take (view, choice)"),
        ("@picks\ndef discard(view, card): return 0", 3, "must take (view), then"),
        ("def discard(view, card, weights): return 0", 3, "it takes (view, card, weights)"),
        ("def discard(view, card, params): return 0", 3, "annotate `params`"),
        ("from sim.policy import color", 3, "from 'sim.policy'; did you mean 'colour'?"),
        ("def discard(view, card): return symbol(card) == 'sun'", 3, "such as SUN"),
        ("def discrad(view, card): return 0", 3, "did you mean 'discard'"),
        ("@policy('dicsard')\ndef mine(view, card): return 0", 3, "did you mean 'discard'"),
        ("@policy\ndef mine(view, card): return 0", 3, "say which slots"),
        (f"{DISCARD}\n@policy('discard')\ndef other(v, c): return 1", 4, "a second discard"),
        (f"{DISCARD}\nprophecy = 'bury-doors'", 4, "must be a plain function"),
        (f"{DISCARD}\nimport no_such_module", 4, "No module named"),
        (f"{DISCARD}\nraise SystemExit(0)", 4, "SystemExit"),
        (f"{DISCARD}\nBASE = 'exprt'", 4, "did you mean 'expert'"),
        (f"{DISCARD}\nBASE = 'mine.py'", 4, "built on itself"),
        (f"{DISCARD}\nTUNED_FOR = dict(nightmare=3)", 4, "did you mean 'nightmares'"),
        (WITH_A_PARAMETER.replace("(2,", "(20,"), 4, "outside the range"),
        (WITH_A_PARAMETER.replace("10)", "10, module='towrs')"), 4, "did you mean 'towers'"),
        (WITH_A_PARAMETER.replace("moon", "new"), 5, "the name new is reserved"),
        (
            with_method("@classmethod\n        def tunings(cls): return {'towrs': {}}"),
            7,
            "'towers'",
        ),
        (
            WITH_A_PARAMETER.replace("float = parameter(2", "int = parameter(2.5"),
            5,
            "cannot be 2.5",
        ),
        (WITH_A_PARAMETER.replace(": float", ""), 5, "give moon a type"),
    ],
)
def test_a_bad_file_gets_one_message_with_its_line(text, line, complaint):
    message = refusal(f"run {plugin(text)}")
    assert message.startswith(f"Error: mine.py, line {line}: ")
    assert complaint in message
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run absent.py", "cannot read absent.py"),
        ("run mine", "did you mean the file 'mine.py'"),
        ("run mine.py:mon=1", "did you mean 'moon'"),
        ("run mine.py:moon=11", "from 0 to 10, not 11 (see mine.py, line 5)"),
        ("run mine.py:moon=nan", "must be a number"),
        ("run basic:discrad=mine.py", "did you mean 'discard'"),
        ("run basic:door=mine.py", "no door policy here; it has discard"),
        ("run basic:discard=sun-first", "did you mean 'suns-first'"),
        ("new mine.py", "exists already"),
        ("new mine.txt", "name a .py file"),
        ("new other.py --slot profecy", "did you mean 'prophecy'"),
    ],
)
def test_a_bad_request_is_refused(command, complaint):
    before = Path(plugin(WITH_A_PARAMETER)).read_text()
    assert complaint in refusal(command)
    assert [path.read_text() for path in Path().iterdir()] == [before]


@pytest.mark.parametrize("top", ["pass", "from __future__ import annotations"])
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("def discard(view, card, params: Parms): return 0", "annotate `params`|'Parms'"),
        ("def discard(view, card, memory: notes.Mine): return 0", "annotate `memory`|'notes'"),
        ("def discard(view: View): return 0", r"it takes \(view\)|'View'"),
        (
            "class Notes(Memory): row: numbers(4)\ndef discard(v, c, memory: Notes): return 0",
            "'numbers' is not defined; import it from sim.policy",
        ),
    ],
)
def test_a_forgotten_import_in_an_annotation_gets_one_message(top, text, complaint):
    write("mine.py", f"{top}\nfrom sim.policy import Memory\n{text}")
    assert re.match(rf"Error: mine.py, line [34]: .*({complaint})", refusal("run mine.py"))


@pytest.mark.parametrize("view", ["View", "api.View", "sim.Missing", "View | None"])
def test_an_annotation_that_is_only_for_a_type_checker_is_not_evaluated(view):
    top = "" if sys.version_info >= (3, 14) else "from __future__ import annotations"
    write(
        "mine.py",
        f"""
        {top}
        from typing import TYPE_CHECKING
        import sim
        from sim.policy import Parameters, parameter
        if TYPE_CHECKING:
            from sim import policy as api
            from sim.policy import View
        class Params(Parameters):
            moon: float = parameter(2, 0, 10)
        def discard(view: {view}, card: int, params: Params) -> float: return params.moon
        """,
    )
    assert player("mine.py:moon=3").is_compiled
    (sent,) = unpack(pack([Cell(sim.strategy("mine.py"), sim.Rules())], False))
    assert sent.is_compiled


def test_a_mistake_in_tabulate_is_placed():
    plugin(with_method("def tabulate(self, rules): return 1 / 0"))
    assert "mine.py, line 5: ZeroDivisionError" in refusal("run mine.py")


def test_a_table_of_fractions_is_not_rounded_into_whole_numbers():
    plugin(
        with_method("row: numbers(2)\n        def tabulate(self, rules): return {'row': [1, 0.5]}")
    )
    assert "declare it numbers(2, float)" in refusal("run mine.py")


@pytest.mark.parametrize("slip", ["sum(1 for other in view.hand)", "card in view.deck"])
def test_counts_taken_for_cards_get_one_notice(slip):
    plugin(f"def discard(view, card): return {slip}")
    outcome = onirim("check mine.py -n 2")
    assert outcome.status == 0
    assert len(re.findall(r"mine.py, line 3: view.\w+ holds counts", outcome.err)) == 1


def test_a_helpers_mistake_is_placed_in_the_helper():
    write("helper.py", "x = 1\ny = 1 / 0\n")
    plugin(f"import helper\n{DISCARD}")
    assert "helper.py, line 2: ZeroDivisionError" in refusal("run mine.py")


@pytest.mark.parametrize("option", ["", "--interpret"])
@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        ("raise ValueError('oh no')", "line 7: ValueError: oh no"),
        ("return 1 / (card - card)", "line 7: ZeroDivisionError"),
        ("return float('nan')", "line 5: it returned nan"),
        ("return", "line 5: it returned None"),
        ("return view.dek_size", "did you mean 'deck_size'? (scoring "),
        ("return 'red'", "line 5: it returned 'red'"),
        ("return view.hand[card + 10**9]", "line 7: IndexError"),
        ("return view.top[len(view.top)]", "line 7: IndexError"),
        ("memory.row[card + 4] = 1", "line 7: IndexError"),
        ("return math.log(card - card)", "line 7: ValueError: "),
        ("memory.count += 0.5", "line 7: TypeError: "),
        ("return unset if card < 99 else (unset := 1)", "line 7: UnboundLocalError"),
        ("memory.stray = 1", "line 7: AttributeError: declare it in Notes"),
        ("view.after(NIGHTMARE)", "line 7: ValueError: view.after() needs a legal choice"),
        ("view.hand[card] = 0", "line 7: TypeError: the view and the parameters are read-only"),
        ("view.door_count = 8", "line 7: TypeError: the view and the parameters are read-only"),
        ("return discard(view, card, memory)", "RecursionError"),
    ],
)
def test_a_failing_policy_stops_the_job_and_can_be_replayed(slip, complaint, option):
    plugin(f"""
        import math
        class Notes(Memory): row: numbers(4); count: int
        def discard(view, card, memory: Notes):
            if view.turn == 1 and view.keys_in_hand == 3:
                {slip}
            return -symbol(card)
    """)
    failed = onirim(f"run mine.py -n 500 --seed 2 --set nightmares=9 --out out {option}")
    assert (failed.status, failed.out) == (1, "")
    error = failed.err[failed.err.index("Error: the") :]
    assert re.match(r"Error: the discard policy mine.py failed in game [1-9]\d*, turn", error)
    assert complaint in error
    assert not Path("out/summary.csv").exists()
    replayed = onirim(error.partition("See it again: onirim ")[2])
    assert replayed.status == 1
    assert replayed.err.endswith(error)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("def discard(view, card):\n    score = 3", "line 3 cannot be compiled: it must return a"),
        ("def discard(view, card):\n    return view.dek", "line 4 cannot be compiled: View has no"),
        (
            "def rank(card):\n    return colour(card, 2)\ndef discard(v, c):\n    return rank(c)",
            "line 4 cannot be compiled: a call has the wrong arguments",
        ),
    ],
)
def test_a_mistake_that_stops_the_compiler_is_placed(text, notice):
    outcome = onirim(f"replay {plugin(text)} --seed 1")
    assert outcome.status == 1
    assert f"mine.py, {notice}" in outcome.err


def test_a_notebooks_failure_keeps_its_cause_and_harms_no_later_game():
    def discard(view, card):
        return view.top[99]

    before = games("basic")
    with pytest.raises(
        sim.PolicyError, match=r"sim.replay\(strategy, seed=1, game=0, interpret"
    ) as caught:
        games(sim.strategy("basic", discard=discard))
    assert isinstance(caught.value.__cause__, IndexError)
    assert games("basic") == before


@pytest.mark.parametrize("option", ["", "--interpret"])
@pytest.mark.parametrize("slot", ["discard", "prophecy"])
@pytest.mark.parametrize(
    ("pick", "spelt"),
    [("PASS", "62 (pass)"), ("first(view.choices) + 64", ""), ("-1", "-1"), ("0.0", "0.0")],
)
def test_an_illegal_pick_stops_the_job(slot, pick, spelt, option):
    plugin(f"@picks\ndef {slot}(view): return {pick}")
    failed = onirim(f"run mine.py -n 500 --seed 2 {option}")
    assert failed.status == 1
    assert re.search(rf"line 3: it picked {re.escape(spelt)}.*not in view.choices", failed.err)


def test_what_only_looks_like_a_slip_passes_quietly():
    plugin("""
        def colour(card): return "red" if card < 8 else "other"
        def discard(view, card):
            return (colour(card) == "red") + max(copies for copies in view.hand)
    """)
    outcome = onirim("run mine.py -n 2 --interpret")
    assert (outcome.status, "Note" in outcome.err) == (0, False)
