"""Finds a place for the sections that the script does not mention: next to their like."""

from binutils.elf import constants as c
from binutils.link.layout import kinds
from binutils.link.layout.kinds import ALLOCATED, CODE, CONTENTS, LOADED, READONLY, THREAD_LOCAL
from binutils.link.layout.matching import position_after
from binutils.link.model import InputSection
from binutils.link.script import tree
from binutils.link.script.patterns import FilePattern
from binutils.link.script.scanner import NOWHERE
from binutils.link.script.tree import InputRule, OutputStatement
from binutils.link.state import Link

_SMALL = 64
_EVERY_TRAIT = _SMALL | ALLOCATED | LOADED | READONLY | CODE | THREAD_LOCAL | CONTENTS
_STORED = ALLOCATED | LOADED | CONTENTS
# What these are taken to be while they hold nothing.
_USUAL_TRAITS = {
    ".text": _STORED | READONLY | CODE,
    ".rodata": _STORED | READONLY,
    ".interp": _STORED | READONLY,
    ".tdata": _STORED | THREAD_LOCAL,
    ".data": _STORED,
    ".sdata": _STORED | _SMALL,
    ".bss": ALLOCATED,
}
_BUILD_ID = ".note.gnu.build-id"  # With no other note, it comes first, where core dumps keep it.
_NOTES = "notes"
_RELOCATIONS = "relocations"


def place_orphans(link: Link, orphans: list[InputSection]) -> None:
    handling = link.options.orphan_handling
    placer = _Placer(link)
    for section in sorted(orphans, key=lambda section: section.name != _BUILD_ID):
        if handling == "discard" and section.file is not link.internal:
            section.is_live = False
            continue
        name = placer.place(section).name
        if handling != "place" and section.file is not link.internal:
            what = f"orphan section `{section.name}' from `{section.file.label}'"
            if handling == "warn":
                link.report.warn(f"{what} being placed in section `{name}'")
            else:
                link.report.error(f"unplaced {what}")
    placer.finish()


