"""Variables that are never alive at once share their room in the frame.

The IR does not mark where a block ends. So no pass may put off a store to a slot, nor a load of one
past a store to another, unless it clears `Function.lifetimes`, as `loop_stores.py` does.
"""

from itertools import islice
from typing import Final

from compiler.backend.machine import NONE, Address, MachineFunction
from compiler.ir.effects import calls_setjmp
from compiler.ir.model import Value

MOST_ROOMS_TRIED: Final = 32
SMALLEST: Final = 32  # Smaller ones save little, and their one address then takes a register.


class Scopes:
    """A tree of the lifetimes of one room's variables."""

    def __init__(self) -> None:
        self.inner: dict[object, Scopes] = {}

    def admits(self, lifetime: tuple[object, ...]) -> bool:
        """Paths must part at two blocks, or at two inlined functions."""
        node = self
        for step in lifetime:
            if step not in node.inner:
                return any(type(other) is type(step) for other in islice(node.inner, 1))
            node = node.inner[step]
        return False

    def add(self, lifetime: tuple[object, ...]) -> None:
        node = self
        for step in lifetime:
            node = node.inner.setdefault(step, Scopes())


def shared_places(function: MachineFunction) -> dict[int, Address]:
    """By the index of each slot that shares. The largest choose first."""
    if calls_setjmp(function.source):
        return {}
    lifetimes = function.source.lifetimes
    slots = [each for each in function.source.slots if each.number >= SMALLEST]
    slots = [each for each in slots if each in lifetimes]
    rooms: list[tuple[Scopes, list[Value]]] = []
    for slot in sorted(slots, key=lambda slot: -slot.number):
        for scopes, members in rooms[:MOST_ROOMS_TRIED]:
            if members[0].flags == slot.flags and scopes.admits(lifetimes[slot]):
                break
        else:
            scopes, members = Scopes(), []
            rooms.append((scopes, members))
        scopes.add(lifetimes[slot])
        members.append(slot)
    places: dict[int, Address] = {}
    for members in [members for _, members in rooms if len(members) > 1]:
        room = function.new_slot(members[0].number, max(each.alignment for each in members))
        room.name = " or ".join(dict.fromkeys(str(each.detail) for each in members))
        places.update(dict.fromkeys([each.index for each in members], Address(NONE, 0, room)))
    return places
