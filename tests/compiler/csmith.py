"""Each program from csmith must print the checksum that it does when GCC compiles it.

python -m tests.compiler.csmith [--target NAME] [--count N] [--seed N] [-- FLAGS FOR PYCC]
"""

import argparse
import sys
import tempfile
from itertools import islice
from pathlib import Path

from tests.compiler.csmith_corpus import HEADERS, programs
from tests.compiler.support import FORCED_LEVEL, I386, RV32, X86_64, pycc, run, rv32

# The RV32 programs take turns among these.
MACHINES = {
    "x86_64": [X86_64],
    "i386": [I386],
    "rv32": [RV32, rv32("rv32i"), rv32("rv32imac"), rv32("rv32gc", "ilp32d")],
}


def fault(target, source, answers, folder, flags=()):
    """What went wrong, or ""."""
    machines = MACHINES[target]
    machine, program = machines[int(source.stem) % len(machines)], folder / "program"
    built = pycc(*machine.flags, *FORCED_LEVEL, "-w", "-I", HEADERS, *flags, source, "-o", program)
    if built.status:
        return f"{machine}: {source}: {built.stderr}"
    result = run(machine, program)
    if (result.status, result.stdout.decode(errors="replace")) != (0, answers[target]):
        return (
            f"{machine}: {source}: status {result.status}, {result.stdout}, not {answers[target]}"
        )
    return ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=MACHINES, action="append")
    parser.add_argument("--count", type=int, default=500, help="programs for each target")
    parser.add_argument("--seed", type=int, default=1, help="the first one")
    default = Path(tempfile.gettempdir(), "pybinutils-csmith")
    parser.add_argument("--cache", type=Path, default=default, help="for programs and checksums")
    parser.add_argument("flags", nargs="*")
    options = parser.parse_args()
    failures = dict.fromkeys(options.target or MACHINES, 0)
    with tempfile.TemporaryDirectory() as scratch:
        for source, answers in islice(programs(options.cache, options.seed), options.count):
            for target in failures:
                if message := fault(target, source, answers, Path(scratch), options.flags):
                    print(message.rstrip(), flush=True)
                    failures[target] += 1
    for target, count in failures.items():
        print(f"{target}: {options.count - count} of {options.count} give GCC's checksum")
    return any(failures.values())


if __name__ == "__main__":
    sys.exit(main())
