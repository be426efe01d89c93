"""The state of one run, and all that directives and machines do to it."""

# Compiled by mypyc.

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from librt.strings import BytesWriter

from binutils.asm.actions import Action, Observer
from binutils.asm.arithmetic import little_endian, wrap
from binutils.asm.errors import LimitError, Message, SourceError
from binutils.asm.evaluation import Evaluator, explain
from binutils.asm.model import (
    DATA,
    NAMELESS_LABEL,
    Expr,
    Fixup,
    Fragment,
    Relocation,
    Section,
    Symbol,
    Tail,
)
from binutils.asm.options import Options
from binutils.asm.parser import Dialect, Parser
from binutils.asm.places import Places
from binutils.asm.symbols import SymbolTable, inherit, may_be_discarded, spelling
from binutils.asm.tails import Alignment, Filler, Pattern
from binutils.elf.constants import (
    SHF_EXECINSTR,
    SHF_MERGE,
    SHF_TLS,
    SHT_NOBITS,
    STT_SECTION,
    STT_TLS,
)

if TYPE_CHECKING:
    from binutils.asm.reader import Reader
    from binutils.asm.target import Target

MAX_MESSAGES: Final = 100  # Of errors, and of warnings.
LARGEST_PLAIN_FILL: Final = 256
_ZEROS: Final = Pattern(b"\0")
# Most statements that name a label are never met again, so a cache that is full starts afresh.
MOST_CACHED: Final = 1 << 15


