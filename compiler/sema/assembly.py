"""The operands of inline assembly. The back end deals with its constraints and its text."""

from compiler.ir.model import AssemblyOperand, InlineAssembly
from compiler.ir.types import I32, I64, VOID
from compiler.parse import syntax
from compiler.sema import nodes, tree
from compiler.sema.context import Context
from compiler.sema.conversions import value
from compiler.sema.literals import plain_text
from compiler.sema.tree import Expression, Statement
from compiler.sema.types import ATOMIC, CONST, INVALID, RECORD, VOLATILE

_MEMORY_ONLY = set("moVA<>")
_ONLY_REGISTERS = set("=+&rqQRabcdSD")
_MARKS = set("=+&%?!*#, \t")


def inline_assembly(context: Context, node: syntax.Assembly) -> Statement:
    statement = Statement(tree.ASSEMBLY, node.token, [])
    clobbers = [plain_text(context, clobber) for clobber in node.clobbers]
    statement.assembly = assembly = InlineAssembly(plain_text(context, node.text), [], clobbers)
    assembly.is_basic = node.is_basic
    for index, operand in enumerate(node.outputs + node.inputs):
        if operand.name and any(each.name == operand.name for each in assembly.operands):
            context.error(operand.token, f"duplicate 'asm' operand name '{operand.name}'")
        described, expression = _operand(context, operand, index < len(node.outputs))
        assembly.operands.append(described)
        statement.expressions.append(expression)
        if index < len(node.outputs) and not any(each.is_result for each in assembly.operands):
            described.is_result = _may_be_result(context, described, expression)
            described.by_address = not described.is_result
    return statement


def _may_be_result(context: Context, output: AssemblyOperand, address: Expression) -> bool:
    """Then its variable need not live in memory."""
    if context.options.optimisation == "0" or address.form != tree.ADDRESS:
        return False
    place = address.operands[0]
    is_plain = place.form == tree.VARIABLE and not place.type.qualifiers & (VOLATILE | ATOMIC)
    is_word = output.type in (I32, I64) and output.size <= context.options.target.word
    is_aligned = place.type.alignment >= output.size
    return is_plain and is_word and is_aligned and set(output.constraint) <= _ONLY_REGISTERS


def _operand(
    context: Context, node: syntax.AssemblyOperand, is_output: bool
) -> tuple[AssemblyOperand, Expression]:
    constraint, token = plain_text(context, node.constraint), node.token
    operand = context.expression(node.value)
    if is_output != ("=" in constraint or "+" in constraint):
        fault = "lacks '='" if is_output else "contains '=' or '+'"
        context.error(token, f"{'output' if is_output else 'input'} operand constraint {fault}")
    letters = set(constraint) - _MARKS
    is_in_memory = bool(letters) and letters <= _MEMORY_ONLY
    by_address = is_output or is_in_memory or operand.type.kind == RECORD
    entity = operand.entity
    if not by_address:
        operand = value(context, operand)
    type = operand.type
    passed = type.ir_type if type.is_scalar() else VOID
    described = AssemblyOperand(node.name, constraint, passed, max(type.size, 0), by_address)
    if entity is not None and entity.is_register and entity.traits is not None:
        described.register = entity.traits.texts.get("asm", "")
    if not by_address or type.kind == INVALID:
        return described, operand
    if operand.bit_width >= 0:
        context.error(token, "a bit-field is not supported as this operand of 'asm'")
    elif is_output and not operand.is_lvalue:
        context.error(token, "lvalue required in 'asm' statement")
    elif is_output and type.qualifiers & CONST:
        context.error(token, "read-only location used as 'asm' output")
    elif not operand.is_lvalue and type.is_scalar():
        copy = nodes.temporary(type.plain, token)
        store = nodes.assign(copy, operand, token)
        return described, nodes.sequence([store], nodes.address_of(context.types, copy))
    return described, nodes.address_of(context.types, operand)
