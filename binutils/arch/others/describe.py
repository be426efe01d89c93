"""The names that the machines without a package give to their own numbers."""

from binutils.arch.describe import Describer, bracketed
from binutils.arch.numbering import numbered, set_bits
from binutils.elf import constants as c

_LOONGARCH_FLOAT_ABIS = numbered("", "1:SOFT-FLOAT SINGLE-FLOAT DOUBLE-FLOAT")
_SPARC_EXTENSIONS = {
    0x100: "v8+",
    0x200: "ultrasparcI",
    0x800: "ultrasparcIII",
    0x400: "halr1",
    0x800000: "ledata",
}
_SPARC_MEMORY_MODELS = numbered("", "tso pso rmo")
_AVR_CORES = (1, 2, 3, 4, 5, 6, 25, 31, 35, 51, *range(100, 108))
_MSP430_MODELS = (*range(11, 17), 31, 32, 33, 41, 42, 43, 44)

_M68K_FAMILY_MASK = 0x3818000
_M68K_FAMILIES = {0x1000000: "m68000", 0x810000: "cpu32", 0x2000000: "fido_a"}
_M68K_CFV4E = 0x8000
_COLDFIRE_ISAS = numbered("", "1:A,nodiv A A+ B,nousp B C C,nodiv")
_COLDFIRE_MACS = numbered("", "1:mac emac emac_b")


class LoongArch(Describer):
    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        names = [_LOONGARCH_FLOAT_ABIS[flags & 7]] if flags & 7 in _LOONGARCH_FLOAT_ABIS else []
        version = flags >> 6 & 3
        return [*names, f"OBJ-v{version}"] if version <= 1 else names


class Sparc(Describer):
    section_flag_names = {0x40000000: "ORDERED"}


class SparcV9(Sparc):
    dynamic_tags = {0x70000001: "SPARC_REGISTER"}
    symbol_types = {13: "REGISTER"}

    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        model = _SPARC_MEMORY_MODELS.get(flags & 3)
        return set_bits(flags, _SPARC_EXTENSIONS) + ([model] if model else [])


class M68k(Describer):
    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        family = _M68K_FAMILIES.get(flags & _M68K_FAMILY_MASK)
        return [family] if family else ["cf", *_coldfire_features(flags)]

    def private_flags(self) -> str:
        flags = self.elf.header.e_flags
        if family := _M68K_FAMILIES.get(flags & _M68K_FAMILY_MASK):
            names = [family.removesuffix("_a")]
        else:
            names = ["cfv4e"] if flags & _M68K_FAMILY_MASK == _M68K_CFV4E else []
            names += _coldfire_features(flags) if flags & 0xF else []
        return f"private flags = {flags:x}:{bracketed(names)}\n"


def _coldfire_features(flags: int) -> list[str]:
    names = f"isa {_COLDFIRE_ISAS.get(flags & 0xF, 'unknown')}".split(",")
    mac = _COLDFIRE_MACS.get(flags >> 4 & 3)
    return names + set_bits(flags, {0x40: "float"}) + ([mac] if mac else [])


class Avr(Describer):
    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        core = flags & 0x7F if flags & 0x7F in _AVR_CORES else "<unknown>"
        return [f"avr:{core}", *set_bits(flags, {0x80: "link-relax"})]


class Msp430(Describer):
    os_abis = {255: "Standalone App"}
    section_types = {0x70000003: "MSP430_ATTRIBUTES"}

    def flag_names(self) -> list[str]:
        model = self.elf.header.e_flags & 0xFF
        if model in _MSP430_MODELS:
            return [f"MSP430x{model}"]
        return ["MSP430X"] if model == 45 else ["MSP430x11x1 "] if model == 110 else []

    def flags_text(self) -> str:
        flags = self.elf.header.e_flags
        text = ": architecture variant: " + ("".join(self.flag_names()) or ": unknown")
        extra = ": unknown extra flag bits also present" if flags >> 8 else ""
        return text + extra if flags else ""


DESCRIBERS = {
    c.EM_LOONGARCH: LoongArch,
    c.EM_SPARC: Sparc,
    c.EM_SPARC32PLUS: Sparc,
    c.EM_SPARCV9: SparcV9,
    c.EM_68K: M68k,
    c.EM_AVR: Avr,
    c.EM_MSP430: Msp430,
}
