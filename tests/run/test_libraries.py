"""Being the dynamic loader, for programs that need no C library."""

import os

import pytest

import binutils
from tests.run.support import RV32, X86_64, build, link

# No host has this interpreter, so the loading falls to us.
DYNAMIC = ("-dynamic-linker", "/nowhere/ld.so")


def library(folder, name, mark, *options):
    """Its constructor writes `mark`, and its function `which` returns it."""
    text = f"""
        .globl which, {name}; .type which, @function; .type {name}, @function
        {name}: which: li a0, {ord(mark)}; ret
        begin: {RV32.call("write", 1, "mark", 1)} ret
        mark: .ascii "{mark}"
        .section .init_array, "aw"; .long begin
    """
    folder.mkdir(exist_ok=True)
    return link(RV32, folder / f"lib{name}.so", text, "-shared", f"-soname=lib{name}.so", *options)


def caller(folder, *options, function="which"):
    return build(RV32, folder, f"call {function}@plt; li a7, 93; ecall", *DYNAMIC, *options)


def test_lookup_is_breadth_first_and_constructors_run_dependencies_first(tmp_path):
    deep = library(tmp_path, "deep", "d")
    first = link(RV32, tmp_path / "libfirst.so", "", "-shared", "-soname=libfirst.so", deep)
    second = library(tmp_path, "second", "s", deep)
    done = binutils.run_program(caller(tmp_path, first, second), library_path=[tmp_path])
    assert (chr(done.status), done.stdout) == ("s", b"ds")


@pytest.mark.parametrize(
    ("tags", "winner"), [("--enable-new-dtags", "g"), ("--disable-new-dtags", "r")]
)
def test_the_order_of_run_path_and_library_path(tags, winner, tmp_path):
    library(tmp_path / "given", "one", "g")
    program = caller(tmp_path, library(tmp_path / "lib", "one", "r"), tags, "-rpath", "$ORIGIN/lib")
    assert chr(binutils.run_program(program).status) == "r"
    assert chr(binutils.run_program(program, library_path=[tmp_path / "given"]).status) == winner


def test_a_constructor_finds_the_global_pointer_set(tmp_path):
    text = 'begin: tail back@plt; .section .init_array, "aw"; .long begin'
    shared = link(RV32, tmp_path / "libback.so", text, "-shared")
    text = ".globl back; back: lla a0, __global_pointer$; sub a0, a0, gp; seqz a0, a0"
    program = build(RV32, tmp_path, f"unimp; {text}; li a7, 93; ecall", shared, "-E", *DYNAMIC)
    assert binutils.run_program(program).status == 1


def test_what_is_missing_is_named(tmp_path):
    one = library(tmp_path, "one", "1")
    program = caller(tmp_path, one, function="one")
    with pytest.raises(binutils.LoadError, match=r"cannot find .* libone\.so: .*LD_LIBRARY_PATH"):
        binutils.run_program(program)
    os.replace(library(tmp_path, "other", "2"), one)
    with pytest.raises(binutils.LoadError, match="program: undefined symbol one"):
        binutils.run_program(program, library_path=[tmp_path])
    link(X86_64, one, "", "-shared")
    with pytest.raises(binutils.LoadError, match="is for x86_64, not riscv32"):
        binutils.run_program(program, library_path=[tmp_path])


def test_copied_data_are_relocated_first_and_relro_is_protected(tmp_path):
    text = ".data; .globl pointer; .type pointer, @object; .size pointer, 8"
    text += "; pointer: .quad value; value: .long 42"
    shared = link(X86_64, tmp_path / "libdata.so", text, "-shared")
    text = "mov pointer, %rax; mov (%rax), %edi; mov $60, %eax; syscall"
    assert binutils.run_program(build(X86_64, tmp_path, text, shared, *DYNAMIC)).status == 42
    program = build(X86_64, tmp_path, "incl _DYNAMIC", shared, "-z", "relro", *DYNAMIC)
    assert "in .dynamic of program" in binutils.run_program(program).report
