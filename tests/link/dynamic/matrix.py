"""Link and run the programs of sources/ for each target, compiler, code model and kind of output.

`python -m tests.link.dynamic.matrix [WORD...]` tries the cases whose names hold every word. Each
is also linked by GNU ld, whose exports, dynamic tags and findings by eu-elflint are the measure.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from binutils.elf import constants as c
from binutils.elf.opening import open_file
from tests.link.support import (
    GLIBC_TARGETS,
    I386,
    RV64,
    X86_64,
    Target,
    driver,
    execute,
    lint,
    run,
)
from tests.support import require

SOURCES = Path(__file__).parent / "sources"

_OUTPUTS = {
    "static": ("-static",),
    "static-pie": ("-static-pie",),
    "exec": ("-no-pie",),
    "pie": ("-pie",),
}
_CODE = ["-fno-pic", "-fPIE", "-fPIC", "-fPIC -fno-plt", "-fno-pic -fno-plt", "-fPIC -O0"]
_X86_CODE = ["-fPIC -mtls-dialect=gnu2", "-fPIC -Wa,-mrelax-relocations=no"]
_MODELS = [
    f"-f{kind} -mcmodel={model}" for kind in ("PIC", "no-pic") for model in ("large", "medium")
]
_LINKING = ["-z,now", "--hash-style=sysv", "--gc-sections", "--no-relax"]
_COPY_TYPES = {c.EM_X86_64: 5, c.EM_386: 5, c.EM_RISCV: 4}
_LAZY_DESCRIPTOR_TAGS = (0x6FFFFEF6, 0x6FFFFEF7)
_WITHOUT_IFUNCS = "-DWITHOUT_IFUNCS"
_TRIPLES = {X86_64: "x86_64-linux-gnu", I386: "i686-linux-gnu", RV64: "riscv64-linux-gnu"}


class Case(NamedTuple):
    target: Target
    output: str
    code: str
    linking: str = ""
    language: str = "c"
    compiler: str = "gcc"

    def __str__(self):
        return " ".join(str(part) for part in self if part)


def all_cases():
    for target in GLIBC_TARGETS:
        is_x86 = target != RV64
        codes = _CODE + _X86_CODE * is_x86 + _MODELS * (target == X86_64)
        for output in _OUTPUTS if is_x86 else ("static", "exec", "pie"):
            fit = [code for code in codes if "pie" not in output or "no-pic" not in code]
            yield from (Case(target, output, code) for code in fit)
            yield from (
                Case(target, output, code, compiler="clang") for code in fit if code in _CODE
            )
            for linking in _LINKING + ["-z,ibt", "-z,pack-relative-relocs"] * is_x86:
                yield Case(target, output, "-fPIE", linking)
            for compiler in ["gcc"] + ["clang"] * is_x86:
                yield Case(target, output, fit[0], "", "cc", compiler)


def _compile(case, name, code, folder):
    source = SOURCES / f"{name}.{case.language}"
    if (case.target, case.compiler, code) == (I386, "clang", "-fPIE"):
        code += f" {_WITHOUT_IFUNCS}"  # Clang calls them without the PLT, which no linker takes.
    output = folder / f"{source.name}-{case.target}-{case.compiler}{code.replace(' ', '')}.o"
    words = ["-O2", "-w", *code.split(), "-c", source, "-o", output]
    if not output.exists() and case.compiler == "clang":
        require("clang")
        triple = _TRIPLES[case.target]
        execute("clang", f"--target={triple}", f"-isystem/usr/{triple}/include", *words)
    elif not output.exists():
        driver(case.target, *words, gnu=True)
    return output


def build(case, folder, gnu=False):
    """The program and then its shared library, if it has one. Objects are cached in `folder`."""
    home = folder / ("gnu" if gnu else "ours")
    home.mkdir(exist_ok=True)

    def link(name, *words):
        flags = [f"-Wl,{case.linking}"] if case.linking else []
        cxx = case.language == "cc"
        done = driver(case.target, *flags, "-o", name, *words, cxx=cxx, gnu=gnu, cwd=home)
        assert gnu or not done.stderr, done.stderr
        return home / name

    main = _compile(case, "program", case.code, folder)
    if case.output.startswith("static"):
        library = _compile(case, "library", case.code, folder)
        return [link("program", *_OUTPUTS[case.output], main, library)]
    pic = case.code.replace("-fno-pic", "-fPIC").replace("-fPIE", "-fPIC")
    shared = link("libown.so", "-shared", _compile(case, "library", pic, folder))
    return [link("program", *_OUTPUTS[case.output], main, "-L.", "-lown"), shared]


def exports(path):
    """Copies are left out: a linker is free to choose which variables it copies."""
    elf = open_file(str(path))
    copies = {r.offset for r in elf.dynamic_relocations if r.type == _COPY_TYPES[elf.machine]}
    return {
        (symbol.name, symbol.version, symbol.version_hidden, symbol.binding, symbol.visibility)
        for symbol in elf.dynamic_symbols
        if symbol.is_defined and symbol.binding != c.STB_LOCAL and symbol.value not in copies
    }


def tags(path):
    """With the values that do not depend on the layout."""
    dynamic = open_file(str(path)).dynamic
    named = (c.DT_NEEDED, c.DT_SONAME, c.DT_RPATH, c.DT_RUNPATH)
    numbers = (c.DT_FLAGS, c.DT_FLAGS_1, c.DT_VERDEFNUM, c.DT_INIT_ARRAYSZ, c.DT_FINI_ARRAYSZ)
    return {
        (tag, dynamic.strings.get(value) if tag in named else value if tag in numbers else None)
        for tag, value in (dynamic.entries if dynamic else ())
        if tag not in _LAZY_DESCRIPTOR_TAGS
    }


def check(case, folder):
    """What GNU ld refuses must still run; it is then compared without IFUNCs, if GNU takes that."""
    ours = build(case, folder)
    printed = run(case.target, ours[0]).stdout
    assert printed == "ok\n", printed
    try:
        theirs = build(case, folder, gnu=True)
    except AssertionError as refusal:
        assert "IFUNC" in str(refusal) or "TLS transition" in str(refusal), refusal
        if _WITHOUT_IFUNCS not in case.code:
            check(case._replace(code=f"{case.code} {_WITHOUT_IFUNCS}"), folder)
        return
    for our, their in zip(ours, theirs, strict=True):
        assert not lint(our) - lint(their), lint(our) - lint(their)
        differences = {tag for tag, _ in tags(our) ^ tags(their)}
        assert differences <= _free_tags(case), (our.name, differences)
        missing, extra = exports(their) - exports(our), exports(our) - exports(their)
        # For RISC-V, GNU ld exports whatever a PIE has in its GOT.
        may_miss = (case.target, case.output, our.name) == (RV64, "pie", "program")
        assert not extra and (may_miss or not missing), (our.name, missing, extra)


def _free_tags(case):
    if (case.target, case.output) == (RV64, "pie"):
        return {c.DT_FLAGS, c.DT_TEXTREL}  # GNU ld sets flags there that nothing calls for.
    # Without calls through it, an IFUNC may or may not bring a PLT.
    return (
        {c.DT_PLTGOT, c.DT_PLTRELSZ, c.DT_PLTREL, c.DT_JMPREL} if "no-plt" in case.code else set()
    )


def main(words):
    cases = [case for case in all_cases() if all(word in f" {case} " for word in words)]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            try:
                check(case, Path(folder))
            except AssertionError as error:
                failures += 1
                print(f"{case}: {error}", flush=True)
    print(f"{len(cases) - failures} of {len(cases)} cases pass")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
