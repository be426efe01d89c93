"""Names of the constants that all machines share, as readelf spells them.

`binutils.arch.describe` has each machine's own, and `binutils.views.naming` joins the two.
"""

OSABI_NONE = 0
OSABI_GNU = 3
OSABI_SOLARIS = 6
OSABI_FREEBSD = 9


def numbered(first: int, names: str) -> dict[int, str]:
    """Consecutive numbers for these words. A "-" stands for a number without a name."""
    return {number: name for number, name in enumerate(names.split(), first) if name != "-"}


def split_flags(value: int, names: dict[int, str]) -> tuple[list[str], int]:
    """The names of the set bits, from a table by bit position, and the bits that have none."""
    known = [bit for bit in names if value >> bit & 1]
    return [names[bit] for bit in known], value - sum(1 << bit for bit in known)


FILE_TYPES = numbered(0, "NONE REL EXEC DYN CORE")

OS_ABIS = {
    0: "UNIX - System V",
    1: "UNIX - HP-UX",
    2: "UNIX - NetBSD",
    3: "UNIX - GNU",
    6: "UNIX - Solaris",
    7: "UNIX - AIX",
    8: "UNIX - IRIX",
    9: "UNIX - FreeBSD",
    10: "UNIX - TRU64",
    11: "Novell - Modesto",
    12: "UNIX - OpenBSD",
    13: "VMS - OpenVMS",
    14: "HP - Non-Stop Kernel",
    15: "AROS",
    16: "FenixOS",
    17: "Nuxi CloudABI",
    18: "Stratus Technologies OpenVOS",
}

SHT_GNU_INCREMENTAL_INPUTS = 0x6FFF4700
SECTION_TYPES = {
    **numbered(0, "NULL PROGBITS SYMTAB STRTAB RELA HASH DYNAMIC NOTE NOBITS REL SHLIB DYNSYM"),
    **numbered(14, "INIT_ARRAY FINI_ARRAY PREINIT_ARRAY GROUP - RELR"),
    18: "SYMTAB SECTION INDICES",
    0x40000014: "CREL",
    SHT_GNU_INCREMENTAL_INPUTS: "GNU_INCREMENTAL_INPUTS",
    0x6FFFFFF0: "VERSYM",
    **numbered(0x6FFFFFF5, "GNU_ATTRIBUTES GNU_HASH GNU_LIBLIST"),
    **numbered(0x6FFFFFFC, "VERDEF VERDEF VERNEED VERSYM"),
    **numbered(0x7FFFFFFD, "AUXILIARY - FILTER"),
}
SOLARIS_SECTION_TYPES = numbered(
    0x6FFFFFEE,
    "SUNW_ancillary SUNW_capchain - SUNW_symsort SUNW_tlssort SUNW_LDYNSYM SUNW_dof SUNW_cap - - "
    "SUNW_DEBUGSTR SUNW_DEBUG SUNW_move SUNW_COMDAT",
)
# GNU gives the vendors' types as "LOOS+0x...", which text keeps. JSON has these names.
VENDOR_SECTION_TYPES = {
    **numbered(0x60000001, "ANDROID_REL ANDROID_RELA"),
    **numbered(
        0x6FFF4C00,
        "LLVM_ODRTAB LLVM_LINKER_OPTIONS - LLVM_ADDRSIG LLVM_DEPENDENT_LIBRARIES LLVM_SYMPART "
        "LLVM_PART_EHDR LLVM_PART_PHDR LLVM_BB_ADDR_MAP_V0 LLVM_CALL_GRAPH_PROFILE "
        "LLVM_BB_ADDR_MAP LLVM_OFFLOADING LLVM_LTO",
    ),
    0x6FFFFF00: "ANDROID_RELR",
    0x6FFFFFF4: "GNU_SFRAME",
}

# By bit position: the letter of `-S` and the word of `-t`.
SECTION_FLAGS = {
    0: ("W", "WRITE"),
    1: ("A", "ALLOC"),
    2: ("X", "EXEC"),
    4: ("M", "MERGE"),
    5: ("S", "STRINGS"),
    6: ("I", "INFO LINK"),
    7: ("L", "LINK ORDER"),
    8: ("O", "OS NONCONF"),
    9: ("G", "GROUP"),
    10: ("T", "TLS"),
    11: ("C", "COMPRESSED"),
    31: ("E", "EXCLUDE"),
}
RETAIN_FLAG = {21: ("R", "GNU_RETAIN")}
MBIND_FLAG = {24: ("D", "GNU_MBIND")}

COMPRESSION_TYPES = numbered(1, "ZLIB ZSTD")

SEGMENT_TYPES = {
    **numbered(0, "NULL LOAD DYNAMIC INTERP NOTE SHLIB PHDR TLS"),
    **numbered(0x6474E550, "GNU_EH_FRAME GNU_STACK GNU_RELRO GNU_PROPERTY GNU_SFRAME"),
    **numbered(0x65A3DBE6, "OPENBSD_RANDOMIZE OPENBSD_WXNEEDED"),
    0x65A41BE6: "OPENBSD_BOOTDATA",
}
SOLARIS_SEGMENT_TYPES = {
    0x6464E550: "PT_SUNW_UNWIND",
    **numbered(0x6FFFFFF7, "PT_LOSUNW - - PT_SUNWBSS PT_SUNWSTACK PT_SUNWDTRACE PT_SUNWCAP"),
    0x6FFFFFFF: "PT_HISUNW",
}
VENDOR_SEGMENT_TYPES = {
    0x65041580: "PAX_FLAGS",
    **numbered(0x65A3DBE5, "OPENBSD_MUTABLE - - OPENBSD_NOBTCFI OPENBSD_SYSCALLS"),
}
MBIND_SEGMENT_TYPES = range(0x6474E555, 0x6474F555)
SEGMENT_FLAGS = {2: "R", 1: "W", 0: "X"}

