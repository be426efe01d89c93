"""Says why no form of a mnemonic takes the operands."""

from binutils.arch.riscv import operands as kinds
from binutils.arch.riscv.forms import Form, Slot
from binutils.arch.riscv.registers import float_names, integer_names, series
from binutils.arch.riscv.spellings import Spelling, is_optional, mnemonics, spellings_of
from binutils.asm.errors import SourceError
from binutils.asm.riscv import keywords
from binutils.asm.riscv.matching import Matcher, is_nonzero
from binutils.asm.riscv.operand import NO_REGISTER, Operand
from binutils.asm.riscv.operators import OPERATORS
from binutils.suggestions import suggestion

FORMAT_PREFIX = ".insn."
_BANKS = ("an integer", "a floating-point", "a vector")
_KEYWORDS = {
    kinds.ROUNDING: f"a rounding mode ({', '.join(keywords.ROUNDING_MODES)})",
    kinds.FENCE_SET: "some of the letters 'iorw', in that order",
    kinds.VECTOR_MASK: "v0.t",
    kinds.CONSTANT: "a constant that is known by now",
    kinds.RELATIVE: "a label or an address",
}
_PLACEHOLDERS = {kinds.RELATIVE: "label", kinds.SYMBOL: "symbol", kinds.VECTOR_MASK: "v0.t"}


def refusal(matcher: Matcher, mnemonic: str, operands: list[Operand]) -> SourceError:
    name = mnemonic.replace(FORMAT_PREFIX, ".insn ")
    spellings, offered = spellings_of(mnemonic), matcher.offered(mnemonic)
    if not mnemonic:
        return SourceError("expected an instruction, a directive or a label")
    if not spellings:
        known = [each for each in mnemonics() if not each.startswith(FORMAT_PREFIX)]
        return SourceError(f"unknown instruction '{name}'{suggestion(mnemonic, known)}")
    if not offered:
        return SourceError(f"'{name}' needs {_missing(spellings, matcher.extensions)}")
    # A compressed form only ever stands in for a full-size one, which is the one to describe.
    offered = [each for each in offered if each.form.length == offered[-1].form.length]
    form = max(offered, key=lambda spelling: _progress(matcher, spelling, operands)).form
    forms = [each.form for each in offered]
    matcher.fits(form, operands)
    slot, at = matcher.slot, matcher.at
    if slot is None and at >= len(operands):
        return SourceError(f"the registers of '{name}' must all differ")
    if slot is None or at >= len(operands):
        usages = " or ".join(
            dict.fromkeys(f"'{name} {_usage(form)}".strip() + "'" for form in forms)
        )
        return SourceError(f"too {'few' if slot else 'many'} operands: expected {usages}")
    operand = operands[at]
    wanted = _expectation(matcher, form, slot, operand)
    found = f"not '{operand.text}'" if operand.text else "but is empty"
    hint = _hint(matcher, slot, operand)
    return SourceError(f"operand {at + 1} of '{name}' must be {wanted}, {found}{hint}")


def _missing(spellings: list[Spelling], extensions: frozenset[str]) -> str:
    """The smallest additions that would offer the mnemonic."""
    choices = [
        [name for name in choice.split("+") if name not in extensions]
        for spelling in spellings
        if spelling.form.length == spellings[-1].form.length
        for choice in spelling.form.needs.replace("zmmul", "m").replace("zve32x", "v").split("|")
    ]
    fewest = min(map(len, choices))
    names = (" and ".join(map(_extension, choice)) for choice in choices if len(choice) == fewest)
    return " or ".join(dict.fromkeys(names))


def _extension(name: str) -> str:
    return name if name.startswith("rv") else f"the extension '{name}'"


def _progress(matcher: Matcher, spelling: Spelling, operands: list[Operand]) -> tuple[int, ...]:
    """Ranks the forms by how near they come to the operands."""
    form = spelling.form
    matcher.fits(form, operands)
    slot, at = matcher.slot, matcher.at
    has_room = spelling.fewest <= len(operands) <= spelling.most
    if slot is None or at >= len(operands):
        return has_room, at, False, 0
    operand, field = operands[at], slot.field
    if slot.is_base or _is_offset(form, slot):
        return has_room, at, operand.base != NO_REGISTER, 2
    is_register = operand.register != NO_REGISTER
    is_alike = operand.base == NO_REGISTER and is_register == _is_register(slot)
    return has_room, at, is_alike and field.kind != kinds.SYMBOL, field.kind == kinds.CONSTANT


