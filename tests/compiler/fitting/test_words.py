import operator
import random

import pytest

from tests.compiler.fitting.support import MACHINES, assert_passes, literal
from tests.compiler.support import X86_64


def quotient(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "%": lambda left, right: left - right * quotient(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def signed(number, width):
    return number - (number >> width - 1 << width)


def pair_program(machine, tables, body):
    base = "__int128" if machine is X86_64 else "long long"
    return f"typedef {base} S; typedef unsigned {base} U;\n{tables}\nint main(void) {{\n{body}\n}}"


def table(name, rows, width):
    texts = ["{" + ", ".join(literal(each, width) for each in row) + "}" for row in rows]
    return f"static U {name}[][{len(rows[0])}] = {{{', '.join(texts)}}};"


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_arithmetic_on_pairs(machine, tmp_path):
    width = 128 if machine is X86_64 else 64
    half, choose = width // 2, random.Random(1).choice
    words = [0, 1, 2**half - 1, 2 ** (half - 1), 2 ** (half - 1) - 1, 0x9E3779B9]
    rows = []
    for _ in range(16):
        high = choose(words)
        left, right = high << half | choose(words), choose([high, *words]) << half | choose(words)
        right = right or 3
        row = [left, right]
        for apply in OPERATORS.values():
            row += [apply(left, right), apply(signed(left, width), signed(right, width))]
        rows.append([*row, -left])
    body = "for (U (*t)[31] = rows; t < rows + 16; t++) { U a = t[0][0], b = t[0][1], *r = *t;\n"
    for number, sign in enumerate(OPERATORS, 1):
        body += f"CHECK((a {sign} b) == r[{2 * number}]);"
        body += f"CHECK(((S)a {sign} (S)b) == (S)r[{2 * number + 1}]);\n"
    body += "CHECK(-a == r[30]); }"
    assert_passes(machine, tmp_path, pair_program(machine, table("rows", rows, width), body), "-w")


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_shifts_and_bit_counts(machine, tmp_path):
    width = 128 if machine is X86_64 else 64
    number = 0x9E3779B97F4A7C15F39CC0605CEDC835 >> 128 - width
    counts = [0, 1, width // 2 - 1, width // 2, width // 2 + 1, width - 1]
    rows = [[n, number << n, number >> n, signed(number, width) >> n] for n in counts]
    body = f"U a = {literal(number, width)}, *r;\n"
    for index, count in enumerate(counts):
        for n in (count, "(int)r[0]"):
            body += f"r = rows[{index}]; CHECK(a << {n} == r[1]); CHECK(a >> {n} == r[2]);"
            body += f"CHECK((S)a >> {n} == (S)r[3]);\n"
    body += """
    for (int n = 0; n < 63; n++) {
        unsigned long long bits = 3ull << n;
        CHECK(__builtin_clzll(bits) == 62 - n && __builtin_ctzll(bits) == n);
        CHECK(__builtin_popcountll(bits ^ -1) == 62);
    }
    unsigned long long bytes = 0x0102030405060708;
    CHECK(__builtin_bswap64(bytes) == 0x0807060504030201 && __builtin_bswap32(bytes) == 0x08070605);
    CHECK(__builtin_popcount(bytes) == 8 && __builtin_clz(bytes) == 5 && __builtin_ctz(bytes) == 3);
    signed char small = -3;
    CHECK((S)small == -3 && (U)(unsigned)small == 0xfffffffd && (short)(S)small == -3);
    """
    assert_passes(machine, tmp_path, pair_program(machine, table("rows", rows, width), body))
