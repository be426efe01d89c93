"""Lines up the instructions of two versions of a function."""

from collections.abc import Callable, Hashable

from binutils.arch.lifting import Op, Ref
from binutils.disasm.bodies import Body, Function
from binutils.forensics.diff.matching import Matcher, Side
from binutils.forensics.diff.sequences import Pair, between, common_subsequence
from binutils.forensics.diff.skeleton import Skeletons


class Alignment:
    """`pairs` are the indexes of instructions that stand for each other, equal or not."""

    def __init__(
        self, matcher: Matcher, skeletons: Skeletons, old: Function, new: Function
    ) -> None:
        self.old = matcher.old.program.reader.body(old)
        self.new = matcher.new.program.reader.body(new)
        olds, news = self.old.ops, self.new.ops
        if len(olds) == len(news) and _are_alike(olds, news, skeletons):
            self.pairs = [(index, index) for index in range(len(olds))]
            return
        self.pairs = common_subsequence(
            _exact(matcher.old, self.old), _exact(matcher.new, self.new)
        )
        # What is left is paired by ever less of its text.
        self._refine(lambda op: skeletons.without_registers(op.text))
        self._refine(lambda op: skeletons.bare(op.text))
        self._refine(lambda op: op.text.partition(" ")[0])
        for old_range, new_range in self.unpaired():
            if len(old_range) == len(new_range):
                self.pairs += zip(old_range, new_range, strict=True)
        self.pairs.sort()

    def unpaired(self) -> list[tuple[range, range]]:
        return list(between(self.pairs, len(self.old.ops), len(self.new.ops)))

    def _refine(self, key: Callable[[Op], Hashable]) -> None:
        found: list[Pair] = []
        for olds, news in self.unpaired():
            if olds and news:
                keys = [key(self.old.ops[i]) for i in olds], [key(self.new.ops[j]) for j in news]
                found += [(olds[i], news[j]) for i, j in common_subsequence(keys[0], keys[1])]
        self.pairs = sorted(self.pairs + found)

    def paired_refs(self) -> list[tuple[Ref, Ref]]:
        """The references of the instructions that read the same."""
        found: list[tuple[Ref, Ref]] = []
        for i, j in self.pairs:
            old, new = self.old.ops[i], self.new.ops[j]
            if old.refs and old.text == new.text:
                found += zip(old.refs, new.refs, strict=False)
        return found


def _are_alike(olds: list[Op], news: list[Op], skeletons: Skeletons) -> bool:
    for old, new in zip(olds, news, strict=True):
        if old.text != new.text and skeletons.bare(old.text) != skeletons.bare(new.text):
            return False
    return True


def _exact(side: Side, body: Body) -> list[Hashable]:
    return [
        (op.text, side.token(op.refs[-1]))
        if op.refs and body.place_of(op, op.refs[-1]) < 0
        else op.text
        for op in body.ops
    ]
