"""The instructions that the linker rewrites."""

import re

import pytest

from tests.support import ours

DATA = """
.section .tbss,"awT",@nobits; .balign 8; .zero 8; own: .zero 8
.data; near: .long 0
"""
LIBRARY = '.globl t; .section .tbss,"awT",@nobits; t: .zero 4'
CALL = ".word 0x6666; rex64 call __tls_get_addr@PLT"
LARGE_CALL = "movabs $__tls_get_addr@PLTOFF,%rax; add %rbx,%rax; call *%rax"


def code(linker, source, *words):
    """Without nops, and with addresses by name or left out."""
    linker.program(source + DATA, linker.library(LIBRARY), *words)
    text = ours("objdump", "-d", "-j", ".text", "--no-show-raw-insn", "out").stdout.decode()
    lines = [" ".join(line.split()) for line in re.findall(r":\t([^#\n]*)", text)]
    text = "; ".join(line for line in lines if not re.match(r"nop|xchg %ax|lea 0x0\(%esi", line))
    return re.sub(r"-?0x\w+(?=\(%(rip|e[bc]x))|0x(4|804)\w{3,5}\b|\w+ (?=<)", "", text)


@pytest.mark.parametrize(
    ("source", "mode", "expected"),
    [
        ("mov near@GOTPCREL(%rip),%r9", "-pie", "lea (%rip),%r9"),
        ("mov near@GOTPCREL(%rip),%r9", "--no-relax", "mov (%rip),%r9"),
        ("mov near@GOTPCREL+4(%rip),%eax", "-pie", "mov (%rip),%eax"),
        ("cmp near@GOTPCREL(%rip),%r9", "-no-pie", "cmp $,%r9"),
        ("test %rcx,near@GOTPCREL(%rip)", "-no-pie", "test $,%rcx"),
        ("call *_start@GOTPCREL(%rip)", "-pie", "addr32 call <_start>"),
        ("jmp *_start@GOTPCREL(%rip)", "-pie", "jmp <_start>"),
        ("mov own@gottpoff(%rip),%r12", "-pie", "mov $0xfffffffffffffff8,%r12"),
        ("add own@gottpoff(%rip),%rsp", "-pie", "add $0xfffffffffffffff8,%rsp"),
        (
            f"data16 lea own@tlsgd(%rip),%rdi; {CALL}",
            "-pie",
            "mov %fs:0x0,%rax; lea -0x8(%rax),%rax",
        ),
        (f"data16 lea t@tlsgd(%rip),%rdi; {CALL}", "-pie", "mov %fs:0x0,%rax; add (%rip),%rax"),
        (
            f"lea own@tlsgd(%rip),%rdi; {LARGE_CALL}",
            "-pie",
            "mov %fs:0x0,%rax; lea -0x8(%rax),%rax",
        ),
        (f"lea own@tlsld(%rip),%rdi; {LARGE_CALL}", "-pie", "mov %fs:0x0,%rax"),
        (
            "lea own@tlsld(%rip),%rdi; call *__tls_get_addr@GOTPCREL(%rip); incl own@dtpoff(%rax)",
            "-pie",
            "mov %fs:0x0,%rax; incl -0x8(%rax)",
        ),
        (
            "lea _TLS_MODULE_BASE_@tlsdesc(%rip),%rax; call *_TLS_MODULE_BASE_@tlscall(%rax)",
            "-pie",
            "mov $0x0,%rax",
        ),
    ],
)
def test_x86_64(own_amd64, source, mode, expected):
    assert code(own_amd64, source, mode) == expected


