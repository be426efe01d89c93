"""What a machine supplies. `binutils.asm.MACHINE.target.create(asm)` returns its Target.

`create` reads `asm.options.machine_options` and raises UsageError for one that it does not know.
No section exists yet then; `start` is called once they do.
"""

# Compiled by mypyc.

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

from binutils.asm.actions import Action, Directive
from binutils.asm.model import Expr, Fixup, Section, Symbol
from binutils.asm.parser import Dialect

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler


@mypyc_attr(allow_interpreted_subclasses=True)
class Target:
    """Methods raise SourceError for what is wrong in the source, or call `asm.warn`."""

    def __init__(self, asm: Assembler) -> None:
        self.asm = asm

        # The object file.
        self.machine = 0  # e_machine
        self.bits = 64  # The ELF class.
        self.flags = 0  # e_flags, read when the file is written.
        self.uses_rela = True  # If not, `asm.relocate` stores the addend in the field.
        self.lists_all_sections = False  # Every section gets a symbol, needed or not.
        self.unwind_section_type = 0  # What `@unwind` means in `.section`, if anything.
        # More letters for the flags of `.section`, and more names with a default (type, flags).
        self.section_flags: dict[str, int] = {}
        self.section_defaults: dict[str, tuple[int, int]] = {}

        # The language. `#` always starts a comment, `;` ends a statement.
        self.slash_starts_comment = False  # As the first character of a statement.
        # Blanks separate a macro's arguments only between names, numbers and these characters.
        self.word_characters = ""
        self.keeps_nop_filler = False  # x86's -n: a filler of 0x90 is taken at its word.
        self.word_size = 4  # Of `.word`.
        self.align_is_power = False  # `.align 3` means 8 bytes.
        self.has_extended_floats = False  # `.tfloat` and the `.x` forms give the x87's 80 bits.
        self.dialect = Dialect()  # For the expressions of directives, and the default elsewhere.

        # Call frames and line tables.
        self.links_relax = False  # The linker may shrink code, so distances in it need relocations.
        self.code_alignment_factor = 1
        self.data_alignment_factor = -8
        self.cie_version = 1
        # With `links_relax`: by the size of an advance's operand, fixups to set and subtract.
        self.advance_relocations: dict[int, tuple[int, int]] = {}
        self.leb128_relocations: tuple[int, int] | None = None  # The same for `.uleb128`.
        self.return_column = 0
        self.initial_frame = b""  # The call frame instructions that a CIE starts with.
        self.initial_cfa_offset = 0  # The offset that they leave.

    # Reading.

    def start(self) -> None:
        """`.text`, `.data` and `.bss` exist, and the first line is about to be read."""

    def instruction(self, mnemonic: str, operands: str) -> Action:
        """Encode one statement, without emitting it: usually as `Code`.

        `mnemonic` is its leading name in lower case, and is empty before `{vex}`. `operands` is
        the rest, stripped, without comments, and with character constants turned into numbers.
        The result is cached by the statement's text. Set `asm.volatile` to prevent that, and call
        `asm.set_mode` whenever the same text would come to mean something else.
        """
        raise NotImplementedError

    def directive(self, name: str) -> Directive | None:
        """The machine's own meaning of `name`, such as ".option". It overrides the common one."""
        return None

    def forget(self) -> None:
        """A symbol changed its meaning: drop every cache that holds an Expr.

        Such a cache must also leave out what was parsed with `asm.volatile` set afterwards.
        """

    def instruction_set(self) -> tuple[int, str]:
        """For the cross-check: the present mode's bits, and "att", "intel" or "riscv"."""
        return self.bits, self.asm.options.machine

    def dwarf_register(self, name: str) -> int | None:
        """The DWARF number of a register as a `.cfi_*` directive spells it, `%` included."""
        return None

    def on_label(self, symbol: Symbol) -> None:
        """A label of the source has been defined."""

    def on_section(self, previous: Section) -> None:
        """A directive has switched from `previous` to `asm.section`."""

    def on_data(self) -> None:
        """Data, a fill or an alignment with a given filler is about to join executable code."""

    def folds(self, symbol: Symbol, minus: Symbol) -> bool:
        """Whether the parser may turn the distance of two labels, known already, into a number.

        `asm.split` starts a new fragment, should the answer depend on what lies between.
        Where a number is a must, as in `.if`, the distance is used without asking.
        """
        return True

    def nop_maker(self, longest: int = 0) -> Callable[[int], bytes]:
        """Makes so many bytes of no-ops for the present mode. `longest` comes from `.nops`."""
        raise NotImplementedError

    def align_code(self, alignment: int, limit: int) -> None:
        """Pad executable code with no-ops, unless that takes over `limit` bytes (0: no limit).

        The section's own alignment has been raised already.
        """
        raise NotImplementedError

    def end_of_input(self) -> None:
        """Called after the observers' `end_of_input`, before layout."""

    def code_laid_out(self) -> None:
        """Called after the observers' `code_laid_out`. Sections made here come last."""

    # After layout.

    def keeps_difference(self, fixup: Fixup, symbol: Symbol, minus: Symbol) -> bool:
        """Whether `fix` wants to see `symbol - minus`, two labels of one section, unfolded."""
        return False

    def fix(self, fixup: Fixup, value: Expr) -> None:
        """Fill in the field with `asm.patch`, or call `asm.relocate`, or both, or raise.

        In `value`, which is `fixup.value` worked out, `symbol` and `minus` are each None, a
        label, or an undefined or common symbol. If `asm.is_flat` both are None, `number` and
        `fixup.address` are addresses, and nothing may be left to a linker.
        """
        raise NotImplementedError

    def keeps_symbol(self, type: int, symbol: Symbol) -> bool:
        """Whether a relocation must name this local label, not its section plus an offset.

        Not asked where no machine has the choice: thread-local and indirect symbols, and labels
        of mergeable sections with an addend.
        """
        return False

    def finished(self) -> None:
        """All fixups are done, and the symbol table is about to be written."""
