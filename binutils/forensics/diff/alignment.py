"""Lines up the instructions of two versions of a function."""

from collections.abc import Callable, Hashable

from binutils.arch.lifting import Ref
from binutils.disasm.bodies import Body, Function
from binutils.forensics.diff.matching import Matcher, Side
from binutils.forensics.diff.sequences import Pair, between, common_subsequence
from binutils.forensics.diff.skeleton import Skeletons


class Alignment:
    """`pairs` are the indexes of instructions that stand for each other, equal or not."""

    def __init__(
        self, matcher: Matcher, skeletons: Skeletons, old: Function, new: Function
    ) -> None:
        self.old, self.new = matcher.old.take_body(old), matcher.new.take_body(new)
        olds, news = ([op.text for op in body.ops] for body in (self.old, self.new))
        if len(olds) == len(news) and _are_alike(olds, news, skeletons):
            self.pairs = [(index, index) for index in range(len(olds))]
            return
        self.pairs = common_subsequence(
            _exact(matcher.old, self.old), _exact(matcher.new, self.new)
        )
        # What is left is paired by ever less of its text.
        keys = [skeletons.without_registers, skeletons.bare, _mnemonic]
        self.pairs += _pair_gaps(self.pairs, olds, news, keys)
        self.pairs.sort()

    def paired_refs(self) -> list[tuple[Ref, Ref]]:
        """The references of the instructions that read the same."""
        found: list[tuple[Ref, Ref]] = []
        for i, j in self.pairs:
            old, new = self.old.ops[i], self.new.ops[j]
            if old.refs and old.text == new.text:
                found += zip(old.refs, new.refs, strict=False)
        return found


def _mnemonic(text: str) -> str:
    return text.partition(" ")[0]


def _pair_gaps(
    pairs: list[Pair], olds: list[str], news: list[str], keys: list[Callable[[str], str]]
) -> list[Pair]:
    """Pairs for what `pairs` leave out: by each key in turn, and last by place."""
    found: list[Pair] = []
    for first, second in between(pairs, len(olds), len(news)):
        if len(first) == len(second) and (len(first) == 1 or not keys):
            found += zip(first, second, strict=True)
        elif first and second and keys:
            before, after = olds[first.start : first.stop], news[second.start : second.stop]
            inner = common_subsequence(list(map(keys[0], before)), list(map(keys[0], after)))
            if len(inner) < min(len(before), len(after)):
                inner += _pair_gaps(inner, before, after, keys[1:])
            found += [(first[i], second[j]) for i, j in inner]
    return found


def _are_alike(olds: list[str], news: list[str], skeletons: Skeletons) -> bool:
    for old, new in zip(olds, news, strict=True):
        if old != new and skeletons.bare(old) != skeletons.bare(new):
            return False
    return True


def _exact(side: Side, body: Body) -> list[Hashable]:
    return [
        (op.text, side.token(op.refs[-1]))
        if op.refs and body.place_of(op, op.refs[-1]) < 0
        else op.text
        for op in body.ops
    ]
