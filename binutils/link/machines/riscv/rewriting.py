"""Writing the code that relaxation has settled on, and the relocations that now suit it."""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import patcher_for
from binutils.elf import constants as c
from binutils.link.machines.riscv import instructions as i
from binutils.link.machines.riscv.reach import Reach, is_null
from binutils.link.machines.riscv.sites import CALL, PADDING, Access, Code, Site
from binutils.link.model import InputSection, Relocation
from binutils.link.relocations import formulas as f

if TYPE_CHECKING:
    from binutils.link.state import Link

_STORES: Final = (r.R_RISCV_LO12_S, r.R_RISCV_PCREL_LO12_S, r.R_RISCV_TPREL_LO12_S)
_AUIPC_REACH: Final = (1 << 31) - 0x1000


def write_relaxed(codes: list[Code], reach: Reach) -> None:
    bases: dict[Access, int] = {}
    for code in codes:
        for site in code.sites:
            access = site.access
            if access is not None and site.cut == site.size and access not in bases:
                bases[access] = reach.base_for(access)
    for code in codes:
        if code.section.offsets is not None:
            _write_section(code, reach)
    for access, base in bases.items():
        for index, low in enumerate(access.lows):
            _rebase(access.low_sections[index], low, access, base)


def _write_section(code: Code, reach: Reach) -> None:
    section, pieces, end = code.section, [], 0
    for site in code.sites:
        if site.cut:
            pieces.append(code.original[end : site.offset])
            pieces.append(_shorten(site, section.address + site.position, reach))
            end = site.offset + site.size
    pieces.append(code.original[end:])
    data, start = _output_bytes(section, 0)
    if data is not None:
        data[start : start + section.size] = b"".join(pieces)


def _shorten(site: Site, address: int, reach: Reach) -> bytes:
    """What is left of the site. Its relocation becomes the one for that."""
    relocation, size = site.relocation, site.size - site.cut
    if site.kind == PADDING or size == 0:
        relocation.type, relocation.action = r.R_RISCV_NONE, f.NOTHING
        return i.padding(size)
    if site.kind != CALL:
        relocation.type = r.R_RISCV_RVC_LUI
        return i.encode(i.C_LUI, site.register)
    if size == 2:
        relocation.type = r.R_RISCV_RVC_JUMP
        return i.encode(i.C_J if site.register == i.ZERO else i.C_JAL)
    if reach.can_jump(relocation, address):
        relocation.type = r.R_RISCV_JAL
        return i.encode(i.JAL, site.register)
    relocation.type, relocation.action = r.R_RISCV_LO12_I, f.CALL
    return i.encode(i.JALR, site.register, i.ZERO)


def _rebase(section: InputSection, low: Relocation, access: Access, base: int) -> None:
    """The new types check their range, which those of low parts do not."""
    if low.action == f.CUSTOM:
        low.symbol, low.addend = access.first.symbol, access.first.addend
    if base == i.TP:
        low.type = r.R_RISCV_TPREL_S if low.type in _STORES else r.R_RISCV_TPREL_I
    else:
        low.type = r.R_RISCV_GPREL_S if low.type in _STORES else r.R_RISCV_GPREL_I
    low.action = access.formula | (f.FROM_POINTER if base == i.GP else 0)
    data, position = _output_bytes(section, low.offset)
    if data is not None:
        i.set_base(data, position, base)


def make_distant_absolute(link: "Link", reach: Reach) -> None:
    """Turn `auipc` into `lui` where the target is null, or is out of reach but near zero."""
    ends = [out.header.address + out.header.size for out in link.outputs]
    is_spread = link.machine.bits == 64 and max(ends, default=0) > _AUIPC_REACH
    for file in link.objects:
        for section in file.sections:
            if section.is_live and section.flags & c.SHF_ALLOC:
                for relocation in section.relocations():
                    if _is_auipc(relocation) and (is_spread or relocation.symbol.section is None):
                        _consider_lui(section, relocation, reach, link.machine.bits)


def _is_auipc(relocation: Relocation) -> bool:
    type = relocation.type
    is_high = type == r.R_RISCV_CALL or type == r.R_RISCV_CALL_PLT or type == r.R_RISCV_PCREL_HI20
    return is_high and relocation.action != f.NOTHING


def _consider_lui(section: InputSection, relocation: Relocation, reach: Reach, bits: int) -> None:
    type, action = relocation.type, relocation.action
    is_call = type != r.R_RISCV_PCREL_HI20
    absolute = action & f.TARGET
    if action != absolute and not (is_call and is_null(relocation.symbol)):
        patcher, values = patcher_for(type, bits), reach.values
        if reach.is_movable or patcher.fits(values.of(section, relocation)):
            return
        if not patcher.fits(values.target(relocation, absolute)):
            return
    data, position = _output_bytes(section, relocation.offset)
    if data is not None:
        relocation.action = absolute
        i.set_opcode(data, position, i.LUI)


def _output_bytes(section: InputSection, offset: int) -> tuple[bytearray | None, int]:
    """The contents of its output, if that has any, and where the input's `offset` lies in them."""
    output = section.output
    if output is None or section.holder is not None:
        return None, 0
    return output.contents(), section.address_of(offset) - output.header.address
