"""Our functions call GCC's, and GCC's call ours, with generated signatures.

python -m tests.compiler.cross_calls [--target NAME] [--count SIGNATURES] [--seed N] [-O LEVEL]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.compiler import signatures
from tests.compiler.support import I386, X86_64, build, gcc, run, rv32

SIGNATURES_A_FILE = 50
MACHINES = {
    machine.name: machine
    for machine in [
        X86_64,
        I386,
        rv32("rv32i"),
        rv32("rv32g"),
        rv32("rv32imafc", "ilp32f"),
        rv32("rv32g", "ilp32f"),
        rv32("rv32gc", "ilp32d"),
    ]
}
MAIN = r"""
int printf(const char *, ...);
void pycc_all(void), gcc_all(void);
void report(const char *receiver, int signature, int argument) {
    printf("%s received %s %d of signature %d wrongly\n",
           receiver, argument < 0 ? "result" : "argument", argument, signature);
}
int main(void) { pycc_all(); gcc_all(); printf("done\n"); }
"""


def naming(own, other):
    return [f"-DOWN(n)={own}_##n", f"-DOTHER(n)={other}_##n", f'-DNAME="{own}"', "-w"]


def faults(machine, folder, seed, count=SIGNATURES_A_FILE, level=None):
    """A line for each value that arrives wrongly."""
    source, main, theirs = folder / "calls.c", folder / "main.c", folder / "gcc.o"
    source.write_text(signatures.generate(seed, count, machine is X86_64))
    main.write_text(MAIN)
    # Optimised code counts on all that the ABI promises.
    gcc(machine, "-O1", *naming("gcc", "pycc"), "-c", source, "-o", theirs)
    program = folder / "calls"
    flags = ["--libc=bundled", *naming("pycc", "gcc"), *([f"-O{level}"] if level else [])]
    build(machine, *flags, source, main, theirs, "-o", program)
    result = run(machine, program)
    lines = result.stdout.decode().splitlines()
    return lines[:-1] if lines[-1:] == ["done"] else [*lines, f"exit status {result.status}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=MACHINES, action="append")
    parser.add_argument("--count", type=int, default=500, help="signatures for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-O", dest="level", help="pycc's level of optimisation")
    parser.add_argument("--keep", type=Path, help="a folder for the last files made")
    options = parser.parse_args()
    total = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.target or MACHINES:
            found = []
            for seed, start in enumerate(range(0, options.count, SIGNATURES_A_FILE), options.seed):
                count = min(SIGNATURES_A_FILE, options.count - start)
                folder = options.keep or Path(scratch)
                lines = faults(MACHINES[name], folder, seed, count, options.level)
                found += [f"{name}: seed {seed}: {line}" for line in lines]
            print(*found, f"{name}: {options.count} signatures, {len(found)} faults", sep="\n")
            total += len(found)
    return bool(total)


if __name__ == "__main__":
    sys.exit(main())
