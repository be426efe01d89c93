"""After layout: the bytes of each section, with fixups filled in or made into relocations."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.asm.assembler import Assembler
from binutils.asm.errors import LimitError, SourceError
from binutils.asm.model import Expr, Fixup, Fragment, Section
from binutils.elf.constants import SHT_NOBITS

MAX_CONTENTS: Final = 1 << 30
_BATCH: Final = 1 << 16  # Bytes that are gathered before they join the contents.


def check_sizes(asm: Assembler) -> None:
    total = 0
    for section in asm.sections:
        has_contents = section.type != SHT_NOBITS or asm.is_flat
        total += section.size if has_contents else 0
        if total > MAX_CONTENTS or section.size >> asm.target.bits:
            asm.place = max(section.fragments, key=_tail_size).place
            limit = "an object's limit of 1 GiB" if has_contents else "the address space"
            raise LimitError(f"{section.name} would have {section.size} bytes, more than {limit}")


def _tail_size(fragment: Fragment) -> int:
    return fragment.tail_size


def _position(fixup: Fixup) -> int:
    assert fixup.fragment is not None
    return fixup.fragment.index


def render(asm: Assembler, section: Section) -> None:
    """The fragments are left with only their addresses, so that their memory can be used again."""
    section.open_data.clear()
    if section.type == SHT_NOBITS and not asm.is_flat:
        return
    if len(section.subsections) > 1:
        section.fixups.sort(key=_position)
    batch = BytesWriter()
    for fragment in section.fragments:
        _gather(section, batch, fragment.data)
        if fragment.tail is not None or fragment.tail_size:
            _gather(section, batch, _tail_bytes(asm, fragment))
        fragment.data, fragment.tail = b"", None
    section.contents += batch.getvalue()
    assert len(section.contents) == section.size


def _gather(section: Section, batch: BytesWriter, data: bytes) -> None:
    if len(batch) + len(data) <= _BATCH:
        batch.write(data)
    else:
        section.contents += batch.getvalue()
        section.contents += data
        batch.truncate(0)


def _tail_bytes(asm: Assembler, fragment: Fragment) -> bytes:
    if fragment.tail is not None:
        asm.place = fragment.place
        try:
            return fragment.tail.render(asm, fragment)
        except SourceError as error:
            asm.recover(error)
    return bytes(fragment.tail_size)


def apply_fixups(asm: Assembler, section: Section) -> None:
    for fixup in section.fixups:
        asm.place = fixup.place
        try:
            if section.type == SHT_NOBITS:
                raise SourceError(f"{section.name} has no contents, so it cannot hold an address")
            _apply(asm, fixup)
        except SourceError as error:
            asm.recover(error)
    section.fixups = []


def _is_exported_number(value: Expr) -> bool:
    """A global constant that was used before its definition is the linker's to fill in."""
    symbol = value.symbol
    return symbol is not None and value.minus is None and not symbol.is_local


def _apply(asm: Assembler, fixup: Fixup) -> None:
    evaluator = asm.evaluator
    value = evaluator.resolve(fixup.value, False)
    symbol, minus = value.symbol, value.minus
    if value.is_constant and not asm.is_flat and _is_exported_number(fixup.value):
        value = fixup.value
    elif asm.is_flat:
        value = evaluator.fold(value)
        if not value.is_constant:
            raise SourceError(asm.explain(value))
    elif (
        symbol is not None
        and minus is not None
        and symbol.section is minus.section
        and (symbol.fragment is None or not asm.target.keeps_difference(fixup, symbol, minus))
    ):
        value = evaluator.fold(value)
    asm.target.fix(fixup, value)
