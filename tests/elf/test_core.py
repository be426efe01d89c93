"""Core files."""

import json
import struct
import subprocess

import pytest

import binutils
from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import build_note
from binutils.elf.writer import ElfWriter, NewSection, NewSegment
from tests.support import assert_same_as_gnu, ours, require

CRASH = "void _start(void) { *(volatile int *)16 = 1; }\nvoid __start(void) { _start(); }"


def make_core(path, notes):
    layout = layout_for(64, False)
    writer = ElfWriter(layout, c.EM_X86_64, c.ET_CORE)
    data = b"".join(build_note(layout, "CORE", *note) for note in notes)
    segment = NewSegment(c.PT_NOTE, 0, 4)
    segment.anchor, segment.file_size = (
        writer.add(NewSection("n", c.SHT_NOTE, 0, data, 4)),
        len(data),
    )
    writer.segments = [segment]
    path.write_bytes(writer.build())
    return path


NOTES = [
    (1, struct.pack("<12xH18xI300x", 11, 41)),
    (3, struct.pack("<24xI12x16s80s", 40, b"crash\x1b", b"./crash now ")),
    (0x53494749, struct.pack("<III4xQ104x", 11, 0, 1, 16)),
    (c.NT_FILE, struct.pack("<5Q", 1, 4096, 0x1000, 0x3000, 2) + b"/bin/crash\0"),
    (1, struct.pack("<12xH18xI300x", 0, 42)),
]


def test_the_scan_names_process_signal_and_files(tmp_path):
    path = make_core(tmp_path / "core", NOTES)
    assert ours("elfscan", path).stdout.decode().replace(f"{path}: ", "").splitlines()[3:6] == [
        "process: crash^[ (pid 40): ./crash now",
        "signal: SIGSEGV (11) at address 0x10",
        "mapped: /bin/crash",
    ]
    core = json.loads(ours("elfscan", "--json", path).stdout)["core"]
    assert core["threads"] == [41, 42]
    assert core["mapped_files"] == [
        {"start": 4096, "end": 12288, "offset": 8192, "path": "/bin/crash"}
    ]


def test_short_notes_say_nothing(tmp_path):
    elf = binutils.open_elf(
        make_core(tmp_path / "core", [(kind, data[:20]) for kind, data in NOTES])
    )
    assert binutils.read_core(elf) == (None, None, None, None, None, None, (), ())
    assert "too short" in elf.warnings[0]


def build_crash(target, folder):
    require("clang", "ld.lld")
    (folder / "crash.c").write_text(CRASH)
    flags = ["-O1", "-nostdlib", "-static", "-fno-pic", "-fuse-ld=lld", "-o", "crash", "crash.c"]
    subprocess.run(["clang", f"--target={target}-linux-gnu", *flags], cwd=folder, check=True)


def check_core(path):
    for words in ("readelf", "-n"), ("readelf", "-nW"), ("size",), ("size", "-A"):
        assert_same_as_gnu(*words, path)
    core = binutils.read_core(binutils.open_elf(path))
    assert core.signal_name == "SIGSEGV"
    return core


@pytest.mark.parametrize("machine", ["aarch64", "arm", "mips"])
def test_cores_that_qemu_makes(machine, tmp_path):
    require(f"qemu-{machine}")
    build_crash(machine, tmp_path)
    subprocess.run(f"ulimit -c 4096; qemu-{machine} -s 65536 ./crash", shell=True, cwd=tmp_path)
    assert check_core(next(tmp_path.glob("qemu_*.core"))).process == "crash"


@pytest.mark.parametrize("machine", ["x86_64", "i386"])
def test_cores_that_gdb_makes(machine, tmp_path):
    require("gdb")
    build_crash(machine, tmp_path)
    subprocess.run(["gdb", "-batch", "-ex", "run", "-ex", "gcore made", "crash"], cwd=tmp_path)
    core = check_core(tmp_path / "made")
    assert (core.process, core.fault_address) == ("crash", 16)
    assert core.mapped_files[0].path == str(tmp_path / "crash")
