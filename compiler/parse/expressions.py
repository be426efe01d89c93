"""The grammar of expressions and initialisers."""

# Compiled by mypyc.

from abc import abstractmethod

from compiler.parse import recovery
from compiler.parse.cursor import TYPEDEF, UNDECLARED, Abandoned, Cursor
from compiler.parse.syntax import expressions as syntax
from compiler.parse.syntax.declarations import Expression, StringLiteral, TypeName
from compiler.parse.syntax.statements import Block
from compiler.parse.words import ASSIGNMENTS, PRECEDENCES, PREFIXES, SUFFIXES, TYPE_NAME_STARTS
from compiler.tokens import NUMBER, Token


class ExpressionParser(Cursor):
    @abstractmethod
    def type_name(self) -> TypeName: ...

    @abstractmethod
    def compound_statement(self) -> Block: ...

    def starts_type_name(self, index: int) -> bool:
        word = self.words[index]
        if word != "<name>":
            return word in TYPE_NAME_STARTS
        meaning = self.meaning_at(index)
        if meaning != UNDECLARED:
            return meaning == TYPEDEF
        # These can only be meant as casts, to a type that is unknown.
        index += 1
        if self.words[index] == ")":
            return self.words[index + 1] in ("<name>", "<number>")
        while self.words[index] == "*":
            index += 1
        return self.words[index] == ")"

    def expression(self) -> Expression:
        first = self.assignment_expression()
        if self.word != ",":
            return first
        comma = syntax.Comma(self.token, [first])
        while self.accept(","):
            comma.operands.append(self.assignment_expression())
        return comma

    def assignment_expression(self) -> Expression:
        left = self.conditional_expression()
        operator = self.word
        if operator not in ASSIGNMENTS:
            return left
        token = self.take()
        self.nest()
        right = self.assignment_expression()
        self.depth -= 1
        return syntax.Assignment(token, operator, left, right)

    def conditional_expression(self) -> Expression:
        first = self.binary_expression(self.cast_expression(), 1)
        if self.word != "?":
            return first
        first = last = self._alternatives(first)
        while self.word == "?":
            following = self._alternatives(last.otherwise)
            last.otherwise = following
            last = following
        return first

    def _alternatives(self, condition: Expression) -> syntax.Conditional:
        token = self.take()
        self.nest()
        then = None
        if self.word == ":":
            self.pedantic(self.token, "ISO C forbids omitting the middle term of a '?:' expression")
        else:
            then = self.expression()
        self.expect(":")
        otherwise = self.binary_expression(self.cast_expression(), 1)
        self.depth -= 1
        return syntax.Conditional(token, condition, then, otherwise)

    def binary_expression(self, left: Expression, lowest: int) -> Expression:
        """Go on from `left` with the operators whose precedence is at least `lowest`."""
        precedence = PRECEDENCES.get(self.word, 0)
        while precedence >= lowest:
            operator = self.word
            token = self.take()
            right = self.cast_expression()
            following = PRECEDENCES.get(self.word, 0)
            if following > precedence:
                self.nest()
                right = self.binary_expression(right, precedence + 1)
                self.depth -= 1
                following = PRECEDENCES.get(self.word, 0)
            left = syntax.Binary(token, operator, left, right)
            precedence = following
        return left

    def cast_expression(self) -> Expression:
        # A suffix pushes all before it one level down, so measure how deep this operand goes.
        deepest = self.deepest
        self.deepest = self.depth
        self.nest()
        result: Expression
        if self.word == "(" and self.starts_type_name(self.index + 1):
            token = self.token
            type = self.parenthesised_type()
            if self.word == "{":
                result = self._compound_literal(token, type)
            else:
                result = syntax.Cast(token, type, self.cast_expression())
        elif self.word in PREFIXES:
            result = self.unary_expression()
        else:
            result = self.postfix_expression(self.primary_expression())
        self.depth -= 1
        self.deepest = max(deepest, self.deepest)
        return result

    def parenthesised_type(self) -> TypeName:
        self.take()
        type = self.type_name()
        self.expect(")")
        return type

    def _compound_literal(self, token: Token, type: TypeName) -> Expression:
        return self.postfix_expression(syntax.CompoundLiteral(token, type, self.initialiser_list()))

    def unary_expression(self) -> Expression:
        operator = self.word
        token = self.take()
        if len(operator) <= 2:
            if operator != "&&":
                return syntax.Unary(token, operator, self.cast_expression())
            self.pedantic(token, "taking the address of a label is non-standard")
            return syntax.LabelAddress(self.identifier())
        if operator == "__extension__":
            self.extension_depth += 1
            operand = self.cast_expression()
            self.extension_depth -= 1
            return operand
        if operator in ("__real__", "__imag__"):
            raise self.refused(
                token, f"'{token.text}' needs complex numbers, which are unsupported"
            )
        if self.word != "(" or not self.starts_type_name(self.index + 1):
            return syntax.Measure(token, operator, self.cast_expression())
        opening = self.token
        type = self.parenthesised_type()
        if self.word == "{":
            return syntax.Measure(token, operator, self._compound_literal(opening, type))
        return syntax.Measure(token, operator, type)

    def postfix_expression(self, operand: Expression) -> Expression:
        while self.word in SUFFIXES:
            self.reach(self.deepest + 1)
            word = self.word
            token = self.take()
            if word == "(":
                operand = syntax.Call(operand.token, operand, self._arguments())
            elif word == "->" or word == ".":
                operand = syntax.Member(token, operand, self.identifier(), word == "->")
            elif word == "[":
                operand = syntax.Subscript(token, operand, self.expression())
                self.expect("]")
            else:
                operand = syntax.Postfix(token, word, operand)
        return operand

    def _arguments(self) -> list[Expression]:
        arguments: list[Expression] = []
        if self.word != ")":
            arguments.append(self.assignment_expression())
            while self.accept(","):
                arguments.append(self.assignment_expression())
        self.expect(")")
        return arguments

    def primary_expression(self) -> Expression:
        word = self.word
        if word == "<name>" and self.meaning_at(self.index) != TYPEDEF:
            return syntax.Name(self.take())
        if word == "<number>":
            return syntax.Number(self.take())
        if word == "(":
            token = self.take()
            inner = self._statement_expression(token) if self.word == "{" else self.expression()
            self.expect(")")
            inner.in_parentheses = True
            return inner
        if word == "<string>":
            return self.string_literal()
        if word == "<character>":
            return syntax.Character(self.take())
        if word != "_Generic" and not word.startswith("__builtin_"):
            raise self.expected("expression")
        token = self.take()
        self.expect("(")
        result = self._generic_selection(token) if word == "_Generic" else self._built_in(token)
        self.expect(")")
        return result

    def string_literal(self) -> StringLiteral:
        if self.word != "<string>":
            raise self.expected("string literal")
        literal = StringLiteral(self.token, [])
        while self.word == "<string>":
            literal.pieces.append(self.take())
        return literal

    def _statement_expression(self, token: Token) -> Expression:
        self.pedantic(token, "ISO C forbids braced-groups within expressions")
        return syntax.StatementExpression(token, self.compound_statement())

    def _generic_selection(self, token: Token) -> Expression:
        selection = syntax.Generic(token, self.assignment_expression(), [])
        self.expect(",")
        while True:
            start = self.token
            type = None if self.accept("default") else self.type_name()
            self.expect(":")
            value = self.assignment_expression()
            selection.associations.append(syntax.Association(start, type, value))
            if not self.accept(","):
                return selection

    def _built_in(self, token: Token) -> Expression:
        """The operands of those that take a type."""
        if token.text == "__builtin_va_arg":
            arguments = self.assignment_expression()
            self.expect(",")
            return syntax.VaArg(token, arguments, self.type_name())
        type = self.type_name()
        self.expect(",")
        if token.text == "__builtin_types_compatible_p":
            return syntax.TypesCompatible(token, type, self.type_name())
        path = [syntax.Designator(self.identifier(), None, None)]
        while self.word in (".", "[", "->"):
            step = self.take()
            if step.text == "[":
                path.append(syntax.Designator(step, self.expression(), None))
                self.expect("]")
                continue
            if step.text == "->":
                zero = syntax.Number(Token(NUMBER, "0", step.source, step.offset))
                path.append(syntax.Designator(step, zero, None))
            path.append(syntax.Designator(self.identifier(), None, None))
        return syntax.Offsetof(token, type, path)

    # Initialisers.

    def initialiser(self) -> Expression:
        return self.initialiser_list() if self.word == "{" else self.assignment_expression()

    def guarded_initialiser(self) -> Expression:
        """After an error in it, its declaration still stands."""
        start, depth, token = self.index, self.depth, self.token
        try:
            return self.initialiser()
        except Abandoned:
            self.depth = depth
            recovery.skip_initialiser(self, start)
            self.last_error = self.index
            return syntax.Invalid(token)

    def initialiser_list(self) -> syntax.InitialiserList:
        self.nest()
        braces = syntax.InitialiserList(self.take(), [])
        if self.word == "}":
            self.pedantic(braces.token, "ISO C forbids empty initializer braces")
        while self.word != "}":
            word = self.word
            if word == "<number>" and self.peek(1) == ",":  # Most of any large table.
                braces.items.append(syntax.Number(self.take()))
            elif word == "." or word == "[" or (word == "<name>" and self.peek(1) == ":"):
                braces.items.append(self._designated())
            else:
                braces.items.append(self.initialiser())
            if not self.accept(","):
                break
        self.expect("}")
        self.depth -= 1
        return braces

    def _designated(self) -> Expression:
        token = self.token
        designators: list[syntax.Designator] = []
        if self.word == "<name>":
            designators.append(syntax.Designator(self.take(), None, None))
            self.pedantic(self.take(), "obsolete use of designated initializer with ':'")
            return syntax.Designated(token, designators, self.initialiser())
        while self.word == "." or self.word == "[":
            designators.append(self.designator())
        if len(designators) == 1 and token.text == "[" and self.word != "=":
            self.pedantic(self.token, "obsolete use of designated initializer without '='")
        else:
            self.expect("=")
        return syntax.Designated(token, designators, self.initialiser())

    def designator(self) -> syntax.Designator:
        if self.accept("."):
            return syntax.Designator(self.identifier(), None, None)
        designator = syntax.Designator(self.take(), self.conditional_expression(), None)
        if self.word == "...":
            self.pedantic(self.take(), "ISO C forbids specifying range of elements to initialize")
            designator.last = self.conditional_expression()
        self.expect("]")
        return designator
