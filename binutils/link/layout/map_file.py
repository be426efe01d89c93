"""The map file and the table of memory usage. Tools parse both, so their layout is GNU's."""

from binutils.elf import constants as c
from binutils.link.model import DEFINED, UNDEFINED, InputSection, Symbol
from binutils.link.report import shown_name
from binutils.link.script import tree
from binutils.link.script.spelling import spell_assignment, spell_expression, spell_rule
from binutils.link.script.tree import Assignment, Data, Fill, InputRule, OutputStatement, Region
from binutils.link.state import Link
from binutils.text import escape

_NAME_COLUMN = 16
_INDENT = " " * _NAME_COLUMN


def render_map(link: Link) -> str:
    """What -Map and --cref ask for."""
    lines: list[str] = []
    if link.options.map_path:
        lines += _extractions(link) + _commons(link) + _MapWriter(link).write()
    if link.options.cross_reference:
        lines += _cross_references(link)
    return "".join([escape(line) + "\n" for line in lines])


def render_memory_usage(link: Link) -> str:
    lines = ["Memory region         Used Size  Region Size  %age Used"]
    for region in link.script.regions:
        used = region.next_free - region.start & tree.ADDRESS_MASK
        share = f"    {used * 100 / region.size:6.2f}%" if region.size else ""
        lines.append(f"{escape(region.name):>16}: {_amount(used)}{_amount(region.size)}{share}")
    return "\n".join(lines) + "\n"


def _amount(size: int) -> str:
    for shift, unit in ((30, "GB"), (20, "MB"), (10, "KB")):
        if size % (1 << shift) == 0:
            return f"{size >> shift:10} {unit}"
    return f" {size:10} B"


def _columns(first: str, width: int, rest: str) -> list[str]:
    """A first field that is too long gets a line of its own."""
    return [first.ljust(width) + rest] if len(first) < width - 1 else [first, " " * width + rest]


def _extractions(link: Link) -> list[str]:
    lines: list[str] = []
    for extraction in link.extractions:
        symbol, by = extraction.symbol, extraction.by
        why = "(--whole-archive)" if symbol is None else f"({shown_name(symbol)})"
        if symbol is not None and by is not None and by is not link.internal:
            why = f"{by.label} {why}"
        lines += _columns(extraction.member.label, 30, why)
    heading = ["Archive member included to satisfy reference by file (symbol)", ""]
    return heading + lines if lines else []


def _commons(link: Link) -> list[str]:
    lines: list[str] = []
    for symbol in link.symbols.all():
        if symbol.section is not None and symbol.section.name in ("COMMON", ".tcommon"):
            lines += _columns(shown_name(symbol), 20, f"{symbol.size:<#18x}{symbol.file.label}")
    heading = ["", "Allocating common symbols", "Common symbol       size              file", ""]
    return heading + lines if lines else []


def _cross_references(link: Link) -> list[str]:
    """For each symbol, the file that defines it and then those that refer to it."""
    files: dict[Symbol, dict[str, None]] = {}
    for file in link.objects:
        for symbol in file.symbols[file.first_global :]:
            if symbol not in files:
                is_theirs = symbol.kind != UNDEFINED and symbol.file is not link.internal
                files[symbol] = {symbol.file.label: None} if is_theirs else {}
            files[symbol][file.label] = None
    lines = ["", "Cross Reference Table", "", "Symbol".ljust(50) + "File"]
    for symbol in sorted(files, key=shown_name):
        labels = list(files[symbol])
        first = 0 if symbol.kind == UNDEFINED or symbol.file is link.internal else 1
        labels[first:] = labels[first:][::-1]
        lines.append(f"{shown_name(symbol):49} {labels[0]}")
        lines += [" " * 50 + label for label in labels[1:]]
    return lines


