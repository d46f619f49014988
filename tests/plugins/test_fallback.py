"""A game that compiled code gives up is played as plain Python."""

import re
import subprocess
import sys

import pytest

import sim
from tests.support.command import csvs, onirim, refusal
from tests.support.plugins import compiled_games, games, player, plugin, write

pytestmark = pytest.mark.slow

RARE = "view.turn == 1 and view.keys_in_hand == 3"


def test_a_negative_power_is_a_fraction():
    write(
        "halving.py",
        """
        from sim.policy import colour
        def discard(view, card):
            return 2 ** -view.doors_needed(colour(card))
        """,
    )
    outcome = onirim("run halving.py -n 1000 --seed 1 --json")
    assert outcome.json["wins"] == 628
    assert outcome.err.count("halving.py, line 3 cannot always run compiled") == 1


@pytest.mark.parametrize("score", ["(card + 1) * 2**61 * 3", "bit(card + 60)", "2 ** -card"])
def test_a_rare_branch_gives_pythons_games_and_totals(score):
    plugin(f"def discard(view, card):\n    return {score} if {RARE} else -symbol(card)")
    assert player("mine.py").is_compiled
    for option, folder in (("--workers 2", "compiled"), ("--interpret", "python")):
        outcome = onirim(f"run mine.py -n 600 --seed 2 --per-game --out {folder} {option}")
        assert ("cannot always run compiled" in outcome.err) == (folder == "compiled")
    assert csvs("compiled") == csvs("python")


@pytest.mark.parametrize(
    "score",
    [
        "((2**53 if card < 99 else 0.5) + card) % 2",
        "sorted([float('nan'), card, 1.0 * symbol(card), 2.5])[-1]",
    ],
)
def test_a_rounded_integer_or_a_sorted_nan_is_left_to_python(score, caplog):
    plugin(f"def discard(view, card): return {score}")
    assert compiled_games("mine.py") == games("mine.py", interpret=True)
    assert "line 3 cannot always run compiled" in caplog.text


@pytest.mark.parametrize("interpret", [False, True])
@pytest.mark.parametrize("field", ["count", "row[1]"])
def test_an_integer_too_large_for_memory_is_an_error(field, interpret):
    plugin(f"""
        class Notes(Memory): row: numbers(2); count: int
        def discard(view, card, memory: Notes):
            memory.{field} += 2**62
            return 0
    """)
    assert player("mine.py").is_compiled
    with pytest.raises(sim.PolicyError, match=r"line 5: OverflowError: .* only 64 bits"):
        games("mine.py", interpret)


@pytest.mark.parametrize("helpers", ["wrapped", "HELPERS[0]"])
def test_a_helper_that_numba_compiled_is_called_from_plain_python(helpers):
    plugin(f"""
        import numba
        wrapped = numba.njit(lambda card: (card + 1) * 2**61)
        HELPERS = (wrapped,)
        def discard(view, card): return {helpers}(card)
    """)
    assert not player("mine.py").is_compiled
    assert games("mine.py") == games("mine.py", interpret=True)


@pytest.mark.parametrize("row", ["view.doors", "TABLE"])
def test_numbas_own_setting_does_not_turn_off_the_checks_on_indices(row, monkeypatch):
    assert games("basic")  # so that the engine is loaded already
    monkeypatch.setenv("ONIRIM_CACHE", "cache")
    monkeypatch.setattr("numba.core.config.BOUNDSCHECK", 0)  # as NUMBA_BOUNDSCHECK=0 sets it
    plugin(f"""
        import numpy as np
        TABLE = np.zeros(8)
        def discard(view, card): return {row}[8 + card % 2]
    """)
    assert player("mine.py").is_compiled
    with pytest.raises(sim.PolicyError, match="line 5: IndexError"):
        games("mine.py")


def test_such_a_game_replays_and_reviews_once():
    plugin("def discard(view, card): return 2 ** -card if view.turn > 9 else -symbol(card)")
    for verb in (sim.replay, sim.review):
        tables = [verb("mine.py", seed=1, game=0, interpret=mode) for mode in (False, True)]
        assert tables[0].equals(tables[1])


def test_the_complement_of_a_set_has_the_same_members_either_way():
    plugin("def discard(view, card): return count(~view.held >> card) % 5")
    assert games("mine.py") == games("mine.py", interpret=True)


def test_a_global_that_one_policy_changes_is_not_frozen_in_another():
    plugin("""
        LAST = 0
        def play(view, card):
            global LAST
            LAST = view.run_colour
            return card == PASS and view.turn % 2
        def discard(view, card):
            return colour(card) != LAST
    """)
    assert games("mine.py") == games("mine.py", interpret=True)


def test_tabulate_may_not_fill_a_global():
    plugin("""
        import numpy as np
        TABLE = np.zeros(64)
        class Params(Parameters):
            def tabulate(self, rules):
                TABLE[SUN] = 1
                return {}
        def discard(view, card, params: Params): return TABLE[symbol(card)]
    """)
    assert "line 6: tabulate changes a global" in refusal("run mine.py")


def test_the_largest_limit_of_rng_gives_the_same_numbers_either_way():
    plugin("def discard(view, card, rng): return rng.below(2**32)")
    assert compiled_games("mine.py") == games("mine.py", interpret=True)


def test_the_command_that_check_prints_shows_the_failure():
    plugin(f"def discard(view, card):\n    if not ({RARE}):\n        score = 1\n    return score")
    checked = onirim("check mine.py --seed 2")
    assert (checked.status, "UnboundLocalError" in checked.out + checked.err) == (1, True)
    command = re.search(r"See it again: onirim (.*)", checked.out + checked.err)[1]
    assert "line 6: UnboundLocalError" in onirim(command).err


def test_a_users_strategies_file_hides_nothing_and_stays_theirs():
    write("strategies.py", "MINE = 1")
    script = (
        "import strategies, sim; sim.run('basic:discard=suns-first', games=5); sim.strategy();"
        "import strategies as again; assert again is strategies and again.MINE"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
