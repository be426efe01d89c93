"""Adds scripts and --defsym options to a link."""

import os

from binutils.link.options import FILE, Input, Mode
from binutils.link.script.commands import CommandReader
from binutils.link.script.expressions import names_read, read_bare_assignment
from binutils.link.script.scanner import Scanner
from binutils.link.script.tree import DOT, Assignment, OutputStatement, Statement, assignments_in
from binutils.link.state import Link


def read_script(
    link: Link, text: str, path: str, mode: Mode, replaces_default: bool
) -> list[Input]:
    """Add a script's commands to `link.script`, and return the files that it names."""
    script = link.script
    first = len(script.statements)
    reader = CommandReader(link, mode)
    reader.read(text, path)
    if replaces_default:
        script.replaces_default = True
        script.paths.add(path)
    _announce(link, assignments_in(script.statements[first:]))
    return reader.inputs + _files_of_rules(link, script.statements[first:], reader.inputs)


def _files_of_rules(link: Link, statements: list[Statement], listed: list[Input]) -> list[Input]:
    """A file that a description names without wildcards is an input, unless it already is one."""
    rules = [rule for s in statements if isinstance(s, OutputStatement) for rule in s.rules()]
    names = [r.files.text for r in rules if r.files.name.is_literal and r.files.archive is None]
    if not names:
        return []
    given = {os.path.basename(item.name) for item in link.options.inputs + listed}
    folders = ["", *link.options.library_folders, *link.script.search_folders]
    return [
        Input(FILE, name)
        for name in dict.fromkeys(names)
        if os.path.basename(name) not in given
        and any(os.path.isfile(os.path.join(folder, name)) for folder in folders)
    ]


def read_assignment(link: Link, text: str) -> None:
    """Add what follows --defsym."""
    scanner = Scanner(text, "--defsym")
    assignment = read_bare_assignment(scanner)
    if scanner.peek():
        raise scanner.unexpected("the end of the expression")
    link.script.statements.append(assignment)
    _announce(link, [assignment])


def _announce(link: Link, assignments: list[Assignment]) -> None:
    """Tell the search of archives what the assignments define, and what they need."""
    plain = [assignment for assignment in assignments if not assignment.is_provided]
    for assignment in plain:
        if assignment.name != DOT:
            link.symbols.intern(assignment.name, link.internal).is_assigned = True
    for assignment in plain:
        # What only one outcome of DEFINED needs may never be needed.
        if_defined = set(names_read(assignment.value, lambda name: True))
        for name in names_read(assignment.value, lambda name: False):
            if name in if_defined:
                link.symbols.want(name)
