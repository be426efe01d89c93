"""The accesses of ARM and AArch64 that also move their base register."""

import re
from collections.abc import Callable

from binutils.arch import tracking
from binutils.arch.lifting import MARK
from binutils.arch.tracking import Effect

_STEPPING = re.compile(r"(.*)\[(?!sp|x29)(\w+)(?:, #(-?\w+)\]!|\], #(-?\w+))")


def stepping_access(text: str, access: Callable[[str], Effect | None]) -> Effect | None:
    """`access` makes the effect of one that leaves its base alone."""
    found = _STEPPING.fullmatch(text)
    if found is None:
        return None
    head, base, before, after = found.groups("")
    first, amount = access(f"{head}[{base}, #{before or 0}]"), int(before or after, 0)
    # A short step walks through an array. A long one may lead from a variable to another.
    if first is None or abs(amount) <= first.size:
        return None
    step = Effect(tracking.OFFSET, first.source, first.source, amount)
    step.resolved, step.indexed = f"; adr {base}, {MARK}", f"; adr {base}, {MARK}, {base}"
    (first.then or first).then = step
    return first
