"""What the `.cfi_*` directives have said: for each procedure, its steps through the code."""

# Compiled by mypyc.

from __future__ import annotations

from typing import Final, final

from binutils.asm.actions import Action
from binutils.asm.assembler import Assembler
from binutils.asm.debug.emitting import new_label
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fragment, Symbol
from binutils.dwarf import frame_program
from binutils.dwarf.constants import DW_EH_PE_omit

EH_FRAME: Final = 1
DEBUG_FRAME: Final = 2


@final
class Pointer:
    """A value and its DW_EH_PE encoding."""

    def __init__(self, encoding: int, value: Expr) -> None:
        self.encoding = encoding
        self.value = value


NO_POINTER: Final = Pointer(DW_EH_PE_omit, Expr(0))


@final
class Step:
    """Instructions that take effect at one position in the code."""

    def __init__(self, fragment: Fragment, offset: int, label: Symbol | None) -> None:
        self.fragment = fragment
        self.offset = offset
        self.label = label  # Only where relocations will need it.
        self.data = b""
        # What is not plain bytes, by where in `data` it belongs.
        self.insertions: list[tuple[int, Action]] | None = None


@final
class Frame:
    def __init__(self, start: Symbol, first: Step, return_column: int, cfa_offset: int) -> None:
        self.start = start
        self.end = start
        self.steps = [first]
        self.last = first
        self.shareable = -1  # How much of the first step a CIE may hold; -1 for all.
        self.return_column = return_column
        self.personality = NO_POINTER
        self.lsda = NO_POINTER
        self.is_signal_frame = False
        self.sections = 0
        self.cfa_offset = cfa_offset
        self.remembered: list[int] = []


@final
class Frames:
    def __init__(self, asm: Assembler) -> None:
        self.all: list[Frame] = []
        self.sections = EH_FRAME
        self._used = 0
        self.is_relaxed = asm.target.links_relax
        # Each subsection may have a procedure open. They go by their lists of fragments.
        self._open: dict[int, Frame] = {}
        self._recent: Frame | None = None

    def start(self, asm: Assembler, is_simple: bool) -> None:
        if _key(asm) in self._open:
            raise SourceError("the previous '.cfi_startproc' has no '.cfi_endproc'")
        asm.section.has_instructions = True  # If only as data. So it is laid out with the code.
        target, start = asm.target, new_label(asm)
        first = Step(asm.fragment, asm.offset, start)
        first.data = b"" if is_simple else target.initial_frame
        cfa_offset = 0 if is_simple else target.initial_cfa_offset
        self._recent = self._open[_key(asm)] = Frame(start, first, target.return_column, cfa_offset)
        self.all.append(self._recent)

    def end(self, asm: Assembler) -> None:
        frame = self.current(asm)
        self._used |= self.sections  # A table that was begun gets all later procedures.
        frame.end, frame.sections = new_label(asm), self._used
        del self._open[_key(asm)]
        self._recent = None

    def current(self, asm: Assembler) -> Frame:
        frame = self._recent
        if frame is None or frame.last.fragment is not asm.fragment:
            frame = self._recent = self._open.get(_key(asm))
            if frame is None:
                raise SourceError("no '.cfi_startproc' is open in this section")
        return frame

    def step(self, asm: Assembler) -> Frame:
        """The present procedure, with its last step at the present position."""
        frame = self.current(asm)
        fragment, offset = asm.fragment, asm.offset
        if frame.last.fragment is not fragment or frame.last.offset != offset:
            frame.last = Step(fragment, offset, new_label(asm) if self.is_relaxed else None)
            frame.steps.append(frame.last)
        return frame

    def private_step(self, asm: Assembler) -> Frame:
        """Like `step`, for an instruction that stays out of the CIE, as all after it do."""
        frame = self.step(asm)
        if frame.shareable < 0:
            frame.shareable = len(frame.steps[0].data)
        return frame

    def check_closed(self, asm: Assembler) -> None:
        for frame in self._open.values():
            asm.place = frame.start.place
            asm.error("this '.cfi_startproc' has no '.cfi_endproc'")


def _key(asm: Assembler) -> int:
    return id(asm.section.subsections[asm.subsection])


@final
class Rule(Action):
    """A directive whose instructions do not depend on what came before."""

    def __init__(self, frames: Frames, data: bytes, cfa_offset: int | None = None) -> None:
        self.instruction = ""
        self.frames = frames
        self.data = data
        self.cfa_offset = cfa_offset

    def run(self, asm: Assembler) -> None:
        frame = self.frames.step(asm)
        frame.last.data += self.data
        if self.cfa_offset is not None:
            frame.cfa_offset = self.cfa_offset


@final
class Adjustment(Action):
    def __init__(self, frames: Frames, amount: int) -> None:
        self.instruction = ""
        self.frames = frames
        self.amount = amount

    def run(self, asm: Assembler) -> None:
        frame = self.frames.step(asm)
        frame.cfa_offset += self.amount
        factor = asm.target.data_alignment_factor
        frame.last.data += frame_program.define_cfa_offset(frame.cfa_offset, factor)
