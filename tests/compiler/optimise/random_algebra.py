"""Random functions, rich in what `simplify` and `sroa` look for, and free of undefined behaviour.

`python -m tests.compiler.optimise.random_algebra FIRST COUNT` compares their results at -O2 and
-Os with those at -O0, on every kind of machine in turn.
"""

import random
import sys
import tempfile

from compiler import pipeline
from tests.compiler.fitting.support import MACHINES
from tests.compiler.support import compile_and_run
from tests.compiler.verifying import transform_and_verify

TYPES = ["i8", "u8", "i16", "u16", "i32", "i32", "u32", "u32", "i64", "u64"]
NUMBERS = [0, 1, 1, 2, 3, 5, 7, 8, 10, 16, 24, 31, 32, 63, 100, 127, 128, 255, 256, 0xFF00, 0x7FFF]
NUMBERS += [0xFFFF, 641, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 10**12, 2**63 - 1, 2**63]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
HEAD = r"""
typedef signed char i8; typedef unsigned char u8; typedef short i16; typedef unsigned short u16;
typedef int i32; typedef unsigned u32; typedef long long i64; typedef unsigned long long u64;
int printf(const char *, ...);
typedef union {
    u64 q[2]; u32 d[4]; i16 w[8]; u8 b[16]; struct { i32 x : 5; u32 y : 11, z : 16; i8 c; } s;
} U;
u8 m[32];
__attribute__((noinline)) U turn(U u) { u.d[1] += u.b[9]; return u; }
"""
TAIL = r"""
u64 seeds[] = {0, 1, -1, 2, 7, 100, -100, 127, 128, 255, 256, 0x7fff, 0x8000, 0x7fffffff,
    0x80000000, 0xffffffff, 0x100000000, -0x80000000LL, -1ULL / 2, -1ULL / 2 + 1, 31, 32,
    0x123456789abcdef1, 0xfedcba9876543210, 1000000000001};
int main(void) {
    for (int f = 0; f < sizeof all / sizeof *all; f++) {
        u64 sum = 0;
        for (int i = 0; i < 32; i++) m[i] = 37 * i;
        for (int i = 0; i < 25; i++)
            for (int j = 0; j < 25; j++)
                sum = (sum << 7 | sum >> 57) + all[f](seeds[i], seeds[j], seeds[(3 * i + j) % 25]);
        printf("f%d %llx\n", f, sum);
    }
    return 0;
}
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = []

    def number(self):
        number = self.pick(NUMBERS) * self.pick([1, 1, -1])
        return f"({self.pick(TYPES[4:])}){number % 2**64}ULL"

    def term(self, depth):
        if depth <= 0:
            return self.pick(self.names) if self.random.random() < 0.8 else self.number()
        pick, width = self.pick, self.pick([32, 32, 64])
        x, y = self.term(depth - 1), self.term(depth - pick([1, 2, 9]))
        v, w, k = pick(self.names), pick(self.names), self.number()
        u, i, either = f"(u{width})", f"(i{width})", f"({pick('iu')}{width})"
        count = pick([1, 3, 8, 8, 16, 24, width - 16, width - 8, width - 1])
        divisor = pick([*NUMBERS[3:-5], -2, -7, -8, -1000, 10**12 if width == 64 else 14])
        sums, bits = pick("+-*"), pick("&|^")
        forms = [
            f"({pick(TYPES)}){x}",
            f"({pick(TYPES)}){x}",
            f"{u}{x} {sums} {u}{y}",
            f"{u}{x} {sums} {u}{k}",
            f"{u}{k} - {u}{x}",
            f"{u}{v} {pick('+-')} {u}{x} {pick('+-')} {u}{v}",
            f"{i}(i16){x} {sums} {pick([-3, 1, 4, 100])}",
            f"(i64)(i32){x} * (i32){y}",
            f"{x} {bits} {y}",
            f"{x} {bits} {k}",
            f"({v} & {x}) {bits} ({pick(['~', ''])}{v} & {y})",
            f"({v} & {k}) {bits} ({v} & {self.number()})",
            f"{pick('-~!')}{u}{x}",
            f"{u}{x} << {count}",
            f"{either}{x} >> {count}",
            f"{either}({u}{x} << {count}) >> {pick([count, 8])}",
            f"{either}{x} >> ({y} & {pick([7, width - 1])})",
            f"{u}{x} << ({y} & {width - 1})",
            f"({u}{v} << {count}) {pick('|^+')} ({u}{pick([v, w])} >> {width - count})",
            f"{u}{v} << ({w} & {width - 1}) | {u}{v} >> (-(u32){w} & {width - 1})",
            f"{either}{x} {pick('/%')} {divisor}",
            f"{either}{x} {pick('/%')} ((u8){y} + 1)",
            self.condition(depth),
            f"{self.condition(depth - 1)} ? {x} : {y}",
            f"{self.condition(depth)} ? {k} : {pick([0, 1, self.number()])}",
            self.gathered(pick(["m[{} + 3]", f"(u8)((u64){v} >> 8 * {{}})", "p.b[{}]"])),
            f"m[(i32)({x} & 15) + {pick([1, 5])}]",
            self.member(),
        ]
        return f"({pick(forms)})"

    def places(self):
        places = list(range(self.pick([2, 4, 4, 8])))
        return places if self.random.random() < 0.5 else places[::-1]

    def gathered(self, form):
        places = self.places()
        type = "u64" if len(places) > 4 else "u32"
        terms = [f"(({type}){form.format(at)} << {8 * n})" for n, at in enumerate(places)]
        return f" {self.pick('||+')} ".join(terms)

    def member(self):
        count, name = self.pick([(2, "q"), (4, "d"), (4, "d"), (8, "w"), (16, "b"), (0, "s")])
        rest = f"[{self.random.randrange(count)}]" if count else "." + self.pick("xyzc")
        return f"{self.pick('pr')}.{name}{rest}"

    def condition(self, depth):
        pick, name = self.pick, self.pick(self.names)
        first, second = (f"({name} {pick(COMPARISONS)} {self.number()})" for _ in range(2))
        forms = [
            first,
            f"({first} {pick(['&&', '||', '&', '|'])} {second})",
            f"({name} {pick(COMPARISONS)} {pick(self.names)})",
            f"({self.term(depth - 1)} {pick(COMPARISONS)} {pick([0, 1, self.number()])})",
        ]
        return pick(forms)

    def statement(self, depth):
        pick, name, kind = self.pick, self.pick(self.names), self.random.randrange(13)
        if kind < 3 and depth:
            then, otherwise = self.statement(depth - 1), self.statement(depth - 1)
            return f"if {self.condition(2)} {{ {then} }} else {{ {otherwise} }}"
        if kind == 3 and depth:
            return f"for (int i = (i8){name} % 4; i < 3; i++) {{ s += i; {self.statement(0)} }}"
        if kind == 4:
            stores = enumerate(self.places())
            return " ".join(f"m[{n + 2}] = (u64){name} >> {8 * at};" for n, at in stores)
        if kind == 5:
            to, source = self.random.sample(["p.b", "r.b", "m"], 2)
            size = pick([1, 2, 3, 4, 8, 12])
            to, source = f"{to} + {pick([0, 1, 4])}", f"{source} + {pick([0, 2, 4])}"
            copy = f"__builtin_memcpy({to}, {source}, {size});"
            return pick([copy, copy, "r = p;", "p = turn(r);", "__builtin_memset(p.b + 2, 0, 7);"])
        if kind == 6:
            return f"{self.member()} = {self.term(2)};"
        return f"{name} = {self.term(pick([1, 2, 3]))}; s = s * 3 + {self.term(2)};"

    def function(self, number):
        self.names = ["a", "b", "c"]
        lines = [f"u64 f{number}(u64 x, u64 y, u64 z) {{"]
        lines += [f"{self.pick(TYPES)} {name} = {given};" for name, given in ("ax", "by", "cz")]
        lines.append("u64 s = 0; U p = {{x, y}}, r = {{z}};")
        lines += [self.statement(2) for _ in range(3)]
        return "\n    ".join(lines) + f"\n    return s + a + b + c + {self.member()};\n}}\n"

    def program(self, count):
        names = ", ".join(f"f{number}" for number in range(count))
        table = f"u64 (*all[])(u64, u64, u64) = {{{names}}};"
        return HEAD + "".join(map(self.function, range(count))) + table + TAIL


def results(machine, folder, text, level):
    result = compile_and_run(machine, folder, text, "-w", level)
    return result.status, result.stdout.decode().splitlines()


def main(first, count):
    pipeline.transform = transform_and_verify
    failures = 0
    for seed in range(first, first + count):
        machine, level = MACHINES[seed % len(MACHINES)], "-Os" if seed % 7 == 6 else "-O2"
        text = Writer(seed).program(25)
        with tempfile.TemporaryDirectory() as folder:
            plain, optimised = (results(machine, folder, text, each) for each in ("-O0", level))
        if plain != optimised or plain[0]:
            failures += 1
            print(seed, machine, level, optimised[0], sorted(set(plain[1]) - set(optimised[1])))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
