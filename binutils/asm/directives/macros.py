"""Defining macros, and repeating lines."""

from functools import partial

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.macro_arguments import Arguments
from binutils.asm.macros import Macro, Template
from binutils.asm.places import Source

_REPEATERS = (".rept", ".rep", ".irp", ".irpc", ".irep", ".irepc")


def _macro(asm: Assembler, operands: str) -> None:
    reader = asm.reader
    body, origins = reader.take_body((".macro",), ".endm")
    arguments = Arguments(asm, operands)
    macro = Macro(arguments.name(), body, origins)
    name = macro.name.lower()
    if not name:
        raise SourceError("expected the macro's name")
    arguments.skip_separator()
    while not arguments.at_end():
        _add_parameter(macro, arguments)
    if name in reader.macros:
        raise SourceError(f"macro '{macro.name}' is already defined; '.purgem' removes a macro")
    if name.startswith(".") and reader.directives.find(name):
        asm.warn(f"'{name}' is a directive, so this macro is ignored")
        return
    reader.macros[name] = macro
    asm.forget()


def _add_parameter(macro: Macro, arguments: Arguments) -> None:
    name = arguments.name()
    if not name or name[0].isdigit():
        raise SourceError(f"expected a parameter's name before '{name}{arguments.rest()}'")
    if name in macro.defaults:
        raise SourceError(f"there are two parameters called '{name}'")
    if macro.takes_rest:
        raise SourceError("only the last parameter can be ':vararg'")
    qualifier = arguments.name() if arguments.accept(":") else None
    if qualifier not in (None, "req", "vararg"):
        raise SourceError(f"expected 'req' or 'vararg' after '{name}:'")
    default = arguments.value() if arguments.accept("=") else ""
    macro.parameters.append(name)
    macro.defaults[name] = "" if qualifier == "req" else default
    macro.takes_rest = qualifier == "vararg"
    if qualifier == "req":
        macro.required.append(name)
    arguments.skip_separator()


def _purge(asm: Assembler, operands: str) -> None:
    for name in operands.split(","):
        if not asm.reader.macros.pop(name.strip().lower(), None):
            asm.warn(f"there is no macro '{name.strip()}'")
    asm.forget()


def _exit(asm: Assembler, operands: str) -> None:
    """Leaves the innermost expansion, which may be a repetition."""
    if asm.reader.frames[-1].source.origins is None:
        asm.warn("'.exitm' is outside any macro")
    else:
        asm.reader.leave()


def _stray(opener: str, asm: Assembler, operands: str) -> None:
    asm.warn(f"no {opener} is open")


def _alternate(is_on: bool, asm: Assembler, operands: str) -> None:
    asm.parser(operands).finish()
    asm.reader.is_alternate = is_on
    asm.forget()


def _rept(asm: Assembler, operands: str) -> None:
    body, origins = asm.reader.take_body(_REPEATERS, ".endr")
    count = asm.constant(asm.parse(operands))
    if count < 0:
        raise SourceError(f"the count cannot be negative, but it is {count}")
    if count and body:
        asm.reader.open(Source(".rept", "\n".join(body), origins), sum(map(len, body)), count)


def _irp(directive: str, asm: Assembler, operands: str) -> None:
    reader = asm.reader
    body, origins = reader.take_body(_REPEATERS, ".endr")
    arguments = Arguments(asm, operands)
    name = arguments.name()
    if not name:
        raise SourceError("expected the name of a parameter")
    arguments.skip_separator()
    values = _characters(arguments.rest()) if directive == ".irpc" else _values(arguments)
    template = Template("\n".join(body), [name], reader.is_alternate)
    texts: list[str] = []
    for value in (values or [""]) if body else []:
        text = template.fill(asm, {name: value})
        reader.budget.spend_text(len(text) + len(body))
        texts.append(text)
    reader.open(Source(directive, "\n".join(texts), origins), 0)


def _values(arguments: Arguments) -> list[str]:
    values = []
    while not arguments.at_end():
        values.append(arguments.value())
        arguments.skip_separator()
    return values


def _characters(text: str) -> list[str]:
    """Blanks count only within quotes."""
    parts = enumerate(text.split('"'))
    return [letter for index, part in parts for letter in part if index % 2 or letter != " "]


DIRECTIVES: dict[str, Directive] = {
    ".macro": _macro,
    ".endm": partial(_stray, "'.macro'"),
    ".exitm": _exit,
    ".purgem": _purge,
    ".altmacro": partial(_alternate, True),
    ".noaltmacro": partial(_alternate, False),
    **dict.fromkeys((".rept", ".rep"), _rept),
    **dict.fromkeys((".irp", ".irep"), partial(_irp, ".irp")),
    **dict.fromkeys((".irpc", ".irepc"), partial(_irp, ".irpc")),
    ".endr": partial(_stray, "'.rept', '.irp' or '.irpc'"),
}
