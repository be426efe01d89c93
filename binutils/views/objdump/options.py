"""Everything that objdump's command line can ask for."""

# Compiled by mypyc.

from collections.abc import Callable

from binutils.views.dwarf.options import DwarfOptions


class SourceOptions:
    """What `-l` and `-S` ask for. `remark` is told what does not make the run fail."""

    def __init__(self, remark: Callable[[str], None]) -> None:
        self.remark = remark
        self.numbers = False
        self.inlines = False
        self.text = False
        self.comment = ""
        self.from_start = False
        self.folders: list[str] = []
        self.prefix: str | None = None
        self.strip = 0


class DumpOptions:
    """A plain class, because importing `dataclasses` takes longer than most views."""

    def __init__(self) -> None:
        self.archive_headers = False
        self.file_headers = False
        self.private_headers = False
        self.section_headers = False
        self.symbols = False
        self.dynamic_symbols = False
        self.relocations = False
        self.dynamic_relocations = False
        self.contents = False
        self.dwarf: DwarfOptions | None = None
        self.disassemble = False  # Also set by the two below.
        self.disassemble_all = False
        self.disassemble_symbol: str | None = None
        self.found_symbol = False
        self.symbol_listed_as = ""  # The label that goes before it at its address.

        self.raw_format = ""
        self.format: str | None = None  # An ELF format that `-b` names.
        self.machine: str | None = None
        self.big_endian: bool | None = None

        self.sections: list[str] = []
        self.found_section = False  # Some view has met one of them.
        self.start_address: int | None = None
        self.stop_address: int | None = None
        self.adjust_vma = 0  # May be negative.

        self.demangling_style: str | None = None
        self.wide = False
        self.special_symbols = False
        self.file_offsets = False

        self.disassembler_options: tuple[str, ...] = ()
        self.disassemble_zeroes = False
        self.show_raw_insn = True
        self.show_addresses = True
        self.prefix_addresses = False
        self.insn_width: int | None = None
        self.show_all_symbols = False
        self.color = False
        self.source: SourceOptions | None = None
        self.jumps = ""  # Or "plain", "color" or "extended".

    def wants_section(self, name: str) -> bool:
        if name in self.sections:
            self.found_section = True
            return True
        return not self.sections
