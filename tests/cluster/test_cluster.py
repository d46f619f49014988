"""Jobs on a real Dask cluster give the bytes that they give on threads."""

import importlib
import shutil
import signal
import socket
import sys
import time
from contextlib import AsyncExitStack
from functools import partialmethod
from pathlib import Path

import distributed
import pytest
from dask.config import set as configured
from distributed import Client, Worker, get_worker

import sim
from sim.cluster import connection, serialisation, worker
from sim.cluster.executor import TASKS_FOR_A_THREAD, Cluster
from sim.cluster.placement import KEEP_DYING, MOST_DEATHS
from sim.network.weights import untrained
from sim.runner.chunk import Cell
from tests.cards.samples import written
from tests.support import ROOT
from tests.support.command import csvs, fresh_process, onirim, refusal
from tests.support.dask_processes import LOOPBACK, Processes, in_this_process
from tests.support.mishaps import (
    DEADLINE,
    JOBS,
    TUNABLE,
    after_chunks,
    finished,
    hurried,  # noqa: F401
    interrupted,
    resumed,
    wait_until,
)
from tests.support.plugins import plugin, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hurried")]

WITH_EVERYTHING = """
    import helper
    from helper import worth

    WEIGHTS = "weights.npz"

    class Notes(Memory):
        asked: numbers(4)

    def discard(view, card, memory: Notes, network):
        memory.asked[colour(card)] += 1
        odds = network.log_odds(view.after(card))
        return odds + worth(card) + helper.BONUS * memory.asked[colour(card)]
"""
HELPER = """
    import numpy as np
    from sim.policy import symbol

    BONUS, TABLE = 0.001, np.array([0.03, 0.02, 0.01, 0.0])

    def worth(card):
        return TABLE[symbol(card)]
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("dask")) as processes:
        processes.start().worker()
        yield processes


def failure(line, out="broken"):
    outcome = onirim(f"{line} --seed 1 --out {out}")
    assert (outcome.status, outcome.out) == (1, ""), outcome
    return outcome.err[outcome.err.index("Error: ") :]


@pytest.mark.parametrize(
    "job", ["precision", "until-decided", "sweep", "report", "tune", "explain", "master"]
)
def test_same_bytes_as_on_threads(job, dask):
    plugin(TUNABLE)
    assert finished(f"{JOBS[job]} --scheduler {dask.address}", "far") == finished(JOBS[job])


def test_a_worker_joins_and_is_killed(dask, monkeypatch):
    whole, joined, played_by = finished(JOBS["compare"]), [], []

    def kill():
        played_by.extend(dask.client.run(lambda: "sim.cluster.worker" in sys.modules).values())
        dask.kill(joined[0])

    after_chunks(monkeypatch, 1, lambda: joined.append(dask.worker()))
    after_chunks(monkeypatch, 12, kill)
    monkeypatch.setattr(connection, "CENSUS_SECONDS", 0)
    monkeypatch.setattr("sim.runner.session.MAX_ROWS", 120)
    assert finished(f"{JOBS['compare']} --scheduler {dask.address}", "far") == whole
    assert played_by == [True, True]


@pytest.fixture
def impatient(monkeypatch):
    """Jobs that soon pass over a silent worker, and fail rather than wait for ever."""
    monkeypatch.setattr("sim.cluster.executor.SILENT_CHUNKS", 1, raising=False)
    monkeypatch.setattr(connection, "CENSUS_SECONDS", 0)
    monkeypatch.setattr("sim.runner.session.MAX_ROWS", 60)
    check, deadline = Cluster.check, time.monotonic() + DEADLINE

    def checking(cluster):
        assert time.monotonic() < deadline
        check(cluster)

    monkeypatch.setattr(Cluster, "check", checking)


def our_tasks(dask):
    names = dask.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks))
    return [name for name in names if name.startswith("onirim-")]


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_frozen_worker_is_passed_over(dask, impatient, monkeypatch):
    whole, frozen = finished(JOBS["compare"]), dask.worker()
    after_chunks(monkeypatch, 8, lambda: frozen.send_signal(signal.SIGSTOP))
    monkeypatch.setattr("sim.cluster.executor.STARTING_SECONDS", 0.2)
    try:
        for out in ("in-the-middle", "from-the-start"):
            outcome = onirim(f"{JOBS['compare']} --scheduler {dask.address} --seed 1 --out {out}")
            assert f"No reply from the Dask worker at {frozen.address}" in outcome.err
            assert csvs(out) == whole
    finally:
        dask.kill(frozen)


def test_a_worker_whose_thread_is_stuck_is_passed_over(dask, impatient):
    stuck = dask.worker()
    try:
        task = dask.client.submit(time.sleep, 10 * DEADLINE, workers=stuck.address)
        wait_until(lambda: stuck.address in dask.client.call_stack())
        sim.run("first-fit", games=3000, seed=1, per_game=True, out="far", scheduler=dask.client)
        assert csvs("far") == finished(JOBS["run"])
        wait_until(lambda: not our_tasks(dask))
        task.cancel()
    finally:
        dask.kill(stuck)


def test_an_adaptive_cluster_starts_a_worker_and_replaces_it(impatient, monkeypatch):
    with in_this_process() as cluster, Client(cluster, set_as_default=False) as client:
        cluster.adapt(minimum=0, maximum=1, interval="50ms")
        after_chunks(monkeypatch, 5, lambda: cluster.sync(cluster.scale_down, [*cluster.workers]))
        sim.run("first-fit", games=3000, seed=1, per_game=True, out="far", scheduler=client)
        wait_until(lambda: not client.nthreads())  # the job asks for none once it is done
    assert csvs("far") == finished(JOBS["run"])


@pytest.mark.parametrize("workers", [1, 2])  # a lone worker has nobody to hand its data to
def test_workers_may_retire_any_number_of_times(workers, impatient, monkeypatch):
    whole, retired, play = finished(JOBS["run"]), [], worker.play
    monkeypatch.setattr("sim.cluster.executor.SILENT_CHUNKS", DEADLINE)
    # Dask can close a lone worker twice, and then waits 30 seconds for its idle thread.
    monkeypatch.setattr(Worker, "close", partialmethod(Worker.close, executor_wait=False))

    async def replace(leaver):
        await leaver.close_gracefully()
        await stack.enter_async_context(Worker(leaver.scheduler.address, nthreads=1, **LOOPBACK))

    def retire_on_the_first_chunk(engine, key, payload, seed, games, *extras):
        if games.start == 0 and len(retired) < 2 * MOST_DEATHS:
            retired.append(leaver := get_worker())
            leaver.loop.add_callback(replace, leaver)
            wait_until(lambda: leaver.address not in cluster.scheduler.workers)
        return play(engine, key, payload, seed, games, *extras)

    monkeypatch.setattr(worker, "play", retire_on_the_first_chunk)
    stack = AsyncExitStack()
    with in_this_process(workers) as cluster:
        try:
            far = finished(f"{JOBS['run']} --scheduler {cluster.scheduler_address}", "far")
        finally:
            cluster.sync(stack.aclose)
    assert far == whole
    assert len(set(retired)) == 2 * MOST_DEATHS


def test_games_that_kill_their_workers_end_the_job(monkeypatch, tmp_path):
    plugin("import os\ndef discard(view, card):\n    os._exit(1)\n")
    monkeypatch.setattr(connection, "CENSUS_SECONDS", 0)
    with Processes(tmp_path) as own:
        own.start()
        workers = [own.worker() for _ in range(MOST_DEATHS + 1)]
        assert KEEP_DYING in failure(f"run mine.py -n 1 --interpret --scheduler {own.address}")
        assert [process.wait(DEADLINE) for process in workers] == [1] * len(workers)


def test_a_worker_that_dies_is_not_excused_by_an_earlier_one_at_its_address():
    joined, left = (0, {"action": "add-worker"}), (0, {"action": "remove-worker"})
    retiring = (0, {"action": "worker-status-change", "status": "closing_gracefully"})
    assert connection._has_retired([joined, left, joined, retiring, left])
    assert not connection._has_retired([joined, retiring, left, joined, left])


def test_a_billion_games_keep_few_tasks_and_move_between_executors(dask, monkeypatch):
    interrupted(monkeypatch, JOBS["run"], "moved")
    assert resumed("moved", f"--scheduler {dask.address}") == finished(JOBS["run"])
    orders, order = [], Cluster._request
    monkeypatch.setattr(Cluster, "_request", lambda *given: orders.append(0) or order(*given))
    interrupted(monkeypatch, f"run first-fit -n 1e9 --scheduler {dask.address}")
    assert len(orders) == 2 + TASKS_FOR_A_THREAD


def test_a_plug_in_travels_with_its_helper_and_weights(dask, caplog):
    plugin(WITH_EVERYTHING, "gone/mine.py")
    write("gone/helper.py", HELPER)
    Path("gone/weights.npz").write_bytes(untrained(sim.Rules(), 32, 1).to_bytes())
    strategy = sim.strategy("gone/mine.py")
    shutil.rmtree("gone")
    for out, scheduler in {"near": None, "far": dask.client}.items():
        sim.run(strategy, games=200, seed=1, per_game=True, out=out, scheduler=scheduler)
    assert csvs("far") == csvs("near")
    assert "plain Python" not in caplog.text
    assert dask.client.status == "running"
    (player,) = serialisation.unpack(
        serialisation.pack([Cell(strategy, sim.Rules())], interpret=True)
    )
    assert player.strategy.policies["discard"].networks.sources[0].vectors.ctypes.data % 64 == 0


def test_cards_travel_with_their_code(dask, caplog):
    rules = sim.rules(cards=written())
    Path("cards.py").unlink()
    for out, scheduler in {"near": None, "far": dask.client}.items():
        sim.run("basic", rules=rules, games=200, seed=1, out=out, scheduler=scheduler)
    assert csvs("far") == csvs("near")
    assert "plain Python" not in caplog.text


def test_lasting_rules_and_a_batched_policy_travel_and_resume(dask, monkeypatch):
    Path("tide.py").write_text((ROOT / "docs" / "examples" / "tide.py").read_text())
    plugin("@batched\ndef discard(observations, masks):\n    return masks.argmax(axis=1)\n")
    line = "run basic:discard=mine.py --cards tide.py -n 1500 --per-game"
    whole = finished(line)
    assert finished(f"{line} --scheduler {dask.address}", "far") == whole
    interrupted(monkeypatch, line)
    assert resumed("broken", "--cards tide.py") == whole


def test_an_edit_between_two_jobs_counts(dask, monkeypatch, tmp_path):
    plugin("import marks\ndef discard(view, card):\n    return symbol(card) == marks.MARK\n")
    monkeypatch.syspath_prepend(tmp_path)
    line, found = "run mine.py -n 100 --per-game --interpret", []
    for mark in (0, 1):
        write("marks.py", f"MARK = {mark}")
        monkeypatch.setitem(sys.modules, "marks", importlib.import_module("marks"))  # a notebook's
        found.append(finished(f"{line} --scheduler {dask.address}", f"far-{mark}"))
        assert found[-1] == finished(line, f"near-{mark}")
    assert found[0] != found[1]


def test_a_failing_policy_is_reported_as_on_threads(dask):
    plugin("def discard(view, card):\n    return 1 // (view.turn - 9)\n")
    message = failure(f"run mine.py --scheduler {dask.address}")
    assert "mine.py, line 4: ZeroDivisionError" in message
    assert message == failure("run mine.py", "near")


def test_slow_and_unsendable_policies_are_explained(dask):
    line = f"run mine.py -n 20 --scheduler {dask.address}"
    plugin("SEEN = {}\ndef discard(view, card):\n    return SEEN.get(card, 0)\n")
    assert onirim(line).err.count("runs as plain Python") == 1
    plugin("import threading\nLOCK = threading.Lock()\ndiscard = lambda view, card: LOCK.locked()")
    assert "cannot be sent to a cluster" in refusal(line)


@pytest.mark.parametrize("problem", ["another engine version", "cannot import onirim-sim"])
def test_another_engine_is_refused_when_it_joins_and_at_the_start(
    problem, dask, monkeypatch, tmp_path
):
    packages, joined = dask.without_sim, []
    if "engine" in problem:
        packages = shutil.copytree(Path(sim.__file__).parent, tmp_path / "other/sim").parent
        (packages / "sim/game/new_rule.py").write_text("# another version")
    after_chunks(monkeypatch, 1, lambda: joined.append(dask.worker(packages)))
    line = f"run first-fit -n 1e9 --scheduler {dask.address}"
    try:
        message = failure(line)
        assert problem in message
        assert "onirim resume broken" in message
        outcome = onirim(f"{line} --out never")
        assert f"the Dask worker at {joined[0].address}" in outcome.err
        assert not Path("never").exists()
    finally:
        dask.kill(joined[0])


def test_no_workers_and_then_a_lost_scheduler(monkeypatch, tmp_path, caplog):
    with Processes(tmp_path) as own:
        line = f"{JOBS['run']} --scheduler {own.start().address}"
        with configured({connection.NO_WORKERS_SETTING: "500ms"}):
            assert f"no workers; start one with `dask worker {own.address}`" in failure(line)
        with configured({connection.NO_WORKERS_SETTING: "soon"}):
            assert "must be a time" in refusal(line)
        own.worker()
        own.client.close()
        after_chunks(monkeypatch, 3, own.scheduler.kill)
        message = failure(line)
    assert message.startswith(f"Error: lost the Dask scheduler at {own.address}")
    assert message.endswith("onirim resume broken\n")
    assert not [record for record in caplog.records if record.name != "onirim"]
    assert resumed("broken") == finished(JOBS["run"])


def test_a_scheduler_too_old_to_connect_to_is_named(monkeypatch):
    with in_this_process() as cluster, monkeypatch.context() as patch:
        line, handlers = f"run --scheduler {cluster.scheduler_address}", cluster.scheduler.handlers
        patch.setitem(handlers, "identity", lambda: {})  # in 2025.1 it takes no arguments
        assert "give the address" in refusal(line)
        patch.setitem(handlers, "versions", lambda: {"packages": {"distributed": "2024.1.0"}})
        clients, start = [], Client.start
        patch.setattr(Client, "start", lambda one, **kw: (clients.append(one), start(one, **kw)))
        message = refusal(line)
        assert [client.status for client in clients] == ["closed"]
    assert f"it runs Dask 2024.1.0 and this machine has {distributed.__version__}" in message
    assert "give the address" not in message


def test_other_versions_are_named_and_the_job_goes_on():
    with in_this_process(1) as cluster:
        line = f"{JOBS['run']} --scheduler {cluster.scheduler_address} --seed 1"
        assert "versions" not in onirim(f"{line} --out same").err
        (state,) = cluster.scheduler.workers.values()
        state.versions["packages"]["distributed"] = "2024.1.0"
        outcome = onirim(f"{line} --out mixed")
    assert outcome.err.count("2024.1.0") == 1
    assert "install the same versions" in outcome.err
    assert csvs("mixed") == csvs("same")


def test_an_unreachable_address_gets_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        outcome = fresh_process(f"run first-fit --scheduler {address}")
    assert outcome.status == 2
    (message,) = outcome.err.splitlines()
    assert f"no Dask scheduler answers at {address}" in message
    assert not Path("results").exists()


def test_a_missing_extra_is_named(dask, monkeypatch):
    for name in ("executor", "connection"):
        monkeypatch.delitem(sys.modules, f"sim.cluster.{name}")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install '.[cluster]'" in refusal(f"run --scheduler {dask.address}")
