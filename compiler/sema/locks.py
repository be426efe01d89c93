"""Atomic objects of sizes that no instruction moves. One spin lock serves the whole program."""

from compiler.ir import ops
from compiler.sema import nodes, tree
from compiler.sema.context import Context
from compiler.sema.tree import Entity, Expression, Label, Statement, Traits
from compiler.tokens import Token

_LOCK = "__pycc_atomic_lock"


def locked(context: Context, actions: list[Expression], token: Token) -> list[Expression]:
    types = context.types
    word = types.unsigned[2]
    entity = context.library.get(_LOCK)
    if entity is None:
        entity = context.library[_LOCK] = Entity(tree.STATIC, _LOCK, word, token)
        entity.is_external = entity.is_tentative = True
        entity.traits = Traits()
        entity.traits.flags.add("weak")
        entity.traits.texts["visibility"] = "default"
    context.use(entity)
    free, taken = nodes.constant(word, 0, token), nodes.constant(word, 1, token)
    address = nodes.address_of(types, nodes.variable(entity, token))
    acquire = nodes.operation(ops.ATOMIC_SWAP_IF, word, token, [address, free, taken])
    release = nodes.operation(ops.ATOMIC_SWAP_IF, word, token, [address, taken, free])
    spin = Statement(tree.LOOP, token, [acquire])
    spin.body = [Statement(tree.BLOCK, token)]
    spin.label, spin.end = Label("", token), Label("", token)
    wait = Expression(tree.STATEMENTS, types.void, token)
    wait.detail = spin
    return [wait, *actions, release]


def access(
    context: Context,
    place: Expression,
    old: Expression | None = None,
    new: Expression | None = None,
    gives_old: bool = True,
) -> Expression:
    """Read, and store any `new` value, which may be in terms of `old`, a HELD."""
    token, type = place.token, place.type.plain
    pointer = nodes.temporary(context.types.pointer_to(type), token)
    before, after = nodes.temporary(type, token), nodes.temporary(type, token)
    bare = nodes.dereference(pointer, type, token)
    outside = [nodes.assign(pointer, nodes.address(place, pointer.type, token), token)]
    inside = [nodes.assign(before, bare, token)]
    if new is not None:
        if old is None:
            outside.append(nodes.assign(after, new, token))
        else:
            inside.append(nodes.assign(after, nodes.let(old, before, new), token))
        inside.append(nodes.assign(bare, after, token))
    return nodes.sequence(outside + locked(context, inside, token), before if gives_old else after)
