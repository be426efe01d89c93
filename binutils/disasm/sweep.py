"""Finds the functions in code that neither symbols nor call frames describe.

A function runs from its entry to the first place where control leaves and no branch reaches
further, and the next one begins there. What is called is code for certain. Anything else must
look like code, since firmware keeps its constants in the same section.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, Op
from binutils.disasm.bodies import Reader
from binutils.disasm.jump_tables import JumpTables

_FIRST_WINDOW = 256
_LOOK_BEYOND = 512  # How far past a jump's target to seek the branch that closes its loop.
_MOST_PASSES = 4
_RELEASES_STACK = re.compile(r"add sp,sp,\d|pop |leave|add \$\w+,%[er]sp|ldp x29|add sp, sp")
_LOOKS_LIKE_TEXT = re.compile(rb"[\t\n\r -~]{4,}\0|[\t\n\r -~]{24}")

Range = tuple[int, int]


class Evidence:
    """What refers to which addresses."""

    def __init__(self) -> None:
        self.entries: set[int] = set()  # Called, or named by a symbol or a header.
        self.pointed: set[int] = set()  # Their address is taken, or a function jumps there.
        self.loaded: set[int] = set()  # Read or written, so data.
        self.anchors: set[int] = set()  # All that is used as data may be.

    def note(self, ops: Iterable[Op], start: int, end: int) -> None:
        for op in ops:
            for ref in op.refs:
                if ref.size != CONTROL:
                    self.anchors.add(ref.target)
                    (self.loaded if ref.size else self.pointed).add(ref.target)
                elif not start <= ref.target < end:
                    (self.entries if op.flow == lifting.CALL else self.pointed).add(ref.target)


class Sweeper:
    def __init__(self, reader: Reader, evidence: Evidence, tables: JumpTables) -> None:
        self._reader = reader
        self._memory = reader.memory
        self._evidence = evidence
        self._tables = tables
        self._padding: dict[bytes, int] = {}
        self._traced: dict[Range, int] = {}
        self._starts: set[int] = set()
        self._entries: list[int] = []
        self._candidates: list[int] = []
        # Each byte may be decoded so often; only a file made to hurt gets near it.
        self._budget = 64 * self._memory.elf.image.size

    def sweep(self, gaps: list[Range], known: Iterable[int]) -> list[Range]:
        """Each pass learns of calls and tables, which may correct the one before."""
        evidence = self._evidence
        self._starts = set(known)
        found: list[Range] = []
        for _ in range(_MOST_PASSES):
            self._entries = sorted(evidence.entries | self._starts)
            self._candidates = sorted(evidence.entries | evidence.pointed)
            starts = set(self._starts)
            before, found = found, [part for gap in gaps for part in self._sweep_gap(*gap)]
            self._starts = starts
            if found == before:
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

    def _padding_size(self, start: int, raw: bytes) -> int:
        zeros = len(raw) - len(raw.lstrip(b"\0"))
        if zeros == len(raw) or zeros >= self._reader.lifter.alignment:
            return zeros if zeros == len(raw) else zeros - zeros % self._reader.lifter.alignment
        ops = self._reader.lift([(start, start + len(raw))])
        for op in ops:
            skips_rest = op is ops[0] and len(ops) > 1 and op.destination == start + len(raw)
            if skips_rest and op.flow == lifting.JUMP and ops[-1].flow == lifting.PADDING:
                continue
            if op.flow != lifting.PADDING and op.text != "int3":
                return 0 if op.address > start and ops[0].refs else op.address - start
        return len(raw)

    def _sweep_gap(self, position: int, end: int) -> Iterable[Range]:
        while (position := self.skip_padding(position, end)) < end and self._budget > 0:
            stop = self._function_end(position, _next(self._entries, position, end))
            if stop:
                self._starts.add(position)
                yield position, stop
            position = stop or _next(self._candidates, position, end)

    def _function_end(self, start: int, limit: int) -> int:
        """0 if no function starts here."""
        if (start, limit) in self._traced:
            return self._traced[start, limit]
        is_certain = start in self._evidence.entries
        if start % self._reader.lifter.alignment or (not is_certain and self._is_data(start)):
            return 0
        window = _FIRST_WINDOW
        while True:
            reach = min(limit, start + window)
            self._budget -= reach - start
            ops = self._trace(self._reader.lift([(start, reach)]), reach, limit)
            if ops is not None:
                break
            window *= 4
        end = ops[-1].address + ops[-1].size if ops else 0
        if not ops or not (is_certain or self._is_plausible(ops, start, end)):
            return 0
        self._evidence.note(ops, start, end)
        # A table may seem longer than it is until the one after it has been found.
        if all(op.flow != lifting.INDIRECT_JUMP for op in ops):
            self._traced[start, limit] = end
        return end

    def _is_data(self, address: int) -> bool:
        memory = self._memory
        if address in self._evidence.loaded or address in self._tables.sizes:
            return True
        return _LOOKS_LIKE_TEXT.match(memory.read(address, 24)) is not None

    def _trace(self, ops: list[Op], reach: int, limit: int) -> list[Op] | None:
        """The function that these instructions begin with; None if it may go beyond `reach`."""
        start = furthest = ops[0].address
        jumps: set[int] = set()  # Forward, and perhaps to other functions.
        unread = 0
        for index, op in enumerate(ops):
            following = op.address + op.size
            if reach < limit and following + 16 > reach:
                return None
            if op.flow == lifting.INVALID:
                return ops[:index]
            if op.flow == lifting.BRANCH and op.destination < limit:
                furthest = max(furthest, op.destination)
            elif op.flow == lifting.INDIRECT_JUMP and not _is_tail(ops, index):
                furthest = max([furthest, *self._cases(ops[unread : index + 1], start, limit)])
                unread = index
            elif op.flow == lifting.JUMP and op.destination < limit and not _is_tail(ops, index):
                jumps.add(op.destination)
            if furthest >= following:
                continue
            if op.flow == lifting.CALL and following in self._evidence.pointed:
                if following not in jumps and op.destination != following:
                    return ops[: index + 1]  # The callee does not return.
            elif op.flow >= lifting.JUMP:
                jumps = {target for target in jumps if target >= following}
                if jumps and reach < limit and min(jumps) + _LOOK_BEYOND > reach:
                    return None
                resumes = self._resumption(ops, index, jumps)
                if not resumes:
                    return ops[: index + 1]
                furthest = resumes
        return ops

    def _resumption(self, ops: list[Op], index: int, jumps: set[int]) -> int:
        """Where a jump of this function leads, if that shows the code after `index` to be its own."""
        if not jumps:
            return 0
        rest = ops[index + 1 :]
        following = next((op.address for op in rest if op.flow != lifting.PADDING), 0)
        target = min(jumps)
        if target <= following:
            return target
        for position, op in enumerate(rest, index + 1):
            is_back = op.address >= target and following <= op.destination < target
            if (
                is_back
                and op.flow in (lifting.BRANCH, lifting.JUMP)
                and not _is_tail(ops, position)
            ):
                return target
        return 0

    def _cases(self, ops: list[Op], start: int, limit: int) -> list[int]:
        refs = {ref.target: ref for op in ops for ref in op.refs if ref.size != CONTROL}
        self._evidence.anchors.update(refs)
        self._budget -= len(ops)
        tables = [self._tables.read(ref, lambda to: start < to < limit) for ref in refs.values()]
        return [case for table in tables for case in table]

    def _is_plausible(self, ops: list[Op], start: int, end: int) -> bool:
        last = ops[-1]
        if last.flow < lifting.JUMP and last.flow != lifting.CALL:
            return False
        boundaries = {op.address for op in ops}
        is_among_code = self._entries[-1] > start if self._entries else False
        returns = any(op.flow == lifting.RETURN for op in ops)
        for op in ops:
            target = op.destination
            if target < 0 or target in boundaries or self._is_entry(target):
                continue
            area = self._memory.area_at(target)
            if start <= target < end or area is None or not area.is_code:
                return False
            if op.flow == lifting.BRANCH or not (returns or (is_among_code and target > start)):
                return False
        return returns or len(ops) > 1 or last.flow == lifting.JUMP

    def _is_entry(self, address: int) -> bool:
        if address in self._starts or address in self._evidence.entries:
            return True
        return address in self._reader.stubs or self._memory.external_name(address) is not None


def _next(ordered: list[int], position: int, end: int) -> int:
    index = bisect_right(ordered, position)
    return min(ordered[index], end) if index < len(ordered) else end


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
