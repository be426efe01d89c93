"""The options on demangling that the commands share."""

from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError

DEMANGLING_OPTIONS = [
    Option(
        "-C --demangle",
        "Make C++ and Rust names readable; STYLE is auto, gnu-v3, rust or none",
        "STYLE",
        optional=True,
        choices="auto gnu-v3 rust none",
    ),
    Option("--no-demangle", "Leave names mangled (the default)"),
    Option("--recurse-limit --recursion-limit", "Leave very long names mangled (always so)"),
    Option("--no-recurse-limit --no-recursion-limit", ""),
]


def demangling_style(arguments: Arguments) -> str | None:
    """None if names are to stay as they are."""
    style = None
    for name, value in arguments.given:
        if name in ("demangle", "no-demangle"):
            style = None if name == "no-demangle" or value == "none" else value or "auto"
    if style not in (None, "auto", "gnu-v3", "rust"):
        raise UsageError(f"the demangling style '{style}' is not supported")
    return style
