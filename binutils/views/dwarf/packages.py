"""`-wc`: the indexes of a package of split units."""

from binutils.dwarf.packages import PackageIndex
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, number

_TITLES = {"str_offsets": "str_off"}


def show(dump: Dump, section: DebugSection) -> None:
    index, line = PackageIndex(section), dump.out.line
    dump.heading(section)
    line(f"  Version:                 {index.version}")
    line(f"  Number of columns:       {len(index.columns)}")
    line(f"  Number of used entries:  {index.unit_count}")
    line(f"  Number of slots:         {index.slot_count}\n")
    key = "signature" if section.kind == "tu_index" else "dwo_id"
    titles = "".join(f" {_TITLES.get(kind, kind):>8}" for kind in index.columns)
    for name in "Offset", "Size":
        line(f"  {name} table\n  slot  {key:<16}  {titles}")
        for slot in index.slots:
            cells = "".join(f" {n:8}" for n in (slot.offsets if name == "Offset" else slot.sizes))
            line(f"  [{slot.number:3}] {number(slot.signature)}{cells}")
        line()


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    try:
        index = PackageIndex(section)
    except DwarfError as error:
        section.warn("index", 0, error)
        return {"units": []}
    units = []
    for slot in index.slots:
        parts = zip(index.columns, slot.offsets, slot.sizes, strict=True)
        shares = {kind: {"offset": offset, "size": size} for kind, offset, size in parts}
        units.append({"signature": slot.signature, "sections": shares})
    return {"units": units}
