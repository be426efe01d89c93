"""Recovers a file's functions: from symbols, else from call frames, else from the code itself."""

from bisect import bisect_right
from itertools import pairwise

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL
from binutils.arch.plain_lift import ByteLifter
from binutils.disasm.bodies import CODE, FRAME, SYMBOL, Function, Reader
from binutils.disasm.jump_tables import JumpTables
from binutils.disasm.sweep import Evidence, Range, Sweeper
from binutils.dwarf.frames import Frames, read_frames
from binutils.elf import constants as c
from binutils.elf.symbols import Symbol

_RESERVED_SLOTS = 3
_LAZY = ("push", "jalr t1,t3")
_I386_ZEROS = "add %al,(%eax)"  # They fill up the first entry of a PLT.
_STUB_TEXTS = ("push", "jmp", "bnd jmp", "endbr", "lw t3,", "ld t3,", "jalr t1,t3", _I386_ZEROS)


def is_label(symbol: Symbol) -> bool:
    """Whether a symbol names a place for people, and not only for tools."""
    name = symbol.name
    is_real = symbol.section is not None and symbol.type not in (c.STT_SECTION, c.STT_FILE)
    return is_real and name != "" and not name.startswith(("$", ".L"))


def _preference(symbol: Symbol) -> tuple[bool, bool, bool, int, str]:
    """A cold part that is empty has the address of another function's."""
    name = symbol.name
    underscores = len(name) - len(name.lstrip("_"))
    is_empty = symbol.size == 0 and ".cold" in name
    return is_empty, symbol.version_hidden, symbol.binding == c.STB_LOCAL, underscores, name


class FunctionMap:
    """Which function holds an address."""

    def __init__(self, functions: list[Function]) -> None:
        self._owners = {start: function for function in functions for start, _ in function.parts}
        self._starts = sorted(self._owners)

    def at(self, address: int) -> Function | None:
        function = self._owners.get(address)
        if function is not None:
            return function
        index = bisect_right(self._starts, address) - 1
        function = self._owners[self._starts[index]] if index >= 0 else None
        return function if function is not None and function.holds(address) else None

    def before(self, address: int) -> Function | None:
        index = bisect_right(self._starts, address) - 1
        return self._owners[self._starts[index]] if index >= 0 else None


