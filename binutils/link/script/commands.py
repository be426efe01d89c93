"""The grammar of a script's top level, with MEMORY and PHDRS."""

import os
from collections.abc import Callable

from binutils.files import read_source
from binutils.link import options
from binutils.link.options import Input, Mode
from binutils.link.script import tree
from binutils.link.script.expressions import read_bracketed, read_expression, take_assignment
from binutils.link.script.scanner import ENDS_FILE, ENDS_NAME, ENDS_PATTERN, Scanner
from binutils.link.script.sections import SectionsReader, read_argument, read_constant
from binutils.link.script.tree import Expression, Region
from binutils.link.script.versions import read_nodes
from binutils.link.state import Link

MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 10_000


class CommandReader:
    """Adds what a script says to `link.script`, and collects the files that it names."""

    def __init__(self, link: Link, mode: Mode) -> None:
        self.inputs: list[Input] = []
        self._link = link
        self._script = link.script
        self._mode = mode
        self._first_statement = len(link.script.statements)
        self._sections = SectionsReader(link.script, self._read_entries)
        self._include_depth = 0
        self._include_count = 0

    def read(self, text: str, path: str) -> None:
        self._read_entries(Scanner(text, path), "", self._read_command)

    def _read_entries(
        self, scanner: Scanner, closer: str, read_entry: Callable[[Scanner], None]
    ) -> None:
        while (sign := scanner.peek()) != closer:
            if sign == ";":
                scanner.advance(1)
            elif sign == "I" and scanner.take_keyword("INCLUDE"):
                self._include(scanner, read_entry)
            elif sign:
                read_entry(scanner)
            else:
                raise scanner.unexpected(f"`{closer}'")
        scanner.advance(len(closer))

    def _read_block(self, scanner: Scanner, read_entry: Callable[[Scanner], None]) -> None:
        scanner.expect("{")
        self._read_entries(scanner, "}", read_entry)

    def _include(self, scanner: Scanner, read_entry: Callable[[Scanner], None]) -> None:
        place, name = scanner.place(), scanner.word(ENDS_PATTERN, "a file")
        self._include_count += 1
        if self._include_depth == MAX_INCLUDE_DEPTH:
            raise place.error(f"INCLUDE is nested more than {MAX_INCLUDE_DEPTH} deep")
        if self._include_count > MAX_INCLUDES:
            raise place.error(f"INCLUDE is used more than {MAX_INCLUDES} times")
        folders = ["", *self._link.options.library_folders, *self._script.search_folders]
        path = next(filter(os.path.isfile, (os.path.join(f, name) for f in folders)), None)
        if path is None:
            raise place.error(f"cannot find `{name}' in the current folder or those of -L")
        self._link.paths_read.append(path)
        self._script.paths.add(path)
        self._include_depth += 1
        self._read_entries(Scanner(read_source(path), path), "", read_entry)
        self._include_depth -= 1

    def _read_command(self, scanner: Scanner) -> None:
        script = self._script
        if assignment := take_assignment(scanner):
            script.statements.append(assignment)
            return
        place, word = scanner.place(), scanner.symbol("a command")
        if word == "SECTIONS":
            self._read_block(scanner, self._sections.read_statement)
        elif word == "MEMORY":
            self._read_block(scanner, self._read_region)
        elif word == "PHDRS":
            self._read_block(scanner, self._read_program_header)
        elif word == "VERSION":
            scanner.expect("{")
            script.version_nodes += read_nodes(scanner, "}")
            scanner.expect("}")
        elif word == "INSERT":
            self._read_insertion(scanner)
        elif word == "REGION_ALIAS":
            self._read_alias(scanner)
        elif not self._take_file_command(scanner, word) and not self._take_setting(scanner, word):
            raise place.error(f"syntax error: unknown command `{word[:40]}'")

    def _take_file_command(self, scanner: Scanner, word: str) -> bool:
        if word == "INPUT":
            self._read_files(scanner)
        elif word == "GROUP":
            self.inputs.append(Input(options.GROUP_START))
            self._read_files(scanner)
            self.inputs.append(Input(options.GROUP_END))
        elif word == "STARTUP":
            name = read_argument(scanner, ENDS_FILE)
            self.inputs.insert(0, Input(options.FILE, name, self._mode))
        elif word == "SEARCH_DIR":
            self._script.search_folders.append(read_argument(scanner, ENDS_FILE))
        elif word == "OUTPUT":
            self._script.output = read_argument(scanner, ENDS_FILE)
        else:
            return False
        return True

    def _take_setting(self, scanner: Scanner, word: str) -> bool:
        script, place = self._script, scanner.place()
        if word == "ENTRY":
            script.entry = read_argument(scanner)
        elif word == "EXTERN":
            for name in _read_names(scanner):
                self._link.symbols.want(name)
        elif word == "OUTPUT_FORMAT":
            names = _read_names(scanner)
            script.output_format = script.output_format or names[0]
        elif word == "OUTPUT_ARCH":
            script.output_arch = read_argument(scanner, ENDS_FILE)
        elif word == "TARGET":
            if not options.is_input_format(name := read_argument(scanner)):
                raise place.error(f"TARGET({name}): the input formats are ELF and binary")
            self._mode = self._mode.changed(binary=name == "binary")
        elif word in ("NOCROSSREFS", "NOCROSSREFS_TO"):
            script.bans.append(tree.CrossReferenceBan(_read_names(scanner), word != "NOCROSSREFS"))
        elif word == "FORCE_COMMON_ALLOCATION":
            self._link.options.define_commons = True
        elif word == "LD_FEATURE":
            if (feature := read_argument(scanner)).upper() != "SANE_EXPR":
                raise place.error(f"unknown feature `{feature}'")
            script.has_sane_expressions = True
        elif word == "FORCE_GROUP_ALLOCATION":
            script.dissolves_groups = True
        elif word in ("INHIBIT_COMMON_ALLOCATION", "MAP"):
            raise place.error(f"{word} is not supported")
        else:
            return word in ("FLOAT", "NOFLOAT")  # They mean nothing in ELF.
        return True

    def _read_files(self, scanner: Scanner) -> None:
        scanner.expect("(")
        modes = [self._mode]
        while modes:
            if scanner.take(")"):
                modes.pop()
            elif not scanner.take(","):
                name = scanner.word(ENDS_FILE, "a file or `)'")
                if name == "AS_NEEDED" and scanner.take("("):
                    modes.append(self._mode.changed(as_needed=True))
                elif name.startswith("-l"):
                    self.inputs.append(Input(options.LIBRARY, name[2:], modes[-1]))
                else:
                    self.inputs.append(Input(options.FILE, name, modes[-1]))

    def _read_insertion(self, scanner: Scanner) -> None:
        after = scanner.take_keyword("AFTER")
        if not after and not scanner.take_keyword("BEFORE"):
            raise scanner.unexpected("AFTER or BEFORE")
        place, anchor = scanner.place(), scanner.word(ENDS_NAME, "an output section")
        moved = self._script.statements[self._first_statement :]
        self._script.insertions.append(tree.Insertion(moved, anchor, after, place))
        self._first_statement += len(moved)

    def _read_region(self, scanner: Scanner) -> None:
        place, name = scanner.place(), scanner.word(ENDS_NAME, "a memory region or `}'")
        accepted, refused = _read_attributes(scanner) if scanner.take("(") else ("", "")
        scanner.expect(":")
        origin = _read_setting(scanner, ("ORIGIN", "org", "o"))
        region = Region(name, origin, _read_setting(scanner, ("LENGTH", "len", "l")))
        region.accepted, region.refused = accepted, refused
        if self._script.regions_by_name.setdefault(name, region) is not region:
            raise place.error(f"memory region `{name}' is defined twice")
        self._script.regions.append(region)

    def _read_alias(self, scanner: Scanner) -> None:
        place, names, regions = scanner.place(), _read_names(scanner), self._script.regions_by_name
        if len(names) != 2:
            raise place.error("REGION_ALIAS takes an alias and a memory region")
        alias, name = names
        if alias in regions:
            raise place.error(f"memory region `{alias}' is defined twice")
        if name not in regions:
            raise place.error(f"there is no memory region `{name}' for the alias `{alias}'")
        regions[alias] = regions[name]

    def _read_program_header(self, scanner: Scanner) -> None:
        place, name = scanner.place(), scanner.word(ENDS_NAME, "a program header or `}'")
        header = tree.ProgramHeader(name, read_constant(scanner, "PT_"), place)
        while not scanner.take(";"):
            if scanner.take_keyword("FILEHDR"):
                header.has_file_header = True
            elif scanner.take_keyword("PHDRS"):
                header.has_program_headers = True
            elif scanner.take_keyword("AT"):
                header.load_address = read_bracketed(scanner)
            elif scanner.take_keyword("FLAGS"):
                header.flags = read_bracketed(scanner)
            else:
                raise scanner.unexpected("FILEHDR, PHDRS, AT, FLAGS or `;'")
        self._script.program_headers.append(header)


def _read_names(scanner: Scanner) -> list[str]:
    scanner.expect("(")
    names = [scanner.word(ENDS_FILE, "a name")]
    while not scanner.take(")"):
        scanner.take(",")
        names.append(scanner.word(ENDS_FILE, "a name or `)'"))
    return names


def _read_attributes(scanner: Scanner) -> tuple[str, str]:
    """A region's letters: those before a `!`, and those after it."""
    letters, is_negated = ["", ""], False
    while not scanner.take(")"):
        letter = scanner.peek().lower()
        if letter == "!":
            is_negated = not is_negated
        elif letter and letter in "rwxail":
            letters[is_negated] += letter.replace("i", "l")
        else:
            raise scanner.unexpected("an attribute (one of r, w, x, a, i, l and !) or `)'")
        scanner.advance(1)
    return letters[0], letters[1]


def _read_setting(scanner: Scanner, spellings: tuple[str, ...]) -> Expression:
    if not any(map(scanner.take_keyword, spellings)):
        raise scanner.unexpected(spellings[0])
    scanner.expect("=")
    value = read_expression(scanner)
    scanner.take(",")
    return value
