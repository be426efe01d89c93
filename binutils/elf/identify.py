"""The class and byte order of a file, whose own word for them is not always to be trusted.

Linux reads a header in the layout of the machine and never looks at those two bytes.
"""

# Compiled by mypyc.

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.image import Buffer
from binutils.elf.layout import Layout, layout_for

_LOADABLE = 8
# Fewer signs of a sound header than this could come about by chance.
_CONVINCING = 4
_ONLY_32_BITS = (c.EM_386, c.EM_IAMCU, c.EM_ARM, c.EM_PPC)
_HIGHEST_MACHINE = 300


def identify(data: Buffer, diagnostics: Diagnostics) -> Layout:
    path, ident = diagnostics.path, data[:6]
    if not ident:
        raise FormatError(path, "the file is empty")
    if not ident.startswith(c.ELF_MAGIC):
        raise FormatError(path, f"file format not recognized: it starts with {ident[:4].hex(' ')}")
    claimed: Layout | None = None
    if len(ident) == 6 and 1 <= ident[4] <= 2 and 1 <= ident[5] <= 2:
        claimed = layout_for(32 * ident[4], ident[5] == 2)
        if _is_sound(data, claimed):
            return claimed
    return _settle_layout(data, claimed, diagnostics)


def _is_sound(data: Buffer, layout: Layout) -> bool:
    """A quick look that spares well-formed files the weighing of all four layouts."""
    record = layout.record(schemas.file_header)
    if len(data) < record.size:
        return False
    header = record.unpack(data[: record.size])
    if header["e_ehsize"] != record.size or header["e_version"] != 1:
        return False
    # In the wrong class a header could have its segments where the claimed one has none.
    is_object = header["e_type"] == c.ET_REL
    has_segments = header["e_phentsize"] == layout.record(schemas.program_header).size
    return bool(
        is_object or (has_segments and (layout.bits == 32 or header["e_machine"] != c.EM_386))
    )


def _settle_layout(data: Buffer, claimed: Layout | None, diagnostics: Diagnostics) -> Layout:
    """The layout in which the header makes most sense; the claimed one unless another beats it."""
    layouts = [layout_for(bits, big) for bits in (64, 32) for big in (False, True)]
    best = max(layouts, key=lambda layout: (_score(data, layout), layout is claimed))
    score = _score(data, best)
    layout = best if score >= _CONVINCING else claimed
    size = (layout or layouts[-1]).record(schemas.file_header).size
    # Linux fills a short header up with zeroes, which the smallest programs rely on.
    if len(data) < size and score < _LOADABLE:
        cause = f"the file ends inside its ELF header, after {len(data)} bytes"
        raise FormatError(diagnostics.path, cause)
    claim = f"the class and byte order at offset 4 are {data[4]} and {data[5]}"
    if layout is None:
        raise FormatError(diagnostics.path, f"{claim}, and the header does not show the true ones")
    if layout is not claimed:
        order = "big" if layout.big_endian else "little"
        diagnostics.disagree(f"{claim}, but the header is {layout.bits}-bit {order}-endian")
    return layout


def _score(data: Buffer, layout: Layout) -> int:
    record = layout.record(schemas.file_header)
    header = record.unpack(data[: record.size].ljust(record.size, b"\0"))
    entry_size = layout.record(schemas.program_header).size
    loadable = (
        header["e_type"] in (c.ET_EXEC, c.ET_DYN)
        and header["e_phentsize"] == entry_size
        and 0 < header["e_phnum"] * entry_size <= len(data) - header["e_phoff"]
        and not (layout.bits == 64 and header["e_machine"] in _ONLY_32_BITS)
    )
    signs = (
        c.ET_REL <= header["e_type"] <= c.ET_CORE,
        header["e_machine"] <= _HIGHEST_MACHINE,
        header["e_version"] == 1,
        header["e_ehsize"] == record.size,
        header["e_shentsize"] == layout.record(schemas.section_header).size,
    )
    return _LOADABLE * loadable + sum(signs)
