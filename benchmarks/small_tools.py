"""Time pysize, pystrings, pystrip and pyobjcopy beside GNU's, and print a Markdown table.

pip install . && python -P benchmarks/small_tools.py
"""

import random
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
from benchmarks.timing import fastest

SCRIPTS = Path(sys.executable).parent
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
LLVM = LIBRARIES / "libLLVM-14.so.1"
SIZE = 100_000_000


def rows(folder):
    source = Path("/usr/share/duktape/duktape.c").read_bytes()
    chance = random.Random(0)
    with open(folder / "text", "wb") as text, open(folder / "random", "wb") as noise:
        while text.tell() < SIZE:
            text.write(source)
            noise.write(chance.randbytes(len(source)))
    for line in "strings", "strings -tx":
        yield from ((line, [path]) for path in (LLVM, folder / "random", folder / "text"))
    yield "strings -el", [LLVM]
    yield "size", [LIBRARIES / "libc.a"]
    yield "strip", [LLVM, "-o", folder / "copy"]
    yield "strip -g", [LIBRARIES / "libc.a", "-o", folder / "copy"]
    yield "objcopy -O binary", [LLVM, folder / "copy"]
    yield "objcopy -O ihex", [LIBRARIES / "libc.so.6", folder / "copy"]


def main():
    print("| Work | Input | Ours | GNU | Speed | Memory |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as name:
        output = Path(name) / "output"
        for line, files in rows(Path(name)):
            tool, *words = line.split()
            ours = fastest([SCRIPTS / f"py{tool}", *words, *files], output, 3)
            gnu = fastest([tool, *words, *files], output, 3)
            print(
                f"| `{line}` | {files[0].name} | {ours.wall:.2f} s | {gnu.wall:.2f} s "
                f"| {gnu.wall / ours.wall:.2f}x | {ours.peak_mb:.0f} MB |"
            )


if __name__ == "__main__":
    main()
