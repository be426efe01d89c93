"""Fetch and build the inputs, each once. A function here returns the path of what it made."""

import multiprocessing
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.programs.catalogue import HELD_OUT, source_folder
from benchmarks.speed import sources

CACHE = Path(tempfile.gettempdir(), "pybinutils-benchmarks")
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
DUKTAPE = Path("/usr/share/duktape/duktape.c")
DRIVERS = Path(__file__).parent.parent / "programs"
PREFIXES = {"x86-64": "", "rv64": "riscv64-linux-gnu-"}
PROGRAMS = {program.name: program for program in HELD_OUT}
# Lua's files are written to stand in one unit after these lines.
_LUA_HEAD = (
    "".join(f"#define {name}\n" for name in ("LUA_CORE", "LUA_LIB", "ltable_c", "lvm_c"))
    + '#define DEB_HOST_MULTIARCH ""\n'
)


class Unavailable(Exception):
    """An input could not be fetched or built."""


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, **options).stdout


def cached(name, make):
    """`make` writes the file or folder whose path it is given."""
    path = CACHE / re.sub(r"[^\w.+-]", "_", name)
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            draft = Path(folder, path.name)
            # A process inherits its parent's peak memory, so this one must stay small.
            child = multiprocessing.get_context("fork").Process(target=make, args=[draft])
            child.start()
            child.join()
            if child.exitcode:
                raise Unavailable(name)
            draft.rename(path)
    return path


def written(name, make_text, *arguments):
    return cached(name, lambda path: path.write_text(make_text(*arguments)))


def package(name):
    """The unpacked files of Debian's package NAME or NAME=VERSION."""

    def fetch(folder):
        run("apt-get", "-qq", "download", name, cwd=folder.parent, stderr=subprocess.DEVNULL)
        run("dpkg", "-x", *folder.parent.glob("*.deb"), folder)

    return cached(name, fetch)


def debian(name, pattern):
    """A file of a package, which is fetched unless it is installed."""
    relative = pattern.removeprefix("/")
    found = sorted(Path("/").glob(relative)) or sorted(package(name).glob(relative))
    if not found:
        raise Unavailable(pattern)
    return found[0]


def library(name, file):
    return debian(name, f"{LIBRARIES}/{file}")


def llvm_archives(*names):
    return [debian("llvm-14-dev", f"/usr/lib/llvm-14/lib/libLLVM{name}.a") for name in names]


def update(name, old, new, pattern):
    """A library before and after one of Debian's updates."""
    return [next(package(f"{name}={version}").rglob(pattern)) for version in (old, new)]


def members(archive):
    def unpack(folder):
        folder.mkdir()
        run("ar", "x", archive, cwd=folder)

    return sorted(cached(f"{archive.name}.members", unpack).iterdir())


def c_source(name):
    """A held-out program as one file, beside its headers."""

    def gather(folder):
        program = PROGRAMS[name]
        source = source_folder(program, folder.parent)
        folder.mkdir()
        for header in source.rglob("*.h"):
            shutil.copy(header, folder)
        texts = [(source / file).read_text() for file in program.sources.split()]
        (folder / f"{name}.c").write_text(_LUA_HEAD * (name == "lua") + "".join(texts))

    return cached(f"{name}-source", gather) / f"{name}.c"


def built(source, suffix, *flags, compiler="gcc"):
    name = f"{source.stem}-{Path(compiler).name}{''.join(flags)}{suffix}"
    words = [compiler, "-w", f"-I{source.parent}", source, *flags]
    return cached(name, lambda path: run(*words, "-o", path))


def with_debug_info(name):
    return built(c_source(name), ".so", "-O2", "-g", "-fPIC", "-shared")


def driven(name, compiler, *flags):
    """A static program whose argument is the amount of work that it does."""
    source = c_source(name)
    words = [compiler, *flags, "-w", "-O2", "-static", f"-I{source.parent}", source]
    return cached(
        f"{name}-{Path(compiler).name}{''.join(flags)}",
        lambda path: run(*words, DRIVERS / f"{name}.c", "-lm", "-o", path),
    )


def assembly(source, target, level, count=1):
    """GCC's output, `count` times over."""
    path = built(source, ".s", level, "-S", compiler=f"{PREFIXES[target]}gcc")

    def make_text():
        # llvm-mc 14 does not know the versions in GCC 12's ISA string.
        text = re.sub(r"\t\.attribute arch.*\n", "", path.read_text())
        return text if count == 1 else sources.copies(text, count)

    return written(f"{path.stem}-{count}.s", make_text)


def renamed_copies(original, count):
    """Of an object, each with its own prefix on its symbols."""

    def copy(number):
        words = ["objcopy", f"--prefix-symbols=n{number}", original]
        return cached(f"{original.stem}-{number}.o", lambda path: run(*words, path))

    return [copy(number) for number in range(count)]


def calling_objects(target, count):
    def assemble(folder):
        folder.mkdir()
        for first in range(0, count, 1000):
            text = sources.calling_functions(target, range(first, first + 1000), count)
            words = [f"{PREFIXES[target]}as", "--noexecstack", "-o", folder / f"{first}.o"]
            run(*words, input=text.encode())

    return sorted(cached(f"calls-{target}-{count}", assemble).iterdir())
