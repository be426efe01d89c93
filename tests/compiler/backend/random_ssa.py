"""Random SSA with many values alive at once, run as machine code and by a small interpreter.

python -m tests.compiler.backend.random_ssa FIRST_SEED COUNT
"""

import operator
import random
import struct
import sys
import tempfile
from pathlib import Path

from compiler.backend.emit import emit_assembly
from compiler.fitting.fit import fit_module
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import signed
from compiler.ir.model import LOCAL, Block, Cases, Datum, Function, Module, Symbol, Value
from compiler.ir.types import F32, F64, F80, I8, I16, I32, I64, SIZES, VOID, Passed, Signature
from compiler.options import CompileOptions
from compiler.target import Target
from tests.compiler.support import I386, X86_64, run, rv32
from tests.support import ours

# The machine, the target, the assembler's flag, and code to print `results` after `main`.
PLATFORMS = {
    "x86-64": (
        X86_64,
        ("x86_64",),
        "--64",
        "mov $1, %eax; mov $1, %edi; mov $results, %esi; mov ${size}, %edx; syscall\n"
        "mov $60, %eax; mov $0, %edi; syscall",
    ),
    "i386": (
        I386,
        ("i386",),
        "--32",
        "mov $4, %eax; mov $1, %ebx; mov $results, %ecx; mov ${size}, %edx; int $0x80\n"
        "mov $1, %eax; mov $0, %ebx; int $0x80",
    ),
    "rv32": (
        rv32("rv32g"),
        ("rv32", "rv32g", "ilp32"),
        "-march=rv32g",
        "li a7, 64; li a0, 1; lla a1, results; li a2, {size}; ecall\nli a7, 93; li a0, 0; ecall",
    ),
}
PLAIN = {
    ops.ADD: operator.add,
    ops.SUBTRACT: operator.sub,
    ops.MULTIPLY: operator.mul,
    ops.AND: operator.and_,
    ops.OR: operator.or_,
    ops.XOR: operator.xor,
    ops.SHIFT_LEFT: operator.lshift,
    ops.SHIFT_RIGHT_SIGNED: operator.rshift,
    ops.NEGATE: operator.neg,
    ops.EQUAL: operator.eq,
    ops.NOT_EQUAL: operator.ne,
    ops.LESS: operator.lt,
    ops.LESS_EQUAL: operator.le,
    ops.GREATER: operator.gt,
    ops.GREATER_EQUAL: operator.ge,
    ops.SELECT: lambda condition, one, other: one if condition else other,
    ops.DIVIDE: lambda left, right: int(left / right),
    # Every float is a small whole number, which Python holds as an integer.
    **dict.fromkeys([ops.TRUNCATE, ops.SIGNED_TO_FLOAT, ops.FLOAT_TO_SIGNED], int),
}
UNSIGNED = {
    ops.SHIFT_RIGHT: operator.rshift,
    ops.REMAINDER_UNSIGNED: operator.mod,
    ops.BELOW: operator.lt,
    ops.ABOVE_EQUAL: operator.ge,
}


def defined(name, is_function):
    symbol = Symbol(name, LOCAL, is_function)
    symbol.is_defined, symbol.alignment = True, 8
    return symbol


