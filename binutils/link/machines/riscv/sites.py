"""Finding the places where code may shrink. This reads each relocation once."""

# Compiled by mypyc.

from typing import Final, final

from binutils.arch.riscv import relocation_types as r
from binutils.elf import constants as c
from binutils.link.machines.riscv import instructions as i
from binutils.link.machines.riscv.applying import Pairs
from binutils.link.model import InputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f

# The kinds of site.
CALL: Final = 0
UPPER: Final = 1  # It only prepares the base register of an `Access`.
PADDING: Final = 2

# Compilers share a high part among the words of one value, which is aligned and no bigger.
_LARGEST_VALUE: Final = 16


@final
class Access:
    """Low parts, and the high parts that they may depend on, which go only if none needs them."""

    def __init__(self, relocation: Relocation, formula: int) -> None:
        self.formula = formula
        self.first = relocation  # The one with the least addend.
        self.last = relocation
        self.lows: list[Relocation] = []
        self.low_sections: list[InputSection] = []
        self.uppers: list[Site] = []
        self.has_high_part = False
        self.is_fixed = False  # Some low part must stay as it is.
        self.may_use_gp = True

    def cover(self, relocation: Relocation) -> None:
        if relocation.addend < self.first.addend:
            self.first = relocation
        elif relocation.addend > self.last.addend:
            self.last = relocation

    def add_low(self, section: InputSection, low: Relocation, may_change: bool) -> None:
        self.lows.append(low)
        self.low_sections.append(section)
        self.is_fixed = self.is_fixed or not may_change

    def absorb(self, other: "Access") -> None:
        self.cover(other.first)
        self.cover(other.last)
        self.lows += other.lows
        self.low_sections += other.low_sections
        self.uppers += other.uppers
        self.is_fixed = self.is_fixed or other.is_fixed
        self.may_use_gp = self.may_use_gp and other.may_use_gp


@final
class Site:
    """`size` bytes of the input, of which the last `cut` are left out."""

    def __init__(self, kind: int, relocation: Relocation, size: int) -> None:
        self.kind = kind
        self.relocation = relocation
        self.offset = relocation.offset
        self.position = relocation.offset  # After the cuts before it.
        self.size = size
        self.cut = 0
        self.limit = size  # The most that it may lose.
        self.has_failed = False  # A cut has had to be taken back.
        self.due = 0  # The drift at which it must be judged again.
        self.register = 0  # The one that it writes.
        self.may_compress = False
        self.access: Access | None = None


@final
class Code:
    """A section that has sites."""

    def __init__(self, section: InputSection, sites: list[Site]) -> None:
        self.section = section
        self.original = section.data
        self.sites = sites
        self.due = 0  # The earliest of its sites'.
        self.alignment = 1  # The strictest that its padding asks for.
        self.residue = -1  # Its address modulo that, when the padding was last worked out.
        for site in sites:
            if site.kind == PADDING:
                self.alignment = max(self.alignment, boundary(site))


def boundary(site: Site) -> int:
    """The assembler leaves the most padding that an alignment can need."""
    return 1 << site.size.bit_length()


