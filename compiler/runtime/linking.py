"""What the driver asks of the runtime: words for the linker.

A function that names a built file builds it if need be, and may raise `BinutilsError`.
`mode` is "static", "dynamic", "pie", "shared" or, with glibc, "static-pie".
"""

import os
from typing import Final

from compiler.runtime.cache import built
from compiler.runtime.loading import LIBRARY_NAME
from compiler.target import I386, X86_64, Target

_GCC_FOLDERS: Final = {
    X86_64: ["gcc*/x86_64-*linux*/*"],
    I386: ["gcc*/i?86-*linux*/*", "gcc/x86_64-*linux*/*/32"],
}


def helpers_folder(target: Target) -> str:
    """For -L. It holds the arithmetic helpers as libgcc.a, which -nostdlib users ask for."""
    return built(target, "helpers")


def libc_folder(target: Target) -> str:
    """For -L. It answers -lc, and -lm, -ldl and -lrt, whose functions are all in the C library."""
    return built(target, "libc")


def start_files(target: Target, mode: str) -> list[str]:
    """The first inputs of a link with the bundled libc."""
    return [] if mode == "shared" else [f"{libc_folder(target)}/start.o"]


def bundled_libraries(target: Target, mode: str) -> list[str]:
    """The last words of a link with the bundled libc."""
    folder, helpers = libc_folder(target), f"{helpers_folder(target)}/libgcc.a"
    if mode.startswith("static"):
        return ["--start-group", f"{folder}/libc.a", helpers, "--end-group"]
    for_programs = ["--export-dynamic-symbol=__global_pointer$"] * (mode != "shared")
    return [helpers, interpreter(target), *for_programs]


def interpreter(target: Target) -> str:
    """The shared C library is its programs' loader too."""
    return f"{libc_folder(target)}/{LIBRARY_NAME}"


def glibc_companions(target: Target, mode: str, sysroot: str = "") -> list[str]:
    """What glibc expects of a compiler, for the group that holds -lc. It replaces crtbegin.o too.

    GCC's own libraries follow where they are installed. Its objects may need helpers that pycc has
    no use for, such as complex arithmetic, and only its unwinder makes `pthread_exit` and
    `backtrace` work in a static program. That finds its tables through --eh-frame-hdr.
    """
    folder, gcc = helpers_folder(target), _gcc_folder(target, sysroot)
    words = [f"{folder}/libgcc.a", *[f"{gcc}/libgcc.a"] * bool(gcc)]
    if mode.startswith("static"):
        words += ["--eh-frame-hdr", f"{gcc}/libgcc_eh.a" if gcc else f"{folder}/no_unwinder.a"]
    return words


def _gcc_folder(target: Target, sysroot: str) -> str:
    from glob import escape, glob

    patterns = _GCC_FOLDERS.get(target.name, [])
    found = [p for f in patterns for p in glob(f"{escape(sysroot)}/usr/lib/{f}/libgcc_eh.a")]
    return os.path.dirname(max(found, default=""))
