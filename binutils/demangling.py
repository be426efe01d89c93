"""C++ and Rust names, spelled as GNU's `-C` spells them."""

import os
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

STYLES = ("auto", "gnu-v3", "rust")

_PREFIXES = ("_Z", "_R", "_GLOBAL_")
# Some ABIs put these before the name of a function's code.
_MARKS = ".$"
# GNU leaves longer C++ names mangled, to bound its recursion.
_LONGEST_CXX_NAME = 1024
# Worker processes pay for their start from about this many names.
_PARALLEL_FROM = 400 if hasattr(os, "fork") else 4000
_MAX_REMEMBERED = 1 << 18

_remembered: dict[str, dict[str, str]] = {style: {} for style in STYLES}


def demangle_name(name: str, style: str = "auto") -> str:
    """The readable form of a mangled name; any other name as it is."""
    if not _may_be_mangled(name):
        return name
    known = _remembered[style]
    if name not in known:
        if len(known) >= _MAX_REMEMBERED:
            known.clear()
        known[name] = _demangle(style, name)
    return known[name]


def demangle_names(names: list[str], style: str = "auto") -> list[str]:
    """`demangle_name` for each, on all the cores if there are many."""
    known = _remembered[style]
    new = [name for name in dict.fromkeys(names) if name not in known and _may_be_mangled(name)]
    if len(new) >= _PARALLEL_FROM:
        known.update(_demangle_on_workers(new, style))
    return [known.get(name) or demangle_name(name, style) for name in names]


def _demangle_on_workers(names: list[str], style: str) -> dict[str, str]:
    from binutils.parallel import map_in_order

    demangle = partial(_demangle, style)
    demangle(names[0])  # Forked workers inherit what this imports.
    return dict(zip(names, map_in_order(demangle, names), strict=True))


def _may_be_mangled(name: str) -> bool:
    return name.lstrip(_MARKS).startswith(_PREFIXES) and name != "_GLOBAL_OFFSET_TABLE_"


def _demangle(style: str, name: str) -> str:
    """A leading mark and a trailing "@version" or "@plt" stay as they are."""
    unmarked = name.lstrip(_MARKS)
    core, at, version = unmarked.partition("@")
    readable = None if style == "gnu-v3" else _rust(core)
    if readable is None and style != "rust":
        readable = _cxx(core)
    return name if readable is None else name[: -len(unmarked)] + readable + at + version


@cache
def _demangler() -> Callable[..., str]:
    from binutils.deferring import import_without

    import_without("demangle", ("inspect",))  # Its dataclasses do without.
    import demangle

    style = demangle.style("gnu", itanium={"expand_std_abbreviations": False})
    return partial(demangle.demangle, style=style)


def _parse(name: str, language: str) -> str | None:
    readable = _demangler()(name, language=language)
    return None if readable == name else readable


def _rust(name: str) -> str | None:
    """What the compiler appends after a dot is dropped. Only ASCII is unescaped."""
    if name.startswith("_R"):
        readable = _parse(name.partition(".")[0], "rust")
        return readable and re.sub(r"(?<=')[^\0-~](?=')", _escaper("\\u{%x}"), readable)
    if "17h" not in name or not (old := re.fullmatch(r"(_ZN.+17h[0-9a-f]{16}E)(\..*)?", name)):
        return None
    readable = _parse(old[1], "rust")
    return readable and re.sub(r"[^\0-~]", _escaper("$u%x$"), readable)


def _escaper(template: str) -> Any:
    return lambda match: template % ord(match[0])


def _cxx(name: str) -> str | None:
    if len(name) > _LONGEST_CXX_NAME:
        return None
    if not name.startswith("_Z"):
        return _static_initializer(name)
    readable = _parse(name, "itanium")
    if readable is None or ("." in name and _is_clone_of_data(name, readable)):
        return None
    # The package closes the names that it spells out for Ss, Si, So and Sd without a space.
    for last in "std::char_traits<char>", "std::allocator<char>":
        readable = readable.replace(last + ">", last + " >")
    return readable


def _is_clone_of_data(name: str, readable: str) -> bool:
    """GNU reads a suffix such as ".0" only after a function or a table."""
    original, is_clone, _ = readable.partition(" [clone .")
    is_function = original.endswith((")", " const", " volatile", "&", "]"))
    return bool(is_clone) and not is_function and not name.startswith(("_ZT", "_ZG"))


def _static_initializer(name: str) -> str | None:
    match = re.fullmatch(r"_GLOBAL_[._$]([ID])_(.+)", name)
    if match is None:
        return None
    key = _cxx(match[2]) if match[2].startswith("_Z") else match[2]
    return key and f"global {'constructors' if match[1] == 'I' else 'destructors'} keyed to {key}"
