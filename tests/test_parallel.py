"""Forked workers, in the surroundings that a command may be started in."""

import signal

import pytest

from binutils.parallel import map_in_order, write_in_turns
from tests.support import posix_only

pytestmark = posix_only


@pytest.fixture
def _children_ignored():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    yield
    signal.signal(signal.SIGCHLD, before)


@pytest.mark.usefixtures("_children_ignored")
def test_results_come_back_though_sigchld_is_ignored():
    assert map_in_order(lambda number: 6 // number, [1, 2, 3]) == [6, 3, 2]
    assert signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN


@pytest.mark.usefixtures("_children_ignored")
def test_output_is_written_though_sigchld_is_ignored(tmp_path):
    with open(tmp_path / "out", "wb") as stream:
        write_in_turns(stream, lambda number, _: (b"%d" % number, number, number + 1), 5, 2)
    assert (tmp_path / "out").read_bytes() == b"01234"
