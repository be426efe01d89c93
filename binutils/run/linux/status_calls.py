"""System calls that describe files and list folders."""

import os
import posixpath
import struct
from typing import TYPE_CHECKING, Final

from binutils.run.linux.errors import Failure
from binutils.run.linux.files import AT_FDCWD, USER, Folder, Status, status_of
from binutils.run.linux.path_calls import AT_SYMLINK_NOFOLLOW
from binutils.run.linux.table import serves
from binutils.run.machines import I386, PAGE, X86_64, round_up
from binutils.text import encode

if TYPE_CHECKING:
    from binutils.run.process import Process

_AT_EMPTY_PATH: Final = 0x1000
_STATX_BASIC_STATS: Final = 0x7FF


def _status_at(process: "Process", folder: int, path: str, flags: int) -> Status:
    if not path and flags & _AT_EMPTY_PATH:
        if folder != AT_FDCWD:
            return process.descriptors[folder].status()
        path = "."
    place = process.descriptors.resolve(folder, path, not flags & AT_SYMLINK_NOFOLLOW)
    return status_of(process.tree, place)


def _write_status(process: "Process", address: int, status: Status) -> None:
    """As `struct stat`, or on i386 `struct stat64`."""
    mode, size, inode, device, links, stamps = status
    extent = size, PAGE, round_up(size, 512) // 512
    if process.machine is X86_64:
        head = struct.pack("<3Q3I12x3q", device, inode, links, mode, USER, USER, *extent)
        tail = bytes(24)
    elif process.machine is I386:
        head = struct.pack("<Q4x5I12xqIQ", device, inode, mode, links, USER, USER, *extent)
        tail = struct.pack("<Q", inode)
    else:
        head = struct.pack("<2Q4I16x3q", device, inode, mode, links, USER, USER, *extent)
        tail = bytes(8)
    times = process.memory.pack(part for stamp in stamps for part in divmod(stamp, 10**9))
    process.memory.write(address, head + times + tail)


@serves("newfstatat fstatat64", "dspi")
def fstatat(process: "Process", folder: int, path: str, address: int, flags: int) -> None:
    _write_status(process, address, _status_at(process, folder, path, flags))


@serves("stat stat64", "sp")
def stat(process: "Process", path: str, address: int) -> None:
    fstatat(process, AT_FDCWD, path, address, 0)


@serves("lstat lstat64", "sp")
def lstat(process: "Process", path: str, address: int) -> None:
    fstatat(process, AT_FDCWD, path, address, AT_SYMLINK_NOFOLLOW)


@serves("fstat fstat64", "ip")
def fstat(process: "Process", number: int, address: int) -> None:
    _write_status(process, address, process.descriptors[number].status())


@serves("statx", "dsiip")
def statx(process: "Process", folder: int, path: str, flags: int, mask: int, address: int) -> None:
    status = _status_at(process, folder, path, flags)
    data = struct.pack(
        "<2I8x3IH2x", _STATX_BASIC_STATS, PAGE, status.links, USER, USER, status.mode
    )
    data += struct.pack("<3Q8x", status.inode, status.size, round_up(status.size, 512) // 512)
    accessed, modified, changed = status.times
    for stamp in accessed, 0, changed, modified:
        data += struct.pack("<qI4x", *divmod(stamp, 10**9))
    process.memory.write(address, data + struct.pack("<12xI112x", status.device))


@serves("getdents64", "ipu")
def getdents(process: "Process", number: int, address: int, size: int) -> int:
    folder, tree = process.descriptors[number], process.tree
    if not isinstance(folder, Folder):
        raise Failure("ENOTDIR")
    place = process.descriptors.resolve(number, ".")
    if folder.names is None:
        names = tree.own_names(place.path).union(os.listdir(place.host) if place.host else ())
        folder.names = [".", "..", *sorted(names)]
    data = bytearray()
    while folder.position < len(folder.names):
        entry = _entry(process, place.path, folder.names[folder.position], folder.position + 1)
        if len(data) + len(entry) > size:
            if not data:
                raise Failure("EINVAL")
            break
        data += entry
        folder.position += 1
    process.memory.write(address, bytes(data))
    return len(data)


def _entry(process: "Process", folder: str, name: str, following: int) -> bytes:
    """Nothing for what has gone since the folder was listed."""
    try:
        status = _status_at(process, AT_FDCWD, posixpath.join(folder, name), AT_SYMLINK_NOFOLLOW)
    except (Failure, FileNotFoundError):
        return b""
    size = round_up(20 + len(encode(name)), 8)
    head = struct.pack("<QqHB", status.inode, following, size, status.mode >> 12)
    return (head + encode(name)).ljust(size, b"\0")


@serves("getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr")
@serves("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr")
def extended_attributes(process: "Process") -> None:
    """As on a file system that has none."""
    raise Failure("EOPNOTSUPP")
