"""The check's own reader of RISC-V text, which reduces every spelling to a base instruction.

The register names and the aliases are those of the RISC-V manuals, and are kept apart from the
assembler's tables on purpose.
"""

import re
from typing import NamedTuple

from binutils.asm.cross_check.sample import Evaluate, Value, split_operands, value_of

_INTEGER = "zero ra sp gp tp t0-2 s0-1 a0-7 s2-11 t3-6"
_FLOAT = "ft0-7 fs0-1 fa0-7 fs2-11 ft8-11"
ROUNDING = ("rne", "rtz", "rdn", "rup", "rmm", "dyn")


def _names(ranges: str, letter: str) -> dict[str, str]:
    names = []
    for stem, first, last in re.findall(r"([a-z]+)(?:(\d+)-(\d+))?", ranges):
        names += [f"{stem}{n}" for n in range(int(first), int(last) + 1)] if first else [stem]
    numbered = [f"{letter}{number}" for number in range(32)]
    return dict(zip(names + numbered, numbered * 2, strict=True))


_REGISTERS = _names(_INTEGER, "x") | _names(_FLOAT, "f") | {"fp": "x8"}

# `name/count`, or `name`, and what it stands for. Digits after `%` are operands as written.
# An address `offset(base)` has been turned into the two operands `base, offset`.
_ALIASES = """
nop/0 addi x0 x0 0; nop/1 addi x0 x0 %0; mv addi %0 %1 0; move addi %0 %1 0; not xori %0 %1 -1
neg sub %0 x0 %1; negw subw %0 x0 %1; sext.w addiw %0 %1 0; zext.b andi %0 %1 255
seqz sltiu %0 %1 1; snez sltu %0 x0 %1; sltz slt %0 %1 x0; sgtz slt %0 x0 %1
sgt slt %0 %2 %1; sgtu sltu %0 %2 %1
beqz beq %0 x0 %1; bnez bne %0 x0 %1; blez bge x0 %0 %1; bgez bge %0 x0 %1; bltz blt %0 x0 %1
bgtz blt x0 %0 %1; bgt blt %1 %0 %2; ble bge %1 %0 %2; bgtu bltu %1 %0 %2; bleu bgeu %1 %0 %2
j jal x0 %0; jal/1 jal x1 %0; ret jalr x0 x1 0; jr/1 jalr x0 %0 0; jr/2 jalr x0 %0 %1
jalr/1 jalr x1 %0 0; scall ecall; sbreak ebreak; unimp csrrw x0 cycle x0
fence/0 fence iorw iorw; pause fence w unknown
sfence.vma/0 sfence.vma x0 x0; sfence.vma/1 sfence.vma %0 x0
fmv.x.s fmv.x.w %0 %1; fmv.s.x fmv.w.x %0 %1
csrr csrrs %0 %1 x0; csrw csrrw x0 %0 %1; csrs csrrs x0 %0 %1; csrc csrrc x0 %0 %1
csrwi csrrwi x0 %0 %1; csrsi csrrsi x0 %0 %1; csrci csrrci x0 %0 %1
frcsr csrrs %0 fcsr x0; frsr csrrs %0 fcsr x0; frrm csrrs %0 frm x0; frflags csrrs %0 fflags x0
fscsr/1 csrrw x0 fcsr %0; fscsr/2 csrrw %0 fcsr %1; fssr/1 csrrw x0 fcsr %0
fssr/2 csrrw %0 fcsr %1; fsrm/1 csrrw x0 frm %0; fsrm/2 csrrw %0 frm %1
fsflags/1 csrrw x0 fflags %0; fsflags/2 csrrw %0 fflags %1
fsrmi/1 csrrwi x0 frm %0; fsrmi/2 csrrwi %0 frm %1
fsflagsi/1 csrrwi x0 fflags %0; fsflagsi/2 csrrwi %0 fflags %1
c.li addi %0 x0 %1; c.addi16sp addi %0 %0 %1; c.addi4spn addi %0 %1 %2
c.slli64 slli %0 %0 0; c.srli64 srli %0 %0 0; c.srai64 srai %0 %0 0
"""
_FLOAT_ALIASES = "fmv.? fsgnj.? %0 %1 %1; fneg.? fsgnjn.? %0 %1 %1; fabs.? fsgnjx.? %0 %1 %1"
_FLOAT_ALIASES += "; fgt.? flt.? %0 %2 %1; fge.? fle.? %0 %2 %1;"
_COUNTERS = ("cycle", "time", "instret", "cycleh", "timeh", "instreth")
_ALIASES += "".join(_FLOAT_ALIASES.replace("?", size) for size in "sdqh")
_ALIASES += "".join(f"rd{name} csrrs %0 {name} x0;" for name in _COUNTERS)
_MEANINGS = {words[0]: words[1:] for a in re.split("[;\n]", _ALIASES) if (words := a.split())}

