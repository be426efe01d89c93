"""What ar, nm and objdump show of the members of an archive."""

import stat
import time

from binutils.diagnostics import FormatError
from binutils.elf.archive import Archive, Member


def stored_member(archive: Archive, member: Member) -> Member:
    """The member itself, or the one in another archive that a thin archive's entry points at."""
    if member.nested_offset is None:
        return member
    try:
        return archive.nested_member(member)
    except (FormatError, OSError):
        return member  # Opening it reports the fault.


def member_name(archive: Archive, member: Member) -> str:
    stored = stored_member(archive, member)
    return stored.external_path or stored.name


def member_summary(member: Member) -> str:
    """What `ar tv` puts before a name."""
    when = time.ctime(member.date)
    mode = stat.filemode(member.mode & 0o7777)[1:]
    return f"{mode} {member.uid}/{member.gid} {member.size:6} {when[4:16]} {when[20:24]} "
