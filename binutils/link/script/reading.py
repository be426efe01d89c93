"""Adds scripts and --defsym options to a link."""

from binutils.link.options import Input, Mode
from binutils.link.script.commands import CommandReader
from binutils.link.script.expressions import names_read, read_bare_assignment
from binutils.link.script.scanner import Scanner
from binutils.link.script.tree import DOT, Assignment, assignments_in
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
    _announce(link, assignments_in(script.statements[first:]))
    return reader.inputs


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
        for name in names_read(assignment.value, lambda name: False):
            link.symbols.want(name)
