"""Both tools on generated and on spoiled files."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf import constants as c
from tests.builder import Builder
from tests.support import FIXTURES, assert_same_as_gnu, ours

MACHINES = [
    (64, False, c.EM_X86_64),
    (32, False, c.EM_386),
    (32, False, c.EM_RISCV),
    (32, True, c.EM_ARM),
    (64, False, c.EM_AARCH64),
    (32, True, c.EM_MIPS),
    (32, True, c.EM_PPC),
    (64, True, c.EM_PPC64),
    (64, True, c.EM_S390),
    (64, False, 258),
]
SECTION_NAMES = [".text", ".sdata", ".debug_info", ".gnu.linkonce.t.long_name", ".note.gnu.x"]
SYMBOL_NAMES = [b"a", b"B", b"a.o", b"$d", b"$x.1", b".L1", b"", b"\xc3\xa9", b"._Z1fv@V1"]
NM_OPTIONS = "-a -g -u -W -n -p -r -S -A -C -P -j -fsysv -td -to --size-sort --special-syms"
OBJDUMP_OPTIONS = "-w -C -F -j.text --special-syms --adjust-vma=-16 --start-address=6"


def generated(pick, bits, big_endian, machine):
    builder = Builder(bits, big_endian, machine)
    addresses = [0, 0, 0x100, (1 << bits) - 0x1000]
    for _ in range(5):
        kind, data = pick([c.SHT_PROGBITS, c.SHT_NOBITS]), bytes(range(pick([0, 3, 37])))
        flags = pick([0, 2, 3, 6, 0x403])
        builder.section(pick(SECTION_NAMES), kind, data, flags=flags, addr=pick(addresses))
    symbols = []
    for _ in range(30):
        shndx = pick([0, 1, 2, 3, 4, 5, c.SHN_ABS, c.SHN_COMMON])
        kind = c.STT_OBJECT if shndx == c.SHN_COMMON else pick([0, 1, 2, 3, 4, 6, 10])
        fields = {
            "shndx": shndx,
            "value": pick(addresses) + (4 if shndx == c.SHN_COMMON else pick([0, 4, 5])),
            "size": pick([0, 4, 8]),
            "info": pick([0, 1, 2, 10]) << 4 | kind,
            "other": pick([0, 0, 2]),
        }
        symbols.append((pick(SYMBOL_NAMES), fields))
    builder.symbols(symbols)
    return builder


@pytest.mark.parametrize("machine", MACHINES)
def test_generated_objects_are_shown_as_gnu_shows_them(tmp_path, machine):
    chance = random.Random(str(machine))
    path = generated(chance.choice, *machine).write(tmp_path / "made.o")
    for _ in range(8):
        assert_same_as_gnu("nm", *chance.sample(NM_OPTIONS.split(), 3), path)
    for _ in range(3):
        assert_same_as_gnu("objdump", "-fhts", *chance.sample(OBJDUMP_OPTIONS.split(), 2), path)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["x86_64.so", "shapes.o", "mips64el.o", "arm.elf", "gnu.a"]),
    st.randoms(use_true_random=False),
)
def test_spoiled_files_give_harmless_text_and_valid_json(tmp_path_factory, name, chance):
    data = bytearray((FIXTURES / "bin" / name).read_bytes())
    for _ in range(20):
        data[chance.randrange(8, len(data))] = chance.choice([0, 1, 0x1B, 0x80, 0xFF])
    path = tmp_path_factory.getbasetemp() / "spoiled"
    path.write_bytes(data)
    for words in ("nm", "-asC", "--size-sort"), ("nm", "-D", "-fsysv"), ("objdump", "-xsC"):
        result = ours(*words, path)
        assert result.status in (0, 1)
        assert not re.search(rb"[\0-\x08\x0b-\x1f\x7f]", result.stdout)
        assert json.loads(ours(*words, "--json", path).stdout)["files"]
