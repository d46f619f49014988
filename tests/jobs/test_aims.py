"""`sweep` with several aims, and the pages of `sweep` and `compare`."""

import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import sim
from sim.experiments.sweep import aims as aiming
from sim.experiments.sweep.job import upgrade
from tests.support.command import onirim, refusal

GRID = "nightmares=4..14 hand_size=4..6 keys=2..4"


def test_every_match_is_found_and_comes_as_a_rule_file():
    aims = "--target basic=45%..55% --target turns=..36"
    found = onirim(f"sweep {GRID} {aims} -n 2000 --seed 1 --out out --json").json
    axes = dict(axis.split("=") for axis in GRID.split())
    whole = sim.sweep(axes, strategies="basic", games=2000, seed=1).sweep
    fitting = whole[whole.win_rate.between(0.45, 0.55) & (whole.mean_turns <= 36)]
    matched = {tuple(match["settings"].values()) for match in found["matches"]}
    assert matched == set(fitting[list(axes)].itertuples(index=False)) != set()
    for match in found["matches"]:
        assert sim.rules(match["rules"]) == sim.rules(match["settings"])
    assert sim.load("out").manifest["timings"]["games"] < 0.4 * 2000 * len(whole)


def test_with_no_match_the_closest_is_named_with_the_aim_that_it_fails():
    aims = ["basic=10..99%", "expert=99.9%.."]
    result = sim.sweep({"nightmares": "9..16"}, target=aims, games=500, seed=1)
    assert result.to_json()["matches"] == []
    assert "The closest is nightmares=9, where expert's win rate is" in str(result)
    assert "basic's win rate is" not in str(result)


def test_the_closest_has_the_least_total_miss():
    axes = {"nightmares": "4..16"}
    wanted = {"basic": 0.6, "first-fit": 0.6, "random": 0.6}
    whole = sim.sweep(axes, strategies=list(wanted), games=3000, seed=1).sweep
    misses = (whole.win_rate - whole.strategy.map(wanted)).abs().sub(0.025).clip(lower=0)
    by_rules = misses.groupby(whole.nightmares)
    assert by_rules.sum().idxmin() != by_rules.max().idxmin()
    found = sim.sweep(axes, target=wanted, games=3000, seed=1).to_json()
    assert found["closest"] == {"nightmares": by_rules.sum().idxmin()}


def test_with_no_match_the_page_says_so_and_gives_each_cell_one_interval():
    result = sim.sweep({"nightmares": "8..11"}, target="basic=90%..", games=200, seed=1)
    page = result.html()
    assert "<p>No rule set meets every aim. The closest is nightmares=8" in page
    assert ".toml" not in page
    finalists, cells = (
        sorted(re.findall("<small>(.*?)</small>", table)) for table in page.split("<table>")[1:]
    )
    assert finalists == cells != []


def test_a_page_says_when_the_target_is_out_of_reach():
    result = sim.sweep({"nightmares": "12,13"}, strategies="basic", target="90%", games=50)
    assert "Every cell of basic is below the target" in result.html()


def test_no_aim_runs_past_a_possible_rate():
    result = sim.sweep({"nightmares": "0..3"}, target="basic=100%", games=200, seed=1)
    assert "at least 97.5%" in str(result)
    assert "win rate: at least 97.5%" in result.html()
    assert result.plot("aims").axes[0].get_ylim()[1] < 1.002
    stored = {"aims": result.aims.assign(high=1.025)}
    upgrade(stored, {})
    pd.testing.assert_frame_equal(stored["aims"], result.aims)


def test_rounding_hides_neither_an_aim_nor_a_miss():
    row = SimpleNamespace(figure="win_rate", low=0.75, high=0.9995, value=0.7498)
    assert (aiming.wanted(row), aiming.missed(row)) == ("75.0% to 99.95%", "74.98%")


def test_a_search_skips_impossible_rules_and_takes_one_figure_as_a_range():
    result = sim.sweep(
        {"suns": "0..1", "moons": "0..1", "keys": "0"}, target={"basic": 0}, games=50
    )
    assert (result.facts["candidates"], result.facts["impossible"]) == (1, 3)
    assert result.aims.high[0] == pytest.approx(0.025)


@pytest.mark.parametrize(
    ("aims", "cause"),
    [
        ("turn=..20", "The measures are"),
        ("basic=60%..50%", "runs backwards"),
        ("basic=..", "write an aim as in"),
        ("basic=50..60", "from 0% to 100%"),
        ("turns=..20 --target turns=10..", "join them"),
        ("basic=50% --retune", "neither"),
        ("basic=50% hand_size=1..10 suns=1..30 moons=1..30", "the limit is 20,000"),
    ],
)
def test_bad_aims(aims, cause):
    assert cause in refusal(f"sweep nightmares=8..10 --target {aims}")


@pytest.mark.parametrize("verb", ["compare basic expert", "sweep hand_size=4,5"])
def test_a_page_names_the_variant_and_says_how_to_set_it_up(verb):
    lines = ['name = "<i>Short</i> & sweet"', "nightmares = 8", "red_keys = 4", "towers = 'hard'"]
    Path("house.toml").write_text("\n".join(lines), "utf-8")
    assert onirim(f"{verb} --rules house.toml -n 50 --out out").status == 0
    page = Path("out/report.html").read_text("utf-8")
    assert page == sim.load("out").html()
    assert "<h1>&lt;i&gt;Short&lt;/i&gt; &amp; sweet: Onirim" in page
    for step in (
        "Take 2 Nightmares out of the deck",
        "Add 1 Red Key",
        "&#39;hard&#39;: The Towers",
    ):
        assert step in page
    assert "<i>" not in page
    assert "http" not in re.sub('base64,[^"]*', "", page)  # an image may spell it by chance


def search(settings, *aims, **options):
    return sim.sweep(settings, target=aims, games=200, seed=1, progress=False, **options)


def test_matches_that_one_box_supplies_come_first_and_then_the_fewest_changes():
    result = search({"nightmares": "9..11", "keys": "3,4"}, "basic=1%..")
    ranked = result.aims.set_index("changes").extra_cards
    assert list(ranked.index[:2]) == ["no change", "nightmares=9"]
    assert ranked[2:4].to_dict() == {"nightmares=11": 1, "keys=4": 4}
    assert ranked["nightmares=11 keys=4"] == 5
    names = [one.get_text() for one in result.plot("aims").axes[0].get_yticklabels()]
    assert {"no change", "nightmares=11 (+1 card)"} < set(names)
    html = result.html()
    assert html.index("Match 1: no change") < html.index("Which rules meet the aims?")


@pytest.mark.parametrize(
    ("rules", "level", "pace"),
    [("base", "basic", "basic"), ("towers", "fallible:skill=0.38", "expert")],
)
def test_an_aim_names_a_level_and_no_network_sets_the_pace(rules, level, pace):
    aims = search(
        {"nightmares": "10"}, "Beginner=1%..", "learned=1%..", "turns=..99", rules=rules
    ).aims
    assert list(aims.strategy) == [level, "learned", pace]


def test_an_aim_names_a_skill_and_the_card_for_the_table_sets_the_pace():
    aims = search({"doors_per_colour": "1"}, "fallible:skill=0.4=30%..", "turns=..24").aims
    assert list(aims.strategy) == ["fallible:skill=0.4", "tabletop"]
    assert aims.is_met.all()
