"""The real command under real signals and limits."""

import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.command import PROGRAM, fresh_process, refusal
from tests.support.mishaps import DEADLINE, finished, hurried, resumed, wait_until  # noqa: F401
from tests.support.plugins import plugin

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")]

LONG_JOB = "run first-fit -n 120k --per-game"

STUCK_IN_PYTHON = """
    def discard(view, card):
        while True:
            try:
                open("is-stuck", "w").close()
                while True:
                    pass
            except KeyboardInterrupt:
                pass
"""
STUCK_AFTER_SOME_GAMES = """
    def discard(view, card, rng):
        number = 1 if rng.below(3000) == 0 else 0
        while number:
            number = number * 5 % 1009
        return card
"""
# One policy in Python brings the whole game, compiled policies too, onto the main thread.
STUCK_INLINE = f"""{STUCK_AFTER_SOME_GAMES}
    def play(view, card):
        return {{}}.get(card, card == PASS)
"""


@contextmanager
def started(line, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, *shlex.split(line)], **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process):
    _, err = process.communicate(timeout=DEADLINE)
    assert "Traceback" not in err
    return process.returncode, err


def ended_by(process, *signals):
    for number in signals:
        time.sleep(0.3)  # for the policy to get stuck; if it has not, the job must stop as well
        process.send_signal(number)
    status, err = ending(process)
    assert (status, err.count("Interrupted.")) == (130, 1)
    return err


@pytest.mark.usefixtures("hurried")
def test_a_job_survives_every_signal_and_a_full_disk(monkeypatch):
    import resource

    monkeypatch.setattr("sim.runner.session.MAX_ROWS", 20_000)
    whole = finished(LONG_JOB)
    rows, line = Path("broken/checkpoints/games.csv"), f"{LONG_JOB} --seed 1 --out broken"
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        size = 5000 + (rows.stat().st_size if rows.exists() else 0)
        with started(line) as process:
            wait_until(lambda size=size: rows.exists() and rows.stat().st_size > size)
            process.send_signal(signal.SIGSTOP)
            assert "another process is writing broken" in refusal("resume broken")
            process.send_signal(number)
            process.send_signal(signal.SIGCONT)
            status, err = ending(process)
        if number != signal.SIGKILL:
            assert status == 130
            assert err.endswith("To finish:\n  onirim resume broken\n")
        line = "resume broken --workers 1"
    limit = (len(whole["games.csv"]) - 1,) * 2
    full = fresh_process(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert full.status == 1
    assert "cannot write to broken" in full.err
    assert resumed("broken", "--workers 3") == whole


@pytest.mark.parametrize(
    ("policy", "number"),
    [(STUCK_AFTER_SOME_GAMES, signal.SIGINT), (STUCK_INLINE, signal.SIGTERM)],
    ids=["on a player's thread", "on the main thread"],
)
def test_a_compiled_policy_that_never_returns_is_ended(policy, number):
    plugin(policy)
    rows = Path("stuck/checkpoints/games.csv")
    with started("run mine.py --seed 1 --per-game --out stuck") as process:
        wait_until(lambda: rows.exists() and rows.stat().st_size)
        err = ended_by(process, number)
    assert err.endswith("onirim resume stuck\n")
    assert ("plain Python" in err) == (policy is STUCK_INLINE)


def test_a_second_ctrl_c_ends_a_policy_that_swallows_the_first():
    plugin(STUCK_IN_PYTHON)
    with started("replay mine.py --seed 1 --interpret") as process:
        wait_until(Path("is-stuck").exists)
        ended_by(process, signal.SIGINT, signal.SIGINT)


def test_a_sigint_that_was_inherited_as_ignored_stays_ignored():
    def ignore():
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    with started("play --seed 1", stdin=subprocess.PIPE, preexec_fn=ignore) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate("1\nquit\n", timeout=DEADLINE)
    assert (process.returncode, "The game is saved" in out) == (0, True)


def test_a_closed_pipe_is_quiet():
    with started("replay first-fit --seed 1 --game 0..99999") as process:
        process.stdout.readline()
        process.stdout.close()
        noise = [line for line in process.stderr if not line.startswith("Compiling")]
    assert not noise
