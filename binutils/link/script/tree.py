"""What scripts say, as a tree. Fields under "Set by the layout" hold what it comes to."""

from typing import Final

from binutils.elf import constants as c
from binutils.elf.writer import NewSection
from binutils.link.model import InputSection, OutputSection, Symbol
from binutils.link.script.patterns import FilePattern, Glob
from binutils.link.script.scanner import Place
from binutils.link.script.versions import VersionNode

DISCARD: Final = "/DISCARD/"
DOT: Final = "."
DEFAULT_REGION: Final = "*default*"
ADDRESS_MASK: Final = (1 << 64) - 1

# The kinds of expression.
NUMBER: Final = "number"  # Written in plain hexadecimal, it keeps its digits in `name`.
SYMBOL: Final = "symbol"
UNARY: Final = "unary"  # `name` is the operator.
CHAIN: Final = "chain"  # The `operators` join the operands from left to right.
CHOICE: Final = "choice"  # condition ? first : second
CALL: Final = "call"  # `name` is the function, and `subject` the name or text that it is given.

# The orders of sorting.
BY_NAME: Final = "name"
BY_ALIGNMENT: Final = "alignment"
BY_PRIORITY: Final = "priority"
UNSORTED: Final = "none"  # Not even by --sort-section.


class Expression:
    def __init__(
        self, kind: str, place: Place, name: str = "", operands: list["Expression"] | None = None
    ) -> None:
        self.kind = kind
        self.place = place
        self.name = name
        self.operands = operands or []
        self.operators: list[str] = []
        self.subject = ""
        self.number = 0


def number(value: int, place: Place) -> Expression:
    expression = Expression(NUMBER, place)
    expression.number = value
    return expression


def call(function: str, place: Place, subject: str, *operands: Expression) -> Expression:
    expression = Expression(CALL, place, function, list(operands))
    expression.subject = subject
    return expression


def binary(left: Expression, operator: str, right: Expression) -> Expression:
    expression = Expression(CHAIN, left.place, "", [left, right])
    expression.operators.append(operator)
    return expression


class Assignment:
    """To a symbol or to `DOT`. `a += b` is held as `a = a + b`."""

    def __init__(self, name: str, value: Expression, place: Place) -> None:
        self.name = name
        self.value = value
        self.place = place
        self.is_provided = False
        self.is_hidden = False
        # Set by the layout.
        self.symbol: Symbol | None = None  # None for the counter, and for an idle PROVIDE.
        self.result = 0


class Assertion:
    def __init__(self, test: Expression) -> None:
        self.test = test  # A call of ASSERT.


class Data:
    """BYTE, SHORT, LONG, QUAD or SQUAD."""

    def __init__(self, keyword: str, size: int, value: Expression) -> None:
        self.keyword = keyword
        self.size = size
        self.value = value
        # Set by the layout.
        self.section: InputSection | None = None
        self.result = 0


class Fill:
    def __init__(self, value: Expression) -> None:
        self.value = value
        # Set by the layout.
        self.pattern = b""


class SectionPattern:
    def __init__(self, glob: Glob, excluded: list[FilePattern], order: tuple[str, ...]) -> None:
        self.glob = glob
        self.excluded = excluded
        self.order = order


class InputRule:
    """An input section description, such as `KEEP(*crt0.o(.text .text.*))`."""

    def __init__(self, files: FilePattern, place: Place) -> None:
        self.files = files
        self.place = place
        self.excluded: list[FilePattern] = []
        self.patterns: list[SectionPattern] = []  # Without any, it takes every section.
        self.sorts_files = False
        self.is_kept = False
        self.required_flags = 0
        self.forbidden_flags = 0
        # Set by the layout.
        self.sections: list[InputSection] = []
        self.number = 0  # What its sections have as their `rule`.


Item = Assignment | Assertion | Data | Fill | InputRule


class Region:
    """A line of MEMORY. `accepted` and `refused` hold its attributes, of "rwxal"."""

    def __init__(self, name: str, origin: Expression, length: Expression) -> None:
        self.name = name
        self.origin = origin
        self.length = length
        self.accepted = ""
        self.refused = ""
        # Set by the layout.
        self.start = 0
        self.size = 0
        self.next_free = 0
        self.last: OutputSection | None = None  # The next one is loaded after it.


