"""`dlopen` and its kin, for programs of which we are the loader.

These take the place of the runtime's own, which know only the libraries that it loaded itself.
"""

import posixpath
from typing import TYPE_CHECKING, Final

from binutils.diagnostics import BinutilsError, Diagnostics
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import AT_FDCWD, O_RDONLY
from binutils.run.loader.libraries import check_library
from binutils.run.loader.linking import Library, look_up, search_order
from binutils.run.machines import PAGE
from binutils.run.memory import READ, WRITE
from binutils.run.settings import LoadError
from binutils.text import decode, encode

if TYPE_CHECKING:
    from binutils.run.loader.dynamic import DynamicLoader

_RTLD_GLOBAL: Final = 0x100


class Opener:
    """A handle is the address at which the library starts."""

    def __init__(self, loader: "DynamicLoader") -> None:
        self._loader = loader
        self._process = loader.process
        self._handles: dict[int, Library] = {}
        self._error = ""
        self._message = 0  # Where the program reads it.

    def replace_functions(self, runtime: Library) -> None:
        for function in self.dlopen, self.dlsym, self.dlclose, self.dlerror:
            address = self._process.add_service(function)
            info = c.STB_GLOBAL << 4 | c.STT_FUNC
            name = function.__name__
            runtime.exports[name] = [Symbol(0, name, address, 0, info, 0, c.SHN_ABS)]

    def dlopen(self) -> int:
        loader = self._loader
        address, flags = self._process.call_arguments(2)
        name = decode(self._process.memory.read_string(address)) if address else ""
        before = dict(loader.known)
        try:
            library, new = self._open(name) if name else (loader.program, [])
        except (BinutilsError, OSError) as error:
            self._forget(before)
            return self._fail(str(error))
        if flags & _RTLD_GLOBAL:
            loader.scope += [other for other in search_order(library) if other not in loader.scope]
        loader.initialise(new)
        self._handles[library.start] = library
        return library.start

    def dlsym(self) -> int:
        handle, address = self._process.call_arguments(2)
        name = decode(self._process.memory.read_string(address))
        library = self._handles.get(handle) if handle else self._loader.program
        if library is None:
            return self._fail("invalid handle")
        scope = self._loader.scope if library is self._loader.program else search_order(library)
        found = look_up(scope, name)
        if found is None:
            return self._fail(f"{library.path}: undefined symbol: {name}")
        owner, symbol = found
        block = self._loader.thread_pointer + owner.tls_distance
        return owner.address_of(symbol) + (block if symbol.type == c.STT_TLS else 0)

    def dlclose(self) -> int:
        """The library stays, and its destructors run at exit."""
        (handle,) = self._process.call_arguments(1)
        return 0 if handle in self._handles else self._fail("invalid handle") - 1

    def dlerror(self) -> int:
        memory = self._process.memory
        error, self._error = self._error, ""
        if not error:
            return 0
        if not self._message:
            self._message = memory.find_room(PAGE)
            memory.map(self._message, self._message + PAGE, READ | WRITE, "[dlerror]")
        memory.write(self._message, encode(error)[: PAGE - 1] + b"\0")
        return self._message

    def _fail(self, error: str) -> int:
        self._error = error
        return 0

    def _open(self, name: str) -> tuple[Library, list[Library]]:
        loader = self._loader
        if name in loader.known and "/" not in name:
            return loader.known[name], []
        elf = self._read(name)
        if elf.path in loader.known:
            return loader.known[elf.path], []
        check_library(elf, self._process.machine)
        library = loader.add(elf, elf.path)
        new = loader.load_needs(library, self._read)
        loader.link(new, loader.scope + search_order(library))
        return library, new

    def _read(self, name: str, user: ElfFile | None = None) -> ElfFile:
        """The program chose this name while it ran, so only the given folders are searched."""
        tree, program = self._process.tree, self._loader.program.elf
        folders = filter(None, map(tree.seen, self._loader.finder.folders(user or program)))
        paths = [name] if "/" in name else [posixpath.join(folder, name) for folder in folders]
        room = max(0, self._process.memory.limit - self._process.modules.bytes_held)
        for path in paths:
            try:
                file = self._process.descriptors.open(AT_FDCWD, path, O_RDONLY, 0)
                data = file.read(min(file.status().size, room))
            except (Failure, OSError):
                continue
            file.close()
            return ElfFile(data, Diagnostics((file.place and file.place.host) or path))
        raise LoadError(
            f"{name}: cannot open shared object file: it is in no folder given by --dir"
        )

    def _forget(self, before: dict[str, Library]) -> None:
        for library in set(self._loader.known.values()) - set(before.values()):
            self._process.memory.unmap(library.start, library.end)
            self._process.modules.forget(library.start, library.end)
        self._loader.known = before
