"""Linkage, and what it means to declare one name twice."""

from compiler.sema import attributes, tree
from compiler.sema.context import Context
from compiler.sema.relations import are_alike, are_compatible, composite
from compiler.sema.spelling import quoted
from compiler.sema.tree import Entity
from compiler.sema.types import INVALID, VOID, CType, function_returning


def complain(context: Context, new: Entity, earlier: Entity, cause: str) -> None:
    if new.type.kind != INVALID and earlier.type.kind != INVALID:
        context.error(new.token, cause)
        _note_earlier(context, earlier)


def _note_earlier(context: Context, earlier: Entity) -> None:
    what = "definition" if earlier.is_defined else "declaration"
    what = "implicit declaration" if earlier.is_implicit else what
    cause = f"previous {what} of '{earlier.name}' with type {quoted(earlier.type)}"
    context.reporter.note(earlier.token, cause)


def _conflict(new: Entity, earlier: Entity) -> str:
    if are_alike(new.type, earlier.type):
        return f"conflicting type qualifiers for '{new.name}'"
    return f"conflicting types for '{new.name}'; have {quoted(new.type)}"


def report_clash(context: Context, new: Entity, earlier: Entity) -> None:
    """Two declarations share a scope, and one of them has no linkage."""
    name = new.name
    are_objects = new.kind <= tree.STATIC and earlier.kind <= tree.STATIC
    if earlier.is_parameter or (new.kind != earlier.kind and not are_objects):
        cause = f"'{name}' redeclared as different kind of symbol"
    elif new.kind == tree.ENUMERATOR:
        cause = f"redeclaration of enumerator '{name}'"
    elif not are_compatible(new.type, earlier.type):
        cause = _conflict(new, earlier)
    elif new.kind == tree.TYPEDEF:
        if new.type.size != earlier.type.size:
            cause = f"redefinition of typedef '{name}' with different type"
        elif new.type.is_variably_modified:
            cause = f"redefinition of typedef '{name}' with variably modified type"
        else:
            return
    elif new.is_external:
        cause = f"extern declaration of '{name}' follows declaration with no linkage"
    elif context.linked.get(name) is earlier:
        cause = f"declaration of '{name}' with no linkage follows extern declaration"
    elif new.is_defined and earlier.is_defined:
        cause = f"redefinition of '{name}'"
    else:
        cause = f"redeclaration of '{name}' with no linkage"
    complain(context, new, earlier, cause)


def declare_unlinked(context: Context, entity: Entity) -> None:
    earlier = context.declared_here(entity.name)
    if earlier is not None:
        report_clash(context, entity, earlier)
    context.bind(entity)


def declare_linked(context: Context, new: Entity, storage: str) -> Entity:
    """Gives the one entity that all declarations of the name share."""
    name = new.name
    new.is_external = storage != "static"
    earlier = context.linked.get(name)
    here = context.declared_here(name)
    if here is not None and here is not earlier:
        report_clash(context, new, here)
    elif earlier is not None and _agrees(context, new, earlier, storage):
        if new.kind == tree.FUNCTION and context.outer_scopes and name in context.names:
            context.scope.outer_types.append((earlier, earlier.type))
        _merge(context, new, earlier)
        context.bind(earlier)
        return earlier
    context.linked[name] = new
    context.bind(new)
    return new


def _agrees(context: Context, new: Entity, earlier: Entity, storage: str) -> bool:
    name, cause = new.name, ""
    if earlier.is_implicit and new.kind == tree.FUNCTION:
        _forgive_implicit(context, new, earlier)
    if new.kind != earlier.kind:
        cause = f"'{name}' redeclared as different kind of symbol"
    elif not are_compatible(new.type, earlier.type):
        cause = _conflict(new, earlier)
    elif _contradicts_definition(new.type, earlier):
        cause = f"prototype for '{name}' disagrees with its old-style definition"
    elif storage == "static" and earlier.is_external:
        if is_inline_only(context, earlier) and _has_gnu_inline(context, earlier):
            earlier.is_external = False
        else:
            cause = f"static declaration of '{name}' follows non-static declaration"
    elif not storage and new.kind == tree.STATIC and not earlier.is_external:
        cause = f"non-static declaration of '{name}' follows static declaration"
    elif new.is_thread_local != earlier.is_thread_local:
        first, second = ("", "non-") if new.is_thread_local else ("non-", "")
        cause = f"{first}thread-local declaration of '{name}' follows {second}thread-local"
        cause += " declaration"
    if cause:
        complain(context, new, earlier, cause)
    return not cause


def _contradicts_definition(type: CType, earlier: Entity) -> bool:
    if earlier.definition is None or earlier.type.has_prototype or not type.has_prototype:
        return False
    return not are_alike(type, earlier.definition.type)


def _forgive_implicit(context: Context, new: Entity, earlier: Entity) -> None:
    """A guess gives way if it came from the standard library, or if the result is not used."""
    if earlier.type.has_prototype:
        earlier.type = new.type
    elif new.type.base.kind == VOID:
        context.tolerate(new.token, "", _conflict(new, earlier))
        _note_earlier(context, earlier)
        earlier.type = new.type
    elif new.type.has_prototype and not new.type.is_variadic:
        earlier.type = function_returning(earlier.type.base, None, False)


def _merge(context: Context, new: Entity, earlier: Entity) -> None:
    earlier.type = composite(new.type, earlier.type)
    earlier.alignment = max(earlier.alignment, new.alignment)
    if not earlier.is_defined and not earlier.is_implicit:
        earlier.token = new.token
    earlier.is_implicit = False
    if new.traits is not None and earlier.traits is not None:
        for key in ("section", "asm"):
            old = earlier.traits.texts.get(key)
            if old is not None and new.traits.texts.get(key, old) != old:
                cause = f"{key} of '{new.name}' conflicts with previous declaration"
                context.warn(new.token, "attributes", cause)
                new.traits.texts[key] = old
    attributes.merge(earlier, new.traits)


def _has_gnu_inline(context: Context, entity: Entity) -> bool:
    options = context.options
    return options.gnu89_inline or options.standard == 1989 or entity.has("gnu_inline")


def is_inline_only(context: Context, entity: Entity) -> bool:
    """Whether another unit must hold the function's real definition."""
    if not entity.is_external or not entity.is_inline:
        return False
    if _has_gnu_inline(context, entity):
        return entity.is_extern_inline and not entity.is_bare_inline
    return not entity.needs_definition


def may_be_redefined(context: Context, entity: Entity) -> bool:
    return entity.is_extern_inline and _has_gnu_inline(context, entity)
