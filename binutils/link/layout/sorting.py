"""The order of the sections that one input description takes."""

from bisect import bisect_right

from binutils.link.model import InputSection
from binutils.link.script import tree
from binutils.link.script.tree import InputRule

_LAST_PRIORITY = 65535

Key = list[str | int]


def sort_sections(rule: InputRule, option: str) -> None:
    """`option` is that of --sort-section, which adds to each pattern's own order."""
    orders = [_with_option(pattern.order, option) for pattern in rule.patterns]
    if len(set(orders)) > 1:
        rule.sections = _sort_mixed(rule, orders)
    elif orders and orders[0]:
        rule.sections.sort(key=lambda section: _key(section, orders[0]))
    if rule.sorts_files:
        rule.sections.sort(key=lambda s: (s.file.archive or s.file.name, s.file.name))


def _with_option(order: tuple[str, ...], option: str) -> tuple[str, ...]:
    if tree.UNSORTED in order:
        return ()
    if option and len(order) < 2 and option not in order and tree.BY_PRIORITY not in order:
        return (*order, option)
    return order


def _key(section: InputSection, order: tuple[str, ...]) -> Key:
    key: Key = []
    for kind in order:
        if kind == tree.BY_ALIGNMENT:
            key.append(-section.alignment)
        else:
            key += [_priority(section.name) if kind == tree.BY_PRIORITY else 0, section.name]
    return key


def _priority(name: str) -> int:
    stem, _, digits = name.rpartition(".")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return -1
    # The old lists run backwards, and are numbered so.
    return _LAST_PRIORITY - int(digits) if stem in (".ctors", ".dtors") else int(digits)


def _sort_mixed(rule: InputRule, orders: list[tuple[str, ...]]) -> list[InputSection]:
    """A section of a sorted pattern goes before the first greater one; any other goes last."""
    placed: list[InputSection] = []
    # For each order, the greatest key up to each position: that can be searched by halves.
    peaks: dict[tuple[str, ...], list[Key]] = {order: [] for order in orders if order}
    for section in rule.sections:
        matches = [pattern.glob.matches(section.name) for pattern in rule.patterns]
        own = orders[matches.index(True)]
        position = bisect_right(peaks[own], _key(section, own)) if own else len(placed)
        placed.insert(position, section)
        for order, keys in peaks.items():
            key = max([_key(section, order), *keys[position - 1 : position]])
            end = max(position, bisect_right(keys, key)) if order != own else position
            keys[position:end] = [key] * (end - position + 1)
    return placed
