"""Generated C and assembly: shapes that a careless tool takes quadratic time on."""

import re

HELLO = '#include <stdio.h>\nint main(void) { printf("hello\\n"); return 0; }\n'

# ppci cannot read glibc's headers, so it is timed on code that needs none.
FUNCTION = """
struct node@ { struct node@ *next; int key; unsigned char bytes[16]; };
int search@(struct node@ *node, int key) {
    int sum = 0, i;
    for (; node; node = node->next) {
        if (node->key == key && sum < @) return sum;
        for (i = 0; i < 16; i++) sum = sum * 31 + (node->bytes[i] ^ key >> 3);
        switch (sum & 3) { case 0: key++; break; case 1: key -= @; break; default: sum = -sum; }
    }
    return -1;
}
"""

# Each has a count, and what comes before, that many times, and after.
LONG_C = {
    "`else if`s": (10_000, "int f(int n) {", "if (n == @) return @; else\n", "return 0; }"),
    "cases": (10_000, "int f(int n) { switch (n) {", "case @: n += @; break;\n", "} }"),
    "operators": (10_000, "int f(int n) { return n", " + n * @\n", "; }"),
    "lines of a function": (20_000, "int f(int *v, int n) {", "n += v[@] ^ n;\n", "return n; }"),
    "bytes of an initialiser": (1_000_000, "char data[] = {", "0x5a,\n", "};"),
}


def repeated(pattern, count):
    return "".join(pattern.replace("@", str(number)) for number in range(count))


def long_c(shape, count):
    _, before, pattern, after = LONG_C[shape]
    return before + repeated(pattern, count) + after


def copies(assembly, count):
    """Each copy has its own names, so that no line with a label in it repeats."""
    labels = re.findall(r"(?m)^([\w.]+):", assembly)
    defined = {*labels, *re.findall(r"\.(?:comm|set)\s+([\w.]+)", assembly)}
    pieces = re.split(r'("(?:\\.|[^"\\\n])*"|[\w.]+)', assembly)
    return "".join(
        f"{piece}_{copy}" if piece in defined else piece
        for copy in range(count)
        for piece in pieces
    )


def branch_chain(target, count):
    """Each branch just reaches over the next, until that grows. The last does not reach."""
    branch, gap = ("jmp", 125) if target == "x86-64" else ("beqz a0,", 250)
    links = [f"{branch} .L{n}\n.L{n - 1}:\n.skip {gap}\n" for n in range(1, count + 1)]
    return "".join(links) + f".skip 1000\n.L{count}:\n"


def calling_functions(target, numbers, count):
    """Some of `count` functions that call each other, each with sections, a string and a datum."""
    call = "call" if target == "x86-64" else "lla a0, .LC{0}; call"
    unit = (
        '.section .text.f{0},"ax"; .globl f{0}; f{0}: ' + call + " f{1}; ret\n"
        '.section .rodata.str1.1,"aMS",@progbits,1; .LC{0}: .string "text {0}"\n'
        '.section .data.d{0},"aw"; .quad f{0}, .LC{0}\n'
    )
    return "".join(unit.format(n, (n * 7919 + 1) % count) for n in numbers)
