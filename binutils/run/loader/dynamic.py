"""The dynamic loader for pycc's runtime. compiler/runtime/loading.py states the conventions."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from binutils.diagnostics import FormatError
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.run.linux.errors import Failure
from binutils.run.loader.libraries import Finder, check_count, soname
from binutils.run.loader.linking import Library, relocate, search_order
from binutils.run.loader.modules import Module
from binutils.run.loader.opening import Opener
from binutils.run.machines import PAGE, round_up
from binutils.run.memory import READ, WRITE
from binutils.run.settings import LoadError

if TYPE_CHECKING:
    from binutils.run.process import Process

_SPARE_TLS: Final = 256 << 10  # For libraries that are opened later.


def _dependencies_first(libraries: list[Library]) -> list[Library]:
    order: list[Library] = []
    unseen = set(libraries)
    pending = [(library, False) for library in libraries]
    while pending:
        library, is_ready = pending.pop()
        if is_ready:
            order.append(library)
        elif library in unseen:
            unseen.remove(library)
            pending += [(library, True), *((need, False) for need in library.needs)]
    return order


class DynamicLoader:
    def __init__(self, process: "Process", finder: Finder, program: Module) -> None:
        self.process = process
        self.program = Library(program.elf)
        self.program.bias = program.bias
        self.known: dict[str, Library] = {}  # By each name and path that has led to them.
        self.thread_pointer = 0
        self.finder = finder
        self._tls_room = self._tls_used = 0
        self._initialised: list[Library] = []
        self._arguments: tuple[int, ...] = ()
        self._new = self.load_needs(self.program, self._find)
        self.scope = search_order(self.program)
        self.base = self.scope[-1].bias

    def start(self) -> None:
        """The stack is ready. Link, run the libraries' constructors, and go to the entry."""
        process, cpu = self.process, self.process.cpu
        self._make_tls()
        if runtime := self.known.get(process.settings.runtime.name):
            Opener(self).replace_functions(runtime)
        self.link(self._new, self.scope)
        (count,) = process.memory.read_words(cpu.sp, 1)
        word = process.machine.word
        self._arguments = count, cpu.sp + word, cpu.sp + word * (count + 2)
        # A library's constructor may call the program before its start-up code has set gp.
        for symbol in self.program.exports.get("__global_pointer$", ()):
            cpu.set_global_pointer(self.program.address_of(symbol))
        self.initialise(self._new[1:])
        cpu.set(cpu.exit_function_register, process.add_service(self._finalise))
        cpu.set(cpu.pc_register, self.program.entry)

    def load_needs(self, root: Library, find: Callable[[str, ElfFile], ElfFile]) -> list[Library]:
        """Return `root` and the libraries that are new."""
        new = [root]
        for user in new:
            for name in user.elf.needed_libraries:
                if name not in self.known:
                    elf = find(name, user.elf)
                    path = os.path.realpath(elf.path)
                    if path not in self.known:
                        new.append(self.add(elf, path))
                    self.known[name] = self.known[path]
                user.needs.append(self.known[name])
        return new

    def add(self, elf: ElfFile, path: str) -> Library:
        check_count(len(self.process.modules.all), elf)
        library = Library(elf)
        library.map(self.process.memory)
        self.process.modules.add(library)
        self.known[path] = library
        if library.tag(c.DT_SONAME):
            self.known.setdefault(soname(elf), library)
        return library

    def link(self, new: list[Library], scope: list[Library]) -> None:
        memory = self.process.memory
        for library in new:
            self._place_tls(library)
        # The program comes last, since it copies data that the libraries' relocations complete.
        for library in reversed(new):
            relocate(library, scope, memory)
        for library in new:
            library.protect_relro(memory)
            if tls := library.elf.segment_of_type(c.PT_TLS):
                image = memory.read_some(library.bias + tls.address, tls.file_size)
                memory.fill(self.thread_pointer + library.tls_distance, image[: tls.memory_size])

    def initialise(self, new: list[Library]) -> None:
        for library in _dependencies_first(new):
            self._initialised.append(library)
            for function in self._functions(library, c.DT_INIT, c.DT_INIT_ARRAY):
                self.process.call(function, self._arguments)

    def _finalise(self) -> int:
        while self._initialised:
            library = self._initialised.pop()
            for function in reversed(self._functions(library, c.DT_FINI, c.DT_FINI_ARRAY)):
                self.process.call(function, ())
        return 0

    def _functions(self, library: Library, single: int, array: int) -> list[int]:
        memory = self.process.memory
        count = library.tag(array + c.DT_INIT_ARRAYSZ - c.DT_INIT_ARRAY) // memory.machine.word
        try:
            listed = memory.read_words(library.bias + library.tag(array), count)
        except Failure:
            raise FormatError(library.path, "its constructors lie in no segment") from None
        return [library.bias + library.tag(single)] * bool(library.tag(single)) + listed

    def _find(self, name: str, user: ElfFile) -> ElfFile:
        if name == self.process.settings.runtime.name:
            return self.finder.runtime()
        return self.finder.library(name, user)

    def _make_tls(self) -> None:
        """Blocks lie above the thread pointer on RISC-V, and below it on x86."""
        memory = self.process.memory
        blocks = [tls for new in self._new if (tls := new.elf.segment_of_type(c.PT_TLS))]
        alignment = max([PAGE, *(1 << (tls.alignment // 2).bit_length() for tls in blocks)])
        needed = sum(tls.memory_size + tls.alignment for tls in blocks)
        self._tls_room = round_up(needed + _SPARE_TLS, alignment)
        try:
            start = memory.find_room(self._tls_room + PAGE, alignment)
            memory.map(start, start + self._tls_room + PAGE, READ | WRITE, "[tls]")
        except Failure:
            raise LoadError(f"{self.program.path}: no room for thread-local storage") from None
        self.thread_pointer = start if memory.machine.is_riscv else start + self._tls_room
        if not memory.machine.is_riscv:
            memory.write_words(self.thread_pointer, [self.thread_pointer])
            guard = int.from_bytes(os.urandom(memory.machine.word - 1), "little") << 8
            memory.write_words(self.thread_pointer + 5 * memory.machine.word, [guard])
        self.process.cpu.set_thread_pointer(self.thread_pointer)

    def _place_tls(self, library: Library) -> None:
        tls = library.elf.segment_of_type(c.PT_TLS)
        if tls is None:
            return
        alignment = tls.alignment or 1
        if self.process.machine.is_riscv:
            library.tls_distance = round_up(self._tls_used, max(alignment, 2))
            used = library.tls_distance + tls.memory_size
        else:
            used = round_up(self._tls_used + tls.memory_size + tls.address, alignment) - tls.address
            library.tls_distance = -used
        if used > self._tls_room:
            raise LoadError(f"{library.path}: no room is left for its thread-local storage")
        self._tls_used = used
