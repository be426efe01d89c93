"""Writing the output file, as ELF or as a flat image of memory."""

from collections.abc import Iterable

from binutils.elf import constants as c
from binutils.elf.writer import Part
from binutils.files import is_among, replace_file
from binutils.link.state import Link

MAX_FLAT_SIZE = 1 << 30


def save(link: Link, parts: Iterable[Part]) -> None:
    options, path = link.options, link.output_path
    if is_among(path, link.paths_read):
        link.report.error(f"{path} is both an input and the output")
    if (options.output_format or link.script.output_format) == "binary":
        parts = _flat_image(link)
    link.report.stop_on_errors()
    replace_file(path, parts, 0o666 if options.relocatable else 0o777)


def _flat_image(link: Link) -> Iterable[Part]:
    """Memory as it is loaded, from the lowest load address to the highest."""
    from binutils.elf.flat import Chunk, binary_parts

    loaded = [
        output
        for output in link.outputs
        if output.header.flags & c.SHF_ALLOC and output.header.data
    ]
    if not loaded:
        return []
    first = min(loaded, key=lambda output: output.load_address)
    last = max(loaded, key=lambda output: output.load_address + output.header.size)
    size = last.load_address + last.header.size - first.load_address
    if size > MAX_FLAT_SIZE:
        raise link.report.fatal(
            f"a binary image would have {size} bytes, over the limit of 1 GiB",
            f"{first.header.name} is loaded at {first.load_address:#x} and "
            f"{last.header.name} at {last.load_address:#x}; does one of them lack an AT?",
        )
    return binary_parts([Chunk(output.load_address, output.header.data) for output in loaded])
