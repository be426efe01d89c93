"""Random programs that mix what the other generators take one at a time, and what csmith lacks.

They have floats, 64-bit and signed arithmetic, structs and unions by value, `memcpy`, switches,
`...`, long lists of arguments, inlined and tail calls, `setjmp`, computed `goto`, atomics, `asm`
and loops that go on from one another. None depends on its target, so each build must print what
the first does, which is at -O0.

python -m tests.compiler.optimise.random_programs FIRST_SEED COUNT [FLAGS FOR PYCC]
"""

import random
import sys
import tempfile

from compiler import pipeline
from tests.compiler.support import I386, LEVELS, RV32, X86_64, compile_and_run, rv32
from tests.compiler.verifying import transform_and_verify

PRELUDE = r"""
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
typedef signed char i8; typedef unsigned char u8; typedef short i16; typedef unsigned short u16;
typedef int i32; typedef unsigned u32; typedef long long i64; typedef unsigned long long u64;
typedef float f32; typedef double f64; typedef long double Long;
typedef struct { i32 a; u16 b; i8 c; } Small;
typedef struct { f32 a, b; f64 c; } Floats;
typedef struct { i64 a; u8 b; f32 c; } Mixed;
typedef struct { i32 a : 7; u32 b : 13; u32 c : 12; } Bits;
typedef union { u64 a; struct { i16 b; u8 gap; i8 c; }; } Either;
typedef struct { Small in; u32 a; f64 b; i16 c; u32 row[8]; } Large;
typedef struct __attribute__((packed)) { u8 a; u64 b; i16 c; } Tight;
#define KEEP __attribute__((noinline))
static u32 words[64], count; u8 bytes[64]; static i16 halves[64]; u64 longs[64], total;
static f64 reals[64]; static volatile u32 port;
static Small gSmall; Floats gFloats; static Mixed gMixed; Bits gBits; static Either gEither;
Large gLarge; static Tight gTight;
typedef struct Node { struct Node *next; u32 *at; u32 key; u8 tag; } Node;
Node ring[8], *head; static u32 *cursor; static Node *spare;
static const i8 table[8] = {3, -1, 4, -128, 5, 127, 2, 0};
static inline i64 whole(f64 x) { return x > -9e18 && x < 9e18 ? (i64)x : x != x; }
static inline u64 bits(f64 x) { u64 n = 1; if (x == x) memcpy(&n, &x, 8); return n; }
KEEP void note(u64 x) { total = (total ^ x) * 0x100000001b3 + (total >> 29); count++; }
KEEP void *hidden(void *volatile address) { return address; }
static jmp_buf caught;
KEEP void leap(u32 x) { words[x & 63]++; if (x & 1) longjmp(caught, 1); }
KEEP u64 listed(const char *kinds, ...) {
    va_list list; u64 sum = 0; va_start(list, kinds);
    for (; *kinds; kinds++) switch (sum *= 7, *kinds) {
        case 'i': sum += va_arg(list, i32); break;
        case 'l': sum += va_arg(list, u64); break;
        case 'd': sum += bits(va_arg(list, f64)); break;
        default: { Mixed m = va_arg(list, Mixed); sum += m.a + bits(m.c); }
    }
    va_end(list); return sum;
}
KEEP void check(int number) {
    for (int i = 0; i < 64; i++) {
        note(words[i] + bytes[i] * 3 + halves[i] + longs[i] + bits(reals[i]));
        words[i] = i * 0x9e3779b9u >> i % 29; bytes[i] = i * 37; halves[i] = i * i * 19;
        longs[i] = i * 0x9e3779b97f4a7c15 >> i; reals[i] = (i - 9) / 4.0;
        Node *each = ring + i % 8;
        if (head && i < 8)
            note(each->next - ring + (each->at - words) * 8LL + each->key + each->tag);
        *each = (Node){ring + (i * 5 + 3) % 8, words + i % 11, i * 77, i};
    }
    head = ring; spare = ring + 2; cursor = words + 1;
    printf("%d %llx\n", number, total + count); total = 0;
}
"""
INTEGERS = ["i8", "u8", "i16", "u16", "i32", "i32", "u32", "u32", "i64", "u64"]
SHORT_FLOATS = ["f32", "f64"]
FLOATS = [*SHORT_FLOATS, "Long"]  # Its precision varies, so it only holds what the others give.
RECORDS = {
    "Small": ["i32", "u16", "i8"],
    "Floats": ["f32", "f32", "f64"],
    "Mixed": ["i64", "u8", "f32"],
    "Bits": ["i32", "u32", "u32"],
    "Either": ["u64", "i16", "i8"],
    "Large": ["u32", "f64", "i16"],
    "Tight": ["u8", "u64", "i16"],
}
ARRAYS = {"words": "u32", "bytes": "u8", "halves": "i16", "longs": "u64", "reals": "f64"}
NODES = ["node", "node", "head", "spare", "node->next", "head->next"]
WALKERS = ["q", "q", "cursor", "node->at", "head->at"]  # They stay in the first 50 of `words`.
ARRAYS |= {"p": "u32", "own": "u32"}
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 7, 8, 10, 31, 32, 100, 127, 128, 255, 256, 2047, 2048, 65535]
NUMBERS += [-1, -1, -2, -128, -2049, 2**31 - 1, -(2**31), 2**32 - 1, 2**32, 10**15, -(2**40)]
REALS = ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "3.0f", "1e30", "1e-40f", "16777217.0"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
CLOBBERS = ["", ' : "memory"']
MACHINES = [X86_64, I386, RV32, X86_64, I386, rv32("rv32imac")]
MACHINES += [X86_64, I386, rv32("rv32gc", "ilp32d")]


