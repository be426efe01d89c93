"""Linking RISC-V assembly with our own tools alone, and reading the result."""

import re

from tests.support import ours

SET_GP = """
.pushsection .text.setup,"ax"; .option push; .option norelax
lla gp, __global_pointer$
.option pop; .popsection
"""


class Bench:
    def __init__(self, shop, bits):
        self.shop = shop
        self.bits = bits

    def object(self, text, name="a", isa="imac", abi=""):
        abi = abi or ("ilp32" if self.bits == 32 else "lp64")
        return self.shop.object(name, text, f"-march=rv{self.bits}{isa}", f"-mabi={abi}")

    def program(self, text, **settings):
        return self.object(f".globl _start; _start: {text}", **settings)

    def link(self, text, *words, **settings):
        return self.shop.link(self.program(text, **settings), *words)

    def failure(self, text, *words, **settings):
        return self.shop.failure(self.program(text, **settings), *words)

    def code(self, text, *words, **settings):
        """The instructions that `text` becomes."""
        self.link(f"{text}\n_stop: ebreak", *words, **settings)
        return "; ".join(listing("out", "--disassemble=_start"))


def listing(path, *words):
    """Instructions without aliases, and with the targets of jumps by name alone."""
    text = ours("objdump", "-Mno-aliases", "--no-show-raw-insn", *words, path).stdout.decode()
    lines = re.findall(r"^ *[0-9a-f]+:\t([^#\n]*)", text, re.MULTILINE)
    return [re.sub(r"\b[0-9a-f]+ <(.*)>", r"\1", line).replace("\t", " ").strip() for line in lines]


def values(elf):
    return {symbol.name: symbol.value for symbol in elf.symbols}


def contents(elf, name):
    return next(section for section in elf.sections if section.name == name).raw()


def words(elf, name, size):
    data = contents(elf, name)
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
