"""The tables as an assembler needs them: for each mnemonic, the forms to try, in order."""

# Compiled by mypyc.

from typing import Final, final

from binutils.arch.riscv import opcodes, operands
from binutils.arch.riscv.forms import Form
from binutils.arch.riscv.operands import Field
from binutils.arch.riscv.tables import read_groups, satisfies

_EXPANDS: Final = " expands="
_VECTOR_TYPE_WORDS: Final = 4

# Each mnemonic's lines with their headings, unparsed: of the instruction tables, and the others.
_instructions: Final[dict[str, list[tuple[str, str]]]] = {}
_others: Final[dict[str, list[tuple[str, str]]]] = {}
_parsed: Final[dict[str, list["Spelling"]]] = {}


@final
class Spelling:
    """One way to write an instruction. With an `expansion`, the form only collects operands."""

    def __init__(self, form: Form, heading: str, expansion: str) -> None:
        self.form = form
        self.heading = heading  # It is needed as well as `form.needs`.
        self.expansion = expansion
        # How many operands are written.
        self.fewest = self.most = 0
        for slot in form.slots:
            if slot.after_comma or not self.most:
                self.fewest += not is_optional(slot.field)
                self.most += _VECTOR_TYPE_WORDS if slot.field.kind == operands.VECTOR_TYPE else 1

    def is_offered(self, extensions: frozenset[str]) -> bool:
        return satisfies(extensions, self.form.needs) and satisfies(extensions, self.heading)


def is_optional(field: Field) -> bool:
    """Left out, it has all its bits set."""
    return field.kind == operands.ROUNDING or field.name == "vm"


def mnemonics() -> list[str]:
    _read_tables()
    return list(_instructions | _others)


def spellings_of(mnemonic: str) -> list[Spelling]:
    """Of every extension. Compressed forms come first, and expansions last."""
    found = _parsed.get(mnemonic)
    if found is None:
        _read_tables()
        plain = [Spelling(Form(n, line), n, "") for n, line in _instructions.get(mnemonic, [])]
        others = [_spelling(heading, line) for heading, line in _others.get(mnemonic, [])]
        found = [each for each in others + plain if each.form.length == 2 and each.form.is_written]
        found += [each for each in plain + others if each.form.length == 4]
        if found:
            _parsed[mnemonic] = found
    return found


def fixed_bits(mnemonic: str) -> int:
    """The instruction of that name, with all operands zero."""
    _read_tables()
    return int(_base_line(mnemonic)[1].split()[0], 16)


def _read_tables() -> None:
    if _others:
        return
    for table in opcodes.TABLES:
        _index(table, _instructions)
    _index("spellings", _others)


def _index(table: str, index: dict[str, list[tuple[str, str]]]) -> None:
    for heading, lines in read_groups(table):
        for line in lines:
            index.setdefault(line.split(None, 2)[1], []).append((heading, line))
            if " shown=" in line:
                shown = line.partition(" shown=")[2].split()[0]
                index.setdefault(shown, []).append((heading, line))


def _spelling(heading: str, line: str) -> Spelling:
    columns, _, attributes = line.partition(_EXPANDS)
    expansion, _, attributes = attributes.partition(" ")
    base, _, columns = columns.partition(" ")
    needs = heading
    if not base.isdigit():
        needs, original = _base_line(base)
        base = original.split()[0]
    return Spelling(Form(needs, f"{base} {columns} {attributes}"), heading, expansion)


def _base_line(reference: str) -> tuple[str, str]:
    mnemonic, _, wanted = reference.partition(":")
    for needs, line in reversed(_instructions[mnemonic]):
        columns = line.split()
        if columns[1] == mnemonic and (not wanted or columns[2] == wanted):
            return needs, line
    raise KeyError(reference)
