"""The machine-independent language gives GNU's object files, byte for byte."""

import json

import pytest

import binutils
from tests.asm.compare import TARGETS, assert_same
from tests.asm.language_cases import RECORDED, digest, read_cases

CASES = read_cases()
DIGESTS = json.loads(RECORDED.read_text())


def assemble(target, source):
    return binutils.assemble(source, target, options=TARGETS[target][1])


@pytest.mark.parametrize("name", CASES)
def test_the_object_is_the_recorded_one(name):
    assert digest(assemble(*CASES[name])) == DIGESTS[name]


@pytest.mark.parametrize("name", CASES)
def test_the_object_equals_gnus(name):
    assert_same(*CASES[name])


@pytest.mark.parametrize("name", [name for name in CASES if name.endswith("x86_64")])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_text_as_other_systems_save_it(name, line_end):
    target, source = CASES[name]
    saved = ("\ufeff" + source.rstrip("\n").replace("\n", line_end)).encode()
    assert digest(assemble(target, saved)) == DIGESTS[name]


def test_bytes_that_are_not_utf8_pass_through():
    source = b'# caf\xe9\n.ascii "\xe9\xff" /* \x80 */\n.byte \'\xe9'
    assert binutils.assemble_bytes(source) == b"\xe9\xff\xe9"


def test_dollar_labels_last_until_an_ordinary_label():
    source = "1$: .byte 1$, 2$; 2$: next: .byte 1$; 1$: .byte 1$"
    assert binutils.assemble_bytes(source) == bytes([0, 2, 3, 3])


def test_a_cached_line_follows_a_symbol_that_becomes_a_constant():
    source = "push $n\nn = 1\npush $n\nn = 2\npush $n\nn = 300\npush $n"
    assert binutils.assemble_bytes(source).hex(" ") == "68 01 00 00 00 6a 01 6a 02 68 2c 01 00 00"


def test_more_sections_than_a_header_can_count():
    count = 65_300
    source = "".join(f".section s{n}\n" for n in range(count)) + "last: .long last"
    elf = binutils.open_elf(binutils.assemble(source))
    assert elf.symbols[-1].section.name == f"s{count - 1}"
    assert not elf.warnings
