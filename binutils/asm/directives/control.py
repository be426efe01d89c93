"""Directives that steer the run: conditions, included files and data, messages and refusals."""

import operator
import os
from binascii import a2b_base64
from collections.abc import Callable
from functools import partial

from binutils.asm.actions import Directive
from binutils.asm.assembler import Assembler
from binutils.asm.budget import OPENING_COST
from binutils.asm.contents import MAX_CONTENTS
from binutils.asm.directives.data import Data, only_zeros
from binutils.asm.errors import LimitError, SourceError
from binutils.asm.macro_arguments import squeeze
from binutils.asm.places import Source
from binutils.asm.reader import Condition
from binutils.diagnostics import FormatError
from binutils.elf.constants import SHT_NOBITS
from binutils.files import read_source

Test = Callable[[Assembler, str], bool]
_FILE_COST = 10 * OPENING_COST
_MILDEST_FAILURE = 500


def _compare(relation: Callable[[int, int], bool], asm: Assembler, operands: str) -> bool:
    return relation(asm.constant(asm.parse(operands)), 0)


def _is_defined(asm: Assembler, operands: str) -> bool:
    parser = asm.parser(operands)
    symbol = asm.symbols.by_name.get(parser.name())
    parser.finish()
    return symbol is not None and (symbol.is_defined or symbol.common_alignment > 0)


def _is_blank(asm: Assembler, operands: str) -> bool:
    return not operands


def _same_text(asm: Assembler, operands: str) -> bool:
    first, comma, second = squeeze(operands, asm.target.word_characters).partition(",")
    if not comma:
        raise SourceError("expected two texts with a comma between them")
    return first.strip() == second.strip()


def _same_strings(asm: Assembler, operands: str) -> bool:
    parser = asm.parser(operands)
    first = parser.data()
    parser.expect(",")
    second = parser.data()
    parser.finish()
    return first == second


def _choose(asm: Assembler, test: Test, wanted: bool, operands: str) -> None:
    """A test that fails to give an answer skips every branch, to spare further errors."""
    reader, condition = asm.reader, asm.reader.conditions[-1]
    reader.is_skipping = True
    if not condition.was_true:
        condition.was_true = True
        condition.was_true = test(asm, operands) == wanted
        reader.is_skipping = not condition.was_true


def _if(test: Test, wanted: bool, asm: Assembler, operands: str) -> None:
    asm.reader.conditions.append(Condition(asm.place))
    _choose(asm, test, wanted, operands)


def _open_condition(asm: Assembler) -> Condition:
    if not asm.reader.conditions:
        raise SourceError("no '.if' is open")
    return asm.reader.conditions[-1]


def _else(has_test: bool, asm: Assembler, operands: str) -> None:
    condition = _open_condition(asm)
    if condition.has_else:
        raise SourceError("this '.if' has had its '.else'")
    condition.has_else = not has_test
    if has_test:
        _choose(asm, partial(_compare, operator.ne), True, operands)
    else:
        _choose(asm, _is_blank, True, "")
        asm.parser(operands).finish()


def _endif(asm: Assembler, operands: str) -> None:
    _open_condition(asm)
    asm.reader.conditions.pop()
    asm.reader.is_skipping = False
    asm.parser(operands).finish()


def _find_file(asm: Assembler, name: str) -> str:
    """In the current folder, then in those of `-I`."""
    asm.reader.budget.spend(_FILE_COST)
    for folder in ["", *asm.options.include_folders]:
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            if path not in asm.files_read:
                asm.files_read.append(path)
            return path
    where = ", ".join(["the current folder", *asm.options.include_folders])
    raise SourceError(f"cannot find the file '{name}' in {where}")


def _include(asm: Assembler, operands: str) -> None:
    parser, reader = asm.parser(operands), asm.reader
    name = parser.string()
    parser.finish()
    path = _find_file(asm, name)
    if path not in reader.included:
        try:
            reader.included[path] = reader.load(path, read_source(path))
        except OSError as error:
            raise SourceError(f"cannot read '{path}': {error.strerror}") from error
        except FormatError as error:
            raise SourceError(str(error)) from error
    loaded = reader.included[path]
    source = Source(path, loaded.text)
    source.written_text, source.open_comment = loaded.written_text, loaded.open_comment
    reader.open(source, 0)


