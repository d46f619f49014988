"""Result folders open as tables, or say what is wrong with them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.cli import options
from sim.jobs import VERBS
from sim.output import csv_files
from sim.output.folder import FORMAT_VERSION
from tests.support import FIXTURES
from tests.support.command import onirim, refusal
from tests.support.mishaps import JOBS, TUNABLE, finished, hurried, interrupted  # noqa: F401
from tests.support.plugins import plugin

TINY = {"doors_per_colour": 1, "nightmares": 4, "suns": 6, "keys": 2}


@pytest.mark.slow
@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_loads_whole(version, verb):
    folder = FIXTURES / f"format-{version}" / verb
    result = sim.load(folder)
    assert (result.manifest["format_version"], result.manifest["verb"]) == (version, verb)
    stored = {path.stem for path in folder.glob("*.csv")} - {"games"}
    assert {
        name.removesuffix("_by_skill") for name, table in result.tables.items() if len(table)
    } == stored
    assert result.to_json()["out"] == str(folder)
    assert str(result.summary.seed[0]) in str(result)
    assert result.plot(result.plots[0])


@pytest.mark.parametrize(
    "folder", sorted(FIXTURES.glob("format-*")), ids=lambda folder: folder.name
)
def test_what_users_stored_beside_the_tables_still_serves(folder):
    compared = sim.load(folder / "compare")
    wins = compared.games.groupby("strategy", sort=False).won.sum()
    assert list(compared.summary.wins) == list(wins)
    assert sim.rules(folder / "house.toml").changes() == {"nightmares": 9, "towers": "on"}
    tuned, trained = sim.load(folder / "tune"), sim.load(folder / "train")
    values = sim.parameters(tuned.to_json()["recipe"]).set_index("name").value
    assert list(values[tuned.parameters.name]) == list(tuned.parameters.after)
    again = sim.run(trained.to_json()["recipe"], games=200, seed=trained.summary.seed[0])
    assert again.summary.mean_doors[0] == pytest.approx(trained.summary.mean_doors[0], abs=0.1)


def test_an_earlier_folder_is_given_what_it_lacks():
    tuned, trained = (sim.load(FIXTURES / "format-1" / verb) for verb in ("tune", "train"))
    assert tuned.to_json()["kept_start"] is trained.to_json()["kept_start"] is False
    assert trained.pairs.empty
    assert list(trained.pairs) == list(tuned.pairs)
    assert "Against its start" not in str(trained)


@pytest.mark.slow
def test_a_stored_report_still_makes_its_page():
    page = sim.load(FIXTURES / "format-1" / "report").html()
    assert page.count("<img") > 10


def test_stored_weights_of_the_second_format_still_play():
    player = sim.strategy("learned", weights=FIXTURES / "weights-2.npz", foresight=False)
    found = sim.run(player, games=200, seed=1, rules=TINY)
    assert found.summary.wins[0] == 129


@pytest.mark.slow
@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("job", ["run", "compare", "explain", "sweep", "report", "tune", "train"])
def test_loaded_tables_are_the_fresh_ones(job, monkeypatch):
    shown = []
    monkeypatch.setattr(options, "show", lambda result, as_json: shown.append(result))
    plugin(TUNABLE)
    finished(JOBS[job])
    Path("mine.py").write_text("raise SystemExit('opening a folder must run nothing')")
    fresh, loaded = shown[0], sim.load("whole")
    assert list(loaded.tables) == list(fresh.tables)
    for name, table in fresh.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[name], table.reset_index(drop=True), obj=name)
    assert str(loaded) == str(fresh)


@pytest.mark.usefixtures("hurried")
def test_names_that_look_like_numbers_gaps_or_formulas_stay_text():
    names = ["007", "NA", "=1+1", "'x"]
    named = [sim.strategy("first-fit").named(name) for name in names]
    sim.compare(*named, games=1, per_game=True, out="named")
    result = sim.load("named")
    assert list(result.summary.strategy) == list(result.games.strategy) == names


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("name", ["a\rb", "a\r\nb", '\r"a",\n'])
def test_a_name_may_hold_line_breaks(name):
    fresh = sim.compare(sim.strategy("basic").named(name), "basic", games=3, per_game=True, out="a")
    loaded = sim.load("a")
    assert list(loaded.games.strategy) == [name, "basic"] * 3
    for table in fresh.tables:
        pd.testing.assert_frame_equal(loaded.tables[table], fresh.tables[table])


@pytest.mark.usefixtures("hurried")
def test_any_edit_of_the_games_is_noticed_but_for_line_endings(monkeypatch):
    finished(JOBS["run"])
    monkeypatch.setattr(csv_files, "BLOCK_BYTES", 7, raising=False)
    path = Path("whole/games.csv")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(sim.load("whole").games) == 3000
    path.write_bytes(path.read_bytes().replace(b",2999,", b",2998,"))
    with pytest.raises(sim.InputError, match=r"games\.csv is damaged"):
        sim.load("whole").games  # noqa: B018


@pytest.mark.usefixtures("hurried")
def test_partial_results_say_so(monkeypatch, caplog):
    interrupted(monkeypatch, JOBS["run"])
    result = sim.load("broken")
    assert not result.complete
    assert list(result.tables) == ["summary"]
    assert "partial results; `onirim resume broken`" in str(result)
    assert str(result) in caplog.text
    with pytest.raises(sim.InputError, match="partial"):
        result.to_json()
    assert "`onirim resume broken`" in refusal(f"{JOBS['run']} --out broken")


def with_fields(**fields):
    return lambda content: json.dumps(json.loads(content) | fields).encode()


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("manifest.json", None, "is not a result folder"),
        ("manifest.json", lambda content: content[:100], "manifest.json is damaged"),
        ("manifest.json", lambda content: b"[]", "manifest.json is damaged"),
        ("manifest.json", lambda content: b"\xff\x00\xfe", "manifest.json is damaged"),
        ("manifest.json", with_fields(facts={}), "manifest.json is damaged"),
        ("manifest.json", with_fields(complete="no"), "manifest.json is damaged"),
        ("manifest.json", with_fields(format_version=99), "version 99.*upgrade onirim-sim"),
        ("doors.csv", None, "doors.csv is damaged"),
        ("summary.csv", lambda content: content[:-5], "summary.csv is damaged"),
        ("games.csv", lambda content: content[:500], "games.csv is damaged"),
        ("games.csv", lambda content: b"", "games.csv is damaged"),
        ("games.csv", lambda content: content.replace(b",0,0,", b",0,1,"), "games.csv is damaged"),
    ],
)
def test_a_damaged_folder_is_explained(file, change, message):
    path = Path(shutil.copytree(FIXTURES / "format-1" / "compare", "copy"), file)
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    with pytest.raises(sim.InputError, match=message):
        sim.load("copy").games  # noqa: B018
    assert file == "games.csv" or onirim("resume copy").status == 2


@pytest.mark.slow
def test_a_report_in_which_master_played_opens_with_its_rows():
    result = sim.load(FIXTURES / "report-with-master")
    (whole,) = result.difficulty.query("preset == 'all'").itertuples()
    assert (whole.strategy, whole.win_rate) == ("master", 0.972)
    assert '<th scope="col">master</th>' in result.html()