@final
class SiteFinder:
    """For the sections of one object, since a high part may serve a low part in another."""

    def __init__(self, pairs: Pairs, bits: int, is_compressed: bool, is_relaxing: bool) -> None:
        self._pairs = pairs
        self._bits = bits
        self._is_compressed = is_compressed
        self._is_relaxing = is_relaxing
        self._by_symbol: dict[Symbol, dict[int, Access]] = {}
        self._by_auipc: dict[Relocation, Access] = {}

    def find(self, section: InputSection) -> list[Site]:
        sites: list[Site] = []
        relocations = section.relocations()
        is_relaxing = self._is_relaxing and section.flags & c.SHF_ALLOC != 0
        count = len(relocations)
        for index in range(count):
            relocation = relocations[index]
            type = relocation.type
            if type == r.R_RISCV_ALIGN:
                if relocation.addend:
                    sites.append(Site(PADDING, relocation, relocation.addend))
            elif is_relaxing and r.R_RISCV_CALL <= type <= r.R_RISCV_TPREL_ADD:
                mark = relocations[index + 1] if index + 1 < count else relocation
                is_marked = mark.type == r.R_RISCV_RELAX and mark.offset == relocation.offset
                site = self._take(section, relocation, is_marked)
                if site is not None:
                    sites.append(site)
        sites.sort(key=_offset)
        return sites

    def finish(self) -> None:
        """Give each upper instruction its access, if that can do without it."""
        for access in self._by_auipc.values():
            _offer(access)
        for blocks in self._by_symbol.values():
            accesses = list(blocks.values())
            if not all(access.has_high_part for access in accesses):
                # A low part with no high part near it may be using any of them.
                for other in accesses[1:]:
                    accesses[0].absorb(other)
                del accesses[1:]
            for access in accesses:
                _offer(access)

    def _take(self, section: InputSection, relocation: Relocation, is_marked: bool) -> Site | None:
        type = relocation.type
        if type <= r.R_RISCV_CALL_PLT:
            return self._call(section.data, relocation) if is_marked else None
        if type < r.R_RISCV_PCREL_HI20:
            return None
        if type == r.R_RISCV_PCREL_LO12_I or type == r.R_RISCV_PCREL_LO12_S:
            high = self._pairs.high_part(relocation)
            if high is not None and high.type == r.R_RISCV_PCREL_HI20 and _may_go(high):
                may_change = is_marked and not relocation.addend
                self._auipc_access(high).add_low(section, relocation, may_change)
            return None
        if type == r.R_RISCV_PCREL_HI20:
            if not _may_go(relocation):
                return None
            access, opcode = self._auipc_access(relocation), i.AUIPC
        elif type == r.R_RISCV_TPREL_ADD:
            access, opcode = self._symbol_access(relocation), i.ADD
        elif type == r.R_RISCV_HI20 or type == r.R_RISCV_TPREL_HI20:
            access, opcode = self._symbol_access(relocation), i.LUI
            access.has_high_part = True
        else:
            self._symbol_access(relocation).add_low(section, relocation, is_marked)
            return None
        return self._upper(section.data, relocation, access, opcode) if is_marked else None

    def _call(self, code: bytes, relocation: Relocation) -> Site | None:
        offset = relocation.offset
        if code[offset] & i.OPCODE != i.AUIPC or code[offset + 4] & i.OPCODE != i.JALR:
            return None
        site = Site(CALL, relocation, 8)
        site.register = link = i.destination(code, offset + 4)
        has_short_form = link == i.ZERO or (link == i.RA and self._bits == 32)
        site.may_compress = self._is_compressed and has_short_form
        return site

    def _upper(
        self, code: bytes, relocation: Relocation, access: Access, opcode: int
    ) -> Site | None:
        offset = relocation.offset
        if offset + 4 > len(code) or code[offset] & i.OPCODE != opcode:
            return None
        site = Site(UPPER, relocation, 4)
        site.register = register = i.destination(code, offset)
        is_short = relocation.type == r.R_RISCV_HI20 and register != i.ZERO and register != i.SP
        site.may_compress = self._is_compressed and is_short
        access.may_use_gp = access.may_use_gp and register != i.GP
        access.uppers.append(site)
        return site

    def _auipc_access(self, high: Relocation) -> Access:
        access = self._by_auipc.get(high)
        if access is None:
            access = self._by_auipc[high] = Access(high, f.PLAIN)
        return access

    def _symbol_access(self, relocation: Relocation) -> Access:
        """A compiler can share a high part only within a block that it knows to be aligned."""
        symbol = relocation.symbol
        section, block = symbol.section, 0
        if section is not None:
            is_anchor = symbol.binding == c.STB_LOCAL and not symbol.size  # Of many values.
            size = section.alignment
            size = min(size, _LARGEST_VALUE) if is_anchor else max(size, _LARGEST_VALUE)
            block = relocation.addend // size
        blocks = self._by_symbol.get(symbol)
        if blocks is None:
            blocks = self._by_symbol[symbol] = {}
        formula = f.TP_OFFSET if relocation.type >= r.R_RISCV_TPREL_HI20 else f.PLAIN
        access = blocks.get(block)
        if access is None:
            access = blocks[block] = Access(relocation, formula)
        access.cover(relocation)
        access.is_fixed = access.is_fixed or access.formula != formula
        return access


def _may_go(auipc: Relocation) -> bool:
    """Start-up code finds code and strings before gp is set, or before it has been moved."""
    section, output = auipc.symbol.section, auipc.symbol.output
    flags = section.flags if section else output.header.flags if output else 0
    return flags & (c.SHF_EXECINSTR | c.SHF_MERGE) == 0


def _offer(access: Access) -> None:
    symbol = access.first.symbol
    if symbol.type == c.STT_SECTION and access.first is not access.last:
        section = symbol.section
        if section is not None and section.flags & c.SHF_MERGE:
            return  # What lies between the two ends may have moved anywhere.
    if access.lows and not access.is_fixed:
        for site in access.uppers:
            site.access = access


def _offset(site: Site) -> int:
    return site.offset
