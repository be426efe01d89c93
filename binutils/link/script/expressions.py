"""The grammar of expressions and assignments."""

from collections.abc import Callable

from binutils.link.script import tree
from binutils.link.script.scanner import ENDS_NAME, Place, Scanner
from binutils.link.script.tree import Assertion, Assignment, Expression

MAX_DEPTH = 256  # A pair of brackets counts twice.

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_ASSIGNING = ("=", "+=", "-=", "*=", "/=", "&=", "|=", "^=", "<<=", ">>=")
_WRAPPERS = ("PROVIDE", "PROVIDE_HIDDEN", "HIDDEN")
_MULTIPLIERS = {"k": 1 << 10, "m": 1 << 20}
_BASES = {"h": 16, "x": 16, "o": 8, "b": 2, "d": 10}

# The arguments of each function: an expression, an optional one, or a name.
_FUNCTIONS = {
    **dict.fromkeys(["ABSOLUTE", "BLOCK", "DATA_SEGMENT_END", "LOG2CEIL", "NEXT"], "e"),
    **dict.fromkeys(["DATA_SEGMENT_ALIGN", "DATA_SEGMENT_RELRO_END", "MAX", "MIN"], "ee"),
    **dict.fromkeys(["ADDR", "ALIGNOF", "LOADADDR", "SIZEOF"], "n"),
    **dict.fromkeys(["CONSTANT", "DEFINED", "LENGTH", "ORIGIN"], "n"),
    "ALIGN": "e?",
    "ASSERT": "en",
    "SEGMENT_START": "ne",
}


def read_expression(scanner: Scanner) -> Expression:
    condition = _read_chain(scanner, 1)
    if not scanner.take("?"):
        return condition
    _descend(scanner)
    first = read_expression(scanner)
    scanner.expect(":")
    operands = [condition, first, read_expression(scanner)]
    scanner.depth -= 1
    return Expression(tree.CHOICE, condition.place, "", operands)


def read_bracketed(scanner: Scanner) -> Expression:
    scanner.expect("(")
    expression = read_expression(scanner)
    scanner.expect(")")
    return expression


def _descend(scanner: Scanner) -> None:
    scanner.depth += 1
    if scanner.depth > MAX_DEPTH:
        raise scanner.place().error(f"the expression is nested more than {MAX_DEPTH // 2} deep")


def _read_chain(scanner: Scanner, weakest: int) -> Expression:
    _descend(scanner)
    operands, operators = [_read_operand(scanner)], []
    while True:
        operator = scanner.peek(2)
        if operator not in _PRECEDENCE:
            operator = operator[:1]
        precedence = _PRECEDENCE.get(operator, 0)
        if precedence < weakest or scanner.peek(len(tree.DISCARD)) == tree.DISCARD:
            break
        scanner.advance(len(operator))
        operators.append(operator)
        operands.append(_read_chain(scanner, precedence + 1))
    scanner.depth -= 1
    if not operators:
        return operands[0]
    chain = Expression(tree.CHAIN, operands[0].place, "", operands)
    chain.operators = operators
    return chain


def _read_operand(scanner: Scanner) -> Expression:
    place, sign = scanner.place(), scanner.peek()
    if sign in ("(", "-", "+", "!", "~"):
        _descend(scanner)
        scanner.advance(1)
        if sign == "(":
            inner = read_expression(scanner)
            scanner.expect(")")
        else:
            inner = _read_operand(scanner)
        scanner.depth -= 1
        return inner if sign in "(+" else Expression(tree.UNARY, place, sign, [inner])
    word = scanner.symbol("an expression")
    if sign != '"':
        if sign in "0123456789" or (sign == "$" and _is_made_of(word[1:], 16)):
            return _number(word, place)
        if word in _FUNCTIONS and scanner.peek() == "(":
            return _read_call(scanner, word, place)
        if word in ("SIZEOF_HEADERS", "sizeof_headers"):
            return tree.call("SIZEOF_HEADERS", place, "")
    return Expression(tree.SYMBOL, place, word)


