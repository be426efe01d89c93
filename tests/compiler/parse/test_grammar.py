"""Sources parse to the trees that they mean."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.parse import syntax
from tests.compiler.parse.support import errors_of, items_of, shape

QUICK = settings(max_examples=150)

# How tightly each form binds, from C11's grammar.
COMMA, ASSIGNMENT, CONDITIONAL, CAST, UNARY, POSTFIX = 0, 1, 2, 13, 14, 15
BINARY = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
LEVELS = {op: level for level, group in enumerate(BINARY, 3) for op in group.split()}


def written(tree, least=COMMA):
    """With no more parentheses than it needs."""
    level, text = (POSTFIX, tree) if isinstance(tree, str) else _written(*tree)
    return text if level >= least else f"({text})"


def _written(op, first, *rest):
    if op == ",":
        return COMMA, ", ".join(written(each, ASSIGNMENT) for each in (first, *rest))
    if op in ("=", "<<="):
        return ASSIGNMENT, f"{written(first, UNARY)} {op} {written(rest[0], ASSIGNMENT)}"
    if op == "?":
        then, otherwise = written(rest[0] or ""), written(rest[1], CONDITIONAL)
        return CONDITIONAL, f"{written(first, CONDITIONAL + 1)} ? {then} : {otherwise}"
    if op in LEVELS and rest:
        return LEVELS[op], f"{written(first, LEVELS[op])} {op} {written(rest[0], LEVELS[op] + 1)}"
    if op == "cast":
        return CAST, f"(T) {written(first, CAST)}"
    inner = ", ".join(written(each, ASSIGNMENT) for each in rest)
    suffixes = {"call": f"({inner})", "[": f"[{inner}]", ".": " .T", "->": "->m", "x--": "--"}
    if op in suffixes:
        return POSTFIX, written(first, POSTFIX) + suffixes[op]
    return UNARY, f"{op} {written(first, UNARY if op in ('++', 'sizeof') else CAST)}"


def larger(inner):
    singles = ["-", "*", "&", "!", "++", "sizeof", "cast", "call", ".", "->", "x--"]
    return st.one_of(
        st.tuples(st.sampled_from(list(LEVELS)), inner, inner),
        st.tuples(st.sampled_from(["=", "<<=", ",", "[", "call"]), inner, inner),
        st.tuples(st.sampled_from(singles), inner),
        st.tuples(st.just("?"), inner, st.none() | inner, inner),
    )


@QUICK
@given(st.recursive(st.sampled_from(["a", "b", "1", "'c'", '"s"']), larger, max_leaves=15))
def test_expressions(tree):
    function = items_of(f"typedef int T; int a, b; void f() {{ {written(tree)}; }}")[-1]
    assert shape(function.body.items[0].expression) == tree


def declarator(name, steps):
    """Each step, from the name outwards, is a derivation and whether to add parentheses."""
    text = name
    for kind, is_wrapped in steps:
        if text and (is_wrapped or (kind[0] != "*" and text[0] == "*")):
            text = f"({text})"
        text = f"{kind} {text}" if kind[0] == "*" else text + kind
    return text


def spelled(derivation):
    if isinstance(derivation, syntax.PointerTo):
        return "*const" if derivation.qualifiers else "*"
    if isinstance(derivation, syntax.ArrayOf):
        return f"[{shape(derivation.length) or ''}]"
    names = ", ".join(each.token.text for each in derivation.parameters)
    return f"({names}{', ...' * derivation.is_variadic})"


STEPS = ["*", "*const", "[]", "[3]", "()", "(void)", "(T, int, ...)"]


@QUICK
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.booleans()), max_size=7))
def test_declarators_named_and_abstract(steps):
    named, abstract = declarator("x", steps), declarator("", steps)
    _, plain, function, measured = items_of(
        f"typedef int T; T {named}; void f(T {named}, T {abstract}); int n = sizeof(T {abstract});"
    )
    parameters = function.declarators[0].derivations[0].parameters
    found = [each.declarators[0] for each in (plain, *parameters)]
    found.append(measured.declarators[0].initialiser.operand.declarator)
    assert [each.name for each in found] == ["x", "x", "", ""]
    for each in found:
        assert [spelled(step) for step in reversed(each.derivations)] == [k for k, _ in steps]


@pytest.mark.parametrize(
    ("before", "is_type"),
    [
        ("", True),
        ("int T;", False),
        ("T T;", False),
        ("{ int T; }", True),
        ("enum { T };", False),
        ("struct T { int T; } s;", True),
        ("void g(int T);", True),
        ("for (int T;;);", True),
        ("if (sizeof(enum { T }));", True),
        ("T: ;", True),
    ],
)
def test_scopes_of_a_typedef(before, is_type):
    function = items_of(f"typedef int T; int x; void f(void) {{ {before} T * x; }}")[-1]
    assert isinstance(function.body.items[-1], syntax.Declaration) == is_type


def test_attributes_in_every_position():
    text = """@ static @ struct @ s { @ int a @, @ b : 2 @; } @ const @ *@ const @ (@ *p)[2] @, @ q;
    enum @ e { A @ = 1 } @; @ int @ f(@ int a @, int @ [@ 2]) asm("g") @; int h(@);
    int k(void) { l: @ ; @ ; @ int x = sizeof(@ int @ *@); switch (x) { case 1: @ ; } }"""
    items = items_of(text.replace("@", "__attribute__((__a__, , const, b(c, 1 + 2), d()))"))
    attributes = items[0].declarators[1].attributes
    assert [each.name for each in attributes] == ["a", "const", "b", "d"]
    assert [shape(each) for each in attributes[2].arguments] == ["c", ("+", "1", "2")]


def test_bracketed_attributes():
    text = "[[maybe_unused, gnu::aligned(8)]] int a[1]; void f(void) { [[fallthrough]]; }"
    declaration, function = items_of(text)
    assert [each.name for each in declaration.specifiers.attributes] == ["unused", "aligned"]
    assert function.body.items[0].attributes[0].name == "fallthrough"


def test_keywords_depend_on_the_dialect():
    assert items_of("int asm, typeof, inline, restrict;", standard=1989, gnu=False)
    assert items_of('__inline__ __typeof(1) *__restrict f() __asm__("g");', gnu=False)
    assert items_of("int restrict;", standard=1989)
    assert errors_of("int asm;")


def test_chains_are_not_nesting():
    count = 2 * syntax.MAXIMUM_NESTING
    statements = [
        " else ".join(["if (a);"] * count),
        "switch (a) " + "case 1: " * count + ";",
        *(link.join(["a"] * count) + ";" for link in (",", "+", "&&", " ? 1 : ")),
        '"s" ' * count + ";",
    ]
    body = items_of(f"void f(int a) {{ {' '.join(statements)} }}")[0].body.items
    assert len(body[0].branches) == len(body[1].body.labels) == count
    assert len(body[2].expression.operands) == len(body[-1].expression.pieces) == count
