"""Joins debug information to a run of the assembler."""

from binutils.asm.actions import Directive, Observer
from binutils.asm.assembler import Assembler
from binutils.asm.debug.cfi import FrameDirectives
from binutils.asm.debug.file_table import FileTable
from binutils.asm.debug.frame_table import write_frames
from binutils.asm.debug.frames import Frames
from binutils.asm.debug.rows import Rows


class _Writer(Observer):
    def __init__(self, frames: Frames, rows: Rows, files: FileTable) -> None:
        self.frames = frames
        self.rows = rows
        self.files = files

    def end_of_input(self, asm: Assembler) -> None:
        self.frames.check_closed(asm)

    def code_laid_out(self, asm: Assembler) -> None:
        if asm.is_flat or asm.error_count:
            return
        if self.rows.sequences or asm.find_section(".debug_info"):
            from binutils.asm.debug.line_table import write_debug_sections

            write_debug_sections(asm, self.rows, self.files)
        write_frames(asm, self.frames)


def attach(asm: Assembler) -> dict[str, Directive]:
    frames, files = Frames(asm), FileTable(asm.options)
    rows = Rows(asm, files)
    asm.observers.append(_Writer(frames, rows, files))
    return FrameDirectives(frames).table() | {
        ".file": rows.file_directive,
        ".loc": rows.loc_directive,
        ".loc_mark_labels": rows.mark_labels_directive,
    }
