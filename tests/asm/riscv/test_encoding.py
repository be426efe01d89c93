"""Statements and their bytes. The values are GNU as's."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.arch.riscv.tables import InstructionSet
from binutils.asm.riscv.extensions import parse_extensions
from tests.arch.riscv.gnu import EVERYTHING
from tests.asm.riscv.differential import EDITION, run_ours
from tests.asm.riscv.statements import all_spellings, fitting_operands, statement

# ISA, source, and the instructions in hexadecimal.
CASES = """
rv32g | addi sp,sp,-32
    = fe010113
rv32g | li a5,2035712
    = 001f17b7
rv32gc | li a0,0xffffffff; li a0,-1; li a0,0x12345; li sp,4096
    = fff00513 557d 6549 34550513 00001137
rv64gc | li a0,0x123456789abcdef0
    = 00247537 8ad5051b 053a c4d50513 0532 5e750513 0536 ef050513
rv64gc | li a0,0x80000000; li a0,0x7ffff800; la a0,5
    = 0010051b 057e 80000537 8005051b 0050051b
rv64gc | add a0,a1,a0; add a0,zero,a1; add a0,a1,zero; and a0,a1,a0
    = 952e 852e 00058533 8d6d
rv64gc | addi a0,a0,0; add a0,a0,0; addi sp,sp,16; addi sp,sp,32; addi a0,sp,4
    = 852a 0501 0141 6105 0048
rv64gc | jr a0; jr a0,0; jalr a0,4; jalr a0,a1,4; jalr (a0); ret
    = 8502 00050067 004500e7 00458567 000500e7 8082
rv64gc | lw a0,(a0); lw a0,(4)(a0); sd ra,8(sp); fld fa0,8(a0); lr.w a0,0(a0)
    = 4108 4148 e406 2508 1005252f
rv64gc | sext.b a0,a0; zext.h a0,a1; zext.w a0,a0; sext.w a0,a0
    = 1562 9561 03059513 9141 1502 9101 2501
rv64gc_zba_zbb | sext.b a0,a0; zext.h a0,a1; zext.w a0,a0; ror a0,a0,3
    = 60451513 0805c53b 0805053b 60355513
rv32gc | 1: jal 1b; c.jal 1b; j 1b; beq a0,zero,1b; bgt a0,a1,1b
    = 000000ef 3ff5 bfed dd65 fea5cbe3
rv32gc | beqz a0,.+256; beqz a0,.+4096; beq a0,a1,.+4096; j .+2048
    = 10050063 e119 7ff0006f 00b51463 7fd0006f 0010006f
rv32gc | lui a0,%hi(0x12801); addi a0,a0,%lo(0x12801); lui a0,0xfffff
    = 00013537 80150513 757d
rv32g | call f; tail f@plt; call t0,f; jump f,t2
    = 00000097 000080e7 00000317 00030067 00000317 000302e7 00000397 00038067
rv32g | csrr a0,mstatus; csrw 0x300,5; csrrs a0,mbadaddr,a1; fsrmi 1; fence rw,w
    = 30002573 3002d073 3435a573 0020d073 0310000f
rv32g | fadd.s f0,ft1,fa0; fadd.s f0,f1,f10,rtz; fgt.d a0,f1,f2; fneg.s f1,f2
    = 00a0f053 00a09053 a2111553 202110d3
rv32i_zdinx | fadd.d a0,a2,a4; fmv.s a0,a1
    = 02e67553 20b58553
rv64gv | vsetvli a0,a1,e16,mf2,ta; vle8.v v1,(a0),v0.t; vmslt.vi v1,v2,16
    = 04f5f557 00050087 7627b0d7
rv64gv | vmsltu.vi v1,v2,0; vmsge.vx v1,v2,a0; vmsge.vx v0,v2,a0,v0.t,v3
    = 662100d7 6e2540d7 7610a0d7 6c2541d7 6201a057
rv64gc | .insn r OP,0,1,a0,a1,a2; .insn i 3,2,fa0,4(a1); .insn ci C1,0,a0,-4; .insn 0x13
    = 02c58533 0045a503 1571 00000013
rv64i_xtheadmempair | th.ldd a0,a1,(a2),1,4
    = fab6450b
