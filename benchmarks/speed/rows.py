"""The rows of the main table: each kind of work, on three inputs that were not used in tuning.

A function of `step` gives the small input for 0, the large one for 1 and the largest for 2.
"""

from functools import partial

from benchmarks.speed import inputs, jobs
from benchmarks.speed.inputs import debian, library

# Debian's name for each, and its tools' prefix.
MACHINES = {
    "rv64": ("riscv64", "riscv64-linux-gnu"),
    "AArch64": ("arm64", "aarch64-linux-gnu"),
    "Thumb-2": ("armhf", "arm-linux-gnueabihf"),
    "MIPS": ("mips", "mips-linux-gnu"),
    "PowerPC": ("powerpc", "powerpc-linux-gnu"),
    "s390x": ("s390x", "s390x-linux-gnu"),
}
ELFTOOLS = "from elftools.elf.elffile import ELFFile; elf = ELFFile(open(path, 'rb'))\n"
OURS = "import binutils; elf = binutils.open_elf(path)\n"
SYMBOLS = {
    "ours": OURS + "print(len([s.name for s in elf.dynamic_symbols] + elf.dynamic_relocations))",
    "LIEF": "import lief; elf = lief.ELF.parse(path)\n"
    "print(len([s.name for s in elf.dynamic_symbols] + list(elf.relocations)))",
    "pyelftools": ELFTOOLS
    + "names = [s.name for s in elf.get_section_by_name('.dynsym').iter_symbols()]\n"
    "print(len(names + [r for t in elf.iter_sections('SHT_RELA') for r in t.iter_relocations()]))",
}
INSTRUCTIONS = {
    "ours": OURS
    + "print(sum(len(i.operands) for i in binutils.disassemble(elf, elf.section('.text'))))",
    "capstone": ELFTOOLS + "import capstone as c; code = elf.get_section_by_name('.text').data()\n"
    "cs = c.Cs(c.CS_ARCH_X86, c.CS_MODE_64); cs.detail = cs.skipdata = True\n"
    # In pieces, since it holds 2 KB for each instruction of a call.
    "pieces = (code[at : at + 65536] for at in range(0, len(code), 65536))\n"
    "print(sum(len(i.operands) for piece in pieces for i in cs.disasm(piece, 0) if i.id))",
}
ENTRIES = {
    "ours": OURS + "units = binutils.find_debug_info(elf).units\n"
    "print(sum(1 for unit in units for entry in unit.entries()))",
    "pyelftools": ELFTOOLS + "units = elf.get_dwarf_info().iter_CUs()\n"
    "print(sum(1 for unit in units for entry in unit.iter_DIEs()))",
}
CALLS = {
    "compare": "import binutils; binutils.compare(*words)",
    "scan_paths": "import binutils; list(binutils.scan_paths(words, binutils.Executor()))",
    "assemble": "import binutils; binutils.assemble(open(words[0]).read())",
    "link_files": "import binutils; binutils.link_files(words[:-2], words[-1])",
    "compile_c": "import compiler; compiler.compile_c(open(words[-3]).read(), words[1:-3])",
}


def program(step):
    choices = [
        ("grep", "/bin/grep"),
        ("libapt-pkg6.0", f"{inputs.LIBRARIES}/libapt-pkg.so.6.0"),
        ("gdb-multiarch", "/usr/bin/gdb-multiarch"),
    ]
    return debian(*choices[step])


def foreign(debian_name, prefix, step):
    choices = [("libc6", "libresolv.so.2"), ("libgomp1", "libgomp.so.1")]
    name, file = [*choices, ("libstdc++6", "libstdc++.so.6")][step]
    path = debian(f"{name}-{debian_name}-cross", f"/usr/{prefix}/lib/{file}")
    return jobs.list_foreign(f"{prefix}-", path)


def cxx_library(step):
    choices = [
        ("libjsoncpp25", "libjsoncpp.so.25"),
        ("libicu72", "libicui18n.so.72"),
        ("libnode108", "libnode.so.108"),
    ]
    return library(*choices[step])


def archive(step):
    if step == 2:
        return inputs.llvm_archives("AMDGPUCodeGen")[0]
    return library(*[("libffi-dev", "libffi.a"), ("libgmp-dev", "libgmp.a")][step])


def debug_file(step):
    if step == 2:
        return library("libstdc++6-12-dbg", "debug/libstdc++.so.6.0.30")
    return inputs.with_debug_info(["kissfft", "lua"][step])


def update(step):
    choices = [
        ("libexpat1", "2.5.0-1+deb12u2", "2.5.0-1+deb12u6", "libexpat.so.1.*"),
        ("libcurl4", "7.88.1-10+deb12u5", "7.88.1-10+deb12u15", "libcurl.so.4.*"),
        ("libpython3.11", "3.11.2-6+deb12u8", "3.11.2-6+deb12u9", "libpython3.11.so.1.0"),
    ]
    return inputs.update(*choices[step])


