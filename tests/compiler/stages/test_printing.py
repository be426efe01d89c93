"""--emit, --print-before and --print-after."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compiler
from compiler.stages import passes
from compiler.stages.changes import difference
from compiler.stages.printing import STAGES
from compiler.stages.rows import ADDED, REMOVED, Row
from tests.compiler.support import MACHINES, pycc
from tests.support import require

LOOP = Path(__file__).with_name("loop.c")
PROGRAMS = sorted(LOOP.parent.parent.glob("programs/*.c"))


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(*words):
    result = pycc("--libc=bundled", *words)
    assert (result.status, result.stderr) == (0, "")
    return result.stdout.decode()


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def is_product_in_loop(text):
    label = ""
    for line in text.splitlines():
        label = line if re.match(r"b\d+:", line) else label
        if re.search(r"multiply no_wrap %a[.\d]*, %b", line):
            return "loop" in label
    raise AssertionError(text)


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_the_product_leaves_the_loop(machine):
    words = [*machine.flags, "--print-function=fill", LOOP]
    assert is_product_in_loop(shown("--emit=ir", *words))
    assert is_product_in_loop(shown("-O2", "--print-before=licm", *words))
    assert not is_product_in_loop(shown("-O2", "--print-after=licm", *words))
    assert not is_product_in_loop(shown("-O2", "--emit=ir", *words))
    changes = squeezed(shown("-O2", "--print-after=licm", "--print-diff", *words))
    product = "%0 = i32 multiply no_wrap %a, %b ; line 10"
    assert [line for line in changes if product in line] == [f"+ {product}", f"- {product}"]


def test_tokens():
    lines = squeezed(shown("--emit=tokens", LOOP))
    assert lines[:2] == ["4:1 keyword int", "4:5 identifier table"]
    assert lines[3] == "4:11 number 100 from N"
    assert "stdio.h:" in shown("--emit=tokens", "--print-headers", LOOP)


def test_the_syntax_tree():
    assert squeezed(
        compiler.show_stage("int (*f[2])(char *const, ...), n = 1 + 2 * 3;", "ast")
    ) == [
        "Declaration <int> 1:1",
        "├─ Declarator f <int (*[2])(char * const, ...)> 1:7",
        "└─ Declarator n <int> 1:32",
        "└─ initialiser: Binary + 1:38",
        "├─ Number 1 1:36",
        "└─ Binary * 1:42",
        "├─ Number 2 1:40",
        "└─ Number 3 1:44",
    ]


def test_the_typed_tree_shows_conversions_and_values():
    text = "double d[] = {1.5, -2};\ndouble f(char c) { return c * d[1]; }"
    lines = "\n".join(squeezed(compiler.show_stage(text, "typed-ast")))
    assert "Global d <double[2]> 1:8\n└─ Value 1.5, -2.0" in lines
    assert re.search(r"Multiply <double>.*\n.*Convert <double>", lines)
    assert "Variable c <char> 2:27" in lines


def test_a_choice_is_not_named_after_one_of_its_arms():
    text = compiler.show_stage("int f(int c, int a) { return c ? a : 0; }", "ir")
    assert re.search(r"%\d+ = i32 phi", text)


def test_headers_are_left_out_unless_asked_for():
    Path("a.h").write_text("int theirs(int n) { return n; }\n")
    Path("a.c").write_text('#include "a.h"\n#line 70 "a.y"\nint ours(void) { return 1; }\n')
    for stage in STAGES:
        text = shown(f"--emit={stage}", "a.c")
        assert "ours" in text and "theirs" not in text
        assert "theirs" in shown(f"--emit={stage}", "--print-headers", "a.c")


def test_a_chain_of_any_length_is_drawn_in_linear_room():
    text = f"int f(int a) {{ return {' + '.join(['a'] * 3000)}; }}"
    for stage in ("ast", "typed-ast"):
        assert len(compiler.show_stage(text, stage)) < 2_000_000


def test_control_characters_are_spelled_out():
    assert '"^[[2J"' in compiler.show_stage('char *s = "\x1b[2J";', "tokens")


def test_what_is_written():
    assert shown("--emit=ir", "-o", "out.ir", LOOP) == ""
    assert "@fill" in Path("out.ir").read_text()
    shown("-O2", "--print-after=licm", LOOP)
    assert [each.name for each in Path().iterdir()] == ["out.ir"]
    assert "after licm" in shown("-O2", "-c", "--print-after=licm", LOOP)
    shown("-O2", "-c", LOOP, "-o", "plain.o")
    assert Path("loop.o").read_bytes() == Path("plain.o").read_bytes()


def test_all_shows_the_passes_that_change_something():
    heads = re.findall(r"==== fill: after ([\w-]+)", shown("-O2", "--print-after=all", LOOP))
    assert heads[0] == "mem2reg" and heads[-1] == "tidy"
    assert "licm" in heads and "recursion" not in heads
    text = shown("-O2", "--print-after=recursion,select", LOOP)
    assert "fill: after recursion (no change)" in text and "starts as v.a)" in text


def test_a_pass_that_does_not_run_says_so():
    assert shown("--print-after=licm", LOOP) == "; licm does not run at -O0, only at -O1 -O2 -Os\n"
    text = "static int f(int a) { return a; }\nint g(int a) { return f(a); }"
    assert "f: gone by then" in compiler.show_passes(text, "licm", ["-O2"])


def test_an_unknown_pass_lists_them_all():
    result = pycc("--print-after=lcim", LOOP)
    assert result.status == 1 and "did you mean 'licm'?" in result.stderr
    assert shown("--print-passes") in result.stderr


def test_the_list_of_passes_is_that_of_the_compiler():
    assert set(passes.levels()) == set(passes.DESCRIPTIONS)
    for level in "012s":
        names = [name for name, some in passes.levels().items() if level in some]
        text = compiler.show_passes("int f(void) { return 1; }", ",".join(names), [f"-O{level}"])
        assert set(re.findall(r"after ([\w-]+)", text)) == set(names)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--emit=llvm", LOOP], "the stages are tokens, ast"),
        (["--emit=ir", "--emit=ast", LOOP], "one stage at a time"),
        (["--emit=ir", "--print-function=fil", LOOP], "did you mean 'fill'?"),
        (["--print-diff", LOOP], "needs '--print-after'"),
        (["--emit=ir", "a.s"], "only C files"),
        (["--emit=ir", "-o", "x", LOOP, LOOP], "several files"),
        (["--explain", LOOP], "takes the page to write first"),
        (["--explain", "x", LOOP, LOOP], "follows one file"),
        (["--emit=ir"], "no input files"),
    ],
)
def test_wrong_use(words, message):
    result = pycc(*words)
    assert result.status and message in result.stderr


def test_a_stage_needs_only_those_before_it():
    Path("a.c").write_text("int f(void) { return missing; }")
    assert "Name missing" in shown("--emit=ast", "a.c")
    result = pycc("--emit=typed-ast", "a.c")
    assert (result.status, result.stdout) == (1, b"") and "'missing' undeclared" in result.stderr


@pytest.mark.parametrize("program", PROGRAMS[::3], ids=lambda path: path.stem)
def test_every_kind_of_node(program):
    for stage in ("ast", "typed-ast"):
        assert "Function main <int(" in shown("-w", f"--emit={stage}", program)


@pytest.mark.parametrize("stage", ["ast-dot", "typed-ast-dot", "cfg-dot"])
def test_graphviz_draws_text_as_text(stage):
    require("dot")
    text = r"""int f(int a) { switch (a) { case 1 ... 3: asm("<b>&\\N\"}"); } return a < 2; }"""
    graph = compiler.show_stage(text, stage).encode()
    done = subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, check=True)
    assert not done.stderr and rb"&lt;b&gt;&amp;\\N" in done.stdout


def test_the_flow_graph_has_the_loop():
    graph = shown("-O1", "--emit=cfg-dot", "--print-function=fill", LOOP)
    assert re.search(r'(f0b\d+) -> \1 \[label=" true"', graph)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from("abcdef"), max_size=15)] * 2)
def test_a_difference_holds_both_sides(old, new):
    rows = difference(list(map(Row, old)), list(map(Row, new)))
    assert [row.text[2:] for row in rows if row.kind != ADDED] == old
    assert [row.text[2:] for row in rows if row.kind != REMOVED] == new


def test_an_ordinary_compilation_imports_none_of_it():
    code = """import sys, compiler
compiler.compile_c("int x;", ["-O2"])
assert "compiler.stages" not in sys.modules and "compiler.debug" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(compiler.__path__[0]).parent)
