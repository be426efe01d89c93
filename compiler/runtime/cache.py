"""Where the built runtime is kept. A folder there appears whole, by a rename, or not at all."""

import os
import zlib
from collections.abc import Iterator
from typing import Final

from binutils import __version__
from binutils.diagnostics import UsageError
from binutils.text import encode
from compiler.runtime import SOURCES
from compiler.target import Target

_PACKAGES: Final = ["binutils", "compiler"]
_MADE_FROM_SOURCES: Final = ("__pycache__", ".so", ".pyd")
_folders: dict[tuple[str, str], str] = {}
_fingerprints: list[str] = []


def built(target: Target, part: str) -> str:
    """The folder that holds `part`, which is "helpers" or "libc", with forward slashes."""
    target = Target(target.name, target.isa, target.abi)  # Without x86's extensions.
    name = "-".join(filter(None, [target.isa or target.name, target.abi, part]))
    key = (os.environ.get("PYCC_CACHE", ""), name)
    if key not in _folders or not os.path.isdir(_folders[key]):
        _folders[key] = _find_or_build(target, part, name).replace(os.sep, "/")
    return _folders[key]


def _find_or_build(target: Target, part: str, name: str) -> str:
    folder = os.path.join(_user_cache(), fingerprint(), name)
    if not os.path.isdir(folder) and not _can_write(os.path.dirname(folder)):
        folder = os.path.join(_private_temporary_folder(), fingerprint(), name)
    if not os.path.isdir(folder):
        from compiler.runtime.builder import build

        try:
            build(target, part, folder)
        except OSError as error:  # A failed write names no file, and would seem to be the output's.
            raise OSError(error.errno, error.strerror, error.filename or folder) from error
    return folder


def _user_cache() -> str:
    if chosen := os.environ.get("PYCC_CACHE"):
        return os.path.abspath(chosen)
    from platformdirs import user_cache_dir

    return os.path.join(user_cache_dir("pybinutils", appauthor=False), "runtime")


def _can_write(folder: str) -> bool:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _private_temporary_folder() -> str:
    """What is found there is linked into programs, so no other user may have made it."""
    import tempfile

    user = os.getuid() if hasattr(os, "getuid") else None
    folder = os.path.join(tempfile.gettempdir(), f"pybinutils-runtime-{user or 0}")
    os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if user is not None and (status.st_uid != user or status.st_mode & 0o077):
        raise UsageError(f"{folder} is not private; set PYCC_CACHE to a folder that can be written")
    return folder


def fingerprint() -> str:
    """It follows the contents of the runtime and of the tools, and not their place or age."""
    if not _fingerprints:
        root = os.path.dirname(os.path.dirname(SOURCES))
        sums = "".join(line for name in _PACKAGES for line in _checksums(root, name))
        text = encode(sums)
        _fingerprints.append(f"{__version__}-{zlib.crc32(text):08x}{zlib.adler32(text):08x}")
    return _fingerprints[0]


def _checksums(root: str, folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(f"{root}/{folder}"), key=lambda entry: entry.name):
        if entry.name.endswith(_MADE_FROM_SOURCES) or entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _checksums(root, f"{folder}/{entry.name}")
        else:
            with open(entry, "rb", buffering=0) as file:
                yield f"{folder}/{entry.name} {zlib.crc32(file.readall())}\n"
