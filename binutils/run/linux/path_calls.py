"""System calls that open, make, change and remove what a path names."""

import os
import stat
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from binutils.arch.numbering import signed
from binutils.run.linux import files
from binutils.run.linux.errors import Failure
from binutils.run.linux.files import AT_FDCWD
from binutils.run.linux.paths import Place
from binutils.run.linux.table import Handler, serves
from binutils.text import decode, encode

if TYPE_CHECKING:
    from binutils.run.process import Process

AT_SYMLINK_NOFOLLOW: Final = 0x100
_AT_REMOVEDIR: Final = 0x200
_AT_SYMLINK_FOLLOW: Final = 0x400
_RENAME_NOREPLACE: Final = 1
_UTIME_NOW, _UTIME_OMIT = (1 << 30) - 1, (1 << 30) - 2


def serves_at(names: str, older: str, signature: str) -> Callable[[Handler], Handler]:
    """Serve an `*at` call, and its older form, which has no folder descriptors."""

    def register(handler: Handler) -> Handler:
        def in_current_folder(process: "Process", *arguments: int | str) -> int | None:
            given = iter(arguments)
            return handler(process, *(AT_FDCWD if k == "d" else next(given) for k in signature))

        serves(older, signature.replace("d", ""))(in_current_folder)
        return serves(names, signature)(handler)

    return register


def _entry(process: "Process", folder: int, path: str) -> str:
    """The host's path of a folder's entry itself, even if it is a link."""
    name = path.rstrip("/") or path
    if name.rpartition("/")[2] in (".", ".."):
        raise Failure("EINVAL")
    return process.tree.changeable(process.descriptors.resolve(folder, name, follow=False))


def _opened(process: "Process", number: int) -> Place:
    """Where an open file is, provided that its path still leads to it."""
    file = process.descriptors[number]
    if file.place is None:
        raise Failure("EPERM")
    place = process.tree.resolve(file.place.path)
    if files.status_of(process.tree, place).inode != file.status().inode:
        raise Failure("ENOENT")
    return place


@serves_at("openat", "open", "dsom")
def openat(process: "Process", folder: int, path: str, flags: int, mode: int) -> int:
    descriptors = process.descriptors
    number = descriptors.free_number()
    return descriptors.put(number, descriptors.open(folder, path, flags, mode), flags)


@serves("creat", "sm")
def creat(process: "Process", path: str, mode: int) -> int:
    return openat(process, AT_FDCWD, path, files.O_WRONLY | files.O_CREAT | files.O_TRUNC, mode)


@serves("truncate", "sl")
@serves("truncate64", "sq")
def truncate(process: "Process", path: str, size: int) -> None:
    file = process.descriptors.open(AT_FDCWD, path, files.O_WRONLY, 0)
    try:
        file.truncate(size)
    finally:
        file.close()


@serves_at("faccessat faccessat2", "access", "dsm")
def faccessat(process: "Process", folder: int, path: str, mode: int) -> None:
    status = files.status_of(process.tree, process.descriptors.resolve(folder, path))
    if mode & 7 & ~(status.mode >> 6):
        raise Failure("EACCES")


@serves_at("mkdirat", "mkdir", "dsm")
def mkdirat(process: "Process", folder: int, path: str, mode: int) -> None:
    if process.tree.kind(process.descriptors.resolve(folder, path, follow=False)):
        raise Failure("EEXIST")
    os.mkdir(_entry(process, folder, path), mode & 0o777 & ~process.descriptors.umask)


@serves("unlinkat", "dsi")
def unlinkat(process: "Process", folder: int, path: str, flags: int) -> None:
    kind = process.tree.kind(process.descriptors.resolve(folder, path, follow=False))
    # Hosts differ in the errors that they give for these.
    if kind is None:
        raise Failure("ENOENT")
    if (kind == stat.S_IFDIR) != bool(flags & _AT_REMOVEDIR):
        raise Failure("EISDIR" if kind == stat.S_IFDIR else "ENOTDIR")
    (os.rmdir if flags & _AT_REMOVEDIR else os.unlink)(_entry(process, folder, path))


@serves("unlink", "s")
def unlink(process: "Process", path: str) -> None:
    unlinkat(process, AT_FDCWD, path, 0)


@serves("rmdir", "s")
def rmdir(process: "Process", path: str) -> None:
    unlinkat(process, AT_FDCWD, path, _AT_REMOVEDIR)


@serves("renameat2", "dsdsi")
@serves_at("renameat", "rename", "dsds")
def rename(process: "Process", folder: int, old: str, to: int, new: str, flags: int = 0) -> None:
    source, target = _entry(process, folder, old), _entry(process, to, new)
    if flags & ~_RENAME_NOREPLACE:
        raise Failure("EINVAL")
    if flags and os.path.lexists(target):
        raise Failure("EEXIST")
    os.replace(source, target)


