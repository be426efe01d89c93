"""The stages from C source to assembly text, in order."""

from compiler.backend.emit import emit_assembly
from compiler.diagnostics import Reporter
from compiler.lower.unit import lower_unit
from compiler.options import CompileOptions
from compiler.parse.unit import parse_unit
from compiler.passes.fit import fit_module
from compiler.preprocess.preprocessor import Preprocessor
from compiler.sema.unit import analyse_unit


def compile_text(text: str, path: str, options: CompileOptions, reporter: Reporter) -> str:
    """Raises `CompileError` once a stage that found errors has ended."""
    tokens = Preprocessor(options, reporter).run(text, path)
    syntax = parse_unit(tokens, options, reporter)
    unit = analyse_unit(syntax, options, reporter)
    reporter.stop_on_errors()
    module = lower_unit(unit, path, options)
    fit_module(module, options.target)
    return emit_assembly(module, options)
