"""pyld: the linker."""

from binutils import __version__
from binutils.cli.command import GNU_VERSION, Command, Console
from binutils.cli.flags.ld import ALL_OPTIONS
from binutils.cli.flags.ld_settings import read_options
from binutils.cli.options import Arguments
from binutils.link.options import LinkOptions
from binutils.text import encode

# Meson and libtool look for these words before they will build shared libraries.
_FOOTER = (
    "\nCompatible with GNU ld."
    "\npyld: supported targets: elf64-x86-64 elf32-i386 elf64-littleriscv elf32-littleriscv binary"
    "\npyld: supported emulations: elf_x86_64 elf_i386 elf64lriscv elf32lriscv"
)


def _show_script(options: LinkOptions, console: Console) -> None:
    """Build systems cut the script out from between the two rules."""
    from binutils.link.machines import machine_named
    from binutils.link.script.default import default_script

    script = default_script(options, machine_named(options.emulation or "elf_x86_64"))
    for line in ["using internal linker script:", "=" * 50, *script.splitlines(), "=" * 50]:
        console.out.line(line)


def _short_version() -> str:
    """libtool takes " 0." for a linker without version scripts, and then hides no symbol."""
    version = COMMAND.version()
    own = f"pyld (pybinutils-{__version__}), compatible with GNU ld {GNU_VERSION}"
    return own if version.startswith("pyld") else version


def link(arguments: Arguments, console: Console, objects: dict[str, bytes] | None = None) -> None:
    options = read_options(arguments)
    options.objects_in_memory = objects or {}
    if "v" in arguments or "V" in arguments or "verbose" in arguments:
        console.out.line(_short_version() + _FOOTER * ("V" in arguments))
        if "verbose" in arguments:
            _show_script(options, console)
        if not options.inputs:
            return
    from binutils.link.pipeline import run_link
    from binutils.link.report import LinkError, Report

    def show(text: str) -> None:
        console.out.stream.write(encode(text))

    try:
        run_link(options, Report(console.say, show))
    except LinkError as failure:
        for error in failure.errors:
            first, *notes = error.split("\n")
            console.fail(f"error: {first}")
            for note in notes:
                console.say(note)


COMMAND = Command(
    "pyld",
    "Link objects and libraries into a program, a shared library or another object.",
    ALL_OPTIONS,
    link,
    operands="FILE...",
    one_dash=True,
    footer=_FOOTER,
    stands_for="GNU ld",
)
main = COMMAND.main

if __name__ == "__main__":
    main()
