"""`-wg`: `.gdb_index` and `.debug_names`."""

from collections import Counter
from collections.abc import Iterator

from binutils.arch.numbering import numbered
from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Field
from binutils.dwarf.indexes import GdbIndex, NameIndex, name_indexes
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, json_text, number, shown, string_at
from binutils.views.dwarf.list_tables import Allowance
from binutils.views.dwarf.public_names import SYMBOL_KINDS
from binutils.views.dwarf.spelling import form_name, tag_name

_INDEX_ATTRIBUTES = numbered(
    "DW_IDX_", "1:compile_unit type_unit die_offset parent type_hash 8192:GNU_internal GNU_external"
)
_UNIT_MASK = 0xFFFFFF


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    allowance = Allowance(section)
    if section.kind == "gdb_index":
        _show_gdb_index(dump, GdbIndex(section), allowance)
        return
    for index in name_indexes(section):
        _show_header(dump, index)
        _show_names(dump, index, allowance)


def _symbol_line(title: str, items: list[str]) -> str:
    return title + (" " if len(items) == 1 else "\n\t" if items else "") + "\n\t".join(items)


def _show_gdb_index(dump: Dump, index: GdbIndex, allowance: Allowance) -> None:
    line, count = dump.out.line, len(index.units)
    line(f"Version {index.version}\n\nCU table:")
    for place, (offset, size) in enumerate(index.units):
        line(f"[{place:3}] {number(offset)} - {number(offset + size - 1 & (1 << 64) - 1)}")
    line("\nTU table:")
    for place, (offset, type_offset, signature) in enumerate(index.type_units):
        line(f"[{place:3}] {number(offset)} {number(type_offset)} {signature:016x} ")
    line("\nAddress table:")
    for start, end, unit in index.addresses:
        line(f"{start:016x} {end:016x} {unit}")
    line("\nSymbol table:")
    for slot, name, words in index.symbols():
        allowance.spend(len(words))
        items = []
        for word in words:
            unit, scope = word & _UNIT_MASK, "static" if word >> 31 else "global"
            owner = str(unit) if unit < count else f"T{unit - count}"
            items.append(f"{owner} [{scope}, {SYMBOL_KINDS[word >> 28 & 7]}]")
        line(_symbol_line(f"[{slot:3}] {shown(name)}:", items))


def _show_header(dump: Dump, index: NameIndex) -> None:
    line, text = dump.out.line, index.augmentation.partition(b"\0")[0].decode("latin-1")
    octets = "".join(f" {byte:02x}" for byte in index.augmentation)
    quoted = f'  ("{text}")' if text.isascii() and text.isprintable() else ""
    line(f"Version {index.version}\nAugmentation string:{octets}{quoted}")
    for title, offsets in ("CU", index.units), ("TU", index.type_units):
        line(f"{title} table:")
        line("".join(f"[{place:3}] {number(offset)}\n" for place, offset in enumerate(offsets)))
    line("Foreign TU table:")
    line("".join(f"[{place:3}] {key:016x} \n" for place, key in enumerate(index.foreign_units)))
    count, used = len(index.buckets), sum(map(bool, index.buckets))
    line(f"Used {used} of {count} bucket{'' if count == 1 else 's'}.")
    if count:
        lengths = Counter(value % count for value in index.hashes).values()
        clashes, longest = len(index.hashes) - len(lengths), max(lengths, default=1) - 1
        line(
            f"Out of {len(index.strings)} items there are {clashes} bucket clashes "
            f"(longest of {longest} entries)."
        )


def _value_text(field: Field, value: int, wide: bool) -> str:
    name = _INDEX_ATTRIBUTES.get(field.attribute, f"Unknown IDX value: {field.attribute:x}")
    if wide:
        name += f"=({form_name(field.form).removeprefix('DW_FORM_')})"
    if field.form in forms.UNIT_REFERENCES:
        return f" {name}=<{number(value)}>"
    return f" {name}={number(value) if field.form in (d.DW_FORM_data4, d.DW_FORM_data8) else value}"


def _show_names(dump: Dump, index: NameIndex, allowance: Allowance) -> None:
    dump.out.line("\nSymbol table:")
    strings = dump.info.sections.get("str")
    for place, offset in enumerate(index.strings):
        items = [
            f"<{code}> {tag_name(tag)}"
            + "".join(_value_text(*v, dump.options.wide) for v in values)
            for code, tag, values in index.entries(place)
        ]
        allowance.spend(len(items))
        key = f"#{index.hashes[place]:08x} " if index.hashes else ""
        title = f"[{place:3}] {key}{string_at(strings, '.debug_str', offset)}:"
        dump.out.line(_symbol_line(title, items or ["<no entries>"]))


def _names(dump: Dump, section: DebugSection) -> Iterator[tuple[bytes, list[object]]]:
    if section.kind == "gdb_index":
        for _, name, words in GdbIndex(section).symbols():
            kinds = [(word, SYMBOL_KINDS[word >> 28 & 7]) for word in words]
            yield (
                name,
                [{"unit": w & _UNIT_MASK, "kind": k, "static": w >> 31 == 1} for w, k in kinds],
            )
        return
    strings = dump.info.sections.get("str")
    for index in name_indexes(section):
        for place, offset in enumerate(index.strings):
            rows: list[object] = [
                {"tag": tag_name(tag)}
                | {_INDEX_ATTRIBUTES.get(f.attribute, hex(f.attribute)): n for f, n in values}
                for _, tag, values in index.entries(place)
            ]
            yield (strings.string(offset) if strings else None) or b"", rows


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    names, allowance = [], Allowance(section)
    try:
        for name, entries in _names(dump, section):
            allowance.spend(len(entries))
            names.append({"name": json_text(name), "entries": entries})
    except DwarfError as error:
        section.warn("index", 0, error)
    return {"names": names}
