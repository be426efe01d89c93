"""The verifier finds each kind of damage, and dominance is as defined."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.dominance import Dominators
from compiler.ir.model import Block, Function, Symbol
from compiler.ir.types import I32, I64, Passed, Signature
from compiler.ir.verify import InvalidIr, verify_function
from tests.compiler.lower.support import module_of

DAMAGE = {
    "has no end": lambda f, yes, end: yes.values.pop(),
    "ends early": lambda f, yes, end: yes.values.insert(0, f.blocks[2].values.pop()),
    "wrong successors": lambda f, yes, end: yes.successors.clear(),
    "not those that jump": lambda f, yes, end: end.predecessors.pop(),
    "phi comes late": lambda f, yes, end: end.values.insert(0, yes.values.pop(0)),
    "does not dominate": lambda f, yes, end: end.values[0].operands.reverse(),
    "after its use": lambda f, yes, end: yes.values.insert(0, yes.values.pop(1)),
    "in no block": lambda f, yes, end: yes.values.pop(0),
    "not the function's": lambda f, yes, end: f.slots.clear(),
    "types do not suit": lambda f, yes, end: yes.values[1].operands.append(constant(I64, 1)),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_damage_is_found(complaint):
    function = module_of("int f(int a) { return a ? a + 1 : 2; }").functions[0]
    DAMAGE[complaint](function, function.blocks[1], function.blocks[-1])
    with pytest.raises(InvalidIr, match=complaint):
        verify_function(function, I64)


def test_operands_must_agree_in_type():
    function = module_of("long f(long a) { return a * a; }").functions[0]
    (product,) = [each for each in function.blocks[0].values if each.op == ops.MULTIPLY]
    product.operands[1] = constant(I32, 1)
    with pytest.raises(InvalidIr, match="types do not suit"):
        verify_function(function, I64)


def reached_without(entry, avoided):
    reached = [] if entry is avoided else [entry]
    for block in reached:
        reached += [each for each in block.successors if each not in [*reached, avoided]]
    return reached


@settings(max_examples=200)
@given(st.lists(st.sets(st.integers(1, 11), min_size=1, max_size=3), min_size=12, max_size=12))
def test_dominators(edges):
    function = Function(Symbol("f", 0, True), Signature(Passed(I32), [], False, 0))
    blocks = function.blocks = [Block() for _ in edges]
    for block, targets in zip(blocks, edges, strict=True):
        block.successors = [blocks[target] for target in sorted(targets)]
        for successor in block.successors:
            successor.predecessors.append(block)
    dominators = Dominators(function)
    for upper in dominators.blocks:
        others = reached_without(blocks[0], upper)
        for lower in dominators.blocks:
            assert dominators.dominates(upper, lower) == (lower not in others)
