"""What the shared passes may assume of each RV32 instruction, by its text.

Latencies are those of a typical core that issues in order.
"""

from typing import Final

from compiler.backend.machine import Traits

_PAIRS: Final = "beq bne blt bge bgt ble bltu bgeu bgtu bleu beqz bnez bltz bgez bgtz blez".split()  # noqa: SIM905
OPPOSITES: Final = {name: _PAIRS[number ^ 1] for number, name in enumerate(_PAIRS)}
LOADS: Final = ("lb", "lbu", "lh", "lhu", "lw", "flw", "fld")
STORES: Final = ("sb", "sh", "sw", "fsw", "fsd")
CONSTANTS: Final = ("li", "lui", "lla", "la", "addi", "fmv.w.x", "fcvt.{s}.w")
FIXED_STARTS: Final = ("fence", "lr.", "sc.", "amo", "j", "call", "tail", "ebreak", "csr", "la.")
# By how a mnemonic starts; the first that fits counts.
LATENCIES: Final = {"mul": 3, "div": 20, "rem": 20, "fdiv": 20, "fsqrt": 20, "fmv": 2, "f": 4}
LOAD_LATENCY: Final = 3


def describe(text: str) -> Traits:
    traits = Traits()
    lines = [line.partition("\t") for line in text.split("\n")]
    names = [name for name, _, _ in lines]
    operands = {each for _, _, rest in lines for each in rest.split(", ")}
    if names[-1] in OPPOSITES:
        before, newline, _ = text.rpartition("\n")
        traits.opposite = f"{before}{newline}{OPPOSITES[names[-1]]}\t{lines[-1][2]}"
        return traits
    if operands & {"sp", "s0", "tp"} or "(s0)" in text or ":" in text:
        return traits
    if any(name.startswith(FIXED_STARTS) for name in names):
        return traits
    traits.may_move = True
    traits.is_load = any(name in LOADS for name in names)
    traits.is_store = any(name in STORES for name in names)
    reads_pool = names[-1] == "fld" and "{m}" not in text and "%lo" in text
    traits.is_constant = all(name in CONSTANTS for name in names[: -1 if reads_pool else None])
    traits.cost = len(lines) + (names[0] in ("la", "lla"))
    traits.grows = names[0] == "li"
    starts = (cycles for start, cycles in LATENCIES.items() if names[-1].startswith(start))
    traits.latency = LOAD_LATENCY if traits.is_load else next(starts, 1)
    return traits
