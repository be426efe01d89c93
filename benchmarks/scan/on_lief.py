"""The scan, written on LIEF."""

import lief
import peer

TAG = lief.ELF.DynamicEntry.TAG
NOBITS = lief.ELF.Section.TYPE.NOBITS
lief.logging.disable()


def parse(path):
    """Leaves out all that the scan can do without."""
    config = lief.ELF.ParserConfig()
    config.parse_relocations = config.parse_symbol_versions = config.parse_overlay = False
    config.parse_symtab_symbols = False
    elf = lief.ELF.parse(path, config)
    if not elf.has(TAG.NEEDED) and elf.has(lief.ELF.Section.TYPE.SYMTAB) and has_code(elf):
        config.parse_symtab_symbols = True
        elf = lief.ELF.parse(path, config)
    return elf


def has_code(elf):
    text = elf.get_section(".text")
    return text is not None and text.type != NOBITS


def number(kind):
    return getattr(kind, "value", kind)


def describe(path):
    row, elf = peer.contents(path), parse(path)
    header = elf.header
    tags = {entry.tag: entry for entry in elf.dynamic_entries}
    flags, flags_1 = (tags[tag].value if tag in tags else 0 for tag in (TAG.FLAGS, TAG.FLAGS_1))
    note = elf.get(lief.ELF.Note.TYPE.GNU_BUILD_ID)
    run_path = tags.get(TAG.RUNPATH) or tags.get(TAG.RPATH)
    row |= {
        "machine": str(header.machine_type),
        "type": str(header.file_type),
        "build_id": None if note is None else bytes(note.description).hex(),
        "interpreter": elf.interpreter,
        "libraries": elf.libraries,
        "run_path": run_path.paths if run_path else [],
    }
    symbols = elf.dynamic_symbols if TAG.NEEDED in tags else elf.symtab_symbols
    return row | peer.judge(
        row,
        header.entrypoint,
        [
            (0, header.header_size),
            (header.program_header_offset, header.numberof_segments * header.program_header_size),
            (header.section_header_offset, header.numberof_sections * header.section_header_size),
        ],
        [(s.offset, s.size, s.virtual_address) for s in elf.sections if s.type != NOBITS],
        [
            (s.file_offset, s.physical_size, s.virtual_address, number(s.type), s.raw_flags)
            for s in elf.segments
        ],
        [name for symbol in symbols if isinstance(name := symbol.name, str)],
        TAG.BIND_NOW in tags or flags & 8 or flags_1 & 1,
        elf.is_pie,
    )


if __name__ == "__main__":
    peer.main(describe)