class ProgramHeader:
    """A line of PHDRS."""

    def __init__(self, name: str, type: Expression, place: Place) -> None:
        self.name = name
        self.type = type
        self.place = place
        self.has_file_header = False
        self.has_program_headers = False
        self.load_address: Expression | None = None
        self.flags: Expression | None = None


class OutputStatement:
    """An output section description. The layout makes one for each orphan, too."""

    def __init__(self, name: str, place: Place) -> None:
        self.name = name
        self.place = place
        self.items: list[Item] = []
        self.address: Expression | None = None
        self.load_address: Expression | None = None
        self.alignment: Expression | None = None
        self.input_alignment: Expression | None = None  # SUBALIGN
        self.aligns_with_input = False
        self.is_noload = False
        self.is_unallocated = False  # COPY, DSECT, INFO or OVERLAY
        self.is_readonly = False
        self.type: Expression | None = None
        self.constraint = ""  # "ONLY_IF_RO" or "ONLY_IF_RW"
        self.region_name = ""
        self.load_region_name = ""
        self.header_names: list[str] = []
        self.fill: Expression | None = None
        self.overlay: list[OutputStatement] = []  # The members of its OVERLAY.
        # Set by the layout.
        self.output = OutputSection(NewSection(name, c.SHT_NOBITS))
        self.region: Region | None = None
        self.load_region: Region | None = None
        self.fill_pattern = b""
        self.is_orphan = False
        self.input_boundary = 1  # The strictest alignment among its input sections.
        self.is_dropped = False  # It is empty, so the output does not have it.

    def rules(self) -> list[InputRule]:
        return [item for item in self.items if isinstance(item, InputRule)]


Statement = Assignment | Assertion | OutputStatement


class Insertion:
    """INSERT moves `statements` next to the output section `anchor`."""

    def __init__(self, statements: list[Statement], anchor: str, after: bool, place: Place) -> None:
        self.statements = statements
        self.anchor = anchor
        self.after = after
        self.place = place


class CrossReferenceBan:
    """NOCROSSREFS; or, if `is_one_way`, NOCROSSREFS_TO, which guards only the first section."""

    def __init__(self, names: list[str], is_one_way: bool) -> None:
        self.names = names
        self.is_one_way = is_one_way


class Script:
    """All the scripts of a link and its --defsym options, in the order in which they came."""

    def __init__(self) -> None:
        self.entry = ""
        self.search_folders: list[str] = []
        self.output_format = ""
        self.output_arch = ""
        self.output = ""
        self.version_nodes: list[VersionNode] = []
        self.statements: list[Statement] = []
        self.insertions: list[Insertion] = []
        self.regions: list[Region] = []
        self.regions_by_name: dict[str, Region] = {}  # Aliases too.
        self.program_headers: list[ProgramHeader] = []
        self.bans: list[CrossReferenceBan] = []
        self.replaces_default = False
        self.paths: set[str] = set()  # Of the scripts that -T and INCLUDE name.
        self.has_sane_expressions = False  # LD_FEATURE("SANE_EXPR")
        self.dissolves_groups = False  # FORCE_GROUP_ALLOCATION
        # Set by the layout.
        # Of the symbols that it assigns: the address, the section, and whether later
        # expressions see it as absolute although it is listed with that section.
        self.values: dict[str, tuple[int, OutputSection, bool]] = {}
        self.overridden: dict[str, Symbol] = {}  # The objects' definitions of those symbols.
        self.bounds: list[Symbol] = []  # __start_X, __stop_X and __ehdr_start.
        # Of the latest layout; a later one may be rid of them.
        self.faults: list[tuple[Place, str]] = []
        self.header_count = 0  # The program headers that SIZEOF_HEADERS makes room for.

    def outputs(self) -> list[OutputStatement]:
        return [s for s in self.statements if isinstance(s, OutputStatement)]

    def assignments(self) -> list[Assignment]:
        return assignments_in(self.statements)


def assignments_in(statements: list[Statement]) -> list[Assignment]:
    found: list[Assignment] = []
    for statement in statements:
        if isinstance(statement, OutputStatement):
            found += [item for item in statement.items if isinstance(item, Assignment)]
        elif isinstance(statement, Assignment):
            found.append(statement)
    return found
