"""`readelf -I`: how long the chains of the symbol hash tables are."""

from collections import Counter
from collections.abc import Iterator

from binutils.elf.file import ElfFile
from binutils.elf.hashes import GnuHash, SysvHash
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions
from binutils.views.readelf.spelling import counted

_SYSV = ".hash"


def _histograms(elf: ElfFile) -> Iterator[tuple[str, list[int]]]:
    """Each table's name, and the number of its buckets with a chain of each length."""
    if elf.dynamic is None:
        return
    if (table := elf.dynamic.hash_table()) and (sysv := SysvHash(table, elf.machine)).buckets:
        yield _SYSV, _tally(sysv.bucket_lengths())
    for name, table in (
        (".gnu.hash", elf.dynamic.gnu_hash_table()),
        (".MIPS.xhash", elf.dynamic.mips_hash_table()),
    ):
        if table and (hashed := GnuHash(table)).chains:
            yield name, _tally(hashed.bucket_lengths())


def _tally(lengths: list[int]) -> list[int]:
    counts = Counter(lengths)
    return [counts[length] for length in range(max(counts) + 1)]


def show(elf: ElfFile, options: ReadelfOptions, out: Output) -> None:
    for name, counts in _histograms(elf):
        buckets = sum(counts)
        symbols = sum(length * count for length, count in enumerate(counts))
        title = "bucket" if name == _SYSV else f"`{name}' bucket"
        total = counted(buckets, "bucket", "buckets")
        out.line(f"\nHistogram for {title} list length (total of {total}):")
        out.line(" Length  Number     % of total  Coverage")
        covered = 0
        for length, count in enumerate(counts):
            covered += length * count
            coverage = f"    {covered * 100 / symbols:5.1f}%" if length else ""
            out.line(f"{length:7}  {count:<10} ({count * 100 / buckets:5.1f}%){coverage}")


def describe(elf: ElfFile, options: ReadelfOptions) -> object:
    return [
        {"table": name, "bucket_count": sum(counts), "buckets_by_length": counts}
        for name, counts in _histograms(elf)
    ]
