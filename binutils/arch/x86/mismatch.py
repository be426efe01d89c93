"""Says why no recipe fits an instruction."""

from binutils.arch.x86 import forms, operands, registers, request
from binutils.arch.x86.choose import fits, fitting
from binutils.arch.x86.features import missing
from binutils.arch.x86.recipes import Recipe, Slot
from binutils.arch.x86.request import Mode, Operand, Request
from binutils.arch.x86.spellings import all_names, find_recipes
from binutils.suggestions import alternatives, suggestion

_GENERAL = {registers.BYTE: 8, registers.WORD: 16, registers.DWORD: 32, registers.QWORD: 64}
_BANKS = {
    registers.XMM: "an xmm register",
    registers.YMM: "a ymm register",
    registers.ZMM: "a zmm register",
    registers.MMX: "an mm register",
    registers.SEGMENT: "a segment register",
    registers.CONTROL: "a control register",
    registers.DEBUG: "a debug register",
    registers.TEST: "a test register",
    registers.MASK: "a mask register",
    registers.BOUND: "a bound register",
    registers.TILE: "a tile register",
    registers.STACK: "a floating-point register",
}


def explain(recipes: list[Recipe], wanted: Request, mode: Mode) -> str:
    name = wanted.mnemonic
    if mode.features is not None:
        recipes = find_recipes(name, _changed(mode, mode.bits, mode.intel))
        place = fitting(recipes, 0, wanted, mode.bits)
        if place >= 0:
            needed = missing(recipes[place], mode.features)
            return f"this '{name}' needs {needed}, which the chosen architecture lacks"
    if not recipes:
        return _unknown(name, mode)
    count = len(wanted.operands)
    counted = [recipe for recipe in recipes if recipe.count == count]
    if not counted:
        counts = alternatives([str(number) for number in sorted({r.count for r in recipes})])
        return f"'{name}' takes {counts} operand{'s' * (counts != '1')}, not {count}"
    if any(operand.indirect for operand in wanted.operands):
        counted = [recipe for recipe in counted if recipe.flags & forms.INDIRECT]
        if not counted:
            return f"the operands of this '{name}' cannot have a '*'"
    is_string = any(slot.place == operands.STRING for slot in counted[0].slots)
    if sum(bool(o.kinds & request.ANY_MEMORY) for o in wanted.operands) > 1 and not is_string:
        return f"only one operand of '{name}' can be in memory"
    misfits = [(recipe, _misfits(recipe, wanted, mode)) for recipe in counted]
    fewest = min(len(slots) for _, slots in misfits)
    if not fewest:
        return _wrong_family(name, [recipe for recipe, slots in misfits if not slots], wanted)
    nearest = [slot for _, slots in misfits if len(slots) == fewest for slot in slots]
    # An operand of the right kind is more likely what was meant.
    close = [slot for slot in nearest if slot.kinds & wanted.operands[slot.position].kinds]
    position = (close or nearest)[0].position
    slots = [slot for slot in nearest if slot.position == position]
    return f"operand {position + 1} of '{name}' {_expected(slots, wanted.operands[position])}"


def _unknown(name: str, mode: Mode) -> str:
    for bits in (64, 32):
        if find_recipes(name, _changed(mode, bits, mode.intel)):
            return f"'{name}' does not exist in {mode.bits}-bit mode"
    if find_recipes(name, _changed(mode, mode.bits, not mode.intel)):
        return f"'{name}' is a mnemonic of {'AT&T' if mode.intel else 'Intel'} syntax only"
    if name[-1:] in "bwlq" and find_recipes(name[:-1], mode):
        return f"'{name[:-1]}' cannot take the suffix '{name[-1]}'"
    names = [known for known in all_names() if abs(len(known) - len(name)) <= 2]
    return f"unknown instruction '{name}'{suggestion(name, names, 0.7)}"


def _changed(mode: Mode, bits: int, intel: bool) -> Mode:
    other = Mode(bits)
    other.intel = intel
    other.intel64 = mode.intel64
    return other


def _misfits(recipe: Recipe, wanted: Request, mode: Mode) -> list[Slot]:
    pairs = [(wanted.operands[slot.position], slot) for slot in recipe.slots]
    return [
        slot
        for operand, slot in pairs
        if not (operand.kinds & slot.kinds and fits(operand, slot, recipe, wanted, mode.bits))
    ]


def _wrong_family(name: str, recipes: list[Recipe], wanted: Request) -> str:
    if wanted.families != request.ANY_FAMILY:
        family = "VEX" if wanted.families == request.VEX else "EVEX"
        return f"'{name}' has no {family} encoding for these operands"
    if any(recipe.flags & forms.MARK_VEX for recipe in recipes):
        return f"'{name}' needs {{vex}} for these operands"
    return f"'{name}' has no EVEX encoding, which masks, rounding and registers above 15 need"


def _expected(slots: list[Slot], operand: Operand) -> str:
    numbers = [slot for slot in slots if slot.kinds & operand.kinds & request.IMMEDIATE]
    if numbers and operand.unknown is not None:
        return "must be a number that is known here"
    if numbers and not operand.size:
        low, high = max(map(_range, numbers), key=lambda limits: limits[1] - limits[0])
        return f"must be from {low} to {high}, not {operand.number}"
    if operand.broadcast and any(slot.kinds & request.BROADCAST for slot in slots):
        return "has a broadcast of the wrong size"
    if operand.broadcast:
        return "cannot be broadcast"
    memory = [slot for slot in slots if slot.kinds & request.ANY_MEMORY and slot.size]
    if operand.kinds & request.ANY_MEMORY and operand.size and memory:
        sizes = alternatives([str(8 * size) for size in sorted({slot.size for slot in memory})])
        if all(slot.size != operand.size for slot in memory):
            return f"must have {sizes} bits, not {8 * operand.size}"
    choices = _general_registers(slots) + [choice for slot in slots for choice in _choices(slot)]
    return f"must be {alternatives(list(dict.fromkeys(choices)))}"


def _range(slot: Slot) -> tuple[int, int]:
    if not slot.stored:
        return (slot.constant,) * 2 if slot.place == operands.ONE else (0, 15)
    half = 1 << 8 * slot.stored - 1
    return -half, (half if slot.stored < slot.size else 2 * half) - 1


def _general_registers(slots: list[Slot]) -> list[str]:
    free = [slot for slot in slots if slot.register == registers.NO_REGISTER]
    banks = [bank for bank in _GENERAL if any(s.kinds & request.kind_of(bank) for s in free)]
    if not banks:
        return []
    sizes = alternatives([f"{_GENERAL[bank]}-" for bank in banks])
    return [f"{'an' if banks[0] == registers.BYTE else 'a'} {sizes}bit register"]


def _choices(slot: Slot) -> list[str]:
    if slot.register != registers.NO_REGISTER:
        return [registers.NAMES[slot.register]]
    choices = [text for bank, text in _BANKS.items() if slot.kinds & request.kind_of(bank)]
    if slot.index_bank:
        choices.append(f"memory indexed by {_BANKS[slot.index_bank]}")
    elif slot.kinds & request.ANY_MEMORY:
        choices.append("memory")
    elif slot.kinds & request.IMMEDIATE:
        choices.append("an immediate")
    elif slot.kinds & request.TARGET:
        choices.append("an address")
    return choices
