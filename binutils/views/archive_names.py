"""What nm and objdump call the members of an archive."""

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
