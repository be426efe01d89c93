"""Decides whether an address in the old file and one in the new stand for the same thing.

Functions are known from their matching, imports and named variables by name, and constants by
content. Data without a name is paired by the votes of the instructions that use it, so that one
function which turns to another variable is outvoted by those that do not.
"""

# Compiled by mypyc.

from bisect import bisect_left
from typing import Final, final

from binutils.arch.lifting import CONTROL, Ref, is_thread_local
from binutils.disasm.bodies import Function
from binutils.disasm.memory import END_OF_DATA
from binutils.disasm.program import Program, Variable
from binutils.forensics.diff.matching import Matcher, stem

# The weight of a vote; of one that may come from a mere number; of having moved as a neighbour did.
_VOTE: Final = 2
_DOUBTFUL_VOTE: Final = 1
_AGREEMENT: Final = 3
_DEEPEST: Final = 4  # Of pointers followed when comparing constants.
_MOST_GENERATIONS: Final = 16


@final
class Addresses:
    """Call `vote` for each pair of functions, then `settle`, and only then `same`."""

    def __init__(self, matcher: Matcher) -> None:
        self.old, self.new = matcher.old.program, matcher.new.program
        self.functions = matcher.pairs
        self.variables = _pair_variables(self.old.variables, self.new.variables)
        self.pairs = {old.address: new.address for old, new in self.variables.items()}
        self._has_symbols = len(self.old.elf.symbols) > 1 and len(self.new.elf.symbols) > 1
        self._named = set(self.variables.values())
        self._taken = set(self.pairs.values())
        self._order: list[int] = []
        self._votes: dict[tuple[int, int], int] = {}
        self._known: dict[tuple[int, int, int], bool] = {}

    def vote(self, refs: list[tuple[Ref, Ref]]) -> None:
        cast: dict[tuple[int, int], int] = {}
        for old, new in refs:
            if old.size != CONTROL and not (old.is_base and new.is_base):
                if old.size == 0 and self._is_end_of_data(old.target, new.target):
                    continue
                is_doubtful = old.literal != "" and old.literal == new.literal
                cast[old.target, new.target] = _DOUBTFUL_VOTE if is_doubtful else _VOTE
        for pair, weight in cast.items():
            count = self._votes.get(pair, 0)
            self._votes[pair] = count + weight if weight == _VOTE else max(count, weight)

    def _is_end_of_data(self, old: int, new: int) -> bool:
        """Start-up code points there, which says nothing of the variable that follows."""
        before, after = self.old.memory.around.landmarks, self.new.memory.around.landmarks
        return END_OF_DATA in before.get(old, ()) and END_OF_DATA in after.get(new, ())

    def settle(self) -> None:
        """Pair the data that code refers to, then what that data points at, and so on."""
        fresh = list(self.pairs) + self._count_votes()
        ends = {area.key: area for area in self.new.memory.areas}
        for area in self.old.memory.areas:
            if area.key in ends and not area.is_derived and not area.is_code:
                fresh += self._accept(area.start, ends[area.key].start)
        for _ in range(_MOST_GENERATIONS):
            for address in fresh:
                self.vote(self._pointer_pairs(address, self.pairs[address]))
            fresh = self._count_votes() if self._votes else []
        self._order = sorted(self.pairs)

    def _accept(self, old: int, new: int) -> list[int]:
        if old in self.pairs or new in self._taken:
            return []
        self.pairs[old] = new
        self._taken.add(new)
        return [old]

    def _pointer_pairs(self, old: int, new: int) -> list[tuple[Ref, Ref]]:
        """The pointers at equal offsets, if both pieces of data hold equally many."""
        olds = self.old.pointers_in(old, self.old.extent(old))
        news = self.new.pointers_in(new, self.new.extent(new)) if olds else []
        if len(olds) != len(news):
            return []
        return [
            (self.old.memory.pointers[first], self.new.memory.pointers[second])
            for first, second in zip(olds, news, strict=True)
            if first - old == second - new
        ]

    def _count_votes(self) -> list[int]:
        votes = {pair: count for pair, count in self._votes.items() if self._is_open(*pair)}
        self._votes = {}
        rivals: dict[int, int] = {}
        for old, new in votes:
            rivals[old], rivals[-new - 1] = rivals.get(old, 0) + 1, rivals.get(-new - 1, 0) + 1
        sure = dict(self.pairs)
        for (old, new), count in votes.items():
            if rivals[old] == rivals[-new - 1] == 1 and self._is_credible(old, new, count):
                sure[old] = new
        order, targets = sorted(sure), set(sure.values())
        ranked: list[tuple[int, int, int]] = []
        for (old, new), count in votes.items():
            shifts = self._neighbours_shifts(sure, order, old, new)
            is_odd = count <= _VOTE and len(shifts) == 2 and shifts[0] == shifts[1] != new - old
            # If its neighbours kept their distance and nothing took its place, it has not moved.
            if is_odd and old + shifts[0] not in targets and new - shifts[0] not in sure:
                continue
            if shifts.count(new - old) < 2 and not self._is_credible(old, new, count):
                continue
            ranked.append((-count - _AGREEMENT * shifts.count(new - old), old, new))
        return [it for _, old, new in sorted(ranked) for it in self._accept(old, new)]

    def _is_credible(self, old: int, new: int, votes: int) -> bool:
        """Equal numbers say little about a section in which something has moved."""
        area, other = self.old.memory.area_at(old), self.new.memory.area_at(new)
        if votes >= _VOTE or area is None or other is None:
            return True
        return area.end - area.start == other.end - other.start

    def _moved_with_neighbour(self, old: int, new: int) -> bool:
        """For what got no vote, such as the target of a pointer in data that nothing refers to."""
        if old in self.pairs or new in self._taken:
            return False
        shifts = self._neighbours_shifts(self.pairs, self._order, old, new)
        return new - old in shifts

    def _is_open(self, old: int, new: int) -> bool:
        if old in self.pairs or new in self._taken:
            return False
        if not _is_data(self.old, old) or not _is_data(self.new, new):
            return False
        if self.old.variable_at(old) in self.variables or self.new.variable_at(new) in self._named:
            return False
        first, second = self.old.string_at(old), self.new.string_at(new)
        return not first or not second or first == second

    def _neighbours_shifts(
        self, sure: dict[int, int], order: list[int], old: int, new: int
    ) -> list[int]:
        """How far the paired data on either side has moved, or else that end of the section."""
        area, other = self.old.memory.area_at(old), self.new.memory.area_at(new)
        if area is None or other is None or area.key != other.key:
            return []
        below = bisect_left(order, old) - 1
        above = below + (2 if old in sure else 1)
        shifts = [other.start - area.start, other.end - area.end]
        if below >= 0 and order[below] >= area.start:
            shifts[0] = sure[order[below]] - order[below]
        if above < len(order) and order[above] < area.end:
            shifts[1] = sure[order[above]] - order[above]
        return shifts

    def same(self, old: Ref, new: Ref) -> bool:
        size = min(old.size, new.size)
        if size == 0 and (self._has_symbols or (old.is_guarded and new.is_guarded)):
            size = min(_own_table_size(self.old, old), _own_table_size(self.new, new))
        return self._same_ref(old, new, size, 0)

    def _same_ref(self, old: Ref, new: Ref, size: int, depth: int) -> bool:
        key = old.target, new.target, size
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self._same_target(old.target, new.target, size, depth)
        if known or (old.is_base and new.is_base):
            return True
        if old.literal == "" or old.literal != new.literal:
            return False
        return not (
            _is_surely_address(self.old, old.target) and _is_surely_address(self.new, new.target)
        )

    def same_code(self, old: int, new: int) -> bool:
        first, second = self.old.owners.at(old), self.new.owners.at(new)
        if first is None or second is None or self.functions.get(first) is not second:
            return False
        if old == first.address or new == second.address:
            return old - first.address == new - second.address
        return self._same_place(first, old, second, new)

    def _same_place(self, first: Function, old: int, second: Function, new: int) -> bool:
        """A place inside a function that has changed cannot be told from its neighbours."""
        if old - first.address == new - second.address or first.shape != second.shape:
            return True
        if first.size == second.size and len(first.parts) == 1:
            return False
        places = (
            self.old.reader.body(first).index_near(old),
            self.new.reader.body(second).index_near(new),
        )
        return places[0] == places[1]

    def _same_target(self, old: int, new: int, size: int, depth: int) -> bool:
        names = self.old.memory.external_name(old), self.new.memory.external_name(new)
        if names[0] is not None or names[1] is not None:
            return _name_of(self.old, old) == _name_of(self.new, new)
        if self.old.owners.at(old) is not None or self.new.owners.at(new) is not None:
            return self.same_code(old, new)
        first, second = self.old.string_at(old), self.new.string_at(new)
        variable = self.old.variable_at(old)
        if variable is not None and variable in self.variables:
            if new - self.variables[variable].address == old - variable.address:
                return True
        elif size <= 0 and first is not None and second is not None and (first or second):
            return first == second or self._is_end_pointer(old, new)
        elif self.new.variable_at(new) not in self._named and self._same_data(
            old, new, size, depth
        ):
            return True
        return size <= 0 and (self._is_end_pointer(old, new) or self._same_landmark(old, new))

    def _same_data(self, old: int, new: int, size: int, depth: int) -> bool:
        area, other = self.old.memory.area_at(old), self.new.memory.area_at(new)
        if area is None or other is None:
            return area is other and old == new
        if area.is_derived or other.is_derived:
            return area.name == other.name
        is_paired = self.pairs.get(old) == new
        if not area.is_constant or not other.is_constant:
            return is_paired or self._moved_with_neighbour(old, new)
        if self.old.is_in_jump_table(old) and self.new.is_in_jump_table(new):
            return True
        if size > 0:
            return self._same_content(old, new, size, depth)
        if is_paired or self.old.string_at(old) == b"" == self.new.string_at(new):
            return True
        return self._same_content(old, new, min(self.old.extent(old), self.new.extent(new)), depth)

    def _same_content(self, old: int, new: int, size: int, depth: int) -> bool:
        return not any(self.difference(old, new, size, depth))

    def difference(self, old: int, new: int, size: int, depth: int = 0) -> bytearray:
        """A byte for each of `size`, which is zero where the two files mean the same."""
        size = min(size, max(self.old.elf.image.size, self.new.elf.image.size))
        first = int.from_bytes(self.old.memory.read(old, size), "little")
        second = int.from_bytes(self.new.memory.read(new, size), "little")
        unequal = bytearray((first ^ second).to_bytes(size, "little"))
        olds, news = self.old.memory.pointers, self.new.memory.pointers
        offsets = {address - old for address in self.old.pointers_in(old, size)}
        for offset in offsets.union([address - new for address in self.new.pointers_in(new, size)]):
            mine, theirs = olds.get(old + offset), news.get(new + offset)
            pointer = mine or theirs
            if pointer is None or (pointer.literal and not (mine and theirs)):
                continue
            is_same = mine is not None and theirs is not None
            if mine is not None and theirs is not None and depth < _DEEPEST:
                is_same = self._same_ref(mine, theirs, 0, depth + 1)
            width = min(pointer.size, size - offset)
            unequal[offset : offset + width] = (b"\0" if is_same else b"\1") * width
        return unequal

    def _is_end_pointer(self, old: int, new: int) -> bool:
        """A loop may run to the end of an array, whatever follows it."""
        first, second = self.old.variable_at(old - 1), self.new.variable_at(new - 1)
        if first is None or second is None or self.variables.get(first) is not second:
            return False
        if self.old.string_at(old) or self.old.variable_at(old) in self.variables:
            return False
        return old - first.address == first.size and new - second.address == second.size

    def _same_landmark(self, old: int, new: int) -> bool:
        names = self.old.memory.around.landmarks.get(old, [])
        return not set(names).isdisjoint(self.new.memory.around.landmarks.get(new, []))


