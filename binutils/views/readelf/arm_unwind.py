"""`readelf -u` for ARM."""

from collections.abc import Iterator

from binutils.arch.arm.unwind import (
    CANNOT_UNWIND,
    LAST_COMPACT_MODEL,
    Place,
    UnwindEntry,
    UnwindReader,
    unwind_sections,
)
from binutils.arch.arm.unwind_opcodes import TRUNCATED, UnwindInstruction
from binutils.elf.file import ElfFile
from binutils.text import display, unicode_text
from binutils.views.output import Output
from binutils.views.readelf.spelling import counted


def show_arm_unwind(elf: ElfFile, out: Output) -> None:
    sections = unwind_sections(elf)
    if not sections:
        out.line("\nThere are no unwind sections in this file.")
        return
    reader = UnwindReader(elf, like_readelf=True)
    for section in sections:
        count = section.size // 8
        out.line(
            f"\nUnwind section '{display(section.name)}' at offset {section.offset:#x} "
            f"contains {counted(count)}:"
        )
        for entry in reader.entries(section):
            out.line("\n" + "\n".join(_entry_lines(entry)))
        out.line()


def _entry_lines(entry: UnwindEntry) -> Iterator[str]:
    if entry.table_address is not None:
        where = f"@{entry.table_address:#x}"
    else:
        where = "0x1 [cantunwind]" if entry.word == CANNOT_UNWIND else f"{entry.word:#x}"
    yield f"{_place(entry.function)}: {where}"
    if entry.personality:
        yield f"  Personality routine: {_place(entry.personality)}"
    if entry.compact_model is not None:
        yield f"  Compact model index: {entry.compact_model}"
        if entry.compact_model > LAST_COMPACT_MODEL:
            yield "  [reserved]"
    yield from map(_instruction_line, entry.instructions)


def _place(place: Place) -> str:
    if place.name is None:
        return f"{place.address:#x}"
    distance = f"+{place.distance:#x}" if place.distance else ""
    return f"{place.address:#x} <{display(place.name)}{distance}>"


def _instruction_line(instruction: UnwindInstruction) -> str:
    code, text = instruction
    aligned = text != TRUNCATED and not text.startswith("pop {D")
    return "  " + "".join(f"{byte:#04x} " for byte in code).ljust(10 if aligned else 0) + text


def arm_unwind_json(elf: ElfFile) -> Iterator[dict[str, object]]:
    reader = UnwindReader(elf)
    for section in unwind_sections(elf):
        yield {
            "section": unicode_text(section.name),
            "section_index": section.index,
            "offset": section.offset,
            "entries": map(_entry_json, reader.entries(section)),
        }


def _entry_json(entry: UnwindEntry) -> dict[str, object]:
    return {
        "function": _place_json(entry.function),
        "word": entry.word,
        "can_unwind": entry.word != CANNOT_UNWIND,
        "table_address": entry.table_address,
        "compact_model": entry.compact_model,
        "personality": _place_json(entry.personality) if entry.personality else None,
        "instructions": [{"bytes": code.hex(), "text": text} for code, text in entry.instructions],
    }


def _place_json(place: Place) -> dict[str, object]:
    symbol = None if place.name is None else unicode_text(place.name)
    return {"address": place.address, "symbol": symbol, "symbol_offset": place.distance}
