"""Errors and warnings say where and why, and runaway sources are stopped."""

import pytest

import binutils
from binutils.asm import pipeline
from binutils.asm.options import Options


def errors(source, machine="x86-64", **options):
    with pytest.raises(binutils.AssemblyError) as caught:
        binutils.assemble(source, machine, name="t.s", **options)
    return caught.value.errors


def warnings(source):
    found = []
    binutils.assemble(source, on_warning=found.append)
    return [(message.line, message.cause) for message in found]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (".globel a", "unknown directive '.globel'; did you mean '.globl'?"),
        (".byte 1 2", "unexpected '2'"),
        (".byte (1", "expected ')' at the end"),
        (".byte 1+", "expected an expression at the end"),
        (".byte 08", "'08' is not a valid octal number"),
        (".long 0x", "'0x' is not a valid number"),
        ('.ascii "abc', "the string has no closing quote"),
        (".ascii 1", "expected a string in quotes before '1'"),
        (".long 1b", "'1b' refers back to a label '1:', but there is none"),
        (".long 1f", "'1f' refers ahead to a label, but none follows"),
        ("a: nop; a:", "'a' is already defined, at t.s:2"),
        ("a: a = 1", "'a' is already defined"),
        ("a = 1; .equiv a, 2", "'a' is already defined"),
        ("a = b; b = a", "is defined in terms of itself"),
        (".eqv a, a+1; .long a", "'a' uses itself"),
        (".long a*2", "'*' needs constants, but 'a' is not defined"),
        ("a: .long a+a", "'a' and 'a' cannot both be added"),
        (".long 1/(b-a); a: b:", "division by zero"),
        (".byte b-a; a: .skip 300; b:", "300 does not fit in 8 bits"),
        (".if x; .endif", "a constant is needed here, but 'x' is not defined"),
        ("a: .p2align 4; .if .-a; .endif", "the distance from 'a' to '.' is not known yet"),
        (".uleb128 x", "a LEB128 number must be a constant, but 'x' is not defined"),
        (".skip x", "a constant is needed here, but 'x' is not defined"),
        ("a: .size a, b-a", "the size of 'a' is wrong"),
        (".balign 3", "the alignment must be a power of 2, not 3"),
        (".p2align 64", "from 0 to 63"),
        (".long 0; .org 1", "'.org' cannot move back, and this is 4 bytes past its place"),
        (".bss; .byte 1", ".bss has no contents, so it can hold only zeros"),
        (".struct 0; nop", "an instruction cannot follow '.struct'"),
        (".float 1e39", "1e39 is too large for 4 bytes"),
        (".double 1.5x", "'1.5x' is not a floating-point number"),
        ('.section a,"q"', "unknown section flag 'q'"),
        ('.section a,"a"; .section a,"aw"', "the flags of a cannot change"),
        ('.section a,"ao",@progbits,b', "a is linked to the undefined 'b'"),
        (".type a,@functon", "did you mean 'function'?"),
        (".weak a; .comm a,4", "'a' cannot be both weak and common"),
        (".symver a,a@@V; .long a", "cannot have the default version"),
        (".reloc 0,R_NONSENSE", "unknown relocation type 'R_NONSENSE'"),
        (".if 1", "this condition has no '.endif'"),
        (".endif", "no '.if' is open"),
        (".if 1; .else; .else; .endif", "has had its '.else'"),
        (".macro m", "no '.endm' ends this"),
        (".rept 2", "no '.endr' ends this"),
        (".macro m; .endm; .macro M; .endm", "macro 'M' is already defined"),
        (".macro m a:req; .endm; m", "macro 'm' needs a value for 'a'"),
        (".macro m a; .endm; m 1 2", "too many arguments: macro 'm' takes 1"),
        (".macro m a; .endm; m b=1", "macro 'm' has no parameter 'b'"),
        ('.include "missing"', "cannot find the file 'missing'"),
        ('.error "stop"', "stop"),
        ('.stabs "a",1,2,3,4', "not supported"),
    ],
)
def test_the_cause_and_the_line(source, cause):
    first = errors(f"nop\n{source}\n")[0]
    assert cause in first.cause
    assert (first.file, first.line, first.text) == ("t.s", 2, source)


def test_several_errors_in_one_run():
    assert [e.line for e in errors(".bad\nnop\n.byte x y; .worse\n.long 9f\n")] == [1, 3, 3, 4]


def test_the_chain_of_macros_and_includes(tmp_path):
    (tmp_path / "inner.inc").write_text(".macro put x\n.byte \\x\n.endm\n.rept 1\nput 1+\n.endr\n")
    (error,) = errors('\n.include "inner.inc"', include_folders=[tmp_path])
    path = tmp_path / "inner.inc"
    assert str(error).splitlines() == [
        f"{path}:2: Error: expected an expression at the end",
        "    .byte 1+",
        f"{path}:5: Note: in 'put', from here",
        f"{path}:4: Note: in '.rept', from here",
        "t.s:2: Note: included from here",
    ]


def test_line_markers_give_the_place():
    source = '# 10 "a.S"\n\n.bad\n# 7 "f.c" 1\n.bad\n# 0 "" 2\n.bad\n# 3 apples\n.bad'
    places = [(e.file, e.line) for e in errors(source)]
    assert places == [("a.S", 11), ("f.c", 7), ("t.s", 7), ("t.s", 9)]


