"""Reads a range of ARM or Thumb code, and sets apart the literals and tables that lie in it."""

import re
from collections.abc import Callable
from functools import lru_cache

from binutils.arch import lifting
from binutils.arch.arm import switches
from binutils.arch.arm.decode import ArmDecoder
from binutils.arch.arm.modes import (
    CodeImage,
    continues_function,
    looks_like_arm,
    straddles_pages,
    veneer_at,
)
from binutils.arch.arm.switches import Table
from binutils.arch.arm.syntax import CONDITIONS
from binutils.arch.capstone_decoder import DATA
from binutils.arch.decoder import DecoderSetup
from binutils.arch.lifting import CONTROL, MARK, NEXT, NO_REFS, POOL, Op, Ref, Surroundings
from binutils.arch.regions import Regions

ARM, THUMB, UNMARKED = "arm", "thumb", ""

_MOST_READINGS = 3
_LONGEST_RUN = 256
_PAGE_BITS = 12
_SHORT_REACH = 2000
_ADDRESS = re.compile(rf"(add|sub)w?({CONDITIONS})? (\w+), pc, #(\d+)(?:, (\d+))?")
_WIDE_LOAD = re.compile(r"(ldrd|vldr|vld1|ldm)\S* (.*)")
_STRING = re.compile(rb"[\t\n\r\x1b -~]+\0")
_SPELLINGS = (("stmdb sp!,", "push"), ("ldmia sp!,", "pop"), ("addw ", "add "), ("subw ", "sub "))
_FILLERS = (b"\0\0", b"\xd4\xd4")


@lru_cache(1 << 16)
def _plain(text: bytes) -> str:
    """Without comments, and without what tells only of the encoding's length."""
    plain = " ".join(text.decode().partition("@")[0].split())
    plain = re.sub(r"^(\w+)\.[nw]\b", r"\1", plain)
    for long, short in _SPELLINGS:
        plain = plain.replace(long, short)
    return plain or "(bad)"


