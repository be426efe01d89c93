"""The types of the IR's values, and how functions take and return things."""

# Compiled by mypyc.

from typing import Final, final

# A pointer is an integer of the target's word size. An integer has no sign; operations do.
VOID: Final = 0
I8: Final = 1  # I8 and I16 describe memory only: a value has at least 32 bits.
I16: Final = 2
I32: Final = 3
I64: Final = 4
I128: Final = 5  # Only on a 64-bit target.
F32: Final = 6
F64: Final = 7
F80: Final = 8
F128: Final = 9

NAMES: Final = ["void", "i8", "i16", "i32", "i64", "i128", "f32", "f64", "f80", "f128"]
SIZES: Final = [0, 1, 2, 4, 8, 16, 4, 8, 10, 16]  # The bytes that a load or store touches.


def is_float(type: int) -> bool:
    return type >= F32


def integer_of_size(size: int) -> int:
    return I8 + size.bit_length() - 1


@final
class Field:
    """One scalar within an aggregate. A bit-field has the type that it is declared with."""

    def __init__(self, offset: int, type: int, bit_offset: int = 0, bit_width: int = -1) -> None:
        self.offset = offset
        self.type = type
        self.bit_offset = bit_offset
        self.bit_width = bit_width  # -1 unless it is a bit-field.
        # On x86-64, an offset that is no multiple of this sends the aggregate to memory.
        self.alignment = (16 if type == F80 else SIZES[type]) if bit_width < 0 else 1


@final
class Shape:
    """All that an ABI asks about a struct or union.

    `fields` has nested structs and arrays spread out, and the members of unions overlapping. It is
    empty for one larger than 32 bytes and than twice its alignment, which no ABI looks into.
    """

    def __init__(self, size: int, alignment: int, fields: list[Field], has_union: bool) -> None:
        self.size = size
        self.alignment = alignment
        self.fields = fields
        self.has_union = has_union
        self.scalar_alignment = 1  # The greatest of a scalar within it, where not packed away.
        self.is_padding = False  # It holds nothing but unnamed bit-fields.
        self.empty_arrays: list[tuple[int, Shape]] = []  # Where each is, and its element.
        self.inner_unions: list[Shape] = []  # Those that fill it, which x86-64 judges first.
        # On RISC-V these keep it out of the float registers.
        self.has_pointer = False  # Or a flexible array.
        self.has_empty_part = False  # An array or union of no size.


@final
class Passed:
    """An argument or a result. With a `shape` it is an aggregate, and the value is its address.

    An I8 or I16 travels as an I32 value, extended by its sign or with zeros. Who receives one
    from another function does not count on that.
    """

    def __init__(self, type: int, is_signed: bool = False, shape: Shape | None = None) -> None:
        self.type = type
        self.is_signed = is_signed
        self.shape = shape


@final
class Signature:
    """That of a call lists every argument; those from `fixed_count` on meet the `...`.

    A call without a prototype counts as variadic with all its arguments fixed.
    """

    def __init__(
        self, result: Passed, parameters: list[Passed], is_variadic: bool, fixed_count: int
    ) -> None:
        self.result = result
        self.parameters = parameters
        self.is_variadic = is_variadic
        self.fixed_count = fixed_count
        self.register_count = 0  # On i386, how many words of integers go in registers.
        self.has_float_registers = False  # There, whether SSE registers carry floats.


def align_up(number: int, alignment: int) -> int:
    return number + -number % alignment
