"""RV32's frames and addresses as text.

From the caller's stack pointer down, a frame holds the unnamed register arguments of a variadic
function, the saved registers (ra, then s0), the slots, and the stack arguments of calls. The
frame pointer s0, if there is one, points just above the saved registers.
"""

from typing import Final, final

from compiler.backend.convention import Convention
from compiler.backend.machine import (
    NONE,
    OUTGOING,
    Address,
    BackendError,
    Instruction,
    Machine,
    MachineFunction,
)
from compiler.backend.riscv import attributes
from compiler.backend.riscv.convention import unnamed_register_bytes
from compiler.backend.riscv.far_jumps import lengthen_jumps
from compiler.backend.riscv.registers import (
    F0,
    LOAD_ADDRESS,
    NAMES,
    RA,
    S0,
    T6,
    fits_immediate,
    hardware_float_size,
)
from compiler.backend.writer import Writer
from compiler.ir.types import align_up
from compiler.options import CompileOptions

LARGEST_STEP: Final = 2032  # What one `addi` can both take from sp and give back.


@final
class RiscvWriter(Writer):
    def __init__(self, machine: Machine, convention: Convention, options: CompileOptions) -> None:
        super().__init__(machine, options)
        self.convention = convention
        self.float_size = hardware_float_size(options.target)
        self.saves: list[tuple[int, int]] = []  # Registers, and their offsets from the frame's top.
        self.unnamed_size = 0
        self.size = 0
        self.first_step = 0  # The part of the size that is taken before registers are saved.
        self.has_frame_pointer = False

    def start(self) -> None:
        self.lines += [
            "\t.option\tpic" if self.options.pic else "\t.option\tnopic",
            f'\t.attribute\tarch, "{self.options.target.isa}"',
            "\t.attribute\tunaligned_access, 0",
            "\t.attribute\tstack_align, 16",
        ]

    def write_function(self, function: MachineFunction, needs_landing_pad: bool) -> None:
        lengthen_jumps(function)
        super().write_function(function, needs_landing_pad)

    def prologue(self) -> None:
        lines, step = self.lines, self.first_step
        if step:
            lines += [f"\taddi\tsp, sp, {-step}", f"\t.cfi_def_cfa_offset\t{step}"]
        for register, offset in self.saves:
            lines.append(f"\t{self._access(register, 's')}, {step + offset}(sp)")
            lines.append(f"\t.cfi_offset\t{register}, {offset}")
        if self.has_frame_pointer:
            lines.append(f"\taddi\ts0, sp, {step - self.unnamed_size}")
            lines.append(f"\t.cfi_def_cfa\t{S0}, {self.unnamed_size}")
        if self.size > step:
            self._check_scratch()
            if self.options.probes_stack:
                self._take_probed_room()
            else:
                self._write_sum("sp", "sp", step - self.size)
                self._describe(f"def_cfa_offset\t{self.size}")

    def _describe(self, rule: str) -> None:
        if not self.has_frame_pointer:
            self.lines.append(f"\t.cfi_{rule}")

    def _take_probed_room(self) -> None:
        """Touch the stack at each half page, so that no page that guards its end is skipped."""
        lines, touch = self.lines, "\tsw\tzero, 0(sp)"
        count, rest = divmod(self.size - self.first_step, LARGEST_STEP)
        if count:
            label = f".LP{len(lines)}"
            self._write_sum("t6", "sp", -count * LARGEST_STEP)
            self._describe(f"def_cfa\t{T6}, {self.size - rest}")
            lines += [f"{label}:", f"\taddi\tsp, sp, {-LARGEST_STEP}", touch]
            lines.append(f"\tbne\tsp, t6, {label}")
            self._describe("def_cfa_register\t2")
        if rest:
            lines.append(f"\taddi\tsp, sp, {-rest}")
            self._describe(f"def_cfa_offset\t{self.size}")
            lines.append(touch)

    def describe_frame(self) -> None:
        self.lines.append(f"\t.cfi_def_cfa_offset\t{self.size if self.is_framed else 0}")
        for register, offset in self.saves:
            rule = f"offset\t{register}, {offset}" if self.is_framed else f"restore\t{register}"
            self.lines.append(f"\t.cfi_{rule}")

    def _check_scratch(self) -> None:
        """A far slot is reached through t6, even between the moves around inline assembly."""
        for block in self.function.blocks:
            for each in block.instructions:
                if each.result == T6 or each.first == T6:
                    message = "an 'asm' operand cannot be in 't6' in a frame this large"
                    raise BackendError(message, each.position)

    def lay_out(self) -> None:
        function = self.function
        if "naked" in function.source.attributes:
            attributes.check_naked(function)
            self.saves, self.size, self.first_step, self.has_frame_pointer = [], 0, 0, False
            return
        has_frame_pointer = self.has_frame_pointer = function.has_frame_pointer
        self.unnamed_size = 0
        if function.source.signature.is_variadic:
            layout = self.convention.lay_out(function.source.signature)
            self.unnamed_size = align_up(unnamed_register_bytes(layout), 16)
        mask = function.written & (self.machine.saved | 1 << RA)
        if function.has_calls or has_frame_pointer:
            mask |= 1 << RA
        if attributes.interrupt_mode(function):
            mask |= attributes.interrupted_registers(function, self.machine, self.float_size > 0)
        others = [each for each in range(2, mask.bit_length()) if mask >> each & 1]
        if has_frame_pointer:
            others = [S0, *[each for each in others if each != S0]]
        taken = self.unnamed_size
        self.saves = []
        for register in [RA, *others] if mask >> RA & 1 else others:
            size = 4 if register < F0 else self.float_size
            taken = align_up(taken + size, size)
            self.saves.append((register, -taken))
        self.size = self.place_slots(taken, 16)
        self.first_step = self.size if self.size <= LARGEST_STEP else align_up(taken, 16)

    def _access(self, register: int, direction: str) -> str:
        width = "d" if register >= F0 and self.float_size == 8 else "w"
        return f"{'f' if register >= F0 else ''}{direction}{width}\t{NAMES[register]}"

    def epilogue(self) -> None:
        function, lines, step = self.function, self.lines, self.first_step
        if self.size > step and not self.has_frame_pointer:
            self._write_sum("sp", "sp", self.size - step)
            lines.append(f"\t.cfi_def_cfa_offset\t{step}")
        elif function.needs_frame_pointer or self.size > step:
            lines.append(f"\taddi\tsp, s0, {self.unnamed_size - step}")
        if self.has_frame_pointer:
            lines.append(f"\t.cfi_def_cfa\t2, {step}")
        for register, offset in self.saves:
            lines.append(f"\t{self._access(register, 'l')}, {step + offset}(sp)")
        if step:
            lines.append(f"\taddi\tsp, sp, {step}")
            lines += [f"\t.cfi_restore\t{register}" for register, _ in self.saves]
            lines.append("\t.cfi_def_cfa_offset\t0")

    def return_text(self) -> str:
        if "naked" in self.function.source.attributes:
            return ""
        return attributes.interrupt_mode(self.function)[:1] + "ret"

    def write_instruction(self, instruction: Instruction) -> None:
        address = instruction.address
        if address is not None and instruction.text == LOAD_ADDRESS:
            base, offset = self._resolved(address, instruction.base)
            self._write_sum(NAMES[instruction.result], base, offset)
            return
        super().write_instruction(instruction)

    def _write_sum(self, result: str, base: str, number: int) -> None:
        if fits_immediate(number):
            self.lines.append(f"\taddi\t{result}, {base}, {number}")
        else:
            self.lines += [f"\tli\tt6, {number}", f"\tadd\t{result}, {base}, t6"]

    def _resolved(self, address: Address, base: int) -> tuple[str, int]:
        slot = address.slot
        if slot is None:
            return NAMES[base], address.offset
        offset = slot.offset + address.offset
        if slot.area == OUTGOING:
            return "sp", offset
        if self.has_frame_pointer:
            return "s0", offset + self.unnamed_size
        return "sp", offset + self.size * self.is_framed

    def address_text(self, address: Address, base: int, index: int) -> str:
        if index != NONE:  # No address has one, so it serves as one or two more operands.
            return NAMES[index] if base == NONE else f"{NAMES[base]}, {NAMES[index]}"
        name, offset = self._resolved(address, base)
        if address.symbol:
            return f"%lo({address.symbol})({name})"
        if fits_immediate(offset):
            return f"{offset}({name})"
        upper = offset + 2048 >> 12
        self.lines += [f"\tlui\tt6, {upper & 0xFFFFF:#x}", f"\tadd\tt6, t6, {name}"]
        return f"{offset - (upper << 12)}(t6)"
