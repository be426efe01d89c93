"""Finding a target's glibc: native, multilib, in Debian's cross folders, or under a sysroot."""

import os

from compiler.driver.targets import MULTIARCH, TRIPLES
from compiler.target import I386, X86_64, Target

_INTERPRETERS = {X86_64: "/lib64/ld-linux-x86-64.so.2", I386: "/lib/ld-linux.so.2"}
_FORMATS = {X86_64: b"elf64-x86-64", I386: b"elf32-i386"}


class Glibc:
    def __init__(self, library_folder: str, header_folders: list[str], interpreter: str) -> None:
        self.library_folder = library_folder
        self.header_folders = header_folders
        self.interpreter = interpreter


def find_glibc(target: Target, sysroot: str) -> Glibc | None:
    if target.name not in _INTERPRETERS:
        return None
    multiarch, cross = MULTIARCH[target.name], f"/usr/{TRIPLES[target.name]}"
    native = [f"/usr/local/include/{multiarch}", "/usr/local/include", f"/usr/include/{multiarch}"]
    # With multilib, the kernel's headers for both sizes are in the 64-bit folder.
    multilib = [*native, f"/usr/include/{MULTIARCH[X86_64]}"]
    layouts = {
        f"/usr/lib/{multiarch}": [*native, "/usr/include"],
        f"/usr/lib{target.word * 8}": [*multilib, "/usr/include"],
        "/usr/lib": [*native, "/usr/include"],
        f"{cross}/lib": [f"{cross}/include", "/usr/include"],
        "/lib": ["/include", "/usr/include"],
    }
    for libraries, headers in layouts.items():
        if _holds_glibc(sysroot + libraries, target):
            folders = [sysroot + each for each in headers if os.path.isdir(sysroot + each)]
            if any(os.path.isfile(f"{folder}/stdio.h") for folder in folders):
                return Glibc(sysroot + libraries, folders, _INTERPRETERS[target.name])
    return None


def _holds_glibc(folder: str, target: Target) -> bool:
    """Its libc.so is a linker script that names the file format."""
    try:
        with open(f"{folder}/libc.so", "rb") as script:
            return _FORMATS[target.name] in script.read(4096) and os.path.isfile(f"{folder}/crt1.o")
    except OSError:
        return False
