"""RISC-V as the assembler's core sees it."""

# Compiled by mypyc.

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.operands import VECTOR_REGISTER
from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.directives.data import Integers
from binutils.asm.model import Expr, Fixup, Section, Symbol
from binutils.asm.riscv.attributes import Attributes
from binutils.asm.riscv.directives import DIRECTIVES
from binutils.asm.riscv.emitting import Encoded, Mapping
from binutils.asm.riscv.encoder import Encoder
from binutils.asm.riscv.extensions import Extensions
from binutils.asm.riscv.fixups import Fixer
from binutils.asm.riscv.keywords import csr_numbers
from binutils.asm.riscv.matching import Matcher
from binutils.asm.riscv.operand import REGISTERS, OperandReader
from binutils.asm.riscv.padding import Paddings, nops
from binutils.asm.riscv.settings import Settings, abi_flags
from binutils.asm.target import Target
from binutils.dwarf.constants import DW_CFA_def_cfa_register
from binutils.elf.constants import EF_RISCV_RVC, EF_RISCV_TSO, EM_RISCV, SHF_EXECINSTR

# These, and every instruction that names a CSR, depend on the privileged specification.
_PRIVILEGED: Final = frozenset(("sret", "mret", "wfi", "sfence.vm", "sfence.vma"))
_DATA_SIZES = {".half": 2, ".dword": 8}
_FIRST_DWARF_CSR = 4096
_DWARF_VECTOR_SHIFT = 32  # v0 is register 96.
# For an advance of a call frame whose operand has so many bytes.
_ADVANCES = {
    0: (r.R_RISCV_SET6, r.R_RISCV_SUB6),
    1: (r.R_RISCV_SET8, r.R_RISCV_SUB8),
    2: (r.R_RISCV_SET16, r.R_RISCV_SUB16),
    4: (r.R_RISCV_SET32, r.R_RISCV_SUB32),
}


def create(asm: Assembler) -> Target:
    return RiscvTarget(asm)


@final
class RiscvTarget(Target):
    def __init__(self, asm: Assembler) -> None:
        super().__init__(asm)
        settings = Settings(asm.options.machine_options)
        self.machine = EM_RISCV
        self.bits = settings.extensions.bits
        self.lists_all_sections = True
        self.align_is_power = True
        self.links_relax = not asm.is_flat
        self.cie_version = 3
        self.advance_relocations = _ADVANCES
        self.leb128_relocations = r.R_RISCV_SET_ULEB128, r.R_RISCV_SUB_ULEB128
        self.data_alignment_factor = -4
        self.return_column = REGISTERS["ra"]
        self.initial_frame = bytes((DW_CFA_def_cfa_register, REGISTERS["sp"]))

        self.mapping = Mapping()
        self.attributes = Attributes(settings.privileged_version)
        self.has_started = False  # An instruction has been met.
        self.saved: list[tuple[Extensions, dict[str, bool]]] = []  # By `.option push`.
        self._abi = settings.abi
        self._reader = OperandReader(asm)
        self._fixer = Fixer(asm)
        self._encoders: dict[str, Encoder] = {}
        self._paddings = Paddings(asm, self.mapping)
        self.configure(settings.extensions, settings.switches)

    def configure(self, extensions: Extensions, switches: dict[str, bool]) -> None:
        """Enter a state of `.option`."""
        self.extensions, self.switches = extensions, switches
        self._relaxes = switches["relax"] and self.links_relax
        self._shortest = 2 if "c" in extensions.names else 4
        self.flags |= EF_RISCV_RVC * ("c" in extensions.names)
        self.flags |= EF_RISCV_TSO * ("ztso" in extensions.names)
        self.mapping.select(extensions.text)
        mode = f"{extensions.text} {switches}"
        if mode not in self._encoders:
            matcher = Matcher(self._reader, extensions.names)
            encoder = Encoder(self.asm, matcher, self.mapping, self._relaxes, switches["pic"])
            self._encoders[mode] = encoder
        self._encoder = self._encoders[mode]
        self.asm.set_mode(mode)

    # Reading.

    def start(self) -> None:
        self.asm.section.alignment = self._shortest

    def instruction(self, mnemonic: str, operands: str) -> Encoded:
        self.has_started = True
        encoder = self._encoder
        self.mapping.begin_code(self.asm)  # Its symbol goes before those of the operands.
        encoded = encoder.encode(mnemonic, operands)
        if encoder.matcher.csr or mnemonic in _PRIVILEGED:
            self.attributes.uses_privileged = True
            if encoder.matcher.csr and self.switches["csr-check"]:
                self._check_csr(encoder.matcher)
        return encoded

    def _check_csr(self, matcher: Matcher) -> None:
        from binutils.asm.riscv.csr_check import csr_warnings

        version = self.attributes.privileged_version()
        for warning in csr_warnings(matcher.csr, matcher.word, matcher.extensions, version):
            self.asm.warn(warning)

    def directive(self, name: str) -> Directive | None:
        if name in _DATA_SIZES:
            return Integers(_DATA_SIZES[name]).run
        return partial(DIRECTIVES[name], self) if name in DIRECTIVES else None

    def dwarf_register(self, name: str) -> int | None:
        number = REGISTERS.get(name.lower())
        if number is None:
            number = csr_numbers().get(name.lower())
            return None if number is None else _FIRST_DWARF_CSR + number
        return number + _DWARF_VECTOR_SHIFT * (number >> 5 == VECTOR_REGISTER)

    def on_data(self) -> None:
        self.mapping.begin_data(self.asm)

    def folds(self, symbol: Symbol, minus: Symbol) -> bool:
        return symbol.fragment is not None and not self._may_shrink(symbol.section)

    def _may_shrink(self, section: Section | None) -> bool:
        return self.links_relax and section is not None and section.flags & SHF_EXECINSTR != 0

    def nop_maker(self, longest: int = 0) -> Callable[[int], bytes]:
        return nops

    def align_code(self, alignment: int, limit: int) -> None:
        if alignment <= self._shortest and self.links_relax:
            return
        if self._relaxes:
            self._paddings.leave_to_linker(alignment - self._shortest)
        else:
            self._paddings.align(alignment, limit)

    def end_of_input(self) -> None:
        self._paddings.end_sections([s for s in self.asm.sections if self._may_shrink(s)])
        self.asm.place = 0
        self.flags |= abi_flags(self._abi, self.extensions)

    def code_laid_out(self) -> None:
        self._paddings.settle(self._relaxes)
        if not self._relaxes:
            self._fixer.end_without_relaxation()

    # After layout.

    def keeps_difference(self, fixup: Fixup, symbol: Symbol, minus: Symbol) -> bool:
        return self._may_shrink(symbol.section) and fixup.value.minus is not None

    def fix(self, fixup: Fixup, value: Expr) -> None:
        self._fixer.fix(fixup, value)

    def keeps_symbol(self, type: int, symbol: Symbol) -> bool:
        return True

    def finished(self) -> None:
        self.mapping.drop_empty()
        for section in self.asm.sections:
            # Those of branches were made last.
            if section.has_instructions:
                section.relocations.sort(key=attrgetter("offset"))
        if not self.asm.is_flat:
            self.attributes.write(self.asm, self.extensions.text, self.switches["arch-attr"])
