"""--gc-sections: what counts as a root, and what a live section keeps alive."""

from pathlib import Path

import pytest

from binutils import open_elf
from tests.link.support import X86_64, gnu_ld, pyld

START = '.section .text._start,"ax"; .globl _start; _start: ret\n'


def code(name, body="ret", extra=""):
    return f'.section .text.{name},"ax{extra}"; .globl {name}; {name}: {body}\n'


def grouped(name, group):
    return f'.section .text.{name},"axG",@progbits,{group},comdat; .globl {name}; {name}: ret\n'


# The source after `_start`, the options, a script, and the one-letter symbols that survive.
CASES = {
    "chain": ("call a\n" + code("a", "call b") + code("b") + code("c", "call a"), "", "", "ab"),
    "cycle": (code("a", "call b") + code("b", "call a"), "", "", ""),
    "entry": (code("a") + code("b"), "-e a", "", "a"),
    "undefined": (code("a") + code("b") + code("c"), "-u a --require-defined b", "", "ab"),
    "defsym": (".quad other\n" + code("a") + code("b"), "--defsym other=a", "", "a"),
    "exports": (code("a") + code("b") + ".hidden b", "-shared", "", "a"),
    "export-dynamic": (code("a"), "-pie -E", "", "a"),
    "keep-exported": (code("a") + code("b") + ".hidden b", "--gc-keep-exported", "", "a"),
    "retain": (code("a", "call b", "R") + code("b") + code("c"), "", "", "ab"),
    "note": (code("a") + code("b") + '.section .note.x,"a",@note; .quad a', "", "", "a"),
    "constructor": (code("a") + code("b") + '.section .init_array,"aw"; .quad a', "", "", "a"),
    "debug": (code("a") + '.section .debug_info,""; .quad a', "", "", ""),
    "group": ("call a\n" + grouped("a", "G") + grouped("b", "G") + grouped("c", "H"), "", "", "ab"),
    "bounds": (
        '.quad __stop_set\n.section set,"a"; a: .quad b\n.section unused,"a"; c: nop\n' + code("b"),
        "",
        "",
        "ab",
    ),
    "link order": (
        "call a\n" + code("a") + code("b") + code("c")
        + '.section .on,"ao",@progbits,a; d: .quad c\n.section .on,"ao",@progbits,b; e: nop',
        "",
        "",
        "acd",
    ),
    "handlers": (
        ".cfi_startproc; .cfi_personality 3, a; .cfi_lsda 3, b; nop; .cfi_endproc\n"
        + code("a") + code("b") + code("c") + code("d")
        + code("e", ".cfi_startproc; .cfi_personality 3, c; .cfi_lsda 3, d; nop; .cfi_endproc"),
        "",
        "",
        "ab",
    ),
    "keep": (code("a") + code("b"), "", ".text : { KEEP(*(.text.a)) *(.text.*) }", "a"),
    "read by a script": (
        ".quad used, one\n" + code("a") + code("b") + code("c"),
        "",
        ".text : { *(.text.*) } one = a; PROVIDE(used = b); PROVIDE(idle = c);",
        "ab",
    ),
}  # fmt: skip


def words_of(shop, name):
    source, options, script, _ = CASES[name]
    words = ["--gc-sections", shop.object("a", START + source), *options.split()]
    if script:
        Path("script").write_text(f"ENTRY(_start) SECTIONS {{ {script} }}")
        words += ["-T", "script"]
    return words


def survivors(elf):
    return "".join(sorted(s.name for s in elf.symbols if len(s.name) == 1 and s.name.islower()))


@pytest.mark.parametrize("name", CASES)
def test_what_survives(shop, name):
    assert survivors(shop.link(*words_of(shop, name))) == CASES[name][3]


@pytest.mark.parametrize("name", CASES)
def test_gnu_agrees(shop, name):
    gnu_ld(X86_64, *words_of(shop, name), "-o", "gnu")
    assert survivors(open_elf("gnu")) == CASES[name][3]


def test_dead_code_may_refer_to_what_is_undefined(shop):
    source = shop.object("a", START + code("a", "call missing"))
    assert "missing" in shop.failure(source)
    result = pyld(source, "--gc-sections", "--print-gc-sections")
    assert result.status == 0
    assert result.stderr == "pyld: removing unused section '.text.a' in file 'a.o'\n"


def test_debug_sections_go_with_the_last_of_their_object(shop):
    live = shop.object("a", START + '.section .debug_info,""; .ascii "live"')
    dead = shop.object("b", code("b") + '.section .debug_info,""; .ascii "dead"')
    assert shop.link("--gc-sections", live, dead).section(".debug_info").data() == b"live"


def test_a_chain_longer_than_the_stack(shop):
    chain = "".join(code(f"f{n}", f"call f{n + 1}") for n in range(3000))
    symbols = shop.symbols(
        "--gc-sections", shop.object("a", START + "call f0\n" + chain + code("f3000"))
    )
    assert symbols["f3000"].is_defined
