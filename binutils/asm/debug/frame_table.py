"""Writes `.eh_frame` and `.debug_frame`: a common entry (CIE) for like procedures, an FDE each."""

# Compiled by mypyc.

from bisect import bisect_left
from typing import Final, final

from binutils.asm.assembler import Assembler
from binutils.asm.debug.breaks import find_breaks
from binutils.asm.debug.emitting import (
    begin_length,
    emit_address,
    emit_distance,
    emit_number,
    end_length,
    new_label,
    open_section,
)
from binutils.asm.debug.frames import (
    DEBUG_FRAME,
    EH_FRAME,
    NO_POINTER,
    Frame,
    Frames,
    Pointer,
    Step,
)
from binutils.asm.errors import SourceError
from binutils.asm.model import DATA, Expr, Fixup, Fragment, Symbol
from binutils.dwarf import frame_program
from binutils.dwarf.constants import DW_EH_PE_pcrel, DW_EH_PE_sdata4
from binutils.elf.constants import SHF_ALLOC
from binutils.leb128 import encode_signed, encode_unsigned

_ADDRESS_ENCODING: Final = DW_EH_PE_pcrel | DW_EH_PE_sdata4
_LARGEST_ADVANCE: Final = 0xFFFFFFFF


def write_frames(asm: Assembler, frames: Frames) -> None:
    for kind in (EH_FRAME, DEBUG_FRAME):
        chosen = [frame for frame in frames.all if frame.sections & kind]
        if chosen:
            _Table(asm, kind == EH_FRAME).write(chosen)


def emit_pointer(asm: Assembler, pointer: Pointer) -> None:
    size = _pointer_size(asm, pointer)
    if pointer.encoding & DW_EH_PE_pcrel:
        asm.add_fixup(Fixup(0, size, pointer.value, DATA, True))
        asm.emit(bytes(size))
    else:
        asm.emit_value(pointer.value, size)


