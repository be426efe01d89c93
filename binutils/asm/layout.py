"""Gives every fragment its address, by measuring tails again until no size changes."""

# Compiled by mypyc.

from typing import Final, final

from binutils.asm.assembler import Assembler
from binutils.asm.blocks import can_skip, dissolve, divide, start_measuring
from binutils.asm.errors import LimitError, SourceError
from binutils.asm.model import Block, Fragment, Section
from binutils.asm.tails import Alignment, Filler
from binutils.elf.constants import SHF_ALLOC

# Forward passes alone give GNU's sizes. Aligned code needs many, each settling a further stretch.
# If many in a row make no headway, a chain of branches is suspected, each pushing its neighbour
# out of reach, which forward passes would settle one at a time.
_PATIENCE: Final = 12
_PATIENCE_ACROSS_PADDING: Final = 24
_STRIDE: Final = 16  # In fragments. A pass that settles fewer makes no headway.
_MOST_PLAIN_PASSES: Final = 2000
MAX_PASSES: Final = 200


@final
class Layout:
    def __init__(self, asm: Assembler) -> None:
        self.asm = asm
        self._clock = 0
        self._extents: dict[Section, int] = {}  # How much each held when it was laid out.
        self._dependent: set[Section] = set()  # These have tails that may read other sections.

    def settle_code(self) -> None:
        """Lay out the sections with instructions, and the others if those may depend on them."""
        sections = self.asm.sections
        code = [section for section in sections if section.has_instructions]
        for section in code:
            self._start(section)
        is_alone = not self.asm.is_flat and self._dependent.isdisjoint(code)
        self._settle(code if is_alone else sections)

    def settle_rest(self) -> None:
        """Lay out what has not been yet, or has been added to."""
        sections = self.asm.sections
        if self.asm.is_flat:
            self._settle(sections)
        else:
            self._settle([section for section in sections if not section.has_instructions])

    def _settle(self, sections: list[Section]) -> None:
        for section in sections:
            if self._extents.get(section) != _extent(section):
                self._start(section)
        for _ in range(MAX_PASSES):
            has_moved = self._place_in_a_row()
            for section in sections:
                has_moved |= self._relax(section)
            if not self.asm.is_flat:
                sections = [section for section in sections if section in self._dependent]
            if not has_moved or not sections:
                return
        raise LimitError("sizes here depend on each other and never settle")

    def _start(self, section: Section) -> None:
        asm = self.asm
        section.seal()
        self._extents[section] = _extent(section)
        rows = [section.subsections[number] for number in sorted(section.subsections)]
        section.fragments = rows[0] if len(rows) == 1 else [each for row in rows for each in row]
        section.symbol.fragment = section.fragments[0]
        address, region = section.base, 0
        for index, fragment in enumerate(section.fragments):
            fragment.index, fragment.region, fragment.address = index, region, address
            address = fragment.tail_address = address + len(fragment.data)
            tail = fragment.tail
            if tail is None:
                continue
            region += tail.is_padding
            if not tail.is_branch and not isinstance(tail, Alignment) and type(tail) is not Filler:
                self._dependent.add(section)
            asm.place = fragment.place
            try:
                fragment.tail_size = tail.first_size(asm, fragment)
            except SourceError as error:
                self._give_up(fragment, error)
            address += fragment.tail_size
        section.size = address - section.base

    def _give_up(self, fragment: Fragment, error: SourceError) -> None:
        fragment.tail = None
        self.asm.recover(error)

    def _place_in_a_row(self) -> bool:
        """In flat output, each section follows the one before. Say whether any has moved."""
        address = self.asm.options.origin
        if address is None:
            return False
        has_moved = False
        for index, section in enumerate(self.asm.sections):
            if not section.flags & SHF_ALLOC:
                continue
            address += -address % section.alignment if index and section.size else 0
            move = address - section.base
            if move:
                has_moved, section.base = True, address
                for fragment in section.fragments:
                    fragment.address += move
                    fragment.tail_address += move
            address += section.size
        return has_moved

    def _relax(self, section: Section) -> bool:
        """Say whether any size changed."""
        blocks = [] if self.asm.is_flat else divide(section)
        last_change, suspicion = len(section.fragments), 0
        for passes in range(_MOST_PLAIN_PASSES + MAX_PASSES):
            changed = self._forward(section, blocks)
            if changed is None:
                dissolve(blocks)
                return passes > 0
            self.asm.place = changed.place
            is_stuck = changed.index < last_change + _STRIDE or passes > _MOST_PLAIN_PASSES
            suspicion = suspicion + 1 if is_stuck or suspicion >= _PATIENCE else 0
            last_change = changed.index
            if suspicion > MAX_PASSES:
                break
            if suspicion >= _PATIENCE:
                dissolve(blocks)
                self._backward(section, suspicion >= _PATIENCE_ACROSS_PADDING)
        raise LimitError("the size of this depends on itself and never settles")

    def _forward(self, section: Section, blocks: list[Block]) -> Fragment | None:
        """One pass. Return the first fragment that changed."""
        self.asm.evaluator.freeze(True)  # An equate is worked out once a pass.
        changed = None if blocks else self._measure_row(section.fragments, section.base)
        address = section.base
        for block in blocks:
            if can_skip(block, blocks, address - block.start):
                block.lag += address - block.start
            else:
                self._clock += 1
                start_measuring(block, self._clock)
                found = self._measure_row(block.fragments, address)
                block.size = _end(block.fragments) - address
                if found is not None:
                    block.changed, changed = self._clock, changed or found
            block.start = address
            address += block.size
        self.asm.evaluator.freeze(False)
        section.shift = 0
        section.size = (address if blocks else _end(section.fragments)) - section.base
        return changed

    def _measure_row(self, fragments: list[Fragment], address: int) -> Fragment | None:
        changed: Fragment | None = None
        for fragment in fragments:
            shift = address - fragment.address
            if shift:
                fragment.address = address
                fragment.tail_address += shift
            if fragment.tail is not None:
                fragment.section.shift = shift
                size = self._measure(fragment)
                if size != fragment.tail_size:
                    fragment.tail_size = size
                    changed = changed or fragment
            address = fragment.tail_address + fragment.tail_size
        return changed

    def _measure(self, fragment: Fragment) -> int:
        assert fragment.tail is not None
        self.asm.place = fragment.place
        try:
            return fragment.tail.measure(self.asm, fragment)
        except SourceError as error:
            self._give_up(fragment, error)
            return fragment.tail_size

    def _backward(self, section: Section, across_padding: bool) -> None:
        """Grow branches from the last to the first, moving what lies before them back."""
        growth = 0
        for fragment in reversed(section.fragments):
            tail = fragment.tail
            if tail is not None and tail.is_padding and not across_padding:
                growth = 0
            fragment.address -= growth
            fragment.tail_address -= growth
            if tail is not None and tail.is_branch:
                more = max(0, self._measure(fragment) - fragment.tail_size)
                growth += more
                fragment.tail_size += more
                fragment.address -= more
                fragment.tail_address -= more
        address = section.base
        for fragment in section.fragments:
            fragment.address, fragment.tail_address = address, address + len(fragment.data)
            tail = fragment.tail
            if tail is not None and tail.is_padding:
                fragment.tail_size = self._measure(fragment)
            address = fragment.tail_address + fragment.tail_size


def _end(fragments: list[Fragment]) -> int:
    return fragments[-1].tail_address + fragments[-1].tail_size


def _extent(section: Section) -> int:
    """A number that grows whenever something is added to the section."""
    fragments = sum([len(row) for row in section.subsections.values()])
    return (fragments << 40) + sum([len(out) for out in section.open_data.values()])
