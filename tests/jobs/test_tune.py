"""Tests of `tune` and `sweep --retune`, on a plug-in whose best values are obvious."""

import ntpath
import os
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.experiments.tune import job as tune
from sim.experiments.tune.search import ParameterSearch
from sim.runner.session import Session
from tests.support.command import csvs, onirim, refusal
from tests.support.plugins import games, plugin, write

# As set, it leaves every Door shut and discards Doors in Prophecies.
PLUGIN = """
    from sim.policy import *
    BASE = "basic"

    class Params(Parameters):
        door_wish: float = parameter(-0.1, -1, 1)
        door_from_turn: int = parameter(2, 1, 40)
        throws_doors: bool = parameter(True)
        fixed: int = parameter(3, 3, 3)

    def door(view, choice, params: Params):
        if choice == PASS:
            return 0.0
        return params.door_wish if view.turn >= params.door_from_turn else -1.0

    def prophecy(view, card, params: Params):
        if symbol(card) == DOOR:
            return 9 if params.throws_doors or view.ordering else -9
        return (card == NIGHTMARE) != view.ordering
"""
SMALL = {"generations": 8, "games": 200, "test_games": 2000, "seed": 1, "progress": False}
TINY = "--generations 2 -n 50 --test-games 100 --seed 1"


@pytest.fixture
def mine():
    return write("bots/mine.py", PLUGIN)


def after(result):
    return dict(zip(result.parameters.name, result.parameters.after, strict=True))


@pytest.mark.slow
def test_it_mends_badly_set_parameters_and_its_recipe_travels(mine, monkeypatch):
    result = sim.tune(mine, out="runs/tuned", rules={"nightmares": 8}, **SMALL)
    assert result.pairs.ci_low[0] > 0.1
    assert "a real gain" in repr(result)
    assert Path("runs/tuned/search.png").stat().st_size
    recipe = tomllib.loads(Path("runs/tuned/tuned.toml").read_text())
    values = recipe["parameters"]
    assert values == after(result)
    assert (values["throws_doors"], type(values["door_from_turn"])) == (False, int)
    assert values["door_wish"] > 0
    assert "fixed" not in values

    for folder in ("bots", "runs"):
        shutil.move(folder, Path("moved", folder))
    monkeypatch.chdir("moved/runs")
    assert games("tuned/tuned.toml", nightmares=8) == games(result.strategy, nightmares=8)
    again = sim.run("tuned/tuned.toml", games=2000, seed=1, rules={"nightmares": 8}).summary
    assert again.wins[0] == result.summary.wins[0]
    assert again.tuned_for_other_rules[0] == ""
    assert sim.run("tuned/tuned.toml", games=1).summary.tuned_for_other_rules[0] == "nightmares=8"


@pytest.mark.slow
def test_a_recipe_keeps_the_overrides_that_it_started_from(mine):
    spec = f"expert:door={mine},discard=first-fit"
    result = sim.tune(spec, only="door_wish", out="deep/down", **SMALL | {"generations": 1})
    assert games("deep/down/tuned.toml") == games(result.strategy)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "name", "is_mended"),
    [
        ("throws_doors=no", "door_wish", lambda value: value > 0),
        ("door_wish=1", "throws_doors", lambda value: value == 0),
        ("throws_doors=no,door_wish=1,door_from_turn=30", "door_from_turn", lambda v: v < 15),
    ],
)
def test_one_parameter_of_any_type_can_be_tuned_alone(mine, start, name, is_mended):
    ((tuned, value),) = after(sim.tune(f"{mine}:{start}", only=name, **SMALL)).items()
    assert tuned == name
    assert is_mended(value)


@pytest.mark.slow
def test_only_takes_patterns_and_json_keeps_each_type(mine):
    found = onirim(f"tune {mine} --only 'DOOR-f*,throws_doors' {TINY} --json").json
    assert {name: type(value) for name, value in found["parameters"].items()} == {
        "door_from_turn": int,
        "throws_doors": bool,
    }
    assert (
        onirim(f"run {found['recipe']} -n 100 --seed 1 --json").json["wins"]
        == (found["strategies"][0]["wins"])
    )


@pytest.mark.slow
def test_the_workers_change_nothing(mine):
    for workers in (1, 3):
        assert onirim(f"tune {mine} {TINY} --workers {workers} --out {workers}").status == 0
    assert csvs("1") == csvs("3")
    assert Path("1/tuned.toml").read_bytes() == Path("3/tuned.toml").read_bytes()


@pytest.fixture
def stages(monkeypatch):
    played, play = [], Session.play

    def watched(session, stage, *rest):
        played.append(stage)
        return play(session, stage, *rest)

    monkeypatch.setattr(Session, "play", watched)
    return played


def test_each_generation_and_the_test_have_games_of_their_own(mine, stages):
    sim.tune(mine, **SMALL | {"generations": 3})
    seeds = [stage.seed for stage in stages]
    assert len(set(seeds)) == 4
    assert seeds[-1] == SMALL["seed"]


