"""How each kind of reference gets its value in each kind of output."""

import re

import pytest

from binutils.elf import constants as c
from tests.support import ours

LIBRARY = """
.globl f, v, alias, k, p, t
.type f,@function; f: ret
.data; .balign 32; .type v,@object; .type alias,@object; .weak v
v: alias: .zero 32; .size v,32; .size alias,32
.protected p; .type p,@object; p: .long 0; .size p,4
.section .rodata; .type k,@object; k: .long 1; .size k,4
.section .tbss,"awT",@nobits; t: .zero 4
"""
OWN = "; .data; own: .address 0"
CHOSEN = "; .text; .type i,@gnu_indirect_function; i: ret"


def symbols(elf):
    return {symbol.name: symbol for symbol in elf.symbols + elf.dynamic_symbols}


def number(elf, size=4):
    return int.from_bytes(elf.section(".data").raw()[:size], "little")


@pytest.mark.parametrize(
    ("source", "mode", "expected"),
    [
        ("call f", "-no-pie", ["JUMP_SLOT f"]),
        ("mov f@GOTPCREL(%rip),%rax", "-pie", ["GLOB_DAT f"]),
        ("mov k(%rip),%eax", "-pie", ["COPY k"]),
        (".data; .quad k+4", "-no-pie", ["64 k+0x0000000000000004"]),
        (".data; .long f-.", "-shared", ["PC32 f"]),
        (".data; .quad k@SIZE", "-shared", ["SIZE64 k"]),
        (".data; .quad own" + OWN, "-pie", ["RELATIVE"]),
        (".data; .quad own" + OWN, "-no-pie", []),
        (".data; .quad a; .globl a; a = 5", "-pie", []),
        ("mov a@GOTPCREL(%rip),%rax; .globl a; a = 1 << 40", "-pie", []),
        ("mov own@GOTPCREL(%rip),%rax" + OWN, "-shared", []),
        ("add own@GOTPCREL(%rip),%rax" + OWN, "-shared", ["RELATIVE"]),
        (".weak w; mov w@GOTPCREL(%rip),%rax", "-no-pie", ["GLOB_DAT w"]),
        (".weak w; mov $w,%eax", "-no-pie", []),
        (".weak w; .hidden w; .data; .quad w", "-shared", []),
        ("call g; .globl g; .protected g; g: ret", "-shared", []),
        ("call i" + CHOSEN, "-pie", ["IRELATIVE"]),
        ("mov t@gottpoff(%rip),%rax", "-pie", ["TPOFF64 t"]),
        ("lea t@tlsgd(%rip),%rdi", "-shared", ["DTPMOD64 t", "DTPOFF64 t"]),
        ("lea t@tlsdesc(%rip),%rax; call *t@tlscall(%rax)", "-shared", ["TLSDESC t"]),
        ("lea t@tlsdesc(%rip),%rax; call *t@tlscall(%rax)", "-pie", ["TPOFF64 t"]),
    ],
)
def test_x86_64_leaves_to_the_loader(amd64, source, mode, expected):
    amd64.program(source, amd64.library(LIBRARY), mode)
    assert amd64.relocations() == expected


@pytest.mark.parametrize(
    ("source", "mode", "expected"),
    [
        ("call f", "-no-pie", ["JUMP_SLOT f"]),
        ("call f", "-shared", ["PC32 f"]),
        ("mov k,%eax", "-no-pie", ["COPY k"]),
        ("mov k,%eax", "-shared", ["32 k"]),
        ("mov k@GOT,%eax", "-no-pie", ["GLOB_DAT k"]),
        ("mov own@GOT(%ebx),%eax" + OWN, "-pie", []),
        ("mov t@gotntpoff(%ebx),%eax", "-pie", ["TLS_TPOFF t"]),
        ("sub t@gottpoff(%ebx),%eax", "-shared", ["TLS_TPOFF32 t"]),
        ("mov t@indntpoff,%eax", "-shared", ["RELATIVE", "TLS_TPOFF t"]),
        ("mov %gs:t@ntpoff,%eax", "-shared", ["TLS_TPOFF t"]),
    ],
)
def test_i386_leaves_to_the_loader(i386, source, mode, expected):
    i386.program(source, i386.library(LIBRARY), mode)
    assert i386.relocations() == expected


