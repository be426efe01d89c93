"""What a unit defines, and under which names and bindings."""

import pytest

from compiler.ir.model import COMMON, GLOBAL, LOCAL, WEAK
from tests.compiler.sema.support import analysed, contents, unit_of
from tests.compiler.support import I386, RV32, X86_64

CALL = " int g(void) { return f(); }"


def symbols(text, **settings):
    return {symbol.name: symbol for symbol in unit_of(text, **settings).module.symbols}


@pytest.mark.parametrize(
    ("text", "in_c99", "in_gnu89"),
    [
        ("inline int f(void) { return 1; }", False, True),
        ("extern inline int f(void) { return 1; }", True, False),
        ("inline int f(void) { return 1; } int f(void);", True, True),
        ("int f(void); extern inline int f(void) { return 1; }", True, False),
        ("inline int f(void); extern inline int f(void) { return 1; }", True, True),
        ("extern inline __attribute__((gnu_inline)) int f(void) { return 1; }", False, False),
    ],
)
def test_which_inline_functions_are_defined(text, in_c99, in_gnu89):
    assert symbols(text + CALL)["f"].is_defined == in_c99
    assert symbols(text + CALL, standard=1989)["f"].is_defined == in_gnu89


def test_an_inline_definition_serves_calls_where_gcc_would_inline_them():
    text = "inline int f(void) { return 1; }" + CALL
    assert symbols("__attribute__((always_inline)) " + text)["f.inline"].binding == LOCAL
    assert symbols(text, optimisation="2")["f.inline"].is_defined
    assert not symbols(text + " int (*p)(void) = f;", optimisation="2")["f"].is_defined


def test_unused_inline_functions_leave_nothing():
    text = 'int puts(const char *); static inline void f(void) { static int n; n += puts("a"); }'
    assert symbols(text + " int x = sizeof(f(), 1);").keys() == {"x"}


def test_bindings():
    text = """int a, b = 1; static int c; int d __attribute__((weak)); _Thread_local int e;
        #pragma weak f
        int f(void); extern int h(void) __attribute__((weak, alias("g")));"""
    found = symbols(text + CALL, common=True)
    expected = [COMMON, GLOBAL, LOCAL, WEAK, GLOBAL, WEAK, GLOBAL, WEAK]
    assert [found[name].binding for name in "abcdefgh"] == expected
    assert found["h"].alias_of is found["g"]
    assert symbols(text + CALL)["a"].binding == GLOBAL


def test_names_sections_and_visibility():
    text = """int a asm("b") __attribute__((section(".s"), aligned(32))) = 1;
        #pragma GCC visibility push(hidden)
        int c, d __attribute__((visibility("default")));
        #pragma GCC visibility pop
        #pragma redefine_extname e renamed
        int e; static int f(void) __attribute__((weakref("maybe")));"""
    found = symbols(text + CALL, visibility="protected")
    assert (found["b"].section, found["b"].alignment) == (".s", 32)
    visibilities = [found[name].visibility for name in ("c", "d", "renamed", "maybe")]
    assert visibilities == ["hidden", "default", "protected", "default"]
    assert (found["maybe"].binding, found["maybe"].is_defined) == (WEAK, False)


def test_addresses_become_references():
    text = "int a[4]; struct { int n; int *p; char c; } s = {7, &a[3] - 1, 9};"
    datum = unit_of(text).module.data[-1]
    assert [(r.offset, r.symbol.name, r.addend) for r in datum.references] == [(8, "a", 8)]
    assert [(offset, data.rstrip(b"\0")) for offset, data in datum.pieces] == [
        (0, b"\7"),
        (16, b"\t"),
    ]


@pytest.mark.parametrize(
    ("machine", "expected"),
    [(X86_64, [32, 16, 5, 0]), (I386, [16, 12, 5, 0]), (RV32, [32, 16, 5, 1])],
    ids=str,
)
def test_targets_differ(machine, expected):
    text = """struct a { char c; long double d; }; struct b { char c; long long l; };
        #pragma pack(push, outer, 1)
        #pragma pack(push, 2)
        #pragma pack(pop)
        struct c { char c; int i; };
        #pragma pack(pop, outer)
        char x[] = {sizeof(struct a), sizeof(struct b), sizeof(struct c), '\\xff' > 0};"""
    assert list(contents(text, machine)["x"]) == expected


@pytest.mark.parametrize(
    ("text", "machine", "cause"),
    [
        ("_Complex double z; double f(void) { return z; }", X86_64, "complex numbers"),
        ("double x = 1.0i;", X86_64, "complex numbers"),
        (
            "typedef int v __attribute__((vector_size(16))); v f(v a) { return a; }",
            X86_64,
            "vector",
        ),
        ("__attribute__((regparm(4))) int f(int); int g(void) { return f(1); }", I386, "regparm"),
        ("int (__attribute__((stdcall)) *p)(int); int g(void) { return p(1); }", I386, "stdcall"),
        ("__attribute__((naked)) void f(void) {}", X86_64, "naked"),
        ("struct __attribute__((ms_struct)) s { int a; };", X86_64, "ms_struct"),
        ("__int128 x;", RV32, "'__int128' is not supported on this target"),
        ("void f(int n) { struct { int a[n]; } s; }", X86_64, "variable size"),
        ("int f(void) { return __builtin_cpu_is(0); }", X86_64, "'__builtin_cpu_is' is not"),
        ("char a[] = {[0 ... 1 << 30] = 1};", X86_64, "ranges in this initializer are too long"),
    ],
)
def test_what_is_not_supported_is_named(text, machine, cause):
    unit, messages = analysed(text, machine)
    assert unit is None and cause in messages[0].cause


def test_several_errors_with_places_and_notes():
    _, messages = analysed("int x;\nlong x;\nint f(void) {\n  y = 1;\n  y++;\n  return *x;\n}\n")
    places = [(each.severity, each.line, each.column) for each in messages]
    assert places == [("error", 2, 6), ("note", 1, 5), ("error", 4, 3), ("error", 6, 10)]


def test_system_headers_draw_no_warnings():
    text = '# 1 "s.h" 3\nstatic int f(int x) { int y; }\n#define SHIFT(x) (x << 99)\n# 3 "t.c"\n'
    assert analysed(text + "int g(int x) { return SHIFT(x); }", warnings=["all"])[1] == []


def test_queries():
    text = """char x[] = {__has_attribute(__packed__), __has_attribute(vector_size),
        __has_builtin(__builtin_clzl), __has_builtin(__builtin_memcpy), __has_builtin(clz)};"""
    assert list(contents(text)["x"]) == [1, 0, 1, 1, 0]


def test_rarer_constants():
    found = contents("""union u { short a; int b; } x = (union u)(short)-1;
        struct { char a[3]; char b; } y = {_Generic(1, int: "ab"), 7};
        int z = __builtin_abs(-2);""")
    assert (found["x"], found["y"], found["z"]) == (b"\xff\xff\0\0", b"ab\0\7", b"\2\0\0\0")


def test_the_built_in_for_a_files_name_follows_the_prefix_map():
    unit = unit_of("const char *name = __builtin_FILE();", macro_prefix_map=[("t.", "other.")])
    assert [(0, b"other.c\0")] in [datum.pieces for datum in unit.module.data]
