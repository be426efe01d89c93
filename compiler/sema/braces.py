"""Which subobject each item of an initialiser goes to: designators, ranges and elided braces."""

# Compiled by mypyc.

from typing import Final, final

from compiler.parse import syntax
from compiler.sema import literals, nodes, tree
from compiler.sema.constants import (
    Known,
    bytes_at,
    fixed_contents,
    integer_constant,
    locate,
    static_value,
)
from compiler.sema.context import Context
from compiler.sema.conversions import INITIALISING, as_if_assigned
from compiler.sema.image import Image, Place
from compiler.sema.members import find_member
from compiler.sema.relations import are_alike
from compiler.sema.spelling import quoted
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import ARRAY, BOOL, FLOAT, INTEGER, INVALID, RECORD, CType, Member
from compiler.tokens import Token

_STORED_ONE_BY_ONE: Final = 64  # Past this offset, an automatic object's constants are copied.
_LONGEST_RANGE: Final = 1 << 26  # In bytes for a plain number, and a 64th of that in items.
_NO_MEMBERS: Final[list[Member]] = []


@final
class _Cursor:
    """An aggregate, and which of its parts comes next."""

    def __init__(self, place: Place) -> None:
        self.type = place.type
        self.offset = place.offset
        self.members = _NO_MEMBERS if place.type.tag is None else place.type.tag.members
        self.index = 0
        self.count = 0  # The length that an array has reached.

    def is_full(self) -> bool:
        if self.type.kind == ARRAY:
            return 0 <= self.type.length <= self.index
        members = self.members
        while self.index < len(members):
            if members[self.index].name or members[self.index].bit_width < 0:
                return False
            self.index += 1
        return True


def _is_aggregate(type: CType) -> bool:
    return type.kind == ARRAY or type.kind == RECORD


def _holds_characters(type: CType) -> bool:
    return type.kind == ARRAY and type.base.kind == INTEGER


def _takes_string(type: CType, node: syntax.Expression) -> bool:
    return isinstance(node, syntax.StringLiteral) and _holds_characters(type)


