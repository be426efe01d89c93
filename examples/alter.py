"""Fill a folder with copies of a test program, some of them altered, to practise on."""

import sys
from pathlib import Path

import binutils

original = Path(__file__).resolve().parent.parent / "fixtures/scan/full"
data, elf = original.read_bytes(), binutils.open_elf(original)


def patched(old, offset, new):
    return old[:offset] + new + old[offset + len(new) :]


# Offsets within ELF64's file header and section header.
E_SHOFF, E_SHNUM, SH_OFFSET = 40, 60, 24
strings_header = elf.header.e_shoff + elf.section(".dynstr").index * elf.header.e_shentsize

folder = Path(sys.argv[1])
folder.mkdir()
for name, contents in {
    "clean": data,
    "carrier": data + b"PK\3\4 and an archive",
    "headless": patched(patched(data, E_SHOFF, bytes(8)), E_SHNUM, bytes(4)),
    "liar": patched(data, strings_header + SH_OFFSET, (0x40).to_bytes(8, "little")),
    "redirected": data.replace(b"/opt/lib", b"/tmp/lib"),
}.items():
    (folder / name).write_bytes(contents)
