"""Two files compared as what they are: ELF files, archives or bytes."""

from binutils.elf.archive import THIN_MAGIC
from binutils.elf.image import Buffer, map_file
from binutils.forensics.diff.comparison import Comparison
from binutils.forensics.diff.contents import compare_contents, kind_of
from binutils.forensics.diff.plain import compare_plain
from binutils.forensics.diff.ranges import same_bytes


def compare_files(old: str, new: str, follow: bool = True) -> Comparison:
    """Without `follow`, the files that a thin archive names are not opened."""
    return compare_buffers(map_file(old), map_file(new), (old, new), follow)


def compare_buffers(
    before: Buffer, after: Buffer, paths: tuple[str, str], follow: bool
) -> Comparison:
    if kind_of(before) == kind_of(after) == "archive":
        is_thin = THIN_MAGIC in (before[: len(THIN_MAGIC)], after[: len(THIN_MAGIC)])
        differs = not same_bytes(before, after)
        if follow if is_thin else differs:
            from binutils.forensics.diff.archives import compare_archives

            return compare_archives(before, after, paths)
        if differs:
            reason = "in a tree, the files that a thin archive names are not opened"
            details = compare_plain(before, after, paths, reason)
            return Comparison("bytes", "data", details.old, details.new, details)
    return compare_contents(before, after, paths)
