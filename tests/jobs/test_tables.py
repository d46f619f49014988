"""Every row shows how it differs from the others, and a table with no rows is empty."""

from pathlib import Path

import pytest

import sim
from tests.support import FIXTURES
from tests.support.command import onirim

PLUGIN = """
from sim.policy import MOON, Parameters, View, parameter, symbol

class Params(Parameters):
    moon: float = parameter(1.0, -10, 10, "How much it likes to throw a Moon")
    rules: int = parameter(0, 0, 1, "It bears the name of a column")
    base: int = parameter(0, 0, 1, "It bears the name of a factor")

def discard(view: View, card: int, params: Params) -> float:
    return params.moon * (symbol(card) == MOON)
"""
FEW = {"games": 30, "seed": 1}


def twins(name, *contents):
    """Return the absolute paths of two files with one name, in folders with one name."""
    paths = [Path(folder, "mine", name).resolve() for folder in "ab"]
    for path, content in zip(paths, contents, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return [str(path) for path in paths]


@pytest.mark.slow
def test_each_row_of_uses_names_its_value():
    Path("plug.py").write_text(PLUGIN)
    screen = onirim("compare plug.py --vary moon=1,-1,0,2 -n 30 --seed 1").out
    rows = screen.split("Points a use")[1].split("\n\n")[0].splitlines()[1:]
    assert [row.split()[1] for row in rows] == [f"plug.py:moon={value}" for value in (-1, 0, 2)]


@pytest.mark.slow
def test_a_factor_never_takes_the_name_of_another_column():
    Path("plug.py").write_text(PLUGIN)
    sim.compare("plug.py", "plug.py:moon=2", vary=["rules=0,1", "base=0,1"], out="grid", **FEW)
    grid = sim.load("grid").grid
    assert list(grid.columns[:3]) == ["base (2)", "rules (2)", "base"]
    assert set(grid.rules) == {"base"}


def test_rule_files_of_one_name_are_told_apart():
    a, b = twins("house.toml", "nightmares = 8", "nightmares = 12")
    result = sim.sweep({"rules": [a, b]}, strategies="basic", **FEW)
    assert list(result.sweep.rules) == ["a/mine/house.toml", "b/mine/house.toml"]
    assert list(result.summary.rules) == ["nightmares=8", "nightmares=12"]
    alone = sim.sweep({"rules": [a, "base"]}, strategies="basic", **FEW)
    assert list(alone.sweep.rules) == ["house.toml", "base"]


@pytest.mark.slow
def test_plugins_of_one_name_are_told_apart():
    a, b = twins("plug.py", PLUGIN, PLUGIN)
    names = ["a/mine/plug.py", "b/mine/plug.py"]
    assert list(sim.compare(a, b, **FEW).summary.strategy) == names
    varied = sim.compare("basic", vary={"discard": [a, b]}, **FEW)
    assert list(varied.grid.discard) == names
    assert list(varied.summary.strategy) == [f"basic:discard={name}" for name in names]
    against = sim.compare(f"{a}:moon=2", baseline=b, **FEW)
    assert list(against.summary.strategy) == [f"{names[0]}:moon=2", names[1]]
    assert list(sim.compare(a, b, baseline=b, **FEW).summary.strategy) == names


def test_recipes_of_one_name_are_told_apart():
    a, b = twins("r.toml", *(f'name = "own"\nbase = "{base}"' for base in ("basic", "random")))
    names = sim.compare(a, b, "basic", "basic", baseline=b, **FEW).summary.strategy
    assert list(names) == ["own (a/mine/r.toml)", "own (b/mine/r.toml)", "basic", "basic (2)"]


@pytest.mark.slow
def test_a_table_with_no_rows_has_the_columns_of_a_full_one():
    vary = {"discard": "basic,random", "door": "basic,random"}
    full = sim.compare("basic", vary=vary, explain=True, games=500, seed=1)
    fresh = sim.compare("expert", vary="key_held=60,60.000001", explain=True, out="none", **FEW)
    for name in ("interactions", "uses", "reasons", "examples"):
        assert len(full.tables[name])
        for result in (fresh, sim.load("none")):
            assert getattr(result, name).empty
            assert list(getattr(result, name)) == list(full.tables[name])
        assert fresh.to_json()[name] == []


def test_a_stored_folder_may_have_no_file_for_an_empty_table():
    stored = sim.load(FIXTURES / "format-1" / "compare")
    assert not (stored.out / "uses.csv").exists()
    assert stored.uses.empty
    assert stored.to_json()["uses"] == []
    with pytest.raises(AttributeError, match="no table 'examples'"):
        _ = stored.examples  # that job was not asked to explain


@pytest.mark.slow
def test_a_report_without_nightmares_has_empty_tables_of_them():
    none = sim.report("basic", games=20, seed=1, quick=True, rules={"nightmares": 0})
    usual = sim.report("basic", games=20, seed=1, quick=True)
    for name in ("penalties", "penalties_by_skill", "nightmare_timing", "nightmare_toll"):
        assert getattr(none, name).empty
        assert list(getattr(none, name)) == list(usual.tables[name])
    assert usual.omitted.empty
    assert list(usual.omitted) == ["study", "trial", "reason"]
    unfinished = sim.Result({}, usual.manifest | {"complete": False})
    assert list(unfinished.summary) == list(usual.summary)