_HAS_IMMEDIATE_FORM = re.compile(r"(add|and|x?or|s[lr]l|sra|slt|csrr[wsc])([wu]?)")
_TWO_OPERANDS = re.compile(r"c\.((add|sub|and|x?or|s[lr]l|sra)i?w?)")
_COMMUTES = ("add", "addw", "and", "or", "xor", "beq", "bne")
_BRANCH = re.compile(r"(c\.)?(b(eq|ne|[lg][et])[zu]?|j|jal)|call|tail")
_MEMORY = re.compile(r"f?[ls][bhwdq]u?")
_TAKES_SYMBOL = re.compile(rf"{_MEMORY.pattern}|l?la|la\.tls\...")
_ADDRESS = re.compile(r"(.*)\(\s*(\w+)\s*\)", re.DOTALL)

# A register or a keyword, a value, or None for a value that only the linker will know.
Operand = str | Value | None


class Text(NamedTuple):
    mnemonic: str
    operands: tuple[Operand, ...]


def read_instruction(text: str, evaluate: Evaluate) -> Text:
    mnemonic, rest = [*text.split(None, 1), ""][:2]
    mnemonic = mnemonic.lower()
    operands: list[Operand] = []
    items = split_operands(rest)
    for index, item in enumerate(items):
        if _is_symbol(mnemonic, items, index):
            operands.append(_value(item, evaluate))
        else:
            operands += _operands(mnemonic, item, evaluate)
    return Text(mnemonic, tuple(operands))


def _is_symbol(mnemonic: str, items: list[str], index: int) -> bool:
    """In these places even a register's name is a symbol's."""
    if _BRANCH.fullmatch(mnemonic):
        return index == len(items) - 1
    if index == 1 and _TAKES_SYMBOL.fullmatch(mnemonic):
        address = _ADDRESS.fullmatch(items[1])
        has_base = address and _REGISTERS.get(address[2].lower(), "").startswith("x")
        return not (has_base and _MEMORY.fullmatch(mnemonic) and len(items) == 2)
    return mnemonic == "jump" and index == 0


def _operands(mnemonic: str, item: str, evaluate: Evaluate) -> list[Operand]:
    if item.lower() in _REGISTERS:
        return [_REGISTERS[item.lower()]]
    address = _ADDRESS.fullmatch(item)
    if address and address[2].lower() in _REGISTERS and not re.fullmatch(r"%\w+", address[1]):
        return [_REGISTERS[address[2].lower()], _value(address[1].strip() or "0", evaluate)]
    if mnemonic == "fence" or (item.lower() in ROUNDING and mnemonic.startswith("f")):
        return [] if item.lower() == "dyn" else [item.lower()]
    if item.startswith("%tprel_add"):
        return []
    if "csr" in mnemonic and item.isidentifier():
        return [evaluate(item) or item.lower()]
    return [_value(item, evaluate)]


def _value(text: str, evaluate: Evaluate) -> Value | None:
    found = re.fullmatch(r"%(\w+)\s*(.*)", text, re.DOTALL)
    if found is None:
        return value_of(text, evaluate)
    inner = evaluate(found[2]) if found[1] in ("hi", "lo") else None
    if inner is None or inner.is_place:
        return None
    high = inner.number + 0x800 >> 12
    return Value(high & 0xFFFFF if found[1] == "hi" else inner.number - (high << 12))


def _expanded(text: Text) -> Text:
    name, operands = text
    meaning = _MEANINGS.get(f"{name}/{len(operands)}") or _MEANINGS.get(name)
    if meaning is None:
        return text
    filled: list[Operand] = []
    for word in meaning[1:]:
        if word[0] == "%":
            filled += operands[int(word[1]) :][:1]
        else:
            filled.append(word if word[0].isalpha() else Value(int(word)))
    return Text(meaning[0], tuple(filled))


def base_instruction(text: Text) -> Text:
    name, operands = text
    if found := _TWO_OPERANDS.fullmatch(name):
        text = Text(found[1], operands[:1] + operands)
    elif name.startswith("c.") and name not in _MEANINGS:
        text = Text(name[2:].removesuffix("sp"), operands)
    name, operands = _expanded(text)
    if name == "jalr" and len(operands) == 2:
        is_base = isinstance(operands[1], str)
        operands = (*operands, Value(0)) if is_base else ("x1", *operands)
    found = _HAS_IMMEDIATE_FORM.fullmatch(name)
    if found and operands and not isinstance(operands[-1], str):
        name = f"{found[1]}i{found[2]}"
    if name == "add" and "x0" in operands[1:]:  # The compressed `mv` is an addition of x0.
        name, operands = "addi", (operands[0], max(map(str, operands[1:])), Value(0))
    if name in _COMMUTES and len(operands) == 3:
        pair = slice(0, 2) if name[0] == "b" else slice(1, 3)
        ordered = list(operands)
        ordered[pair] = sorted(ordered[pair], key=str)
        operands = tuple(ordered)
    return Text(name, operands)