class Generator:
    """Keeps the current value of each of its variables, and makes phis where paths meet."""

    def __init__(self, choices, name, word, types, callees, memory, count=None):
        self.random, self.word, self.callees, self.memory = choices, word, callees, memory
        count = count or choices.randint(1, 24)
        self.types = [I32, *choices.choices(types, k=count)]
        signature = Signature(Passed(I32), list(map(Passed, self.types)), False, count + 1)
        self.function = Function(defined(name, True), signature)
        self.variables = [Value(ops.PARAMETER, type, []) for type in self.types]
        for number, parameter in enumerate(self.variables):
            parameter.number = number
        self.function.parameters = self.variables.copy()
        self.enter(Block())

    def add(self, op, type, *operands, **fields):
        made = [constant(I32, each) if isinstance(each, int) else each for each in operands]
        value = Value(op, type, made)
        for name, field in fields.items():
            setattr(value, name, field)
        self.block.values.append(value)
        return value

    def enter(self, block):
        self.block = block
        self.function.blocks.append(block)

    def leave(self, op, operands, successors, **fields):
        self.add(op, VOID, *operands, **fields)
        self.block.successors = successors
        for successor in successors:
            successor.predecessors.append(self.block)
        return self.variables.copy()

    def converted(self, value, type):
        if value.type >= F32:
            value = self.add(ops.FLOAT_TO_SIGNED, I32, value)
        elif value.type == I64:
            value = self.add(ops.TRUNCATE, I32, self.add(ops.SHIFT_RIGHT, I64, value, 13))
        if type >= F32:
            return self.add(ops.SIGNED_TO_FLOAT, type, self.add(ops.AND, I32, value, 255))
        extension = self.random.choice([ops.EXTEND, ops.EXTEND_SIGNED])
        return value if type == I32 else self.add(extension, I64, value, memory_type=I32)

    def pick(self, type):
        if type < F32 and self.random.random() < 0.2:
            bits = self.random.choice([0, 1, 4, 31, 64])
            return constant(type, signed(self.random.getrandbits(bits), type))
        alike = [each for each in self.variables if each.type == type]
        if alike and self.random.random() < 0.8:
            return self.random.choice(alike)
        return self.converted(self.random.choice(self.variables), type)

    def condition(self):
        type = self.random.choice(self.types)
        unsigned = [ops.BELOW, ops.ABOVE_EQUAL] if type < F32 else []
        op = self.random.choice([*range(ops.EQUAL, ops.BELOW), *unsigned])
        return self.add(op, I32, self.pick(type), self.pick(type))

    def address(self):
        index = self.add(ops.AND, I32, self.pick(I32), 3)
        if self.word == I64:
            index = self.add(ops.EXTEND, I64, index, memory_type=I32)
        base = Value(ops.GLOBAL, self.word, [])
        base.symbol = self.memory
        return self.add(ops.ADD, self.word, base, self.add(ops.SHIFT_LEFT, self.word, index, 2))

    def call(self, callee):
        target = Value(ops.GLOBAL, self.word, [])
        target.symbol = callee.symbol
        arguments = [self.pick(passed.type) for passed in callee.signature.parameters]
        return self.add(ops.CALL, I32, target, *arguments, detail=callee.signature)

    def expression(self, type):
        choice, add, pick = self.random.choice, self.add, self.pick
        kind = self.random.randrange(12)
        narrow = choice([I8, I16, I32])
        if kind == 0:
            return add(ops.SELECT, type, self.condition(), pick(type), pick(type))
        if kind == 1:
            return pick(type)
        if type >= F32:
            real = add(choice([ops.ADD, ops.SUBTRACT, ops.MULTIPLY]), type, pick(type), pick(type))
            return self.converted(add(ops.NEGATE, type, real), type)
        if kind == 2:
            count = choice([5, add(ops.AND, I32, pick(I32), 31)])
            return add(choice(range(ops.SHIFT_LEFT, ops.MULTIPLY_HIGH)), type, pick(type), count)
        if kind == 3:
            divisor = add(ops.OR, I32, add(ops.AND, I32, pick(I32), 255), 1)
            value = add(choice([ops.DIVIDE, ops.REMAINDER_UNSIGNED]), I32, pick(I32), divisor)
        elif kind == 4:
            value = self.condition()
        elif kind == 5:
            value = add(choice([ops.EXTEND, ops.EXTEND_SIGNED]), I32, pick(I32), memory_type=I8)
        elif kind == 6:
            add(ops.STORE, VOID, self.address(), pick(I32), memory_type=narrow, alignment=4)
            value = add(ops.LOAD, I32, self.address(), memory_type=choice([I8, I32]), alignment=4)
        elif kind == 7 and self.callees:
            value = self.call(choice(self.callees))
        else:
            return add(choice(range(ops.ADD, ops.SHIFT_LEFT)), type, pick(type), pick(type))
        return add(ops.ADD, type, pick(type), self.converted(value, type))

    def statements(self, depth, count=None):
        for _ in range(count or self.random.randint(0, 6)):
            kind = self.random.randrange(10 if depth else 6)
            one, other = (self.random.randrange(len(self.types)) for _ in range(2))
            variables = self.variables
            if kind == 0 and self.types[one] == self.types[other]:
                variables[one], variables[other] = variables[other], variables[one]
            elif kind < 6:
                variables[one] = self.expression(self.types[one])
            elif kind < 9:
                self.fork(depth - 1, 2 if kind < 8 else 3)
            else:
                self.loop(depth - 1)

    def fork(self, depth, count):
        """The last way leads straight to the join, so its edge is critical."""
        ways = [Block() for _ in range(count)]
        if count == 2:
            before = self.leave(ops.BRANCH, [self.condition()], ways)
        else:
            cases = Cases([1, 2, 3, 4, 6], [1, 2, 3, 4, 6], [1, 2, 1, 2, 1])
            subject = self.add(ops.AND, I32, self.pick(I32), 7)
            before = self.leave(ops.SWITCH, [subject], ways, detail=cases)
        arrivals = [before]
        for way in ways[:-1]:
            self.enter(way)
            self.variables = before.copy()
            self.statements(depth)
            arrivals.append(self.leave(ops.JUMP, [], ways[-1:]))
        self.enter(ways[-1])
        self.variables = [
            column[0] if len(set(column)) == 1 else self.add(ops.PHI, column[0].type, *column)
            for column in zip(*arrivals, strict=True)
        ]

    def loop(self, depth):
        head, after = Block(), Block()
        self.leave(ops.JUMP, [], [head])
        self.enter(head)
        phis = [self.add(ops.PHI, value.type, value) for value in self.variables]
        counter = self.add(ops.PHI, I32, 0)
        self.variables = phis.copy()
        self.statements(depth)
        counter.operands.append(self.add(ops.ADD, I32, counter, 1))
        again = self.add(ops.LESS, I32, self.random.choice([counter, counter.operands[1]]), 2)
        for phi, value in zip(phis, self.leave(ops.BRANCH, [again], [head, after]), strict=True):
            phi.operands.append(value)
        self.enter(after)
        self.variables[-1] = phis[-1]  # Its old value outlives the new one's copy.

    def finish(self):
        total = constant(I32, 0)
        for value in self.variables:
            scaled = self.add(ops.MULTIPLY, I32, total, 31)
            total = self.add(ops.ADD, I32, scaled, self.converted(value, I32))
        self.leave(ops.RETURN, [total], [])
        return self.function


