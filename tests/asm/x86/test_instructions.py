"""Single instructions: recorded cases, round trips through the disassembler, and the oracles."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils import assemble_bytes
from binutils.asm.errors import AssemblyError
from tests.arch.x86.gnu import MACHINES, PADDING, decoder_for
from tests.asm.x86 import cases, differential
from tests.asm.x86.generate import assemblable_forms, form_lines
from tests.asm.x86.lines import SETUPS, by_gnu, by_pyas
from tests.support import require, require_module

FORMS = assemblable_forms()


@pytest.mark.parametrize("path", cases.FILES, ids=lambda path: path.stem)
def test_recorded_cases(path):
    setup, lines, results = cases.read(path)
    assert list(zip(lines, by_pyas(lines, setup), strict=True)) == list(
        zip(lines, results, strict=True)
    )


@pytest.mark.parametrize("path", cases.FILES, ids=lambda path: path.stem)
def test_the_records_are_gnus(path):
    require("as")
    setup, lines, results = cases.read(path)
    assert by_gnu(lines, setup) == results


@pytest.mark.parametrize("setup", SETUPS[:2], ids=lambda setup: setup.syntax)
def test_what_is_assembled_disassembles_to_an_equivalent_line(setup):
    """Equivalent, since the disassembler also reads encodings that an assembler does not choose."""
    lines = [line for _, line in form_lines(random.Random(1), setup, 1) if "." not in line]
    decoder = decoder_for(MACHINES[64], [setup.syntax])
    codes = [code for code in by_pyas(lines, setup) if code and " " not in code]
    assert len(codes) > 0.97 * len(lines) > 2000
    again = []
    for code in map(bytes.fromhex, codes):
        assert decoder.decode(code + PADDING, 0, len(code), 0) == len(code)
        again.append(decoder.text.decode().partition("#")[0].partition("(8087")[0].strip())
    pairs = zip(again, codes, by_pyas(again, setup), strict=True)
    assert [line for line, first, second in pairs if first != second and "only" not in line] == []


def test_a_sample_of_the_forms_agrees_with_gnu_and_capstone():
    require("as")
    tally, rng = differential.Tally(), random.Random(1)
    differential.check_forms(tally, rng, 1, ["capstone"], FORMS[::3])
    assert tally.failures == []
    assert tally.counts["GNU", "equal"] > 4000
    assert tally.counts["capstone", "equal"] > 3500


def test_a_sample_of_the_forms_agrees_with_keystone():
    require("as")
    require_module("keystone")
    tally = differential.Tally()
    differential.check_forms(tally, random.Random(2), 1, ["keystone"], FORMS[1::11])
    assert tally.failures == []
    assert tally.counts["keystone", "equal"] > 700


def test_mutated_lines_are_refused_as_gnu_refuses_them():
    require("as")
    tally = differential.Tally()
    differential.check_mutations(tally, random.Random(1), 1, FORMS[::5])
    assert tally.failures == []
    assert tally.counts["GNU", "both refuse"] > 3000


@given(
    base=st.sampled_from(["rax", "rsp", "rbp", "r12", "r13"]),
    index=st.sampled_from(["rcx", "rbp", "r12", "r15"]),
    scale=st.sampled_from([1, 2, 4, 8]),
    displacement=st.integers(-(2**31), 2**31 - 1) | st.integers(-130, 130).map(lambda n: 64 * n),
)
def test_both_syntaxes_give_the_address_that_is_written(base, index, scale, displacement):
    att = assemble_bytes(f"vmovups {displacement}(%{base},%{index},{scale}),%zmm1")
    intel = f"VMOVUPS zmm1, {displacement}[{base} + {scale}*{index}]"
    assert assemble_bytes(intel, syntax="intel") == att
    decoder = decoder_for(MACHINES[64])
    decoder.decode(att + PADDING, 0, len(att), 0)
    shown = hex(displacement) if displacement or base in ("rbp", "r13") else ""
    assert decoder.text.decode() == f"vmovups {shown}(%{base},%{index},{scale}),%zmm1"


_PIECES = (
    "mov movl add jmp ljmp push vaddps fld rep lock {vex} {k1} {%k1} {z} {sae} {1to4} { } ( ) [ ] ,"
    " , , : * + - $ % %rax %ax %fs %st %zmm1 rax fs st zmm1 x 1 8 0x100000000 @ @plt @tlscall"
    ' @gotoff dword ptr far offset flat short bcst . "'
)


@settings(max_examples=400)
@given(
    mnemonic=st.sampled_from(_PIECES.split()[:11]),
    pieces=st.lists(st.sampled_from(_PIECES.split()), max_size=7),
    syntax=st.sampled_from(["att", "intel"]),
    machine=st.sampled_from(["x86-64", "i386", "i8086"]),
)
def test_any_line_gives_an_instruction_or_a_message(mnemonic, pieces, syntax, machine):
    try:
        code = assemble_bytes(" ".join([mnemonic, *pieces]), machine, syntax=syntax)
    except AssemblyError as error:
        assert error.errors[0].cause
    else:
        assert len(code) <= 15
