"""One pass over the script, which moves the location counter and hands out addresses."""

from binutils.elf import constants as c
from binutils.elf.writer import align_up
from binutils.link.layout import kinds
from binutils.link.layout.data_segment import DataSegment
from binutils.link.layout.evaluation import Evaluator
from binutils.link.layout.packing import pack
from binutils.link.model import InputSection, OutputSection
from binutils.link.script import tree
from binutils.link.script.scanner import NOWHERE
from binutils.link.script.tree import (
    ADDRESS_MASK,
    Assertion,
    Assignment,
    Data,
    Expression,
    Fill,
    InputRule,
    OutputStatement,
    Region,
)
from binutils.link.state import Link

# Where each description started and ended in the pass before, and the alignment forced on it.
Spans = dict[InputRule, tuple[int, int, int]]


class Walk(Evaluator):
    def __init__(self, link: Link, data_segment: DataSegment, spans: Spans) -> None:
        super().__init__(link, data_segment)
        self._spans = spans
        zero = tree.number(0, NOWHERE)
        self._anywhere = Region(tree.DEFAULT_REGION, zero, zero)
        # After a section that is left out, where the counter would be if that were kept.
        self._shadow: int | None = None
        self._thread_zeros_end = 0  # They do not move the counter, yet must not overlap.

    def run(self, neighbours: list[OutputSection]) -> None:
        """`neighbours` has, for each statement, the section that the counter there belongs to."""
        self.measure_regions()
        for statement, neighbour in zip(self._script.statements, neighbours, strict=True):
            self.near = neighbour
            if isinstance(statement, OutputStatement):
                if statement.name != tree.DISCARD:
                    self._place(statement)
            elif isinstance(statement, Assertion):
                self.evaluate(statement.test)
            else:
                self._assign_outside(statement)

    def _assign_outside(self, assignment: Assignment) -> None:
        if assignment.symbol is not None:
            self.assign(assignment, assignment.symbol)
        elif assignment.name == tree.DOT:
            if self._shadow is not None:
                dot, self.dot = self.dot, self._shadow
                self._shadow, self.dot = self.integer(assignment.value, self.dot), dot
            self.dot = assignment.result = self.integer(assignment.value, self.dot)
        self._anywhere.next_free = self.dot if self._shadow is None else self._shadow

    def _place(self, statement: OutputStatement) -> None:
        output, header, before = statement.output, statement.output.header, self.dot
        region = statement.region or self._anywhere
        asked = self._boundary(statement.alignment)
        forced = self._boundary(statement.input_alignment) if output.inputs else 0
        header.alignment = max(statement.input_boundary, asked, forced)
        address = self._given_address(statement)
        start, boundary = (
            (address, asked) if address is not None else (region.next_free, header.alignment)
        )
        if address is None and kinds.is_thread_zeros(header):
            start = max(start, self._thread_zeros_end)
        header.address = align_up(start, boundary) & ADDRESS_MASK
        if self._link.layout.bits == 32 and header.address >> 32 == 0xFFFFFFFF:
            header.address &= 0xFFFFFFFF  # It was written as a negative number.
        if header.address % header.alignment:
            header.alignment = header.address & -header.address
        load_boundary = boundary if statement.load_region in (None, region) else asked
        self._fill(statement, forced)
        self.dot = header.address
        self._choose_load_address(statement, region, header.address - start, load_boundary)
        self.finished.add(output)
        if statement.load_region is None:
            _note_last(region, output)
        if statement.is_dropped and not any(isinstance(i, Assignment) for i in statement.items):
            self.dot = before
            if output.inputs or address is not None:
                self._shadow = start
        else:
            self._shadow = None
            self._pass(statement, region)

    def _boundary(self, expression: Expression | None) -> int:
        """An alignment, rounded up to a power of two; 0 if none is given."""
        if expression is None:
            return 0
        return 1 << min(max(self.integer(expression) - 1, 0).bit_length(), 63)

    def _given_address(self, statement: OutputStatement) -> int | None:
        options = self._link.options
        if statement.name in options.section_starts and statement.name not in self.segments_named:
            return options.section_starts[statement.name]
        if statement.address is None:
            return 0 if options.relocatable else None
        dot, self.dot = self.dot, self.dot if self._shadow is None else self._shadow
        address, self.dot = self.integer(statement.address, self.dot), dot
        return address

    def _fill(self, statement: OutputStatement, forced_alignment: int) -> None:
        """Lay out what it holds, and set its size."""
        header = statement.output.header
        self.inside, self.dot = statement.output, header.address
        for item in statement.items:
            if isinstance(item, InputRule):
                if item.sections:
                    self._pack(item, forced_alignment)
            elif isinstance(item, Assignment):
                if item.symbol is not None:
                    self.assign(item, item.symbol)
                elif item.name == tree.DOT:
                    self._move(item)
            elif isinstance(item, Data):
                self._store(item, item.section)
            elif isinstance(item, Fill):
                item.pattern = self._pattern(item.value)
            else:
                self.evaluate(item.test)
        self.inside = None
        header.size = self.dot - header.address
        statement.fill_pattern = self._pattern(statement.fill) if statement.fill else b""
        if statement.type is not None:
            header.type = self.integer(statement.type) & 0xFFFFFFFF
        if header.size and not statement.output.inputs and not statement.is_unallocated:
            header.flags |= c.SHF_ALLOC  # It only reserves room, as for a stack.

    def _pack(self, rule: InputRule, alignment: int) -> None:
        span = self._spans.get(rule)
        if span is None or span[:2] != (self.dot, alignment):
            span = self._spans[rule] = self.dot, alignment, pack(rule.sections, self.dot, alignment)
        self.dot = span[2]

    def _move(self, assignment: Assignment) -> None:
        value = self.located(assignment.value)
        target = self.dot if value is None else value.address()
        if target < self.dot:
            cause = f"cannot move location counter backwards (from {self.dot:#x} to {target:#x})"
            self.faults.append((assignment.place, cause))
        self.dot = assignment.result = max(target, self.dot)

    def _store(self, data: Data, section: InputSection | None) -> None:
        assert section is not None
        inside, self.inside = self.inside, None  # Addresses here are absolute.
        data.result, self.inside = self.integer(data.value), inside
        section.address = self.dot
        section.data = data.result.to_bytes(8, "little")[: data.size]
        self.dot += data.size

    def _pattern(self, expression: Expression) -> bytes:
        """Plain hexadecimal digits make a pattern of their own length; all else, four bytes."""
        if expression.kind == tree.NUMBER and (digits := expression.name):
            return bytes.fromhex(digits.zfill(len(digits) + len(digits) % 2))
        return (self.integer(expression) & 0xFFFFFFFF).to_bytes(4, "big")

    def _choose_load_address(
        self, statement: OutputStatement, region: Region, padding: int, boundary: int
    ) -> None:
        output, header, last = statement.output, statement.output.header, region.last
        address = header.address
        if statement.load_address is not None:
            address = self.integer(statement.load_address)
        elif statement.load_region is not None:
            address = statement.load_region.next_free
            address = (
                address + padding if statement.aligns_with_input else align_up(address, boundary)
            )
        elif last is not None and header.flags & c.SHF_ALLOC:
            if statement.overlay and statement is not statement.overlay[0]:
                address = align_up(last.load_address + last.header.size, boundary)
            elif not header.size or address + header.size > last.header.address:
                address = align_up(address + last.load_address - last.header.address, boundary)
        output.load_address = address % (1 << self._link.layout.bits)

    def _pass(self, statement: OutputStatement, region: Region) -> None:
        """Move the counter and the regions past a section."""
        output, header = statement.output, statement.output.header
        size = header.size if self._link.options.relocatable else kinds.extent(header)
        self.dot = header.address + size
        self._thread_zeros_end = header.address + header.size if size < header.size else 0
        if statement.overlay and statement is statement.overlay[-1]:
            self.dot = header.address + max(m.output.header.size for m in statement.overlay)
        if not header.flags & c.SHF_ALLOC:
            return
        region.next_free = self.dot
        load_region = statement.load_region
        takes_room = header.type != c.SHT_NOBITS or statement.aligns_with_input
        if load_region is not None and load_region is not region and takes_room:
            load_region.next_free = output.load_address + size


def _note_last(region: Region, output: OutputSection) -> None:
    """Later sections keep its distance between address and load address."""
    header, last = output.header, region.last
    if last is None:
        leads = header.size > 0 or output.load_address != header.address
    else:
        leads = header.size > 0 or header.address >= last.header.address
    if leads and header.flags & c.SHF_ALLOC and not kinds.is_thread_zeros(header):
        region.last = output