def _pointer_size(asm: Assembler, pointer: Pointer) -> int:
    if pointer is NO_POINTER:
        return 0
    return frame_program.pointer_size(pointer.encoding, asm.target.bits // 8)


def _last_address(asm: Assembler, fragments: list[Fragment]) -> int:
    """The source may have written entries of its own, which are not laid out yet."""
    address = 0
    for fragment in fragments[:-1]:
        fragment.address, fragment.tail_address = address, address + len(fragment.data)
        address = fragment.tail_address + (
            fragment.tail.measure(asm, fragment) if fragment.tail else 0
        )
    return address


@final
class _Common:
    def __init__(self, label: Symbol, instructions: bytes) -> None:
        self.label = label
        self.instructions = instructions


@final
class _Table:
    def __init__(self, asm: Assembler, is_eh: bool) -> None:
        self.asm = asm
        self.is_eh = is_eh
        self.word = asm.target.bits // 8
        self.alignment = 4 if is_eh else self.word
        # By all else that procedures must have in common, and then by their instructions.
        self.commons: dict[tuple[object, ...], dict[bytes, _Common]] = {}
        self.breaks: dict[Fragment, list[int]] = {}
        for section in asm.sections:
            if asm.target.links_relax and section.has_instructions:
                find_breaks(section, self.breaks)
        self.advances: dict[int, bytes] = {}
        name = ".eh_frame" if is_eh else ".debug_frame"
        section = open_section(asm, name, SHF_ALLOC if is_eh else 0, self.word)
        self.base = _last_address(asm, section.subsections[0])

    def write(self, frames: list[Frame]) -> None:
        for frame in frames:
            self.asm.place = frame.start.place
            try:
                self._describe(frame, self._common(frame), frame is frames[-1])
            except SourceError as error:
                self.asm.recover(error)

    def _common(self, frame: Frame) -> _Common:
        """The latest CIE whose instructions the frame's begin with, or a new one."""
        key: tuple[object, ...] = (frame.return_column, frame.is_signal_frame)
        if self.is_eh:
            value = frame.personality.value
            key += (frame.lsda.encoding, frame.personality.encoding, value.symbol, value.number)
        known = self.commons.setdefault(key, {})
        data = frame.steps[0].data
        data = data[: frame.shareable] if frame.shareable >= 0 else data
        # A later CIE never begins with an earlier one, so the shortest match is the latest.
        if len(known) <= len(data):
            found = [instructions for instructions in known if data.startswith(instructions)]
        else:
            found = [data[:size] for size in range(len(data), -1, -1) if data[:size] in known]
        if found:
            return known[found[-1]]
        common = known[data] = _Common(new_label(self.asm), data)
        self._write_common(frame, data)
        return common

    def _write_common(self, frame: Frame, instructions: bytes) -> None:
        asm, target = self.asm, self.asm.target
        version = asm.options.cie_version or target.cie_version
        start = begin_length(asm)
        emit_number(asm, 0 if self.is_eh else 0xFFFFFFFF, 4)
        asm.emit(bytes([version]) + self._augmentation(frame).encode() + b"\0")
        if version >= 4:
            asm.emit(bytes([self.word, 0]))
        asm.emit(encode_unsigned(target.code_alignment_factor))
        asm.emit(encode_signed(target.data_alignment_factor))
        if version == 1 and frame.return_column > 0xFF:
            raise SourceError("a return column over 255 needs --gdwarf-cie-version=3")
        asm.emit(
            bytes([frame.return_column]) if version == 1 else encode_unsigned(frame.return_column)
        )
        if self.is_eh:
            self._write_augmentation_data(frame)
        asm.emit(instructions)
        self._end_entry(start, self.alignment)

    def _augmentation(self, frame: Frame) -> str:
        letters = "P" * (frame.personality is not NO_POINTER) + "L" * (frame.lsda is not NO_POINTER)
        return (f"z{letters}R" if self.is_eh else "") + "S" * frame.is_signal_frame

    def _write_augmentation_data(self, frame: Frame) -> None:
        asm, personality = self.asm, frame.personality
        encodings = [frame.lsda.encoding] * (frame.lsda is not NO_POINTER) + [_ADDRESS_ENCODING]
        if personality is NO_POINTER:
            asm.emit(bytes([len(encodings)]))
        else:
            size = 1 + _pointer_size(asm, personality) + len(encodings)
            asm.emit(bytes([size, personality.encoding]))
            emit_pointer(asm, personality)
        asm.emit(bytes(encodings))

    def _describe(self, frame: Frame, common: _Common, is_last: bool) -> None:
        asm = self.asm
        if frame.end.address - frame.start.address > _LARGEST_ADVANCE:
            raise SourceError("a procedure cannot be over 4 GiB long")
        start = begin_length(asm)
        if self.is_eh:
            emit_number(asm, start - common.label.offset, 4)
            emit_pointer(asm, Pointer(_ADDRESS_ENCODING, Expr(0, frame.start)))
            emit_distance(asm, frame.start, frame.end, 4)
            emit_number(asm, _pointer_size(asm, frame.lsda), 1)
            if frame.lsda is not NO_POINTER:
                emit_pointer(asm, frame.lsda)
        else:
            emit_address(asm, common.label, 4)
            emit_address(asm, frame.start)
            emit_distance(asm, frame.start, frame.end, self.word)
        previous = frame.steps[0]
        self._write_step(previous, len(common.instructions))
        for step in frame.steps[1:]:
            self._advance(previous, step)
            self._write_step(step, 0)
            previous = step
        self._end_entry(start, self.word if is_last else self.alignment)

    def _write_step(self, step: Step, done: int) -> None:
        if step.insertions is not None:
            for offset, action in step.insertions:
                self.asm.emit(step.data[done:offset])
                action.run(self.asm)
                done = offset
        self.asm.emit(step.data[done:] if done else step.data)

    def _advance(self, old: Step, new: Step) -> None:
        asm = self.asm
        delta = new.fragment.address + new.offset - old.fragment.address - old.offset
        if not delta:
            return
        data = self.advances.get(delta)
        if data is None:
            data = frame_program.advance(delta // asm.target.code_alignment_factor)
            self.advances[delta] = data
        if old.label is not None and new.label is not None and self._is_broken(old, new):
            size = len(data) - 1
            setting, subtracting = asm.target.advance_relocations[size]
            asm.add_fixup(Fixup(min(size, 1), size or 1, Expr(0, new.label), setting))
            asm.add_fixup(Fixup(min(size, 1), size or 1, Expr(0, old.label), subtracting))
        asm.emit(data)

    def _is_broken(self, old: Step, new: Step) -> bool:
        if old.fragment is not new.fragment:
            return True
        offsets = self.breaks.get(old.fragment)
        return offsets is not None and bisect_left(offsets, old.offset) < bisect_left(
            offsets, new.offset
        )

    def _end_entry(self, start: int, alignment: int) -> None:
        self.asm.emit(bytes(-(self.base + self.asm.offset) % alignment))
        end_length(self.asm, start)
