"""Writing an archive's members out as files, none of them outside the chosen folder."""

import ntpath
import os

from binutils.diagnostics import FormatError
from binutils.elf.archive import Archive, Member
from binutils.files import replace_entry


def extract_member(
    archive: Archive, member: Member, folder: str = "", keep_date: bool = False
) -> str:
    """Return the path that was written. A link that lies there is replaced, not followed."""
    if archive.is_thin:
        raise FormatError(archive.path, "is a thin archive, whose members are files already")
    data = member.stored_data()
    if len(data) < member.size:
        raise FormatError(archive.path, f"member '{member.name}' is cut short, and not extracted")
    *folders, name = _safe_parts(archive, member)
    root = os.path.join(os.path.realpath(folder), "") if folders else ""
    for part in folders:
        folder = os.path.join(folder, part)
        if not os.path.lexists(folder):
            os.mkdir(folder)
        elif not (os.path.realpath(folder) + os.sep).startswith(root):
            raise FormatError(archive.path, f"member '{member.name}' leads outside through a link")
    path = os.path.join(folder, name)
    # A header without permissions, as some tools write, would make a file that nobody can read.
    replace_entry(path, [data], member.mode & 0o777 or 0o644)
    if keep_date:
        os.utime(path, (member.date, member.date))
    return path


def _safe_parts(archive: Archive, member: Member) -> list[str]:
    """Of a name that could lead elsewhere on any system, only the last part is used."""
    name = member.name
    parts = name.replace("\\", "/").split("/")
    has_drive = any(ntpath.splitdrive(part)[0] for part in parts)
    last = parts[-1].rpartition(":")[2] if has_drive else parts[-1]
    if last in ("", ".", ".."):
        raise FormatError(archive.path, f"member '{name}' has no file name, and is not extracted")
    if has_drive or "\\" in name or not parts[0] or ".." in parts:
        archive.diagnostics.disagree(f"member '{name}' could lead elsewhere; extracted as '{last}'")
        return [last]
    return [part for part in parts if part not in ("", ".")]
