import multiprocessing
import os
import signal
import socket
import sys
import time
from functools import partial
from operator import call

import pytest

from binutils.diagnostics import BinutilsError
from binutils.forensics import executor
from binutils.forensics.executor import WORTH_WORKERS, Executor, Failure, cluster
from binutils.forensics.scan.trees import scan_paths
from tests.forensics.scan.samples import SCAN, copies, rows
from tests.support import ours, require_module

NUMBERS = [partial(int, number) for number in range(6)]


def run(runner, jobs):
    """The last job's cost calls for workers, and the others share its batch."""
    return runner.run(call, jobs, [1] * (len(jobs) - 1) + [WORTH_WORKERS])


@pytest.fixture(params=multiprocessing.get_all_start_methods())
def start_method(request):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(request.param, force=True)
    yield
    multiprocessing.set_start_method(before, force=True)


def test_little_work_starts_no_process():
    assert Executor(jobs=2).run(call, [os.getpid] * 2, [1, 1]) == [os.getpid()] * 2
    assert Executor(jobs=2).run(call, [], []) == []


def test_results_keep_their_order():
    jobs = [partial(time.sleep, 0.2), *NUMBERS, os.getpid]
    *results, worker = Executor(jobs=2).run(call, jobs, [WORTH_WORKERS] * len(jobs))
    assert results == [None, *range(6)]
    assert worker != os.getpid()


def test_an_exception_costs_one_item():
    jobs = [partial(os.stat, SCAN / "missing"), partial(int, "x"), partial(int, 7)]
    missing, broken, fine = Executor(jobs=1).run(call, jobs, [1] * 3)
    assert (type(missing), broken.cause[:14], fine) == (Failure, "internal error", 7)


def test_a_worker_that_dies_costs_one_item(start_method):
    results = run(Executor(jobs=2), [*NUMBERS, partial(os._exit, 9), *NUMBERS])
    died = Failure("the worker process died on it (exit status 9)")
    assert results == [*range(6), died, *range(6)]


def test_workers_scan_as_this_process_does(start_method, monkeypatch):
    expected = rows(SCAN)
    monkeypatch.setattr(executor, "WORTH_WORKERS", 0)
    assert rows("-j2", SCAN) == expected


def test_closing_stops_the_workers():
    before = set(multiprocessing.active_children())
    jobs = [os.getpid, partial(time.sleep, 60), partial(time.sleep, 60)]
    results = Executor(jobs=2).map(call, jobs, [WORTH_WORKERS] * 3)
    next(results)
    results.close()
    assert set(multiprocessing.active_children()) == before


def test_a_scheduler_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = ours("elfscan", "--scheduler", "unused", SCAN)
    assert result.status == 2
    assert "'cluster' extra" in result.stderr


@pytest.fixture(scope="module")
def start_cluster():
    require_module("distributed")
    from distributed import LocalCluster

    return partial(
        LocalCluster,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        threads_per_worker=1,
        scheduler_kwargs={"dashboard": False, "allowed_failures": 1},
    )


@pytest.fixture(scope="module")
def dask(start_cluster):
    with start_cluster(n_workers=2, processes=True) as running:
        yield running


def test_a_cluster_loses_a_worker_mid_run(dask, tmp_path, monkeypatch):
    copies(tmp_path, 120)
    monkeypatch.chdir(tmp_path)  # The workers stay where they started.
    monkeypatch.setattr(executor, "_BATCH_ITEMS", 3)
    results = scan_paths(".", Executor(dask.scheduler_address))
    first = next(results)
    victim = dask.workers[0].pid
    os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
    assert [first, *results] == list(scan_paths("."))
    assert dask.workers[0].pid != victim


def test_the_command_on_a_cluster(dask):
    assert ours("elfscan", "--scheduler", dask.scheduler_address, SCAN) == ours("elfscan", SCAN)


def test_an_item_that_kills_cluster_workers_costs_only_itself(dask):
    results = run(Executor(dask.scheduler_address), [*NUMBERS, partial(os._exit, 9), *NUMBERS])
    assert results == [*range(6), Failure("the cluster's workers died on it"), *range(6)]


def test_a_cluster_without_workers(start_cluster, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    with start_cluster(n_workers=0) as empty, pytest.raises(BinutilsError, match="no workers"):
        run(Executor(empty.scheduler_address), NUMBERS)


def test_a_scheduler_lost_mid_run(start_cluster, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with start_cluster(n_workers=1, processes=False, protocol="tcp") as doomed:
        results = Executor(doomed.scheduler_address).map(call, NUMBERS * 9, [WORTH_WORKERS] * 54)
        next(results)
    with pytest.raises(BinutilsError, match="lost the scheduler"):
        list(results)


@pytest.mark.usefixtures("start_cluster")
def test_a_scheduler_that_cannot_be_reached(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = ours("elfscan", "--scheduler", address, SCAN)
    assert result.status == 2
    assert result.stderr.startswith(f"pyelfscan: cannot reach the scheduler at '{address}'")
    assert result.stderr.count("\n") == 1
