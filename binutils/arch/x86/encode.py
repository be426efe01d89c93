"""Turns a mnemonic and structured operands into bytes, choosing among encodings as GNU as does."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.arch.x86 import forms, operands, registers, request, unusual
from binutils.arch.x86.choose import fitting, leaves_size_open, low_half, shorter_mirror
from binutils.arch.x86.recipes import IN_BOTH, Recipe, Slot
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import (
    IN_MEMORY,
    REX,
    REX_W,
    EncodingError,
    Mode,
    Operand,
    Request,
    signed,
)
from binutils.arch.x86.spellings import find_recipes

_SEGMENT_PREFIXES: Final = b"\x26\x2e\x36\x3e\x64\x65"
_SELECTING_PREFIXES: Final = b"\x00\x66\xf3\xf2"
_RM_16: Final = b"\0\0\0\7\0\6\4\5"  # By the number of a lone base register.
_SS: Final = registers.SEGMENT + 2
_LEA: Final = 0x8D


@final
class Field:
    """Bytes of an instruction that were left zero, since their value is not known yet."""

    def __init__(self, operand: Operand, offset: i64, size: i64) -> None:
        self.operand = operand
        self.offset = offset
        self.size = size
        self.is_extended = False  # By its sign, to 64 bits.
        self.is_relative = False  # To the end of the instruction.
        self.is_branch = False
        self.in_modrm = False


@final
class Encoder:
    """Encodes for one mode. `fields`, `rex` and `warnings` tell of the last instruction."""

    def __init__(self, mode: Mode) -> None:
        self.mode: Final = mode
        self.bits: Final[i64] = mode.bits
        self.fields: list[Field] = []
        self.warnings: list[str] = []
        self.rex: i64 = 0
        self._recipes: Final[dict[str, list[Recipe]]] = {}
        self._out: Final = BytesWriter()
        self._reg: i64 = 0
        self._rm: i64 = 0
        self._vvvv: i64 = 0
        self._last: i64 = 0
        self._memory: Operand | None = None
        self._unit: i64 = 1
        self._segment: i64 = 0
        self._address_size: i64 = 0

    def recipes(self, mnemonic: str) -> list[Recipe]:
        recipes = self._recipes.get(mnemonic)
        if recipes is None:
            recipes = self._recipes[mnemonic] = find_recipes(mnemonic, self.mode)
        return recipes

    def choose(self, wanted: Request) -> Recipe:
        if self.warnings:
            self.warnings = []
        recipes = self.recipes(wanted.mnemonic)
        place = fitting(recipes, 0, wanted, self.bits)
        if place < 0:
            raise unusual.mismatch(recipes, wanted, self.mode)
        recipe = recipes[place]
        if wanted.prefixes or recipe.is_special:
            return unusual.reconsider(recipes, place, wanted, self.mode, self.warnings)
        is_open = not recipe.has_default and leaves_size_open(wanted)
        if is_open and fitting(recipes, place + 1, wanted, self.bits) >= 0:
            return unusual.reconsider(recipes, place, wanted, self.mode, self.warnings)
        return shorter_mirror(recipe, wanted)

    def encode(self, recipe: Recipe, wanted: Request) -> bytes:
        out = self._out
        out.truncate(0)
        if self.fields:
            self.fields = []
        opcode = self._place_operands(recipe, wanted)
        self._write_prefixes(recipe, wanted)
        if recipe.family == request.LEGACY:
            self._write_legacy_escape(recipe, wanted)
        elif recipe.family == request.VEX:
            self._write_vex(recipe, wanted)
        else:
            self._write_evex(recipe, wanted)
        out.append(opcode)
        memory = self._memory
        if memory is None:
            if recipe.has_modrm:
                out.append(recipe.mod | (self._reg & 7) << 3 | self._rm & 7)
        elif self._address_size == 2:
            self._write_address_16(memory, wanted)
        else:
            self._write_address(memory, recipe, wanted)
        for slot in recipe.slots:
            if slot.place >= operands.IMMEDIATE:
                self._write_number(slot, wanted.operands[slot.position])
        if self._last >= 0:
            out.append(self._last)
        return out.getvalue()

    def _place_operands(self, recipe: Recipe, wanted: Request) -> i64:
        """Sort the operands into the fields of the encoding, and return the opcode."""
        opcode = recipe.opcode
        self._reg = recipe.reg
        self._rm = recipe.rm
        self._vvvv = 0
        self._last = recipe.trailing
        self._memory = None
        self._unit = 1
        self._segment = wanted.segment
        self._address_size = recipe.address_size
        self.rex = REX_W if recipe.w else 0
        for slot in recipe.slots:
            operand = wanted.operands[slot.position]
            place = slot.place
            number = operand.register & 31
            self.rex |= operand.rex
            if operand.kinds & slot.kinds & IN_MEMORY:
                self._place_memory(operand, slot, recipe)
            elif place == operands.IN_REG:
                self._reg = number
            elif place <= operands.IN_RM_REGISTER:
                self._rm = number
            elif place == operands.IN_VVVV:
                self._vvvv = number
            elif place == operands.IN_OPCODE:
                opcode += number & 7
                self._rm = number
            elif place == IN_BOTH:
                self._reg = self._rm = number
            elif place == operands.IN_IMMEDIATE_HIGH:
                self._last = number << 4
            elif place == operands.IMMEDIATE_LOW:
                self._last |= operand.number & 15
        self.rex |= self._reg >> 1 & 4 | self._rm >> 3 & 1
        return opcode

    def _place_memory(self, operand: Operand, slot: Slot, recipe: Recipe) -> None:
        base = operand.register
        if operand.address_size:
            if self._address_size and self._address_size != operand.address_size:
                raise EncodingError("the operands differ in their address size")
            self._address_size = operand.address_size
        usual: i64 = registers.DS
        if slot.place == operands.STRING:
            usual = unusual.string_segment(operand, slot, self.warnings)
        elif slot.place != operands.OFFSET:
            self._memory = operand
            self._rm = base & 15 if base != NO_REGISTER else 0
            if operand.index != NO_REGISTER:
                self.rex |= operand.index >> 2 & 2
            if base & 30 == 4:
                usual = _SS
            if recipe.family == request.EVEX:
                form = recipe.form
                self._unit = form.broadcast if operand.broadcast else form.element or slot.size
        if operand.segment != NO_REGISTER and operand.segment != usual:
            prefix: i64 = _SEGMENT_PREFIXES[operand.segment & 7]
            if self._segment and self._segment != prefix:
                raise EncodingError("an instruction can have only one segment prefix")
            self._segment = prefix

    def _write_prefixes(self, recipe: Recipe, wanted: Request) -> None:
        out = self._out
        if recipe.wait or wanted.wait:
            out.append(0x9B)
        if self._segment and not recipe.is_branch:
            out.append(self._segment)
        natural = self.bits >> 3
        if wanted.address:
            other: i64 = 2 if natural == 4 else 4
            if self._address_size and self._address_size != other:
                raise EncodingError(f"the prefix asks for a {8 * other}-bit address")
            self._address_size = other
        if not self._address_size:
            self._address_size = natural
        elif self._address_size != natural:
            out.append(0x67)

    def _write_legacy_escape(self, recipe: Recipe, wanted: Request) -> None:
        out = self._out
        if recipe.data_prefix or wanted.data or recipe.selector == 1:
            out.append(0x66)
        if self._segment and recipe.is_branch:  # A hint, which GNU puts after the sizes.
            out.append(self._segment)
        if recipe.selector > 1:
            out.append(_SELECTING_PREFIXES[recipe.selector])
        elif wanted.repeat:
            out.append(wanted.repeat)
        if self.rex & wanted.rex & 15:
            raise EncodingError("the REX prefix has a bit that the operands set already")
        rex = self.rex | wanted.rex
        if wanted.lock or (rex & 15 and self.bits != 64):  # Without REX, this is the way to cr8.
            out.append(0xF0)
        if rex & request.HIGH_BYTE:
            if self.rex != request.HIGH_BYTE:
                raise EncodingError("ah, bh, ch and dh cannot be used with a REX prefix")
            rex = wanted.rex
        elif wanted.wants_rex:
            rex |= REX
        self.rex = rex if self.bits == 64 else 0
        if self.rex:
            out.append(rex | REX)
        if recipe.map:
            out.append(0x0F)
            if recipe.map > 1:
                out.append(0x38 if recipe.map == 2 else 0x3A)

    def _write_vex(self, recipe: Recipe, wanted: Request) -> None:
        out = self._out
        rex = self.rex
        last = (~self._vvvv & 15) << 3 | (recipe.length >> 5) << 2 | recipe.selector
        if recipe.map == 1 and not rex & 11 and not wanted.long_vex:
            out.append(0xC5)
            out.append((~rex & 4) << 5 | last)
        else:
            out.append(0x8F if recipe.map >= 8 else 0xC4)
            out.append((~rex & 7) << 5 | recipe.map)
            out.append((rex & REX_W) << 4 | last)

    def _write_evex(self, recipe: Recipe, wanted: Request) -> None:
        out = self._out
        memory = self._memory
        rex = self.rex | self._rm >> 3 & 2
        high = self._vvvv & 16
        last = unusual.mask_bits(recipe, wanted) | (recipe.length >> 5) << 5
        if memory is not None:
            if memory.index != NO_REGISTER:
                high |= memory.index & 16
            if memory.broadcast:
                last |= 0x10
        if wanted.rounding != request.NO_ROUNDING:
            unusual.check_rounding(recipe, wanted, self.mode)
            last = last & ~0x60 | (wanted.rounding & 3) << 5 | 0x10
        out.append(0x62)
        out.append((~rex & 7) << 5 | ~self._reg & 16 | recipe.map)
        out.append((rex & REX_W) << 4 | (~self._vvvv & 15) << 3 | 4 | recipe.selector)
        out.append(last | (high ^ 16) >> 1)

    def _write_address_16(self, memory: Operand, wanted: Request) -> None:
        number = signed(low_half(memory.number), 2)
        base = memory.register & 7
        if memory.register == NO_REGISTER:
            self._out.append((self._reg & 7) << 3 | 6)
            self._write_displacement(memory, number, 2)
            return
        rm: i64 = _RM_16[base] if memory.index == NO_REGISTER else base - 3 | memory.index & 1
        size = self._displacement_size(memory, number, rm == 6, 2, wanted)
        self._out.append(size << 6 | (self._reg & 7) << 3 | rm)
        self._write_displacement(memory, number, size)

    def _write_address(self, memory: Operand, recipe: Recipe, wanted: Request) -> None:
        out = self._out
        number = memory.number if self.bits == 64 else low_half(memory.number)
        # A short lea keeps only the low bits of its address.
        is_lea = recipe.opcode == _LEA and recipe.map == 0
        is_extended = self._address_size == 8 and not (is_lea and not recipe.w)
        if not is_extended:
            number = signed(number, 4)
        elif not -0x80000000 <= number <= 0x7FFFFFFF:
            raise EncodingError(f"displacement {number:#x} is outside -0x80000000 to 0x7fffffff")
        base = memory.register
        modrm = (self._reg & 7) << 3
        index: i64 = 4
        if memory.index != NO_REGISTER and memory.index < registers.SPECIAL:
            index = memory.index & 7
        size: i64 = 4
        if base >= registers.SPECIAL or (base == NO_REGISTER == memory.index and self.bits < 64):
            out.append(modrm | 5)
        elif base == NO_REGISTER:
            out.append(modrm | 4)
            out.append(memory.scale << 6 | index << 3 | 5)
        else:
            size = self._displacement_size(memory, number, base & 7 == 5, 4, wanted)
            modrm |= 0x80 if size == 4 else size << 6
            if memory.index != NO_REGISTER or base & 7 == 4 or recipe.flags & forms.NEEDS_SIB:
                out.append(modrm | 4)
                out.append(memory.scale << 6 | index << 3 | base & 7)
            else:
                out.append(modrm | base & 7)
        self._write_displacement(memory, number, size)
        if self.fields:
            self.fields[-1].is_extended = is_extended
            self.fields[-1].is_relative = base >= registers.SPECIAL

    def _displacement_size(
        self, memory: Operand, number: int, needed: bool, full: i64, wanted: Request
    ) -> i64:
        asked = wanted.displacement_size
        if memory.unknown is not None or asked > 1:
            return full
        if not number and not needed and not asked:
            return 0
        unit = int(self._unit)
        return 1 if number % unit == 0 and -128 <= number // unit <= 127 else full

    def _write_displacement(self, memory: Operand, number: int, size: i64) -> None:
        if size == 1:
            self._out.append(number // int(self._unit) & 0xFF)
        elif size:
            self._write_field(memory, number, size)
            if self.fields:
                self.fields[-1].in_modrm = True

    def _write_number(self, slot: Slot, operand: Operand) -> None:
        number = operand.number if self.bits == 64 else low_half(operand.number)
        if slot.place == operands.IMMEDIATE:
            self._write_field(operand, number, slot.stored, slot.size)
        elif slot.place == operands.OFFSET:
            self._write_field(operand, number, self._address_size)
        elif slot.place == operands.RELATIVE:
            field = Field(operand, len(self._out), slot.stored)
            field.is_relative = field.is_branch = True
            self.fields.append(field)
            self._out.write(bytes(slot.stored))

    def _write_field(self, operand: Operand, number: int, size: i64, extended: i64 = 0) -> None:
        out = self._out
        if operand.unknown is not None:
            field = Field(operand, len(out), size)
            field.is_extended = size == 4 and extended == 8
            self.fields.append(field)
        elif size < 8 and extended <= size and abs(number) >> 8 * int(size):
            cut = number & (1 << 8 * int(size)) - 1
            self.warnings.append(f"{number:#x} does not fit {8 * size} bits and is cut to {cut:#x}")
        for _ in range(size):
            out.append(number & 0xFF)
            number >>= 8
