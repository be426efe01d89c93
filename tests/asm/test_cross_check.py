"""`--cross-check`: it must agree with right bytes, and above all refuse wrong ones."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.asm import contents
from binutils.asm.cross_check import keystone_check, riscv, x86
from binutils.asm.cross_check.sample import Disagreement, Sample, Unchecked, plain_number
from tests.support import ours, require_module

# The text, GNU's bytes for it, and the bytes of something that is nearly the same.
ATT = [
    ("addl $255, %eax", "05ff000000", "83c0ff"),
    ("addl $1, (%rax)", "830001", "66830001"),
    ("movq %rax, %rbx", "4889c3", "4889d8"),
    ("movl 8(%rax,%rcx,4), %edx", "8b548808", "8b548809"),
    ("movl 8(%rax,%rcx,4), %edx", "8b548808", "8b544808"),
    ("movl 8(%rax,%rcx,4), %edx", "8b548808", "8b548108"),
    ("movl %fs:8(%rax), %edx", "648b5008", "658b5008"),
    ("movl (%rax), %edx", "8b10", "648b10"),
    ("movzbl (%rax), %eax", "0fb600", "0fb700"),
    ("movsbl %al, %eax", "0fbec0", "0fb6c0"),
    ("setnae %al", "0f92c0", "0f93c0"),
    ("sall %eax", "d1e0", "d3e0"),
    ("lock incl (%rax)", "f0ff00", "ff00"),
    ("rep stosb", "f3aa", "f3ab"),
    ("rep bsfl %eax, %ebx", "f30fbcd8", "0fbcd8"),
    ("ret", "c3", "66c3"),
    ("ret", "c3", "c390"),
    ("flds (%rax)", "d900", "dd00"),
    ("fsubp %st, %st(1)", "dee1", "dee9"),
    ("fstsw %ax", "9bdfe0", "dfe0"),
    ("cmpltps %xmm1, %xmm0", "0fc2c101", "0fc2c102"),
    ("vaddps %ymm2, %ymm1, %ymm0", "c5f458c2", "c5f058c2"),
    ("vaddps %zmm2, %zmm1, %zmm0{%k1}{z}", "62f174c958c2", "62f1744958c2"),
    ("vaddps {rd-sae}, %zmm2, %zmm1, %zmm0", "62f1743858c2", "62f1741858c2"),
    ("vaddps 4(%rax){1to16}, %zmm1, %zmm0", "62f17458584001", "62f17458584004"),
]
INTEL = [
    ("MOV AX, 1", "b80100", "66b801000000"),
    ("add byte ptr 4[bx+si], -1", "804004ff", "834004ff"),
    ("paddb xmm0, [bp+di]", "660ffc03", "0ffc03"),
    ("cbw", "98", "6698"),
]
RISCV = [
    ("addi sp, sp, -32", "0111", "4111"),
    ("mv a0, a1", "2e85", "aa85"),
    ("add a0, a1, a0", "2e95", "0d8d"),
    ("sw a0, 8(sp)", "2ac4", "2ac2"),
    ("li a5, 2035712", "b7171f00", "b7271f00"),
    ("li a0, 0x12345678", "375534121b058567", "375534121b059567"),
    ("sgt a0, a1, a2", "3325b600", "33a5c500"),
    ("csrr a0, mstatus", "73250030", "73251030"),
    ("fadd.s fa0, fa1, fa2, rtz", "5395c500", "53f5c500"),
    ("amoadd.w.aq a0, a1, (a2)", "2f25b604", "2f25b602"),
    ("zext.w a0, a1", "139505020191", "139505020195"),
    ("ret", "8280", "8290"),
]
CASES = [
    *((x86, 64, "att", *case) for case in ATT),
    *((x86, 16, "intel", *case) for case in INTEL),
    *((riscv, 64, "riscv", *case) for case in RISCV),
]


@pytest.mark.parametrize(("judge", "bits", "syntax", "text", "right", "wrong"), CASES)
def test_capstone_tells_right_bytes_from_wrong(judge, bits, syntax, text, right, wrong):
    judge.check(Sample(text, bytes.fromhex(right), bits, syntax), plain_number)
    with pytest.raises(Disagreement):
        judge.check(Sample(text, bytes.fromhex(wrong), bits, syntax), plain_number)


def test_keystone_tells_right_bytes_from_wrong():
    require_module("keystone")
    for code in "83c00a", "050a000000":  # Its own choice, and another that means the same.
        keystone_check.check(Sample("add $10, %eax", bytes.fromhex(code), 64, "att"), plain_number)
    with pytest.raises(Disagreement, match="keystone gives 83 c0 0a"):
        keystone_check.check(Sample("add $10, %eax", b"\x83\xc0\x10", 64, "att"), plain_number)


SOURCES = {
    "x86-64": "n = 3; a: mov $n*4, %eax; n = 4; add $n, %eax; 1: jz 1b; lea a(%rip), %rax; call f",
    "i386": ".intel_syntax noprefix; a: inc byte ptr [ebx+2*3]; push offset a; loop a; jmp a; ret",
    "rv64gc": "a: la a0, x; beqz a0, a; call f; lw a0, %lo(x)(a1); bltu a0, a1, 1f; .skip 5000; 1:",
}


@pytest.mark.parametrize("machine", SOURCES)
def test_symbols_and_expressions_are_followed(machine):
    result = binutils.cross_check(SOURCES[machine], machine)
    assert result.instructions == result.agreed["capstone"] == 5
    assert result.with_open_fields and not result.disagreements


def test_a_symbol_may_stand_for_a_register():
    result = binutils.cross_check(".set base, %rax; mov 8(base), base; jmp end@PLT; end:")
    assert result.agreed["capstone"] == 2 and not result.disagreements


def spoil(monkeypatch, offset, bits):
    """Make the assembler's output wrong."""
    apply_fixups = contents.apply_fixups

    def spoiled(asm, section):
        apply_fixups(asm, section)
        if section.name == ".text":
            section.contents[offset] ^= bits

    monkeypatch.setattr(contents, "apply_fixups", spoiled)


