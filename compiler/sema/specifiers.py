"""From specifiers and declarators to types."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.parse import syntax
from compiler.sema import attributes, nodes, tree
from compiler.sema.constants import integer_constant, integer_value
from compiler.sema.context import Context
from compiler.sema.conversions import value
from compiler.sema.keywords import keyword_type
from compiler.sema.spelling import quoted
from compiler.sema.tree import Entity, Expression, Traits
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    FUNCTION,
    INVALID,
    POINTER,
    RESTRICT,
    VOID,
    CType,
    array_of,
    function_returning,
)
from compiler.tokens import Token

_MISPLACED_STAR: Final = "'[*]' not allowed in other than function prototype scope"


@final
class Parameters:
    """What the list of a function's definition declares, for its body to see."""

    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self.others: list[Entity] = []  # Enumerators.
        self.tags: dict[str, CType] = {}
        self.sizes: list[Expression] = []


def unevaluated(context: Context, node: syntax.Expression) -> Expression:
    """An operand that is wanted for its type. If that varies, it joins `context.sizes`."""
    start = len(context.uses)
    context.skipped += 1
    operand = context.expression(node)
    context.skipped -= 1
    if not operand.type.is_variably_modified:
        del context.uses[start:]
    elif operand.is_lvalue:
        context.sizes.append(nodes.address_of(context.types, operand))
    else:
        context.sizes.append(operand)
    return operand


def base_type(context: Context, specifiers: syntax.Specifiers) -> CType:
    named = specifiers.named
    if named is None:
        key = " ".join(specifiers.keywords)
        type = context.keyword_types.get(key)
        if type is None:
            type = keyword_type(context, specifiers.keywords, specifiers.token)
            if type.kind != INVALID:
                context.keyword_types[key] = type
    elif isinstance(named, syntax.TypedefName):
        type = _typedef(context, named.token)
    elif isinstance(named, syntax.Typeof):
        type = _type_of(context, named)
    elif isinstance(named, syntax.AtomicType):
        type = context.type_name(named.type)
        if type.qualifiers:
            context.error(named.token, "'_Atomic' applied to a qualified type")
        type = qualify(context, type, ATOMIC, named.token)
    else:
        type = context.tagged_type(named)
    if specifiers.qualifiers:
        return qualify(context, type, specifiers.qualifiers, specifiers.token)
    return type


def _typedef(context: Context, token: Token) -> CType:
    entity = context.names.get(token.text)
    if entity is None or entity.kind != tree.TYPEDEF:
        if not context.reporter.error_count:  # Otherwise the parser has said so.
            context.error(token, f"unknown type name '{token.text}'")
        return context.types.invalid
    entity.is_used = True
    if entity.traits is not None:
        attributes.warn_if_deprecated(context, entity, token)
    return entity.type


def _type_of(context: Context, node: syntax.Typeof) -> CType:
    if isinstance(node.operand, syntax.TypeName):
        return context.type_name(node.operand)
    operand = unevaluated(context, node.operand)
    if operand.bit_width >= 0:
        context.error(node.token, "'typeof' applied to a bit-field")
    if operand.form == tree.UPDATE and isinstance(node.operand, syntax.Unary | syntax.Postfix):
        target = operand.operands[0].type  # For GCC, `v++` is as volatile and as aligned as `v`.
        return operand.type if target.qualifiers & ATOMIC else target
    return operand.type


def qualify(context: Context, type: CType, qualifiers: int, token: Token) -> CType:
    if qualifiers & ATOMIC and type.kind in (ARRAY, FUNCTION):
        kind = "array" if type.kind == ARRAY else "function"
        context.error(token, f"'_Atomic'-qualified {kind} type")
        return type
    if qualifiers & RESTRICT:
        inner = type.innermost()
        if inner.kind != INVALID and (inner.kind != POINTER or inner.base.kind == FUNCTION):
            context.error(token, "invalid use of 'restrict'")
    return type if type.kind == FUNCTION else type.qualified(qualifiers)


def warn_of_implicit_int(context: Context, specifiers: syntax.Specifiers, cause: str) -> None:
    if specifiers.named is None and not specifiers.keywords and context.frowns_on_implicit:
        context.tolerate(specifiers.token, "implicit-int", cause)


