"""Struct, union and enum specifiers."""

from compiler.parse import syntax
from compiler.sema import attributes, tree
from compiler.sema.constants import integer_constant, required_integer
from compiler.sema.context import Context
from compiler.sema.layout import complete_variants, lay_out
from compiler.sema.literals import plain_text
from compiler.sema.redeclarations import report_clash
from compiler.sema.specifiers import base_type, derive, requested_alignment, traits_of
from compiler.sema.tree import Entity, Traits
from compiler.sema.types import (
    ARRAY,
    ATOMIC,
    BOOL,
    FUNCTION,
    INT_RANK,
    INTEGER,
    INVALID,
    RECORD,
    VOID,
    CType,
    Member,
    Tag,
)
from compiler.tokens import Token


def tagged_type(context: Context, node: syntax.Node, is_alone: bool = False) -> CType:
    """`is_alone` is for `struct s;`, which hides any outer `s`."""
    if isinstance(node, syntax.Record):
        keyword = "union" if node.is_union else "struct"
        type = _find(context, keyword, node.tag, node.token, node.members is not None, is_alone)
        if node.members is not None:
            _define_record(context, type, node, node.members)
        return type
    assert isinstance(node, syntax.Enumeration)
    type = _find(context, "enum", node.tag, node.token, node.enumerators is not None, is_alone)
    if node.enumerators is not None:
        _define_enumeration(context, type, node, node.enumerators)
    return type


def _find(
    context: Context, keyword: str, name: Token | None, token: Token, defines: bool, is_alone: bool
) -> CType:
    if name is not None:
        type = context.tags.get(name.text)
        is_new = (defines or is_alone) and name.text not in context.scope.tags
        if type is not None and type.tag is not None and not is_new:
            tag = type.tag
            if tag.keyword != keyword:
                context.error(name, f"'{name.text}' defined as wrong kind of tag")
                if not defines:
                    return context.types.invalid
            elif defines and (type.size >= 0 or tag.is_being_defined):
                nested = "nested " if tag.is_being_defined else ""
                context.error(name, f"{nested}redefinition of '{keyword} {name.text}'")
                context.reporter.note(tag.token or name, "originally defined here")
            else:
                return type
    type = CType(INTEGER if keyword == "enum" else RECORD, -1, 1)
    type.tag = Tag(keyword, "" if name is None else name.text, name or token)
    if name is not None:
        context.bind_tag(name.text, type)
        if context.prototype_depth:
            cause = f"'{keyword} {name.text}' declared inside parameter list will not be visible"
            context.warn(name, "", f"{cause} outside of this definition or declaration")
    return type


def static_assertion(context: Context, node: syntax.StaticAssertion) -> None:
    if integer_constant(context, node.test, "expression in static assertion") == 0:
        message = "" if node.message is None else f': "{plain_text(context, node.message)}"'
        context.error(node.token, f"static assertion failed{message}")


def pragma(context: Context, node: syntax.Pragma) -> None:
    from compiler.sema.pragmas import obey

    obey(context, node.token)


def _define_record(
    context: Context, type: CType, node: syntax.Record, items: list[syntax.Statement]
) -> None:
    tag = type.tag
    assert tag is not None
    tag.is_being_defined, tag.token = True, node.tag or node.token
    for item in items:
        if isinstance(item, syntax.Declaration):
            _declare_members(context, type, tag, item)
        elif isinstance(item, syntax.StaticAssertion):
            static_assertion(context, item)
        elif isinstance(item, syntax.Pragma):
            pragma(context, item)
    tag.is_being_defined = False
    _check_flexible_member(context, tag)
    traits = attributes.read(context, node.attributes) or Traits()
    if "refused" in traits.texts:
        context.error(node.token, traits.texts["refused"])
    if "packed" in traits.flags:
        for member in tag.members:
            member.is_packed = True
    tag.is_transparent = "transparent_union" in traits.flags and node.is_union
    type.may_alias, type.may_go_unused = "may_alias" in traits.flags, "unused" in traits.flags
    alignment = max(attributes.alignment_in(traits), 1)
    lay_out(type, tag, alignment, context.pack, context.options.target.wide_alignment)
    if type.size > context.types.ptrdiff_t.highest():
        context.error(node.token, f"type '{tag.keyword} {tag.name}' is too large")


def _check_flexible_member(context: Context, tag: Tag) -> None:
    for member in tag.members:
        if member.type.size < 0 and member.token is not None:
            if tag.keyword == "union":
                context.error(member.token, "flexible array member in union")
            elif member is not tag.members[-1]:
                context.error(member.token, "flexible array member not at end of struct")
            elif not any(each.name or each.bit_width < 0 for each in tag.members[:-1]):
                cause = "flexible array member in a struct with no named members"
                context.error(member.token, cause)


