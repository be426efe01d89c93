"""Time pyld and its API beside GNU ld, LLD and mold, and print a Markdown table.

pip install . && python -P benchmarks/linker.py [WORD...]

Only the rows whose names hold one of the words are run. The linkers get the command line that GCC
would give them, without the LTO plugin.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
from benchmarks.timing import fastest

PYLD = Path(sys.executable).parent / "pyld"
API = "import binutils, sys; binutils.link_files(sys.argv[1:-2], sys.argv[-1])"
PEERS = {"GNU": ["{prefix}ld"], "LLD": ["ld.lld"], "mold": ["mold", "--no-fork"]}
HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); }\n'
HELLO_CXX = '#include <iostream>\nint main() { std::cout << "hello\\n"; }\n'
LLVM = Path("/usr/lib/llvm-14/lib")
RV64 = "riscv64-linux-gnu-"


def whole(*libraries):
    return ["-Wl,--whole-archive", *libraries, "-Wl,--no-whole-archive"]


def hello(folder, driver):
    source = folder / ("hello.cc" if driver.endswith("++") else "hello.c")
    source.write_text(HELLO_CXX if driver.endswith("++") else HELLO)
    subprocess.run([driver, "-O2", "-fPIC", "-c", source, "-o", folder / "hello.o"], check=True)
    return [folder / "hello.o"]


def duktape(folder, driver):
    """Ten copies with debug information, each with its own prefix on its symbols."""
    subprocess.run(
        [driver, "-g", "-fPIC", "-c", "/usr/share/duktape/duktape.c", "-o", folder / "duk.o"],
        check=True,
    )
    copies = [folder / f"duk{number}.o" for number in range(10)]
    for number, copy in enumerate(copies):
        subprocess.run(
            ["objcopy", f"--prefix-symbols=n{number}", folder / "duk.o", copy], check=True
        )
    return copies


def generated(count):
    """Functions that call each other, each in a section of its own with a string and a datum."""

    def build(folder, driver):
        call = "call" if driver == "gcc" else "lla a0, .LC{0}; call"
        unit = (
            '.section .text.f{0},"ax"; .globl f{0}; f{0}: ' + call + " f{1}; ret\n"
            '.section .rodata.str1.1,"aMS",@progbits,1; .LC{0}: .string "text {0}"\n'
            '.section .data.d{0},"aw"; .quad f{0}, .LC{0}\n'
        )
        objects = []
        for first in range(0, count, 1000):
            lines = [unit.format(n, (n * 7919 + 1) % count) for n in range(first, first + 1000)]
            objects.append(folder / f"part{first}.o")
            command = [driver, "-c", "-Wa,--noexecstack", "-xassembler", "-", "-o", objects[-1]]
            subprocess.run(command, input="".join(lines), text=True, check=True)
        return objects

    return build


BARE = ["-nostdlib", "-static", "-ef0"]
CODE_GENERATOR = [LLVM / f"libLLVM{name}.a" for name in ("Core", "Analysis", "CodeGen", "Support")]
# The name, GCC's driver, what makes the objects, and further arguments.
ROWS = [
    ("hello, dynamic", "gcc", hello, []),
    ("hello, static", "gcc", hello, ["-static"]),
    ("hello, static, rv64", RV64 + "gcc", hello, ["-static"]),
    ("C++ hello, static", "g++", hello, ["-static"]),
    ("C++ hello, static, rv64", RV64 + "g++", hello, ["-static"]),
    (
        "libcrypto and SQLite, static",
        "gcc",
        hello,
        ["-static", *whole("-lcrypto", "-lsqlite3"), "-lm"],
    ),
    ("four LLVM archives, shared", "g++", hello, ["-shared", *whole(*CODE_GENERATOR)]),
    ("duktape ten times, -g, shared", "gcc", duktape, ["-shared"]),
    ("generated, 10,000 functions", "gcc", generated(10_000), BARE),
    ("generated, 100,000 functions", "gcc", generated(100_000), BARE),
    ("generated, 10,000 functions, rv64", RV64 + "gcc", generated(10_000), BARE),
    ("generated, 100,000 functions, rv64", RV64 + "gcc", generated(100_000), BARE),
]


def linker_arguments(driver, words):
    shown = subprocess.run(
        [driver, "-###", "-fno-use-linker-plugin", *words], capture_output=True, text=True
    )
    line = next(line for line in shown.stderr.splitlines() if "collect2" in line)
    return shlex.split(line)[1:]


def input_size(prefix, words):
    """Of the objects and archive members that the link takes, in MB."""
    import binutils

    traced = subprocess.run([prefix + "ld", "-t", "-t", *words], capture_output=True, text=True)
    total, members = 0, {}
    for line in traced.stdout.splitlines():
        if line.startswith("("):
            path, _, name = line[1:].rpartition(")")
            if path not in members:
                members[path] = {m.name: m.size for m in binutils.open_archive(path).members}
            total += members[path][name]
        elif line.endswith(".o"):
            total += Path(line).stat().st_size
    return total / 1e6


def measure_row(name, driver, build, extra, folder):
    prefix = driver.removesuffix("gcc").removesuffix("g++")
    words = [*linker_arguments(driver, build(folder, driver) + extra), "-o", folder / "out"]
    ours = fastest([PYLD, *words], folder / "log", 5)
    api = fastest([sys.executable, "-P", "-c", API, *words], folder / "log", 3)
    cells = [name, f"{input_size(prefix, words):.1f}", f"{ours.wall:.2f} s, {ours.peak_mb:.0f} MB"]
    cells.append(f"{api.wall:.2f} s")
    for peer, (program, *flags) in PEERS.items():
        program = program.format(prefix=prefix)
        # These versions of LLD and mold do not relax RISC-V code as GNU does.
        if not shutil.which(program) or (prefix and peer != "GNU"):
            cells.append("")
            continue
        cost = fastest([program, *flags, *words], folder / "log", 5)
        memory = f", {cost.peak_mb:.0f} MB" if peer == "GNU" else ""
        cells.append(f"{cost.wall / ours.wall:.2f}x{memory}")
    return cells


def main():
    columns = ["Link", "Objects, MB", "pyld", "API", *PEERS]
    print("|", " | ".join(columns), "|\n|" + " --- |" * len(columns))
    for row in ROWS:
        if not sys.argv[1:] or any(word in row[0] for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as folder:
                print("|", " | ".join(measure_row(*row, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
