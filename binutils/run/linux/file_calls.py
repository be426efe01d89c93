"""System calls on descriptors."""

import os
import stat
import struct
from typing import TYPE_CHECKING, Final

from binutils.arch.numbering import signed
from binutils.run.linux import files
from binutils.run.linux.errors import Failure
from binutils.run.linux.signals import SIGPIPE
from binutils.run.linux.table import serves
from binutils.run.memory import READ, WRITE

if TYPE_CHECKING:
    from binutils.run.process import Process

_MAX_VECTORS: Final = 1024
_F_DUPFD, _F_GETFD, _F_SETFD, _F_GETFL, _F_SETFL, _F_DUPFD_CLOEXEC = 0, 1, 2, 3, 4, 1030
_TCGETS, _TIOCGWINSZ = 0x5401, 0x5413
_POLLIN, _POLLOUT, _POLLNVAL = 1, 4, 0x20
# A terminal as it is at a shell's prompt: whole lines, with echo.
_TERMINAL: Final = struct.pack("<4IB19s", 0x500, 5, 0xBF, 0x8A3B, 0, b"\x03\x1c\x7f\x15\x04\0\x01")


@serves("read", "iBu")
def read(process: "Process", number: int, address: int, size: int) -> int:
    return _read_into(process, number, [(address, size)])


@serves("readv", "ipi")
def readv(process: "Process", number: int, address: int, count: int) -> int:
    return _read_into(process, number, _vectors(process, address, count))


@serves("write", "ibu")
def write(process: "Process", number: int, address: int, size: int) -> int:
    return _write_from(process, number, [(address, size)])


@serves("writev", "ipi")
def writev(process: "Process", number: int, address: int, count: int) -> int:
    return _write_from(process, number, _vectors(process, address, count))


def _vectors(process: "Process", address: int, count: int) -> list[tuple[int, int]]:
    if not 0 <= count <= _MAX_VECTORS:
        raise Failure("EINVAL")
    words = process.memory.read_words(address, 2 * count)
    if sum(words[1::2]) > process.memory.limit:
        raise Failure("EINVAL")
    return list(zip(words[::2], words[1::2], strict=True))


def _read_into(process: "Process", number: int, buffers: list[tuple[int, int]]) -> int:
    file, memory = process.descriptors[number], process.memory
    wanted = 0
    for address, size in buffers:
        # Linux minds a buffer that is too short only if the data reach its end.
        room = memory.reach(address, size, WRITE)
        wanted += room
        if room < size:
            if not wanted:
                raise Failure("EFAULT")
            break
    process.flush_reports()
    data = file.read(wanted)
    done = 0
    for address, size in buffers:
        memory.write(address, data[done : done + size])
        done += size
    return len(data)


def _write_from(process: "Process", number: int, buffers: list[tuple[int, int]]) -> int:
    file = process.descriptors[number]
    data = b"".join(process.memory.read(address, size) for address, size in buffers)
    process.flush_reports()
    try:
        return file.write(data)
    except BrokenPipeError:
        process.signals.send(SIGPIPE)
        raise


@serves("pread64", "iBuq")
def pread(process: "Process", number: int, address: int, size: int, offset: int) -> int:
    process.memory.require(address, size, WRITE)
    data = process.descriptors[number].read_at(offset, size)
    process.memory.write(address, data)
    return len(data)


@serves("pwrite64", "ibuq")
def pwrite(process: "Process", number: int, address: int, size: int, offset: int) -> int:
    file = process.descriptors[number]
    process.memory.require(address, size, READ | WRITE)
    position = file.seek(0, os.SEEK_CUR)
    file.seek(offset)
    try:
        return write(process, number, address, size)
    finally:
        file.seek(position)


@serves("lseek", "ili")
def lseek(process: "Process", number: int, offset: int, whence: int) -> int:
    position = process.descriptors[number].seek(offset, whence)
    if position >> process.machine.bits - 1:
        raise Failure("EOVERFLOW")
    return position


@serves("llseek _llseek", "iuupi")
def llseek(process: "Process", number: int, high: int, low: int, result: int, whence: int) -> None:
    position = process.descriptors[number].seek(signed(high << 32 | low, 64), whence)
    process.memory.write_words(result, [position], 8)


@serves("close", "i")
def close(process: "Process", number: int) -> None:
    process.descriptors.close(number)


@serves("dup", "i")
def dup(process: "Process", number: int) -> int:
    return fcntl(process, number, _F_DUPFD, 0)


@serves("dup2", "ii")
@serves("dup3", "iii")
def dup3(process: "Process", number: int, target: int, flags: int = 0) -> int:
    return process.descriptors.put(target, process.descriptors[number], flags)


@serves("fcntl fcntl64", "iii")
def fcntl(process: "Process", number: int, command: int, value: int) -> int:
    descriptors = process.descriptors
    file = descriptors[number]
    if command in (_F_DUPFD, _F_DUPFD_CLOEXEC):
        flags = files.O_CLOEXEC if command else 0
        return descriptors.put(descriptors.free_number(value), file, flags)
    if command == _F_GETFD:
        return int(number in descriptors.closed_on_exec)
    if command == _F_GETFL:
        return file.flags & ~(files.O_CREAT | files.O_EXCL | files.O_TRUNC | files.O_CLOEXEC)
    if command == _F_SETFD:
        (descriptors.closed_on_exec.add if value & 1 else descriptors.closed_on_exec.discard)(
            number
        )
    elif command == _F_SETFL:
        changeable = files.O_APPEND | files.O_NONBLOCK
        file.flags = file.flags & ~changeable | value & changeable
    else:
        raise Failure("EINVAL", f"fcntl command {command} is not supported, and fails with EINVAL")
    return 0


@serves("ioctl", "iip")
def ioctl(process: "Process", number: int, request: int, address: int) -> None:
    if not process.descriptors[number].is_terminal():
        raise Failure("ENOTTY")
    if request == _TCGETS:
        process.memory.write(address, _TERMINAL)
    elif request == _TIOCGWINSZ:
        from shutil import get_terminal_size

        process.memory.write_words(address, [*reversed(get_terminal_size()), 0, 0], 2)
    else:
        raise Failure("ENOTTY", f"ioctl {request:#x} is not supported, and fails with ENOTTY")


@serves("ftruncate", "il")
@serves("ftruncate64", "iq")
def ftruncate(process: "Process", number: int, size: int) -> None:
    process.descriptors[number].truncate(size)


@serves("fsync fdatasync", "i")
def fsync(process: "Process", number: int) -> None:
    process.descriptors[number].sync()


@serves("fadvise64 fadvise64_64", "i")
def fadvise(process: "Process", number: int) -> None:
    if stat.S_ISFIFO(process.descriptors[number].status().mode):
        raise Failure("ESPIPE")


@serves("poll", "pui")
@serves("ppoll ppoll_time64", "pu")
def poll(process: "Process", address: int, count: int, milliseconds: int = 0) -> int:
    """Whatever is open is ready: the wait, if any, comes with the read."""
    if count > files.MAX_DESCRIPTORS:
        raise Failure("EINVAL")
    ready = 0
    for at in range(address, address + 8 * count, 8):
        number, events = struct.unpack("<ih", process.memory.read(at, 6))
        events = events & (_POLLIN | _POLLOUT) if number in process.descriptors else _POLLNVAL
        events = 0 if number < 0 else events
        process.memory.write_words(at + 6, [events], 2)
        ready += events != 0
    if not ready and milliseconds > 0:
        process.sleep(milliseconds / 1000)
    return ready