class CodeReader:
    """`literals` has, for each instruction that reads one, its address and size."""

    def __init__(self, around: Surroundings, image: CodeImage) -> None:
        self._around, self._image = around, image
        self._decoders = [
            ArmDecoder(DecoderSetup(around.machine, around.elf.big_endian, words, around.elf))
            for words in ((), ("force-thumb",))
        ]
        self.marks = Regions([], UNMARKED)  # By address.
        self.modes: dict[int, bool] = {}  # Whether the functions that are known here are Thumb.
        self.is_thumb_only = False
        self.veneers: dict[int, int] = {}  # Their sizes.
        self.literals: dict[int, tuple[int, int]] = {}
        self.taken: dict[int, int] = {}  # The address that each `adr` forms.
        self.thumb_ops: set[int] = set()  # Valid for those that read the pc.
        # For ARM and for Thumb, by their bytes: instructions that mean the same wherever they lie.
        self._simple: tuple[dict[bytes, str], dict[bytes, str]] = {}, {}
        self._words = {at: it.target for at, it in around.fixups.items() if it.kind == "ABS32"}
        self._helpers: dict[int, str] = {}
        self._continues: dict[int, bool] = {}
        self._leads: dict[int, int] = {}

    def is_thumb(self, address: int) -> bool:
        self.marks.enter(address)
        if self.marks.kind in (ARM, THUMB):
            return self.marks.kind == THUMB
        known = self.modes.get(address)
        if known is not None:
            return known
        return self.is_thumb_only or not looks_like_arm(self._image, address)

    def read(self, code: bytes, base: int, start: int, end: int) -> list[Op]:
        """A literal that only a later instruction loads has been read as code: then read again."""
        behind: dict[int, int] = {}
        for _ in range(_MOST_READINGS):
            reading = _Reading(self, code, base, end, dict(behind))
            reading.run(start)
            missed = reading.missed_literals(start)
            if not missed:
                break
            behind |= missed
        return reading.ops

    def decode(self, code: bytes, base: int, address: int, end: int, is_thumb: bool) -> Op:
        decoder = self._decoders[is_thumb]
        self.literals.pop(address, None)  # It may have been read in the other mode before.
        self.taken.pop(address, None)
        is_conditional = decoder.it_state != 0
        size = decoder.decode(code, address - base, end - base, address)
        if not decoder.is_instruction:
            raw = code[address - base : address - base + (size or end - address)]
            return Op(address, len(raw), f".inst {raw.hex()}", lifting.INVALID, NO_REFS)
        op = Op(address, size, _plain(decoder.text), lifting.FLOWS[decoder.flow()], NO_REFS)
        if not decoder.has_target:
            if op.flow == lifting.JUMP:
                op.flow = lifting.INDIRECT_JUMP
            elif op.text.startswith("nop"):
                op.flow = lifting.PADDING
        elif "pc" not in op.text:
            is_exchange = op.text.startswith("blx")
            op.text = f"{op.text.replace('blx', 'bl')} {MARK}"
            op.refs = [Ref(decoder.target | (is_thumb != is_exchange), CONTROL)]
        elif "[" in op.text:
            self.literals[address] = decoder.target, _loaded_size(op.text)
        if op.flow == NEXT and "pc" not in op.text and not (is_conditional or decoder.it_state):
            raw = code[address - base : address - base + size]
            if raw[:2] not in _FILLERS and not op.refs:
                self._simple[is_thumb][raw] = op.text
        if "pc, #" in op.text and (found := _ADDRESS.fullmatch(op.text)):
            value, turn = int(found[4]), int(found[5] or 0)
            distance = (value | value << 32) >> turn & 0xFFFFFFFF
            origin = address + 4 & ~3 if is_thumb else address + 8
            self.taken[address] = origin + (distance if found[1] == "add" else -distance)
        return op

    def read_simple(self, code: bytes, base: int, start: int, end: int, is_thumb: bool) -> list[Op]:
        """The short way through a run of instructions that `decode` has found to be simple."""
        known, offset, ops = self._simple[is_thumb].get, start - base, list[Op]()
        while offset + 4 <= end - base and not self._decoders[is_thumb].it_state:
            if text := known(code[offset : offset + 2]):
                size = 2
            elif text := known(code[offset : offset + 4]):
                size = 4
            else:
                break
            ops.append(Op(base + offset, size, text, NEXT, NO_REFS))
            offset += size
        return ops

    def settle_branch(self, op: Op, is_thumb: bool) -> None:
        """Give it its true target, without the Thumb bit."""
        target = op.destination
        if fixup := self._around.fixups.get(op.address):
            addend = (target & ~1) - (op.address if target & 1 else op.address & ~3)
            target = fixup.target + addend
        elif not self._around.elf.is_relocatable:
            if is_thumb and straddles_pages(op.address, op.size):
                target = self._past_erratum_stub(op, target)
            if op.size == 4:
                target = self._past_veneer(target)
        if op.flow == lifting.CALL and is_thumb and self._is_far_jump(op.address, target):
            op.text, op.flow = f"b {MARK}", lifting.JUMP
        op.refs = [Ref(target & ~1, CONTROL)]

    def _is_far_jump(self, address: int, target: int) -> bool:
        """Thumb-1 has only `bl` for going far within a function."""
        start = target & ~1
        if not target & 1 or start in self.modes or abs(start - address) < _SHORT_REACH:
            return False
        if start not in self._continues:
            self._continues[start] = continues_function(self._image, start)
        return self._continues[start]

    def _past_veneer(self, target: int) -> int:
        if target not in self._leads:
            found = veneer_at(self._image, target & ~1, target & 1 == 1)
            self._leads[target] = found[1] if found else target
            if found:
                self.veneers[target & ~1] = found[0]
        return self._leads[target]

    def _past_erratum_stub(self, op: Op, target: int) -> int:
        """The stub is one branch back to the page, or for a conditional branch three."""
        start = target & ~1
        first, *rest = self.first_ops(target, 3) or [op]
        is_conditional = first.flow == lifting.BRANCH and len(rest) == 2
        if is_conditional and rest[0].destination & ~1 != op.address + op.size:
            return target
        last = rest[1] if is_conditional else first
        pages = op.address >> _PAGE_BITS, last.destination >> _PAGE_BITS, start >> _PAGE_BITS
        if last.flow != lifting.JUMP or last.size != 4 or not pages[0] == pages[1] != pages[2]:
            return target
        if is_conditional:
            op.text, op.flow = first.text, first.flow
        self.veneers[start] = last.address + last.size - start
        return last.destination

    def first_ops(self, target: int, count: int) -> list[Op]:
        address = start = target & ~1
        code, ops = self._image.read(start, 4 * count), list[Op]()
        while len(ops) < count and address < start + len(code):
            ops.append(self.decode(code, start, address, start + len(code), target & 1 == 1))
            address += ops[-1].size
        return ops

    def table_after(self, ops: list[Op], is_thumb: bool) -> Table | None:
        op = ops[-1]
        if op.flow != lifting.CALL:
            is_plain = op.refs or op.text == "bx lr"
            return None if is_plain else switches.table_after(ops, is_thumb, self.taken)
        helper = self._helper(op) if is_thumb and op.refs else ""
        return switches.table_for_helper(helper, ops) if helper in switches.HELPERS else None

    def _helper(self, call: Op) -> str:
        fixup, target = self._around.fixups.get(call.address), call.destination
        if fixup and fixup.name.startswith(switches.HELPER_PREFIX):
            return fixup.name.removeprefix(switches.HELPER_PREFIX)
        if target not in self._helpers:
            saves_low = self._image.unit(target, 2) in (0xB402, 0xB403)
            first = self.first_ops(target | 1, 8) if saves_low else []
            self._helpers[target] = switches.helper_of([op.text for op in first])
        return self._helpers[target]

    def entries(self, table: Table, end: int, is_used: Callable[[int], bool]) -> list[int]:
        return switches.read_entries(table, self._image, self._words, end, is_used)

    def pointed_size(self, op: Op, following: Op | None) -> int:
        """The size of the literal whose address this `adr` forms; 0 if it may be something else."""
        target = self.taken[op.address]
        register = op.text.split()[1].rstrip(",")
        found = _WIDE_LOAD.fullmatch(following.text) if following else None
        if found and found[1] == "ldm" and found[2].startswith(register):
            return 4 * found[2].count(",")
        if found and re.search(rf"\[{register}\b", found[2]):
            return 16 if found[1] == "vld1" and "-" in found[2] else 8
        text = None if following or target % 4 else _STRING.match(self._image.read(target, 1024))
        return len(text[0]) if text and len(text[0]) > 2 else 0