class Interpreter:
    def __init__(self, functions):
        self.functions = {function.symbol: function for function in functions}
        self.memory = bytearray(16)

    def call(self, function, arguments):
        known = dict(zip(function.parameters, arguments, strict=True))
        block = function.blocks[0]
        while True:
            for value in block.values:
                if value.op != ops.PHI:
                    operands = [known.get(each, each.number) for each in value.operands]
                    known[value] = self.evaluate(value, operands)
            if value.op == ops.RETURN:
                return operands[0]
            following = block.successors[known[value]]
            edge = following.predecessors.index(block)
            inputs = {phi: phi.operands[edge] for phi in following.values if phi.op == ops.PHI}
            known |= {phi: known.get(each, each.number) for phi, each in inputs.items()}
            block = following

    def evaluate(self, value, operands):
        op, size = value.op, SIZES[value.memory_type]
        if op in PLAIN:
            return signed(PLAIN[op](*operands), value.type)
        if op in UNSIGNED:
            modulus = 1 << 8 * SIZES[value.operands[0].type]
            return signed(UNSIGNED[op](*[each % modulus for each in operands]), value.type)
        if op in (ops.EXTEND, ops.EXTEND_SIGNED):
            low = signed(operands[0], value.memory_type)
            return low % (1 << 8 * size) if op == ops.EXTEND else low
        if op == ops.LOAD:
            return signed(int.from_bytes(self.memory[operands[0] :][:size], "little"), I32)
        if op == ops.STORE:
            self.memory[operands[0] : operands[0] + size] = struct.pack("<i", operands[1])[:size]
        elif op == ops.CALL:
            return self.call(self.functions[value.operands[0].symbol], operands[1:])
        elif op == ops.BRANCH:
            return 0 if operands[0] else 1
        elif op == ops.SWITCH:
            cases = value.detail
            return dict(zip(cases.lows, cases.targets, strict=True)).get(operands[0], 0)
        return 0


