"""Read ELF files and archives. docs/api.md describes the public names."""

__version__ = "0.1.0"

__all__ = [
    "Archive",
    "BinutilsError",
    "ElfFile",
    "FormatError",
    "Instruction",
    "Member",
    "Relocation",
    "Section",
    "Segment",
    "Symbol",
    "UsageError",
    "disassemble",
    "disassemble_bytes",
    "open_archive",
    "open_elf",
    "open_file",
    "relocation_name",
]

# Every command imports this module first, so the API is loaded only when it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from binutils.api import (
        disassemble,
        disassemble_bytes,
        open_archive,
        open_elf,
        relocation_name,
    )
    from binutils.arch.instruction import Instruction
    from binutils.diagnostics import BinutilsError, FormatError, UsageError
    from binutils.elf.archive import Archive, Member
    from binutils.elf.file import ElfFile
    from binutils.elf.headers import Section, Segment
    from binutils.elf.opening import open_file
    from binutils.elf.relocations import Relocation
    from binutils.elf.symbols import Symbol
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'binutils' has no attribute {name!r}")
        from binutils import api

        return getattr(api, name)

    def __dir__():
        return [*__all__, "__version__"]
