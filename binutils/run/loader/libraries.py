"""Finding a program's interpreter and shared libraries on the host."""

import os
import posixpath
from collections.abc import Iterator

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.run.linux.errors import Failure
from binutils.run.linux.paths import Tree
from binutils.run.loader.modules import read_elf
from binutils.run.machines import I386, Machine, machine_of
from binutils.run.settings import LoadError, Settings

MAX_LIBRARIES = 1024


class Finder:
    """Only a shared library for the program's machine is ever found, whatever a file names."""

    def __init__(self, program: ElfFile, machine: Machine, settings: Settings) -> None:
        self._program = program
        self._machine = machine
        self._settings = settings
        self._root: Tree | None = None
        self._beside_interpreter: list[str] = []
        self._passed_over: list[str] = []
        if settings.sysroot:
            self._root = Tree()
            self._root.folders["/"] = os.path.realpath(settings.sysroot)

    def runtime(self) -> ElfFile:
        header, path = self._program.header, self._program.interpreter or ""
        elf = read_elf(self._settings.runtime.find(header.e_machine, header.e_flags, path))
        check_library(elf, self._machine)
        return elf

    def interpreter(self, path: str) -> ElfFile | None:
        name = posixpath.basename(path)
        others = [f"{folder}/{name}" for folder in self._system_folders()]
        found = self._first([self._in_root(path), *map(self._in_root, others), path])
        if found:
            # A C library works only with the interpreter that it was built with.
            self._beside_interpreter = [os.path.dirname(os.path.realpath(found.path))]
        return found

    def library(self, name: str, user: ElfFile) -> ElfFile:
        self._passed_over = []
        found = self._first(self._candidates(name, user))
        if found is None:
            hint = "; ".join(self._passed_over) or "name its folder in LD_LIBRARY_PATH"
            raise LoadError(f"{user.path}: cannot find the shared library {name}: {hint}")
        return found

    def closure(self, interpreter: ElfFile) -> dict[str, ElfFile]:
        """All that the program needs, directly or not, by the names that it is needed under."""
        found = {soname(interpreter): interpreter}
        users = [self._program]
        for user in users:
            for name in user.needed_libraries:
                if name not in found:
                    found[name] = self.library(name, user)
                    users.append(found[name])
                    check_count(len(users), user)
        return found

    def folders(self, user: ElfFile) -> list[str]:
        """Where a file's libraries are sought before the system's folders."""
        later = self._run_path(user, c.DT_RUNPATH)
        first = self._run_path(user, c.DT_RPATH) + self._run_path(self._program, c.DT_RPATH)
        given = [folder or "." for folder in self._settings.library_path]
        return [*([] if later else first), *given, *later]

    def _candidates(self, name: str, user: ElfFile) -> Iterator[str]:
        if "/" in name:
            yield self._in_root(_expand(name, user))
            yield _expand(name, user)
            return
        for folder in self.folders(user) + self._beside_interpreter:
            yield os.path.join(folder, name)
        for folder in self._system_folders():
            yield self._in_root(f"{folder}/{name}")

    def _run_path(self, elf: ElfFile, tag: int) -> list[str]:
        offset = elf.dynamic.get(tag) if elf.dynamic else None
        if elf.dynamic is None or offset is None:
            return []
        folders = []
        for folder in elf.dynamic.strings.get(offset).split(":"):
            if self._root and folder.startswith("/"):
                folders.append(self._in_root(folder) or folder)
            folders.append(_expand(folder, elf) or ".")
        return folders

    def _system_folders(self) -> list[str]:
        triplet, bits = self._machine.triplet, self._machine.bits
        cross = "i686-linux-gnu" if self._machine is I386 else triplet
        names = f"lib/{triplet}", f"lib{bits}", f"{cross}/lib", "lib"
        return [f"{prefix}/{name}" for name in names for prefix in ("/usr/local", "/usr", "")]

    def _in_root(self, path: str) -> str:
        """A sysroot's symbolic links are meant for a system of which it is the root."""
        if self._root is None or not path.startswith("/"):
            return path
        try:
            return self._root.resolve(path).host or ""
        except (Failure, OSError):
            return ""

    def _first(self, paths: Iterator[str] | list[str]) -> ElfFile | None:
        for path in filter(os.path.isfile, paths):
            try:
                elf = read_elf(path)
                check_library(elf, self._machine)
            except FormatError as error:
                self._passed_over.append(str(error))
            else:
                return elf
        return None


def check_library(elf: ElfFile, machine: Machine) -> None:
    if machine_of(elf) is not machine:
        raise FormatError(elf.path, f"is for {machine_of(elf).name}, not {machine.name}")
    if elf.header.e_type != c.ET_DYN:
        raise FormatError(elf.path, "is no shared library")


def check_count(count: int, user: ElfFile) -> None:
    if count > MAX_LIBRARIES:
        raise LoadError(f"{user.path}: the program needs over {MAX_LIBRARIES} libraries")


def soname(elf: ElfFile) -> str:
    offset = elf.dynamic.get(c.DT_SONAME) if elf.dynamic else None
    if elf.dynamic is None or offset is None:
        return os.path.basename(elf.path)
    return elf.dynamic.strings.get(offset)


def _expand(path: str, elf: ElfFile) -> str:
    origin = os.path.dirname(os.path.realpath(elf.path))
    return path.replace("${ORIGIN}", "$ORIGIN").replace("$ORIGIN", origin)
