"""The grammar of what SECTIONS holds: output sections, overlays and input descriptions."""

from collections.abc import Callable

from binutils.elf import constants as c
from binutils.link.script import tree
from binutils.link.script.expressions import read_bracketed, read_expression, take_assignment
from binutils.link.script.patterns import FilePattern, Glob
from binutils.link.script.scanner import ENDS_NAME, ENDS_PATTERN, Place, Scanner
from binutils.link.script.tree import (
    Assignment,
    Expression,
    InputRule,
    OutputStatement,
    Script,
    SectionPattern,
)

# Reads entries up to a closing sign, following INCLUDE.
ReadEntries = Callable[[Scanner, str, Callable[[Scanner], None]], None]

_DATA_SIZES = {"BYTE": 1, "SHORT": 2, "LONG": 4, "QUAD": 8, "SQUAD": 8}
_UNALLOCATED = ("COPY", "DSECT", "INFO", "OVERLAY")
_TYPES = ("NOLOAD", "READONLY", "TYPE", *_UNALLOCATED)
_ORDERS = {
    "SORT": tree.BY_NAME,
    "SORT_BY_NAME": tree.BY_NAME,
    "SORT_BY_ALIGNMENT": tree.BY_ALIGNMENT,
    "SORT_BY_INIT_PRIORITY": tree.BY_PRIORITY,
    "SORT_NONE": tree.UNSORTED,
}


class SectionsReader:
    def __init__(self, script: Script, read_entries: ReadEntries) -> None:
        self._script = script
        self._read_entries = read_entries

    def read_statement(self, scanner: Scanner) -> None:
        if assignment := take_assignment(scanner):
            self._script.statements.append(assignment)
        elif scanner.take_keyword("ENTRY"):
            self._script.entry = read_argument(scanner)
        elif scanner.take_keyword("OVERLAY"):
            self._read_overlay(scanner)
        else:
            self._script.statements.append(self._read_output(scanner))

    def _read_output(self, scanner: Scanner) -> OutputStatement:
        place = scanner.place()
        output = OutputStatement(scanner.word(ENDS_NAME, "an output section or `}'"), place)
        if not _take_type(scanner, output) and scanner.peek() != ":":
            if scanner.peek() == "{":
                raise scanner.unexpected("`:'")
            output.address = read_expression(scanner)
            _take_type(scanner, output)
        scanner.expect(":")
        while not scanner.take("{"):
            _read_attribute(scanner, output)
        self._read_items(scanner, output)
        _read_trailer(scanner, output)
        return output

    def _read_items(self, scanner: Scanner, output: OutputStatement) -> None:
        self._read_entries(scanner, "}", lambda inner: _read_item(inner, output))

    def _read_overlay(self, scanner: Scanner) -> None:
        """Its sections share an address, and follow each other where they are loaded."""
        shared = OutputStatement("", scanner.place())
        address = None if scanner.peek() == ":" else read_expression(scanner)
        scanner.expect(":")
        forbids_references = scanner.take_keyword("NOCROSSREFS")
        while not scanner.take("{"):
            _read_attribute(scanner, shared)
        members: list[OutputStatement] = []
        while not scanner.take("}"):
            place = scanner.place()
            members.append(OutputStatement(scanner.word(ENDS_NAME, "a section or `}'"), place))
            scanner.expect("{")
            self._read_items(scanner, members[-1])
            _read_trailer(scanner, members[-1])
        _read_trailer(scanner, shared)
        for member in members:
            member.overlay, member.input_alignment = members, shared.input_alignment
            member.region_name = shared.region_name
            member.load_region_name = shared.load_region_name
            member.header_names = member.header_names or shared.header_names
            member.fill = member.fill or shared.fill
            member.address = address
            address = tree.call("ADDR", member.place, members[0].name)
            self._script.statements += [member, *_load_bounds(member)]
        if members:
            members[0].load_address = shared.load_address
        if forbids_references:
            self._script.bans.append(tree.CrossReferenceBan([m.name for m in members], False))


def _load_bounds(member: OutputStatement) -> list[Assignment]:
    name, place = member.name, member.place
    start = tree.call("LOADADDR", place, name)
    stop = tree.binary(start, "+", tree.call("SIZEOF", place, name))
    suffix = "".join(letter for letter in name if letter.isalnum() or letter == "_")
    bounds = [
        Assignment(f"__load_start_{suffix}", start, place),
        Assignment(f"__load_stop_{suffix}", stop, place),
    ]
    for bound in bounds:
        bound.is_provided = True
    return bounds


def read_argument(scanner: Scanner, enders: str = ENDS_NAME) -> str:
    scanner.expect("(")
    word = scanner.word(enders, "a name")
    scanner.expect(")")
    return word


def read_constant(scanner: Scanner, prefix: str) -> Expression:
    """An expression, or the name of one of ELF's numbers, such as PT_LOAD."""
    place, word = scanner.place(), scanner.peek_symbol()
    if not word.startswith(prefix):
        return read_expression(scanner)
    scanner.advance(len(word))
    return tree.number(_elf_constant(word, place), place)


def _elf_constant(name: str, place: Place) -> int:
    value: int | None = getattr(c, name, None)
    if value is None:
        raise place.error(f"unknown name `{name}'")
    return value