def traits_of(
    context: Context, specifiers: syntax.Specifiers, declarator: syntax.Declarator
) -> Traits | None:
    traits = attributes.read(context, specifiers.attributes) if specifiers.attributes else None
    for derivation in declarator.derivations:
        if isinstance(derivation, syntax.PointerTo) and derivation.attributes:
            _, movable = attributes.divide(declarator, derivation)
            traits = attributes.read(context, movable, traits)
    if not declarator.attributes:
        return traits
    return attributes.read(context, declarator.attributes, traits)


def requested_alignment(
    context: Context, specifiers: syntax.Specifiers, type: CType, traits: Traits | None
) -> int:
    alignment = 0
    for operand in specifiers.alignments:
        if isinstance(operand, syntax.TypeName):
            number = context.type_name(operand).alignment
        else:
            number = integer_constant(context, operand, "requested alignment") or 0
        alignment = max(alignment, attributes.checked_alignment(context, number, operand.token))
    if 0 < alignment < type.alignment:
        context.error(specifiers.token, "'_Alignas' specifiers cannot reduce alignment")
    return max(alignment, attributes.alignment_in(traits))


def type_name(context: Context, node: syntax.TypeName) -> CType:
    type = derive(context, base_type(context, node.specifiers), node.declarator)
    traits = traits_of(context, node.specifiers, node.declarator)
    if traits is None:
        return type
    return attributes.for_typedef(attributes.retyped(context, type, traits, node.token), traits)


def derive(
    context: Context,
    type: CType,
    declarator: syntax.Declarator,
    is_parameter: bool = False,
    kept: Parameters | None = None,
) -> CType:
    """`kept` receives the parameters of the last derivation."""
    derivations = declarator.derivations
    for node in derivations:
        if isinstance(node, syntax.PointerTo):
            if node.target_attributes:
                type = attributes.for_part(context, type, node.target_attributes)
            type = context.types.pointer_to(type)
            if node.qualifiers:
                type = qualify(context, type, node.qualifiers, node.token)
            if node.attributes:
                type = attributes.for_part(context, type, attributes.divide(declarator, node)[0])
        elif isinstance(node, syntax.ArrayOf):
            if (node.qualifiers or node.is_static) and not (
                is_parameter and node is derivations[-1]
            ):
                cause = "static or type qualifiers in non-parameter array declarator"
                context.error(node.token, cause)
            type = _array(context, type, node, declarator)
        elif isinstance(node, syntax.FunctionReturning):
            own = kept if node is derivations[-1] else None
            type = _function(context, type, node, declarator, own)
    if type.depth > syntax.MAXIMUM_NESTING:
        cause = f"a type is nested deeper than {syntax.MAXIMUM_NESTING} levels"
        context.reporter.fatal(declarator.token, cause)
    return type


def _quoted(declarator: syntax.Declarator) -> str:
    return f"'{declarator.name}'" if declarator.name else "type name"


def _array(
    context: Context, element: CType, node: syntax.ArrayOf, declarator: syntax.Declarator
) -> CType:
    types, token = context.types, declarator.token
    length = None if node.length is None else value(context, context.expression(node.length))
    if element.kind == INVALID or (length is not None and length.type.kind == INVALID):
        return types.invalid
    count = -1 if length is None else integer_value(length)
    name = f"array '{declarator.name}'" if declarator.name else "unnamed array"
    cause = ""
    if element.kind == VOID or element.kind == FUNCTION:
        kind = "voids" if element.kind == VOID else "functions"
        cause = f"declaration of {_quoted(declarator)} as array of {kind}"
    elif not element.is_complete():
        cause = f"array type has incomplete element type {quoted(element)}"
    elif element.size > 0 and element.size % element.alignment:
        cause = "alignment of array elements is greater than element size"
    elif length is not None and not length.type.is_integer():
        cause = f"size of {name} has non-integer type"
    elif length is not None and count is not None and count < 0:
        cause = f"size of {name} is negative"
    elif count is not None and count * max(element.size, 1) > types.ptrdiff_t.highest():
        cause = f"size of {name} is too large"
    elif node.is_star and not context.prototype_depth:
        cause = _MISPLACED_STAR
    elif count is None and not context.outer_scopes and not context.skipped:
        cause = f"variably modified {_quoted(declarator)} at file scope"
    if cause:
        context.error(token, cause)
        return types.invalid
    array = array_of(element, -1 if count is None else count)
    if count is None or node.is_star or (element.is_variable and length is not None):
        _make_variable(context, array, length, token)
    return array


