"""i386: its relocations, the instructions that can be made cheaper, and its PLT."""

from binutils.arch.x86 import relocation_types as r
from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.link.dynamic.slots import Stub
from binutils.link.machines.machine import Machine
from binutils.link.machines.x86 import common as x
from binutils.link.model import InputSection, Relocation
from binutils.link.relocations import formulas as f
from binutils.link.state import Link

_PLAIN = {
    r.R_386_32: f.ADDRESS,
    r.R_386_PC32: f.ADDRESS | f.FROM_PLACE,
    r.R_386_PLT32: f.CALL | f.FROM_PLACE,
    r.R_386_32PLT: f.CALL,
    r.R_386_GOTOFF: f.ADDRESS | f.FROM_GOT,
    r.R_386_GOTPC: f.GOT_BASE | f.FROM_PLACE,
    r.R_386_SIZE32: f.SIZE,
    r.R_386_TLS_LE: f.TP_OFFSET,
    r.R_386_TLS_LE_32: f.NEGATED_TP_OFFSET,
}
_REVIEWED = {
    r.R_386_GOT32: f.GOT_ENTRY | f.FROM_GOT,
    r.R_386_GOT32X: f.GOT_ENTRY | f.FROM_GOT,
    r.R_386_TLS_GD: f.MODULE_AND_OFFSET_ENTRY | f.FROM_GOT,
    r.R_386_TLS_LDM: f.OWN_MODULE_ENTRY | f.FROM_GOT,
    r.R_386_TLS_LDO_32: f.DTP_OFFSET,
    r.R_386_TLS_DTPOFF32: f.DTP_OFFSET,
    r.R_386_TLS_IE: f.TP_OFFSET_ENTRY,
    r.R_386_TLS_GOTIE: f.TP_OFFSET_ENTRY | f.FROM_GOT,
    r.R_386_TLS_IE_32: f.NEGATED_TP_OFFSET_ENTRY | f.FROM_GOT,
    r.R_386_TLS_GOTDESC: f.DESCRIPTOR_ENTRY | f.FROM_GOT,
}

_EBX = 3
_MOV_EAX_FROM_MEMORY, _MOV_EAX_FROM_CONSTANT = 0xA1, b"\xb8"
_LEA_INDEXED_BY_EBX = b"\x8d\x04\x1d"
_LOAD_THREAD_POINTER = b"\x65\xa1\0\0\0\0"  # mov %gs:0, %eax
_NOPS = {5: b"\x90\x8d\x74\x26\0", 6: b"\x8d\xb6\0\0\0\0"}


def create(bits: int) -> Machine:
    return I386()


