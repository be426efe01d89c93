"""ARM unwind tables: the model, and `readelf -u` against GNU."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.arch.arm.unwind import SHT_ARM_EXIDX
from binutils.arch.arm.unwind_opcodes import decode_instructions
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.opening import open_file
from binutils.views.readelf.arm_unwind import arm_unwind_json
from tests.machines.builder import TARGETS, Builder
from tests.support import FIXTURES, assert_same_as_gnu, gnu, ours

ARM = TARGETS["arm"]
CODE, TABLE = 0x100, 0x140
R_ARM_NONE, R_ARM_PREL31 = 0, 42


def function(name, value, section=1):
    return name, {"st_value": value, "st_info": 18, "st_shndx": section}


def relative(target, here):
    return (target - here) & 0x7FFFFFFF


def program(records, inline=(), target=ARM):
    """One index entry for each record of the table, and one for each inline word."""
    builder = Builder(target, c.ET_EXEC)
    code = builder.section(".text", c.SHT_PROGBITS, bytes(64), sh_flags=6)
    words, starts = [], []
    for record in records:
        starts.append(TABLE + 4 * len(words))
        words += record
    builder.section(".ARM.extab", c.SHT_PROGBITS, builder.array(schemas.word, words), sh_flags=2)
    index = []
    for number, word in enumerate([*starts, *inline]):
        here = builder.here + 8 * number
        second = relative(word, here + 4) if number < len(starts) else word
        index += [relative(CODE + 2 * number % 64, here), second]
    data = builder.array(schemas.word, index)
    builder.section(".ARM.exidx", SHT_ARM_EXIDX, data, sh_flags=2, sh_link=code)
    names = {"f": 0x105, "__gxx_personality_v0": 0x121, "own_personality": 0x130}
    builder.symbols([function(name, value) for name, value in names.items()])
    return builder


@pytest.mark.parametrize("big_endian", [False, True])
def test_every_opcode(big_endian, tmp_path):
    operands = 0, 1, 0xF, 0x12, 0x80, 0xFF
    records = [[0x81010000 | op << 8 | byte, 0x03B0B0B0] for op in range(256) for byte in operands]
    builder = program(records, target=ARM._replace(big_endian=big_endian))
    assert_same_as_gnu("readelf", "-u", builder.write(tmp_path / "a"))


def test_personality_routines(tmp_path):
    records = [
        [relative(0x121, TABLE), 0x01A8B0B0, 0x01020304],
        [relative(0x125, TABLE + 12), 0x00A8B0B0],
        [relative(0x130, TABLE + 20), 0],
        [relative(0x80, TABLE + 28), 0],
        [0x8202B281, 0x8203B0B0, 0xC9FFB0B0],
        [0x80A8B0B0],
    ]
    path = program(records, [1, 0x80AAB0B0, 0x8100A8B0]).write(tmp_path / "a")
    assert_same_as_gnu("readelf", "-u", path)


def test_damaged_entries_show_what_gnu_shows(tmp_path):
    records = [[0x83000000], [0x90B0B0B0], [0x8100B0B2], [0x8102B2FF, 2**32 - 1, 2**32 - 1]]
    path = program([*records, [0x8105B0B0]], [0x8101B0B0, 0x1000, 0x80B0B080]).write(tmp_path / "a")
    result = ours("readelf", "-u", path)
    for cause in "reserved compact model 3", "cut short", "is in no section":
        assert cause in result.stderr
    assert result.stdout == gnu("readelf", "-u", path).stdout


def object_file(chance, schema):
    """Several code sections whose functions share offsets, so that names are ambiguous."""
    builder = Builder(ARM)
    for number in range(3):
        builder.section(f".text.{number}", c.SHT_PROGBITS, bytes(64), sh_flags=6)
    words = builder.array(schemas.word, [0, 0x00A8B0B0] * 20)
    table = builder.section(".ARM.extab", c.SHT_PROGBITS, words, sh_flags=2)
    entries = [(4 * chance.randrange(12), 8 * number) for number in range(20)]
    data = builder.array(schemas.word, [word for entry in entries for word in entry])
    index = builder.section(".ARM.exidx", SHT_ARM_EXIDX, data, sh_flags=2, sh_link=1)
    symbols = [("", {"st_info": 3, "st_shndx": number}) for number in range(1, 5)]
    symbols += [("__gxx_personality_v0", {"st_info": 16}), function("__gcc_personality_v0", 9, 2)]
    for number in range(chance.randrange(30)):
        value = 4 * chance.randrange(12) + chance.randrange(2)
        symbols.append(function(f"f{number}", value, chance.randint(1, 3)))
    link, _ = builder.symbols(symbols)
    rows = [(0, 5, R_ARM_NONE)]
    for start, offset in entries:
        rows.append((offset, chance.randint(1, 3), R_ARM_PREL31, start))
        rows.append((offset + 4, 4, R_ARM_PREL31, offset))
    builder.relocations(rows, link, index, schema)
    routines = [(offset, chance.randint(5, 6), R_ARM_PREL31) for _, offset in entries]
    builder.relocations(routines, link, table, schema)
    return builder


@pytest.mark.parametrize("schema", [schemas.rel, schemas.rela])
def test_objects_with_relocations(schema, tmp_path):
    chance = random.Random(2)
    paths = [object_file(chance, schema).write(tmp_path / str(n)) for n in range(15)]
    assert_same_as_gnu("readelf", "-u", *paths)


def test_json_names_every_function_of_an_object():
    tables = arm_unwind_json(open_file(FIXTURES / "bin" / "arm-unwind.o"))
    names = [entry["function"]["symbol"] for table in tables for entry in table["entries"]]
    assert names == [
        "_start",
        "fits_the_index",
        "needs_the_table",
        "catches",
        "__gxx_personality_v0",
    ]


def test_json():
    image = program([[relative(0x121, TABLE), 0x00A8B0B0]], [1]).finish()
    ((first, second),) = [list(table["entries"]) for table in arm_unwind_json(open_file(image))]
    assert first["personality"]["symbol"] == "__gxx_personality_v0"
    assert first["table_address"] == TABLE
    assert first["instructions"][0] == {"bytes": "a8", "text": "pop {r4, r14}"}
    assert second["function"] == {"address": CODE + 2, "symbol": None, "symbol_offset": 0}
    assert not second["can_unwind"]


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=30))
def test_instructions_account_for_every_byte(data):
    assert b"".join(code for code, _ in decode_instructions(data)) == data


words = st.integers(0, 2**32 - 1)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(words, max_size=3), max_size=3), st.lists(words, max_size=3))
def test_any_words_give_one_entry_each(records, inline):
    (table,) = arm_unwind_json(open_file(program(records, inline).finish()))
    assert len(json.loads(json.dumps(list(table["entries"])))) == len(records) + len(inline)
