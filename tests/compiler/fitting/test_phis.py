"""The passes take SSA that lowering does not make: phis, and uses laid out before definitions."""

import pytest

from compiler.backend.emit import emit_assembly
from compiler.fitting.fit import fit_module
from compiler.fitting.switches import Style, split_switches
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.model import GLOBAL, Block, Cases, Function, Module, Symbol, Value
from compiler.ir.types import F64, I32, I64, VOID, Passed, Signature
from compiler.options import CompileOptions
from compiler.target import Target
from tests.compiler.fitting.support import assert_passes
from tests.compiler.support import I386, X86_64, rv32


def add(block, op, type, *operands):
    block.values.append(Value(op, type, list(operands)))
    return block.values[-1]


def end(block, op, operands, successors):
    block.successors = successors
    for successor in successors:
        successor.predecessors.append(block)
    return add(block, op, VOID, *operands)


def counting_function(numbers):
    """Counts up from its argument until it meets one of the numbers, adding as it goes."""
    symbol = Symbol("count", GLOBAL, True)
    symbol.is_defined = True
    function = Function(symbol, Signature(Passed(F64), [Passed(I32)], False, 1))
    function.parameters = [Value(ops.PARAMETER, I32, [])]
    function.blocks = entry, done, loop = [Block(), Block(), Block()]
    end(entry, ops.JUMP, [], [loop])
    count = add(loop, ops.PHI, I32, function.parameters[0])
    total = add(loop, ops.PHI, I64, constant(I64, 0))
    real = add(loop, ops.PHI, F64, constant(F64, 0x3FF << 52))
    count.operands.append(add(loop, ops.ADD, I32, count, constant(I32, 1)))
    total.operands.append(add(loop, ops.ADD, I64, total, constant(I64, 3 << 30)))
    real.operands.append(add(loop, ops.NEGATE, F64, real))
    end(loop, ops.SWITCH, [count], [loop, done]).detail = Cases(
        numbers, numbers, [1] * len(numbers)
    )
    sign = add(done, ops.PHI, F64, real)
    product = add(done, ops.MULTIPLY, F64, sign, add(done, ops.SIGNED_TO_FLOAT, F64, total))
    end(done, ops.RETURN, [product], [])
    return function


@pytest.mark.parametrize(
    "machine, target",
    [(X86_64, ["x86_64"]), (I386, ["i386"]), (rv32("rv32i"), ["rv32", "rv32i", "ilp32"])],
    ids=str,
)
def test_phis_survive_fitting(machine, target, tmp_path):
    module, options = Module("count.c"), CompileOptions(Target(*target))
    options.pic = "pie"  # As the program is linked.
    module.functions = [counting_function([3, 100, 102, 104, 106, 108, 500, 900, 1300])]
    module.symbols = [module.functions[0].symbol]
    fit_module(module, options)
    (tmp_path / "count.s").write_text(emit_assembly(module, options))
    text = """double count(int);
    int main(void) {
        CHECK(count(0) == -9 * 0x1p30 && count(96) == 12 * 0x1p30 && count(103) == -3 * 0x1p30);
        CHECK(count(1298) == 6 * 0x1p30 && count(500) == 0);
    }"""
    assert_passes(machine, tmp_path, text, tmp_path / "count.s")


@pytest.mark.parametrize("step, tables, most_blocks", [(2, 1, 3), (1000, 0, 15000)])
def test_ten_thousand_cases(step, tables, most_blocks):
    function = counting_function(list(range(0, 10000 * step, step)))
    split_switches(function, I32, Style(CompileOptions(Target("i386"))))
    assert [block.values[-1].op for block in function.blocks].count(ops.SWITCH) == tables
    assert len(function.blocks) <= most_blocks
