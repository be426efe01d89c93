"""How far the bundled mathematical functions are from glibc's, in units of the last place.

python -m tests.compiler.runtime.accuracy [ROUNDS]
"""

import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.compiler.runtime.support import bundled_output, glibc_output
from tests.compiler.support import X86_64

NOT_A_NUMBER = 2**64 - 1


def real(bits):
    return float("nan") if bits == NOT_A_NUMBER else struct.unpack("<d", struct.pack("<Q", bits))[0]


def records(output):
    """(name, x, y, result, errno) for each line of programs/functions.c."""
    for line in output.decode().splitlines():
        name, *numbers, error = line.split()
        yield name, *(real(int(number, 16)) for number in numbers), int(error)


def ulps(name, first, second):
    """Signs count, even of zeros."""
    if first != first or second != second:
        return 0 if first != first and second != second else float("inf")
    is_float = name.endswith("f") and name != "erf"
    bits = [int.from_bytes(struct.pack(">f" if is_float else ">d", x)) for x in (first, second)]
    return abs(bits[0] - bits[1])


def compare(machine, folder, rounds):
    """The worst distance for each function, and the calls whose errno differs."""
    worst, errors = Counter(), []
    ours = records(bundled_output(machine, folder, "functions", rounds))
    for mine, theirs in zip(ours, records(glibc_output(folder, "functions", rounds)), strict=True):
        name = mine[0]
        worst[name] = max(worst[name], ulps(name, mine[3], theirs[3]))
        # Whether a result that is tiny but not zero sets ERANGE is the library's choice.
        if mine[4] != theirs[4] and not 0 < abs(theirs[3]) < 1.2e-38:
            errors.append((mine, theirs[4]))
    return worst, errors


def main():
    with tempfile.TemporaryDirectory() as folder:
        worst, errors = compare(X86_64, Path(folder), sys.argv[1] if sys.argv[1:] else 20000)
    for distance in sorted(set(worst.values())):
        print(f"{distance} ulp:", *(name for name in worst if worst[name] == distance))
    print(f"errno differs in {len(errors)} calls", *errors[:20], sep="\n")


if __name__ == "__main__":
    main()
