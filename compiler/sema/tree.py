"""The typed tree. Conversions, scaling, layout, initialisers and jumps are all spelled out.

Operator chains such as `a + b + c` and `a && b && c` nest in their first operand, and
`a ? b : c ? d : e` in its last, to any depth; all other nesting is limited by the parser.
An expression that holds no statement may stand in the tree more than once.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir.model import Datum, InlineAssembly, Module, Symbol
from compiler.options import CompileOptions
from compiler.sema.types import CType
from compiler.tokens import Token

# Forms of expression. A comment gives the operands, then the other fields in use.
#
# These three designate an object. Where a value is wanted it is read from there, as the
# qualifiers of the type (volatile, atomic) say. Arrays and functions are never read.
VARIABLE: Final = 0  # entity: a local variable, or anything with a `symbol`.
DEREFERENCE: Final = 1  # (pointer) detail: for `a[i]`, the array.
# (a struct, union or array, which may be a mere value) number: the offset in bytes. A bit-field
# has `bit_width` bits, from `bit_offset` (0 to 7) on, and is signed if its type is.
MEMBER: Final = 2

CONSTANT: Final = 3  # number: an integer or pointer in its type's range, or a float's bits.
ADDRESS: Final = 4  # (what designates an object or function, or any struct or union value)
LABEL_ADDRESS: Final = 5  # detail: a Label.
# (a scalar) to another scalar type; to _Bool it compares with zero. (anything) to void.
CONVERT: Final = 6  # number: 1 if it only serves the difference of two pointers.
# (operands) number: one of ir/ops.py, which has its usual operands and meaning. Arithmetic is never
# narrower than an int, and pointers count as unsigned words. With `may_wrap` unset, signed overflow
# is undefined. Besides arithmetic, comparisons, the bit counts, SWAP_BYTES (of 32 bits or more) and
# REINTERPRET there are: ZERO_MEMORY (of the type that the operand points to), ATOMIC_SWAP_IF (in
# memory of the result's type, an unsigned integer), FENCE, VA_START, ALLOCATE (`alignment`),
# SAVE_STACK, RESTORE_STACK, FRAME_ADDRESS, RETURN_ADDRESS, UNREACHABLE, TRAP, IS_CONSTANT and
# OBJECT_SIZE (`alignment`: what it asks for).
OPERATION: Final = 7
# A condition, here and in statements, is an integer or a pointer of any size; zero is false.
AND: Final = 8  # (condition, condition)
OR: Final = 9
CONDITIONAL: Final = 10  # (condition, if true, if false) Either is void if the result is.
SEQUENCE: Final = 11  # (one or more) gives the last.
ASSIGN: Final = 12  # (object, value of its type) gives what the object then holds.
LET: Final = 13  # (a HELD, its scalar value, an expression that uses it) gives the last.
HELD: Final = 14  # Stands for the value that the LET or UPDATE around it gives this very node.
# (object, a HELD for its old value, its new value) finds the object once. It gives what that then
# holds, or the old value if number is 1. If the object is atomic, so is the whole: the new value
# has no side effects, and is computed again until a swap succeeds.
UPDATE: Final = 15
# (pointer to a function, arguments...) Arguments are converted or promoted already. The pointer's
# type says whether there is a prototype, and which arguments meet its `...`.
CALL: Final = 16
VA_ARGUMENT: Final = 17  # (address of a va_list's state) gives the next argument.
STATEMENTS: Final = 18  # (the value, unless it is void) detail: a Statement that runs first.
EXPECT: Final = 19  # (an integer) gives it. number: what it is likely to be.

NEW_OBJECT: Final = 1  # The `number` of a VARIABLE that is being initialised.

# Forms of statement.
EVALUATE: Final = 0  # expressions
BLOCK: Final = 1  # body
IF: Final = 2  # expressions: the conditions of an `else if` chain; body: one each, then any `else`.
# expressions: the condition, then any step; body: one. `label` goes before the step and `end` after
# the loop. The condition is tested first unless `is_tested_last`.
LOOP: Final = 3
SWITCH: Final = 4  # expressions: one; body: one; cases; label: the default or `end`; end.
LABEL: Final = 5  # label. It also stands for `case` and `default`.
GOTO: Final = 6  # label, after the `cleanups`. It also stands for `break` and `continue`.
GOTO_ADDRESS: Final = 7  # expressions: one, the address of a label that has a `symbol`.
RETURN: Final = 8  # expressions: none or one, whose value is taken before the `cleanups` run.
ASSEMBLY: Final = 9  # assembly; expressions: a value, or an address, for each of its operands.

# Kinds of entity.
LOCAL: Final = 0  # A parameter or an automatic variable.
STATIC: Final = 1  # An object with a symbol: also a thread-local one, or a string literal.
FUNCTION: Final = 2
TYPEDEF: Final = 3
ENUMERATOR: Final = 4

_NO_EXPRESSIONS: Final[list["Expression"]] = []


@final
class Traits:
    """What attributes and `asm` labels say of a declaration. Few have any."""

    def __init__(self) -> None:
        self.flags: set[str] = set()
        self.texts: dict[str, str] = {}
        self.numbers: dict[str, int] = {}
        self.cleanup: Entity | None = None


@final
class Entity:
    """What an ordinary identifier names, or an object that has no name."""

    def __init__(self, kind: int, name: str, type: CType, token: Token) -> None:
        self.kind = kind
        self.name = name
        self.type = type
        self.token = token
        self.alignment = 0  # If it is to be more than its type's.
        self.symbol: Symbol | None = None  # Given at the first use.
        self.scopes: tuple[object, ...] = ()  # Around a local array or struct, when optimising.
        self.slot: object = None  # For lowering's own use.
        self.address_slot: object = None  # At -O0, what holds the address of a struct parameter.

        # The rest serves the analysis alone.
        self.number = 0  # An enumerator's value, or a function's place among the definitions.
        self.traits: Traits | None = None
        self.is_external = False
        self.is_used = False
        self.is_read = False
        self.is_addressed = False  # A function that is named other than to call it.
        self.is_reached = False  # From something that the object file must hold.
        self.is_defined = False
        self.is_tentative = False
        self.is_implicit = False
        self.is_parameter = False
        self.is_written_as_array = False  # A parameter.
        self.is_register = False
        self.is_thread_local = False
        self.is_inline = False
        self.needs_definition = False  # By C99's rule: it is once `extern`, or not `inline`.
        self.is_bare_inline = False  # It is once `inline` without `extern`.
        self.is_extern_inline = False  # Its definition is both.
        self.storage: Entity | None = None  # The pointer to a variable-length array.
        self.constant: object = None  # The `Known` value of a const local variable.
        self.datum: Datum | None = None
        self.definition: Function | None = None
        self.uses: list[Entity] | None = None  # The functions and statics in its definition.

    def has(self, flag: str) -> bool:
        return self.traits is not None and flag in self.traits.flags


@final
class Label:
    def __init__(self, name: str, token: Token) -> None:
        self.name = name
        self.token = token
        self.symbol: Symbol | None = None  # Set if its address is taken.
        self.block: object = None  # For lowering's own use.
        self.is_defined = False
        self.is_used = False
        self.guard: Guard | None = None


@final
class Guard:
    """The scope of a variably modified type, a `cleanup` or a statement expression."""

    def __init__(
        self, outer: "Guard | None", token: Token, barrier: str, action: "Expression | None"
    ) -> None:
        self.outer = outer
        self.token = token
        self.barrier = barrier  # What to call it, if no jump may enter it.
        self.action = action  # What must run on leaving it.
        self.depth: int = 1 if outer is None else outer.depth + 1


@final
class Expression:
    def __init__(
        self, form: int, type: CType, token: Token, operands: list["Expression"] = _NO_EXPRESSIONS
    ) -> None:
        self.form = form
        self.type = type
        self.token = token
        self.operands = operands
        self.number = 0
        self.entity: Entity | None = None
        self.detail: object = None
        self.bit_offset = 0
        self.bit_width = -1
        self.alignment = 0  # Of a MEMBER: what its address is known to have, packed or not.
        self.may_wrap = False
        self.is_lvalue = False
        self.is_lax = False  # A CONSTANT that C does not count as an integer constant expression.


@final
class Case:
    """From `low` to `high`, both in the range of the switch's type."""

    def __init__(self, low: int, high: int, label: Label) -> None:
        self.low = low
        self.high = high
        self.label = label


