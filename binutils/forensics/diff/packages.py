"""Two Debian packages, compared as the trees that they hold. Nothing is written to the disk."""

import hashlib
import io
import lzma
import posixpath
import sys
import zlib
from typing import NamedTuple

from binutils.diagnostics import Diagnostics, FormatError
from binutils.elf.archive import Archive
from binutils.elf.image import Buffer
from binutils.forensics.diff.comparison import NO_DETAILS, Comparison, Kind, gravest
from binutils.forensics.diff.contents import KIND_NAMES, kind_of
from binutils.forensics.diff.files import compare_buffers
from binutils.forensics.diff.model import Change, FileInfo
from binutils.forensics.diff.trees import compare_descriptions, named

if sys.version_info >= (3, 14):
    import tarfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, tarfile

MAX_UNPACKED = 2 << 30
_COST_OF_AN_ENTRY = 2048  # So that empty files are limited too.
_FOLDERS = {"control.tar": "DEBIAN", "data.tar": ""}  # As `dpkg-deb -R` lays them out.
_DAMAGE = tarfile.TarError, EOFError, OSError, lzma.LZMAError, zlib.error, ZstdError


class _Packed(NamedTuple):
    kind: Kind
    description: str
    info: FileInfo
    mode: str
    owner: str
    data: bytes | None  # Only an ordinary file has any.


def compare_packages(old: Buffer, new: Buffer, paths: tuple[str, str]) -> Comparison:
    """For packages that differ in some byte."""
    before, after = _unpack(old, paths[0]), _unpack(new, paths[1])
    names = sorted(before | after, key=lambda name: name.split("/"))
    found = (named(_compare(before.get(name), after.get(name)), name) for name in names)
    # As in a tree, a folder is listed only for a change of its own.
    children = tuple(
        child
        for child in found
        if child.kind != "directory" or child.verdict not in ("identical", "added", "removed")
    )
    sides = FileInfo(paths[0], len(old)), FileInfo(paths[1], len(new))
    verdict, details = gravest(children), NO_DETAILS
    if verdict == "identical":
        verdict = "metadata"
        digests = (f"SHA-256 {hashlib.sha256(data).hexdigest()[:12]}" for data in (old, new))
        packing = Change("packing (dates, order or compression)", *digests)
        details = details._replace(metadata=(packing,))
    return Comparison("directory", verdict, *sides, details, children)


def _compare(old: _Packed | None, new: _Packed | None) -> Comparison:
    if old and new and old.data is not None and new.data is not None:
        found = compare_buffers(old.data, new.data, (old.info.path, new.info.path), follow=False)
    else:
        infos = old and old.info, new and new.info
        found = compare_descriptions(_describe(old), _describe(new), infos)
    if old and new and old.kind == new.kind:
        changes = Change("mode", old.mode, new.mode), Change("owner", old.owner, new.owner)
        found = found.with_attributes([*found.attributes, *changes])
    return found


def _describe(entry: _Packed | None) -> tuple[Kind, str | None]:
    return (entry.kind, entry.description) if entry else ("special", None)


def _unpack(data: Buffer, path: str) -> dict[str, _Packed]:
    archive = Archive(data, Diagnostics(path))
    files: dict[str, _Packed] = {}
    room = MAX_UNPACKED
    for member in archive.members:
        contents = archive.member_data(member)[:]
        folder = _FOLDERS.get(".".join(member.name.split(".")[:2]))
        if folder is None:
            name = f"DEBIAN/{member.name}"
            files[name] = _file(f"{path}({name})", contents, f"{member.mode & 0o7777:04o}", "0:0")
            continue
        try:
            with tarfile.open(fileobj=io.BytesIO(contents)) as tar:
                for entry in tar:
                    room -= entry.size + _COST_OF_AN_ENTRY
                    if room < 0:
                        cause = f"holds over {MAX_UNPACKED >> 30} GiB; unpack it with dpkg-deb -R"
                        raise FormatError(path, cause)
                    if name := posixpath.normpath(f"/{folder}/{entry.name}").lstrip("/"):
                        files[name] = _read(tar, entry, f"{path}({name})")
        except _DAMAGE as error:
            cause = str(error).splitlines()[0].rstrip(":")
            raise FormatError(path, f"cannot unpack {member.name}: {cause}") from error
    if archive.warnings:
        raise FormatError(path, archive.warnings[0])
    return files


def _read(tar: tarfile.TarFile, entry: tarfile.TarInfo, path: str) -> _Packed:
    mode, owner = f"{entry.mode:04o}", f"{entry.uid}:{entry.gid}"
    if entry.isreg() and (stream := tar.extractfile(entry)):
        return _file(path, stream.read(), mode, owner)
    kind: Kind = "directory" if entry.isdir() else "link" if entry.linkname else "special"
    description = "hard link" if entry.islnk() else KIND_NAMES[kind]
    if kind == "link":
        description += f" to {entry.linkname}"
    elif kind == "special":
        description += f" {entry.type.decode('latin-1')} {entry.devmajor}:{entry.devminor}"
    return _Packed(kind, description, FileInfo(path, 0), mode, owner, None)


def _file(path: str, data: bytes, mode: str, owner: str) -> _Packed:
    kind = kind_of(data)
    description = f"{KIND_NAMES[kind]}, {len(data):,} bytes, mode {mode}"
    return _Packed(kind, description, FileInfo(path, len(data)), mode, owner, data)