def _make_variable(context: Context, array: CType, length: Expression | None, token: Token) -> None:
    size_t = context.types.size_t
    holder = nodes.temporary(size_t, token)
    array.is_variable = array.is_variably_modified = True
    array.size_holder = holder.entity
    if length is not None:
        if array.length < 0:
            context.warn(token, "vla", "variable length array is used")
        stride = nodes.size_of(context.types, array.base, token)
        size = nodes.binary(ops.MULTIPLY, size_t, nodes.convert(length, size_t), stride, token)
        context.sizes.append(nodes.assign(holder, size, token))


def _function(
    context: Context,
    result: CType,
    node: syntax.FunctionReturning,
    declarator: syntax.Declarator,
    kept: Parameters | None,
) -> CType:
    if result.kind == ARRAY or result.kind == FUNCTION:
        kind = "an array" if result.kind == ARRAY else "a function"
        cause = f"{_quoted(declarator)} declared as function returning {kind}"
        context.error(declarator.token, cause)
        result = context.types.invalid
    if not node.has_prototype:
        if node.names and kept is None:
            cause = "parameter names (without types) in function declaration"
            context.tolerate(node.names[0], "", cause)
        context.warn(node.token, "strict-prototypes", "function declaration isn't a prototype")
        return function_returning(result, None, False)
    start, used = len(context.sizes), len(context.uses)
    context.open_scope()
    context.prototype_depth += 1
    types = _parameter_types(context, node, kept)
    context.prototype_depth -= 1
    if kept is not None:
        kept.sizes = context.sizes[start:]
        kept.others = [context.names[name] for name in context.scope.names]
        kept.tags = {name: context.tags[name] for name in context.scope.tags}
    else:
        del context.uses[used:]
    del context.sizes[start:]
    context.close_scope()
    return function_returning(result, types, node.is_variadic)


def _parameter_types(
    context: Context, node: syntax.FunctionReturning, kept: Parameters | None
) -> list[CType]:
    types: list[CType] = []
    for declaration in node.parameters:
        specifiers = declaration.specifiers
        base = base_type(context, specifiers)
        entity = parameter(context, base, specifiers, declaration.declarators[0])
        type = entity.type
        if type.kind == VOID and not entity.name:
            if len(node.parameters) > 1 or node.is_variadic:
                context.error(entity.token, "'void' must be the only parameter")
            elif type.qualifiers or specifiers.storage:
                context.error(entity.token, "'void' as only parameter may not be qualified")
            continue
        types.append(type.plain.qualified(type.qualifiers & ATOMIC))
        if kept is not None:
            kept.entities.append(entity)
            for each in declaration.declarators[0].derivations:
                if isinstance(each, syntax.ArrayOf) and each.is_star:
                    context.error(each.token, _MISPLACED_STAR)
    return types


def parameter(
    context: Context, base: CType, specifiers: syntax.Specifiers, declarator: syntax.Declarator
) -> Entity:
    """Declare one."""
    name, token = declarator.name, declarator.token
    type = derive(context, base, declarator, True)
    traits = traits_of(context, specifiers, declarator)
    if traits is not None:
        type = attributes.retyped(context, type, traits, token)
    is_array = type.kind == ARRAY
    if is_array:
        last = declarator.derivations[-1] if declarator.derivations else None
        qualifiers = last.qualifiers if isinstance(last, syntax.ArrayOf) else 0
        type = context.types.pointer_to(type.base).qualified(qualifiers)
    elif type.kind == FUNCTION:
        type = context.types.pointer_to(type)
    if base is context.types.int:
        cause = f"type defaults to 'int' in declaration of '{name}'"
        warn_of_implicit_int(context, specifiers, cause)
    if specifiers.storage not in ("", "register") or specifiers.is_thread_local:
        context.error(token, f"storage class specified for parameter '{name}'")
    if specifiers.alignments:
        context.error(token, f"alignment specified for parameter '{name}'")
    entity = Entity(tree.LOCAL, name, type, token)
    entity.is_parameter = True
    entity.is_written_as_array = is_array and bool(declarator.derivations)
    entity.is_register = specifiers.storage == "register"
    entity.traits = traits
    if name:
        earlier = context.declared_here(name)
        if earlier is not None:
            context.error(token, f"redefinition of parameter '{name}'")
            context.reporter.note(earlier.token, f"previous definition of '{name}' was here")
        context.bind(entity)
    return entity
