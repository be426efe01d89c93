"""Function definitions, with a prototype or in the old style."""

from typing import Final

from compiler.parse import syntax
from compiler.sema import nodes, tree
from compiler.sema.context import Context, FunctionState
from compiler.sema.conversions import promote_argument
from compiler.sema.declarations import declare_function, make_entity
from compiler.sema.jumps import resolve_gotos
from compiler.sema.redeclarations import complain, may_be_redefined
from compiler.sema.relations import are_alike
from compiler.sema.specifiers import Parameters, base_type, derive, parameter, warn_of_implicit_int
from compiler.sema.statements import fill_block
from compiler.sema.tree import Entity, Function, Statement
from compiler.sema.types import INVALID, VOID, CType, function_returning
from compiler.tokens import Token

_FOR_THE_OPTIMISER: Final = ("always_inline", "noinline", "noipa", "cold", "flatten")
_FOR_FRAMES: Final = ("naked", "interrupt", "stack_protect", "no_stack_protector", "realigns")
_FOR_LATER_STAGES: Final = (*_FOR_THE_OPTIMISER, *_FOR_FRAMES, "user", "supervisor")


def define_function(context: Context, node: syntax.FunctionDefinition) -> None:
    specifiers, declarator, token = node.specifiers, node.declarator, node.token
    outer_uses = context.uses
    context.uses = []
    parameters = Parameters()
    warn_of_implicit_int(context, specifiers, "return type defaults to 'int'")
    type = derive(context, base_type(context, specifiers), declarator, False, parameters)
    context.sizes.clear()
    if specifiers.storage == "typedef":
        context.error(token, "function definition declared 'typedef'")
        specifiers.storage = ""
    earlier = context.linked.get(declarator.name)
    prototype = earlier.type if earlier is not None and not earlier.is_implicit else type
    if not type.has_prototype and prototype.has_prototype:
        type = function_returning(type.base, prototype.parameters, prototype.is_variadic)
    entity = _declare(context, node, type)
    context.open_scope()
    for name, tagged in parameters.tags.items():
        context.bind_tag(name, tagged)
    for other in parameters.others:
        context.bind(other)
    body: list[Statement] = []
    listed = declarator.derivations[-1]
    assert isinstance(listed, syntax.FunctionReturning)
    if not listed.has_prototype:
        _old_style_parameters(context, node, listed, type, parameters)
    elif node.old_style_parameters:
        cause = "old-style parameter declarations in prototyped function definition"
        context.error(node.old_style_parameters[0].token, cause)
    if parameters.sizes:
        body.append(Statement(tree.EVALUATE, token, parameters.sizes))
    type = _checked_type(context, entity, type, parameters.entities)
    type.register_count = entity.type.register_count
    _define_body(context, entity, type, parameters.entities, node.body, body)
    entity.uses, context.uses = context.uses, outer_uses


def _declare(context: Context, node: syntax.FunctionDefinition, type: CType) -> Entity:
    specifiers = node.specifiers
    new = make_entity(context, specifiers, node.declarator, type)
    earlier = context.linked.get(new.name)
    is_public = specifiers.storage != "static" and not specifiers.is_inline
    if earlier is None and is_public and new.name != "main":
        context.warn(new.token, "missing-prototypes", f"no previous prototype for '{new.name}'")
    entity = declare_function(context, new, specifiers)
    is_extern_inline = specifiers.is_inline and specifiers.storage == "extern"
    if entity.is_defined and (is_extern_inline or not may_be_redefined(context, entity)):
        complain(context, new, entity, f"redefinition of '{new.name}'")
    entity.is_defined, entity.is_extern_inline, entity.token = True, is_extern_inline, new.token
    if entity.type.unsupported:
        context.error(new.token, entity.type.unsupported)
    context.symbol_of(entity)
    context.serial += 1
    entity.number = context.serial
    return entity


