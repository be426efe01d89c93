"""What i386 and x86-64 share: the PLT's form, TLS variant II and the rewriting of instructions."""

from struct import Struct

from binutils.arch.x86 import relocation_types as r
from binutils.arch.x86.nops import LONG_NOPS
from binutils.diagnostics import BinutilsError
from binutils.elf import constants as c
from binutils.elf.writer import NewSegment, align_up
from binutils.link.dynamic.slots import Stub
from binutils.link.machines.machine import Machine
from binutils.link.machines.x86 import plt_frames
from binutils.link.model import InputSection, Relocation, Symbol
from binutils.link.relocations import formulas as f
from binutils.link.sections.properties import merge_notes
from binutils.link.state import Link

# Opcodes.
ADD, SUB, TEST, MOV, LEA, INDIRECT = 0x03, 0x2B, 0x85, 0x8B, 0x8D, 0xFF
CALL, JUMP, PUSH = b"\xe8", b"\xe9", b"\x68"
LONG_CALL = b"\x67\xe8"  # As long as an indirect one.
CALL_FIELD, JUMP_FIELD, PUSH_FIELD = 2, 4, 6  # In the ModRM byte of `INDIRECT`.

_TWO_INSTRUCTIONS = Struct("<cici")  # Each is an opcode and a long.