@serves("linkat", "dsdsi")
def linkat(process: "Process", folder: int, old: str, to: int, new: str, flags: int) -> None:
    source = process.descriptors.resolve(folder, old, follow=bool(flags & _AT_SYMLINK_FOLLOW))
    kind = process.tree.kind(source)
    # Some hosts would link what a symbolic link points at.
    if kind != stat.S_IFREG:
        raise Failure("EPERM" if kind else "ENOENT")
    os.link(process.tree.writable(source), _entry(process, to, new))


@serves("link", "ss")
def link(process: "Process", old: str, new: str) -> None:
    linkat(process, AT_FDCWD, old, AT_FDCWD, new, 0)


@serves_at("symlinkat", "symlink", "sds")
def symlinkat(process: "Process", target: str, folder: int, path: str) -> None:
    # It could not lead the program out, but it would mislead the host's own tools afterwards.
    if (
        os.path.isabs(target)
        or target.startswith("/")
        or ".." in target.replace(os.sep, "/").split("/")
    ):
        raise Failure("EPERM", "a symbolic link to an absolute path or through '..' is refused")
    os.symlink(target, _entry(process, folder, path))


@serves_at("readlinkat", "readlink", "dsBu")
def readlinkat(process: "Process", folder: int, path: str, address: int, size: int) -> int:
    place = process.descriptors.resolve(folder, path, follow=False)
    kind = process.tree.kind(place)
    if kind != stat.S_IFLNK or place.host is None:
        raise Failure("EINVAL" if kind else "ENOENT")
    target = encode(os.readlink(place.host))[:size]
    process.memory.write(address, target)
    return len(target)


@serves_at("fchmodat", "chmod", "dsm")
def fchmodat(process: "Process", folder: int, path: str, mode: int) -> None:
    os.chmod(process.tree.writable(process.descriptors.resolve(folder, path)), mode & 0o777)


@serves("fchmod", "im")
def fchmod(process: "Process", number: int, mode: int) -> None:
    os.chmod(process.tree.writable(_opened(process, number)), mode & 0o777)


def _check_owner(user: int, group: int) -> None:
    if not {user, group} <= {-1, files.USER}:
        raise Failure("EPERM")


@serves("fchown fchown32", "iii")
def fchown(process: "Process", number: int, user: int, group: int) -> None:
    process.descriptors[number].status()
    _check_owner(user, group)


@serves("chown chown32 lchown lchown32", "sii")
def chown(process: "Process", path: str, user: int, group: int) -> None:
    fchownat(process, AT_FDCWD, path, user, group)


@serves("fchownat", "dsii")
def fchownat(process: "Process", folder: int, path: str, user: int, group: int) -> None:
    files.status_of(process.tree, process.descriptors.resolve(folder, path, follow=False))
    _check_owner(user, group)


@serves("utimensat_time64", "dppi")
def utimensat(
    process: "Process", folder: int, path: int, times: int, flags: int, size: int = 8
) -> None:
    if path:
        name = decode(process.memory.read_string(path))
        place = process.descriptors.resolve(folder, name, not flags & AT_SYMLINK_NOFOLLOW)
    else:
        place = _opened(process, folder)
    status = files.status_of(process.tree, place)
    if stat.S_ISLNK(status.mode):
        raise Failure("EOPNOTSUPP")
    words = process.memory.read_words(times, 4, size) if times else [0, _UTIME_NOW] * 2
    stamps = []
    for seconds, fraction, former in zip(words[::2], words[1::2], status.times, strict=False):
        special = {_UTIME_NOW: time.time_ns(), _UTIME_OMIT: former}
        fraction &= 0xFFFF_FFFF
        stamps.append(special.get(fraction, signed(seconds, 8 * size) * 10**9 + fraction))
    os.utime(process.tree.writable(place), ns=(stamps[0], stamps[1]))


@serves("utimensat", "dppi")
def old_utimensat(process: "Process", folder: int, path: int, times: int, flags: int) -> None:
    utimensat(process, folder, path, times, flags, process.machine.word)


@serves("chdir", "s")
def chdir(process: "Process", path: str) -> None:
    place = process.tree.resolve(path)
    if not stat.S_ISDIR(files.status_of(process.tree, place).mode):
        raise Failure("ENOTDIR")
    process.tree.current = place.path


@serves("fchdir", "i")
def fchdir(process: "Process", number: int) -> None:
    process.tree.current = process.descriptors.resolve(number, ".").path


@serves("getcwd", "Bu")
def getcwd(process: "Process", address: int, size: int) -> int:
    path = encode(process.tree.current) + b"\0"
    if len(path) > size:
        raise Failure("ERANGE")
    process.memory.write(address, path)
    return len(path)


@serves("umask", "m")
def umask(process: "Process", mask: int) -> int:
    former, process.descriptors.umask = process.descriptors.umask, mask & 0o777
    return former
