"""-fzero-call-used-regs: a function leaves nothing behind in the registers that calls overwrite."""

from compiler.backend.machine import NONE, RETURN, Instruction, MachineFunction
from compiler.backend.selection import Selector
from compiler.backend.survey import real_reads
from compiler.ir.types import F64, VOID, Passed, Signature

MOST_ARGUMENTS = 8  # Of one class, in registers.


def clear_registers(function: MachineFunction, selector: Selector) -> None:
    """After allocation. A tail call leaves that to its callee."""
    if function.source.attributes & {"interrupt", "naked"}:
        return
    machine, words = selector.machine, selector.options.zeroed_registers.split("-")
    chosen = machine.call_clobbers
    if words[0] == "used" or (words[0] == "leafy" and not function.has_calls):
        chosen &= _used(function)
    if "gpr" in words:
        chosen &= machine.integer_mask
    if "arg" in words:
        chosen &= _argument_registers(selector)
    function.written |= chosen
    for block in function.blocks:
        for end in block.instructions[-1:]:
            if end.kind == RETURN and not end.text:
                for text in selector.clearing_code(chosen & ~end.reads, len(words) == 1):
                    line = Instruction(text, machine.word_type, NONE, NONE, NONE)
                    line.position = end.position
                    block.instructions.insert(-1, line)


def _used(function: MachineFunction) -> int:
    mask = function.written
    for block in function.blocks:
        for each in block.instructions:
            mask |= real_reads(each)
    return mask


def _argument_registers(selector: Selector) -> int:
    parameters = [Passed(selector.word_type), Passed(F64)] * MOST_ARGUMENTS
    signature = Signature(Passed(VOID), parameters, False, len(parameters))
    signature.register_count = 3
    mask = 0
    for placement in selector.convention.lay_out(signature).parameters:
        for piece in placement.pieces:
            mask |= 0 if piece.register == NONE else 1 << piece.register
    return mask
