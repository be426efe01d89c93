"""The hash tables and the packed relocations, read back as a loader would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf.hashes import GnuHash, SysvHash
from binutils.link.dynamic.got import pack_addresses
from binutils.link.dynamic.hashing import gnu_hash, sysv_hash


def test_known_hashes():
    assert (gnu_hash(""), gnu_hash("printf")) == (0x1505, 0x156B2BB8)
    assert (sysv_hash("printf"), sysv_hash("GLIBC_2.2.5")) == (0x077905A6, 0x09691A75)


def test_every_export_can_be_found_by_either_table(x86):
    source = "call missing@PLT\n" + "".join(f".globl s{n}; s{n}: ret\n" for n in range(150))
    elf = x86.link(source, "-shared", "--hash-style=both")
    gnu, sysv = GnuHash(elf.section(".gnu.hash")), SysvHash(elf.section(".hash"), elf.machine)
    for symbol in (symbol for symbol in elf.dynamic_symbols if symbol.is_defined):
        value, bits = gnu_hash(symbol.name), elf.bits
        word = gnu.bloom[value // bits % len(gnu.bloom)]
        assert word >> value % bits & word >> (value >> gnu.bloom_shift) % bits & 1
        start = gnu.buckets[value % len(gnu.buckets)] - gnu.first_symbol
        *before, entry = gnu.chains[start : symbol.index - gnu.first_symbol + 1]
        assert entry | 1 == value | 1 and not any(other & 1 for other in before)
        index = sysv.buckets[sysv_hash(symbol.name) % len(sysv.buckets)]
        while index not in (0, symbol.index):
            index = sysv.chains[index]
        assert index == symbol.index


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sets(st.integers(0, 300)), st.sampled_from([4, 8]))
def test_packed_addresses_unpack(slots, word):
    addresses, found, start = [slot * word for slot in slots], [], 0
    for entry in pack_addresses(addresses, word):
        assert entry < 1 << 8 * word
        if entry & 1:
            found += [start + bit * word for bit in range(8 * word - 1) if entry >> bit + 1 & 1]
            start += (8 * word - 1) * word
        else:
            found.append(entry)
            start = entry + word
    assert found == sorted(addresses)
