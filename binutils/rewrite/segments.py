"""The program headers of a copy, and the offsets of what they load."""

from itertools import groupby

from binutils.elf import constants as c
from binutils.elf.headers import Segment
from binutils.elf.writer import UNPLACED, NewSegment, headers_size
from binutils.rewrite.model import Draft, Piece


class _Load:
    """A loaded segment of the copy: a run of an old one's sections that have moved alike."""

    def __init__(
        self, old: Segment, pieces: list[Piece], is_first: bool, has_headers: bool
    ) -> None:
        self.old = old
        self.pieces = pieces
        self.has_headers = has_headers
        self.new = _like(old)
        if pieces:
            first = pieces[0]
            lead = first.first_address - old.address if is_first else 0
            self.new.address = first.address - lead
            self.new.physical_address += first.first_address - lead - old.address
            self.new.physical_address += first.load_address - first.first_load_address


def _like(old: Segment) -> NewSegment:
    new = NewSegment(old.type, old.flags, old.alignment)
    new.offset, new.address, new.physical_address = old.offset, old.address, old.physical_address
    new.file_size, new.memory_size = old.file_size, old.memory_size
    return new


def pin_segments(draft: Draft, image: bytearray) -> list[NewSegment]:
    """Leave all that is loaded where it is. Such a section's bytes can only be overwritten."""
    for piece in draft.kept:
        source = piece.source
        if source is None or not source.flags & c.SHF_ALLOC:
            continue
        if _movement(piece) != (0, 0) or piece.size != source.size:
            cause = "the section headers do not describe the segments"
            raise draft.error(f"cannot move or resize section {piece.name}: {cause}")
        if not piece.is_stored or source.offset + source.size <= len(image):
            if piece.data and piece.data != source.raw():
                image[source.offset : source.offset + source.size] = piece.data
            piece.offset, piece.data = source.offset, b""
    return [_like(old) for old, _ in draft.segments]


def lay_out_segments(draft: Draft) -> list[NewSegment]:
    loads = {
        old: _split(draft, old, inside) for old, inside in draft.segments if old.type == c.PT_LOAD
    }
    every = [load for parts in loads.values() for load in parts]
    start = end = headers_size(draft.layout, len(draft.segments) - len(loads) + len(every))
    for load in every:
        if load.has_headers and load.pieces and load.pieces[0].address - load.new.address < start:
            _make_room(draft, load)
    for load in sorted(every, key=_file_order):
        end = _place(draft, load, end)
    segments = []
    for old, inside in draft.segments:
        if old.type == c.PT_LOAD:
            segments += [load.new for load in loads[old]]
        elif old.type == c.PT_PHDR:
            segments.append(_header_segment(old, every, start))
        else:
            segments.append(_describe(old, inside))
    for segment in segments:
        segment.address %= 1 << draft.layout.bits
        segment.physical_address %= 1 << draft.layout.bits
    return segments


def _movement(piece: Piece) -> tuple[int, int]:
    return piece.address - piece.first_address, piece.load_address - piece.first_load_address


def _split(draft: Draft, old: Segment, inside: list[Piece]) -> list[_Load]:
    _carry_unlisted(inside)
    kept = [piece for piece in inside if not piece.is_removed]
    has_headers = old.offset == 0 and old.file_size >= headers_size(draft.layout, 1)
    runs = [list(run) for _, run in groupby(kept, _movement)]
    if not runs:
        return [_Load(old, [], True, has_headers)] if has_headers or not inside else []
    first = runs[0][0]
    # Headers can move with the first section only as long as they stay at the start of a page.
    is_whole = first.address >= first.first_address - old.address
    if has_headers:
        is_whole = is_whole and _movement(first)[0] % max(old.alignment, 1) == 0
    else:
        is_whole = is_whole and first is inside[0]
    loads = [_Load(old, runs[0], is_whole, is_whole and has_headers)]
    return loads + [_Load(old, run, False, False) for run in runs[1:]]


