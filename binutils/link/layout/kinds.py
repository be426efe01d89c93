"""The type and flags of an output section, and the traits by which it is placed."""

from binutils.elf import constants as c
from binutils.elf.writer import NewSection
from binutils.link.layout.packing import distinct_kinds
from binutils.link.model import InputSection
from binutils.link.script.tree import Data, InputRule, OutputStatement

ALLOCATED = 1
LOADED = 2  # It is allocated, and the file holds its bytes.
READONLY = 4
CODE = 8
THREAD_LOCAL = 16
CONTENTS = 32

_INHERITED = c.SHF_WRITE | c.SHF_ALLOC | c.SHF_EXECINSTR | c.SHF_TLS | c.SHF_LINK_ORDER
_MERGING = c.SHF_MERGE | c.SHF_STRINGS
_OF_THE_MACHINE = 0x70000000
_FLAGS_BY_NAME = {".text": c.SHF_EXECINSTR, ".data": c.SHF_WRITE, ".bss": c.SHF_WRITE}


def traits(section: InputSection | NewSection) -> int:
    flags, has_contents = section.flags, section.type != c.SHT_NOBITS
    return (
        (ALLOCATED | LOADED * has_contents if flags & c.SHF_ALLOC else 0)
        | (0 if flags & c.SHF_WRITE else READONLY)
        | (CODE if flags & c.SHF_EXECINSTR else 0)
        | (THREAD_LOCAL if flags & c.SHF_TLS else 0)
        | CONTENTS * has_contents
    )


def is_thread_zeros(header: NewSection) -> bool:
    """Like .tbss, which has a size but takes no addresses."""
    return header.type == c.SHT_NOBITS and header.flags & c.SHF_TLS != 0


def extent(header: NewSection) -> int:
    return 0 if is_thread_zeros(header) else header.size


def describe_output(statement: OutputStatement, is_relocatable: bool) -> None:
    """Set the type and flags from its `output.inputs` and from what the script says."""
    header, inputs = statement.output.header, statement.output.inputs
    kinds = distinct_kinds(inputs)
    types = {type for type, _ in kinds} - {c.SHT_NOBITS}
    kept = ~c.SHF_COMPRESSED if is_relocatable else _INHERITED | _OF_THE_MACHINE | c.SHF_INFO_LINK
    header.flags = 0 if inputs else c.SHF_WRITE
    for _, flags in kinds:
        header.flags |= flags & kept & ~_MERGING
    merging = {flags & _MERGING for _, flags in kinds}
    if len(merging) == 1:
        header.flags |= merging.pop()
    header.type = c.SHT_NOBITS
    if types:
        header.type = types.pop() if len(types) == 1 else c.SHT_PROGBITS
        header.type = c.ARRAY_TYPES_BY_NAME.get(header.name, header.type)
    if any(isinstance(item, Data) for item in statement.items):
        first = next(item for item in statement.items if not isinstance(item, InputRule))
        header.flags &= ~_MERGING if inputs or not isinstance(first, Data) else 0
        header.flags |= c.SHF_ALLOC if not inputs or header.type == c.SHT_NOBITS else 0
        header.type = c.SHT_PROGBITS if header.type == c.SHT_NOBITS else header.type
        header.flags |= 0 if inputs else _FLAGS_BY_NAME.get(header.name, 0)
    if statement.is_noload:
        header.type = c.SHT_NOBITS
    if statement.is_unallocated:
        header.flags &= ~c.SHF_ALLOC
        header.type = c.SHT_PROGBITS if header.type == c.SHT_NOBITS else header.type
    if statement.is_readonly:
        header.flags &= ~c.SHF_WRITE