@final
class Assembler:
    target: Target
    reader: Reader

    def __init__(self, options: Options) -> None:
        self.options = options
        self.is_flat = options.origin is not None
        self.symbols = SymbolTable(options.keep_locals)
        self.evaluator = Evaluator()
        self.observers: list[Observer] = []
        self.statement_observers: list[Observer] = []
        self.line_observers: list[Observer] = []

        self.places = Places()
        self.place = 0  # Of the statement, fixup or tail at hand.
        self.messages: list[Message] = []
        self.error_count = 0
        self.warning_count = 0
        self.printed: list[str] = []  # By `.print`.
        self.files_read: list[str] = []

        self.sections: list[Section] = []
        self.sections_by_key: dict[str, Section] = {}
        # After `.struct`, labels are numbers: offsets in this section, which is never written.
        self.absolute = Section("*ABS*", SHT_NOBITS, 0)
        self.section = self.absolute
        self.subsection = 0
        self.fragment = self.absolute.subsections[0][0]
        self.out = self.absolute.open_data[0]  # The bytes of `fragment` so far.
        self._last_piece = b""  # Of `out`. If that is all of it, the fragment needs no copy.
        self.previous: tuple[Section, int] | None = None
        self.section_stack: list[tuple[Section, int, tuple[Section, int] | None]] = []
        self.explicit_relocations: list[tuple[Expr, int, Expr, int]] = []  # `.reloc`, and place.
        self._runs = 0

        self.volatile = False  # The statement at hand must not be cached.
        self.cache: dict[str, Action] = {}
        self.mode = ""
        self._caches = {"": self.cache}

    # Messages. Raising SourceError is the usual way to report an error.

    def error(self, cause: str) -> None:
        self.error_count += 1
        if self.error_count <= MAX_MESSAGES:
            self._report(True, cause)
        elif self.error_count == MAX_MESSAGES + 1:
            raise LimitError(f"stopping after {MAX_MESSAGES} errors")

    def warn(self, cause: str) -> None:
        self.volatile = True  # So that the same text warns again.
        if self.options.warnings:
            self.warning_count += 1
            if self.warning_count <= MAX_MESSAGES:
                self._report(False, cause)

    def _report(self, is_error: bool, cause: str) -> None:
        self.messages.append(self.message(is_error, cause))

    def message(self, is_error: bool, cause: str) -> Message:
        places, place = self.places, self.place
        if not place:
            return Message(is_error, cause, places.sources[0].name if places.sources else "")
        file, line = places.written_at(place)
        text = places.text(place).strip()
        return Message(is_error, cause, file, line, text, tuple(places.chain(place)))

    def recover(self, error: SourceError) -> None:
        """Report what was raised, so that work can go on."""
        if isinstance(error, LimitError):
            raise error
        self.error(str(error))

    def attempt(self, step: Callable[..., None], *arguments: object) -> None:
        try:
            step(*arguments)
        except SourceError as error:
            self.recover(error)

    # The cache of statements.

    def set_mode(self, mode: str) -> None:
        """Name all that the meaning of a statement's text depends on. Each mode has its cache."""
        self.mode = mode
        self.cache = self._caches.setdefault(mode, {})

    def forget(self) -> None:
        self.cache.clear()
        self._caches = {self.mode: self.cache}
        self.target.forget()

    # Expressions.

    def parser(self, text: str, dialect: Dialect | None = None) -> Parser:
        return Parser(self, text, self.target.dialect if dialect is None else dialect)

    def parse(self, text: str, dialect: Dialect | None = None) -> Expr:
        """All of `text` as one expression."""
        parser = self.parser(text, dialect)
        value = parser.expression()
        parser.finish()
        return value

    def resolve(self, value: Expr) -> Expr:
        """`value` with all that is known by now put in: equates, and distances of labels."""
        return self.evaluator.resolve(value)

    def constant(self, value: Expr) -> int:
        """The number that `value` must be by now."""
        if not value.is_constant:
            value = self.evaluator.resolve(value)
            if not value.is_constant:
                raise SourceError(f"a constant is needed here, but {explain(value)}")
        if value.modifier:
            raise SourceError("a constant is needed here, without a relocation operator")
        return value.number

    def explain(self, value: Expr) -> str:
        """Why a resolved `value` is not a constant, as the end of a sentence."""
        return explain(value)

    def distance(self, fragment: Fragment, value: Expr) -> int | None:
        """For `Tail.measure`: how far `value` is from the start of the tail, if that is known.

        It is for a label of the same section, whatever its binding, and in flat output for a
        number.
        """
        symbol = value.symbol
        if symbol is None or symbol.fragment is None or value.minus is not None:
            value = self.evaluator.resolve(value)
            symbol = value.symbol
            if value.is_constant and self.is_flat:
                return wrap(value.number - fragment.tail_address)
        other = None if symbol is None or value.minus is not None else symbol.fragment
        if symbol is None or other is None or other.section is not fragment.section:
            return None
        return fragment.distance_to(other, symbol.offset, value.number)

    # Symbols.

    def symbol(self, name: str) -> Symbol:
        """The symbol of that name. If it is new and stays undefined, it is written as such."""
        return self.symbols.get(name, self.place)

    def reference(self, name: str) -> Expr:
        """What a name means in an expression."""
        symbol = self.symbols.get(name, self.place)
        symbol.is_referenced = True
        if symbol.is_reassigned:
            self.volatile = True
        value = symbol.definition
        if value is None:
            return Expr(0, symbol)
        if name in self.symbols.formulas:
            return self.reader.formula(name)
        return value if value.symbol is None and value.minus is None else Expr(0, symbol)

    def numbered_reference(self, number: int, suffix: str) -> Expr:
        """`1b`, `1f` or `1$`."""
        self.volatile = True
        label = f"{number}$" if suffix == "$" else str(number)
        ahead = suffix == "f" or (suffix == "$" and label not in self.symbols.open_dollars)
        if not ahead and label not in self.symbols.instances:
            raise SourceError(f"'{number}b' refers back to a label '{number}:', but there is none")
        symbol = self.symbols.numbered(label, int(ahead), self.place)
        return symbol.definition or Expr(0, symbol)

    def dot(self) -> Expr:
        """The value of `.`."""
        self.volatile = True
        if self.section is self.absolute:
            return Expr(self.fragment.lead + self.offset)
        symbol = self.here()
        self.symbols.enlist(symbol)
        return Expr(0, symbol)

    def here(self, name: str = NAMELESS_LABEL, is_temporary: bool = True) -> Symbol:
        """A new label at the present position, which no name in the source finds.

        It is written if a relocation names it, or if it is enlisted and not temporary.
        """
        symbol = Symbol(name, is_temporary)
        symbol.fragment = self.fragment
        symbol.offset = self.offset
        symbol.place = self.place
        return symbol

    def definable(self, name: str) -> Symbol:
        """The symbol that a definition of `name` gives its value to."""
        symbol = self.symbols.get(name, self.place)
        if symbol.type == STT_SECTION:
            del self.symbols.by_name[name]
            self.forget()
            symbol = self.symbols.get(name, self.place)
        elif symbol.is_reassignable:
            if not symbol.is_reassigned:
                self.forget()
            symbol = self.symbols.supersede(symbol)
        elif symbol.is_defined or symbol.common_alignment:
            file, line = self.places.written_at(symbol.place) if symbol.place else ("", 0)
            where = f", at {file}:{line}" if line else ""
            raise SourceError(f"'{spelling(symbol)}' is already defined{where}")
        symbol.place = self.place
        return symbol

    def assign(self, name: str, value: Expr, is_reassignable: bool = False) -> Symbol:
        symbol = self.definable(name)
        symbol.is_reassignable = is_reassignable
        symbol.definition = value
        self.symbols.enlist(symbol)
        other = value.symbol
        if other is None and value.minus is None:
            if symbol.is_referenced and not symbol.is_reassigned:
                self.forget()
            return symbol
        self.symbols.equates.append(symbol)
        if other is not None and other.name and value.minus is None:
            self.symbols.enlist(other)
        if other is not None and other.fragment and value.minus is None and not value.modifier:
            symbol.definition = None
            symbol.fragment, symbol.offset = other.fragment, other.offset + value.number
            inherit(symbol, other)
        return symbol

    # Sections.

    def find_section(self, name: str) -> Section | None:
        """The section of that name that is in no group."""
        return self.sections_by_key.get(name)

    def get_section(self, name: str, type: int, flags: int, key: str = "") -> Section:
        """Find a section, or make it with this type and these flags."""
        section = self.sections_by_key.get(key or name)
        if section is None:
            section = self.sections_by_key[key or name] = Section(name, type, flags)
            self.sections.append(section)
            self._start_run(section.subsections[0][0])
            self.symbols.add_section(section)
        return section

    def own_section(self, name: str, type: int) -> Section:
        """Unless the source has named it, its symbol comes last, and only where all are listed."""
        is_new = name not in self.sections_by_key
        section = self.get_section(name, type, 0)
        section.symbol.is_dropped |= is_new
        return section

    def switch(self, section: Section, subsection: int = 0) -> None:
        """Go on at the end of that subsection. `.previous` is not affected."""
        fragments = section.subsections.get(subsection)
        if fragments is None:
            fragments = section.subsections[subsection] = [Fragment(section)]
            section.open_data[subsection] = BytesWriter()
            self._start_run(fragments[0])
        self.section, self.subsection, self.fragment = section, subsection, fragments[-1]
        self.out, self._last_piece = section.open_data[subsection], b""

    def _start_run(self, fragment: Fragment) -> None:
        self._runs += 1
        fragment.run, fragment.lead = self._runs, 0

    # Emitting.

    @property
    def offset(self) -> int:
        """The present position in `fragment`."""
        return len(self.out)

    def emit(self, data: bytes) -> None:
        if len(data) > 0:
            self.out.write(data)
            self._last_piece = data

    def retract(self, size: int) -> None:
        """Take back the last bytes of the present fragment."""
        self.out.truncate(self.offset - size)
        self._last_piece = b""

    def begin_data(self) -> None:
        """Say that what follows is not instructions."""
        if self.section.flags & SHF_EXECINSTR:
            self.target.on_data()

    def add_fixup(self, template: Fixup) -> None:
        """Add a fixup whose offset counts from the present position: call this, then `emit`."""
        self._place_fixup(template, self.fragment, self.offset)

    def add_tail_fixup(self, fragment: Fragment, template: Fixup) -> None:
        """For `Tail.render`: add a fixup whose offset counts from the start of the tail."""
        self._place_fixup(template, fragment, len(fragment.data))

    def _place_fixup(self, template: Fixup, fragment: Fragment, start: int) -> None:
        offset = start + template.offset
        fixup = Fixup(offset, template.size, template.value, template.kind, template.pc_relative)
        fixup.extra, fixup.fragment, fixup.place = template.extra, fragment, self.place
        fragment.section.fixups.append(fixup)

    def emit_value(self, value: Expr, size: int) -> None:
        """As `.long` and its like do, except that a constant is cut to size without a word."""
        if value.is_constant and not value.modifier:
            self.emit(little_endian(value.number, size))
        else:
            self.add_fixup(Fixup(0, size, value, DATA))
            self.emit(bytes(size))

    def fill(self, unit: bytes, count: int) -> None:
        """`count` times `unit`. A long stretch takes no memory until it is written."""
        size = len(unit) * count
        if size <= LARGEST_PLAIN_FILL:
            self.emit(unit * count if size else b"")
        else:
            fragment = self.fragment
            fragment.tail = Filler(Pattern(unit))
            fragment.tail_size, fragment.place = size, self.place
            self.split()

    def align(self, alignment: int, unit: bytes | None = None, limit: int = 0) -> None:
        """Pad with `unit`; without one, with no-ops in executable sections, else with zeros."""
        section = self.section
        section.alignment = max(section.alignment, alignment)
        if alignment <= 1:
            return
        if section is self.absolute:
            self.fill(b"\0", -self.dot().number % alignment)
        elif unit is None and section.flags & SHF_EXECINSTR:
            self.target.align_code(alignment, limit)
        else:
            self.begin_data()
            self.end_fragment(Alignment(alignment, limit, Pattern(unit) if unit else _ZEROS))

    def split(self) -> None:
        """Start a new fragment, at a known distance from the present one."""
        old, new = self.fragment, Fragment(self.section)
        old.data = self._last_piece if len(self._last_piece) == self.offset else self.out.getvalue()
        self.retract(self.offset)
        new.run, new.lead = old.run, old.lead + len(old.data) + old.tail_size
        self.section.subsections[self.subsection].append(new)
        self.fragment = new

    def end_fragment(self, tail: Tail | None) -> None:
        """End the present fragment with `tail`. Distances across it are unknown until layout."""
        self.fragment.tail, self.fragment.place = tail, self.place
        self.split()
        self._start_run(self.fragment)

    # For `Target.fix`.

    def field(self, fixup: Fixup) -> int:
        """What the fixup's bytes hold, as an unsigned number."""
        start = fixup.address - fixup.section.base
        return int.from_bytes(fixup.section.contents[start : start + fixup.size], "little")

    def patch(self, fixup: Fixup, number: int) -> None:
        """Replace the fixup's bytes with the low bytes of `number`."""
        section = fixup.section
        start = fixup.address - section.base
        section.contents[start : start + fixup.size] = little_endian(number, fixup.size)

    def patch_checked(self, fixup: Fixup, number: int, is_signed: bool = False) -> None:
        """`patch`, if the number fits: as a signed one, or else with either sign."""
        bits = 8 * fixup.size
        if bits < 64 and (bits < 32 or self.target.bits == 64):
            highest = (1 << (bits - 1 if is_signed else bits)) - 1
            lowest = -highest - 1 if is_signed else -highest
            if not lowest <= number <= highest:
                raise SourceError(f"{number} does not fit in {bits} bits ({lowest} to {highest})")
        self.patch(fixup, number)

    def relocate(self, fixup: Fixup, type: int, symbol: Symbol | None, addend: int) -> None:
        """Leave the field to the linker. A local label gives way to its section where it may."""
        if symbol is not None:
            section = symbol.section
            if section is not None and self._yields_to_section(fixup, type, symbol, addend):
                symbol, addend = section.symbol, addend + symbol.address
            symbol.is_relocated = True
            self.symbols.enlist(symbol)
        if not self.target.uses_rela and fixup.size:
            self.patch_checked(fixup, addend)
        fixup.section.relocations.append(Relocation(fixup.address, type, symbol, addend))

    def _yields_to_section(self, fixup: Fixup, type: int, symbol: Symbol, addend: int) -> bool:
        section = symbol.section
        if section is None or symbol.is_dropped:
            return True
        if may_be_discarded(symbol, fixup.section):
            return False
        if not symbol.is_local or section.flags & SHF_TLS or symbol.type == STT_TLS:
            return False
        if section.flags & SHF_MERGE and addend:
            return False
        return not self.target.keeps_symbol(type, symbol)
