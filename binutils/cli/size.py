"""pysize: the sizes of code and data."""

import os

from binutils.cli.command import Command, Console
from binutils.cli.inputs import show_json, show_text
from binutils.cli.options import Arguments, Option
from binutils.diagnostics import UsageError
from binutils.elf.opening import RAW_FORMATS, image_opener
from binutils.views.size import SizeView

OPTIONS = [
    Option(
        "--format", "berkeley (the default), sysv or gnu", "FORMAT", choices="berkeley sysv gnu"
    ),
    Option("-A", "The same as --format=sysv: a line for each section"),
    Option("-B", "The same as --format=berkeley: constants count as text"),
    Option("-G", "The same as --format=gnu: constants count as data"),
    Option("--radix", "Print numbers in base 8, 10 or 16", "BASE", choices="8 10 16"),
    Option("-o", "The same as --radix=8"),
    Option("-d", "The same as --radix=10"),
    Option("-x", "The same as --radix=16"),
    Option("-t --totals", "End with the totals of all files, except under -A"),
    Option("--common", "Count common symbols too"),
    Option("--json", "Write JSON"),
    Option("--target", "Read binary, ihex or srec; an ELF file's header decides", "FORMAT"),
    Option("-f", "Ignored, as in GNU size"),
    Option("-h -H --help", "Show this help"),
    Option("-v -V --version", "Show the version"),
]
_FORMS = {"A": "sysv", "B": "berkeley", "G": "gnu"}
_RADIXES = {"8": "o", "10": "d", "16": "x"}
_NOT_RECOGNIZED = 3  # GNU's status for a file that is there, but is no object.


def _view(arguments: Arguments, console: Console) -> SizeView:
    form, radix = "berkeley", "d"
    for name, value in arguments.given:
        if name == "format":
            form = next((f for f in _FORMS.values() if f[0] == value[:1].lower()), "")
        elif name == "radix":
            radix = _RADIXES.get(value, "")
        form, radix = _FORMS.get(name, form), name if name in _RADIXES.values() else radix
        if not form or not radix or (name == "target" and not _is_format(value)):
            raise UsageError(f"--{name} cannot be '{value}'")
    return SizeView(form, radix, "common" in arguments, console.out)


def _is_format(name: str) -> bool:
    from binutils.views.objdump.target import known_formats

    return name in RAW_FORMATS or name in known_formats()


def _run(arguments: Arguments, console: Console) -> None:
    view = _view(arguments, console)
    target = arguments.last("target")
    opener = image_opener(target if target in RAW_FORMATS else "", False)
    if "json" in arguments:
        show_json(arguments.files, console, view, opener)
        return
    refused: list[str] = []
    show_text(arguments.files, console, view, opener, refused=lambda path, *_: refused.append(path))
    if "totals" in arguments:
        view.show_totals()
    if refused and os.path.isfile(refused[-1]) and os.path.getsize(refused[-1]):
        console.status = _NOT_RECOGNIZED


COMMAND = Command("pysize", "Show the sizes of code and data.", OPTIONS, _run)
main = COMMAND.main

if __name__ == "__main__":
    main()
