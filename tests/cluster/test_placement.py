"""Where chunks are sent, on a pretend cluster whose replies the test gives."""

from concurrent.futures import Future
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from sim.cluster.placement import Placement, Request
from sim.errors import RunError

FOR_EVER, NO_TIME = float("inf"), -1  # how long a worker may be silent


@pytest.fixture
def line():
    return SimpleNamespace(
        workers={}, retired=set(), submit=lambda *call: Mock(), fetch=lambda task: Future()
    )


def place(placement):
    return placement.place(Request(lambda payload: (), Future.result))


def holders(request):
    return [attempt.worker for attempt in request.live]


def test_games_that_kill_every_worker_end_the_job(line):
    request = place(placement := Placement(line))
    for worker in "abcd":
        line.workers = {worker: 1}
        placement.reassign(FOR_EVER)
        assert holders(request) == [worker]
    line.workers = {"e": 1}
    with pytest.raises(RunError, match="keep dying"):
        placement.reassign(FOR_EVER)
    assert all(attempt.task.release.called for attempt in request.attempts)


def test_retirements_neither_count_as_deaths_nor_excuse_them(line):
    request = place(placement := Placement(line))
    line.retired = set("abcdefgh")
    for worker in "abcdeWfXgYhZ":
        line.workers = {worker: 1}
        placement.reassign(FOR_EVER)
        assert holders(request) == [worker]
    line.workers = {}
    with pytest.raises(RunError, match="keep dying"):
        placement.reassign(FOR_EVER)


def test_nothing_is_sent_twice_while_all_are_silent(line):
    line.workers, placement = {"a": 1, "b": 1}, Placement(line)
    requests = [place(placement), place(placement)]
    placement.reassign(NO_TIME)
    assert list(map(holders, requests)) == [["a"], ["b"]]


def test_a_silent_worker_gets_nothing_until_it_answers(line):
    line.workers, placement = {"a": 1, "b": 1}, Placement(line)
    request = place(placement)
    placement.reassign(NO_TIME)
    assert holders(request) == ["a", "b"]
    late, copy = request.attempts
    copy.reply.set_result("chunk")
    assert request.result(0) == "chunk"
    assert [holders(place(placement)) for _ in range(3)] == [["b"]] * 3
    late.reply.set_result("chunk")
    assert holders(place(placement)) == ["a"]
