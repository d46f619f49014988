"""`sweep` with several aims, and the pages of `sweep` and `compare`."""

from pathlib import Path

import pytest

import sim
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
    assert "http" not in page
