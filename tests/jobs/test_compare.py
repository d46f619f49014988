"""Tests of `compare`: its pairs, its stopping rule and its grids."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from sim.compiler import cache
from tests.support.command import csvs, onirim, refusal
from tests.support.plugins import write

RIVAL = "basic:prophecy=first-fit,nightmare=first-fit"


def test_pairs_are_the_counts_of_the_games_played():
    result = sim.compare("basic", RIVAL, "first-fit", games=3000, seed=1, per_game=True)
    won = result.games.pivot_table("won", "game", "strategy").astype(bool)
    assert len(result.pairs) == 3
    for pair in result.pairs.itertuples():
        a, b = won[pair.a], won[pair.b]
        counts = [(a & b).sum(), (a & ~b).sum(), (~a & b).sum(), (~a & ~b).sum()]
        assert [pair.both, pair.only_a, pair.only_b, pair.neither] == counts
        assert pair.difference == pytest.approx(a.mean() - b.mean())
        assert pair.game_only_a_won == (a & ~b).idxmax()


def test_a_contender_equals_its_own_run():
    compared = sim.compare("random", "basic", games=2000, seed=4)
    alone = sim.run("basic", games=2000, seed=4)
    for name in ("summary", "doors", "nightmares", "losses"):
        table = compared.tables[name]
        assert table[table.strategy == "basic"].reset_index(drop=True).equals(alone.tables[name])


def test_a_strategy_against_itself_differs_by_exactly_zero():
    (pair,) = onirim("compare basic basic -n 2000 --seed 1 --json").json["pairs"]
    assert (pair["difference"], pair["only_a"], pair["only_b"], pair["p_adjusted"]) == (0, 0, 0, 1)
    assert (pair["b"], pair["verdict"]) == ("basic (2)", "equal")


@pytest.mark.parametrize("until_decided", [False, True])
def test_swapping_negates_the_difference(until_decided):
    ab, ba = (
        sim.compare(*order, games=4000, seed=2, until_decided=until_decided).pairs.iloc[0]
        for order in (("basic", RIVAL), (RIVAL, "basic"))
    )
    assert ab.difference != 0
    assert (ab.difference, ab.ci_low, ab.p_adjusted) == (-ba.difference, -ba.ci_high, ba.p_adjusted)


def test_until_decided_stops_early_at_the_same_game_on_any_workers():
    for workers in (1, 3):
        line = (
            f"compare basic {RIVAL} --until-decided --seed 1 --workers {workers} --out w{workers}"
        )
        found = onirim(f"{line} --json").json
    assert csvs("w1") == csvs("w3")
    assert found["strategies"][0]["games"] < 200_000
    assert found["pairs"][0]["verdict"] != "too close to call"


@pytest.mark.parametrize("how", ["", "--until-decided"])
def test_a_close_call_says_how_many_games_would_settle_it(how):
    summary = onirim(f"compare basic {RIVAL} -n 30 --seed 1 {how}").out
    assert "games would settle it" in summary
    assert "80% chance of a verdict, if the difference is as seen" in summary


def test_a_small_grid_claims_no_more_than_it_shows():
    vary = {"discard": "basic,random", "door": "basic,random"}
    result = sim.compare("basic", vary=vary, until_decided=True, games=20, seed=1, progress=False)
    reach = result.interactions[["ci_low", "ci_high"]].abs().max(axis=None)
    assert f"but one of up to {reach * 100:.3g} points is possible" in str(result)
    assert "do not allow for early stopping" in str(result)


@pytest.mark.slow
def test_a_grid_has_plots_and_effects_and_compiles_nothing_for_a_cell():
    vary = "--vary discard=basic,first-fit,random --vary prophecy=basic,random"
    sim.compare("basic", "first-fit", "random", games=1)
    before = len(cache.compilations)
    found = onirim(f"compare basic {vary} -n 2000 --seed 1 --out grid --json").json
    assert len(cache.compilations) == before
    assert (len(found["strategies"]), len(found["pairs"])) == (6, 15)
    plots = {path.stem for path in Path("grid").glob("*.png")}
    assert plots == {"forest", "effects", "heatmap", "interactions"}
    rates = pd.read_csv("grid/grid.csv").win_rate.to_numpy().reshape(3, 2)
    rows, columns = rates.mean(1) - rates.mean(), rates.mean(0) - rates.mean()
    assert [row["effect"] for row in found["effects"]] == pytest.approx([*rows, *columns])
    beyond = rates - rates.mean() - rows[:, None] - columns
    assert [row["effect"] for row in found["interactions"]] == pytest.approx(beyond.ravel())


@pytest.mark.slow
def test_varying_a_slot_tries_its_own_policy_and_the_library():
    listed = sim.strategies()
    levels = sim.compare("basic", vary="door", games=50, seed=1).grid.door
    assert list(levels) == ["basic", *listed[listed.slot == "door"].name]


def test_varying_a_parameter_changes_the_games():
    result = sim.compare("expert", vary={"key_held": [0, 60]}, games=300, seed=1)
    assert list(result.summary.strategy) == ["expert:key_held=0", "expert:key_held=60"]
    assert result.pairs.only_a[0] + result.pairs.only_b[0] > 0


def test_the_named_game_shows_where_the_two_part():
    summary = onirim("compare basic expert -n 200 --seed 1").out
    command = summary.split("only luck:\n  onirim ")[1].splitlines()[0]
    assert "they part in turn" in onirim(command).out
    (row,) = onirim(f"{command} --json").events
    assert (row["a"], row["a_won"], row["b_won"]) == ("expert", True, False)
    assert row["a_choice"] != row["b_choice"]
    ours, theirs = (sim.replay(name, seed=1, game=row["game"]) for name in ("expert", "basic"))
    shared = min(len(ours), len(theirs))
    differs = [
        a != b for a, b in zip(*(e.card.fillna("")[:shared] for e in (ours, theirs)), strict=True)
    ]
    assert ours.turn[np.argmax(differs)] == row["turn"]
    assert "same choices" in onirim("replay basic --against basic --seed 1").out


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("basic", "two contenders"),
        ("basic --vary discrd", "did you mean 'discard'"),
        ("basic --vary discard=", "no values"),
        ("basic --vary discard=basic,basic", "twice"),
        ("basic --vary door --vary door", "twice"),
        ("expert --vary key_held=1,1000", "must be from"),
        ("expert --vary key_held=0..50 --vary sun_held=0..20", "limit is 300"),
        ("basic expert --margin 0", "margin must be"),
        ("basic expert --until-decided --precision 1%", "choose one"),
    ],
)
def test_bad_input(arguments, hint):
    assert hint in refusal(f"compare {arguments}")


def test_contenders_keep_distinct_names_when_varied():
    result = sim.compare(["basic", "basic:door=random"], vary={"door": "first-fit"}, games=5)
    assert result.summary.strategy.is_unique


@pytest.mark.parametrize(("values", "count"), [(50, 1), ("-1..1", 3), ("1.5, 2", 2)])
def test_a_parameters_values_may_be_one_a_range_or_a_list(values, count):
    result = sim.compare("expert", "expert:door=basic", vary={"key_held": values}, games=5)
    assert len(result.summary) == 2 * count


def test_files_of_one_name_in_two_folders_can_be_varied():
    files = [Path(write(f"{folder}/mix.toml", 'base = "basic"')).resolve() for folder in "ab"]
    result = sim.compare("first-fit", vary={"door": files}, games=5)
    assert list(result.grid.door) == ["a/mix.toml", "b/mix.toml"]


def test_prophecy_policies_are_tried_in_a_player_who_makes_prophecies():
    result = sim.compare(vary="prophecy", games=50, seed=1, progress=False)
    assert result.summary.strategy.str.startswith("learned").all()
    assert result.uses.uses_per_game.min() > 1
    runner_up = result.summary.sort_values("wins", ascending=False, kind="stable").wins.iloc[1]
    named = re.search(r"The best of the others is (\S+), at", str(result))[1]
    assert result.summary.set_index("strategy").wins[named] == runner_up
    other = sim.compare(vary={"discard": ["suns-first", "keep-pairs"]}, games=5, progress=False)
    assert other.summary.strategy.str.startswith("expert").all()


def test_a_grid_prints_its_verdict_and_main_effects_first():
    lines = str(sim.compare("basic", vary=["discard", "prophecy"], games=200, seed=1)).splitlines()
    assert "wins most often" in lines[2]
    assert "Main effects" in lines[4]
    assert any("more, in summary.csv" in line for line in lines[:45])
