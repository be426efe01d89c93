"""The machine's name, the words of `-M` and a file's attributes, turned into settings."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from binutils.arch.decoder import DecoderSetup
from binutils.arch.riscv.registers import PRIVILEGED_VERSIONS
from binutils.diagnostics import UsageError

if TYPE_CHECKING:
    from binutils.elf.file import ElfFile

_DEFAULT_ISA: Final = "rv64gc"
_SHT_RISCV_ATTRIBUTES: Final = 0x70000003
_TAG_ARCH: Final = 5
_PRIVILEGED_VERSION_TAGS: Final = (8, 10, 12)
_MOST_REMEMBERED: Final = 64

# The members of an archive mostly have the same attributes.
_attributes: Final[dict[bytes, tuple[str, str]]] = {}


@final
class Options:
    def __init__(self, setup: DecoderSetup) -> None:
        elf = setup.elf
        if setup.machine == "riscv":
            self.bits = 32 if elf is None else elf.bits if elf.machine else 32
        elif setup.machine == "riscv:rv32" or setup.machine == "riscv:rv64":
            self.bits = int(setup.machine[-2:])
        else:
            raise UsageError(f"unknown RISC-V machine: {setup.machine}")
        self.long_addresses = setup.machine != "riscv:rv32"
        self.aliases = True
        self.numeric = False
        self.privileged_version = PRIVILEGED_VERSIONS[-1]
        for word in setup.options:
            self._apply(word)
        self.isa, version = (_DEFAULT_ISA, "") if elf is None else _read_attributes(elf)
        # As in GNU, the file's own word outweighs the option.
        if version in PRIVILEGED_VERSIONS:
            self.privileged_version = version

    def _apply(self, word: str) -> None:
        if word == "no-aliases":
            self.aliases = False
        elif word == "numeric":
            self.numeric = True
        elif word.startswith("priv-spec="):
            self.privileged_version = word.partition("=")[2]
            if self.privileged_version not in PRIVILEGED_VERSIONS:
                known = ", ".join(PRIVILEGED_VERSIONS)
                raise UsageError(f"unknown privileged version in {word}; known are {known}")
        else:
            raise UsageError(f"unrecognised disassembler option: {word}")


def _read_attributes(elf: "ElfFile") -> tuple[str, str]:
    """The ISA string and the privileged version."""
    section = elf.section_of_type(_SHT_RISCV_ATTRIBUTES)
    if section is None:
        return _DEFAULT_ISA, ""
    raw = section.raw()
    found = _attributes.get(raw)
    if found is None:
        from binutils.elf.attributes import file_attributes

        values = file_attributes(elf, "riscv")
        version = ".".join([str(values.get(tag, 0)) for tag in _PRIVILEGED_VERSION_TAGS])
        found = str(values.get(_TAG_ARCH, _DEFAULT_ISA)), version.removesuffix(".0")
        if len(_attributes) < _MOST_REMEMBERED and not elf.warnings:
            _attributes[raw] = found
    return found
