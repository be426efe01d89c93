"""Decides which function of the new file is which of the old.

The surest evidence goes first: names, then equal content, then the place among neighbours that
are matched already, and last the likeness of a few candidates. No step tries all pairs.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from binutils.arch.lifting import CONTROL, Ref
from binutils.disasm.bodies import Body, Function
from binutils.disasm.program import Program
from binutils.forensics.diff.sequences import between, common_subsequence, increasing
from binutils.forensics.diff.skeleton import Skeletons

_MOST_ROUNDS = 4
_BAND = 6  # Of neighbours, callees or sharers of a feature that become candidates.
# Likeness runs from 0 to 1. These are added to it, and the sum must reach the threshold.
_NEIGHBOUR = 0.2
_ONLY_NEIGHBOUR = 0.5
_SAME_CALLER = 0.25
_ONLY_CALLEE = 0.5
_THRESHOLD = 0.65
_target = attrgetter("target")

Candidates = dict[tuple[Function, Function], float]


def stem(name: str) -> str:
    """A name without the serial numbers that compilers give to clones and local statics."""
    return re.sub(r"\.\d+", "", name) if "." in name else name


class Side:
    """One file's part in the matching."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.numbers: dict[Function, int] = {}  # Matched functions share a number.
        self.unmatched = list(program.functions)
        self._tokens: dict[int, object] = {}
        self._bodies: dict[Function, Body] = {}

    def body(self, function: Function) -> Body:
        """It is kept for `take_body`, since what is matched by likeness is aligned later."""
        body = self._bodies[function] = self.take_body(function)
        return body

    def take_body(self, function: Function) -> Body:
        return self._bodies.pop(function, None) or self.program.reader.body(function)

    def token(self, ref: Ref) -> object:
        """What a reference points at, in terms that hold in both files; None if there are none."""
        if ref.is_base:
            return None
        if ref.target not in self._tokens:
            program = self.program
            found: object = program.memory.external_name(ref.target)
            found = found or program.owners.at(ref.target) or program.string_at(ref.target)
            self._tokens[ref.target] = found
        token = self._tokens[ref.target]
        return self.numbers.get(token) if isinstance(token, Function) else token

    def content(self, function: Function) -> Hashable:
        return hash((function.shape, tuple([self.token(ref) for ref in function.refs])))

    def unmatched_callees(self, function: Function) -> list[Function]:
        owners = self.program.owners
        found = [owners.at(ref.target) for ref in function.refs if ref.size in (0, CONTROL)]
        return [it for it in dict.fromkeys(found) if it is not None and it not in self.numbers]


