"""RISC-V's options of the command line, and the header flags that follow from the ABI."""

from binutils.arch.riscv.registers import PRIVILEGED_VERSIONS
from binutils.arch.riscv.versioned_isa import IsaError
from binutils.asm.errors import SourceError
from binutils.asm.riscv.extensions import EDITIONS, Extensions, parse_extensions
from binutils.diagnostics import UsageError
from binutils.elf.constants import EF_RISCV_RVE

_FLOAT_ABIS = {"": 0, "f": 2, "d": 4, "q": 6}
_ABIS = [base + suffix for base in ("ilp32", "lp64") for suffix in _FLOAT_ABIS] + ["ilp32e"]
_CHOICES = {"-mabi": _ABIS, "-misa-spec": [*EDITIONS], "-mpriv-spec": [*PRIVILEGED_VERSIONS]}
_SWITCHES = {
    "-fpic": ("pic", True),
    "-fPIC": ("pic", True),
    "-fno-pic": ("pic", False),
    "-mrelax": ("relax", True),
    "-mno-relax": ("relax", False),
    "-mcsr-check": ("csr-check", True),
    "-mno-csr-check": ("csr-check", False),
    "-march-attr": ("arch-attr", True),
    "-mno-arch-attr": ("arch-attr", False),
    "-mlittle-endian": ("little-endian", True),
}


class Settings:
    """The defaults are those of Debian's riscv64-linux-gnu-as."""

    def __init__(self, words: list[str]) -> None:
        values = {"-march": "rv64g", "-mabi": "", "-misa-spec": "2.2", "-mpriv-spec": "1.11"}
        self.switches = {"pic": False, "relax": True, "csr-check": False, "arch-attr": True}
        for word in words:
            name, equals, value = word.partition("=")
            if word in _SWITCHES:
                self.switches.update([_SWITCHES[word]])
            elif name not in values or not equals:
                raise UsageError(f"{word} is not supported for RISC-V")
            elif value not in _CHOICES.get(name, [value]):
                raise UsageError(f"unknown value in {word}; known are {', '.join(_CHOICES[name])}")
            else:
                values[name] = value
        self.abi = values["-mabi"]
        self.privileged_version = values["-mpriv-spec"]
        try:
            self.extensions = parse_extensions(values["-march"], values["-misa-spec"])
        except IsaError as error:
            raise UsageError(f"-march={values['-march']}: {error}") from None


def abi_flags(abi: str, extensions: Extensions) -> int:
    """Without an ABI, the one that suits the extensions is taken."""
    names = extensions.names
    if not abi:
        suffix = next((name for name in "qde" if name in names), "")
    else:
        suffix = abi.lstrip("ilp3264")
        if abi.startswith("lp64") != (extensions.bits == 64):
            raise SourceError(f"-mabi={abi} does not suit the {extensions.bits}-bit ISA")
        if "e" in names and suffix != "e":
            raise SourceError(f"rv32e needs -mabi=ilp32e, not {abi}")
        if suffix not in ("", "e", *names):
            raise SourceError(f"-mabi={abi} needs the extension '{suffix}'")
    return EF_RISCV_RVE if suffix == "e" else _FLOAT_ABIS[suffix]
