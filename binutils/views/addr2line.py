"""addr2line's questions and its answers, as text and as JSON."""

from functools import cached_property
from itertools import takewhile

from binutils.demangling import demangle_name
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.elf.constants import SHF_ALLOC
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import display, unicode_text
from binutils.views.source_lines import GnuLocator, locations_json

_DIGITS = "0123456789abcdef"
_HIGHEST = (1 << 64) - 1


class AnswerOptions:
    def __init__(self) -> None:
        self.addresses = False
        self.functions = False
        self.inlines = False
        self.pretty = False
        self.basenames = False
        self.demangling_style: str | None = None
        self.section: Section | None = None  # Addresses are offsets in it.


def _leading_number(text: str, base: int) -> int:
    """As C's `strtoul`, whose base 0 goes by the prefix."""
    text = text.strip().lower()
    digits = text.lstrip("+-")
    if digits.startswith("0x"):
        digits, base = digits[2:], 16
    base = base or (8 if digits.startswith("0") else 10)
    digits = "".join(takewhile(_DIGITS[:base].__contains__, digits)).lstrip("0")
    value = min(int(digits[:32] or "0", base), _HIGHEST)
    return -value if text.startswith("-") else value


class Answers:
    def __init__(self, elf: ElfFile, options: AnswerOptions) -> None:
        self._elf = elf
        self._options = options
        self._functions: dict[str | None, str] = {}
        self._files: dict[str | None, str] = {}

    def address(self, question: str) -> int:
        """It is in hexadecimal, or a symbol with an optional offset. Anything else is 0."""
        word = question.strip()
        if word.isalnum() and word.isascii() and not word.removeprefix("0x").strip(_DIGITS):
            value = min(int(word.removeprefix("0x") or "0", 16), _HIGHEST)
        elif word[:1] in "0123456789+" or (word[0].lower() in _DIGITS and "+" not in word):
            value = _leading_number(word, 16)
        else:
            name, _, offset = word.partition("+")
            start = self._symbol(name.strip())
            value = 0 if start is None else start + _leading_number(offset, 0)
        return value % (1 << self._elf.bits)

    def _symbol(self, name: str) -> int | None:
        if name in self._symbols or not (style := self._options.demangling_style):
            return self._symbols.get(name)
        return next(
            (at for it, at in self._symbols.items() if demangle_name(it, style) == name), None
        )

    @cached_property
    def _symbols(self) -> dict[str, int]:
        symbols = self._elf.symbols or self._elf.dynamic_symbols
        return {symbol.name: symbol.value for symbol in reversed(symbols)}

    @cached_property
    def _gnu(self) -> GnuLocator:
        return GnuLocator(self._elf)

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self._elf)

    def _find(self, address: int) -> list[SourceLocation]:
        gnu, chosen = self._gnu, self._options.section
        for section, offset in [(chosen, address)] if chosen else gnu.sections_at(address):
            is_loaded = offset < section.size and section.flags & SHF_ALLOC
            if is_loaded and (found := gnu.nearest(section, offset, self._options.inlines)[0]):
                return found
        return []

    def text(self, question: str) -> str:
        options, address = self._options, self.address(question)
        text = ""
        if options.addresses:
            text = f"0x{address:0{self._elf.bits // 4}x}" + (": " if options.pretty else "\n")
        found = self._find(address)
        if not found:
            function = ("?? " if options.pretty else "??\n") if options.functions else ""
            return f"{text}{function}??:0\n"
        # GNU repeats the innermost discriminator for each call.
        ending = f" (discriminator {found[0].discriminator})\n" if found[0].discriminator else "\n"
        lines = [
            self._function(function) + self._file(file) + (f"{line}{ending}" if line else "?\n")
            for function, file, line, _, _ in found
        ]
        return text + (" (inlined by) " if options.pretty else "").join(lines)

    def _function(self, name: str | None) -> str:
        options = self._options
        if not options.functions:
            return ""
        if name not in self._functions:
            style = options.demangling_style
            shown = display(demangle_name(name, style) if style else name) if name else "??"
            self._functions[name] = shown + (" at " if options.pretty else "\n")
        return self._functions[name]

    def _file(self, path: str | None) -> str:
        if path not in self._files:
            shown = "??" if path is None else display(path)
            self._files[path] = (
                shown.rpartition("/")[2] if self._options.basenames else shown
            ) + ":"
        return self._files[path]

    def describe(self, question: str) -> dict[str, object]:
        options, address = self._options, self.address(question)
        found = locations_json(
            self._locator.locate(address, options.section), options.demangling_style
        )
        return {"query": unicode_text(question.strip()), "address": address, "locations": found}
