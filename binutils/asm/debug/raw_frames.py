"""Shortens the advances in call frames that a compiler has written out as data.

A compiler cannot know the distance of two labels, so it writes DW_CFA_advance_loc4 and leaves the
choice of a shorter form to the assembler.
"""

from binutils.asm.assembler import Assembler
from binutils.asm.directives.data import Data
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Fragment, Section, Symbol, Tail
from binutils.dwarf import frame_program
from binutils.dwarf.constants import DW_CFA_advance_loc4

_OPCODE = bytes([DW_CFA_advance_loc4])
_FIRST_FIELDS = b"\0\0\0\0\1", b"\xff\xff\xff\xff\1"  # Of a CIE: its id and its version.
_FIELDS_BEFORE_AUGMENTATION = 3  # Of an FDE after its length: the CIE, the address and the size.


class _Advance(Tail):
    def __init__(self, distance: Expr) -> None:
        super().__init__()
        self.distance = distance

    def _encode(self, asm: Assembler) -> bytes:
        delta = asm.constant(self.distance)
        if not 0 <= delta <= 0xFFFFFFFF:
            raise SourceError(f"a call frame cannot advance by {delta} bytes")
        return frame_program.advance(delta) if delta else b""

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        return len(self._encode(asm))

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        return self._encode(asm)


class RawFrames:
    """Follows the data directives of one section, a field each. An entry opens with its length."""

    def __init__(self, section: Section) -> None:
        self._section = section
        self._end: Symbol | None = None  # Of the entry.
        self._fields = 0
        self._augmentation = 0  # How many of its bytes are to come; -1 before its length.
        self._opcode: tuple[Fragment, int] | None = None
        self._common: bytes | None = None  # The first CIE's augmentation string, if it is usable.

    def takes(self, asm: Assembler, field: Data) -> bool:
        """Whether the field has been emitted here, in a shorter form."""
        value = field.fixup.value if field.fixup else None
        if self._end is None or self._end.is_defined:
            is_length = value is not None and len(field.data) == 4 and not value.modifier
            self._end = value.symbol if value is not None and is_length else None
            self._fields, self._opcode = 0, None
            return False
        self._fields += 1
        if self._fields == _FIELDS_BEFORE_AUGMENTATION:
            self._common = self._common or self._read_common()
            self._augmentation = -1 if self._common and self._common.startswith(b"z") else 0
        if self._fields <= _FIELDS_BEFORE_AUGMENTATION or not self._common:
            return False
        if self._augmentation:
            left = self._augmentation - len(field.data)
            self._augmentation = int.from_bytes(field.data[:1]) if left < -1 else max(left, 0)
            return False
        opcode, self._opcode = self._opcode, None
        if opcode == (asm.fragment, asm.offset - 1) and len(field.data) == 4:
            return self._shorten(asm, field.data, value)
        if field.data == _OPCODE:
            self._opcode = asm.fragment, asm.offset
        return False

    def _read_common(self) -> bytes | None:
        """GNU as leaves all alone unless the first CIE is of version 1."""
        self._section.seal()
        data = b"".join(fragment.data for fragment in self._section.subsections[0][:8])
        augmentation, _, rest = data[9:].partition(b"\0")
        is_known = augmentation in (b"", b"eh") or augmentation.startswith(b"z")
        if data[4:9] in _FIRST_FIELDS and is_known and rest.startswith(b"\1"):
            return augmentation + b"\0"
        return None

    def _shorten(self, asm: Assembler, data: bytes, distance: Expr | None) -> bool:
        if distance is None:
            asm.retract(1)
            asm.emit(frame_program.advance(int.from_bytes(data, "little")))
        elif distance.minus and distance.symbol and not asm.target.links_relax:
            asm.retract(1)
            asm.end_fragment(_Advance(distance))
        else:
            return False
        return True
