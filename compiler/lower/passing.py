"""C's types as the calling conventions see them."""

from typing import Final, final

from compiler.ir import types as ir
from compiler.ir.types import Field, Passed, Shape, Signature
from compiler.sema.types import ARRAY, POINTER, RECORD, CType, Member, Tag

_LARGEST_WITH_FIELDS: Final = 32


@final
class Signatures:
    """Each type is described once."""

    def __init__(self, word_type: int) -> None:
        self.word_type = word_type
        self.records: dict[Tag, int] = {}  # The numbers of structs, in alias classes.
        self._passed: dict[CType, Passed] = {}
        self._signatures: dict[CType, Signature] = {}

    def passed(self, type: CType) -> Passed:
        type = type.plain
        passed = self._passed.get(type)
        if passed is None:
            if type.kind == RECORD:
                passed = Passed(self.word_type, False, self._shape(type))
            else:
                passed = Passed(type.ir_type, type.is_signed)
            self._passed[type] = passed
        return passed

    def of_function(self, type: CType) -> Signature:
        signature = self._signatures.get(type)
        if signature is None:
            signature = self._signatures[type] = self.of_call(type, type.parameters)
        return signature

    def of_call(self, type: CType, arguments: list[CType]) -> Signature:
        parameters = [self.passed(argument) for argument in arguments]
        fixed_count = len(type.parameters if type.has_prototype else arguments)
        is_variadic = type.is_variadic or not type.has_prototype
        signature = Signature(self.passed(type.base), parameters, is_variadic, fixed_count)
        signature.register_count = type.register_count
        return signature

    def _shape(self, record: CType) -> Shape:
        shape = Shape(record.size, record.alignment, [], record.is_union())
        if record.tag is None:
            return shape
        shape.is_padding = True
        for member in record.tag.members:
            self._summarise(shape, member)
        if record.size > max(_LARGEST_WITH_FIELDS, 2 * min(record.alignment, 4096)):
            return shape
        for member in record.tag.members:
            if member.bit_width < 0:
                self._spread(shape, member.type, member.offset)
            else:
                shape.fields.append(_bit_field(record, member))
        if shape.has_union:  # Unions of unions would otherwise multiply their fields.
            distinct = {
                (f.offset, f.type, f.bit_offset, f.bit_width, f.alignment): f for f in shape.fields
            }
            shape.fields = list(distinct.values())
        return shape

    def _summarise(self, shape: Shape, member: Member) -> None:
        type = member.type
        while type.kind == ARRAY:
            type = type.base
        inner = self.passed(type).shape
        if inner is None:
            is_padding, alignment = member.bit_width >= 0 and not member.name, type.alignment
        else:
            is_padding, alignment = inner.is_padding, min(inner.alignment, inner.scalar_alignment)
        shape.is_padding = shape.is_padding and (is_padding or member.type.size == 0)
        shape.scalar_alignment = max(shape.scalar_alignment, alignment)
        has_pointer = type.kind == POINTER if inner is None else inner.has_pointer
        if member.type.size < 0 or (member.type.size > 0 and has_pointer):
            shape.has_pointer = True
        if member.type.size == 0 and (member.type.kind == ARRAY or type.is_union()):
            shape.has_empty_part = True
        shape.has_empty_part |= inner is not None and inner.has_empty_part

    def _spread(self, shape: Shape, type: CType, start: int) -> None:
        size = type.size
        while type.kind == ARRAY:
            type = type.base
        inner = self.passed(type).shape
        fields = [Field(0, type.ir_type)] if inner is None else inner.fields
        if size == 0 and type.size > 0:
            shape.empty_arrays.append((start, inner or Shape(type.size, 1, fields, False)))
        elif size >= 0 and inner is not None:
            shape.empty_arrays += [(start + at, each) for at, each in inner.empty_arrays[:16]]
        if size <= 0:
            return
        if inner is not None and inner.has_union and inner.size == shape.size == 16:
            found = [*shape.inner_unions, inner, *inner.inner_unions]
            shape.inner_unions = list(dict.fromkeys(found))
        shape.has_union = shape.has_union or (inner is not None and inner.has_union)
        for offset in range(start, start + size, type.size):
            for each in fields:
                field = Field(offset + each.offset, each.type, each.bit_offset, each.bit_width)
                # GCC looks at the alignment of an array's first element only.
                field.alignment = each.alignment if offset == start else 1
                shape.fields.append(field)


def _bit_field(record: CType, member: Member) -> Field:
    """GCC takes one for a plain integer in a union, and where it is just as wide and aligned."""
    is_union = record.is_union()
    width = member.bit_width or int(is_union)
    field = Field(member.offset, member.type.ir_type, member.bit_offset, width)
    size = 1 << max((width + 7) // 8 - 1, 0).bit_length()
    is_whole = width == 8 * size and (8 * member.offset + member.bit_offset) % width == 0
    if is_union or (is_whole and record.alignment >= size):
        field.alignment = size
    return field


def value_type(type: CType, word_type: int) -> int:
    """The IR's type for a value. That of a struct or union is its address."""
    if type.ir_type != ir.VOID:
        return max(type.ir_type, ir.I32)
    return word_type if type.kind == RECORD or type.kind == ARRAY else ir.VOID
