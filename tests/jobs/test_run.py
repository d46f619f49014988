"""Tests of `run`, and the commands that list, time and document."""

import json
import math
import os
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import sim
from tests.support import EXAMPLE_CARDS, FIXTURES
from tests.support.command import csvs, fresh_process, onirim, refusal

RUN_FIELDS = {"strategy", "seed", "games", "wins", "win_rate", "ci_low", "ci_high", "mean_doors"}
RUN_FIELDS |= {"mean_turns", "mean_nightmares", "games_by_doors", "games_per_second", "out"}


def test_run_writes_a_folder_that_agrees_with_its_json():
    found = onirim("run basic -n 2k --seed 5 --per-game --json").json
    assert set(found) >= RUN_FIELDS
    out = Path(found["out"])
    assert out.parent == Path("results")
    for plot in ("doors", "convergence", "nightmares"):
        assert (out / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
    manifest = json.loads((out / "manifest.json").read_text())
    assert (manifest["complete"], manifest["seed"], manifest["format_version"]) == (True, 5, 1)
    assert manifest["rules"]["nightmares"] == 10
    games = pd.read_csv(out / "games.csv")
    assert list(games.game) == list(range(2000))
    assert games.won.sum() == found["wins"] == found["games_by_doors"][8]
    assert games.turns.mean() == pytest.approx(found["mean_turns"])
    assert games.turns.sem() == pytest.approx(found["se_turns"])
    assert games.nightmares.mean() == pytest.approx(found["mean_nightmares"])
    assert list(pd.read_csv(out / "doors.csv").games) == found["games_by_doors"]
    assert pd.read_csv(out / "losses.csv").games.sum() == 2000 - found["wins"]
    for row in pd.read_csv(out / "convergence.csv").itertuples():
        assert games.won[: row.games].sum() == row.wins


@pytest.mark.slow
@pytest.mark.parametrize("length", ["-n 30k", "--precision 0.7%"])
def test_csvs_do_not_depend_on_the_workers(length):
    for workers in (1, 2, 5):
        onirim(f"run basic {length} --seed 3 --per-game --workers {workers} --out w{workers}")
    assert csvs("w1") == csvs("w2") == csvs("w5")


def test_precision_stops_soon_after_it_is_reached():
    row = sim.run("basic", precision="1%", seed=1).summary.iloc[0]
    assert 0.0095 < max(row.ci_high - row.win_rate, row.win_rate - row.ci_low) <= 0.01


def test_a_game_replayed_alone_is_that_game_of_the_batch():
    batch = sim.run("expert", games=520, seed=8, per_game=True).games
    for game in range(500, 520):
        events = onirim(f"replay expert --seed 8 --game {game} --json").events
        end, row = events[-1], batch.iloc[game]
        assert (end["won"], end["doors"], end["turns"]) == (row.won, row.doors, row.turns)
        assert Counter(event["event"] for event in events)["nightmare"] == row.nightmares


@pytest.mark.slow
def test_neighbouring_seeds_share_no_games():
    def deals(seed):
        events = sim.replay("first-fit", seed=seed, game="0..299")
        return set(events[events.event == "draw"].groupby("game").card.agg(lambda c: tuple(c[:12])))

    first, second = deals(0), deals(1)
    assert len(first) == len(second) == 300
    assert not first & second


def test_the_summary_names_a_command_that_replays_a_lost_game():
    summary = onirim("run basic -n 100 --seed 2 --set nightmares=11").out
    command = summary.split("Replay a lost game: onirim ")[1].splitlines()[0]
    story = onirim(command).out
    assert "Turn 1 (0 Doors" in story
    assert story.strip().splitlines()[-1].startswith("Lost (")
    assert "nightmares=11" in shlex.split(command)


def test_a_chosen_seed_is_saved_and_repeats():
    first = sim.run("basic", games=500)
    assert first.summary.equals(sim.run("basic", games=500, seed=first.manifest["seed"]).summary)


@pytest.mark.slow
@pytest.mark.parametrize(("strategy", "games"), [("random", 200), ("expert", 1)])
def test_intervals_are_finite_at_the_extremes(strategy, games):
    found = onirim(f"run {strategy} -n {games} --seed 1 --json").json
    assert 0 <= found["ci_low"] <= found["win_rate"] <= found["ci_high"] <= 1
    assert found["ci_low"] < found["ci_high"]
    assert math.isfinite(found["se_doors"])


@pytest.mark.parametrize("text", ["1000", "1_000", "1,000", "1e3", "1k", "0.001M"])
def test_ways_to_write_a_count(text):
    assert sim.run("first-fit", games=text, seed=1).summary.games[0] == 1000


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("exprt", "did you mean 'expert'"),
        *[(f"-n {count}", "whole number from 1") for count in (0, -5, 1.5, "1e99", "nan", "1,00")],
        *[(f"--seed {seed}", "the seed must be") for seed in (-1, "x", 2**70, 0.5)],
        ("--precision 0", "precision must be"),
        ("--precision 5", "precision must be"),
        ("-n 5 --precision 1%", "not both"),
        ("--workers 0", "workers must be"),
        ("--gmes 5", "--games"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(arguments, hint):
    assert hint in refusal(f"run {arguments}")
    assert not list(Path().iterdir())


def test_bad_out_folders_are_refused_and_left_alone():
    onirim("run first-fit -n 10 --out done")
    before = csvs("done")
    assert "already holds results" in refusal("run first-fit -n 20 --out done")
    assert csvs("done") == before
    assert "is a file" in refusal("run -n 10 --out done/summary.csv")
    assert "cannot write" in refusal("run -n 10 --out done/summary.csv/below")


@pytest.mark.slow
def test_it_runs_beside_a_users_own_sim_and_strategies():
    Path("sim.py").write_text("raise SystemExit('the wrong sim')")
    Path("strategies").mkdir()
    Path("strategies/__init__.py").write_text("raise SystemExit('the wrong strategies')")
    assert fresh_process("run basic -n 10 --json").json["games"] == 10


@pytest.mark.slow
def test_with_no_writable_cache_it_compiles_in_memory():
    Path("file").touch()
    code = (
        "from sim.compiler import call, entry_point\n"
        "print(call(entry_point('x', 'return first + second', {}), 3, 4))"
    )
    environment = os.environ | {"ONIRIM_CACHE": "file/cache"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stdout.strip() == b"7"
    assert b"Compiling x (no cache folder is writable)" in done.stderr


def test_help_imports_nothing_heavy():
    code = "import sys, sim.cli; print({'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


def test_strategies_lists_each_with_a_line():
    listed = {row["name"]: row["about"] for row in onirim("strategies --json").json["strategies"]}
    assert {"random", "first-fit", "basic", "expert"} <= set(listed)
    assert all(listed.values())
    assert "key_held" in onirim("strategies expert").out
    assert "Open every Door" in onirim("strategies basic").out


def test_docs_lists_the_pages_and_shows_one():
    assert "policies" in onirim("docs").out.split()
    assert onirim("docs docs/Playing.md").out.startswith("# For a player")
    assert "did you mean 'policies'" in refusal("docs polices")


def test_bench_measures_both_paths():
    (row,) = onirim("bench first-fit --seconds 0.02 --json").json["strategies"]
    assert row["speed_up"] == pytest.approx(row["compiled"] / row["python"])


def test_bench_leaves_out_what_cannot_play_the_rules(monkeypatch):
    base_game_only = str(FIXTURES / "format-1/train/learned.toml")
    names = ["first-fit", base_game_only]
    monkeypatch.setattr("sim.plugins.catalogue.strategy_names", lambda: names)
    outcome = onirim("bench --rules towers --seconds 0.001 --json")
    assert [row["strategy"] for row in outcome.json["strategies"]] == ["first-fit"]
    assert "learned.toml is left out" in outcome.err


@pytest.mark.parametrize("name", ["pairs.csv", "weights.npz", "tuned.toml", "doors.png"])
def test_a_users_file_is_never_replaced(name):
    Path(name).write_text("mine")
    assert f"already holds {name}" in refusal("run basic -n 5 --out .")
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_replay_tables_have_a_column_for_every_field():
    events = onirim("replay random --rules all+coop --seed 1 --game 0..20 --json").events
    events += onirim("replay random --rules incubus-apprentice --seed 1 --game 0..20 --json").events
    events += onirim("replay random --rules promos --seed 1 --game 0..20 --json").events
    events += onirim(f"replay random --cards {EXAMPLE_CARDS / 'pawn.py'} --seed 1 --json").events
    events.append(sim.replay(FIXTURES / "saved-game-1.json").iloc[0].dropna().to_dict())
    assert {field for event in events for field in event} == set(sim.replay("basic", seed=1))
    parted, same = (sim.diverge("basic", other, seed=1) for other in ("random", "basic"))
    assert list(parted) == list(same)


def test_likely_slips_in_options_are_pointed_out():
    assert "0.1 is ±10%" in onirim("run basic --precision 0.1").err
    Path("house.toml").write_text("nightmares = 9")
    assert "did you mean the file 'house.toml'" in refusal("run basic --rules house")
