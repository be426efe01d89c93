"""What a machine's decoder offers to listings and to the API."""

# Compiled by mypyc.

from typing import TYPE_CHECKING

from mypy_extensions import i64, mypyc_attr

if TYPE_CHECKING:
    from binutils.arch.instruction import Instruction
    from binutils.elf.file import ElfFile
    from binutils.elf.symbols import Symbol


class DecoderSetup:
    """What to decode. Each machine's `decode.make_decoder` takes one of these."""

    def __init__(
        self,
        machine: str,
        big_endian: bool = False,
        options: tuple[str, ...] = (),
        elf: "ElfFile | None" = None,
        data_as_code: bool = False,
    ) -> None:
        self.machine = machine  # As `-m` spells it: "i386:x86-64", "riscv:rv32".
        self.big_endian = big_endian
        self.options = options  # The words of `-M`.
        self.elf = elf  # None for raw bytes.
        self.data_as_code = data_as_code  # As under `-D`: decode what is marked as data too.


@mypyc_attr(allow_interpreted_subclasses=True)
class Decoder:
    """Decodes one instruction a call, and leaves the result in its own attributes.

    A listing prints `text`, then the `target` with its symbol if `has_target`, then `tail`.
    No object is built for an instruction on that path; `instruction` builds one on request.
    """

    def __init__(self) -> None:
        self.text = b""
        self.has_target = False
        self.target = 0
        self.tail = b""
        # How the raw bytes are grouped; a decoder may change these for each instruction.
        self.bytes_per_line: i64 = 4
        self.bytes_per_chunk: i64 = 1
        self.chunks_big_endian = False
        # Runs of zero bytes at least this long are shown as "...".
        self.skip_zeroes: i64 = 8
        self.skip_zeroes_at_end: i64 = 3
        # True if earlier instructions change the text of later ones, which rules out
        # sharing one section among processes.
        self.remembers = False
        # True if GNU counts a relocated instruction's `displacement` from the relocation's symbol.
        self.follows_relocations = False
        # If not 0, GNU lists what is out of bounds as an instruction of this length, and goes on.
        self.fault_length: i64 = 0
        # The offset after the last branch with a delay slot. Zeroes there are shown as a `nop`.
        self.delay_slot: i64 = -1

    def begin_section(self, symbols: "list[Symbol]", base: int, is_code: bool = True) -> None:
        """Meet a section and its symbols. A symbol's offset in the code is `value - base`."""

    def hides_symbol(self, name: str) -> bool:
        """Whether a name, such as a mapping symbol's, is no label to the reader."""
        return False

    def displacement(self, address: int) -> int:
        """How far `target` lies from where the instruction at `address` counts from."""
        return self.target - address

    def decode(self, code: bytes, offset: i64, end: i64, address: int) -> i64:
        """Decode at `code[offset]`, reading nothing from `end` on, and return the length.

        Bytes that are no instruction get text too, such as `(bad)`. The result is 0 only
        where GNU would say "Address ... is out of bounds"; `target` is then that address.
        """
        raise NotImplementedError

    def instruction(self, code: bytes, offset: i64, end: i64, address: int) -> "Instruction":
        """Like `decode`, with structured operands. It always consumes at least one byte."""
        raise NotImplementedError
