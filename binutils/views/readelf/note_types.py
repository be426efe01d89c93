"""What readelf calls each type of note. The meaning of a type depends on the note's owner."""

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.notes import Note

FDO_PACKAGING = 0xCAFE1A7E
FDO_DLOPEN = 0x407C0C0A
BUILD_ATTRIBUTE_OPEN = 0x100
BUILD_ATTRIBUTE_FUNCTION = 0x101

_GENERAL = {
    1: "NT_VERSION (version)",
    2: "NT_ARCH (architecture)",
    4: "GO BUILDID",
    BUILD_ATTRIBUTE_OPEN: "OPEN",
    BUILD_ATTRIBUTE_FUNCTION: "func",
    FDO_PACKAGING: "FDO_PACKAGING_METADATA",
    FDO_DLOPEN: "FDO_DLOPEN_METADATA",
}
_CORE = {
    0x1: "NT_PRSTATUS (prstatus structure)",
    0x2: "NT_FPREGSET (floating point registers)",
    0x3: "NT_PRPSINFO (prpsinfo structure)",
    0x4: "NT_TASKSTRUCT (task structure)",
    0x6: "NT_AUXV (auxiliary vector)",
    0xA: "NT_PSTATUS (pstatus structure)",
    0xC: "NT_FPREGS (floating point registers)",
    0xD: "NT_PSINFO (psinfo structure)",
    0x10: "NT_LWPSTATUS (lwpstatus_t structure)",
    0x11: "NT_LWPSINFO (lwpsinfo_t structure)",
    0x12: "NT_WIN32PSTATUS (win32_pstatus structure)",
    0x100: "NT_PPC_VMX (ppc Altivec registers)",
    0x102: "NT_PPC_VSX (ppc VSX registers)",
    0x103: "NT_PPC_TAR (ppc TAR register)",
    0x104: "NT_PPC_PPR (ppc PPR register)",
    0x105: "NT_PPC_DSCR (ppc DSCR register)",
    0x106: "NT_PPC_EBB (ppc EBB registers)",
    0x107: "NT_PPC_PMU (ppc PMU registers)",
    0x108: "NT_PPC_TM_CGPR (ppc checkpointed GPR registers)",
    0x109: "NT_PPC_TM_CFPR (ppc checkpointed floating point registers)",
    0x10A: "NT_PPC_TM_CVMX (ppc checkpointed Altivec registers)",
    0x10B: "NT_PPC_TM_CVSX (ppc checkpointed VSX registers)",
    0x10C: "NT_PPC_TM_SPR (ppc TM special purpose registers)",
    0x10D: "NT_PPC_TM_CTAR (ppc checkpointed TAR register)",
    0x10E: "NT_PPC_TM_CPPR (ppc checkpointed PPR register)",
    0x10F: "NT_PPC_TM_CDSCR (ppc checkpointed DSCR register)",
    0x110: "NT_PPC_PKEY (ppc memory protection key registers)",
    0x200: "NT_386_TLS (x86 TLS information)",
    0x201: "NT_386_IOPERM (x86 I/O permissions)",
    0x202: "NT_X86_XSTATE (x86 XSAVE extended state)",
    0x203: "NT_X86_CET (x86 CET state)",
    0x204: "NT_X86_SHSTK (x86 shadow stack state)",
    0x205: "NT_X86_XSAVE_LAYOUT (x86 XSAVE layout)",
    0x300: "NT_S390_HIGH_GPRS (s390 upper register halves)",
    0x301: "NT_S390_TIMER (s390 timer register)",
    0x302: "NT_S390_TODCMP (s390 TOD comparator register)",
    0x303: "NT_S390_TODPREG (s390 TOD programmable register)",
    0x304: "NT_S390_CTRS (s390 control registers)",
    0x305: "NT_S390_PREFIX (s390 prefix register)",
    0x306: "NT_S390_LAST_BREAK (s390 last breaking event address)",
    0x307: "NT_S390_SYSTEM_CALL (s390 system call restart data)",
    0x308: "NT_S390_TDB (s390 transaction diagnostic block)",
    0x309: "NT_S390_VXRS_LOW (s390 vector registers 0-15 upper half)",
    0x30A: "NT_S390_VXRS_HIGH (s390 vector registers 16-31)",
    0x30B: "NT_S390_GS_CB (s390 guarded-storage registers)",
    0x30C: "NT_S390_GS_BC (s390 guarded-storage broadcast control)",
    0x400: "NT_ARM_VFP (arm VFP registers)",
    0x401: "NT_ARM_TLS (AArch TLS registers)",
    0x402: "NT_ARM_HW_BREAK (AArch hardware breakpoint registers)",
    0x403: "NT_ARM_HW_WATCH (AArch hardware watchpoint registers)",
    0x404: "NT_ARM_SYSTEM_CALL (AArch system call number)",
    0x405: "NT_ARM_SVE (AArch SVE registers)",
    0x406: "NT_ARM_PAC_MASK (AArch pointer authentication code masks)",
    0x407: "NT_ARM_PACA_KEYS (ARM pointer authentication address keys)",
    0x408: "NT_ARM_PACG_KEYS (ARM pointer authentication generic keys)",
    0x409: "NT_ARM_TAGGED_ADDR_CTRL (AArch tagged address control)",
    0x40A: "NT_ARM_PAC_ENABLED_KEYS (AArch64 pointer authentication enabled keys)",
    0x40B: "NT_ARM_SSVE (AArch64 streaming SVE registers)",
    0x40C: "NT_ARM_ZA (AArch64 SME ZA register)",
    0x40D: "NT_ARM_ZT (AArch64 SME2 ZT registers)",
    0x40E: "NT_ARM_FPMR (AArch64 floating point mode register)",
    0x600: "NT_ARC_V2 (ARC HS accumulator/extra registers)",
    0x800: "NT_MIPS_DSP (MIPS DSP registers)",
    0x801: "NT_MIPS_FP_MODE (MIPS floating point mode)",
    0x802: "NT_MIPS_MSA (MIPS SIMD registers)",
    0x900: "NT_RISCV_CSR (RISC-V control and status registers)",
    0x901: "NT_RISCV_VECTOR (RISC-V vector registers)",
    c.NT_FILE: "NT_FILE (mapped files)",
    0x46E62B7F: "NT_PRXFPREG (user_xfpregs structure)",
    0x53494749: "NT_SIGINFO (siginfo_t data)",
    0xFF000000: "NT_GDB_TDESC (GDB XML target description)",
}
_FREEBSD = {
    0x7: "NT_THRMISC (thrmisc structure)",
    0x8: "NT_PROCSTAT_PROC (proc data)",
    0x9: "NT_PROCSTAT_FILES (files data)",
    0xA: "NT_PROCSTAT_VMMAP (vmmap data)",
    0xB: "NT_PROCSTAT_GROUPS (groups data)",
    0xC: "NT_PROCSTAT_UMASK (umask data)",
    0xD: "NT_PROCSTAT_RLIMIT (rlimit data)",
    0xE: "NT_PROCSTAT_OSREL (osreldate data)",
    0xF: "NT_PROCSTAT_PSSTRINGS (ps_strings data)",
    0x10: "NT_PROCSTAT_AUXV (auxv data)",
    0x11: "NT_PTLWPINFO (ptrace_lwpinfo structure)",
    0x200: "NT_X86_SEGBASES (x86 segment base registers)",
}
_OPENBSD = {
    0xA: "OpenBSD procinfo structure",
    0xB: "OpenBSD ELF auxiliary vector data",
    0x14: "OpenBSD regular registers",
    0x15: "OpenBSD floating point registers",
    0x17: "OpenBSD window cookie",
}
_NETBSD_CORE = {
    0x1: "NetBSD procinfo structure",
    0x2: "NetBSD ELF auxiliary vector data",
    0x18: "PT_LWPSTATUS (ptrace_lwpstatus structure)",
}
_GNU = {
    1: "NT_GNU_ABI_TAG (ABI version tag)",
    2: "NT_GNU_HWCAP (DSO-supplied software HWCAP info)",
    3: "NT_GNU_BUILD_ID (unique build ID bitstring)",
    4: "NT_GNU_GOLD_VERSION (gold version)",
    5: "NT_GNU_PROPERTY_TYPE_0",
    BUILD_ATTRIBUTE_OPEN: "NT_GNU_BUILD_ATTRIBUTE_OPEN",
    BUILD_ATTRIBUTE_FUNCTION: "NT_GNU_BUILD_ATTRIBUTE_FUNC",
}

