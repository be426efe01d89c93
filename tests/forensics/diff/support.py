"""What the differ's tests share."""

import binutils
from binutils.forensics.diff.compare import compare_elf
from tests.support import FIXTURES

MACHINES = ["x86_64", "x86_64_fixed", "i386", "rv32", "aarch64"]


def version(machine, which, form="elf"):
    """The bytes of one build of `fixtures/src/edits.c`."""
    return (FIXTURES / "diff" / f"edits-{machine}-{which}.{form}").read_bytes()


def uncovered(data, spans):
    covered = bytearray(len(data))
    for span in filter(None, spans):
        assert span.size > 0 and span.offset + span.size <= len(data)
        covered[span.offset : span.offset + span.size] = b"\1" * span.size
    return {offset: byte for offset, byte in enumerate(data) if not covered[offset]}


def compared(old, new):
    """The result, which must give every differing byte an owner."""
    old, new = bytes(old), bytes(new)
    result = compare_elf(binutils.open_elf(old), binutils.open_elf(new))
    assert (result.verdict == "identical") == (old == new)
    assert uncovered(old, [it.old for it in result.regions]) == uncovered(
        new, [it.new for it in result.regions]
    )
    return result


def symbol(data, name):
    """A symbol, and where in the file it lies."""
    elf = binutils.open_elf(data)
    found = next(it for it in elf.symbols if it.name == name)
    return found, elf.offset_of(found.value)


def patched(data, offset, raw):
    return data[:offset] + raw + data[offset + len(raw) :]


def without_section_headers(data, is_cut):
    """With `is_cut`, all that no segment holds goes too, as with `sstrip`."""
    elf = binutils.open_elf(data)
    word = elf.bits // 8
    data = patched(patched(data, 24 + 2 * word, bytes(word)), 34 + 3 * word, bytes(6))
    return data[: max(it.offset + it.file_size for it in elf.segments)] if is_cut else data
