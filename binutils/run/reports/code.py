"""Names and instructions at a process's addresses."""

import os
from bisect import bisect_right
from typing import TYPE_CHECKING, Final, NamedTuple

from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Instruction
from binutils.disasm.decoders import decoder_for
from binutils.disasm.plt import plt_symbols
from binutils.elf import constants as c
from binutils.run.loader.modules import Module
from binutils.text import escape

if TYPE_CHECKING:
    from binutils.run.process import Process

LONGEST_INSTRUCTION: Final = 15
_NAMED_TYPES: Final = (c.STT_NOTYPE, c.STT_OBJECT, c.STT_FUNC, c.STT_GNU_IFUNC)


class Label(NamedTuple):
    """Of several at one address, the best sorts last."""

    start: int
    rank: tuple[bool, int]
    end: int
    name: str


def _labels(module: Module) -> list[Label]:
    elf, labels = module.elf, []
    for symbol in [*(elf.symbols or elf.dynamic_symbols), *plt_symbols(elf)]:
        name, section = symbol.name, symbol.section
        if section is None or symbol.type not in _NAMED_TYPES or name.startswith(("$", ".L")):
            continue
        end = symbol.value + symbol.size if symbol.size else section.address + section.size
        if name and end > symbol.value:
            rank = symbol.size > 0, len(name.lstrip("_")) - len(name)
            labels.append(Label(symbol.value, rank, end, name))
    return sorted(labels)


class Code:
    def __init__(self, process: "Process") -> None:
        self._process = process
        self._labels: dict[Module, list[Label]] = {}
        self._decoder = decoder_for(DecoderSetup(process.machine.decoder))
        self._decoder.begin_section([], 0)

    def label(self, address: int) -> Label | None:
        """With its addresses in the process."""
        module = self._process.modules.at(address)
        if module is None:
            return None
        if module not in self._labels:
            self._labels[module] = _labels(module)
        labels, offset = self._labels[module], address - module.bias
        index = bisect_right(labels, offset, key=lambda label: label.start) - 1
        if index < 0 or offset >= labels[index].end:
            return None
        label = labels[index]
        return label._replace(start=label.start + module.bias, end=label.end + module.bias)

    def name(self, address: int, is_return: bool = False) -> str:
        """Like `main+0x1c`; without a symbol, the file and the address in it; or nothing."""
        if label := self.label(address - is_return):
            return escape(label.name) + (f"+{address - label.start:#x}" * (address > label.start))
        module = self._process.modules.at(address)
        return (
            f"{escape(os.path.basename(module.path))}+{address - module.bias:#x}" if module else ""
        )

    def instruction(self, address: int) -> Instruction | None:
        code = self._process.memory.read_some(address, LONGEST_INSTRUCTION)
        return self._decoder.instruction(code, 0, len(code), address) if code else None

    def text(self, instruction: Instruction) -> str:
        text = " ".join(instruction.text.split())
        # The decoder of RISC-V guesses targets from earlier instructions, in the order of the file.
        if self._process.machine.is_riscv and "#" in text:
            return text.partition(" #")[0]
        name = "" if instruction.target is None else self.name(instruction.target)
        return f"{text} <{name}>" if name else text
