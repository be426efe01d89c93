"""The names that MIPS gives to its own numbers."""

import time

from binutils.arch.describe import Describer, bracketed
from binutils.arch.numbering import bit_masks, numbered, set_bits, signed
from binutils.elf.constants import EF_MIPS_ABI2, EM_MIPS, EM_MIPS_RS3_LE, SHT_LOPROC
from binutils.text import display

_SECTION_TYPES = """
    LIBLIST MSYM CONFLICT GPTAB UCODE DEBUG REGINFO PACKAGE PACKSYM RELD 11:IFACE CONTENT OPTIONS
    16:SHDR FDESC EXTSYM DENSE PDESC LOCSYM AUXSYM OPTSYM LOCSTR LINE RFDESC DELTASYM DELTAINST
    DELTACLASS DWARF DELTADECL SYMBOL_LIB EVENTS TRANSLATE PIXIE XLATE XLATE_DEBUG WHIRL EH_REGION
    XLATE_OLD PDR_EXCEPTION ABIFLAGS XHASH
"""
_DYNAMIC_TAGS = """
    1:RLD_VERSION TIME_STAMP ICHECKSUM IVERSION FLAGS BASE_ADDRESS MSYM CONFLICT LIBLIST LOCAL_GOTNO
    CONFLICTNO 16:LIBLISTNO SYMTABNO UNREFEXTNO GOTSYM HIPAGENO 22:RLD_MAP DELTA_CLASS
    DELTA_CLASS_NO DELTA_INSTANCE DELTA_INSTANCE_NO DELTA_RELOC DELTA_RELOC_NO DELTA_SYM
    DELTA_SYM_NO 32:DELTA_CLASSSYM DELTA_CLASSSYM_NO CXX_FLAGS PIXIE_INIT SYMBOL_LIB
    LOCALPAGE_GOTIDX LOCAL_GOTIDX HIDDEN_GOTIDX PROTECTED_GOTIDX OPTIONS INTERFACE DYNSTR_ALIGN
    INTERFACE_SIZE RLD_TEXT_RESOLVE_ADDR PERF_SUFFIX COMPACT_SIZE GP_VALUE AUX_DYNAMIC PLTGOT
    52:RWPLT RLD_MAP_REL XHASH
"""
_DYNAMIC_FLAGS = """
    QUICKSTART NOTPOT NO_LIBRARY_REPLACEMENT NO_MOVE SGI_ONLY GUARANTEE_INIT DELTA_C_PLUS_PLUS
    GUARANTEE_START_INIT PIXIE DEFAULT_DELAY_LOAD REQUICKSTART REQUICKSTARTED CORD NO_UNRES_UNDEF
    RLD_ORDER_SAFE
"""
_FIRST_TAG_WITH_PREFIX = 0x7000002B  # From here on, objdump keeps the "DT_".
_SYMBOL_OTHERS = {
    0x04: "OPTIONAL",
    0x08: "MIPS PLT",
    0x20: "MIPS PIC",
    0x80: "MICROMIPS",
    0xA0: "MICROMIPS, MIPS PIC",
    0xF0: "MIPS16",
}

_32BIT_MODE = 0x100
_FLAGS = {
    0x1: "noreorder",
    0x2: "pic",
    0x4: "cpic",
    0x10: "ugen_reserved",
    EF_MIPS_ABI2: "abi2",
    0x80: "odk first",
    _32BIT_MODE: "32bitmode",
    0x400: "nan2008",
    0x200: "fp64",
}
_OBJDUMP_FLOAT_FLAGS = {0x400: "nan2008", 0x200: "old fp64"}
_OBJDUMP_CODE_FLAGS = bit_masks("noreorder PIC CPIC XGOT UCODE")
_ASES = {0x8000000: "mdmx", 0x4000000: "mips16", 0x2000000: "micromips"}
_ABIS = numbered("", "1:o32 o64 eabi32 eabi64")
_ISAS = numbered("mips", "1 2 3 4 5 32 64 32r2 64r2 32r6 64r6")
_CPUS = """
    1:3900 4010 4100 5:4650 7:4120 4111 10:sb1 octeon xlr octeon2 octeon3 17:5400 5900
    interaptiv-mr2 24:5500 9000 32:loongson-2e loongson-2f gs464 gs464e gs264e
"""


class Mips(Describer):
    section_types = numbered("MIPS_", _SECTION_TYPES, SHT_LOPROC)
    segment_types = numbered("", "REGINFO RTPROC OPTIONS ABIFLAGS", SHT_LOPROC)
    dynamic_tags = numbered("MIPS_", _DYNAMIC_TAGS, SHT_LOPROC)
    section_indexes = {0xFF03: "SCOM", 0xFF04: "SUND"}

    def flag_names(self) -> list[str]:
        flags = self.elf.header.e_flags
        names = set_bits(flags, _FLAGS)
        if cpu := flags >> 16 & 0xFF:
            names.append(numbered("", _CPUS, 0x80).get(cpu, "unknown CPU"))
        if abi := flags >> 12 & 0xF:
            names.append(_ABIS.get(abi, "unknown ABI"))
        return [*names, *set_bits(flags, _ASES), _isa(flags)]

    def dynamic_value(self, tag: int, value: int) -> str | None:
        name = self.dynamic_tags.get(tag, "")
        if name == "MIPS_FLAGS":
            return " ".join(set_bits(value, bit_masks(_DYNAMIC_FLAGS))) if value else "NONE"
        if name == "MIPS_TIME_STAMP":
            return f"Time Stamp: {time_stamp(value)}"
        if name == "MIPS_IVERSION" and self.elf.dynamic:
            strings = self.elf.dynamic.strings
            version = display(strings.get(value))
            return "Interface Version: " + (
                version if value < strings.size else f"<corrupt: {value:x}>"
            )
        if name.endswith("NO") or name in ("MIPS_RLD_VERSION", "MIPS_COMPACT_SIZE"):
            return str(signed(value, 64))
        return None

    def symbol_other(self, other: int) -> str | None:
        return _SYMBOL_OTHERS.get(other)

    def objdump_dynamic_tag(self, tag: int) -> str | None:
        name = self.dynamic_tags.get(tag)
        if name is None or name == "MIPS_RLD_MAP_REL":
            return name
        if tag >= _FIRST_TAG_WITH_PREFIX:
            return "DT_" + name
        return name.replace("PROTECTED_GOTIDX", "PROTECTED_GOT_IDX")

    def private_flags(self) -> str:
        flags = self.elf.header.e_flags
        names = [
            self._objdump_abi(flags),
            _isa(flags),
            *set_bits(flags, _ASES | _OBJDUMP_FLOAT_FLAGS),
            "32bitmode" if flags & _32BIT_MODE else "not 32bitmode",
            *set_bits(flags, _OBJDUMP_CODE_FLAGS),
        ]
        return f"private flags = {flags:x}:{bracketed(names)}\n"

    def _objdump_abi(self, flags: int) -> str:
        if abi := flags >> 12 & 0xF:
            return f"abi={_ABIS[abi].upper()}" if abi in _ABIS else "abi unknown"
        if flags & EF_MIPS_ABI2:
            return "abi=N32"
        return "abi=64" if self.elf.bits == 64 else "no abi set"


def _isa(flags: int) -> str:
    return _ISAS.get(flags >> 28, "unknown ISA")


def time_stamp(seconds: int) -> str:
    try:
        return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(signed(seconds, 64)))
    except (OverflowError, OSError, ValueError):
        return "<corrupt>"


DESCRIBERS = {EM_MIPS: Mips, EM_MIPS_RS3_LE: Mips}