class Generator:
    """Expressions have no effects. Each counter stays from 0 to 40, so that it may index."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []  # Each is a name, a result and parameters.
        self.variables = {}
        self.busy = []  # The counters of the loops around.
        self.result = ""
        self.labels = 0
        self.indirection = self.pick(0, 0.2, 0.6)  # The share of places that pointers lead to.

    def pick(self, *choices):
        return self.random.choice(choices)

    def one_of(self, *makers):
        return self.pick(*makers)()

    def index(self):
        i, j = self.pick(*self.busy[-1:] * 4, *"ijk"), self.pick(*"ijk")
        simple = self.pick(i, i, i, f"{i} + 1", f"{i} + 9", f"41 - {i}", f"{i} / 2 + {j} / 2", "3")
        return simple if self.random.random() < 0.9 else f"{self.integer(0)} & 31"

    def record(self, type):
        names = [name for name, own in self.variables.items() if own == type]
        return self.pick(*names * 3, f"g{type}", *["gLarge.in"] * (type == "Small"))

    def place(self):
        """With its type."""
        if self.random.random() < self.indirection:
            node, walker = self.pick(*NODES), self.pick(*WALKERS)
            places = [f"{node}->key", f"{walker}[0]", f"{walker}[{self.pick(0, 1)}]"]
            return self.pick((f"{node}->tag", "u8"), *[(each, "u32") for each in places])
        name = self.pick(*self.variables, *self.variables, *ARRAYS, f"g{self.pick(*RECORDS)}")
        if name in ARRAYS:
            return f"{name}[{self.index()}]", ARRAYS[name]
        type = self.variables.get(name, name[1:])
        if type == "Large" and self.pick(0, 1):
            return f"{name}.row[{self.pick('0', '5', 'i & 7')}]", "u32"
        if type in RECORDS:
            field = self.random.randrange(3)
            return f"{name}.{'abc'[field]}", RECORDS[type][field]
        return name, type

    def condition(self, depth):
        def make():
            return self.condition(depth - 1)

        if depth > 0 and self.random.random() < 0.3:
            return f"{self.pick('', '!')}({make()} {self.pick('&&', '||', '&', '|')} {make()})"
        side = self.pick(self.integer, self.integer, self.integer, self.real)
        return f"({side(depth - 1)} {self.pick(*COMPARISONS)} {side(0)})"

    def integer(self, depth):
        if depth <= 0 or self.random.random() < 0.15:
            text, type = self.place()
            text = f"whole({text})" if type in FLOATS else text
            number = f"({self.pick(*INTEGERS)}){self.pick(*NUMBERS)}LL"
            return self.pick(text, text, text, text, number, number, self.pick(*"ijk"))
        a, b, op = self.integer(depth - 1), self.integer(depth - 1), self.pick(*"+-*")
        width, small = self.pick(32, 64), self.pick(1, 2, 3, 5, 8, 10, 16, 24, 31)
        u, s, count = f"(u{width})", f"(i{width})", self.pick(small, f"({b} & {width - 1})")
        return self.one_of(
            lambda: f"({u}{a} {op} {u}{b})",
            lambda: f"({u}{a} {op} {u}{b})",
            lambda: f"({a} {self.pick(*'&|^')} {b})",
            lambda: f"((i16){a} {op} (i8){b})",
            lambda: f"((i64)(i32){a} {op} (i32){b})",
            lambda: f"({s}{a} < 9999 && {s}{a} > -9999 ? {s}{a} {op} {small} : {b})",
            lambda: f"({self.pick(u, s)}{a} >> {count})",
            lambda: f"({u}{a} << {count})",
            lambda: f"({u}{a} << {small} | {u}{a} >> {width - small})",
            lambda: f"({self.pick(u, s)}{a} {self.pick(*'/%')} {self.pick(small, -7, 1000)})",
            lambda: f"({s}{b} > 0 ? {self.pick(u, s)}{a} {self.pick(*'/%')} {s}{b} : 5)",
            lambda: f"({self.pick(*INTEGERS)}){a}",
            lambda: f"({self.pick('~', '!', '-' + u)}{a})",
            lambda: f"({a} {self.pick(*COMPARISONS)} {b} ? {a} : {b})",
            lambda: f"({self.condition(depth - 1)} ? {a} : {b})",
            lambda: self.condition(depth),
            lambda: f"table[{a} & 7]",
            lambda: f"{self.pick('whole', 'bits')}({self.real(depth - 1)})",
            lambda: f"__builtin_{self.pick('bswap32', 'bswap64', 'popcountll')}({a})",
        )

    def real(self, depth):
        if depth <= 0 or self.random.random() < 0.2:
            return self.pick(*[f"({self.pick(*SHORT_FLOATS)}){self.place()[0]}"] * 20, *REALS)
        a, b = self.real(depth - 1), self.real(depth - 1)
        return self.one_of(
            *[lambda: f"({a} {self.pick(*'+-*/')} {b})"] * 3,
            lambda: f"{self.pick('(f32)', '(f64)', '__builtin_fabs')}({self.pick('', '- ')}{a})",
            lambda: f"({a} {self.pick(*COMPARISONS)} {b} ? {a} : {b})",
            lambda: f"({self.condition(depth - 1)} ? {a} : {b})",
            lambda: f"({self.pick(*SHORT_FLOATS)}){self.integer(depth - 1)}",
        )

    def value(self, type, depth=2):
        if type not in RECORDS:
            return self.real(depth) if type in FLOATS else self.integer(depth)
        first, second = self.record(type), self.record(type)
        made = f"({type}){{.a = {self.value(RECORDS[type][0], 1)}}}"
        return self.pick(first, first, made, f"({self.condition(0)} ? {first} : {second})")

    def call(self, function):
        name, _, parameters = function
        start = self.pick("words", "words + 1", "own" if self.random.random() < 0.3 else "p")
        name = self.pick(*[name] * 5, f"(count & 1 ? {name} : (__typeof__(&{name}))hidden({name}))")
        return f"{name}({', '.join([start, *(self.value(each, 0) for each in parameters)])})"

    def assignment(self):
        place, type = self.place()
        update = "+=" if type in SHORT_FLOATS else "^=" if type in INTEGERS else "="
        return f"{place} {self.pick('=', '=', update)} {self.value(type)};"

    def step(self):
        walker = self.pick(*WALKERS)
        return self.pick(
            f"{self.pick(*NODES)} = {self.pick(*NODES)}{self.pick('', '->next')};",
            f"if ({walker} < words + 48) {walker}++;",
            f"if ({walker} < words + 48) sum += *{walker}++;",
            f"{walker} = {self.pick(*WALKERS, f'words + ({self.index()})')};",
        )

    def walk(self):
        walker, node = self.pick(*WALKERS[:3]), self.pick(*NODES[:4])
        head = self.pick(
            f"{walker} = words; *{walker} % 8 != 5 && {walker} < words + 30; {walker}++",
            f"; {node}->key % 8 != 5 && fuel-- > 0; {node} = {node}->next",
        )
        stride = f"if ({self.condition(0)}) {walker}++;" if walker in head else ""
        leave = self.pick("", f"if ({self.condition(0)}) break;")
        return f"for ({head}) {{ {self.pick('', self.assignment())} {stride} {leave} }}"

    def copy(self):
        type, size = self.pick(*RECORDS), self.pick(1, 2, 3, 4, 7, 8, 12, 16, 20)
        to, source = (self.pick("bytes", "words", "own", "p", "halves") for _ in range(2))
        start, other = f"(char *){to} + ({self.index()})", f"(char *){source} + ({self.index()})"
        return self.pick(
            f"{self.record(type)} = {self.value(type)};",
            f"{self.record(type)} = {self.value(type)};",
            f"memmove({start}, {other}, {size});",
            f"memset({start}, {self.pick(0, 0, 255, 'i')}, {size});",
            f"memcpy(&{self.record('Either')}, {other}, {min(size, 8)});",
            f"memcpy({start}, &{self.record('Tight')}, {min(size, 11)});",
            f"note(memcmp({start}, {other}, {size}) {self.pick('==', '<')} 0);",
        )

    def effect(self):
        if self.functions and len(self.busy) < 2 and self.pick(0, 1):
            function = self.pick(*self.functions)
            kept = self.noted("r", function[1])
            return f"{{ {function[1]} r = {self.call(function)}; {kept} }}"
        kinds = {"i": "i32", "l": "u64", "d": "f64", "m": "Mixed"}
        chosen = self.random.choices(list(kinds), k=self.pick(1, 3, 11))
        listed = [f"({kinds[each]}){self.value(kinds[each], 0)}" for each in chosen]
        return self.pick(
            f"note({self.integer(2)});",
            f"port = {self.integer(1)}; count += port;",
            f'__asm__("" : "+r"(sum) : "r"((u32){self.integer(1)}){self.pick(*CLOBBERS)});',
            f"sum += __atomic_fetch_{self.pick('add', 'xor')}(&p[{self.index()}], sum, 5);",
            f"{{ u32 varied[n + 1]; varied[n] = {self.integer(1)}; note(varied[n]); }}",
            f"if (!setjmp(caught)) leap({self.integer(1)}); else count += 7;",
            f'note(listed("{"".join(chosen)}", {", ".join(listed)}));',
        )

    def noted(self, name, type):
        if type in RECORDS:
            fields = zip("abc", RECORDS[type], strict=True)
            return " ".join(self.noted(f"{name}.{field}", own) for field, own in fields)
        return f"total = total * 5 + {'bits' * (type in FLOATS)}({name});"

    def switch(self, depth):
        place, type = self.place()
        first, gap = self.pick(0, 0, 1, -3, 250), self.pick(1, 1, 2, 9)
        is_table, cases = self.pick(0, 1), []
        for number in self.random.sample(range(9), self.pick(2, 4, 7)):
            constant = self.pick(*REALS if type in FLOATS else NUMBERS)
            body = f"{place} = {constant}; break;" if is_table else self.statement(depth - 1)
            cases.append(f"case {first + number * gap}: {body} {self.pick('', 'break;')}")
        subject = f"({self.pick(*INTEGERS)})(({self.integer(1)} & 7) * {gap} + {first})"
        return f"switch ({subject}) {{ {' '.join(cases)} {self.pick('', 'default: count++;')} }}"

    def loop(self, depth):
        i = self.pick(*[each for each in "ijk" if each not in self.busy])
        other, step = self.pick(*[each for each in "ijk" if each != i]), self.pick(1, 1, 1, 2, 3)
        most = self.pick("3", "7", "20", "37", "n", "n") if len(self.busy) < 2 else "2"
        start = self.pick(f"{i} = 0", f"{i} = 0", f"{i} = 2", f"{i} = {other}", "")
        head = self.pick(
            *[f"for ({start}; {i} {self.pick('<', '<=')} {most}; {i} += {step}) BODY"] * 3,
            f"{i} = {self.pick(0, 1, f'{i} & 31')}; do BODY while (++{i} < {most});",
            f"for ({self.pick('', f'{i} = {most}')}; {i} >= {step}; {i} -= {step}) BODY",
            f"for ({i} = 0; {i} != {most}; {i}++) BODY",
        )
        self.busy.append(i)
        to, source = self.pick(*ARRAYS), self.pick(*ARRAYS)
        moved = f"{source}[{self.index()}]" if ARRAYS[to] == ARRAYS[source] else self.pick(0, -1)
        idiom = self.pick(f"{{ {to}[{self.index()}] = {moved}; }}", "{ sum += 3; }", "{}")
        body = self.block(depth - 1) if self.pick(0, 1) else idiom
        self.busy.pop()
        return "{ " + head.replace("BODY", body) + " }"

    def leaving(self, depth):
        self.labels += 1
        label, test = f"past{self.labels}", self.condition(1)
        if self.pick(0, 1, 1):
            body = self.block(depth - 1)
            return self.pick(
                f"{{ if ({test}) goto {label}; {body} {label}:; }}",
                f"{{ goto *({test} ? &&{label} : &&in{label}); in{label}: {body} {label}:; }}",
                f"{{ if ({test}) goto in{label}; {label}: {self.assignment()} in{label}: {body}"
                f"if (fuel-- > 0) goto {self.pick(label, f'*hidden(&&{label})')}; }}",
            )
        way = self.pick(
            f"return {self.value(self.result, 1)}", *["break", "continue"] * any(self.busy)
        )
        return f"if ({test} && {self.condition(0)}) {way};"

    def statement(self, depth):
        makers = [self.assignment] * 5 + [self.copy, self.effect]
        makers += [self.step, self.step, self.walk] * (self.indirection > 0)
        if depth > 0:
            makers += [lambda: self.loop(depth)] * 4 * (len(self.busy) < 3)
            makers += [lambda: self.switch(depth - 1), lambda: self.leaving(depth)]
            makers += [lambda: f"if ({self.condition(2)}) {self.block(depth - 1)}"]
            makers += [
                lambda: f"if ({self.condition(1)}) {self.block(0)} else {self.block(depth - 1)}"
            ]
        return self.one_of(*makers)

    def block(self, depth):
        return f"{{ {' '.join(self.statement(depth) for _ in range(self.pick(1, 1, 2, 3)))} }}\n"

    def function(self, name):
        def types(*counts):
            kinds = INTEGERS * 2 + FLOATS * 2 + list(RECORDS) * self.pick(0, 1)
            return self.random.choices(kinds, k=self.pick(*counts))

        parameters, (self.result,) = types(0, 1, 2, 4, 10), types(1)
        self.variables = {f"a{number}": type for number, type in enumerate(parameters)}
        head = ", ".join(["u32 *p", *(f"{type} {each}" for each, type in self.variables.items())])
        lines = [f"{self.pick(*INTEGERS, *['i32'] * 9)} {each} = 1;" for each in "ijk"]
        lines += ["i32 n = p[9] % 37, fuel = 5; u32 sum = 0, own[64] = {5, 6};"]
        lines += [
            "u32 *q = words + 2; Node *node = head;",
            self.pick("", "hidden(&q); hidden(&node);"),
        ]
        self.variables["sum"] = "u32"
        for number, type in enumerate(types(1, 2, 4, 14)):
            lines.append(f"{type} v{number} = {self.value(type, 0)};")
            self.variables[f"v{number}"] = type
        lines += [self.statement(2) for _ in range(self.pick(0, 1, 3, 5))]
        lines += [self.noted(*each) for each in self.variables.items() if self.pick(0, 1, 1)]
        lines += [self.noted(self.pick("i", "j", "k", "own[1]", "own[k]", "(q - words)"), "u32")]
        alike = [each for each in self.functions if each[1] == self.result]
        last = self.call(self.pick(*alike)) if alike else self.value(self.result)
        self.functions.append((name, self.result, parameters))
        kind = self.pick("KEEP", "KEEP", "static KEEP", "static", "static inline")
        return (
            f"{kind} {self.result} {name}({head}) {{\n" + "\n".join(lines) + f"return {last}; }}\n"
        )

    def trial(self, number):
        function = self.functions[number]
        self.variables = {"sum": "u32"}
        shared = " ".join(self.noted(f"g{type}", type) for type in RECORDS if self.pick(0, 0, 1))
        return (
            f"KEEP void try{number}(u32 *p, u32 *own, int i, int j, int k, u32 sum) {{\n"
            "u32 *q = p; Node *node = spare;\n"
            f"{function[1]} r = {self.call(function)}; {self.noted('r', function[1])} {shared}\n"
            f"check({number}); }}\n"
        )


def program(seed, count=8):
    generator = Generator(seed)
    text = "".join(generator.function(f"f{number}") for number in range(count))
    text += "".join(generator.trial(number) for number in range(count))
    calls = "".join(f"try{n}(words + t, words, t, 2 * t, 9, -t);\n" for n in range(count))
    loop = f"for (int t = 0; t < 5; t++) {{\n{calls}}}"
    return f"{PRELUDE}{text}int main(void) {{ check(0); {loop} }}\n"


def output(machine, folder, text, *flags):
    result = compile_and_run(machine, folder, text, "-w", "-ffp-contract=off", *flags)
    return result.status, result.stdout.splitlines()


def builds(seed):
    """Three targets, each at another level."""
    machines = MACHINES[seed // 3 % 3 * 3 :][:3]
    return [(each, LEVELS[1 + (seed + place) % 3]) for place, each in enumerate(machines)]


def differences(seed, folder, *flags):
    text = program(seed)
    wanted = output(X86_64, folder, text, "-O0")
    assert wanted[0] == 0 and wanted[1]
    return [
        f"seed {seed} differs on {machine} at {level}"
        for machine, level in builds(seed)
        if output(machine, folder, text, level, *flags) != wanted
    ]


def main(first, count, *flags):
    pipeline.transform, failures = transform_and_verify, 0
    for seed in range(int(first), int(first) + int(count)):
        with tempfile.TemporaryDirectory() as folder:
            for line in differences(seed, folder, *flags):
                print(line, flush=True)
                failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