class I386(x.X86):
    landing_pad = b"\xf3\x0f\x1e\xfb"
    tls_function = "___tls_get_addr"

    def __init__(self) -> None:
        super().__init__("elf_i386", c.EM_386, 32, "elf32-i386")
        self.architectures = ("i386", "i386:intel", "i8086")
        self.has_addends = False
        self.has_lazy_descriptors = True
        self.base_address = 0x8048000
        self.interpreter = "/lib/ld-linux.so.2"
        self.triples = ["i386-linux-gnu", "i686-linux-gnu"]
        self._relocation_size = 0
        for type, formula in (_PLAIN | _REVIEWED).items():
            self.define(type, formula, 4, type in _REVIEWED)
        self.define(r.R_386_TLS_DESC_CALL, f.NOTHING, 0, is_reviewed=True)
        self.define_short((r.R_386_8, r.R_386_PC8, r.R_386_16, r.R_386_PC16))
        for type in (r.R_386_32, r.R_386_PC32, r.R_386_TLS_LE, r.R_386_TLS_IE):
            self.kinds[type].loadable = f.ANYWHERE
        types = self.dynamic_types
        types.word, types.relative, types.copy = r.R_386_32, r.R_386_RELATIVE, r.R_386_COPY
        types.got_entry, types.jump_slot = r.R_386_GLOB_DAT, r.R_386_JUMP_SLOT
        types.indirect, types.descriptor = r.R_386_IRELATIVE, r.R_386_TLS_DESC
        types.module, types.dtp_offset = r.R_386_TLS_DTPMOD32, r.R_386_TLS_DTPOFF32
        types.tp_offset, types.negated_tp_offset = r.R_386_TLS_TPOFF, r.R_386_TLS_TPOFF32

    def merge_properties(self, link: Link) -> None:
        super().merge_properties(link)
        self.relative_long = r.R_386_PC32
        self.is_pic_plt_private = link.options.is_position_independent  # Callers set %ebx.
        self._relocation_size = link.layout.record(schemas.rel).size

    def review(
        self, link: Link, section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        relocation = relocations[index]
        type = relocation.type
        if type in (r.R_386_GOT32X, r.R_386_GOT32):
            return self._got_load(link, section, relocation)
        if type in (r.R_386_TLS_LDO_32, r.R_386_TLS_DTPOFF32):
            return x.block_offset_formula(link, section)
        if link.options.shared:
            return self.kinds[type].formula
        if type in (r.R_386_TLS_GD, r.R_386_TLS_LDM):
            return self._drop_tls_call(section, relocations, index)
        if type == r.R_386_TLS_DESC_CALL:
            return self.drop_descriptor_call(section, relocation)
        if type == r.R_386_TLS_GOTDESC:
            return self._drop_descriptor(section, relocation)
        return self._constant_tp_offset(section, relocation) or self.kinds[type].formula

    def function_address(self, section: InputSection, relocation: Relocation) -> int:
        opcode, modrm = x.bytes_before(section, relocation, 2)
        is_load = relocation.type == r.R_386_GOTOFF and opcode == x.LEA and _has_base(modrm)
        if is_load and relocation.addend == 0 and section.flags & c.SHF_EXECINSTR:
            return self.rewrite(section, relocation, 2, bytes((x.MOV,)), r.R_386_GOT32)
        return f.NOTHING

    def _got_load(self, link: Link, section: InputSection, relocation: Relocation) -> int:
        """Without a base register the instruction wants the entry's address, not its offset."""
        opcode, modrm = x.bytes_before(section, relocation, 2)
        is_known = opcode in (x.INDIRECT, x.LEA) or x.with_immediate(opcode, modrm) != b""
        is_absolute = is_known and modrm & 0xC7 == 5 and section.flags & c.SHF_EXECINSTR != 0
        is_movable = link.options.is_position_independent
        if is_absolute and is_movable:
            raise BinutilsError("position-independent code must reach the GOT by a base register")
        if (
            relocation.type == r.R_386_GOT32X
            and relocation.addend == 0
            and (is_absolute or _has_base(modrm))
            and x.can_bypass_got(link, section, relocation.symbol)
        ):
            if opcode == x.INDIRECT and (branch := x.direct_branch(modrm)):
                relocation.addend = -4
                return self.rewrite(section, relocation, 2, branch, r.R_386_PC32)
            if not is_movable and (code := x.with_immediate(opcode, modrm)):
                return self.rewrite(section, relocation, 2, code, r.R_386_32)
            if opcode == x.MOV:
                return self.rewrite(section, relocation, 2, bytes((x.LEA,)), r.R_386_GOTOFF)
        return f.GOT_ENTRY if is_absolute else f.GOT_ENTRY | f.FROM_GOT

    def _constant_tp_offset(self, section: InputSection, relocation: Relocation) -> int:
        """The new formula, or `NOTHING` if the instruction must stay."""
        opcode, modrm = x.bytes_before(section, relocation, 2)
        is_absolute = relocation.type == r.R_386_TLS_IE
        type = r.R_386_TLS_LE_32 if relocation.type == r.R_386_TLS_IE_32 else r.R_386_TLS_LE
        if relocation.symbol.is_preemptible:
            return f.NOTHING
        if is_absolute and modrm == _MOV_EAX_FROM_MEMORY:
            return self.rewrite(section, relocation, 1, _MOV_EAX_FROM_CONSTANT, type)
        is_known = modrm & 0xC7 == 5 if is_absolute else _has_base(modrm)
        if is_known and opcode in (x.MOV, x.ADD, x.SUB):
            return self.rewrite(section, relocation, 2, x.with_immediate(opcode, modrm), type)
        return f.NOTHING

    def _drop_descriptor(self, section: InputSection, relocation: Relocation) -> int:
        opcode, modrm = x.bytes_before(section, relocation, 2)
        if opcode != x.LEA or not _has_base(modrm):
            raise x.unknown_sequence()
        if relocation.symbol.is_preemptible:
            return self.rewrite(section, relocation, 2, bytes((x.MOV,)), r.R_386_TLS_GOTIE)
        return self.rewrite(section, relocation, 2, x.with_immediate(x.MOV, modrm), r.R_386_TLS_LE)

    def _drop_tls_call(
        self, section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        relocation, data = relocations[index], section.data
        offset, before = relocation.offset, x.bytes_before(section, relocation, 3)
        back, base = (3, _EBX) if before == _LEA_INDEXED_BY_EBX else (2, before[2] & 7)
        call_size = 5 if data.startswith(x.CALL, offset + 4) else 6
        call = self.tls_call(relocations, index, call_size)
        size = back + 4 + call_size
        is_known = back == 3 or (before[1] == x.LEA and _has_base(before[2]))
        if call is None or not is_known or size > 12 or offset - back + size > len(data):
            size = 0
        if relocation.type == r.R_386_TLS_LDM:
            if call is None or not size:
                raise x.unknown_sequence()
            call.type = r.R_386_NONE
            code = _LOAD_THREAD_POINTER + _NOPS[size - len(_LOAD_THREAD_POINTER)]
            return self.rewrite(section, relocation, back, code, r.R_386_NONE)
        has_room = size == 12 or (size == 11 and data.startswith(b"\x90", offset - back + size))
        if call is None or not has_room or base == 0:
            return self.kinds[relocation.type].formula
        call.type = r.R_386_NONE
        add, type = bytes((x.LEA, 0x80)), r.R_386_TLS_LE
        if relocation.symbol.is_preemptible:
            add, type = bytes((x.ADD, 0x80 | base)), r.R_386_TLS_GOTIE
        formula = self.rewrite(section, relocation, back, _LOAD_THREAD_POINTER + add, type)
        relocation.offset += 8 - back
        return formula

    def _through(self, field: int, slot: int, plt_got: int) -> bytes:
        if self.is_pic_plt_private:
            return bytes((x.INDIRECT, 0x80 | field << 3 | _EBX)) + x.long(slot - plt_got)
        return bytes((x.INDIRECT, field << 3 | 5)) + x.long(slot)

    def plt_header(self, plt: int, plt_got: int) -> bytes:
        push = self._through(x.PUSH_FIELD, plt_got + 4, plt_got)
        return push + self._through(x.JUMP_FIELD, plt_got + 8, plt_got) + bytes(4)

    def jump_through(self, stub: Stub) -> bytes:
        return self._through(x.JUMP_FIELD, stub.slot, stub.plt_got)

    def push_argument(self, stub: Stub) -> int:
        return stub.index * self._relocation_size


def _has_base(modrm: int) -> bool:
    """Whether the operand is a register plus a 32-bit displacement, with no SIB byte."""
    return modrm & 0xC0 == 0x80 and modrm & 7 != 4
