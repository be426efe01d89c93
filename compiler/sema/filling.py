"""-ftrivial-auto-var-init: what an automatic variable without an initialiser starts with."""

from compiler.ir import ops
from compiler.ir.types import SIZES
from compiler.sema import nodes
from compiler.sema.calls import call_library
from compiler.sema.context import Context
from compiler.sema.initialisers import template
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import ARRAY, BOOL, FLOAT, INVALID, CType

_PATTERN = 0xFE
_LARGEST_IMAGE = 256  # Beyond this, padding too gets the pattern.


def fill(context: Context, entity: Entity, place: Expression) -> list[Expression]:
    type, token, types = entity.type.plain, entity.token, context.types
    is_register = entity.traits is not None and "asm" in entity.traits.texts
    if entity.has("uninitialized") or is_register or type.kind == INVALID or type.size == 0:
        return []
    byte = _PATTERN if context.options.automatic_fill == "pattern" else 0
    if type.is_scalar():
        number = int.from_bytes(_image(type), "little") if byte else 0
        number = number if type.kind == FLOAT else type.wrap(number)
        target = nodes.part(place, type, 0, token)
        return [nodes.assign(target, nodes.constant(type, number, token), token)]
    address = nodes.address_of(types, place)
    if type.is_variable or (byte and type.size > _LARGEST_IMAGE):
        arguments = [nodes.constant(types.int, byte, token), nodes.size_of(types, type, token)]
        start = nodes.convert(address, types.void_pointer)
        return [call_library(context, "memset", [start, *arguments])]
    if not byte:
        return [nodes.operation(ops.ZERO_MEMORY, types.void, token, [address])]
    source = template(context, _image(type), token)
    return [nodes.assign(nodes.part(place, source.type, 0, token), source, token)]


def _image(type: CType) -> bytes:
    """The pattern, with zeros for padding and for a `_Bool`."""
    return (_value_bits(type) & _ones(type.size) // 0xFF * _PATTERN).to_bytes(type.size, "little")


def _ones(size: int) -> int:
    return (1 << 8 * size) - 1


def _value_bits(type: CType) -> int:
    if type.size <= 0 or type.kind == BOOL:
        return 0
    if type.kind == ARRAY:
        return _ones(type.size) // _ones(type.base.size) * _value_bits(type.base)
    if type.is_scalar() or type.tag is None:
        return _ones(SIZES[type.ir_type])
    bits = 0
    for member in type.tag.members:
        if member.bit_width < 0:
            bits |= _value_bits(member.type) << 8 * member.offset
        elif member.name:
            bits |= (1 << member.bit_width) - 1 << 8 * member.offset + member.bit_offset
    return bits
