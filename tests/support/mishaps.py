"""Small jobs of every verb, and ways to make something happen in the middle of one."""

import os
import time

import pytest

import sim
from sim.runner import checkpoints, session
from sim.runner.progress import Progress
from tests.support.command import csvs, onirim

DEADLINE = 120  # seconds; only so that a failure ends

TUNABLE = """
    class Params(Parameters):
        moon: float = parameter(1, 0, 5)

    def discard(view, card, params: Params):
        return params.moon * (symbol(card) == MOON) + 2.0 * (symbol(card) == SUN)
"""

JOBS = {
    "run": "run first-fit -n 3000 --per-game",
    "precision": "run basic --precision 2% --per-game",
    "compare": "compare basic first-fit -n 1500 --per-game",
    "until-decided": "compare basic basic:discard=first-fit --until-decided -n 3000 --per-game",
    "explain": "compare first-fit --baseline basic --explain -n 600",
    "master": "run master:effort=1 -n 12 --per-game",
    "sweep": "sweep nightmares=8,10 --strategy basic -n 1500",
    "report": "report --strategy basic --quick -n 12",
    "tune": "tune mine.py --generations 3 -n 60 --test-games 300",
    "train": "train -n 400 --units 32 --test-games 200",
}


@pytest.fixture
def hurried(monkeypatch):
    """Jobs that play small chunks, save after each, and spend no time on plots or syncing."""
    monkeypatch.setattr(checkpoints, "SAVE_SECONDS", 0)
    monkeypatch.setattr(session, "MAX_ROWS", 600)
    monkeypatch.setattr(session, "MAX_OUTCOMES_A_SECOND", 3000)
    monkeypatch.setattr(os, "fsync", lambda file: None)
    monkeypatch.setattr(
        sim.Result, "_images", property(lambda self: dict.fromkeys(self.plots, b""))
    )


def after_chunks(monkeypatch, count, mishap):
    """Call `mishap` once, when so many chunks have been merged."""
    reach, calls = Progress.reach, []

    def counting(*arguments):
        reach(*arguments)
        calls.append(None)
        if len(calls) == count:
            mishap()

    monkeypatch.setattr(Progress, "reach", counting)


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ctrl_c():
    raise KeyboardInterrupt


def interrupted(monkeypatch, line, out="broken"):
    after_chunks(monkeypatch, 3, ctrl_c)
    outcome = onirim(f"{line} --seed 1 --out {out}")
    assert outcome.status == 130, outcome
    return outcome


def finished(line, out="whole"):
    """The CSVs of a job that meets no mishap."""
    outcome = onirim(f"{line} --seed 1 --out {out}")
    assert outcome.status == 0, outcome.err
    return csvs(out)


def resumed(folder, options=""):
    outcome = onirim(f"resume {folder} {options}")
    assert outcome.status == 0, outcome.err
    return csvs(folder)


def everything_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
