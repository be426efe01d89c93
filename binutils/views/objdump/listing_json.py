"""The items of `-d`, as JSON."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import final

from mypy_extensions import i64

from binutils.arch.decoder import Decoder
from binutils.arch.instruction import Address, Immediate, Memory, Operand, Register
from binutils.demangling import demangle_name
from binutils.disasm.blocks import Block
from binutils.disasm.labels import Label, Labels
from binutils.disasm.walk import DATA_BYTES_PER_LINE, Code, Walk
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import unicode_text
from binutils.views.json_output import encode_json
from binutils.views.json_records import relocation_json
from binutils.views.objdump.options import DumpOptions


@final
class JsonWalk(Walk):
    """Writes the elements of one array, without its brackets."""

    def __init__(
        self, code: Code, labels: Labels, decoder: Decoder, elf: ElfFile, options: DumpOptions
    ) -> None:
        super().__init__(code, labels, decoder, not options.disassemble_zeroes)
        self._elf = elf
        if code.blocks:
            code.start = code.blocks[0].start  # An item carries only its own relocations.
        self._options = options
        self.locate: Callable[[Section, int], list[object]] | None = None

    def begin_block(self, block: Block) -> None:
        """A label goes with the first item of its block."""

    def zeroes(self, offset: i64, length: i64, block: Block) -> None:
        self._write({"kind": "zeroes"}, offset, length, block)

    def data(self, offset: i64, block: Block) -> i64:
        raw = self.code.data[offset : min(offset + DATA_BYTES_PER_LINE, block.stop)]
        self._write({"kind": "data", "bytes": raw.hex()}, offset, len(raw), block)
        return len(raw)

    def instruction(self, offset: i64, block: Block) -> i64:
        code = self.code
        found = self.decoder.instruction(code.data, offset, block.stop, code.base + int(offset))
        item: dict[str, object] = {
            "kind": "instruction",
            "bytes": found.raw.hex(),
            "text": found.text,
            "prefixes": found.prefixes,
            "mnemonic": found.mnemonic,
            "operands": [_operand_json(operand) for operand in found.operands],
            "flow": found.flow,
        }
        if found.target is not None:
            item["target"] = self._target_json(*self._target(found.target, int(offset)))
        self._write(item, offset, len(found.raw), block)
        return len(found.raw)

    def _write(self, item: dict[str, object], offset: i64, length: i64, block: Block) -> None:
        address = self.code.base + int(offset)
        item["address"] = address
        item["size"] = length
        if offset == block.start and block.label is not None and block.label.address == address:
            item["labels"] = [self._name(label) for label in self.local_labels.all_at(address)]
        if self.locate is not None:
            item["locations"] = self.locate(self.code.section, int(offset))
        relocations = []
        while self.has_relocation_before(offset + length):
            relocations.append(relocation_json(self._elf, self.take_relocation()))
        if relocations:
            item["relocations"] = relocations
        if offset != self.code.blocks[0].start:
            self.out.append(0x2C)
        self.out.write(encode_json(item).encode())

    def _target(self, address: int, offset: int) -> tuple[int, Label | None]:
        if offset in self.code.referents:
            address, label = self.relocated_target(offset)
            address %= 1 << self._elf.bits
            if not label.symbol.is_defined:
                return address, label
        return address, self.label_for(address)

    def _target_json(self, address: int, label: Label | None) -> dict[str, object]:
        if label is None:
            return {"address": address, "symbol": None, "offset": None}
        offset = address - label.address if label.symbol.is_defined else 0
        return {"address": address, "symbol": self._name(label), "offset": offset}

    def _name(self, label: Label) -> str:
        if style := self._options.demangling_style:
            return unicode_text(demangle_name(label.name, style))
        return unicode_text(label.name)


def _operand_json(operand: Operand) -> dict[str, object]:
    if isinstance(operand, Register):
        return {"kind": "register", "name": operand.name}
    if isinstance(operand, Immediate):
        return {"kind": "immediate", "value": operand.value}
    if isinstance(operand, Address):
        return {"kind": "address", "value": operand.value}
    if isinstance(operand, Memory):
        return {
            "kind": "memory",
            "segment": operand.segment,
            "base": operand.base,
            "index": operand.index_register,
            "scale": operand.scale,
            "displacement": operand.displacement,
            "size": operand.size,
        }
    return {"kind": "keyword", "text": operand.text}