class Matcher:
    """`pairs` maps old functions to new ones."""

    def __init__(self, old: Program, new: Program, skeletons: Skeletons) -> None:
        self.old, self.new = Side(old), Side(new)
        self.pairs: dict[Function, Function] = {}
        self._skeletons = skeletons
        self._features: dict[Function, set[object]] = {}
        self._match_unique(lambda _, function: function.names)
        self._match_unique(lambda _, function: {stem(name) for name in function.names})
        for _ in range(_MOST_ROUNDS):
            if not self._match_unique(lambda side, function: [side.content(function)]):
                break
        self._match_callees(undisputed=True)
        self._match_in_order(lambda side, function: side.content(function), False)
        self._match_callees(undisputed=False)
        self._match_in_order(lambda _, function: function.shape, True)
        for _ in range(_MOST_ROUNDS):
            if not self._match_alike():
                break
        self._match_copies()

    def _pair(self, pairs: Iterable[tuple[Function, Function]]) -> bool:
        count = len(self.pairs)
        for old, new in pairs:
            if old not in self.old.numbers and new not in self.new.numbers:
                self.pairs[old] = new
                self.old.numbers[old] = self.new.numbers[new] = len(self.pairs)
        for side in self.old, self.new:
            side.unmatched = [it for it in side.unmatched if it not in side.numbers]
        return len(self.pairs) > count

    def _groups(
        self, keys: Callable[[Side, Function], Iterable[Hashable]]
    ) -> list[tuple[list[Function], list[Function]]]:
        """The unmatched functions that share each key."""
        olds: dict[Hashable, list[Function]] = defaultdict(list)
        news: dict[Hashable, list[Function]] = defaultdict(list)
        for side, groups in (self.old, olds), (self.new, news):
            for function in side.unmatched if self.old.unmatched and self.new.unmatched else []:
                for key in keys(side, function):
                    groups[key].append(function)
        return [(group, news[key]) for key, group in olds.items() if key in news]

    def _match_unique(self, keys: Callable[[Side, Function], Iterable[Hashable]]) -> bool:
        groups = self._groups(keys)
        return self._pair([(old[0], new[0]) for old, new in groups if len(old) == len(new) == 1])

    def _match_copies(self) -> None:
        groups = self._groups(lambda side, function: [side.content(function)])
        self._pair([pair for old, new in groups for pair in zip(old, new, strict=False)])

    def _stretches(self) -> list[tuple[list[Function], list[Function]]]:
        """The unmatched functions that lie between the same two matched ones in both files."""
        if not self.old.unmatched or not self.new.unmatched:
            return []
        olds, news = self.old.program.functions, self.new.program.functions
        places = {function: index for index, function in enumerate(news)}
        chain = [(i, places[self.pairs[it]]) for i, it in enumerate(olds) if it in self.pairs]
        return [
            (
                [olds[i] for i in old_range if olds[i] not in self.old.numbers],
                [news[j] for j in new_range if news[j] not in self.new.numbers],
            )
            for old_range, new_range in between(increasing(chain), len(olds), len(news))
        ]

    def _match_in_order(self, key: Callable[[Side, Function], Hashable], by_name: bool) -> None:
        found: list[tuple[Function, Function]] = []
        for olds, news in self._stretches():
            keys = [key(self.old, it) for it in olds], [key(self.new, it) for it in news]
            # Among look-alikes, place says most when nothing was added or removed.
            pairs = [(i, i) for i in range(len(olds)) if keys[0][i : i + 1] == keys[1][i : i + 1]]
            if len(olds) != len(news) or len(pairs) < len(olds) - 1:
                pairs = common_subsequence(keys[0], keys[1])
            found += [(olds[i], news[j]) for i, j in pairs]
        self._pair([(old, new) for old, new in found if not by_name or _may_be_one(old, new)])

    def _callee_lists(self) -> list[tuple[list[Function], list[Function]]]:
        if not self.old.unmatched or not self.new.unmatched:
            return []
        wanted = {function.address for function in self.old.unmatched}
        return [
            (self.old.unmatched_callees(old), self.new.unmatched_callees(new))
            for old, new in self.pairs.items()
            if not wanted.isdisjoint(map(_target, old.refs))
        ]

    def _match_callees(self, undisputed: bool) -> None:
        """Equal functions are told apart by who calls them."""
        lists = self._callee_lists()
        pairs = dict.fromkeys(
            pair for olds, news in lists for pair in zip(olds, news, strict=False)
        )
        claims = Counter(function for pair in pairs for function in pair)
        self._pair(
            [
                (old, new)
                for old, new in pairs
                if not undisputed or claims[old] == claims[new] == 1
                if self.old.content(old) == self.new.content(new)
            ]
        )

    def _match_alike(self) -> bool:
        candidates: Candidates = {}
        for olds, news in self._stretches():
            bonus = _ONLY_NEIGHBOUR if len(olds) == len(news) == 1 else _NEIGHBOUR
            candidates.update(dict.fromkeys(_band(olds, news), bonus))
        lists = self._callee_lists()
        only = {(olds[0], news[0]) for olds, news in lists if len(olds) == len(news) == 1}
        for pair in dict.fromkeys([it for olds, news in lists for it in _band(olds, news)]):
            bonus = _ONLY_CALLEE if pair in only else _SAME_CALLER
            candidates[pair] = candidates.get(pair, 0.0) + bonus
        for pair in self._sharing_rare_features():
            candidates.setdefault(pair, 0.0)
        scored = [
            (-bonus - self._likeness(old, new), old.address, new.address, old, new)
            for (old, new), bonus in candidates.items()
            if _may_be_one(old, new)
        ]
        return self._pair([(row[3], row[4]) for row in sorted(scored) if -row[0] >= _THRESHOLD])

    def _sharing_rare_features(self) -> set[tuple[Function, Function]]:
        groups = self._groups(self._features_of)
        rare = {(tuple(old), tuple(new)) for old, new in groups if len(old) + len(new) <= _BAND}
        return {pair for olds, news in rare for pair in itertools.product(olds, news)}

    def _features_of(self, side: Side, function: Function) -> set[object]:
        """Its instructions without their registers, alone and in pairs, and what it refers to."""
        if function not in self._features:
            texts = [self._skeletons.without_registers(op.text) for op in side.body(function).ops]
            features: set[object] = {*texts, *itertools.pairwise(texts)}
            features.update([("ref", side.token(ref)) for ref in function.refs])
            self._features[function] = features
        return self._features[function]

    def _likeness(self, old: Function, new: Function) -> float:
        first, second = self._features_of(self.old, old), self._features_of(self.new, new)
        return 2 * len(first & second) / max(1, len(first) + len(second))


def _may_be_one(old: Function, new: Function) -> bool:
    """Functions of different names are one only if nothing but the name has changed."""
    if old.name is None or new.name is None:
        return True
    return old.name.partition(".")[0] == new.name.partition(".")[0]


def _band(olds: list[Function], news: list[Function]) -> list[tuple[Function, Function]]:
    """The pairs near the diagonal."""
    pairs: list[tuple[Function, Function]] = []
    for index, old in enumerate(olds):
        middle = index * len(news) // len(olds)
        pairs += [(old, new) for new in news[max(0, middle - _BAND) : middle + _BAND + 1]]
    return pairs