def _pair_variables(olds: list[Variable], news: list[Variable]) -> dict[Variable, Variable]:
    first, second = _by_stem(olds), _by_stem(news)
    return {
        named[0]: second[name][0]
        for name, named in first.items()
        if len(named) == 1 and len(second.get(name, [])) == 1
    }


def _by_stem(variables: list[Variable]) -> dict[str, list[Variable]]:
    found: dict[str, list[Variable]] = {}
    for variable in variables:
        found.setdefault(stem(variable.name), []).append(variable)
    return found


def _own_table_size(program: Program, ref: Ref) -> int:
    """The size of a table that may be the compiler's own, as for the results of a switch."""
    address = ref.target
    area = program.memory.area_at(address)
    if area is None or not area.is_constant or ref.is_base or not _is_data(program, address):
        return 0
    if program.variable_at(address) or program.is_in_jump_table(address):
        return 0
    if area.is_code and address == area.start:  # It stands for the end of the section before.
        return 0
    size = program.extent(address)
    is_text = program.string_at(address) is not None
    return 0 if is_text or program.pointers_in(address, size) else size


def _name_of(program: Program, address: int) -> str:
    return program.describe(Ref(address))


def _is_data(program: Program, address: int) -> bool:
    area = program.memory.area_at(address)
    return area is not None and not area.is_derived and program.owners.at(address) is None


def _is_surely_address(program: Program, address: int) -> bool:
    """Whether a number is too exactly the start of something to be a coincidence."""
    function = program.owners.at(address)
    if function is not None:
        return function.address == address & ~program.reader.lifter.mode_bit
    variable = program.variable_at(address)
    if variable is not None:
        return variable.address == address and not is_thread_local(address)
    if program.memory.external_name(address) is not None:
        return True
    before = program.memory.read(address - 1, 1)
    return bool(program.string_at(address)) and not (b" " <= before <= b"~")
