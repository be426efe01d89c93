"""Finds the functions in code that neither symbols nor call frames describe.

A function runs from its entry to the first place where control leaves and no branch reaches
further, and the next one begins there. What is called is code for certain. Anything else must
look like code, since firmware keeps its constants in the same section.
"""

import re
from bisect import bisect_right, insort
from collections.abc import Iterable
from itertools import takewhile

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, POOL, Op
from binutils.disasm.bodies import Function, Reader
from binutils.disasm.jump_tables import JumpTables

_FIRST_WINDOW = 256
_MARGIN = 24  # What must be seen of the code after a function.
_LOOK_BEYOND = 512  # How far past a jump's target to seek the branch that closes its loop.
_LONGEST_ALIGNMENT = 64
_LONGEST_INSTRUCTION = 16
_LONGEST_CHANCE_TEXT = 16
_POOL_REACH = 4200
_MOST_PASSES = 32
_NEVER_RETURN = ("abort", "exit", "_exit", "__assert_fail", "__stack_chk_fail", "_Unwind_Resume")
_RELEASES_STACK = re.compile(r"add sp,sp,\d|pop |leave|add \$\w+,%[er]sp|ldp x29|add sp, [s#]")
_TAKES_STACK = re.compile(r"add sp,sp,-|call t0,|push %|sub \$\w+,%[er]sp|endbr|stp x29|push {")
_THUMB_PROLOGUE = re.compile(rb"(?:..)+?(?=.\xb5|\x2d\xe9)", re.DOTALL)  # A `push` with lr.
_LOOKS_LIKE_TEXT = re.compile(rb"[\t\n\r -~]{4,}\0|[\t\n\r -~]{24}")

Range = tuple[int, int]


class Evidence:
    """What refers to which addresses."""

    def __init__(self, mode_bit: int) -> None:
        self._mode_bit = mode_bit
        self.entries: set[int] = set()  # Called, or named by a symbol or a header.
        self.reached: set[int] = set()  # Jumped to by another function, so code.
        self.pointed: set[int] = set()  # Their address is taken.
        self.loaded: set[int] = set()  # Read or written, so data.
        self.anchors: set[int] = set()  # All that is used as data may be.

    def is_code(self, address: int) -> bool:
        return address in self.entries or address in self.reached

    def is_used(self, address: int) -> bool:
        return self.is_code(address) or address in self.pointed

    def note_use(self, address: int, size: int) -> None:
        self.anchors.add(address)
        if size:
            self.loaded.add(address)
        else:
            self.pointed.add(address & ~self._mode_bit)

    def note(self, ops: Iterable[Op], start: int, end: int) -> None:
        for op in ops:
            for ref in op.refs:
                if ref.size != CONTROL:
                    self.note_use(ref.target, ref.size)
                elif not start <= ref.target < end:
                    (self.entries if op.flow == lifting.CALL else self.reached).add(ref.target)


