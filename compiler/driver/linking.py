"""The linker's command line for a request."""

import os

from binutils.diagnostics import UsageError
from compiler.driver.request import FOR_THE_LINKER, Request
from compiler.driver.system import Glibc
from compiler.driver.targets import EMULATIONS
from compiler.runtime import linking as runtime
from compiler.target import RV32

_MODE_WORDS = {
    "relocatable": ["-r"],
    "shared": ["-shared", "--eh-frame-hdr"],
    "static": ["-static"],
    "static-pie": ["-static", "-pie", "--no-dynamic-linker", "-z", "text", "--eh-frame-hdr"],
    "pie": ["-pie", "--eh-frame-hdr"],
    "dynamic": ["--eh-frame-hdr"],
}
_GLIBC_STARTS = {"static": "crt1.o", "static-pie": "rcrt1.o", "pie": "Scrt1.o", "dynamic": "crt1.o"}
_PASSED_ON = ("e", "u", "z", "T", "Ttext", "Tdata", "Tbss")
_STANDING_ALONE = ("nostdlib", "nodefaultlibs", "T", "Ttext", "Tdata", "Tbss")
_HOSTING = ("freestanding", "no-freestanding", "hosted", "no-hosted")
_PLACING = ("-T", "--script", "--section-start", "--oformat")


def link_mode(request: Request) -> str:
    arguments = request.arguments
    if "r" in arguments:
        return "relocatable"
    for mode in ("shared", "static-pie", "static"):
        if mode in arguments:
            return mode
    choice = arguments.last_of("pie", "no-pie")
    if request.glibc is None and choice != "pie" and _stands_alone(request):
        return "static"
    return "pie" if choice == "pie" or (not choice and request.target.name != RV32) else "dynamic"


def _stands_alone(request: Request) -> bool:
    """A program that is placed by hand or has no host can count on no dynamic loader."""
    arguments = request.arguments
    features = [each for each in arguments.values("f") if each in _HOSTING]
    passed = [word for words in arguments.values("Wl") for word in words.split(",")]
    return (
        any(name in arguments for name in _STANDING_ALONE)
        or features[-1:] in (["freestanding"], ["no-hosted"])
        or any(word.startswith(_PLACING) for word in passed + arguments.values("Xlinker"))
    ) and not _wants_loader(request)


def _wants_loader(request: Request) -> bool:
    arguments = request.arguments
    if "rdynamic" in arguments or "dl" in arguments.values("l"):
        return True
    paths = [each.path for each in request.inputs if each.language == FOR_THE_LINKER]
    paths += [word for words in arguments.values("Wl") for word in words.split(",")[-1:]]
    paths = list(filter(os.path.isfile, paths))
    for name in arguments.values("l"):
        files = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
        found = (os.path.join(each, file) for each in request.library_folders() for file in files)
        paths.append(next(filter(os.path.isfile, found), ""))
    return any(".so." in os.path.basename(path) + "." for path in paths)


def linker_words(request: Request, objects: list[str]) -> list[str]:
    """`objects` names what the linker is to read for each input."""
    arguments, mode = request.arguments, link_mode(request)
    is_bare = "nostdlib" in arguments or mode == "relocatable"
    has_start = not is_bare and "nostartfiles" not in arguments
    has_libraries = not is_bare and "nodefaultlibs" not in arguments

    words = ["-m", EMULATIONS[request.target.name], *_MODE_WORDS[mode]]
    words += ["-o", request.output or "a.out"]
    words += [f"--sysroot={request.sysroot}"] * bool(request.sysroot)
    words += ["-s"] * ("s" in arguments) + ["--export-dynamic"] * ("rdynamic" in arguments)
    words += [f"-L{folder}" for folder in request.library_folders()]
    if request.glibc:
        first, last = _with_glibc(request, request.glibc, mode, has_start, has_libraries)
    else:
        first, last = _with_bundled_libc(request, mode, has_start, has_libraries)
    if "gcc" in arguments.values("l"):
        last.append(f"-L{runtime.helpers_folder(request.target)}")
    return [*words, *first, *_user_words(request, objects), *last]


def _user_words(request: Request, objects: list[str]) -> list[str]:
    words, remaining = [], iter(objects)
    for name, value in request.arguments.ordered:
        if not name:
            words.append(next(remaining))
        elif name == "l":
            words.append(f"-l{value}")
        elif name in ("Wl", "Xlinker"):
            words += filter(None, value.split(",")) if name == "Wl" else [value]
        elif name in _PASSED_ON:
            words += [f"-{name}", value]
    return words


def _with_glibc(
    request: Request, glibc: Glibc, mode: str, has_start: bool, has_libraries: bool
) -> tuple[list[str], list[str]]:
    """The words before and after the user's."""
    first, last = [], []
    if mode != "relocatable":
        first += ["--build-id", "--hash-style=gnu", "--as-needed"]
    if mode in ("pie", "dynamic"):
        first += ["-dynamic-linker", glibc.interpreter]
    if has_libraries:
        companions = runtime.glibc_companions(request.target, mode, request.sysroot)
        last += ["-lpthread"] * ("pthread" in request.arguments)
        last += ["--start-group", "-lc", *companions, "--end-group"]
    if has_start:
        starts = ["crti.o"] if mode == "shared" else [_GLIBC_STARTS[mode], "crti.o"]
        first += [f"{glibc.library_folder}/{name}" for name in starts]
        last.append(f"{glibc.library_folder}/crtn.o")
    return first, last


def _with_bundled_libc(
    request: Request, mode: str, has_start: bool, has_libraries: bool
) -> tuple[list[str], list[str]]:
    if mode == "static-pie" and has_start:
        raise UsageError("-static-pie is not supported with the bundled C library")
    target = request.target
    # The system's libraries are made for glibc, so its folders are not searched.
    first, last = ["-nostdlib"], []
    if has_start:
        first += runtime.start_files(target, mode)
    if has_libraries or "c" in request.arguments.values("l"):
        last.append(f"-L{runtime.libc_folder(target)}")
        if mode in ("pie", "dynamic"):
            first += ["-dynamic-linker", runtime.interpreter(target)]
    if has_libraries:
        last += runtime.bundled_libraries(target, mode)
    return first, last
