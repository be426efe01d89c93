"""Instructions as objects: operands, flow and target."""

import random

import pytest

from binutils.arch.instruction import Address, Immediate, Keyword, Memory, Register
from binutils.arch.x86.tables import all_forms
from tests.arch.x86.gnu import MACHINES, decoder_for
from tests.arch.x86.samples import encode


def instruction(code, *options):
    raw = bytes.fromhex(code)
    return decoder_for(MACHINES[64], options).instruction(raw, 0, len(raw), 0x1000)


def test_operands_follow_the_order_of_the_syntax():
    memory = Memory("rax", "rcx", 4, -8, "fs", 8)
    assert instruction("64 48 8b 54 88 f8").operands == (memory, Register("rdx"))
    assert instruction("64 48 8b 54 88 f8", "intel").operands == (Register("rdx"), memory)


def test_prefixes_and_suffix():
    found = instruction("f0 48 83 00 ff")
    assert (found.prefixes, found.mnemonic) == (("lock",), "addq")
    assert found.operands == (Immediate(2**64 - 1), Memory("rax", size=8))


def test_evex_decorations_are_keywords():
    zmm = Register("zmm0")
    masked = (zmm, Keyword("{k1}"), Keyword("{z}"))
    assert instruction("62 f1 7c b9 58 c0").operands == (Keyword("{rd-sae}"), zmm, zmm, *masked)
    broadcast = (Memory("rax", displacement=4, size=4), Keyword("{1to16}"))
    assert instruction("62 f1 7c 58 58 40 01", "intel").operands == (zmm, zmm, *broadcast)


def test_a_branch_names_its_address():
    assert instruction("74 10").operands == (Address(0x1012),)


@pytest.mark.parametrize(
    ("code", "flow", "target"),
    [
        ("74 10", "branch", 0x1012),
        ("e9 00 00 00 00", "jump", 0x1005),
        ("ff 15 10 00 00 00", "call", 0x1016),
        ("ff e0", "jump", None),
        ("48 8d 05 00 00 00 00", "next", 0x1007),
        ("c3", "return", None),
        ("0f 0b", "stop", None),
        ("b8 ad 0b 00 00", "next", None),
        ("06", "data", None),
        ("0f c7 c8", "data", None),
        ("48", "data", None),
    ],
)
def test_flow_and_target(code, flow, target):
    found = instruction(code)
    assert (found.flow, found.target) == (flow, target)


def test_registers_are_those_of_the_text():
    rng = random.Random(1)
    decoder = decoder_for(MACHINES[64], ["intel"])
    for form in all_forms():
        code = encode(form, rng, 0.2)
        found = decoder.instruction(code, 0, len(code), 0)
        rest = found.text.partition(found.mnemonic)[2]
        for operand in found.operands:
            if isinstance(operand, Register):
                _, name, rest = rest.partition(operand.name)
                assert name, found