class Sweeper:
    def __init__(self, reader: Reader, evidence: Evidence, tables: JumpTables) -> None:
        self._reader = reader
        self._memory = reader.memory
        self._evidence = evidence
        self._tables = tables
        self._padding: dict[bytes, int] = {}
        # By start: the end, the calls, and how many of those were known to end it.
        self._traced: dict[int, tuple[int, list[Op], int]] = {}
        self._starts: set[int] = set()
        self._endless: set[int] = set()  # The functions that never return.
        self._returning: set[int] = set()
        self._entries: list[int] = []
        self._candidates: list[int] = []
        # Each byte may be decoded so often; only a file made to hurt gets near it.
        self._budget = 64 * self._memory.elf.image.size

    def sweep(self, gaps: list[Range], described: list[Function]) -> list[Range]:
        """Each pass learns of calls and tables, which may correct the one before."""
        evidence = self._evidence
        found: list[Range] = []
        known = [function.parts[0] for function in described]
        self._endless.update(it.address for it in described if it.calls and not it.leaves)
        self._endless.update(self._memory.external(name) for name in _NEVER_RETURN)
        ends = {end for _, end in known}.union(area.start for area in self._memory.areas)
        for _ in range(_MOST_PASSES):
            self._starts = {start for start, _ in known}
            self._entries = sorted(evidence.entries | self._starts)
            self._starts.update(start for start, _ in found)
            self._candidates = sorted(evidence.entries | evidence.reached | evidence.pointed)
            before, endless = found, len(self._endless)
            found = [it for start, end in gaps for it in self._sweep_gap(start, end, start in ends)]
            if found == before and len(self._endless) == endless:
                break
        return found

    def skip_padding(self, start: int, end: int) -> int:
        while start < end:
            raw = self._memory.read(start, min(end - start, _FIRST_WINDOW))
            if raw not in self._padding:
                self._padding[raw] = self._padding_size(start, raw)
            if not self._padding[raw]:
                break
            start += self._padding[raw]
        return start

    def without_padding(self, start: int, end: int, anchor: int) -> Range:
        """The data in a gap between functions. `anchor` is the first address in use."""
        first = self.skip_padding(start, end)
        if first >= end:
            return start, start
        last = range(max(first + 1, end - _LONGEST_ALIGNMENT), end if end in self._starts else 0)
        stop = next((at for at in last if self.skip_padding(at, end) >= end), end)
        return min(first, anchor), stop

    def _padding_size(self, start: int, raw: bytes) -> int:
        zeros = len(raw) - len(raw.lstrip(b"\0"))
        alignment = self._reader.lifter.alignment_at(start + zeros) if zeros else 1
        whole = zeros if zeros == len(raw) else zeros - (start + zeros) % alignment
        if whole > 0:
            return whole
        first = self._reader.lift([(start, start + min(len(raw), _LONGEST_INSTRUCTION))])
        if first and first[0].flow in (lifting.NEXT, lifting.JOINED) and first[0].text != "int3":
            return 0
        code = next((op for op in first if op.flow != lifting.PADDING), None)
        if code and code.flow == lifting.NEXT and code.text != "int3" and not first[0].refs:
            return code.address - start
        ops = self._reader.lift([(start, start + len(raw))])
        for op in ops:
            skips_rest = op is ops[0] and len(ops) > 1 and op.destination == start + len(raw)
            if skips_rest and op.flow == lifting.JUMP and ops[-1].flow == lifting.PADDING:
                continue
            if op.text == POOL or (op.flow != lifting.PADDING and op.text != "int3"):
                return 0 if op.address > start and ops[0].refs else op.address - start
        return len(raw)

    def _next_code(self, position: int, end: int) -> int:
        """AArch64's `_init` and `_fini` open their sections with a `nop`."""
        area = self._memory.area_at(position) if position in self._evidence.entries else None
        return position if area and area.start == position else self.skip_padding(position, end)

    def _sweep_gap(self, position: int, end: int, follows_code: bool) -> Iterable[Range]:
        while (position := self._next_code(position, end)) < end and self._budget > 0:
            if position in self._reader.lifter.veneers:
                position += self._reader.lifter.veneers[position]
                continue
            stop = self._function_end(position, _next(self._entries, position, end), follows_code)
            if stop:
                self._starts.add(position)
                yield position, stop
            position, follows_code = stop or _next(self._candidates, position, end), stop != 0

    def _function_end(self, start: int, limit: int, follows_code: bool) -> int:
        """0 if no function starts here."""
        end, calls, final = self._traced.get(start, (0, [], 0))
        if 0 < end <= limit and final == self._count_final(calls):
            return end
        is_certain = self._evidence.is_code(start)
        if start % self._reader.lifter.alignment or (
            not is_certain and self._is_data(start, follows_code)
        ):
            return 0
        ops = self._instructions(start, limit)
        end = ops[-1].address + ops[-1].size if ops else 0
        if not ops or not (is_certain or self._is_plausible(ops, end, follows_code)):
            return 0
        pools = [self._reader.lifter.pool_end(op) for op in ops]
        end = max([end, *[pool_end for pool_end in pools if pool_end <= limit]])
        for entry in {op.destination for op in ops if op.flow == lifting.CALL}:
            if entry >= end and entry not in self._evidence.entries:
                insort(self._entries, entry)
        self._evidence.note(ops, start, end)
        runs_on = ops[-1].flow < lifting.JUMP and ops[-1].flow != lifting.CALL
        if is_certain and not runs_on and not any(self._may_return(it, start, end) for it in ops):
            self._endless.add(start)
        if any(op.flow == lifting.RETURN for op in ops):
            self._returning.add(start)
        # A table may seem longer than it is until the one after it has been found.
        if not any(ref.target in self._tables.sizes for op in ops for ref in op.refs):
            calls = [op for op in ops if op.flow == lifting.CALL]
            self._traced[start] = end, calls, self._count_final(calls)
        return end

    def _instructions(self, start: int, limit: int) -> list[Op]:
        window, ops = self._first_window(start, limit), None
        while ops is None:
            reach = limit if limit - start <= window + _FIRST_WINDOW else start + window
            self._budget -= reach - start
            lifted = self._reader.lifter.as_executed(self._reader.lift([(start, reach)]))
            ops = self._trace(lifted, reach, limit)
            window = max(4 * window, _FIRST_WINDOW)
        while ops and ops[-1].flow == lifting.PADDING:
            ops.pop()
        return ops

    def _first_window(self, start: int, limit: int) -> int:
        """How much to lift. Too little costs a second try, and does not change the result."""
        if not self._reader.lifter.mode_bit:
            return _FIRST_WINDOW
        code = self._memory.read(start, min(limit - start, 2 * _POOL_REACH))
        found = _THUMB_PROLOGUE.match(code, 16)
        return (found.end() if found else _FIRST_WINDOW) + _MARGIN

    def _count_final(self, calls: list[Op]) -> int:
        return sum(
            op.destination in self._endless or self._starts_after(op, op.address + op.size)
            for op in calls
        )

    def _starts_after(self, call: Op, address: int) -> bool:
        """A number may look like a pointer, so it counts only if the callee may never return."""
        if address in self._evidence.pointed and call.destination not in self._returning:
            return True
        return self._evidence.is_code(address)

    def _may_return(self, op: Op, start: int, end: int) -> bool:
        if op.flow in (lifting.JUMP, lifting.BRANCH):
            return not start <= op.destination < end and op.destination not in self._endless
        return op.flow in (lifting.RETURN, lifting.INDIRECT_JUMP, lifting.STOP)

    def _ends_function(self, ops: list[Op], index: int) -> bool:
        """Whether this call, after which no branch leads, does not return."""
        call = ops[index]
        if _TAKES_STACK.match(call.text):  # RISC-V's millicode, which saves registers.
            return False
        if any(op.text == POOL for op in takewhile(_is_padding, ops[index + 1 : index + 4])):
            return True
        rest = [op for op in ops[index + 1 : index + 16] if op.flow != lifting.PADDING]
        if rest and rest[0].flow == lifting.CASE:
            return False
        if rest and self._starts_after(call, rest[0].address):
            return call.destination != rest[0].address
        if rest and rest[0].address in self._evidence.pointed and _TAKES_STACK.match(rest[0].text):
            return True
        if self._reader.stubs.get(call.destination, call.destination) not in self._endless:
            return False
        # A compiler that did not know has left the epilogue in.
        for op in rest:
            if op.flow >= lifting.JUMP or _TAKES_STACK.match(op.text):
                break
            if _RELEASES_STACK.match(op.text):
                return False
        return True

    def _is_data(self, address: int, follows_code: bool) -> bool:
        if address in self._evidence.loaded or address in self._tables.sizes:
            return True
        text = _LOOKS_LIKE_TEXT.match(self._memory.read(address, 24))
        is_expected = follows_code and self._is_among_code(address)
        return text is not None and not (is_expected and len(text[0]) < _LONGEST_CHANCE_TEXT)

    def _is_among_code(self, address: int) -> bool:
        area = self._memory.area_at(address)
        return area is not None and _next(self._entries, address, area.end) < area.end

    def _trace(self, ops: list[Op], reach: int, limit: int) -> list[Op] | None:
        """The function that these instructions begin with; None if it may go beyond `reach`."""
        start = furthest = ops[0].address
        jumps: set[int] = set()  # Forward, and perhaps to other functions.
        unread = pool_end = 0
        for index, op in enumerate(ops):
            following = op.address + op.size
            if reach < limit and following + 16 > reach:
                return None
            if op.flow == lifting.INVALID:
                # It may be a literal that only code beyond `reach` loads.
                is_passed = pool_end and furthest > following
                return (
                    None
                    if is_passed and reach < min(limit, following + _POOL_REACH)
                    else ops[:index]
                )
            if op.flow in (lifting.BRANCH, lifting.CASE) and op.destination < limit:
                furthest = max(furthest, op.destination)
            elif op.flow == lifting.INDIRECT_JUMP and not _is_tail(ops, index):
                furthest = max([furthest, *self._cases(ops[unread : index + 1], start, limit)])
                unread = index
            elif op.flow == lifting.JUMP and op.destination < limit and not _is_tail(ops, index):
                jumps.add(op.destination)
            if (literal_end := self._reader.lifter.pool_end(op)) <= limit:
                pool_end = max(pool_end, literal_end)
            if furthest >= following:
                continue
            if op.flow >= lifting.JUMP or (
                op.flow == lifting.CALL and self._ends_function(ops, index)
            ):
                if pool_end > following and reach < limit and pool_end + 16 > reach:
                    return None
                if pool_end > following and _has_code_before(ops, index, pool_end):
                    continue
                jumps = {target for target in jumps if target >= following}
                if jumps and reach < limit and min(jumps) + _LOOK_BEYOND > reach:
                    return None
                resumes = self._resumption(ops, index, jumps)
                if not resumes:
                    return ops[: index + 1]
                furthest = resumes
        return ops

    def _resumption(self, ops: list[Op], index: int, jumps: set[int]) -> int:
        """The target of one of `jumps`, if it shows that the function goes on after `index`."""
        rest = range(index + 1, len(ops) if jumps else 0)
        following = next((ops[i] for i in rest if ops[i].flow != lifting.PADDING), None)
        if following is None:
            return 0
        target = min(jumps)
        if target <= following.address:
            return (
                0
                if _TAKES_STACK.match(following.text) and following.text[:6] != "push %"
                else target
            )
        self._budget -= len(rest)
        for position in rest:
            op = ops[position]
            is_back = op.address >= target and following.address <= op.destination < target
            if is_back and op.flow != lifting.CALL and not _is_tail(ops, position):
                return target
        return 0

    def _cases(self, ops: list[Op], start: int, limit: int) -> list[int]:
        refs = {ref.target: ref for op in ops for ref in op.refs if ref.size != CONTROL}
        self._tables.expect(refs.values())
        self._budget -= len(ops)
        tables = [self._tables.read(ref, lambda to: start < to < limit) for ref in refs.values()]
        return [case for table in tables for case in table]

    def _is_plausible(self, ops: list[Op], end: int, follows_code: bool) -> bool:
        """Most bytes decode as something, so this asks for what chance seldom brings about."""
        start, last = ops[0].address, ops[-1]
        boundaries = {op.address for op in ops}
        leaving = [op for op in ops if op.destination >= 0 and op.destination not in boundaries]
        unknown = [op for op in leaving if not self._is_entry(op.destination)]
        is_among_code = self._is_among_code(start)
        runs_on = last.flow < lifting.JUMP and last.flow != lifting.CALL
        if runs_on and not (
            follows_code and self._is_entry(self.skip_padding(end, end + _LONGEST_ALIGNMENT))
        ):
            return False
        for op in unknown:
            area = self._memory.area_at(op.destination)
            is_code = area is not None and area.is_code and not start <= op.destination < end
            if not is_code or (op.flow == lifting.BRANCH and not (is_among_code and follows_code)):
                return False
        has_frame = any(_TAKES_STACK.match(op.text) for op in ops[:8])
        signs = has_frame + (len(unknown) < len(leaving)) + (last.flow == lifting.RETURN)
        if not follows_code:
            return signs >= 2
        return is_among_code or signs > 0 or (not unknown and len(ops) > 1)

    def _is_entry(self, address: int) -> bool:
        if address in self._starts or self._evidence.is_code(address):
            return True
        return address in self._reader.stubs or self._memory.external_name(address) is not None


def _is_padding(op: Op) -> bool:
    return op.flow == lifting.PADDING


def _next(ordered: list[int], position: int, end: int) -> int:
    index = bisect_right(ordered, position)
    return min(ordered[index], end) if index < len(ordered) else end


def _has_code_before(ops: list[Op], index: int, end: int) -> bool:
    """Whether more than padding and literals lies between an instruction and an address."""
    for position in range(index + 1, len(ops)):
        if not _is_padding(ops[position]):
            return ops[position].address < end
    return False


def _is_tail(ops: list[Op], index: int) -> bool:
    """Whether this is a jump that follows the release of the stack frame."""
    if ops[index].flow < lifting.JUMP:
        return False
    for op in reversed(ops[max(0, index - 6) : index]):
        if op.flow > lifting.NEXT:
            break
        if _RELEASES_STACK.match(op.text):
            return True
    return False
