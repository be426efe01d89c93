"""Time pycc beside GCC, Clang, tcc and ppci, and print Markdown tables.

pip install . ppci && python -P benchmarks/compile_time.py
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
from benchmarks.timing import fastest, measure

SCRIPTS = Path(sys.executable).parent
COMPILERS = {
    "pycc": [SCRIPTS / "pycc"],
    "gcc -O0": ["gcc", "-O0"],
    "clang -O0": ["clang", "-O0"],
    "tcc": ["tcc"],
}
PPCI = [SCRIPTS / "ppci-cc", "-m", "x86_64"]
REAL = ["/usr/share/duktape/duktape.c", "/usr/share/doc/zlib1g-dev/examples/gun.c"]
HELLO = '#include <stdio.h>\nint main(void) { printf("hello\\n"); return 0; }\n'

# ppci cannot read glibc's headers, so it is timed on code that needs none.
FUNCTION = """
struct node@ { struct node@ *next; int key; unsigned char bytes[16]; };
int search@(struct node@ *node, int key) {
    int sum = 0, i;
    for (; node; node = node->next) {
        if (node->key == key && sum < @) return sum;
        for (i = 0; i < 16; i++) sum = sum * 31 + (node->bytes[i] ^ key >> 3);
        switch (sum & 3) { case 0: key++; break; case 1: key -= @; break; default: sum = -sum; }
    }
    return -1;
}
"""


def repeated(pattern, count):
    return "".join(pattern.replace("@", str(number)) for number in range(count))


# Each has a size, and what comes before, that many times, and after.
GROWING = {
    "`else if` chain": (10_000, "int f(int n) {", "if (n == @) return @; else\n", "return 0; }"),
    "Cases of a switch": (10_000, "int f(int n) { switch (n) {", "case @: n += @; break;\n", "} }"),
    "Operator chain": (10_000, "int f(int n) { return n", " + n * @\n", "; }"),
    "Lines of a function": (20_000, "int f(int *v, int n) {", "n += v[@] ^ n;\n", "return n; }"),
    "Bytes of an initialiser": (1_000_000, "char data[] = {", "0x5a,\n", "};"),
}


class Bench:
    def __init__(self, folder, runs):
        self.folder = Path(folder)
        self.runs = runs

    def source(self, text):
        path = self.folder / "source.c"
        path.write_text(text)
        return path

    def seconds(self, command, *words):
        """Of CPU time, children's included; None without the compiler."""
        if not shutil.which(command[0]):
            return None
        words = [*command, *words, "-o", self.folder / "output"]
        return fastest(words, self.folder / "log", self.runs).cpu

    def compare(self, title, *words, with_ppci=False):
        times = [self.seconds(command, "-w", *words) for command in COMPILERS.values()]
        times.append(self.seconds(PPCI, *words) if with_ppci else None)
        row(title, *("" if time is None else f"{time:.2f}" for time in times))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def speed(bench):
    hello = bench.source(HELLO)
    # The first link builds the arithmetic helpers.
    measure([*COMPILERS["pycc"], hello, "-o", bench.folder / "output"], bench.folder / "log")
    heading("CPU seconds", *COMPILERS, "ppci")
    bench.compare("Hello world, compiled and linked", hello)
    for path in filter(Path.exists, map(Path, REAL)):
        bench.compare(f"{path.name}, `-E`", "-E", path)
        bench.compare(f"{path.name}, `-c`", "-c", path)
    plain = bench.source(repeated(FUNCTION, 500))
    bench.compare("500 functions without headers, `-c`", "-c", plain, with_ppci=True)


def linearity(bench):
    heading("pycc -c", "Size", "CPU seconds", "At twice the size", "gcc -O0")
    for title, (size, before, pattern, after) in GROWING.items():
        times = []
        for name, count in [("pycc", size), ("pycc", 2 * size), ("gcc -O0", size)]:
            path = bench.source(before + repeated(pattern, count) + after)
            times.append(bench.seconds(COMPILERS[name], "-w", "-c", path))
        row(title, f"{size:,}", *("" if time is None else f"{time:.2f}" for time in times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["speed", "linearity"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for table in (speed, linearity):
            if arguments.only in (None, table.__name__):
                table(Bench(folder, arguments.runs))


if __name__ == "__main__":
    main()