# By the start of the owner's name. The first kind has no other types; the second adds to the rest.
_COMPLETE = {
    "GNU": _GNU,
    "stapsdt": {3: "NT_STAPSDT (SystemTap probe descriptors)"},
    "AMDGPU": {32: "NT_AMDGPU_METADATA (code object metadata)"},
    "NetBSD-CORE": _NETBSD_CORE,
    "NetBSD": {1: "IDENT", 5: "MARCH"},
    "PaX": {3: "PaX"},
}
_ADDITIONAL = {"FreeBSD": _FREEBSD, "OpenBSD": _OPENBSD}

# NetBSD numbers a core's register notes by its `ptrace` requests, which differ by machine.
_NETBSD_FIRST_REQUEST = 32
_REGISTERS, _FLOAT_REGISTERS = "PT_GETREGS (reg structure)", "PT_GETFPREGS (fpreg structure)"
_ALPHA_AND_SPARC = (2, 18, 41, 43, c.EM_ALPHA)
_EM_SH = 42


def type_name(elf: ElfFile, note: Note) -> str | None:
    owner = note.owner
    if owner.startswith("SPU/"):
        return owner[4:]
    if owner.startswith("NetBSD-CORE") and note.type >= _NETBSD_FIRST_REQUEST:
        return _netbsd_request(elf.machine, note.type - _NETBSD_FIRST_REQUEST)
    for prefix, types in _COMPLETE.items():
        if owner.startswith(prefix):
            return types.get(note.type)
    for prefix, types in _ADDITIONAL.items():
        if owner.startswith(prefix) and note.type in types:
            return types[note.type]
    return (_CORE if elf.header.e_type == c.ET_CORE else _GENERAL).get(note.type)


def _netbsd_request(machine: int, request: int) -> str:
    if machine == _EM_SH:
        known = {1: "PT___GETREGS40 (old reg structure)", 3: _REGISTERS, 5: _FLOAT_REGISTERS}
    else:
        first = 0 if machine in _ALPHA_AND_SPARC else 1
        known = {first: _REGISTERS, first + 2: _FLOAT_REGISTERS}
    return known.get(request) or f"PT_FIRSTMACH+{request}"
