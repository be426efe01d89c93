"""Files from other compilers, ABIs and code models."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from tests.patching import Patch
from tests.support import FIXTURES, assert_same_as_gnu, ours, require

BIN, FOLDER = FIXTURES / "bin", FIXTURES / "toolchains"


def lines(*words):
    return ours(*words).stdout.decode().splitlines()


@pytest.mark.parametrize("path", [*sorted(FOLDER.iterdir()), BIN / "ppc.elf"], ids=lambda p: p.name)
@pytest.mark.parametrize(
    "command", ["nm -p --synthetic", "nm -D --synthetic", "nm -S -f sysv", "objdump -xs"]
)
def test_same_as_gnu(command, path):
    require("/usr/lib/bfd-plugins/liblto_plugin.so")
    assert_same_as_gnu(*command.split(), path)


def test_the_first_member_of_a_group_pulls_all_groups_forward():
    names = [line.split()[1] for line in lines("objdump", "-hw", FOLDER / "groups.o")[5:]]
    assert names[2:6] == [".group", ".text._Z1fv", ".group", "own"]


def test_a_large_common_symbol_is_not_marked_global():
    assert lines("objdump", "-t", FOLDER / "large.o")[-3][16:25] == "       O "


def test_lto_objects_list_the_compilers_symbols():
    listed = lines("nm", FOLDER / "lto.o")
    assert {"00000000 T classify", "00000000 D counter", "         U host_log"} <= set(listed)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.binary(max_size=60))
def test_any_lto_table_is_read_or_reported(tmp_path_factory, table):
    patch = Patch(FOLDER / "lto.o")
    name = next(s.name for s in patch.elf.sections if s.name.startswith(".gnu.lto_.symtab"))
    result = ours("nm", patch.move(name, table).save(tmp_path_factory.mktemp("lto")))
    assert result.status == ("damaged entry" in result.stderr)


def test_secure_plt_stubs_are_named():
    labels = re.findall(r"^\w+ <(.*)>:", "\n".join(lines("objdump", "-d", BIN / "ppc.elf")), re.M)
    assert {"classify@plt", "checksum@plt", "__glink", "__glink_PLTresolve"} <= set(labels)


@pytest.mark.parametrize("name", ["ppc64.o", "ppc64.so"])
def test_a_descriptor_leads_to_its_code(name):
    (line,) = [x for x in lines("nm", "--synthetic", FOLDER / name) if x.endswith(" T .main")]
    first = next(binutils.disassemble(binutils.open_elf(FOLDER / name), "main"))
    assert (first.address, first.mnemonic) == (int(line[:16], 16), "mflr")


@pytest.mark.parametrize("name", ["arm.o", "aarch64.o"])
def test_json_targets_follow_relocations(name):
    (file,) = json.loads(ours("objdump", "--json", "-dr", BIN / name).stdout)["files"]
    items = [item for section in file["disassembly"]["sections"] for item in section["items"]]
    assert "host_log" in {item["target"]["symbol"] for item in items if "target" in item}


def test_a_missing_label_is_reported(tmp_path):
    result = ours("objdump", "--disassemble=nothing", BIN / "x86_64.elf")
    assert result.status == 0 and "no label 'nothing'" in result.stderr
    assert not ours("objdump", "--disassemble=main", BIN / "x86_64.o", BIN / "x86_64.elf").stderr
    patch = Patch("x86_64.elf")
    patch.symbol("main", ".symtab", st_value=patch.elf.header.e_entry, st_size=0)
    result = ours("objdump", "--disassemble=main", patch.save(tmp_path))
    assert "use --disassemble='_start'" in result.stderr


@pytest.mark.parametrize("name", ["checksum@plt", "classify@plt"])
def test_a_stub_can_be_chosen_by_name(name):
    stub = next(binutils.disassemble(binutils.open_elf(BIN / "x86_64.elf"), name))
    listing = lines("objdump", f"--disassemble={name}", BIN / "x86_64.elf")
    assert stub.flow == "jump" and f"{stub.address:016x} <{name}>:" in listing


@pytest.mark.parametrize("machine", ["armel", "aarch64x", "mips:none", "powerpc64", "s390x"])
def test_a_machines_whole_name_must_be_known(machine):
    with pytest.raises(binutils.UsageError, match=machine):
        binutils.disassemble_bytes(b"", machine)


def test_readelf_leaves_versioned_names_mangled(tmp_path):
    patch = Patch(FOLDER / "groups.o")
    patch.put(patch.data.index(b"_Z1fv\0") + 5, b"@")
    listing = ours("readelf", "-sCW", patch.save(tmp_path)).stdout
    assert b" _Z1fv@" in listing and b" g()\n" in listing
