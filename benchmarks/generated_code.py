"""Measure the code that pycc makes of real programs beside GCC's, and print a Markdown table.

pip install . unicorn && python -P benchmarks/generated_code.py

Each figure is pycc's over GCC's, so lower is better. Both programs must print the same checksum.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # Last, so that the installed package wins.
import binutils
import compiler
from benchmarks.programs.catalogue import HELD_OUT, LIBRARY_FLAGS, TUNED, source_folder
from benchmarks.timing import measure

DRIVERS = Path(__file__).parent.absolute() / "programs"
PYCC = [sys.executable, "-P", "-m", "binutils.cli.cc"]
TARGETS = {
    "x86-64": (["-m64", "-fno-pie"], ["gcc"]),
    "i386": (["-m32", "-fno-pie"], ["i686-linux-gnu-gcc", "-msse2", "-mfpmath=sse"]),
    "rv32": (["-march=rv32gc", "-mabi=ilp32d"], ["riscv64-unknown-elf-gcc", "-ffp-contract=off"]),
}
COLUMNS = [
    ("speed", "x86-64"),
    ("speed", "i386"),
    ("speed", "rv32"),
    ("size", "x86-64"),
    ("size", "i386"),
    ("size", "rv32"),
    ("compiling", "x86-64"),
]


class Build:
    """One program, by one compiler, for one target and level."""

    def __init__(self, program, who, target, level, settings):
        self.program, self.who, self.target = program, who, target
        self.source = source_folder(program, settings.sources)
        self.folder = Path(settings.keep) / f"{program.name}-{target}{level}-{who}"
        self.folder.mkdir(parents=True, exist_ok=True)
        flags, gcc = TARGETS[target]
        if target == "rv32":  # Both use the bundled C library.
            gcc = [*gcc, "-nostdinc", *(f"-isystem{folder}" for folder in _bundled_headers())]
        own = [w.replace("-I", f"-I{self.source}/") for w in ["-I", *program.flags.split()]]
        self.command = [*(PYCC if who == "pycc" else gcc), *flags, level, "-w", *own]
        self.is_reused = who == "gcc" and not settings.is_fresh
        self.objects = []
        library_flags = LIBRARY_FLAGS.get(program.name, "").split()
        self.seconds = sum(
            self.compile(self.source / name, Path(name).stem, library_flags)
            for name in program.sources.split()
        )

    def compile(self, source, name, flags=()):
        output = self.folder / f"{name}.o"
        self.objects.append(output)
        if self.is_reused and output.exists():
            return 0
        words = [*self.command, *flags, "-c", "-xc", source, "-o", output]
        return measure(words, self.folder / "log").cpu

    def link(self):
        self.compile(DRIVERS / f"{self.program.name}.c", "driver")
        flags, gcc = TARGETS[self.target]
        linker = [*PYCC, *flags, "-static"] if self.target == "rv32" else [*gcc, "-no-pie"]
        subprocess.run([*linker, *self.objects, "-lm", "-o", self.folder / "program"], check=True)

    def run(self):
        """Its output, and its CPU time or on RV32 its instructions."""
        program = self.folder / "program"
        if self.target == "rv32":
            result = binutils.run_program(program, [str(self.program.emulated)], count=True)
            if result.status:
                sys.exit(f"{program} ended with status {result.status}")
            return result.stdout, result.instructions
        cost = measure([program, str(self.program.native)], self.folder / "output")
        return (self.folder / "output").read_bytes(), cost.cpu

    def size(self):
        """Of the code and the initialised data in the package's own objects."""
        return sum(
            section.size
            for path in self.objects
            for section in binutils.open_elf(path).sections
            if section.name.startswith((".text", ".rodata", ".srodata", ".data", ".sdata"))
        )


def _bundled_headers():
    runtime = Path(compiler.__file__).parent / "runtime"
    return [runtime / "include", runtime / "libc" / "include"]


def costs(program, kind, target, settings, built):
    """pycc's and GCC's."""
    level = "-Os" if kind == "size" else "-O2"
    if (target, level) not in built:
        built[target, level] = [Build(program, w, target, level, settings) for w in ("pycc", "gcc")]
    builds = built[target, level]
    if kind != "speed":
        return [build.size() if kind == "size" else build.seconds for build in builds]
    for build in builds:
        build.link()
    runs = [[b.run() for b in builds] for _ in range(1 if target == "rv32" else settings.runs)]
    if len({output for pair in runs for output, _ in pair}) > 1:
        sys.exit(f"{program.name} for {target}: the checksums differ")
    return [min(pair[side][1] for pair in runs) for side in (0, 1)]


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def report(programs, columns, settings):
    row("Program", *(f"{kind.capitalize()}, {target}" for kind, target in columns))
    row(*["---"] * (1 + len(columns)))
    table = []
    for program in programs:
        built = {}
        pairs = [costs(program, kind, target, settings, built) for kind, target in columns]
        table.append([ours / theirs for ours, theirs in pairs])
        detail = " ({:.4g} / {:.4g})" if settings.verbose else ""
        cells = [f"{pair[0] / pair[1]:.2f}" + detail.format(*pair) for pair in pairs]
        row(f"{program.name} ({program.kind})", *cells)
    means = map(statistics.geometric_mean, zip(*table, strict=True))
    row("Geometric mean", *(f"{mean:.2f}" for mean in means))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help="names; by default those used in tuning")
    parser.add_argument("--held-out", action="store_true", help="the other programs instead")
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--measure", action="append", choices=["speed", "size", "compiling"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--verbose", action="store_true", help="show both sides of each ratio")
    parser.add_argument("--sources", default=Path(tempfile.gettempdir(), "programs"), type=Path)
    parser.add_argument("--keep", metavar="DIR", help="build there, and reuse GCC's objects")
    settings = parser.parse_args()
    named = [program for program in TUNED + HELD_OUT if program.name in settings.programs]
    columns = [
        (kind, target)
        for kind, target in COLUMNS
        if kind in (settings.measure or [kind]) and target in (settings.target or [target])
    ]
    settings.is_fresh = any(kind == "compiling" for kind, _ in columns)
    settings.sources.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        settings.keep = settings.keep or scratch
        report(named or (HELD_OUT if settings.held_out else TUNED), columns, settings)


if __name__ == "__main__":
    main()
