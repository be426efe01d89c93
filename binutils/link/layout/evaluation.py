"""Works out expressions and assignments during one pass over the script.

What the pass has not reached yet has the value that the pass before gave it.
"""

from binutils.elf import constants as c
from binutils.elf.writer import NewSection, align_up, headers_size
from binutils.link.layout.data_segment import DataSegment, page_sizes
from binutils.link.layout.values import ABSOLUTE, UNARY, Value, combine
from binutils.link.model import DEFINED, UNDEFINED, OutputSection, Symbol
from binutils.link.script import tree
from binutils.link.script.scanner import Place
from binutils.link.script.tree import ADDRESS_MASK, Assignment, Expression
from binutils.link.state import Link

# Holds the symbols whose section is not known yet.
SOMEWHERE = OutputSection(NewSection("", c.SHT_NULL))


class NoValueError(Exception):
    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


def _number(number: int) -> Value:
    return Value(number, None)


class Evaluator:
    def __init__(self, link: Link, data_segment: DataSegment) -> None:
        self.dot = 0
        self.inside: OutputSection | None = None  # The section whose description this is in.
        self.near = SOMEWHERE  # Outside one, the section that the counter belongs to.
        self.finished: set[OutputSection] = {ABSOLUTE}
        self.has_looked_ahead = False
        self.has_sized_headers = False
        self.segments_named: set[str] = set()
        self.faults: list[tuple[Place, str]] = []
        self._sees_whole_script = False  # For DEFINED in MEMORY, which has no place in the order.
        self._link = link
        self._script = link.script
        self._data_segment = data_segment
        self._outputs = {s.name: s.output for s in reversed(link.script.outputs())}
        self._assigned: set[str] = set()
        self._follows_dot = False

    def evaluate(self, expression: Expression) -> Value | None:
        """None if it has no value; `faults` then says why."""
        self._follows_dot = False
        try:
            return self._value(expression)
        except NoValueError as error:
            self.faults.append((error.place, str(error)))
            return None

    def integer(self, expression: Expression | None, otherwise: int = 0) -> int:
        value = None if expression is None else self.evaluate(expression)
        return otherwise if value is None else value.address()

    def located(self, expression: Expression) -> Value | None:
        """As an address: inside a section, a number counts from its start."""
        value = self.evaluate(expression)
        if value is not None and value.section is None:
            return Value(value.offset, self.inside or ABSOLUTE)
        return value

    def assign(self, assignment: Assignment, symbol: Symbol) -> None:
        value = self.located(assignment.value)
        if value is None:
            return
        section = value.section or ABSOLUTE
        if section is ABSOLUTE and self._follows_dot:
            section = self.near
        elif section is ABSOLUTE and self._link.options.is_position_independent:
            section = value.anchor or ABSOLUTE  # It must move with the output.
        assignment.result = value.address()
        self._script.values[assignment.name] = assignment.result, section, value.section is ABSOLUTE
        self._assigned.add(assignment.name)
        symbol.value = assignment.result & (1 << self._link.layout.bits) - 1
        symbol.output = None if section is ABSOLUTE else section

    def measure_regions(self) -> None:
        self._sees_whole_script = True
        for region in self._script.regions:
            region.start = region.next_free = self.integer(region.origin)
            region.size, region.last = self.integer(region.length), None
        self._sees_whole_script = False

    def _plain(self) -> OutputSection | None:
        """Outside the descriptions of sections, numbers are absolute addresses."""
        return None if self.inside or self._script.has_sane_expressions else ABSOLUTE

    def _literal(self, number: int) -> Value:
        return Value(number, self._plain())

    def _here(self, address: int) -> Value:
        """An address that belongs where the counter does."""
        if self.inside is not None:
            return Value(address - self.inside.header.address, self.inside)
        self._follows_dot = True
        return Value(address, ABSOLUTE, self.near)

    def _value(self, expression: Expression) -> Value:
        kind, operands = expression.kind, expression.operands
        if kind == tree.NUMBER:
            return self._literal(expression.number)
        if kind == tree.SYMBOL:
            return self._here(self.dot) if expression.name == tree.DOT else self._symbol(expression)
        if kind == tree.CALL:
            return self._call(expression)
        followed_dot, value = self._follows_dot, self._value(operands[0])
        if kind == tree.UNARY:
            return Value(UNARY[expression.name](value.offset), value.section)
        if kind == tree.CHOICE:
            self._follows_dot = followed_dot
            return self._value(operands[1 if value.offset else 2])
        for sign, operand in zip(expression.operators, operands[1:], strict=True):
            value = self._combine(value, sign, self._value(operand), operand.place)
        return value

    def _combine(self, left: Value, sign: str, right: Value, place: Place) -> Value:
        if left.section and right.section and left.section is not right.section:
            self._follows_dot = False
        try:
            return combine(left, sign, right, self._plain())
        except ZeroDivisionError:
            raise NoValueError(place, "division by zero") from None

    def _symbol(self, expression: Expression) -> Value:
        name, script = expression.name, self._script
        symbol = self._link.symbols.get(name)
        if name not in self._assigned and name in script.overridden:
            symbol = script.overridden[name]
        elif name in script.values:
            self.has_looked_ahead |= name not in self._assigned
            address, section, is_absolute = script.values[name]
            if is_absolute:
                return Value(address, self._plain(), None if section is ABSOLUTE else section)
            return self._placed(address, section)
        elif symbol is not None and symbol.is_assigned:
            self.has_looked_ahead = True
            raise NoValueError(expression.place, f"the value of `{name}' cannot be worked out")
        if symbol is not None and symbol.is_discarded:
            raise NoValueError(expression.place, f"`{name}' lies in a discarded section")
        if symbol is None or symbol.kind != DEFINED:
            raise NoValueError(
                expression.place, f"undefined symbol `{name}' referenced in expression"
            )
        return self._placed(
            symbol.locate(), ABSOLUTE if symbol.is_absolute else symbol.home() or SOMEWHERE
        )

    def _placed(self, address: int, section: OutputSection) -> Value:
        if section is ABSOLUTE:
            return self._literal(address)
        self.has_looked_ahead |= section not in self.finished
        return Value(address - section.header.address, section)

    def _call(self, call: Expression) -> Value:
        function, subject = call.name, call.subject
        if function in ("ADDR", "LOADADDR", "SIZEOF", "ALIGNOF"):
            return self._of_section(call)
        if function in ("ORIGIN", "LENGTH"):
            region = self._script.regions_by_name.get(subject)
            if region is None:
                raise NoValueError(call.place, f"memory region `{subject}' is not declared")
            return self._here(region.start) if function == "ORIGIN" else _number(region.size)
        if function == "DEFINED":
            return _number(self._is_defined(subject))
        if function == "CONSTANT":
            return _number(page_sizes(self._link)[subject != "MAXPAGESIZE"])
        if function == "SIZEOF_HEADERS":
            self.has_sized_headers = True
            return _number(headers_size(self._link.layout, self._script.header_count))
        if function == "SEGMENT_START":
            start = self._segment_start(subject)
            return self._here(self._value(call.operands[0]).address() if start is None else start)
        return self._apply(call, [self._value(operand) for operand in call.operands])

    def _apply(self, call: Expression, arguments: list[Value]) -> Value:
        function, first = call.name, arguments[0]
        if function.startswith("DATA_SEGMENT_"):
            numbers = [argument.address() for argument in arguments]
            return self._here(self._data_segment.evaluate(function, self.dot, numbers))
        if len(arguments) == 2:
            return self._combine(first, function, arguments[1], call.place)
        if function in ("ALIGN", "BLOCK", "NEXT"):
            return self._here(align_up(self.dot, first.offset) & ADDRESS_MASK)
        if function == "ABSOLUTE":
            self._follows_dot = False
            return Value(first.address(), ABSOLUTE, first.anchor)
        if function == "LOG2CEIL":
            return Value(UNARY[function](first.offset), first.section)
        if function == "ASSERT" and not first.offset:
            self.faults.append((call.place, call.subject))
        return first

    def _of_section(self, call: Expression) -> Value:
        output = self._outputs.get(call.subject)
        if output is None:
            cause = f"undefined section `{call.subject}' referenced in expression"
            raise NoValueError(call.place, cause)
        self.has_looked_ahead |= output not in self.finished
        if call.name == "ADDR":
            return Value(0, output)
        if call.name == "LOADADDR":
            return Value(output.load_address, ABSOLUTE, output)
        return _number(output.header.size if call.name == "SIZEOF" else output.header.alignment)

    def _is_defined(self, name: str) -> bool:
        symbol = self._link.symbols.get(name)
        if symbol is None or symbol.kind == UNDEFINED:
            return False
        if symbol.is_assigned and not self._sees_whole_script:
            return name in self._assigned or name in self._script.overridden
        return True

    def _segment_start(self, segment: str) -> int | None:
        options = self._link.options
        self.segments_named.add(f".{segment}")
        if segment == "text-segment":
            return options.text_segment
        return options.section_starts.get(f".{segment}")
