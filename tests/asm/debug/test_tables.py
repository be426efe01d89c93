"""`.cfi_*`, `.file`, `.loc` and `-g`. The expected bytes are those of GNU as 2.40."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from librt.strings import BytesWriter

import binutils
from binutils import AssemblyError, assemble
from binutils.dwarf import line_program
from binutils.elf.relocations import read_relocations
from tests.asm.compare import TARGETS, assert_same
from tests.asm.debug import differential


def section(source, name, /, machine="x86-64", **options):
    return bytes(binutils.open_elf(assemble(source, machine, **options)).section(name).data())


FRAMES = """
f: .cfi_startproc; nop; .cfi_def_cfa_offset 16; .cfi_offset 1, -16; call g
.cfi_remember_state; .cfi_restore 1; .skip 100; .cfi_restore_state; nop; .cfi_def_cfa 2, 8
.skip 300; call g; .cfi_def_cfa_offset 32; .cfi_endproc
g: .cfi_startproc; .cfi_personality 0x9b, p; .cfi_lsda 0x1b, f; .cfi_def_cfa 2, 8; nop; .cfi_endproc
h: .cfi_startproc; .cfi_undefined 1; .cfi_escape 1, 2; .cfi_undefined 2; nop; .cfi_endproc
"""


def test_frames_share_a_common_entry_where_they_can():
    assert section(FRAMES, ".eh_frame") == bytes.fromhex(
        "14000000 00000000 017a5200 01781001 1b0c0708 90010000"
        "24000000 1c000000 00000000 9c010000 00410e10 8102450a c102640b 410c0208 0331010e 20000000"
        "20000000 00000000 017a504c 52000178 10079b00 0000001b 1b0c0708 90010c02 08000000"
        "14000000 28000000 00000000 01000000 04000000 00000000"
        "18000000 80000000 00000000 01000000 00070101 02070200 00000000"
    )


def test_risc_v_leaves_advances_across_calls_to_the_linker():
    elf = binutils.open_elf(assemble(FRAMES, "rv64gc"))
    entries = read_relocations(elf.section(".rela.eh_frame"), elf.machine, elf.symbols)[:9]
    names = "32_PCREL ADD32 SUB32 SET6 SUB6 SET8 SUB8 SET16 SUB16"
    assert [binutils.relocation_name(elf, r)[8:] for r in entries] == names.split()
    assert [r.offset for r in entries] == [0x1C, 0x20, 0x20, 0x2A, 0x2A, 0x2E, 0x2E, 0x35, 0x35]
    assert [r.symbol.value for r in entries] == [0, 0x1A4, 0, 10, 2, 0x6E, 10, 0x1A4, 0x70]


LINES = """
.file 1 "src/a.c"; .file 2 "/usr/include/b.h"; .file 3 "c.h"
.loc 1 1 1; nop; .loc 1 2 3 is_stmt 0; .loc 2 200 3 discriminator 3; call g
.loc 1 3 0 prologue_end; .skip 70000; nop; .loc 1 3 4 view .LVU1; .loc 1 4 4 view .LVU2; nop
.loc 1 5 4 view -0; nop; .section .text.b, "ax"; .loc 3 7; nop; .loc 3 8
"""


def test_line_table():
    assert section(LINES, ".debug_line") == bytes.fromhex(
        "88000000 03003900 00000101 fb0e0d00 01010101 00000001 00000173 7263002f 7573722f 696e636c"
        "75646500 00612e63 00010000 622e6800 02000063 2e680000 00000005 01000902 00000000 00000000"
        "01050306 21040200 02040303 c6010104 0105000a 03bb7e02 f5a20401 05042013 21020100 01010403"
        "05040600 09020000 00000000 00001802 01000101"
    )


@pytest.mark.parametrize(("before", "views"), [("", "000102"), ("nop", "000001")])
def test_a_view_may_depend_on_padding(before, views):
    source = f""".file 1 "a"; {before}; .loc 1 1 view a; .p2align 2; .loc 1 2 view b
        .loc 1 3 view c; .data; .uleb128 a, b, c"""
    assert section(source, ".data").hex() == views


def test_hand_written_source_is_described(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = ".type f, @function\nf: nop\n\nret\n.size f, . - f"
    strings = section(source, ".debug_str", debug=True, name="f.s").decode().split("\0")
    assert strings == ["f.s", str(tmp_path), f"pyas {binutils.__version__}", "f", ""]
    assert section(source, ".debug_line", debug=True).endswith(bytes.fromhex("13 22 0201 000101"))


RAW_FRAMES = """
a: nop; b: jmp far; c: .skip 300; d: .p2align 1; e:
.section {name}, "{flags}"
0: .long 2f - 1f; 1: .long {identity}; .byte {version}; .string "zR"; .uleb128 1; .sleb128 -8
.byte 16; .uleb128 1; .byte 0x1b; .balign 4; 2:
.long 4f - 3f; 3: .long 3b - 0b, a - ., e - a; .uleb128 0
.byte 4; .long b - a; .byte 4; .long c - b; .byte 4; .long d - c; .byte 4; .long e - d; 4:
"""


def test_advances_in_frames_written_as_data_are_shortened():
    source = RAW_FRAMES.format(name=".eh_frame", flags="a", identity=0, version=1)
    assert section(source, ".eh_frame")[37:].hex() == "4145032c01"


@pytest.mark.parametrize("options", [[], ["--traditional-format"]])
@pytest.mark.parametrize("version", [1, 3])
@pytest.mark.parametrize(
    ("name", "flags", "identity"), [(".eh_frame", "a", 0), (".debug_frame", "", -1)]
)
def test_frames_written_as_data_as_gnu(name, flags, identity, version, options):
    source = RAW_FRAMES.format(name=name, flags=flags, identity=identity, version=version)
    assert_same("x86_64", source, options)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (".cfi_startproc", "has no '.cfi_endproc'"),
        (".cfi_startproc; .cfi_startproc; .cfi_endproc", "has no '.cfi_endproc'"),
        (".cfi_def_cfa_offset 8", "no '.cfi_startproc' is open"),
        *(
            (f".cfi_startproc; {rule}; .cfi_endproc", cause)
            for rule, cause in [
                (".cfi_offset %rbp, 3", "multiple of 8"),
                (".cfi_offset %al, 8", "'%al' is not a register"),
                (".cfi_restore -1", "'-1' is neither"),
                (".cfi_restore_state", "no '.cfi_remember_state'"),
                (".cfi_personality 1, p", "encoding 0x1 is not supported"),
                (".cfi_lsda 0x1b, 5", "expected a symbol"),
                (".cfi_signal_frame 1", "unexpected '1'"),
            ]
        ),
        (".cfi_sections .sframe", "not to .sframe"),
        (".loc 1 1", "no '.file 1'"),
        ('.file 1 "a"; .file 1 "b"', "already stands for 'a'"),
        ('.file 2 "a"; .loc 2 1; nop', "there is no '.file 1'"),
        ('.file 99999999999 "a"', "must be from 0 to"),
        ('.file 1 "d" "a"', "needs --gdwarf-5"),
        ('.file 1 "a"; .loc 1 1 1 is_stmt 2', "from 0 to 1"),
        ('.file 1 "a"; .loc 1 1 1 colour', "no option 'colour'"),
        ('.file 1 "a"; .loc 1 1 view a; .loc 1 2 view 0', "the view is 1, not 0"),
        ('.file 1 "a"; .loc 1 1; nop; .section .debug_line; .byte 1', "written out as data"),
    ],
)
def test_errors(source, cause):
    with pytest.raises(AssemblyError) as caught:
        assemble(source)
    assert cause in caught.value.errors[0].cause


def run_line_program(program):
    """Where one row's instructions lead, by the DWARF standard."""
    line = address = 0
    codes = iter(program)
    for code in codes:
        if code in (2, 3):
            value = bits = 0
            for byte in codes:
                value, bits = value | (byte & 127) << bits, bits + 7
                if byte < 128:
                    break
            address += value * (code == 2)
            line += (value - (byte >> 6 << bits)) * (code == 3)
        elif code == 8:
            address += 17
        elif code >= 13:
            address, line = address + (code - 13) // 14, line + (code - 13) % 14 - 5
    return line, address