def make_module(seed, target, count):
    """`main` calls `count` functions and keeps what they give. Also gives what that should be."""
    choices, word = random.Random(seed), I64 if target.word == 8 else I32
    types = [I32, I32, I32, I64, F32, F64] + [F80] * target.is_long_double_x87
    module = Module("random.c")
    module.data = [Datum(defined("memory", False), 16), Datum(defined("results", False), 4 * count)]
    for number in range(count):
        callees, some = module.functions[: min(number, 2)], choices.choice([types, [I32], [word]])
        maker = Generator(choices, f"f{number}", word, some, callees, module.data[0].symbol)
        maker.statements(3 if number >= 2 else 0, 6)
        module.functions.append(maker.finish())
    main = Generator(choices, "main", word, [I32], [], None, 1)
    main.variables = [constant(I32, choices.getrandbits(31)) for _ in range(9)]
    interpreter, expected = Interpreter(module.functions), []
    calls = [main.call(function) for function in module.functions]
    known = {}
    for value in main.block.values:
        known[value] = interpreter.evaluate(value, [known.get(x, x.number) for x in value.operands])
    for number, call in enumerate(calls):
        place = Value(ops.GLOBAL, word, [])
        place.symbol, place.number = module.data[1].symbol, 4 * number
        main.add(ops.STORE, VOID, place, call, memory_type=I32, alignment=4)
        expected.append(known[call])
    module.functions.append(main.finish())
    return module, expected


def guess_wildly(module, choices):
    """The code must be right whatever the frequencies are."""
    for function in module.functions:
        for block in function.blocks[1:]:
            block.frequency = choices.choice([0.001, 0.3, 1.0, 1.0, 8.0, 60.0])


def outcomes(platform, seed, folder, pic="", count=12, level="0"):
    """What the machine code gives, and what it should."""
    machine, target, flag, ending = PLATFORMS[platform]
    options = CompileOptions(Target(*target))
    options.pic, options.optimisation = pic, level
    module, expected = make_module(seed, options.target, count)
    module.assembly = [".text; .globl _start\n_start: call main\n" + ending.format(size=4 * count)]
    fit_module(module, options)
    guess_wildly(module, random.Random(seed))
    source, made, program = folder / "random.s", folder / "random.o", folder / "random"
    source.write_text(emit_assembly(module, options))
    for words in (["as", flag, source, "-o", made], ["ld", "--no-relax", made, "-o", program]):
        result = ours(*words)
        assert result.status == 0, result.stderr
    output = run(machine, program).stdout
    return [number for (number,) in struct.iter_unpack("<i", output)], expected


def main():
    first, count = map(int, sys.argv[1:3])
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            for platform in PLATFORMS:
                pic, level = "pic" * (seed % 2), "22s01"[seed % 5]
                actual, expected = outcomes(platform, seed, Path(folder), pic, level=level)
                if actual != expected:
                    failures += 1
                    print(f"{platform}, seed {seed}: {actual} should be {expected}")
    print(f"{failures} of {count * len(PLATFORMS)} programs differ")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
