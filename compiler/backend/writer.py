"""Writing an allocated function as text. A target supplies its frame and its addresses."""

from typing import Final

from binutils.text import encode
from compiler.backend.machine import (
    CALL,
    INDIRECT,
    INLINE,
    RETURN,
    Address,
    BackendError,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
    Slot,
)
from compiler.backend.names import quoted
from compiler.backend.spelling import Speller
from compiler.ir.model import Position
from compiler.ir.types import align_up
from compiler.options import CompileOptions, remapped

LARGEST_FRAME: Final = 0x7E000000
LONGEST_PADDING: Final = 10


def slot_size(slot: Slot) -> int:
    return slot.size


def slot_rank(slot: Slot) -> int:
    return -slot.rank


def first_of_body(function: MachineFunction) -> Instruction | None:
    """Where a debugger is to stop for the function: after its parameters have been put away."""
    for block in function.blocks:
        for each in block.instructions:
            is_entry = each.position is None or each.position is function.source.position
            if not is_entry or RETURN <= each.kind <= INDIRECT:
                return each
    return None


class Writer:
    """One serves a whole module, and adds to `lines`."""

    def __init__(self, machine: Machine, options: CompileOptions) -> None:
        self.machine = machine
        self.options = options
        self.lines: list[str] = []
        self.function: MachineFunction
        self.speller = Speller(machine, self.address_text)
        self.files: dict[str, int] = {}
        self.position: Position | None = None
        self.located: list[tuple[int, Position]] = []  # The function's `.loc`s, by their lines.
        self.starts: list[int] = []  # Under -g, the line at which each of its instructions starts.
        self.is_framed = False  # The prologue has run, where the next line will be.
        self.landing_pad = ""  # The line at which an indirect jump must arrive, if there is one.

    # What a target supplies.

    def start(self) -> None:
        """Write what the file begins with."""

    def finish(self) -> None:
        """Write what it ends with."""

    def polish(self, function: MachineFunction) -> None:
        """Peepholes, after allocation and when optimising. Flags are dead between blocks."""

    def lay_out(self) -> None:
        """Plan the frame, by way of `place_slots`."""
        raise NotImplementedError

    def prologue(self) -> None:
        raise NotImplementedError

    def epilogue(self) -> None:
        """Undo the frame. Its `.cfi_` directives are undone for the code after it."""
        raise NotImplementedError

    def describe_frame(self) -> None:
        """Write the `.cfi_` directives for all of the frame, or by `is_framed` for none."""
        raise NotImplementedError

    def return_text(self) -> str:
        raise NotImplementedError

    def write_call(self, instruction: Instruction) -> None:
        self.write_instruction(instruction)

    def address_text(self, address: Address, base: int, index: int) -> str:
        """It may first write lines that bring a far address within reach."""
        raise NotImplementedError

    def table_entry(self, label: str, table: str) -> str:
        """What a jump table's four bytes hold."""
        return f"{label}-{table}" if self.options.pic else label

    # What targets share.

    def saved_registers(self) -> list[int]:
        mask = self.function.written & self.machine.saved
        return [number for number in range(mask.bit_length()) if mask >> number & 1]

    def place_slots(self, taken: int, alignment: int) -> int:
        """Put the slots below the top `taken` bytes, and give the whole size of the frame.

        Small ones lie nearest to the register that they are reached from.
        """
        function, guard = self.function, self.function.guard
        slots = sorted(function.slots, key=slot_size, reverse=not function.has_frame_pointer)
        if guard is not None:
            slots = [guard, *sorted(slots, key=slot_rank)]
        for slot in slots:
            taken = align_up(taken + slot.size, slot.alignment)
            slot.offset = -taken
        if guard is not None and len(slots) > 1:  # Padding goes above it, where it hides nothing.
            guard.offset = align_up(slots[1].offset + slots[1].size, guard.alignment)
        if function.needs_frame_pointer:
            taken = align_up(taken, 16)
        size = align_up(taken + function.above_arguments.offset, alignment)
        if size > LARGEST_FRAME:
            name = function.source.symbol.name
            message = f"the local variables of '{name}' take more than {LARGEST_FRAME} bytes"
            raise BackendError(message, function.source.position)
        return size

    def write_function(self, function: MachineFunction, needs_landing_pad: bool) -> None:
        self.function = function
        lines = self.lines
        self.located, self.starts = [], []
        self.locate(function.source.position)
        opening = first_of_body(function) if self.options.debug else None
        lines.append("\t.cfi_startproc")
        if needs_landing_pad:
            lines.append(self.landing_pad)
        self.lay_out()
        self.is_framed = False
        final = function.blocks[-1].instructions[-1:]
        for block in function.blocks:
            self._start_block(block)
            for instruction in block.instructions:
                if instruction is opening:
                    self.locate(instruction.position or function.source.position, " prologue_end")
                elif instruction.position is not self.position:
                    self.locate(instruction.position)
                if opening is not None:
                    self.starts.append(len(lines))
                kind = instruction.kind
                if kind < CALL:
                    self.write_instruction(instruction)
                elif kind == RETURN:
                    self._write_return(instruction, instruction in final)
                elif kind == INLINE:
                    self.write_inline(instruction)
                elif kind == CALL:
                    self.write_call(instruction)
                else:
                    self.write_instruction(instruction)
        lines.append("\t.cfi_endproc")

    def _start_block(self, block: MachineBlock) -> None:
        if block.is_aligned:
            self.lines.append(f"\t.balign\t{self.machine.hot_alignment},,{LONGEST_PADDING}")
        if block.is_labelled:
            self.write_label(block.label)
        if block.symbol:
            self.write_label(block.symbol)
            self.lines += [self.landing_pad] * bool(self.landing_pad)
        if self.is_framed == (block.is_bare or block.makes_frame):
            self.is_framed = not self.is_framed
            self.describe_frame()
        if block.makes_frame:
            self.prologue()
            self.is_framed = True

    def _write_return(self, instruction: Instruction, is_final: bool) -> None:
        lines, start = self.lines, len(self.lines)
        if self.is_framed:
            self.epilogue()
        has_epilogue = len(lines) > start
        if instruction.text:
            self.write_instruction(instruction)
        elif text := self.return_text():
            lines.append("\t" + text)
        if has_epilogue and not is_final:
            lines.insert(start, "\t.cfi_remember_state")
            lines.append("\t.cfi_restore_state")

    def write_label(self, label: str) -> None:
        self.lines.append(label + ":")
        self.position = None  # A jump to here starts the line again.

    def locate(self, position: Position | None, flags: str = "") -> None:
        if position is None or not self.options.debug:
            return
        self.position = position
        number = self.file_number(position.path)
        self.located.append((len(self.lines), position))
        self.lines.append(f"\t.loc\t{number} {position.line}{flags}")

    def file_number(self, path: str) -> int:
        number = self.files.get(path)
        if number is None:
            number = self.files[path] = len(self.files) + 1
            name = remapped(path, self.options.debug_prefix_map)
            self.lines.append(f"\t.file\t{number} {quoted(encode(name))}")
        return number

    def write_instruction(self, instruction: Instruction) -> None:
        self.lines.append(self.speller.spell(instruction))

    def write_inline(self, instruction: Instruction) -> None:
        text = ""
        for part in instruction.parts or []:
            text += (
                part if isinstance(part, str) else self.address_text(part, part.base, part.index)
            )
        if text:
            self.lines += ["#APP", "\t" + text, "#NO_APP"]
