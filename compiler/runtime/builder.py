"""Building the runtime with our own compiler, assembler, archiver and linker."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from filelock import FileLock

from binutils.api.assembling import assemble
from binutils.api.linking import link_files
from binutils.collector import collector_paused
from binutils.diagnostics import BinutilsError
from binutils.elf.archive_editor import write_archive
from binutils.files import read_source
from binutils.parallel import map_in_order
from compiler import pipeline
from compiler.diagnostics import Reporter
from compiler.options import BRANCHES, RETURNS, CompileOptions
from compiler.preprocess.output import TextOutput
from compiler.runtime import COMPILER_HEADERS, LIBC_HEADERS, SOURCES
from compiler.runtime.cache import built
from compiler.runtime.loading import LIBRARY_NAME
from compiler.target import RV32, Target

Member = tuple[str, bytes]

# Their functions are in the C library, but makefiles name them.
_EMPTY_LIBRARIES: Final = ("libm.a", "libdl.a", "librt.a")
_LONGEST_IDLE: Final = 90 * 24 * 3600
_GLOBAL: Final = r"(?m)^\s*\.globl\s+(\w+)$"


def build(target: Target, part: str, folder: str) -> None:
    """Of several processes that need it at once, one builds and the others wait."""
    with FileLock(f"{folder}.lock"):
        if os.path.isdir(folder):
            return
        unfinished = Path(f"{folder}.unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)  # A build may have been killed.
        unfinished.mkdir()
        members = _compile_folder(target, part)
        (_write_libc if part == "libc" else _write_helpers)(target, members, unfinished)
        unfinished.rename(folder)
    remove_stale_helpers(Path(folder).parent)


def remove_stale_helpers(release: Path) -> None:
    """Those of other releases. Their C libraries stay: dynamic programs start through them."""
    for library in release.parent.glob(f"*-{'[0-9a-f]' * 16}/*-helpers/libgcc.a"):
        folder = library.parent
        with suppress(OSError):  # Another process may be at the same work.
            status = library.stat()
            idle = time.time() - max(status.st_atime, status.st_mtime)
            if folder.parent != release and idle > _LONGEST_IDLE:
                shutil.rmtree(folder.rename(f"{folder}.unfinished"))
                Path(f"{folder}.lock").unlink(missing_ok=True)
                folder.parent.rmdir()  # If nothing else is in it.


def _compile_folder(target: Target, part: str) -> dict[str, Member]:
    """By the path of each source within the part."""
    root = Path(SOURCES, part)
    paths = sorted(root.rglob("*.[cS]"))
    objects = map_in_order(_compile, [(target, part, str(path)) for path in paths])
    members = {}
    for path, result in zip(paths, objects, strict=True):
        if isinstance(result, str):
            raise BinutilsError(f"the bundled runtime could not be built:\n{result}")
        members[path.relative_to(root).as_posix()] = (f"{path.stem}.o", result)
    return members


def _write_helpers(target: Target, members: dict[str, Member], folder: Path) -> None:
    write_archive(folder / "no_unwinder.a", [members.pop("no_unwinder.c")])
    write_archive(folder / "libgcc.a", members.values())


def _write_libc(target: Target, members: dict[str, Member], folder: Path) -> None:
    (folder / "start.o").write_bytes(members.pop("start.S")[1])
    loader = [members.pop(path) for path in list(members) if path.startswith("loader/")]
    write_archive(folder / "libc.a", members.values())
    for name in _EMPTY_LIBRARIES:
        write_archive(folder / name, [])
    write_archive(folder / "loader.a", loader)
    words = ["-shared", "-soname", LIBRARY_NAME, "-e", "__loader_start", "--hash-style=both"]
    words += ["-z", "defs", "--whole-archive", f"{folder}/libc.a", f"{folder}/loader.a"]
    words += ["--no-whole-archive", f"{built(target, 'helpers')}/libgcc.a"]
    link_files(words, folder / LIBRARY_NAME)
    (folder / "loader.a").unlink()
    (folder / "libc.so").write_text(f"INPUT({LIBRARY_NAME})\n", encoding="ascii")


def _compile(job: tuple[Target, str, str]) -> bytes | str:
    """An object or, since our errors do not pass between processes, a message."""
    target, part, path = job
    try:
        with collector_paused():
            text = _assembly_text(target, part, path)
            options = [f"-mabi={target.abi}", "-fpic"] if target.name == RV32 else []
            return assemble(text, target.isa or target.name, options=options, name=path)
    except BinutilsError as error:
        return str(error)


def _assembly_text(target: Target, part: str, path: str) -> str:
    """One position-independent build serves static and dynamic programs alike."""
    options = CompileOptions(target)
    options.pic, options.optimisation = "pic", "2"
    options.builtins, options.strict_aliasing, options.silent = False, False, True
    options.visibility = "hidden" if part == "helpers" else "default"
    if part == "helpers" and target.name != RV32:  # One unmarked object would unmark a program.
        options.control_protection = BRANCHES | RETURNS
    options.system_folders = [COMPILER_HEADERS, LIBC_HEADERS]
    options.is_assembly = path.endswith(".S")
    reporter = Reporter(options)
    if not options.is_assembly:
        return _overridable(pipeline.compile_text(read_source(path), path, options, reporter))
    output = TextOutput(False)
    pipeline.make_preprocessor(options, reporter).write(read_source(path), path, output)
    reporter.stop_on_errors()
    return "".join(output.pieces)


def _overridable(text: str) -> str:
    """A program may define its own `strlen` and still use the `strcpy` of the same member."""
    return re.sub(_GLOBAL, r"\t.weak \1", text) if len(re.findall(_GLOBAL, text)) > 1 else text
