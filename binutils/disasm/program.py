"""A file's functions and data, and what any address in it stands for."""

# Compiled by mypyc.

import re
from bisect import bisect_left, bisect_right
from typing import Final, final

from binutils.arch.lifting import CONTROL, THREAD_BASE, Ref, is_thread_local
from binutils.disasm.bodies import Body, Function, Reader
from binutils.disasm.functions import FunctionMap, Recovery, is_label
from binutils.disasm.lifters import make_reader
from binutils.disasm.memory import Memory
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.text import decode

TEXT: Final = rb"(?:[\a\b\t\n\v\f\r\x1b -~]|[\xc2-\xf4][\x80-\xbf]{1,3})"
_SURE_LENGTH: Final = 4
_MOST_HINTS: Final = 4
_SHOWN_LENGTH: Final = 60
# What compilers call the tables and strings that they make for one function.
_LITERAL_NAMES: Final = ("CSWTCH.", "__func__.", "__FUNCTION__.", "__PRETTY_FUNCTION__.", "C.")
_ESCAPES: Final = {ord("\n"): "\\n", ord("\t"): "\\t", ord('"'): '\\"', ord("\\"): "\\\\"}


@final
class Variable:
    def __init__(self, name: str, address: int, size: int) -> None:
        self.name = name
        self.address = address
        self.size = size


def quoted(raw: bytes) -> str:
    text = decode(raw[:_SHOWN_LENGTH]).translate(_ESCAPES)
    return f'"{text}"' + ("..." if len(raw) > _SHOWN_LENGTH else "")


