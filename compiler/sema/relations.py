"""Which types are compatible, and the composite of two that are."""

from compiler.ir.types import F32
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    FLOAT,
    FUNCTION,
    INT_RANK,
    INTEGER,
    INVALID,
    POINTER,
    CType,
    array_of,
    function_returning,
)


def are_compatible(first: CType, second: CType) -> bool:
    if first.qualifiers != second.qualifiers:
        return first.kind == INVALID or second.kind == INVALID
    return are_alike(first, second)


def are_alike(first: CType, second: CType) -> bool:
    """Compatible, but for their own qualifiers."""
    if first.plain is second.plain:
        return True
    kind = first.kind
    if kind != second.kind:
        return kind == INVALID or second.kind == INVALID
    if kind == POINTER:
        return are_compatible(first.base, second.base)
    if kind == ARRAY:
        lengths_agree = first.length < 0 or second.length < 0 or first.length == second.length
        return lengths_agree and are_alike(first.base, second.base)
    if kind == FUNCTION:
        results_agree = are_interchangeable(first.base, second.base)
        return results_agree and _parameters_agree(first, second)
    if kind == INTEGER and (first.tag is None) != (second.tag is None):
        return first.plain.base is second.plain.base  # An enumeration's base is its integer type.
    return False


def are_interchangeable(first: CType, second: CType) -> bool:
    """Alike, and both atomic or neither."""
    return are_alike(first, second) and not (first.qualifiers ^ second.qualifiers) & ATOMIC


def _is_promoted(type: CType) -> bool:
    """Whether the default argument promotions change it."""
    if type.kind == FLOAT:
        return type.ir_type == F32
    return type.kind <= INTEGER and type.rank < INT_RANK


def _parameters_agree(first: CType, second: CType) -> bool:
    if not first.has_prototype or not second.has_prototype:
        prototype = first if first.has_prototype else second
        return not prototype.is_variadic and not any(map(_is_promoted, prototype.parameters))
    if first.is_variadic != second.is_variadic or len(first.parameters) != len(second.parameters):
        return False
    return all(
        are_interchangeable(one, other) or _stands_for(one, other) or _stands_for(other, one)
        for one, other in zip(first.parameters, second.parameters, strict=True)
    )


def _stands_for(union: CType, type: CType) -> bool:
    tag = union.tag
    members = tag.members if tag is not None and tag.is_transparent else []
    return any(are_alike(member.type, type) for member in members)


def composite(first: CType, second: CType) -> CType:
    """Of two types that are alike. It has the qualifiers of the first."""
    if first.plain is second.plain or first.kind != second.kind:
        return first
    if first.kind == POINTER:
        base = composite(first.base, second.base)
        if base is first.base:
            return first
        pointer = first.copy()
        pointer.base = base
        pointer.plain = pointer if first.plain is first else composite(first.plain, second)
        return pointer
    if first.kind == ARRAY:
        length = max(first.length, second.length)
        if (first.is_variable or second.is_variable) and (length < 0 or first.base.is_variable):
            return first if first.is_variable else second.qualified(first.qualifiers)
        element = composite(first.base, second.base)
        is_same = element is first.base and length == first.length
        return first if is_same else array_of(element, length)
    if first.kind == FUNCTION:
        prototype = first if first.has_prototype else second
        parameters = prototype.parameters if prototype.has_prototype else None
        if first.has_prototype and second.has_prototype:
            pairs = zip(first.parameters, second.parameters, strict=True)
            parameters = [
                other if _stands_for(other, one) else composite(one, other) for one, other in pairs
            ]
        result = composite(first.base, second.base)
        function = function_returning(result, parameters, prototype.is_variadic)
        function.register_count = first.register_count or second.register_count
        function.unsupported = first.unsupported or second.unsupported
        return function
    return first
