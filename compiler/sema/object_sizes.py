"""Putting `__builtin_object_size` to the optimiser, which must be told where members end."""

from compiler.ir import ops
from compiler.parse import syntax
from compiler.sema import attributes, nodes, tree
from compiler.sema.constants import integer_value
from compiler.sema.context import Context
from compiler.sema.conversions import value
from compiler.sema.library import builtin_entity
from compiler.sema.members import member_of
from compiler.sema.tree import Expression
from compiler.sema.types import ARRAY, POINTER
from compiler.tokens import Token

QUERIES = {"object_size": 0, "dynamic_object_size": ops.AT_RUN_TIME}
_DEEPEST = 32
_LONGEST_FLEXIBLE = (1 << 64, 1, 0, -1)  # Of a last member, by the level of -fstrict-flex-arrays.


def size_query(
    context: Context, pointer: Expression, kind: int, flags: int, token: Token
) -> Expression:
    """`kind` is 0 for the whole object, or 1 for the member."""
    if kind and context.function is not None:
        traits = tree.Traits()
        traits.flags.add("measures members")  # So its callers mark them too, in case it is inlined.
        attributes.merge(context.function.entity, traits)
        pointer = with_member_marked(context, pointer)
    query = nodes.operation(ops.OBJECT_SIZE, context.types.size_t, token, [pointer])
    query.alignment = flags | ops.OF_MEMBER * kind
    return query


def measure_destination(
    context: Context, arguments: list[Expression], place: int, written: syntax.Expression
) -> None:
    """In the arguments of a checked `sprintf` or `snprintf`, whose room is `written` at `place`.

    Those are macros that name the destination twice, and no query evaluates side effects. So such
    a destination goes into a variable, and that is measured.
    """
    if not isinstance(written, syntax.Call) or arguments[place].form != tree.CONSTANT:
        return
    flags = QUERIES.get(written.callee.token.text.removeprefix("__builtin_"))
    if flags is None or len(written.arguments) != 2 or not nodes.has_effects(arguments[0]):
        return
    kind = integer_value(context.expression(written.arguments[1]))
    early = [value(context, each) for each in arguments[:place]]
    if kind is None or kind > 1 or early[0].type.kind != POINTER:
        return
    if kind:
        early[0] = with_member_marked(context, early[0])
    arguments[:place] = [nodes.temporary(each.type.plain, each.token) for each in early]
    steps = [nodes.assign(to, each, each.token) for to, each in zip(arguments, early, strict=False)]
    arguments[place] = size_query(context, arguments[0], kind, flags, written.token)
    if context.options.target.takes_last_argument_first:
        arguments[place] = nodes.sequence(steps[::-1], arguments[place])
    else:
        arguments[0] = nodes.sequence(steps, arguments[0])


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
