"""The assembler for Python programs: text to an object file, or to bytes at an address."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING

from binutils.asm import pipeline
from binutils.asm.actions import Observer
from binutils.asm.errors import Message
from binutils.asm.options import Options
from binutils.collector import collector_paused
from binutils.diagnostics import UsageError
from binutils.files import source_text
from binutils.text import encode
from binutils.words import listed, option_words

if TYPE_CHECKING:
    from binutils.asm.cross_check.report import CrossCheck

# Both the usual names, and those that `disassemble_bytes` takes.
_X86_MODES = {
    **dict.fromkeys(("x86-64", "x86_64", "amd64", "i386:x86-64"), "--64"),
    **dict.fromkeys(("i386", "i686", "x86", "i8086"), "--32"),
    **dict.fromkeys(("x32", "i386:x64-32"), "--x32"),
}
_RISCV_ISAS = {
    **dict.fromkeys(("rv32", "riscv32", "riscv:rv32"), "rv32g"),
    **dict.fromkeys(("rv64", "riscv64", "riscv:rv64"), "rv64g"),
}


def assemble(
    source: str | bytes,
    machine: str = "x86-64",
    *,
    syntax: str = "att",
    options: Iterable[str] = (),
    definitions: Mapping[str, int] | None = None,
    include_folders: Iterable[str | PathLike[str]] = (),
    debug: bool = False,
    name: str = "<source>",
    on_warning: Callable[[Message], object] | None = None,
) -> bytes:
    """The relocatable ELF object for `source`. Raises AssemblyError, which lists every error."""
    chosen = _options(machine, syntax, options, definitions, include_folders)
    chosen.debug = debug
    return _run(chosen, machine, name, source, on_warning)


def assemble_bytes(
    source: str | bytes,
    machine: str = "x86-64",
    address: int = 0,
    *,
    symbols: Mapping[str, int] | Callable[[str], int | None] | None = None,
    syntax: str = "att",
    options: Iterable[str] = (),
    definitions: Mapping[str, int] | None = None,
    include_folders: Iterable[str | PathLike[str]] = (),
    on_warning: Callable[[Message], object] | None = None,
) -> bytes:
    """The bytes that run at `address`. `symbols` gives the addresses that `source` does not."""
    if not 0 <= address < 1 << 64:
        raise UsageError(f"the address {address:#x} is outside the address space")
    chosen = _options(machine, syntax, options, definitions, include_folders)
    chosen.origin = address
    chosen.resolver = symbols.get if isinstance(symbols, Mapping) else symbols
    return _run(chosen, machine, "<source>", source, on_warning)


def cross_check(
    source: str | bytes,
    machine: str = "x86-64",
    *,
    syntax: str = "att",
    options: Iterable[str] = (),
    definitions: Mapping[str, int] | None = None,
    include_folders: Iterable[str | PathLike[str]] = (),
    name: str = "<source>",
) -> "CrossCheck":
    """Assemble `source`, and have capstone and keystone judge the bytes of each instruction."""
    from binutils.asm.cross_check.source import Checker

    checker = Checker()
    chosen = _options(machine, syntax, options, definitions, include_folders)
    _run(chosen, machine, name, source, None, checker)
    return checker.result


def _options(
    machine: str,
    syntax: str,
    words: Iterable[str],
    definitions: Mapping[str, int] | None,
    include_folders: Iterable[str | PathLike[str]],
) -> Options:
    isa = _RISCV_ISAS.get(machine, machine)
    if machine in _X86_MODES:
        options = Options("x86", [_X86_MODES[machine]])
    elif isa.startswith(("rv32", "rv64")):
        options = Options("riscv", [f"-march={isa}"])
    else:
        known = "x86-64, i386, i8086, x32, or an ISA like rv32imac"
        raise UsageError(f"cannot assemble for '{machine}'; choose {known}")
    if syntax == "intel" and options.machine == "x86":
        options.machine_options += ["-msyntax=intel", "-mnaked-reg"]
    elif syntax != "att":
        raise UsageError(f"there is no syntax '{syntax}' for {machine}")
    options.machine_options += option_words(words)
    options.definitions = dict(definitions or {})
    options.include_folders = listed(include_folders)
    return options


def _run(
    options: Options,
    machine: str,
    name: str,
    source: str | bytes,
    on_warning: Callable[[Message], object] | None,
    *observers: Observer,
) -> bytes:
    raw = encode(source) if isinstance(source, str) else bytes(source)
    setup = [(name, ".code16")] * (machine == "i8086")
    sources = [*setup, (name, source_text(raw, name))]
    with collector_paused():
        output, warnings = pipeline.assemble_once(options, sources, observers)
    if on_warning:
        for message in warnings:
            on_warning(message)
    return output
