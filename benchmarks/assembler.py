"""Time pyas beside GNU as and llvm-mc, and print a Markdown table.

pip install . && python -P benchmarks/assembler.py
"""

import argparse
import multiprocessing
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
from benchmarks.timing import fastest, measure

PYAS = Path(sys.executable).parent / "pyas"
API = "import binutils, sys; binutils.assemble(open(sys.argv[1]).read())"
RISCV = ["-march=rv64gc", "-mabi=lp64d", "-fpic"]
# Our options, GNU as and llvm-mc.
TOOLS = {
    "x86_64": ([], ["as"], ["llvm-mc", "-triple=x86_64"]),
    "rv64": (
        RISCV,
        ["riscv64-linux-gnu-as", *RISCV],
        ["llvm-mc", "-triple=riscv64", "-mattr=+m,+a,+f,+d,+c,+relax", "--position-independent"],
    ),
}
DUKTAPE = "x86_64/gcc-O0/duktape"
COMPILED = {
    "duktape, x86-64 `-O0`": DUKTAPE,
    "duktape, x86-64 `-O2`": "x86_64/gcc-O2/duktape",
    "duktape, x86-64 `-O2 -g`": "x86_64/gcc-O2g/duktape",
    "duktape, rv64 `-O0`": "rv64/gcc-O0/duktape",
    "A small C file, x86-64 `-O2`": "x86_64/gcc-O2/features",
}


def compiled(cache, name):
    from tests.asm.corpus.cache import Entry  # Late: see `write_in_child`.
    from tests.asm.corpus.cases import all_cases

    entry = next(Entry(cache, case) for case in all_cases() if case.name == name)
    if not entry.is_ready:
        entry.build()
    # llvm-mc 14 does not know the versions in GCC 12's ISA string.
    return re.sub(r"\t\.attribute arch.*\n", "", entry.path.read_text())


def copies(text, count):
    """Each copy has its own names, so that no line with a label in it repeats."""
    defined = set(
        re.findall(r"(?m)^([\w.]+):", text) + re.findall(r"\.(?:comm|set)\s+([\w.]+)", text)
    )
    pieces = re.split(r'("(?:\\.|[^"\\\n])*"|[\w.]+)', text)
    return "".join(
        f"{piece}_{copy}" if piece in defined else piece
        for copy in range(count)
        for piece in pieces
    )


def chain(target, count):
    """Each branch just reaches over the next, until that grows. The last does not reach."""
    branch, gap = ("jmp", 125) if target == "x86_64" else ("beqz a0,", 250)
    links = [f"{branch} .L{n}\n.L{n - 1}:\n.skip {gap}\n" for n in range(1, count + 1)]
    return "".join(links) + f".skip 1000\n.L{count}:\n"


def inputs(cache):
    """The work's name, the target, and a function that makes the source."""
    for work, name in COMPILED.items():
        yield work, name.partition("/")[0], lambda name=name: compiled(cache, name)
    yield "API: duktape, x86-64 `-O0`", "x86_64", lambda: compiled(cache, DUKTAPE)
    for level in "O0", "O2":
        work, name = f"Ten copies of duktape, x86-64 `-{level}`", f"x86_64/gcc-{level}/duktape"
        yield work, "x86_64", lambda name=name: copies(compiled(cache, name), 10)
    for target in TOOLS:
        for count in 45_000, 450_000:
            work = f"A chain of {count:,} branches, {target.replace('_', '-')}"
            yield work, target, lambda target=target, count=count: chain(target, count)


def best(command, output, arguments):
    """Seconds and peak memory."""
    if not arguments.cpu:
        cost = fastest(command, output, arguments.runs)
        return cost.wall, cost.peak_mb
    costs = [measure(command, output) for _ in range(arguments.runs)]
    return min((cost.cpu, cost.peak_mb) for cost in costs)


def against(peer, command, output, arguments, ours):
    """A peer that needs a pass for each link of a chain would run for hours."""
    try:
        seconds, peak = best(["timeout", str(arguments.patience), *command], output, arguments)
    except SystemExit as error:
        gave_up = str(error).endswith("124")
        return f"{peer} takes over {arguments.patience} s" if gave_up else f"{peer} refuses it"
    return f"{seconds / ours:.2f}x {peer} ({peak:.0f})"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the rows")
    parser.add_argument("--runs", type=int, default=7, help="the fastest is reported")
    parser.add_argument("--patience", type=int, default=10, help="with a peer, in seconds")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--cache", default=Path(tempfile.gettempdir(), "corpus"))
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    print("| Work | Lines | Seconds | Peak MB | Speed against peers (their peak MB) |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "source.s"), Path(folder, "output")
        files = [source, "-o", Path(folder, "source.o")]
        for work, target, make in inputs(arguments.cache):
            if not re.search(arguments.only, work):
                continue
            lines = write_in_child(source, make)
            options, gnu, llvm = TOOLS[target]
            is_api = work.startswith("API")
            command = (
                [sys.executable, "-P", "-c", API, source] if is_api else [PYAS, *options, *files]
            )
            seconds, peak = best(command, output, arguments)
            peers = {"GNU": [*gnu, *files], "llvm-mc": [*llvm, "-filetype=obj", *files]}
            ratios = [against(*peer, output, arguments, seconds) for peer in peers.items()]
            row = work, f"{lines:,}", f"{seconds:.3f}", f"{peak:.0f}", ", ".join(ratios)
            print(f"| {' | '.join(row)} |", flush=True)


def write_in_child(path, make):
    """A process inherits its parent's peak memory, so this one must stay small."""
    child = multiprocessing.get_context("fork").Process(target=lambda: path.write_text(make()))
    child.start()
    child.join()
    with path.open("rb") as stream:
        return sum(1 for _ in stream)


if __name__ == "__main__":
    main()
