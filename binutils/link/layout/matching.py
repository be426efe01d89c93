"""Completes the script, and gives each input section to the description that takes it."""

import os

from binutils.elf import constants as c
from binutils.link.layout.matcher import NO_RULE, Matcher, assign_rules
from binutils.link.model import InputSection
from binutils.link.options import Mode
from binutils.link.script import tree
from binutils.link.script.default import DEFAULT_PATH, default_script
from binutils.link.script.reading import read_script
from binutils.link.script.tree import InputRule, OutputStatement, Script
from binutils.link.state import Link


def match_sections(link: Link) -> None:
    """Set each section's `rule` and `is_kept`, and clear `is_live` where /DISCARD/ takes it."""
    script = link.script
    if not script.replaces_default or script.insertions:
        read_script(link, default_script(link.options, link.machine), DEFAULT_PATH, Mode(), False)
    sections = link.live_sections()
    _apply_constraints(script, sections)
    # Statements match in the order in which they were read, wherever INSERT then puts them.
    rules = [rule for output in script.outputs() for rule in output.rules()]
    for number, rule in enumerate(rules):
        rule.number = number
    _check_named_files(link, rules)
    for insertion in script.insertions:
        _insert(script, insertion)
    assign_rules(link, sections)
    if not link.options.relocatable:
        _reverse_old_lists(link, sections)


def _reverse_old_lists(link: Link, sections: list[InputSection]) -> None:
    """.ctors and .dtors run in the opposite direction to the arrays that may now hold them."""
    arrays = [o for o in link.script.outputs() if o.name in (".init_array", ".fini_array")]
    numbers, word = {r.number for o in arrays for r in o.rules()}, link.layout.bits // 8
    for section in [section for section in sections if section.rule in numbers]:
        is_old = section.name.startswith((".ctors", ".dtors"))
        if is_old and section.size % word == 0 and section.size == len(section.data):
            relocations, last = section.relocations(), section.size - word
            for relocation in relocations:
                relocation.offset += last - 2 * min(relocation.offset // word * word, last)
            relocations.reverse()
            section.data = b"".join([section.data[at : at + word] for at in range(last, -1, -word)])


def _apply_constraints(script: Script, sections: list[InputSection]) -> None:
    """Remove the statements whose ONLY_IF_RO or ONLY_IF_RW does not hold."""
    constrained = [output for output in script.outputs() if output.constraint]
    if not constrained:
        return
    writable = [section for section in sections if section.flags & c.SHF_WRITE]
    rule_of = Matcher([rule for output in constrained for rule in output.rules()]).rule_of
    suspects = [section for section in writable if rule_of(section) != NO_RULE]
    for output in constrained:
        rule_of = Matcher(output.rules()).rule_of
        is_writable = any(rule_of(section) != NO_RULE for section in suspects)
        if is_writable != (output.constraint == "ONLY_IF_RW"):
            script.statements.remove(output)


def _check_named_files(link: Link, rules: list[InputRule]) -> None:
    named = {r.files.text: r for r in rules if r.files.name.is_literal and not r.files.archive}
    if not named:
        return
    paths = [file.name for file in link.objects] + link.paths_read
    known = set(map(os.path.basename, paths))
    for name, rule in named.items():
        if os.path.basename(name) not in known:
            hint = f"; for sections of that name, write *({name})" if name[:1] == "." else ""
            raise rule.place.error(f"cannot find the input file `{name}'{hint}")


def _insert(script: Script, insertion: tree.Insertion) -> None:
    moved = set(insertion.statements)
    statements = [statement for statement in script.statements if statement not in moved]
    outputs = [(i, s.name) for i, s in enumerate(statements) if isinstance(s, OutputStatement)]
    found = next((n for n, (_, name) in enumerate(outputs) if name == insertion.anchor), None)
    if found is None:
        raise insertion.place.error(
            f"INSERT names `{insertion.anchor}', which is not in the script"
        )
    found -= not insertion.after
    position = position_after(statements, outputs[found][0] if found >= 0 else -1)
    statements[position:position] = [s for s in script.statements if s in moved]
    script.statements = statements


def position_after(statements: list[tree.Statement], index: int) -> int:
    """Where a section can follow `statements[index]`, or come first if `index` is -1.

    Assignments belong to the section before them, until one moves the counter for the next.
    """
    moves: list[int] = []
    for position in range(index + 1, len(statements)):
        statement = statements[position]
        if isinstance(statement, OutputStatement):
            moves = moves[index < 0 :]  # The first move of all says where the output starts.
            is_loaded = statement.output.header.flags & c.SHF_ALLOC or not statement.output.inputs
            return moves[0] if moves and is_loaded else position
        if isinstance(statement, tree.Assignment) and statement.name == tree.DOT:
            moves.append(position)
    return len(statements)
