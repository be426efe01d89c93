"""Frames and addresses as text. Every function keeps a frame pointer.

stack arguments        <- the caller's stack pointer, from which slots are measured
return address
the caller's %rbp      <- %rbp
saved registers
slots
what alloca has given
arguments for calls    <- %rsp
"""

from typing import final

from compiler.backend.machine import NONE, OUTGOING, Address, Machine, MachineFunction, Slot
from compiler.backend.peephole import apply_rules
from compiler.backend.writer import Writer
from compiler.backend.x86.registers import BP, SP
from compiler.options import CompileOptions


def depth_of(slot: Slot) -> int:
    return -slot.offset


@final
class X86Writer(Writer):
    def __init__(self, machine: Machine, options: CompileOptions) -> None:
        super().__init__(machine, options)
        self.word = options.target.word
        self.names = machine.names[self.word]
        self.suffix = machine.suffixes[machine.word_type]
        self.saved: list[int] = []
        self.room = 0  # Below the saved registers.
        self.got_count = 0

    def polish(self, function: MachineFunction) -> None:
        from compiler.backend.x86.peepholes import FOR_SIZE, FOR_SPEED

        apply_rules(function, FOR_SIZE if self.options.optimisation == "s" else FOR_SPEED)

    def prologue(self) -> None:
        lines, word, suffix = self.lines, self.word, self.suffix
        frame, stack = self.names[BP], self.names[SP]
        self.saved = self.saved_registers()
        taken = (2 + len(self.saved)) * word
        self.room = self.place_slots(taken) - taken
        lines.append(f"\tpush{suffix}\t{frame}")
        lines.append(f"\t.cfi_def_cfa_offset {2 * word}")
        lines.append(f"\t.cfi_offset {frame}, {-2 * word}")
        lines.append(f"\tmov{suffix}\t{stack}, {frame}")
        lines.append(f"\t.cfi_def_cfa_register {frame}")
        for number, register in enumerate(self.saved):
            lines.append(f"\tpush{suffix}\t{self.names[register]}")
            lines.append(f"\t.cfi_offset {self.names[register]}, {-(3 + number) * word}")
        if self.room:
            lines.append(f"\tsub{suffix}\t${self.room}, {stack}")
        for slot in sorted(self.function.slots, key=depth_of):
            if slot.name:
                lines.append(f"\t# {slot.name} is at {slot.offset + 2 * word}({frame})")
        if self.function.uses_got:
            self.got_count += 1
            here = f".LP{self.got_count}"
            lines += [f"\tcall\t{here}", f"{here}:", "\tpopl\t%ebx"]
            lines.append(f"\taddl\t$_GLOBAL_OFFSET_TABLE_+(.-{here}), %ebx")

    def epilogue(self) -> None:
        lines, suffix, stack = self.lines, self.suffix, self.names[SP]
        if self.saved:
            if self.room or self.function.needs_frame_pointer:
                offset = -len(self.saved) * self.word
                lines.append(f"\tlea{suffix}\t{offset}({self.names[BP]}), {stack}")
            for register in [*self.saved[::-1], BP]:
                lines.append(f"\tpop{suffix}\t{self.names[register]}")
        else:
            lines.append("\tleave")
        lines.append(f"\t.cfi_def_cfa {stack}, {self.word}")
        popped = self.function.popped
        lines.append(f"\tret\t${popped}" if popped else "\tret")

    def address_text(self, address: Address, base: int, index: int) -> str:
        offset, slot, start = address.offset, address.slot, address.symbol
        if slot is not None:
            base = SP if slot.area == OUTGOING else BP
            offset += slot.offset if base == SP else slot.offset + 2 * self.word
        if offset:
            start = f"{start}+{offset}" if start and offset > 0 else f"{start}{offset}"
        if index != NONE:
            name = "" if base == NONE else self.names[base]
            scale = f",{address.scale}" if address.scale > 1 else ""
            return f"{start}({name},{self.names[index]}{scale})"
        if base != NONE:
            return f"{start}({self.names[base]})"
        return start + "(%rip)" if self.word == 8 else start
