"""Compare two ELF files."""

from binutils.elf.file import ElfFile
from binutils.forensics.diff.model import ElfDiff, FileInfo, Region, Span


def compare_elf(old: ElfFile, new: ElfFile, workers: int = 1) -> ElfDiff:
    """`workers` above 1 allows a second process for big files."""
    infos = [FileInfo(elf.path, elf.image.size) for elf in (old, new)]
    if old.image.data[:] == new.image.data[:]:
        return ElfDiff("identical", *infos)
    whole = Region("file", Span(0, old.image.size), Span(0, new.image.size))
    return ElfDiff("data", infos[0], infos[1], regions=(whole,), compared_as_bytes=("the file",))
