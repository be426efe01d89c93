"""C programs full of the shapes that selection treats specially. They check themselves.

Each shape is written twice. In the second, every operand and every part in <<brackets>> passes
through a volatile variable, so that only the plainest instructions are used.

python -m tests.compiler.backend.shapes SEED COUNT > shapes.c
"""

import random
import re
import sys

TYPES = ["signed char", "unsigned char", "short", "unsigned short", "int", "unsigned"]
TYPES += ["long long", "unsigned long long"]
RELATIONS = ["==", "!=", "<", "<=", ">", ">="]
NUMBERS = [0, 1, -1, 2, 3, 5, 9, 10, 24, 45, 127, 128, -128, -129, 255, 256, 0x700, 0x800, -2048]
NUMBERS += [0xFFF, 4000, -4000, -4096, 0x8000, 0xFF00, 0xFFFF, 0x10000, 0xFFFFFF, -0x10001]
NUMBERS += [2**31 - 1, -(2**31), 2**31, 2**32 - 1, 2**32, 2**40, 2**63 - 1]
# x, y, *p and *q have type T, and U is its unsigned kin of W bits. K is a number, N a count,
# R a relation and O an operator.
SHAPES = """
    return <<*p>> R K;
    return <<*p>> R <<*q>>;
    return x R <<*p>> ? 3 : 4;
    if (<<x R K>>) *p = y; return 0;
    int c = <<x R y>>; if (c) *p = y; return c ? x : K;
    int c = <<x R y>>; return <<(c ? x : y)>> ^ <<(c ? *p : *q)>>;
    if (<<(T)(x + y)>> R K) *q = 1; return 0;
    T d = x O y; *p = d; if (d R 0) *q = 1; return 0;
    if (<<<<*p>> & K>>) *q = 1; return 0;
    if (<<x & K>> R 0) *q = 1; return 0;
    return <<<<(U)x >> <<(y & W - 1)>>>> & 1>> ? 7 : K;
    if (<<x & <<(U)1 << <<(y & W - 1)>>>>>>) *q = 1; return 0;
    return x O <<(U)1 << <<(y & W - 1)>>>>;
    return x & <<~<<((U)1 << <<(y & W - 1)>>)>>>>;
    *p = <<*p>> O K; return 0;
    *p = y O <<*p>>; return 0;
    *p = <<<<*p>> >> N>>; return 0;
    return x O K;
    return x O <<~y>>;
    return x & <<(y ? x - 1 : -x)>>;
    return <<x * K>> ^ <<<<*p>> * K>>;
    return <<x + <<y * 4>>>> + K;
    return <<<<x + K>> * 8>> + y;
    return <<(U)x >> N>> & K;
    return <<(U)x & K>> << N;
    return <<(U)x << N>> | <<(U)x >> (W - N)>>;
    return <<(U)x << N>> | <<(U)y >> (W - N)>>;
    return <<(U)x >> (y & W - 1)>> | <<(U)x << (-y & W - 1)>>;
    return <<(U)x << (y & W - 1)>> + <<x >> (y & W - 1)>>;
    return (unsigned char)<<*p>> + (short)<<*q>> + (unsigned)<<x + y>>;
    return <<x R y>> ? x : y;
    return <<x R K>> ? K : x;
    if (y == 0 || y == (T)-1) return 0; *p = <<x / y>>; return x % <<y>>;
    return <<(long long)(int)x>> * (int)y + <<(unsigned long long)(unsigned)x>> * (unsigned)*p;
    return <<x - y>> - <<*p>>;
    *p = far[<<(x & 63) + 3000>>]; far[<<(y & 63) + 3000>>] = x; return far[3001];
    switch (<<x & 7>>) { CASES(1) } return 9;
    switch (<<x & 7>>) { CASES(0) case 6: return 2; case 7: *p = 1; } return 9;
    switch (<<x - K>>) { CASES(2) } return 9;
    U n = x & 15, s = 0; while (<<n-->>) s = s * 3 + *p; return s;
    return <<(double)<<*p>>>> / 4 > <<(float)x>> ? (long long)<<(y / 2.5)>> : 1;
    union { Bits u; double d; } v = {<<x + 1>>}; v.d = <<-v.d>>; return v.d != v.d ? 0 : v.u;
    double a = x, b = y ? y : __builtin_nan(""); double c = <<a R b>> ? a : b; return c == a;
    float a = x, b = y ? y : __builtin_nan(""); if (<<a R b>>) *q = 1; return <<b != b>>;
""".strip().splitlines()
START = """
int printf(const char *, ...);
typedef unsigned long long Bits;
#define HIDE(e) ({ volatile __typeof__((e) + 0) hidden = (e); hidden; })
#define CASES(n) case n: return y; case n + 1: *p = 5; case n + 2: *q = 6; break; \\
    case n + 3: return *p + y; case n + 4: return y ^ 3; case n + 5: return *q - 1;
#define COUNT (sizeof numbers / sizeof *numbers)
static const long long numbers[] = {%s};
#define TRY(n, T) for (unsigned i = 0; i < COUNT * COUNT; i++) { \\
    T x = numbers[i / COUNT], y = numbers[i %% COUNT], a[2] = {y, x}, b[2] = {y, x}; \\
    if (quick##n(x, y, a, a + 1) != plain##n(x, y, b, b + 1) || a[0] != b[0] || a[1] != b[1]) { \\
        wrong = printf("shape %%d: %%lld, %%lld\\n", n, (long long)x, (long long)y); break; } }
"""


def _spelt(shape, opening, closing):
    """A bracket touches its text, and a shift has a space on each side."""
    shape = shape.replace(" << ", " SHL ").replace(" >> ", " SHR ")
    shape = shape.replace("<<", opening).replace(">>", closing)
    return shape.replace("SHL", "<<").replace("SHR", ">>")


def _pair(number, shape, type, chance):
    is_long = "long" in type
    constant = chance.choice(NUMBERS)
    fields = {
        "T": type,
        "U": "Bits" if is_long else "unsigned",
        "W": "64" if is_long else "32",
        "K": f"({constant}LL)" if is_long else f"(int){constant}LL",
        "N": str(chance.randrange(1, 64 if is_long else 32)),
        "R": chance.choice(RELATIONS),
        "O": chance.choice("+-&|^"),
    }
    hidden = fields | {"K": f"HIDE({fields['K']})"}
    text = ""
    for name, words, opening in (("quick", fields, "("), ("plain", hidden, "HIDE(")):
        parts = re.split(r"\b([TUWKNRO])\b", _spelt(shape, opening, ")"))
        text += f"__attribute__((noinline)) Bits {name}{number}"
        text += f"({type} x, {type} y, {type} *p, {type} *q) {{"
        text += f" static {type} far[3100];" * ("far" in shape)
        text += "".join(words.get(part, part) for part in parts) + " }\n"
    return text


def program(seed, count):
    """It needs -fwrapv, and ends with status 0 if all is well."""
    chance = random.Random(seed)
    text, tries = START % ", ".join(f"{each}LL" for each in NUMBERS), ""
    for number in range(count):
        type = chance.choice(TYPES)
        text += _pair(number, SHAPES[number % len(SHAPES)], type, chance)
        tries += f"static int try{number}(void) {{ int wrong = 0; TRY({number}, {type}) "
        tries += "return wrong; }\n"
    calls = " | ".join(f"try{number}()" for number in range(count))
    return f"{text}{tries}int main(void) {{ return ({calls}) != 0; }}\n"


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2])))
