"""Compares the functions of two files."""

from itertools import product

from binutils.arch.lifting import Ref
from binutils.arch.plain_lift import ByteLifter
from binutils.disasm.bodies import Function
from binutils.disasm.program import Program
from binutils.forensics.diff.addresses import Addresses
from binutils.forensics.diff.alignment import Alignment
from binutils.forensics.diff.explain import Explanation
from binutils.forensics.diff.listings import one_sided
from binutils.forensics.diff.matching import Matcher
from binutils.forensics.diff.model import FunctionChange
from binutils.forensics.diff.recompiled import as_recompiled, count_changes, is_recompiled
from binutils.forensics.diff.skeleton import Skeletons

_ORDER = {"logic": 0, "bytes": 0, "constant": 1, "recompiled": 2, "registers": 3}
_MOST_LANDMARKS = 200


class Found:
    """A change, with the functions that it is about."""

    def __init__(self, change: FunctionChange, old: Function | None, new: Function | None) -> None:
        self.change = change
        self.old, self.new = old, new
        self.is_data_only = False  # The instructions are the same, but not what they point at.


class CodeComparison:
    def __init__(self, old: Program, new: Program) -> None:
        self.old, self.new = old, new
        self._skeletons = Skeletons(new.elf.machine)
        self.matcher = Matcher(old, new, self._skeletons)
        self.addresses = Addresses(self.matcher)
        self.found: list[Found] = []
        self.unchanged: dict[Function, Function] = {}
        self.replaced: list[tuple[Ref, Ref]] = []
        alignments = self._collect_votes()
        self.addresses.settle()
        self._start_up = _start_up_functions(old)
        for first, second in self.matcher.pairs.items():
            self._compare(first, second, alignments.pop(first, None))
        if is_recompiled(len(self.found), len(self.matcher.pairs)):
            self._set_noise_apart()
        self.found += [
            Found(one_sided(old, it, False), it, None) for it in self.matcher.old.unmatched
        ]
        self.found += [
            Found(one_sided(new, it, True), None, it) for it in self.matcher.new.unmatched
        ]

    def _collect_votes(self) -> dict[Function, Alignment]:
        alignments: dict[Function, Alignment] = {}
        for old, new in self.matcher.pairs.items():
            if old.shape == new.shape:
                self.addresses.vote(list(zip(old.refs, new.refs, strict=False)))
            else:
                alignments[old] = Alignment(self.matcher, self._skeletons, old, new)
                self.addresses.vote(alignments[old].paired_refs())
        return alignments

    def _same_refs(self, old: Function, new: Function) -> bool:
        for first, second in zip(old.refs, new.refs, strict=False):
            if not self.addresses.same(first, second):
                return False
        return True

    def _compare(self, old: Function, new: Function, alignment: Alignment | None) -> None:
        if alignment is None and self._same_refs(old, new):
            self.unchanged[old] = new
            return
        alignment = alignment or Alignment(self.matcher, self._skeletons, old, new)
        excused = _linker_sizes(self.old, self.new) if old in self._start_up else set()
        explanation = Explanation(alignment, self.addresses, self._skeletons, excused)
        if not explanation.differs:
            self.unchanged[old] = new
            return
        self.replaced += explanation.replaced
        as_bytes = isinstance(self.new.reader.lifter, ByteLifter)
        self.found.append(Found(explanation.change(as_bytes), old, new))
        self.found[-1].is_data_only = explanation.is_data_only

    def _set_noise_apart(self) -> None:
        noise: list[tuple[Found, int]] = []
        for found in self.found:
            if found.old and found.new and found.change.kind in ("logic", "registers"):
                count = count_changes(self.matcher, found.old, found.new)
                if count is not None:
                    noise.append((found, count))
        if is_recompiled(len(noise), len(self.matcher.pairs)):
            for found, count in noise:
                if found.change.kind == "logic":
                    found.change = as_recompiled(found.change, count)

    def moved_count(self) -> int:
        before, after = self.old.shown_address, self.new.shown_address
        return sum(before(old.address) != after(new.address) for old, new in self.unchanged.items())

    def ranked(self) -> tuple[FunctionChange, ...]:
        return tuple(sorted([found.change for found in self.found], key=_importance))


def _importance(change: FunctionChange) -> tuple[int, bool, int, str]:
    return _ORDER[change.kind], change.status != "changed", -change.weight, change.label


def _start_up_functions(program: Program) -> list[Function | None]:
    entry = program.owners.at(program.elf.header.e_entry)
    if entry is None or program.elf.dynamic is not None:
        return []
    return [entry, *[program.owners.at(target) for target in entry.jumps + entry.calls]]


def _linker_sizes(old: Program, new: Program) -> set[tuple[int, int]]:
    """Start-up code is given the distances between the bounds of sections, to copy and to clear."""
    before, after = [
        {name: address for address, names in it.memory.around.landmarks.items() for name in names}
        for it in (old, new)
    ]
    names = [name for name in before if name in after][:_MOST_LANDMARKS]
    return {(before[a] - before[b], after[a] - after[b]) for a, b in product(names, names)}