@pytest.mark.parametrize(
    ("source", "words", "saying"),
    [
        ("mov $own,%eax" + OWN, "-pie", "when making a PIE; recompile with -fPIE"),
        ("mov k(%rip),%eax", "-shared", "R_X86_64_PC32 against `k' can not be used"),
        ("lea _start(%rip),%rax", "-shared", "a shared object; recompile with -fPIC"),
        (".weak w; lea w(%rip),%rax", "-pie", "only the loader can tell its address"),
        ("mov %fs:t@tpoff,%eax", "-shared", "recompile with -fPIC"),
        ("mov k(%rip),%eax", "-z nocopyreloc", "it is defined in libx.so"),
        ("mov p(%rip),%eax", "", "it is protected in libx.so, so it cannot be copied"),
        ("movabs $own,%rax" + OWN, "-pie -z text", "which -z text forbids"),
        ("lea a(%rip),%rax", "-pie a.o", "the symbol is absolute"),
        ("mov k@gottpoff(%rip),%rax", "", "thread-local"),
        (".data; .long 0; .reloc 0, R_X86_64_COPY, k", "", "unsupported relocation R_X86_64_COPY"),
        (".data; .long 0; .reloc 0, R_X86_64_64, k", "", "its bytes lie outside the section"),
    ],
)
def test_what_cannot_be_linked(own_amd64, source, words, saying):
    own_amd64.object("a", ".globl a; a = 5")
    own_amd64.refuses(source, own_amd64.library(LIBRARY), *words.split(), saying=saying)


def test_weak_symbols_can_be_kept_from_the_loader(amd64):
    amd64.program(".weak w; mov w@GOTPCREL(%rip),%rax", "-pie", "-z", "nodynamic-undefined-weak")
    assert amd64.relocations() == []


def test_a_text_relocation_draws_a_warning(x86):
    assert x86.link("1: .address 1b", "-shared").dynamic.get(c.DT_FLAGS) == c.DF_TEXTREL
    assert "creating DT_TEXTREL" in x86.messages
    assert x86.link("1: .address 1b", "-shared", "-z", "notext").dynamic.get(c.DT_TEXTREL) == 0
    assert x86.messages == ""


def test_copies_keep_their_alignment_aliases_and_protection(x86):
    elf = x86.program("mov k,%eax; mov v,%eax; .bss; .zero 1", x86.library(LIBRARY))
    found, relro = symbols(elf), elf.segment_of_type(c.PT_GNU_RELRO)
    assert (found["v"].value % 32, found["v"].size, found["v"].section.name) == (0, 32, ".bss")
    assert found["alias"].value == found["v"].value
    assert 0 <= found["k"].value - relro.address < relro.memory_size
    assert len(x86.relocations()) == 2


def test_a_function_whose_address_is_taken_lives_in_the_plt(x86):
    library = x86.library(LIBRARY)
    assert symbols(x86.program("call f", library))["f"].value == 0
    elf = x86.program("mov $f,%eax", library)
    address = int.from_bytes(elf.section(".text").raw()[1:5], "little")
    assert address == symbols(elf)["f"].value == elf.section(".plt").address + 16


def test_a_program_exports_an_ifunc_as_its_plt_entry(x86):
    elf = x86.program("call i; .globl i" + CHOSEN, x86.library(".data; .address i"))
    found = symbols(elf)["i"]
    assert (found.type, found.value) == (c.STT_FUNC, elf.section(".plt").address + 16)


@pytest.mark.parametrize("words", ["", "-z now", "-z ibt", "-z ibtplt -pie", "-shared"])
def test_the_stubs_have_names(x86, words):
    x86.program("call f@PLT", x86.library(LIBRARY), *words.split())
    assert re.search(rb"call +[0-9a-f]+ <f@plt>", ours("objdump", "-d", "out").stdout)


