"""The places of variables in optimised code, and their lists in `.debug_loc`."""

from binutils.leb128 import encode_unsigned
from compiler.backend.data import NUMBERS
from compiler.backend.machine import OUTGOING, MachineFunction
from compiler.backend.selection import Selector
from compiler.backend.writer import Writer
from compiler.debug.entries import Offset, Program, section
from compiler.debug.places import in_frame
from compiler.debug.tracking import Key, Stay, Tracker
from compiler.ir.model import ROOM
from compiler.target import I386, X86_64, Target

_FIRST_REGISTER, _ANY_REGISTER = 0x50, b"\x90"
# DWARF's numbers for the back end's. RISC-V's are the same.
_NUMBERS = {
    X86_64: [0, 2, 1, 3, 7, 6, 4, 5, *range(8, 16), *range(17, 33)],
    I386: [*range(16), *range(21, 29)],
}


class Locations:
    """One serves a whole module. It adds labels to the writer's lines."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._lines: list[str] = []
        self._size = 0
        self._first_label = 0
        # These are of the function just written.
        self._writer: Writer
        self._rooms: dict[Key, int] = {}
        self._stays: dict[Key, list[Stay]] = {}
        self._offsets: dict[int, int] = {}
        self._labelled: set[int] = set()

    def enter(
        self, function: MachineFunction, selector: Selector, writer: Writer, tracker: Tracker
    ) -> None:
        self._writer = writer
        self._first_label += max(self._labelled, default=0) + 1
        self._labelled = set()
        self._stays = tracker.find() if writer.starts else {}
        self._offsets = tracker.stack_offsets()
        self._rooms = {}
        for value in function.source.slots + function.source.parameters:
            place = selector.places.get(value.index)
            if place is not None and place.slot is not None and place.slot.area != OUTGOING:
                for local in value.locals or []:
                    if local.role == ROOM:
                        self._rooms[local.variable, local.call] = place.slot.offset + place.offset

    def place_of(self, key: Key) -> Program | Offset | None:
        if key in self._rooms:
            return Program([in_frame(self._rooms[key])])
        if not self._stays.get(key):
            return None
        start, word = Offset(f".Ldebug_loc+{self._size}"), self._target.word
        pointer = NUMBERS[word][0]
        for stay in self._stays[key]:
            code = self._expression(stay.cell)
            end = self._label(stay.end) + "+1" * stay.ends_in_call
            self._lines.append(f"\t{pointer}\t{self._label(stay.start)}, {end}")
            self._lines.append(f"\t.byte\t{len(code)}, 0, {', '.join(map(str, code))}")
            self._size += 2 * word + 2 + len(code)
        self._lines.append(f"\t{pointer}\t0, 0")
        self._size += 2 * word
        return start

    def lines(self) -> list[str]:
        return [*section(".debug_loc"), *self._lines] if self._lines else []

    def _expression(self, cell: int) -> bytes:
        if cell in self._offsets:
            return in_frame(self._offsets[cell])
        numbers = _NUMBERS.get(self._target.name)
        number = numbers[cell] if numbers else cell
        if number < 32:
            return bytes([_FIRST_REGISTER + number])
        return _ANY_REGISTER + encode_unsigned(number)

    def _label(self, number: int) -> str:
        """At the start of this instruction, or at the end of the last."""
        label = f".Lplace{self._first_label + number}"
        lines, starts = self._writer.lines, self._writer.starts
        if number not in self._labelled:
            self._labelled.add(number)
            if number == len(starts):
                lines.append(f"{label}:")
            else:
                index = starts[number] if number else self._writer.located[0][0]
                lines[index] = f"{label}:\n{lines[index]}"
        return label