def _carry_unlisted(inside: list[Piece]) -> None:
    """Bytes outside sections share the fate of the section before them."""
    host = next((piece for piece in inside if piece.is_listed), None)
    for piece in inside:
        if piece.is_listed:
            host = piece
        elif host:
            was_stored = host.source is not None and host.source.type != c.SHT_NOBITS
            piece.is_removed = host.is_removed or host.padding > 0 or was_stored > host.is_stored
            piece.address += _movement(host)[0]
            piece.load_address += _movement(host)[1]


def _make_room(draft: Draft, load: _Load) -> None:
    """More program headers than before no longer fit in front of the first section."""
    page = max(load.old.alignment, 1)
    lead = load.pieces[0].address - load.new.address
    if page > 1 and min(load.new.address, load.new.physical_address) >= page:
        lead = -page
    else:
        load.has_headers = False
        if any(old.type == c.PT_PHDR for old, _ in draft.segments):
            raise draft.error("the moved sections need more program headers than there is room for")
    load.new.address += lead
    load.new.physical_address += lead


def _file_order(load: _Load) -> tuple[bool, int]:
    return not load.has_headers, load.pieces[0].load_address if load.pieces else 0


def _place(draft: Draft, load: _Load, end: int) -> int:
    """Put a segment at or after `end`, and return where the file ends then."""
    new, page = load.new, max(load.old.alignment, 1)
    start = 0 if load.has_headers else end + (new.address - end) % page
    position = end if load.has_headers else start
    new.memory_size = position - start
    for piece in load.pieces:
        distance = piece.address - new.address
        if piece.is_stored:
            if start + distance < position and piece.size:
                raise draft.error(f"section {piece.name} would overlap the one before it")
            position = max(position, start + distance)
        piece.offset = position
        position += piece.size if piece.is_stored else 0
        new.memory_size = max(new.memory_size, distance + piece.size)
    new.file_size = position - start
    new.offset = start if new.file_size else start % page
    _place_thread_zeros(draft, load, start)
    return position if new.file_size else end


def _place_thread_zeros(draft: Draft, load: _Load, start: int) -> None:
    """`.tbss` takes no room in its segment, but is given an offset in it."""
    for old, inside in draft.segments:
        for piece in inside if old.type == c.PT_TLS else ():
            distance = piece.address - load.new.address
            if not piece.is_stored and 0 <= distance <= load.new.memory_size:
                before = [p for p in load.pieces if p.is_stored and p.address < piece.address]
                piece.offset = before[-1].offset + before[-1].size if before else start


def _header_segment(old: Segment, loads: list[_Load], headers_end: int) -> NewSegment:
    new = _like(old)
    new.file_size = new.memory_size = headers_end - old.offset
    if holder := next((load for load in loads if load.has_headers), None):
        new.address += holder.new.address - holder.old.address
        new.physical_address += holder.new.physical_address - holder.old.physical_address
    return new


def _describe(old: Segment, inside: list[Piece]) -> NewSegment:
    """A segment that points at sections which others load, or which are not loaded."""
    new, kept = _like(old), [piece for piece in inside if not piece.is_removed]
    if not kept:
        new.offset = new.file_size = 0
        new.memory_size = 0 if inside else old.memory_size
        return new
    first, last = kept[0], kept[-1]
    if not first.flags & c.SHF_ALLOC or first.offset == UNPLACED:
        new.anchor, new.offset = first, 0
        new.file_size = sum(piece.size for piece in kept if piece.is_stored)
        new.address += _movement(first)[0]
        return new
    lead = first.first_address - old.address if first is inside[0] else 0
    new.offset, new.address = first.offset - lead, first.address - lead
    new.physical_address += first.first_address - lead - old.address + _movement(first)[1]
    is_intact = kept == inside and _movement(first) == _movement(last)
    is_intact = is_intact and last.source is not None and last.source.size == last.size
    if not is_intact and (old.type != c.PT_GNU_RELRO or last is not inside[-1]):
        new.memory_size = max(0, last.address + last.size - new.address)
    elif not is_intact:
        new.memory_size = max(0, old.address + old.memory_size + _movement(last)[0] - new.address)
    stored = [piece.offset + piece.size - new.offset for piece in kept if piece.is_stored]
    if not is_intact or not stored:
        new.file_size = max([0, *stored])
    return new