@pytest.mark.parametrize(
    ("source", "mode", "expected"),
    [
        ("mov near@GOT(%ecx),%edx", "-pie", "lea (%ecx),%edx"),
        ("mov near@GOT(%ecx),%edx", "-no-pie", "mov $,%edx"),
        ("sub near@GOT,%edx", "-no-pie", "sub $,%edx"),
        ("call *_start@GOT(%ecx)", "-pie", "addr16 call <_start>"),
        ("mov own@indntpoff,%eax", "-no-pie", "mov $0xfffffff8,%eax"),
        ("add own@gotntpoff(%ebx),%edx", "-pie", "add $0xfffffff8,%edx"),
        ("sub own@gottpoff(%ebx),%edx", "-pie", "sub $0x8,%edx"),
        (
            "lea own@tlsgd(,%ebx,1),%eax; call ___tls_get_addr@PLT",
            "-pie",
            "mov %gs:0x0,%eax; lea -0x8(%eax),%eax",
        ),
        (
            "lea t@tlsgd(%ecx),%eax; call *___tls_get_addr@GOT(%ecx)",
            "-pie",
            "mov %gs:0x0,%eax; add (%ecx),%eax",
        ),
        ("lea own@tlsldm(%ebx),%eax; call ___tls_get_addr@PLT", "-pie", "mov %gs:0x0,%eax"),
        ("lea t@tlsdesc(%ebx),%eax; call *t@tlscall(%eax)", "-pie", "mov (%ebx),%eax"),
        (
            "lea i@GOTOFF(%ebx),%eax; .type i,@gnu_indirect_function; i: ret",
            "-pie",
            "mov (%ebx),%eax; ret",
        ),
    ],
)
def test_i386(own_i386, source, mode, expected):
    assert code(own_i386, source, mode) == expected


@pytest.mark.parametrize("mode", ["-pie", "-no-pie"])
def test_what_lies_far_away_keeps_its_entry(own_amd64, mode):
    source = (
        'mov far@GOTPCREL(%rip),%rax; mov near@GOTPCREL(%rip),%rcx; .section .far,"aw"; far: ret'
    )
    found = code(own_amd64, source, mode, "--section-start=.far=0x200000000")
    assert found == "mov (%rip),%rax; lea (%rip),%rcx"
    assert own_amd64.relocations() == (["RELATIVE"] if mode == "-pie" else [])


def test_an_unknown_tls_sequence_is_refused(amd64):
    amd64.refuses("lea own@tlsld(%rip),%rsi" + DATA, saying="not the psABI's sequence")


def test_i386_needs_a_base_register_in_a_library(i386):
    i386.refuses("mov x@GOT,%eax", "-shared", saying="must reach the GOT by a base register")


def note(*properties):
    body = "".join(f".long {type}, 4, {value}, 0\n" for type, value in properties)
    head = f'.long 4, {16 * len(properties)}, 5; .asciz "GNU"'
    return f'.section .note.gnu.property,"a",@note; .balign 8; {head}\n{body}' if body else ""


FEATURES, NEEDED, USED = 0xC0000002, 0xC0008002, 0xC0010002


@pytest.mark.parametrize(
    ("first", "second", "words", "expected"),
    [
        ([(FEATURES, 3)], [(FEATURES, 2)], "", "x86 feature: SHSTK"),
        ([(FEATURES, 3)], [], "", ""),
        ([(FEATURES, 3)], [], "-z ibt", "x86 feature: IBT"),
        (
            [(NEEDED, 1), (USED, 1)],
            [],
            "-z x86-64-v2",
            "x86 ISA needed: x86-64-baseline, x86-64-v2",
        ),
        ([(USED, 1)], [(USED, 2)], "", "x86 ISA used: x86-64-baseline, x86-64-v2"),
    ],
)
def test_properties_merge(amd64, first, second, words, expected):
    amd64.program("ret\n" + note(*first), amd64.object("b", note(*second)), *words.split())
    text = ours("readelf", "-nW", "out").stdout.decode()
    assert text.partition("Properties: ")[2].strip() == expected


def test_a_damaged_property_is_refused(own_amd64):
    source = note((FEATURES, 3)).replace(", 4, 3,", ", 400, 3,")
    own_amd64.refuses(source, saying="GNU property 0xc0000002 has a size of 400")


def test_objects_without_protection_can_be_reported(amd64):
    amd64.refuses(note((FEATURES, 1)), "-z", "cet-report=error", saying="out.o: missing SHSTK")
