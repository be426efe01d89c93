"""Every value of each field that a machine may name, against GNU."""

import random
import re

import pytest

from binutils.arch.describe import describer
from binutils.arch.numbering import numbered, signed
from binutils.arch.relocation_names import objdump_relocation_names, relocation_names
from binutils.elf import constants as c
from binutils.elf.opening import open_file
from tests.machines.builder import ALL_TARGETS, TARGETS, Builder
from tests.support import assert_same_as_gnu, gnu, ours

PROCESSOR_VALUES = range(0x70000000, 0x70000038)
NAMELESS = re.compile(rb"unrecognized: |LOPROC\+|Processor Specific: ")

every_machine = pytest.mark.parametrize("target", ALL_TARGETS.values(), ids=ALL_TARGETS)
main_machines = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)


def assert_same_but_for_newer_names(*words):
    expected, actual = (run("readelf", *words).stdout.splitlines() for run in (gnu, ours))
    for theirs, mine in zip(expected, actual, strict=True):
        assert mine == theirs or (NAMELESS.search(theirs) and not NAMELESS.search(mine))


def relocation_file(target, kinds, path, **header):
    builder = Builder(target)
    code = builder.section(".x", c.SHT_PROGBITS, bytes(16), sh_flags=6)
    symbols, _ = builder.symbols([("s", {"st_info": 16})])
    builder.relocations([(0, 1, kind) for kind in kinds], symbols, code)
    return builder.write(path, **header)


def flag_files(target, folder):
    chance = random.Random(1)
    values = {0, 0xFFFFFFFF, *(1 << bit for bit in range(32))}
    values |= {chance.getrandbits(32) & chance.getrandbits(32) for _ in range(20)}
    if target.machine == c.EM_ARM:
        values |= {v << 24 | low & 0xFFFFFF for v in range(7) for low in values}
    elif target == TARGETS["mips"]:
        values |= {cpu << 16 for cpu in range(0x80, 0xA8)} | {n * 0x10001000 for n in range(16)}
    elif target not in TARGETS.values():
        values |= set(range(0x80))
    image = Builder(target).finish()
    at, order = 48 if target.bits == 64 else 36, "big" if target.big_endian else "little"
    for value in sorted(values):
        path = folder / f"{value:x}"
        path.write_bytes(image[:at] + value.to_bytes(4, order) + image[at + 4 :])
        yield path


@every_machine
def test_relocation_types(target, tmp_path):
    kinds = range(1100 if target == TARGETS["aarch64"] else 256)
    assert_same_but_for_newer_names("-rW", relocation_file(target, kinds, tmp_path / "a"))


def test_sparc_keeps_a_second_addend_in_the_type(tmp_path):
    path = relocation_file(ALL_TARGETS["sparcv9"], [0x821, 0xFFFFF821], tmp_path / "a")
    assert_same_as_gnu("readelf", "-r", path)


@pytest.mark.parametrize("flags", [0, 45])
def test_msp430_numbering_follows_the_header(flags, tmp_path):
    target = ALL_TARGETS["msp430"]._replace(flags=flags)
    path = relocation_file(target, range(30), tmp_path / "a", ei_osabi=255)
    assert_same_as_gnu("readelf", "-hrW", path)


def test_objdump_spells_some_arm_relocations_differently(tmp_path):
    path = relocation_file(TARGETS["arm"], range(99), tmp_path / "a")
    assert_same_as_gnu("objdump", "-r", path)


@every_machine
def test_header_flags(target, tmp_path):
    paths = list(flag_files(target, tmp_path))
    assert_same_as_gnu("readelf", "-hu", *paths)
    if target in TARGETS.values():
        assert_same_as_gnu("objdump", "-p", *paths)


@every_machine
def test_section_and_segment_types(target, tmp_path):
    builder = Builder(target)
    for value in PROCESSOR_VALUES:
        builder.section("type", value)
        builder.segment(value)
    for bit in range(28, 32):
        builder.section("flag", c.SHT_PROGBITS, sh_flags=1 << bit)
    path = builder.write(tmp_path / "a")
    assert_same_but_for_newer_names("-SlW", path)
    assert_same_but_for_newer_names("-t", path)


@every_machine
def test_symbols(target, tmp_path):
    builder = Builder(target)
    fields = [{"st_info": 16 + kind} for kind in range(13, 16)]
    fields += [{"st_info": 16, "st_shndx": 0xFF00 + index} for index in range(8)]
    fields += [{"st_info": 16, "st_other": other} for other in range(1, 256, 4)]
    builder.symbols([("s", each) for each in fields])
    assert_same_as_gnu("readelf", "-s", builder.write(tmp_path / "a"))


@main_machines
def test_dynamic_tags(target, tmp_path):
    builder = Builder(target, c.ET_DYN)
    symbols, entries = builder.symbols([("abc", {})], dynamic=True)
    entries += [(tag, value) for tag in PROCESSOR_VALUES for value in (0, 1, 0xFFFFFFFF)]
    builder.dynamic(entries, symbols - 1)
    path = builder.write(tmp_path / "a")
    assert_same_but_for_newer_names("-d", path)
    assert_same_as_gnu("objdump", "-p", path)


@pytest.mark.parametrize("os_abi", [64, 65, 97, 255])
def test_arm_os_abis(os_abi, tmp_path):
    path = Builder(TARGETS["arm"]).write(tmp_path / "a", ei_osabi=os_abi, e_flags=0x5000000)
    assert_same_as_gnu("readelf", "-h", path)
    assert_same_as_gnu("objdump", "-p", path)


@pytest.mark.parametrize(
    ("machine", "number", "name"),
    [
        (c.EM_X86_64, 43, "R_X86_64_CODE_4_GOTPCRELX"),
        (c.EM_RISCV, 60, "R_RISCV_SET_ULEB128"),
        (c.EM_RISCV, 65, "R_RISCV_TLSDESC_CALL"),
        (c.EM_AARCH64, 314, "R_AARCH64_PLT32"),
        (c.EM_AARCH64, 1041, "R_AARCH64_AUTH_RELATIVE"),
        (c.EM_LOONGARCH, 110, "R_LARCH_CALL36"),
    ],
)
def test_types_newer_than_the_reference(machine, number, name):
    assert relocation_names(machine, 64)[number] == name


def test_both_spellings_and_unknown_machines():
    assert relocation_names(c.EM_ARM, 32)[25] == "R_ARM_BASE_PREL"
    assert objdump_relocation_names(c.EM_ARM, 32)[25] == "R_ARM_GOTPC"
    assert relocation_names(0x1234, 32) == {}


@pytest.mark.parametrize(
    ("target", "flags", "text"),
    [
        ("riscv64", 5, ", RVC, double-float ABI"),
        ("arm", 0x5000400, ", Version5 EABI, hard-float ABI"),
        ("mips", 0x70001007, ", noreorder, pic, cpic, o32, mips32r2"),
        ("powerpc64", 2, ", abiv2"),
        ("avr", 0x85, ", avr:5, link-relax"),
        ("riscv32", 0, ""),
    ],
)
def test_flags_text(target, flags, text):
    elf = open_file(bytes(Builder(ALL_TARGETS[target]).finish(e_flags=flags)))
    assert describer(elf).flags_text() == text


def test_numbering():
    assert numbered("X_", "A B 7:C D", 16) == {16: "X_A", 17: "X_B", 23: "X_C", 24: "X_D"}
    assert [signed(value, 31) for value in (5, 0x7FFFFFFF, 0x80000001)] == [5, -1, 1]
