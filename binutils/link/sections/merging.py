"""Store equal strings and constants once, and a string that ends another inside that one.

Sections merge when one description of the script takes them and their entries are alike. In
memory an entry stays in the first section that has it, so that addresses are those of GNU ld.
Of sections that are not loaded, the first holds the bytes of all.
"""

# Compiled by mypyc.

from itertools import accumulate
from typing import Final, final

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
        section.offsets = OffsetMap(starts, list(map(pool.offsets.__getitem__, pieces)))
        section.set_data(b"".join(shares.get(section, [])))
        if len(shares) > 1 or holder not in shares:
            section.holders = list(map(pool.owners.__getitem__, pieces))
        if not section.size:
            section.holder, section.alignment = pool.owners[pieces[0]], 1


@final
class _Pool:
    """A piece is a constant, or a string without its terminator."""

    def __init__(self, unit: int, alignment: int, holds_strings: bool) -> None:
        self.offsets: dict[bytes, int] = {}  # Within the owner; known after `build`.
        self.owners: dict[bytes, InputSection] = {}
        self._firsts: dict[bytes, bytes] = {}
        self._unit = unit
        self._alignment = alignment
        self._terminator = bytes(unit) if holds_strings else b""
        # Of the strings that need more than their characters do.
        self._alignments: dict[bytes, int] = {}

    def add(self, data: bytes, owner: InputSection) -> tuple[list[int], list[bytes]]:
        """The offsets of a section's pieces, and the pieces."""
        unit = self._unit
        if self._terminator:
            pieces = data.split(b"\0")[:-1] if unit == 1 else _wide_strings(data, unit)
            starts = list(accumulate([len(piece) + unit for piece in pieces], initial=0))[:-1]
            if unit % self._alignment:
                self._note_alignments(starts, pieces)
        else:
            starts = list(range(0, len(data), unit))
            pieces = [data[start : start + unit] for start in starts]
        owners, firsts = self.owners, self._firsts
        for index, piece in enumerate(pieces):
            first = firsts.get(piece)
            if first is None:
                owners[piece], firsts[piece] = owner, piece
            else:
                pieces[index] = first  # Most of debug information's names are repeats.
        return starts, pieces

    def _note_alignments(self, starts: list[int], pieces: list[bytes]) -> None:
        """A string stays as well aligned as it is. An empty one between others is padding."""
        most, alignments = self._alignment, self._alignments
        for start, piece in zip(starts, pieces, strict=True):
            if start % most == 0:
                alignments[piece] = most
            elif piece and start & -start > alignments.get(piece, 1):
                alignments[piece] = start & -start

    def build(self, shares_endings: bool) -> dict[InputSection, list[bytes]]:
        """The parts of each owner's new contents."""
        offsets, alignments, terminator = self.offsets, self._alignments, self._terminator
        hosts = self._find_hosts() if terminator and shares_endings else {}
        parts: list[bytes] = []
        shares: dict[InputSection, list[bytes]] = {}
        size = 0
        for piece, owner in self.owners.items():
            if piece not in hosts:
                if owner not in shares:
                    parts, size = shares.setdefault(owner, []), 0
                if alignments and (gap := -size % alignments.get(piece, 1)):
                    parts.append(bytes(gap))
                    size += gap
                offsets[piece] = size
                parts.append(piece)
                parts.append(terminator)
                size += len(piece) + len(terminator)
        for piece, host in hosts.items():
            offsets[piece] = offsets[host] + len(host) - len(piece)
            self.owners[piece] = self.owners[host]
        return shares

    def _find_hosts(self) -> dict[bytes, bytes]:
        """For each string that can lie at the end of another, that other."""
        alignments, most = self._alignments, self._alignment
        # Sorted by their reversals, the strings that end a string come right after it.
        strings = sorted([piece[::-1] for piece in self.owners], reverse=True)
        hosts: dict[bytes, bytes] = {}
        # Only strings whose lengths differ by a multiple of the alignment are aligned alike.
        latest: dict[int, bytes] = {}
        stored: bytes | None = None
        for reversal in strings:
            string = reversal[::-1]
            needed = alignments.get(string, 1) if alignments else 1
            host = stored if needed == 1 else latest.get(len(string) % most)
            if host is not None and host.endswith(string) and alignments.get(host, 1) >= needed:
                hosts[string] = host
            else:
                stored = latest[len(string) % most] = string
        return hosts


def _wide_strings(data: bytes, unit: int) -> list[bytes]:
    terminator = bytes(unit)
    strings: list[bytes] = []
    start = 0
    for end in range(0, len(data), unit):
        if data[end : end + unit] == terminator:
            strings.append(data[start:end])
            start = end + unit
    return strings
