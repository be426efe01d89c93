"""Syntax errors are reported once each, at the right place."""

import pytest

from compiler.parse.syntax import MAXIMUM_NESTING
from tests.compiler.parse.support import errors_of, parsed

# The error is at the @.
IN_A_FILE = [
    ("int a@\nint b;", "expected ';' before 'int'"),
    ("int a = 1@\nint b;", "expected ',' or ';' before 'int'"),
    ("int a @b;", "expected '=', ',', ';', 'asm' or '__attribute__' before 'b'"),
    ("int @3;", "expected identifier or '(' before numeric constant"),
    ("@}", "expected identifier or '(' before '}' token"),
    ("struct s { int a; }@\nint f(void);", "expected ';', identifier or '(' before 'int'"),
    ("struct s { int a @int b; };", "expected ':', ',', ';', '}' or '__attribute__' before 'int'"),
    ("struct s { @static int a; };", "expected specifier-qualifier-list before 'static'"),
    ("enum e { A @B };", "expected ',' or '}' before 'B'"),
    ("enum e { @};", "empty enum is invalid"),
    ("@thing a; thing b;", "unknown type name 'thing'"),
    ("int f(int a, @thing);", "unknown type name 'thing'"),
    ("typedef int length; @lenght *a;", "unknown type name 'lenght'; did you mean 'length'?"),
    ("union u; @u *a;", "unknown type name 'u'; use 'union' keyword to refer to the type"),
    ("int f(int a,@) { return 0; }", "expected declaration specifiers or '...' before ')' token"),
    ("static @extern int a;", "multiple storage classes in declaration specifiers"),
    ("int @struct s a;", "two or more data types in declaration specifiers"),
    ("int a[] = {{1, 2 @3}, {4}}, b;", "expected '}' before numeric constant"),
    ("void f(void) { {@", "expected declaration or statement at end of input"),
    (
        "void f() { {}\nvoid g() {}\nvoid h() {}@",
        "expected declaration or statement at end of input",
    ),
]
IN_A_FUNCTION = [
    ("{ return 0@ }", "expected ';' before '}' token"),
    ("a = 1@\na = 2;", "expected ';' before 'a'"),
    ('f("s"@ a);', "expected ')' before 'a'"),
    ("a = a[1@;", "expected ']' before ';' token"),
    ("a = @int;", "expected expression before 'int'"),
    ("a = (@thing *)0;", "unknown type name 'thing'"),
    ("if (a == @) { a; } else a;", "expected expression before ')' token"),
    ("while (a@ { a; }", "expected ')' before '{' token"),
    ("for (a = 0; a < 1, a++@) { a; }", "expected ';' before ')' token"),
    ("a; @else a;", "'else' without a previous 'if'"),
    ("do a; @(a);", "expected 'while' before '(' token"),
    ("if (a) @int b;", "expected expression before 'int'"),
    ("goto @'a';", "expected identifier or '*' before 'a'"),
    ("int @g(void) { return 1; }", "nested functions are not supported"),
    ('asm @goto("" :::: l);', "'asm goto' is not supported"),
]
CASES = IN_A_FILE + [(f"void f(int a) {{ {text} }}", cause) for text, cause in IN_A_FUNCTION]


@pytest.mark.parametrize(("text", "cause"), CASES)
def test_one_mistake_gives_one_error(text, cause):
    lines = text.partition("@")[0].split("\n")
    assert errors_of(text.replace("@", "")) == [f"{len(lines)}:{len(lines[-1]) + 1}: {cause}"]


def test_each_of_many_mistakes_is_found():
    texts = [f"void f(int a) {{ {text.replace('@', '')} }}" for text, _ in IN_A_FUNCTION]
    causes = [error.split(": ", 1)[1] for error in errors_of("\n".join(texts))]
    assert causes == [cause for _, cause in IN_A_FUNCTION]


def test_analysis_goes_on_unless_a_declaration_is_lost():
    assert parsed("int a = 1 +; void f(void) { a = ; }")[0]
    assert parsed("int a[;")[0] is None


def test_extensions_are_named_when_pedantic():
    text = "int f(int a) { return %s ({ a ?: 1; }); }"
    assert len(parsed(text % "", pedantic="warn")[1]) == 2
    assert not parsed(text % "__extension__", pedantic="warn")[1]


@pytest.mark.parametrize(
    ("start", "step"),
    [("int a = ", step) for step in ("(", "- ", "(int)", "{", "a = ", "a ? ", "a[", "sizeof ")]
    + [("void f() {", step) for step in ("{", "if (1) ", "({", "void g() {}{")]
    + [("int a = a", ".m"), ("int ", "("), ("int a", "[1]"), ("", "struct {"), ("", "typeof(")],
)
def test_nesting_is_limited(start, step):
    text = start + step * (MAXIMUM_NESTING + 5) + "}" * 3 * MAXIMUM_NESTING
    errors = errors_of(text, max_errors=0)
    assert errors[-1].endswith(f"nesting is deeper than {MAXIMUM_NESTING} levels")
