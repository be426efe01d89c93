"""The names of registers by their DWARF numbers, for the machines on which GNU names them."""

from functools import cache

from binutils.arch.numbering import numbered
from binutils.elf import constants as c

_CSR_BASE = 4096


def _series(start: int, prefix: str, count: int, first: int = 0) -> dict[int, str]:
    return {start + step: f"{prefix}{first + step}" for step in range(count)}


def _i386() -> dict[int, str]:
    words = "eax ecx edx ebx esp ebp esi edi eip eflags 37:fcw fsw mxcsr es cs ss ds fs gs"
    names = numbered("", words + " 48:tr ldtr") | _series(11, "st", 8) | _series(21, "xmm", 8)
    return names | _series(29, "mm", 8) | _series(93, "k", 8)


def _x86_64() -> dict[int, str]:
    words = "rax rdx rcx rbx rsi rdi rbp rsp 16:rip 49:rflags es cs ss ds fs gs 58:fs.base gs.base"
    names = numbered("", words + " 62:tr ldtr mxcsr fcw fsw") | _series(8, "r", 8, 8)
    names |= _series(17, "xmm", 16) | _series(33, "st", 8) | _series(41, "mm", 8)
    return names | _series(67, "xmm", 16, 16) | _series(118, "k", 8)


def _aarch64() -> dict[int, str]:
    names = _series(0, "x", 31) | numbered("", "31:sp 33:elr 46:vg ffr") | _series(48, "p", 16)
    return names | _series(64, "v", 32) | _series(96, "z", 32)


def _s390() -> dict[int, str]:
    order = (0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15)
    names = {16 + place: f"f{number}" for place, number in enumerate(order)}
    names |= {68 + place: f"v{16 + number}" for place, number in enumerate(order)}
    return names | _series(32, "cr", 16) | _series(48, "a", 16) | {64: "pswm", 65: "pswa"}


def _riscv() -> dict[int, str]:
    from binutils.arch.riscv import registers

    names = dict(enumerate(registers.integer_names() + registers.float_names()))
    names |= _series(96, "v", 32) | _series(_CSR_BASE, "csr", 4096)
    for version in registers.PRIVILEGED_VERSIONS:
        names |= {_CSR_BASE + n: name for n, name in registers.csr_names(version).items()}
    return names


_TABLES = {
    c.EM_386: _i386,
    c.EM_IAMCU: _i386,
    c.EM_X86_64: _x86_64,
    c.EM_AARCH64: _aarch64,
    c.EM_S390: _s390,
    c.EM_RISCV: _riscv,
}


@cache
def register_names(machine: int) -> dict[int, str]:
    """A register that is missing goes by "r" and its number. The result is shared."""
    return _TABLES[machine]() if machine in _TABLES else {}
