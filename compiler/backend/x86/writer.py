"""Frames and addresses as text.

stack arguments        <- the caller's stack pointer, from which slots are measured
return address
the caller's %rbp      <- %rbp, if there is a frame pointer
saved registers
the stack protector's guard
slots                     On x86-64 a leaf keeps up to 128 bytes of them below %rsp.
what alloca has given
arguments for calls    <- %rsp
"""

from typing import Final, final

from compiler.backend.machine import (
    NONE,
    OUTGOING,
    Address,
    Instruction,
    Machine,
    MachineFunction,
    Slot,
)
from compiler.backend.peephole import apply_rules
from compiler.backend.writer import Writer
from compiler.backend.x86.hardening import PAGE
from compiler.backend.x86.registers import AX, BP, CX, SP
from compiler.options import BRANCHES, CompileOptions

RED_ZONE: Final = 128
MOST_UNPROBED: Final = PAGE - 2 * RED_ZONE  # A call, or the red zone, then ends within a page.
MOST_UNROLLED: Final = 4
# Its one property is GNU_PROPERTY_X86_FEATURE_1_AND.
PROPERTY_NOTE: Final = """\t.section\t.note.gnu.property,"a",@note
\t.balign\t{0}
\t.long\t4, {1}, 5
\t.string\t"GNU"
\t.long\t0xc0000002, 4, {2}
\t.balign\t{0}"""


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
        self.size = 0  # From the caller's stack pointer to this function's.
        self.label_count = 0
        if options.control_protection & BRANCHES:
            self.landing_pad = f"\tendbr{8 * self.word}"

    def finish(self) -> None:
        if features := self.options.control_protection:
            self.lines += PROPERTY_NOTE.format(self.word, 8 + self.word, features).split("\n")

    def polish(self, function: MachineFunction) -> None:
        from compiler.backend.x86.peepholes import FOR_SIZE, FOR_SPEED

        apply_rules(function, FOR_SIZE if self.options.optimisation == "s" else FOR_SPEED)

    def lay_out(self) -> None:
        function = self.function
        self.saved = [BP] * function.has_frame_pointer
        self.saved += [each for each in self.saved_registers() if each not in self.saved]
        taken = (1 + len(self.saved)) * self.word
        is_leaf = not function.has_calls and not function.needs_frame_pointer
        self.room = self.place_slots(taken, self.word if is_leaf else 16) - taken
        if is_leaf and self.word == 8 and "red-zone" not in self.options.turned_off:
            self.room = max(self.room - RED_ZONE, 0)
        self.size = taken + self.room

    def _follow_stack(self, size: int) -> None:
        if not self.function.has_frame_pointer:
            self.lines.append(f"\t.cfi_def_cfa_offset {size}")

    def prologue(self) -> None:
        lines, word, suffix, stack = self.lines, self.word, self.suffix, self.names[SP]
        for number, register in enumerate(self.saved, 2):
            name = self.names[register]
            lines.append(f"\tpush{suffix}\t{name}")
            if number == 2 or not self.function.has_frame_pointer:
                lines.append(f"\t.cfi_def_cfa_offset {number * word}")
            lines.append(f"\t.cfi_offset {name}, {-number * word}")
            if number == 2 and self.function.has_frame_pointer:
                lines += [f"\tmov{suffix}\t{stack}, {name}", f"\t.cfi_def_cfa_register {name}"]
        if self.options.probes_stack and self.room > MOST_UNPROBED:
            self._take_probed_room()
        elif self.room:
            is_short = self.room == word and self.options.optimisation == "s"
            pad = f"\tpush{suffix}\t{self.names[CX]}"
            lines.append(pad if is_short else f"\tsub{suffix}\t${self.room}, {stack}")
            self._follow_stack(self.size)
        if self.function.has_calls and "realigns" in self.function.source.attributes:
            lines.append(f"\tand{suffix}\t$-16, {stack}")
        self.is_framed = True
        for slot in sorted(self.function.slots, key=depth_of):
            if slot.name:
                place = self.address_text(Address(NONE, 0, slot), NONE, NONE)
                lines.append(f"\t# {slot.name} is at {place}")
        if self.function.uses_got:
            self._find_got()

    def _new_label(self) -> str:
        self.label_count += 1
        return f".LP{self.label_count}"

    def _take_probed_room(self) -> None:
        """Touch each page in turn, so that none that guards the stack's end is skipped."""
        lines, suffix, stack = self.lines, self.suffix, self.names[SP]
        take, touch = f"\tsub{suffix}\t${PAGE}, {stack}", f"\tor{suffix}\t$0, ({stack})"
        size = self.size - self.room
        if self.room > MOST_UNROLLED * PAGE:
            size = self._probe_in_loop(size, [take, touch])
        while self.size - size >= PAGE:
            size += PAGE
            lines.append(take)
            self._follow_stack(size)
            lines.append(touch)
        if size < self.size:
            lines.append(f"\tsub{suffix}\t${self.size - size}, {stack}")
            self._follow_stack(self.size)
            lines += [touch] * (self.size - size > MOST_UNPROBED)

    def _probe_in_loop(self, size: int, step: list[str]) -> int:
        """Gives the frame's size after it. No register is sure to be free, so one is borrowed."""
        lines, suffix, stack, end = self.lines, self.suffix, self.names[SP], self.names[AX]
        distance, label = (self.room - self.word) // PAGE * PAGE, self._new_label()
        lines.append(f"\tpush{suffix}\t{end}")
        self._follow_stack(size + self.word)
        size += self.word + distance
        lines.append(f"\tlea{suffix}\t{-distance}({stack}), {end}")
        follows = not self.function.has_frame_pointer
        lines += [f"\t.cfi_def_cfa {end}, {size}"] * follows
        lines += [f"{label}:", *step, f"\tcmp{suffix}\t{end}, {stack}", f"\tjne\t{label}"]
        lines += [f"\t.cfi_def_cfa_register {stack}"] * follows
        lines.append(f"\tmov{suffix}\t{distance}({stack}), {end}")
        return size

    def _find_got(self) -> None:
        here = self._new_label()
        self.lines += [f"\tcall\t{here}", f"{here}:"]
        self._follow_stack(self.size + 4)
        self.lines.append("\tpopl\t%ebx")
        self._follow_stack(self.size)
        self.lines.append(f"\taddl\t$_GLOBAL_OFFSET_TABLE_+(.-{here}), %ebx")

    def epilogue(self) -> None:
        function, lines, suffix, stack = self.function, self.lines, self.suffix, self.names[SP]
        size = self.size - self.room
        if function.has_frame_pointer and len(self.saved) == 1:
            lines += ["\tleave", f"\t.cfi_def_cfa {stack}, {self.word}"]
            return
        if function.needs_frame_pointer:
            lines.append(f"\tlea{suffix}\t{2 * self.word - size}({self.names[BP]}), {stack}")
        elif self.room:
            lines.append(f"\tadd{suffix}\t${self.room}, {stack}")
            self._follow_stack(size)
        for register in reversed(self.saved):
            lines.append(f"\tpop{suffix}\t{self.names[register]}")
            if self.word == 4:  # A signal may overwrite what lies below the stack pointer.
                lines.append(f"\t.cfi_restore {self.names[register]}")
            size -= self.word
            self._follow_stack(size)
        if function.has_frame_pointer:
            lines.append(f"\t.cfi_def_cfa {stack}, {self.word}")

    def describe_frame(self) -> None:
        if not self.is_framed:
            self.lines.append(f"\t.cfi_def_cfa_offset {self.word}")
            self.lines += [f"\t.cfi_restore {self.names[register]}" for register in self.saved]
            return
        self._follow_stack(self.size)
        for number, register in enumerate(self.saved, 2):
            self.lines.append(f"\t.cfi_offset {self.names[register]}, {-number * self.word}")

    def return_text(self) -> str:
        return f"ret\t${self.function.popped}" if self.function.popped else "ret"

    def write_call(self, instruction: Instruction) -> None:
        self.write_instruction(instruction)
        if instruction.text.endswith(", %esp"):  # The callee has popped a result's address.
            self.lines[-1], _, again = self.lines[-1].rpartition("\n")
            self._follow_stack(self.size - self.word)
            self.lines.append(again)
            self._follow_stack(self.size)

    def _locate_slot(self, slot: Slot, offset: int) -> tuple[int, int]:
        offset += slot.offset
        if slot.area == OUTGOING:
            return SP, offset
        if self.function.has_frame_pointer:
            return BP, offset + 2 * self.word
        return SP, offset + (self.size if self.is_framed else self.word)

    def address_text(self, address: Address, base: int, index: int) -> str:
        offset, slot, start = address.offset, address.slot, address.symbol
        if slot is not None:
            base, offset = self._locate_slot(slot, offset)
        if offset:
            start = f"{start}+{offset}" if start and offset > 0 else f"{start}{offset}"
        if index != NONE:
            name = "" if base == NONE else self.names[base]
            scale = f",{address.scale}" if address.scale > 1 else ""
            return f"{start}({name},{self.names[index]}{scale})"
        if base != NONE:
            return f"{start}({self.names[base]})"
        return start + "(%rip)" if self.word == 8 else start
