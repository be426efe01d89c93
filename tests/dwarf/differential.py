"""Compare the readers of DWARF with GNU: `python -m tests.dwarf.differential --help`."""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import binutils
from binutils.arch.machines import family_of
from binutils.elf.constants import SHF_ALLOC, SHF_EXECINSTR
from tests.dwarf.variants import MACHINES, build, choose
from tests.support import gnu, ours
from tests.sweep.corpus import machine_of

_VIEWS = [*(f"readelf -w{letter}" for letter in "ialLfFrRosOAmptk"), "readelf -Ww", "objdump -W"]
_LISTINGS = ["objdump -dl", "objdump -S", "objdump -drlC --inlines"]
_ADDRESSES = 150
# An instruction. Those that capstone spells are measured apart.
_INSTRUCTION = re.compile(rb"(?m)^( *[0-9a-f]+:\t).*$")


def _addresses(path, chance):
    """Mostly in code. There are none for an archive, which addr2line refuses."""
    if path.read_bytes()[:4] != b"\x7fELF":
        return []
    sections = [it for it in binutils.open_elf(path).sections if it.flags & SHF_ALLOC and it.size]
    weights = [it.size if it.flags & SHF_EXECINSTR else it.size / 20 for it in sections]
    chosen = chance.choices(sections, weights, k=_ADDRESSES)
    return [f"{it.address + chance.randrange(it.size):x}" for it in chosen]


def cases(path):
    """Each is its row in the report and its words."""
    chance = random.Random(path.parent.name)
    for case in *_VIEWS, *_LISTINGS, "nm -l":
        yield case, case.split()
    if addresses := _addresses(path, chance):
        for _ in range(4):
            flags = [f"-{letter}" for letter in "afipsC" if chance.random() < 0.6]
            yield "addr2line", ["addr2line", *flags, *addresses, "-e"]


def outputs(row, words, path):
    """GNU's standard output and ours."""
    pair = gnu(*words, path).stdout, ours(*words, path).stdout
    if row in _LISTINGS and family_of(machine_of(path)) not in ("x86", "riscv"):
        return tuple(_INSTRUCTION.sub(rb"\1", text) for text in pair)
    return pair


def _example(theirs, mine):
    pairs = zip([*theirs.split(b"\n"), None], [*mine.split(b"\n"), None], strict=False)
    return "\n".join(f"    {line!r:.170}" for line in next(p for p in pairs if p[0] != p[1]))


def compare(paths, only):
    """Counts by row. Prints the first line that differs in each run: GNU's, then ours."""
    rows = defaultdict(Counter)
    for path in paths:
        for row, words in cases(path):
            if not re.search(only, row):
                continue
            theirs, mine = outputs(row, words, path)
            if theirs or mine:
                rows[row].update(runs=1, equal=theirs == mine)
            if theirs != mine:
                print(f"{' '.join(words)[:30]} {path}\n{_example(theirs, mine)}", flush=True)
    return rows


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.dwarf.differential", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files to use instead of programs")
    parser.add_argument("--programs", type=int, default=200, help=f"for {', '.join(MACHINES)}")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--only", default="", help="a regular expression for the command lines")
    parser.add_argument("--keep", type=Path, help="a folder in which the programs stay")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(arguments.seed, arguments.seed + arguments.programs)
        built = (build(choose(seed), arguments.keep or Path(folder)) for seed in seeds)
        rows = compare(arguments.paths or built, arguments.only)
    rows["all"] = sum(rows.values(), Counter())
    for name, row in rows.items():
        print(f"{name:32}{row['equal']:6} of {row['runs']:6} equal")


if __name__ == "__main__":
    main()
