"""Expands a form of the tables into recipes: one for each operand size and vector length."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import forms, operands, registers, request
from binutils.arch.x86.forms import Form
from binutils.arch.x86.operands import OperandSpec, parse_operand
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import MEMORY_KINDS, Mode, kind_of

IN_BOTH: Final = 16  # A place: one register is both ModRM.reg and ModRM.rm.

_MAPS: Final = {"": 0, "0F": 1, "0F38": 2, "0F3A": 3, "5": 5, "6": 6, "8": 8, "9": 9, "A": 10}
_SELECTORS: Final = {"66": 1, "F3": 2, "F2": 3}
_LENGTHS: Final = {"128": 16, "256": 32, "512": 64}
_OPERAND_SIZES: Final = {"o16": 2, "o32": 4, "o64": 8}
_ADDRESS_SIZES: Final = {"a16": 2, "a32": 4, "a64": 8}
# The first of these that a form mentions decides which operand sizes it has.
_SIZE_RULES: Final = [
    operands.OPERAND_SIZE,
    operands.STACK_SIZE,
    operands.BRANCH_SIZE,
    operands.PREFIXED_SIZE,
    operands.AT_MOST_32,
    operands.AT_LEAST_32,
    operands.ADDRESS_SIZE,
]


@final
class Spelling:
    """A form as it may be written: perhaps with other operands, and with notes on its use."""

    def __init__(self, form: Form, written: list[str], notes: list[str]) -> None:
        self.form = form
        self.written = written
        self.notes = notes

    def note(self, name: str) -> str:
        """What follows `name`, which ends in "=", in the last note that starts with it."""
        found = ""
        for note in self.notes:
            if note.startswith(name):
                found = note[len(name) :]
        return found


@final
class Slot:
    """What one operand may be, and where it goes."""

    def __init__(self, place: i64, position: i64) -> None:
        self.place = place
        self.position = position  # Among the operands as they are written.
        self.kinds: i64 = 0
        self.register: i64 = NO_REGISTER  # If only one will do.
        self.size: i64 = 0  # Of memory, or of an immediate once it is extended.
        self.stored: i64 = 0  # The bytes of an immediate or a branch's displacement.
        self.wraps = False  # An immediate that is too large is cut, with a warning.
        self.index_bank: i64 = 0  # Of a vector index.
        self.constant: i64 = 0


@final
class Recipe:
    """One encoding with nothing left open but its operands."""

    def __init__(self, spelling: Spelling, size: i64, length: i64) -> None:
        self.form = spelling.form
        self.flags = spelling.form.flags
        if "nosae" in spelling.notes:
            self.flags &= ~forms.SAE
        self.notes = spelling.notes
        self.size = size  # The operand size, or 0.
        self.length = length  # Of the vectors, in bytes.
        self.slots: list[Slot] = []  # In Intel's order.
        self.count: i64 = 0
        self.family: i64 = request.LEGACY
        self.map: i64 = 0
        self.opcode: i64 = 0
        self.selector: i64 = 0  # The selecting prefix, numbered as in VEX.pp.
        self.has_modrm = spelling.form.has_modrm
        self.reg: i64 = 0
        self.rm: i64 = 0
        self.mod: i64 = 0xC0
        self.trailing: i64 = -1  # A last byte that the mnemonic implies.
        self.w = False
        self.data_prefix = False
        self.address_size: i64 = 0  # If the form sets it.
        self.wait = False
        self.suffix_size: i64 = 0  # What a suffix must say; 0 if none is allowed.
        self.width: i64 = 0  # What only a suffix or PTR tells from the other recipes.
        self.is_usual = True  # It has the size that is meant if none is given.
        self.needs_size = False  # Its operands are all numbers, and its size is not the usual.
        self.has_default = False  # Giving no size is no mistake.
        self.is_branch = False  # To a distance that follows the opcode.
        self.is_special = False  # The encoder has more to check.
        self.mirror: Recipe | None = None  # The same with ModRM's two operands exchanged.
        self.longer: Recipe | None = None  # The near form of a short branch.


def expand(spelling: Spelling, mode: Mode) -> list[Recipe]:
    form = spelling.form
    if spelling.notes and mode.bits < 64:
        notes = [note.removeprefix("legacy:") for note in spelling.notes]
        spelling = Spelling(form, spelling.written, notes)
    words = [word.strip("()") for word in form.conditions] + spelling.notes
    if _is_ruled_out(words, mode):
        return []
    specs = [parse_operand(text.partition("+")[0]) for text in _specs(spelling)]
    suffix = spelling.note("suffix=")
    suffix_size: i64 = operands.SIZES[suffix.strip("-")] if suffix else form.suffix_size
    mentioned: list[int] = [spec.size for spec in specs]
    mentioned.append(suffix_size or form.suffix_size)
    rule = _size_rule(mentioned, words)
    if not suffix and not form.suffix and specs and rule == operands.OPERAND_SIZE:
        suffix_size = rule
    recipes = []
    for size in _sizes(rule, spelling, words, mode):
        for length in _lengths(spelling, specs):
            recipe = Recipe(spelling, size, length)
            _set_encoding(recipe, words)
            _set_size(recipe, rule, mode)
            recipe.suffix_size = recipe.width = _bytes(suffix_size, recipe, mode)
            _add_slots(recipe, spelling, specs, mode)
            if recipe.w and recipe.family == request.LEGACY and mode.bits != 64:
                continue
            if recipe.address_size == (2 if mode.bits == 64 else 8):
                continue
            recipes.append(recipe)
    return recipes


def _specs(spelling: Spelling) -> list[str]:
    """A far pointer is written as two numbers, and any constant is read like the 1 of a shift."""
    if spelling.written == ["Ap"]:
        return ["Iz", "Iw"]
    return ["1" if text.isdigit() else text for text in spelling.written]


def _is_ruled_out(words: list[str], mode: Mode) -> bool:
    if ("legacy" if mode.bits == 64 else "long") in words or "+66" in words:
        return True
    if ("amd64" if mode.intel64 else "intel64") in words:
        return True
    return ("att" if mode.intel else "intel") in words or "never" in words


def _size_rule(mentioned: list[int], words: list[str]) -> i64:
    for rule in _SIZE_RULES:
        if rule in mentioned:
            return rule
    return operands.OPERAND_SIZE if _chosen(_OPERAND_SIZES, words) else 0


def _chosen(table: dict[str, int], words: list[str]) -> list[int]:
    return [table[word] for word in words if word in table]


def _sizes(rule: i64, spelling: Spelling, words: list[str], mode: Mode) -> list[int]:
    long = mode.bits == 64
    if not rule:
        return [0]
    if rule == operands.OPERAND_SIZE:
        sizes = [4, 8, 2] if long else [4, 2]
    elif rule == operands.AT_LEAST_32 or (long and rule == operands.ADDRESS_SIZE):
        sizes = [4, 8] if long else [4]
    elif long and rule == operands.BRANCH_SIZE and mode.intel64:
        sizes = [8]
    elif long and (rule == operands.STACK_SIZE or rule == operands.BRANCH_SIZE):
        sizes = [8, 2]
    else:
        sizes = [4, 2]
    if "W1" in words or "W0" in words:
        sizes = [size for size in sizes if (size == 8) == ("W1" in words)]
    allowed = _chosen(_OPERAND_SIZES, words)
    return [size for size in sizes if not allowed or size in allowed]


def _lengths(spelling: Spelling, specs: list[OperandSpec]) -> list[int]:
    form = spelling.form
    named = _chosen(_LENGTHS, spelling.notes) or _chosen(_LENGTHS, form.conditions)
    evex = form.encoding.startswith("EVEX")
    if named:
        return [length for length in named if evex or length < 64]
    for spec in specs:
        if spec.size <= operands.VECTOR_SIZE:
            return [16, 32, 64] if evex else [16, 32]
    return [16]


def _set_encoding(recipe: Recipe, words: list[str]) -> None:
    path = recipe.form.encoding.split(".")
    recipe.opcode = int(path.pop()[:2], 16)
    if len(path) == 2:
        recipe.family = request.EVEX if path[0] == "EVEX" else request.VEX
    if path == ["0F0F"]:
        recipe.trailing = recipe.opcode
        recipe.map = 1
        recipe.opcode = 0x0F
    elif path:
        recipe.map = _MAPS[path[-1]]
    if "NP" not in words:
        selectors = _chosen(_SELECTORS, words)
        recipe.selector = selectors[0] if selectors else 0
    for word in words:
        if word.startswith("="):
            modrm: i64 = int(word[1:], 16)
            recipe.mod = modrm & 0xC0
            recipe.reg = modrm >> 3 & 7
            recipe.rm = modrm & 7
        elif word.startswith("/"):
            recipe.reg = int(word[1:])
        elif word.startswith("rm"):
            recipe.rm = int(word[2:])
        elif word.startswith("byte="):
            recipe.trailing = int(word[5:])
        elif word in _ADDRESS_SIZES:
            recipe.address_size = _ADDRESS_SIZES[word]
    recipe.w = "W1" in words
    recipe.wait = "9B" in words
    special = forms.DISTINCT | forms.NEEDS_SIB | forms.WIDE_ADDRESS
    recipe.is_special = recipe.flags & special != 0 or "check" in words


def _set_size(recipe: Recipe, rule: i64, mode: Mode) -> None:
    size = recipe.size
    natural: i64 = 2 if mode.bits == 16 else 4
    usual = natural
    if rule == operands.ADDRESS_SIZE:
        recipe.address_size = size
        usual = mode.bits >> 3
    elif rule == operands.AT_LEAST_32:
        usual = 4
    elif rule:
        recipe.data_prefix = size != 8 and size != natural and "no66" not in recipe.notes
    if rule == operands.STACK_SIZE or rule == operands.BRANCH_SIZE:
        usual = mode.bits >> 3
    elif size == 8 and rule != operands.ADDRESS_SIZE and "noW" not in recipe.notes:
        recipe.w = True
    recipe.has_default = recipe.form.suffix == forms.UNUSUAL and rule != operands.OPERAND_SIZE
    if "default" in recipe.notes or (recipe.form.suffix == forms.UNUSUAL and mode.bits != 64):
        recipe.has_default = True
    if mode.wide_stack and _uses_stack(recipe.form, rule):
        usual = 4
    recipe.is_usual = size == usual or not rule


def _uses_stack(form: Form, rule: i64) -> bool:
    if form.flow == "next":
        return rule == operands.STACK_SIZE
    return form.flow == "call" or form.mnemonic.startswith("ret")


def _bytes(size: i64, recipe: Recipe, mode: Mode) -> i64:
    """A size of the tables, for this recipe."""
    if size >= 0:
        return size
    if size <= operands.VECTOR_SIZE:
        return recipe.length >> (operands.VECTOR_SIZE - size)
    if size == operands.AT_MOST_32:
        return 2 if recipe.size == 2 else 4
    if size == operands.AT_LEAST_32:
        return 8 if recipe.size == 8 else 4
    if size == operands.MODE_SIZE:
        return 8 if mode.bits == 64 else 4
    if size == operands.POINTER_SIZE:
        return recipe.size + 2
    if size == operands.PAIR_SIZE:
        return recipe.size * 2
    return 4 if size == operands.UNCHANGED_32 else recipe.size


def _add_slots(recipe: Recipe, spelling: Spelling, specs: list[OperandSpec], mode: Mode) -> None:
    recipe.count = count = len(specs)
    is_far = spelling.written == ["Ap"]
    reverse = is_far or not (
        mode.intel or recipe.flags & forms.UNREVERSED or "unreversed" in recipe.notes
    )
    for position, spec in enumerate(specs):
        slot = Slot(spec.place, count - 1 - position if reverse else position)
        text = "" if is_far else spelling.written[position]
        if "+" in text:
            slot.place = IN_BOTH
        _fill_slot(slot, spec, recipe, mode)
        if text.isdigit():
            slot.constant = int(text)
        if is_far:
            slot.wraps = False
        recipe.slots.append(slot)
    recipe.needs_size = not recipe.is_usual and all(
        slot.kinds == request.IMMEDIATE for slot in recipe.slots
    )


def _fill_slot(slot: Slot, spec: OperandSpec, recipe: Recipe, mode: Mode) -> None:
    place = spec.place
    size = _bytes(spec.size, recipe, mode)
    stored = _bytes(spec.stored_size, recipe, mode)
    if place <= operands.FIXED and place != operands.IN_RM_MEMORY:
        _accept_registers(slot, spec, size)
        if spec.text == "cl" and recipe.size:  # GNU takes any part of rcx for such a count.
            slot.kinds |= kind_of(registers.WORD) * 7
    if place in (operands.IN_RM, operands.IN_RM_MEMORY, operands.OFFSET, operands.STRING):
        _accept_memory(slot, spec, stored, recipe, mode)
    elif place == operands.RELATIVE:
        recipe.is_branch = True
        slot.kinds = request.TARGET
        slot.stored = min(size, 4)
    elif place > operands.FIXED:
        slot.kinds = request.IMMEDIATE
        slot.size = size
        slot.stored = stored if place == operands.IMMEDIATE else 0
        slot.wraps = (spec.size < 0 and recipe.family == request.LEGACY) or (
            recipe.suffix_size == 1 and recipe.map == 0
        )


def _accept_registers(slot: Slot, spec: OperandSpec, size: i64) -> None:
    bank = spec.bank
    number = spec.number
    if bank + number == registers.PORT:
        slot.kinds = request.PORT
        bank = registers.WORD
        number = 2
    elif bank + number == registers.STACK_TOP:
        bank = registers.STACK
        number = 0
    elif bank == operands.GENERAL and size > 1:
        bank = registers.WORD + (size >> 2) * registers.BANK_SIZE
    elif bank == operands.GENERAL:
        slot.kinds = kind_of(registers.REX_BYTE)
    elif bank == operands.VECTOR:
        bank += (size >> 5) * registers.BANK_SIZE
    slot.kinds |= kind_of(bank)
    if spec.place == operands.FIXED:
        slot.register = bank + number


def _accept_memory(slot: Slot, spec: OperandSpec, size: i64, recipe: Recipe, mode: Mode) -> None:
    if "table" in recipe.notes:  # A limit and a base.
        size = 10 if mode.bits == 64 else 6 if recipe.size == 4 else 0
    slot.size = size
    slot.constant = spec.number
    slot.kinds |= MEMORY_KINDS[size]
    if "anysize" in recipe.notes:
        slot.kinds |= request.ANY_MEMORY
    if "sized" not in recipe.notes:
        slot.kinds |= request.UNSIZED
    if recipe.form.broadcast:
        slot.kinds |= request.BROADCAST
    if spec.index_size:
        length = _bytes(spec.index_size, recipe, mode)
        slot.index_bank = registers.XMM + (length >> 5) * registers.BANK_SIZE
        recipe.is_special = True
    if size and "table" not in recipe.notes:
        recipe.width = size
