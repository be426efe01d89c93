"""Which sections go where. The expectations are GNU ld's, unless a test says otherwise."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf import constants as c
from binutils.link.script.patterns import Glob
from tests.link.layout.bench import Bench, write_object
from tests.link.support import RV32, X86_64
from tests.support import ours


def order(result):
    return "".join(sorted((n for n in result.symbols if len(n) == 1), key=result.symbols.get))


@pytest.fixture
def parts(empty):
    empty.add("z.o", ".x.2 a 1 4 A", ".x.10 a 1 1 B", ".y a 1 8 C")
    return empty.add("y.o", ".x.1 a 1 4 D", ".x.3 aw 1 16 E")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("*(.y .x.*)", "ABCDE"),
        ("*(.y) *(.x.*)", "CABDE"),
        ("*(SORT(.x.*))", "DBAE"),
        ("*(SORT_BY_ALIGNMENT(.x.*))", "EADB"),
        ("*(SORT_BY_ALIGNMENT(SORT_BY_NAME(.x.*)))", "EDAB"),
        ("*(SORT_BY_INIT_PRIORITY(.x.*))", "DAEB"),
        ("*(SORT(.x.*) .y)", "DBAEC"),
        ("SORT(*)(.x.*)", "DEAB"),
        ("*(.x.?) *(.x.[0-1]0)", "ADEB"),
        ("*(.x.[!1]*)", "AE"),
        ("*(EXCLUDE_FILE(*z.o) .x.* .y)", "CDE"),
        ("EXCLUDE_FILE(*z.o) *(.x.* .y)", "DE"),
        ("*y.o *(.y)", "DEC"),
        ("INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(.x.*)", "ABD"),
    ],
)
def test_order(parts, rules, expected):
    assert (
        order(parts.link(f"SECTIONS {{ .o : {{ {rules} }} /DISCARD/ : {{ *(*) }} }}")) == expected
    )


def test_sort_option_spares_sort_none(parts):
    script = "SECTIONS { .o : { *z.o(SORT_NONE(.x.*)) *(.x.* .y) } }"
    assert order(parts.link(script, "--sort-section=alignment")) == "ABECD"


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*lib.a:two.o", "B"),
        ("*lib.a:", "AB"),
        (":*", "C"),
        ("*one.o", "A"),
        ("EXCLUDE_FILE(*lib.a) *", "C"),
        ("EXCLUDE_FILE(*lib.a:one.o) *", "BC"),
    ],
)
def test_members_of_archives(empty, pattern, expected):
    folder = empty.folder
    one = write_object(folder / "one.o", RV32, [".x a 1 1 A"])
    two = write_object(folder / "two.o", RV32, [".x a 1 1 B"])
    assert ours("ar", "rcs", folder / "lib.a", one, two).status == 0
    empty.add("main.o", ".x a 1 1 C")
    script = f"EXTERN(A B) SECTIONS {{ .o : {{ {pattern}(.x) }} /DISCARD/ : {{ *(*) }} }}"
    assert order(empty.link(script, folder / "lib.a")) == expected


@settings(derandomize=True, max_examples=300)
@given(st.text("ab*?", max_size=6), st.text("ab", max_size=6))
def test_wildcards_are_the_shells(pattern, name):
    assert Glob(pattern).matches(name) == fnmatchcase(name, pattern)


def test_keep_saves_from_the_collector(parts):
    script = "ENTRY(C) SECTIONS { .o : { KEEP(*(.x.1)) *(.x.* .y) } }"
    assert order(parts.link(script, "--gc-sections")) == "DC"


def test_a_description_names_an_input_file(bench):
    write_object(bench.folder / "extra.o", RV32, [".x a 1 1 A"])
    script = "SECTIONS { .o 0x500 : { extra.o(.x) } .text : { *(.text*) } }"
    assert bench.link(script, "-L", bench.folder).symbols["A"] == 0x500


def test_orphans_follow_their_like(bench):
    bench.add("b.o", "code ax 2 2", "constants a 1 1", "zeros aw0 1 1", "vars aw 1 1", "info - 1 1")
    script = "SECTIONS { .text : { *(.text*) } . = ALIGN(4K); .data : { *(.data) } }"
    expected = ".text code .rodata constants .data vars .bss zeros info"
    result = bench.link(script)
    assert (result.names, result.symbols["d"]) == (expected.split(), 0x1000)


def test_orphan_handling(bench):
    script = "SECTIONS { .text : { *(.text* .data .bss) } }"
    assert bench.link(script, "--orphan-handling=discard").names == [".text"]
    assert "orphan section `.rodata'" in bench.run(script, "--orphan-handling=warn").stderr
    (bench.folder / "ours").unlink()
    assert "unplaced orphan section `.rodata'" in bench.fail(script, "--orphan-handling=error")


def test_orphans_of_thread_zeros_do_not_overlap(bench):
    """GNU ld gives them one address."""
    bench.add("b.o", ".tbss.a awT0 8 4 A", ".tbss.b awT0 8 4 B", ".tdata.c awT 4 4 C")
    symbols = bench.link("SECTIONS { .text : { *(.text*) } }").symbols
    assert [symbols[name] for name in "CAB"] == [0, 4, 12]


def test_empty_sections_are_left_out(bench):
    script = """SECTIONS { .text : { *(.text* .rodata) }
        .none : ALIGN(256) { *(.none) } after_none = .;
        .marked : ALIGN(32) { marked = .; } .room : { . += 4; } .data : { *(.data .bss) } }"""
    result = bench.link(script)
    assert result.names == [".text", ".room", ".data"]
    assert (result.symbols["after_none"], result.symbols["marked"]) == (15, 32)


def test_data_and_fill(bench):
    script = """SECTIONS { .o 0x100 : { BYTE(1) SHORT(0x302) . += 3; LONG(.) FILL(0xaabbcc)
        . += 4; QUAD(-2) FILL(1 + 1) . += 5; } =0x99 /DISCARD/ : { *(*) } }"""
    expected = "01 0203 999999 06010000 aabbccaa feffffffffffffff 0000000200"
    assert bench.link(script).image == {0x100: bytes.fromhex(expected)}


def test_gaps_in_x86_code_hold_long_nops(tmp_path):
    bench = Bench(tmp_path, X86_64).add("a.o", ".text ax 1 1 _start")
    image = bench.link("SECTIONS { .text : { *(.text) . += 13; } }").image
    assert image[0][1:].hex() == "662e0f1f840000000000" + "0f1f00"


def test_types_of_section(bench):
    script = """SECTIONS { .text (NOLOAD) : { *(.text*) } .data (READONLY) : { *(.data) }
        .info (INFO) : { *(.rodata) } }"""
    kinds = {row[0]: row[4] for row in bench.link(script).sections}
    assert [kinds[name] for name in (".text", ".data", ".info")] == ["ax0", "a", ""]


def test_include_works_at_every_level(bench):
    files = {"memory": "rom : o = 0x800, l = 1K", "rules": "*(.text*)", "top": "x = 3;"}
    files["sections"] = ".text : { INCLUDE rules } > rom"
    for name, text in files.items():
        (bench.folder / name).write_text(text)
    script = 'MEMORY { INCLUDE memory } INCLUDE "top" SECTIONS { INCLUDE sections }'
    symbols = bench.link(script, "-L", bench.folder).symbols
    assert (symbols["f"], symbols["x"]) == (0x80A, 3)


def test_text_as_people_save_it(bench):
    script = "/* Zürich */\nSECTIONS\n{\n\t.text 0x40 : { *(.text*) }\n}"
    raw = b"\xef\xbb\xbf" + script.encode("latin-1").replace(b"\n", b"\r\n")
    (bench.folder / "saved.ld").write_bytes(raw)
    assert bench.link(None, "-T", bench.folder / "saved.ld") == bench.link(script)


def test_relro_ends_on_a_page_and_the_stack_is_not_executable(bench):
    bench.add("b.o", ".data.rel.ro aw 24 8")
    segments = {row[0]: row for row in bench.link(None).segments}
    _, address, _, _, size, _ = segments[c.PT_GNU_RELRO]
    assert (size, (address + size) % 0x1000) == (24, 0)
    assert segments[c.PT_GNU_STACK][5] == c.PF_R | c.PF_W
    assert c.PT_GNU_RELRO not in [row[0] for row in bench.link(None, "-z", "norelro").segments]


def test_map(bench):
    script = """MEMORY { rom (rx) : o = 0x1000, l = 4K  ram (w!x) : o = 0x8000, l = 100 }
        SECTIONS { .text : { *(.text*) . = ALIGN(16); PROVIDE(idle = .); } > rom
        .data : { *(.data) } > ram AT> rom /DISCARD/ : { *(.rodata .bss) } }"""
    result = bench.run(script, "-Map=-", "--cref", "--print-memory-usage")
    text = result.stdout.decode().replace(f"{bench.folder}/", "")
    for part in [
        "Discarded input sections\n\n .rodata        0x00000000        0x3 a.o\n",
        "ram              0x00008000         0x00000064         w!x\n",
        " .text.f        0x0000100a        0x2 a.o\n                0x0000100a                f\n",
        "0x00001010                        . = ALIGN (0x10)\n *fill*         0x0000100c        0x4",
        "[!provide]                        PROVIDE (idle = .)\n",
        ".data           0x00008000        0x5 load address 0x00001010\n",
        "_start                                            a.o\n",
        "             rom:          21 B         4 KB      0.51%\n",
    ]:
        assert part in text


def test_merged_strings_stay_where_they_first_appear(shop):
    text = """.section .rodata.a,"aMS",@progbits,1; one: .asciz "one"
        .section .rodata.b,"a"; between: .byte 7
        .section .rodata.c,"aMS",@progbits,1; again: .asciz "one"; two: .asciz "two"
        """
    with open("test.ld", "w") as file:
        file.write("SECTIONS { .rodata : { *(.rodata.*) } }")
    symbols = shop.symbols("-T", "test.ld", shop.object("a", text))
    assert [symbols[name].value for name in ("one", "again", "between", "two")] == [0, 0, 4, 5]
