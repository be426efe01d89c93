"""What is to be changed in a copy."""

from typing import NamedTuple

from binutils.wildcards import matches

FLAT_FORMATS = ("binary", "ihex", "srec", "verilog")


class Names:
    """With `wildcards`, these are shell patterns, and one that starts with "!" makes exceptions."""

    def __init__(self, wildcards: bool = False) -> None:
        self._wildcards = wildcards
        self._exact: set[str] = set()
        self._patterns: list[str] = []
        self._exceptions: list[str] = []

    def add(self, name: str) -> None:
        if self._wildcards and name.startswith("!"):
            self._exceptions.append(name[1:])
        elif self._wildcards and not set(name).isdisjoint("*?[\\"):
            self._patterns.append(name)
        else:
            self._exact.add(name)

    def __bool__(self) -> bool:
        return bool(self._exact or self._patterns or self._exceptions)

    def __contains__(self, name: str) -> bool:
        if name not in self._exact and not (self._patterns and _any(self._patterns, name)):
            return False
        return not _any(self._exceptions, name)


def _any(patterns: list[str], name: str) -> bool:
    return any(matches(pattern, name) for pattern in patterns)


class AddressChange(NamedTuple):
    pattern: str
    is_absolute: bool
    value: int


class AddedSymbol(NamedTuple):
    name: str
    section: str | None
    value: int
    flags: frozenset[str]
    before: str | None


class CopyOptions:
    def __init__(self, wildcards: bool = False) -> None:
        self.input_format = self.output_format = ""
        self.preserve_dates = False
        self.deterministic = True
        self.strip = ""  # Or "all", "debug", "unneeded", "dwo", "not-debug" or "not-dwo".
        self.discard = ""  # Or "all" or "labels".
        self.compression = ""  # Or "none", "zlib", "zlib-gnu" or "zstd".
        self.needs_sections = False  # More is asked for than stripping.

        self.only_sections, self.removed_sections = Names(True), Names(True)
        self.kept_sections, self.removed_relocations = Names(True), Names(True)
        self.added_sections: list[tuple[str, bytes]] = []
        self.updated_sections: dict[str, bytes] = {}
        self.dumped_sections: list[tuple[str, str]] = []
        self.renamed_sections: dict[str, tuple[str, frozenset[str] | None]] = {}
        self.section_flags: list[tuple[str, frozenset[str]]] = []
        self.section_alignments: list[tuple[str, int]] = []
        self.section_prefix = self.allocated_prefix = ""
        self.debug_link = ""
        self.merge_notes = self.extract_symbols = False

        self.address_shift = self.start_shift = 0
        self.start: int | None = None
        self.address_changes: list[AddressChange] = []
        self.load_changes: list[AddressChange] = []
        self.change_warnings = True

        self.kept_symbols, self.stripped_symbols = Names(wildcards), Names(wildcards)
        self.unneeded_symbols, self.only_globals = Names(wildcards), Names(wildcards)
        self.localized, self.globalized = Names(wildcards), Names(wildcards)
        self.weakened = Names(wildcards)
        self.weaken_all = self.localize_hidden = False
        self.keep_file_symbols = self.keep_section_symbols = False
        self.renamed_symbols: dict[str, str] = {}
        self.symbol_prefix = ""
        self.added_symbols: list[AddedSymbol] = []

        self.gap_fill: int | None = None
        self.pad_to: int | None = None
        self.reverse_bytes = 0
        self.interleave = 0
        self.interleave_byte: int | None = None
        self.interleave_width = 1
        self.record_length = 16
        self.force_s3 = False
        self.verilog_width = 1

    def changed(self, **settings: object) -> "CopyOptions":
        twin = CopyOptions()
        vars(twin).update(vars(self), **settings)
        return twin
