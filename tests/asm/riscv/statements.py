"""Statements for every form of the RISC-V tables: with operands that fit, and with wrong ones."""

from binutils.arch.riscv import operands as kinds
from binutils.arch.riscv.registers import float_names, integer_names, series
from binutils.arch.riscv.spellings import mnemonics, spellings_of
from binutils.asm.riscv import keywords
from binutils.asm.riscv.matching import OPERATORS

_BANKS = [
    (integer_names(), series("x")),
    (float_names(), series("f")),
    (series("v"), series("v")),
]
_STRAYS = """
    zero ra sp a0 x15 x16 t6 x32 fa0 f0 f31 v0 v1 v0.t rne dyn rw wr e8 m1 mstatus outside outside+4
    0 1 -1 2 3 4 8 10 11 15 16 -16 -17 31 32 -32 -33 63 64 124 128 248 252 256 496 504 512 -512 -528
    1020 1024 2016 2047 2048 -2048 -2049 4095 4096 0xfffe0 0xfffff 0x100000 0xffffffff 0xffffffe0
    (a0) 0(a0) 4(a0) 4(sp) 3(s1) -8(sp) 2048(a0) (fa0) outside(a0) 1+1 (4)
    %lo(outside) %hi(outside) %lo(outside)(a0) %lo(4) %pcrel_hi(outside) %tprel_add(local)
"""
# GNU as stops on a far target where a compressed format has no longer form.
_SHORT_BRANCHES = {".insn.cb": ("C1", "6"), ".insn.cj": ("C1", "5")}


def all_spellings():
    """With its mnemonic, which for `add a0, a0, 1` is not the form's."""
    return [(name, spelling) for name in mnemonics() for spelling in spellings_of(name)]


def fitting_operands(mnemonic, form, extensions, rng):
    chosen, parts = {}, []
    for slot in form.slots:
        text = chosen.setdefault(slot.field, _operand(slot, extensions, rng))
        if not slot.is_base:
            parts.append(text)
        elif parts and not slot.after_comma:
            parts[-1] += f"({text})"
        else:
            parts.append(f"({text})")
    fixed = _SHORT_BRANCHES.get(mnemonic, ())
    parts[: len(fixed)] = fixed
    return [part for part in parts if part]


def mutated(mnemonic, operands, rng):
    """One operand is replaced, dropped, added or repeated."""
    operands = operands.copy()
    start = len(_SHORT_BRANCHES.get(mnemonic, ())) or int(mnemonic.startswith(".insn"))
    at, choice = rng.randint(start, len(operands)), rng.random()
    stray = rng.choice(operands[start:] if choice < 0.2 and operands else _STRAYS.split())
    if choice > 0.9 and len(operands) > 1:
        del operands[at : at + 1]
    else:
        operands[at : at + 1] = [stray]
    return operands


def statement(mnemonic, operands):
    return f"{mnemonic.replace('.insn.', '.insn ')} {', '.join(operands)}".strip()


def _number(field, rng):
    """Often at an edge, or small, since that is where forms part."""
    everything = range(field.lowest, field.highest + 1, field.step)
    small = [number for number in (0, 1, 2, 4, 8, 16, 31, 32, -1, -32) if number in everything]
    favourites = [field.lowest, field.highest, *small]
    return rng.choice(favourites if rng.random() < 0.4 else everything)


def _operand(slot, extensions, rng):
    field, kind = slot.field, slot.field.kind
    if kind <= kinds.VECTOR_REGISTER or kind == kinds.ANY_REGISTER:
        bank = rng.randrange(2) if kind == kinds.ANY_REGISTER else kind
        bank = 0 if bank == kinds.FLOAT_REGISTER and "zfinx" in extensions else bank
        return rng.choice(_BANKS[bank])[_number(field, rng)]
    if field.name in OPERATORS and (field.name == "tprel" or rng.random() < 0.15):
        operator = rng.choice([*OPERATORS[field.name]])
        name = "local" if operator.startswith("%t") else "outside"
        return f"{operator}({name}{rng.choice(['', '+0x1804'])})"
    if kind == kinds.CONSTANT:
        return hex(_constant(32 if "rv32" in extensions or rng.random() < 0.4 else 64, rng))
    if field.lowest == field.highest and kind == kinds.UNSIGNED:
        return str(field.lowest)
    if words := _words(field, rng):
        return rng.choice(words)
    if field.name == "opcode":
        return rng.choice(
            [name for name, number in keywords.OPCODES.items() if number > 2] + ["0x2b"]
        )
    number = _number(field, rng) & 0xFFFFF if kind == kinds.UPPER else _number(field, rng)
    return rng.choice((str, hex))(number)


def _words(field, rng):
    if field.kind == kinds.VECTOR_TYPE and rng.random() < 0.8:
        return ["e8", "e16, mf2", "e32, m8, ta", "e64, m2, tu, ma", "m4, mu", "e8, mf8, ta, ma"]
    if field.kind == kinds.CSR and rng.random() < 0.8:
        return [*keywords.csr_numbers()]
    return {
        kinds.RELATIVE: [".", ".+8", ".-254", ".+256", ".-2050", ".+4096", "outside"],
        kinds.SYMBOL: ["variable", "variable+12"],
        kinds.ROUNDING: ["", *keywords.ROUNDING_MODES],
        kinds.STATED_ROUNDING: [*keywords.ROUNDING_MODES],
        kinds.FENCE_SET: [*keywords.FENCE_SETS],
        kinds.VECTOR_MASK: ["v0.t", ""] if field.mask else ["v0.t"],
    }.get(field.kind)


def _constant(bits, rng):
    """A few runs of ones and zeros."""
    number = rng.getrandbits(bits) if rng.random() < 0.3 else 0
    for _ in range(rng.randint(1, 4)):
        number ^= (1 << rng.randint(0, bits)) - 1
    return number - (number >> bits - 1 << bits)
