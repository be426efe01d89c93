"""What compilers newer than GCC 12 and Clang 14 put into objects, here written out by hand."""

from struct import Struct, unpack_from

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils import open_elf
from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf.compact_relocations import expand
from binutils.elf.headers import Section
from binutils.elf.image import Image
from binutils.elf.layout import layout_for
from binutils.leb128 import encode_signed, encode_unsigned
from tests.link.support import execute, pyld
from tests.support import ours, require

# SFrame


def sframe_object(shop, name, functions, version=3, flags=4):
    """`functions` gives each one's depths of stack, a row for each. They lie in name order."""
    code, index, rows = [], [], []
    for function, depths in functions.items():
        code.append(
            f'.section .text.sorted.{function},"ax"; .globl {function}; {function}:\n'
            f".L{function}: .fill {len(depths)},1,0x90"
        )
        extent = f".L{function} - .; .long {len(depths)}, .Lrows{function} - .Lrows"
        old = f".long {extent}, {len(depths)}; .byte 0" + ",0,0,0" * (version == 2)
        index.append(f".quad {extent}" if version > 2 else old)
        rows.append(f".Lrows{function}:" + f".short {len(depths)}; .byte 0,0,0" * (version > 2))
        rows += [f".byte {at}, 3, {depth}" for at, depth in enumerate(depths)]
    count = sum(map(len, functions.values()))
    header = f"""
        .section .sframe,"a"; .balign 8; .short 0xdee2; .byte {version}, {flags}, 3, 0, -8, 0
        .long {len(functions)}, {count}, .Lend - .Lrows, 0, .Lrows - .Lindex
    .Lindex:"""
    return shop.object(name, "\n".join([*code, header, *index, ".Lrows:", *rows, ".Lend:"]))


def traced(elf):
    """The functions of its table, in order, with their depths."""
    (section,) = [section for section in elf.sections if section.name == ".sframe"]
    segment = elf.segment_of_type(c.PT_GNU_SFRAME)
    assert (segment.address, segment.file_size) == (section.address, section.size)
    data, names = section.raw(), {symbol.value: symbol.name for symbol in elf.symbols}
    version, flags, count, row_count, rows_size, _, rows = unpack_from("<2xBB4x5I", data)
    assert flags & 1 and 28 + rows + rows_size == len(data)
    entry, found = Struct(("<iIIIx", "<iIII4x", "<qII")[version - 1]), []
    for place in range(28, 28 + count * entry.size, entry.size):
        start, size, first, *_ = entry.unpack_from(data, place)
        first += 28 + rows + 5 * (version == 3)
        name = names[section.address + start + (place if flags & 4 else 0)]
        found.append((name, list(data[first + 2 : first + 3 * size : 3])))
    assert row_count == sum(len(depths) for _, depths in found)
    return found


@pytest.mark.parametrize(("version", "flags"), [(1, 0), (2, 0), (2, 4), (3, 4)])
@pytest.mark.parametrize("is_partial", [False, True])
def test_sframe_tables_become_one_sorted_table(shop, version, flags, is_partial):
    inputs = [
        sframe_object(shop, "one", {"c": [8, 16, 8], "a": [8]}, version, flags),
        sframe_object(shop, "two", {"b": [8, 24]}, version, flags),
    ]
    if is_partial:
        shop.link("-r", *inputs, output="both.o")
        inputs = ["both.o"]
    assert traced(shop.link("-shared", *inputs)) == [("a", [8]), ("b", [8, 24]), ("c", [8, 16, 8])]
    assert traced(shop.link("-ec", "--gc-sections", *inputs)) == [("c", [8, 16, 8])]
    assert not shop.link("-ea", "--discard-sframe", *inputs).segment_of_type(c.PT_GNU_SFRAME)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".short 0xdee2", "is cut short"),
        (".short 0xdee2; .byte 3, 4, 3, 0, -8, 0; .long -1, 0, 0, 0, 0", "is cut short"),
        (".short 0xdee2; .byte 3, 4, 3, 0, -8, 0; .long 1,0,0,0,16, 0,0,0,9", "has rows outside"),
        (".short 0xdee2; .byte 2, 4, 3, 0, -8, 0; .zero 20", "differs in version or ABI"),
        (".short 0xdee2; .byte 9; .zero 25", "is not of version 1, 2 or 3"),
        (
            ".short 0xdee2; .byte 3, 4, 3, 0, -8, 0; .long 2,0,5,0,32; .zero 37",
            "lacks the rows of a function",
        ),
    ],
)
def test_sframe_tables_that_cannot_be_merged_are_left_out(shop, text, cause):
    odd = shop.object("odd", f'.section .sframe,"a"; {text}')
    result = pyld("-ea", sframe_object(shop, "one", {"a": [8]}), odd, "-o", "out")
    assert result.status == 0 and f"odd.o: .sframe {cause}" in result.stderr
    assert ".sframe" not in [section.name for section in open_elf("out").sections]


