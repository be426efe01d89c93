"""Random programs with tangled control flow, which must print the same at every level.

python -m tests.compiler.optimise.tangles FIRST_SEED COUNT
"""

import random
import sys
import tempfile
from pathlib import Path

from compiler import pipeline
from tests.compiler.support import MACHINES, compile_and_run
from tests.compiler.verifying import transform_and_verify

PRELUDE = """int printf(const char *, ...);
static unsigned sum, fuel, cells[4];
static __attribute__((noinline)) unsigned note(unsigned a, int b)
{ return (sum = sum * 31 + a + 7u * b) >> 29; }
"""
NAMES = ["a", "b", "c", "flag", "wide"]
RELATIONS = ["==", "!=", "<", "<=", ">", ">="]
LABELS = 3


class Tangle:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.count = 0  # The functions so far.
        self.conditions = []
        self.actions = []

    def number(self):
        return self.pick([0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -2, 31, 32, 40, 63, 2**31 - 1])

    def atom(self):
        return self.pick([*NAMES, *NAMES, self.number(), self.number(), "cells[a & 3]"])

    def again(self, old, new):
        """Repeats are what threading and merging live on."""
        if not old or self.random.random() < 0.6:
            old.append(new())
            return old[-1]
        return self.pick(old[-4:])

    def chain(self):
        name, joiner = self.pick(NAMES), self.pick([" && ", " || "])
        usual = "!=" if "&" in joiner else "=="
        relations = [self.pick([usual, usual, self.pick(RELATIONS)]) for _ in range(6)]
        tests = [f"{name} {relation} {self.number()}" for relation in relations]
        return f"({joiner.join(tests[: self.random.randint(2, 6)])})"

    def new_condition(self):
        kinds = [
            self.chain,
            lambda: self.pick(["flag", "!flag", "__builtin_expect(c & 1, 0)"]),
            lambda: f"{self.pick(NAMES)} {self.pick(RELATIONS)} {self.atom()}",
            lambda: f"{self.pick(NAMES)} {self.pick(RELATIONS)} {self.number()}",
            lambda: f"({self.condition()} {self.pick(['&&', '||'])} {self.condition()})",
            self.call,
        ]
        return self.pick(kinds)()

    def condition(self):
        return self.again(self.conditions, self.new_condition)

    def call(self):
        if not self.count or self.random.random() < 0.4:
            return f"note({self.pick(NAMES)}, {self.number()})"
        return f"f{self.random.randrange(self.count)}({self.pick(NAMES)}, {self.number()})"

    def expression(self):
        kinds = [
            self.atom,
            self.number,
            self.call,
            lambda: f"!!({self.condition()})",
            lambda: f"(0u + {self.atom()} {self.pick('+-^&')} (unsigned){self.atom()}) % 67",
            lambda: f"({self.condition()}) ? {self.atom()} : {self.atom()}",
        ]
        return self.pick(kinds)()

    def new_action(self):
        place = self.pick([*NAMES, "flag", "cells[1]"])
        swap = "{ int t = a; a = b; b = t; }"
        return self.pick([f"{place} = {self.expression()};"] * 4 + [f"{self.call()};", swap])

    def switch(self, depth):
        base, name = self.pick([0, 0, -3, 28]), self.pick(NAMES)
        numbers = self.random.sample(range(base, base + 12), self.random.randint(2, 10))
        kinds = [
            lambda: f"c = {self.number()}; break;",
            lambda: f"return {self.number()};",
            lambda: self.pick(["", "", "", f"{self.statement(depth)} break;", self.statement(0)]),
        ]
        kind = self.pick(kinds)
        if self.random.random() < 0.2:
            tests = [f"if ({name} == {each}) {{ {self.statement(0)} }}" for each in numbers]
            return " else ".join(tests)
        cases = " ".join(f"case {each}: {kind()}" for each in numbers)
        return f"switch ({name}) {{ {cases} {self.pick(['', f'default: {kind()}'])}; }}"

    def statement(self, depth):
        kinds = [lambda: self.again(self.actions, self.new_action)] * 5 + [
            lambda: f"if ({self.condition()}) return {self.expression()};",
            lambda: f"if (({self.condition()}) && fuel) {{ fuel--; {self.goto()} }}",
        ]
        nested = [
            lambda: f"if ({self.condition()}) {self.block(depth)}",
            lambda: f"if ({self.condition()}) {self.block(depth)} else {self.block(depth)}",
            lambda: f"while (({self.condition()}) && fuel) {{ fuel--; {self.block(depth)} }}",
            lambda: self.switch(depth - 1),
            lambda: self.machine(depth - 1),
        ]
        return self.pick(kinds + nested * 2 * (depth > 0))()

    def machine(self, depth):
        nexts = ["1", "2", "3", "0", "a & 3", "flag ? 2 : 0", "state"]
        ends = ["break;", "break;", "continue;", ""]
        cases = " ".join(
            f"case {n}: {self.statement(depth)} state = {self.pick(nexts)}; {self.pick(ends)}"
            for n in range(4)
        )
        return f"for (int state = b & 1; fuel; fuel -= fuel > 0) switch (state) {{ {cases} }}"

    def goto(self):
        return f"goto L{self.random.randrange(LABELS)};"

    def block(self, depth):
        return (
            f"{{ {' '.join(self.statement(depth - 1) for _ in range(self.pick([1, 1, 2, 3])))} }}"
        )

    def function(self):
        lines = [self.statement(self.pick([0, 1, 2])) for _ in range(self.pick([1, 2, 5, 8]))]
        for label in range(LABELS):
            lines.insert(self.random.randint(0, len(lines)), f"L{label}:;")
        own = f"if (fuel && a) {{ fuel--; return b {self.pick('+*')} f{self.count}(c, a); }}"
        lines.append(self.pick(["", "", "", own]))
        head = f"{self.pick(['static', 'static inline', ''])} unsigned f{self.count}(int a, int b)"
        result = self.pick(["c", "flag", "a ^ b ^ c ^ wide", self.call()])
        self.count += 1
        start = "{ unsigned c = a ^ b; int flag = 0; long long wide = b;"
        return "\n".join([head, start, *lines, f"return {result}; }}\n"])

    def program(self, count=6):
        functions = "".join(self.function() for _ in range(count))
        calls = "".join(f"fuel = 9; note(f{n}(a, b), cells[1]);" for n in range(count) if n % 3)
        loops = "for (int a = -3; a < 42; a++) for (int b = -2; b < 9; b++)"
        return f'{PRELUDE}{functions}int main() {{ {loops} {{ {calls} }} printf("%u", sum); }}\n'


def outputs(seed, machine, folder):
    """At each level."""
    text = Tangle(seed).program()
    return [compile_and_run(machine, folder, text, "-w", f"-O{level}") for level in "02s"]


def main(first, count):
    pipeline.transform = transform_and_verify
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            if len(set(outputs(seed, MACHINES[seed % 3], Path(folder)))) > 1:
                sys.exit(f"seed {seed}: the levels disagree")
    print(f"{count} programs agree")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
