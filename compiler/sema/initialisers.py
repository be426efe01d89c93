"""An initialiser becomes data for a static object, and assignments for an automatic one."""

from compiler.ir import ops
from compiler.ir.model import Datum, Reference
from compiler.parse import syntax
from compiler.sema import nodes, tree
from compiler.sema.braces import Filler
from compiler.sema.constants import Known, static_value
from compiler.sema.context import Context
from compiler.sema.conversions import INITIALISING, as_if_assigned
from compiler.sema.image import Image, Place
from compiler.sema.spelling import quoted
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import ARRAY, ATOMIC, CONST, INVALID, CType, array_of, opaque
from compiler.tokens import Token


def is_read_only(type: CType) -> bool:
    return type.qualifiers & CONST != 0 and not type.is_volatile()


def _fill(context: Context, entity: Entity, node: syntax.Expression, is_static: bool) -> Filler:
    filler = Filler(context, entity.type, is_static)
    type = entity.type
    if type.kind != INVALID:
        length = filler.fill(Place(type, 0), node)
        if type.kind == ARRAY and type.length < 0:
            entity.type = array_of(type.base, length)
            if type.is_realigned:
                entity.type = entity.type.aligned(type.alignment)
            filler.flexible_size = 0
    return filler


def initialise_static(context: Context, entity: Entity, node: syntax.Expression) -> None:
    outer_uses, was_static = context.uses, context.is_in_static_initialiser
    entity.uses = context.uses = []
    context.is_in_static_initialiser = True
    start = len(context.sizes)
    filler = _fill(context, entity, node, True)
    context.take_sizes(start)
    context.uses, context.is_in_static_initialiser = outer_uses, was_static
    datum = Datum(context.symbol_of(entity), entity.type.size + filler.flexible_size)
    datum.is_constant = is_read_only(entity.type)
    for position in sorted(filler.image.late):
        late = filler.image.late[position]
        known = late.value
        assert isinstance(known, Known) and known.symbol is not None
        reference = Reference(late.place.offset, known.symbol, known.number)
        if known.minus is not None:
            reference.minus, reference.size = known.minus, late.place.type.size
        datum.references.append(reference)
    datum.pieces = _around(filler.image.pieces(), datum.references, context.types.word)
    entity.datum = datum


def _around(
    pieces: list[tuple[int, bytes]], references: list[Reference], word: int
) -> list[tuple[int, bytes]]:
    """The pieces, with the bytes that references take cut out."""
    result: list[tuple[int, bytes]] = []
    index = 0
    for offset, data in pieces:
        position, end = offset, offset + len(data)
        while index < len(references) and references[index].offset < end:
            reference = references[index]
            if reference.offset > position:
                result.append((position, data[position - offset : reference.offset - offset]))
            position = max(position, reference.offset + (reference.size or word))
            index += 1
        if position < end:
            result.append((position, data[position - offset :]))
    return result


def initialise_local(context: Context, entity: Entity, node: syntax.Expression) -> list[Expression]:
    token = entity.token
    if entity.type.is_scalar() and not isinstance(node, syntax.InitialiserList):
        return [initialise_from(context, entity, context.expression(node))]
    filler = _fill(context, entity, node, False)
    image, whole, actions = filler.image, _writable(entity), filler.prelude
    pieces = image.pieces()
    if not _is_covered(image, pieces, entity.type.size):
        address = nodes.address_of(context.types, whole)
        actions.append(nodes.operation(ops.ZERO_MEMORY, context.types.void, token, [address]))
    for offset, data in pieces:
        source = template(context, data, token)
        actions.append(nodes.assign(nodes.part(whole, source.type, offset, token), source, token))
    for position in sorted(image.late):
        place, value = image.late[position].place, image.late[position].value
        assert isinstance(value, Expression)
        target = whole
        if place.type.plain is not whole.type.plain:
            target = nodes.part(whole, place.type.plain, place.offset, value.token)
            target.bit_offset, target.bit_width = place.bit_offset, place.bit_width
        actions.append(nodes.assign(target, value, value.token))
    return actions


def initialise_from(context: Context, entity: Entity, value: Expression) -> Expression:
    value = as_if_assigned(context, value, entity.type, INITIALISING)
    if is_read_only(entity.type):
        entity.constant = static_value(value)
    return nodes.assign(_writable(entity), value, entity.token)


def _writable(entity: Entity) -> Expression:
    """To initialise an atomic object is no atomic operation."""
    target = nodes.variable(entity, entity.token)
    target.number = tree.NEW_OBJECT
    if entity.type.qualifiers & ATOMIC:
        target.type = entity.type.plain
    return target


def _is_covered(image: Image, pieces: list[tuple[int, bytes]], size: int) -> bool:
    if pieces:
        return len(pieces[0][1]) == size
    end = 0
    for position in sorted(image.late):
        place = image.late[position].place
        if place.bit_width >= 0 or place.offset != end:
            return False
        end += place.type.size
    return end >= size


def template(context: Context, data: bytes, token: Token) -> Expression:
    entity = Entity(tree.STATIC, context.unique(".Linitial"), opaque("", len(data), 1), token)
    entity.is_defined = True
    entity.datum = Datum(context.symbol_of(entity), len(data))
    entity.datum.pieces.append((0, data))
    entity.datum.is_constant = True
    context.use(entity)
    return nodes.variable(entity, token)


def compound_literal(context: Context, node: syntax.CompoundLiteral) -> Expression:
    token, start = node.token, len(context.sizes)
    type = context.type_name(node.type)
    sizes = context.take_sizes(start)
    if type.is_variable:
        return context.invalid(token, "compound literal has variable size")
    if type.size < 0 and type.kind != ARRAY:
        return context.invalid(token, f"compound literal has incomplete type {quoted(type)}")
    is_outside = context.function is None and not context.prototype_depth and not context.skipped
    if is_outside or context.is_in_static_initialiser:
        entity = Entity(tree.STATIC, context.unique(".Lliteral"), type, token)
        entity.is_defined = True
        initialise_static(context, entity, node.initialiser)
        context.use(entity)
        return nodes.variable(entity, token)
    entity = Entity(tree.LOCAL, "", type, token)
    actions = sizes + initialise_local(context, entity, node.initialiser)
    address = nodes.address_of(context.types, nodes.variable(entity, token))
    return nodes.dereference(nodes.sequence(actions, address), entity.type, token)
