"""System calls that change the address space."""

import stat
from typing import TYPE_CHECKING, Final

from binutils.elf.constants import ELF_MAGIC
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import O_WRONLY, File
from binutils.run.linux.table import serves
from binutils.run.machines import I386, PAGE, round_up
from binutils.run.memory import HEAP, LOWEST_MAPPING, READ, WRITE

if TYPE_CHECKING:
    from binutils.run.process import Process

_MAP_SHARED, _MAP_FIXED, _MAP_ANONYMOUS, _MAP_32BIT = 1, 0x10, 0x20, 0x40
_MAP_FIXED_NOREPLACE: Final = 0x10_0000
_MREMAP_MAYMOVE: Final = 1
_MADV_DONTNEED: Final = 4


def _end(process: "Process", start: int, size: int) -> int:
    """The end of a range that the program may change. The stubs lie above."""
    if start % PAGE or start + size > process.cpu.stubs:
        raise Failure("EINVAL")
    return start + round_up(size)


@serves("brk", "p:p")
def brk(process: "Process", wanted: int) -> int:
    memory = process.memory
    old, new = round_up(process.heap_end), round_up(wanted)
    if not process.heap_start <= wanted <= memory.ceiling or memory.areas_in(old, new):
        return process.heap_end
    try:
        if new > old:
            memory.map(old, new, READ | WRITE, HEAP)
    except Failure:
        return process.heap_end
    memory.unmap(new, old)
    process.heap_end = wanted
    return wanted


@serves("mmap", "puPMiu:p")
def mmap(process: "Process", *arguments: int) -> int:
    if process.machine is I386:  # Its oldest form takes them in memory.
        return _map(process, *process.memory.read_words(arguments[0], 6))
    return _map(process, *arguments)


@serves("mmap2", "puPMiu:p")
def mmap2(process: "Process", *arguments: int) -> int:
    return _map(process, *arguments[:5], arguments[5] * PAGE)


def _map(process: "Process", *arguments: int) -> int:
    hint, size, access, flags, number, offset = arguments
    if not size or offset % PAGE or not flags & 3:
        raise Failure("EINVAL")
    size, access = round_up(size), access & 7
    file = None if flags & _MAP_ANONYMOUS else _mappable(process, number, access, flags)
    start = _place(process, hint, size, flags)
    if file is None:
        process.memory.map(start, start + size, access)
        return start
    name = file.place.path if file.place else "[standard stream]"
    name = process.host_paths.get(name, name)
    process.memory.map(start, start + size, READ, name)
    data = file.read_at(offset, size)
    process.memory.fill(start, data)
    process.memory.protect(start, start + size, access)
    if offset == 0 and data.startswith(ELF_MAGIC) and not flags & _MAP_FIXED:
        whole = file.status().size
        if process.modules.bytes_held + whole <= process.memory.limit:
            process.modules.note(name, start, file.read_at(0, whole))
    return start


def _mappable(process: "Process", number: int, access: int, flags: int) -> File | None:
    file = process.descriptors[number]
    if file.place and file.place.path == "/dev/zero":
        return None
    if not stat.S_ISREG(file.status().mode):
        raise Failure("ENODEV")
    if file.flags & 3 == O_WRONLY:
        raise Failure("EACCES")
    if flags & _MAP_SHARED and access & WRITE:
        raise Failure("ENODEV", "mmap cannot write through to a file, and fails with ENODEV")
    return file


def _place(process: "Process", hint: int, size: int, flags: int) -> int:
    memory = process.memory
    is_free = not memory.areas_in(hint, hint + size)
    if flags & (_MAP_FIXED | _MAP_FIXED_NOREPLACE):
        _end(process, hint, size)
        if hint < PAGE or (flags & _MAP_FIXED_NOREPLACE and not is_free):
            raise Failure("EPERM" if hint < PAGE else "EEXIST")
        return hint
    if is_free and hint % PAGE == 0 and LOWEST_MAPPING <= hint <= memory.ceiling - size:
        return hint
    return memory.find_room(size, below=1 << 31 if flags & _MAP_32BIT else None)


@serves("munmap", "pu")
def munmap(process: "Process", start: int, size: int) -> None:
    if not size:
        raise Failure("EINVAL")
    end = _end(process, start, size)
    process.memory.unmap(start, end)
    process.modules.forget(start, end)


@serves("mprotect", "puP")
def mprotect(process: "Process", start: int, size: int, access: int) -> None:
    process.memory.protect(start, _end(process, start, size), access & 7)


@serves("mremap", "puui:p")
def mremap(process: "Process", start: int, old_size: int, size: int, flags: int) -> int:
    memory = process.memory
    end, size = _end(process, start, old_size), round_up(size)
    area = memory.area_at(start)
    if flags & ~_MREMAP_MAYMOVE or not size or not old_size:
        raise Failure("EINVAL")
    if area is None or end > area.end:
        raise Failure("EFAULT")
    if start + size <= end:
        memory.unmap(start + size, end)
        return start
    if area.name:
        raise Failure("ENOMEM", "mremap cannot enlarge a file's mapping, and fails with ENOMEM")
    target = start
    if start + size > memory.ceiling or memory.areas_in(end, start + size):
        if not flags:
            raise Failure("ENOMEM")
        target = memory.find_room(size)
    memory.map(target + end - start, target + size, area.access)
    if target != start:
        memory.move(start, end, target)
    return target


@serves("madvise", "pui")
def madvise(process: "Process", start: int, size: int, advice: int) -> None:
    end = _end(process, start, size)
    for area in process.memory.areas_in(start, end) if advice == _MADV_DONTNEED else ():
        if area.name in ("", HEAP):
            process.memory.map(max(start, area.start), min(end, area.end), area.access, area.name)


@serves("msync mlock munlock", "pu")
def check_mapped(process: "Process", start: int, size: int) -> None:
    if not process.memory.allows(start, size, 0):
        raise Failure("ENOMEM")


@serves("riscv_flush_icache", "pp")
def flush_icache(process: "Process", start: int, end: int) -> None:
    process.memory.code_has_changed = True
