"""Two files' contents compared as ELF files if they are, and else as bytes."""

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf.archive import ARCHIVE_MAGIC, THIN_MAGIC
from binutils.elf.constants import ELF_MAGIC
from binutils.elf.file import ElfFile
from binutils.elf.image import Buffer
from binutils.forensics.diff.comparison import Comparison, Kind, of_details
from binutils.forensics.diff.model import FileInfo
from binutils.forensics.diff.plain import compare_plain
from binutils.forensics.diff.ranges import same_bytes

KIND_NAMES: dict[Kind, str] = {
    "elf": "ELF file",
    "archive": "archive",
    "bytes": "plain file",
    "directory": "directory",
    "link": "symbolic link",
    "special": "special file",
}


def kind_of(data: Buffer) -> Kind:
    if data[: len(ELF_MAGIC)] == ELF_MAGIC:
        return "elf"
    return "archive" if data[: len(ARCHIVE_MAGIC)] in (ARCHIVE_MAGIC, THIN_MAGIC) else "bytes"


def compare_contents(old: Buffer, new: Buffer, paths: tuple[str, str]) -> Comparison:
    kinds = kind_of(old), kind_of(new)
    if same_bytes(old, new):
        return Comparison(
            kinds[0], "identical", FileInfo(paths[0], len(old)), FileInfo(paths[1], len(new))
        )
    if kinds == ("elf", "elf"):
        from binutils.forensics.diff.compare import compare_elf

        try:
            files = ElfFile(old, Diagnostics(paths[0])), ElfFile(new, Diagnostics(paths[1]))
            return of_details("elf", compare_elf(*files))
        except FormatError as error:
            reason = f"{error.path} is damaged: {error.cause}"
    elif kinds[0] != kinds[1]:
        reason = f"{KIND_NAMES[kinds[0]]} replaced by {KIND_NAMES[kinds[1]]}"
    else:
        reason = "not an ELF file"
    details = compare_plain(old, new, paths, reason)
    # Code that cannot be read cannot be vouched for.
    is_plain = kinds == ("bytes", "bytes")
    return of_details("bytes", details if is_plain else details._replace(verdict="code"))
