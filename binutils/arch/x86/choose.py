"""Chooses the recipe that fits an instruction's operands."""

# Compiled by mypyc.

from mypy_extensions import i64

from binutils.arch.x86 import forms, operands, registers, request
from binutils.arch.x86.recipes import Recipe, Slot
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import IN_MEMORY, Operand, Request, signed


def fitting(recipes: list[Recipe], start: i64, wanted: Request, bits: i64) -> i64:
    """The place of the first recipe from `start` on that fits, or -1."""
    given = wanted.operands
    count: i64 = len(given)
    families = wanted.families
    if wanted.rounding != request.NO_ROUNDING:
        families &= request.EVEX
    for operand in given:
        if operand.needs_evex:
            families &= request.EVEX
    place = start
    while place < len(recipes):
        recipe = recipes[place]
        if recipe.count == count and recipe.family & families:
            for slot in recipe.slots:
                operand = given[slot.position]
                if not (operand.kinds & slot.kinds and fits(operand, slot, recipe, wanted, bits)):
                    break
            else:
                if not recipe.flags & forms.MARK_VEX or wanted.families == request.VEX:
                    return place
        place += 1
    return -1


def fits(operand: Operand, slot: Slot, recipe: Recipe, wanted: Request, bits: i64) -> bool:
    """Whether an operand of the right kind is also right in its details."""
    kinds = operand.kinds & slot.kinds
    if operand.indirect and not recipe.flags & forms.INDIRECT:
        return False
    if kinds & IN_MEMORY:
        return _fits_memory(operand, slot, recipe, wanted, bits)
    if kinds & request.IMMEDIATE:
        if operand.size and operand.size != (recipe.suffix_size or slot.size):
            return False
        if recipe.needs_size and not (operand.size or wanted.data):
            return False
        return _fits_immediate(operand, slot, recipe, bits)
    return slot.register == NO_REGISTER or slot.register & 31 == operand.register & 31


def _fits_memory(operand: Operand, slot: Slot, recipe: Recipe, wanted: Request, bits: i64) -> bool:
    if slot.place == operands.OFFSET:
        if operand.address_size or operand.index != NO_REGISTER or operand.needs_modrm:
            return False
        if bits < 64 or wanted.address or operand.wide or "always" in recipe.notes:
            return True
        return not -0x80000000 <= operand.number <= 0x7FFFFFFF
    if slot.place == operands.STRING and not operand.address_size:
        return False
    is_vector = registers.XMM <= operand.index < registers.MMX
    if slot.index_bank != (operand.index & ~31 if is_vector else 0):
        return False
    if operand.broadcast:
        element = recipe.form.broadcast
        if operand.size and operand.size != element:
            return False
        return operand.broadcast == request.ANY_COUNT or operand.broadcast * element == slot.size
    # A bare address after a near branch is where it goes, never where its target is stored.
    is_near = recipe.flags & forms.INDIRECT != 0 and slot.place == operands.IN_RM
    return not (is_near and operand.kinds & request.TARGET)


def _fits_immediate(operand: Operand, slot: Slot, recipe: Recipe, bits: i64) -> bool:
    stored = slot.stored
    if operand.unknown is not None:
        if operand.wide and slot.size == 8:
            return stored == 8
        return stored == slot.size or stored > 1
    number = operand.number if bits == 64 else low_half(operand.number)
    if recipe.suffix_size == 2 or recipe.suffix_size == 4:
        number = signed(signed(number, 4), recipe.suffix_size)
    elif bits == 16 and stored == 1 and recipe.map == 0:
        number = signed(number, 2)
    if slot.place == operands.ONE:
        return number == slot.constant
    if slot.place == operands.IMMEDIATE_LOW:
        return 0 <= number <= 15
    if stored == slot.size:
        if slot.wraps or stored == 8:
            return True
        limit = 1 << 8 * int(stored)
        return -(limit >> 1) <= number < limit
    if stored == 4:
        return -0x80000000 <= number <= 0x7FFFFFFF
    return -128 <= signed(number, slot.size) <= 127


def low_half(number: int) -> int:
    """Outside 64-bit mode, numbers have 32 bits."""
    return number if -0x80000000 <= number <= 0x7FFFFFFF else signed(number & 0xFFFFFFFF, 4)


def leaves_size_open(wanted: Request) -> bool:
    """Whether recipes of several sizes might fit."""
    has_register = has_open_memory = False
    for operand in wanted.operands:
        if operand.kinds & request.UNSIZED or operand.broadcast == request.ANY_COUNT:
            has_open_memory = True
        elif operand.size:
            return False
        elif operand.kinds & request.ANY_REGISTER and operand.register != registers.WORD + 2:
            has_register = True
    return has_open_memory or not has_register


def shorter_mirror(recipe: Recipe, wanted: Request) -> Recipe:
    """The two-byte VEX prefix extends only ModRM.reg, so a move may be better turned around."""
    mirror = recipe.mirror
    if mirror is not None:
        source = wanted.operands[recipe.slots[-1].position]
        destination = wanted.operands[recipe.slots[0].position]
        if source.kinds & request.ANY_REGISTER and source.register & ~destination.register & 8:
            return mirror
    return recipe
