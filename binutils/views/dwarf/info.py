"""`-wi`: the units of `.debug_info` and `.debug_types`, and their entries."""

import mmap
from collections.abc import Iterator

from binutils.dwarf import names
from binutils.dwarf.entries import Entry
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.parallel import worker_count, write_in_turns
from binutils.text import unicode_text
from binutils.views.dwarf.attributes import Attributes
from binutils.views.dwarf.dump import Dump, number
from binutils.views.json_output import Rows

_PIECE = 1 << 18  # Of output.
_JOB = 1 << 16  # Of input.
_MOST_HELD = 1 << 25  # By a worker that waits for its turn.
_WORTH_WORKERS = 1 << 19


def show(dump: Dump, section: DebugSection) -> None:
    start = dump.options.start
    if not start:
        dump.heading(section)
    units = [unit for unit in dump.info.units_in(section) if unit.end > start]
    listing = _Listing(dump)
    if start or len(section.data) < _WORTH_WORKERS:
        for piece in listing.pieces(units):
            dump.out.write_bytes(piece)
    else:
        _show_in_turns(dump, section, listing, units)
    if not listing.is_finished:
        dump.out.line()


def _header(unit: Unit) -> str:
    rows = [("Length", f"{number(unit.length)} ({8 * unit.offset_size}-bit)")]
    rows.append(("Version", str(unit.version)))
    if unit.version >= 5:
        rows.append(("Unit Type", f"{names.UNIT_TYPES.get(unit.type, '???')} ({unit.type:x})"))
    rows.append(("Abbrev Offset", number(unit.abbreviations_offset)))
    rows.append(("Pointer Size", str(unit.address_size)))
    if unit.signature is not None:
        rows.append(("Signature" if unit.is_type_unit else "DWO ID", number(unit.signature)))
    if unit.is_type_unit:
        rows.append(("Type Offset", number(unit.type_offset)))
    lines = [f"   {label + ':':<15}{value}\n" for label, value in rows]
    return f"  Compilation Unit @ offset {number(unit.offset)}:\n" + "".join(lines)


class _Listing:
    def __init__(self, dump: Dump) -> None:
        self._dump = dump
        self._spellers: dict[tuple[int, int, int], Attributes] = {}
        self.is_finished = False  # The siblings of the entry at --dwarf-start have ended.

    def pieces(self, units: list[Unit]) -> Iterator[bytes]:
        for unit in units:
            key = (unit.version, unit.address_size, unit.offset_size)
            if key not in self._spellers:
                self._spellers[key] = Attributes(self._dump, unit)
            lines = self._spellers[key].lines
            if not self._dump.options.start:
                yield _header(unit).encode()
            lines.offset = unit.first_entry
            try:
                self._spellers[key].begin(unit)
                while lines.run(_PIECE):
                    yield lines.take()
            except DwarfError as error:
                unit.section.warn("entry", lines.offset, error)
            yield lines.take()
            if lines.is_finished:
                self.is_finished = True
                return


def _show_in_turns(dump: Dump, section: DebugSection, listing: _Listing, units: list[Unit]) -> None:
    jobs: list[list[Unit]] = []
    for unit in units:
        if not jobs or unit.offset - jobs[-1][0].offset >= _JOB:
            jobs.append([])
        jobs[-1].append(unit)
    for kind in "abbrev", "str":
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
            rest = listing.pieces(jobs[index])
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

    write_in_turns(stream, job, len(jobs), worker_count())
    if has_warned[0] and len(warnings) == known:
        dump.elf.image.warn(f"parts of {section.name} could not be read")


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"units": (_describe_unit(dump, unit) for unit in dump.info.units_in(section))}


def _describe_unit(dump: Dump, unit: Unit) -> dict[str, object]:
    start, depth = dump.options.start, dump.options.depth
    entries = (
        e for e in unit.entries() if e.offset >= start and (depth is None or e.depth < depth)
    )
    return {
        "offset": unit.offset,
        "size": unit.end - unit.offset,
        "version": unit.version,
        "type": names.UNIT_TYPES.get(unit.type, unit.type),
        "address_size": unit.address_size,
        "offset_size": unit.offset_size,
        "abbreviations_offset": unit.abbreviations_offset,
        "signature": unit.signature,
        "type_offset": unit.offset + unit.type_offset if unit.is_type_unit else None,
        "entries": Rows(map(_describe_entry, entries)),
    }


def _describe_entry(entry: Entry) -> dict[str, object]:
    attributes = {}
    for attribute, (form, _) in entry.stored.items():
        value = entry.get(attribute)
        if isinstance(value, bytes | str):
            value = value.hex() if isinstance(value, bytes) else unicode_text(value)
        described = {"form": names.FORMS[form], "value": value}
        attributes[names.ATTRIBUTES.get(attribute) or hex(attribute)] = described
    place = {"offset": entry.offset, "depth": entry.depth}
    return {**place, "tag": entry.tag_name, "attributes": attributes}
