"""Lowering small sources, with the IR verified."""

from compiler.ir.types import integer_of_size
from compiler.ir.verify import verify_module
from compiler.lower.unit import lower_unit
from compiler.options import CompileOptions
from tests.compiler.sema.support import TARGETS, unit_of
from tests.compiler.support import X86_64


def lower(unit, machine=X86_64, **settings):
    options = CompileOptions(TARGETS[machine])
    vars(options).update(settings)
    module = lower_unit(unit, "t.c", options)
    verify_module(module, integer_of_size(options.target.word))
    return module


def module_of(text, machine=X86_64, **settings):
    return lower(unit_of(text, machine, **settings), machine, **settings)


def values_of(text, *operations, **settings):
    """Those of the last function that have one of the operations."""
    blocks = module_of(text, **settings).functions[-1].blocks
    return [value for block in blocks for value in block.values if value.op in operations]
