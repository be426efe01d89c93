"""addr2line's questions and its answers, as text and as JSON."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile

from binutils.demangling import demangle_name
from binutils.dwarf.locating import Locator
from binutils.elf.file import ElfFile
from binutils.parallel import map_forked, worker_count
from binutils.text import unicode_text
from binutils.views.addr2line_text import AnswerOptions, AnswerText
from binutils.views.source_lines import GnuLocator

_DIGITS = "0123456789abcdef"
_HIGHEST = (1 << 64) - 1
_WORTH_WORKERS = 1000
_PLAIN_QUESTIONS = r"(?:(?:0x)?[0-9a-f]{1,16}\n)*+"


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


def _deal(keys: list[int], count: int) -> list[list[int]]:
    """The indexes, in parts of like size. Those with the same key follow one another, in order."""
    groups: dict[int, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    parts: list[list[int]] = [[] for _ in range(count)]
    for group in sorted(groups.values(), key=len, reverse=True):
        min(parts, key=len).extend(group)
    return [part for part in parts if part]


class Answers:
    def __init__(self, elf: ElfFile, options: AnswerOptions) -> None:
        self._elf = elf
        self._options = options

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
    def _text(self) -> Callable[[int], bytes]:
        return AnswerText(self._gnu, self._options).of

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self._elf)

    def texts(self, questions: list[str]) -> bytes:
        if len(questions) < _WORTH_WORKERS:
            return b"".join([self._text(self.address(question)) for question in questions])
        if re.fullmatch(_PLAIN_QUESTIONS, "\n".join([*questions, ""])):
            mask = (1 << self._elf.bits) - 1
            addresses = [int(question, 16) & mask for question in questions]
        else:
            addresses = [self.address(question) for question in questions]
        is_plain = self._options.section is None and not self._elf.is_relocatable
        shared = self._share(addresses) if is_plain and hasattr(os, "fork") else None
        return b"".join(shared or map(self._text, addresses))

    def _share(self, addresses: list[int]) -> list[bytes] | None:
        """Each worker answers for some of the units, and reads only those.

        None if they must be answered in turn: for an answer that hangs on those before it, or
        for damage, which only this process can report.
        """
        gnu = self._gnu
        gnu.prepare()
        units = [gnu.unit_of(address)[0] for address in addresses]
        parts = _deal(units, worker_count())
        warnings, names = gnu.info.elf.warnings, dict(gnu.names)
        known, gnu.has_leaned = len(warnings), False

        def answer(part: list[int]) -> tuple[list[bytes], dict[int, str | None]] | None:
            texts = [self._text(addresses[index]) for index in part]
            return None if gnu.has_leaned or len(warnings) > known else (texts, gnu.names)

        results = list(filter(None, map_forked(answer, parts)))
        if len(results) < len(parts):
            gnu.resume(names)
            return None
        answers: dict[int, bytes] = {}
        for part, (texts, learnt) in zip(parts, results, strict=True):
            answers.update(zip(part, texts, strict=True))
            names |= learnt
        gnu.resume(names)
        return [answers[index] for index in range(len(addresses))]

    def describe(self, question: str) -> dict[str, object]:
        from binutils.views.source_json import locations_json

        options, address = self._options, self.address(question)
        found = locations_json(
            self._locator.locate(address, options.section), options.demangling_style
        )
        return {"query": unicode_text(question.strip()), "address": address, "locations": found}