def _incbin(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    name = parser.string()
    skip = parser.constant() if parser.accept(",") else 0
    count = parser.constant() if parser.accept(",") else None
    parser.finish()
    if asm.section.type == SHT_NOBITS:
        raise only_zeros(asm)
    path = _find_file(asm, name)
    size = os.path.getsize(path)
    count = size - skip if count is None else count
    if skip < 0 or count < 0 or skip + count > size:
        raise SourceError(f"cannot take {count} bytes at offset {skip}: '{path}' has {size}")
    asm.reader.budget.included_bytes += count
    if asm.reader.budget.included_bytes > MAX_CONTENTS:
        raise LimitError("the included files exceed an object's limit of 1 GiB")
    try:
        with open(path, "rb") as file:
            file.seek(skip)
            data = file.read(count)
    except OSError as error:
        raise SourceError(f"cannot read '{path}': {error.strerror}") from error
    asm.begin_data()
    asm.fill(data, 1)


def _base64(asm: Assembler, operands: str) -> Data:
    parser = asm.parser(operands)
    strings = [parser.data()]
    while parser.accept(","):
        strings.append(parser.data())
    parser.finish()
    try:
        return Data(b"".join(a2b_base64(string, strict_mode=True) for string in strings))
    except ValueError as error:
        raise SourceError(f"the string is not base64: {str(error).lower()}") from None


def _text(asm: Assembler, operands: str, default: str) -> str:
    parser = asm.parser(operands)
    text = parser.string() if operands else default
    parser.finish()
    return text


def _error(asm: Assembler, operands: str) -> None:
    asm.error(_text(asm, operands, "the source asks for an error here"))


def _warning(asm: Assembler, operands: str) -> None:
    asm.warn(_text(asm, operands, "the source asks for a warning here"))


def _print(asm: Assembler, operands: str) -> None:
    asm.printed.append(_text(asm, operands, ""))


def _fail(asm: Assembler, operands: str) -> None:
    number = asm.constant(asm.parse(operands))
    (asm.warn if number >= _MILDEST_FAILURE else asm.error)(f"the source fails with code {number}")


def _abort(asm: Assembler, operands: str) -> None:
    raise LimitError("the source asks to stop here")


def _end(asm: Assembler, operands: str) -> None:
    asm.reader.has_ended = True
    asm.reader.frames.clear()


def _line(asm: Assembler, operands: str) -> None:
    frame, files = asm.reader.frames[-1], asm.symbols.files
    file = files[-1].name if files else frame.source.logical(frame.index)[0]
    frame.source.mark(frame.index, file, asm.constant(asm.parse(operands)) + 1)


def _ignore(asm: Assembler, operands: str) -> None:
    """These say nothing about an ELF object."""


def _unsupported(asm: Assembler, operands: str) -> None:
    raise SourceError("this directive is not supported")


_RELATIONS = {
    "": operator.ne,
    **{name: getattr(operator, name) for name in ("ne", "eq", "lt", "le", "gt", "ge")},
}
_IGNORED = "extern xref title sbttl psize eject list nolist page nopage lflags func endfunc"

_UNSUPPORTED = (
    ".stabs .stabn .stabd .mri .vtable_entry .vtable_inherit .linkonce .gnu_attribute"
    " .bundle_align_mode .bundle_lock .bundle_unlock"
)

DIRECTIVES: dict[str, Directive] = {
    **{f".if{k}": partial(_if, partial(_compare, r), True) for k, r in _RELATIONS.items()},
    ".ifdef": partial(_if, _is_defined, True),
    **dict.fromkeys((".ifndef", ".ifnotdef"), partial(_if, _is_defined, False)),
    ".ifb": partial(_if, _is_blank, True),
    ".ifnb": partial(_if, _is_blank, False),
    ".ifc": partial(_if, _same_text, True),
    ".ifnc": partial(_if, _same_text, False),
    ".ifeqs": partial(_if, _same_strings, True),
    ".ifnes": partial(_if, _same_strings, False),
    ".elseif": partial(_else, True),
    **dict.fromkeys((".else", ".elsec"), partial(_else, False)),
    **dict.fromkeys((".endif", ".endc"), _endif),
    ".include": _include,
    ".base64": _base64,
    ".incbin": _incbin,
    **dict.fromkeys((".error", ".err"), _error),
    ".warning": _warning,
    ".print": _print,
    ".fail": _fail,
    ".abort": _abort,
    ".end": _end,
    ".line": _line,
    **{f".{name}": _ignore for name in _IGNORED.split()},
    **dict.fromkeys(_UNSUPPORTED.split(), _unsupported),
}