def test_a_sweep_can_retune_for_each_cell(mine, stages):
    options = {"strategies": [mine, "first-fit"], "games": 200, "seed": 1, "progress": False}
    plain = sim.sweep({"nightmares": [4, 8]}, **options).sweep
    stages.clear()
    result = sim.sweep({"nightmares": [4, 8]}, retune=True, generations=5, **options)
    gains, is_mine = result.sweep.win_rate - plain.win_rate, plain.strategy == mine
    assert (gains[is_mine] > 0.1).all()
    assert (gains[~is_mine] == 0).all()
    assert set(result.sweep.strategy) == {f"tuned {mine}", "first-fit"}
    assert set(result.retuned.rules) == {"nightmares=4", "nightmares=8"}
    assert result.retrained.empty
    assert list(result.retrained) == ["strategy", "rules", "weights"]
    assert stages[-1].seed not in [stage.seed for stage in stages[:-1]]
    assert len({stage.seed for stage in stages}) == 5 + 2  # the test of the winners has its own
    assert "weaker" not in str(result)


@pytest.fixture
def misled(monkeypatch, mine):
    """Return a sound start, and make the search go the wrong way from it."""
    fitness = ParameterSearch._fitness
    monkeypatch.setattr(
        ParameterSearch, "_fitness", lambda search, totals: -fitness(search, totals)
    )
    return f"{mine}:throws_doors=no,door_wish=0.1,door.door_from_turn=6"


@pytest.mark.slow
def test_a_clearly_weaker_winner_is_not_handed_back(misled):
    result = sim.tune(misled, out="tuned", **SMALL | {"generations": 3, "test_games": 300})
    assert result.pairs.ci_high[0] < 0
    assert games(result.strategy) == games("tuned/tuned.toml") == games(misled)
    assert result.parameters.after.equals(result.parameters.before)
    assert result.to_json()["parameters"] == after(result)
    assert result.to_json()["kept_start"]
    assert f"Tuning made it weaker, so the result is {misled}, unchanged" in str(sim.load("tuned"))


@pytest.mark.slow
def test_a_sweep_keeps_the_start_where_retuning_weakens_it(misled):
    options = {"strategies": [misled], "games": 100, "seed": 1, "progress": False}
    plain = sim.sweep({"nightmares": [8]}, **options)
    result = sim.sweep({"nightmares": [8]}, retune=True, generations=3, out="swept", **options)
    assert result.sweep.wins[0] == plain.sweep.wins[0]
    assert list(result.retuned.value) == [0.1, 2, 0]
    assert result.to_json()["retuned_pairs"][0]["ci_high"] < 0
    assert f"under rules nightmares=8, tuning made {misled} weaker" in str(sim.load("swept"))


@pytest.mark.parametrize(
    ("spec", "base"),
    [
        (r"C:\bots\mine.py", r"..\..\bots\mine.py"),
        (r"D:\bots\mine.py", r"D:\bots\mine.py"),
        (r"C:\a.py:door=D:\b.py;play=C:\c.toml", r"..\..\a.py:door=D:\b.py;play=..\..\c.toml"),
        (r"learned:weights=C:\runs\net.bin", r"learned:weights=..\net.bin"),
    ],
)
def test_a_recipe_names_its_files_on_windows(spec, base, monkeypatch):
    search = ParameterSearch(
        replace(sim.strategy("expert"), spec=spec), sim.Rules(), ["key_held"], 1, 1
    )
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", ntpath.relpath)
        patch.setattr(os.path, "realpath", os.fspath)
        recipe = tune.recipe(search, {"key_held": 1.0}, Path(r"C:\runs\tuned"))
    assert tomllib.loads(recipe.decode())["base"] == base


def test_a_recipe_quotes_a_path_that_needs_it_from_its_own_folder(monkeypatch):
    write("a,b/mine.py", PLUGIN)
    monkeypatch.chdir("a,b")
    small = SMALL | {"generations": 1, "games": 10, "test_games": 10}
    result = sim.tune("basic:door=mine.py", only="door_wish", out="../tuned", **small)
    assert games("../tuned/tuned.toml") == games(result.strategy)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tune first-fit", "declares no parameters"),
        ("tune {} --only door_wsh", "did you mean 'door_wish'"),
        ("tune {} --only fixed", "cannot tune fixed: its range, 3 to 3, leaves nothing to search"),
        ("tune {} --only door_wish,fix*", "cannot tune fixed"),
        ("tune expert --only four_towers", "makes no difference under these rules"),
        ("tune {} --generations 0", "generations must be"),
        ("tune {} -n none", "number of games"),
        ("tune {} --test-games 0", "number of games"),
        ("sweep nightmares=4,8 --strategy first-fit --retune", "nothing to retune"),
        ("sweep nightmares=4,8 --generations 3", "add --retune"),
    ],
)
def test_bad_input(mine, command, cause):
    assert cause in refusal(command.format(mine))
    assert not Path("results").exists()


def test_a_name_with_two_ranges_is_listed_for_each_and_not_tuned():
    plugin("""
        BASE = "expert"
        class Params(Parameters):
            key_held: float = parameter(0.5, 0, 1)
        def discard(view, card, params: Params): return params.key_held
    """)
    highs = sim.parameters("mine.py").set_index("name").high
    assert (highs["key_held"], highs["discard.key_held"]) == (140, 1)
    with pytest.raises(sim.InputError, match=r"mine.py, line 6: .* key_held with another range"):
        sim.tune("mine.py")
