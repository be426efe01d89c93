"""The main loop: takes lines from files and expansions, and carries out their statements."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from binutils.asm.actions import Action, Directive
from binutils.asm.assembler import MOST_CACHED, Assembler
from binutils.asm.budget import OPENING_COST, Budget
from binutils.asm.characters import code_at, is_digit, skip_blanks, unescape
from binutils.asm.directives.index import Directives
from binutils.asm.errors import LimitError, SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.places import Source
from binutils.asm.statements import (
    BRANCH_DIRECTIVES,
    directive_at,
    head_end,
    labels_end,
    line_marker,
    plain_end,
    split_statements,
)
from binutils.diagnostics import FormatError
from binutils.suggestions import suggestion
from binutils.text import decode

if TYPE_CHECKING:
    from binutils.asm.macros import Macro

MAX_FORMULA_DEPTH: Final = 20


@final
class Frame:
    """A source that is being read."""

    def __init__(self, source: Source, conditions: int, spent: int) -> None:
        self.source = source
        self.index = 0  # Of the next line.
        self.position = 0  # Of the next line, in the source's text.
        self.pending: list[str] | None = None  # The rest of the last line's statements, reversed.
        self.is_macro = False
        self.rounds = 1
        self.round = 1
        # The reader's figures when it was opened.
        self.conditions = conditions
        self.spent = spent

    def next_line(self) -> str:
        if self.rounds > 1:  # The same strings each round, which keep their hashes.
            self.index += 1
            return self.source.lines[self.index - 1]
        text, start = self.source.text, self.position
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        self.index, self.position = self.index + 1, end + 1
        return text[start:end]


@final
class Condition:
    """An open `.if`."""

    def __init__(self, place: int) -> None:
        self.place = place
        self.was_true = False
        self.has_else = False


@final
class Reader:
    def __init__(self, asm: Assembler) -> None:
        self.asm = asm
        self.directives = Directives(asm)
        self.frames: list[Frame] = []
        self.budget = Budget(asm, self.frames)
        self.has_ended = False  # By `.end`.

        self.conditions: list[Condition] = []
        self.is_skipping = False
        self._skipped_depth = 0

        self.macros: dict[str, Macro] = {}
        self.is_alternate = asm.options.alternate_macros
        self.invocations = 0
        self.local_names = 0
        self.included: dict[str, Source] = {}

        self._known: dict[str, Directive] = {}
        self._formula_depth = 0

    # Sources.

    def load(self, name: str, text: str) -> Source:
        """A file's text as a source."""
        if text.startswith("\x7fELF"):
            raise FormatError(name, "is an ELF file, not assembly source")
        source = Source(name, text)
        self.budget.allow_for(source)
        if "/*" in text:
            from binutils.asm.block_comments import remove_block_comments

            source.text, source.open_comment = remove_block_comments(text)
        return source

    def open(self, source: Source, size: int, rounds: int = 1) -> Frame:
        """Read `source`, of `size` characters, before what follows the present statement."""
        self.budget.open(source, size, rounds)
        asm = self.asm
        asm.places.add(source, asm.place)
        frame = Frame(source, len(self.conditions), self.budget.spent)
        frame.rounds = rounds
        self.frames.append(frame)
        if source.open_comment >= 0:
            asm.place = source.first_place + source.open_comment
            asm.warn("the comment that starts here is not closed")
        return frame

    def leave(self) -> None:
        """Drop the rest of the innermost source, and the conditions that it opened."""
        del self.conditions[self.frames.pop().conditions :]
        self.is_skipping, self._skipped_depth = False, 0

    def _at_end(self, frame: Frame) -> None:
        if frame.round < frame.rounds:
            if not frame.round & frame.round - 1:  # An estimate at each doubling is enough.
                self.budget.check_rounds(frame)
            frame.round += 1
            frame.index = 0
        elif (frame.is_macro or len(self.frames) == 1) and len(self.conditions) > frame.conditions:
            self.asm.place = self.conditions[-1].place
            self.leave()
            raise SourceError("this condition has no '.endif'")
        else:
            self.budget.look_ahead(self.frames.pop())

    def take_body(self, openers: tuple[str, ...], closer: str) -> tuple[list[str], list[int]]:
        """Take the statements up to the matching `closer`, with their places."""
        frame = self.frames[-1]
        body: list[str] = []
        origins: list[int] = []
        depth = 0
        while frame.pending or frame.index < frame.source.line_count:
            if not frame.pending:
                self._split(frame, frame.next_line())
                continue
            statement = frame.pending.pop()
            start = labels_end(statement)
            name = directive_at(statement, start)
            depth += int(name in openers) - int(name == closer)
            if depth >= 0 or start:
                body.append(statement if depth >= 0 else statement[:start])
                origins.append(frame.source.first_place + frame.index - 1)
            if depth < 0:
                return body, origins
        raise SourceError(f"no '{closer}' ends this")

    # The loop.

    def read(self, name: str, text: str) -> None:
        self.asm.place = 0
        if not self.has_ended:
            self.open(self.load(name, text), 0)
        while self.frames:
            try:
                self._read_on()
            except SourceError as error:
                self.asm.recover(self._with_hint(error))

    def _with_hint(self, error: SourceError) -> SourceError:
        from binutils.asm.hints import hint

        if isinstance(error, LimitError) or not self.asm.place:
            return error
        return SourceError(str(error) + hint(str(error), self.asm.places.text(self.asm.place)))

    def _read_on(self) -> None:
        asm, frames = self.asm, self.frames
        while frames:
            frame = frames[-1]
            pending = frame.pending
            if pending is not None and len(pending) > 0:
                asm.place = frame.source.first_place + frame.index - 1
                text = pending.pop()
                if self.is_skipping:
                    self._skip(text)
                elif not self._repeat(text):
                    self._statement(text, text)
            elif frame.index < frame.source.line_count:
                asm.place = frame.source.first_place + frame.index
                line = frame.next_line()
                if self.is_skipping:
                    self._split(frame, line)
                    continue
                for observer in asm.line_observers:
                    observer.line(asm)
                if not self._repeat(line):
                    self._new_line(frame, line)
            else:
                self._at_end(frame)

    def _new_line(self, frame: Frame, line: str) -> None:
        end = plain_end(line)
        if end == len(line):
            self._statement(line.strip(), line)
        elif end == 0:
            self._split(frame, line)
        elif not self._repeat(text := line[:end].strip()):
            self._statement(text, text)

    def _split(self, frame: Frame, line: str) -> None:
        marker = line_marker(line) if code_at(line, 0) == 35 else None
        if marker is None:
            frame.pending = split_statements(line, self.asm.target.slash_starts_comment)
            frame.pending.reverse()
        elif marker[0]:
            frame.source.mark(frame.index, decode(unescape(marker[0])), marker[1])
        else:
            frame.source.mark(frame.index, frame.source.name, frame.index + 1)

    def _skip(self, text: str) -> None:
        name = directive_at(text, 0)
        if name.startswith(".if"):
            self._skipped_depth += int(self._find(name) is not None)
        elif name in BRANCH_DIRECTIVES:
            if not self._skipped_depth:
                self._statement(text, "")
            elif name.startswith(".end"):
                self._skipped_depth -= 1

    def _repeat(self, text: str) -> bool:
        """Do again what this text meant before, if that is known."""
        if len(text) == 0 or ord(text[-1]) == 58:  # Labels are many, and never cached.
            return False
        action = self.asm.cache.get(text)
        if action is None:
            return False
        self.perform(action)
        return True

    def perform(self, action: Action) -> None:
        asm, text = self.asm, action.instruction
        if len(text) == 0:
            action.run(asm)
            return
        if asm.section is asm.absolute:
            raise SourceError("an instruction cannot follow '.struct' or '.offset'")
        asm.section.has_instructions = True
        for observer in asm.statement_observers:
            observer.before_instruction(asm, text)
        action.run(asm)
        for observer in asm.statement_observers:
            observer.after_instruction(asm, text)

    def _statement(self, text: str, key: str) -> None:
        """Carry out a stripped statement, and cache its meaning under `key` if that is safe."""
        asm = self.asm
        start: i64 = 0
        end = head_end(text, 0)
        after = skip_blanks(text, end)
        while code_at(text, after) == 58 and end > start:
            label = text[start:end]
            start = skip_blanks(text, after + 1)
            if start < len(text) and directive_at(text, start) == ".macro":
                self._interpret(".macro", f"{label} {text[start + 6 :]}", "")
                asm.assign(label, Expr(0))  # As in GNU's objects.
                return
            self._label(label)
            end = head_end(text, start)
            after = skip_blanks(text, end)
        if start == len(text) or (ord(text[start]) == 47 and asm.target.slash_starts_comment):
            return
        if start:
            key = text[start:]
            if self._repeat(key):
                return
        asm.volatile = False
        cache = asm.cache
        if code_at(text, after) == 61 and end > start:
            is_formula = code_at(text, after + 1) == 61
            operands = f"{text[start:end]},{text[after + 1 + is_formula :]}"
            action = self._interpret(".eqv" if is_formula else ".set", operands, "")
        else:
            action = self._interpret(text[start:end], text[after:], key if start else text)
        if action is not None:
            if not asm.volatile and len(key) > 0:
                if len(cache) >= MOST_CACHED:
                    asm.forget()
                cache[key] = action
            self.perform(action)

    def _interpret(self, head: str, operands: str, text: str) -> Action | None:
        is_directive = code_at(head, 0) == 46
        directive = self._known.get(head) if is_directive else None
        if directive is not None:
            return directive(self.asm, operands)
        name = head.lower()
        macro = self.macros.get(name)
        if macro is not None:
            return macro.invoke(self.asm, operands)
        if not is_directive:
            action = self.asm.target.instruction(name, operands)
            action.instruction = text
            return action
        directive = self._find(name)
        if directive is None:
            known = [*self.directives.names(), *self.macros]
            raise SourceError(f"unknown directive '{head}'{suggestion(name, known)}")
        return directive(self.asm, operands)

    def _find(self, name: str) -> Directive | None:
        directive = self._known.get(name) or self.directives.find(name)
        if directive is not None:
            self._known[name] = directive
        return directive

    # Labels and formulas.

    def _label(self, name: str) -> None:
        asm = self.asm
        first = ord(name[0])
        if is_digit(first):
            symbol = self._numbered_label(name)
        else:
            if first == 34:
                name = asm.parser(name).name()
            symbol = asm.symbol(name)
            if symbol.fragment is not None or symbol.definition or symbol.common_alignment:
                if symbol.fragment is asm.fragment and symbol.offset == asm.offset:
                    return
                symbol = asm.definable(name)
            if asm.symbols.open_dollars and not symbol.is_temporary:
                asm.symbols.open_dollars.clear()
        symbol.place = asm.place
        if asm.section is asm.absolute:
            symbol.definition = asm.dot()
            if symbol.is_referenced:
                asm.forget()
            return
        symbol.fragment, symbol.offset = asm.fragment, asm.offset
        asm.target.on_label(symbol)
        for observer in asm.statement_observers:
            observer.label(asm, symbol)

    def _numbered_label(self, name: str) -> Symbol:
        symbols = self.asm.symbols
        digits = name.removesuffix("$")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 20):
            raise SourceError(f"a label that starts with a digit must be a number, not '{name}'")
        label = str(int(digits)) + name[len(digits) :]
        if label in symbols.open_dollars:
            raise SourceError(f"'{label}' is already defined")
        if digits != name:
            symbols.open_dollars.add(label)
        symbols.instances[label] = symbols.instances.get(label, 0) + 1
        return symbols.numbered(label, 0, self.asm.place)

    def formula(self, name: str) -> Expr:
        """The present value of a symbol that `.eqv` defined."""
        if self._formula_depth >= MAX_FORMULA_DEPTH:
            raise SourceError(f"'{name}' uses itself, or over {MAX_FORMULA_DEPTH} levels of '.eqv'")
        text = self.asm.symbols.formulas[name]
        self.asm.volatile = True
        self.budget.spend(OPENING_COST + len(text))
        self._formula_depth += 1
        try:
            return self.asm.parse(text)
        finally:
            self._formula_depth -= 1
