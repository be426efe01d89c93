"""Programs that check themselves, in each model of code, and what other tools make of ours."""

import subprocess
from pathlib import Path

import pytest

from tests.compiler.cross_calls import MAIN, naming
from tests.compiler.support import I386, X86_64, build, gcc, on_x86_linux, pycc, run
from tests.support import require

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.c"))
each_machine = pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def assembly(machine, folder, text, *flags):
    build(machine, "-S", *flags, written(folder, "unit.c", text), "-o", folder / "unit.s")
    return folder / "unit.s"


@each_machine
@each_program
@pytest.mark.parametrize("flags", ["-fno-pic", "-fPIC", "-O2 -fno-pic", "-Os -fPIC"])
def test_programs(machine, program, flags, tmp_path):
    build(machine, "--libc=bundled", "-static", *flags.split(), program, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program")[:2] == (0, b"done\n")


@on_x86_linux
@each_machine
@each_program
def test_gcc_agrees_and_gnu_as_takes_our_text(machine, program, tmp_path):
    build(machine, "-S", "-g", "-fPIE", program, "-o", tmp_path / "ours.s")
    for source in (program, tmp_path / "ours.s"):
        gcc(machine, "-w", source, "-o", tmp_path / "program")
        assert run(machine, tmp_path / "program")[:2] == (0, b"done\n")


@on_x86_linux
@each_machine
def test_unusual_types_cross_to_and_from_gcc(machine, tmp_path):
    source, ours = Path(__file__).parent / "unusual_types.c", tmp_path / "ours.s"
    build(machine, "-S", *naming("pycc", "gcc"), source, "-o", ours)
    sources = [source, ours, written(tmp_path, "main.c", MAIN)]
    gcc(machine, "-O1", *naming("gcc", "pycc"), *sources, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program")[:2] == (0, b"done\n")


LIBRARY = """
int shared = 1, read_back;
__attribute__((visibility("protected"))) int guarded = 2;
__attribute__((visibility("hidden"))) int hidden = 3;
__thread int theirs = 4;
static __thread int own[2] = {5, 6};
extern int absent __attribute__((weak)), missing(void) __attribute__((weak));
int replaced(void) { return 0; }
int (*address(void))(void) { return replaced; }
int total(void);
int is_total(int (*function)(void)) { return function == total; }
int total(void) {
    if (&absent || missing) return -1;
    return shared + guarded + hidden + theirs + own[1]++ + replaced();
}
"""
USER = """
extern int shared, total(void), (*address(void))(void), is_total(int (*)(void));
extern int absent __attribute__((weak));
extern __thread int theirs;
__thread int mine = 7, zeroed[3];
int replaced(void) { return 100; }
int main(void) {
    shared += 1000, theirs += mine + zeroed[2];
    if (!is_total(total)) return 2;
    return total() != 1123 || total() != 1124 || address() != replaced || &absent;
}
"""


@on_x86_linux
@each_machine
@pytest.mark.parametrize("flags", [("-fno-pic", "-no-pie"), ("-fPIE", "-pie"), ("-fPIC", "-pie")])
def test_symbols_bind_across_a_shared_library(machine, flags, tmp_path):
    library, strict = tmp_path / "library.so", ["-Wl,-z,text", "-Wl,--fatal-warnings"]
    gcc(machine, "-shared", *strict, assembly(machine, tmp_path, LIBRARY, "-fPIC"), "-o", library)
    user = assembly(machine, tmp_path, USER, flags[0])
    gcc(machine, flags[1], *strict, user, library, "-o", tmp_path / "program")
    assert run(machine, tmp_path / "program").status == 0


THROUGH = """
int through(int (*leave)(int), int size) {
    char bytes[size];
    if (size == 1) return 0;
    return leave(size) * (leave(1) + (size + leave(2))) + bytes[0];
}
"""
THROWER = """
extern "C" int through(int (*)(int), int);
static int leave(int number) { if (number == 2) throw 40; return number; }
int main(int count, char **) {
    int kept = count * 2;
    try { through(leave, 9); } catch (int thrown) { return thrown + kept; }
}
"""


@on_x86_linux
def test_exceptions_pass_through_our_frames(tmp_path):
    require("g++")
    sources = [written(tmp_path, "main.cc", THROWER), assembly(X86_64, tmp_path, THROUGH, "-fPIE")]
    subprocess.run(["g++", "-O2", *sources, "-o", tmp_path / "program"], check=True)
    assert run(X86_64, tmp_path / "program").status == 42


@on_x86_linux
@each_machine
def test_gdb_breaks_on_a_line_and_shows_the_callers(machine, tmp_path):
    require("gdb")
    text = "int inner(int n) {\n n++;\n return n * 2;\n}\nint main(void) {\n return inner(3);\n}\n"
    program, source = tmp_path / "program", written(tmp_path, "unit.c", text)
    build(machine, "-O0", "--libc=bundled", "-static", "-g", source, "-o", program)
    words = ["gdb", "-nx", "-batch", "-ex", "break unit.c:3", "-ex", "run", "-ex", "bt", program]
    output = subprocess.run(words, capture_output=True, text=True).stdout
    frames = [line.split()[-4:] for line in output.splitlines() if line.startswith("#")]
    assert [(each[0], Path(each[3]).name) for each in frames[:2]] == [
        ("inner", "unit.c:3"),
        ("main", "unit.c:6"),
    ]


@pytest.mark.parametrize(
    "statement, message",
    [
        ('asm("fsqrt" : "=t"(n))', "the 'asm' constraint 't' is not supported"),
        ('asm("" : "=@ccz"(n))', "the 'asm' constraint '@ccz' is not supported"),
        ('asm("" :: "i"(n))', "this operand cannot meet the constraint 'i'"),
        ('asm("" :: "I"(32))', "this operand cannot meet the constraint 'I'"),
        ('asm("" ::: "r99")', "unknown register name 'r99'"),
        ('asm("" :: "d"(n) : "1")', "more registers than are free"),
        ('asm("" ::: "rbp")', "'rbp' holds the frame"),
        ('asm("" :: "a"(n), "a"(n + 1))', "more registers than are free"),
        ('asm("" :: "a"(n) : "rax")', "more registers than are free"),
        ('asm("inc %1" : "+r"(n))', "has no operand 1"),
        ('asm("inc %eax" : "+r"(n))', "'%%' gives a '%'"),
        ('asm("inc %y0" : "+r"(n))', "the modifier in '%y0' is not supported"),
    ],
)
def test_bad_inline_assembly_is_located(statement, message, tmp_path):
    source = written(tmp_path, "unit.c", f"void f(int n) {{\n    n++;\n    {statement};\n}}\n")
    result = pycc("-S", source, "-o", tmp_path / "unit.s")
    assert result.status == 1
    assert "unit.c:3:" in result.stderr and message in result.stderr


def test_a_frame_beyond_reach_is_refused(tmp_path):
    source = written(tmp_path, "unit.c", "char f(int n) { char a[1L << 31]; return a[n]; }")
    result = pycc("-S", source, "-o", tmp_path / "unit.s")
    assert result.status == 1
    assert "unit.c:1:" in result.stderr and "the local variables of 'f'" in result.stderr


@pytest.mark.parametrize("attribute", ["regparm(1)", "stdcall"])
def test_other_conventions_are_refused_however_often_declared(attribute, tmp_path):
    text = "struct s { int n; };\n" + f"__attribute__(({attribute})) int f(struct s);\n" * 2
    source = written(tmp_path, "unit.c", text + "int g(struct s s) { return f(s); }")
    result = pycc("-m32", "-S", source, "-o", tmp_path / "unit.s")
    assert result.status == 1 and attribute[:7] in result.stderr
