"""Real programs, the ways of linking them, and what must hold of each result."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.link.support import (
    GLIBC_TARGETS,
    X86_64,
    driver,
    execute,
    linker_folder,
    lint,
    run,
)
from tests.support import require

SOURCES = Path(__file__).parent / "src"
DUKTAPE = Path("/usr/share/duktape/duktape.c")
DEBIAN = Path("/usr/lib/x86_64-linux-gnu")
LLVM = Path("/usr/lib/llvm-14")
LLVM_PARTS = "Analysis ProfileData DebugInfoDWARF Object TextAPI MCParser MC BitReader Core Remarks"
LLVM_PARTS += " BitstreamReader BinaryFormat Support Demangle"


class Program(NamedTuple):
    """`says` is part of its output; all of that must equal the output of GNU's link."""

    name: str
    sources: tuple
    says: str
    libraries: tuple = ()
    targets: tuple = (X86_64,)
    cxx: bool = False
    stop: str = ""  # Where the debugger is to break.
    callers: tuple = ()  # What a backtrace from there shows.


PROGRAMS = [
    Program(
        "exceptions",
        ("exceptions.cc", "other_unit.cc"),
        "13 ending\nnegative -1 3 1.5\nnegative -2 2 1.5\nconstructed 5\n",
        ("-pthread",),
        tuple(GLIBC_TARGETS),
        cxx=True,
        stop="shared.h:10",
        callers=("checked<int> (value=3)", "other_unit (value=3)", "attempt (value=3)", "main ()"),
    ),
    Program(
        "duktape",
        ("javascript.c", DUKTAPE),
        '[610,"TypeError","a+b+c","1.41421",[1,2,3],"1970-01-01T00:00:00.000Z"]',
        ("-lm",),
        tuple(GLIBC_TARGETS),
        stop="duk_bi_json_object_stringify",
        callers=("duk_js_execute_bytecode (", "duk_eval_raw (", "javascript.c:13"),
    ),
    Program("crypto", ("crypto.c",), "SHA256 ba7816bf", (DEBIAN / "libcrypto.a",)),
    Program("sqlite", ("sqlite.c",), "total=500500\nmean=500.50", (DEBIAN / "libsqlite3.a", "-lm")),
    Program("lua", ("lua.c",), "1024.0\tLUA\tfalse\tcaught", (DEBIAN / "liblua5.4.a", "-lm")),
    Program("zstd", ("zstd.c",), "restored 65536", (DEBIAN / "libzstd.a",)),
    Program(
        "llvm",
        ("llvm.c",),
        "%r = add i32 %0, %1",
        (*[LLVM / f"lib/libLLVM{part}.a" for part in LLVM_PARTS.split()], "-lz", "-ltinfo"),
        cxx=True,
    ),
]
MODES = {"pie": "-pie", "dynamic": "-no-pie", "static": "-static", "static-pie": "-static-pie"}
VARIANTS = {
    "plain": (),
    "gc": ("-Wl,--gc-sections",),
    "stripped": ("-s", "-Wl,--gc-sections"),
    "compressed": ("-Wl,--compress-debug-sections=zlib,--emit-relocs",),
    "partial": (),
}


class Case(NamedTuple):
    program: Program
    target: object
    mode: str
    variant: str

    def __str__(self):
        return f"{self.program.name}/{self.target}/{self.mode}/{self.variant}"


def all_cases():
    return [
        Case(program, target, mode, variant)
        for program in PROGRAMS
        for target in program.targets
        for mode in MODES
        for variant in VARIANTS
        # Debian's glibc for RISC-V has no start file for a static PIE.
        if (target.name, mode) != ("rv64", "static-pie")
    ]


def objects_of(program, target, cache):
    """Compiled once into `cache`. The last has compressed debug sections."""
    objects = []
    for name in program.sources:
        source = SOURCES / name
        require(source)
        path = Path(cache) / f"{target}-{source.stem}.o"
        if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
            flags = ["-g", "-fPIE", "-ffunction-sections", "-fdata-sections"]
            flags += [f"-I{DUKTAPE.parent}", f"-I{LLVM}/include"]
            flags += ["-gz"] if name == program.sources[-1] else []
            driver(target, "-c", *flags, source, "-o", path, cxx=source.suffix == ".cc", gnu=True)
        objects.append(path)
    return objects


def check(case, cache, folder):
    """Raises `AssertionError` at the first thing that is wrong."""
    program, target = case.program, case.target
    require(*[library for library in program.libraries if isinstance(library, Path)])
    objects = objects_of(program, target, cache)
    flags = [*program.libraries, MODES[case.mode], *VARIANTS[case.variant]]
    # In a static PIE, GCC would follow it with -Bdynamic.
    flags += ["-static-libstdc++"] if program.cxx and case.mode != "static-pie" else []
    ours, again, gnus = (Path(folder) / name for name in ("ours", "again", "gnus"))

    driver(target, *objects, *flags, "-o", gnus, cxx=program.cxx, gnu=True)
    expected = run(target, gnus).stdout
    assert program.says in expected, expected
    if case.variant == "partial":
        # GNU ld finishes what we began, and then so do we.
        partial = Path(folder) / "partial.o"
        archives = [library for library in program.libraries if isinstance(library, Path)]
        driver(target, "-r", *objects, *archives, "-o", partial)
        objects = [partial]
        driver(target, partial, *flags, "-o", ours, cxx=program.cxx, gnu=True)
        _check_behaviour(case, ours, expected)
    for seed, path in enumerate((ours, again)):
        command = [target.prefix + ("g++" if program.cxx else "gcc"), "-B", linker_folder()]
        environment = os.environ | {"PYTHONHASHSEED": str(seed + 1)}
        execute(*command, *objects, *flags, "-o", path, env=environment)
    assert ours.read_bytes() == again.read_bytes(), "two links gave different bytes"
    _check_behaviour(case, ours, expected)
    findings = lint(ours) - lint(gnus)
    assert not findings, findings


def _check_behaviour(case, path, expected):
    output = run(case.target, path).stdout
    assert output == expected, output
    if case.program.stop and case.variant != "stripped" and case.target.name != "rv64":
        _check_backtrace(case, path)
    if case.program.stop and case.variant != "stripped":
        _check_lines(case, path)


def _check_backtrace(case, path):
    require("gdb")
    commands = ["-ex", f"break {case.program.stop}", "-ex", "run", "-ex", "backtrace"]
    # The host's thread library for debuggers does not fit a static program of another machine.
    settings = ["-iex", "set debuginfod enabled off", "-iex", "set libthread-db-search-path none"]
    gdb = ["gdb", "-nx", "-batch", *settings, *commands, path]
    done = execute(*case.target.runner, *gdb, check=False, stdin=subprocess.DEVNULL)
    frames = "\n".join(re.findall(r"^#\d.*", done.stdout, re.MULTILINE))
    missing = [caller for caller in case.program.callers if caller not in frames]
    assert not missing, f"no {missing} in the backtrace:\n{done.stdout}{done.stderr}"


def _check_lines(case, path):
    """This needs no debugger for the machine, and shows that relaxation left the tables right."""
    prefix = case.target.prefix
    listing = execute(prefix + "nm", path).stdout
    address = re.search(r"^(\w+) T main$", listing, re.MULTILINE)[1]
    done = execute(prefix + "addr2line", "-f", "-e", path, address)
    name, place = done.stdout.split()[:2]
    source, line = place.rsplit(":", 1)
    lines = Path(source).read_text().split("\n")
    assert name == "main" and lines[int(line) - 2].startswith("int main("), done.stdout