@final
class Filler:
    def __init__(self, context: Context, type: CType, is_static: bool) -> None:
        self.context = context
        self.type = type
        self.is_static = is_static
        self.image = Image()
        self.prelude: list[Expression] = []  # Values that a range uses many times.
        self.flexible_size = 0
        self._active: dict[tuple[int, int], Member] = {}  # Of each union, by offset and tag.
        self._repeated: dict[int, Expression] | None = None  # By syntax node, within a range.
        self._range_budget = _LONGEST_RANGE

    def fill(self, place: Place, node: syntax.Expression) -> int:
        """From a list, a string or one value. Gives the length that an array has reached."""
        type = place.type
        if type.unsupported:
            self.context.error(node.token, type.unsupported)
            return 1
        if isinstance(node, syntax.InitialiserList):
            if not _is_aggregate(type):
                self._fill_scalar(place, node)
                return 1
            if len(node.items) != 1 or not _takes_string(type, node.items[0]):
                self.image.clear(place.offset, type.size)
                return self._fill_list(place, node.items)
            if not self._has_matching_width(type, node.items[0]):
                return self._fill_list(place, node.items)
            node = node.items[0]
        if isinstance(node, syntax.StringLiteral) and _takes_string(type, node):
            return self._fill_string(place, literals.text_of(self.context, node), node)
        return self._fill_from(place, self._value(node), node)

    def _fill_from(self, place: Place, value: Expression, node: syntax.Expression) -> int:
        type, text = place.type, literals.text_in(value)
        if text is not None and _holds_characters(type):
            return self._fill_string(place, text, node)
        if _is_aggregate(type) and not are_alike(type, value.type):
            self.context.error(node.token, "invalid initializer")
        elif type.kind != ARRAY:
            self._store(place, value)
        elif value.type.kind != INVALID:
            return self._copy_array(place, node, value)
        return 1

    def _has_matching_width(self, array: CType, node: syntax.Expression) -> bool:
        assert isinstance(node, syntax.StringLiteral)
        is_narrow = all(piece.text.startswith(('"', "u8")) for piece in node.pieces)
        return is_narrow == (array.base.size == 1)

    def _copy_array(self, place: Place, node: syntax.Expression, value: Expression) -> int:
        if self.is_static and isinstance(node, syntax.CompoundLiteral):
            self._copy(Place(value.type, place.offset), value)
        else:
            self.context.error(node.token, "invalid initializer")
        return value.type.length

    def _fill_scalar(self, place: Place, node: syntax.InitialiserList) -> None:
        if not node.items:
            self.context.error(node.token, "empty scalar initializer")
        elif isinstance(node.items[0], syntax.Designated):
            self.context.error(node.items[0].token, "designator in the initializer of a scalar")
        else:
            self.fill(place, node.items[0])
            if len(node.items) > 1:
                cause = "excess elements in scalar initializer"
                self.context.tolerate(node.items[1].token, "", cause)

    def _fill_string(self, place: Place, text: literals.Text, node: syntax.Expression) -> int:
        type, unit = place.type, text.element.size
        if not (type.base.size == unit == 1 or are_alike(type.base, text.element)):
            cause = f"cannot initialize array of {quoted(type.base.plain)} from a string literal"
            self.context.error(node.token, f"{cause} with type array of {quoted(text.element)}")
            return 1
        data = text.data + bytes(unit)
        if type.size >= 0:
            if len(text.data) > type.size:
                cause = f"initializer-string for array of {quoted(type.base.plain)} is too long"
                self.context.tolerate(node.token, "", cause)
            data = data[: type.size]
        self.image.clear(place.offset, type.size)
        self.image.write(place.offset, data)
        return len(data) // unit

    def _fill_list(self, place: Place, items: list[syntax.Expression]) -> int:
        root = _Cursor(place)
        cursors = [root]
        is_table = place.type.kind == ARRAY and place.type.base.kind <= FLOAT and len(items) > 16
        encodings: dict[str, bytes] = {}
        index = 0
        while index < len(items):
            if is_table:
                index = self._fill_numbers(root, items, index, encodings)
                if index == len(items):
                    break
            item = items[index]
            index += 1
            if isinstance(item, syntax.Designated):
                del cursors[1:]
                self._designate(cursors, item, 0)
                continue
            while len(cursors) > 1 and cursors[-1].is_full():
                cursors.pop()
            if cursors[-1].is_full():
                self._warn_of_excess(place.type, item)
            else:
                self._put(cursors, item)
        return root.count

    def _fill_numbers(
        self, array: _Cursor, items: list[syntax.Expression], start: int, known: dict[str, bytes]
    ) -> int:
        """The quick way through a run of literals. Gives the index of the first item left."""
        element, room = array.type.base, len(items) - start
        if array.type.length >= 0:
            room = min(room, array.type.length - array.index)
        run: list[bytes] = []
        for index in range(start, start + room):
            item = items[index]
            text = item.token.text
            if isinstance(item, syntax.Unary) and isinstance(item.operand, syntax.Number):
                text += item.operand.token.text
            elif not isinstance(item, syntax.Number):
                break
            data = known.get(text)
            if data is None:
                value = self.context.expression(item)
                value = as_if_assigned(self.context, value, element, INITIALISING)
                data = known[text] = _encode(value.number, element.size)
            run.append(data)
        self.image.write(array.offset + array.index * element.size, b"".join(run))
        self._advance(array, len(run))
        return start + len(run)

    def _advance(self, array: _Cursor, count: int) -> None:
        array.index += count
        array.count = max(array.count, array.index)
        if array.type.length < 0 and array.offset:
            self.flexible_size = max(self.flexible_size, array.count * array.type.base.size)

    def _warn_of_excess(self, type: CType, item: syntax.Expression) -> None:
        kind = "array" if type.tag is None else type.tag.keyword
        self.context.tolerate(item.token, "", f"excess elements in {kind} initializer")
        if not isinstance(item, syntax.InitialiserList):
            self._value(item)

    def _take(self, cursor: _Cursor, node: syntax.Node) -> Place:
        type = cursor.type
        if type.kind == ARRAY:
            self._advance(cursor, 1)
            return Place(type.base, cursor.offset + (cursor.index - 1) * type.base.size)
        member = cursor.members[cursor.index]
        cursor.index += 1
        if type.is_union():
            cursor.index = len(cursor.members)
            key = (cursor.offset, id(type.tag))
            if self._active.setdefault(key, member) is not member:
                self._active[key] = member
                self.image.clear(cursor.offset, type.size)
        is_empty = isinstance(node, syntax.InitialiserList) and not node.items
        if member.type.size < 0 and not is_empty:
            self._check_flexible(cursor, node.token)
        offset = cursor.offset + member.offset
        return Place(member.value_type, offset, member.bit_offset, member.bit_width)

    def _check_flexible(self, record: _Cursor, token: Token) -> None:
        if not self.is_static:
            self.context.error(token, "non-static initialization of a flexible array member")
        elif record.type is not self.type:
            cause = "initialization of flexible array member in a nested context"
            self.context.error(token, cause)

    def _put(self, cursors: list[_Cursor], node: syntax.Expression) -> None:
        """In the next subobject, or the first within it that can take this."""
        place = self._take(cursors[-1], node)
        value: Expression | None = None
        while not isinstance(node, syntax.InitialiserList) and not _takes_string(place.type, node):
            if value is None and not isinstance(node, syntax.StringLiteral):
                value = self._value(node)
            is_whole = value is not None and are_alike(place.type, value.type)
            if not _is_aggregate(place.type) or (is_whole and place.type.kind == RECORD):
                self._store(place, value or self._value(node))
                return
            if value is not None and _holds_characters(place.type) and literals.text_in(value):
                self._note_length(place, self._fill_from(place, value, node))
                return
            cursors.append(_Cursor(place))
            if cursors[-1].is_full():
                self.context.tolerate(node.token, "", "excess elements in initializer")
                return
            place = self._take(cursors[-1], node)
        self._note_length(place, self.fill(place, node))

    def _note_length(self, place: Place, length: int) -> None:
        if place.type.size < 0:
            self.flexible_size = max(self.flexible_size, length * place.type.base.size)

    def _designate(self, cursors: list[_Cursor], item: syntax.Designated, start: int) -> None:
        for index in range(start, len(item.designators)):
            designator = item.designators[index]
            if index > 0 and not self._descend(cursors, designator):
                return
            if designator.first is None:
                if not self._seek_member(cursors, designator):
                    return
                continue
            first = self._subscript(cursors[-1].type, designator.first)
            if first < 0:
                return
            cursors[-1].index = first
            if designator.last is not None:
                self._repeat(cursors, item, index, designator.last)
                return
        self._put(cursors, item.value)

    def _descend(self, cursors: list[_Cursor], designator: syntax.Designator) -> bool:
        place = self._take(cursors[-1], designator)
        earlier = self.image.late.get(place.offset * 8)
        if earlier is not None and earlier.place.type.plain is place.type.plain:
            self.image.clear(place.offset, place.type.size)
        cursors.append(_Cursor(place))
        return place.type.kind != INVALID

    def _seek_member(self, cursors: list[_Cursor], designator: syntax.Designator) -> bool:
        if cursors[-1].type.kind != RECORD:
            self.context.error(designator.token, "field name not in record or union initializer")
            return False
        path = find_member(self.context, cursors[-1].type, designator.token)
        for member in path or _NO_MEMBERS:
            cursors[-1].index = member.index
            if not member.name:
                self._descend(cursors, designator)
        return path is not None

    def _subscript(self, type: CType, node: syntax.Expression) -> int:
        """Or -1, after an error."""
        if type.kind != ARRAY:
            self.context.error(node.token, "array index in non-array initializer")
            return -1
        index = integer_constant(self.context, node, "array index in initializer")
        if index is None:
            return -1
        limit = self.context.types.ptrdiff_t.highest() // max(type.base.size, 1)
        if not 0 <= index < (type.length if type.length >= 0 else limit):
            self.context.error(node.token, "array index in initializer exceeds array bounds")
            return -1
        return index

    def _repeat(
        self, cursors: list[_Cursor], item: syntax.Designated, index: int, node: syntax.Expression
    ) -> None:
        array, depth, outer = cursors[-1], len(cursors), self._repeated
        first, last, element = array.index, self._subscript(array.type, node), array.type.base
        if 0 <= last < first:
            self.context.error(node.token, "empty index range in initializer")
        if last < first:
            return
        self._repeated = {} if outer is None else outer
        count, data = last - first + 1, self._number_for(element, item, index)
        self._range_budget -= count * (len(data) or 64) if data.strip(b"\0") or not data else 0
        if self._range_budget < 0:
            self.context.reporter.fatal(node.token, "the ranges in this initializer are too long")
        if data:
            offset = array.offset + first * element.size
            self.image.clear(offset, count * element.size)
            self.image.write(offset, data * count if data.strip(b"\0") else b"")
            self._advance(array, count)
        errors = self.context.reporter.error_count
        for position in range(first, first if data else last + 1):
            del cursors[depth:]
            array.index = position
            self._designate(cursors, item, index + 1)
            if self.context.reporter.error_count > errors:
                break
        self._repeated = outer

    def _number_for(self, element: CType, item: syntax.Designated, index: int) -> bytes:
        """The bytes of each element of a range, if they are a plain constant."""
        is_last = index == len(item.designators) - 1
        if not is_last or not element.is_scalar() or isinstance(item.value, syntax.InitialiserList):
            return b""
        value = self._value(item.value)
        if value.form != CONSTANT:
            return b""
        value = as_if_assigned(self.context, value, element, INITIALISING)
        return _encode(value.number, element.size)

    def _value(self, node: syntax.Expression) -> Expression:
        if self._repeated is None:
            return self.context.expression(node)
        value = self._repeated.get(id(node))
        if value is None:
            value = self.context.expression(node)
            if not self.is_static and value.type.kind <= RECORD and nodes.has_effects(value):
                copy = nodes.temporary(value.type.plain, node.token)
                self.prelude.append(nodes.assign(copy, value, node.token))
                value = copy
            self._repeated[id(node)] = value
        return value

    def _store(self, place: Place, value: Expression) -> None:
        value = as_if_assigned(self.context, value, place.type, INITIALISING)
        if value.type.kind == INVALID:
            return
        if not self.is_static and (value.form != CONSTANT or place.offset < _STORED_ONE_BY_ONE):
            self.image.defer(place, value)
            return
        if place.type.kind == RECORD:
            self._copy(place, value)
            return
        known = static_value(value)
        if known is None:
            self.context.error(value.token, "initializer element is not constant")
        elif known.symbol is None and place.bit_width >= 0:
            self.image.write_bits(place, known.number)
        elif known.symbol is None:
            self.image.write(place.offset, _encode(known.number, place.type.size))
        elif place.bit_width >= 0 or place.type.kind == BOOL:
            self.context.error(value.token, "initializer element is not computable at load time")
        else:
            self.image.defer(place, known)

    def _copy(self, place: Place, value: Expression) -> None:
        """From a compound literal, a const object or a cast to a union."""
        while value.form == tree.SEQUENCE and len(value.operands) == 1:
            value = value.operands[0]
        if value.form == tree.SEQUENCE and place.type.is_union() and _is_cast(value):
            member, operand = value.operands[0].operands
            self.image.clear(place.offset, place.type.size)
            self._store(Place(member.type, place.offset), operand)
            return
        source, size = locate(value), place.type.size
        datum = fixed_contents(source)
        if source is None or datum is None or source.number < 0:
            self.context.error(value.token, "initializer element is not constant")
            return
        self.image.write(place.offset, bytes_at(datum, source.number, size))
        for reference in datum.references:
            offset = reference.offset - source.number
            if 0 <= offset < size:
                word = Place(self.context.types.size_t, place.offset + offset)
                self.image.defer(word, Known(reference.addend, reference.symbol))


def _is_cast(sequence: Expression) -> bool:
    union = sequence.operands[-1].entity
    return union is not None and not union.name and sequence.operands[0].form == tree.ASSIGN


def _encode(number: int, size: int) -> bytes:
    return (number & (1 << size * 8) - 1).to_bytes(size, "little")
