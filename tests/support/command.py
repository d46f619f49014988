"""Runs the `onirim` command, in this process or in a new one."""

import io
import json
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from sim.cli import main

PROGRAM = str(Path(sys.executable).with_name("onirim"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def events(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def onirim(line):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(shlex.split(line))
    return Outcome(status, out.getvalue(), err.getvalue())


def fresh_process(line, **options):
    done = subprocess.run([PROGRAM, *shlex.split(line)], capture_output=True, text=True, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def refusal(line):
    """The one line that bad input gets."""
    outcome = onirim(line)
    assert (outcome.status, outcome.out) == (2, ""), outcome
    (message,) = [line for line in outcome.err.splitlines() if not line.startswith("Compiling")]
    return message


def csvs(folder):
    found = {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}
    assert found
    return found
