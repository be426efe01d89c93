"""Programs with debug information, built in ways that a seed chooses."""

import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).parent / "programs"
# GCC's prefix and flags, and Clang's target, which takes the same flags.
MACHINES = {
    "x86-64": ("", "", "x86_64-linux-gnu"),
    "i386": ("i686-linux-gnu-", "", "i686-linux-gnu"),
    "rv32": ("riscv64-unknown-elf-", "-march=rv32imac -mabi=ilp32", "riscv32-unknown-elf"),
    "rv64": ("riscv64-linux-gnu-", "", "riscv64-linux-gnu"),
    "aarch64": ("aarch64-linux-gnu-", "", "aarch64-linux-gnu"),
    "arm": ("arm-linux-gnueabihf-", "", "arm-linux-gnueabihf"),
    "cortex-m": ("arm-none-eabi-", "-mcpu=cortex-m4 -mthumb", "thumbv7em-none-eabi"),
    "mips": ("mips-linux-gnu-", "", "mips-linux-gnu"),
    "powerpc": ("powerpc-linux-gnu-", "", "powerpc-linux-gnu"),
}
_FIRMWARE = ("rv32", "cortex-m")
_WITH_CPP = ("x86-64", "i386", "rv64")  # By GCC.
_COMMON = "-ffreestanding -fno-stack-protector -w"
_CPP = "-std=c++17 -fno-rtti -fno-exceptions"
EXTRAS = {
    "plain": "",
    "lto": "-flto",
    "split": "-gsplit-dwarf",
    "types": "-fdebug-types-section",
    "macros": "-g3",
    "mixed": "",  # The second unit has another version.
}


class Variant(NamedTuple):
    machine: str
    compiler: str
    language: str
    version: int
    level: str
    shape: str
    compression: str
    extra: str

    @property
    def name(self):
        return "_".join(map(str, self))


def choose(seed):
    pick = random.Random(seed).choice
    machine, compiler = pick(list(MACHINES)), pick(["gcc", "clang"])
    language, version, level = pick(["c", "cc"]), pick([2, 3, 4, 4, 5, 5]), pick(["O0", "O2", "O2"])
    shape = pick(["object", "program", "program", "library", "archive"])
    compression, extra = pick(["none", "none", "zlib", "zstd"]), pick([*EXTRAS, "plain", "plain"])
    if shape == "library" and machine in _FIRMWARE:
        shape = "program"
    if compiler == "gcc" and machine not in _WITH_CPP:
        language = "c"
    if extra == "lto" and (compiler == "clang" or shape in ("object", "archive")):
        extra = "plain"
    if extra == "split" and machine in ("rv32", "rv64"):
        extra = "plain"
    if seed % 16 == 15:
        machine, compiler, language = pick(["x86-64", "rv32"]), "pycc", "c"
        version, shape, extra = 5, pick(["object", "program"]), "plain"
    return Variant(machine, compiler, language, version, level, shape, compression, extra)


def _compiler(variant):
    prefix, flags, target = MACHINES[variant.machine]
    if variant.compiler == "pycc":
        return [sys.executable, "-m", "binutils.cli.cc", *flags.split(), "-g"]
    words = [prefix + "gcc"] if variant.compiler == "gcc" else ["clang", f"--target={target}"]
    words += f"{flags} {_COMMON} -g {EXTRAS[variant.extra]}".split()
    words += ["-fPIC"] if variant.shape == "library" else []
    return words + (["-ffunction-sections"] if variant.machine in _FIRMWARE else [])


def build(variant, folder):
    """Its path. What has been built in `folder` before is used again."""
    folder = folder / variant.name
    result, (prefix, flags, _) = folder / variant.shape, MACHINES[variant.machine]
    if result.exists():
        return result
    folder.mkdir(parents=True, exist_ok=True)

    def run(*words):
        subprocess.run(words, cwd=folder, check=True, capture_output=True)

    other = (4 if variant.version == 5 else 5) if variant.extra == "mixed" else variant.version
    for source, version in (f"main.{variant.language}", variant.version), ("queue.c", other):
        words = [f"-{variant.level}", f"-gdwarf-{version}", "-c", PROGRAMS / source]
        run(*_compiler(variant), *words, *(_CPP.split() if source.endswith(".cc") else ()))
    made = "main.o" if variant.shape == "object" else "made"
    if variant.shape == "archive":
        run("ar", "rc", made, "main.o", "queue.o")
    elif variant.shape != "object":
        flags += " -shared" if variant.shape == "library" else " -static"
        flags += " -Wl,--gc-sections,-Ttext=0" if variant.machine in _FIRMWARE else ""
        flags += " -nostdlib -Wl,-e,start,--unresolved-symbols=ignore-all main.o queue.o"
        run(prefix + "gcc", "-g", f"-{variant.level}", *flags.split(), "-o", made)
    if variant.compression != "none":
        run(prefix + "objcopy", f"--compress-debug-sections={variant.compression}", made)
    return (folder / made).replace(result)
