"""The relocation operators, such as `@PLT`, and the relocations that they ask for."""

from binutils.arch.x86 import relocation_types as r

# For each operator, the type by the size of the field.
I386_OPERATORS = {
    "plt": {4: r.R_386_PLT32},
    "got": {4: r.R_386_GOT32},
    "gotoff": {4: r.R_386_GOTOFF},
    "size": {4: r.R_386_SIZE32},
    "tlsgd": {4: r.R_386_TLS_GD},
    "tlsldm": {4: r.R_386_TLS_LDM},
    "dtpoff": {4: r.R_386_TLS_LDO_32},
    "gottpoff": {4: r.R_386_TLS_IE_32},
    "gotntpoff": {4: r.R_386_TLS_GOTIE},
    "indntpoff": {4: r.R_386_TLS_IE},
    "tpoff": {4: r.R_386_TLS_LE_32},
    "ntpoff": {4: r.R_386_TLS_LE},
    "tlsdesc": {4: r.R_386_TLS_GOTDESC},
    "tlscall": {0: r.R_386_TLS_DESC_CALL},
}
X86_64_OPERATORS = {
    "plt": {4: r.R_X86_64_PLT32},
    "got": {4: r.R_X86_64_GOT32, 8: r.R_X86_64_GOT64},
    "gotpcrel": {4: r.R_X86_64_GOTPCREL, 8: r.R_X86_64_GOTPCREL64},
    "gotoff": {8: r.R_X86_64_GOTOFF64},
    "gotplt": {8: r.R_X86_64_GOTPLT64},
    "pltoff": {8: r.R_X86_64_PLTOFF64},
    "size": {4: r.R_X86_64_SIZE32, 8: r.R_X86_64_SIZE64},
    "tlsgd": {4: r.R_X86_64_TLSGD},
    "tlsld": {4: r.R_X86_64_TLSLD},
    "dtpoff": {4: r.R_X86_64_DTPOFF32, 8: r.R_X86_64_DTPOFF64},
    "gottpoff": {4: r.R_X86_64_GOTTPOFF},
    "tpoff": {4: r.R_X86_64_TPOFF32, 8: r.R_X86_64_TPOFF64},
    "tlsdesc": {4: r.R_X86_64_GOTPC32_TLSDESC},
    "tlscall": {0: r.R_X86_64_TLSDESC_CALL},
}
RELATIVE_OPERATORS = ("plt", "gotpcrel", "tlsgd", "tlsld", "gottpoff", "tlsdesc")
