"""What a value does besides giving its result, and so whether it may be dropped or moved."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.model import Function, Value
from compiler.ir.types import F32, Signature


def has_effect(value: Value) -> bool:
    """Must it stay though nothing uses it? A division or a load need not, though it may trap."""
    op = value.op
    if op <= ops.LOAD:
        return op == ops.LOAD and value.flags & ops.VOLATILE != 0
    if op == ops.CALL:
        callee = value.operands[0].symbol
        return callee is None or callee.writes_memory or gives_aggregate(value)
    return op != ops.SAVE_STACK and op != ops.FRAME_ADDRESS and op != ops.RETURN_ADDRESS


def gives_aggregate(call: Value) -> bool:
    signature = call.detail
    return isinstance(signature, Signature) and signature.result.shape is not None


def is_opaque(value: Value) -> bool:
    """May it touch memory other than at its operands, or order the accesses around it?"""
    op = value.op
    return ops.ATOMIC_LOAD <= op <= ops.RESTORE_STACK or op == ops.ASSEMBLY


def may_trap(value: Value) -> bool:
    op = value.op
    if not ops.DIVIDE <= op <= ops.REMAINDER_UNSIGNED:
        return op >= ops.LOAD
    divisor = value.operands[1]
    is_harmless = divisor.op == ops.CONSTANT and divisor.number != 0 and divisor.number != -1
    return value.type < F32 and not is_harmless


def calls_setjmp(function: Function) -> bool:
    """If so it has edges that the IR does not show, from any later call back to that one."""
    for block in function.blocks:
        for value in block.values:
            if value.op == ops.CALL:
                symbol = value.operands[0].symbol
                if symbol is not None and symbol.returns_twice:
                    return True
    return False
