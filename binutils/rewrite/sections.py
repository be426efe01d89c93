"""Which sections a copy has, and their names, flags and addresses."""

import os
import zlib
from typing import TypeVar

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.image import map_file
from binutils.rewrite.model import Draft, Piece
from binutils.rewrite.options import AddressChange, CopyOptions
from binutils.text import encode
from binutils.wildcards import matches

_Value = TypeVar("_Value")

_FLAG_BITS = {
    "alloc": c.SHF_ALLOC,
    "code": c.SHF_EXECINSTR,
    "merge": c.SHF_MERGE,
    "strings": c.SHF_STRINGS,
    "exclude": c.SHF_EXCLUDE,
}
FLAG_WORDS = (*_FLAG_BITS, "load", "noload", "readonly", "debug", "data", "rom", "contents")
_SET_BY_WORDS = sum(_FLAG_BITS.values()) | c.SHF_WRITE
_DEBUG_LINK = ".gnu_debuglink"
_DROPS_DEBUGGING = ("all", "debug", "unneeded")


def select_sections(draft: Draft, options: CopyOptions) -> None:
    for piece in draft.pieces:
        piece.is_removed = _is_unwanted(draft, piece, options)
        if piece.tables and piece.name in options.removed_relocations:
            piece.tables = []
        piece.tables = [t for t in piece.tables if t.source.name not in options.removed_sections]
    for group in draft.pieces:
        if group.type == c.SHT_GROUP:
            _settle_group(group, options)


def _is_unwanted(draft: Draft, piece: Piece, options: CopyOptions) -> bool:
    name = piece.name
    if name in options.kept_sections:
        return False
    if name in options.removed_sections:
        if name in options.only_sections:
            raise draft.error(f"section {name} matches both -j and -R")
        if name in options.updated_sections:
            raise draft.error(f"section {name} is to be both updated and removed")
        return True
    if options.only_sections and name not in options.only_sections:
        return True
    if options.strip in ("dwo", "not-dwo"):
        return name.endswith(".dwo") == (options.strip == "dwo")
    return piece.is_debugging and (options.strip in _DROPS_DEBUGGING or options.discard == "all")


def _settle_group(group: Piece, options: CopyOptions) -> None:
    """A group goes with its last member or its signature. What is left of it is then on its own."""
    signature = group.signature.label if group.signature else ""
    is_nameless = signature in options.stripped_symbols or (
        options.strip == "all" and signature not in options.kept_symbols
    )
    if is_nameless or not group.signature or all(member.is_removed for member in group.members):
        group.is_removed = True
    if group.is_removed:
        for member in group.members:
            member.flags &= ~c.SHF_GROUP


def add_sections(draft: Draft, options: CopyOptions) -> None:
    for name, data in reversed(options.added_sections):
        if draft.find(name):
            raise draft.error(f"cannot add section {name}: there is one of that name")
        piece = Piece(name, _type_for(name), 0, data)
        if (words := _setting(options.section_flags, name)) is not None:
            set_flags(piece, words | {"contents"})
        piece.alignment = _setting(options.section_alignments, name) or 1
        address = _moved(options.address_changes, name, 0, 0)
        piece.place(address, _moved(options.load_changes, name, 0, address))
        draft.pieces.append(piece)
    if options.debug_link and draft.find(_DEBUG_LINK):
        draft.remark(f"there is a {_DEBUG_LINK} section already, and it is kept")
    elif options.debug_link:
        draft.pieces.append(_debug_link(draft, options.debug_link))


def check_loadable(draft: Draft) -> None:
    for piece in draft.kept if draft.segments else ():
        was_loaded = piece.source is not None and piece.source.flags & c.SHF_ALLOC
        if piece.flags & c.SHF_ALLOC and piece.size and not was_loaded:
            draft.remark(f"section {piece.name} is in no segment, so a loader will not load it")


