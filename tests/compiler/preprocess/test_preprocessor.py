"""Tokens, macros, conditions and includes. The `.expected` files are GCC 12's output."""

# ruff: noqa: SIM905 (a list of words reads best as text)

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compiler import CompileError, preprocess_c
from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess import expander, headers, preprocessor
from compiler.target import X86_64, Target
from tests.compiler.preprocess import random_macros
from tests.compiler.preprocess.compare import difference, tokens
from tests.compiler.support import MACHINES, gcc, pycc
from tests.support import require

CASES = sorted((Path(__file__).parent / "cases").glob("*.[cS]"))


def expanded(source, *flags):
    return " ".join(tokens(preprocess_c(source, ["-P", "--libc=bundled", *flags])))


def causes(source, *flags):
    with pytest.raises(CompileError) as failure:
        preprocess_c(source, flags)
    return [error.cause for error in failure.value.errors]


def for_parser(source):
    options = CompileOptions(Target(X86_64))
    return preprocessor.Preprocessor(options, Reporter(options)).run(source, "a.c")


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return write


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_hard_cases_give_gccs_tokens_on_gccs_lines(case):
    result = pycc("-E", "-P", "-Wno-multichar", case)
    expected = case.with_suffix(".expected").read_text(encoding="utf-8")
    assert (result.status, result.stderr) == (0, "")
    lines = [tokens(line) for line in result.stdout.decode().splitlines()]
    assert lines == [tokens(line) for line in expected.splitlines()]


@pytest.mark.parametrize(
    "save",
    [
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: b"\xef\xbb\xbf" + raw.rstrip(),
        lambda raw: raw.replace(b"comment", b"comm\xe9nt"),
        lambda raw: raw.replace(b"\\\n", b"\\ \n"),
    ],
)
def test_text_as_people_save_it(save):
    raw = (CASES[0].parent / "conditions.c").read_bytes()
    assert expanded(save(raw)) == expanded(raw)


def test_bytes_in_strings_are_kept(tmp_path):
    (tmp_path / "a.c").write_bytes(b'"caf\xe9" "caf\xc3\xa9"')
    assert pycc("-E", "-P", tmp_path / "a.c").stdout == b'"caf\xe9" "caf\xc3\xa9"\n'


def test_random_macros_agree_with_gcc():
    require("gcc")
    assert {random_macros.agrees(seed) for seed in range(20, 60)} - {None} == {True}


@pytest.mark.parametrize("path", ["/usr/include/math.h", "/usr/include/zlib.h"])
def test_real_headers_agree_with_gcc(path):
    require("gcc", path)
    assert difference("gcc", path, "-D_GNU_SOURCE") == ""


def test_trigraphs_only_under_a_strict_standard():
    source = '??=define A(x) x??(0??) "??!" ??/\n1\nA(v)\n'
    assert expanded(source, "-std=c11") == 'v [ 0 ] "|" 1'
    assert '"??!"' in expanded(source)


def test_what_the_parser_gets():
    source = "#pragma pack(push, 1)\n#pragma other\n<% caf\\u00e9 <: 1.e+3x u8\"s\" L'c' a...b"
    texts = [
        "#pragma pack ( push , 1 )",
        "{",
        "café",
        "[",
        "1.e+3x",
        'u8"s"',
        "L'c'",
        "a",
        "...",
        "b",
    ]
    assert [token.text for token in for_parser(source)] == [*texts, ""]


