"""Random loops over memory must give the same checksums with optimisation as without.

python -m tests.compiler.optimise.random_loops FIRST_SEED COUNT [FLAGS FOR PYCC]
"""

import random
import sys
import tempfile

from tests.compiler.support import MACHINES, compile_and_run

PRELUDE = """
int printf(const char *, ...);
typedef unsigned u; typedef unsigned char u8; typedef unsigned long long u64;
struct S { u n, m; u8 flag; u8 bytes[400]; u words[400]; u *p; } one, two;
static u first[400], second[400], total; static u8 text[400]; static short halves[400];
#define KEEP __attribute__((noinline))
KEEP void poke(u x) { total += x; one.m ^= x; first[200] += x; }
KEEP u mixed(const void *start, u size, u sum)
{ for (const u8 *p = start; size--; p++) sum = sum * 31 + *p; return sum; }
KEEP void fill(void *start, u size) { for (u8 *p = start; size--; p++) *p = size * 37 >> 2; }
void check(int number, u result) {
    u sum = mixed(first, sizeof first, result + total + one.n + one.m + two.n + two.m + one.flag);
    sum = mixed(text, 400, mixed(second, sizeof second, mixed(halves, 800, sum + two.flag)));
    sum = mixed(one.bytes, 400, mixed(one.words, 1600, mixed(two.words, 1600, sum)));
    printf("%d %u\\n", number, mixed(two.bytes, 400, sum));
    fill(first, 1600); fill(second, 1600); fill(text, 400); fill(one.words, 1600);
}
"""
PARAMETERS = "u *a, u *b, u8 *c, struct S *s, int low, int high, int k"
ARRAYS = ["a", "a", "b", "c", "(first + 200)", "(halves + 200)", "(local + 200)", "s->p"]
SCALARS = ["x", "y", "s->n", "s->m", "s->flag", "one.n", "total", "*a", "*b", "*c", "local[200]"]
SCALARS += ["*walker", "walker[1]", "walker[-1]", "*walker"]
SIGNED = ["int", "int", "int", "long", "long long", "short", "signed char"]
UNSIGNED = ["u", "u", "unsigned long", "u8", "u64"]


