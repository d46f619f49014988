"""A real Dask scheduler and workers, on the loopback address."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from distributed import Client, LocalCluster

import sim
from tests.support.mishaps import DEADLINE, wait_until

PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}


def in_this_process(workers=0):
    """A cluster whose scheduler and workers a test can reach into."""
    return LocalCluster(n_workers=workers, processes=False, threads_per_worker=1, **LOOPBACK)


class Processes(ExitStack):
    """They run in their own folder, and the scheduler cannot import `sim`."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.without_sim = folder, folder / "without-sim"
        self.without_sim.mkdir()
        (self.without_sim / "sim.py").write_text("raise ModuleNotFoundError('no sim')")

    def start(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._dask(
            self.without_sim, "scheduler", "--port", "0", "--scheduler-file", file
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False, timeout=DEADLINE)
        self.callback(self.client.close)
        return self

    def worker(self, packages=Path(sim.__file__).parents[1]):
        before = self.client.nthreads().keys()
        process = self._dask(packages, "worker", self.address, "--no-nanny", "--nthreads", "1")
        wait_until(lambda: self.client.nthreads().keys() - before)
        (process.address,) = self.client.nthreads().keys() - before
        return process

    def kill(self, worker):
        worker.kill()
        wait_until(lambda: worker.address not in self.client.nthreads())

    def _dask(self, packages, *words):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *PRIVATE],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(packages), "DASK_TEMPORARY_DIRECTORY": "."},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process
