"""A job that is stopped at any moment ends as if it never had been."""

import errno
import os
import random
import re
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

import sim
from sim.jobs import manifest
from sim.network.weights import untrained
from sim.output import folder
from sim.plugins import catalogue
from sim.policy import MOON, symbol
from sim.runner.checkpoints import Checkpoints
from tests.support.command import csvs, onirim, refusal
from tests.support.mishaps import (
    JOBS,
    TUNABLE,
    after_chunks,
    ctrl_c,
    everything_in,
    finished,
    hurried,  # noqa: F401
    interrupted,
    resumed,
)
from tests.support.plugins import plugin, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hurried")]

WITH_HELPER = "import helper\ndef discard(view, card):\n    return symbol(card) == helper.MARK\n"


def after_every_write(patch, action):
    def watched(step):
        return lambda *arguments: (step(*arguments), action())[0]

    def write_rows(checkpoints, rows, unwatched=Checkpoints.write_rows):
        """Act within the file's own write, where a real failure would arise."""
        with pytest.MonkeyPatch.context() as inner:
            if file := checkpoints._rows:
                inner.setattr(checkpoints, "_rows", SimpleNamespace(write=watched(file.write)))
            unwatched(checkpoints, rows)

    patch.setattr(os, "fsync", watched(os.fsync))
    patch.setattr(Path, "replace", watched(Path.replace))
    patch.setattr(Checkpoints, "write_rows", write_rows)


def outputs(out):
    """Return every file but those that hold timings."""
    files = (path for path in Path(out).iterdir() if path.suffix not in (".json", ".html"))
    return {path.name: path.read_bytes() for path in files}


@pytest.mark.parametrize("job", JOBS)
def test_killed_at_any_moment(job, monkeypatch):
    """A copy of the folder, taken between two writes, is what `kill -9` would leave."""
    plugin(TUNABLE)
    moments = []

    def copy():
        written = Path("whole/manifest.json")
        if written.exists() and '"complete": false' in written.read_text():
            moments.append(shutil.copytree("whole", f"moment-{len(moments)}"))

    with monkeypatch.context() as patch:
        after_every_write(patch, copy)
        finished(f"{JOBS[job]} --workers 2")
    playing = [one for one in moments if not any(Path(one).glob("[a-z]*s.csv"))]
    dice, count = random.Random(job), {"run": 8, "report": 1}.get(job, 2)
    chosen = [*dice.sample(playing, count), *dice.sample(moments[len(playing) :], count)]
    for moment in dict.fromkeys([*chosen, moments[-1]]):
        resumed(moment, f"--workers {dice.choice([1, 3])}")
        assert outputs(moment) == outputs("whole"), moment


def test_resume_plays_only_what_is_left(monkeypatch):
    outcome = interrupted(monkeypatch, JOBS["run"])
    assert outcome.err.endswith("To finish:\n  onirim resume broken\n")
    assert set(csvs("broken")) == {"summary.partial.csv"}
    played = sim.load("broken").summary.games.item()
    assert 0 < played < 3000
    assert onirim("resume broken --json").json["games"] == 3000
    assert sim.load("broken").manifest["timings"]["games"] == 3000 - played


@pytest.mark.parametrize("writes", [3, 10, 25, -8, -3])
def test_full_disk(writes, monkeypatch):
    # With no clock in the chunks' size, both jobs make the same writes.
    monkeypatch.setattr("sim.runner.executor.CHUNK_SECONDS", 1e9)
    done = []
    with monkeypatch.context() as patch:
        after_every_write(patch, lambda: done.append(None))
        whole = finished(f"{JOBS['run']} --workers 1")
    room = iter(done[:writes])

    def fill():
        if next(room, "full"):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        after_every_write(patch, fill)
        outcome = onirim(f"{JOBS['run']} --workers 1 --seed 1 --out broken")
    assert outcome.status == 1
    assert re.search(r"cannot write to broken/\S+\.\w+: No space left", outcome.err)
    assert "onirim resume broken" in outcome.err
    assert resumed("broken") == whole


@pytest.mark.parametrize("file", ["mine.py", "helper.py", "weights.npz"])
def test_a_changed_file_is_refused_until_it_is_restored(file, monkeypatch):
    write("helper.py", "MARK = 1")
    plugin(WITH_HELPER)
    weights = [untrained(sim.Rules(), 32, seed).to_bytes() for seed in (1, 2)]
    Path("weights.npz").write_bytes(weights[0])
    line = "run learned:weights=weights.npz,discard=mine.py -n 500"
    interrupted(monkeypatch, line)
    before, left = Path(file).read_bytes(), everything_in(Path("broken"))
    edited = before.replace(b"==", b"!=").replace(b"MARK = 1", b"MARK = 2")
    Path(file).write_bytes(weights[1] if file == "weights.npz" else edited)
    assert "has changed since the job began" in refusal("resume broken")
    assert everything_in(Path("broken")) == left
    Path(file).write_bytes(before)
    assert resumed("broken") == finished(line)