@final
class Statement:
    def __init__(
        self, form: int, token: Token, expressions: list[Expression] = _NO_EXPRESSIONS
    ) -> None:
        self.form = form
        self.token = token
        self.expressions = expressions
        self.body: list[Statement] = _NO_STATEMENTS
        self.label: Label | None = None
        self.end: Label | None = None
        self.cleanups: list[Expression] = _NO_EXPRESSIONS
        self.cases: list[Case] | None = None  # Ascending and disjoint.
        self.assembly: InlineAssembly | None = None
        self.is_tested_last = False
        self.names: list[Entity] | None = None  # What a BLOCK declares, with debug information.


_NO_STATEMENTS: Final[list[Statement]] = []


@final
class Function:
    """A definition. Its body may run off its end; then any result is undefined.

    Local variables are not declared: each gets its room when it is first met.
    """

    def __init__(
        self,
        entity: Entity,
        type: CType,
        parameters: list[Entity],
        body: Statement,
        options: CompileOptions,
    ) -> None:
        self.entity = entity
        self.type = type  # Always with a prototype. An old-style one lists promoted types.
        self.parameters = parameters  # They have the types that `type` lists, or qualified ones.
        self.body = body
        self.options = options  # The unit's, as `optimize` changes them.
        self.end: Token | None = None  # The closing brace.
        self.addressed_labels: list[Label] = []
        self.attributes: set[str] = set()  # As in the IR.


@final
class Extent:
    """A function, or a block in it that declares something. Positions name the innermost."""

    def __init__(self, function: Function, outer: "Extent | None", names: list[Entity]) -> None:
        self.function = function
        self.outer = outer
        self.names = names


@final
class Unit:
    """`module` lacks only the code of `functions`, from which unused ones are already left out."""

    def __init__(self, module: Module, functions: list[Function]) -> None:
        self.module = module
        self.functions = functions
        self.names: list[Entity] = []  # All that the file's scope declares.
