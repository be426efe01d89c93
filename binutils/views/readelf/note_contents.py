"""What is inside a note, as text and as JSON fields."""

from typing import NamedTuple

from binutils.elf import schemas
from binutils.elf.constants import NT_FILE, NT_GNU_BUILD_ID
from binutils.elf.file import ElfFile
from binutils.elf.names import numbered, split_flags
from binutils.elf.notes import Note
from binutils.text import c_string, decode, display, unicode_text
from binutils.views.readelf.note_types import FDO_DLOPEN, FDO_PACKAGING

_SYSTEMS = numbered(0, "Linux Hurd Solaris FreeBSD NetBSD Syllable NaCl")
_PAX_FLAGS = numbered(0, "+mprotect -mprotect +guard -guard +ASLR -ASLR")
_METADATA = {FDO_PACKAGING: "Packaging", FDO_DLOPEN: "Dlopen"}
_ANDROID_FIELD = 64


class Contents(NamedTuple):
    text: str  # Without its last newline.
    fields: dict[str, object] | None = None


def spaced_hex(data: bytes) -> str:
    return data.hex(" ") + " " if data else ""


def contents_of(elf: ElfFile, note: Note, wide: bool) -> Contents:
    owner, data = note.owner, note.descriptor
    if owner.startswith("GNU"):
        return _gnu(elf, note, wide)
    if owner.startswith("stapsdt"):
        return _probe(elf, data)
    if owner.startswith("CORE"):
        return _mapped_files(elf, data) if note.type == NT_FILE else _process_note(elf, note)
    if owner.startswith("FDO") and note.type in _METADATA and data:
        text = c_string(data)
        label = _METADATA[note.type]
        return Contents(f"    {label} Metadata: {display(text)}", {"metadata": unicode_text(text)})
    text = f"   description data: {spaced_hex(data)}" if data else ""
    return Contents(text, _undisplayed_fields(elf, note))


def _words(elf: ElfFile, data: bytes) -> list[int]:
    return elf.layout.record(schemas.word).values(data)


def _damaged(elf: ElfFile, cause: str, text: str) -> Contents:
    elf.image.warn(cause)
    return Contents(text)


def _gnu(elf: ElfFile, note: Note, wide: bool) -> Contents:
    data = note.descriptor
    if note.type == 1:
        return _abi_tag(elf, data)
    if note.type == 2:
        return _capabilities(elf, data)
    if note.type == NT_GNU_BUILD_ID:
        return Contents(f"    Build ID: {data.hex()}", {"build_id": data.hex()})
    if note.type == 4:
        version = c_string(data)
        return Contents(f"    Version: {display(version)}", {"version": unicode_text(version)})
    if note.type == 5:
        from binutils.views.readelf.note_properties import properties

        return properties(elf, data, wide)
    return Contents(f"    Description data: {spaced_hex(data)}")


def _abi_tag(elf: ElfFile, data: bytes) -> Contents:
    if len(data) < 16:
        return _damaged(elf, "a GNU ABI tag note is too short", "    <corrupt GNU_ABI_TAG>")
    system, *version = _words(elf, data[:16])
    text = f"    OS: {_SYSTEMS.get(system, 'Unknown')}, ABI: {'.'.join(map(str, version))}"
    return Contents(text, {"os": system, "os_name": _SYSTEMS.get(system), "abi": version})


def _capabilities(elf: ElfFile, data: bytes) -> Contents:
    label = "      Hardware Capabilities: "
    if len(data) < 8:
        return _damaged(elf, "a GNU hardware capabilities note is too short", label)
    count, mask = _words(elf, data[:8])
    text = f"{label}num entries: {count}, enabled mask: {mask:x}"
    return Contents(text, {"count": count, "mask": mask})


