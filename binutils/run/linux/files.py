"""Open files, and the table of descriptors."""

import io
import os
import stat
import zlib
from typing import BinaryIO, Final, NamedTuple

from binutils.run.linux.errors import Failure
from binutils.run.linux.paths import DEVICES, STANDARD_STREAMS, Place, Tree
from binutils.text import encode

AT_FDCWD: Final = -100
USER: Final = 1000  # The program's user and group, who own every file.
MAX_DESCRIPTORS: Final = 1024
O_RDONLY: Final = 0
O_WRONLY: Final = 1
O_RDWR: Final = 2
O_CREAT: Final = 0x40
O_EXCL: Final = 0x80
O_TRUNC: Final = 0x200
O_APPEND: Final = 0x400
O_NONBLOCK: Final = 0x800
O_DIRECTORY: Final = 0x1_0000
O_NOFOLLOW: Final = 0x2_0000
O_CLOEXEC: Final = 0x8_0000
O_PATH: Final = 0x20_0000
O_TMPFILE: Final = 0x40_0000


class Status(NamedTuple):
    mode: int
    size: int = 0
    inode: int = 1
    device: int = 0
    links: int = 1
    times: tuple[int, int, int] = (0, 0, 0)  # Of access, modification and change, in nanoseconds.


def host_status(status: os.stat_result) -> Status:
    times = status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns
    # Programs with 32-bit offsets fail on a larger inode number.
    inode = status.st_ino % 0xFFFF_FFFB or 1
    return Status(
        status.st_mode, status.st_size, inode, status.st_dev % 0xFB + 1, status.st_nlink, times
    )


def status_of(tree: Tree, place: Place) -> Status:
    if place.host is not None:
        return host_status(os.lstat(place.host))
    kind = tree.kind(place)
    if kind is None:
        raise Failure("ENOENT")
    mode = kind | (0o666 if kind == stat.S_IFCHR else 0o555)
    return Status(mode, len(tree.served.get(place.path, b"")), zlib.crc32(encode(place.path)))


class File:
    """What was opened only to stand for a path. The other kinds can do more."""

    def __init__(self, flags: int, place: Place | None, status: Status) -> None:
        self.flags = flags
        self.place = place  # None for a standard stream.
        self._status = status

    def status(self) -> Status:
        return self._status

    def read(self, size: int) -> bytes:
        raise Failure("EBADF")

    def write(self, data: bytes) -> int:
        raise Failure("EBADF")

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        raise Failure("ESPIPE")

    def truncate(self, size: int) -> None:
        raise Failure("EINVAL")

    def sync(self) -> None:
        """Have the host put what was written on its disk."""

    def is_terminal(self) -> bool:
        return False

    def close(self) -> None:
        """The last descriptor is gone."""

    def read_at(self, offset: int, size: int) -> bytes:
        position = self.seek(0, os.SEEK_CUR)
        self.seek(offset)
        try:
            return self.read(size)
        finally:
            self.seek(position)


class Stream(File):
    """A file of the host, a served file or a standard stream."""

    def __init__(self, flags: int, place: Place | None, status: Status, stream: BinaryIO) -> None:
        super().__init__(flags, place, status)
        self._stream = stream

    def status(self) -> Status:
        try:
            return host_status(os.fstat(self._stream.fileno()))
        except io.UnsupportedOperation:
            return self._status

    def read(self, size: int) -> bytes:
        if self.flags & 3 == O_WRONLY:
            raise Failure("EBADF")
        data: bytes | None = getattr(self._stream, "read1", self._stream.read)(size)
        if data is None:
            raise Failure("EAGAIN")
        return data

    def write(self, data: bytes) -> int:
        if self.flags & 3 == O_RDONLY:
            raise Failure("EBADF")
        if self.flags & O_APPEND and self._stream.seekable():
            self._stream.seek(0, os.SEEK_END)
        count: int | None = self._stream.write(data)
        self._stream.flush()
        if count is None:
            raise Failure("EAGAIN")
        return count

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if not stat.S_ISREG(self.status().mode):
            raise Failure("ESPIPE")
        if not 0 <= whence <= 2 or (whence == os.SEEK_SET and offset < 0):
            raise Failure("EINVAL")
        return self._stream.seek(offset, whence)

    def truncate(self, size: int) -> None:
        if self.flags & 3 == O_RDONLY or size < 0 or not stat.S_ISREG(self.status().mode):
            raise Failure("EINVAL")
        self._stream.truncate(size)

    def sync(self) -> None:
        if self.place and self.place.host and self.flags & 3 != O_RDONLY:
            os.fsync(self._stream.fileno())

    def is_terminal(self) -> bool:
        return self._stream.isatty()

    def close(self) -> None:
        if self.place:
            self._stream.close()