@settings(derandomize=True, max_examples=300)
@given(st.integers(-20, 20) | st.integers(-(2**31), 2**31), st.integers(0, 40) | st.integers(0))
def test_a_row_lands_where_it_should(lines, step):
    out = BytesWriter()
    line_program.add_row(out, lines, step)
    program = out.getvalue()
    assert run_line_program(program) == (lines, step)
    assert program[-1] == 1 or program[-1] >= 13


WORDS = """
    .loc .file .cfi_offset .cfi_escape .cfi_lsda .cfi_label .cfi_val_encoded_addr .cfi_def_cfa
    .cfi_return_column 0 1 1 -0 8 0x1b 1<<40 , , "a" "/b/c" md5 view a . %rax is_stmt isa ; ; nop"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(WORDS.split()[:9]), st.lists(st.sampled_from(WORDS.split()), max_size=6))
def test_any_operands_give_an_object_or_a_message(directive, words):
    source = f'.file 1 "a"; .cfi_startproc; {directive} {" ".join(words)}; nop; .cfi_endproc'
    try:
        assert binutils.open_elf(assemble(source)).section(".eh_frame")
    except AssemblyError as error:
        assert error.errors


@pytest.mark.parametrize("kind", differential.KINDS)
@pytest.mark.parametrize("target", TARGETS)
def test_random_sources_as_gnu(kind, target):
    for seed in range(12):
        report = differential.compare(kind, target, seed)
        assert not report, report


@pytest.mark.parametrize(("start", "first"), [("", 3928), ("call f", 3808), ("nop; j a", 3796)])
def test_risc_v_relocates_an_advance_where_gnu_starts_a_block(start, first):
    source = f"a: {start}; .cfi_startproc; .rept 4000; nop; .cfi_undefined 1; .endr; .cfi_endproc"
    elf = binutils.open_elf(assemble(source, "rv64gc"))
    entries = read_relocations(elf.section(".rela.eh_frame"), elf.machine, elf.symbols)
    assert [entry.symbol.value for entry in entries[4::2]] == [first, first + 3928]


PROCEDURE = ".text; .cfi_startproc; nop; .cfi_endproc"


@pytest.mark.parametrize(
    "source",
    [
        f'.section .eh_frame, "aw"; .balign 4; .long 0; {PROCEDURE}',
        f"{PROCEDURE}; .cfi_sections .debug_frame; {PROCEDURE}",
        '.cfi_startproc; .section .init, "ax"; .cfi_startproc; .cfi_endproc; .text; .cfi_endproc',
        ".cfi_startproc; nop; .cfi_escape 1, x; x = 4; .cfi_endproc",
        ".type a, @gnu_indirect_function; a: nop; .size a, 1",
        ".macro a\n.rept 2\nnop\n.endr\n.endm\n.rept 2\na\nret\n.endr",
        '.file 1 "a"; .loc 1 4294967295; nop; .loc 1 1+2 0x3; nop',
        'nop; .file 1 "a"; .loc 1 4; nop',
        ".section .debug_info; .byte 1",
    ],
)
@pytest.mark.parametrize("target", ["i386", "rv64"])
def test_rare_sources_as_gnu(target, source):
    assert_same(target, source, ["-g"])
