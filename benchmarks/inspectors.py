"""Time pyreadelf, pynm, pyobjdump and the API beside their peers, and print a Markdown table.

pip install . pyelftools && python -P benchmarks/inspectors.py
"""

import argparse
import random
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
from benchmarks.timing import fastest

SCRIPTS = Path(sys.executable).parent
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
LLVM = LIBRARIES / "libLLVM-14.so.1"
CLANG = Path("/usr/lib/llvm-14/lib/libclang-cpp.so.14")
LIBC = LIBRARIES / "libc.so.6"
ASAN = LIBRARIES / "libasan.so.8"
ARCHIVE = LIBRARIES / "libc.a"
PEERS = {
    "GNU": lambda tool: [tool],
    "LLVM": lambda tool: [f"llvm-{tool}"],
    "elfutils": lambda tool: [f"eu-{tool}"],
    "pyelftools": lambda tool: [sys.executable, SCRIPTS / "readelf.py"],
}
CODE = range(0x30000, 0x170000)  # Within libc's.
LONG_FLAGS = {"-wi": "--debug-dump=info", "-wL": "--debug-dump=decodedline"}  # For pyelftools.
# Our command line, the input and the peers. Peers have no JSON, and print their text instead.
ROWS = [
    ("objdump -d", LIBRARIES / "libz3.so.4", ["GNU", "LLVM"]),
    ("objdump -d", CLANG, ["GNU", "LLVM"]),
    ("objdump -d", LLVM, ["GNU"]),
    ("objdump -d", Path("/usr/riscv64-linux-gnu/lib/libc.so.6"), ["LLVM", "GNU"]),
    ("objdump -d", LIBC, ["GNU", "LLVM"]),
    ("objdump -d", Path("/usr/i686-linux-gnu/lib/libc.so.6"), ["GNU"]),
    ("objdump -d", ARCHIVE, ["GNU", "LLVM"]),
    ("objdump -d", Path("/usr/aarch64-linux-gnu/lib/libc.so.6"), ["GNU"]),
    ("objdump -d", Path("/bin/ls"), ["GNU"]),
    ("objdump -d --json", LIBC, ["GNU"]),
    ("readelf -aW", LLVM, ["GNU", "elfutils"]),
    ("readelf -rs", LLVM, ["pyelftools", "GNU"]),
    ("readelf -aW --json", LLVM, ["GNU"]),
    ("readelf -wi", LIBC, ["GNU"]),  # Its debug file is in libc6-dbg.
    ("readelf -wi", ASAN, ["GNU", "pyelftools"]),
    ("readelf -wo", ASAN, ["GNU"]),
    ("readelf -wL", LIBC, ["GNU"]),
    ("readelf -wL", ASAN, ["GNU", "pyelftools"]),
    ("readelf -wF", LIBC, ["GNU"]),
    ("objdump -dl", ASAN, ["GNU"]),
    ("objdump -d --visualize-jumps", ASAN, ["GNU"]),
    ("nm -l", ASAN, ["GNU"]),
    ("readelf -h", Path("/bin/ls"), ["pyelftools", "GNU"]),
    ("readelf -h", LLVM, ["pyelftools"]),
    ("nm -D", LLVM, ["GNU"]),
    ("nm -DC", LLVM, ["GNU"]),
    ("nm -D --json", LLVM, ["GNU"]),
    ("nm", ARCHIVE, ["GNU"]),
]
# The same work through each library: ours, then pyelftools'.
API_ROWS = {
    "API: symbols and relocations": (
        "import binutils, sys\n"
        "elf = binutils.open_elf(sys.argv[1])\n"
        "print(len([s.name for s in elf.dynamic_symbols]), len(elf.dynamic_relocations))",
        "from elftools.elf.elffile import ELFFile; import sys\n"
        "elf = ELFFile(open(sys.argv[1], 'rb'))\n"
        "names = [s.name for s in elf.get_section_by_name('.dynsym').iter_symbols()]\n"
        "tables = elf.iter_sections('SHT_RELA')\n"
        "print(len(names), len([r for t in tables for r in t.iter_relocations()]))",
        LLVM,
        "pyelftools",
    ),
    "API: instructions with operands": (
        "import binutils, sys\n"
        "elf = binutils.open_elf(sys.argv[1])\n"
        "print(sum(len(i.operands) for i in binutils.disassemble(elf, elf.section('.text'))))",
        "from elftools.elf.elffile import ELFFile; import capstone as c, sys\n"
        "code = ELFFile(open(sys.argv[1], 'rb')).get_section_by_name('.text').data()\n"
        "cs = c.Cs(c.CS_ARCH_X86, c.CS_MODE_64); cs.detail = cs.skipdata = True\n"
        "print(sum(len(i.operands) for i in cs.disasm(code, 0) if i.id))",
        LIBC,
        "capstone",
    ),
}


def comparisons():
    for line, path, peers in ROWS:
        tool, *flags = line.split()
        text_flags = [flag for flag in flags if flag != "--json"]
        text_flags = [LONG_FLAGS.get(flag, flag) for flag in text_flags]
        theirs = {peer: [*PEERS[peer](tool), *text_flags, path] for peer in peers}
        yield f"`py{line}`", path, [SCRIPTS / f"py{tool}", *flags, path], theirs
    for count in 1, 10_000:
        addresses = random.Random(1).sample(CODE, count)
        words = ["-fie", LIBC, *map(hex, addresses)]
        work, theirs = f"`pyaddr2line -fi`, {count:,} addresses", {"GNU": ["addr2line", *words]}
        yield work, LIBC, [SCRIPTS / "pyaddr2line", *words], theirs
    for work, (ours, theirs, path, peer) in API_ROWS.items():
        python = [sys.executable, "-P", "-c"]
        yield work, path, [*python, ours, path], {peer: [*python, theirs, path]}


def describe(path):
    machine = path.parts[2].partition("-")[0] + " " if "-linux-" in path.parts[2] else ""
    return f"{machine}{path.name} ({path.stat().st_size / 1e6:.1f} MB)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the rows")
    parser.add_argument("--runs", type=int, default=7, help="the fastest is reported")
    arguments = parser.parse_args()
    print("| Work | Input | Seconds | Peak MB | Speed against peers (their peak MB) |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        for work, path, command, peers in comparisons():
            if not re.search(arguments.only, f"{work} {path}"):
                continue
            ours = fastest(command, output, arguments.runs)
            costs = {peer: fastest(words, output, arguments.runs) for peer, words in peers.items()}
            ratios = ", ".join(
                f"{cost.wall / ours.wall:.2f}x {peer} ({cost.peak_mb:.0f})"
                for peer, cost in costs.items()
            )
            row = (work, describe(path), f"{ours.wall:.3f}", f"{ours.peak_mb:.0f}", ratios)
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
