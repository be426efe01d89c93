"""Fills in the fields of instructions and data, or chooses the relocation that GNU as would."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, final

from binutils.arch.x86 import relocation_types as r
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import DATA, Expr, Fixup, Symbol
from binutils.asm.symbols import may_be_discarded, spelling
from binutils.asm.x86.operators import I386_OPERATORS, RELATIVE_OPERATORS, X86_64_OPERATORS
from binutils.elf.constants import SHF_MERGE, STB_LOCAL, STT_FUNC, STT_TLS

GOT_SYMBOL: Final = "_GLOBAL_OFFSET_TABLE_"

# The kind of an instruction's fixup is a set of these. Its `extra` is the number of bytes from
# the field to the instruction's end if it is relative, else from the instruction's start.
EXTENDED: Final = 1  # By its sign, to 64 bits.
UNSIGNED: Final = 2  # An immediate of a 32-bit operation in 64-bit mode.
BRANCH: Final = 4
LONG_MODE: Final = 256  # A branch in 64-bit code, which may go through the PLT.
RELAXABLE: Final = 8  # The linker may rewrite the instruction to do without the GOT.
HAS_REX: Final = 16
ADDRESS: Final = 32  # Of a memory operand.


@final
class Relocator:
    def __init__(self, asm: Assembler, is_elf64: bool) -> None:
        self.asm = asm
        self.is_elf64 = is_elf64
        self.operators = X86_64_OPERATORS if is_elf64 else I386_OPERATORS
        if is_elf64:
            self.absolute = {1: r.R_X86_64_8, 2: r.R_X86_64_16, 4: r.R_X86_64_32, 8: r.R_X86_64_64}
            self.relative = {1: r.R_X86_64_PC8, 2: r.R_X86_64_PC16, 4: r.R_X86_64_PC32}
            self.relative[8] = r.R_X86_64_PC64
            self.to_got = {4: r.R_X86_64_GOTPC32, 8: r.R_X86_64_GOTPC64}
        else:
            self.absolute = {1: r.R_386_8, 2: r.R_386_16, 4: r.R_386_32}
            self.relative = {1: r.R_386_PC8, 2: r.R_386_PC16, 4: r.R_386_PC32}
            self.to_got = {4: r.R_386_GOTPC}
        self.plain = {*self.absolute.values(), *self.relative.values()}
        if is_elf64:
            self.plain.add(r.R_X86_64_32S)

    def keeps_symbol(self, type: int, symbol: Symbol) -> bool:
        if type == self.relative[4] and _is_merged(symbol):
            return True
        return type not in self.plain

    def fix(self, fixup: Fixup, value: Expr) -> None:
        kind = 0 if fixup.kind == DATA else fixup.kind
        symbol = value.symbol
        modifier = value.modifier
        if modifier == "plt" and (symbol is None or _is_fixed(symbol, fixup)):
            modifier = ""
        if modifier:
            self._fix_operator(fixup, value, kind)
        elif value.minus is not None:
            self._fix_difference(fixup, value, value.minus)
        elif fixup.pc_relative:
            self._fix_relative(fixup, value, kind)
        elif symbol is None:
            self.asm.patch_checked(fixup, value.number, kind & EXTENDED != 0)
        elif symbol.name == GOT_SYMBOL:
            self._relocate(fixup, self.to_got, symbol, value.number + fixup.extra)
        elif kind & EXTENDED and self.is_elf64:
            self.asm.relocate(fixup, r.R_X86_64_32S, symbol, value.number)
        else:
            self._relocate(fixup, self.absolute, symbol, value.number)

    def _relocate(
        self, fixup: Fixup, types: dict[int, int], symbol: Symbol | None, addend: int
    ) -> None:
        if fixup.size not in types:
            machine = "x86-64" if self.is_elf64 else "i386"
            raise SourceError(f"{machine} has no such relocation for a {fixup.size}-byte field")
        if types is not self.absolute:
            self._check_width(fixup)
        self.asm.relocate(fixup, types[fixup.size], symbol, addend)

    def _check_width(self, fixup: Fixup) -> None:
        if fixup.size == 8 and self.asm.target.bits == 32:
            raise SourceError("x32 has no such relocation for an 8-byte field")

    def _fix_relative(self, fixup: Fixup, value: Expr, kind: int) -> None:
        symbol = value.symbol
        addend = value.number - fixup.extra
        if symbol is None and self.asm.is_flat:
            self._patch_distance(fixup, addend - fixup.address)
        elif symbol is None and not kind & BRANCH:
            self.asm.patch_checked(fixup, value.number, True)
        elif symbol is None and fixup.size == 1:
            raise SourceError("a short branch cannot go to an absolute address")
        elif symbol is None:
            self._relocate(fixup, self.relative, None, addend)
        elif symbol.is_local and symbol.section is fixup.section:
            self._patch_distance(fixup, symbol.address + addend - fixup.address)
        elif symbol.name == GOT_SYMBOL:
            self._relocate(fixup, self.to_got, symbol, addend)
        elif (
            kind & LONG_MODE and self.is_elf64 and fixup.size == 4 and _may_need_plt(value, symbol)
        ):
            self.asm.relocate(fixup, r.R_X86_64_PLT32, symbol, addend)
        else:
            self._relocate(fixup, self.relative, symbol, addend)

    def _patch_distance(self, fixup: Fixup, distance: int) -> None:
        if fixup.size == 1 and not -128 <= distance <= 127:
            raise SourceError(f"the target is {distance} bytes away; this branch has -128 to 127")
        self.asm.patch_checked(fixup, distance, fixup.size == 4)

    def _fix_difference(self, fixup: Fixup, value: Expr, minus: Symbol) -> None:
        symbol = value.symbol
        if minus.section is not fixup.section or fixup.pc_relative:
            raise SourceError(f"no relocation can subtract here: {self.asm.explain(value)}")
        is_got = symbol is not None and symbol.name == GOT_SYMBOL
        addend = value.number + fixup.address - minus.address
        self._relocate(fixup, self.to_got if is_got else self.relative, symbol, addend)

    def _fix_operator(self, fixup: Fixup, value: Expr, kind: int) -> None:
        symbol = value.symbol
        name = value.modifier
        if symbol is None or value.minus is not None:
            cause = "a linker" if self.asm.is_flat else "one symbol, from which none is subtracted"
            raise SourceError(f"'@{name}' needs {cause}")
        if name == "size" and symbol.is_local and symbol.is_defined:
            self.asm.patch_checked(fixup, self._size_of(symbol) + value.number)
            return
        type = self._operator_type(fixup, name, kind)
        if name.startswith("tls") or name.endswith("tpoff"):
            if symbol.type == STT_FUNC:
                raise SourceError(f"the function '{spelling(symbol)}' is not thread-local")
            symbol.type = STT_TLS
        addend = value.number - fixup.extra if fixup.pc_relative else value.number
        section = symbol.section
        may_yield = name == "gotoff" and kind & ADDRESS != 0 and not self.is_elf64
        if may_yield and section and _is_fixed(symbol, fixup) and not _is_merged(symbol):
            symbol, addend = section.symbol, addend + symbol.address
        self.asm.relocate(fixup, type, symbol, addend)

    def _size_of(self, symbol: Symbol) -> int:
        section = symbol.section
        if section is not None and symbol is section.symbol:
            return section.size
        return 0 if symbol.size is None else self.asm.constant(symbol.size)

    def _operator_type(self, fixup: Fixup, name: str, kind: int) -> int:
        types = self.operators[name]
        if fixup.size not in types:
            sizes = " or ".join([str(size) for size in types])
            raise SourceError(f"'@{name}' needs a field of {sizes} bytes, not {fixup.size}")
        if name != "size":
            self._check_width(fixup)
        if fixup.pc_relative and not (
            name in RELATIVE_OPERATORS if self.is_elf64 else name == "plt"
        ):
            raise SourceError(f"'@{name}' cannot be relative to the instruction pointer")
        if kind & UNSIGNED and name != "size":
            raise SourceError(f"'@{name}' is signed, so it needs a 64-bit operation")
        if kind & RELAXABLE:
            if name == "gotpcrel" and fixup.pc_relative:
                return r.R_X86_64_REX_GOTPCRELX if kind & HAS_REX else r.R_X86_64_GOTPCRELX
            if name == "got" and not self.is_elf64:
                return r.R_386_GOT32X
        return types[fixup.size]


def _is_fixed(symbol: Symbol, fixup: Fixup) -> bool:
    return symbol.is_local and not may_be_discarded(symbol, fixup.section)


def _is_merged(symbol: Symbol) -> bool:
    section = symbol.section
    return section is not None and section.flags & SHF_MERGE != 0


def _may_need_plt(value: Expr, symbol: Symbol) -> bool:
    return value.number == 0 and symbol.binding != STB_LOCAL
