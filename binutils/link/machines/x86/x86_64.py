"""x86-64: its relocations, the instructions that can be made cheaper, and its PLT."""

from typing import TYPE_CHECKING

from binutils.arch.x86 import relocation_types as r
from binutils.arch.x86.nops import LONG_NOPS
from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.link.dynamic import slots as s
from binutils.link.dynamic.slots import Stub
from binutils.link.machines.machine import Machine
from binutils.link.machines.x86 import common as x
from binutils.link.model import InputSection, Relocation
from binutils.link.relocations import formulas as f
from binutils.link.relocations.faults import Faults
from binutils.link.state import Link

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables

_REACH = 1 << 31
_GOT_PC = f.GOT_ENTRY | f.FROM_PLACE
_TP_ENTRY_PC = f.TP_OFFSET_ENTRY | f.FROM_PLACE
_DESCRIPTOR_PC = f.DESCRIPTOR_ENTRY | f.FROM_PLACE
_SIGNED_LONGS = {
    r.R_X86_64_PC32: f.ADDRESS | f.FROM_PLACE,
    r.R_X86_64_PC32_BND: f.ADDRESS | f.FROM_PLACE,
    r.R_X86_64_PLT32: f.CALL | f.FROM_PLACE,
    r.R_X86_64_PLT32_BND: f.CALL | f.FROM_PLACE,
    r.R_X86_64_32S: f.ADDRESS,
    r.R_X86_64_GOT32: f.GOT_ENTRY | f.FROM_GOT,
    r.R_X86_64_GOTPC32: f.GOT_BASE | f.FROM_PLACE,
    r.R_X86_64_GOTPCREL: _GOT_PC,
    r.R_X86_64_GOTPCRELX: _GOT_PC,
    r.R_X86_64_REX_GOTPCRELX: _GOT_PC,
    r.R_X86_64_CODE_4_GOTPCRELX: _GOT_PC,
    r.R_X86_64_CODE_5_GOTPCRELX: _GOT_PC,
    r.R_X86_64_CODE_6_GOTPCRELX: _GOT_PC,
    r.R_X86_64_TLSGD: f.MODULE_AND_OFFSET_ENTRY | f.FROM_PLACE,
    r.R_X86_64_TLSLD: f.OWN_MODULE_ENTRY | f.FROM_PLACE,
    r.R_X86_64_DTPOFF32: f.DTP_OFFSET,
    r.R_X86_64_TPOFF32: f.TP_OFFSET,
    r.R_X86_64_GOTTPOFF: _TP_ENTRY_PC,
    r.R_X86_64_CODE_4_GOTTPOFF: _TP_ENTRY_PC,
    r.R_X86_64_CODE_5_GOTTPOFF: _TP_ENTRY_PC,
    r.R_X86_64_CODE_6_GOTTPOFF: _TP_ENTRY_PC,
    r.R_X86_64_GOTPC32_TLSDESC: _DESCRIPTOR_PC,
    r.R_X86_64_CODE_4_GOTPC32_TLSDESC: _DESCRIPTOR_PC,
}
_QUADS = {
    r.R_X86_64_64: f.ADDRESS,
    r.R_X86_64_PC64: f.ADDRESS | f.FROM_PLACE,
    r.R_X86_64_GOTOFF64: f.ADDRESS | f.FROM_GOT,
    r.R_X86_64_GOT64: f.GOT_ENTRY | f.FROM_GOT,
    r.R_X86_64_GOTPLT64: f.GOT_ENTRY | f.FROM_GOT,
    r.R_X86_64_GOTPCREL64: _GOT_PC,
    r.R_X86_64_GOTPC64: f.GOT_BASE | f.FROM_PLACE,
    r.R_X86_64_PLTOFF64: f.CALL | f.FROM_GOT,
    r.R_X86_64_SIZE64: f.SIZE,
    r.R_X86_64_DTPOFF64: f.DTP_OFFSET,
    r.R_X86_64_TPOFF64: f.TP_OFFSET,
}
_GOT_LOADS = (r.R_X86_64_REX_GOTPCRELX, r.R_X86_64_GOTPCRELX)
_DESCRIPTORS = (r.R_X86_64_GOTPC32_TLSDESC, r.R_X86_64_CODE_4_GOTPC32_TLSDESC)
_BLOCK_OFFSETS = (r.R_X86_64_DTPOFF32, r.R_X86_64_DTPOFF64)
_MODULE_LOADS = (r.R_X86_64_TLSGD, r.R_X86_64_TLSLD)

