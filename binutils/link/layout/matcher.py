"""Finds the first input description that takes a section, without trying them all."""

# Compiled by mypyc.

from typing import Final, final

from binutils.elf import constants as c
from binutils.link.model import InputSection
from binutils.link.script.patterns import FilePattern, Glob
from binutils.link.script.tree import DISCARD, InputRule, SectionPattern
from binutils.link.state import Link

NO_RULE: Final = -1
_HEAD: Final = 4  # Names that start alike for this long share a list of prefix lengths.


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
        flags = section.flags
        if flags & self.required_flags != self.required_flags or flags & self.forbidden_flags:
            return False
        if not self.files.matches(section.file):
            return False
        for pattern in self.excluded:  # noqa: SIM110
            if pattern.excludes(section.file):
                return False
        return True


def _rank(entry: _Entry) -> int:
    return entry.rank


@final
class Matcher:
    """Patterns are filed under their literal prefixes, and what a name matches is remembered."""

    def __init__(self, rules: list[InputRule]) -> None:
        self._by_prefix: dict[str, list[_Entry]] = {}
        self._lengths_by_head: dict[str, set[int]] = {}
        self._by_name: dict[str, list[_Entry]] = {}
        self._short_lengths: set[int] = set()
        everything = [SectionPattern(Glob("*"), [], ())]
        rank = 0
        for rule in rules:
            for pattern in rule.patterns or everything:
                prefix = pattern.glob.prefix
                self._by_prefix.setdefault(prefix, []).append(_Entry(rank, rule, pattern))
                if len(prefix) < _HEAD:
                    self._short_lengths.add(len(prefix))
                else:
                    self._lengths_by_head.setdefault(prefix[:_HEAD], set()).add(len(prefix))
                rank += 1
        for lengths in self._lengths_by_head.values():
            lengths.update(self._short_lengths)

    def rule_of(self, section: InputSection) -> int:
        entries = self._by_name.get(section.name)
        if entries is None:
            entries = self._by_name[section.name] = self._entries_for(section.name)
        for entry in entries:
            if entry.accepts(section):
                return entry.number
        return NO_RULE

    def _entries_for(self, name: str) -> list[_Entry]:
        found: list[_Entry] = []
        for length in self._lengths_by_head.get(name[:_HEAD], self._short_lengths):
            entries = self._by_prefix.get(name[:length]) if length <= len(name) else None
            if entries is not None:
                for entry in entries:
                    if entry.glob.matches(name):
                        found.append(entry)
        if len(found) > 1:
            found.sort(key=_rank)
        return found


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
