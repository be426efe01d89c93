"""Telling the optimiser where members end, for `__builtin_object_size`."""

from compiler.ir import ops
from compiler.sema import nodes, tree
from compiler.sema.context import Context
from compiler.sema.library import builtin_entity
from compiler.sema.members import member_of
from compiler.sema.tree import Expression
from compiler.sema.types import ARRAY, POINTER

_DEEPEST = 32
_LONGEST_FLEXIBLE = (1 << 64, 1, 0, -1)  # Of a last member, by the level of -fstrict-flex-arrays.


def with_member_marked(context: Context, pointer: Expression, depth: int = 0) -> Expression:
    """If it plainly points into an array that is a member, that goes through `ops.MEMBER_MARK`."""
    form, operands = pointer.form, pointer.operands
    if depth > _DEEPEST or not operands:
        return pointer
    if form == tree.ADDRESS and _is_bounded(context, operands[0]):
        return _marked(context, pointer)
    if form == tree.ADDRESS and operands[0].form == tree.DEREFERENCE:
        return nodes.convert(
            with_member_marked(context, operands[0].operands[0], depth + 1), pointer.type
        )
    is_step = form == tree.OPERATION and pointer.number in (ops.ADD, ops.SUBTRACT)
    is_of_pointers = pointer.type.kind == operands[0].type.kind == POINTER
    if not is_of_pointers or not (is_step or form == tree.CONVERT):
        return pointer
    first = with_member_marked(context, operands[0], depth + 1)
    copy = Expression(form, pointer.type, pointer.token, [first, *operands[1:]])
    copy.number = pointer.number
    return copy


def _is_bounded(context: Context, place: Expression) -> bool:
    """A struct's last array may run on, as may any in a union."""
    member, type = member_of(place), place.type
    if place.form != tree.MEMBER or member is None or type.kind != ARRAY or type.size <= 0:
        return False
    record = place.operands[0].type
    assert record.tag is not None
    if not record.is_union() and member is not record.tag.members[-1]:
        return True
    return type.length > _LONGEST_FLEXIBLE[context.options.strict_flexible_arrays]


def _marked(context: Context, address: Expression) -> Expression:
    types, token = context.types, address.token
    mark = builtin_entity(context, ops.MEMBER_MARK, token)
    assert mark is not None and mark.traits is not None
    mark.traits.flags.add("const")
    context.use(mark)
    callee = nodes.address_of(types, nodes.variable(mark, token))
    size = nodes.constant(types.size_t, address.operands[0].type.size, token)
    return Expression(tree.CALL, address.type, token, [callee, address, size])
