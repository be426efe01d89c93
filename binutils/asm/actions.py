"""The finished meaning of a statement, which the reader caches under the statement's text."""

# Compiled by mypyc.

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, final

from mypy_extensions import mypyc_attr

from binutils.asm.model import Fixup, Symbol, Tail

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler


@mypyc_attr(allow_interpreted_subclasses=True)
class Action:
    """What to do each time a statement is met. `run` may raise SourceError.

    It is run again for the same text unless building it set `asm.volatile`, which the expression
    parser does on reading `.`, a numeric label or a symbol that changes.
    """

    def __init__(self) -> None:
        # Set by the reader for an instruction: its text, without labels and comments.
        self.instruction = ""

    def run(self, asm: Assembler) -> None:
        """By itself, nothing."""


@final
class Code(Action):
    """An instruction: bytes, their fixups, and then perhaps a part of variable size."""

    def __init__(
        self, data: bytes, fixups: list[Fixup] | None = None, tail: Tail | None = None
    ) -> None:
        self.instruction = ""
        self.data = data
        self.fixups = fixups
        self.tail = tail

    def run(self, asm: Assembler) -> None:
        if self.fixups is not None:
            for fixup in self.fixups:
                asm.add_fixup(fixup)
        asm.emit(self.data)
        if self.tail is not None:
            asm.end_fragment(self.tail)


# Is given the text after the directive's name, stripped and without comments. It either does its
# work and returns None, or returns the work as an Action, which is then run and cached.
Directive = Callable[["Assembler", str], Action | None]


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """Follows a run, once added to `asm.observers`: debug information, a listing, a check.

    `asm.place` is the statement's place, and `asm.fragment` with `asm.offset` the position.
    """

    def line(self, asm: Assembler) -> None:
        """A source line or a line of an expansion starts. Only if in `asm.line_observers`.

        Lines that a conditional skips or a macro's definition swallows are not announced.
        """

    def label(self, asm: Assembler, symbol: Symbol) -> None:
        """A label of the source has been defined.

        This and the next two are called only if it is in `asm.statement_observers`.
        """

    def before_instruction(self, asm: Assembler, text: str) -> None:
        """An instruction has been encoded and is about to be emitted."""

    def after_instruction(self, asm: Assembler, text: str) -> None:
        """It has been emitted."""

    def end_of_input(self, asm: Assembler) -> None:
        """Nothing is laid out yet. Anything may still be emitted, tails too."""

    def code_laid_out(self, asm: Assembler) -> None:
        """Labels in sections that hold instructions have their final addresses.

        Symbols may still be given values, as location views are, and sections without
        instructions may be made and added to. Those are laid out afterwards.
        """

    def finished(self, asm: Assembler) -> None:
        """Every section has its `contents` and `relocations`, and there was no error."""
