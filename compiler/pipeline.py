"""The stages from C source to assembly text, in order. Each is imported when it is reached."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess.preprocessor import Preprocessor
from compiler.sema.features import supports
from compiler.tokens import Token

if TYPE_CHECKING:
    from compiler.backend.emit import Onlooker
    from compiler.ir.model import Function, Module, Position
    from compiler.remains import Remains
    from compiler.sema.tree import Unit

# Each stage limits nesting itself, and takes a few frames a level.
_RECURSION_LIMIT = 100_000


def compile_text(
    text: str,
    path: str,
    options: CompileOptions,
    reporter: Reporter,
    remains: Remains | None = None,
) -> str:
    """Raises `CompileError` once a stage that found errors has ended."""
    tokens = make_preprocessor(options, reporter).run(text, path)
    return generate(analyse(tokens, options, reporter), tokens, path, options, reporter, remains)


def make_preprocessor(options: CompileOptions, reporter: Reporter) -> Preprocessor:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    return Preprocessor(options, reporter, supports)


def analyse(tokens: list[Token], options: CompileOptions, reporter: Reporter) -> Unit:
    from compiler.parse.unit import parse_unit
    from compiler.sema.unit import analyse_unit

    syntax = parse_unit(tokens, options, reporter, not reporter.is_enabled("system-headers"))
    unit = analyse_unit(syntax, options, reporter)
    reporter.stop_on_errors()
    return unit


def generate(
    unit: Unit,
    tokens: list[Token],
    path: str,
    options: CompileOptions,
    reporter: Reporter,
    remains: Remains | None = None,
) -> str:
    from compiler.lower.unit import lower_unit

    module = lower_unit(unit, path, options)
    onlookers: list[Onlooker] = []
    if remains is not None:
        remains.lowered(tokens, unit, module)
        onlookers.append(remains)
    if options.debug:
        from compiler.debug.unit import Describer

        onlookers.append(Describer(unit, options))
    transform(module, options, _ignore)
    return write_assembly(module, tokens, options, reporter, onlookers)


def write_assembly(
    module: Module,
    tokens: list[Token],
    options: CompileOptions,
    reporter: Reporter,
    onlookers: list[Onlooker],
) -> str:
    from compiler.backend.emit import emit_assembly
    from compiler.backend.machine import BackendError

    try:
        return emit_assembly(module, options, onlookers)
    except BackendError as error:
        reporter.fatal(_token_at(tokens, error.position), error.message)


def transform(
    module: Module, options: CompileOptions, watch: Callable[[str, Function], None]
) -> None:
    """Optimise the IR and fit it to the target. `watch` sees each function after each pass."""
    if options.optimisation == "0":
        from compiler.fitting.fit import fit_module

        fit_module(module, options)
        for function in module.functions:
            watch("fit", function)
    else:
        from compiler.optimise.order import optimise_module

        optimise_module(module, options, watch)


def _ignore(name: str, function: Function) -> None:
    pass


def _token_at(tokens: list[Token], position: Position | None) -> Token:
    """The IR knows only lines, so this gives the first token of one."""
    for token in tokens:
        place = token.place()
        if position and (place.path, place.line) == (position.path, position.line):
            return token.site()
    return tokens[-1]
