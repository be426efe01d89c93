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
# Each is parts of a body. A part with @ is repeated, with its number there; # is a scattered one.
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
    "Structs": ["struct pair p@ = {n, @}, q@ = p@; n += g(q@.a) + q@.b;\n"],
    "Arrays that escape": ["{ int a[4] = {n, @}; n += f(a, m, 1); }\n"],
}  # fmt: skip


def source(parts, lines):
    def expanded(part):
        if "@" not in part and "#" not in part:
            return part
        numbered = (part.replace("@", str(n)) for n in range(lines))
        return "".join(t.replace("#", str(n * 7919 % lines)) for n, t in enumerate(numbered))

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
