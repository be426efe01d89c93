"""C's types. Each target has its own basic ones; the others are derived from those."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import types as ir
from compiler.target import I386, RV32, X86_64, Target
from compiler.tokens import Token

# Kinds. Their order serves the tests in `CType`.
BOOL: Final = 0
INTEGER: Final = 1  # An enumeration too; it has a `tag`.
FLOAT: Final = 2
POINTER: Final = 3
RECORD: Final = 4  # A struct or a union.
ARRAY: Final = 5
FUNCTION: Final = 6
VOID: Final = 7
INVALID: Final = 8  # Of what has been reported. Whatever touches it is invalid, in silence.

# Qualifiers.
CONST: Final = 1
VOLATILE: Final = 2
RESTRICT: Final = 4
ATOMIC: Final = 8

INT_RANK: Final = 3
_NO_PARAMETERS: Final[list["CType"]] = []


@final
class CType:
    """Qualified and realigned types are copies that share one `plain` type."""

    def __init__(self, kind: int, size: int, alignment: int, base: "CType | None" = None) -> None:
        self.kind = kind
        self.size = size  # -1 if it is incomplete or known only at run time.
        self.alignment = alignment
        self.ir_type = ir.VOID  # That of a scalar in memory.
        self.is_signed = False
        self.rank = 0
        self.bits = 0  # Of an integer's or pointer's value. A wide bit-field's has fewer than fit.
        self.name = ""  # Of a basic type.
        self.alias = ""  # The typedef by which the program named it, for messages.
        self.qualifiers = 0  # Those of an array are its element's.
        self.plain: CType = self
        self.base: CType = self if base is None else base  # What is pointed to, held or returned.
        self.length = -1  # Of an array, if it is a constant.
        self.is_variable = False  # An array whose size is known only at run time.
        self.size_holder: object = None  # The `Entity` that holds such an array's size in bytes.
        self.is_variably_modified: bool = base is not None and base.is_variably_modified
        self.parameters: list[CType] = _NO_PARAMETERS
        self.is_variadic = False
        self.has_prototype = False
        self.never_returns = False  # By an attribute of a typedef or a pointer.
        self.register_count = 0  # By the attribute `regparm`.
        self.tag: Tag | None = None
        self.is_realigned = False  # By an attribute of a typedef.
        self.may_alias = False
        self.may_go_unused = False
        self.depth: int = 0 if base is None else base.depth + 1
        self.unsupported = ""  # An attribute or keyword that makes any use of it an error.
        self.known_pointer: CType | None = None
        self.variants: list[CType] | None = None

    def is_integer(self) -> bool:
        return self.kind <= INTEGER

    def is_scalar(self) -> bool:
        return self.kind <= POINTER

    def is_complete(self) -> bool:
        return self.size >= 0 or self.is_variable

    def is_volatile(self) -> bool:
        return self.qualifiers & (VOLATILE | ATOMIC) != 0

    def needs_lock(self) -> bool:
        is_atomic = self.qualifiers & ATOMIC != 0 and self.kind <= RECORD
        return is_atomic and self.size >= 0 and self.size not in (1, 2, 4, 8)

    def is_union(self) -> bool:
        return self.tag is not None and self.tag.keyword == "union"

    def wrap(self, number: int) -> int:
        """The value of this integer or pointer type that has the same low bits."""
        if 0 <= number < 128 and self.bits >= 8:
            return number
        number &= (1 << self.bits) - 1
        return number - (1 << self.bits) if self.is_signed and number >> self.bits - 1 else number

    def copy(self) -> "CType":
        copy = CType(self.kind, self.size, self.alignment, self.base)
        copy.take_layout(self)
        copy.name = self.name
        copy.alias = self.alias
        copy.qualifiers = self.qualifiers
        copy.plain = self.plain
        copy.length = self.length
        copy.is_variable = self.is_variable
        copy.size_holder = self.size_holder
        copy.is_variably_modified = self.is_variably_modified
        copy.parameters = self.parameters
        copy.is_variadic = self.is_variadic
        copy.has_prototype = self.has_prototype
        copy.never_returns = self.never_returns
        copy.register_count = self.register_count
        copy.tag = self.tag
        copy.is_realigned = self.is_realigned
        copy.may_alias = self.may_alias
        copy.may_go_unused = self.may_go_unused
        copy.depth = self.depth
        if self.tag is not None and self.size < 0:
            self.tag.incomplete_variants.append(copy)
        return copy

    def aligned(self, alignment: int) -> "CType":
        copy = self.copy()
        copy.alignment = alignment
        copy.is_realigned = True
        return copy

    def align_if_atomic(self) -> None:
        if self.qualifiers & ATOMIC and self.size in (2, 4, 8, 16):
            self.alignment = max(self.alignment, self.size)

    def innermost(self) -> "CType":
        """Itself, or if it is an array the element that is none."""
        type = self
        while type.kind == ARRAY:
            type = type.base
        return type

    def lowest(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    def highest(self) -> int:
        return 1 if self.kind == BOOL else (1 << self.bits - int(self.is_signed)) - 1

    def take_layout(self, other: "CType") -> None:
        self.size = other.size
        if not self.is_realigned:
            self.alignment = other.alignment
        self.ir_type = other.ir_type
        self.is_signed = other.is_signed
        self.rank = other.rank
        self.bits = other.bits
        self.unsupported = self.unsupported or other.unsupported

    def qualified(self, qualifiers: int) -> "CType":
        """With these qualifiers as well as its own."""
        qualifiers |= self.qualifiers
        if qualifiers == self.qualifiers or self.kind == INVALID:
            return self
        if self.variants is None:
            self.variants = []
        for variant in self.variants:
            if variant.qualifiers == qualifiers:
                return variant
        variant = self.copy()
        variant.qualifiers = qualifiers
        if self.kind == ARRAY:
            variant.base = self.base.qualified(qualifiers)
        else:
            variant.align_if_atomic()
        self.variants.append(variant)
        return variant


@final
class Member:
    """A bit-field starts `bit_offset` bits above the lowest bit of the byte at `offset`."""

    def __init__(self, name: str, type: CType, token: Token | None) -> None:
        self.name = name  # Empty for an anonymous struct or union, and for padding bits.
        self.type = type
        self.value_type = type  # That of a bit-field has its width, and `type` as its base.
        self.token = token
        self.offset = 0
        self.bit_offset = 0
        self.bit_width = -1  # Unless it is a bit-field.
        self.alignment = 0  # What was asked for; after layout, what it has.
        self.is_packed = False
        self.index = 0  # Among the members of its record.


@final
class Tag:
    """A struct, union or enum."""

    def __init__(self, keyword: str, name: str, token: Token | None) -> None:
        self.keyword = keyword
        self.name = name
        self.token = token
        self.members: list[Member] = []
        self.paths: dict[str, list[Member]] = {}  # To each name, through anonymous members.
        self.incomplete_variants: list[CType] = []
        self.is_being_defined = False
        self.has_const_member = False
        self.is_transparent = False
        self.is_aligned_on_request = False
        self.preferred_alignment = 0
        self.enumerators: dict[str, int] = {}
        self.typedef_name = ""  # What messages call one that has no name.


def array_of(element: CType, length: int) -> CType:
    size = element.size * length if length >= 0 and element.size >= 0 else -1
    array = CType(ARRAY, size, element.alignment, element)
    array.length = length
    array.qualifiers = element.qualifiers
    array.unsupported = element.unsupported
    return array


def function_returning(result: CType, parameters: list[CType] | None, is_variadic: bool) -> CType:
    function = CType(FUNCTION, -1, 1, result)
    if parameters is not None:
        function.parameters = parameters
        function.has_prototype = True
        for parameter in parameters:
            function.depth = max(function.depth, parameter.depth + 1)
    function.is_variadic = is_variadic
    return function


def opaque(name: str, size: int, alignment: int) -> CType:
    """So many bytes, which can only be copied."""
    record = CType(RECORD, size, alignment)
    record.tag = Tag("struct", "", None)
    record.tag.typedef_name = name
    return record


def _integer(name: str, size: int, alignment: int, rank: int, is_signed: bool) -> CType:
    integer = CType(INTEGER, size, alignment)
    integer.name = name
    integer.rank = rank
    integer.is_signed = is_signed
    integer.bits = size * 8
    integer.ir_type = ir.integer_of_size(size)
    return integer


def _floating(name: str, size: int, alignment: int, ir_type: int) -> CType:
    floating = CType(FLOAT, size, alignment)
    floating.name = name
    floating.rank = floating.ir_type = ir_type
    floating.is_signed = True
    return floating


@final
class BasicTypes:
    def __init__(self, target: Target, is_char_signed: bool) -> None:
        word, wide = target.word, target.wide_alignment
        self.word = word
        self.invalid = CType(INVALID, 1, 1)
        self.void = CType(VOID, -1, 1)
        self.void.name = "void"
        self.boolean = _integer("_Bool", 1, 1, 0, False)
        self.boolean.kind = BOOL
        self.char = _integer("char", 1, 1, 1, is_char_signed)
        sizes = [1, 2, 4, word, 8, 16]
        alignments = [1, 2, 4, word, wide, 16]
        names = ["signed char", "short int", "int", "long int", "long long int", "__int128"]
        unsigned_names = ["unsigned char", "short unsigned int", "unsigned int"]
        unsigned_names += ["long unsigned int", "long long unsigned int", "__int128 unsigned"]
        # Both are indexed by rank less one.
        self.signed = [_integer(names[i], sizes[i], alignments[i], i + 1, True) for i in range(6)]
        self.unsigned = [
            _integer(unsigned_names[i], sizes[i], alignments[i], i + 1, False) for i in range(6)
        ]
        self.int = self.signed[2]
        self.long = self.signed[3]
        self.size_t = self.unsigned[3 if word == 8 else 2]
        self.ptrdiff_t = self.signed[3 if word == 8 else 2]
        self.wchar_t = self.long if target.name == I386 else self.int
        self.float = _floating("float", 4, 4, ir.F32)
        self.double = _floating("double", 8, wide, ir.F64)
        self.long_double = _floating(
            "long double",
            target.long_double_size,
            target.long_double_alignment,
            ir.F80 if target.is_long_double_x87 else ir.F128,
        )
        self.float128 = self.long_double
        if target.is_long_double_x87:
            self.float128 = _floating("_Float128", 16, 16, ir.F128)
        self.interchange = {
            "_Float32": self.float,
            "_Float64": self.double,
            "_Float128": self.float128,
        }
        self.interchange.update({"_Float32x": self.double, "_Float64x": self.long_double})
        self.void_pointer = self.pointer_to(self.void)
        self.va_list = self.void_pointer if target.name == RV32 else self.pointer_to(self.char)
        if target.name == X86_64:
            self.va_list = array_of(self._register_save_state(), 1)

    def _register_save_state(self) -> CType:
        record = CType(RECORD, 24, 8)
        record.tag = tag = Tag("struct", "__va_list_tag", None)
        names = ["gp_offset", "fp_offset", "overflow_arg_area", "reg_save_area"]
        for index, offset in enumerate([0, 4, 8, 16]):
            type = self.unsigned[2] if index < 2 else self.void_pointer
            member = Member(names[index], type, None)
            member.offset, member.index = offset, index
            tag.members.append(member)
            tag.paths[member.name] = [member]
        return record

    def pointer_to(self, base: CType) -> CType:
        pointer = base.known_pointer
        if pointer is None:
            if base.kind == INVALID:
                return base
            pointer = base.known_pointer = CType(POINTER, self.word, self.word, base)
            pointer.ir_type = ir.integer_of_size(self.word)
            pointer.bits = self.word * 8
        return pointer

    def integer_of_size(self, size: int, is_signed: bool) -> CType:
        for integer in self.signed if is_signed else self.unsigned:
            if integer.size == size:
                return integer
        return self.invalid
