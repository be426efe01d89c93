"""The names that AArch64 gives to its own numbers."""

from binutils.arch.describe import Describer
from binutils.arch.numbering import numbered
from binutils.elf.constants import EM_AARCH64, SHT_LOPROC

_VARIANT_PCS = 0x80
_TAGS_WITHOUT_VALUE = (0x70000001, 0x70000003)

_SECTION_TYPES = "3:ATTRIBUTES AUTH_RELR 7:MEMTAG_GLOBALS_STATIC MEMTAG_GLOBALS_DYNAMIC"
_DYNAMIC_TAGS = """
    1:BTI_PLT 3:PAC_PLT 5:VARIANT_PCS 9:MEMTAG_MODE 11:MEMTAG_HEAP MEMTAG_STACK MEMTAG_GLOBALS
    15:MEMTAG_GLOBALSSZ 17:AUTH_RELRSZ AUTH_RELR AUTH_RELRENT
"""


class AArch64(Describer):
    section_types = numbered("AARCH64_", _SECTION_TYPES, SHT_LOPROC)
    segment_types = numbered("AARCH64_", "ARCHEXT 2:MEMTAG_MTE", SHT_LOPROC)
    dynamic_tags = numbered("AARCH64_", _DYNAMIC_TAGS, SHT_LOPROC)

    def dynamic_value(self, tag: int, value: int) -> str | None:
        return "" if tag in _TAGS_WITHOUT_VALUE else None

    def symbol_other(self, other: int) -> str | None:
        if not other & _VARIANT_PCS:
            return None
        rest = other & ~_VARIANT_PCS
        return f"VARIANT_PCS | {rest:x}" if rest else "VARIANT_PCS"

    def private_flags(self) -> str:
        flags = self.elf.header.e_flags
        return f"private flags = 0x{flags:x}:{' <Unrecognised flag bits set>' if flags else ''}\n"


DESCRIBERS = {EM_AARCH64: AArch64}
