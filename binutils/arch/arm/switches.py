"""The jump tables that ARM compilers put among the instructions, right after the jump."""

import re
from collections.abc import Callable
from typing import NamedTuple

from binutils.arch.arm.modes import CodeImage
from binutils.arch.lifting import Op

_LOOK_BACK = 10
_MOST_ENTRIES = 1 << 12
_BOUND = re.compile(r"cmp \w+, #(\d+)")
_TABLE_BRANCH = re.compile(r"tb([bh]) \[pc, ")
_FROM_PC = re.compile(r"ldr(ls)? pc, \[pc, \w+, lsl #2\]")
_INTO_BRANCHES = re.compile(r"add(ls)? pc, pc, \w+, lsl #2")
_COMPUTED = re.compile(r"bx r|bx [isf]|bx lr|mov pc, |add pc, |ldr pc, \[\w+, \w")
_NARROW_ENTRY = re.compile(r"ldr([bh]) \w+, \[\w+, #4\]")
# libgcc's helpers for Thumb-1, by the end of their names: an entry's size and whether it is signed.
HELPERS = {
    "uqi": (1, False),
    "sqi": (1, True),
    "uhi": (2, False),
    "shi": (2, True),
    "si": (4, True),
}
HELPER_PREFIX = "__gnu_thumb1_case_"
_HELPER_LOADS = {"ldrb": "uqi", "ldrsb": "sqi", "ldrh": "uhi", "ldrsh": "shi", "ldr": "si"}


class Table(NamedTuple):
    """An entry leads to `base + scale * entry`. With a `size` of 0 the entries are branches."""

    start: int
    size: int
    base: int = 0
    scale: int = 1
    is_signed: bool = False
    most_entries: int = 0


def table_after(ops: list[Op], is_thumb: bool, taken: dict[int, int]) -> Table | None:
    """The table of the last of `ops`. `taken` has the address that each `adr` forms."""
    op, recent = ops[-1], ops[-_LOOK_BACK:-1]
    following = op.address + op.size
    if found := _TABLE_BRANCH.match(op.text):
        return Table(following, 1 if found[1] == "b" else 2, following, 2)
    if _FROM_PC.fullmatch(op.text):
        return Table(op.address + 8, 4)
    if _INTO_BRANCHES.fullmatch(op.text):
        return Table(following, 0)
    if not _COMPUTED.match(op.text):
        return None
    aligned = following + -following % 4
    if any(taken.get(it.address) == aligned for it in recent):
        if not any(it.text.startswith("ldr") and ", #" not in it.text for it in [*recent[-3:], op]):
            return Table(following, 0)
        is_relative = op.text.startswith("add") or (
            not op.text.startswith("ldr") and recent[-1].text.startswith("add")
        )
        return Table(aligned, 4, aligned * is_relative, 1, is_relative)
    if is_thumb and op.text.startswith("add pc"):
        for earlier in recent[-3:]:
            if found := _NARROW_ENTRY.fullmatch(earlier.text):
                return Table(aligned, 1 if found[1] == "b" else 2, op.address + 4, 2)
    return None


def helper_of(texts: list[str]) -> str:
    """Which of `HELPERS` begins with these instructions: it loads from where it was called."""
    if len(texts) < 2 or texts[0] not in ("push {r1}", "push {r0, r1}") or texts[1] != "mov r1, lr":
        return ""
    loads = [text.partition(" ")[0] for text in texts if text.startswith("ldr")]
    return _HELPER_LOADS.get(loads[0], "") if loads else ""


def table_for_helper(helper: str, ops: list[Op]) -> Table:
    size, is_signed = HELPERS[helper]
    start = ops[-1].address + ops[-1].size
    start += -start % size
    return Table(start, size, start, 1 if size == 4 else 2, is_signed)


def case_count(ops: list[Op]) -> int:
    """What the bounds check before the last of `ops` allows, if there is one."""
    is_checked = "ls " in ops[-1].text
    for op in reversed(ops[-_LOOK_BACK:-1]):
        if op.text.startswith("cmp"):
            found = _BOUND.fullmatch(op.text)
            return int(found[1]) + 1 if found and is_checked else _MOST_ENTRIES
        is_checked = is_checked or op.text.startswith(("bhi ", "bls "))
    return _MOST_ENTRIES


def read_entries(
    table: Table, image: CodeImage, fixed: dict[int, int], end: int, is_used: Callable[[int], bool]
) -> list[int]:
    """A table ends where its first case, or anything else in use, begins.

    `fixed` has the symbols' addresses for an object's relocated words.
    """
    targets: list[int] = []
    address = table.start
    while address + table.size <= end and len(targets) < table.most_entries:
        if targets and is_used(address):
            break
        entry = image.number(address, table.size, table.is_signed)
        target = fixed.get(address, 0) + table.base + table.scale * entry & ~1
        address += table.size
        if table.start <= target < address or not image.holds(target):
            break
        targets.append(target)
        end = min(end, target) if target >= address else end
    return targets
