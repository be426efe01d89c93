"""The rows of the second table: the speeds that the project holds itself to, on named inputs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import inputs, jobs, sources
from benchmarks.speed.clock import figure, speed
from benchmarks.speed.inputs import DUKTAPE, debian, library

SLACK = 1.5  # Time is called linear while it grows by no more than this times the input's growth.
UPDATES = {
    "zlib": ("zlib1g", "1:1.2.13.dfsg-1", "1:1.2.13.dfsg-1+deb12u1", "libz.so.1.*"),
    "libtiff": ("libtiff6", "4.5.0-6+deb12u4", "4.5.0-6+deb12u5", "libtiff.so.6.*"),
    "libssh2": ("libssh2-1", "1.10.0-3+b1", "1.10.0-3+deb12u1", "libssh2.so.1.*"),
    "libcrypto": ("libssl3", "3.0.20-1~deb12u2", "3.0.22-1~deb12u2", "libcrypto.so.3"),
}


class Target(NamedTuple):
    asked: str
    check: Callable  # From a clock to what was measured, and whether that is enough.


def ratio(asked, peers, make_job, *arguments):
    def check(clock):
        job = make_job(*arguments)
        ours = clock.ours(job)
        name, theirs = clock.peer(job, peers.split(" and "), patience=1.2 * asked * ours.wall)
        return f"{ours.wall:.3f} s, {speed(ours, name, theirs)}", theirs.wall >= asked * ours.wall

    return Target(f"{asked}x {peers}", check)


def under(limit, unit, make_job, *arguments):
    def check(clock):
        cost = clock.ours(make_job(*arguments))
        amount = cost.wall if unit == "s" else cost.peak_mb
        return f"{figure(amount)} {unit}", amount < limit

    return Target(f"under {limit} {unit}", check)


def linear(count, make_job, *arguments):
    """`make_job` takes a count last."""

    def check(clock):
        small, large = clock.in_turn(*(make_job(*arguments, n) for n in (count // 10, count)))
        growth = large.wall / small.wall
        cost = f"{large.wall:.2f} s, {large.peak_mb:.0f} MB"
        return f"{cost}, {figure(growth)}x the time of a tenth", growth <= 10 * SLACK

    return Target("linear", check)


FILES = {
    "libz3": lambda: library("libz3-4", "libz3.so.4"),
    "libLLVM": lambda: library("libllvm14", "libLLVM-14.so.1"),
    "libc": lambda: library("libc6", "libc.so.6"),
    "libc.a": lambda: library("libc6-dev", "libc.a"),
    "i386 libc": lambda: debian("libc6-i386-cross", "/usr/i686-linux-gnu/lib/libc.so.6"),
    "rv64 libc": lambda: debian("libc6-riscv64-cross", "/usr/riscv64-linux-gnu/lib/libc.so.6"),
    "ls": lambda: debian("coreutils", "/bin/ls"),
    "python3.11d": lambda: debian("python3.11-dbg", "/usr/bin/python3.11d"),
}


def inspect(line, file):
    return jobs.inspect(line, FILES[file]())


def inspected(line, file, asked, peers):
    return {f"`py{line}`, {file}": ratio(asked, peers, inspect, line, file)}


def first_lines():
    job = inspect("objdump -d", "libLLVM")
    return job._replace(ours=["sh", "-c", '"$@" | head', "sh", *job.ours])


def dwarf(view):
    return jobs.list_dwarf(view, FILES["python3.11d"]())


def locate(count):
    return jobs.locate(count, FILES["python3.11d"]())


def diff(name):
    return jobs.diff(inputs.update(*UPDATES[name]))


def scan():
    return jobs.scan([Path("/usr/bin"), Path("/usr/sbin")], "--json")


def assemble_duktape(count):
    return jobs.assemble("x86-64", inputs.assembly(DUKTAPE, "x86-64", "-O0", count))


def assemble_chain(target, count):
    source = inputs.written(f"chain-{target}-{count}.s", sources.branch_chain, target, count)
    return jobs.assemble(target, source)


def hello():
    return inputs.written("hello.c", lambda: sources.HELLO)


def link_hello(target, *libraries):
    main = inputs.built(hello(), ".o", "-c", compiler=f"{inputs.PREFIXES[target]}gcc")
    return jobs.link(target, [main, *libraries], "-static", *["-lm"] * bool(libraries))


def link_libraries():
    archives = library("libssl-dev", "libcrypto.a"), library("libsqlite3-dev", "libsqlite3.a")
    return link_hello("x86-64", *archives)


def link_llvm():
    archives = inputs.llvm_archives("Core", "Analysis", "CodeGen", "Support")
    return jobs.link("x86-64", archives, "-shared")


def link_duktape():
    objects = inputs.renamed_copies(inputs.built(DUKTAPE, ".o", "-g", "-fPIC", "-c"), 10)
    return jobs.link("x86-64", objects, "-shared")


def link_calls(target, count):
    return jobs.link(target, inputs.calling_objects(target, count), "-nostdlib", "-static", "-ef0")


def compile_long(line, shape, count):
    return jobs.compile_c(line, inputs.written(f"{shape}{count}.c", sources.long_c, shape, count))


def compile_plain():
    source = inputs.written("plain.c", sources.repeated, sources.FUNCTION, 500)
    return jobs.compile_beside_ppci(source)


TARGETS = {
    **inspected("objdump -d", "libz3", 2, "GNU and LLVM"),
    "`pyobjdump -d`, libz3: memory": under(170, "MB", inspect, "objdump -d", "libz3"),
    "`pyobjdump -d`, libLLVM, piped to `head`": under(0.5, "s", first_lines),
    **inspected("objdump -d", "rv64 libc", 2, "LLVM"),
    **inspected("objdump -d", "libc", 1, "GNU"),
    **inspected("objdump -d", "i386 libc", 1, "GNU"),
    **inspected("objdump -d", "libc.a", 1, "GNU"),
    **inspected("readelf -aW", "libLLVM", 2, "GNU"),
    **inspected("readelf -rs", "libLLVM", 30, "pyelftools"),
    **inspected("readelf -h", "ls", 1.3, "pyelftools"),
    **inspected("nm -D", "libLLVM", 0.6, "GNU"),
    **{
        f"`pyreadelf {flag}`, python3.11d, beside {peer}": ratio(asked, peer, dwarf, view)
        for flag, view in [("-wi", "info"), ("-wL", "decodedline")]
        for asked, peer in [(1, "GNU"), (10, "pyelftools")]
    },
    "`pyaddr2line -fi`, python3.11d, 10,000 addresses": ratio(1, "GNU", locate, 10_000),
    **inspected("strings", "libLLVM", 1, "GNU"),
    **{
        f"`pybindiff`, {name}": ratio(4 if name == "libcrypto" else 2, "diffoscope", diff, name)
        for name in UPDATES
    },
    "`pybindiff`, libcrypto: memory": under(1000, "MB", diff, "libcrypto"),
    "`pyelfscan --json /usr/bin /usr/sbin`": ratio(2, "LIEF and pyelftools", scan),
    "`pyas`, duktape": ratio(0.33, "GNU", assemble_duktape, 1),
    "`pyas`, duktape ten times": linear(10, assemble_duktape),
    **{
        f"`pyas`, a chain of 450,000 branches, {target}": linear(450_000, assemble_chain, target)
        for target in inputs.PREFIXES
    },
    **{
        f"`pyld`, static hello world, {target}": ratio(0.2, "GNU", link_hello, target)
        for target in inputs.PREFIXES
    },
    "`pyld`, libcrypto and SQLite, static, 14 MB": ratio(0.5, "GNU", link_libraries),
    "`pyld`, four LLVM archives, shared, 37 MB": ratio(0.5, "GNU", link_llvm),
    "`pyld`, duktape ten times with `-g`, shared, 15 MB": ratio(0.5, "GNU", link_duktape),
    **{
        f"`pyld`, 100,000 functions, {target}": linear(100_000, link_calls, target)
        for target in inputs.PREFIXES
    },
    "`pycc -c -O0`, duktape": ratio(0.5, "gcc", jobs.compile_c, "-c -O0", DUKTAPE),
    "`pycc -c -O0`, 500 functions without headers": ratio(20, "ppci", compile_plain),
    "`pycc`, hello world, compiled and linked": under(1, "s", lambda: jobs.compile_c("", hello())),
    **{
        f"`pycc -c -O0`, {count:,} {shape}": linear(count, compile_long, "-c -O0", shape)
        for shape, (count, *_) in sources.LONG_C.items()
    },
    "`pycc -c -O2`, duktape": ratio(1, "gcc", jobs.compile_c, "-c -O2", DUKTAPE),
    "`pycc -c -O2`, 20,000 lines of a function": linear(
        20_000, compile_long, "-c -O2", "lines of a function"
    ),
}