def _is_register(slot: Slot) -> bool:
    return slot.field.kind <= kinds.VECTOR_REGISTER or slot.field.kind == kinds.ANY_REGISTER


def _is_offset(form: Form, slot: Slot) -> bool:
    following = form.slots[form.slots.index(slot) + 1 :]
    return bool(following) and not following[0].after_comma


def _usage(form: Form) -> str:
    text = ""
    for slot in form.slots:
        field = slot.field
        name = _PLACEHOLDERS.get(field.kind, field.name.rpartition(".")[2])
        if field.name == "tprel":
            name = "%tprel_add(symbol)"
        elif _is_offset(form, slot):
            name = "offset"
        part = ", " * slot.after_comma + (f"({name})" if slot.is_base else name)
        text += f"[{part}]" if is_optional(field) else part
    return text


def _expectation(matcher: Matcher, form: Form, slot: Slot, operand: Operand) -> str:
    field = slot.field
    if slot.is_base:
        has_offset = slot is not form.slots[0] and not slot.after_comma
        return _registers(matcher, slot) + " in parentheses" + ", with no offset" * (not has_offset)
    if _is_register(slot):
        return _registers(matcher, slot)
    if _is_offset(form, slot):
        if operand.base == NO_REGISTER:
            return "an address like 8(a0)"
        return f"an address whose offset is {_numbers(matcher, slot)}"
    if field.kind == kinds.SYMBOL:
        return "%tprel_add(symbol)" if field.name == "tprel" else "a symbol, perhaps plus a number"
    if field.kind == kinds.OPCODE:
        is_short = form.length == 2
        return "C0, C1, C2 or 0 to 2" if is_short else "an opcode's name, or 3 to 127 in steps of 4"
    if field.kind == kinds.CSR:
        return f"a CSR's name or {_numbers(matcher, slot)}"
    if field.kind == kinds.VECTOR_TYPE:
        return f"a vector type like 'e32, m1, ta, ma' or {_numbers(matcher, slot)}"
    return _KEYWORDS.get(field.kind) or _numbers(matcher, slot)


def _registers(matcher: Matcher, slot: Slot) -> str:
    field = slot.field
    bank = {kinds.FLOAT_REGISTER: matcher.float_bank, kinds.ANY_REGISTER: 0}.get(
        field.kind, field.kind
    )
    lowest = max(field.lowest, slot.nonzero)
    highest = min(field.highest, 31 if bank else matcher.integer_registers - 1)
    if lowest == highest:
        return (integer_names(), float_names(), series("v"))[bank][lowest]
    letter = "xfv"[bank]
    limits = f" from {letter}{lowest} to {letter}{highest}" if highest - lowest < 31 else ""
    return f"{_BANKS[bank]} register{limits}"


def _numbers(matcher: Matcher, slot: Slot) -> str:
    field = slot.field
    if field.name == "c.upper":
        return "a number from 1 to 31 or from 0xfffe0 to 0xfffff, with a register other than sp"
    lowest, highest = field.lowest, matcher.highest(field)
    if field.kind == kinds.UPPER:
        lowest, highest = 0, 0xFFFFF
    if lowest == highest:
        return str(lowest)
    noun = "number" if field.step == 1 else f"multiple of {field.step}"
    return f"a {'nonzero ' * is_nonzero(slot)}{noun} from {lowest} to {highest}"


def _hint(matcher: Matcher, slot: Slot, operand: Operand) -> str:
    value = (operand.offset or operand).value
    field = slot.field
    if value is None or _is_register(slot):
        return ""
    operators = OPERATORS.get(field.name, {})
    if value.modifier or (operators and not value.is_constant):
        return f"; it takes {', '.join(operators) or 'no operator'} with a symbol"
    if value.is_constant:
        is_plain = str(value.number) == (operand.offset or operand).text
        return "" if is_plain or field.kind == kinds.SYMBOL else f" ({value.number})"
    if field.kind == kinds.CSR:
        return suggestion(operand.text, keywords.csr_numbers())
    return ""
