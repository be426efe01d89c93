"""`-wk`: the sections that name separate debug files."""

from binutils.dwarf.links import read_link
from binutils.dwarf.sections import DebugSection
from binutils.text import display, unicode_text
from binutils.views.dwarf.dump import Dump, number

_OCTETS_IN_A_ROW = 26


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section, raw=section.kind == "sup")
    link, line = read_link(section), dump.out.line
    if link is None:
        return
    if section.kind == "sup":
        line(f"  Version:      {link.version}\n  Is Supp:      {link.is_supplement}")
        line(f"  Filename:     {display(link.name)}\n  Checksum Len: {len(link.check)}")
        if link.check:
            line("  Checksum:     " + "".join(f"0x{byte:x} " for byte in link.check))
        return
    line(f"  Separate debug info file: {display(link.name)}")
    if section.kind == "gnu_debuglink":
        line(f"  CRC value: {number(int.from_bytes(link.check))}\n")
        return
    label = f"  Build-ID ({number(len(link.check))} bytes):"
    line(label + _octets(link.check, len(label), dump.options.wide) + "\n")


def _octets(data: bytes, column: int, wide: bool) -> str:
    """They follow a label if they fit beside it, and else fill rows of their own."""
    words = [f" {byte:02x}" for byte in data]
    if wide or len(data) < (80 - column) // 3:
        return "".join(words)
    rows = range(0, len(words), _OCTETS_IN_A_ROW)
    return "".join("\n" + "".join(words[start : start + _OCTETS_IN_A_ROW]) for start in rows)


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    link = read_link(section)
    return {"link": link and {"name": unicode_text(link.name), "check": link.check.hex()}}
