"""Changes to the bytes of sections."""

from itertools import pairwise

from binutils.elf import constants as c
from binutils.elf.writer import MAX_FILE_SIZE
from binutils.rewrite.model import Draft, Piece
from binutils.rewrite.options import FLAT_FORMATS, CopyOptions

_COMPRESSION_TYPES = {"zlib": c.ELFCOMPRESS_ZLIB, "zstd": c.ELFCOMPRESS_ZSTD}


def dumps(draft: Draft, options: CopyOptions) -> list[tuple[str, bytes | bytearray]]:
    """The files that `--dump-section` asks for."""
    files = []
    for name, path in options.dumped_sections:
        piece = draft.find(name)
        if piece is None or not piece.is_stored:
            cause = "it has no contents" if piece else "there is none of that name"
            draft.remark(f"cannot dump section {name}: {cause}")
        else:
            files.append((path, piece.data))
    return files


def update_sections(draft: Draft, options: CopyOptions) -> None:
    for name, data in options.updated_sections.items():
        piece = draft.find(name)
        if piece is None or not piece.is_stored:
            cause = "it has no contents" if piece else "there is none of that name"
            raise draft.error(f"cannot update section {name}: {cause}")
        piece.fill(data)


def change_compression(draft: Draft, method: str) -> None:
    from binutils.elf.compression import compression_header
    from binutils.elf.compression_writer import compress

    for piece in draft.kept:
        source = piece.source
        if source is None or not piece.is_debugging or not piece.is_stored:
            continue
        if header := compression_header(source):
            if piece.flags & c.SHF_COMPRESSED and header.type == _COMPRESSION_TYPES.get(method):
                continue
            piece.fill(source.data())
            piece.flags &= ~c.SHF_COMPRESSED
            piece.alignment = header.alignment or 1
            piece.name = piece.name.replace(".zdebug", ".debug", 1)
        is_lto = piece.name.startswith(".gnu.debuglto_.debug_") and method in _COMPRESSION_TYPES
        if is_lto or (method != "none" and piece.name.startswith(".debug_")):
            compress(piece, draft.layout, method)


def shuffle_bytes(draft: Draft, options: CopyOptions) -> None:
    """Give zeros to sections that have gained contents, then reverse and interleave."""
    is_flat = options.output_format in FLAT_FORMATS
    for piece in draft.kept:
        if not piece.is_stored or (is_flat and not piece.is_in_binary):
            continue
        if not piece.data and piece.size:
            if piece.size >= MAX_FILE_SIZE:
                raise draft.error(f"section {piece.name} would have over 4 GiB of contents")
            piece.fill(bytes(piece.size))
        if options.reverse_bytes:
            _reverse(draft, piece, options.reverse_bytes)
        if options.interleave_byte is not None:
            _interleave(
                piece, options.interleave, options.interleave_byte, options.interleave_width
            )


def _reverse(draft: Draft, piece: Piece, width: int) -> None:
    if piece.size % width:
        raise draft.error(
            f"cannot reverse bytes: the size of {piece.name} is no multiple of {width}"
        )
    result = bytearray(piece.size)
    for lane in range(min(width, piece.size)):
        result[lane::width] = piece.data[width - 1 - lane :: width]
    piece.fill(result)


def _interleave(piece: Piece, step: int, first: int, width: int) -> None:
    """Keep what one of several memory chips holds. Its addresses count whole steps."""
    piece.load_address //= step
    start = first - piece.first_load_address % step
    if start < 0:
        start += step
        piece.load_address += 1
    lanes = [piece.data[at::step] for at in range(start, min(start + width, piece.size))]
    result = bytearray(sum(map(len, lanes)))
    for number, lane in enumerate(lanes):
        result[number :: len(lanes)] = lane
    # Like GNU, complete a last group that the section cuts short with bytes from further ahead.
    piece.fill(result + piece.data[len(result) : len(result) + -len(result) % width])


def pad_sections(draft: Draft, options: CopyOptions) -> None:
    loaded = sorted((p for p in draft.kept if p.is_loaded), key=lambda p: (p.load_address, p.size))
    if options.gap_fill is not None:
        for piece, following in pairwise(loaded):
            piece.padding = max(0, following.load_address - piece.chunk.end)
    if options.pad_to is not None and loaded:
        loaded[-1].padding = max(0, options.pad_to - loaded[-1].chunk.end)
    if (total := sum(piece.padding for piece in loaded)) >= MAX_FILE_SIZE:
        raise draft.error(f"the gaps to fill have {total} bytes; the limit is 4 GiB")
    if options.output_format not in FLAT_FORMATS:
        for piece in loaded:
            piece.fill(piece.data + bytes([options.gap_fill or 0]) * piece.padding)