def _declare_members(context: Context, record: CType, tag: Tag, node: syntax.Declaration) -> None:
    specifiers = node.specifiers
    base = base_type(context, specifiers)
    declarators = node.declarators
    if not declarators:
        named = specifiers.named
        if not isinstance(named, syntax.Record) or named.tag is not None:
            context.tolerate(node.token, "", "declaration does not declare anything")
            return
        declarators = [syntax.Declarator(node.token)]
    for declarator in declarators:
        token = declarator.token
        # GCC ignores the attributes before an anonymous struct or union.
        traits = traits_of(context, specifiers, declarator) if node.declarators else None
        type = attributes.retyped(context, derive(context, base, declarator), traits, token)
        member = Member(declarator.name, _member_type(context, type, declarator), token)
        member.alignment = requested_alignment(context, specifiers, type, traits)
        member.is_packed = traits is not None and "packed" in traits.flags
        if declarator.bit_width is not None:
            if specifiers.alignments:
                context.error(token, f"alignment specified for bit-field '{member.name}'")
            _make_bit_field(context, member, declarator.bit_width, token)
        record.unsupported = record.unsupported or type.unsupported
        tag.members.append(member)
        if member.name:
            _add_path(context, tag, [member])
        elif member.type.kind == RECORD and member.type.tag is not None:
            for path in member.type.tag.paths.values():
                _add_path(context, tag, [member, *path])


def _add_path(context: Context, tag: Tag, path: list[Member]) -> None:
    member = path[-1]
    if tag.paths.setdefault(member.name, path) is not path and member.token is not None:
        context.error(member.token, f"duplicate member '{member.name}'")


def _member_type(context: Context, type: CType, declarator: syntax.Declarator) -> CType:
    if type.size >= 0 or (type.kind == ARRAY and not type.is_variable):
        return type
    name = declarator.name
    if type.is_variable:
        cause = f"member '{name}' has a variable size, which is not supported"
    elif type.kind == FUNCTION:
        cause = f"field '{name}' declared as a function"
    elif type.kind == VOID:
        cause = f"variable or field '{name}' declared void"
    else:
        cause = f"field '{name}' has incomplete type"
    context.error(declarator.token, cause)
    return context.types.invalid


def _make_bit_field(
    context: Context, member: Member, node: syntax.Expression, token: Token
) -> None:
    type, name = member.type, f"'{member.name or '<anonymous>'}'"
    width = integer_constant(context, node, f"width of bit-field {name}")
    if width is None or type.kind == INVALID:
        return
    if not type.is_integer() or type.qualifiers & ATOMIC:
        context.error(token, f"bit-field {name} has invalid type")
    elif width < 0:
        context.error(token, f"negative width in bit-field {name}")
    elif width == 0 and member.name:
        context.error(token, f"zero width for bit-field {name}")
    elif width > (1 if type.kind == BOOL else type.bits):
        context.error(token, f"width of {name} exceeds its type")
    else:
        member.bit_width = width
        if type.kind != BOOL and width < type.bits:
            narrow = CType(INTEGER, type.size, type.alignment, type.plain.base)
            narrow.take_layout(type)
            narrow.bits, narrow.name = width, f"{narrow.base.name}:{width}"
            member.value_type = narrow.qualified(type.qualifiers)


def _define_enumeration(
    context: Context, type: CType, node: syntax.Enumeration, enumerators: list[syntax.Enumerator]
) -> None:
    tag, integer = type.tag, context.types.int
    assert tag is not None
    tag.is_being_defined, tag.token = True, node.tag or node.token
    entities: list[Entity] = []
    for enumerator in enumerators:
        entity = _enumerator(context, enumerator, entities[-1] if entities else None)
        entities.append(entity)
        tag.enumerators[entity.name] = entity.number
    tag.is_being_defined = False
    traits = attributes.read(context, node.attributes) or Traits()
    is_packed, type.may_alias = "packed" in traits.flags, "may_alias" in traits.flags
    low, high = min([0, *tag.enumerators.values()]), max([0, *tag.enumerators.values()])
    base = _holder(context, low, high, 1 if is_packed else INT_RANK)
    if high > base.highest():
        context.tolerate(node.token, "", "enumeration values exceed range of largest integer")
    type.base = attributes.retyped(context, base, traits, node.token)
    type.take_layout(type.base)
    complete_variants(type, tag)
    for entity in entities:
        if entity.type is not integer:
            entity.type, entity.number = type, type.wrap(entity.number)


def _holder(context: Context, low: int, high: int, rank: int) -> CType:
    """The first integer type from this rank on that holds both, or else the widest."""
    candidates = (context.types.signed if low < 0 else context.types.unsigned)[rank - 1 : 5]
    for candidate in candidates:
        if candidate.lowest() <= low and high <= candidate.highest():
            return candidate
    return context.types.integer_of_size(8, True)


def _enumerator(context: Context, node: syntax.Enumerator, previous: Entity | None) -> Entity:
    """Until the closing brace, one that no int holds has the type of its value."""
    token, integer = node.token, context.types.int
    type, number = (integer, 0) if previous is None else (previous.type, previous.number + 1)
    if node.value is not None:
        value = context.expression(node.value)
        what = f"enumerator value for '{token.text}'"
        type, number = value.type.plain, required_integer(context, value, node.value, what) or 0
    elif number > type.highest():
        context.error(token, "overflow in enumeration values")
    if integer.wrap(number) == number:
        type = integer
    entity = Entity(tree.ENUMERATOR, token.text, type, token)
    entity.number = number
    entity.traits = attributes.read(context, node.attributes)
    earlier = context.declared_here(token.text)
    if earlier is not None:
        report_clash(context, entity, earlier)
    context.bind(entity)
    return entity
