"""The items of `-d`, as JSON."""

# Compiled by mypyc.

from collections.abc import Callable
from json.encoder import encode_basestring_ascii
from typing import Final, final

from mypy_extensions import i64

from binutils.arch.caching_decoder import CachingDecoder
from binutils.arch.decoder import Decoder
from binutils.arch.instruction import Address, Immediate, Instruction, Memory, Operand, Register
from binutils.demangling import demangle_name
from binutils.digits import write_decimal, write_hex, write_hex_byte
from binutils.disasm.blocks import Block
from binutils.disasm.labels import Label, Labels
from binutils.disasm.walk import DATA_BYTES_PER_LINE, Code, Walk
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.text import unicode_text
from binutils.views.json_output import members
from binutils.views.json_records import relocation_json
from binutils.views.objdump.options import DumpOptions

_MOST_REMEMBERED: Final = 1 << 16
_ADDRESS: Final = b'{"kind":"address","value":'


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
        # The others carry state from one instruction to the next, such as Thumb's IT blocks.
        self._may_decode_twice = not decoder.remembers and not isinstance(decoder, CachingDecoder)
        # Most instructions repeat an earlier one, and most branches but for their target.
        self._fields: dict[bytes, bytes] = {}
        self._branches: dict[bytes, list[bytes]] = {}
        self._symbols: dict[Label, bytes] = {}

    def begin_block(self, block: Block) -> None:
        """A label goes with the first item of its block."""

    def zeroes(self, offset: i64, length: i64, block: Block) -> None:
        self._open(b'{"kind":"zeroes"', offset)
        self._close(offset, length, block)

    def data(self, offset: i64, block: Block) -> i64:
        length = min(DATA_BYTES_PER_LINE, block.stop - offset)
        self._open(b'{"kind":"data"', offset)
        self._write_bytes(offset, length)
        self._close(offset, length, block)
        return length

    def instruction(self, offset: i64, block: Block) -> i64:
        self._open(b'{"kind":"instruction"', offset)
        length = self._write_known(offset, block) if self._may_decode_twice else 0
        if length == 0:
            length = self._write_new(offset, block)
        self._close(offset, length, block)
        return length

    def _write_known(self, offset: i64, block: Block) -> i64:
        """The instruction's length, or 0 if none like it has been met."""
        code, decoder, out = self.code, self.decoder, self.out
        length = decoder.decode(code.data, offset, block.stop, code.base + int(offset))
        if not decoder.has_target:
            fields = self._fields.get(code.data[offset : offset + length] + decoder.text)
            if fields is None:
                return 0
            self._write_bytes(offset, length)
            out.write(fields)
            return length
        parts = self._branches.get(decoder.text)
        if parts is None:
            return 0
        self._write_bytes(offset, length)
        out.write(parts[0])
        write_hex(out, decoder.target)
        out.write(parts[1])
        write_decimal(out, decoder.target)
        out.write(parts[2])
        self._write_target(decoder.target, offset)
        return length

    def _write_new(self, offset: i64, block: Block) -> i64:
        code = self.code
        found = self.decoder.instruction(code.data, offset, block.stop, code.base + int(offset))
        self._write_bytes(offset, len(found.raw))
        if found.target is None:
            key = found.raw + found.text.encode()
            if key not in self._fields:
                if len(self._fields) >= _MOST_REMEMBERED:
                    self._fields.clear()
                self._fields[key] = _instruction_fields(found)
            self.out.write(self._fields[key])
            return len(found.raw)
        fields = _instruction_fields(found)
        self.out.write(fields)
        self._write_target(found.target, offset)
        if self._may_decode_twice and len(found.operands) == 1 and _ADDRESS in fields:
            head, _, rest = fields.partition(b"0x%x" % found.target)
            middle, _, end = rest.partition(_ADDRESS + b"%d" % found.target)
            if end:
                self._branches[self.decoder.text] = [head + b"0x", middle + _ADDRESS, end]
        return len(found.raw)

    def _open(self, start: bytes, offset: i64) -> None:
        if offset != self.code.blocks[0].start:
            self.out.append(0x2C)
        self.out.write(start)

    def _write_bytes(self, offset: i64, length: i64) -> None:
        self.out.write(b',"bytes":"')
        for at in range(offset, offset + length):
            write_hex_byte(self.out, self.code.data[at])
        self.out.append(0x22)

    def _close(self, offset: i64, length: i64, block: Block) -> None:
        address, out = self.code.base + int(offset), self.out
        out.write(b',"address":')
        write_decimal(out, address)
        out.write(b',"size":')
        write_decimal(out, length)
        if offset == block.start and block.label is not None and block.label.address == address:
            names = [self._name(label) for label in self.local_labels.all_at(address)]
            out.write(_members({"labels": names}))
        if self.locate is not None:
            out.write(_members({"locations": self.locate(self.code.section, int(offset))}))
        if self.has_relocation_before(offset + length):
            relocations = []
            while self.has_relocation_before(offset + length):
                relocations.append(relocation_json(self._elf, self.take_relocation()))
            out.write(_members({"relocations": relocations}))
        out.append(0x7D)

    def _target(self, address: int, offset: int) -> tuple[int, Label | None]:
        if offset in self.code.referents:
            address, label = self.relocated_target(offset)
            address %= 1 << self._elf.bits
            if not label.symbol.is_defined:
                return address, label
        return address, self.label_for(address)

    def _write_target(self, target: int, offset: i64) -> None:
        address, label = self._target(target, int(offset))
        symbol, distance = b',"symbol":null', "null"
        if label is not None:
            if label not in self._symbols:
                self._symbols[label] = _members({"symbol": self._name(label)})
            symbol = self._symbols[label]
            distance = str(address - label.address if label.symbol.is_defined else 0)
        self.out.write(f',"target":{{"address":{address}'.encode())
        self.out.write(symbol)
        self.out.write(f',"offset":{distance}}}'.encode())

    def _name(self, label: Label) -> str:
        if style := self._options.demangling_style:
            return unicode_text(demangle_name(label.name, style))
        return unicode_text(label.name)


def _members(values: dict[str, object]) -> bytes:
    return members(values).encode()


def _quoted(text: str | None) -> str:
    return "null" if text is None else encode_basestring_ascii(text)


def _instruction_fields(found: Instruction) -> bytes:
    """The encoder would take longer to start than this takes."""
    prefixes = ",".join([_quoted(prefix) for prefix in found.prefixes])
    operands = ",".join([_operand_json(operand) for operand in found.operands])
    return (
        f',"text":{_quoted(found.text)},"prefixes":[{prefixes}]'
        f',"mnemonic":{_quoted(found.mnemonic)},"operands":[{operands}],"flow":"{found.flow}"'
    ).encode()


def _operand_json(operand: Operand) -> str:
    if isinstance(operand, Register):
        return f'{{"kind":"register","name":{_quoted(operand.name)}}}'
    if isinstance(operand, Immediate):
        return f'{{"kind":"immediate","value":{operand.value}}}'
    if isinstance(operand, Address):
        return f'{{"kind":"address","value":{operand.value}}}'
    if isinstance(operand, Memory):
        return (
            f'{{"kind":"memory","segment":{_quoted(operand.segment)},"base":{_quoted(operand.base)}'
            f',"index":{_quoted(operand.index_register)},"scale":{operand.scale}'
            f',"displacement":{operand.displacement},"size":{operand.size}}}'
        )
    return f'{{"kind":"keyword","text":{_quoted(operand.text)}}}'