_REX_R, _REX_W = 0x04, 0x08
_LEA_RDI = b"\x48\x8d\x3d"
_LOAD_THREAD_POINTER = b"\x64\x48\x8b\x04\x25\0\0\0\0"  # mov %fs:0, %rax
_ADD_CONSTANT = b"\x48\x8d\x80\0\0\0\0"  # lea 0(%rax), %rax
_ADD_ENTRY = b"\x48\x03\x05\0\0\0\0"  # add 0(%rip), %rax
_NOPS = dict(enumerate(LONG_NOPS)) | {13: LONG_NOPS[6] * 2 + LONG_NOPS[1]}
# The bytes before the relocation, those between it and the next, and how many follow those.
_LARGE_CALL = (_LEA_RDI, b"\x48\xb8", 13)  # movabs, an add of the GOT's address, and call *%rax
_SEQUENCES = {
    r.R_X86_64_TLSGD: (
        (b"\x66" + _LEA_RDI, b"\x66\x66\x48\xe8", 4),
        (b"\x66" + _LEA_RDI, b"\x66\x48\xff\x15", 4),
        (b"\x66" + _LEA_RDI, b"\x66\x48" + x.LONG_CALL, 4),
        _LARGE_CALL,
    ),
    r.R_X86_64_TLSLD: (
        (_LEA_RDI, x.CALL, 4),
        (_LEA_RDI, b"\xff\x15", 4),
        (_LEA_RDI, x.LONG_CALL, 4),
        _LARGE_CALL,
    ),
}


def create(bits: int) -> Machine:
    return X86_64()


