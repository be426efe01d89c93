import pytest

import binutils
from binutils.elf import constants as c
from binutils.forensics.diff.loader_changes import Places, loader_changes
from tests.forensics.diff.report.samples import NEW, OLD
from tests.patching import Patch
from tests.support import FIXTURES


def changes(patch, places=None):
    return [tuple(change) for change in loader_changes(patch.elf, patch.open(), places)]


def between(old, new):
    return [tuple(it) for it in loader_changes(binutils.open_elf(old), binutils.open_elf(new))]


def address(patch, name):
    return next(symbol.value for symbol in patch.elf.symbols if symbol.name == name)


def test_a_new_constructor_and_import_but_no_moved_export():
    constructor, imported = between(OLD, NEW)
    assert constructor[:2] == ("constructor", None)
    assert constructor[2].startswith("start_helper at 0x")
    assert imported == ("import", None, "system")
    assert [change[2] for change in between(NEW, OLD)] == [None, None]


def test_stripping_changes_nothing():
    assert between(FIXTURES / "bin/x86_64.so", FIXTURES / "bin/x86_64-stripped.so") == []
    assert changes(Patch("x86_64.elf").without_section_headers()) == []


@pytest.mark.parametrize("name", ["x86_64.elf", "rv32.elf", "mips.elf"])
def test_an_entry_point_is_named_by_its_function(name):
    patch = Patch(name)
    start, main = address(patch, "_start"), address(patch, "main")
    expected = ("entry point", f"_start at {start:#x}", f"main at {main:#x}")
    assert changes(patch.header(e_entry=main)) == [expected]


def test_a_moved_entry_point_is_no_change():
    patch = Patch("rv32-stripped.elf")
    entry = patch.elf.header.e_entry
    patch.header(e_entry=entry + 4)
    assert changes(patch, Places(lambda old, new: new == old + 4, hex, hex)) == []
    assert [it[0] for it in changes(patch, Places(int.__eq__, hex, hex))] == ["entry point"]


def test_interpreter_and_library():
    patch = Patch("x86_64.elf")
    patch.put(patch.data.index(b"/lib/ld.so"), b"/tmp")
    patch.put(patch.data.index(b"liblibrary"), b"libsneaky_")
    assert changes(patch)[:3] == [
        ("interpreter", "/lib/ld.so.1", "/tmp/ld.so.1"),
        ("library", None, "libsneaky_.so.1"),
        ("library", "liblibrary.so.1", None),
    ]


def test_run_path():
    found = changes(Patch("x86_64.so").dynamic(c.DT_SONAME, d_tag=c.DT_RUNPATH))
    assert ("run path", None, "liblibrary.so.1") in found


def test_permissions_and_hardening():
    patch = Patch("x86_64.elf").segment(c.PT_LOAD, p_flags=7).segment(c.PT_GNU_STACK, p_flags=7)
    assert changes(patch) == [
        ("segment permissions", "RX, RW", "RWX, RW"),
        ("non-executable stack", "yes", "no"),
    ]


def test_an_export_that_grows_or_points_elsewhere():
    patch = Patch("x86_64.so")
    patch.symbol("counter", st_size=8).symbol("checksum", st_value=address(patch, "classify"))
    grown, redirected = changes(patch)
    assert grown[2] == "counter@@LIB_1.0 (object of 8 bytes)"
    assert redirected[0] == "target of export checksum@@LIB_1.1"
    assert redirected[2].startswith("classify at")
