"""`--merge-notes`: each of annobin's attributes once for each stretch of code that has it."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import Layout
from binutils.elf.notes import Note, read_notes
from binutils.intervals import Range, merged
from binutils.rewrite.model import Draft

_SECTION = ".gnu.build.attributes"
_VERSION = b"GA$\1"

_Claims = dict[tuple[int, bytes], list[Range]]  # By a note's type and name.


def merge_build_notes(draft: Draft) -> None:
    """Notes that are loaded, or whose addresses are yet to be relocated, stay as they are."""
    for piece in draft.kept:
        is_notes = piece.type == c.SHT_NOTE and piece.name.startswith(_SECTION)
        is_free = not piece.tables and not piece.flags & (c.SHF_ALLOC | c.SHF_COMPRESSED)
        if piece.source and is_notes and is_free:
            notes = _notes(draft.layout, _claims(draft.layout, read_notes(piece.source)))
            if 0 < len(notes) < piece.size and piece.alignment <= 4:
                piece.fill(notes)


def _claims(layout: Layout, notes: list[Note]) -> _Claims:
    """None at all if a note is of another kind. One without a range has the last of its type."""
    address = layout.record(schemas.wide)
    latest: dict[int, Range] = {}
    claims: _Claims = {}
    for note in notes:
        if len(note.descriptor) == 2 * address.size:
            start, end = address.values(note.descriptor)
            latest[note.type] = start, end
        elif note.descriptor:
            return {}
        if note.type not in latest or not note.raw_name.startswith(b"GA"):
            return {}
        claims.setdefault((note.type, note.raw_name), []).append(latest[note.type])
    return claims


def _notes(layout: Layout, claims: _Claims) -> bytes:
    """Those of one range stand together, the version first, and only the first has the range."""
    header, address = layout.record(schemas.note_header), layout.record(schemas.wide)
    rows = sorted(
        (kind, span, not name.startswith(_VERSION), name[3:], name)
        for (kind, name), ranges in claims.items()
        for span in merged(ranges)  # The code in a gap may have been built otherwise.
    )
    parts, latest = [], None
    for kind, span, _, _, name in rows:
        descriptor = b"" if latest == (kind, span) else address.build_table(value=list(span))
        latest = kind, span
        parts.append(header.build(n_namesz=len(name), n_descsz=len(descriptor), n_type=kind))
        parts += [name, bytes(-len(name) % 4), descriptor]
    return b"".join(parts)
