"""Linux's error numbers, and the way from the host's to them."""

import errno
from typing import Final

_FIRST: Final = """EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN ENOMEM
EACCES EFAULT ENOTBLK EBUSY EEXIST EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY ETXTBSY
EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM ERANGE EDEADLK ENAMETOOLONG ENOLCK ENOSYS ENOTEMPTY
ELOOP"""
NUMBERS: Final = {name: number for number, name in enumerate(_FIRST.split(), 1)} | {
    "EOVERFLOW": 75,
    "EOPNOTSUPP": 95,
    "ETIMEDOUT": 110,
    "EDQUOT": 122,
}


class Failure(Exception):
    """A system call fails with the error of this name. The user is told the `notice`, once."""

    def __init__(self, name: str, notice: str = "") -> None:
        self.name = name
        self.notice = notice


def host_failure(error: OSError) -> Failure:
    names = (name for name in NUMBERS if getattr(errno, name, 0) == error.errno)
    return Failure(next(names, "EIO"))
