"""The machine's name and the words of `-M`, turned into settings."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.diagnostics import UsageError

_MACHINES: Final = {"i386": 32, "i386:x86-64": 64, "i386:x64-32": 64, "i8086": 16, "iamcu": 32}
_MODES: Final = {"x86-64": 64, "i386": 32, "i8086": 16}


@final
class Options:
    """Sizes are in bytes, and are those of an instruction without prefixes."""

    def __init__(self, machine: str, words: tuple[str, ...]) -> None:
        bits = _MACHINES.get(machine.removesuffix(":intel"))
        if bits is None:
            raise UsageError(f"unknown x86 machine: {machine}")
        self.intel = machine.endswith(":intel")
        self.long_addresses = bits == 64
        self.intel_mnemonics = False
        self.suffixes = False
        self.intel64 = False
        self.bits: i64 = 0
        self.operand_size: i64 = 0
        self.address_size: i64 = 0
        self._set_mode(bits)
        for word in words:
            self._apply(word)

    def _set_mode(self, bits: i64) -> None:
        self.bits = bits
        self.operand_size = 2 if bits == 16 else 4
        self.address_size = bits >> 3

    def _apply(self, word: str) -> None:
        if word in _MODES:
            self._set_mode(_MODES[word])
        elif word in ("att", "intel"):
            self.intel = word == "intel"
        elif word in ("att-mnemonic", "intel-mnemonic"):
            self.intel = self.intel_mnemonics = word == "intel-mnemonic"
        elif word in ("amd64", "intel64"):
            self.intel64 = word == "intel64"
        elif word in ("data16", "data32"):
            self.operand_size = int(word[4:]) // 8
        elif word in ("addr16", "addr32", "addr64"):
            # A size that the mode lacks changes nothing.
            if word != ("addr16" if self.bits == 64 else "addr64"):
                self.address_size = int(word[4:]) // 8
        elif word == "suffix":
            self.suffixes = True
        else:
            raise UsageError(f"unrecognised disassembler option: {word}")