def test_text_from_the_source_cannot_steer_a_terminal():
    assert "\x1b" not in str(errors('.error "\x1b[2J"')[0])


def test_the_same_line_warns_each_time():
    cause = "0x100 does not fit in 8 bits; it is cut to 0x0"
    assert warnings(".byte 256\n.byte 256") == [(1, cause), (2, cause)]


def test_an_open_comment_is_pointed_out():
    assert warnings("nop\n/* nop\n.bad") == [(2, "the comment that starts here is not closed")]


def test_errors_stop_at_a_hundred():
    found = errors(".rept 100000; .bad; .endr")
    assert len(found) == 101
    assert found[-1].cause == "stopping after 100 errors"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (".macro m; m; .endm; m", "nested over 1000 levels"),
        (".macro m; m; m; .endm; m", "nested over 1000 levels"),
        (".macro m a; m \\a\\a; .endm; m x", "characters long"),
        (".rept 1<<40; nop; .endr", "expands to more than the limit"),
        (".rept 50000; .rept 50000; .byte 0; .endr; .endr", "expands to more than the limit"),
        (".skip 1<<40", "limit of 1 GiB"),
        (".fill 1<<62, 8, 1", "limit of 1 GiB"),
        (".org 1<<50", "limit of 1 GiB"),
        ("nop; .p2align 50", "limit of 1 GiB"),
        (".nop 1<<40", "expands to more than the limit"),
        (".bss; .rept 5; .skip 1<<62; .endr", "the address space"),
        (".long " + "(" * 10_000 + "1" + ")" * 10_000, "nested over"),
        (".long " + "1||1&&1==1+1|1*(" * 1000, "nested over"),
        (".long " + "-" * 10_000 + "1", "nested over"),
        (".octa " + "9" * 10_000, "at most 1000 digits"),
        ("a: .skip b-a+1; b:", "never settle"),
    ],
    ids=lambda value: value[:30],
)
def test_runaway_sources_are_refused(source, cause):
    assert cause in errors(source)[-1].cause


def test_exponential_macros_are_refused():
    levels = "".join(f".macro m{n + 1}; m{n}; m{n}; .endm\n" for n in range(60))
    assert "runs away" in errors(f".macro m0; nop; .endm\n{levels}m60")[0].cause


def test_exponential_recursion_is_refused():
    source = ".macro m; .if d<60; d=d+1; m; m; d=d-1; .endif; .endm; d=0; m"
    assert "runs away" in errors(source)[0].cause


def test_a_chain_of_postponed_values_is_worked_out_once():
    source = "i = b-a\n.rept 3000\n.skip i&1\ni = i*3\n.endr\na: .balign 1; .skip c; b: c = 1"
    assert len(binutils.assemble_bytes(source)) == 3001


def test_a_file_that_includes_itself_is_refused(tmp_path):
    (tmp_path / "loop").write_text('.include "loop"')
    (error,) = errors('.include "loop"', include_folders=[tmp_path])
    assert "use itself without end" in error.cause
    assert len(str(error).splitlines()) < 15


def test_a_huge_bss_takes_no_room():
    data = binutils.assemble(".bss; .skip 1<<44; .lcomm a, 1<<44")
    assert len(data) < 1000
    assert binutils.open_elf(data).section(".bss").size == 1 << 45


def test_long_chains_of_equates_need_no_stack():
    chain = "".join(f"a{n} = a{n + 1} + a{n + 1} - a{n + 1} + 1\n" for n in range(3000))
    assert binutils.assemble_bytes(f".short a0\n{chain}a3000 = 0") == (3000).to_bytes(2, "little")


@pytest.mark.parametrize(
    "source",
    [
        ".macro m n; .if \\n; " + "m \\n-1; " * 10 + ".else; nop; .endif; .endm; m 9",
        "".join(f".irp a{n},0,1,2,3,4,5,6,7,8,9; " for n in range(9)) + "nop" + "; .endr" * 9,
        ".rept 10; " * 9 + "nop" + "; .endr" * 9,
    ],
    ids=["macro", "irp", "rept"],
)
def test_a_shallow_exponential_is_refused_long_before_the_limit(source):
    asm = pipeline.prepare(Options("x86", []))
    with pytest.raises(binutils.AssemblyError, match="expands to more than the limit"):
        pipeline.assemble(asm, [("t.s", source)])
    assert len(asm.places.sources) < 30_000


def test_one_costly_call_does_not_count_against_the_cheap_ones():
    source = ".macro f n; .rept \\n; nop; .endr; .endm; .macro g; f 60000; " + "f 1; " * 500
    assert len(binutils.assemble_bytes(source + ".endm; g")) == 60_500


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("section .text", "NASM"),
        ('text: db "hello", 10', "NASM"),
        ("mov $1, %eax // one", "a comment starts with '#'"),
        ("nop ; this is a comment", "';' separates statements"),
        ("mov $10h, %eax", "starts with 0x"),
        (".ascii \u201chi\u201d", "U+201C (left double quotation mark)"),
        ("main", "a label needs a ':'"),
    ],
)
def test_habits_from_elsewhere_are_recognised(source, advice):
    assert advice in errors(source)[0].cause