@final
class Program:
    """`machine` is as `-m` spells it. With an unknown one, code is taken as plain bytes.

    `expected` are the addresses and sizes of functions that the caller knows to be there.
    With `as_if_stripped`, `.symtab` gives functions their names but not their bounds.
    """

    def __init__(
        self,
        elf: ElfFile,
        machine: str,
        expected: list[tuple[int, int]] | None = None,
        as_if_stripped: bool = False,
    ) -> None:
        self.elf = elf
        self.memory = memory = Memory(elf, machine)
        self.reader: Reader = make_reader(memory)
        symbols = [symbol for symbol in elf.symbols + elf.dynamic_symbols if is_label(symbol)]
        used = [it for it in elf.dynamic_symbols if is_label(it)] if as_if_stripped else symbols
        self.recovery = recovery = Recovery(self.reader, used, expected or [])
        if as_if_stripped:
            recovery.name_functions(symbols)
        self.functions = recovery.functions
        self.owners = FunctionMap(self.functions)
        self.tables = {
            address: recovery.tables.sizes[address]
            for function in self.functions
            for address in function.tables
        }
        self._table_starts = sorted(self.tables)
        self.gaps = recovery.gaps([part for it in self.functions for part in it.parts])
        # Of the symbols at one address the last wins: a variable over a marker without a size.
        variables = {
            memory.address_of(symbol): Variable(symbol.name, memory.address_of(symbol), symbol.size)
            for symbol in sorted(symbols, key=lambda it: (it.size == 0, it.name), reverse=True)
            if symbol.type in (c.STT_OBJECT, c.STT_TLS)
            and not symbol.name.startswith(_LITERAL_NAMES)
        }
        self.variables = [variables[address] for address in sorted(variables)]
        self._variable_starts = sorted(variables)
        self._find_pointers_among_code()
        self.anchors = self._find_anchors()
        self._pointer_places = sorted(memory.pointers)
        self._strings: dict[int, bytes | None] = {}
        self._match_string = re.compile(TEXT + rb"*+(?=\0)").match
        self._match_more = re.compile(rb"\0*+(?:\Z|" + TEXT + rb"{3})").match

    def _find_pointers_among_code(self) -> None:
        memory = self.memory
        for start, end in self.gaps if memory.around.is_fixed else []:
            area = memory.area_at(start)
            if area is not None and self.recovery.sweeper.skip_padding(start, end) < end:
                memory.guess_pointers_in(area, start, end)
        for table, size in self.tables.items():
            for address in range(table, table + size, 4):
                memory.pointers.pop(address, None)

    def _find_anchors(self) -> list[int]:
        """Where the pieces of data begin: wherever something points."""
        found = {ref.target for it in self.functions for ref in it.refs if ref.size != CONTROL}
        found.update([pointer.target for pointer in self.memory.pointers.values()])
        found.update(self._variable_starts, self.tables, [area.start for area in self.memory.areas])
        word = self.memory.word
        pointers = {at for at, it in self.memory.pointers.items() if it.size == word}
        # Nothing begins inside a pointer or a function.
        found = {at for at in found if not (at % word and at - at % word in pointers)}
        return sorted([address for address in found if self.owners.at(address) is None])

    def extent(self, address: int) -> int:
        """The bytes from here up to the next anchor."""
        area = self.memory.area_at(address)
        if area is None:
            return 0
        index = bisect_right(self.anchors, address)
        return (
            min(self.anchors[index] if index < len(self.anchors) else area.end, area.end) - address
        )

    def data_among_code(self) -> list[tuple[int, int]]:
        """What lies between the functions and is no padding."""
        found: list[tuple[int, int]] = []
        for start, end in self.gaps:
            index = bisect_left(self.anchors, start)
            anchor = self.anchors[index] if index < len(self.anchors) else end
            first, last = self.recovery.sweeper.without_padding(start, end, anchor)
            if first < last:
                found.append((first, last))
        return found

    def pointers_in(self, start: int, size: int) -> list[int]:
        places = self._pointer_places
        return places[bisect_left(places, start) : bisect_left(places, start + size)]

    def is_in_jump_table(self, address: int) -> bool:
        index = bisect_right(self._table_starts, address) - 1
        start = self._table_starts[index] if index >= 0 else 0
        return index >= 0 and address < start + self.tables[start]

    def variable_at(self, address: int) -> Variable | None:
        index = bisect_right(self._variable_starts, address) - 1
        if index < 0:
            return None
        variable = self.variables[index]
        return variable if address - variable.address < max(1, variable.size) else None

    def string_at(self, address: int) -> bytes | None:
        """The constant C string here, which may be empty; None if this looks like other data."""
        if address not in self._strings:
            self._strings[address] = self._read_string(address)
        return self._strings[address]

    def _read_string(self, address: int) -> bytes | None:
        area = self.memory.area_at(address)
        if area is None or not area.is_constant or area.is_derived:
            return None
        if address in self.memory.pointers or self.is_in_jump_table(address):
            return None
        if area.is_code and self.owners.at(address):
            return None
        start = address - area.start
        found = self._match_string(area.data, start)
        if found is None:
            return None
        text: bytes = found.group()
        if len(text) >= _SURE_LENGTH:
            return text
        # A small number reads as a short string too, but more numbers follow it.
        extent = max(self.extent(address), len(text) + 1)
        if self.pointers_in(address, extent) or self.variable_at(address):
            return None
        return text if self._match_more(area.data, found.end(), start + extent) else None

    def shown_address(self, address: int) -> int:
        area = self.memory.area_at(address)
        return address if area is None else address - area.shown

    def label(self, function: Function) -> str:
        return function.name or f"sub_{self.shown_address(function.address):x}"

    def describe(self, ref: Ref) -> str:
        """What a reference points at, in words for a listing."""
        address = ref.target
        external = self.memory.external_name(address)
        if external is not None:
            return external
        if is_thread_local(address) and (ref.is_base or self.memory.area_at(address) is None):
            return _plus("tls", address - THREAD_BASE)
        function = self.owners.at(address)
        if function is not None:
            address &= ~self.reader.lifter.mode_bit
            is_number = ref.literal and address != function.address
            return (
                ref.literal
                if is_number
                else _plus(self.label(function), address - function.address)
            )
        variable = self.variable_at(address)
        if variable is not None:
            return _plus(variable.name, address - variable.address)
        text = None if ref.size else self.string_at(address)
        return quoted(text) if text is not None else self._describe_data(ref)

    def spell(self, body: Body, labels: list[str]) -> list[str]:
        """The texts of a function's instructions, of which `labels` name those led to."""
        texts: list[str] = []
        for op in body.ops:
            operands: list[str] = []
            for ref in op.refs:
                place = body.place_of(op, ref)
                operands.append(labels[place] if place >= 0 else self.describe(ref))
            texts.append(op.spelled(operands) if operands else op.text)
        return texts

    def _describe_data(self, ref: Ref) -> str:
        address = ref.target
        area = self.memory.area_at(address)
        if area is None:
            return self.memory.around.landmarks.get(address, [ref.literal or hex(address)])[0]
        if area.is_constant and ref.size > 0 and address not in self.memory.pointers:
            return f"[{self.memory.number_at(address, ref.size):#x}]"
        if self.elf.is_relocatable or is_thread_local(area.start):
            return _plus(area.name, address - area.start)
        return ref.literal or f"data_{address:x}"

    def hints(self, function: Function) -> tuple[str, ...]:
        """The strings and imports that tell most about what a function does."""
        strings = [self.string_at(ref.target) for ref in function.refs if ref.size == 0]
        texts = [quoted(text) for text in dict.fromkeys(strings) if text and len(text) > 1]
        imports = [self.memory.external_name(ref.target) for ref in function.refs]
        callees = [self.owners.at(target) for target in function.calls]
        names = imports + [callee.name for callee in callees if callee]
        shown = [
            name for name in dict.fromkeys(names) if name and not name.startswith("__stack_chk")
        ]
        return tuple([*texts[: max(2, _MOST_HINTS - len(shown))], *shown][:_MOST_HINTS])


def _plus(name: str, offset: int) -> str:
    return f"{name}{offset:+#x}" if offset else name