def test_places_count_in_the_file_as_written():
    source = '#define M 1\na \\\n  b /*\n*/ M\n#line 40 "z.c"\n c'
    places = [token.place() for token in for_parser(source)[:-1]]
    expected = [("a.c", 2, 1), ("a.c", 3, 3), ("a.c", 4, 4), ("z.c", 40, 2)]
    assert [(place.path, place.line, place.column) for place in places] == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("#if", "expected a value after 'if'"),
        ("#if 1 +\n#endif", "expected a value after '+'"),
        ("#if 1 2\n#endif", "missing binary operator before token '2'"),
        ("#if (1\n#endif", "missing ')' in the condition"),
        ("#if 1 / 0\n#endif", "division by zero in the condition"),
        ("#if ''\n#endif", "empty character constant"),
        ("#if '\\x'\n#endif", "\\x used with no following hex digits"),
        ("#if '\\u12'\n#endif", "incomplete universal character name \\u12"),
        ("#if 1.5\n#endif", "'1.5' is not an integer constant"),
        ("#if 08\n#endif", "'08' is not an integer constant"),
        ("#if 1uu\n#endif", "'1uu' is not an integer constant"),
        ("#if defined\n#endif", "operator 'defined' requires an identifier"),
        ("#ifdef A", "unterminated #ifdef"),
        ("#if 1\n#else\n#elif 1\n#endif", "#elif after #else"),
        ("#endif", "#endif without #if"),
        ("#define 1", "#define needs an identifier"),
        ("#define f(a, a)", "duplicate macro parameter 'a'"),
        ("#define f(a", "expected ',' or ')' after the macro's parameter"),
        ("#define f(a) #b", "'#' is not followed by a macro parameter"),
        ("#define f a ##", "'##' cannot appear at either end of a macro expansion"),
        ("#define f(a) a ## +\nf(x)", "pasting 'x' and '+' does not give a valid token"),
        ("#define f(a) a\nf(1, 2)", "macro 'f' passed 2 arguments, but takes just 1"),
        ("#define f(a, b) a\nf(1)", "macro 'f' requires 2 arguments, but only 1 given"),
        ("#define f(a) a\nf(1", "unterminated argument list invoking macro 'f'"),
        ("#include <absent.h>", "absent.h: No such file or directory"),
        ('#include "."', ".: No such file or directory"),
        ("#include", "'include' expects \"FILE\" or <FILE>"),
        ("#line x", "#line needs a line number"),
        ("#frob", "invalid preprocessing directive #frob"),
        ("#error it's  over", "#error it's  over"),
        ("#pragma GCC poison gets\ngets", "attempt to use poisoned 'gets'"),
        ("_Pragma(1)", "_Pragma takes a string in parentheses"),
        ("/* open", "unterminated comment"),
    ],
)
def test_errors(source, cause):
    assert causes(source)[0] == cause


def test_search_order_and_include_next(tree):
    files = {f"{folder}/h.h": f"{folder}\n#include_next <h.h>" for folder in ("q", "i", "s")}
    tree(files | {"late/h.h": "late", "i/sub/a.h": '#include "b.h"', "i/sub/b.h": "__FILE__"})
    flags = "-idirafter late -Is -isystem s -Ii -iquote q -Iabsent".split()
    assert expanded('#include "h.h"', *flags) == "q i s late"
    assert expanded("#define H(n) <sub/n.h>\n#include H(a)", *flags) == '"i/sub/b.h"'


def test_files_that_the_command_line_names(tree):
    tree({"m.h": "#define M 1\ndropped", "i.h": "kept M"})
    assert expanded("M", "-include", "i.h", "-imacros", "m.h") == "kept 1 1"


def test_a_guarded_header_is_not_read_again(tree, monkeypatch):
    files = {"g.h": "/**/\n#if !defined(G)\n#define G\ng\n#endif\n", "o.h": "#pragma once\no"}
    files |= {"t.h": "#ifndef T\n#define T\n#endif\nt", "e.h": "#ifndef G\n#else\ne\n#endif"}
    tree(files)
    opened, real = [], headers.Headers.open
    monkeypatch.setattr(headers.Headers, "open", lambda *a: opened.append(a[1].path) or real(*a))
    source = "".join(f'#include "{name}"\n' for name in [*files, *files, "./o.h"])
    assert expanded(source + '#undef G\n#include "g.h"') == "g o t e t e g"
    assert opened.count("g.h") == 2


def test_line_markers_survive_a_second_reading(tree):
    tree({"a.c": '\n#include "h.h"\n' + "\n" * 20 + "int c = ;", "h.h": "\n\nint h = ;\n"})
    assert pycc("-E", "a.c", "-o", "a.i").status == 0
    markers = [line for line in Path("a.i").read_text().splitlines() if line.startswith("#")]
    assert markers == ['# 1 "a.c"', '# 1 "h.h" 1', '# 3 "a.c" 2', '# 23 "a.c"']
    direct = pycc("-fsyntax-only", "a.c").stderr
    assert direct.startswith("In file included from a.c:2:\nh.h:3:9: error:")
    assert pycc("-fsyntax-only", "a.i").stderr == direct


def test_gcc_compiles_our_output(tree):
    require("gcc", "/usr/include/stdio.h")
    tree({"a.c": "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { return EOF; }"})
    assert pycc("-E", "-D_GNU_SOURCE", "a.c", "-o", "a.i").status == 0
    assert gcc(MACHINES[0], "-c", "a.i").stderr == ""
    assert pycc("-c", "a.i") == (0, b"", "")


def test_dates_follow_source_date_epoch(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1709622245")
    assert expanded("__DATE__ __TIME__") == '"Mar  5 2024" "07:04:05"'
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "soon")
    assert causes("__DATE__")[0].startswith("SOURCE_DATE_EPOCH must be")