class Generator:
    """Counters stay within 30 of zero, and so indices within 200."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def index(self):
        if not self.counters:
            return self.pick("0", "1", "k", "low")
        i, j = self.counters[-1], self.pick(*self.counters)
        signed = f"(int){i}"
        others = [f"{signed} - 1", f"-{signed}", f"{signed} * k", f"{signed} * 3 + (int){j}"]
        return self.pick(i, i, i, i, j, f"{i} + 1", f"{i} * 2", f"high - {signed}", *others)

    def place(self):
        if self.random.random() < 0.1:
            return f"s->{self.pick('bytes', 'words')}[200 + ({self.index()})]"
        return self.pick(f"{self.pick(*ARRAYS)}[{self.index()}]", self.pick(*SCALARS))

    def value(self, depth=2):
        if not depth or self.random.random() < 0.4:
            simple = self.pick("0", "-1", "k", "70000", "x", *self.counters)
            return self.pick(self.place(), self.place(), simple)
        if self.random.random() < 0.05:
            return f"(k ? (u){self.value(0)} / k : 1)"
        return f"((u){self.value(depth - 1)} {self.pick(*'+-*^')} {self.value(depth - 1)})"

    def statement(self, depth):
        chance = self.random.random()
        if depth and chance < 0.15 and len(self.counters) < 3:
            return self.loop(depth - 1)
        if depth and chance < 0.3:
            otherwise = self.pick("", f"else {{ {self.statement(depth - 1)} }}")
            return f"if ({self.value(1)} & 4) {{ {self.statement(depth - 1)} }} {otherwise}"
        if chance < 0.35 and self.counters:
            leave = self.pick("break", "continue", "return x")
            return f"if (({self.value(1)} & 7) == 1) {leave};"
        if chance < 0.39:
            return f"poke({self.value(1)});"
        if chance < 0.5:
            target, source = (f"{self.pick(*ARRAYS)}[{self.index()}]" for _ in range(2))
            return f"{target} = {self.pick(source, source, '0', 'k', '-1')};"
        return f"{self.place()} {self.pick('=', '=', '^=')} {self.value()};"

    def loop(self, depth):
        i, type = "ijl"[len(self.counters)], self.pick(*SIGNED, *UNSIGNED)
        low = self.pick("0", "0", "1", "low" if type in SIGNED else "(low & 3)")
        high = self.pick("high", "high", "3", "7", "20", "(int)(s->n & 7)")
        step = self.pick(1, 1, 1, 2, 3)
        heads = [
            f"for ({i} = {low}; {i} {self.pick('<', '<', '<=')} {high}; {i} += {step}) BODY",
            f"for ({i} = {low}; {high} > {i}; {i}++) BODY",
            f"for ({i} = {high}; {i} > {low}; {i}--) BODY",
            f"{i} = {high}; while ({i}--{self.pick('', ' > 0')}) BODY",
            f"{i} = {low}; do BODY while (++{i} < {high});",
            f"for ({i} = 0; {i} != (high & 6); {i} += {self.pick(1, 2)}) BODY",
            f"for ({i} = {high}; {i} >= {low}; {i} -= {step}) BODY",
        ]
        heads.insert(0, f"for ({i} = {low}; {i} < {high}; {i}++, walker += {step}) BODY")
        heads.insert(0, f"for ({i} = {high}; {i} > {low}; {i}--, walker--) BODY")
        head = self.pick(*heads[: None if type in SIGNED else -1])
        self.counters.append(i)
        body = " ".join(self.statement(depth) for _ in range(self.pick(0, 1, 1, 1, 2, 3, 5)))
        self.counters.pop()
        after = self.pick("", "", f"y += {i};")
        after += self.pick("", "", "x += walker - a;")
        return f"{{ {type} {i}; u *walker = a; {head.replace('BODY', f'{{ {body} }}')} {after} }}\n"

    def function(self, number):
        body = self.statement(1) + self.loop(2) + self.statement(1)
        start, end = "u x = 1, y = k, *walker = b;", "return x + y"
        if "local" in body:
            start += "u local[400]; for (int z = 0; z < 400; z++) local[z] = z * k;"
            end += " + local[199] + local[200] + local[202]"
        return f"KEEP u f{number}({PARAMETERS}) {{ {start}\n{body}\n{end}; }}\n"

    def call(self, number):
        b = self.pick("first + 200", "first + 201", "first + 199", "second + 200")
        c = self.pick("text + 200", "(u8 *)first + 800", "one.bytes + 200")
        s = self.pick("&one", "&two")
        numbers = f"{self.pick(-3, 0, 0, 2)}, {self.pick(0, 1, 2, 9, 16)}, {self.pick(0, 1, 3, -2)}"
        return f"check({number}, f{number}(first + 200, {b}, {c}, {s}, {numbers}));\n"


def program(seed, count=25):
    generator = Generator(seed)
    functions = "".join(generator.function(number) for number in range(count))
    calls = "".join(generator.call(number // 4) for number in range(4 * count))
    start = "one.p = one.words + 200; two.p = first + 202;"
    return f"{PRELUDE}{functions}int main(void) {{ {start}\n{calls}}}\n"


def difference(machine, folder, text, *flags):
    """The number of the first function whose checksum differs, or None."""
    wanted = compile_and_run(machine, folder, text, "-w", "-O0")
    assert wanted.status == 0
    found = compile_and_run(machine, folder, text, "-w", *flags).stdout.splitlines()
    for number, line in enumerate(wanted.stdout.splitlines()):
        if found[number : number + 1] != [line]:
            return int(line.split()[0])
    return None


def main(first, count, *flags):
    failures = 0
    for seed in range(int(first), int(first) + int(count)):
        machine = MACHINES[seed % len(MACHINES)]
        with tempfile.TemporaryDirectory() as folder:
            number = difference(machine, folder, program(seed), *(flags or ["-O2"]))
        if number is not None:
            print(f"seed {seed} on {machine}: f{number} differs", flush=True)
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
