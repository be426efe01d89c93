"""For each kind of work, our command line and those of the peers that are installed."""

import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.inputs import CACHE, PREFIXES, run

SCRIPTS = Path(sys.executable).parent
PYTHON = [sys.executable, "-P", "-c"]
RESULT = CACHE / f"result-{os.getpid()}"  # The file that a command writes.
_SCANNERS = Path(__file__).parent.parent / "scan"
_MODULES = {"LIEF": "lief", "pyelftools": "elftools"}


class Job(NamedTuple):
    ours: list
    peers: dict  # The likely winner first, since the others are stopped at its time.
    size: int = 0  # Of the input; 0 where the amount printed says more about the work.
    statuses: tuple = (0,)


def is_installed(peer, command):
    return shutil.which(command[0]) and (peer not in _MODULES or find_spec(_MODULES[peer]))


def size_of(*paths):
    return sum(path.stat().st_size for path in paths)


def _families(tool, *words):
    prefixes = {"elfutils": "eu-", "GNU": "", "LLVM": "llvm-"}
    if tool in ("objdump", "objcopy"):  # elfutils decodes only a part of x86, and has no objcopy.
        del prefixes["elfutils"]
    return {peer: [prefix + tool, *words] for peer, prefix in prefixes.items()}


def inspect(line, path):
    """The peers have no JSON of the same content, and print their text instead."""
    tool, *flags = line.split()
    text_flags = [flag for flag in flags if flag != "--json"]
    peers = _families(tool, *text_flags, path)
    if tool == "readelf":
        peers["pyelftools"] = [sys.executable, SCRIPTS / "readelf.py", *text_flags, path]
    if tool == "nm" and "-l" in flags:  # It is another option there.
        del peers["elfutils"]
    return Job([SCRIPTS / f"py{tool}", *flags, path], peers)


def list_foreign(prefix, path):
    """GNU's objdump for one machine starts sooner than the one for all."""
    job = inspect("objdump -d", path)
    if shutil.which(f"{prefix}objdump"):
        job.peers["GNU"][0] = f"{prefix}objdump"
    return job


def list_dwarf(view, path):
    job = inspect(f"readelf --debug-dump={view}", path)
    del job.peers["LLVM"]
    if view in ("info", "decodedline"):
        flag = "--debug-info" if view == "info" else "--debug-line"
        job.peers["LLVM"] = ["llvm-dwarfdump", flag, path]
    return job


def search(line, path):
    return inspect(line, path)._replace(size=size_of(path))


def locate(count, path):
    table = run("readelf", "-SW", path, stderr=subprocess.DEVNULL)
    start, size = (int(n, 16) for n in re.search(rb" \.text +\w+ +(\w+) \w+ (\w+)", table).groups())
    addresses = map(hex, random.Random(1).choices(range(start, start + size), k=count))
    words = ["-f", "-i", "-e", path, *addresses]
    peers = _families("addr2line", *words)
    return Job([SCRIPTS / "pyaddr2line", *words], dict(reversed(peers.items())))


def rewrite(line, path):
    tool, *flags = line.split()
    words = [*flags, path, *(["-o"] if tool == "strip" else []), RESULT]
    return Job([SCRIPTS / f"py{tool}", *words], _families(tool, *words), size_of(path))


def archive(members):
    words = ["rcs", RESULT, *members]
    return Job([SCRIPTS / "pyar", *words], _families("ar", *words), size_of(*members))


def diff(pair, *flags):
    peers = {"diffoscope": ["diffoscope", *pair]}
    return Job([SCRIPTS / "pybindiff", *flags, *pair], peers, size_of(*pair), (0, 1))


def scan(folders, *flags):
    processes = str(len(os.sched_getaffinity(0)))
    peers = {
        peer: [sys.executable, _SCANNERS / f"on_{peer.lower()}.py", processes, *folders]
        for peer in _MODULES
    }
    size = int(run("du", "-sbc", *folders).split()[-2])
    return Job([SCRIPTS / "pyelfscan", *flags, *folders], peers, size, (0, 1))


def assemble(target, source):
    flags, llvm = [], ["-triple=x86_64"]
    if target == "rv64":
        flags = ["-march=rv64gc", "-mabi=lp64d", "-fpic"]
        llvm = ["-triple=riscv64", "-mattr=+m,+a,+f,+d,+c,+relax", "--position-independent"]
    files = [source, "-o", RESULT]
    peers = {
        "GNU": [f"{PREFIXES[target]}as", *flags, *files],
        "LLVM": ["llvm-mc", *llvm, "-filetype=obj", *files],
    }
    return Job([SCRIPTS / "pyas", *flags, *files], peers, size_of(source))


def link(target, files, *flags):
    """Each linker gets the command line that GCC would give it, without the LTO plugin."""
    whole = ["-Wl,--whole-archive", *files, "-Wl,--no-whole-archive"]
    driver = [f"{PREFIXES[target]}gcc", "-###", "-fno-use-linker-plugin", *whole, *flags]
    shown = run(*driver, stderr=subprocess.STDOUT, text=True).splitlines()
    words = [*shlex.split(next(line for line in shown if "collect2" in line))[1:], "-o", RESULT]
    peers = {"GNU": [f"{PREFIXES[target]}ld", *words]}
    if target == "x86-64":  # These versions of LLD and mold do not relax RISC-V code as GNU does.
        peers = {"mold": ["mold", "--no-fork", *words], "LLD": ["ld.lld", *words], **peers}
    return Job([SCRIPTS / "pyld", *words], peers, size_of(*files))


def compile_c(line, source):
    words = [*line.split(), "-w", f"-I{source.parent}", source, "-o", RESULT]
    peers = {peer: [peer, *words] for peer in ("tcc", "clang", "gcc")}
    if "-O2" in words:  # It takes the flag, and does not optimise.
        del peers["tcc"]
    return Job([SCRIPTS / "pycc", *words], peers, size_of(source))


def compile_beside_ppci(source):
    ppci = [SCRIPTS / "ppci-cc", "-m", "x86_64", "-c", source, "-o", RESULT]
    return compile_c("-c", source)._replace(peers={"ppci": ppci})


def emulate(machine, program, amount):
    words = [program, str(amount)]
    return Job([SCRIPTS / "pyelfrun", *words], {"qemu": [f"qemu-{machine}", *words]}, amount)


def through_api(statement, job):
    """The same work by a call. `words` is the command line that it stands for."""
    script = f"import sys; words = sys.argv[1:]\n{statement}"
    return job._replace(ours=[*PYTHON, script, *job.ours[1:]])


def beside_libraries(scripts, path):
    """Each script walks a file and prints how many things it met."""
    commands = {
        name: [*PYTHON, f"import sys; path = sys.argv[1]\n{script}", path]
        for name, script in scripts.items()
    }
    return Job(commands.pop("ours"), commands, size_of(path))