class _Placer:
    """The first orphan of a family gets a place among the statements, and the others follow it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._statements = link.script.statements
        self._by_name: dict[str, list[OutputStatement]] = {}
        self._rule_count = 0
        named = {output.name for output in link.script.outputs()}
        # A section that is given an address of its own must not take others along.
        lone = [name for name in link.options.section_starts if name not in named]
        self._statements += [OutputStatement(name, NOWHERE) for name in lone]
        for output in link.script.outputs():
            self._by_name.setdefault(output.name, []).append(output)
            self._rule_count += len(output.rules())
        self._rules: dict[OutputStatement, InputRule] = {}
        self._families: dict[str, list[OutputStatement]] = {}
        self._keeps_groups = link.options.relocatable and not link.script.dissolves_groups

    def place(self, section: InputSection) -> OutputStatement:
        name = {"COMMON": ".bss", ".dynbss": ".bss"}.get(section.name, section.name)
        if self._stands_alone(section):
            output = self._add_output(name, section)
        elif (found := self._namesake(name, section)) is not None:
            output = found
        else:
            output = self._add_output(name, section)
            self._by_name.setdefault(name, []).append(output)
        rule = self._rules.get(output)
        if rule is None:
            rule = self._rules[output] = InputRule(FilePattern(""), NOWHERE)
            rule.number = self._rule_count + len(self._rules)
            output.items.append(rule)
        section.rule = rule.number
        rule.sections.append(section)
        output.output.inputs.append(section)
        if len(output.output.inputs) == 1:
            kinds.describe_output(output, self._link.options.relocatable)
        return output

    def finish(self) -> None:
        followers: dict[tree.Statement, list[OutputStatement]] = {
            family[0]: family for family in self._families.values()
        }
        if notes := self._families.get(_NOTES):
            # Notes of one alignment can share a segment.
            notes.sort(key=lambda o: -o.output.inputs[0].alignment)
        statements: list[tree.Statement] = []
        for statement in self._statements:
            statements += followers.get(statement) or [statement]
        self._link.script.statements = statements

    def _stands_alone(self, section: InputSection) -> bool:
        """In a relocatable output, it must keep its own header for its group or its link."""
        if self._keeps_groups and section.group is not None:
            return True
        return self._link.options.relocatable and section.flags & c.SHF_LINK_ORDER != 0

    def _namesake(self, name: str, section: InputSection) -> OutputStatement | None:
        outputs = self._by_name.get(name, [])
        if outputs and section.name == "COMMON":
            return outputs[0]
        for output in outputs:
            header = output.output.header
            is_alike = (header.type == c.SHT_NOBITS) == (section.type == c.SHT_NOBITS)
            is_alike = is_alike and not (header.flags ^ section.flags) & c.SHF_ALLOC
            if output.output.inputs and is_alike:
                return output
        return next((output for output in outputs if not output.output.inputs), None)

    def _add_output(self, name: str, section: InputSection) -> OutputStatement:
        output = OutputStatement(name, NOWHERE)
        output.is_orphan = True
        if self._link.options.relocatable or not section.flags & c.SHF_ALLOC:
            output.address = tree.number(0, NOWHERE)
        family = _family(section)
        members = self._families.setdefault(family, [])
        anchor = members[0] if members else self._anchor(family, section)
        if not members:
            index = -1 if anchor is None else self._statements.index(anchor)
            is_last = anchor is None and not section.flags & c.SHF_ALLOC
            position = len(self._statements) if is_last else position_after(self._statements, index)
            self._statements.insert(position, output)
        members.append(output)
        if anchor is not None and section.flags & c.SHF_ALLOC:
            output.region_name = anchor.region_name
            output.load_region_name = anchor.load_region_name
            output.header_names = anchor.header_names
        return output

    def _anchor(self, family: str, section: InputSection) -> OutputStatement | None:
        """The statement that it is to follow."""
        outputs = self._link.script.outputs()
        used = [output for output in outputs if _traits_of(output) is not None]
        if family == _NOTES:
            notes = [o for o in used if o.output.header.type == c.SHT_NOTE]
            notes = [o for o in notes if o.output.header.flags & c.SHF_ALLOC]
            if notes:
                return notes[-1]
            family = ".interp"
        named = [output for output in self._by_name.get(family, []) if not output.is_orphan]
        if named:
            return named[0]
        if not section.flags & c.SHF_ALLOC or section.name == _BUILD_ID:
            return None
        wanted = kinds.traits(section)
        same_type = [output for output in used if _may_have_type(output, section.type)]
        return _most_alike(same_type, wanted) or _most_alike(used, wanted)


def _traits_of(output: OutputStatement) -> int | None:
    """An empty statement with a well-known name stands for the usual section of that name."""
    if output.output.inputs:
        return kinds.traits(output.output.header)
    if output.output.header.flags:  # It holds the script's own data.
        return kinds.traits(output.output.header) | _USUAL_TRAITS.get(output.name, 0) & _SMALL
    return _USUAL_TRAITS.get(output.name) if len(output.rules()) == len(output.items) else None


def _may_have_type(output: OutputStatement, type: int) -> bool:
    header = output.output.header
    if not output.output.inputs:
        return not header.flags or (output.name in _USUAL_TRAITS and header.type == type)
    return header.type == type and not output.is_noload


def _family(section: InputSection) -> str:
    """Mostly, the name of the section that it would best follow."""
    traits = kinds.traits(section)
    if not traits & ALLOCATED:
        return ".comment"
    if section.type == c.SHT_NOTE:
        return _NOTES
    if traits & THREAD_LOCAL:
        return ".tdata" if traits & LOADED else ".tbss"
    if not traits & LOADED:
        return ".bss"
    if not traits & READONLY:
        return ".data"
    if section.type in (c.SHT_REL, c.SHT_RELA):
        return _RELOCATIONS
    return ".text" if traits & CODE else ".rodata"


def _most_alike(outputs: list[OutputStatement], wanted: int) -> OutputStatement | None:
    """The last with the same traits; or else the last of those that such a section may follow."""
    if wanted & THREAD_LOCAL:
        looser = [(THREAD_LOCAL, THREAD_LOCAL), (_STORED, _STORED)]
    elif wanted & CODE:
        looser = [(_EVERY_TRAIT & ~READONLY, wanted)]
    elif wanted & READONLY:
        looser = [(_STORED | READONLY | _SMALL, wanted)]
    else:
        looser = [(_STORED | THREAD_LOCAL if wanted & LOADED else ALLOCATED, wanted)]
    for mask, value in [(_EVERY_TRAIT, wanted), *looser]:
        for output in reversed(outputs):
            if not ((_traits_of(output) or 0) ^ value) & mask:
                return output
    return None
