"""Shares the units or tables of a large section among workers."""

import mmap
from collections.abc import Callable, Iterator

from binutils.dwarf.line_tables import LineTable, line_table_at
from binutils.dwarf.sections import DebugSection
from binutils.parallel import worker_count, write_in_turns
from binutils.views.dwarf.dump import Dump

_PIECE = 1 << 18  # Of output.
_JOB = 1 << 16  # Of input.
_MOST_HELD = 1 << 25  # By a worker that waits for its turn.
_WORTH_WORKERS = 1 << 19


def show_tables(
    dump: Dump, section: DebugSection, listing: Callable[[LineTable, bool], bytes]
) -> None:
    """`listing` is given each line table, and whether the view is wide."""

    def pieces(chosen: slice) -> Iterator[bytes]:
        for offset in offsets[chosen]:
            if table := line_table_at(dump.info, section, offset):
                yield listing(table, dump.options.wide)

    offsets = section.table_offsets()
    show_in_turns(dump, section, offsets, pieces, "line_str")


def show_in_turns(
    dump: Dump,
    section: DebugSection,
    offsets: list[int],
    pieces: Callable[[slice], Iterator[bytes]],
    *needs: str,
) -> None:
    """`pieces` lists some of the parts at `offsets`, with sections of the kinds that it `needs`."""
    if max([len(section.data), *offsets[-1:]]) < _WORTH_WORKERS:
        dump.out.stream.writelines(pieces(slice(None)))
        return
    starts = [0]
    for index, offset in enumerate(offsets):
        if offset - offsets[starts[-1]] >= _JOB:
            starts.append(index)
    starts.append(len(offsets))
    for kind in needs:
        if shared := dump.info.sections.beside(section, kind):
            shared.reader()  # Decompressed once, before the workers part.
    stream, warnings = dump.out.stream, dump.elf.warnings
    has_warned, known = mmap.mmap(-1, 1), len(warnings)
    rest: Iterator[bytes] = iter(())
    held: list[bytes] = []

    def job(index: int, turn: int | None) -> tuple[bytes, int, int]:
        """With too much to hold, it claims a false start, and is called again in its turn."""
        nonlocal rest
        if not held:
            rest = pieces(slice(starts[index], starts[index + 1]))
        size = 0
        for piece in rest:
            held.append(piece)
            size += len(piece)
            if turn is not None and size > _PIECE:
                stream.writelines(held)
                held.clear()
                size = 0
            elif size > _MOST_HELD:
                return b"", 1, 0
        if len(warnings) > known:
            has_warned[0] = 1
        output = b"".join(held)
        held.clear()
        return output, 0, 0

    write_in_turns(stream, job, len(starts) - 1, worker_count())
    if has_warned[0] and len(warnings) == known:
        dump.elf.image.warn(f"parts of {section.name} could not be read")
