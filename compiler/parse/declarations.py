"""The grammar of specifiers, declarators and attributes."""

# Compiled by mypyc.

from typing import Final

from compiler.parse import recovery
from compiler.parse.cursor import ORDINARY, TYPEDEF, UNDECLARED, Abandoned
from compiler.parse.expressions import ExpressionParser
from compiler.parse.syntax import declarations as syntax
from compiler.parse.syntax.declarations import (
    MAXIMUM_NESTING,
    Attribute,
    Declaration,
    Declarator,
    Expression,
    Node,
    Specifiers,
    Statement,
    TypeName,
)
from compiler.parse.syntax.expressions import Name
from compiler.parse.words import (
    DECLARATION_STARTS,
    QUALIFIERS,
    STANDARD_ATTRIBUTES,
    STORAGE_CLASSES,
    TYPE_KEYWORDS,
    TYPE_NAME_STARTS,
)
from compiler.tokens import IDENTIFIER

# Whether a declarator has a name.
NAMED: Final = 0
ABSTRACT: Final = 1
EITHER: Final = 2

_TWO_TYPES: Final = "two or more data types in declaration specifiers"


class DeclarationParser(ExpressionParser):
    def starts_declaration(self, index: int) -> bool:
        word = self.words[index]
        if word != "<name>":
            return word in DECLARATION_STARTS
        return self.meaning_at(index) == TYPEDEF or self._is_unknown_type(index)

    def _is_unknown_type(self, index: int) -> bool:
        following = self.words[index + 1]
        is_declaring = following == "<name>" or following == "*" or following in QUALIFIERS
        return is_declaring and self.meaning_at(index) == UNDECLARED

    # Specifiers.

    def specifiers(self, allowed: frozenset[str], naming: int) -> Specifiers:
        result = Specifiers(self.token)
        while True:
            word = self.word
            has_type = len(result.keywords) > 0 or result.named is not None
            if word == "<name>":
                if has_type or not self._typedef_name(result, naming):
                    return result
            elif word not in allowed:
                return result
            elif word in TYPE_KEYWORDS:
                if result.named is None:
                    result.keywords.append(word)
                elif self._lacks_semicolon():
                    return result
                self.take()
            elif word in ("struct", "union", "enum", "typeof") or (
                word == "_Atomic" and self.peek(1) == "("
            ):
                if has_type and self._lacks_semicolon():
                    return result
                result.keywords.clear()
                result.named = self._type_specifier()
            else:
                self._other_specifier(result)

    def _lacks_semicolon(self) -> bool:
        """Here is a second type. After a closing brace it must start another declaration."""
        if self.words[self.index - 1] == "}":
            return True
        self.report(self.token, _TWO_TYPES)
        return False

    def _typedef_name(self, result: Specifiers, naming: int) -> bool:
        if self.meaning_at(self.index) != TYPEDEF:
            # Where no name must follow, one that stands first cannot be the declarator's.
            is_first = naming == ABSTRACT or (naming == EITHER and self.token is result.token)
            if not is_first and not self._is_unknown_type(self.index):
                return False
            self._report_unknown_type()
        result.named = syntax.TypedefName(self.take())
        return True

    def _report_unknown_type(self) -> None:
        from compiler.parse.hints import report_unknown_type

        self.last_error = self.index
        typedefs = [name for name, meaning in self.meanings.items() if meaning == TYPEDEF]
        report_unknown_type(self.reporter, self.token, self.tags.get(self.token.text), typedefs)
        if self.meaning_at(self.index) == UNDECLARED:
            self.meanings[self.token.text] = TYPEDEF  # Once is enough.

    def _other_specifier(self, result: Specifiers) -> None:
        word = self.word
        if word == "__attribute__":
            self.attributes(result.attributes)
            return
        token = self.take()
        if word in QUALIFIERS:
            result.qualifiers |= QUALIFIERS[word]
        elif word in STORAGE_CLASSES:
            if result.storage == word:
                self.report(token, f"duplicate '{word}'")
            elif result.storage:
                self.report(token, "multiple storage classes in declaration specifiers")
            else:
                result.storage = word
        elif word == "inline":
            result.is_inline = True
        elif word == "_Noreturn":
            result.is_noreturn = True
        elif word == "_Thread_local":
            result.is_thread_local = True
        else:
            result.alignments.append(self._type_or_expression())

    def _type_or_expression(self) -> Expression | TypeName:
        self.expect("(")
        is_type = self.word in TYPE_NAME_STARTS or self.meaning_at(self.index) == TYPEDEF
        operand = self.type_name() if is_type else self.expression()
        self.expect(")")
        return operand

    def _type_specifier(self) -> Node:
        word = self.word
        if word == "typeof":
            return syntax.Typeof(self.take(), self._type_or_expression())
        if word == "_Atomic":
            return syntax.AtomicType(self.take(), self.parenthesised_type())
        token = self.take()
        attributes = self.attributes([])
        tag = self.take() if self.word == "<name>" else None
        if tag is not None:
            self.tags[tag.text] = word
        elif self.word != "{":
            raise self.expected("'{'")
        if word == "enum":
            enumeration = syntax.Enumeration(token, tag)
            enumeration.attributes = attributes
            if self.accept("{"):
                enumeration.enumerators = self.enumerator_list()
                self.attributes(attributes)
            return enumeration
        record = syntax.Record(token, word == "union", tag)
        record.attributes = attributes
        if self.accept("{"):
            record.members = self.member_list()
            self.attributes(attributes)
        return record

    def enumerator_list(self) -> list[syntax.Enumerator]:
        enumerators: list[syntax.Enumerator] = []
        if self.word == "}":
            self.report(self.token, "empty enum is invalid")
        while self.word != "}":
            name = self.identifier()
            attributes = self.attributes([])
            value = self.conditional_expression() if self.accept("=") else None
            enumerators.append(syntax.Enumerator(name, value, attributes))
            self.declare(name.text, ORDINARY)
            if not self.accept(",") and self.word != "}":
                raise self.expected("',' or '}'")
        self.take()
        return enumerators

    def member_list(self) -> list[Statement]:
        self.nest()
        members: list[Statement] = []
        depth, extensions = self.depth, self.extension_depth
        while self.word != "}" and self.word != "<end>":
            start = self.index
            try:
                if self.word == ";":
                    self.pedantic(self.take(), "extra semicolon in struct or union specified")
                else:
                    members.append(self.member_declaration())
            except Abandoned:
                self.depth = depth
                self.has_lost_names = True
                recovery.skip_item(self, start)
            self.extension_depth = extensions
        self.expect("}")
        self.depth -= 1
        return members

    def member_declaration(self) -> Statement:
        while self.accept("__extension__"):
            self.extension_depth += 1
        if self.word == "<pragma>":
            return syntax.Pragma(self.take())
        if self.word == "_Static_assert":
            return self.static_assertion()
        declaration = Declaration(self._specifier_qualifier_list(EITHER), [])
        while self.word != ";" and self.word != "}":
            declarator = Declarator(self.token) if self.word == ":" else self.declarator(NAMED)
            if self.accept(":"):
                declarator.bit_width = self.conditional_expression()
            self.attributes(declarator.attributes)
            declaration.declarators.append(declarator)
            if not self.accept(","):
                break
            if self.word == ";" or self.word == "}":
                raise self.expected("identifier or '('")
        if self.word == "}":
            self.reporter.warn(self.token, "", "no semicolon at end of struct or union")
        else:
            self.semicolon("':', ',', ';', '}' or '__attribute__'")
        return declaration

    def _specifier_qualifier_list(self, naming: int) -> Specifiers:
        if self.word not in TYPE_NAME_STARTS and self.word != "<name>":
            raise self.expected("specifier-qualifier-list")
        return self.specifiers(TYPE_NAME_STARTS, naming)

    def static_assertion(self) -> Statement:
        token = self.take()
        self.expect("(")
        test = self.assignment_expression()
        message = self.string_literal() if self.accept(",") else None
        self.expect(")")
        self.semicolon()
        return syntax.StaticAssertion(token, test, message)

    def type_name(self) -> TypeName:
        self.nest()
        name = TypeName(self._specifier_qualifier_list(ABSTRACT), self.declarator(ABSTRACT))
        self.depth -= 1
        return name

    # Declarators.

    def declarator(self, naming: int) -> Declarator:
        result = Declarator(self.token)
        self.attributes(result.attributes)
        self._derivations(result, naming)
        if len(result.derivations) > MAXIMUM_NESTING:
            self.reach(len(result.derivations))
        result.derivations.reverse()
        return result

    def _derivations(self, result: Declarator, naming: int) -> None:
        """Add them from the name outwards."""
        self.nest()
        leading = self.attributes([]) if self.word == "__attribute__" else None
        if leading is not None and self.word != "*":
            result.attributes += leading
        pointers: list[Node] = []
        while self.word == "*":
            pointer = syntax.PointerTo(self.take())
            pointer.target_attributes, leading = leading, None
            pointer.qualifiers = self._qualifiers(pointer.attributes)
            pointers.append(pointer)
        if self.word == "<name>" and naming != ABSTRACT:
            result.token = self.take()
            result.name = result.token.text
        elif self.word == "(" and (naming == NAMED or not self._starts_parameters(naming)):
            self.take()
            self._derivations(result, naming)
            self.expect(")")
        elif naming == NAMED:
            raise self.expected("identifier or '('")
        while self.word == "(" or self.word == "[":
            result.derivations.append(self._function() if self.word == "(" else self._array())
        while pointers:
            result.derivations.append(pointers.pop())
        self.depth -= 1

    def _starts_parameters(self, naming: int) -> bool:
        index = self.after_attributes(self.index + 1)
        word = self.words[index]
        if word == "<name>" and naming == EITHER:
            return self.starts_declaration(index)
        return word not in ("*", "(", "[")

    def _qualifiers(self, attributes: list[Attribute]) -> int:
        qualifiers = 0
        self.attributes(attributes)
        while self.word in QUALIFIERS:
            qualifiers |= QUALIFIERS[self.word]
            self.take()
            self.attributes(attributes)
        return qualifiers

    def _array(self) -> Node:
        array = syntax.ArrayOf(self.take())
        array.qualifiers = self._qualifiers([])
        array.is_static = self.accept("static")
        array.qualifiers |= self._qualifiers([])
        if self.word == "*" and self.peek(1) == "]" and not array.is_static:
            array.is_star = self.accept("*")
        elif self.word != "]" or array.is_static:
            array.length = self.assignment_expression()
        self.expect("]")
        return array

    def _function(self) -> Node:
        function = syntax.FunctionReturning(self.take())
        if self.words[self.after_attributes(self.index)] == ")":
            self.attributes([])
        elif self.word == "<name>" and self._starts_identifier_list():
            function.names.append(self.take())
            while self.accept(","):
                function.names.append(self.identifier())
        else:
            self.parameter_list(function)
        self.expect(")")
        return function

    def _starts_identifier_list(self) -> bool:
        if self.meaning_at(self.index) == TYPEDEF:
            return False
        following = self.peek(1)
        return following == ")" or (
            following == "," and not self.starts_declaration(self.index + 2)
        )

    def parameter_list(self, function: syntax.FunctionReturning) -> None:
        function.has_prototype = True
        scope = len(self.hidden)
        if self.word == "...":
            self.report(self.token, "ISO C requires a named argument before '...'")
        while not self.accept("..."):
            function.parameters.append(self.parameter_declaration())
            if not self.accept(","):
                break
        else:
            function.is_variadic = True
        self.end_scope(scope)

    def parameter_declaration(self) -> Declaration:
        if self.word not in DECLARATION_STARTS and self.word != "<name>":
            raise self.expected("declaration specifiers or '...'")
        specifiers = self.specifiers(DECLARATION_STARTS, EITHER)
        declarator = self.declarator(EITHER)
        self.attributes(declarator.attributes)
        if declarator.name:
            self.declare(declarator.name, ORDINARY)
        return Declaration(specifiers, [declarator])

    # Attributes.

    def attributes(self, found: list[Attribute]) -> list[Attribute]:
        """Add any that stand here to `found`."""
        while self.word == "__attribute__":
            is_bracketed = self.take().text == "["
            if not is_bracketed:
                self.expect("(")
            self.expect("[" if is_bracketed else "(")
            while True:
                if self.token.kind == IDENTIFIER:
                    found.append(self.attribute(is_bracketed))
                if not self.accept(","):
                    break
            self.expect("]" if is_bracketed else ")")
            self.expect("]" if is_bracketed else ")")
        return found

    def attribute(self, is_bracketed: bool) -> Attribute:
        prefix = ""
        if self.peek(1) == ":" and self.peek(2) == ":":
            prefix = self.token.text.strip("_")
            self.move_to(self.index + 3)
            if self.token.kind != IDENTIFIER:
                raise self.expected("identifier")
        name = self.token.text if self.word == "<name>" else self.word
        if name.startswith("__") and name.endswith("__"):
            name = name[2:-2]
        if is_bracketed and prefix != "gnu":  # Another compiler's must not pass for ours.
            name = f"{prefix}::{name}" if prefix else STANDARD_ATTRIBUTES.get(name, f"[[{name}]]")
        attribute = Attribute(self.take(), name, [])
        if self.accept("("):
            while self.word != ")":
                is_word = self.word == "<name>" and self.peek(1) in (",", ")")
                argument = Name(self.take()) if is_word else self.assignment_expression()
                attribute.arguments.append(argument)
                if not self.accept(","):
                    break
            self.expect(")")
        return attribute