def _debug_link(draft: Draft, path: str) -> Piece:
    name = encode(os.path.basename(path))
    checksum = draft.layout.record(schemas.word).build(value=zlib.crc32(map_file(path)))
    piece = Piece(_DEBUG_LINK, c.SHT_PROGBITS, 0, name + bytes(4 - len(name) % 4) + checksum)
    piece.alignment = 4
    return piece


def _type_for(name: str) -> int:
    if name.startswith(".note") and name != ".note.GNU-stack":
        return c.SHT_NOTE
    return c.ARRAY_TYPES_BY_NAME.get(name, c.SHT_PROGBITS)


def _setting(settings: list[tuple[str, _Value]], name: str) -> _Value | None:
    return next((value for pattern, value in reversed(settings) if matches(pattern, name)), None)


def change_sections(draft: Draft, options: CopyOptions) -> None:
    """All options go by the names that the input has."""
    for change in dict.fromkeys(options.address_changes + options.load_changes):
        names = [piece.name for piece in draft.pieces] + [n for n, _ in options.added_sections]
        if options.change_warnings and not any(matches(change.pattern, name) for name in names):
            draft.remark(f"there is no section {change.pattern} to change the address of")
    limit = 1 << draft.layout.bits
    for piece in draft.kept:
        name = piece.name
        shift = options.address_shift
        piece.address = _moved(options.address_changes, name, piece.address, shift) % limit
        piece.load_address = _moved(options.load_changes, name, piece.load_address, shift)
        piece.load_address %= limit
        piece.name, words = options.renamed_sections.get(name, (name, None))
        prefix = options.section_prefix
        piece.name = (
            prefix or options.allocated_prefix * bool(piece.flags & c.SHF_ALLOC)
        ) + piece.name
        if piece.type == c.SHT_PROGBITS:
            piece.type = c.ARRAY_TYPES_BY_NAME.get(piece.name, piece.type)
        for flags in (words, _setting(options.section_flags, name)):
            if flags is not None:
                set_flags(piece, flags)
        if alignment := _setting(options.section_alignments, name):
            piece.alignment = alignment
        if options.strip == "not-debug" and name not in options.kept_sections:
            _hollow(piece)
    start = draft.entry if options.start is None else options.start
    draft.entry = (start + options.start_shift) % limit


def _moved(changes: list[AddressChange], name: str, address: int, shift: int) -> int:
    """`shift` applies where no change names the section."""
    change = _setting([(change.pattern, change) for change in changes], name)
    if change is None:
        return address + shift
    return change.value if change.is_absolute else address + change.value


def set_flags(piece: Piece, words: frozenset[str]) -> None:
    """Contents cannot be taken away; a section that gains some gets zeros."""
    piece.flags &= ~_SET_BY_WORDS
    piece.flags |= sum(bit for word, bit in _FLAG_BITS.items() if word in words)
    piece.flags |= 0 if "readonly" in words else c.SHF_WRITE
    if not piece.is_stored and ("alloc" not in words or words & {"contents", "load"}):
        piece.type = c.SHT_PROGBITS
    piece.is_loaded = piece.is_stored and words >= {"alloc", "load"}
    piece.is_in_binary = (
        piece.is_stored and bool(words & {"alloc", "load"}) and "noload" not in words
    )


def keep_only_symbols(draft: Draft) -> None:
    """The sections stay as empty places for the symbols to lie in, and nothing is loaded."""
    for piece in draft.kept:
        if piece.type != c.SHT_GROUP:
            piece.fill(b"")
            piece.flags &= ~c.SHF_COMPRESSED
            piece.tables = []
    draft.segments, draft.pinned, draft.entry = [], None, 0


def _hollow(piece: Piece) -> None:
    """A debug file keeps the headers of what is loaded, and the notes that identify it."""
    if piece.flags & c.SHF_ALLOC and piece.type != c.SHT_NOTE:
        piece.type, piece.data = c.SHT_NOBITS, b""
        piece.flags &= ~c.SHF_INFO_LINK
        piece.is_loaded = piece.is_in_binary = False
