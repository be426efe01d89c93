"""Names that nothing declares: `__func__`, built-ins, implicit functions and mistakes."""

from compiler.sema import literals, nodes, tree
from compiler.sema.calls import BUILTIN_PREFIXES, library_function
from compiler.sema.context import Context
from compiler.sema.library import header_of, standard_type
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import CONST, function_returning
from compiler.tokens import Token

_FUNCTION_NAMES = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def undeclared_name(context: Context, token: Token) -> Expression:
    name, function = token.text, context.function
    if name in _FUNCTION_NAMES:
        data = b"" if function is None else function.entity.name.encode()
        text = literals.Text(data, context.types.char.qualified(CONST))
        return literals.string_object(context, text, token)
    entity = library_function(context, name, token) if name.startswith("__builtin_") else None
    if entity is not None:
        return nodes.variable(entity, token)
    if function is not None:
        if name in function.undeclared:
            return context.invalid(token)
        function.undeclared.add(name)
    hint = context.suggestion(name, [*context.names, *context.skipped_functions])
    where = "here (not in a function)" if function is None else "(first use in this function)"
    context.error(token, f"'{name}' undeclared {where}{hint}")
    _suggest_header(context, token)
    return context.invalid(token)


def _suggest_header(context: Context, token: Token) -> None:
    header = header_of(token.text)
    if header:
        cause = f"'{token.text}' is defined in header '<{header}>'"
        context.reporter.note(token, f"{cause}; did you forget to '#include <{header}>'?")


def implicit_function(context: Context, token: Token) -> Entity | None:
    name = token.text
    if name.startswith(BUILTIN_PREFIXES):
        entity = library_function(context, name, token)
        if entity is None:
            context.error(token, f"built-in function '{name}' is not supported")
        return entity
    entity = context.linked.get(name)
    if context.frowns_on_implicit and (entity is None or not entity.is_implicit):
        known = [each.name for each in context.names.values() if each.kind == tree.FUNCTION]
        known += context.skipped_functions
        hint = "" if header_of(name) else context.suggestion(name, known)
        cause = f"implicit declaration of function '{name}'{hint}"
        context.tolerate(token, "implicit-function-declaration", cause)
        _suggest_header(context, token)
    if entity is None:
        type = standard_type(context, name) if context.options.builtins else None
        type = type or function_returning(context.types.int, None, False)
        entity = context.linked[name] = Entity(tree.FUNCTION, name, type, token)
        entity.is_external = entity.is_implicit = True
    context.bind(entity)
    return entity
