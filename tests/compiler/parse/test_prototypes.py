"""Unused prototypes of system headers are passed over, and nothing else shows that they are."""

import pytest

from compiler import CompileError, compile_to_assembly
from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.parse.unit import parse_unit
from compiler.pipeline import make_preprocessor
from compiler.target import X86_64, Target


def unit_with(header, own=""):
    return f'# 1 "header.h" 1 3\ntypedef long size;\n{header}\n# 1 "own.c" 2\n{own}\n'


def skipped(header, own=""):
    options = CompileOptions(Target(X86_64))
    reporter = Reporter(options)
    tokens = make_preprocessor(options, reporter).run(unit_with(header, own), "own.c")
    return parse_unit(tokens, options, reporter, skips_unused=True).skipped_functions


@pytest.mark.parametrize(
    "header",
    [
        "extern int f(void);",
        "__extension__ extern const size *f(size, const char *__restrict text, ...);",
        "extern void f(struct later *p) __attribute__((nonnull(1))) __attribute__((nothrow));",
    ],
)
def test_one_is_skipped_unless_it_is_named_again_or_the_users(header):
    assert skipped(header) == ["f"]
    assert skipped(header, "void *p = f;") == []
    assert skipped(header, "#pragma weak f = g") == []
    assert skipped("", header) == []


@pytest.mark.parametrize(
    "header",
    [
        "extern struct first *f(void);",
        "extern int f(void), g(void);",
        "extern int f(enum { A } a);",
        'extern int f(void) __attribute__((alias("g")));',
        'extern int f(void) __asm__("g");',
        "extern int f(void) { return 0; }",
    ],
)
def test_one_that_may_do_more_is_read(header):
    assert skipped(header) == []


@pytest.mark.parametrize(
    ("header", "own", "cause"),
    [
        ("extern FILE *f(void);", "", "unknown type name 'FILE'"),
        ("extern int f(int, FILE);", "", "unknown type name 'FILE'"),
        ("extern int f(FILE *file);", "", "unknown type name 'FILE'"),
        ("extern int f(int 1);", "", "expected"),
        ("extern int f(int", "", "expected"),
        ("extern int f(int);", "#pragma weak g = f", "'g' aliased to undefined symbol 'f'"),
        ("", "#pragma weak g = f", "'g' aliased to undefined symbol 'f'"),
        ("extern int f(int);", "char f;", "redeclared as different kind"),
        ("extern int printf(char *, ...);", "void *p = prinft;", "did you mean 'printf'?"),
        ("extern int printf(char *, ...);", "int f() { prinft(); }", "did you mean 'printf'?"),
    ],
)
def test_faults_are_still_reported(header, own, cause):
    with pytest.raises(CompileError) as raised:
        compile_to_assembly(unit_with(header, own), ["-Werror"])
    assert cause in str(raised.value)