def _probe(elf: ElfFile, data: bytes) -> Contents:
    record, digits = elf.layout.record(schemas.wide), elf.bits // 4
    strings = [decode(raw) for raw in data[3 * record.size :].split(b"\0", 3)]
    if len(strings) < 4:
        return _damaged(elf, "a SystemTap note is too short", "  <corrupt - note is too small>")
    location, base, semaphore = record.values(data[: 3 * record.size])
    provider, name, arguments = map(display, strings[:3])
    text = (
        f"    Provider: {provider}\n    Name: {name}\n    Location: 0x{location:0{digits}x}, "
        f"Base: 0x{base:0{digits}x}, Semaphore: 0x{semaphore:0{digits}x}\n"
        f"    Arguments: {arguments}"
    )
    named = zip(("provider", "name", "arguments"), map(unicode_text, strings), strict=False)
    return Contents(
        text, {**dict(named), "location": location, "base": base, "semaphore": semaphore}
    )


def _process_note(elf: ElfFile, note: Note) -> Contents:
    from binutils.elf.core import note_fields

    fields = note_fields(elf, note)
    texts = {name: unicode_text(value) for name, value in fields.items() if isinstance(value, str)}
    return Contents("", {**fields, **texts} or None)


def _mapped_files(elf: ElfFile, data: bytes) -> Contents:
    from binutils.elf.core import read_mapped_files

    if (found := read_mapped_files(elf, data)) is None:
        return Contents("    Malformed note - too short for supplied file count")
    page_size, rows = found
    files = [
        {"start": start, "end": end, "page_offset": page, "path": unicode_text(path)}
        for start, end, page, path in rows
    ]
    fields = {"page_size": page_size, "files": files}
    if elf.bits == 64:
        # GNU 2.40 says this whatever it was built for.
        return Contents("    Cannot decode 64-bit note in 32-bit build", fields)
    lines = [f"    Page size: {page_size}", "         Start         End Page Offset"]
    for start, end, page, path in rows:
        lines.append(f"    0x{start:08x}  0x{end:08x}  0x{page:08x}\n        {display(path)}")
    return Contents("\n".join(lines), fields)


def _undisplayed_fields(elf: ElfFile, note: Note) -> dict[str, object] | None:
    """For the notes that the text shows only as bytes."""
    kind, data = (note.owner, note.type), note.descriptor
    if kind == ("Go", 4):
        return {"build_id": unicode_text(c_string(data))}
    if kind == ("FreeBSD", 1) and len(data) == 4:
        return {"version": _words(elf, data)[0]}
    if kind == ("Android", 1) and len(data) >= 4:
        version, build = (data[at : at + _ANDROID_FIELD] for at in (4, 4 + _ANDROID_FIELD))
        return {
            "api_level": _words(elf, data)[0],
            "ndk_version": unicode_text(c_string(version)),
            "ndk_build": unicode_text(c_string(build)),
        }
    return None


def is_netbsd(note: Note) -> bool:
    return note.owner.startswith(("NetBSD", "PaX")) and not note.owner.startswith("NetBSD-CORE")


def netbsd_line(elf: ElfFile, note: Note) -> Contents:
    """NetBSD's notes have a line of their own shape, owner and size included."""
    data = note.descriptor
    start, words = f"  NetBSD\t\t0x{len(data):08x}\t", _words(elf, data[:4])
    if note.type == 1 and words:
        release = _netbsd_release(words[0])
        fields = {"version": words[0], "release": release}
        return Contents(f"{start}IDENT {words[0]} ({release})", fields)
    if note.type == 3 and words:
        flags = split_flags(words[0], _PAX_FLAGS)[0]
        return Contents(f"{start}PaX <{''.join(flags)}>", {"flags": words[0], "flag_names": flags})
    if note.type == 5:
        name = c_string(data)
        return Contents(f"{start}MARCH <{display(name)}>", {"machine": unicode_text(name)})
    elf.image.warn(f"a NetBSD note has unknown type {note.type}")
    return Contents(f"  NetBSD\t0x{len(data):08x}\tUnknown note type: (0x{note.type:08x})")


def _netbsd_release(version: int) -> str:
    """The digits are MMmmrrpp00: major, minor, letter and patch level."""
    letter, patch = version // 10**4 % 100, version // 100 % 100
    release = f"{version // 10**8}.{version // 10**6 % 100}"
    if not letter:
        return f"{release}.{patch}"
    return release + "Z" * (letter > 26) + chr(ord("A") + version // 10**4 % 26)
