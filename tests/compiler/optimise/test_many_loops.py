"""The work on memory and loops grows in step with the size of a function."""

import cProfile

import pytest

from tests.compiler.support import X86_64, build

# What comes first, each of the many lines, and what comes last.
SHAPES = {
    "loops": ("", "for (i = 0; b[i]; i++) { *a += i; if (i == #) goto out; }", "out: x += i;"),
    "body": ("for (i = 0; i < n; i++) {", "a[i + #] = x * # + b[n + #];", "}"),
    "stores": ("", "a[# + 1] = a[#] + b[# / 2];", ""),
    "cases": ("for (;;) switch (*b++) {", "case #: a[2] = x += a[1] * #; break;", "}"),
}


def calls_made(folder, shape, count):
    first, line, last = SHAPES[shape]
    lines = "\n".join(line.replace("#", str(number)) for number in range(count))
    head = "int f(int *restrict a, int *b, int n, int x) { int i;"
    (folder / "a.c").write_text(f"{head} {first} {lines} {last} return x; }}")
    with cProfile.Profile() as profile:
        build(X86_64, "-O2", "-S", folder / "a.c", "-o", folder / "a.s")
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_lines_take_about_four_times_the_calls(tmp_path, shape):
    few, many = (calls_made(tmp_path, shape, count) for count in (40, 160))
    assert many < 5 * few
