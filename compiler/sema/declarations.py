"""Declarations of objects, functions and typedefs, in a file or in a block."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.parse import syntax
from compiler.sema import attributes, calls, nodes, tree
from compiler.sema.context import Context
from compiler.sema.conversions import value
from compiler.sema.initialisers import initialise_from, initialise_local, initialise_static
from compiler.sema.jumps import VARIABLE_SCOPE, push_guard
from compiler.sema.literals import plain_text
from compiler.sema.redeclarations import complain, declare_linked, declare_unlinked
from compiler.sema.specifiers import (
    base_type,
    derive,
    requested_alignment,
    traits_of,
    warn_of_implicit_int,
)
from compiler.sema.tags import tagged_type
from compiler.sema.tree import Entity, Expression, Traits
from compiler.sema.types import ARRAY, FUNCTION, INVALID, POINTER, VOID, CType


def declare(context: Context, node: syntax.Declaration) -> list[Expression]:
    """Gives what must run where the declaration stands."""
    specifiers, start = node.specifiers, len(context.sizes)
    if not node.declarators:
        _declare_nothing(context, specifiers)
        return context.take_sizes(start)
    if "__auto_type" in specifiers.keywords and node.declarators[0].initialiser is not None:
        return _declare_inferred(context, node, node.declarators[0].initialiser)
    base = base_type(context, specifiers)
    actions: list[Expression] = []
    for declarator in node.declarators:
        if base is context.types.int:
            cause = f"type defaults to 'int' in declaration of '{declarator.name}'"
            warn_of_implicit_int(context, specifiers, cause)
        type = derive(context, base, declarator)
        if len(context.sizes) > start:
            actions += context.take_sizes(start)
        _declare_one(context, specifiers, declarator, type, actions)
    return actions


def _declare_nothing(context: Context, specifiers: syntax.Specifiers) -> None:
    named = specifiers.named
    if isinstance(named, (syntax.Record, syntax.Enumeration)):
        tagged_type(context, named, not specifiers.qualifiers and not specifiers.storage)
        if isinstance(named, syntax.Record) and named.tag is None:
            context.tolerate(named.token, "", "unnamed struct/union that defines no instances")
    elif base_type(context, specifiers).kind != INVALID:
        context.tolerate(specifiers.token, "", "useless type name in empty declaration")
    if specifiers.is_inline or specifiers.is_noreturn:
        word = "inline" if specifiers.is_inline else "_Noreturn"
        context.error(specifiers.token, f"'{word}' in empty declaration")


def _declare_inferred(
    context: Context, node: syntax.Declaration, initialiser: syntax.Expression
) -> list[Expression]:
    specifiers, declarator = node.specifiers, node.declarators[0]
    if len(node.declarators) > 1:
        context.error(node.token, "'__auto_type' may only be used with a single declarator")
    if declarator.derivations:
        context.error(declarator.token, "'__auto_type' requires a plain identifier as declarator")
    operand = context.expression(initialiser)
    if operand.bit_width >= 0:
        context.error(declarator.token, "'__auto_type' used with a bit-field initializer")
    operand = value(context, operand)
    type = operand.type.plain.qualified(specifiers.qualifiers)
    actions: list[Expression] = []
    is_local = context.function is not None and specifiers.storage in ("", "auto", "register")
    if is_local or type.kind == INVALID:
        entity = make_entity(context, specifiers, declarator, type)
        _declare_local(context, entity, specifiers, None, actions)
        actions.append(initialise_from(context, entity, operand))
    else:
        _declare_one(context, specifiers, declarator, type, actions)
    return actions


def make_entity(
    context: Context, specifiers: syntax.Specifiers, declarator: syntax.Declarator, type: CType
) -> Entity:
    """A function, a typedef, or for now a static object."""
    traits = traits_of(context, specifiers, declarator)
    if traits is not None:
        type = attributes.retyped(context, type, traits, declarator.token)
    kind = tree.FUNCTION if type.kind == FUNCTION else tree.STATIC
    if specifiers.storage == "typedef":
        kind, type = tree.TYPEDEF, attributes.for_typedef(type, traits)
    entity = Entity(kind, declarator.name, type, declarator.token)
    if specifiers.alignments or traits is not None:
        entity.alignment = requested_alignment(context, specifiers, type, traits)
        if specifiers.alignments and (kind != tree.STATIC or specifiers.storage == "register"):
            what = "'register' object" if kind == tree.STATIC else "function"
            what = "typedef" if kind == tree.TYPEDEF else what
            context.error(entity.token, f"alignment specified for {what} '{entity.name}'")
    if specifiers.is_noreturn:
        traits = traits or Traits()
        traits.flags.add("noreturn")
    if declarator.assembler_name is not None:
        traits = traits or Traits()
        traits.texts["asm"] = plain_text(context, declarator.assembler_name)
    if context.visibilities and kind != tree.TYPEDEF:
        traits = traits or Traits()
        traits.texts.setdefault("pragma visibility", context.visibilities[-1])
    entity.traits = traits
    entity.is_thread_local = specifiers.is_thread_local
    return entity


def _declare_one(
    context: Context,
    specifiers: syntax.Specifiers,
    declarator: syntax.Declarator,
    type: CType,
    actions: list[Expression],
) -> None:
    entity = make_entity(context, specifiers, declarator, type)
    name, token, storage = entity.name, entity.token, specifiers.storage
    initialiser = declarator.initialiser
    if entity.kind == tree.FUNCTION:
        if initialiser is not None:
            context.error(token, f"function '{name}' is initialized like a variable")
        declare_function(context, entity, specifiers)
        return
    if specifiers.is_inline or specifiers.is_noreturn:
        word = "inline" if specifiers.is_inline else "_Noreturn"
        context.tolerate(token, "", f"variable '{name}' declared '{word}'")
    if entity.kind == tree.TYPEDEF:
        if initialiser is not None:
            context.error(token, f"typedef '{name}' is initialized (use '__typeof__' instead)")
        if type.tag is not None and not type.tag.typedef_name:
            type.tag.typedef_name = name
        if (type.kind < POINTER or type.tag is not None) and not type.qualifiers:
            entity.type = entity.type.copy()
            entity.type.alias = name
        declare_unlinked(context, entity)
    elif not context.outer_scopes or storage == "extern":
        _declare_global(context, entity, storage, initialiser)
    elif storage == "static":
        _declare_static_local(context, entity, initialiser)
    else:
        _declare_local(context, entity, specifiers, initialiser, actions)
        return
    if type.is_variably_modified:
        push_guard(context, token, VARIABLE_SCOPE, None)


def declare_function(context: Context, new: Entity, specifiers: syntax.Specifiers) -> Entity:
    storage, is_in_block = specifiers.storage, bool(context.outer_scopes)
    is_misplaced = storage in ("auto", "register") or (storage == "static" and is_in_block)
    if is_misplaced or specifiers.is_thread_local:
        context.error(new.token, f"invalid storage class for function '{new.name}'")
    entity = declare_linked(context, new, storage)
    if specifiers.is_inline:
        entity.is_inline = True
        entity.is_bare_inline = entity.is_bare_inline or storage != "extern"
    if not is_in_block and (storage == "extern" or not specifiers.is_inline):
        entity.needs_definition = True
    _note_alias(context, entity)
    return entity


def _note_alias(context: Context, entity: Entity) -> None:
    if entity.traits is not None and "alias" in entity.traits.texts:
        context.symbol_of(entity)


def _can_be_initialised(context: Context, entity: Entity) -> bool:
    type = entity.type
    if type.is_variable or (type.kind == ARRAY and type.base.is_variable):
        context.error(entity.token, "variable-sized object may not be initialized")
    elif type.size < 0 and type.kind != ARRAY:
        context.error(entity.token, f"variable '{entity.name}' has initializer but incomplete type")
    else:
        return True
    entity.type = context.types.invalid
    return False


def require_size(context: Context, entity: Entity) -> None:
    type, name = entity.type, entity.name
    if type.is_complete():
        return
    cause = f"storage size of '{name}' isn't known"
    if type.kind == VOID:
        cause = f"variable or field '{name}' declared void"
    elif type.kind == ARRAY:
        cause = f"array size missing in '{name}'"
    context.error(entity.token, cause)
    entity.type = context.types.invalid


def _declare_global(
    context: Context, new: Entity, storage: str, initialiser: syntax.Expression | None
) -> None:
    name, token = new.name, new.token
    if storage == "register" and new.traits is not None and "asm" in new.traits.texts:
        context.error(token, "global register variables are not supported")
    elif storage == "auto" or storage == "register":
        context.error(token, f"file-scope declaration of '{name}' specifies '{storage}'")
    if new.type.is_variably_modified:
        context.error(token, "object with variably modified type must have no linkage")
        new.type = context.types.invalid
    entity = declare_linked(context, new, storage)
    _note_alias(context, entity)
    if initialiser is None:
        if storage != "extern":
            entity.is_tentative = True
            context.symbol_of(entity)
    elif context.outer_scopes:
        context.error(token, f"'{name}' has both 'extern' and initializer")
    elif entity.is_defined:
        complain(context, new, entity, f"redefinition of '{name}'")
    elif _can_be_initialised(context, entity):
        entity.is_defined = True
        initialise_static(context, entity, initialiser)


def _declare_static_local(
    context: Context, entity: Entity, initialiser: syntax.Expression | None
) -> None:
    if entity.type.is_variable:
        context.error(entity.token, f"storage size of '{entity.name}' isn't constant")
        entity.type = context.types.invalid
    entity.is_defined = initialiser is not None
    entity.is_tentative = True
    declare_unlinked(context, entity)
    context.symbol_of(entity).name = context.unique(entity.name)
    context.uses.append(entity)
    if initialiser is not None and _can_be_initialised(context, entity):
        initialise_static(context, entity, initialiser)
    require_size(context, entity)


def _declare_local(
    context: Context,
    entity: Entity,
    specifiers: syntax.Specifiers,
    initialiser: syntax.Expression | None,
    actions: list[Expression],
) -> None:
    name, token, traits = entity.name, entity.token, entity.traits
    entity.kind = tree.LOCAL
    entity.is_register = specifiers.storage == "register"
    entity.is_defined = initialiser is not None
    if entity.is_thread_local:
        cause = f"function-scope '{name}' implicitly auto and declared '_Thread_local'"
        context.error(token, cause)
    if traits is not None and "section" in traits.texts:
        context.error(token, "section attribute cannot be specified for local variables")
    declare_unlinked(context, entity)
    if initialiser is not None and _can_be_initialised(context, entity):
        actions += initialise_local(context, entity, initialiser)
    require_size(context, entity)
    if not entity.type.is_scalar() and context.options.optimisation != "0":
        entity.scopes = (*context.outer_scopes, context.scope)
    place = nodes.variable(entity, token)
    if entity.type.is_variable:
        place = _allocate(context, entity, actions)
    elif entity.type.is_variably_modified:
        push_guard(context, token, VARIABLE_SCOPE, None)
    if context.options.automatic_fill and not entity.is_defined:
        from compiler.sema.filling import fill

        actions += fill(context, entity, place)
    if traits is not None and traits.cleanup is not None:
        if context.options.passes_exceptions:
            cause = "unwinding would not run it; add '-fno-exceptions' if none can pass here"
            context.error(token, f"attribute 'cleanup' is not supported with -fexceptions: {cause}")
        context.use(traits.cleanup)
        context.use(entity)
        callee = nodes.variable(traits.cleanup, token)
        address = nodes.address_of(context.types, place)
        push_guard(context, token, "", calls.apply(context, callee, [address]))


def _allocate(context: Context, entity: Entity, actions: list[Expression]) -> Expression:
    """Make room on the stack for a variable-length array, until its scope is left."""
    types, token = context.types, entity.token
    word = types.void_pointer
    saved, pointer = nodes.temporary(word, token), nodes.temporary(word, token)
    room = nodes.operation(ops.ALLOCATE, word, token, [nodes.size_of(types, entity.type, token)])
    room.alignment = max(entity.alignment, entity.type.alignment)
    actions.append(nodes.assign(saved, nodes.operation(ops.SAVE_STACK, word, token, []), token))
    actions.append(nodes.assign(pointer, room, token))
    entity.storage = pointer.entity
    release = nodes.operation(ops.RESTORE_STACK, types.void, token, [saved])
    push_guard(context, token, VARIABLE_SCOPE, release)
    return nodes.dereference(pointer, entity.type, token)