def _checked_type(context: Context, entity: Entity, type: CType, parameters: list[Entity]) -> CType:
    result = type.base.plain
    if result.size < 0 and result.kind != VOID:
        context.error(entity.token, "return type is an incomplete type")
        result = context.types.invalid
    elif result.unsupported:
        context.error(entity.token, result.unsupported)
    for index, each in enumerate(parameters):
        if each.type.size < 0 or each.type.unsupported:
            cause = f"parameter {index + 1} ('{each.name}') has incomplete type"
            context.error(each.token, each.type.unsupported or cause)
            each.type = context.types.invalid
    return function_returning(result, [each.type.plain for each in parameters], type.is_variadic)


def _old_style_parameters(
    context: Context,
    node: syntax.FunctionDefinition,
    listed: syntax.FunctionReturning,
    type: CType,
    parameters: Parameters,
) -> None:
    """Each arrives as a prototype or the promotions say, and is then converted."""
    names = {token.text for token in listed.names}
    for declaration in node.old_style_parameters:
        base = base_type(context, declaration.specifiers)
        for declarator in declaration.declarators:
            parameter(context, base, declaration.specifiers, declarator)
            if declarator.name not in names:
                cause = f"declaration for parameter '{declarator.name}' but no such parameter"
                context.error(declarator.token, cause)
            elif declarator.initialiser is not None:
                context.error(declarator.token, f"parameter '{declarator.name}' is initialized")
    promised = type.parameters if type.has_prototype else None
    if promised is not None and len(promised) != len(listed.names):
        context.error(node.token, "number of arguments doesn't match prototype")
        promised = None
    for index, token in enumerate(listed.names):
        if token.text not in names:
            context.error(token, f"multiple parameters named '{token.text}'")
        names.discard(token.text)
        entity = context.declared_here(token.text) or _implicit_parameter(context, listed, index)
        passed = promote_argument(context, nodes.variable(entity, token)).type.plain
        if promised is not None:
            if not are_alike(promised[index], passed) and not are_alike(
                promised[index], entity.type
            ):
                context.error(token, f"argument '{token.text}' doesn't match prototype")
            passed = promised[index]
        if not are_alike(passed, entity.type):
            incoming = Entity(tree.LOCAL, "", passed, token)
            value = nodes.convert(nodes.variable(incoming, token), entity.type)
            parameters.sizes.append(nodes.assign(nodes.variable(entity, token), value, token))
            entity = incoming
        parameters.entities.append(entity)
    parameters.sizes += context.take_sizes(0)


def _implicit_parameter(context: Context, listed: syntax.FunctionReturning, index: int) -> Entity:
    token = listed.names[index]
    if context.options.standard > 1989:
        context.tolerate(token, "implicit-int", f"type of '{token.text}' defaults to 'int'")
    entity = Entity(tree.LOCAL, token.text, context.types.int, token)
    entity.is_parameter = True
    context.bind(entity)
    return entity


def _check_end(context: Context, body: Statement, end: Token) -> None:
    if context.reporter.is_enabled("return-type") and not end.is_in_system_header():
        from compiler.sema.flow import can_run_off

        if can_run_off(body):
            context.warn(end, "return-type", "control reaches end of non-void function")


def _define_body(
    context: Context,
    entity: Entity,
    type: CType,
    parameters: list[Entity],
    node: syntax.Block,
    body: list[Statement],
) -> None:
    function = context.function = FunctionState(entity, type)
    errors = context.reporter.error_count
    block = fill_block(context, function, node, body)
    resolve_gotos(context, function)
    context.function = None
    if entity.name == "main" and type.base.plain is context.types.int:
        zero = nodes.constant(type.base, 0, node.end)
        body.append(Statement(tree.RETURN, node.end, [zero]))
    elif type.base.kind not in (VOID, INVALID) and errors == context.reporter.error_count:
        _check_end(context, block, node.end)
    definition = Function(entity, type, parameters, block, context.options)
    definition.end = node.end
    definition.addressed_labels = function.addressed_labels
    definition.attributes = {name for name in _FOR_LATER_STAGES if entity.has(name)}
    if entity.is_inline:
        definition.attributes.add("inline")
    if context.options.realigns_stack:
        definition.attributes.add("realigns")
    if entity.has("optimize") or context.optimize_options[-1]:
        from compiler.sema.optimize import apply_options

        apply_options(context, definition)
    entity.definition = None if function.forwards_arguments else definition
