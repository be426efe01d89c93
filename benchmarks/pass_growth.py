"""Time each pass of `pycc -O2` on long functions of many shapes, and print a Markdown table.

pip install . && python -P benchmarks/pass_growth.py

A linear pass takes four times as long on four times the lines, and a quadratic one sixteen.
"""

import argparse
import gc
import time
from collections import Counter

import compiler
from compiler import pipeline

HEAD = """int g(int), cells[100000];
struct pair { int a, b; };
static int small(int n) { return n > 9 ? n - 1 : g(n); }
int f(int *v, int n, int m) {
"""
# Each is parts of a body. A part is repeated if it has @ for its number, $ for that counted from
# the end, or # for a scattered one.
SHAPES = {
    "Arithmetic": ["n = n * 3 + (m ^ @); m += n >> 3;\n"],
    "Loads and stores": ["v[@] = v[#] + n; n ^= cells[@];\n"],
    "Stores at unknown places": ["v[n + @] = m; m += cells[#];\n"],
    "Calls": ["n += g(m + @);\n"],
    "Inlined calls": ["n += small(v[@]);\n"],
    "`if`s": ["if (v[@] > n) n += g(@); else m ^= n;\n"],
    "`if`s of one variable": ["if (m > #) n += v[@];\n"],
    "`else if` chain": ["if (n == #) m = g(@); else\n", ";"],
    "`&&` chain": ["if (n\n", "&& v[@] != m\n", ") m++;"],
    "Early returns": ["if (g(n) == @) return m + @;\n"],
    "Jumps to one label": ["m += n; if (v[@]) goto out;\n", "out:;"],
    "Labels and jumps": ["l@: n += m; if (v[@] > n) goto l#;\n"],
    "Cases": ["switch (n) {", "case @: m = g(m + @); break;\n", "}"],
    "Cases in a loop": ["while (m) switch (n) {", "case @: m += v[@]; n = #; break;\n", "}"],
    "Computed `goto`": ["static void *to[] = {", "&&l@,", "};", "l@: m += @; goto *to[*v++];\n"],
    "Loops": ["for (int i = 0; i < n; i++) v[i] += m * @;\n"],
    "One long loop": ["for (int i = 0; i < n; i++) {", "v[i + @] += cells[#] * m;\n", "}"],
    "Live variables": ["int x@ = g(@);", "n += x#;\n"],
    "Variables across `if`s": ["int x@ = v[@];", "if (g(n)) x@ += x#;\n", "m ^= x@;"],
    "Variables in a loop": ["int x@ = v[@];", "while (g(n)) {", "x@ += g(1);\n", "}", "m ^= x@;"],
    "Structs": ["struct pair p@ = {n, @}, q@ = p@; n += g(q@.a) + q@.b;\n"],
    "Arrays that escape": ["{ int a[4] = {n, @}; n += f(a, m, 1); }\n"],
    "Excluded numbers": ["if (m\n", "&& n != # * 100\n", ") m++;"],
    "Loops in cases": ["switch (n) {", "case @: while (*v != @) m += *v++; break;\n", "}"],
    "Short loops in cases": [
        "switch (n) {", "case @: for (int i = 0; i < 2; i++) m += v[i + @]; break;\n", "}"
    ],
    "Loops with one way out": [
        "for (; *v; v++) { cells[1] = @; if (*v == @) goto out; } m = g(m);\n", "out:;"
    ],
    "Switches in cases": [
        "switch (n) {",
        "case @: switch (*v) { case 0: m = @; break; case 1: m = 5; break;"
        " case 2: m = 9; break; case 3: m = 2; } break;\n",
        "}",
    ],
    "Tests in cases": ["switch (n) {", "case @: m = v[@]; l@: if (m) goto l#; m = 0;\n", "}"],
    "Wide arithmetic": ["long long w = n;", "if (w < v[@]) w += w * @; else goto out;\n", "out:;"],
    "Square roots": ["if (__builtin_sqrt(v[@]) > n) return @;\n"],
    "Nested `if`s": ["if (v[@] < n) goto l@; n ^= g(m);\n", "l$: m += @;\n"],
    "Nested loops": ["int i@ = 0; l@: m += v[i@];\n", "if (++i$ < n) goto l$;\n"],
    "Functions that call the next": [
        "return 0; } ",
        "static int h@(int *, int, int);",
        "static int h@(int *v, int n, int m) { return v[@] ? h#(v, m, n + 1) : n; }\n",
        "int last(int *v, int n, int m) {",
        "n += h@(v, n, m);\n",
    ],
    "Functions that fill": [
        "return 0; } ",
        "void h@(char *p, int n) { static int c; c++; while (n--) *p++ = @; }\n",
        "int last(int n, int m) {",
    ],
}  # fmt: skip


def filled(part, numbers):
    return part.translate({ord(sign): str(number) for sign, number in numbers.items()})


def source(parts, lines):
    def expanded(part):
        count = lines if any(sign in part for sign in "@$#") else 1
        numbers = ({"@": n, "$": lines - 1 - n, "#": n * 7919 % lines} for n in range(count))
        return "".join(filled(part, each) for each in numbers)

    return HEAD + "".join(map(expanded, parts)) + "return n + m; }\n"


def seconds_by_pass(text, flags):
    seconds = Counter()
    transform, last = pipeline.transform, time.process_time()

    def charge(name, function=None):
        nonlocal last
        before, last = last, time.process_time()
        seconds[name] += last - before

    def timed(module, options, watch):
        charge("front end")
        transform(module, options, charge)

    pipeline.transform = timed
    compiler.compile_to_assembly(text, ["-w", *flags])
    charge("back end")
    pipeline.transform = transform
    gc.collect()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=20_000)
    parser.add_argument("--shape", default="", help="only those with this in their name")
    parser.add_argument("flags", nargs="*", default=["-O2"], help="for pycc, after --")
    settings = parser.parse_args()
    gc.disable()  # As the command does.
    print("| Function | CPU seconds | Against a quarter of the lines | Fastest-growing pass |")
    print("| --- | --- | --- | --- |")
    for title, parts in SHAPES.items():
        if settings.shape in title:
            sizes = (settings.lines // 4, settings.lines)
            short, long = (seconds_by_pass(source(parts, size), settings.flags) for size in sizes)
            # Shorter times are mostly noise.
            growth = {name: long[name] / max(short[name], 0.02) for name in long}
            worst = max(growth, key=growth.get)
            cells = f"{long.total():.1f} | {long.total() / short.total():.1f}x"
            print(f"| {title} | {cells} | {worst}, {growth[worst]:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
