"""What one run of readelf is asked to show, and how."""

from collections.abc import Callable

from binutils.views.dwarf.options import DwarfOptions


class ReadelfOptions:
    def __init__(self) -> None:
        self.views: set[str] = set()  # The keys of `report.VIEWS`.
        self.wide = False
        self.silent_truncation = False
        self.demangling_style: str | None = None
        self.use_dynamic = False
        self.section_details = False
        self.all_symbols = False  # Otherwise only the dynamic ones.
        self.dynamic_symbols = False
        self.size_base = 0
        self.decompress = False
        self.archive_index = False
        # A section is asked for by its index or by its name.
        self.hex_dumps: list[int | str] = []
        self.string_dumps: list[int | str] = []
        self.dwarf: DwarfOptions | None = None
        # For what the user should hear of, but that does not make the run fail.
        self.remark: Callable[[str], None] = lambda message: None
