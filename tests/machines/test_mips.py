"""MIPS's own tables: the model, and `readelf -A` and `objdump -p` against GNU."""

import json
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.arch.mips import got, records
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.opening import open_file
from binutils.views.readelf.mips import mips_json
from tests.machines.builder import TARGETS, Builder
from tests.support import assert_same_as_gnu, ours

O32 = TARGETS["mips"]
N64 = O32._replace(bits=64)
SYMBOLS = [
    ("abc", {"st_value": 5, "st_shndx": 1, "st_info": 26}),
    ("common", {"st_shndx": 0xFF03, "st_info": 17}),
    ("_ZN5space8functionEv", {"st_shndx": c.SHN_ABS, "st_info": 18}),
    *(("x" * length, {"st_info": 18}) for length in (6, 7, 8, 14, 15, 27, 28, 38, 39)),
]
COUNT = len(SYMBOLS) + 1

both_classes = pytest.mark.parametrize("target", [O32, N64], ids=["o32", "n64"])


class Library(Builder):
    def __init__(self, target):
        super().__init__(target, c.ET_DYN)
        self.table, self.entries = self.symbols(SYMBOLS, dynamic=True)
        self.entries.append((c.DT_MIPS_SYMTABNO, COUNT))

    def located(self, tag, name, kind, data, *entries):
        self.entries += [(tag, self.here), *entries]
        self.section(name, kind, data)

    def got(self, local, first=1):
        data = self.array(schemas.wide, [*local, *range(first, COUNT)])
        counts = (got.DT_MIPS_LOCAL_GOTNO, len(local)), (got.DT_MIPS_GOTSYM, first)
        self.located(c.DT_PLTGOT, ".got", c.SHT_PROGBITS, data, *counts)
        return self

    def plt(self):
        data = self.array(schemas.wide, range(COUNT + 1))
        self.located(got.DT_MIPS_PLTGOT, ".got.plt", c.SHT_PROGBITS, data)
        start = self.here
        self.relocations([(0, n, 127) for n in range(1, COUNT)], self.table, 0, schemas.rel)
        size = self.target.bits // 4 * (COUNT - 1)
        self.entries += [(c.DT_JMPREL, start), (c.DT_PLTRELSZ, size), (c.DT_PLTREL, c.DT_REL)]
        return self

    def finish(self, **fields):
        self.dynamic(self.entries, self.table - 1)
        return super().finish(**fields)


def option(kind, info=0, data=b""):
    return struct.pack(">BBHI", kind, 8 + len(data), 3, info) + data


def test_abi_flags(tmp_path):
    rows = [(0, 32, n % 7, n % 5, n % 4, n % 3, n, n, 1 << n, n, 1) for n in range(24)]
    paths = []
    for number, row in enumerate([*rows, (0, 64, 6, 2, 2, 0, 1, 0, 2**32 - 1, 0, 0)]):
        builder = Builder(O32)
        data = struct.pack(">H6B4I", *row)
        builder.section(".MIPS.abiflags", records.SHT_MIPS_ABIFLAGS, data, sh_flags=2)
        paths.append(builder.write(tmp_path / str(number)))
    assert_same_as_gnu("readelf", "-A", *paths)
    assert_same_as_gnu("objdump", "-p", *paths)


@pytest.mark.parametrize("flags", ["-A", "-AW", "-AT", "-AC", "-AD"])
@both_classes
def test_primary_and_plt_got(target, flags, tmp_path):
    path = Library(target).got([0, 1 << target.bits - 1, 7]).plt().write(tmp_path / "a")
    assert_same_as_gnu("readelf", flags, path)


@pytest.mark.parametrize(
    ("local", "first"),
    [([1], 1), ([1, 2, 3], COUNT), ([0, 1 << 31], COUNT), (range(16390), 3)],
    ids=["one", "unmarked", "reserved", "beyond gp"],
)
def test_shapes_of_the_primary_got(local, first, tmp_path):
    assert_same_as_gnu("readelf", "-A", Library(O32).got(local, first).write(tmp_path / "a"))


