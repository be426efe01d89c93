"""The grammar of GNU's `asm` statement."""

from compiler.parse import syntax
from compiler.parse.expressions import ExpressionParser


def asm_statement(parser: ExpressionParser) -> syntax.Assembly:
    token = parser.take()
    is_volatile = False
    while parser.word in ("volatile", "inline", "goto"):
        if parser.word == "goto":
            raise parser.refused(parser.token, "'asm goto' is not supported")
        is_volatile = is_volatile or parser.word == "volatile"
        parser.take()
    parser.expect("(")
    assembly = syntax.Assembly(token, parser.string_literal())
    assembly.is_volatile = is_volatile
    if parser.accept(":"):
        assembly.is_basic = False
        _operands(parser, assembly.outputs)
    if parser.accept(":"):
        _operands(parser, assembly.inputs)
    if parser.accept(":") and parser.word != ")":
        assembly.clobbers.append(parser.string_literal())
        while parser.accept(","):
            assembly.clobbers.append(parser.string_literal())
    parser.expect(")")
    parser.semicolon()
    return assembly


def _operands(parser: ExpressionParser, operands: list[syntax.AssemblyOperand]) -> None:
    if parser.word != ":" and parser.word != ")":
        operands.append(_operand(parser))
        while parser.accept(","):
            operands.append(_operand(parser))


def _operand(parser: ExpressionParser) -> syntax.AssemblyOperand:
    token, name = parser.token, ""
    if parser.accept("["):
        name = parser.identifier().text
        parser.expect("]")
    constraint = parser.string_literal()
    parser.expect("(")
    operand = syntax.AssemblyOperand(token, name, constraint, parser.expression())
    parser.expect(")")
    return operand