SYMBOL_TYPES = numbered(0, "NOTYPE OBJECT FUNC SECTION FILE COMMON TLS - RELC SRELC")
SYMBOL_BINDINGS = numbered(0, "LOCAL GLOBAL WEAK")
VISIBILITIES = numbered(0, "DEFAULT INTERNAL HIDDEN PROTECTED")
SOLARIS_VISIBILITIES = VISIBILITIES | numbered(4, "EXPORTED SINGLETON ELIMINATE")
SPECIAL_SECTIONS = {0: "UND", 0xFFF1: "ABS", 0xFFF2: "COM"}

VERSION_FLAGS = numbered(0, "BASE WEAK INFO")

DYNAMIC_TAGS = {
    **numbered(
        0,
        "NULL NEEDED PLTRELSZ PLTGOT HASH STRTAB SYMTAB RELA RELASZ RELAENT STRSZ SYMENT INIT FINI "
        "SONAME RPATH SYMBOLIC REL RELSZ RELENT PLTREL DEBUG TEXTREL JMPREL BIND_NOW INIT_ARRAY "
        "FINI_ARRAY INIT_ARRAYSZ FINI_ARRAYSZ RUNPATH FLAGS - PREINIT_ARRAY PREINIT_ARRAYSZ "
        "SYMTAB_SHNDX RELRSZ RELR RELRENT",
    ),
    0x40000026: "CREL",
    **numbered(
        0x6FFFFDF4,
        "GNU_FLAGS_1 GNU_PRELINKED GNU_CONFLICTSZ GNU_LIBLISTSZ CHECKSUM PLTPADSZ MOVEENT MOVESZ "
        "FEATURE POSFLAG_1 SYMINSZ SYMINENT ADDRRNGLO",
    ),
    **numbered(
        0x6FFFFEF5,
        "GNU_HASH TLSDESC_PLT TLSDESC_GOT GNU_CONFLICT GNU_LIBLIST CONFIG DEPAUDIT AUDIT PLTPAD "
        "MOVETAB SYMINFO",
    ),
    0x6FFFFFF0: "VERSYM",
    **numbered(0x6FFFFFF9, "RELACOUNT RELCOUNT FLAGS_1 VERDEF VERDEFNUM VERNEED VERNEEDNUM"),
    **numbered(0x7FFFFFFD, "AUXILIARY USED FILTER"),
}
SOLARIS_DYNAMIC_TAGS = {
    **numbered(
        0x6000000D,
        "SUNW_AUXILIARY SUNW_RTLDINF SUNW_FILTER SUNW_CAP SUNW_SYMTAB SUNW_SYMSZ SUNW_SORTENT "
        "SUNW_SYMSORT SUNW_SYMSORTSZ SUNW_TLSSORT SUNW_TLSSORTSZ SUNW_CAPINFO SUNW_STRPAD "
        "SUNW_CAPCHAIN SUNW_LDMACH - SUNW_CAPCHAINENT - SUNW_CAPCHAINSZ - SUNW_PARENT - SUNW_ASLR "
        "- SUNW_RELAX - - - SUNW_NXHEAP - SUNW_NXSTACK",
    ),
    0x70000001: "SPARC_REGISTER",
}
VENDOR_DYNAMIC_TAGS = {
    **numbered(0x6000000F, "ANDROID_REL ANDROID_RELSZ ANDROID_RELA ANDROID_RELASZ"),
    **numbered(0x6FFFE000, "ANDROID_RELR ANDROID_RELRSZ - ANDROID_RELRENT"),
}

# By the name of the tag, then by bit position.
DYNAMIC_FLAGS = {
    "FLAGS": numbered(0, "ORIGIN SYMBOLIC TEXTREL BIND_NOW STATIC_TLS"),
    "FLAGS_1": numbered(
        0,
        "NOW GLOBAL GROUP NODELETE LOADFLTR INITFIRST NOOPEN ORIGIN DIRECT TRANS INTERPOSE "
        "NODEFLIB NODUMP CONFALT ENDFILTEE DISPRELDNE DISPRELPND NODIRECT IGNMULDEF NOKSYMS NOHDR "
        "EDITED NORELOC SYMINTPOSE GLOBAUDIT SINGLETON STUB PIE KMOD WEAKFILTER NOCOMMON",
    ),
    "FEATURE": numbered(0, "PARINIT CONFEXP"),
    "POSFLAG_1": numbered(0, "LAZYLOAD GROUPPERM"),
    "GNU_FLAGS_1": numbered(0, "UNIQUE"),
}

# The tags whose value is an offset in the dynamic string table, and what the string is.
DYNAMIC_STRINGS = {
    "NEEDED": "Shared library",
    "SONAME": "Library soname",
    "RPATH": "Library rpath",
    "RUNPATH": "Library runpath",
    "USED": "Not needed object",
    "AUXILIARY": "Auxiliary library",
    "FILTER": "Filter library",
    "CONFIG": "Configuration file",
    "DEPAUDIT": "Dependency audit library",
    "AUDIT": "Audit library",
}
