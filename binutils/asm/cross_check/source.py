"""Follows a run of the assembler, and then has each instruction judged.

The text as written and capstone's text for the bytes are both read by the check's own readers.
Of the assembler it asks only what symbols and arithmetic come to.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from binutils.asm.actions import Observer
from binutils.asm.assembler import Assembler
from binutils.asm.cross_check import keystone_check, riscv, x86
from binutils.asm.cross_check.report import CrossCheck, Finding
from binutils.asm.cross_check.riscv_text import read_instruction as read_riscv
from binutils.asm.cross_check.sample import Disagreement, Evaluate, Sample, Unchecked, Value
from binutils.asm.cross_check.x86_text import read_instruction as read_x86
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fragment, Section

Judge = Callable[[Sample, Evaluate], None]
_NAME = re.compile(r"(?<![\w.$%])[A-Za-z_.$\x80-\U0010ffff][\w.$\x80-\U0010ffff]*")
_OPERATORS = {
    ".",
    "and",
    "or",
    "xor",
    "not",
    "mod",
    "shl",
    "shr",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
}


def _no_keystone(sample: Sample, evaluate: Evaluate) -> None:
    raise Unchecked("keystone has no RISC-V")


def judges(syntax: str) -> dict[str, Judge]:
    """Each returns if it agrees, and otherwise raises `Disagreement` or `Unchecked`."""
    if syntax == "riscv":
        return {"capstone": riscv.check, "keystone": _no_keystone}
    return {"capstone": x86.check, "keystone": keystone_check.check}


class _Statement(NamedTuple):
    sample: Sample  # As yet without its bytes.
    place: int
    expressions: dict[str, Expr]
    start: tuple[Fragment, int]
    end: tuple[Fragment, int]


class Checker(Observer):
    """Add it to `asm.statement_observers`. After a run without errors, `result` is filled in."""

    def __init__(self) -> None:
        self.result = CrossCheck()
        self._statements: list[_Statement] = []
        self._plain: set[Sample] = set()  # These hold no expressions.
        self._verdicts: dict[object, dict[str, Exception | None]] = {}

    def before_instruction(self, asm: Assembler, text: str) -> None:
        """Expressions are parsed now, since `.`, `1b` and symbols change their meaning."""
        sample = Sample(_with_registers(asm, text), b"", *asm.target.instruction_set())
        text = sample.text
        expressions: dict[str, Expr] = {}

        def note(part: str) -> None:
            if (value := _parse(asm, part)) is not None:
                expressions[part] = value
            asked.append(part)

        asked: list[str] = []
        if sample not in self._plain:
            with suppress(Unchecked):
                if sample.syntax == "riscv":
                    read_riscv(text, note)
                else:
                    read_x86(text, sample.syntax, note)
            if not asked:
                self._plain.add(sample)
        start = asm.fragment, asm.offset
        self._statements.append(_Statement(sample, asm.place, expressions, start, start))

    def after_instruction(self, asm: Assembler, text: str) -> None:
        self._statements[-1] = self._statements[-1]._replace(end=(asm.fragment, asm.offset))

    def finished(self, asm: Assembler) -> None:
        relocated = {s: sorted(r.offset for r in s.relocations) for s in asm.sections}
        for statement in self._statements:
            section = statement.start[0].section
            start, end = (f.address + offset for f, offset in (statement.start, statement.end))
            offsets = relocated[section]
            sample = statement.sample._replace(
                code=bytes(section.contents[start:end]),
                address=start,
                is_relocated=bisect_left(offsets, start) < bisect_left(offsets, end),
            )
            values = {t: _value(asm, e, section) for t, e in statement.expressions.items()}
            self._count(asm, statement.place, sample, self._judge(sample, values))

    def _judge(
        self, sample: Sample, values: dict[str, Value | None]
    ) -> dict[str, Exception | None]:
        is_movable = not any(values.values()) and not re.match(
            r"(?i).*?\b(j|call|loop|xbeg)", sample.text
        )
        key = sample._replace(address=0) if is_movable else None
        if key is not None and key in self._verdicts:
            return self._verdicts[key]
        verdicts: dict[str, Exception | None] = {}
        for name, judge in judges(sample.syntax).items():
            try:
                verdicts[name] = judge(sample, values.get)
            except (Disagreement, Unchecked) as verdict:
                verdicts[name] = verdict.with_traceback(None)
        self._verdicts[key] = verdicts
        return verdicts

    def _count(
        self, asm: Assembler, place: int, sample: Sample, verdicts: dict[str, Exception | None]
    ) -> None:
        result = self.result
        result.instructions += 1
        result.with_open_fields += sample.is_relocated
        for judge, verdict in verdicts.items():
            if verdict is None:
                result.agreed[judge] += 1
                continue
            file, line = asm.places.written_at(place)
            found = Finding(judge, file, line, sample.text, sample.code, str(verdict))
            is_wrong = isinstance(verdict, Disagreement)
            (result.disagreements if is_wrong else result.unchecked).append(found)


def _with_registers(asm: Assembler, text: str) -> str:
    """Put in the registers that symbols stand for, as after `.set count, %ecx`."""

    def replacement(name: re.Match[str]) -> str:
        symbol = asm.symbols.by_name.get(name[0]) if name.start() else None
        registers = symbol.definition.registers if symbol and symbol.definition else None
        return f"%{registers[0][0]}" if registers else name[0]

    return _NAME.sub(replacement, text)


def _parse(asm: Assembler, text: str) -> Expr | None:
    """Only if that makes no new symbol, which would then turn up in the object."""
    known = asm.symbols.by_name
    text = re.sub(r"(?i)@plt\b", "", text)
    if '"' in text or any(
        n not in known and n.lower() not in _OPERATORS for n in _NAME.findall(text)
    ):
        return None
    try:
        value = asm.parse(text)
    except SourceError:
        return None
    return None if value.modifier or value.registers else value


def _value(asm: Assembler, expression: Expr, section: Section) -> Value | None:
    try:
        value = asm.resolve(expression)
    except SourceError:
        return None
    if value.is_constant:
        return Value(value.number)
    if value.minus is None and value.symbol is not None and value.symbol.section is section:
        return Value(value.symbol.address + value.number, True)
    return None
