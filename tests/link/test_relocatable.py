"""-r, --emit-relocs and compressed debug sections."""

import struct
from pathlib import Path

import pytest

from binutils import open_elf, relocation_name
from binutils.dwarf.frames import read_frames
from binutils.elf import constants as c
from tests.link.support import I386, RV32, X86_64, assert_lints_like, gnu_ld

MACHINES = {X86_64: ["--64"], I386: ["--32"], RV32: ["-march=rv32imac", "-mabi=ilp32"]}
UNIT = """
.text; .globl {name}; {name}: .cfi_startproc; call inline; call {other}; ret; .cfi_endproc
.balign 8; local: ret
.section .text.inline,"axG",@progbits,inline,comdat
.weak inline; inline: .cfi_startproc; .Linline: call _start; ret; .cfi_endproc
.section .rodata.str1.1,"aMS",@progbits,1; .string "{name}"; .Ltext: .string "shared"
.section .table,"aG",@progbits,only_a_name,comdat; .long 7
.data; .long 0, local + 1, .Ltext, common, .Lzeros
.bss; .zero 4; .Lzeros: .zero 4
.comm common, 4, 4
.section .debug_info,""; .long .Linline, local
"""


def units(shop, target):
    pairs = ("_start", "second"), ("second", "_start")
    return [shop.object(n, UNIT.format(name=n, other=o), *MACHINES[target]) for n, o in pairs]


def contents(elf):
    """Without what a partial link may put in another order."""
    names = [".rodata", ".table"]
    symbols = {s.name: s.value for s in elf.symbols}
    locals_ = [s.value for s in elf.symbols if s.name == "local"]
    text = elf.section(".rodata").address + elf.section(".rodata").data().index(b"shared")
    data = struct.unpack("<10I", elf.section(".data").data())
    assert data[:4] == (0, locals_[0] + 1, text, symbols["common"])
    assert data[5:9] == (0, locals_[1] + 1, text, symbols["common"])
    assert data[9] - data[4] == 8
    debug = struct.unpack("<4I", elf.section(".debug_info").data())
    assert (debug[0], debug[1], debug[3]) == (symbols["inline"], *locals_)
    starts = sorted(start for start, _ in read_frames(elf).ranges)
    assert starts == sorted(symbols[name] for name in ("_start", "second", "inline"))
    return [sorted(elf.section(name).data().split(b"\0")) for name in names]


@pytest.mark.parametrize("target", MACHINES, ids=str)
def test_linking_in_steps_gives_the_same_program(shop, target):
    objects = units(shop, target)
    shop.link("-r", *objects, output="once.o")
    shop.link("-r", "-x", "once.o", output="bare.o")
    shop.link("-r", "once.o", output="twice.o")
    whole = shop.link(*objects, output="whole")
    assert contents(shop.link("twice.o")) == contents(whole)
    assert (
        shop.link("bare.o", output="bare").section(".data").data()
        == open_elf("out").section(".data").data()
    )


@pytest.mark.parametrize("target", MACHINES, ids=str)
def test_gnu_finishes_what_we_began(shop, target):
    objects = units(shop, target)
    shop.link("-r", *objects, output="ours.o")
    gnu_ld(target, "-r", *objects, "-o", "gnus.o")
    gnu_ld(target, "ours.o", "-o", "finished")
    assert contents(open_elf("finished")) == contents(shop.link("gnus.o"))
    assert_lints_like("ours.o", "gnus.o")


def test_groups_commons_and_undefined_symbols_wait(shop):
    first, second = units(shop, X86_64)
    elf = shop.link("-r", first, output="partial.o")
    symbols = {symbol.name: symbol for symbol in elf.symbols}
    assert (symbols["common"].shndx, symbols["second"].shndx) == (c.SHN_COMMON, c.SHN_UNDEF)
    groups = {
        elf.symbols[s.info].name: [
            elf.sections[i].name for (i,) in struct.iter_unpack("<I", s.data()[4:])
        ]
        for s in elf.sections
        if s.type == c.SHT_GROUP
    }
    assert groups == {"inline": [".text.inline", ".rela.text.inline"], "only_a_name": [".table"]}
    assert shop.link("partial.o", second).section(".table").size == 4
    assert shop.symbols("-r", "-d", first)["common"].section.name == ".bss"