"""


def words(code):
    found = []
    while code:
        length = 4 if code[0] & 3 == 3 else 2
        found.append(code[:length][::-1].hex())
        code = code[length:]
    return found


@pytest.mark.parametrize("case", CASES.replace("\n    =", " |").strip().splitlines())
def test_known_bytes(case):
    isa, source, expected = map(str.strip, case.split("|"))
    text = binutils.open_elf(binutils.assemble(source, isa)).sections[1]
    assert words(text.data()) == expected.split()


def test_upper_case():
    source = "ADD A0, A0, T1\nLW S1, 4(SP)\nCSRR A0, MSTATUS\nFADD.S FA0, F1, F2, RTZ\nFENCE RW, W"
    assert binutils.assemble(source, "rv32gc") == binutils.assemble(source.lower(), "rv32gc")


def test_a_name_in_upper_case_stops_being_a_register_when_it_gets_a_value():
    code = binutils.assemble_bytes("add a0, a0, S1\nS1 = 4\nadd a0, a0, S1", "rv32i")
    assert words(code) == ["00950533", "00450513"]


def test_options_change_the_meaning_of_a_repeated_line():
    source = "nop\n.option push\n.option rvc\nnop\n.option pop\nnop"
    assert words(binutils.assemble_bytes(source, "rv32i")) == ["00000013", "0001", "00000013"]


def run(code, bits):
    """What straight code of `li` leaves in a0."""
    value = 0
    for instruction in binutils.disassemble_bytes(code, f"riscv:rv{bits}"):
        name, number = instruction.mnemonic, instruction.operands[-1].value
        if name == "sll":
            value <<= number
        else:
            is_first = name in ("li", "lui") or "zero" in instruction.text
            value = (0 if is_first else value) + (number << 12 if name == "lui" else number)
        if name in ("lui", "addw"):
            value = (value + 2**31) % 2**32 - 2**31
    return value % 2**bits


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([32, 64]), st.integers(0, 2**64 - 1), st.integers(0, 63))
def test_li_loads_its_number(bits, number, shift):
    number = (number << shift) % 2**bits
    assert run(binutils.assemble_bytes(f"li a0, {number}", f"rv{bits}ic"), bits) == number


@pytest.mark.parametrize("base", ["rv32", "rv64"])
def test_every_spelling_gives_instructions_that_decode(base):
    rng, isa = random.Random(0), base + EVERYTHING
    extensions = parse_extensions(isa, EDITION).names
    lines = [
        statement(name, fitting_operands(name, spelling.form, extensions, rng))
        for name, spelling in all_spellings()
        if spelling.is_offered(extensions) and not name.startswith(".insn")
    ]
    refused = run_ours(isa, lines)[1]
    # Random operands miss some constraints, such as RV32's shorter shifts.
    assert len(refused) < 40
    data = run_ours(isa, [line for line in lines if line not in refused])[0]
    found = words(binutils.open_elf(data).sections[1].data())
    known = InstructionSet(extensions, True)
    assert len(found) > 1000
    assert [word for word in found if known.find(int(word, 16)) is None] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["add", "lw", "jalr", "li", "csrw", "vsetvli", "call", ".insn i", ".option"]),
    st.lists(st.sampled_from([*'(),,%-4 "', "a0", "%lo", "x", "e8", "@plt", "arch", "+c"])),
)
def test_any_operands_are_taken_or_refused(mnemonic, pieces):
    try:
        data = binutils.assemble(f"{mnemonic} {''.join(pieces)}", "rv64gcv")
    except binutils.AssemblyError as failure:
        assert failure.errors[0].line == 1
    else:
        assert data.startswith(b"\x7fELF")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("call f", "00000097 100080e7"),
        ("la a0, f", "00000517 10050513"),
        ("sw a0, f, t0", "00000297 10a2a023"),
        ("lui a0, %hi(f); lw a0, %lo(f)(a0)", "00001537 10052503"),
        ("j 0x1004; beqz a0, f; bnez a0, 0x3000", "a011 cd7d c119 7fb0106f"),
        ("nop; .align 3; x: .word x", "0001 0001 00000013 1008 0000"),
    ],
)
def test_bytes_at_an_address(source, expected):
    code = binutils.assemble_bytes(source, "rv32gc", 0x1000, symbols={"f": 0x1100})
    assert words(code) == expected.split()
