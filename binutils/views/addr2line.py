"""addr2line's questions and its answers, as text and as JSON."""

import os
from bisect import bisect_left
from functools import cached_property
from itertools import takewhile

from binutils.demangling import demangle_name
from binutils.dwarf.locating import Locator, SourceLocation
from binutils.elf.constants import SHF_ALLOC, SHF_EXECINSTR
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.parallel import map_forked, worker_count
from binutils.text import display, unicode_text
from binutils.views.source_lines import GnuLocator, locations_json

_DIGITS = "0123456789abcdef"
_HIGHEST = (1 << 64) - 1
_WORTH_WORKERS = 1000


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

    def texts(self, questions: list[str]) -> str:
        """Forked workers share many questions by address, so that each reads only some units."""
        addresses = [self.address(question) for question in questions]
        known: dict[int, str] = {}
        is_plain = self._options.section is None and not self._elf.is_relocatable
        if len(addresses) >= _WORTH_WORKERS and is_plain:
            self._gnu.prepare()
            ordered = self._in_code(sorted(set(addresses)))
            size = len(ordered) // (worker_count() if hasattr(os, "fork") else 1) + 1
            parts = [ordered[start : start + size] for start in range(0, len(ordered) + 1, size)]
            for part in map_forked(self._settle, parts):
                known |= part or {}
        return "".join([known.get(at) or self._text(at, self._find(at)) for at in addresses])

    def _in_code(self, ordered: list[int]) -> list[int]:
        spans = [(it.address, it.size) for it in self._elf.sections if it.flags & SHF_EXECINSTR]
        cuts = [(bisect_left(ordered, at), bisect_left(ordered, at + size)) for at, size in spans]
        return sorted({at for first, last in cuts for at in ordered[first:last]})

    def _settle(self, addresses: list[int]) -> dict[int, str]:
        """None of them if there is damage, which the main process must meet too, to report it."""
        gnu, inlines, warnings = self._gnu, self._options.inlines, self._gnu.info.elf.warnings
        before = len(warnings)
        known = {at: self._text(at, it) for at in addresses if (it := gnu.settled(at, inlines))}
        return known if len(warnings) == before else {}

    def _text(self, address: int, found: list[SourceLocation]) -> str:
        options = self._options
        text = ""
        if options.addresses:
            text = f"0x{address:0{self._elf.bits // 4}x}" + (": " if options.pretty else "\n")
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
