"""The decoder's text and lengths, against what GNU objdump 2.40 printed. Needs no oracle."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.diagnostics import UsageError
from tests.arch.x86.gnu import MACHINES, RECORDED, decode_line, decoder_for

LONG = MACHINES[64]


@pytest.mark.parametrize("syntax", ["att", "intel"])
def test_recorded_lines(syntax):
    decoders = {str(bits): decoder_for(machine, [syntax]) for bits, machine in MACHINES.items()}
    rows = [line.split("\t") for line in RECORDED.read_text().splitlines()]
    assert len(rows) > 3000
    for bits, address, raw, after, att, intel in rows:
        found = decode_line(decoders[bits], bytes.fromhex(raw + after), 0, int(address, 16))
        assert found == (len(raw) // 2, att if syntax == "att" else intel), raw


@pytest.mark.parametrize(
    ("code", "length", "text"),
    [
        ("66 66 2e 0f 1f 84 00 00 00 00 00", 11, "data16 cs nopw 0x0(%rax,%rax,1)"),
        ("66 66 48 e8 00 00 00 00", 8, "data16 data16 rex.W call 0x8"),
        ("3e ff e0", 3, "notrack jmp *%rax"),
        ("f2 f0 01 00", 4, "xacquire lock add %eax,(%rax)"),
        ("f3 c3", 2, "repz ret"),
        ("48 66 90", 1, "rex.W"),
        ("9b db e3", 3, "finit"),
        ("9b 90", 1, "fwait"),
        ("66" * 15 + "90", 14, " ".join(["data16"] * 14)),
        ("0f 04", 2, "(bad)"),
        ("8b", 1, ".byte 0x8b"),
        ("48 8b", 1, "rex.W"),
        ("e8 00 00", 1, ".byte 0xe8"),
        ("62 f1 7c 18 58 c0", 6, "vaddps {rn-sae},%zmm0,%zmm0,%zmm0"),
        ("62 f1 7c 89 58 40 01", 7, "vaddps 0x10(%rax),%xmm0,%xmm0{%k1}{z}"),
        ("62 f1 7c 58 58 40 01", 7, "vaddps 0x4(%rax){1to16},%zmm0,%zmm0"),
    ],
)
def test_prefixes_faults_and_decorations(code, length, text):
    assert decode_line(decoder_for(LONG), bytes.fromhex(code)) == (length, text)


@pytest.mark.parametrize(
    ("machine", "options", "code", "text"),
    [
        ("i386:intel", [], "8b 00", "mov    eax,DWORD PTR [eax]"),
        ("i386:intel", ["att"], "8b 00", "mov    (%eax),%eax"),
        ("i386:x64-32", [], "8b 00", "mov    (%rax),%eax"),
        ("iamcu", [], "40", "inc    %eax"),
        ("i386", ["i8086"], "8b 00", "mov    (%bx,%si),%ax"),
        ("i386", ["addr16"], "8b 00", "mov    (%bx,%si),%eax"),
        ("i386", ["data16"], "8b 00", "mov    (%eax),%ax"),
        (LONG, ["suffix"], "8b c1", "movl.s %ecx,%eax"),
        (LONG, ["intel64"], "66 e8 00 00 00 00", "data16 call 0x6"),
        (LONG, ["amd64"], "66 e8 00 00 00 00", "callw  0x4"),
    ],
)
def test_machines_and_options(machine, options, code, text):
    assert decode_line(decoder_for(machine, options), bytes.fromhex(code))[1] == text


def test_unknown_option_or_machine_is_named():
    with pytest.raises(UsageError, match="no-aliases"):
        decoder_for(LONG, ["intel", "no-aliases"])
    with pytest.raises(UsageError, match="i486"):
        decoder_for("i486")


@pytest.mark.parametrize(
    ("machine", "code", "address", "text", "target"),
    [
        (LONG, "e8 10 00 00 00", 0xFFFFFFFF81000000, b"call   ", 0xFFFFFFFF81000015),
        (LONG, "eb 10", 0xFFFFFFFFFFFFFFF0, b"jmp    ", 2),
        (LONG, "48 8d 05 f0 ff ff ff", 0, b"lea    -0x10(%rip),%rax        # ", 2**64 - 9),
        ("i386", "eb f0", 0, b"jmp    ", 0xFFFFFFF2),
        ("i8086", "e9 10 00", 0x1FFF0, b"jmp    ", 0x10003),
    ],
)
def test_text_stops_at_the_target(machine, code, address, text, target):
    decoder = decoder_for(machine)
    raw = bytes.fromhex(code)
    decoder.decode(raw, 0, len(raw), address)
    assert (decoder.text, decoder.has_target, decoder.target) == (text, True, target)


_STARTS = ["", "0f", "0f38", "660f3a", "c4e2", "c5", "62f1", "62f2", "62f5", "8fe8", "9b", "f3480f"]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(
    machine=st.sampled_from(list(MACHINES.values())),
    options=st.lists(st.sampled_from(["intel", "suffix", "intel64", "addr32", "data16"])),
    start=st.sampled_from(_STARTS),
    rest=st.binary(min_size=1, max_size=16),
    beyond=st.binary(min_size=50, max_size=50),
    address=st.integers(0, 2**64 - 1),
)
def test_any_bytes(machine, options, start, rest, beyond, address):
    code = bytes.fromhex(start) + rest
    decoder = decoder_for(machine, options)
    length, text = decode_line(decoder, code, 0, address)
    assert 1 <= length <= len(code)
    assert text.isascii()
    assert text.isprintable()
    # Neither the bytes past the end nor the instruction before make a difference.
    decoder.decode(beyond, 0, len(beyond), 0)
    assert decoder.decode(b"\x90" + code + beyond, 1, 1 + len(code), address) == length
    assert text.startswith(decoder.text.decode())
    instruction = decoder.instruction(code + beyond, 0, len(code), address)
    assert (instruction.raw, instruction.text) == (code[:length], text)
    assert text.startswith(" ".join([*instruction.prefixes, instruction.mnemonic]))
    assert instruction.target is None or 0 <= instruction.target < 2**64
