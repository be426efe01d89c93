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
        self._starts: dict[tuple[str | None, str | None], str] = {}

    def address(self, question: str) -> int:
        """It is in hexadecimal, or a symbol with an optional offset. Anything else is 0."""
        word = question.strip()
        digits = word.removeprefix("0x")
        if 0 < len(digits) <= 16 and not digits.strip(_DIGITS):
            value = int(digits, 16)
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
        return GnuLocator(
            self._elf, wants_functions=self._options.functions or self._options.inlines
        )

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
            unknown = ("?? " if options.pretty else "??\n") if options.functions else ""
            return f"{text}{unknown}??:0\n"
        # GNU repeats the innermost discriminator for each call.
        ending = f" (discriminator {found[0].discriminator})\n" if found[0].discriminator else "\n"
        joint = " (inlined by) " if options.pretty else ""
        starts = self._starts
        for function, path, line, _, _ in found:
            start = starts.get((function, path))
            if start is None:
                start = starts[function, path] = self._start(function, path)
            text += f"{start}:{line}{ending}{joint}" if line else f"{start}:?\n{joint}"
        return text.removesuffix(joint)

    def _start(self, function: str | None, path: str | None) -> str:
        options, file = self._options, "??" if path is None else display(path)
        file = file.rpartition("/")[2] if options.basenames else file
        if not options.functions:
            return file
        if function and options.demangling_style:
            function = demangle_name(function, options.demangling_style)
        return display(function or "??") + (" at " if options.pretty else "\n") + file

    def describe(self, question: str) -> dict[str, object]:
        options, address = self._options, self.address(question)
        found = locations_json(
            self._locator.locate(address, options.section), options.demangling_style
        )
        return {"query": unicode_text(question.strip()), "address": address, "locations": found}
