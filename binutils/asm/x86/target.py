"""The x86 machine as the assembler sees it."""

# Compiled by mypyc.

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, final

from binutils.arch.x86.request import EncodingError, Mode
from binutils.asm.actions import Action, Directive
from binutils.asm.characters import split_operands
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fixup, Symbol
from binutils.asm.tails import Alignment
from binutils.asm.target import Target
from binutils.asm.x86 import directives, dwarf_registers
from binutils.asm.x86.att import Att
from binutils.asm.x86.dialect import NUMBERS, Syntax
from binutils.asm.x86.instructions import Translator
from binutils.asm.x86.intel import Intel
from binutils.asm.x86.padding import Padding
from binutils.asm.x86.relocations import Relocator
from binutils.asm.x86.settings import Settings
from binutils.dwarf.x86 import INSTRUCTION_POINTERS, entry_instructions
from binutils.elf import constants as c

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler


@final
class X86(Target):
    def __init__(self, asm: Assembler) -> None:
        super().__init__(asm)
        self.settings = settings = Settings(asm.options.machine_options)
        is_elf64 = settings.is_elf64
        self.machine = c.EM_X86_64 if is_elf64 else c.EM_386
        self.bits = 64 if is_elf64 and not settings.is_x32 else 32
        self.uses_rela = is_elf64
        self.slash_starts_comment = True
        self.word_characters = "%*-([{}"
        self.keeps_nop_filler = settings.keeps_nop_filler
        self.word_size = 2
        self.has_extended_floats = True
        if is_elf64:
            self.unwind_section_type = c.SHT_X86_64_UNWIND
            self.section_flags = {"l": c.SHF_X86_64_LARGE}
            self.section_defaults = directives.LARGE_SECTIONS
        word = 8 if is_elf64 else 4
        self.data_alignment_factor, self.initial_cfa_offset = -word, word
        self.return_column = INSTRUCTION_POINTERS[word]
        self.initial_frame = entry_instructions(word)
        self._relocator = Relocator(asm, is_elf64)
        self._translators: dict[str, Translator] = {}
        self._paddings: dict[tuple[int, bool, int], Callable[[int], bytes]] = {}
        self.translator = self._find_translator()
        self._nops = self.nop_maker()

    def start(self) -> None:
        self.settings_changed()

    def settings_changed(self) -> None:
        self.translator = self._find_translator()
        self.dialect = self.translator.syntax
        self._nops = self.nop_maker()
        self.asm.set_mode(self.settings.key())

    def _find_translator(self) -> Translator:
        settings = self.settings
        key = settings.key()
        if key not in self._translators:
            mode = Mode(settings.bits)
            mode.intel = settings.intel
            mode.intel_mnemonics = settings.intel_mnemonics
            mode.wide_stack = settings.wide_stack
            mode.intel64 = settings.intel64
            mode.features = settings.architecture.features
            syntax: Syntax
            if settings.intel:
                syntax = Intel(self.asm, settings.bits, settings.is_elf64)
            else:
                syntax = Att(self.asm, settings.bits, settings.is_elf64)
            syntax.naked = settings.naked
            syntax.has_zero_index = settings.has_zero_index
            self._translators[key] = Translator(self.asm, mode, syntax, settings)
        return self._translators[key]

    def instruction(self, mnemonic: str, operands: str) -> Action:
        try:
            return self.translator.translate(mnemonic, operands)
        except EncodingError as error:
            raise SourceError(str(error) + self._hint(operands)) from None

    def _hint(self, operands: str) -> str:
        names = [part.lower() for part in split_operands(operands)]
        if self.settings.naked or not any(name in NUMBERS for name in names):
            return ""
        return "; a register needs a '%', except after .intel_syntax noprefix"

    def directive(self, name: str) -> Directive | None:
        return directives.DIRECTIVES.get(name)

    def forget(self) -> None:
        for translator in self._translators.values():
            translator.operands.clear()

    def instruction_set(self) -> tuple[int, str]:
        return self.settings.bits, "intel" if self.settings.intel else "att"

    def dwarf_register(self, name: str) -> int | None:
        return dwarf_registers.register_number(name, self.settings.bits == 64)

    def nop_maker(self, longest: int = 0) -> Callable[[int], bytes]:
        has_long_nops = self.settings.architecture.has_long_nops
        key: tuple[int, bool, int] = (self.settings.bits, has_long_nops, longest)
        if key not in self._paddings:
            self._paddings[key] = cache(Padding(key[0], key[1], longest))
        return self._paddings[key]

    def align_code(self, alignment: int, limit: int) -> None:
        self.asm.end_fragment(Alignment(alignment, limit, self._nops))

    def folds(self, symbol: Symbol, minus: Symbol) -> bool:
        return symbol.type != c.STT_GNU_IFUNC

    def keeps_difference(self, fixup: Fixup, symbol: Symbol, minus: Symbol) -> bool:
        """An indirect function's address is not where its resolver stands."""
        return symbol.type == c.STT_GNU_IFUNC and minus.section is fixup.section

    def fix(self, fixup: Fixup, value: Expr) -> None:
        self._relocator.fix(fixup, value)

    def keeps_symbol(self, type: int, symbol: Symbol) -> bool:
        return self._relocator.keeps_symbol(type, symbol)


def create(asm: Assembler) -> Target:
    return X86(asm)
