"""Chains of tests of one value against numbers, as one range check or one switch."""

from collections.abc import Iterator
from typing import Final

from compiler.fitting.switches import FEWEST_IN_BIT_TEST
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.edges import add_predecessor, are_all_same, brought, remove_predecessor
from compiler.ir.model import Block, Cases, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.ir.types import I32, SIZES, VOID
from compiler.optimise.analysis.intervals import Interval, interval_of, subject_of
from compiler.optimise.context import Context

Ranges = list[tuple[int, int]]

_LONGEST_CHAIN: Final = 64
_PATIENCE: Final = 8  # The tests to try past the last that one range check could do.
_FEWEST_FOR_TABLE: Final = 6
_ENTRIES_A_TEST: Final = 4


def merge_if_chains(function: Function, context: Context) -> bool:
    if len(function.blocks) < 4 or "tree-switch-conversion" in context.options.turned_off:
        return False
    merger = _Merger(context.word_type)
    for block in reverse_post_order(function):
        if block.values[-1].op == ops.BRANCH and block.successors:
            for side in (1, 0):
                if _continues(block.successors[side], block) and merger.merge(block, side):
                    break
    if merger.has_changed:
        remove_unreachable_blocks(function)
    return merger.has_changed


def _continues(block: Block, before: Block) -> bool:
    """Does it do nothing but test the same value again?"""
    values = block.values
    if len(block.predecessors) > 1 or len(values) > 3 or values[-1].op != ops.BRANCH:
        return False
    condition = values[-1].operands[0]
    if subject_of(condition) is not subject_of(before.values[-1].operands[0]) or block.symbol:
        return False
    own = [condition, *condition.operands[:1]]
    return all(value in own and value.op < ops.DIVIDE for value in values[:-1])


def _links_to_one_target(head: Block, side: int) -> Iterator[tuple[Block, int]]:
    block, target = head, head.successors[1 - side]
    for _ in range(_LONGEST_CHAIN):
        yield block, side
        block = block.successors[side]
        if not _continues(block, head) or target not in block.successors:
            return
        if not are_all_same(brought(head, target), brought(block, target)):
            return
        side = 1 - block.successors.index(target)


def _leaving(block: Block, side: int) -> Interval:
    """The numbers for which it does not go to that successor."""
    interval = interval_of(block.values[-1].operands[0])
    return interval if side else interval.opposite()


def _united(ranges: Ranges) -> Ranges:
    united: Ranges = []
    for low, high in sorted(ranges):
        if united and low <= united[-1][1] + 1:
            united[-1] = (united[-1][0], max(high, united[-1][1]))
        else:
            united.append((low, high))
    return united


def _gaps(ranges: Ranges, half: int) -> Ranges:
    ends = [(0, -half - 1), *ranges, (half, 0)]
    gaps = [(ends[place][1] + 1, ends[place + 1][0] - 1) for place in range(len(ranges) + 1)]
    return [(low, high) for low, high in gaps if low <= high]