@pytest.mark.parametrize(
    ("option", "source", "offset", "bits"),
    [
        ("--64", "nop\nmov $1+2, %ebx", 2, 1),
        ("--64", "a: nop\njmp a", 2, 1),
        ("--64", "a: nop\nlea a(%rip), %rax", 4, 1),
        ("-march=rv32g", "a: nop\nbeq a0, a1, a", 5, 2),
    ],
)
def test_a_wrong_encoding_fails_the_run(tmp_path, monkeypatch, option, source, offset, bits):
    path, output = tmp_path / "a.s", tmp_path / "a.o"
    path.write_text(source)
    spoil(monkeypatch, offset, bits)
    done = ours("assembler", option, "--cross-check", path, "-o", output)
    assert done.status == 1 and not output.exists()
    assert f"a.s:2: Error: `{source.splitlines()[1]}` gave" in done.stderr
    assert b"capstone: 1 agree, 1 disagree, 0 not checked" in done.stdout


def test_the_report_says_what_was_not_checked(tmp_path):
    path, output = tmp_path / "a.s", tmp_path / "a.o"
    path.write_text("nop\nsh1add a0, a1, a2\ncall f\n")
    done = ours("assembler", "-march=rv64g_zba", "--cross-check", path, "-o", output)
    assert done.status == 0
    assert output.read_bytes() == binutils.assemble(path.read_text(), "rv64g_zba")
    assert done.stdout.decode().replace(str(path), "a.s").splitlines() == [
        "cross-check of 3 instructions",
        "capstone: 2 agree, 0 disagree, 1 not checked",
        "  1 because capstone does not know the instruction; first at a.s:2",
        "keystone: 0 agree, 0 disagree, 3 not checked",
        "  3 because keystone has no RISC-V; first at a.s:1",
        "not compared: the fields that 1 leave to the linker",
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(CASES),
    st.sampled_from(CASES),
    st.integers(0, 30),
    st.text("%$(),[]*{}:1 ", max_size=3),
)
def test_any_text_gets_a_verdict(case, other, cut, noise):
    judge, bits, syntax, text, code, _ = case
    sample = Sample(text[: cut + 1] + noise + other[3][cut:], bytes.fromhex(code), bits, syntax)
    with suppress(Disagreement, Unchecked):
        assert judge.check(sample, plain_number) is None