class X86(Machine):
    """`review` changes relocations at once, and notes the instructions that go with them."""

    landing_pad = b""
    tls_function = ""

    def __init__(self, emulation: str, elf_machine: int, bits: int, format_name: str) -> None:
        super().__init__(emulation, elf_machine, bits, format_name)
        self.separate_code = True
        self.nops = LONG_NOPS[1 : 11 if bits == 64 else 3]
        self.is_got_base_in_plt_got = True
        self.plt_got_header_slots = 3
        self.plt_header_size = 16
        self.rewrites: dict[Relocation, tuple[InputSection, int, bytes]] = {}
        self.pad_size = 0  # That of the landing pad, if PLT entries have one.
        # These have the same numbers on i386.
        for type in (r.R_X86_64_NONE, r.R_X86_64_GNU_VTINHERIT, r.R_X86_64_GNU_VTENTRY):
            self.define(type, f.NOTHING, 0)

    def define(self, type: int, formula: int, size: int, is_reviewed: bool = False) -> f.Kind:
        kind = self.kinds[type] = f.Kind(formula, size)
        kind.is_reviewed = is_reviewed
        return kind

    def define_short(self, types: tuple[int, int, int, int]) -> None:
        """The absolute and relative types of 8 and 16 bits. Real-mode offsets wrap around."""
        byte, relative_byte, half, relative_half = types
        self.define(byte, f.ADDRESS, 1).limit(-0x100, 0xFF, self.bits)
        self.define(relative_byte, f.ADDRESS | f.FROM_PLACE, 1).limit(-0x80, 0x7F, self.bits)
        self.define(half, f.ADDRESS, 2).limit(-0x10000, 0xFFFF, self.bits)
        self.define(relative_half, f.ADDRESS | f.FROM_PLACE, 2).limit(-0x10000, 0xFFFF, self.bits)

    def merge_properties(self, link: Link) -> None:
        has_ibt = merge_notes(link)
        if has_ibt or "ibtplt" in link.options.forced_features:
            self.pad_size, self.has_second_plt = len(self.landing_pad), link.is_dynamic

    def thread_pointer(self, tls: NewSegment) -> int:
        return align_up(tls.address + tls.memory_size, tls.alignment)

    def is_branch(self, section: InputSection, relocation: Relocation) -> bool:
        before = bytes_before(section, relocation, 2)
        is_conditional = before[0] == 0x0F and before[1] & 0xF0 == 0x80
        is_code = section.flags & c.SHF_EXECINSTR != 0
        return is_code and (is_conditional or before[1:] in (CALL, JUMP))

    def rewrite(
        self, section: InputSection, relocation: Relocation, back: int, code: bytes, type: int
    ) -> int:
        """Put `code` at `back` bytes before the relocation, which becomes a `type`."""
        self.rewrites[relocation] = (section, relocation.offset - back, code)
        relocation.type = type
        return self.kinds[type].formula

    def rewrite_code(self, link: Link) -> None:
        for section, offset, code in self.rewrites.values():
            output = section.output
            if output and (data := output.contents()):
                start = section.address + offset - output.header.address
                data[start : start + len(code)] = code

    def tls_call(
        self, relocations: list[Relocation], index: int, distance: int
    ) -> Relocation | None:
        """The relocation of the call that follows the one at `index`, `distance` bytes on."""
        for call in relocations[index + 1 : index + 2]:
            is_in_place = call.offset == relocations[index].offset + distance
            if is_in_place and call.symbol.name == self.tls_function:
                return call
        return None

    def drop_descriptor_call(self, section: InputSection, relocation: Relocation) -> int:
        if not section.data.startswith(b"\xff\x10", relocation.offset):
            raise unknown_sequence()
        return self.rewrite(section, relocation, 0, LONG_NOPS[2], 0)

    def jump_through(self, stub: Stub) -> bytes:
        """The six bytes that jump by the stub's slot, for after the landing pad if there is one."""
        raise NotImplementedError

    def push_argument(self, stub: Stub) -> int:
        raise NotImplementedError

    def plt_entry(self, stub: Stub) -> bytes:
        if self.pad_size and not self.has_second_plt:
            return self.second_plt_entry(stub)
        code = self.landing_pad if self.has_second_plt else self.jump_through(stub)
        distance = stub.plt - (stub.address + len(code) + _TWO_INSTRUCTIONS.size)
        code += _TWO_INSTRUCTIONS.pack(PUSH, self.push_argument(stub), JUMP, distance)
        return code + LONG_NOPS[2] if self.has_second_plt else code

    def second_plt_entry(self, stub: Stub) -> bytes:
        return self.landing_pad + self.jump_through(stub) + LONG_NOPS[6]

    def plt_common_entry(self) -> bytes:
        return plt_frames.common_entry(self.bits // 8)

    def lazy_plt_frame(self) -> bytes:
        before = len(self.landing_pad) if self.has_second_plt else 6
        return plt_frames.lazy_instructions(self.bits // 8, before + len(PUSH) + 4)

    def lazy_target(self, stub: Stub) -> int:
        return stub.address if self.has_second_plt else stub.address + 6


def long(value: int) -> bytes:
    return (value & 0xFFFFFFFF).to_bytes(4, "little")


def bytes_before(section: InputSection, relocation: Relocation, count: int) -> bytes:
    offset = relocation.offset
    return section.data[max(offset - count, 0) : offset].rjust(count, b"\0")


def can_bypass_got(link: Link, section: InputSection, symbol: Symbol) -> bool:
    """A static PIE starts before its GOT is relocated, so it needs this even with --no-relax."""
    options = link.options
    if symbol.is_preemptible or symbol.type == c.STT_GNU_IFUNC:
        return False
    if symbol.section is None and symbol.output is None:
        return False
    is_wanted = options.relax or (options.pie and options.interpreter == "")
    # The loader finds its own load address by the unrelocated entry of _DYNAMIC.
    return is_wanted and section.flags & c.SHF_EXECINSTR != 0 and symbol.name != "_DYNAMIC"


def direct_branch(modrm: int) -> bytes:
    """The two bytes that replace those of an indirect call or jump; none for anything else."""
    field = modrm >> 3 & 7
    return LONG_CALL if field == CALL_FIELD else b"\x90" + JUMP if field == JUMP_FIELD else b""


def with_immediate(opcode: int, modrm: int) -> bytes:
    """The opcode and ModRM byte that take a constant for the operand in memory, if any do."""
    register = 0xC0 | modrm >> 3 & 7
    if opcode in (MOV, TEST):
        return bytes((0xC7 if opcode == MOV else 0xF7, register))
    return bytes((0x81, register | opcode & 0x38)) if opcode & 0xC7 == ADD else b""


def block_offset_formula(link: Link, section: InputSection) -> int:
    """In an executable's code, the block's address has given way to the thread pointer."""
    is_relaxed = not link.options.shared and section.flags & c.SHF_EXECINSTR
    return f.TP_OFFSET if is_relaxed else f.DTP_OFFSET


def unknown_sequence() -> BinutilsError:
    return BinutilsError("the instructions there are not the psABI's sequence for this TLS model")
