"""C's types as DWARF entries. Each is described once, when something first has it."""

from collections.abc import Callable

from compiler.debug.entries import Entry
from compiler.debug.places import Frame
from compiler.sema import types
from compiler.sema.types import CType, Member, Tag
from compiler.tokens import Token

_QUALIFIERS = {
    types.ATOMIC: "atomic_type",
    types.RESTRICT: "restrict_type",
    types.VOLATILE: "volatile_type",
    types.CONST: "const_type",
}
_KEYWORDS = {"struct": "structure_type", "union": "union_type", "enum": "enumeration_type"}
# DWARF's encodings.
_BOOLEAN, _FLOAT, _SIGNED, _SIGNED_CHAR, _UNSIGNED, _UNSIGNED_CHAR = 2, 4, 5, 6, 7, 8

Declarer = Callable[[Entry, Token | None], Entry]  # Adds the file and line.


class Types:
    def __init__(self, declared: Declarer) -> None:
        self.entries: list[Entry] = []
        self.frame = Frame()  # It holds the sizes of variable-length arrays.
        self.enumerators: set[str] = set()
        self._declared = declared
        self._known: dict[object, Entry] = {}
        self._unfilled: list[tuple[Entry, Tag]] = []

    def entry_of(self, type: CType) -> Entry | None:
        """Void has none."""
        if type.kind == types.ARRAY:  # Its qualifiers are its element's.
            return self._known.get(type) or self._add(type, self._array(type))
        entry = self._unqualified(type.plain)
        if type.alias:
            entry = self.wrapped("typedef", entry, type.alias)
        for bit, tag in _QUALIFIERS.items():
            if type.qualifiers & bit:
                entry = self.wrapped(tag, entry)
        return entry

    def wrapped(self, tag: str, inner: Entry | None, name: str = "") -> Entry:
        key = (tag, inner, name)
        return self._known.get(key) or self._add(key, Entry(tag, name=name, type=inner))

    def finish(self) -> None:
        """Members wait until now, since structs may lead to one another without end."""
        while self._unfilled:
            entry, tag = self._unfilled.pop()
            members = [each for each in tag.members if each.name or each.bit_width < 0]
            entry.children = [self._member(each) for each in members]

    def _add(self, key: object, entry: Entry) -> Entry:
        self._known[key] = entry
        self.entries.append(entry)
        return entry

    def _unqualified(self, type: CType) -> Entry | None:
        if type.kind == types.VOID:
            return None
        key = type.tag or type
        return self._known.get(key) or self._add(key, self._describe(type))

    def _describe(self, type: CType) -> Entry:
        if type.tag is not None:
            return self._tagged(type, type.tag)
        if type.kind == types.POINTER:
            return Entry("pointer_type", byte_size=type.size, type=self.entry_of(type.base))
        if type.kind == types.FUNCTION:
            return self._function(type)
        return Entry("base_type", name=type.name, byte_size=type.size, encoding=_encoding(type))

    def _tagged(self, type: CType, tag: Tag) -> Entry:
        entry = self._declared(Entry(_KEYWORDS[tag.keyword], name=tag.name), tag.token)
        if type.size < 0:
            entry.attributes["declaration"] = True
            return entry
        entry.attributes["byte_size"] = type.size
        if tag.keyword == "enum":
            entry.attributes["encoding"] = _SIGNED if type.is_signed else _UNSIGNED
            for name, number in tag.enumerators.items():
                entry.children.append(Entry("enumerator", name=name, const_value=number))
            self.enumerators.update(tag.enumerators)
        else:
            self._unfilled.append((entry, tag))
        return entry

    def _member(self, member: Member) -> Entry:
        entry = Entry("member", name=member.name, type=self.entry_of(member.type))
        if member.bit_width < 0:
            entry.attributes["data_member_location"] = member.offset
        else:
            entry.attributes["bit_size"] = member.bit_width
            entry.attributes["data_bit_offset"] = 8 * member.offset + member.bit_offset
        return entry

    def _function(self, type: CType) -> Entry:
        result = self.entry_of(type.base)
        entry = Entry("subroutine_type", prototyped=type.has_prototype, type=result)
        for parameter in type.parameters:
            entry.children.append(Entry("formal_parameter", type=self.entry_of(parameter)))
        if type.is_variadic or not type.has_prototype:
            entry.children.append(Entry("unspecified_parameters"))
        return entry

    def _array(self, type: CType) -> Entry:
        entry = Entry("array_type", type=self.entry_of(type.innermost()))
        while type.kind == types.ARRAY:
            bounds, element = Entry("subrange_type"), type.base
            if type.length >= 0:
                bounds.attributes["count"] = type.length
            elif type.is_variable:
                size = element.size_holder or element.size
                bounds.attributes["count"] = self.frame.count_of(type.size_holder, size)
            entry.children.append(bounds)
            type = element
        return entry


def _encoding(type: CType) -> int:
    if type.kind != types.INTEGER:
        return _BOOLEAN if type.kind == types.BOOL else _FLOAT
    if type.size == 1:
        return _SIGNED_CHAR if type.is_signed else _UNSIGNED_CHAR
    return _SIGNED if type.is_signed else _UNSIGNED
