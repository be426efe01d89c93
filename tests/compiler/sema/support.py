"""Analysing small sources, and asking GCC about the same ones."""

import os
import re
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

from compiler.diagnostics import CompileError, Reporter
from compiler.options import CompileOptions
from compiler.pipeline import analyse, make_preprocessor
from compiler.sema.constants import bytes_at
from compiler.target import Target
from tests.compiler.support import I386, RV32, X86_64
from tests.support import require

# The pipeline raises the limit, which Hypothesis objects to in the middle of a test.
make_preprocessor(_OPTIONS := CompileOptions(Target("x86_64")), Reporter(_OPTIONS))

TARGETS = {X86_64: Target("x86_64"), I386: Target("i386"), RV32: Target("rv32", "rv32g", "ilp32")}


def analysed(text, machine=X86_64, warnings=(), **settings):
    """The unit, or None if it has errors, and the messages."""
    options = CompileOptions(TARGETS[machine])
    options.warnings = list(warnings)
    vars(options).update(settings)
    reporter = Reporter(options)
    try:
        unit = analyse(make_preprocessor(options, reporter).run(text, "t.c"), options, reporter)
    except CompileError:
        unit = None
    return unit, reporter.messages


def unit_of(text, machine=X86_64, **settings):
    unit, messages = analysed(text, machine, **settings)
    assert unit, "\n".join(map(str, messages))
    return unit


def contents(text, machine=X86_64):
    """The bytes of each object that the source defines."""
    data = unit_of(text, machine).module.data
    return {datum.symbol.name: bytes_at(datum, 0, datum.size) for datum in data}


def run_gcc(machine, *words, text=None, folder=None):
    require(machine.gcc[0])
    return subprocess.run(
        [*machine.gcc, *map(str, words)],
        cwd=folder,
        input=text,
        capture_output=True,
        text=True,
        env=os.environ | {"LC_ALL": "C"},
    )


def gcc_contents(text, machine, folder):
    path = Path(folder) / "gcc.o"
    flags = ["-w", "-fno-zero-initialized-in-bss", "-fno-common", "-c", "-xc", "-", "-o", path]
    done = run_gcc(machine, *flags, text=text)
    assert done.returncode == 0, done.stderr
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        data = [section.data() for section in elf.iter_sections()]
        return {
            each.name: data[each["st_shndx"]][each["st_value"] :][: each["st_size"]]
            for each in elf.get_section_by_name(".symtab").iter_symbols()
            if each["st_info"]["type"] == "STT_OBJECT"
        }


def cases(name):
    """Each line of a file here is a source, then any `// what to expect`."""
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.partition(" // ")[::2] for line in lines if line and not line.startswith("//")]


def gcc_verdicts(sources, folder, *flags, machine=X86_64):
    """For each source, the lines of GCC's errors and warnings. One run of the driver does all."""
    paths = [Path(folder) / f"case{number}.c" for number in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(source + "\n", encoding="utf-8")
    done = run_gcc(machine, "-S", *flags, *paths, folder=folder)
    verdicts = [[] for _ in sources]
    for number, line in re.findall(r"case(\d+)\.c:[\d:]+ ((?:error|warning): .*)", done.stderr):
        verdicts[int(number)].append(line)
    return verdicts
