"""What a scan says about a file. Names are as the file has them, not escaped."""

from typing import NamedTuple

from binutils.elf.core import Core
from binutils.forensics.hardening import Hardening


class Finding(NamedTuple):
    kind: str  # Such as "appended-data"; docs/pyelfscan.md lists them.
    detail: str


class Scan(NamedTuple):
    """Of a file whose ELF header cannot be read, only the fields up to `findings` are filled."""

    path: str
    size: int
    sha256: str
    entropy: float  # Of the whole file, in bits a byte.
    findings: tuple[Finding, ...]
    machine: str | None = None
    bits: int | None = None
    byte_order: str | None = None
    type: str | None = None
    build_id: str | None = None
    interpreter: str | None = None
    libraries: tuple[str, ...] = ()
    run_path: tuple[str, ...] = ()
    hardening: Hardening = Hardening("unknown", "unknown", "unknown", "unknown", "unknown")
    core: Core | None = None


class ScanError(NamedTuple):
    """A file or directory that could not be scanned."""

    path: str
    cause: str
