"""Compare the files that pyobjcopy and pystrip write with GNU's, byte for byte.

python -m tests.rewrite.compare [--only TEXT] [--explain] FILE...
"""

import argparse
import contextlib
import difflib
import os
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import gnu, ours

ELF_LINES = [
    "objcopy",
    "strip",
    "strip -g",
    "strip --strip-unneeded -R .comment",
    "strip -x",
    "strip -X",
    "strip -K main --keep-file-symbols",
    "objcopy --only-keep-debug",
    "objcopy --add-gnu-debuglink=blob --add-section .blob=blob",
    "objcopy --compress-debug-sections",
    "objcopy --decompress-debug-sections",
    "objcopy --prefix-symbols=p_ --weaken",
    "objcopy -w -L c* --globalize-symbol s* --redefine-sym main=first --add-symbol n=.text:4,weak",
    "objcopy --rename-section .data=.d --set-section-alignment .comment=8",
]
FLAT_LINES = [
    "objcopy -O binary",
    "objcopy -O binary -j .text -j .rodata --gap-fill 0xff",
    "objcopy -O binary -j .text -i 4 -b 1 --interleave-width 2",
    "objcopy -O ihex --change-addresses 0xff000",
    "objcopy -O ihex -R .data --set-start 0x1234",
    "objcopy -O srec",
    "objcopy -O srec --srec-len 21 --srec-forceS3 --change-section-lma .text+0x1000000",
    "objcopy -O verilog",
    "objcopy -O verilog --verilog-data-width 4 -j .text",
]


def output_of(run, line, path):
    """The bytes that a command line writes in the current folder, or None if it fails."""
    tool, *words = line.split()
    Path("blob").write_bytes(b"some bytes")
    Path("out").unlink(missing_ok=True)
    result = run(tool, *words, path, *(["-o"] if tool == "strip" else []), "out")
    return Path("out").read_bytes() if result.status == 0 else None


def explain(expected, actual):
    if expected is None or actual is None:
        return ["GNU fails" if expected is None else "ours fails"]
    listings = []
    for data in expected, actual:
        Path("out").write_bytes(data)
        text = gnu("readelf", "-hSlsgrW", "out").stdout or data
        listings.append(text.decode(errors="replace").splitlines())
    lines = [line for line in difflib.unified_diff(*listings, n=0) if line[0] != "@"][2:]
    telling = [line for line in lines if "Start of section" not in line]
    return [line for sign in "-+" for line in [x for x in telling if x[0] == sign][:2]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=os.path.abspath)
    parser.add_argument("--only", default="", help="only the command lines that end so")
    parser.add_argument("--explain", action="store_true", help="show the first differences")
    arguments = parser.parse_args()
    equal, total = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for line in [line for line in ELF_LINES + FLAT_LINES if line.endswith(arguments.only)]:
            for path in arguments.files:
                if line in FLAT_LINES and path.endswith(".a"):
                    continue
                expected, actual = output_of(gnu, line, path), output_of(ours, line, path)
                total[line] += 1
                equal[line] += expected == actual
                if expected != actual and arguments.explain:
                    print(f"{line}: {path}", *explain(expected, actual), sep="\n  ")
    for line in total:
        print(f"{equal[line]:5} of {total[line]:5}  {line}")


if __name__ == "__main__":
    main()
