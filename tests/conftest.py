import gc
import logging
import os
import signal

import pytest

from sim.__main__ import GC_THRESHOLD
from tests.support import BRIEFLY

gc.set_threshold(GC_THRESHOLD)  # as the command does; it speeds up compiling
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Run in the background, the tests would inherit SIGINT as ignored, and so would their commands.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    logging.getLogger("onirim").handlers.clear()  # the command's handler writes to a closed stream


@pytest.fixture(autouse=True, scope="session")
def _adapting_briefly():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.runner.adapting.GAMES", BRIEFLY)
        yield


@pytest.fixture(autouse=True)
def _evaluating_briefly(request, monkeypatch):
    """Give hints and reviews a small part of their effort, unless a test asks for `full_effort`."""
    if "full_effort" not in request.fixturenames:
        monkeypatch.setattr("sim.coach.evaluator.BASE_LINES", 200_000)
        monkeypatch.setattr("sim.coach.evaluator.EXPANDED_LINES", 50_000)
        monkeypatch.setattr("sim.coach.checking.MOST_CHECKED", 8)


@pytest.fixture
def full_effort():
    pass


def pytest_addoption(parser):
    parser.addoption("--pin", action="store_true", help="Rewrite tests/pinned_tables.json.")