def test_got_without_section_headers_has_its_symbols_even_without_use_dynamic(tmp_path):
    library = Library(O32).got([0, 5]).plt()
    hashes = library.array(schemas.word, [1, COUNT, *[0] * (COUNT + 1)])
    library.located(c.DT_HASH, ".hash", c.SHT_HASH, hashes)
    path = library.write(tmp_path / "a", e_shoff=0, e_shnum=0, e_shstrndx=0)
    assert_same_as_gnu("readelf", "-AD", path)
    assert ours("readelf", "-A", path).stdout == ours("readelf", "-AD", path).stdout


@both_classes
def test_static_got(target, tmp_path):
    mark = 1 << target.bits - 1
    paths = []
    for number, values in enumerate([[0], [0, mark], [0, 5, 6], [4, mark, 6], [0, mark, 6], []]):
        builder = Builder(target, c.ET_EXEC)
        builder.section(".got", c.SHT_PROGBITS, builder.array(schemas.wide, values))
        paths.append(builder.write(tmp_path / str(number)))
    assert_same_as_gnu("readelf", "-A", *paths)


def prelinked(target):
    library = Library(target)
    rows = struct.pack(">10I", 1, 86400 * 400, 0xABC, 3, 0, 12, 2**32 - 1, 0, 2**32 - 1, 0xFF)
    count = records.DT_MIPS_LIBLISTNO, 2
    library.located(records.DT_MIPS_LIBLIST, ".liblist", 0x70000000, rows, count)
    indexes, count = library.array(schemas.wide, [1, COUNT - 1]), (records.DT_MIPS_CONFLICTNO, 2)
    library.located(records.DT_MIPS_CONFLICT, ".conflict", 0x70000002, indexes, count)
    options = option(1, data=bytes(range(32))) + option(200, 7, b"ab\x1b\xff")
    infos = 0, 2**32 - 1, 0x12345, 0x40A0A
    options += b"".join(option(kind, info) for kind in (0, *range(2, 12)) for info in infos)
    library.located(records.DT_MIPS_OPTIONS, ".MIPS.options", records.SHT_MIPS_OPTIONS, options)
    return library


@pytest.mark.parametrize("flags", ["-A", "-Ad", "-AdW"])
@both_classes
def test_libraries_options_and_conflicts(target, flags, tmp_path):
    assert_same_as_gnu("readelf", flags, prelinked(target).write(tmp_path / "a"))


def test_json():
    record = mips_json(open_file(prelinked(N64).got([0, 1 << 63, 7]).plt().finish()))
    assert record["libraries"][0]["name"] == "abc"
    assert record["conflicts"][0] == {"symbol_index": 1, "symbol": "abc"}
    assert record["options"][0]["register_info"]["gp_value"] == 0x18191A1B1C1D1E1F
    entries = record["primary_got"]["entries"]
    assert [entry["kind"] for entry in entries[:4]] == ["reserved", "reserved", "local", "global"]
    assert (entries[3]["symbol"], entries[3]["gp_offset"]) == ("abc", -32728)
    assert record["plt_got"]["entries"][2]["symbol"] == "abc"
    assert record["static_got"] is None


def test_a_false_count_is_bounded_by_the_file(tmp_path):
    library = Library(N64).got([0])
    library.entries.append((got.DT_MIPS_LOCAL_GOTNO, 2**63))
    result = ours("readelf", "-A", library.write(tmp_path / "a"))
    assert result.status == 1
    assert "the primary GOT" in result.stderr
    assert len(result.stdout) < 20_000


TAGS = [c.DT_PLTGOT, c.DT_PLTRELSZ, *range(0x70000008, 0x70000014), got.DT_MIPS_PLTGOT]
values = st.integers(0, 0x400) | st.integers(0, 2**64 - 1)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dictionaries(st.sampled_from(TAGS), values, max_size=4), st.binary(max_size=40))
def test_any_entries_are_read_within_bounds(entries, options):
    library = Library(N64).got([0, 1]).plt()
    library.section(".MIPS.options", records.SHT_MIPS_OPTIONS, options)
    library.entries += entries.items()
    image = library.finish()
    assert len(json.dumps(mips_json(open_file(image)))) < 100 * len(image)