class X86_64(x.X86):
    landing_pad = b"\xf3\x0f\x1e\xfa"
    tls_function = "__tls_get_addr"

    def __init__(self) -> None:
        super().__init__("elf_x86_64", c.EM_X86_64, 64, "elf64-x86-64")
        self.architectures = ("i386:x86-64", "i386:x86-64:intel")
        self.base_address = 0x400000
        self.relative_long = r.R_X86_64_PC32
        self.interpreter = "/lib64/ld-linux-x86-64.so.2"
        self.triples = ["x86_64-linux-gnu"]
        self._bypasses: list[tuple[Relocation, int]] = []  # Of the GOT, with their first types.
        self._define_kinds()
        types = self.dynamic_types
        types.word, types.relative, types.copy = r.R_X86_64_64, r.R_X86_64_RELATIVE, r.R_X86_64_COPY
        types.got_entry, types.jump_slot = r.R_X86_64_GLOB_DAT, r.R_X86_64_JUMP_SLOT
        types.indirect, types.descriptor = r.R_X86_64_IRELATIVE, r.R_X86_64_TLSDESC
        types.module, types.dtp_offset = r.R_X86_64_DTPMOD64, r.R_X86_64_DTPOFF64
        types.tp_offset = r.R_X86_64_TPOFF64

    def _define_kinds(self) -> None:
        for type, formula in _SIGNED_LONGS.items():
            self.define(type, formula, 4).limit(-_REACH, _REACH - 1, 64)
        for type, formula in _QUADS.items():
            self.define(type, formula, 8)
        self.define(r.R_X86_64_32, f.ADDRESS, 4).limit(0, 2 * _REACH - 1, 64)
        self.define(r.R_X86_64_SIZE32, f.SIZE, 4).limit(0, 2 * _REACH - 1, 64)
        self.define(r.R_X86_64_TLSDESC_CALL, f.NOTHING, 0, is_reviewed=True)
        self.define_short((r.R_X86_64_8, r.R_X86_64_PC8, r.R_X86_64_16, r.R_X86_64_PC16))
        for type in (*_GOT_LOADS, *_DESCRIPTORS, *_BLOCK_OFFSETS, *_MODULE_LOADS):
            self.kinds[type].is_reviewed = True
        self.kinds[r.R_X86_64_GOTTPOFF].is_reviewed = True
        self.kinds[r.R_X86_64_64].loadable = self.kinds[r.R_X86_64_TPOFF64].loadable = f.ANYWHERE
        self.kinds[r.R_X86_64_PC32].loadable = f.IN_DATA

    def review(
        self, link: Link, section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        relocation = relocations[index]
        type = relocation.type
        if type in _GOT_LOADS:
            return self._bypass_got(link, section, relocation) or _GOT_PC
        if type in _BLOCK_OFFSETS:
            return x.block_offset_formula(link, section)
        formula = self.kinds[type].formula
        if link.options.shared:
            return formula
        if type in _MODULE_LOADS:
            return self._drop_tls_call(section, relocations, index)
        if type == r.R_X86_64_TLSDESC_CALL:
            return self.drop_descriptor_call(section, relocation)
        if type in _DESCRIPTORS:
            return self._drop_descriptor(section, relocation)
        rex, opcode, modrm = x.bytes_before(section, relocation, 3)
        is_known = rex & ~_REX_R == 0x48 and opcode in (x.MOV, x.ADD) and modrm & 0xC7 == 5
        if is_known and not relocation.symbol.is_preemptible:
            return self._use_constant(section, relocation, opcode, r.R_X86_64_TPOFF32)
        return formula

    def _bypass_got(self, link: Link, section: InputSection, relocation: Relocation) -> int:
        """The new formula, or `NOTHING` if the instruction must stay."""
        if relocation.addend != -4 or not x.can_bypass_got(link, section, relocation.symbol):
            return f.NOTHING
        rex, opcode, modrm = x.bytes_before(section, relocation, 3)
        type = relocation.type
        has_rex = type == r.R_X86_64_REX_GOTPCRELX
        if modrm & 0xC7 != 5 or (has_rex and rex & 0xF0 != 0x40):
            return f.NOTHING
        if opcode == x.MOV:
            formula = self.rewrite(section, relocation, 2, bytes((x.LEA,)), r.R_X86_64_PC32)
        elif opcode == x.INDIRECT and (branch := x.direct_branch(modrm)):
            formula = self.rewrite(section, relocation, 2, branch, r.R_X86_64_PC32)
        elif has_rex and not link.options.is_position_independent and x.with_immediate(opcode, 0):
            constant = r.R_X86_64_32S if rex & _REX_W else r.R_X86_64_32
            formula = self._use_constant(section, relocation, opcode, constant)
        else:
            return f.NOTHING
        self._bypasses.append((relocation, type))
        return formula

    def _use_constant(
        self, section: InputSection, relocation: Relocation, opcode: int, type: int
    ) -> int:
        """The register moves to the other field of the ModRM byte, and so does its REX bit."""
        rex, _, modrm = x.bytes_before(section, relocation, 3)
        code = bytes((rex & 0xF8 | (rex & _REX_R) >> 2,)) + x.with_immediate(opcode, modrm)
        relocation.addend += 4
        return self.rewrite(section, relocation, 3, code, type)

    def may_grow_got(self, link: Link) -> bool:
        starts = [link.options.text_segment or 0, *link.options.section_starts.values()]
        size = sum([section.size for section in link.live_sections()]) if self._bypasses else 0
        return size > 0 and max(starts) + size > _REACH // 2

    def relax(self, link: Link, tables: "DynamicTables") -> bool:
        """Go back to the GOT for what has turned out to lie too far away."""
        if all(output.header.address + output.header.size < _REACH for output in link.outputs):
            return False
        values, near = tables.values(), []
        is_movable = link.options.is_position_independent
        for relocation, type in self._bypasses:
            section = self.rewrites[relocation][0]
            relocation.symbol.locate()
            if self.kinds[relocation.type].fits(values.of(section, relocation)):
                near.append((relocation, type))
            elif tables.slots.got.output is None or (is_movable and not tables.general.output):
                cause = "the symbol is too far away to do without the GOT; link with --no-relax"
                Faults(link).error(section, relocation, cause)
            else:
                del self.rewrites[relocation]
                relocation.type, relocation.addend, relocation.action = type, -4, _GOT_PC
                tables.slots.request(relocation.symbol, s.GOT)
        self._bypasses = near
        return False

    def _drop_descriptor(self, section: InputSection, relocation: Relocation) -> int:
        rex, opcode, modrm = x.bytes_before(section, relocation, 3)
        if opcode != x.LEA or modrm & 0xC7 != 5:
            raise x.unknown_sequence()
        is_plain = relocation.type == r.R_X86_64_GOTPC32_TLSDESC and rex & ~_REX_R == 0x48
        if is_plain and not relocation.symbol.is_preemptible:
            return self._use_constant(section, relocation, x.MOV, r.R_X86_64_TPOFF32)
        return self.rewrite(section, relocation, 2, bytes((x.MOV,)), r.R_X86_64_GOTTPOFF)

    def _drop_tls_call(
        self, section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        """An executable's TLS, and that of the libraries it starts with, lies at fixed offsets."""
        relocation, data = relocations[index], section.data
        offset = relocation.offset
        for before, between, rest in _SEQUENCES[relocation.type]:
            end = offset + 4 + len(between) + rest
            call = self.tls_call(relocations, index, 4 + len(between))
            if call is None or end > len(data) or not data.startswith(between, offset + 4):
                continue
            is_whole = rest == 4 or data.startswith(b"\xff\xd0", end - 2)
            if is_whole and data.endswith(before, 0, offset):
                call.type = r.R_X86_64_NONE
                return self._use_thread_pointer(section, relocation, len(before), end - offset)
        if relocation.type == r.R_X86_64_TLSLD:
            raise x.unknown_sequence()
        return self.kinds[relocation.type].formula

    def _use_thread_pointer(
        self, section: InputSection, relocation: Relocation, back: int, ahead: int
    ) -> int:
        code, type = _LOAD_THREAD_POINTER, r.R_X86_64_NONE
        if relocation.type == r.R_X86_64_TLSGD and relocation.symbol.is_preemptible:
            code, type = code + _ADD_ENTRY, r.R_X86_64_GOTTPOFF
        elif relocation.type == r.R_X86_64_TLSGD:
            code, type = code + _ADD_CONSTANT, r.R_X86_64_TPOFF32
            relocation.addend += 4
        padding = _NOPS[back + ahead - len(code)]
        formula = self.rewrite(section, relocation, back, code + padding, type)
        relocation.offset += len(code) - 4 - back
        return formula

    def plt_header(self, plt: int, plt_got: int) -> bytes:
        push, jump = _distance(plt_got + 8, plt + 6), _distance(plt_got + 16, plt + 12)
        return b"\xff\x35" + push + b"\xff\x25" + jump + _NOPS[4]

    def jump_through(self, stub: Stub) -> bytes:
        return b"\xff\x25" + _distance(stub.slot, stub.address + self.pad_size + 6)

    def push_argument(self, stub: Stub) -> int:
        return stub.index


def _distance(target: int, start: int) -> bytes:
    if not -_REACH <= target - start < _REACH:
        raise BinutilsError(
            f"the PLT at {start:#x} is over 2 GiB from its slots in .got.plt, at {target:#x}"
        )
    return (target - start).to_bytes(4, "little", signed=True)
