"""What -g writes, as pyelftools reads it."""

import io
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

import binutils
import compiler
from binutils.elf.constants import SHF_ALLOC, SHT_NOBITS
from tests.compiler.support import MACHINES, build, gcc, pycc
from tests.support import require

SUBJECT = Path(__file__).with_name("subject.c")


def unit_of(text, *flags, name="source.c"):
    data = compiler.compile_c(text, ["-g", *flags], name)
    return next(ELFFile(io.BytesIO(data)).get_dwarf_info().iter_CUs())


def named(unit, tag):
    entries = [each for each in unit.iter_DIEs() if each.tag == f"DW_TAG_{tag}"]
    return {value(each, "name").decode(): each for each in entries if value(each, "name")}


def value(entry, name):
    found = entry.attributes.get(f"DW_AT_{name}")
    return found and found.value


def loaded(data):
    sections = [each for each in binutils.open_elf(data).sections if each.flags & SHF_ALLOC]
    return [(s.name, s.size, s.type == SHT_NOBITS or bytes(s.data())) for s in sections]


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-Os"])
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_the_code_is_the_same(machine, level):
    text, flags = SUBJECT.read_text(), [*machine.flags, level]
    assert loaded(compiler.compile_c(text, [*flags, "-g"])) == loaded(
        compiler.compile_c(text, flags)
    )


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_gnu_assembles_it_and_llvm_finds_no_fault(machine, tmp_path):
    require("llvm-dwarfdump")
    build(machine, "-g", "-O2", "-S", SUBJECT, "-o", tmp_path / "a.s")
    gcc(machine, "-c", tmp_path / "a.s", "-o", tmp_path / "a.o")
    done = subprocess.run(["llvm-dwarfdump", "--verify", tmp_path / "a.o"], capture_output=True)
    assert done.stdout.endswith(b"No errors.\n")


def test_members_have_their_places():
    members = named(unit_of(SUBJECT.read_text()), "member")
    assert value(members["next"], "data_member_location") == 8
    assert [value(members["wide"], each) for each in ("data_bit_offset", "bit_size")] == [131, 12]


def test_only_unoptimised_locals_have_places():
    for level, has_place in [("-O0", True), ("-O1", False)]:
        variables = named(unit_of(SUBJECT.read_text(), level), "variable")
        assert bool(value(variables["grid"], "location")) == has_place
        assert value(variables["counter"], "location")


def test_the_prologue_ends_at_the_first_statement():
    unit = unit_of("int f(int a)\n{\n    int b;\n    b = a;\n    return b;\n}\n")
    rows = [each.state for each in unit.dwarfinfo.line_program_for_CU(unit).get_entries()]
    assert [row.line for row in rows if row and row.prologue_end] == [4]


def test_a_function_that_lost_parameters_is_not_to_be_called():
    text = """__attribute__((noinline)) static int f(int a, int b) { return a * b; }
    int g(int a) { return f(a, 7) + f(a + 1, 7); }"""
    functions = named(unit_of(text, "-O2"), "subprogram")
    assert [value(functions[name], "calling_convention") for name in "fg"] == [3, None]


def test_a_long_chain_of_structs():
    links = "".join(f"struct s{n} {{ struct s{n + 1} *next; }};" for n in range(3000))
    assert len(named(unit_of(links + "struct s0 first;"), "structure_type")) == 3001


def test_the_first_level_has_no_variables():
    unit = unit_of(SUBJECT.read_text(), "-g1")
    assert "middle" in named(unit, "subprogram")
    assert not named(unit, "variable") and not named(unit, "base_type")


@pytest.mark.parametrize(("kind", "is_in_macro"), [("file", False), ("debug", True)])
def test_prefix_maps(tmp_path, monkeypatch, kind, is_in_macro):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_text("const char *f(void) { return __FILE__; }")
    (tmp_path / "b.s").write_text("nop\n")
    flag = f"-f{kind}-prefix-map={tmp_path}=/sources"
    build(MACHINES[0], "-g", "-c", flag, tmp_path / "a.c", tmp_path / "b.s")
    data = (tmp_path / "a.o").read_bytes()
    assert b"/sources/a.c" in data
    assert data.count(bytes(tmp_path)) == is_in_macro
    assert bytes(tmp_path) not in (tmp_path / "b.o").read_bytes()


def test_a_prefix_map_needs_two_paths():
    assert "OLD=NEW" in pycc("-fdebug-prefix-map=here", "a.c").stderr
