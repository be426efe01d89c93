"""The system calls: their numbers on each machine, and the functions that serve them.

A signature has a letter for each parameter, and after a colon one for a result that is no number.

    i  int              l  long            u  unsigned long     q  64 bits, in two words if need be
    p  pointer          s  path            d  folder descriptor, or AT_FDCWD
    b  bytes given, counted by the next    B  bytes returned, counted by the result
    o  open flags       m  mode            P  PROT_ flags       M  MAP_ flags       g  signal
"""

import os
from collections.abc import Callable
from typing import Final, NamedTuple, TypeVar

from binutils.run.machines import Machine

Handler = TypeVar("Handler", bound=Callable[..., int | None])


class Call(NamedTuple):
    """The handler takes the process and the arguments. Returning nothing is returning 0."""

    handler: Callable[..., int | None]
    parameters: str
    result: str


CALLS: Final[dict[str, Call]] = {}


def serves(names: str, signature: str = "") -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        parameters, _, result = signature.partition(":")
        CALLS.update(dict.fromkeys(names.split(), Call(handler, parameters, result)))
        return handler

    return register


def call_names(machine: Machine) -> dict[int, str]:
    with open(os.path.join(os.path.dirname(__file__), "numbers.txt"), encoding="utf-8") as file:
        heading, *rows = map(str.split, file)
    column = heading.index(machine.name)
    return {int(row[column]): row[0] for row in rows if row[column] != "-"}
