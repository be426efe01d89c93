"""No damage gives a traceback, a raw control byte or broken JSON."""

import contextlib
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from binutils.disasm.plt import plt_symbols
from binutils.elf import constants as c
from binutils.elf.notes import read_notes
from binutils.elf.relocations import read_relr
from tests.patching import Patch
from tests.support import FIXTURES, ours

COMMANDS = [
    ("readelf", "-a", "-t", "-z", "-x1", "-p2"),
    ("readelf", "-aWDc"),
    ("nm", "-asS"),
    ("nm", "-D", "-fsysv", "--synthetic"),
    ("objdump", "-xdr"),
    ("objdump", "-TR"),
    ("readelf", "--json", "-a"),
    ("objdump", "--json", "-xTdr"),
]
CONTROL = re.compile(rb"[\x00-\x08\x0b-\x1f\x7f]")
SOURCES = sorted(path for path in (FIXTURES / "bin").iterdir() if path.name != "thin.a")


def read_everything(data):
    with contextlib.suppress(binutils.FormatError):
        opened = binutils.open_file(data)
        if isinstance(opened, binutils.ElfFile):
            read_tables(opened)
        elif not opened.is_thin:
            assert all(isinstance(entry.name, str) for entry in opened.index)
            for member in opened.members:
                read_tables(opened.open(member))


def read_tables(elf):
    assert all(isinstance(name, str) for name in elf.needed_libraries)
    assert all(isinstance(symbol.name, str) for symbol in plt_symbols(elf))
    for position, section in enumerate(elf.sections):
        assert section.index == position
        assert len(section.raw()) <= min(section.size, elf.image.size)
        section.data()
        elf.symbols_in(section)
        if section.type == c.SHT_NOTE:
            read_notes(section)
    for table in elf.relocation_tables + (elf.dynamic.relocation_tables() if elf.dynamic else []):
        read_relr(table) if table.type == c.SHT_RELR else elf.relocations_in(table)


def check_every_view(path):
    for words in COMMANDS:
        result = ours(*words, path)
        assert not CONTROL.search(result.stdout + result.stderr.encode(errors="replace")), words
        assert result.status == 0 or result.stderr, words
        if "--json" in words:
            json.loads(result.stdout)


@settings(max_examples=120)
@given(st.sampled_from(SOURCES), st.randoms(use_true_random=False))
def test_random_damage(tmp_path_factory, source, random):
    data = bytearray(source.read_bytes())
    for _ in range(random.randint(1, 12)):
        data[random.randrange(len(data))] = random.choice([0, 0x1B, 0xFF, random.randrange(256)])
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[: random.choice([len(data), len(data), random.randrange(len(data))])])
    read_everything(path.read_bytes())
    check_every_view(path)


def test_escape_sequences_in_names_are_spelled_out(tmp_path):
    patch = Patch("x86_64.elf")
    patch.data = bytearray(patch.data.replace(b"host_log", b"\x1b[31m\xc2\x9b\n"))
    patch.data = bytearray(patch.data.replace(b".text", b"\x1b]0;x").replace(b"LIB_", b"\x1b[2J"))
    path = patch.save(tmp_path)
    check_every_view(path)
    assert b" T ^[[31m\\u009b^J\n" in ours("nm", path).stdout