def _read_call(scanner: Scanner, function: str, place: Place) -> Expression:
    call = tree.call(function, place, "")
    _descend(scanner)
    for index, argument in enumerate(_FUNCTIONS[function]):
        if argument == "?" and scanner.peek() != ",":
            break
        scanner.expect("," if index else "(")
        if argument == "n":
            call.subject = scanner.word(ENDS_NAME, "a name")
        else:
            call.operands.append(read_expression(scanner))
    scanner.expect(")")
    scanner.depth -= 1
    if function == "CONSTANT" and call.subject not in ("MAXPAGESIZE", "COMMONPAGESIZE"):
        raise place.error(f"unknown constant `{call.subject}': use MAXPAGESIZE or COMMONPAGESIZE")
    return call


def _is_made_of(digits: str, base: int) -> bool:
    return bool(digits) and not digits.lower().strip("0123456789abcdef"[:base])


def _number(word: str, place: Place) -> Expression:
    digits = word.lower()
    multiplier = _MULTIPLIERS.get(digits[-1], 1)
    if multiplier > 1:
        digits = digits[:-1]
    if digits.startswith(("0x", "$")):
        base, digits = 16, digits[1 if digits[0] == "$" else 2 :]
    elif digits[-1] in _BASES:
        base, digits = _BASES[digits[-1]], digits[:-1]
    else:
        base = 8 if digits[0] == "0" else 10
    if not _is_made_of(digits, base):
        raise place.error(f"syntax error: `{word[:40]}' is not a number")
    value = min(int(digits.lstrip("0")[:65] or "0", base), tree.ADDRESS_MASK)
    expression = tree.number(value * multiplier & tree.ADDRESS_MASK, place)
    if multiplier == 1 and word[:2] in ("0x", "0X"):
        expression.name = digits
    return expression


def take_assignment(scanner: Scanner) -> Assignment | Assertion | None:
    """The assignment or ASSERT that starts here, if one does."""
    word = scanner.peek_symbol()
    if word == "ASSERT":
        place = scanner.place()
        scanner.advance(len(word))
        return Assertion(_read_call(scanner, word, place))
    if word in _WRAPPERS:
        scanner.advance(len(word))
        scanner.expect("(")
        assignment = read_bare_assignment(scanner)
        assignment.is_provided, assignment.is_hidden = "PROVIDE" in word, "HIDDEN" in word
        if assignment.name == tree.DOT:
            raise assignment.place.error(f"{word} needs a symbol, not the location counter")
        scanner.expect(")")
        scanner.take(",")
        return assignment
    if not word and scanner.peek() != '"':
        return None
    start = scanner.position
    scanner.symbol("a symbol")
    is_assignment = scanner.peek(3).startswith(_ASSIGNING)
    scanner.position = start
    if not is_assignment:
        return None
    assignment = read_bare_assignment(scanner)
    if not scanner.take(","):
        scanner.expect(";")
    return assignment


def read_bare_assignment(scanner: Scanner) -> Assignment:
    place, name = scanner.place(), scanner.symbol("a symbol")
    for operator in _ASSIGNING:
        if scanner.take(operator):
            value = read_expression(scanner)
            if operator != "=":
                value = tree.binary(Expression(tree.SYMBOL, place, name), operator[:-1], value)
            return Assignment(name, value, place)
    raise scanner.unexpected("`='")


def names_read(expression: Expression, is_defined: Callable[[str], bool]) -> list[str]:
    """The symbols whose values it needs. A branch that DEFINED rules out needs none."""
    operands = expression.operands
    if expression.kind == tree.SYMBOL:
        return [] if expression.name == tree.DOT else [expression.name]
    if expression.kind == tree.CHOICE:
        outcome = _outcome(operands[0], is_defined)
        if outcome is not None:
            operands = [operands[1 if outcome else 2]]
    names: list[str] = []
    for operand in operands:
        names += names_read(operand, is_defined)
    return names


def _outcome(condition: Expression, is_defined: Callable[[str], bool]) -> bool | None:
    """Whether a condition holds, if DEFINED alone settles that."""
    if condition.kind == tree.CALL and condition.name == "DEFINED":
        return is_defined(condition.subject)
    outcomes = [_outcome(operand, is_defined) for operand in condition.operands]
    if condition.kind == tree.UNARY and condition.name == "!" and outcomes[0] is not None:
        return not outcomes[0]
    for operator, deciding in (("&&", False), ("||", True)):
        if set(condition.operators) == {operator}:
            return deciding if deciding in outcomes else None if None in outcomes else not deciding
    return None