def test_a_changed_policy_that_the_job_picked_itself_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sim.Result, "html", lambda self: ctrl_c())
        assert onirim(f"{JOBS['report']} --out broken").status == 130
    library = catalogue.library("discard")
    for name, policy in library.items():
        monkeypatch.setitem(library, name, replace(policy, source_hash="edited"))
    assert "a policy or a library has changed" in refusal("resume broken")


def test_a_changed_engine_is_refused(monkeypatch):
    interrupted(monkeypatch, JOBS["run"])
    monkeypatch.setattr(manifest, "ENGINE_HASH", "another")
    assert "the engine has changed" in refusal("resume broken")


@pytest.mark.parametrize("file", ["stage-00000.npz", "games.csv"])
def test_a_damaged_checkpoint_is_refused(file, monkeypatch):
    interrupted(monkeypatch, JOBS["run"])
    os.truncate(f"broken/checkpoints/{file}", 50)
    assert f"{file} is damaged" in refusal("resume broken")


def test_rows_edited_before_resuming_are_refused(monkeypatch):
    interrupted(monkeypatch, JOBS["run"])
    path = Path("broken/checkpoints/games.csv")
    path.write_bytes(path.read_bytes().replace(b"base,0,", b"base,7,"))
    assert "games.csv is damaged" in refusal("resume broken")


def test_training_is_not_resumed_on_a_cluster(monkeypatch):
    interrupted(monkeypatch, JOBS["train"])
    with pytest.raises(sim.InputError, match="one machine"):
        sim.resume("broken", scheduler=object())


def test_a_folder_of_other_checkpoints_is_left_alone():
    write("mine/checkpoints/model.txt", "precious")
    assert "already holds checkpoints" in refusal(f"{JOBS['run']} --out mine")


def test_jobs_of_the_same_second_get_their_own_folders(monkeypatch):
    monkeypatch.setattr(folder, "datetime", SimpleNamespace(now=lambda: datetime(2000, 1, 1)))
    rival = folder.Folder.new_in(Path("results"), "run")  # it has written nothing yet
    with rival.locked():
        assert onirim("run first-fit -n 10 --json").json["out"] == f"{rival.path}-2"


def test_a_finished_folder_does_not_change(monkeypatch):
    first = onirim(f"{JOBS['run']} --seed 1 --out whole --json").json
    before = everything_in(Path("whole"))
    monkeypatch.setattr(manifest, "ENGINE_HASH", "another")
    again = onirim("resume whole --json").json
    assert (again.keys(), again["wins"]) == (first.keys(), first["wins"])
    sim.run("first-fit", games=3000, per_game=True, seed=1, out="whole", resume=True)
    assert everything_in(Path("whole")) == before


@pytest.mark.parametrize("moved", ["nothing", "project", "results"])
def test_resume_from_elsewhere(moved, monkeypatch, tmp_path):
    plugin(TUNABLE, "project/mine.py")
    monkeypatch.chdir("project")
    whole = finished(JOBS["tune"])
    interrupted(monkeypatch, JOBS["tune"])
    if moved == "results":
        out = shutil.move("broken", tmp_path)
    else:
        monkeypatch.chdir(tmp_path)
        out = f"{shutil.move('project', 'renamed') if moved == 'project' else 'project'}/broken"
    here = Path.cwd()
    assert resumed(out) == whole
    assert Path.cwd() == here
    assert "moon" in sim.strategy(f"{out}/tuned.toml").parameters()


def test_a_notebook_resumes_by_making_the_same_call(monkeypatch):
    def discard(view, card):
        return symbol(card) == MOON

    def run(function=discard, seed=1, **options):
        strategy = sim.strategy("basic", discard=function)
        return sim.run(strategy, games=600, seed=seed, progress=False, **options)

    run(out="whole")
    after_chunks(monkeypatch, 3, ctrl_c)
    with pytest.raises(KeyboardInterrupt, match="same call with seed=1, resume=True"):
        run(out="broken")
    assert "resume=True" in refusal("resume broken")
    with pytest.raises(sim.InputError, match="differs in seed; its seed is 1"):
        run(out="broken", resume=True, seed=None)
    with pytest.raises(sim.InputError, match="differs in strategy"):
        run(lambda view, card: 0, out="broken", resume=True)
    with pytest.raises(sim.InputError, match="not a result folder"):
        run(out="missing", resume=True)
    assert not Path("missing").exists()
    assert run(out="broken", resume=True).complete
    assert csvs("broken") == csvs("whole")