def test_relaxation_is_left_to_the_last_link(shop):
    elf = shop.link("-r", *units(shop, RV32))
    kinds = [relocation_name(elf, r) for r in elf.relocations_in(elf.section(".rela.text"))]
    # The third alignment is that of the start of the second unit.
    assert (kinds.count("R_RISCV_RELAX"), kinds.count("R_RISCV_ALIGN")) == (4, 3)


def test_link_order_is_kept(shop):
    text = '.section .text.{0},"ax"; {0}: ret\n.section .on,"ao",@progbits,{0}; .quad {0}'
    elf = shop.link("-r", *[shop.object(name, text.format(name)) for name in "ab"])
    assert [s.linked.name for s in elf.sections if s.name == ".on"] == [".text.a", ".text.b"]


def test_a_script_joins_discards_and_defines(shop):
    Path("script").write_text(
        "SECTIONS { .all 0x100 : { *(.a) middle = .; *(.b) } /DISCARD/ : { *(.c) } }"
    )
    source = '.section .a,"a"; .quad b\n.section .b,"a"; b: .quad 1\n.section .c,"a"; .quad 2'
    elf = shop.link("-r", "-T", "script", shop.object("a", source))
    (relocation,) = elf.relocations_in(elf.section(".rela.all"))
    assert (relocation.offset, relocation.symbol.section.name, relocation.addend) == (0, ".all", 8)
    assert {s.name: s.value for s in elf.symbols if s.name in ("b", "middle")} == {
        "b": 8,
        "middle": 8,
    }
    assert (elf.section(".all").address, elf.section(".c")) == (0x100, None)
    dangling = shop.object("b", '.section .a,"a"; .quad c\n.section .c,"a"; c: .quad 2')
    assert "discarded" in shop.failure("-r", "-T", "script", dangling)


def test_a_retained_section_stays_so(shop):
    shop.link("-r", shop.object("a", '.section .text.kept,"axR"; kept: ret'), output="partial.o")
    assert open_elf("partial.o").header.os_abi == c.ELFOSABI_GNU
    assert "kept" in shop.symbols("--gc-sections", "partial.o", shop.unit("b", "_start"))


def test_garbage_is_collected_from_a_given_root(shop):
    objects = shop.unit("a", "a"), shop.unit("b", "b")
    assert "b" not in shop.symbols("-r", "--gc-sections", "-u", "a", *objects)
    assert "-e or -u" in shop.failure("-r", "--gc-sections", *objects)


@pytest.mark.parametrize("target", [X86_64, RV32], ids=str)
def test_emitted_relocations_explain_the_bytes(shop, target):
    elf = shop.link("--emit-relocs", *units(shop, target))
    data = elf.section(".data")
    relocations = elf.relocations_in(elf.section(".rela.data"))
    stored = [
        struct.unpack_from("<I", data.data(), r.offset - data.address)[0] for r in relocations
    ]
    assert stored == [r.symbol.value + r.addend for r in relocations]
    assert len(stored) == 8


@pytest.mark.parametrize("partial", [(), ("-r",)])
@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_debug_sections_hold_the_same(shop, method, partial):
    source = shop.object(
        "a", '.globl _start; _start: ret\n.section .debug_info,""; .quad _start; .zero 999'
    )
    shop.link(*partial, source, f"--compress-debug-sections={method}", output="packed")
    (section,) = [
        s for s in open_elf("packed").sections if s.name in (".debug_info", ".zdebug_info")
    ]
    assert section.size < 100
    unpacked = shop.link("packed").section(".debug_info") if partial else section
    assert unpacked.data() == shop.link(source, output="plain").section(".debug_info").data()
