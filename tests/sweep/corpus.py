"""Real files to compare on: this system's own, the cross libcs and picolibc."""

import random
from pathlib import Path

from binutils.diagnostics import FormatError
from binutils.elf.archive import Archive
from binutils.elf.opening import open_file

GROUPS = {
    "programs": ["/usr/bin/*", "/usr/sbin/*", "/usr/libexec/**/*"],
    "libraries": ["/usr/lib/x86_64-linux-gnu/**/*", "/usr/lib/gcc/**/*", "/usr/lib32/*"],
    "cross": ["/usr/*-linux-gnu*/lib*/*", "/usr/lib/gcc-cross/*/*/*"],
    "picolibc": ["/usr/lib/picolibc/*/lib/**/rv32*/**/*"],
}


def machine_of(path):
    """The `e_machine` of an ELF file or of an archive's first member; None for other files."""
    try:
        opened = open_file(path)
        if isinstance(opened, Archive):
            return opened.open(opened.members[0]).machine if opened.members else None
        return opened.machine
    except (FormatError, OSError):
        return None


def sample(group, count, max_size, seed):
    """Up to `count` files of a group, the same for the same seed and system."""
    paths = {
        path
        for pattern in GROUPS[group]
        for path in Path("/").glob(pattern[1:])
        if not path.is_symlink() and path.is_file() and path.stat().st_size <= max_size
    }
    shuffled = random.Random(seed).sample(sorted(paths), len(paths))
    chosen = []
    for path in shuffled:
        if len(chosen) == count:
            break
        if machine_of(path) is not None:
            chosen.append(path)
    return chosen