class _Merger:
    """A link is a block of the chain, and which of its successors goes on along the chain."""

    def __init__(self, word_type: int) -> None:
        self.word_type = word_type
        self.has_changed = False

    def merge(self, head: Block, side: int) -> bool:
        is_done = self._merge_ranges(head, side) or self._merge_cases(head, side)
        self.has_changed |= is_done
        return is_done

    def _merge_ranges(self, head: Block, side: int) -> bool:
        """The longest start of the chain that one range check or one test of a bit can do."""
        links: list[tuple[Block, int]] = []
        subject = subject_of(head.values[-1].operands[0])
        half = 1 << 8 * SIZES[subject.type] - 1
        best: tuple[int, Ranges, bool] | None = None
        ranges: Ranges = []
        for count, link in enumerate(_links_to_one_target(head, side), 1):
            if count > _PATIENCE + (best[0] if best else 0):
                break
            links.append(link)
            ranges = _united(ranges + _leaving(*link).signed_ranges())
            for candidate, is_leaving in ((_gaps(ranges, half), False), (ranges, True)):
                if count > 1 and self._is_one_test(candidate, subject):
                    best = (count, candidate, is_leaving)
        if best is None:
            return False
        count, ranges, is_leaving = best
        last, last_side = links[count - 1]
        edges = [(head, head.successors[1 - side]), (last, last.successors[last_side])]
        if is_leaving:
            edges.reverse()
        cases = Cases([low for low, _ in ranges], [high for _, high in ranges], [1] * len(ranges))
        leaving_is_likely = head.values[-1].number * (1 if side else -1)
        self._replace(links[:count], edges, cases)
        if len(ranges) == 1:
            _check_range(head, *ranges[0])
            head.values[-1].number = leaving_is_likely * (1 if is_leaving else -1)
        return True

    def _is_one_test(self, ranges: Ranges, subject: Value) -> bool:
        if len(ranges) < 2:
            return bool(ranges)
        tests = sum(1 + (low != high) for low, high in ranges)
        is_narrow = ranges[-1][1] - ranges[0][0] < 8 * SIZES[self.word_type]
        return is_narrow and tests >= FEWEST_IN_BIT_TEST and subject.type <= self.word_type

    def _merge_cases(self, head: Block, side: int) -> bool:
        """Tests for single numbers, each with a target of its own, if they suit a table."""
        links: list[tuple[Block, int]] = []
        found: dict[int, tuple[Block, Block]] = {}
        block = head
        while block is head or (len(links) < _LONGEST_CHAIN and _continues(block, head)):
            side = int(_leaving(block, 1).length == 1)
            interval, target = _leaving(block, side), block.successors[1 - side]
            if interval.length != 1 or len(target.predecessors) > 1 or block.values[-1].number:
                break
            number = interval.signed_ranges()[0][0]
            if number in found or block.successors[side] is head:
                break
            if found and abs(number - next(iter(found))) > _ENTRIES_A_TEST * _LONGEST_CHAIN:
                return False
            found[number] = (block, target)
            links.append((block, side))
            block = block.successors[side]
        if len(found) < _FEWEST_FOR_TABLE or max(found) - min(found) > _ENTRIES_A_TEST * len(found):
            return False
        numbers = sorted(found)
        edges = [(links[-1][0], block), *(found[number] for number in numbers)]
        self._replace(links, edges, Cases(numbers, numbers, list(range(1, len(edges)))))
        return True

    def _replace(
        self, links: list[tuple[Block, int]], edges: list[tuple[Block, Block]], cases: Cases
    ) -> None:
        """The head takes the links' values, and ends in a switch along edges that they had."""
        head = links[0][0]
        arriving = [brought(source, target) for source, target in edges]
        old = head.values.pop()
        for block, _ in links:
            for successor in block.successors:
                remove_predecessor(successor, block)
            block.successors = []
        switch = Value(ops.SWITCH, VOID, [subject_of(old.operands[0])])
        switch.detail, switch.position = cases, old.position
        for block, _ in links[1:]:
            for value in block.values[:-1]:
                value.flags = 0  # It now runs where it did not, and may overflow there.
                head.values.append(value)
            del block.values[:-1]
        head.values.append(switch)
        for (_, target), operands in zip(edges, arriving, strict=True):
            head.successors.append(target)
            add_predecessor(target, head, operands)


def _check_range(block: Block, low: int, high: int) -> None:
    """Make a branch of the block's switch, whose one case this is."""
    end = block.values.pop()
    subject = end.operands[0]
    half, code = 1 << 8 * SIZES[subject.type] - 1, []
    if low == high:
        op, number = ops.EQUAL, low
    elif low == -half or high == half - 1:
        op, number = (ops.LESS_EQUAL, high) if low == -half else (ops.GREATER_EQUAL, low)
    else:
        op, number = ops.BELOW_EQUAL, high - low
        if low:
            subject = Value(ops.ADD, subject.type, [subject, constant(subject.type, -low)])
            code.append(subject)
    code.append(Value(op, I32, [subject, constant(subject.type, number)]))
    code.append(Value(ops.BRANCH, VOID, [code[-1]]))
    for value in code:
        value.position = end.position
    block.values += code
    block.successors.reverse()
