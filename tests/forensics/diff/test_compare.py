import pickle

import pytest

import binutils
from tests.forensics.diff.support import (
    MACHINES,
    compared,
    patched,
    symbol,
    version,
    without_section_headers,
)
from tests.support import FIXTURES

EDITS = {
    "grows": "logic",
    "cases": "logic",
    "callee": "logic",
    "variable": "logic",
    "constant": "constant",
    "format": "constant",
}


def edits(machine, form="elf"):
    return compared(version(machine, "old", form), version(machine, "new", form))


def changed_rows(result, name):
    change = next(it for it in result.functions if it.label == name)
    return [(row.old.text, row.new.text) for row in change.rows if row.mark == "changed"]


@pytest.mark.parametrize("form", ["elf", "o"])
@pytest.mark.parametrize("machine", MACHINES)
def test_exactly_the_edited_functions_are_reported(machine, form):
    result = edits(machine, form)
    assert {it.label: it.kind for it in result.functions} == EDITS
    assert result.functions[0].label == "grows"
    assert (result.verdict, result.findings) == ("code", ())
    assert [(it.name, it.old_text, it.new_text) for it in result.data] == [
        (None, "value %d", "value %s"),
        ("limits+0x8", "b8 0b", "ac 0d"),
    ]


@pytest.mark.parametrize("machine", MACHINES)
def test_stripping_changes_only_the_names(machine):
    def places(result):
        return {(it.kind, *it.old[1:3], *it.new[1:3]) for it in result.functions}

    stripped = edits(machine, "stripped")
    assert places(stripped) == places(edits(machine))
    assert len(stripped.data) == 2
    assert stripped.moved_functions == stripped.unchanged_functions > 0


def test_an_unnamed_function_has_hints():
    hints = [it.new.hints for it in edits("rv32", "stripped").functions]
    assert ('"value %s"',) in hints


def test_operands_are_shown_as_what_they_point_at():
    result = edits("rv32")
    assert changed_rows(result, "callee") == [("call steady_left", "call steady_right")]
    assert changed_rows(result, "format") == [('li a0,"value %d"', 'li a0,"value %s"')]
    (five, new_five), (six, new_six) = changed_rows(result, "cases")
    assert (five[:10], six[:10]) == ("table1[5]:", "table1[6]:")
    assert (five[10:], six[10:]) == (new_six[10:], new_five[10:])


def test_the_result_crosses_processes():
    result = edits("i386")
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("machine", MACHINES)
def test_stripping_alone_is_metadata(machine):
    result = compared(version(machine, "old"), version(machine, "old", "stripped"))
    assert result.verdict == "metadata"
    assert "symbol table" in [it.what for it in result.metadata]


@pytest.mark.parametrize("machine", MACHINES)
def test_a_string_changed_in_place_names_its_function(machine):
    old = version(machine, "old")
    result = compared(old, old.replace(b"value %d", b"value %n"))
    assert result.verdict == "data"
    assert [it.summary for it in result.functions] == ['"value %d" -> "value %n"']
    assert [it.new.size for it in result.regions] == [1]


def test_a_five_byte_patch_has_its_address_and_function():
    old = version("x86_64_fixed", "old")
    function, start = symbol(old, "callee")
    call = old.index(b"\xe8", start)
    result = compared(old, patched(old, call, b"\x90" * 5))
    assert [(it.label, it.summary) for it in result.functions] == [
        ("callee", "no longer calls steady_left; 1 instruction removed")
    ]
    assert [(it.owner, it.new) for it in result.regions] == [
        ("function callee", (call, 5, function.value + call - start))
    ]


@pytest.mark.parametrize("form", ["elf", "stripped"])
@pytest.mark.parametrize("payload", [b"\x31\xc0\xc3", b"\x0f\x05", b"\xff\xff"])
def test_code_in_padding_is_a_finding(form, payload):
    function, start = symbol(version("x86_64", "old"), "callee")
    old = version("x86_64", "old", form)
    result = compared(old, patched(old, start + function.size, payload))
    assert (result.verdict, result.functions, result.data) == ("code", (), ())
    assert [it.what for it in result.findings] == ["code in padding after callee"]
    assert result.findings[0].new.address == function.value + function.size


@pytest.mark.parametrize("patch", [b"\x82\x80", b"\0\0\0\0", b"\x11\x20"])
def test_a_patch_that_cuts_through_stripped_firmware_changes_one_function(patch):
    function, start = symbol(version("rv32", "old"), "_start")
    old = version("rv32", "old", "stripped")
    result = compared(old, patched(old, start + 2, patch))
    assert [it.new[1:3] for it in result.functions] == [(function.value, function.size)]


