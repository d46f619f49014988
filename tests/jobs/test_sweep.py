"""Tests of `sweep`: its cells, its target and its refusals."""

import re
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.compiler import cache
from tests.support.command import onirim, refusal


@pytest.mark.slow
def test_each_cell_equals_its_own_run_and_none_recompiles():
    sim.compare("basic", "expert", games=1)
    before = len(cache.compilations)
    line = "sweep nightmares=9..10 Hand-Size=4,5 --strategy basic --strategy expert -n 300 --seed 6"
    cells = onirim(f"{line} --out sweep --json").json["cells"]
    assert len(cache.compilations) == before
    assert len(cells) == 8
    for cell in cells:
        alone = sim.run(cell["strategy"], rules=cell["settings"], games=300, seed=6).to_json()
        for field in ("wins", "games_by_doors", "mean_turns", "mean_nightmares"):
            assert cell[field] == alone[field]
    assert {path.stem for path in Path("sweep").glob("*.png")} == {"curves", "heatmap", "heatmap-2"}
    table = pd.read_csv("sweep/sweep.csv", keep_default_na=False)
    is_elsewhere = (table.strategy == "expert") & (
        (table.nightmares != 10) | (table.hand_size != 5)
    )
    assert list(table.tuned_for_other_rules == "base") == list(is_elsewhere)


def test_the_target_names_the_closest_settings():
    result = sim.sweep(
        {"nightmares": range(4, 13)}, strategies="basic", target="50%", games=2000, seed=1
    )
    closest = result.sweep.nightmares[(result.sweep.win_rate - 0.5).abs().idxmin()]
    assert result.target.nightmares[0] == closest
    assert re.search(rf"Closest to 50.0%\n.*\n  basic +{closest} ", str(result))


def test_settings_that_are_not_numbers():
    line = "sweep penalties=key+hand,hand any_key_opens_door=false,true -n 200 --seed 1"
    outcome = onirim(line)
    assert outcome.status == 0
    assert "key+hand" in outcome.out
    assert "expert has policies tuned for other rules" in outcome.out


@pytest.mark.slow
def test_rule_sets_are_a_factor_alone_or_crossed():
    Path("My House.toml").write_text("hand_size = 6\nnightmares = 3")
    line = "sweep 'rules=base,book+glyphs,My House.toml' --strategy basic -n 200 --seed 1"
    assert onirim(f"{line} --json").json["cells"][2]["rules"] == "nightmares=3, hand_size=6"
    cells = onirim(f"{line} nightmares=8,9 --json").json["cells"]
    assert len(cells) == 6
    for cell in cells:
        rules = sim.rules(cell["settings"].pop("rules"), **cell["settings"])
        assert cell["wins"] == sim.run("basic", rules=rules, games=200, seed=1).summary.wins[0]
    assert re.search(
        r"Closest to 99.0%\n.*\n  basic +My House.toml", onirim(f"{line} --target 99%").out
    )


def test_an_expansions_counts_are_settings():
    found = sim.sweep({"dead_ends": "0,20"}, rules="crossroads", games=200, seed=1).sweep
    assert found.ci_low[0] > found.ci_high[1]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("rules=base,towrs", "did you mean 'towers'"),
        ("rules=base,base", "two values called base"),
        ("dead_ends=31 --rules crossroads", "from 0 to 30"),
        ("nightmare=1,2", "did you mean 'nightmares'"),
        ("nightmares", "SETTING=VALUES"),
        ("nightmares=9..3", "backwards"),
        ("nightmares=3,3", "different values"),
        ("nightmares=0..99999999", "limit is"),
        ("nightmares=0..60 suns=0..20", "limit is 500"),
        ("penalties=hand,key", "with penalties=key, a player"),
        ("nightmares=1,2 --target 150%", "target must be"),
    ],
)
def test_bad_input(arguments, hint):
    assert hint in refusal(f"sweep {arguments}")
    assert not list(Path().iterdir())


def test_a_target_outside_the_range_is_pointed_out():
    line = "sweep nightmares=6,14 --strategy basic -n 200 --seed 1 --target"
    assert "Every cell of basic is below the target" in onirim(f"{line} 99%").out
    assert "Every cell" not in onirim(f"{line} 50%").out


def test_a_file_is_called_idle_only_if_no_cell_uses_it():
    Path("mix.toml").write_text('base = "first-fit"\nincantation = "random"')
    line = "sweep --strategy mix.toml -n 2"
    assert "use no policy of mix.toml" in onirim(f"{line} nightmares=9").err
    assert "use no policy" not in onirim(f"{line} glyphs=false,true").err
