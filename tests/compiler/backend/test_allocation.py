"""The allocator on SSA with phis and high pressure, on every target."""

import random

import pytest

from compiler.backend import webs
from compiler.backend.emit import emit_assembly
from compiler.ir import ops
from compiler.ir.model import Block, Module
from compiler.ir.types import I32, I64
from compiler.options import CompileOptions
from compiler.target import Target
from tests.compiler.backend.random_ssa import PLATFORMS, Generator, defined, outcomes


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    "seed, pic, level", [(0, "", "0"), (1, "pic", "2"), (2, "", "2"), (3, "pie", "s")]
)
def test_random_programs(platform, seed, pic, level, tmp_path):
    actual, expected = outcomes(platform, seed, tmp_path, pic, level=level)
    assert actual == expected


def generator(variables):
    return Generator(random.Random(1), "f", I64, [I32], [], defined("m", False), variables)


def assembly_of(function):
    module = Module("f.c")
    module.functions = [function]
    return emit_assembly(module, CompileOptions(Target("x86_64")))


def test_a_loop_needs_no_moves_and_no_memory():
    code, loop, after = generator(1), Block(), Block()
    limit, start = code.variables
    code.leave(ops.JUMP, [], [loop])
    code.enter(loop)
    count, total = code.add(ops.PHI, I32, 0), code.add(ops.PHI, I32, start)
    total.operands.append(code.add(ops.XOR, I32, count, total))
    count.operands.append(code.add(ops.ADD, I32, count, 1))
    code.leave(ops.BRANCH, [code.add(ops.LESS, I32, count.operands[1], limit)], [loop, after])
    code.enter(after)
    code.leave(ops.RETURN, [total.operands[1]], [])
    body = assembly_of(code.function).split(".LB2:\n")[1].splitlines()
    assert [line.split()[0] for line in body[:4]] == ["xorl", "addl", "cmpl", "jl"]
    assert "(" not in "".join(body)


def long_lived(count):
    """So many values, each alive through so many blocks."""
    code = generator(1)
    code.variables = [code.add(ops.ADD, I32, code.variables[0], step) for step in range(count)]
    for _ in range(count):
        following = Block()
        code.leave(ops.JUMP, [], [following])
        code.enter(following)
    return code.finish()


def test_values_whose_lives_are_unknown_stay_in_memory():
    text = assembly_of(long_lived(20 * webs.STEPS_AN_INSTRUCTION))
    slots = {line.split()[-1] for line in text.splitlines() if line.endswith("(%rbp)")}
    assert len(slots) >= 20 * webs.STEPS_AN_INSTRUCTION - 14
