"""What firmware and packaging Makefiles ask of the small tools."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import binutils
from tests.elf.test_core import make_core
from tests.support import BIN, assert_same_as_gnu, ours

HEX = b":020000040800F2\r\n:0400000000BF704786\r\n:0100100007E8\r\n:00000001FF\r\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.hex").write_bytes(HEX)


def test_hex_records_are_measured_and_listed():
    assert ours("size", "a.hex").stdout.split()[6:] == b"0 5 0 5 5 a.hex".split()
    listing = ours("objdump", "-D", "-marm", "-Mforce-thumb", "-j.sec1", "a.hex").stdout
    assert b"file format ihex" in listing
    assert listing.endswith(b" 8000002:\t4770      \tbx\tlr\n")


def test_a_bad_record_is_named():
    Path("a.hex").write_bytes(HEX.replace(b"07E8", b"07E9"))
    result = ours("objdump", "-s", "a.hex")
    assert (result.status, result.stderr) == (1, "pyobjdump: a.hex: line 3: bad checksum\n")


@pytest.mark.parametrize("form", ["ihex", "srec", "binary"])
@pytest.mark.parametrize("line", ["size -A", "objdump -xs", "objdump -D -m i386"])
def test_images_are_shown_as_gnu_does(form, line):
    assert ours("objcopy", "-O", form, "a.hex", "image").status == 0
    assert_same_as_gnu(*line.split(), f"--target={form}", "image")


def test_a_section_that_will_not_be_loaded_draws_a_warning():
    words = "--add-section .sig=a.hex --set-section-flags .sig=alloc,load -O default -M"
    result = ours("objcopy", *words.split(), BIN / "rv32.elf", "out")
    assert result.status == 0
    assert ".sig is in no segment" in result.stderr


def test_a_name_gives_a_section_its_type():
    ours("objcopy", "--rename-section", ".data=.init_array", BIN / "x86_64.o", "out")
    assert binutils.open_elf("out").section(".init_array").type == 14


def test_a_part_is_dumped_from_a_core():
    path = Path("core")
    make_core(path, [(6, bytes(range(32)))])
    core = binutils.open_elf(path)
    result = ours("objcopy", "--dump-section", "note0=notes", path, "out")
    assert (result.status, Path("notes").read_bytes()) == (0, core.segments[0].data())


def test_other_hard_links_are_mentioned():
    os.link(shutil.copy(BIN / "rv32.elf", "first"), "second")
    result = ours("strip", "first")
    assert (result.status, "hard links keep the former" in result.stderr) == (0, True)
    assert Path("second").read_bytes() == (BIN / "rv32.elf").read_bytes()


def test_extended_attributes_are_kept():
    shutil.copy(BIN / "rv32.elf", "program")
    try:
        os.setxattr("program", "user.origin", b"here")
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    assert ours("strip", "program").status == 0
    assert os.getxattr("program", "user.origin") == b"here"


def test_a_terminated_write_leaves_nothing():
    script = """import signal; from binutils.files import replace_file
replace_file("a.hex", (signal.raise_signal(signal.SIGTERM) for _ in "x"))"""
    root = str(Path(binutils.__file__).parent.parent)
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": root})
    assert os.name != "posix" or done.returncode == -signal.SIGTERM
    assert (os.listdir(), Path("a.hex").read_bytes()) == (["a.hex"], HEX)