def _loaded_size(text: str) -> int:
    if text.startswith("vldr"):
        return 8 if " d" in text else 4
    found = re.match(r"ldrs?(b|h(?!i )|d)", text)
    return {"b": 1, "h": 2, "d": 8}[found[1]] if found else 4 * text.startswith("ldr")


class _Reading:
    """One pass over a range. What control reaches from its start is code for sure."""

    def __init__(self, reader: CodeReader, code: bytes, base: int, end: int, data: dict[int, int]):
        self.ops: list[Op] = []
        self._reader, self._code, self._base, self._end = reader, code, base, end
        self._data = data  # The sizes of literals.
        self._tables: dict[int, Table] = {}
        self._sure: set[int] = set()
        self._cases: set[int] = set()  # Clang sends impossible ones to the pool at the end.
        self._labels: set[int] = set()  # What any branch leads to.
        self._loaded: set[int] = set()
        self._pointers: list[Op] = []  # Each `adr` whose use is still to come.
        self._is_thumb = False
        self._branches_from = -1  # A table of branches goes on here.

    def run(self, address: int) -> None:
        reader, marks = self._reader, self._reader.marks
        self._is_thumb = reader.is_thumb(address)
        self._sure.add(address)
        while address < self._end:
            if not marks.holds(address):
                marks.enter(address)
                if marks.kind in (ARM, THUMB):
                    self._is_thumb = marks.kind == THUMB
            if address in self._tables and self._read_table(self._tables.pop(address)):
                pass
            elif address in self._data:
                size = min(self._data[address], self._end - address)
                self.ops.append(Op(address, size, POOL, lifting.PADDING, NO_REFS))
            elif not self._read_simple(address) and not self._read_filler(address):
                self._read_instruction(address)
            address = self.ops[-1].address + self.ops[-1].size

    def missed_literals(self, start: int) -> dict[int, int]:
        literals = self._reader.literals
        loaded = [literals[op.address] for op in self.ops if op.address in literals]
        pooled = {op.address for op in self.ops if op.text == POOL}
        return {
            at: size
            for at, size in loaded
            if size and start < at < self._end and at not in pooled and at not in self._sure
        }

    def _read_simple(self, start: int) -> bool:
        """As far as nothing else is known about the bytes."""
        reader, data, ops = self._reader, self._data, self.ops
        if self._pointers or self._tables or start & 1 or reader.marks.kind == DATA:
            return False
        count, sure, literals, taken = len(ops), self._sure, reader.literals, reader.taken
        end = min(self._end, reader.marks.end, start + _LONGEST_RUN)
        for op in reader.read_simple(self._code, self._base, start, end, self._is_thumb):
            address = op.address
            if address in data or address + 2 in data or address in literals or address in taken:
                break
            ops.append(op)
            if address in sure:
                sure.add(address + op.size)
        return len(ops) > count

    def _read_filler(self, address: int) -> bool:
        """What aligns a literal or an instruction, and data that nothing is seen to load."""
        is_data = self._reader.marks.kind == DATA
        if not is_data and address in self._sure and not address & 1:
            return False
        size = 1 if address & 1 else 2 if self._is_thumb or address & 2 else 4
        size = 4 if is_data and not address % 4 and address + 2 not in self._data else size
        offset = address - self._base
        raw = self._code[offset : offset + min(size, self._end - address)]
        if address & 1 or raw[:2] == raw[-2:] in _FILLERS or (is_data and size == 2):
            self.ops.append(Op(address, len(raw), "nop", lifting.PADDING, NO_REFS))
            return True
        if is_data:
            self.ops.append(Op(address, len(raw), ".word", lifting.NEXT, NO_REFS))
        return is_data

    def _read_instruction(self, address: int) -> None:
        reader, is_thumb = self._reader, self._is_thumb
        end = address + 2 if address + 2 in self._data else self._end
        op = reader.decode(self._code, self._base, address, min(end, self._end), is_thumb)
        self.ops.append(op)
        following, is_sure = address + op.size, address in self._sure
        if is_thumb:
            reader.thumb_ops.add(address)
        else:
            reader.thumb_ops.discard(address)
        if op.refs:
            reader.settle_branch(op, is_thumb)
            self._labels.add(op.destination)
        if op.flow == lifting.JUMP and address == self._branches_from:
            op.flow, self._branches_from = lifting.CASE, following
        self._note_literals(op)
        if op.flow > lifting.NEXT and (table := reader.table_after(self.ops, is_thumb)):
            self._expect(op, table)
        if op.text == "bx pc":
            self._is_thumb, self._data[following] = False, 2
        if is_sure and op.flow < lifting.JUMP:
            self._sure.add(following)
        if is_sure and op.refs and op.flow != lifting.CALL:
            self._reach(op.destination)

    def _reach(self, target: int) -> None:
        self._sure.add(target)
        self._data.pop(target, None)

    def _note_literals(self, op: Op) -> None:
        reader = self._reader
        if op.address in reader.literals:
            self._mark(*reader.literals[op.address])
            self._loaded.add(reader.literals[op.address][0])
        for pointer in self._pointers:
            is_last = op.flow > lifting.NEXT
            if is_last and reader.taken[pointer.address] in self._loaded:
                continue  # A number, however much it looks like text.
            size = reader.pointed_size(pointer, None if is_last else op)
            if size and op.flow != lifting.INDIRECT_JUMP and pointer.address not in reader.literals:
                reader.literals[pointer.address] = reader.taken[pointer.address], size
                self._mark(reader.taken[pointer.address], size)
        if op.flow > lifting.NEXT:
            self._pointers.clear()
        elif op.address in reader.taken:
            self._pointers = [*self._pointers[-3:], op]

    def _mark(self, address: int, size: int) -> None:
        if size and (address not in self._sure or address in self._cases):
            self._data[address] = max(size, self._data.get(address, 0))

    def _expect(self, op: Op, table: Table) -> None:
        if op.flow != lifting.CALL:
            op.flow = lifting.BRANCH
        for earlier in self.ops[-8:]:
            if self._reader.taken.get(earlier.address, 0) - op.address in range(2, 9):
                earlier.text = earlier.text.partition(", pc")[0] + ", table"
        if table.size:
            self._tables[table.start] = table._replace(most_entries=switches.case_count(self.ops))
        # ARM's tables follow the branch to the default case.
        self._branches_from = op.address + op.size

    def _read_table(self, table: Table) -> bool:
        self._branches_from = -1
        targets = self._reader.entries(
            table, self._end, lambda at: at in self._data or at in self._labels
        )
        self._labels.update(targets)
        self._cases.update(targets)
        for case, target in enumerate(targets):
            address, text = table.start + case * table.size, f"case {case}: {MARK}"
            self.ops.append(Op(address, table.size, text, lifting.CASE, [Ref(target, CONTROL)]))
            if table.start in self._sure or table.start - 2 in self._sure:
                self._sure.add(target)
        return len(targets) > 0
