"""Turns the text of an instruction into bytes, fixups and perhaps a jump of open size."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, cast, final

from binutils.arch.x86 import forms, registers, request
from binutils.arch.x86.encode import Encoder, Field
from binutils.arch.x86.recipes import Recipe
from binutils.arch.x86.request import Mode, Operand, Request
from binutils.asm.actions import Code
from binutils.asm.assembler import MOST_CACHED, Assembler
from binutils.asm.characters import split_operands
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fixup, Symbol
from binutils.asm.x86 import marks, relocations
from binutils.asm.x86.branches import Jump, Shapes
from binutils.asm.x86.dialect import Syntax
from binutils.asm.x86.settings import Settings

_NOT_PLAIN: Final = marks.PREFIXES | {"xstore"}  # It may go on, as in "xstore-rng".
_CALL_OR_JUMP: Final = 0xFF


@final
class Translator:
    """Serves one mode and syntax."""

    def __init__(self, asm: Assembler, mode: Mode, syntax: Syntax, settings: Settings) -> None:
        self.asm = asm
        self.syntax = syntax
        self.settings = settings
        self.encoder = Encoder(mode)
        self.operands: dict[str, Operand] = {}
        self._shapes: dict[str, Shapes] = {}

    def translate(self, mnemonic: str, text: str) -> Code:
        wanted = Request()
        wanted.mnemonic = mnemonic
        if mnemonic in _NOT_PLAIN or not self.encoder.recipes(mnemonic) or text.startswith(","):
            text = marks.take_prefixes(wanted, text, self.encoder.mode, self.settings)
            if wanted.mnemonic in marks.PREFIXES:
                return Code(marks.lone_prefixes(wanted, self.encoder.bits, self.settings))
        if "{" in text:
            marks.read_decorated(wanted, split_operands(text), self.syntax)
        elif text:
            wanted.operands = [self._operand(part) for part in split_operands(text)]
        marker = None
        for operand in wanted.operands:
            if operand.is_far or (operand.unknown is not None and self._is_marked(operand)):
                marker = marks.apply_operand(wanted, operand, self.settings) or marker
        recipe = self.encoder.choose(wanted)
        for operand in wanted.operands:
            if operand.unknown is not None and not operand.kinds & request.IMMEDIATE:
                is_reread = mnemonic == "movq" and recipe.form.mnemonic != "movq"
                self._give_turn(_value(operand).symbol, is_reread, text)
        code = self._encode(recipe, wanted) if recipe.longer is None else self._jump(recipe, wanted)
        if marker is not None:
            code.fixups = [Fixup(0, 0, marker, 0)]
        if recipe.count == 1 and not self.encoder.mode.intel:
            self._check_star(recipe, wanted.operands[0])
        for warning in self.encoder.warnings:
            self.asm.warn(warning)
        return code

    def _is_marked(self, operand: Operand) -> bool:
        modifier = _value(operand).modifier
        return modifier != "" and (modifier == "tlscall" or self.settings.is_x32)

    def _check_star(self, recipe: Recipe, operand: Operand) -> None:
        if recipe.flags & forms.INDIRECT and not operand.indirect:
            self.asm.warn("an indirect branch should have a '*'")
        elif operand.segment >= 0 and recipe.is_branch:
            self.asm.warn("a direct branch ignores its segment; an indirect one needs a '*'")

    def _operand(self, text: str) -> Operand:
        operand = self.operands.get(text)
        if operand is None:
            if not text:
                raise SourceError("an operand is missing")
            operand = self.syntax.read(text)
            if not self.asm.volatile:
                if len(self.operands) >= MOST_CACHED:
                    self.operands.clear()
                self.operands[text] = operand
        return operand

    def _give_turn(self, symbol: Symbol | None, is_reread: bool, text: str) -> None:
        """GNU fixes a temporary label's turn among the symbols when an address names it again.

        A `movq` that is a plain `mov` counts as naming it twice. `8+label` does not count.
        """
        if symbol is not None and not symbol.rank and symbol.name and "+" + symbol.name not in text:
            if symbol.place == self.asm.place and symbol.fragment is None and not is_reread:
                self.asm.volatile = True
            else:
                self.asm.symbols.enlist(symbol)

    def _encode(self, recipe: Recipe, wanted: Request) -> Code:
        data = self.encoder.encode(recipe, wanted)
        if not self.encoder.fields:
            return Code(data)
        return Code(data, [self._fixup(field, recipe, data) for field in self.encoder.fields])

    def _branch_kind(self) -> int:
        return relocations.BRANCH | (relocations.LONG_MODE if self.encoder.bits == 64 else 0)

    def _fixup(self, field: Field, recipe: Recipe, data: bytes) -> Fixup:
        value = _value(field.operand)
        kind = self._branch_kind() if field.is_branch else 0
        is_memory = not field.operand.kinds & request.IMMEDIATE
        if is_memory:
            kind |= relocations.ADDRESS
        if field.is_extended:
            kind |= relocations.EXTENDED
        elif field.size == 4 and not (is_memory or field.is_branch or self.settings.is_x32):
            kind |= relocations.UNSIGNED if self.encoder.bits == 64 else 0
        if value.modifier and field.in_modrm and self._is_relaxable(field.operand, recipe):
            kind |= relocations.RELAXABLE | (relocations.HAS_REX if self.encoder.rex else 0)
        fixup = Fixup(field.offset, field.size, value, kind, field.is_relative)
        fixup.extra = len(data) - field.offset if field.is_relative else field.offset
        return fixup

    def _is_relaxable(self, memory: Operand, recipe: Recipe) -> bool:
        """The psABIs let a linker rewrite calls, jumps, loads, tests and arithmetic."""
        has_base = memory.register != registers.NO_REGISTER
        if recipe.map or recipe.data_prefix or not (has_base or memory.index < 0):
            return False
        if not self.settings.relaxes and (has_base or self.settings.is_elf64):
            return False
        opcode = recipe.opcode
        if opcode == _CALL_OR_JUMP:
            return recipe.reg == 2 or recipe.reg == 4
        return opcode == 0x8B or opcode == 0x85 or opcode & 0xC7 == 3

    def _jump(self, short: Recipe, wanted: Request) -> Code:
        near = short.longer
        assert near is not None
        is_plain = not wanted.prefixes
        if not is_plain:
            near = marks.near_form(self.encoder.recipes(wanted.mnemonic), near, wanted)
            if wanted.displacement_size > 1:
                return self._encode(near, wanted)
        shapes = self._shapes.get(wanted.mnemonic) if is_plain else None
        if shapes is None:
            width = near.slots[0].stored
            first = self.encoder.encode(short, wanted)[:-1]
            second = self.encoder.encode(near, wanted)[:-width]
            if near.map and width == 2 and self.settings.architecture.lacks("386"):
                # There is no near conditional jump yet, so the opposite one skips a plain jump.
                second = first[:-1] + bytes([first[-1] ^ 1, 3, 0xE9])
            shapes = Shapes(first, second, width, self.settings.is_shared)
            shapes.kind = self._branch_kind()
            if is_plain:
                self._shapes[wanted.mnemonic] = shapes
        return Code(b"", None, Jump(shapes, _value(wanted.operands[0])))


def _value(operand: Operand) -> Expr:
    return Expr(operand.number) if operand.unknown is None else cast(Expr, operand.unknown)
