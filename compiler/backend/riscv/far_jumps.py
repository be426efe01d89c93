"""Jumps in a function that may be longer than the megabyte that `j` reaches.

Short of that, the assembler lengthens the branches that need it.
"""

from compiler.backend.machine import MachineFunction
from compiler.backend.riscv.registers import JUMP
from compiler.backend.riscv.traits import OPPOSITES

MOST_INSTRUCTIONS = 1 << 16  # Some are several, so this allows each 16 bytes.
FAR_JUMP = "jump\t{i}, t6"


def lengthen_jumps(function: MachineFunction) -> None:
    if sum(len(block.instructions) for block in function.blocks) <= MOST_INSTRUCTIONS:
        return
    for block in function.blocks:
        for instruction in block.instructions:
            before, newline, last = instruction.text.rpartition("\n")
            mnemonic, _, operands = last.partition("\t")
            if last == JUMP:
                instruction.text = FAR_JUMP
            elif mnemonic in OPPOSITES:
                skip = f"{block.label}_next"
                branch = f"{OPPOSITES[mnemonic]}\t{operands.replace('{i}', skip)}"
                instruction.text = f"{before}{newline}{branch}\n{FAR_JUMP}\n{skip}:"
