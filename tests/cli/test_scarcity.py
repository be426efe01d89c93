"""The commands where memory, descriptors, processes or threads run out."""

import errno
import mmap
import os
import threading

import pytest

import binutils
from binutils import parallel
from binutils.diagnostics import BinutilsError
from tests.support import BIN, ours, posix_only, require_module, start

FEW_DESCRIPTORS = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)); "


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def allow_forks(monkeypatch, count):
    """Of the three that four cores ask for."""
    fork, allowed = os.fork, iter([True] * count + [False] + [True] * count)
    refuse = raising(OSError(errno.EAGAIN, "Try again"))
    monkeypatch.setattr(os, "fork", lambda: fork() if next(allowed, False) else refuse())
    monkeypatch.setattr(parallel, "worker_count", lambda: 4)


@pytest.fixture
def no_threads(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", raising(RuntimeError("can't start new thread")))


@posix_only
def test_a_link_has_more_inputs_than_descriptors(tmp_path):
    objects = [tmp_path / f"{number}.o" for number in range(80)]
    for number, path in enumerate(objects):
        path.write_bytes(binutils.assemble(f".byte {number}"))
    with start("ld", "-e0", *objects, "-o", tmp_path / "out", prelude=FEW_DESCRIPTORS) as process:
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 0)
    assert binutils.open_elf(tmp_path / "out").section(".text").data() == bytes(range(80))


def test_a_file_that_cannot_be_mapped_is_read(monkeypatch):
    expected = ours("nm", BIN / "x86_64.o")
    monkeypatch.setattr(mmap, "mmap", raising(OSError(errno.ENODEV, "No such device")))
    assert ours("nm", BIN / "x86_64.o") == expected


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.ENOMEM, "Cannot allocate memory")])
def test_running_out_of_memory_is_a_message(error, monkeypatch):
    monkeypatch.setattr("binutils.cli.ld.COMMAND._run", raising(error))
    assert ours("ld", BIN / "x86_64.o") == (1, b"", "pyld: out of memory\n")


@posix_only
@pytest.mark.parametrize("forks", range(3))
def test_fewer_workers_write_everything_once(forks, tmp_path, monkeypatch):
    allow_forks(monkeypatch, forks)
    with open(tmp_path / "out", "wb") as stream:
        parallel.write_in_turns(stream, lambda number, _: (bytes([number]), 0, 0), 20, 4)
    assert (tmp_path / "out").read_bytes() == bytes(range(20))


@posix_only
@pytest.mark.parametrize("forks", range(4))
def test_fewer_workers_map_everything_in_order(forks, monkeypatch):
    allow_forks(monkeypatch, forks)
    assert parallel.map_in_order(abs, range(0, -11, -1)) == list(range(11))


def test_a_scan_without_processes_says_what_to_do(monkeypatch):
    monkeypatch.setattr("multiprocessing.Process.start", raising(OSError(errno.EAGAIN, "Busy")))
    with pytest.raises(BinutilsError, match=r"could not start \(Busy\); --jobs=1"):
        binutils.Executor(jobs=2).run(abs, [1, 2], [10**9] * 2)


def test_debug_sections_are_unpacked_without_a_thread(tmp_path, no_threads):
    source, packed = BIN.parent / "dwarf" / "stripped", tmp_path / "packed"
    plain = binutils.find_debug_info(binutils.open_elf(source)).elf.path
    binutils.copy_object(plain, packed, ["--compress-debug-sections"])
    sections = binutils.find_debug_info(binutils.open_elf(packed)).sections
    assert sections.get("info").header.is_compressed
    with sections.unpacking("info"):
        expected = binutils.open_elf(plain).section(".debug_info").data()
    assert sections.get("info").data == expected


def test_the_emulator_says_that_it_has_no_thread(tmp_path, no_threads):
    require_module("unicorn")
    (tmp_path / "a.o").write_bytes(binutils.assemble(".globl _start; _start: ud2"))
    binutils.link_files([tmp_path / "a.o"], tmp_path / "program")
    with pytest.raises(BinutilsError, match="allows the emulator no thread"):
        binutils.run_program(tmp_path / "program")