class _MapWriter:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._lines: list[str] = []
        self._end = 0  # Of what has been listed of the present section.
        self._fill = b""
        self._symbols: dict[InputSection, list[Symbol]] = {}
        for symbol in link.symbols.all():
            if symbol.kind == DEFINED and symbol.section is not None:
                self._symbols.setdefault(symbol.section, []).append(symbol)

    def write(self) -> list[str]:
        link, statements = self._link, self._link.script.statements
        self._write_discarded()
        self._write_regions()
        self._lines += ["", "Linker script and memory map", ""]
        self._lines += [f"LOAD {p}" for p in link.paths_read if p not in link.script.paths]
        for name, address in link.options.section_starts.items():
            self._lines.append(f"Address of section {name} set to {address:#x}")
        end = len(statements)
        while end and _is_unloaded_orphan(statements[end - 1]):
            end -= 1
        self._write_statements(statements[:end])
        self._lines.append(f"OUTPUT({link.output_path} {link.machine.format_name})")
        self._write_statements(statements[end:])
        return self._lines

    def _address(self, address: int) -> str:
        bits = self._link.layout.bits
        return f"0x{address % (1 << bits):0{bits // 4}x}"

    def _span(self, address: int, size: int) -> str:
        return f"{self._address(address)} {size:#10x}"

    def _write_discarded(self) -> None:
        lines: list[str] = []
        for file in self._link.objects:
            for section in file.sections:
                # Attributes are merged rather than discarded.
                if not section.is_live and section.name != ".riscv.attributes":
                    rest = f"{self._span(0, section.size)} {file.label}"
                    lines += _columns(f" {section.name}", _NAME_COLUMN, rest)
        if lines:
            self._lines += ["", "Discarded input sections", "", *lines]

    def _write_regions(self) -> None:
        self._lines += ["", "Memory Configuration", ""]
        self._lines.append(f"{'Name':16} {'Origin':18} {'Length':18} Attributes")
        rows = [(r.name, r.start, r.size, _attributes(r)) for r in self._link.script.regions]
        for name, start, size, attributes in [*rows, (tree.DEFAULT_REGION, 0, -1, "")]:
            line = f"{name:16} {self._address(start):18} {self._address(size):18} {attributes}"
            self._lines.append(line.rstrip())

    def _write_statements(self, statements: list[tree.Statement]) -> None:
        for statement in statements:
            if isinstance(statement, OutputStatement):
                self._write_output(statement)
            else:
                self._write_expression(statement)

    def _write_expression(self, item: Assignment | tree.Assertion) -> None:
        if isinstance(item, tree.Assertion):
            value, text = self._address(1), spell_expression(item.test)
        else:
            is_idle = item.is_provided and item.symbol is None
            value = "[!provide]" if is_idle else self._address(item.result)
            text = spell_assignment(item)
        self._lines.append(f"{_INDENT}{value:18}{_INDENT}{text}")

    def _write_output(self, statement: OutputStatement) -> None:
        output, header = statement.output, statement.output.header
        self._lines.append("")
        if output.inputs or any(not isinstance(item, InputRule) for item in statement.items):
            rest = self._span(header.address, header.size)
            if output.load_address != header.address:
                rest += f" load address {self._address(output.load_address)}"
            self._lines += _columns(statement.name, _NAME_COLUMN, rest)
        else:
            self._lines.append(statement.name)
        self._end, self._fill = header.address, statement.fill_pattern
        for item in statement.items:
            if isinstance(item, InputRule):
                self._write_rule(item)
            elif isinstance(item, Data):
                self._write_data(item)
            elif isinstance(item, Fill):
                self._fill = item.pattern
                self._lines.append(f" FILL mask 0x{item.pattern.hex()}")
            else:
                self._write_expression(item)
                if isinstance(item, Assignment) and item.name == tree.DOT:
                    self._write_padding(item.result)

    def _write_padding(self, address: int) -> None:
        if address > self._end:
            span = self._span(self._end, address - self._end)
            self._lines.append(f"{' *fill*':{_NAME_COLUMN}}{span} {self._fill.hex()}")
            self._end = address

    def _write_rule(self, rule: InputRule) -> None:
        if rule.files.text:
            self._lines.append(f" {spell_rule(rule)}")
        for section in rule.sections:
            self._write_padding(section.address)
            self._end = section.address + section.size
            label = "linker stubs" if section.file is self._link.internal else section.file.label
            rest = f"{self._span(section.address, section.size)} {label}"
            self._lines += _columns(f" {section.name}", _NAME_COLUMN, rest)
            for symbol in sorted(self._symbols.get(section, []), key=lambda s: s.address):
                address = self._address(symbol.address)
                self._lines.append(f"{_INDENT}{address}{_INDENT}{shown_name(symbol)}")

    def _write_data(self, data: Data) -> None:
        line = f"{_INDENT}{self._span(self._end, data.size)} {data.keyword} {data.result:#x}"
        is_number = data.value.kind == tree.NUMBER
        self._lines.append(line if is_number else f"{line} {spell_expression(data.value)}")
        self._end += data.size


def _is_unloaded_orphan(statement: tree.Statement) -> bool:
    if not isinstance(statement, OutputStatement):
        return False
    return statement.is_orphan and not statement.output.header.flags & c.SHF_ALLOC


def _attributes(region: Region) -> str:
    accepted, refused = (
        "".join(letter for letter in "axrwl" if letter in letters)
        for letters in (region.accepted, region.refused)
    )
    return f"{accepted}!{refused}" if refused else accepted
