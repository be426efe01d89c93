"""The RISC-V decoder without an oracle. The texts are GNU objdump 2.40's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Address, Immediate, Keyword, Memory, Register
from binutils.arch.riscv.decode import make_decoder
from binutils.arch.riscv.isa import parse_isa
from binutils.diagnostics import UsageError


def decode(words, machine="riscv:rv64", options=(), address=0):
    """The last instruction of some hexadecimal words."""
    decoder = make_decoder(DecoderSetup(machine, options=options))
    for word in words.split():
        code = bytes.fromhex(word)[::-1]
        found = decoder.instruction(code, 0, len(code), address)
        address += len(code)
    return found


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("fe010113", "add\tsp,sp,-32"),
        ("8082", "ret"),
        ("0330000f", "fence\trw,rw"),
        ("18002573", "csrr\ta0,satp"),
        ("d2250553", "fcvt.d.l\tfa0,a0,rne"),
        ("80000537 ffc52503", "lw\ta0,-4(a0) # 0xffffffff7ffffffc"),
        ("80000537 ffc5059b", "addw\ta1,a0,-4 # 0x7ffffffc"),
        ("80000537 ffc52503 ffc52503", "lw\ta0,-4(a0)"),
        ("20b52533", ".4byte\t0x20b52533"),
        ("12345678001f", ".byte\t0x1f, 0x00, 0x78, 0x56, 0x34, 0x12"),
    ],
)
def test_text(words, text):
    assert decode(words).text == text


def test_options_and_widths():
    assert decode("8082", options=("no-aliases", "numeric")).text == "c.jr\tx1"
    assert decode("18002573", options=("priv-spec=1.9.1",)).text == "csrr\ta0,sptbr"
    assert decode("2001", "riscv:rv32", address=4).text == "jal\t0x4"


@pytest.mark.parametrize("word", ["intel", "priv-spec=2"])
def test_unknown_option_is_named(word):
    with pytest.raises(UsageError, match=word):
        decode("8082", options=(word,))


def test_targets_wrap_around():
    assert decode("f01ff06f", "riscv:rv32", address=8).target == 0xFFFFFF08
    assert decode("0200006f", address=2**64 - 4).target == 28
    assert decode("00001517 00853583", address=2**64 - 0x2000).target == 2**64 - 0x1000 + 8


@pytest.mark.parametrize(
    ("word", "operands", "flow"),
    [
        ("00853583", (Register("a1"), Memory("a0", displacement=8, size=8)), "next"),
        ("1005252f", (Register("a0"), Memory("a0", size=4)), "next"),
        ("757d", (Register("a0"), Immediate(0xFFFFF)), "next"),
        ("0330000f", (Keyword("rw"), Keyword("rw")), "next"),
        ("c111", (Register("a0"), Address(4)), "branch"),
        ("008000ef", (Address(8),), "call"),
        ("0080006f", (Address(8),), "jump"),
        ("00008067", (), "return"),
        ("9002", (), "stop"),
        ("8000", (), "data"),
    ],
)
def test_structure(word, operands, flow):
    found = decode(word)
    assert (found.operands, found.flow) == (operands, flow)
    assert decode(word, options=("no-aliases",)).flow == flow


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("rv3264imafdcpzsx_01é²", max_size=20))
def test_any_isa_string_is_read(text):
    assert "i" in parse_isa("rv64i_" + text)
