"""A line for each symbol, in nm's four formats."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final

from librt.strings import BytesWriter

from binutils.digits import write_hex, write_spaces
from binutils.elf.symbols import Symbol, symbol_name
from binutils.text import display, encode
from binutils.views.nm.options import ListOptions
from binutils.views.nm.selection import Selection, states_size
from binutils.views.output import Output
from binutils.views.symbol_names import is_default_version, printable_names
from binutils.views.symbol_traits import UNDEFINED

_TYPE_NAMES: Final = ("NOTYPE", "OBJECT", "FUNC", "SECTION", "FILE", "COMMON", "TLS")
_FIRST_OS_TYPE: Final = 10
_FIRST_PROCESSOR_TYPE: Final = 13
_SPACE: Final = 0x20
_LINES_A_WRITE: Final = 512
_DEMANGLED_AT_ONCE: Final = 1 << 16


class Lines:
    def __init__(self, selection: Selection, options: ListOptions, bits: int) -> None:
        self._selection = selection
        self._traits = selection.traits
        self._options = options
        self._is_hex = options.radix == "x"
        self._size_for_value = options.order == "size" and not options.sizes
        self._width = 0 if options.format == "posix" else bits // 4
        self._suffixes: dict[int, bytes] = {}

    def write(self, out: Output, prefix: str, ending: Callable[[Symbol], bytes] | None) -> None:
        symbols, layout, start = self._selection.symbols, self._options.format, encode(prefix)
        # Sorted symbols lie all over memory, so each batch is finished while it is in the cache.
        style = self._options.demangling_style
        count = _LINES_A_WRITE if style is None else _DEMANGLED_AT_ONCE
        for first in range(0, len(symbols), count):
            batch, line = symbols[first : first + count], BytesWriter()
            names = [symbol_name(symbol) for symbol in batch]
            if not self._options.versions:
                names = [name.partition("@")[0] for name in names]
            names = printable_names(names, style)
            for index, symbol in enumerate(batch):
                line.write(start)
                if layout == "bsd":
                    self._bsd(line, symbol, names[index])
                elif layout == "posix":
                    self._posix(line, symbol, names[index])
                elif layout == "sysv":
                    self._sysv(line, symbol, names[index])
                else:
                    self._name(line, symbol, names[index])
                if ending is not None:
                    line.write(ending(symbol))
                line.append(0x0A)
            out.write_bytes(line.getvalue())

    def _bsd(self, line: BytesWriter, symbol: Symbol, name: str) -> None:
        place, size = self._traits.place(symbol), self._selection.size(symbol)
        if place is UNDEFINED:
            write_spaces(line, self._width)
        else:
            self._number(line, size if self._size_for_value else self._traits.value(symbol, place))
            if size and self._options.sizes:
                line.append(_SPACE)
                self._number(line, size)
        self._letter(line, symbol)
        self._name(line, symbol, name)

    def _posix(self, line: BytesWriter, symbol: Symbol, name: str) -> None:
        place, size = self._traits.place(symbol), self._selection.size(symbol)
        self._name(line, symbol, name)
        self._letter(line, symbol)
        if place is UNDEFINED:
            write_spaces(line, 8)
            return
        self._number(line, self._traits.value(symbol, place))
        line.append(_SPACE)
        if size:
            self._number(line, size)

    def _sysv(self, line: BytesWriter, symbol: Symbol, name: str) -> None:
        place, size = self._traits.place(symbol), self._selection.size(symbol)
        column = len(line) + 20
        self._name(line, symbol, name)
        write_spaces(line, column - len(line))
        self._cell(line, None if place is UNDEFINED else self._traits.value(symbol, place))
        line.write(b"|  ")
        self._letter(line, symbol)
        kind = _type_name(self._traits.type(symbol)) if states_size(symbol) else ""
        line.write(b" |" + kind.rjust(18).encode())
        self._cell(line, size or None)
        line.write(b"|     |" + encode(display(place.name) if kind else ""))

    def _cell(self, line: BytesWriter, number: int | None) -> None:
        line.write(b"|")
        if number is None:
            write_spaces(line, self._width)
        else:
            self._number(line, number)

    def _number(self, line: BytesWriter, number: int) -> None:
        if self._is_hex:
            write_hex(line, number, self._width)
        elif self._options.radix == "o":
            line.write(b"%0*o" % (self._width, number))
        else:
            line.write(b"%0*d" % (self._width, number - (number >> 63 << 64)))

    def _letter(self, line: BytesWriter, symbol: Symbol) -> None:
        line.append(_SPACE)
        line.append(ord(self._selection.letter(symbol)))
        line.append(_SPACE)

    def _name(self, line: BytesWriter, symbol: Symbol, name: str) -> None:
        line.write(encode(name))
        if not symbol.version or not self._options.versions or not states_size(symbol):
            return
        # A version's own symbol has its name, which is not said twice.
        if symbol.version_needed or symbol.name != symbol.version:
            line.write(b"@@" if is_default_version(symbol) else b"@")
            line.write(self._version(symbol))

    def _version(self, symbol: Symbol) -> bytes:
        version = self._suffixes.get(symbol.version_index)
        if version is None:
            version = self._suffixes[symbol.version_index] = encode(display(symbol.version))
        return version


def _type_name(kind: int) -> str:
    if kind < len(_TYPE_NAMES):
        return _TYPE_NAMES[kind]
    if kind < _FIRST_OS_TYPE:
        return f"<unknown>: {kind}"
    return f"<{'OS' if kind < _FIRST_PROCESSOR_TYPE else 'processor'} specific>: {kind}"
