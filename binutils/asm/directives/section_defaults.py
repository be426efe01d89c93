"""The type and flags that well-known section names imply."""

from binutils.asm.assembler import Assembler
from binutils.elf import constants as c

_A = c.SHF_ALLOC
_WA = c.SHF_WRITE | _A
_AX = c.SHF_EXECINSTR | _A

# These also stand for names that go on after a dot, as `.text.hot` does.
_FAMILIES = {
    ".text": (c.SHT_PROGBITS, _AX),
    ".data": (c.SHT_PROGBITS, _WA),
    ".rodata": (c.SHT_PROGBITS, _A),
    ".bss": (c.SHT_NOBITS, _WA),
    ".tdata": (c.SHT_PROGBITS, _WA | c.SHF_TLS),
    ".tbss": (c.SHT_NOBITS, _WA | c.SHF_TLS),
    **{name: (type, _WA) for name, type in c.ARRAY_TYPES_BY_NAME.items()},
    ".noinit": (c.SHT_NOBITS, _WA),
    ".persistent": (c.SHT_PROGBITS, _WA),
    ".gnu.linkonce.b": (c.SHT_NOBITS, _WA),
    ".gnu.linkonce.n": (c.SHT_NOBITS, _WA),
    ".gnu.linkonce.p": (c.SHT_PROGBITS, _WA),
}
_EXACT = {
    **dict.fromkeys((".init", ".fini", ".plt"), (c.SHT_PROGBITS, _AX)),
    **dict.fromkeys((".data1", ".got"), (c.SHT_PROGBITS, _WA)),
    **dict.fromkeys((".comment", ".interp", ".note.GNU-stack"), (c.SHT_PROGBITS, 0)),
    ".rodata1": (c.SHT_PROGBITS, _A),
    ".persistent.bss": (c.SHT_NOBITS, _WA),
    ".dynamic": (c.SHT_DYNAMIC, _A),
    ".dynstr": (c.SHT_STRTAB, _A),
    ".stabstr": (c.SHT_STRTAB, 0),
}
# Flags that say nothing against a name.
_NEUTRAL = c.SHF_LINK_ORDER | 0xFFF00000


def lookup(asm: Assembler, name: str) -> tuple[int, int] | None:
    if name in _EXACT:
        return _EXACT[name]
    if name.startswith(".note"):
        return c.SHT_NOTE, 0
    if name.startswith(".gnu.lto_"):
        return c.SHT_PROGBITS, c.SHF_EXCLUDE
    family = ".".join(name.split(".", 4)[: 4 if name.startswith(".gnu.") else 2])
    return asm.target.section_defaults.get(family) or _FAMILIES.get(family)


def complete(
    asm: Assembler, name: str, type: int, flags: int, warns: bool = True
) -> tuple[int, int]:
    """The type and flags of a new section. Flags that the name does not imply replace its own."""
    default = lookup(asm, name)
    if default is None:
        return type or c.SHT_PROGBITS, flags
    usual_type, usual_flags = default
    if type and type != usual_type:
        if usual_type in c.ARRAY_SECTION_TYPES:
            asm.warn(f"{name} keeps its own type")
            type = usual_type
        elif usual_type != c.SHT_NOTE and type < c.SHT_LOPROC:
            asm.warn(f"{name} usually has another type")
    extra = flags & ~usual_flags & ~_NEUTRAL
    is_member = name.count(".") > 1 and not name.startswith(".note")
    if not extra or (is_member and not extra & ~(c.SHF_MERGE | c.SHF_STRINGS)):
        flags |= usual_flags
    elif warns and not flags & c.SHF_GROUP and not _is_customary(name, extra):
        asm.warn(f"{name} usually has other flags")
    return type or usual_type, flags


def _is_customary(name: str, extra: int) -> bool:
    if name.startswith(".note") or name == ".interp":
        return not extra & ~_AX
    return name.startswith(".rodata.") and extra == c.SHF_WRITE