@pytest.mark.parametrize(
    ("directive", "lowest", "highest"),
    [
        (".byte x", -0x100, 0xFF),
        (".word x", -0x10000, 0xFFFF),
        (".long x", 0, 2**32 - 1),
        (".reloc ., R_X86_64_32S, x; .long 0", -(2**31), 2**31 - 1),
    ],
)
def test_values_must_fit(amd64, directive, lowest, highest):
    source = f".data; {directive}"
    for value in (lowest, highest):
        elf = amd64.program(source, f"--defsym=x={value % 2**64}")
        assert number(elf) == value % 2 ** (8 * elf.section(".data").size)
    for value in (lowest - 1, highest + 1):
        saying = f"against `x': {value} ({value:#x}) is not in the range {lowest} to {highest}"
        amd64.refuses(source, f"--defsym=x={value % 2**64}", saying=saying)


def test_an_overflow_names_its_place(amd64):
    source = ".type _start,@function; nop; call x; .size _start,6"
    saying = "out.o:(.text+0x2) in function `_start': relocation R_X86_64_PLT32"
    amd64.refuses(source, "--defsym=x=0x100000000", saying=saying)


def test_addresses_wrap_on_i386(i386):
    assert number(i386.program(".data; .long x+8", "--defsym=x=0xfffffffc")) == 4
    assert number(i386.program(".data; .word x", "--defsym=x=0xfffffffc")) == 0xFFFC


@pytest.mark.parametrize(
    ("type", "target", "origin"),
    [
        ("PC64", "f", "place"),
        ("GOTOFF64", "f", "base"),
        ("PLTOFF64", "f", "base"),
        ("GOTPC64", "base", "place"),
        ("GOT32", "entry", "base"),
        ("GOT64", "entry", "base"),
        ("GOTPLT64", "entry", "base"),
        ("GOTPCREL64", "entry", "place"),
    ],
)
def test_the_large_model(amd64, type, target, origin):
    source = f".globl f, _GLOBAL_OFFSET_TABLE_; f: ret; .data; place: .reloc ., R_X86_64_{type}, f"
    elf = amd64.program(source + "; .quad 0, _GLOBAL_OFFSET_TABLE_")
    values = {name: symbol.value for name, symbol in symbols(elf).items()}
    values["base"] = values["_GLOBAL_OFFSET_TABLE_"]
    values["entry"] = elf.section(".got").address if target == "entry" else 0
    assert number(elf) == (values[target] - values[origin]) % 2**32


def test_sizes(x86):
    other = x86.object("s", ".globl s; .data; s: .zero 24; .size s,24")
    assert number(x86.program(".data; .long s@SIZE+1", other)) == 25


def test_a_static_program_finds_its_ifunc_relocations(x86):
    prefix = "__rel" if x86.target.name == "i386" else "__rela"
    elf = x86.program(f"call i; .address {prefix}_iplt_start, {prefix}_iplt_end" + CHOSEN)
    found, (table,) = symbols(elf), elf.relocation_tables
    assert found[f"{prefix}_iplt_start"].value == table.address
    assert found[f"{prefix}_iplt_end"].value == table.address + table.entry_size


def test_relative_relocations_are_packed(x86):
    source = ".data; .balign 8; 1: .rept 100; .address 1b; .endr; .byte 0; .address 1b"
    elf = x86.link(source, "-shared", "-z", "pack-relative-relocs")
    assert x86.relocations() == ["RELATIVE"]
    assert elf.dynamic.get(c.DT_RELRSZ) == (24 if elf.bits == 64 else 20)
    assert number(elf) == elf.section(".data").address


def test_debug_sections_may_refer_to_discarded_code(x86):
    source = '.section .text.dead,"ax"; 1: ret; .section .debug_ranges; .long 1b+4\n'
    elf = x86.program(f"ret; {source} .section .debug_info; .long 1b+4", "--gc-sections")
    assert elf.section(".debug_ranges").raw() == b"\1\0\0\0"
    assert elf.section(".debug_info").raw() == bytes(4)


def test_a_section_that_is_not_loaded_must_have_its_symbols(amd64):
    amd64.refuses("ret; .section .notes; .quad lost", saying="undefined reference to `lost'")