@pytest.mark.parametrize(
    ("flags", "source", "expected"),
    [
        ("-m64", "__x86_64__ __SIZE_TYPE__ __INT64_C(1) __PIE__", "1 long unsigned int 1L 2"),
        ("-m32 -fno-pie", "i386 __LONG_MAX__ __UINT64_C(1) __PIC__", "1 0x7fffffffL 1ULL __PIC__"),
        ("-march=rv32g", "__riscv_flen __CHAR_UNSIGNED__ __LDBL_MANT_DIG__", "64 1 113"),
        ("-march=rv32i", "__riscv_float_abi_soft __riscv_mul", "1 __riscv_mul"),
        ("-std=c99 -Os", "__STDC_VERSION__ linux __OPTIMIZE_SIZE__", "199901L linux 1"),
        ("-ffreestanding -fPIC", "__STDC_HOSTED__ __pic__ __pie__", "0 2 __pie__"),
        ("-DA -DB=2 -DC= -DF(x)=x+x -UB -pthread", "A B C F(3) _REENTRANT", "1 B 3 + 3 1"),
        ("-fmacro-prefix-map=sou=re -undef", "__FILE__ linux __STDC__", '"rerce.c" linux 1'),
    ],
)
def test_predefined_macros(flags, source, expected):
    assert expanded(source, *flags.split()) == expected


@pytest.mark.parametrize("machine", MACHINES[:2], ids=str)
def test_predefined_macros_have_gccs_values(machine):
    def macros(result):
        return dict(line.split(" ", 2)[1:] for line in result.stdout.decode().splitlines())

    words = "-E", "-dM", "-xc", "/dev/null"
    theirs, ours = macros(gcc(machine, *words)), macros(pycc(*machine.flags, *words))
    different = {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]}
    spelled_otherwise = ("__DBL_", "__DECIMAL_DIG", "__WCHAR_", "__SIG_ATOMIC_MIN")
    rest = {name for name in different if not name.startswith(spelled_otherwise)}
    assert rest == {"__GNUC__", "__GNUC_PATCHLEVEL__", "__VERSION__", "__GCC_IEC_559_COMPLEX"}
    assert ours.keys() - theirs.keys() == {"__pycc__", "__STDC_NO_COMPLEX__"}


def test_runaway_includes_are_refused(tree):
    tree({"loop.h": '#include "loop.h"\n#include "loop.h"'})
    assert causes('#include "loop.h"') == ["#include is nested 200 deep"]


def test_exponential_text_is_refused():
    source = "#define J(a) a ## a\n#define D(a) J(a)\n" + "D(" * 40 + "x" + ")" * 40
    assert causes(source) == [f"expanding 'D' takes over {expander.MAX_LINE_WORK:,} tokens"]


def test_exponential_tokens_are_refused():
    source = "#define D(a) " + "a " * 100 + "\n" + "D(" * 40 + "x" + ")" * 40
    assert "takes over" in causes(source)[0]


def test_nesting_has_a_limit_and_chains_have_none():
    assert expanded("#define f(a) a\n" + "f(" * 300 + "1" + ")" * 300) == "1"
    assert "nested over" in causes("#if " + "(" * 5000)[0]
    chain = "".join(f"#define m{n} m{n + 1}\n" for n in range(5000))
    assert expanded(chain + "#if 0" + " + 1" * 5000 + " == 5000\nm0\n#endif") == "m5000"


PIECES = """#define #if #ifdef #else #elif #endif #undef #line #pragma #include # ## ( ) , ... f x 1
    0x __VA_OPT__ __VA_ARGS__ defined __has_include __has_builtin _Pragma " ' "s" 'c' < > ? : /* */
    // \\ \\u00e9 é %: - << / f(x) f(...) GCC push_macro __LINE__""".split()


@given(st.lists(st.sampled_from([*PIECES, "\n", "\n", " ", "\n#define f", "\n#if "]), max_size=30))
def test_any_text_gives_tokens_or_a_message(pieces):
    for joint in ("", " "):
        try:
            assert isinstance(preprocess_c(joint.join(pieces), ["-nostdinc"]), str)
        except CompileError as error:
            assert "error: " in str(error)


@given(st.lists(st.sampled_from("+ - < > = . / * % : & # a L 1 1e .5 's'".split()), max_size=8))
def test_output_never_joins_tokens(words):
    source = "#define I(a) a\n;" + "".join(f"I({word})" for word in words)
    assert expanded(source).split()[1:] == words


@given(st.text("ab/*\"'\\\n ", max_size=25))
def test_skipping_sees_the_comments_that_lexing_sees(text):
    is_in_comment = "mark" not in expanded(f"{text}\n\nmark */")
    assert ("mark" not in expanded(f"#if 0\n{text}\n\n#else\nmark */\n#endif")) == is_in_comment
