"""Finds the first input description that takes a section, without trying them all."""

# Compiled by mypyc.

from typing import Final, final

from binutils.elf import constants as c
from binutils.link.model import InputSection
from binutils.link.script.patterns import FilePattern, Glob
from binutils.link.script.tree import DISCARD, InputRule, SectionPattern
from binutils.link.state import Link

NO_RULE: Final = -1


@final
class _Entry:
    """One pattern of one description."""

    def __init__(self, rank: int, rule: InputRule, pattern: SectionPattern) -> None:
        self.rank = rank
        self.number = rule.number
        self.glob = pattern.glob
        self.files = rule.files
        self.excluded: list[FilePattern] = rule.excluded + pattern.excluded
        self.required_flags = rule.required_flags
        self.forbidden_flags = rule.forbidden_flags

    def accepts(self, section: InputSection) -> bool:
        if not self.glob.matches(section.name):
            return False
        flags = section.flags
        if flags & self.required_flags != self.required_flags or flags & self.forbidden_flags:
            return False
        if not self.files.matches(section.file):
            return False
        for pattern in self.excluded:  # noqa: SIM110
            if pattern.excludes(section.file):
                return False
        return True


@final
class _Node:
    """The patterns that have one literal prefix, and the longer prefixes by next character."""

    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self.children: dict[int, _Node] = {}


@final
class Matcher:
    def __init__(self, rules: list[InputRule]) -> None:
        self._root = _Node()
        everything = [SectionPattern(Glob("*"), [], ())]
        rank = 0
        for rule in rules:
            for pattern in rule.patterns or everything:
                self._node_for(pattern.glob.prefix).entries.append(_Entry(rank, rule, pattern))
                rank += 1

    def _node_for(self, prefix: str) -> _Node:
        node = self._root
        for character in prefix:
            child = node.children.get(ord(character))
            if child is None:
                child = node.children[ord(character)] = _Node()
            node = child
        return node

    def rule_of(self, section: InputSection) -> int:
        name, length = section.name, 0
        node: _Node | None = self._root
        best: _Entry | None = None
        while node is not None:
            for entry in node.entries:
                if best is not None and entry.rank > best.rank:
                    break
                if entry.accepts(section):
                    best = entry
            node = node.children.get(ord(name[length])) if length < len(name) else None
            length += 1
        return NO_RULE if best is None else best.number


def assign_rules(link: Link, sections: list[InputSection]) -> None:
    outputs = link.script.outputs()
    rules = sorted((r for output in outputs for r in output.rules()), key=lambda r: r.number)
    discarding = {r.number for o in outputs if o.name == DISCARD for r in o.rules()}
    rule_of = Matcher(rules).rule_of
    keeps_groups = link.options.relocatable and not link.script.dissolves_groups
    for section in sections:
        number = rule_of(section)
        if number in discarding:
            section.is_live = False
        elif number != NO_RULE and not (keeps_groups and section.group is not None):
            section.rule = number
            section.is_kept |= rules[number].is_kept
    if discarding:
        # A section that describes another goes with it.
        for section in sections:
            if section.flags & c.SHF_LINK_ORDER and section.link and not section.link.is_live:
                section.is_live = False
