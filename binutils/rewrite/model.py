"""A file while it is being changed."""

from functools import cached_property

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf import constants as c
from binutils.elf.flat import Chunk
from binutils.elf.headers import Section, Segment
from binutils.elf.layout import Layout
from binutils.elf.writer import NewSection


class Piece(NewSection):
    """A section. It refers to others, and to symbols, as objects: numbers are given last."""

    def __init__(self, name: str, type: int, flags: int, data: bytes | bytearray = b"") -> None:
        super().__init__(name, type, flags, data)
        self.size = len(data)
        self.source: Section | None = None
        self.load_address = 0
        self.is_loaded = bool(flags & c.SHF_ALLOC) and type != c.SHT_NOBITS
        self.is_in_binary = self.is_loaded  # A flat binary also takes what is only allocated.
        self.is_debugging = False
        self.is_removed = False
        self.is_listed = True  # Otherwise, bytes of a segment that no section header describes.
        self.first_address = self.first_load_address = 0
        self.padding = 0  # Bytes of --gap-fill or --pad-to that follow it.
        self.linked: Piece | None = None
        self.links_symbols = False
        self.subject: Piece | None = None  # What `sh_info` names.
        self.tables: list[Relocations] = []
        self.members: list[Piece] = []  # Of a group, as is the signature.
        self.signature: Name | None = None

    @cached_property
    def data(self) -> bytes | bytearray:  # type: ignore[override]
        """Once deleted, it is read from `source` when needed: stripping needs little of a file."""
        return self.source.raw() if self.source else b""

    def place(self, address: int, load_address: int) -> None:
        """Say where the input has it."""
        self.address = self.first_address = address
        self.load_address = self.first_load_address = load_address

    def fill(self, data: bytes | bytearray) -> None:
        self.data, self.size = data, len(data)

    @property
    def is_stored(self) -> bool:
        return self.type != c.SHT_NOBITS

    @property
    def chunk(self) -> Chunk:
        return Chunk(self.load_address, self.data)


class Name:
    """A symbol. Without a `piece`, `shndx` says whether it is undefined, absolute or common."""

    def __init__(self, name: str, value: int, type: int, binding: int, piece: Piece | None) -> None:
        self.name = name
        self.value = value  # From the start of its piece.
        self.type = type
        self.binding = binding
        self.piece = piece
        self.shndx = c.SHN_ABS
        self.size = self.other = 0
        self.index = 0

    @property
    def is_undefined(self) -> bool:
        return self.piece is None and self.shndx == c.SHN_UNDEF

    @property
    def is_common(self) -> bool:
        return self.piece is None and self.shndx not in (c.SHN_UNDEF, c.SHN_ABS)

    @property
    def label(self) -> str:
        return self.name or (self.piece.name if self.piece else "")


class Relocations:
    """A table of static relocations, by columns. `types` is `r_info` without the symbol."""

    def __init__(self, source: Section) -> None:
        self.source = source
        self.offsets: list[int] = []
        self.types: list[int] = []
        self.addends: list[int] = []
        self.symbols: list[Name | None] = []


class Draft:
    def __init__(self, layout: Layout, diagnostics: Diagnostics) -> None:
        self.layout = layout
        self.diagnostics = diagnostics
        self.file_type = c.ET_REL
        self.machine = self.flags = self.entry = self.os_abi = self.abi_version = 0
        self.is_elf = False
        self.pieces: list[Piece] = []
        self.symbols: list[Name] = []
        self.segments: list[tuple[Segment, list[Piece]]] = []
        # Where the sections cannot be trusted to describe the segments: the file up to the end
        # of those, which is kept as it is, and the offset of the program headers in it.
        self.pinned: bytearray | None = None
        self.segments_offset = 0

    def find(self, name: str) -> Piece | None:
        return next((p for p in self.pieces if p.name == name and not p.is_removed), None)

    @property
    def kept(self) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.is_removed]

    def error(self, cause: str) -> FormatError:
        return FormatError(self.diagnostics.path, cause)

    def remark(self, cause: str) -> None:
        """A warning that leaves the exit status alone."""
        self.diagnostics.disagree(cause)


def symbol_field(layout: Layout, machine: int) -> tuple[int, int]:
    """The shift and the mask of the symbol's number in `r_info`."""
    if layout.bits == 32:
        return 8, 0xFFFFFF00
    is_first = machine == c.EM_MIPS and not layout.big_endian
    return (0, 0xFFFFFFFF) if is_first else (32, 0xFFFFFFFF << 32)
