"""How many of GNU's `objdump -dr` lines we print, on Debian's libraries for other machines.

    python -m tests.arch.listings libm.so.6 libresolv.a

Nothing is normalised. A line that only one of the two prints counts as wrong.
"""

import argparse
from pathlib import Path

from tests.sweep.compare import compare

# Where Debian's `*-cross` packages put each machine's libraries.
FOLDERS = {
    "AArch64": "aarch64-linux-gnu/lib",
    "ARM": "arm-linux-gnueabi/lib",
    "Thumb-2": "arm-linux-gnueabihf/lib",
    "MIPS o32": "mips-linux-gnu/lib",
    "MIPSel o32": "mipsel-linux-gnu/lib",
    "MIPS n32": "mips-linux-gnu/lib32",
    "MIPSel n32": "mipsel-linux-gnu/lib32",
    "MIPS n64": "mips64-linux-gnuabi64/lib",
    "MIPSel n64": "mips64el-linux-gnuabi64/lib",
    "PowerPC": "powerpc-linux-gnu/lib",
    "PowerPC 64": "powerpc64-linux-gnu/lib",
    "PowerPC 64le": "powerpc64le-linux-gnu/lib",
    "s390x": "s390x-linux-gnu/lib",
}


def files_of(machine, names, roots):
    """Each name once, from the first root that has it. A linker script is no library."""
    for name in names:
        paths = [root / FOLDERS[machine] / name for root in roots]
        path = next(filter(Path.is_file, paths), None)
        if path and path.read_bytes().startswith((b"\x7fELF", b"!<arch>")):
            yield path


def measure(paths):
    """GNU's lines, and how many of them differ."""
    outcomes = {path: compare(("objdump", "-dr"), path) for path in paths}
    for path, outcome in outcomes.items():
        if outcome.wrong_lines:
            print(f"{path}: {outcome.wrong_lines} lines, such as\n    {outcome.example}")
    return sum(it.lines for it in outcomes.values()), sum(
        it.wrong_lines for it in outcomes.values()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+", help="names of libraries, archives or programs")
    parser.add_argument("--root", type=Path, action="append", help="a folder laid out like /usr")
    parser.add_argument("--machine", choices=FOLDERS, action="append")
    options = parser.parse_args()
    rows = ["| Machine | Files | Lines | Different | Equal |", "| --- | --- | --- | --- | --- |"]
    for machine in options.machine or FOLDERS:
        paths = list(files_of(machine, options.names, [*(options.root or []), Path("/usr")]))
        lines, wrong = measure(paths)
        share = 1 - wrong / max(1, lines)
        rows.append(f"| {machine} | {len(paths)} | {lines:,} | {wrong:,} | {share:.3%} |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
