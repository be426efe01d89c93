"""The command lines that are compared with GNU's."""

from binutils.arch.machines import family_of

READELF = """
-a; -aW; -h; -l; -lW; -S; -SW; -t; -tW; -g; -e; -s; -sW; --dyn-syms; --dyn-syms -W; -r; -rW; -d;
-n; -nW; -V; -A; -I; -u; -c; -Ds; -DrW; -x .rodata; -x 1 -x .data; -p .comment -p .dynstr;
-z -x .debug_str; -zp .debug_str; -sCW; -rC; -wiaRosOArmptk; -Wwi; -wlf; -wLF; -WwL
"""
NM = """
-B; -a; -g; -u; --defined-only; -n; -p; -r; -nr; --size-sort; -S; -S --size-sort -r; -A; -s; -C; -P;
-PA -t d; -f sysv; -j; -t o; -W; --special-syms; -D; -DC; -Dn; -DS --defined-only; -Du; -D -f sysv;
-D --without-symbol-versions; -l
"""
OBJDUMP = """
-a; -f; -p; -h; -hw; -x; -xw; -t; -tC; -T; -TC; -r; -rC; -R; -s; -s -j .rodata -j .data;
-s --start-address=0x21 --stop-address=0x5f3; -hts --adjust-vma=0x8000; -WiaRorN
"""
DISASSEMBLY = """
-d; -dr; -drwC; -dz -j .init -j .plt; -D; -dr --no-show-raw-insn; -dr --no-addresses;
--disassemble=main; -dr --disassemble=classify; -d --start-address=0x10 --stop-address=0x2000;
-d --adjust-vma=0x10000 -j .text; -dl --inlines; -d --visualize-jumps=color -j .init -j .plt;
--disassemble=classify --visualize-jumps
"""
SIZE = "-t; -A; -Gx; -o --common"
STRINGS = "-a; -d -tx; -n 8 -f -w; -el -o; -eS"
BY_FAMILY = {
    "x86": DISASSEMBLY + "; -dr -M intel",
    "riscv": DISASSEMBLY + "; -dr -M no-aliases,numeric",
}


def _split(tool, flags):
    return [(tool, *case.split()) for case in flags.split(";")]


def small_tool_cases():
    return _split("size", SIZE) + _split("strings", STRINGS)


def cases_for(machine):
    """Listings of the machines that capstone decodes are not GNU's, and are measured apart."""
    cases = _split("readelf", READELF) + _split("nm", NM) + _split("objdump", OBJDUMP)
    listings = BY_FAMILY.get(family_of(machine))
    return cases + (_split("objdump", listings) if listings else [])
