"""Lifts PowerPC code: the TOC of 64 bits, and the GOT and the call stubs of 32."""

import re

from binutils.arch import lifting, tracking
from binutils.arch.decoder import DecoderSetup
from binutils.arch.lifting import CONTROL, NO_REFS, Lifter, Op, Ref, Starts, Surroundings
from binutils.arch.numbering import signed
from binutils.arch.paired_lift import NUMBER, PairedLifter, upper_half
from binutils.arch.powerpc.decode import PowerpcDecoder
from binutils.arch.powerpc.plt import CallStub, call_stubs, lazy_branches, word_at
from binutils.arch.tracking import NO_REGISTER, Effect
from binutils.elf.constants import EM_PPC64

_STEP = re.compile(rf"(addis?) (\w+),(\w+),{NUMBER}")
_LOAD = re.compile(rf"lwz (\w+),{NUMBER}\((\w+)\)")
_SUM = re.compile(r"add (\w+),(\w+),(\w+)")
_TOC_BIAS = 0x8000
_SET_UP_REACH = 48  # In instructions.
_RESOLVER_SIZE = 64


def make_lifter(around: Surroundings) -> Lifter:
    return (Lifter64 if around.elf.machine == EM_PPC64 else Lifter32)(around)


def _learns_own_address(call: Op, following: list[Op]) -> bool:
    """A function that lay two words on would save the link register through r0."""
    name = call.text.partition(" ")[0]
    if name != "bl" or call.destination == call.address + 4:
        return name in ("bl", "bcl")
    return any(op.text.startswith("mflr") and op.text != "mflr r0" for op in following[1:])


class _PowerPcLifter(PairedLifter):
    def __init__(self, around: Surroundings) -> None:
        elf = around.elf
        decoder = PowerpcDecoder(DecoderSetup(around.machine, elf.big_endian, (), elf))
        super().__init__(around, decoder, "r1", "r3", ["r3", "r4"])
        if around.thread_size:
            name = "r13" if elf.machine == EM_PPC64 else "r2"
            self.tracker.fix(self.register(name), around.thread_pointer)


class Lifter64(_PowerPcLifter):
    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        if (got := around.elf.section(".got")) and not around.elf.is_relocatable:
            self.fix_global_pointer("r2", got.address + _TOC_BIAS)

    def add_upper(self, op: Op, dest: str, source: str, amount: int) -> Effect:
        """r2 holds the TOC, which a function's global entry works out from its address in r12."""
        toc = self.around.global_pointer
        if not toc or (source != "r2" and (dest, source) != ("r2", "r12")):
            return super().add_upper(op, dest, source, amount)
        distance = amount + (toc - op.address if source == "r2" else 0)
        return Effect(tracking.PC_HIGH, self.register(dest), NO_REGISTER, distance)


class Lifter32(_PowerPcLifter):
    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self.tracker.follows_slots = True
        self._stubs: dict[int, CallStub] = {}

    def prepare(self) -> Starts:
        elf = self.around.elf
        if (lazy := lazy_branches(elf)).start:
            self._stubs = {stub.address: stub for stub in call_stubs(elf)}
            self.veneers.update({stub.address: stub.size for stub in self._stubs.values()})
            self.veneers[lazy.start] = len(lazy) + _RESOLVER_SIZE
        return Starts()

    def join_set_ups(self, ops: list[Op]) -> None:
        """Code learns its own address by a call to the next instruction, or over one word."""
        if self.around.elf.is_relocatable:
            return
        pointer = None
        for index, op in enumerate(ops):
            distance = op.destination - op.address
            if distance in (4, 8) and _learns_own_address(op, ops[index + 1 : index + 3]):
                op.text, op.flow, op.refs = "bl next", lifting.NEXT, NO_REFS
                for word in ops[index + 1 : index + distance // 4]:
                    word.text, word.flow, word.refs = ".long", lifting.JOINED, NO_REFS
                register, value = self._follow(ops[index : index + _SET_UP_REACH], op.address + 4)
                pointer = value if register == "r30" else pointer
        for op in ops:
            if (stub := self._stubs.get(op.destination)) and (pointer or not stub.is_relative):
                slot = stub.slot + (pointer or 0) * stub.is_relative & self.around.mask
                op.refs = [Ref(self.around.slots.get(slot, stub.address), CONTROL)]

    def _follow(self, ops: list[Op], value: int) -> tuple[str, int]:
        """The distance to the GOT comes in two halves, or from a word among the code."""
        register, first, loaded, origin = "", "", "", value
        steps: list[Op] = []
        for op in ops:
            found = _STEP.fullmatch(op.text)
            if not register:
                register = first = op.text[5:] if op.text.startswith("mflr ") else ""
            elif found and found[1] == "addis" and found[3] == first != register:
                distance = origin + upper_half(found[4]) - op.address  # To data, as in `_start`.
                dest = self.register(found[2])
                self.set_ups[op] = Effect(tracking.PC_HIGH, dest, NO_REGISTER, distance)
            elif found and found[3] == register:
                steps.append(op)
                register = found[2]
                value += upper_half(found[4]) if found[1] == "addis" else int(found[4], 0)
                if found[1] == "addi":
                    break
            elif not steps and (found := _LOAD.fullmatch(op.text)) and found[3] == register:
                steps.append(op)
                loaded, place = found[1], value + int(found[2], 0)
                value += signed(word_at(self.around.elf, place), 32)
                if place < ops[0].address:
                    self.veneers[place] = 4
            elif (found := _SUM.fullmatch(op.text)) and {found[2], found[3]} == {register, loaded}:
                steps.append(op)
                register = found[1]
                break
        else:
            return "", 0
        self.join_set_up(steps, register, value & self.around.mask)
        return register, value