def test_an_sframe_function_cannot_have_more_rows_than_bytes(shop):
    function = ".long f - ., 1, {}, -1; .byte 0"
    text = f"""
        .globl f; f: ret
        .section .sframe,"a"; .short 0xdee2; .byte 1, 0, 3, 0, -8, 0; .long 2, 2, 6, 0, 34
        {function.format(0)}; {function.format(3)}; .zero 6"""
    result = pyld("-ef", shop.object("odd", text), "-o", "out")
    assert result.status == 0 and "odd.o: .sframe lacks the rows of a function" in result.stderr


def test_gnu_reads_the_merged_sframe_table(shop):
    require("gcc", "readelf")
    for name in "fg":
        source = f"int {name}(int x) {{ return x + 1; }}"
        execute("gcc", "-Wa,--gsframe", "-c", "-xc", "-", "-o", f"{name}.o", input=source)
    symbols = shop.symbols("-ef", "f.o", "g.o")
    listing = execute("readelf", "--sframe", "out").stdout
    assert all(f"pc = {symbols[name].value:#x}," in listing for name in "fg")


# CREL


def compact(rows):
    """From offset, symbol, type and addend."""
    data, before = encode_unsigned(len(rows) * 8 + 4), (0, 0, 0, 0)
    for row in rows:
        step, *changes = (new - old for new, old in zip(row, before, strict=True))
        flags = sum(1 << field for field, change in enumerate(changes) if change)
        data += encode_unsigned(step % 2**64 * 8 + flags)
        data += b"".join(map(encode_signed, filter(None, changes)))
        before = row
    return data


def expanded_rows(data):
    image = Image(data, layout_for(64, False), Diagnostics("a.o"))
    table = expand(Section(image, 1, (0, c.SHT_CREL, 0, 0, 0, len(data), 0, 0, 1, 1)))
    entry = Struct("<QIIq" if table.type == c.SHT_RELA else "<QII")
    rows = [(at, symbol, type, *rest) for at, type, symbol, *rest in entry.iter_unpack(table.raw())]
    return rows, image.diagnostics.messages


ROW = st.tuples(
    st.integers(0, 2**64 - 1), st.integers(0, 99), st.integers(0, 50), st.integers(-(2**62), 2**62)
)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(ROW, max_size=6))
def test_compact_relocations_are_decoded(rows):
    assert expanded_rows(compact(rows)) == (rows, [])
    shorter, warnings = expanded_rows(compact(rows)[:-1] or b"\x80")
    assert shorter == rows[:-1] and "ends before its last relocation" in warnings[0]


def test_compact_offsets_may_be_shifted_and_addends_absent():
    rows, _ = expanded_rows(bytes([2 * 8 + 3, 2 * 4 + 3, 5, 1, 1 * 4 + 1, 0x7F]))
    assert rows == [(16, 5, 1), (24, 4, 1)]


def retype(path, table, type):
    """Return the file's bytes, and where the section's header lies in them."""
    header = open_elf(path).header
    with open(path, "rb") as file:
        data = bytearray(file.read())
    place = header.e_shoff + table.index * header.e_shentsize
    data[place + 4 : place + 8] = type.to_bytes(4, "little")
    return data, place


def make_compact(path, output):
    """As Clang writes them: with addends in the table, also on i386."""
    elf = open_elf(path)
    (table,) = elf.relocation_tables
    data, place = retype(path, table, c.SHT_CREL)
    rows, word = [], elf.bits // 8
    for entry in elf.relocations_in(table):
        at, addend = elf.sections[table.info].offset + entry.offset, entry.addend
        if addend is None:
            addend, data[at : at + 4] = unpack_from("<i", data, at)[0], bytes(4)
        rows.append((entry.offset, entry.symbol_index, entry.type, addend))
    packed = compact(rows)
    data[table.offset : table.offset + len(packed)] = packed
    data[place + 8 + 3 * word : place + 8 + 4 * word] = len(packed).to_bytes(word, "little")
    with open(output, "wb") as file:
        file.write(data)
    return output


