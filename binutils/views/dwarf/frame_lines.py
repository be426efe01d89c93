"""The parts of `-wf` and `-wF` that hold addresses, written straight into a buffer."""

# Compiled by mypyc.

from collections.abc import Callable, Iterator

from librt.strings import BytesWriter

from binutils.digits import write_hex
from binutils.dwarf.frame_instructions import Instruction, moved, moves
from binutils.dwarf.frame_records import Common, Record
from binutils.dwarf.reader import wrapped


def _write(out: BytesWriter, before: bytes, number: int, size: int) -> None:
    out.write(before)
    write_hex(out, number, 2 * size)


def write_heading(out: BytesWriter, record: Record, common: Common) -> None:
    size = common.address_size
    _write(out, b"\n", record.offset, 4)
    _write(out, b" ", wrapped(record.length, size), size)
    _write(out, b" ", record.identifier, record.offset_size)
    if record.code is None:
        out.write(b" CIE")
        return
    _write(out, b" FDE cie=", record.common_offset, 4)
    _write(out, b" pc=", record.code[0], size)
    _write(out, b"..", wrapped(record.code[0] + record.code[1], size), size)


def write_steps(
    out: BytesWriter,
    record: Record,
    common: Common,
    steps: Iterator[Instruction],
    known: dict[Instruction, bytes],
    spell: Callable[[Instruction, Common], bytes],
) -> None:
    """`known` keeps what `spell` gives, which lacks the address of a step that moves."""
    address = 0 if record.code is None else record.code[0]
    for step in steps:
        out.write(known.get(step) or known.setdefault(step, spell(step, common)))
        if moves(step):
            address = moved(address, step, common)
            write_hex(out, address, 2 * common.address_size)


def shape(steps: list[Instruction]) -> tuple[Instruction | None, ...]:
    """What records have in common whose rows differ only in their addresses."""
    return tuple([None if moves(step) else step for step in steps])


def write_rows(
    out: BytesWriter, record: Record, common: Common, steps: list[Instruction], rows: list[bytes]
) -> None:
    """After their title, each of `rows` gets its address. Damage may have left too few."""
    addresses = [0 if record.code is None else record.code[0]]
    for step in steps:
        if moves(step):
            addresses.append(moved(addresses[-1], step, common))
    for number, row in enumerate(rows):
        if number:
            _write(out, b"\n", addresses[number - 1], common.address_size)
        out.write(row)