def tree(step):
    return [inputs.package(["bzip2", "postfix", "postgresql-15"][step])]


def c_source(step):
    return inputs.c_source(["kissfft", "cjson", "lua"][step])


def assemble(target, level, step):
    source = c_source(2 if step else 0)
    return jobs.assemble(target, inputs.assembly(source, target, level, 10 if step == 2 else 1))


def link(step):
    back_ends = [f"{name}CodeGen" for name in ("AMDGPU", "X86", "AArch64", "Hexagon", "ARM")]
    names = [["Demangle"], ["Object", "MC"], back_ends][step]
    return jobs.link("x86-64", inputs.llvm_archives(*names), "-shared")


def emulate(machine, step):
    rv32 = [jobs.SCRIPTS / "pycc", "-march=rv32gc"]
    built = inputs.driven("cjson", *(rv32 if machine == "riscv32" else ["gcc"]))
    return jobs.emulate(machine, built, [1, 30, 300][step])


def _lines(make_job, pick, *lines):
    """A row for each command line."""
    return {
        f"`py{line}`, {_INPUT_NAMES[pick]}": lambda step, line=line: make_job(line, pick(step))
        for line in lines
    }


def _call(name, make_job):
    return {f"API: `{name}`": lambda step: jobs.through_api(CALLS[name], make_job(step))}


def _dwarf(line, path):
    views = {"-wi": "info", "-wL": "decodedline", "-wo": "loc", "-wf": "frames"}
    return jobs.list_dwarf(views[line.split()[1]], path)


def _compile(line, path):
    return jobs.compile_c(line.removeprefix("cc "), path)


_INPUT_NAMES = {
    program: "programs",
    cxx_library: "libraries",
    archive: "archives",
    debug_file: "debug",
    c_source: "C",
}
ROWS = {
    **_lines(jobs.inspect, cxx_library, "readelf -h", "readelf -aW", "readelf -aW --json"),
    **_lines(jobs.inspect, archive, "readelf -aW"),
    **_lines(_dwarf, debug_file, "readelf -wi", "readelf -wL", "readelf -wo", "readelf -wf"),
    **_lines(jobs.inspect, program, "objdump -d", "objdump -d --json"),
    **{f"`pyobjdump -d`, {name}": partial(foreign, *names) for name, names in MACHINES.items()},
    **_lines(jobs.inspect, debug_file, "objdump -dl"),
    **_lines(jobs.inspect, cxx_library, "objdump -T", "nm -D", "nm -DC", "nm -D --json"),
    **_lines(jobs.inspect, archive, "nm", "size"),
    "`pyaddr2line -fi`, debug": lambda step: jobs.locate([1, 1000, 10_000][step], debug_file(step)),
    **_lines(jobs.search, cxx_library, "strings"),
    **_lines(jobs.rewrite, debug_file, "strip"),
    **_lines(jobs.rewrite, program, "objcopy -O binary", "objcopy -O ihex"),
    "`pybindiff`, updates": lambda step: jobs.diff(update(step)),
    "`pybindiff --json`, updates": lambda step: jobs.diff(update(step), "--json"),
    "`pyelfscan`, trees": lambda step: jobs.scan(tree(step)),
    "`pyelfscan --json`, trees": lambda step: jobs.scan(tree(step), "--json"),
    "`pyas`, x86-64 assembly": lambda step: assemble("x86-64", "-O2", step),
    "`pyas`, rv64 assembly": lambda step: assemble("rv64", "-O0", step),
    "`pyld -shared`, objects": link,
    "`pyar rcs`, archives": lambda step: jobs.archive(inputs.members(archive(step))),
    **_lines(_compile, c_source, "cc -E", "cc -c -O0", "cc -c -O2"),
    "`pyelfrun`, x86-64": lambda step: emulate("x86_64", step),
    "`pyelfrun`, RV32": lambda step: emulate("riscv32", step),
    "API: symbols and relocations": lambda step: jobs.beside_libraries(SYMBOLS, cxx_library(step)),
    "API: instructions": lambda step: jobs.beside_libraries(INSTRUCTIONS, program(step)),
    "API: DWARF entries": lambda step: jobs.beside_libraries(ENTRIES, debug_file(step)),
    **_call("compare", lambda step: jobs.diff(update(step))),
    **_call("scan_paths", lambda step: jobs.scan(tree(step))),
    **_call("assemble", lambda step: assemble("x86-64", "-O2", step)),
    **_call("link_files", link),
    **_call("compile_c", lambda step: jobs.compile_c("-c -O0", c_source(step))),
}