@pytest.mark.parametrize(
    ("flag", "code"),
    [
        ("--64", "call f@PLT; .quad g - 3, .Lnear + 9"),
        ("--32", "call f@PLT; .long g - 3, .Lnear + 9"),
        ("-march=rv32imac", "call f; 1: auipc a0, %pcrel_hi(.Lnear); addi a0, a0, %pcrel_lo(1b)"),
    ],
)
def test_compact_relocations_serve_as_plain_ones_do(shop, flag, code):
    plain = shop.object("a", f"{code}; .data; .Lnear: .byte 1", flag)
    packed = make_compact(plain, "b.o")
    for mode in ("-shared", "-r"):
        expected = bytes(shop.link(mode, "-X", plain, output="plain").image.data)
        found = bytes(shop.link(mode, "-X", packed, output="packed").image.data)
        assert found == expected.replace(b"\0a.o\0", b"\0b.o\0")
    if flag != "--32":
        for tool, option in (("objdump", "-dr"), ("readelf", "-rW")):
            shown = ours(tool, option, packed)
            assert shown.status == 0
            assert shown.stdout.replace(b"b.o", b"a.o") == ours(tool, option, plain).stdout
    assert b'"CREL"' in ours("readelf", "-r", "--json", packed).stdout


@pytest.mark.parametrize("flag", ["--64", "--32", "-march=rv32imac"])
def test_the_differ_follows_compact_relocations(shop, flag):
    text = ".globl f; .type f,@function; f: call {}; ret; .size f, . - f"
    old, new = (
        make_compact(shop.object(callee, text.format(callee), flag), f"{callee}.crel.o")
        for callee in ("check", "cheat")
    )
    shown = ours("bindiff", old, new).stdout
    assert b"f: calls cheat; no longer calls check" in shown
    assert b"Code logic" not in ours("bindiff", "check.o", old).stdout


# Others


@pytest.mark.parametrize("mode", ["-shared", "-r"])
def test_the_call_graph_of_a_profiled_build_is_passed_over(shop, mode):
    text = '.section .llvm.call-graph-profile,"e",@0x6fff4c09; .reloc ., R_X86_64_NONE, f; .quad 9'
    (table,) = open_elf(shop.object("a", text)).relocation_tables
    with open("b.o", "wb") as file:
        file.write(retype("a.o", table, c.SHT_REL)[0])
    assert not [section for section in shop.link(mode, "b.o").sections if "llvm" in section.name]


@pytest.mark.parametrize(
    ("mode", "features", "merged"),
    [("-r", (3, 3), 3), ("-r", (3, 1), 1), ("-shared", (3, 3), 2), ("-shared", (3, None), None)],
)
def test_riscv_claims_only_the_protection_that_all_its_code_has(shop, mode, features, merged):
    note = '.section .note.gnu.property,"a",@note; .balign 8; .long 4, 16, 5; .asciz "GNU"'
    texts = [f"{note}; .long 0xc0000000, 4, {bits}, 0" if bits else "nop" for bits in features]
    inputs = [shop.object(f"n{at}", text, "-march=rv64gc") for at, text in enumerate(texts)]
    notes = [it.raw() for it in shop.link(mode, *inputs).sections if it.type == c.SHT_NOTE]
    found = [Struct("<16x4I").unpack(data) for data in notes]
    assert found == ([(0xC0000000, 4, merged, 0)] if merged else [])


@pytest.mark.parametrize("linker", ["pyld", "riscv64-linux-gnu-ld"])
@pytest.mark.parametrize("isa", ["rv64g", "rv64gc"])
@pytest.mark.parametrize("section", [".text", '.section .boot,"ax"'])
def test_riscv_code_stays_aligned_through_a_partial_link(shop, linker, isa, section):
    caller = shop.object("a", f"{section}; .globl f; f: call g; call g; ret", f"-march={isa}")
    text = f"{section}; .option norelax; .balign 64; .globl g; g: ret"
    shop.link("-r", caller, shop.object("b", text, f"-march={isa}"), output="both.o")
    if linker == "pyld":
        shop.link("-ef", "both.o")
    else:
        require(linker)
        execute(linker, "-ef", "both.o", "-o", "out")
    places = {symbol.name: symbol.value for symbol in open_elf("out").symbols}
    assert (places["f"] % 64, places["g"] - places["f"]) == (0, 64)
