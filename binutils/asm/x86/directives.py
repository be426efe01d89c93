"""The directives that only x86 has."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from binutils.asm.actions import Directive
from binutils.asm.errors import SourceError
from binutils.elf import constants as c

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler
    from binutils.asm.x86.target import X86

LARGE_SECTIONS = {
    ".lbss": (c.SHT_NOBITS, c.SHF_ALLOC | c.SHF_WRITE | c.SHF_X86_64_LARGE),
    ".ldata": (c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_WRITE | c.SHF_X86_64_LARGE),
    ".lrodata": (c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_X86_64_LARGE),
}


def _change(asm: Assembler, operands: str, **changes: object) -> None:
    asm.parser(operands).finish()
    target = cast("X86", asm.target)
    vars(target.settings).update(changes)
    target.settings_changed()


def _one_of(operands: str, *words: str) -> str:
    operands = operands.lower()
    if operands and operands not in words:
        raise SourceError(f"expected one of {', '.join(words)}, not '{operands}'")
    return operands


def _syntax(asm: Assembler, operands: str, intel: bool) -> None:
    _change(asm, "", intel=intel, naked=_one_of(operands, "prefix", "noprefix") == "noprefix")


def _check_level(asm: Assembler, operands: str) -> None:
    if _one_of(operands, "none", "warning", "error") == "error":
        raise SourceError("'error' is not supported here; use --fatal-warnings")


def _sse_check(asm: Assembler, operands: str) -> None:
    if operands != "none":
        raise SourceError("only '.sse_check none' is supported")


def _arch(asm: Assembler, operands: str) -> None:
    name, _, jumps = (part.strip() for part in operands.partition(","))
    _one_of(jumps, "jumps", "nojumps")
    target = cast("X86", asm.target)
    settings = target.settings
    if name == "push":
        settings.saved.append(settings.architecture)
    elif name == "pop":
        if not settings.saved:
            raise SourceError("'.arch pop' without '.arch push'")
        settings.architecture = settings.saved.pop()
    elif name == "default":
        settings.architecture = settings.default_architecture
    elif problem := settings.choose_architecture(name):
        raise SourceError(problem)
    target.settings_changed()


def _large_common(asm: Assembler, operands: str) -> None:
    from binutils.asm.directives.symbols import common

    if asm.target.machine != c.EM_X86_64:
        asm.warn("only x86-64 has large common blocks; this is a plain one")
        common(asm, operands)
        return
    asm.get_section(".lbss", *LARGE_SECTIONS[".lbss"])
    common(asm, operands, ".lbss").is_large_common = True


DIRECTIVES: dict[str, Directive] = {
    ".code16": partial(_change, bits=16, wide_stack=False),
    ".code16gcc": partial(_change, bits=16, wide_stack=True),
    ".code32": partial(_change, bits=32, wide_stack=False),
    ".code64": partial(_change, bits=64, wide_stack=False),
    ".att_syntax": partial(_syntax, intel=False),
    ".intel_syntax": partial(_syntax, intel=True),
    ".att_mnemonic": partial(_change, intel_mnemonics=False),
    ".intel_mnemonic": partial(_change, intel_mnemonics=True),
    ".allow_index_reg": partial(_change, has_zero_index=True),
    ".disallow_index_reg": partial(_change, has_zero_index=False),
    ".operand_check": _check_level,
    ".sse_check": _sse_check,
    ".arch": _arch,
    ".largecomm": _large_common,
}
