"""Compiled programs, linked against picolibc and glibc, run under QEMU and held against GNU ld."""

from pathlib import Path

import pytest

from binutils import open_elf
from tests.link.riscv.bench import contents
from tests.link.support import RV32, RV64, assert_lints_like, driver, execute, run
from tests.support import require

PROGRAMS = Path(__file__).parent / "programs"
MEMORY = {"flash": 0x80000000, "flash_size": 0x200000, "ram": 0x80200000, "ram_size": 0x200000}
PICOLIBC = ["--specs=picolibc.specs", "--oslib=semihost"]
PICOLIBC += [f"-Wl,--defsym=__{name}={value}" for name, value in MEMORY.items()]
CLANG = [
    "clang++",
    "--target=riscv64-linux-gnu",
    "-march=rv64gc",
    "-I/usr/riscv64-linux-gnu/include",
]


def boot(image):
    """What the firmware prints through semihosting."""
    require("qemu-system-riscv32")
    board = ["-M", "virt", "-bios", "none", "-nographic", "-nic", "none", "-monitor", "none"]
    done = execute("qemu-system-riscv32", *board, "-semihosting", "-kernel", image, input="")
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "-march=rv32imac -mabi=ilp32 -Os",
        "-march=rv32i -mabi=ilp32 -O2 -Wl,--no-gc-sections",
        "-march=rv32emac -mabi=ilp32e -Os -msave-restore",
        "-march=rv32imafdc -mabi=ilp32d -O2 -g -mcmodel=medany",
    ],
)
def test_firmware_runs_and_is_no_larger(tmp_path, flags):
    words = [*PICOLIBC, *flags.split()]
    driver(RV32, *words, "-c", PROGRAMS / "firmware.c", gnu=True, cwd=tmp_path)
    sizes = {}
    for name in ("ours", "gnu"):
        driver(RV32, *words, "firmware.o", "-o", name, gnu=name == "gnu", cwd=tmp_path)
        sizes[name] = len(contents(open_elf(tmp_path / name), ".text"))
    assert boot(tmp_path / "ours") == "four 15.243 1499 42 2 1 0\n"
    assert sizes["ours"] <= sizes["gnu"]
    assert_lints_like(tmp_path / "ours", tmp_path / "gnu")


def source_lines(path):
    """The lines at which the program's own functions begin and end."""
    wanted = {"main", "_Z4failv", "_ZL4workPv"}
    functions = sorted(
        (s.name, s.value, s.size) for s in open_elf(path).symbols if s.name in wanted
    )
    addresses = [hex(at) for _, start, size in functions for at in (start, start + size - 2)]
    return execute("riscv64-linux-gnu-addr2line", "-fe", path, *addresses).stdout


@pytest.mark.parametrize(
    ("compiler", "flags", "mode"),
    [
        (["riscv64-linux-gnu-g++"], "-O2 -fno-pie", "-no-pie"),
        (["riscv64-linux-gnu-g++"], "-O1 -DSTATIC", "-static"),
        (CLANG, "-O2 -fPIE", "-pie"),
    ],
    ids=["fixed", "static", "clang"],
)
def test_programs_run_against_glibc(tmp_path, compiler, flags, mode):
    require(compiler[0], "riscv64-linux-gnu-g++", "llvm-dwarfdump")
    source = PROGRAMS / "hosted.cc"
    execute(*compiler, "-g", "-c", *flags.split(), source, cwd=tmp_path)
    execute(*compiler, "-c", "-fPIC", "-DPLUGIN", source, "-o", "plugin.o", cwd=tmp_path)
    for name in ("ours", "gnu"):
        settings = {"cxx": True, "gnu": name == "gnu", "cwd": tmp_path}
        driver(RV64, mode, "-rdynamic", "hosted.o", "-o", name, **settings)
        driver(RV64, "-shared", "plugin.o", "-o", f"{name}.so", **settings)
    assert run(RV64, tmp_path / "ours", "./ours.so").stdout == "14 11\n"
    assert source_lines(tmp_path / "ours") == source_lines(tmp_path / "gnu")
    if compiler is CLANG:  # On GCC's DWARF, version 14 of this runs for ever whoever links it.
        execute("llvm-dwarfdump", "--verify", tmp_path / "ours")
    assert_lints_like(tmp_path / "ours", tmp_path / "gnu")
    assert_lints_like(tmp_path / "ours.so", tmp_path / "gnu.so")
