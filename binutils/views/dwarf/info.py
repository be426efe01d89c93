"""`-wi`: the units of `.debug_info` and `.debug_types`, and their entries."""

from collections.abc import Iterator

from binutils.dwarf import names
from binutils.dwarf.entries import Entry
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.text import unicode_text
from binutils.views.dwarf.attributes import Attributes
from binutils.views.dwarf.dump import Dump, number
from binutils.views.dwarf.sharing import show_in_turns
from binutils.views.json_output import Rows

_PIECE = 1 << 18  # Of output.


def show(dump: Dump, section: DebugSection) -> None:
    start = dump.options.start
    if not start:
        dump.heading(section)
    units = [unit for unit in dump.info.units_in(section) if unit.end > start]
    listing = _Listing(dump)
    if start:
        dump.out.stream.writelines(listing.pieces(units))
    else:
        offsets = [unit.offset for unit in units]
        show_in_turns(dump, section, offsets, lambda at: listing.pieces(units[at]), "abbrev", "str")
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
