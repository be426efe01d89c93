"""What build systems ask a compiler about itself: -v, -dump... and -print-...."""

import os

from binutils import __version__
from compiler.driver.request import Request
from compiler.driver.targets import MULTIARCH, TRIPLES
from compiler.runtime import COMPILER_HEADERS
from compiler.runtime import linking as runtime

_GCC_VERSION = "4.2.1"
_OUR_TOOLS = ("as", "ld", "ar", "ranlib", "nm", "objdump", "readelf")


def answer(request: Request, flag: str, value: str) -> str:
    question = flag.removeprefix("print-")
    if question == "prog-name":
        from shutil import which

        return (value in _OUR_TOOLS and which(f"py{value}")) or value
    if question in ("file-name", "libgcc-file-name"):
        return _file_path(request, value or "libgcc.a")
    home = os.path.dirname(COMPILER_HEADERS) + os.sep
    libraries = os.pathsep.join(request.library_folders())
    return {
        "dumpmachine": TRIPLES[request.target.name],
        "dumpversion": _GCC_VERSION,
        "dumpfullversion": _GCC_VERSION,
        "search-dirs": f"install: {home}\nprograms: ={home}\nlibraries: ={libraries}",
        "sysroot": request.sysroot,
        "multiarch": MULTIARCH[request.target.name],
        "multi-lib": ".;",
    }.get(question, ".")


def _file_path(request: Request, name: str) -> str:
    folders = [os.path.dirname(COMPILER_HEADERS)] * name.startswith("include")
    folders += request.library_folders()
    if name == "libgcc.a":
        folders = [runtime.helpers_folder(request.target)]
    elif request.glibc is None and name.endswith((".a", ".o", ".so")):
        folders.append(runtime.libc_folder(request.target))
    return next(filter(os.path.exists, (os.path.join(each, name) for each in folders)), name)


def version_lines(request: Request) -> list[str]:
    return [
        f"Target: {TRIPLES[request.target.name]}",
        "Thread model: posix",
        f"C library: {request.glibc.library_folder if request.glibc else 'bundled'}",
        # Scripts like zlib's look here for "gcc" before they will pass -fPIC and -shared.
        f"pycc version {__version__} (pybinutils), compatible with gcc version {_GCC_VERSION}",
    ]


def search_lines(folders: list[str], first_bracketed: int) -> list[str]:
    """CMake and editors look for these very words."""
    return [
        '#include "..." search starts here:',
        *(f" {folder}" for folder in folders[:first_bracketed]),
        "#include <...> search starts here:",
        *(f" {folder}" for folder in folders[first_bracketed:]),
        "End of search list.",
    ]
