"""RISC-V as the linker's passes see it."""

from typing import TYPE_CHECKING

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import patch
from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.link.dynamic.slots import Stub
from binutils.link.machines.machine import Machine
from binutils.link.machines.riscv import instructions as i
from binutils.link.machines.riscv import properties
from binutils.link.machines.riscv.applying import Pairs
from binutils.link.machines.riscv.kinds import make_kinds
from binutils.link.machines.riscv.reach import Reach
from binutils.link.machines.riscv.relaxation import Relaxation
from binutils.link.machines.riscv.rewriting import make_distant_absolute, write_relaxed
from binutils.link.model import DEFINED, UNDEFINED, InputFile, InputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.relocations.values import Values
from binutils.link.report import place, shown_name
from binutils.link.sections.properties import merge_notes
from binutils.link.state import Link

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables


class RiscV(Machine):
    _reach: Reach  # For the latest layout.

    def __init__(self, bits: int) -> None:
        super().__init__(f"elf{bits}lriscv", c.EM_RISCV, bits, f"elf{bits}-littleriscv")
        self.architectures = ("riscv", "riscv:rv32", "riscv:rv64")
        self.base_address = 0x10000
        self.shrinks_code = True
        self.triples = [f"riscv{bits}-linux-gnu"]
        self.kinds = make_kinds(bits)
        self.pointer_name = "__global_pointer$"
        self.dtp_bias = 0x800
        self.got_header_slots = 1
        self.plt_got_header_slots = 2
        self.plt_got_filler = (1 << bits) - 1
        self.plt_header_size = 32
        types, is_wide = self.dynamic_types, bits == 64
        types.word = types.got_entry = r.R_RISCV_64 if is_wide else r.R_RISCV_32
        types.jump_slot = r.R_RISCV_JUMP_SLOT
        types.relative = r.R_RISCV_RELATIVE
        types.indirect = r.R_RISCV_IRELATIVE
        types.copy = r.R_RISCV_COPY
        types.module = r.R_RISCV_TLS_DTPMOD64 if is_wide else r.R_RISCV_TLS_DTPMOD32
        types.dtp_offset = r.R_RISCV_TLS_DTPREL64 if is_wide else r.R_RISCV_TLS_DTPREL32
        types.tp_offset = r.R_RISCV_TLS_TPREL64 if is_wide else r.R_RISCV_TLS_TPREL32
        types.descriptor = r.R_RISCV_TLSDESC
        self._pairs = Pairs(bits)
        self._relaxation: Relaxation | None = None
        self._warned: set[InputFile] = set()
        self._may_use_gp = True
        self._has_few_registers = False

    def merge_properties(self, link: Link) -> None:
        for type in (r.R_RISCV_BRANCH, r.R_RISCV_RVC_BRANCH, r.R_RISCV_32_PCREL):
            self.kinds[type].is_reviewed = link.options.shared
        properties.merge_flags(link)
        merge_notes(link)
        self._may_use_gp = properties.Attributes(link).allow_global_pointer
        self._has_few_registers = link.flags & c.EF_RISCV_RVE != 0
        abi = properties.abi_name(link.flags, link)
        self.interpreter = f"/lib/ld-linux-riscv{self.bits}-{abi}.so.1"

    def review(
        self, link: Link, section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        relocation = relocations[index]
        type, symbol = relocation.type, relocation.symbol
        if type == r.R_RISCV_TLSDESC_HI20:
            return (f.DESCRIPTOR_ENTRY if link.options.shared else f.TP_OFFSET_ENTRY) | f.FROM_PLACE
        if symbol.is_preemptible and symbol.kind == DEFINED and symbol.type != c.STT_GNU_IFUNC:
            self._warn_of_binding(link, section, relocation)
            return f.PLAIN | f.FROM_PLACE
        if symbol.section is None and type == r.R_RISCV_PCREL_HI20:
            if symbol.name == self.pointer_name and symbol.kind == DEFINED:
                return f.PLAIN | f.FROM_PLACE  # It moves with the data, though it be absolute.
            if _needs_lui(link, symbol):
                return f.PLAIN
        return self.kinds[type].formula

    def _warn_of_binding(self, link: Link, section: InputSection, relocation: Relocation) -> None:
        """Such references stay within the library, which matters if a program copies the data."""
        if relocation.symbol.type == c.STT_OBJECT and section.file not in self._warned:
            self._warned.add(section.file)
            link.report.warn(
                f"{place(section, relocation.offset)}: `{shown_name(relocation.symbol)}' is "
                "exported, but this reference will miss a program's copy; recompile with -fPIC"
            )

    def relax(self, link: Link, tables: "DynamicTables") -> bool:
        pointer = link.symbols.get(self.pointer_name)
        self.global_pointer = pointer.locate() if pointer else 0
        may_use_gp = self._may_use_gp and link.options.relax_gp
        is_defined = pointer is not None and pointer.kind == DEFINED and not pointer.is_discarded
        if link.options.is_position_independent or not (may_use_gp and is_defined):
            pointer = None
        self._reach = Reach(link, tables.values(), pointer)
        self._relaxation = self._relaxation or Relaxation(link, self._pairs)
        return self._relaxation.run_round(self._reach)

    def rewrite_code(self, link: Link) -> None:
        if self._relaxation:
            write_relaxed(self._relaxation.codes, self._reach)
            make_distant_absolute(link, self._reach)

    def apply_custom(
        self,
        values: Values,
        section: InputSection,
        relocations: list[Relocation],
        index: int,
        data: bytearray,
        position: int,
    ) -> None:
        self._pairs.apply(values, relocations, index, data, position)

    def dynamic_entries(self, stubs: list[Symbol]) -> list[tuple[int, int]]:
        """Lazy binding would spoil the registers of an unusual calling convention."""
        is_unusual = any(symbol.other & c.STO_RISCV_VARIANT_CC for symbol in stubs)
        return [(c.DT_RISCV_VARIANT_CC, 0)] if is_unusual else []

    def plt_header(self, plt: int, plt_got: int) -> bytes:
        """Calls the resolver with the module's handle in t0 and the slot's offset in t1."""
        load, word, distance = i.LOAD_WORD[self.bits], self.bits // 8, plt_got - plt
        return self._from_auipc(
            distance,
            i.encode(i.AUIPC, i.T2),
            i.encode(i.SUB, i.T1, i.T1, i.T3),  # The entry's return address, less this header's.
            i.encode(load, i.T3, i.T2, distance),
            i.encode(i.ADDI, i.T1, i.T1, -self.plt_header_size - 12),
            i.encode(i.ADDI, i.T0, i.T2, distance),
            i.encode(i.SRLI, i.T1, i.T1, (self.plt_entry_size // word).bit_length() - 1),
            i.encode(load, i.T0, i.T0, word),
            i.encode(i.JALR, i.ZERO, i.T3),
        )

    def plt_entry(self, stub: Stub) -> bytes:
        distance = stub.slot - stub.address
        return self._from_auipc(
            distance,
            i.encode(i.AUIPC, i.T3),
            i.encode(i.LOAD_WORD[self.bits], i.T3, i.T3, distance),
            i.encode(i.JALR, i.T1, i.T3),
            i.encode(i.NOP),
        )

    def _from_auipc(self, distance: int, *instructions: bytes) -> bytes:
        if self._has_few_registers:
            raise BinutilsError("an RVE program cannot have a PLT, which needs register t3")
        code = bytearray().join(instructions)
        try:
            patch(code, 0, r.R_RISCV_PCREL_HI20, distance, self.bits)
        except BinutilsError as error:
            raise BinutilsError(f"the PLT is too far from .got.plt: {error}") from None
        return bytes(code)


def _needs_lui(link: Link, symbol: Symbol) -> bool:
    """Whether its address is fixed while that of the code may not be."""
    if symbol.kind == UNDEFINED:
        return not (link.options.shared and symbol.is_preemptible)
    is_number = symbol.is_absolute and symbol.file is not link.internal
    return is_number and link.options.is_position_independent
