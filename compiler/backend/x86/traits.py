"""What the shared passes may assume of each x86 instruction, by its text."""

from typing import Final

from compiler.backend.machine import NONE, Traits

# Mnemonics are given without their {s}.
ARITHMETIC: Final = ("add", "sub", "and", "or", "xor", "adc", "sbb")
UPDATES: Final = (*ARITHMETIC, "shl", "shr", "sar", "rol", "ror", "neg", "not", "inc", "dec")
# Their first operand in AT&T's order may be memory, as may that of those that start so.
READERS: Final = (*ARITHMETIC, "cmp", "test", "imul", "mul", "div", "idiv", "comi", "ucomi", "mov")
READER_STARTS: Final = ("movz", "movsb", "movsw", "movsl", "cmov", "min{", "max{")
KEEP_FLAGS: Final = ("mov", "lea", "not", "bswap", "cvt", "xorps", "andps", "sqrt", "min", "max")
READ_FLAGS: Final = ("cmov", "set", "adc", "sbb")
OTHERS: Final = ("cmp{", "test", "bt{", "comi", "ucomi", "imul", "mul", "div", "idiv", "shl", "shr")
LATENCIES: Final = {"imul": 3, "mul": 4, "div": 20, "idiv": 24, "sqrt": 16}
LOAD_LATENCY: Final = 4
CONDITIONS: Final = "e ne l ge le g b ae be a s ns p np c nc o no".split()  # noqa: SIM905


def describe(text: str) -> Traits:
    traits = Traits()
    if "\n" in text:
        return traits
    mnemonic, _, rest = text.partition("\t")
    name, operands = mnemonic.removesuffix("{s}"), rest.split(", ")
    if name[:1] == "j" and name[1:] in CONDITIONS:
        traits.opposite = f"j{CONDITIONS[CONDITIONS.index(name[1:]) ^ 1]}\t{rest}"
        return traits
    _describe_constant(traits, name, operands)
    _describe_memory(traits, mnemonic, operands)
    traits.may_move = name in UPDATES or mnemonic.startswith(KEEP_FLAGS + READ_FLAGS + OTHERS)
    traits.may_move = traits.may_move and "%" not in rest.replace("%cl", "") and "(" not in rest
    if mnemonic.startswith("cvt") and "{m}" in rest:  # Its type does not say how much it reads.
        traits.may_move = False
    traits.reads_flags = mnemonic.startswith(READ_FLAGS)
    traits.sets_flags = not mnemonic.startswith((*KEEP_FLAGS, "cmov", "set"))
    traits.is_store = operands[-1] == "{m}" and not mnemonic.startswith(OTHERS[:3])
    traits.is_load = name != "lea" and not (traits.is_store and mnemonic.startswith("mov"))
    traits.latency = LATENCIES.get(name, 1) + LOAD_LATENCY * (traits.is_load and "{m}" in rest)
    return traits


def _describe_constant(traits: Traits, name: str, operands: list[str]) -> None:
    if not operands[-1].startswith("{r") or len(operands) != 2:
        return
    if name in ("mov", "movl", "movq") and operands[0] == "${i}":
        traits.is_constant, traits.cost = True, 0
    elif name == "xorl" and operands[0] == operands[1]:
        traits.is_constant, traits.cost, traits.quiet_text = True, 0, "movl\t$0, {r4}"
    elif name in ("lea", "movabsq") or (name == "xorps" and operands[0] == operands[1]):
        traits.is_constant = True


def _describe_memory(traits: Traits, mnemonic: str, operands: list[str]) -> None:
    name, source, last = mnemonic.removesuffix("{s}"), operands[0], operands[-1]
    if "{m}" in operands:
        return
    if name in UPDATES and last == "{r}" and "{r}" not in operands[:-1] and "{a}" not in operands:
        traits.update_text = f"{mnemonic}\t{', '.join([*operands[:-1], '{m}'])}"
    reads = name in READERS or mnemonic.startswith(READER_STARTS)
    if reads and source.startswith("{b"):
        traits.second_width = _width(source)
    if name == "test" and operands == ["{a}", "{a}"]:
        traits.first_width, traits.first_text = 0, "cmp{s}\t$0, {m}"
        return
    is_compared = name in ("cmp", "test") and last.startswith("{a")
    is_source = (reads or name == "movl") and source.startswith("{a") and last.startswith("{r")
    is_factor = name == "imul" and len(operands) == 3
    if is_compared or is_source or is_factor or (name == "call" and source == "*{a}"):
        field = next(each for each in operands if "{a" in each).lstrip("*")
        text = f"{mnemonic}\t{', '.join(operands)}"
        traits.first_width = _width(field) if text.count("{a") == 1 else NONE
        traits.first_text = text.replace(field, "{m}")


def _width(field: str) -> int:
    return int(field[2:-1] or 0)
