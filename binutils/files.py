"""Reading source text, and writing output so that a failed run loses nothing."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from binutils.diagnostics import FormatError
from binutils.text import decode

# As one of a file's parts, these zeros take no room on a disk that can leave them out.
HOLE = bytes(1 << 20)


def source_text(raw: bytes, path: str) -> str:
    """Text with "\\n" line ends and no BOM. Bytes that are not UTF-8 are kept as surrogates."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FormatError(path, "is UTF-16 text; save it as UTF-8")
    if b"\r" in raw:
        # A lone CR ends a line only in a file without LF; elsewhere it may be part of a string.
        raw = raw.replace(b"\r\n" if b"\n" in raw else b"\r", b"\n")
    return decode(raw.removeprefix(codecs.BOM_UTF8))


def read_source(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return source_text(file.read(), path)


def is_among(output: str, inputs: Iterable[str]) -> bool:
    """Whether writing `output` would destroy one of the inputs, under any of its names."""
    existing = filter(os.path.exists, inputs)
    return os.path.isfile(output) and any(os.path.samefile(output, path) for path in existing)


def spell_for_make(path: str) -> str:
    """As a target or a prerequisite of a rule."""
    return path.replace("$", "$$").replace(" ", "\\ ").replace("\t", "\\\t").replace("#", "\\#")


def replace_file(
    path: str,
    parts: Iterable[bytes | bytearray],
    mode: int | None = None,
    prepare: Callable[[str], None] | None = None,
) -> None:
    """A reader finds the former file or the whole new one, never a part.

    Without a `mode`, which the umask limits, a file keeps its permissions. A device or a pipe,
    such as /dev/null, is written to, and so is an open file that is named like /dev/stdout.
    `prepare` is given the path of the complete new file, before that takes the former's place.
    """
    try:
        if (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.writelines(parts)
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(parts)
        else:
            _replace(os.path.realpath(path), parts, mode, prepare)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error


def _descriptor(path: str) -> int | None:
    folder, name = os.path.split(path)
    if folder in ("/dev/fd", "/proc/self/fd") and name.isdecimal() and os.path.exists(path):
        return int(name)
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(path)


def replace_entry(path: str, parts: Iterable[bytes | bytearray], mode: int) -> None:
    """Like `replace_file`, but a link or a device at `path` is itself replaced."""
    try:
        _replace(path, parts, mode)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error


def _replace(
    target: str,
    parts: Iterable[bytes | bytearray],
    mode: int | None,
    prepare: Callable[[str], None] | None = None,
) -> None:
    temporary = os.path.join(os.path.dirname(target), f".pybinutils-{os.urandom(8).hex()}")

    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666 if mode is None else mode)

    with _removing(temporary):
        with open(temporary, "xb", opener=create) as file:
            if mode is None and os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode & 0o777)
            for part in parts:
                if part is HOLE:
                    file.truncate(file.seek(len(HOLE), os.SEEK_CUR))
                else:
                    file.write(part)
        if prepare:
            prepare(temporary)
        os.replace(temporary, target)


@contextmanager
def _removing(path: str) -> Iterator[None]:
    """Afterwards the file is gone, even if a signal has ended the process."""
    import signal

    def remove(number: int = 0, _: object = None) -> None:
        with suppress(OSError):
            os.unlink(path)
        for each in caught:
            signal.signal(each, signal.SIG_DFL)
        if number:
            signal.raise_signal(number)

    caught: list[int] = []
    with suppress(ValueError):  # Only the main thread can catch signals.
        for fatal in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(fatal) == signal.SIG_DFL:
                signal.signal(fatal, remove)
                caught.append(fatal)
    try:
        yield
    finally:
        remove()
