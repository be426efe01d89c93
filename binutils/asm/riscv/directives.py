"""RISC-V's own directives."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.attributes import PRIVILEGED_VERSION_TAGS, TAG_ARCH
from binutils.arch.riscv.forms import instruction_length
from binutils.arch.riscv.versioned_isa import IsaError
from binutils.asm.actions import Action
from binutils.asm.characters import is_name_start
from binutils.asm.errors import SourceError
from binutils.asm.model import Fixup
from binutils.asm.riscv.emitting import Encoded
from binutils.asm.riscv.extensions import parse_extensions
from binutils.elf.constants import STO_RISCV_VARIANT_CC
from binutils.suggestions import suggestion

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler
    from binutils.asm.riscv.target import RiscvTarget

_FORMATS = ["r", "r4", "i", "s", "b", "sb", "u", "j", "uj"]
_FORMATS += ["cr", "ci", "ciw", "css", "cl", "cs", "ca", "cb", "cj"]
_SWITCHES = {
    "pic": ("pic", True),
    "nopic": ("pic", False),
    "relax": ("relax", True),
    "norelax": ("relax", False),
    "csr-check": ("csr-check", True),
    "no-csr-check": ("csr-check", False),
}
_COMPRESSION = {"rvc": "+c", "norvc": "-c"}


def _option(target: RiscvTarget, asm: Assembler, operands: str) -> None:
    name, comma, changes = map(str.strip, operands.partition(","))
    extensions, switches = target.extensions, target.switches
    if operands == "push":
        target.saved.append((extensions, switches))
    elif operands == "pop":
        if not target.saved:
            raise SourceError("'.option pop' has no '.option push' before it")
        target.configure(*target.saved.pop())
    elif operands in _SWITCHES:
        target.configure(extensions, switches | dict([_SWITCHES[operands]]))
    elif operands in _COMPRESSION or (name == "arch" and comma):
        try:
            changed = extensions.changed(_COMPRESSION.get(operands, changes))
        except IsaError as error:
            raise SourceError(str(error)) from None
        target.configure(changed, switches)
    else:
        known = ["push", "pop", "arch,", *_SWITCHES, *_COMPRESSION]
        asm.warn(f"unknown option '{operands}' is ignored{suggestion(operands, known)}")


def _attribute(target: RiscvTarget, asm: Assembler, operands: str) -> None:
    tag = target.attributes.read(asm, "riscv", operands)
    if target.has_started and tag in (TAG_ARCH, *PRIVILEGED_VERSION_TAGS):
        raise SourceError("this attribute must come before the first instruction")
    if tag == TAG_ARCH:
        text = str(target.attributes.values["riscv"][tag])
        try:
            extensions = parse_extensions(text, target.extensions.edition)
        except IsaError as error:
            raise SourceError(str(error)) from None
        target.bits = extensions.bits
        target.configure(extensions, target.switches)


def _gnu_attribute(target: RiscvTarget, asm: Assembler, operands: str) -> None:
    target.attributes.read(asm, "gnu", operands)


def _variant_cc(target: RiscvTarget, asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    symbol = asm.symbol(parser.name())
    parser.finish()
    symbol.other |= STO_RISCV_VARIANT_CC
    asm.symbols.enlist(symbol)


def _thread_offset(size: int, type: int, target: RiscvTarget, asm: Assembler, text: str) -> None:
    value = asm.parse(text)
    if value.symbol is None or value.minus is not None:
        raise SourceError("expected a thread-local variable, perhaps plus a number")
    asm.add_fixup(Fixup(0, size, value, type))
    asm.emit(bytes(size))


def _insn(target: RiscvTarget, asm: Assembler, operands: str) -> Action:
    parser = asm.parser(operands)
    format = parser.word()
    if format in _FORMATS:
        encoded = target.instruction(f".insn.{format}", parser.rest())
        parcel = int.from_bytes(encoded.data[:2], "little")
        length = instruction_length(parcel)
        if length != len(encoded.data) and (length == 2 or encoded.tail):
            raise SourceError(f"the opcode announces an instruction of {length} bytes")
        encoded.data = encoded.data.ljust(length, b"\0")
    else:
        symbol = asm.symbols.by_name.get(format)
        if format and is_name_start(ord(format[0])) and not (symbol and symbol.is_defined):
            raise SourceError(f"unknown format '{format}'; known are {', '.join(_FORMATS)}")
        target.has_started = True
        encoded = Encoded(target.mapping, _raw_instruction(asm, operands))
    encoded.instruction = f".insn {operands}"
    return encoded


def _raw_instruction(asm: Assembler, operands: str) -> bytes:
    """`VALUE` or `LENGTH, VALUE`."""
    parser = asm.parser(operands)
    parser.is_wide = True
    stated = word = parser.constant()
    has_length = parser.accept(",")
    if has_length:
        word = parser.constant()
    parser.finish()
    length = instruction_length(word & 0xFFFF)
    if word >> 8 * length or (has_length and stated != length):
        raise SourceError(f"the low bits of {word:#x} announce an instruction of {length} bytes")
    return word.to_bytes(length, "little")


DIRECTIVES: dict[str, Callable[[RiscvTarget, Assembler, str], Action | None]] = {
    ".option": _option,
    ".attribute": _attribute,
    ".gnu_attribute": _gnu_attribute,
    ".variant_cc": _variant_cc,
    ".dtprelword": partial(_thread_offset, 4, r.R_RISCV_TLS_DTPREL32),
    ".dtpreldword": partial(_thread_offset, 8, r.R_RISCV_TLS_DTPREL64),
    ".insn": _insn,
}
