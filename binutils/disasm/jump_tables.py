"""Reads what may be a jump table, in whichever of the usual formats leads into a function."""

from collections.abc import Callable, Iterable
from itertools import takewhile

from binutils.arch.lifting import CONTROL, Lifter, Ref, TableFormat
from binutils.disasm.bodies import Function
from binutils.disasm.memory import Memory

_MOST_ENTRIES = 1 << 14
_FEWEST_UNUSUAL = 3


class JumpTables:
    """A table ends with its last entry that leads into the function, or where another begins."""

    def __init__(self, memory: Memory, lifter: Lifter) -> None:
        self._memory = memory
        self._lifter = lifter
        self._starts: set[int] = set()
        self.sizes: dict[int, int] = {}  # In bytes, of the tables that have been read.

    def expect(self, refs: Iterable[Ref]) -> None:
        """Meet the references of a function that jumps through a register."""
        self._starts.update(ref.target for ref in refs if ref.size == 0)

    def read(
        self, ref: Ref, is_case: Callable[[int], bool], user: Function | None = None
    ) -> list[int]:
        """The targets of the entries; none if `ref` leads to no table.

        `user` is the function that refers to it, where its bounds are known.
        """
        memory, table = self._memory, ref.target
        area = memory.area_at(table) if ref.size != CONTROL else None
        if area is None or area.is_derived or not area.data:
            return []
        if table in self._lifter.tables:
            return self._read_described(table, self._lifter.tables[table], area.end, is_case)
        if table % 4:
            return []
        # Entries are addresses, or count from the table or from the GOT, as on i386 and MIPS.
        got = memory.around.global_pointer
        formats = [(memory.word, 0), (memory.word, got), (4, got), (4, table), (4, 0)]
        for size, base in dict.fromkeys(formats):
            targets: list[int] = []
            for address in range(table, min(area.end, table + size * _MOST_ENTRIES), size):
                target = self._entry(address, size, base, table) & ~self._lifter.mode_bit
                if target % self._lifter.alignment or not is_case(target):
                    break
                if len(targets) > 1 and self._begins_table(address, target, None if base else user):
                    break
                targets.append(target)
            if len(targets) > 1:
                self.sizes[table] = size * len(targets)
                return targets
        return self._read_self_relative(table, area.end, is_case)

    def _read_self_relative(
        self, table: int, end: int, is_case: Callable[[int], bool]
    ) -> list[int]:
        """Written by hand: each entry counts from itself, and the first is an unused zero."""
        memory = self._memory
        if memory.elf.is_relocatable or memory.number_at(table, 4):
            return []
        places = range(table + 4, min(end, table + 4 * _MOST_ENTRIES), 4)
        targets = list(takewhile(is_case, (at + memory.number_at(at, 4, True) for at in places)))
        if len(targets) < _FEWEST_UNUSUAL:
            return []
        self.sizes[table] = 4 + 4 * len(targets)
        return [table, *targets]

    def _read_described(
        self, table: int, form: TableFormat, end: int, is_case: Callable[[int], bool]
    ) -> list[int]:
        """A table whose format the lifter has seen in the code that uses it."""
        targets: list[int] = []
        end = min(end, table + form.size * min(form.count or _MOST_ENTRIES, _MOST_ENTRIES))
        for address in range(table, end, form.size):
            target = form.base + form.scale * self._memory.number_at(
                address, form.size, form.is_signed
            )
            if address in self._memory.around.fixups:
                target = self._entry(address, form.size, form.base, table)
            if not is_case(target) or (targets and not form.count and address in self._starts):
                break
            targets.append(target)
        if targets:
            self.sizes[table] = form.size * len(targets)
        return targets

    def _begins_table(self, address: int, target: int, user: Function | None) -> bool:
        """No other function's table holds an address inside `user`, whatever points at it."""
        if address not in self._starts:
            return False
        if user is None or not user.holds(target):
            return True
        return any(ref.target == address for ref in user.refs)

    def _entry(self, address: int, size: int, base: int, table: int) -> int:
        memory = self._memory
        pointer = memory.pointers.get(address)
        if pointer is not None and not pointer.literal:
            fixup = memory.around.fixups.get(address)
            is_from_here = fixup is not None and fixup.kind in ("PC32", "PREL32")
            target = pointer.target - (address - table) * is_from_here
            return target if pointer.size == size else -1
        if memory.elf.is_relocatable or not (base or memory.around.is_fixed):
            return -1
        return base + memory.number_at(address, size, True) & memory.around.mask
