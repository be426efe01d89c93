"""Store equal strings and constants once, and a string that ends another inside that one.

Sections merge when one description of the script takes them and their entries are alike. In
memory an entry stays in the first section that has it, so that addresses are those of GNU ld.
Of sections that are not loaded, the first holds the bytes of all.
"""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64

from binutils.elf import constants as c
from binutils.link.model import InputSection, OffsetMap
from binutils.link.state import Link

_KIND: Final = c.SHF_STRINGS | c.SHF_ALLOC | c.SHF_EXECINSTR | c.SHF_TLS


def merge_constants(link: Link) -> None:
    for output in link.outputs:
        alike: dict[tuple[int, int, int, int], list[InputSection]] = {}
        for section in output.inputs:
            if section.flags & c.SHF_MERGE and _can_merge(section):
                key = section.rule, section.flags & _KIND, section.entry_size, section.alignment
                alike.setdefault(key, []).append(section)
        for sections in alike.values():
            _merge(sections)


def _can_merge(section: InputSection) -> bool:
    """One that is not what its flags claim is copied as it is."""
    data, unit = section.data, section.entry_size
    if not section.is_live or section.flags & (c.SHF_WRITE | c.SHF_LINK_ORDER):
        return False
    if not unit or not data or len(data) % unit or len(data) != section.size:
        return False
    if section.relocations():
        return False
    if section.flags & c.SHF_STRINGS:
        return data.endswith(bytes(unit))
    return unit % section.alignment == 0


def _merge(sections: list[InputSection]) -> None:
    holder = sections[0]
    pool = _Pool(holder.entry_size, holder.alignment, holder.flags & c.SHF_STRINGS != 0)
    owners = sections if holder.flags & c.SHF_ALLOC else [holder] * len(sections)
    contents = [pool.add(s.data, owner) for s, owner in zip(sections, owners, strict=True)]
    # Sorting the many names of debug information would slow the link for little gain.
    shares = pool.build(shares_endings=holder.name != ".debug_str")
    for section, (starts, pieces) in zip(sections, contents, strict=True):
        section.offsets = OffsetMap(starts, vec[i64]([piece.offset for piece in pieces]))
        section.set_data(shares[section].getvalue() if section in shares else b"")
        if len(shares) > 1 or holder not in shares:
            section.holders = [piece.owner for piece in pieces]
        if not section.size:
            section.holder, section.alignment = pieces[0].owner, 1


@final
class _Piece:
    """A constant, or a string without its terminator."""

    def __init__(self, data: bytes, owner: InputSection) -> None:
        self.data = data
        self.owner = owner
        self.offset = 0  # Within the owner; known once the pool is built.
        self.alignment = 1  # For a string that needs more than its characters do.
        self.host: _Piece | None = None  # The string at whose end it lies.


@final
class _Pool:
    def __init__(self, unit: int, alignment: int, holds_strings: bool) -> None:
        self._pieces: dict[bytes, _Piece] = {}
        self._unit = unit
        self._alignment = alignment
        self._terminator = bytes(unit) if holds_strings else b""

    def add(self, data: bytes, owner: InputSection) -> tuple[vec[i64], list[_Piece]]:
        """The offsets of a section's pieces, and the pieces."""
        starts = vec[i64]()
        pieces: list[_Piece] = []
        start, is_aligned = 0, self._unit % self._alignment != 0
        for part in self._split(data):
            piece = self._pieces.get(part)
            if piece is None:
                piece = self._pieces[part] = _Piece(part, owner)
            # A string stays as well aligned as it is. An empty one between others is padding.
            if is_aligned and start % self._alignment == 0:
                piece.alignment = self._alignment
            elif is_aligned and part:
                piece.alignment = max(piece.alignment, start & -start)
            starts = append(starts, start)
            pieces.append(piece)
            start += len(part) + len(self._terminator)
        return starts, pieces

    def _split(self, data: bytes) -> list[bytes]:
        unit = self._unit
        if not self._terminator:
            return [data[start : start + unit] for start in range(0, len(data), unit)]
        return data.split(b"\0")[:-1] if unit == 1 else _wide_strings(data, unit)

    def build(self, shares_endings: bool) -> dict[InputSection, BytesWriter]:
        """Each owner's new contents."""
        if self._terminator and shares_endings:
            self._find_hosts()
        pieces = list(self._pieces.values())
        shares: dict[InputSection, BytesWriter] = {}
        owner, share = None, BytesWriter()
        for piece in pieces:
            if piece.host is None:
                if piece.owner is not owner:
                    owner = piece.owner
                    share = shares[owner] = BytesWriter()
                if gap := -len(share) % piece.alignment:
                    share.write(bytes(gap))
                piece.offset = len(share)
                share.write(piece.data)
                share.write(self._terminator)
        for piece in pieces:
            if (host := piece.host) is not None:
                piece.offset = host.offset + len(host.data) - len(piece.data)
                piece.owner = host.owner
        return shares

    def _find_hosts(self) -> None:
        # Only strings whose lengths differ by a multiple of the alignment are aligned alike.
        latest: dict[int, _Piece] = {}
        stored: _Piece | None = None
        # Sorted by their reversals, the strings that end a string come right after it.
        for piece in sorted(self._pieces.values(), key=_reversal, reverse=True):
            needed, residue = piece.alignment, len(piece.data) % self._alignment
            host = stored if needed == 1 else latest.get(residue)
            if host is not None and host.data.endswith(piece.data) and host.alignment >= needed:
                piece.host = host
            else:
                stored = latest[residue] = piece


def _reversal(piece: _Piece) -> bytes:
    return piece.data[::-1]


def _wide_strings(data: bytes, unit: int) -> list[bytes]:
    terminator = bytes(unit)
    strings: list[bytes] = []
    start = 0
    for end in range(0, len(data), unit):
        if data[end : end + unit] == terminator:
            strings.append(data[start:end])
            start = end + unit
    return strings
