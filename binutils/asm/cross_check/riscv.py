"""Hold what capstone makes of a RISC-V statement's bytes against what was written."""

import re
from functools import cache

import capstone

from binutils.arch.numbering import signed
from binutils.asm.cross_check.riscv_text import Operand, Text, base_instruction, read_instruction
from binutils.asm.cross_check.sample import (
    UNKNOWN_VALUE,
    Disagreement,
    Evaluate,
    Sample,
    Unchecked,
    Value,
    plain_number,
)

_OPPOSITES = {"beq": "bne", "blt": "bge", "bltu": "bgeu"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_MEMORY = re.compile(r"f?([ls])[bhwdq]u?")
_EXTENSIONS = {"sext.b": (8, "srai"), "sext.h": (16, "srai")}
_EXTENSIONS |= {"zext.h": (16, "srli"), "zext.w": (32, "srli")}
_READ_CSR = 0x000020F3  # csrrs x1, CSR, x0


@cache
def _engine(bits: int) -> capstone.Cs:
    mode = capstone.CS_MODE_RISCV64 if bits == 64 else capstone.CS_MODE_RISCV32
    return capstone.Cs(capstone.CS_ARCH_RISCV, mode | capstone.CS_MODE_RISCVC)


@cache
def _csr_numbers() -> dict[str, int]:
    """The control registers that capstone has names for."""
    code = b"".join((number << 20 | _READ_CSR).to_bytes(4, "little") for number in range(4096))
    numbers = {}
    for address, _, mnemonic, operands in _engine(32).disasm_lite(code, 0):
        name = base_instruction(read_instruction(f"{mnemonic} {operands}", plain_number)).operands[
            1
        ]
        if isinstance(name, str):
            numbers[name] = address // 4
    return numbers


def _decode(sample: Sample) -> tuple[str, list[Text]]:
    """As base instructions, with the targets of branches made absolute."""
    rows = list(_engine(sample.bits).disasm_lite(sample.code, sample.address))
    if sum(row[1] for row in rows) != len(sample.code):
        raise Unchecked("capstone does not know the instruction")
    lines = [f"{mnemonic} {operands}".strip() for _, _, mnemonic, operands in rows]
    texts = []
    for (address, *_), line in zip(rows, lines, strict=True):
        name, operands = base_instruction(read_instruction(line, plain_number))
        if (name == "jal" or name in _OPPOSITES) and isinstance(operands[-1], Value):
            operands = (*operands[:-1], Value(address + signed(operands[-1].number, 32), True))
        texts.append(Text(name, operands))
    return "; ".join(lines), texts


def check(sample: Sample, evaluate: Evaluate) -> None:
    if sample.text.startswith(".insn"):
        raise Unchecked("`.insn` states bits, not an operation")
    written = read_instruction(sample.text, evaluate)
    shown, decoded = _decode(sample)
    is_load = written.mnemonic in ("li", "la", "lla") and len(written.operands) == 2
    if is_load and decoded[0].mnemonic != "auipc":
        is_right = _loads_constant(written, decoded, sample.bits)
    else:
        wanted = _expansion(base_instruction(written), len(decoded), sample)
        is_right = len(wanted) == len(decoded) and all(map(_is_same, wanted, decoded))
    if not is_right:
        _excuse(written, decoded, shown)
        raise Disagreement(f"capstone reads `{shown}`")
    if None in written.operands and not sample.is_relocated:
        raise Unchecked(UNKNOWN_VALUE)


def _excuse(written: Text, decoded: list[Text], shown: str) -> None:
    if written.mnemonic.startswith("prefetch.") and decoded[0].mnemonic == "ori":
        raise Unchecked("capstone takes a prefetch for the `ori` whose encoding it shares")
    if shown == "c.nop" and written.operands:
        raise Unchecked("capstone leaves out the operand of `c.nop`")
    if {"pmpaddr13", "pmpaddr14"} & {*written.operands}:
        raise Unchecked("capstone has `pmpaddr13` and `pmpaddr14` the wrong way round")
    is_float = written.mnemonic.startswith("f") and decoded[0].mnemonic.startswith("f")
    if is_float and not any(str(operand).startswith("f") for operand in written.operands):
        raise Unchecked("capstone does not know floating point in integer registers")


def _expansion(text: Text, count: int, sample: Sample) -> list[Text]:
    """The instructions that the manual has for a statement, with None for what is relocated."""
    name, operands = text
    first = operands[0] if operands else None
    if name in ("call", "tail", "jump"):
        link = "x0" if name != "call" else first if operands[1:] else "x1"
        scratch = operands[1] if name == "jump" else "x1" if operands[1:] == () else "x6"
        scratch = "x6" if name == "tail" else scratch
        return [Text("auipc", (scratch, None)), Text("jalr", (link, scratch, None))]
    if name in ("la", "lla", "lga", "la.tls.gd", "la.tls.ie"):
        load = "ld" if sample.bits == 64 else "lw"
        second = {"la": f"addi|{load}", "lga": load, "la.tls.ie": load}.get(name, "addi")
        return [Text("auipc", (first, None)), Text(second, (first, first, None))]
    if _MEMORY.fullmatch(name) and operands[1:] and not isinstance(operands[1], str):
        scratch = operands[2] if operands[2:] else first
        return [Text("auipc", (scratch, None)), Text(name, (first, scratch, None))]
    if name in _EXTENSIONS:
        shift = Value(sample.bits - _EXTENSIONS[name][0])
        return [Text("slli", (*operands, shift)), Text(_EXTENSIONS[name][1], (first, first, shift))]
    if name == "jal" or name in _OPPOSITES:
        target = operands[-1] if isinstance(operands[-1], Value) and operands[-1].is_place else None
        if count == 1 or name == "jal":
            return [Text(name, (*operands[:-1], target))]
        end = Value(sample.address + len(sample.code), True)
        return [Text(_OPPOSITES[name], (*operands[:2], end)), Text("jal", ("x0", target))]
    is_relocated = [isinstance(operand, Value) and operand.is_place for operand in operands]
    return [
        Text(name, tuple(None if r else o for o, r in zip(operands, is_relocated, strict=True)))
    ]


def _is_same(wanted: Text, decoded: Text) -> bool:
    if decoded.mnemonic not in wanted.mnemonic.split("|"):
        return False
    ours, theirs = list(wanted.operands), list(decoded.operands)
    if wanted.mnemonic.startswith("csrr") and len(ours) == len(theirs) == 3:
        ours[1], theirs[1] = _csr(ours[1]), _csr(theirs[1])
    if wanted.mnemonic == "lui" and isinstance(theirs[1], Value):
        theirs[1] = Value(theirs[1].number & 0xFFFFF)
    return len(ours) == len(theirs) and all(map(_is_same_operand, ours, theirs))


def _csr(operand: Operand) -> Operand:
    if not isinstance(operand, str):
        return operand
    if operand not in _csr_numbers():
        raise Unchecked("capstone does not know the control register's name")
    return Value(_csr_numbers()[operand])


def _is_same_operand(ours: Operand, theirs: Operand) -> bool:
    if isinstance(ours, Value) and isinstance(theirs, Value):
        return (ours.number - theirs.number) % (1 << 32) == 0
    return isinstance(theirs, Value) if ours is None else ours == theirs


def _loads_constant(written: Text, decoded: list[Text], bits: int) -> bool:
    """Run the instructions, which may use no register but the destination."""
    destination, wanted = written.operands
    registers: dict[Operand, int] = {"x0": 0}
    result = 0
    for name, operands in decoded:
        last = operands[-1] if operands else None
        if not isinstance(last, Value) or operands[0] != destination:
            return False
        if name == "lui":
            result = signed(last.number << 12 & 0xFFFFFFFF, 32)
        elif name not in ("addi", "addiw", "slli") or operands[1] not in registers:
            return False
        elif name == "slli":
            result = registers[operands[1]] << last.number
        else:
            result = registers[operands[1]] + last.number
            result = signed(result & 0xFFFFFFFF, 32) if name == "addiw" else result
        registers[destination] = result
    if not isinstance(wanted, Value) or wanted.is_place:
        return True
    return (result - wanted.number) % (1 << bits) == 0
