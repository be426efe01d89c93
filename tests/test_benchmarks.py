"""The benchmark's own logic: which peer counts, and how the manual's tables are rewritten."""

import shutil
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark runs on Linux", allow_module_level=True)

from benchmarks import __main__ as benchmark
from benchmarks.speed import clock
from benchmarks.speed.jobs import Job


@pytest.fixture
def timer(tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "PRINTED", tmp_path / "printed")
    return clock.Clock(runs=1, patience=0.2)


def test_a_peer_counts_only_if_it_does_the_work(timer):
    peers = {"failing": ["false"], "absent": ["no-such-tool"], "slow": ["sleep", "60"]}
    name, cost = timer.peer(Job([], peers))
    assert (name, cost.is_cut_short) == ("slow", True)
    assert clock.speed(cost._replace(wall=cost.wall / 2), name, cost) == "over 2.00x slow"


@pytest.mark.parametrize("columns", [benchmark.COLUMNS, benchmark.TARGET_COLUMNS])
def test_an_update_keeps_the_other_rows_and_the_text(columns, tmp_path, monkeypatch):
    page = shutil.copy(benchmark.PAGE, tmp_path / "page.md")
    monkeypatch.setattr(benchmark, "PAGE", page)
    benchmark.update_page(columns, [], {})
    bare, heading = page.read_text(), benchmark.heading_of(columns)
    for name, figure in ("b", 1), ("a", 2), ("b", 3), ("c", 4):
        benchmark.update_page(columns, "abc", {name: f"| {name} | {figure} |\n"})
    assert heading in bare
    assert page.read_text() == bare.replace(heading, heading + "| a | 2 |\n| b | 3 |\n| c | 4 |\n")