class Recovery:
    """`functions` is the result, in order. `derived` are ranges that the linker made up."""

    def __init__(self, reader: Reader, symbols: list[Symbol], expected: list[Range]) -> None:
        self._reader = reader
        self._memory = memory = reader.memory
        self._code = [area for area in memory.areas if area.is_code and not area.is_derived]
        self._names: dict[int, list[str]] = {}
        self._data = list(reader.starts.tables)
        self.evidence = Evidence(reader.lifter.mode_bit)
        self.tables = JumpTables(memory, reader.lifter)
        self.sweeper = Sweeper(reader, self.evidence, self.tables)
        self.derived: list[Range] = []
        self.functions: list[Function] = []
        elf = memory.elf
        self.frames = frames = Frames(elf) if elf.is_relocatable else read_frames(elf)
        self.derived += [(frames.start, frames.end), *self._scattered_got()]
        sizes = dict(expected)
        framed = [(at, size) for at, size in frames.ranges if sizes.get(at, size) == size]
        self._take_described(self._sized_symbols(symbols), framed, expected)
        self._note_entries()
        for function in self.functions:
            self._summarize(function)
        self._take_literals()
        self._take_swept()
        self._remove_glue()
        if memory.slots and not reader.stubs:
            self._remove_stubs()
        self._join_cold_parts()

    def name_functions(self, symbols: list[Symbol]) -> None:
        self._sized_symbols(symbols)
        for function in self.functions:
            function.names = self._names.get(function.address, [])

    def _scattered_got(self) -> list[Range]:
        """Without section headers, the slots of the GOT lie among the data."""
        memory, dynamic = self._memory, self._memory.elf.dynamic
        got = dynamic.get(c.DT_PLTGOT) if dynamic else None
        reserved = range(got, got + _RESERVED_SLOTS * memory.word, memory.word) if got else []
        areas = {slot: memory.area_at(slot) for slot in [*memory.slots, *reserved]}
        slots = [slot for slot, area in areas.items() if area and not area.is_derived]
        for slot in slots:
            memory.pointers.pop(slot, None)
        return [(slot, slot + memory.word) for slot in slots]

    def _is_code(self, address: int) -> bool:
        area = self._memory.area_at(address)
        return area is not None and area.is_code and not area.is_derived

    def _code_address(self, value: int) -> int:
        return value & ~self._reader.lifter.mode_bit

    def _sized_symbols(self, symbols: list[Symbol]) -> list[Range]:
        sized: list[Range] = []
        for symbol in sorted(symbols, key=_preference):
            address = self._memory.address_of(symbol)
            if symbol.type == c.STT_FUNC or symbol.type == c.STT_GNU_IFUNC:
                address = self._code_address(address)
                self.evidence.entries.add(address)
                sized.append((address, symbol.size))
            elif symbol.type == c.STT_OBJECT:
                self.evidence.anchors.add(address)
                self._data.append((address, address + symbol.size))
                continue
            else:
                self.evidence.pointed.add(address)
            names = self._names.setdefault(address, [])
            if symbol.name not in names[:8]:
                names.append(symbol.name)
        return sized

    def _take_described(self, *sources: list[Range]) -> None:
        """Of ranges that overlap the first wins, and at one address that of the first source."""
        described = [
            (at, rank, -size) for rank, ranges in enumerate(sources) for at, size in ranges
        ]
        taken = 0
        for address, rank, negated in sorted(described):
            area = self._memory.area_at(address)
            if negated and address >= taken and area is not None and self._is_code(address):
                taken = min(address - negated, area.end)
                self._add(address, taken, (SYMBOL, FRAME, CODE)[rank])

    def _add(self, start: int, end: int, origin: str) -> Function:
        self.functions.append(Function(start, end - start, origin, self._names.get(start, [])))
        return self.functions[-1]

    def _note_entries(self) -> None:
        elf, evidence = self._memory.elf, self.evidence
        entries = [] if elf.is_relocatable else [elf.header.e_entry]
        if elf.dynamic is not None:
            entries += [elf.dynamic.get(c.DT_INIT) or -1, elf.dynamic.get(c.DT_FINI) or -1]
        evidence.entries.update(
            [self._code_address(entry) for entry in entries if self._is_code(entry)]
        )
        evidence.entries.update(filter(self._is_code, self._reader.starts.certain))
        evidence.pointed.update(self._reader.starts.likely)
        for pointer in self._memory.pointers.values():
            evidence.note_use(pointer.target, 0)

    def _summarize(self, function: Function) -> None:
        self._reader.summarize(function)
        evidence = self.evidence
        evidence.entries.update(function.calls)
        if function.jumps_indirectly:
            self.tables.expect(function.refs)
        for ref in function.refs:
            if ref.size != CONTROL:
                evidence.note_use(ref.target, ref.size)

    def gaps(self, taken: list[Range]) -> list[Range]:
        """What these ranges leave of the code."""
        found: list[Range] = []
        ranges = sorted([*taken, *self.derived], reverse=True)
        for area in self._code:
            position = area.start
            while ranges and ranges[-1][0] < area.end:
                start, end = ranges.pop()
                if start > position:
                    found.append((position, start))
                position = max(position, end)
            if position < area.end:
                found.append((position, area.end))
        return found

    def _take_literals(self) -> None:
        """In assembly written by hand, a function's pool may follow the end that it declares."""
        lifter = self._reader.lifter
        ending = {it.address + it.size: it for it in self.functions}
        taken = [*self._data, *[it.parts[0] for it in self.functions]]
        for start, end in self.gaps(taken) if lifter.mode_bit else []:
            if (function := ending.get(start)) and end - start >= 4:
                pools = map(lifter.pool_end, self._reader.lift(function.parts))
                if reach := max([it for it in pools if start < it <= end], default=0):
                    function.size = reach - function.address
                    function.parts[0] = function.address, reach

    def _take_swept(self) -> None:
        gaps = self.gaps([*self._data, *[function.parts[0] for function in self.functions]])
        gaps = [gap for gap in gaps if self.sweeper.skip_padding(gap[0], gap[1]) < gap[1]]
        if not isinstance(self._reader.lifter, ByteLifter):
            self.evidence.reached.update([to for it in self.functions for to in it.jumps])
            gaps = self.sweeper.sweep(gaps, self.functions)
        for start, end in gaps:
            self._summarize(self._add(start, end, CODE))
        self.functions.sort(key=lambda function: function.address)

    def _remove_glue(self) -> None:
        lifter, read = self._reader.lifter, self._memory.read
        glue = {it for it in self.functions if it.size <= 4 and lifter.is_glue(read(it.address, 4))}
        glue.update(it for it in self.functions if it.address in lifter.veneers)
        self.derived += [(start, start + size) for start, size in lifter.veneers.items()]
        self.derived += [it.parts[0] for it in glue if it.address not in lifter.veneers]
        self.functions = [function for function in self.functions if function not in glue]

    def _remove_stubs(self) -> None:
        """Without section headers, the PLT has been taken for functions."""
        kept: list[Function] = []
        for function in self.functions:
            start, end = function.parts[0]
            if not function.names and self._is_plt(function):
                self._reader.find_stubs(start, end)
                self.derived.append((start, end))
            else:
                kept.append(function)
        self.functions = kept
        for function in kept:
            if any(ref.target in self._reader.stubs for ref in function.refs):
                self._reader.summarize(function)

    def _is_plt(self, function: Function) -> bool:
        if function.returns or function.calls or len(function.refs) * 3 < function.length:
            return False
        ops = [op for op in self._reader.lift(function.parts) if op.flow > lifting.PADDING]
        is_linkage = function.jumps_indirectly or any(op.text.startswith(_LAZY) for op in ops)
        return is_linkage and all(op.text.startswith(_STUB_TEXTS) for op in ops)

    def _join_cold_parts(self) -> None:
        """Read the jump tables too: they lead into cold parts, and cold parts use them."""
        owners = FunctionMap(self.functions)
        used = self.evidence.entries | self.evidence.anchors
        orphans = {
            function
            for function in self.functions
            if ".cold" in (function.name or "") or not (function.names or function.address in used)
        }
        for function in self.functions:
            self._read_tables(function, owners, orphans)
        parents = self._parents(owners, orphans)
        for part, parent in parents.items():
            parent.parts += part.parts
            parent.refs += part.refs
            parent.jumps_indirectly = parent.jumps_indirectly or part.jumps_indirectly
        for parent in set(parents.values()):
            self._read_tables(parent, owners, set())
            self._reader.summarize(parent)
        self.functions = [function for function in self.functions if function not in parents]

    def _read_tables(self, function: Function, owners: FunctionMap, orphans: set[Function]) -> None:
        boundaries: set[int] = set()

        def is_case(target: int) -> bool:
            if not function.holds(target):
                return target == function.address + function.size or owners.at(target) in orphans
            if not boundaries:
                boundaries.update([op.address for op in self._reader.lift(function.parts)])
            return target != function.address and target in boundaries

        if not function.jumps_indirectly:
            return
        count = len(function.tables)
        for ref in function.refs:
            is_read = ref.target in function.tables
            cases = [] if is_read else self.tables.read(ref, is_case, function)
            if any(map(function.holds, cases)):
                function.tables[ref.target] = cases
        if len(function.tables) > count:
            self._reader.summarize(function)

    def _parents(self, owners: FunctionMap, orphans: set[Function]) -> dict[Function, Function]:
        entered: dict[Function, dict[Function, int]] = {}
        for function in self.functions:
            for target in function.jumps:
                part = owners.at(target)
                if part is not None and part in orphans and part is not function:
                    entered.setdefault(part, {})[function] = target
        by_name = {function.name: function for function in self.functions}
        following = dict(pairwise(self.functions))
        framed_before = {later[0]: earlier[0] for earlier, later in pairwise(self.frames.ranges)}
        parents: dict[Function, Function] = {}
        for part in [function for function in self.functions if function in orphans]:
            neighbours = [owners.before(part.address - 1), following.get(part)]
            is_among_cold = any(
                it is None or it in orphans or it.origin == CODE for it in neighbours
            )
            sources = entered.get(part, {})
            # Jumps to empty cold parts land here too. Its frame follows that of its own function.
            own = {
                it: to
                for it, to in sources.items()
                if it.address == framed_before.get(part.address)
            }
            parent = _parent(part, own or sources, owners, is_among_cold)
            if part.name:
                parent = parent or by_name.get(part.name.partition(".cold")[0])
            if parent is not None and parent is not part:
                parents[part] = parent
        return {part: parent for part, parent in parents.items() if parent not in parents}


def _parent(
    part: Function, sources: dict[Function, int], owners: FunctionMap, is_among_cold: bool
) -> Function | None:
    """A cold part lies before the one function that enters it, and is no mere tail call."""
    resumed = [(owners.at(target), target) for target in part.jumps]
    back = [function for function, target in resumed if function and function.address != target]
    parent = next(iter(sources)) if len(sources) == 1 else back[0] if back else None
    if part.name or parent is None:
        return parent
    if parent.address < part.address or part.origin != FRAME:
        return None
    if is_among_cold and part.address in parent.branches:
        return parent
    is_tail_call = parent not in back and sources[parent] == part.address and part.leaves
    return None if is_tail_call else parent