def _take_type(scanner: Scanner, output: OutputStatement) -> bool:
    start = scanner.position
    if not scanner.take("(") or not (scanner.peek_symbol() in _TYPES or scanner.peek() == ")"):
        scanner.position = start
        return False
    word = "" if scanner.peek() == ")" else scanner.symbol("a type")
    output.is_noload, output.is_readonly = word == "NOLOAD", word == "READONLY"
    output.is_unallocated = word in _UNALLOCATED
    is_nested = output.is_readonly and scanner.take("(")
    if is_nested:
        scanner.expect("TYPE")
    if is_nested or word == "TYPE":
        scanner.expect("=")
        output.type = read_constant(scanner, "SHT_")
    if is_nested:
        scanner.expect(")")
    scanner.expect(")")
    return True


def _read_attribute(scanner: Scanner, output: OutputStatement) -> None:
    if scanner.take_keyword("AT"):
        output.load_address = read_bracketed(scanner)
    elif scanner.take_keyword("ALIGN"):
        output.alignment = read_bracketed(scanner)
    elif scanner.take_keyword("SUBALIGN"):
        output.input_alignment = read_bracketed(scanner)
    elif scanner.take_keyword("ALIGN_WITH_INPUT"):
        output.aligns_with_input = True
    elif scanner.peek_symbol() in ("ONLY_IF_RO", "ONLY_IF_RW"):
        output.constraint = scanner.symbol("a constraint")
    else:
        raise scanner.unexpected("`{'")
    if output.aligns_with_input and output.alignment:
        raise output.place.error(f"`{output.name}' has both ALIGN and ALIGN_WITH_INPUT")


def _read_trailer(scanner: Scanner, output: OutputStatement) -> None:
    while True:
        if scanner.take(">"):
            output.region_name = scanner.word(ENDS_NAME, "a memory region")
        elif scanner.take_keyword("AT"):
            scanner.expect(">")
            output.load_region_name = scanner.word(ENDS_NAME, "a memory region")
        elif scanner.take(":"):
            output.header_names.append(scanner.word(ENDS_NAME, "a program header"))
        elif scanner.take("="):
            output.fill = read_expression(scanner)
        else:
            break
    scanner.take(",")
    if output.load_address and output.load_region_name:
        raise output.place.error(f"`{output.name}' has both a load address and a load region")


def _read_item(scanner: Scanner, output: OutputStatement) -> None:
    if assignment := take_assignment(scanner):
        output.items.append(assignment)
        return
    word = scanner.peek_word(ENDS_PATTERN)
    if word in _DATA_SIZES or word == "FILL":
        scanner.advance(len(word))
        value = read_bracketed(scanner)
        item = tree.Fill(value) if word == "FILL" else tree.Data(word, _DATA_SIZES[word], value)
        output.items.append(item)
    elif word == "CREATE_OBJECT_SYMBOLS":
        raise scanner.place().error(f"{word} is not supported")
    elif _take_opening(scanner, "KEEP"):
        rule = _read_rule(scanner)
        rule.is_kept = True
        scanner.expect(")")
        output.items.append(rule)
    else:
        rule = _read_rule(scanner)
        if rule.files.text != "CONSTRUCTORS":  # It means nothing in ELF.
            output.items.append(rule)


def _take_opening(scanner: Scanner, keyword: str) -> bool:
    if not scanner.take_keyword(keyword):
        return False
    scanner.expect("(")
    return True


def _read_rule(scanner: Scanner) -> InputRule:
    place = scanner.place()
    flags = _read_flags(scanner) if _take_opening(scanner, "INPUT_SECTION_FLAGS") else (0, 0)
    text, excluded, order = _read_pattern(scanner, "an input section description or `}'")
    rule = InputRule(FilePattern(text), place)
    rule.required_flags, rule.forbidden_flags = flags
    rule.excluded, rule.sorts_files = excluded, order == (tree.BY_NAME,)
    if order and order not in ((tree.BY_NAME,), (tree.UNSORTED,)):
        raise place.error("files can be sorted only by name")
    if scanner.take("("):
        while not (rule.patterns and scanner.take(")")):
            text, excluded, order = _read_pattern(scanner, "a section's name or `)'")
            rule.patterns.append(SectionPattern(Glob(text), excluded, order))
            scanner.take(",")
    return rule


def _read_pattern(scanner: Scanner, what: str) -> tuple[str, list[FilePattern], tuple[str, ...]]:
    """A wildcard, with the EXCLUDE_FILE before it and the kinds of SORT around it."""
    order: list[str] = []
    excluded: list[FilePattern] = []
    while True:
        place, word = scanner.place(), scanner.word(ENDS_PATTERN, what)
        if word in _ORDERS and scanner.take("("):
            order.append(_ORDERS[word])
            if len(order) > 2:
                raise place.error("sorting can be nested only once")
        elif word == "EXCLUDE_FILE" and scanner.take("("):
            while not scanner.take(")"):
                excluded.append(FilePattern(scanner.word(ENDS_PATTERN, "a file or `)'")))
        elif word == "REVERSE" and scanner.peek() == "(":
            raise place.error("REVERSE is not supported")
        else:
            break
    for _ in order:
        scanner.expect(")")
    return word, excluded, tuple(dict.fromkeys(order))


def _read_flags(scanner: Scanner) -> tuple[int, int]:
    """The flags that a section must have, and those that it must not."""
    flags = [0, 0]
    while True:
        is_forbidden = scanner.take("!")
        place, name = scanner.place(), scanner.symbol("a section flag")
        if not name.startswith("SHF_"):
            raise place.error(f"unknown section flag `{name}'")
        flags[is_forbidden] |= _elf_constant(name, place)
        if not scanner.take("&"):
            scanner.expect(")")
            return flags[0], flags[1]
