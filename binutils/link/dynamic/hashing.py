"""The hash tables by which the loader finds dynamic symbols."""

# Compiled by mypyc.

from typing import Final

from mypy_extensions import i64

from binutils.elf import schemas
from binutils.elf.layout import Layout
from binutils.text import encode

_BLOOM_SHIFT: Final = 26
_BLOOM_BITS_A_SYMBOL: Final = 12


def gnu_hash(name: str) -> int:
    data = encode(name)
    value: i64 = 5381
    for index in range(len(data)):
        value = (value * 33 + data[index]) & 0xFFFFFFFF
    return value


def sysv_hash(name: str) -> int:
    data = encode(name)
    value: i64 = 0
    for index in range(len(data)):
        value = (value << 4) + data[index]
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return value


def bucket_count(symbol_count: int) -> int:
    return symbol_count // 2 | 1


def gnu_table(layout: Layout, hashes: list[int], first_index: int) -> bytes:
    """`hashes` are those of the symbols from `first_index` on, in the order of their buckets."""
    bits, count = layout.bits, bucket_count(len(hashes))
    bloom = [0] * (1 << (len(hashes) * _BLOOM_BITS_A_SYMBOL // bits).bit_length())
    buckets = [0] * count
    chains: list[int] = []
    for value in hashes:
        bloom[value // bits % len(bloom)] |= 1 << value % bits | 1 << (value >> _BLOOM_SHIFT) % bits
        if buckets[value % count]:
            chains[-1] &= ~1
        else:
            buckets[value % count] = first_index + len(chains)
        chains.append(value | 1)
    header = layout.record(schemas.gnu_hash_header).build(
        nbuckets=count, symoffset=first_index, bloom_size=len(bloom), bloom_shift=_BLOOM_SHIFT
    )
    filter = layout.record(schemas.wide).build_table(value=bloom)
    return header + filter + layout.record(schemas.word).build_table(value=buckets + chains)


def sysv_table(layout: Layout, names: list[str]) -> bytes:
    """`names` leave out the null symbol."""
    buckets, chains = [0] * bucket_count(len(names)), [0]
    for name in names:
        bucket = sysv_hash(name) % len(buckets)
        chains.append(buckets[bucket])
        buckets[bucket] = len(chains) - 1
    words = [len(buckets), len(chains), *buckets, *chains]
    return layout.record(schemas.word).build_table(value=words)