class Device(File):
    def read(self, size: int) -> bytes:
        name = self.place.path if self.place else ""
        return os.urandom(size) if "random" in name else bytes(size if "zero" in name else 0)

    def write(self, data: bytes) -> int:
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return 0


class Folder(File):
    """It is known by its path, which is walked anew at each use."""

    position = 0
    names: list[str] | None = None

    def read(self, size: int) -> bytes:
        raise Failure("EISDIR")

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.position = max(0, offset + self.position * (whence == os.SEEK_CUR))
        if self.position == 0:
            self.names = None
        return self.position


class Descriptors:
    def __init__(self, tree: Tree, streams: tuple[BinaryIO | None, ...]) -> None:
        self.umask = 0o022
        self.closed_on_exec: set[int] = set()
        self._tree = tree
        self._files: dict[int, File] = {
            number: Stream(min(number, O_WRONLY), None, Status(stat.S_IFIFO | 0o600), stream)
            for number, stream in enumerate(streams)
            if stream is not None
        }

    def __contains__(self, number: int) -> bool:
        return number in self._files

    def __getitem__(self, number: int) -> File:
        if number not in self._files:
            raise Failure("EBADF")
        return self._files[number]

    def free_number(self, lowest: int = 0) -> int:
        for number in range(max(lowest, 0), MAX_DESCRIPTORS):
            if number not in self._files:
                return number
        raise Failure("EMFILE")

    def put(self, number: int, file: File, flags: int = 0) -> int:
        if not 0 <= number < MAX_DESCRIPTORS:
            raise Failure("EBADF")
        if self._files.get(number, file) is not file:
            self.close(number)
        self._files[number] = file
        if flags & O_CLOEXEC:
            self.closed_on_exec.add(number)
        return number

    def close(self, number: int) -> None:
        file = self[number]
        del self._files[number]
        self.closed_on_exec.discard(number)
        if file not in self._files.values():
            file.close()

    def close_all(self) -> None:
        for number in list(self._files):
            self.close(number)

    def resolve(self, folder: int, path: str, follow: bool = True) -> Place:
        """A path as the `*at` calls take it."""
        if folder == AT_FDCWD or path.startswith("/"):
            return self._tree.resolve(path, None, follow)
        file = self[folder]
        if not isinstance(file, Folder) or file.place is None:
            raise Failure("ENOTDIR")
        return self._tree.resolve(path, file.place.path, follow)

    def open(self, folder: int, path: str, flags: int, mode: int) -> File:
        is_new = flags & (O_CREAT | O_EXCL) == O_CREAT | O_EXCL
        place = self.resolve(folder, path, not is_new and not flags & O_NOFOLLOW)
        kind = self._tree.kind(place)
        _check_opening(kind, flags, is_new, path.endswith("/"))
        if kind is None:
            return self._open_on_host(place, flags, mode)
        status = status_of(self._tree, place)
        if kind == stat.S_IFDIR or flags & O_PATH:
            return (Folder if kind == stat.S_IFDIR else File)(flags, place, status)
        if place.path in STANDARD_STREAMS:
            return self[STANDARD_STREAMS.index(place.path)]
        if place.path in DEVICES:
            return Device(flags, place, status)
        if kind != stat.S_IFREG:
            # A device, pipe or socket in the folder is a way to something outside it.
            raise Failure("ELOOP" if kind == stat.S_IFLNK else "EACCES")
        if place.host is None and not flags & (3 | O_TRUNC):
            return Stream(flags, place, status, io.BytesIO(self._tree.served[place.path]))
        return self._open_on_host(place, flags, mode)

    def _open_on_host(self, place: Place, flags: int, mode: int) -> File:
        host_flags, kind = ((os.O_RDONLY, "rb"), (os.O_WRONLY, "wb"), (os.O_RDWR, "r+b"))[flags & 3]
        for bit, host_bit in (O_CREAT, os.O_CREAT), (O_EXCL, os.O_EXCL), (O_TRUNC, os.O_TRUNC):
            host_flags |= host_bit if flags & bit else 0
        host_flags |= getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)
        number = os.open(self._tree.writable(place), host_flags, mode & 0o777 & ~self.umask)
        return Stream(flags, place, Status(stat.S_IFREG), io.FileIO(number, kind))


def _check_opening(kind: int | None, flags: int, is_new: bool, names_folder: bool) -> None:
    if flags & 3 == 3 or flags & O_TMPFILE:
        raise Failure("EOPNOTSUPP" if flags & O_TMPFILE else "EINVAL")
    if kind is None:
        if names_folder or not flags & O_CREAT:
            raise Failure("EISDIR" if flags & O_CREAT else "ENOENT")
    elif is_new:
        raise Failure("EEXIST")
    elif kind == stat.S_IFDIR and flags & (3 | O_CREAT):
        raise Failure("EISDIR")
    elif kind != stat.S_IFDIR and flags & O_DIRECTORY:
        raise Failure("ENOTDIR")