@pytest.mark.parametrize("extra", [b"payload", bytes(9)])
def test_appended_data_is_a_finding(extra):
    old = version("i386", "old")
    result = compared(old, old + extra)
    assert result.verdict == "data"
    assert [(it.what, it.new[:2]) for it in result.findings] == [
        ("appended data", (len(old), len(extra)))
    ]


def test_a_new_build_id_is_metadata():
    old = version("x86_64", "old")
    note = binutils.open_elf(old).section(".note.gnu.build-id")
    result = compared(old, patched(old, note.offset + 16, b"\1\2\3\4"))
    assert result.verdict == "metadata"
    assert [(it.what, it.new[:8]) for it in result.metadata] == [("build ID", "01020304")]
    assert {it.cause for it in result.regions} == {"metadata"}


def test_a_renamed_function_is_metadata():
    old = version("rv32", "old")
    result = compared(old, old.replace(b"steady_left", b"steady_port"))
    assert (result.verdict, result.metadata) == (
        "metadata",
        (("symbol name", "steady_left", "steady_port"),),
    )


@pytest.mark.parametrize("machine", ["x86_64", "i386", "rv32"])
def test_no_loaded_byte_passes_for_metadata(machine):
    old = version(machine, "old", "stripped")
    elf = binutils.open_elf(old)
    notes = [range(it.offset, it.offset + it.size) for it in elf.sections if it.type == 7]
    loads = [range(it.offset, it.offset + it.file_size) for it in elf.segments if it.type == 1]
    for offset in [offset for load in loads for offset in load[::41] if offset >= 64]:
        if not any(offset in note for note in notes):
            result = compared(old, patched(old, offset, bytes([old[offset] ^ 0x24])))
            assert result.verdict in ("code", "data"), offset


def test_a_machine_without_a_decoder_is_compared_as_bytes():
    old = patched(version("rv32", "old"), 18, b"\x53\0")
    result = compared(old, patched(old, symbol(old, "constant")[1], b"\1"))
    assert [(it.label, it.kind) for it in result.functions] == [("constant", "bytes")]
    assert "compared as bytes" in result.compared_as_bytes[0]


@pytest.mark.parametrize("machine", ["arm", "mips", "ppc64le", "s390x"])
def test_other_machines_are_compared_by_instruction(machine):
    old = (FIXTURES / "bin" / f"{machine}.elf").read_bytes()
    start = symbol(old, "main")[1] & ~1
    result = compared(old, patched(old, start + 2, bytes([old[start + 2] ^ 1])))
    assert [it.label for it in result.functions] == ["main"]
    assert result.functions[0].kind != "bytes"
    assert bool(result.compared_as_bytes) == (machine == "s390x")


def test_files_of_different_machines_can_be_compared():
    result = compared(version("rv32", "old"), version("x86_64", "old"))
    assert result.verdict == "code"
    assert result.loader[0].what == "machine"


@pytest.mark.parametrize("is_cut", [False, True])
@pytest.mark.parametrize("machine", MACHINES)
def test_removing_the_section_headers_is_metadata(machine, is_cut):
    old = version(machine, "old")
    new = without_section_headers(old, is_cut)
    result = compared(old, new)
    assert result.verdict == compared(new, old).verdict == "metadata"
    assert ("section headers", "present", "missing") in result.metadata
    assert {it.cause for it in result.regions} == {"metadata"}
    assert [it.what for it in compared(old, new + b"payload").findings] == ["appended data"]


@pytest.mark.parametrize("machine", ["x86_64", "i386", "rv32"])
def test_edits_are_found_when_only_one_file_describes_itself(machine):
    old, new = version(machine, "old"), version(machine, "new", "stripped")
    for other in new, without_section_headers(new, True):
        kinds = [it.kind for it in compared(old, other).functions]
        assert sorted(kinds) == sorted(EDITS.values())


def test_a_function_keeps_the_name_that_only_the_old_file_has():
    result = compared(version("rv32", "old"), version("rv32", "new", "stripped"))
    assert {it.label for it in result.functions} == set(EDITS)


def test_a_patched_entry_point_owns_its_bytes():
    old = version("x86_64", "old")
    result = compared(old, patched(old, 24, symbol(old, "callee")[0].value.to_bytes(8, "little")))
    assert [(it.owner, it.cause) for it in result.regions] == [
        ("entry point in the ELF header", "content")
    ]
