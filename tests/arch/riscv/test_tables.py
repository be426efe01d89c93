"""The tables are consistent, and serve for encoding as well as for decoding."""

import random
from collections import defaultdict
from itertools import combinations

import pytest

from binutils.arch.riscv.isa import parse_isa
from binutils.arch.riscv.operands import field_named
from binutils.arch.riscv.tables import InstructionSet, all_forms, satisfies
from tests.arch.riscv.gnu import EVERYTHING

FORMS = list(all_forms())
# Forms that take over some encodings of a more general one.
SPECIAL_CASES = {
    *("c.unimp", "c.addi16sp", "c.srli64", "c.srai64", "c.slli64", "c.jr", "c.jalr", "c.ebreak"),
    *("unimp", "pause", "prefetch.i", "prefetch.r", "prefetch.w", "zext.h"),
}
each_width = pytest.mark.parametrize("base", ["rv32", "rv64"])


def available(base):
    extensions = parse_isa(base + EVERYTHING) | {base}
    return extensions, [form for form in FORMS if satisfies(extensions, form.needs)]


def test_operands_leave_the_fixed_bits_alone():
    assert [form for form in FORMS if form.match & ~form.mask] == []
    assert all((form.match & 3 == 3) == (form.length == 4) for form in FORMS)


@each_width
def test_only_special_cases_overlap(base):
    by_opcode = defaultdict(list)
    for form in available(base)[1]:
        if not form.is_alias:
            by_opcode[form.match & (0x7F if form.length == 4 else 3)].append(form)
    overlaps = [
        (one, other)
        for forms in by_opcode.values()
        for one, other in combinations(forms, 2)
        if not (one.match ^ other.match) & one.mask & other.mask
        and one.mnemonic != other.mnemonic
        and SPECIAL_CASES.isdisjoint((one.mnemonic, other.mnemonic))
    ]
    assert overlaps == []


def random_operands(form, rng):
    chosen = {
        field: rng.randrange(field.lowest, field.highest + 1, field.step)
        for field in (slot.field for slot in form.slots)
    }
    return [chosen[slot.field] for slot in form.slots]


@each_width
def test_every_form_encodes_and_no_earlier_line_hides_it(base):
    extensions, forms = available(base)
    sets = {aliases: InstructionSet(extensions, aliases) for aliases in (False, True)}
    rng = random.Random(1)

    def comes_back(form):
        values = random_operands(form, rng)
        word = form.encode(values)
        assert [slot.field.extract(word) for slot in form.slots] == values
        found = sets[form.is_alias].find(word)
        return found and (found.mnemonic, found.mask) == (form.mnemonic, form.mask)

    assert [form for form in forms if not any(comes_back(form) for _ in range(200))] == []


def test_known_encoding_and_ranges():
    addi = next(form for form in FORMS if form.mnemonic == "addi" and form.length == 4)
    assert addi.encode([2, 2, -32]) == 0xFE010113
    near = field_named("near")
    assert (near.lowest, near.highest, near.step) == (-4096, 4094, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rv32imc", "i m c zmmul zicsr zifencei"),
        ("rv64i2p1_d2p2_zba1p0", "i d f zicsr zba"),
        ("rv32e1p9_zve32x1p0_zvl32b1p0", "e i zve32x zvl32b"),
        ("x86", ""),
    ],
)
def test_isa_strings(text, expected):
    assert parse_isa(text) == set(expected.split())
