"""The syntax tree's base classes, and its declarations."""

# Compiled by mypyc.

from typing import Final, final

from compiler.tokens import Token

MAXIMUM_NESTING: Final = 1024


class Node:
    def __init__(self, token: Token) -> None:
        self.token = token


class Expression(Node):
    in_parentheses: bool = False


class Statement(Node):
    """Or whatever else may stand in a block or a file."""


@final
class Attribute(Node):
    """`name` is without its double underscores. A bare word among the arguments is a `Name`."""

    def __init__(self, token: Token, name: str, arguments: list[Expression]) -> None:
        self.token = token
        self.name = name
        self.arguments = arguments


@final
class StringLiteral(Expression):
    def __init__(self, token: Token, pieces: list[Token]) -> None:
        self.token = token
        self.pieces = pieces


@final
class Specifiers(Node):
    """The type is `keywords`, or `named`, or with neither an implicit int.

    The parser refuses a second storage class, and `named` beside another type. It leaves the
    combination of `keywords` unchecked.
    """

    def __init__(self, token: Token) -> None:
        self.token = token
        self.storage = ""  # "typedef", "extern", "static", "auto" or "register".
        self.is_thread_local = False
        self.is_inline = False
        self.is_noreturn = False
        self.qualifiers = 0
        self.keywords: list[str] = []  # Such as "unsigned", "__int128" or "__auto_type".
        self.named: Node | None = None  # A TypedefName, Record, Enumeration, Typeof or AtomicType.
        self.alignments: list[Expression | TypeName] = []
        self.attributes: list[Attribute] = []


@final
class TypedefName(Node):
    """Those of `words.BUILT_IN_TYPEDEFS` are typedefs from the start."""


@final
class Record(Node):
    """`members` are Declarations, StaticAssertions and Pragmas; None without braces."""

    def __init__(self, token: Token, is_union: bool, tag: Token | None) -> None:
        self.token = token
        self.is_union = is_union
        self.tag = tag
        self.members: list[Statement] | None = None
        self.attributes: list[Attribute] = []  # From before the tag and after the braces.


@final
class Enumerator(Node):
    def __init__(self, token: Token, value: Expression | None, attributes: list[Attribute]) -> None:
        self.token = token
        self.value = value
        self.attributes = attributes


@final
class Enumeration(Node):
    def __init__(self, token: Token, tag: Token | None) -> None:
        self.token = token
        self.tag = tag
        self.enumerators: list[Enumerator] | None = None
        self.attributes: list[Attribute] = []


@final
class Typeof(Node):
    def __init__(self, token: Token, operand: "Expression | TypeName") -> None:
        self.token = token
        self.operand = operand


@final
class AtomicType(Node):
    def __init__(self, token: Token, type: "TypeName") -> None:
        self.token = token
        self.type = type


@final
class PointerTo(Node):
    def __init__(self, token: Token) -> None:
        self.token = token
        self.qualifiers = 0
        self.attributes: list[Attribute] = []
        self.target_attributes: list[Attribute] | None = None  # Between a `(` and the `*`.


@final
class ArrayOf(Node):
    def __init__(self, token: Token) -> None:
        self.token = token
        self.length: Expression | None = None
        self.qualifiers = 0
        self.is_static = False
        self.is_star = False


@final
class FunctionReturning(Node):
    """Each parameter is a Declaration with one declarator, even the `void` of `(void)`."""

    def __init__(self, token: Token) -> None:
        self.token = token
        self.has_prototype = False
        self.parameters: list[Declaration] = []
        self.is_variadic = False
        self.names: list[Token] = []  # An old-style list.


@final
class Declarator(Node):
    """`derivations` are PointerTo, ArrayOf and FunctionReturning, to be applied to the specifiers'
    type in this order: `*a[3]` has the pointer, then the array.
    """

    def __init__(self, token: Token) -> None:
        self.token = token
        self.name = ""  # Empty in an abstract declarator or an unnamed bit-field.
        self.derivations: list[Node] = []
        self.attributes: list[Attribute] = []
        self.assembler_name: StringLiteral | None = None
        self.bit_width: Expression | None = None
        self.initialiser: Expression | None = None


@final
class TypeName(Node):
    def __init__(self, specifiers: Specifiers, declarator: Declarator) -> None:
        self.token = specifiers.token
        self.specifiers = specifiers
        self.declarator = declarator


@final
class Declaration(Statement):
    def __init__(self, specifiers: Specifiers, declarators: list[Declarator]) -> None:
        self.token = specifiers.token
        self.specifiers = specifiers
        self.declarators = declarators


@final
class StaticAssertion(Statement):
    def __init__(self, token: Token, test: Expression, message: "StringLiteral | None") -> None:
        self.token = token
        self.test = test
        self.message = message


@final
class Pragma(Statement):
    """The token is as the preprocessor gave it."""
