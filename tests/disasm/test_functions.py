import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.disasm.program import Program
from binutils.dwarf.frames import read_frames
from binutils.views.objdump.target import machine_name
from tests.forensics.diff.support import MACHINES, patched, version
from tests.support import require


def recovered(data):
    elf = binutils.open_elf(data)
    return Program(elf, machine_name(elf))


def listing(program, name):
    function = next(it for it in program.functions if it.name == name)
    ops = program.reader.body(function).ops
    return [op.spelled([program.describe(ref) for ref in op.refs]) for op in ops]


@pytest.mark.parametrize("machine", MACHINES)
def test_a_stripped_file_has_the_functions_that_the_symbols_name(machine):
    named, stripped = (recovered(version(machine, "new", form)) for form in ("elf", "stripped"))
    assert all(function.name for function in named.functions)
    assert [it.parts for it in stripped.functions] == [it.parts for it in named.functions]
    assert stripped.tables == named.tables


def test_cold_parts_and_jump_tables_belong_to_their_function():
    program = recovered(version("x86_64", "old"))
    function = next(it for it in program.functions if it.name == "cases")
    assert len(function.parts) == 2
    assert [len(cases) for cases in function.tables.values()] == [8]


def test_the_plt_and_the_got_are_looked_through():
    program = recovered(version("x86_64", "old"))
    assert "call steady_left" in listing(program, "callee")
    assert "mov first@got,%rax" in listing(program, "variable")


def test_relaxed_and_unrelaxed_code_read_alike():
    linked, unlinked = (recovered(version("rv32", "old", form)) for form in ("elf", "o"))
    for name in "steady_left", "callee", "format", "variable":
        assert listing(linked, name) == listing(unlinked, name)


def test_frames_are_those_that_gnu_reads(tmp_path):
    require("readelf")
    path = tmp_path / "file"
    path.write_bytes(version("i386", "old"))
    listed = subprocess.run(["readelf", "-wf", path], capture_output=True, text=True).stdout
    ranges = read_frames(binutils.open_elf(path)).ranges
    assert [f"{start:08x}..{start + size:08x}" for start, size in ranges] == [
        line.rpartition("pc=")[2] for line in listed.splitlines() if " FDE " in line
    ]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 200), st.binary(min_size=1, max_size=8))
def test_damaged_frames_stay_within_their_section(offset, raw):
    data = version("x86_64", "old")
    section = binutils.open_elf(data).section(".eh_frame")
    frames = read_frames(binutils.open_elf(patched(data, section.offset + offset, raw)))
    assert frames.start <= frames.end <= section.address + section.size
