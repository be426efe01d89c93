"""gdb on programs made with -g. RV32's run under qemu, which it reaches by a socket file."""

import re
import subprocess
import time
from pathlib import Path

import pytest

from tests.compiler.support import MACHINES, RV32, X86_64, build, on_x86_linux
from tests.support import require

pytestmark = on_x86_linux
SUBJECT = Path(__file__).with_name("subject.c")
LINES = {
    found[1]: number
    for number, line in enumerate(SUBJECT.read_text().split("\n"), 1)
    if (found := re.search(r"/\* (\w+) \*/", line))
}


def debug(machine, folder, flags, commands, source=SUBJECT):
    """The commands are given at the first stop in main."""
    require("gdb-multiarch")
    program, script, socket = folder / "program", folder / "commands", folder / "socket"
    build(machine, "--libc=bundled", "-static", "-g", *flags, source, "-o", program)
    start = [f"target remote {socket}", "continue"] if machine is RV32 else ["run"]
    script.write_text("\n".join(["set width 0", "tbreak main", *start, *commands, "kill", ""]))
    words = ["gdb-multiarch", "-nx", "-q", "-batch", "-x", script, program]
    if machine is not RV32:
        return output_of(words)
    require(machine.qemu)
    with subprocess.Popen([machine.qemu, "-g", socket, program]) as emulator:
        try:
            while not socket.exists() and emulator.poll() is None:
                time.sleep(0.02)
            return output_of(words)
        finally:
            emulator.kill()


def output_of(words):
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def frames(output):
    found = re.findall(r"^#\d+ +(?:0x\w+ in )?(\w+) \(.*subject\.c:(\d+)$", output, re.MULTILINE)
    return [(name, int(line)) for name, line in found]


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_values_without_optimisation(machine, tmp_path):
    commands = [f"break {LINES['inner']} if i == 2", "continue", "print total", "delete"]
    commands += ["break leaf", "continue", "up 2", "info args", "info locals", "print *first.next"]
    commands += ["print names[1]", "print scale", "print LIMIT", "whatis length", "ptype hook"]
    output = debug(machine, tmp_path, ["-O0"], [*commands, "delete", "break old", "continue"])
    for expected in [
        f"subject.c:{LINES['main']}\n",
        "$1 = 20\n",
        "leaf (depth=20)",
        "big = {cells = {1, 2, 3, 4, 5, 6, 7, 8, 9}}\npair = {x = -1, y = 3}\nletter = 120 'x'\n",
        "wide = 1099511627776\ncalls = 1\nlength = 3\ngrid = {{0, 0}, {10, 1}, {20, 2}}\n",
        "aligned = 99\n",
        "colour = BLUE\ntotal = 0\n",
        "$2 = {key = 2, next = 0x0, small = 5, wide = -100, {real = 0.5, bits = 1056964608}}\n",
        ' "two"\n$4 = 1.5\n$5 = 40\ntype = size_t\ntype = int (*)(int, ...)\n',
        "old (a=97 'a', b=2.5)",
    ]:
        assert expected in output


def test_stepping(tmp_path):
    output = debug(X86_64, tmp_path, ["-O0"], ["next", "next", "step", "next", "finish"])
    lines = [int(each) for each in re.findall(r"^(\d+)\t", output, re.MULTILINE)]
    main, first = LINES["main"], LINES["first"]
    assert lines == [main, main + 1, LINES["call"], first, first + 1, LINES["call"]]
    assert "Value returned is $1 = " in output


@pytest.mark.parametrize("level", ["-O1", "-O2", "-Os"])
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_backtraces_through_optimised_code(machine, level, tmp_path):
    commands = [
        "break leaf",
        "continue",
        "backtrace",
        "up-silently",
        "print counter",
        "print ::counter",
    ]
    output = debug(machine, tmp_path, [level], commands)
    places = [("leaf", "leaf"), ("twice", "twice"), ("middle", "outer"), ("main", "call")]
    assert frames(output) == [(name, LINES[word]) for name, word in places]
    assert re.search(r"\$1 = (20|<optimized out>)\n\$2 = 7\n", output)


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_values_in_optimised_code(machine, tmp_path):
    source = SUBJECT.with_name("optimised.c")
    commands = ["break walk", "continue", "break note", "continue", "continue", "continue", "up"]
    commands += ["print square", "up", "info locals", "print text", "print box", "delete"]
    commands += ["break gcd", "continue", "delete", "break note", "continue", "continue", "up"]
    output = debug(machine, tmp_path, ["-O2"], commands, source)
    assert re.search(r'walk \(count=4, text=\w+ "abcd", scale=1.5, box=', output)
    for expected in [
        "note (seen=4)",
        " in squared (side=2) at ",
        "$1 = 4\n",
        '\ni = 2\nname = "hi\\000"\ntotal = 196\nlimit = 42\n',
        ' "abcd"\n$3 = ' + ("<optimized out>" if machine is RV32 else "{cells = {1, 2, 3, 4, 5}}"),
        "gcd (a=21, b=6)",
        "gcd (a=6, b=3)",
    ]:
        assert expected in output


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_describing_variables_leaves_the_code_alone(machine, tmp_path):
    def code(*flags):
        build(machine, "-O2", "-S", *flags, SUBJECT, "-o", tmp_path / "a.s")
        return re.findall(r"^\t\w.*", (tmp_path / "a.s").read_text(), re.MULTILINE)

    assert code("-g") == code()


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_main_is_found_from_every_instruction(machine, level, tmp_path):
    commands = ["break *middle", "continue"]
    commands += ['while !$_caller_is("main", 0)', "backtrace -1", "stepi", "end"]
    found = frames(debug(machine, tmp_path, [level], commands))
    assert len(found) > 40
    assert set(found) == {("main", LINES["call"])}


def test_thread_local_variables(tmp_path):
    require("gdb", "gcc")
    source, program = tmp_path / "a.c", tmp_path / "a"
    source.write_text("_Thread_local int one = 1, two = 22;\nint main(void) { return two; }\n")
    build(X86_64, "--libc=system", "-g", source, "-o", program)
    commands = ["-ex", "break main", "-ex", "run", "-ex", "print two"]
    assert "$1 = 22\n" in output_of(["gdb", "-nx", "-batch", *commands, program])
