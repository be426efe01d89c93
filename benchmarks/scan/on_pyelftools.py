"""The scan, written on pyelftools."""

import peer
from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_P_TYPE_BASE as TYPES


def symbol_names(sections, tags):
    """Only where the scan needs them: a debug-only file has no code to judge."""
    if any(s.name == ".text" and s["sh_type"] == "SHT_NOBITS" for s in sections):
        return []
    wanted = "SHT_DYNSYM" if "DT_NEEDED" in tags else "SHT_SYMTAB"
    return [y.name for s in sections if s["sh_type"] == wanted for y in s.iter_symbols()]


def read(elf, row):
    sections, segments = list(elf.iter_sections()), list(elf.iter_segments())
    entries = [tag for s in sections if s["sh_type"] == "SHT_DYNAMIC" for tag in s.iter_tags()]
    tags = {entry["d_tag"]: entry["d_val"] for entry in entries}
    notes = [note for s in sections if s["sh_type"] == "SHT_NOTE" for note in s.iter_notes()]
    interpreters = (s for s in segments if s["p_type"] == "PT_INTERP" and s["p_filesz"])
    row |= {
        "machine": elf["e_machine"],
        "type": elf["e_type"],
        "build_id": next((n["n_desc"] for n in notes if n["n_type"] == "NT_GNU_BUILD_ID"), None),
        "interpreter": next((s.data().decode("latin-1").rstrip("\0") for s in interpreters), None),
        "libraries": [entry.needed for entry in entries if entry["d_tag"] == "DT_NEEDED"],
        "run_path": [p for e in entries for k in ("runpath", "rpath") if (p := getattr(e, k, ""))],
    }
    stored = [section for section in sections if section["sh_type"] != "SHT_NOBITS"]
    return row | peer.judge(
        row,
        elf["e_entry"],
        [
            (0, elf["e_ehsize"]),
            (elf["e_phoff"], len(segments) * elf["e_phentsize"]),
            (elf["e_shoff"], len(sections) * elf["e_shentsize"]),
        ],
        [(s["sh_offset"], s["sh_size"], s["sh_addr"]) for s in stored],
        [
            (s["p_offset"], s["p_filesz"], s["p_vaddr"], TYPES.get(s["p_type"]), s["p_flags"])
            for s in segments
        ],
        symbol_names(sections, tags),
        "DT_BIND_NOW" in tags or tags.get("DT_FLAGS", 0) & 8 or tags.get("DT_FLAGS_1", 0) & 1,
        elf["e_type"] == "ET_DYN" and row["interpreter"] is not None,
    )


def describe(path):
    row = peer.contents(path)
    with open(path, "rb") as file:
        return read(ELFFile(file), row)


if __name__ == "__main__":
    peer.main(describe)
