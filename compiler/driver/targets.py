"""Which target a command line means, and what the tools and the system call it."""

import os

from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from compiler.target import I386, RV32, X86_64, Target, riscv_abi

TRIPLES = {X86_64: "x86_64-linux-gnu", I386: "i686-linux-gnu", RV32: "riscv32-unknown-linux-gnu"}
MULTIARCH = {X86_64: "x86_64-linux-gnu", I386: "i386-linux-gnu", RV32: "riscv32-linux-gnu"}
EMULATIONS = {X86_64: "elf_x86_64", I386: "elf_i386", RV32: "elf32lriscv"}

_OTHER_MACHINES = ("rv", "arm", "aarch", "mips", "power", "ppc", "loong")
_RISCV_ABIS = ("ilp32", "ilp32f", "ilp32d")
_X86_EXTENSIONS = ("popcnt", "lzcnt", "bmi", "bmi2")
_WITH_POPCNT = ("x86-64-v2", "nehalem", "westmere", "sandybridge", "ivybridge", "corei7")
_WITH_BMI = ("x86-64-v3", "x86-64-v4", "haswell", "broadwell", "skylake", "icelake", "znver")


def choose_target(arguments: Arguments) -> Target:
    isa, abi = arguments.last("march") or "", arguments.last("mabi") or ""
    size = arguments.last_of("m32", "m64")
    if isa.startswith("rv32") or (abi.startswith("ilp32") and not isa):
        if size:
            raise UsageError(f"option '-{size}' is for x86, not for RISC-V")
        return _riscv(isa or "rv32g", abi)
    if isa.lower().startswith(_OTHER_MACHINES):
        raise UsageError(f"'-march={isa}' is not supported; the targets are x86-64, i386 and rv32")
    if abi not in ("", "sysv"):
        raise UsageError(f"'-mabi={abi}' is not supported on x86")
    if not (size or isa) and all(name.endswith((".o", ".a", ".so")) for name in arguments.files):
        for path in arguments.files:
            if path.endswith(".o") and os.path.isfile(path):
                return _target_of(path)
    target = Target(I386 if size == "m32" else X86_64)
    target.extensions = _x86_extensions(isa, arguments.values("m"))
    return target


def _x86_extensions(processor: str, flags: list[str]) -> frozenset[str]:
    """Those that the code may use. `-march=native` adds none: output never depends on the host."""
    found: set[str] = set()
    if processor.startswith(_WITH_BMI):
        found.update(_X86_EXTENSIONS)
    elif processor.startswith(_WITH_POPCNT):
        found.add("popcnt")
    if any(flag.startswith(("sse4.2", "avx")) or flag == "sse4" for flag in flags):
        found.add("popcnt")
    for flag in flags:
        if flag in _X86_EXTENSIONS:
            found.add(flag)
        elif flag.startswith("no-"):
            found.discard(flag[3:])
    return frozenset(found)


def _riscv(isa: str, abi: str) -> Target:
    extensions = Target(RV32, isa).extensions
    letters = {name for name in extensions if len(name) == 1}
    if isa[4:5] not in ("i", "g") or not letters <= set("gimafdcbvh"):
        raise UsageError(f"'-march={isa}' is not supported; try rv32i, rv32imac, rv32g or rv32gc")
    abi = abi or ("ilp32d" if "d" in extensions else "ilp32")
    if abi not in _RISCV_ABIS:
        raise UsageError(f"'-mabi={abi}' is not supported; RV32 has ilp32, ilp32f and ilp32d")
    if abi != "ilp32" and abi[-1] not in extensions:
        letter = abi[-1].upper()
        raise UsageError(f"'-mabi={abi}' needs the {letter} extension, which '-march={isa}' lacks")
    return Target(RV32, isa, abi)


def _target_of(path: str) -> Target:
    """A link of objects alone needs no flag: the first says what it is for."""
    from binutils import FormatError, open_elf
    from binutils.elf import constants as c

    try:
        elf = open_elf(path)
    except FormatError:
        return Target(X86_64)  # It may be a script. If not, the linker will say so.
    if elf.machine != c.EM_RISCV or elf.bits != 32:
        return Target(I386 if elf.machine == c.EM_386 else X86_64)
    from binutils.arch.riscv.attributes import TAG_ARCH
    from binutils.arch.riscv.isa import parse_isa
    from binutils.elf.attributes import file_attributes

    extensions = parse_isa(str(file_attributes(elf, "riscv").get(TAG_ARCH, "rv32g")))
    letters = "".join(letter for letter in "imafdc" if letter in extensions)
    return _riscv("rv32" + letters.replace("imafd", "g"), riscv_abi(elf.header.e_flags))
