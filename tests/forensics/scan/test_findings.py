import hashlib
import math
import random
import struct
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.forensics.ownership import region_at, regions
from binutils.forensics.scan.byte_map import map_bytes
from binutils.forensics.scan.files import scan_file
from binutils.forensics.scan.trees import scan_paths
from tests.forensics.scan.samples import SCAN, findings, patch
from tests.patching import Patch
from tests.support import FIXTURES, require


def named(patched, name):
    return next(region for region in regions(patched.elf) if region.name == name)


def test_the_fixtures_have_only_their_one_true_finding():
    scans = [*scan_paths(SCAN), *scan_paths(FIXTURES / "bin")]
    found = {(scan.path, kind) for scan in scans for kind, _ in scan.findings}
    assert len(scans) > 40
    # Its GOT holds an instruction, so the linker makes the data executable.
    assert found == {(str(FIXTURES / "bin" / "ppc.so"), "writable-code")}


@pytest.mark.parametrize(
    "folder", ["/usr/sbin", "/usr/mips-linux-gnu/lib", "/usr/aarch64-linux-gnu/lib"]
)
def test_debians_own_files_have_no_findings(folder):
    require("/etc/debian_version", "/usr/mips-linux-gnu/lib", folder)
    scans = list(scan_paths(folder))
    assert scans
    assert [scan for scan in scans if scan.findings] == []


def test_appended_data(tmp_path):
    patched = patch()
    size = len(patched.data)
    patched.data += b"PK\3\4"
    expected = f"4 bytes at offset {size:#x}, starting 50 4b 03 04\n"
    assert findings(patched, tmp_path) == {"appended-data": expected}


def test_a_module_signature_is_owned_but_hides_nothing_before_it(tmp_path):
    signature = b"s" * 40 + struct.pack(">8xL", 40) + b"~Module signature appended~\n"
    signed, smuggled, program = Patch("x86_64.o"), Patch("x86_64.o"), patch()
    signed.data += signature
    smuggled.data += b"extra" + signature
    program.data += signature
    assert findings(signed, tmp_path) == {}
    assert findings(smuggled, tmp_path)["appended-data"].startswith("5 bytes")
    assert "appended-data" in findings(program, tmp_path)


@pytest.mark.parametrize("name", ["padding after .dynstr", "gap after .eh_frame"])
def test_bytes_that_nothing_owns(name, tmp_path):
    patched = patch()
    offset = named(patched, name).offset + 1
    found = findings(patched.put(offset, b"\x0f\x05"), tmp_path)
    assert list(found) == ["hidden-data"]
    assert name in found["hidden-data"]
    assert f"offset {offset:#x}" in found["hidden-data"]
    assert [part.owner for part in map_bytes(tmp_path / "patched") if part.stray] == [name]


def test_traps_are_filler_only_near_code(tmp_path):
    near, far = patch(), patch()
    near.put(named(near, "padding after .text").offset, b"\xcc\xcc")
    far.put(named(far, "gap after .shstrtab").offset, b"\xcc\xcc")
    assert findings(near, tmp_path) == {}
    assert "hidden-data" in findings(far, tmp_path)


def test_writable_code(tmp_path):
    assert list(findings(patch().segment(c.PT_LOAD, p_flags=7), tmp_path)) == ["writable-code"]
    relocated = patch().dynamic(c.DT_DEBUG, d_tag=c.DT_TEXTREL)
    assert "text relocations" in findings(relocated, tmp_path)["writable-code"]


@pytest.mark.parametrize(
    ("owner", "cause"),
    [
        (".data", "not executable"),
        (".eh_frame", "no section of code"),
        ("padding after .text", "no section of code"),
        ("program headers", "in the program headers"),
        (".symtab", "nothing that is loaded"),
    ],
)
def test_an_entry_point_outside_code(owner, cause, tmp_path):
    patched = patch()
    patched.header(e_entry=named(patched, owner).address or 1 << 63)
    assert cause in findings(patched, tmp_path)["entry-outside-code"]


def test_disagreeing_views(tmp_path):
    assert ".text" in findings(patch().section(".text", sh_offset=0), tmp_path)["disagreeing-views"]
    twice = patch().segment(c.PT_GNU_EH_FRAME, p_type=c.PT_INTERP)
    assert "2 INTERP segments" in findings(twice, tmp_path)["disagreeing-views"]


def test_without_section_headers_the_facts_stay(tmp_path):
    whole = scan_file(SCAN / "full")
    bare = scan_file(patch().without_section_headers().save(tmp_path))
    assert {kind for kind, _ in bare.findings} == {"no-section-headers", "disagreeing-views"}
    facts = slice(whole._fields.index("machine"), None)
    assert bare[facts] == whole[facts]


def test_packed(tmp_path):
    patched = patch("static").without_section_headers()
    headers = named(patched, "program headers")
    patched.cut(headers.end).data += b"1234UPX!" + random.Random(0).randbytes(1 << 15)
    patched.segment(c.PT_LOAD, p_filesz=len(patched.data), p_memsz=len(patched.data))
    detail = findings(patched, tmp_path)["packed"]
    assert "UPX" in detail
    assert "7.9" in detail


@pytest.mark.parametrize(
    ("directory", "kind"),
    [
        (b"/tmp/lib", "unsafe-path"),
        (b"//tmp/./", "unsafe-path"),
        (b"opt/libs", "unsafe-path"),
        (b"/opt/li:", "unsafe-path"),
        (b"/opt/\x1b[m", "control-characters"),
        (b"/tmpfs/x", None),
    ],
)
def test_run_paths(directory, kind, tmp_path):
    patched = patch()
    patched.put(patched.data.index(b"/opt/lib"), directory)
    assert list(findings(patched, tmp_path)) == ([kind] if kind else [])


def test_damage(tmp_path):
    assert "ends inside its ELF header" in findings(patch().cut(30), tmp_path)["damaged"]
    assert "runs past" in findings(patch().section(".symtab", sh_size=1 << 40), tmp_path)["damaged"]
    assert "outside" in findings(patch().symbol("consume", st_name=1 << 30), tmp_path)["damaged"]


@pytest.mark.parametrize("extra", [0, 1, 3, (1 << 20) + 2])
def test_hash_and_entropy(extra, tmp_path):
    patched = patch()
    patched.data += random.Random(extra).randbytes(extra)
    scan, size = scan_file(patched.save(tmp_path)), len(patched.data)
    bits = -sum(n / size * math.log2(n / size) for n in Counter(patched.data).values())
    assert scan.sha256 == hashlib.sha256(patched.data).hexdigest()
    assert scan.entropy == pytest.approx(bits)


@settings(max_examples=150)
@given(
    st.sampled_from(["../scan/full", "../scan/static-pie", "mips.so", "rv32.o", "x86_64.debug"]),
    st.randoms(use_true_random=False),
)
def test_damaged_files_are_scanned_and_every_byte_has_one_owner(tmp_path_factory, name, chance):
    patched = Patch(name)
    tables = [r for r in regions(patched.elf) if r.kind == "header" or r.name.startswith(".dyn")]
    for table in (chance.choice(tables) for _ in range(chance.randint(1, 8))):
        patched.data[chance.randrange(max(4, table.offset), table.end)] = chance.randrange(256)
    assert scan_file(patched.save(tmp_path_factory.getbasetemp())).size == len(patched.data)
    try:
        found = regions(patched.open())
    except FormatError:
        return
    assert (found[0].offset, found[-1].end) == (0, len(patched.data))
    assert all(one.size > 0 and one.end == other.offset for one, other in pairwise(found))
    assert all(region_at(found, region.end - 1) is region for region in found)
