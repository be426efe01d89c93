"""The grammar of statements, whole declarations and functions."""

# Compiled by mypyc.

from typing import final

from compiler.parse import recovery
from compiler.parse.cursor import ORDINARY, TYPEDEF, Abandoned
from compiler.parse.declarations import NAMED, DeclarationParser
from compiler.parse.prototypes import UnusedPrototypes
from compiler.parse.syntax import statements as syntax
from compiler.parse.syntax.declarations import (
    Declaration,
    Declarator,
    Expression,
    FunctionReturning,
    Pragma,
    Specifiers,
    Statement,
)
from compiler.parse.syntax.expressions import Invalid
from compiler.parse.words import DECLARATION_STARTS
from compiler.tokens import Token


@final
class Parser(DeclarationParser):
    def translation_unit(self, skips_unused: bool) -> syntax.TranslationUnit:
        unused = UnusedPrototypes(self)
        items: list[Statement] = []
        while self.word != "<end>":
            if skips_unused and unused.skip():
                continue
            start = self.index
            try:
                if self.word == ";":
                    self.pedantic(
                        self.take(), "ISO C does not allow extra ';' outside of a function"
                    )
                else:
                    items.append(self.external_declaration())
            except Abandoned:
                self.depth = 0
                self.has_lost_names = True
                recovery.skip_item(self, start)
                while self.accept("}"):
                    pass
            self.extension_depth = 0
        return syntax.TranslationUnit(items, unused.names)

    def external_declaration(self) -> Statement:
        while self.accept("__extension__"):
            self.extension_depth += 1
        if self.word == "<pragma>":
            return Pragma(self.take())
        if self.word != "asm":
            return self.declaration(True)
        token = self.take()
        self.expect("(")
        assembly = syntax.Assembly(token, self.string_literal())
        self.expect(")")
        self.semicolon()
        return assembly

    # Declarations.

    def declaration(self, may_define: bool) -> Statement:
        if self.word == "_Static_assert":
            return self.static_assertion()
        specifiers = self.specifiers(DECLARATION_STARTS, NAMED)
        declaration = Declaration(specifiers, [])
        if self.accept(";"):
            return declaration
        if self._follows_unended_type(specifiers):
            self.report_missing("';', identifier or '('", True)
            return declaration
        while True:
            declarator = self.declarator(NAMED)
            self.declare(declarator.name, TYPEDEF if specifiers.storage == "typedef" else ORDINARY)
            self.attributes(declarator.attributes)
            function = None if declaration.declarators else self._defined_function(declarator)
            if function is not None:
                if not may_define:
                    self._refuse_nested_function(declarator.token)
                return self.function_definition(specifiers, declarator, function)
            self._finish_declarator(declarator)
            declaration.declarators.append(declarator)
            if not self.accept(","):
                break
        if declarator.initialiser is not None:
            self.semicolon("',' or ';'")
        elif self.word == ";" or self.starts_line():
            self.semicolon()
        else:
            self.semicolon("'=', ',', ';', 'asm' or '__attribute__'")
        return declaration

    def _follows_unended_type(self, specifiers: Specifiers) -> bool:
        if specifiers.named is None or self.words[self.index - 1] != "}":
            return False
        if self.word == "<name>":
            return self.meaning_at(self.index) == TYPEDEF and self.peek(1) in ("<name>", "*")
        return self.word in DECLARATION_STARTS

    def _finish_declarator(self, declarator: Declarator) -> None:
        if self.accept("asm"):
            self.expect("(")
            declarator.assembler_name = self.string_literal()
            self.expect(")")
            self.attributes(declarator.attributes)
        if self.accept("="):
            declarator.initialiser = self.guarded_initialiser()

    def _defined_function(self, declarator: Declarator) -> FunctionReturning | None:
        last = declarator.derivations[-1] if declarator.derivations else None
        if not isinstance(last, FunctionReturning):
            return None
        if self.word == "{" or (last.names and self.starts_declaration(self.index)):
            return last
        return None

    def _refuse_nested_function(self, name: Token) -> None:
        """If a brace is left open, this and all later functions only seem to be nested."""
        if self.words.count("{") > self.words.count("}"):
            self.move_to(len(self.tokens) - 1)
            self.report_missing("declaration or statement", True)
            self.reporter.note(name, f"a '}}' may be missing before the function '{name.text}'")
            self.reporter.stop_on_errors()
        self.report(name, "nested functions are not supported")
        self.has_lost_names = True

    def function_definition(
        self, specifiers: Specifiers, declarator: Declarator, function: FunctionReturning
    ) -> Statement:
        self.nest()
        scope = len(self.hidden)
        for parameter in function.parameters:
            self.declare(parameter.declarators[0].name, ORDINARY)
        old_style: list[Declaration] = []
        while self.word != "{":
            if not self.starts_declaration(self.index):
                raise self.expected("declaration specifiers")
            item = self.declaration(False)
            if isinstance(item, Declaration):
                old_style.append(item)
        for name in function.names:
            self.declare(name.text, ORDINARY)
        body = self.compound_statement()
        self.end_scope(scope)
        self.depth -= 1
        return syntax.FunctionDefinition(specifiers, declarator, old_style, body)

    # Blocks.

    def compound_statement(self) -> syntax.Block:
        token = self.take()
        scope = len(self.hidden)
        block = syntax.Block(token, [], [], token)
        while self.accept("__label__"):
            block.local_labels.append(self.identifier())
            while self.accept(","):
                block.local_labels.append(self.identifier())
            self.semicolon()
        while self.word != "}":
            if self.word == "<end>":
                raise self.expected("declaration or statement")
            block.items.append(self.block_item())
        block.end = self.take()
        self.end_scope(scope)
        return block

    def block_item(self) -> Statement:
        if self.word == "<pragma>":
            return Pragma(self.take())
        if not self._at_declaration():
            return self.statement()
        start, depth, token = self.index, self.depth, self.token
        try:
            return self._local_declaration()
        except Abandoned:
            self.has_lost_names = True
            return self._skipped(start, depth, token)

    def _at_declaration(self) -> bool:
        index = self.index
        while self.words[index] == "__extension__":
            index += 1
        word = self.words[index]
        if word == "<name>" and self.words[index + 1] == ":":
            return False
        if word == "__attribute__":
            return self.words[self.after_attributes(index)] != ";"
        return word == "_Static_assert" or self.starts_declaration(index)

    def _local_declaration(self) -> Statement:
        extensions = self.extension_depth
        while self.accept("__extension__"):
            self.extension_depth += 1
        declaration = self.declaration(False)
        self.extension_depth = extensions
        if isinstance(declaration, syntax.FunctionDefinition):
            return syntax.Empty(declaration.token, [])
        return declaration

    def _skipped(self, start: int, depth: int, token: Token) -> Statement:
        self.depth = depth
        recovery.skip_item(self, start)
        return syntax.ExpressionStatement(token, Invalid(token))

    # Statements.

    def statement(self) -> Statement:
        start, depth, token, scope = self.index, self.depth, self.token, len(self.hidden)
        try:
            self.nest()
            result = self.labelled_statement() if self._at_label() else self._unlabelled_statement()
            self.depth = depth
        except Abandoned:
            result = self._skipped(start, depth, token)
        if not isinstance(result, syntax.ExpressionStatement):
            self.end_scope(scope)
        return result

    def _unlabelled_statement(self) -> Statement:
        word, token = self.word, self.token
        if word != "<name>":
            if word == "{":
                return self.compound_statement()
            if word == "if":
                return self.if_statement()
            if word in ("return", "break", "continue", "goto"):
                jump = self.jump_statement()
                self.semicolon()
                return jump
            if word in ("do", "while", "for"):
                return self.iteration_statement()
            if word == ";" or word == "__attribute__":
                attributes = self.attributes([])
                self.expect(";")
                return syntax.Empty(token, attributes)
            if word == "switch":
                return syntax.Switch(self.take(), self._condition(), self.statement())
            if word == "asm":
                from compiler.parse.assembly import asm_statement

                return asm_statement(self)
            if word == "else":
                self.report(self.take(), "'else' without a previous 'if'")
                return self.statement()
        statement = syntax.ExpressionStatement(token, self.expression())
        self.semicolon()
        return statement

    def _at_label(self) -> bool:
        word = self.word
        return self.peek(1) == ":" if word == "<name>" else word == "case" or word == "default"

    def labelled_statement(self) -> Statement:
        token = self.token
        labels: list[syntax.Label | syntax.Case] = []
        while self._at_label():
            labels.append(self.label())
        if self.word == "}":
            self.pedantic(labels[-1].token, "label at end of compound statement")
        elif self.word != "<pragma>":
            if not self._at_declaration():
                return syntax.Labelled(token, labels, self.statement())
            self.pedantic(self.token, "a label can only be part of a statement")
        return syntax.Labelled(token, labels, syntax.Empty(self.token, []))

    def label(self) -> syntax.Label | syntax.Case:
        word = self.word
        token = self.take()
        if word == "<name>":
            self.take()
            return syntax.Label(token, self.attributes([]))
        case = syntax.Case(token, self.conditional_expression() if word == "case" else None, None)
        if word == "case" and self.word == "...":
            self.pedantic(self.take(), "range expressions in switch statements are non-standard")
            case.last = self.conditional_expression()
        self.expect(":")
        return case

    def _condition(self) -> Expression:
        start, depth, token = self.index, self.depth, self.token
        try:
            self.expect("(")
            condition = self.expression()
            self.expect(")")
            return condition
        except Abandoned:
            self.depth = depth
            recovery.skip_parentheses(self, start, 0)
            return Invalid(token)

    def if_statement(self) -> Statement:
        chain = syntax.If(self.token, [], None)
        while True:
            chain.branches.append(syntax.Branch(self.take(), self._condition(), self.statement()))
            if not self.accept("else"):
                return chain
            if self.word != "if":
                chain.otherwise = self.statement()
                return chain

    def iteration_statement(self) -> Statement:
        word = self.word
        token = self.take()
        if word == "while":
            return syntax.While(token, self._condition(), self.statement())
        if word == "do":
            body = self.statement()
            self.expect("while")
            repeated = syntax.DoWhile(token, body, self._condition())
            self.semicolon()
            return repeated
        loop = syntax.For(token, None, None, None, syntax.Empty(token, []))
        start, depth = self.index, self.depth
        try:
            self._for_clauses(loop)
        except Abandoned:
            self.depth = depth
            self.has_lost_names |= loop.start is None
            recovery.skip_parentheses(self, start, 2)
        loop.body = self.statement()
        return loop

    def _for_clauses(self, loop: syntax.For) -> None:
        self.expect("(")
        if self._at_declaration():
            loop.start = self._local_declaration()
        else:
            if self.word != ";":
                loop.start = syntax.ExpressionStatement(self.token, self.expression())
            self.expect(";")
        if self.word != ";":
            loop.condition = self.expression()
        self.expect(";")
        if self.word != ")":
            loop.step = self.expression()
        self.expect(")")

    def jump_statement(self) -> Statement:
        word = self.word
        token = self.take()
        if word == "return":
            return syntax.Return(token, None if self.word == ";" else self.expression())
        if word == "break":
            return syntax.Break(token)
        if word == "continue":
            return syntax.Continue(token)
        if self.word == "<name>":
            return syntax.Goto(token, self.take())
        if not self.accept("*"):
            raise self.expected("identifier or '*'")
        self.pedantic(token, "ISO C forbids 'goto *expr;'")
        return syntax.ComputedGoto(token, self.expression())
