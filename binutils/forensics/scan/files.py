"""The scan of one file."""

import mmap
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf.constants import ELF_MAGIC
from binutils.elf.core import read_core
from binutils.elf.file import ElfFile
from binutils.forensics.hardening import hardening
from binutils.forensics.scan import facts
from binutils.forensics.scan.contents import sha256_and_entropy
from binutils.forensics.scan.findings import findings
from binutils.forensics.scan.record import Finding, Scan

NOT_ELF = "is not an ELF file"
NOT_ORDINARY = "is not an ordinary file"


def scan_file(path: str | os.PathLike[str]) -> Scan:
    """Raises `FormatError` for what is no ELF file, and `OSError` for what cannot be read."""
    path = os.fspath(path)
    with open_named(path) as file:
        return _scan(path, file)


def scan_if_elf(task: tuple[str, bool]) -> Scan | None:
    """The work of a worker: a path that the walk found ordinary, and whether it may be a link."""
    path, may_be_link = task
    with _open(path, may_be_link) as file:
        return _scan(path, file) if file.read(len(ELF_MAGIC)) == ELF_MAGIC else None


@contextmanager
def open_named(path: str) -> Iterator[BinaryIO]:
    """Open what the user says is an ELF file."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise FormatError(path, NOT_ORDINARY)
    with _open(path, True) as file:
        if file.read(len(ELF_MAGIC)) != ELF_MAGIC:
            raise FormatError(path, NOT_ELF)
        yield file


def _open(path: str, may_be_link: bool) -> BinaryIO:
    # Since it was examined, the file may have been swapped for a link or a pipe.
    extra = getattr(os, "O_NONBLOCK", 0) | (0 if may_be_link else getattr(os, "O_NOFOLLOW", 0))
    file = open(path, "rb", 0, opener=lambda name, flags: os.open(name, flags | extra))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise FormatError(path, NOT_ORDINARY)
    return file


def map_whole(file: BinaryIO) -> mmap.mmap:
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _scan(path: str, file: BinaryIO) -> Scan:
    with map_whole(file) as data:
        scan = Scan(path, len(data), *sha256_and_entropy(file, len(data)), ())
        try:
            return _describe(scan, ElfFile(data, Diagnostics(path)), file)
        except FormatError as error:
            return scan._replace(findings=(Finding("damaged", error.cause),))


def _describe(scan: Scan, elf: ElfFile, file: BinaryIO) -> Scan:
    return scan._replace(
        machine=facts.machine(elf),
        bits=elf.bits,
        byte_order=elf.byte_order,
        type=facts.file_type(elf),
        build_id=facts.build_id(elf),
        interpreter=facts.interpreter(elf),
        libraries=tuple(elf.needed_libraries),
        run_path=facts.run_path(elf),
        hardening=hardening(elf),
        core=read_core(elf),
        findings=findings(elf, file),
    )
