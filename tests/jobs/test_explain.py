"""Tests of `compare --baseline` and `--explain`, on faults that are planted."""

import re
from pathlib import Path

import pytest

import sim
from tests.support.command import onirim
from tests.support.plugins import plugin

# It differs from `basic` only while seven or more Nightmares are left and it holds a Key.
EARLY_HANDS = """
    from strategies.basic import nightmare as usual

    @picks
    def nightmare(view):
        return NEW_HAND if view.nightmares_left >= 7 else usual(view)
"""
# It leaves shut the second Door that it could open, and so needs its memory.
SECOND_DOOR = """
    class Notes(Memory):
        offers: int

    @picks
    def door(view, memory: Notes):
        memory.offers += 1
        return PASS if memory.offers == 2 else first(view.choices)
"""


def explained(*strategies, baseline="basic", games=3000, **options):
    options |= {"baseline": baseline, "explain": True, "seed": 1, "progress": False}
    return sim.compare(*strategies, games=games, **options)


def check_sums(result):
    for pair in result.pairs.itertuples():
        parts = result.reasons[(result.reasons.a == pair.a) & (result.reasons.b == pair.b)]
        assert parts.difference.sum() == pytest.approx(pair.difference, abs=1e-12)
        assert (parts.ci_low < parts.difference).all()
        assert (parts.difference < parts.ci_high).all()


@pytest.mark.slow
def test_a_planted_fault_gets_the_blame_there_and_nowhere_else():
    result = explained(plugin(EARLY_HANDS))
    check_sums(result)
    assert set(result.reasons.slot) == {"nightmare"}
    clear = result.reasons[result.reasons.is_clear]
    assert len(clear) > 0
    for situation in clear.situation:
        assert situation.startswith("pays with the hand where the other pays with a Key")
        assert situation.endswith("7 or more Nightmares left")


@pytest.mark.slow
@pytest.mark.parametrize("is_baseline", [False, True])
def test_a_policy_with_memory_is_explained_on_either_side(is_baseline):
    sides = [plugin(SECOND_DOOR), "basic"][:: -1 if is_baseline else 1]
    result = explained(sides[0], baseline=sides[1], games=400)
    check_sums(result)
    assert set(result.reasons.slot) == {"door"}
    assert 0.5 < result.reasons.per_game.sum() <= 1
    interpreted = explained(sides[0], baseline=sides[1], games=400, interpret=True)
    assert interpreted.reasons.equals(result.reasons)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contender", "baseline", "rules"),
    [
        ("basic", "expert", "base"),
        ("first-fit", "random", "base"),
        ("expert", "learned", "towers"),
        ("basic", "expert", {"coop": True, "open_hands": False, "oniverse": True, "book": "on"}),
    ],
)
def test_the_parts_add_up_to_the_whole(contender, baseline, rules):
    result = explained(contender, baseline=baseline, rules=rules, games=100)
    check_sums(result)
    assert result.reasons.slot.nunique() > 3


@pytest.mark.slow
def test_the_command_shows_an_example_that_advise_finds_again():
    found = onirim("compare basic --baseline tabletop --explain -n 3000 --seed 1 --out why --json")
    assert {"a", "b", "slot", "situation", "per_game", "difference"} < set(found.json["reasons"][0])
    assert {"reasons.csv", "reasons.png"} < {path.name for path in Path("why").iterdir()}
    examples, shown = found.json["examples"], str(sim.load("why"))
    assert len(examples) == shown.count("Example:") == 5
    for example in examples:
        advice = onirim(f"{example['command'].removeprefix('onirim ')} -n 2 --json").json
        assert f"hand: {', '.join(advice['position']['hand'])};" in example["position"]
        assert example["command"] in shown


def test_equals_leave_nothing_to_explain():
    result = explained(sim.strategy("basic").named("twin"), games=50)
    assert result.reasons.empty
    assert "nothing to explain" in str(result)


def test_a_baseline_is_set_against_every_contender_and_no_other_pair_is():
    result = sim.compare("basic", "first-fit", baseline="expert", games=200, seed=1)
    assert [*zip(result.pairs.a, result.pairs.b, strict=True)] == [
        ("basic", "expert"),
        ("first-fit", "expert"),
    ]
    assert re.search(r"^  expert .* the baseline$", str(result), re.MULTILINE)


def test_varying_a_slot_says_how_often_it_is_used():
    result = sim.compare("basic", vary={"prophecy": "basic,random"}, games=2000, seed=1)
    (row,) = result.uses.itertuples()
    assert row.uses_per_game == pytest.approx(result.summary.mean_prophecies[1], rel=0.02)
    assert 0.5 * row.uses_per_game < row.departures_per_game <= row.uses_per_game
    assert row.per_use * row.uses_per_game == pytest.approx(-result.pairs.difference[0])
    assert "too rarely" in str(result)
    assert "too rarely" not in str(sim.compare("basic", vary={"discard": "basic,random"}, games=50))
