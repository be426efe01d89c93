"""Types as C spells them."""

from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    CONST,
    FUNCTION,
    POINTER,
    RESTRICT,
    VOLATILE,
    CType,
)

_QUALIFIERS = [
    (ATOMIC, "_Atomic"),
    (CONST, "const"),
    (VOLATILE, "volatile"),
    (RESTRICT, "restrict"),
]
_LONGEST_TYPE = 2000  # Typedefs can double the length of a type's spelling at each step.


def spell_qualifiers(qualifiers: int) -> str:
    return " ".join(word for bit, word in _QUALIFIERS if qualifiers & bit)


def quoted(type: CType) -> str:
    """As the program wrote it, and then without typedefs if that differs."""
    written, bare = spell(type, True), spell(type)
    return f"'{bare}'" if written == bare else f"'{written}' {{aka '{bare}'}}"


def spell(type: CType, with_aliases: bool = False, room: int = _LONGEST_TYPE) -> str:
    declarator = ""
    while type.kind in (POINTER, ARRAY, FUNCTION):
        if type.kind == POINTER:
            words = spell_qualifiers(type.qualifiers)
            declarator = f"* {words} {declarator}".rstrip() if words else f"*{declarator}"
        else:
            if declarator.startswith("*"):
                declarator = f"({declarator})"
            declarator += _suffix(type, with_aliases, room)
        type = type.base
    name = type.alias if with_aliases and type.alias else _name(type)
    words = f"{spell_qualifiers(type.qualifiers)} {name}".lstrip()
    return f"{words} {declarator}" if declarator.startswith(("*", "(*")) else words + declarator


def _suffix(type: CType, with_aliases: bool, room: int) -> str:
    if type.kind == ARRAY:
        return f"[{type.length}]" if type.length >= 0 else "[*]" if type.is_variable else "[]"
    if room < 10:
        return "(...)"
    share = room // (len(type.parameters) + 1)
    parameters = [spell(parameter, with_aliases, share) for parameter in type.parameters]
    if type.is_variadic:
        parameters.append("...")
    return f"({', '.join(parameters) or ('void' if type.has_prototype else '')})"


def _name(type: CType) -> str:
    tag = type.tag
    if tag is None:
        return type.name or "<invalid>"
    if not tag.name and tag.typedef_name:
        return tag.typedef_name
    return f"{tag.keyword} {tag.name or '<anonymous>'}"
