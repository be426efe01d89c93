"""pyelfrun's command line, its streams and its ends, and files that cannot be run."""

import signal
import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import binutils
from tests.run.support import RV32, X86_64, build
from tests.support import FIXTURES, ours, posix_only, start

# It writes the strings of its arguments and then of its environment, each with its NUL.
ECHO = """
    lw s0, (sp); add s1, sp, 4; li s2, 2
1:  lw a1, (s1); add s1, s1, 4; bnez a1, 2f
    add s2, s2, -1; bnez s2, 1b
    mv a0, s0; li a7, 93; ecall
2:  li a2, 0
3:  add t0, a1, a2; lbu t0, (t0); add a2, a2, 1; bnez t0, 3b
    li a0, 1; li a7, 64; ecall; j 1b
"""


def test_words_after_the_program_are_its_own(tmp_path, monkeypatch):
    program = build(RV32, tmp_path, ECHO)
    (tmp_path / "options").write_text("--help")
    monkeypatch.setenv("GIVEN", "yes")
    monkeypatch.setenv("KEPT", "no")
    words = [str(program), "--help", "--", f"@{tmp_path / 'options'}", "", "é"]
    result = ours("elfrun", "--env", "A=b=c", "--env=GIVEN", "--mem", "20m", *words)
    assert result.stdout.decode().split("\0") == [*words, "A=b=c", "GIVEN=yes", ""]
    assert (result.status, result.stderr) == (6, "")


@pytest.mark.parametrize(
    "words", ["", "--memory=1x a", "--memory=1 a", "--stack= a", "--timeout=nan a", "--env== a"]
)
def test_wrong_options(words):
    result = ours("elfrun", *words.split())
    assert (result.status, result.stderr.count("\n")) == (125, 1)


def test_standard_input_and_the_count(tmp_path):
    text = X86_64.call("read", 0, "room", 3) + X86_64.call("write", 2, "room", 3) + X86_64.exit(7)
    program = build(X86_64, tmp_path, text + ".lcomm room, 3")
    with start("elfrun", "--count", program, stdin=subprocess.PIPE) as process:
        assert process.communicate(b"\r\n\xff") == (
            b"",
            b"\r\n\xffpyelfrun: 13 instructions executed\n",
        )
    assert process.returncode == 7


def test_without_unicorn_the_remedy_is_named(tmp_path):
    with start(
        "elfrun", build(RV32, tmp_path, ECHO), prelude="import sys; sys.modules['unicorn'] = None; "
    ) as process:
        assert b"pip install 'pybinutils[run]'" in process.stderr.read()
    assert process.returncode == 127


@posix_only
@pytest.mark.parametrize(
    "wait", ["1: jmp 1b", X86_64.call("read", 0, "room", 1)], ids=["loop", "read"]
)
def test_ctrl_c_ends_quietly(wait, tmp_path):
    program = build(X86_64, tmp_path, f"{X86_64.call('write', 1, 'room', 1)}{wait}\n.lcomm room, 1")
    with start("elfrun", program, stdin=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGINT, b"")


@posix_only
def test_a_closed_pipe_ends_an_endless_program_or_trace_quietly(tmp_path):
    program = build(X86_64, tmp_path, X86_64.call("write", 1, "_start", 1) + "jmp _start")
    with start("elfrun", program) as process:
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (141, b"")
    with start("elfrun", "--trace", build(X86_64, tmp_path, "jmp _start")) as process:
        process.stderr.close()
        assert process.wait(30) == 141


def test_timeout(tmp_path):
    done = binutils.run_program(build(RV32, tmp_path, "j _start"), timeout=0.1)
    assert (done.status, "limit of 0.1 seconds" in done.report) == (152, True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bin/missing", "No such file"),
        ("bin", "is a directory"),
        ("src/program.c", "not recognized"),
        ("bin/x86_64.o", "link it first"),
        ("bin/rv64.so", "is a shared library"),
        ("bin/aarch64.elf", "only x86-64, i386, RV32 and RV64"),
    ],
)
def test_what_is_no_program(name, cause):
    result = ours("elfrun", FIXTURES / name)
    assert (result.status, cause in result.stderr) == (127, True), result.stderr


def test_damage_is_named_but_section_headers_are_not_needed(tmp_path):
    program = build(RV32, tmp_path, ECHO)
    data = program.read_bytes()
    for damaged, cause in [
        (data[:60], "program headers are cut short"),
        (data[: binutils.open_elf(data).section(".text").offset + 4], "runs past the end"),
        (data[:24] + struct.pack("<I", 4) + data[28:], "entry point 0x4 lies in no segment"),
    ]:
        program.write_bytes(damaged)
        with pytest.raises(binutils.FormatError, match=cause):
            binutils.run_program(program)
    program.write_bytes(data[: binutils.open_elf(data).header.e_shoff])
    assert binutils.run_program(program, show_map=True).status == 1


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    program = build(RV32, tmp_path_factory.mktemp("damage"), ECHO, "-pie")
    return program, program.read_bytes()


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.dictionaries(st.integers(4, 1200), st.integers(0, 255), min_size=1, max_size=6))
def test_any_damage_ends_in_a_status_or_a_message(sound, changes):
    program, data = sound
    program.write_bytes(bytes(changes.get(at, byte) for at, byte in enumerate(data)))
    result = ours("elfrun", "--max-instructions=9999", "--memory=16M", "--map", program)
    assert "emulator failed" not in result.stderr
    assert result.stderr
