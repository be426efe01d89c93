"""What glibc cannot judge, and what takes more than one process or file."""

import re
from pathlib import Path

import pytest

import binutils
from compiler.runtime import COMPILER_HEADERS, LIBC_HEADERS
from compiler.runtime.linking import libc_folder
from compiler.target import Target
from tests.compiler.runtime.support import PROGRAMS, digest, expected_digest
from tests.compiler.support import (
    I386,
    MACHINES,
    RV32,
    X86_64,
    build,
    compile_and_run,
    gcc,
    on_x86_linux,
    run,
)
from tests.support import require

HEADERS = sorted(
    path.relative_to(folder).as_posix()
    for folder in (COMPILER_HEADERS, LIBC_HEADERS)
    for path in Path(folder).rglob("*.h")
    if path.parent.name != "bits"  # These are parts of the others.
)
each_machine = pytest.mark.parametrize("machine", MACHINES, ids=str)


def including(*headers):
    return "".join(f"#include <{header}>\n" for header in headers)


def output_of(machine, folder, headers, body, *flags):
    text = including("stdio.h", "stdlib.h", *headers.split()) + f"int main(void) {{ {body} }}"
    result = compile_and_run(machine, folder, text, *flags)
    assert result.status == 0, result.stderr
    return result.stdout.decode()


@pytest.mark.parametrize("mode", ["-std=c89", "-std=gnu11", "-std=c89 -O2 -D_FORTIFY_SOURCE=3"])
def test_each_header_stands_alone_and_may_be_included_twice(mode, tmp_path):
    for header in HEADERS:
        (tmp_path / "a.c").write_text(including(header, header) + "int x;\n")
        flags = *mode.split(), "-Wall", "-pedantic", "-fsyntax-only"
        assert build(RV32, *flags, tmp_path / "a.c").stderr == ""


def test_every_declared_function_is_defined(tmp_path):
    (tmp_path / "a.c").write_text(including(*HEADERS))
    text = build(RV32, "-E", "-P", tmp_path / "a.c").stdout.decode()
    declared = set(re.findall(r"\b([a-zA-Z]\w+)\((?!\*)", text)) - {"sizeof"}
    folder = libc_folder(Target("rv32", "rv32g", "ilp32"))
    symbols = binutils.open_elf(f"{folder}/libc-pycc.so.1").dynamic_symbols
    assert len(declared) > 300
    assert declared - {symbol.name for symbol in symbols if symbol.is_defined} == set()


@each_machine
def test_a_program_may_define_names_of_the_library(machine, tmp_path):
    text = """
        #include <stdio.h>
        int getline(int n) { return n + 1; }
        int write = 4, index = 5;
        int strcmp(const char *a, const char *b) { return 9; }
        char *strchr(const char *, int);
        int main(void) {
            printf("%d %d %d %s", getline(write), getchar(), strcmp("", ""), strchr("ab", 'b'));
        }"""
    result = compile_and_run(machine, tmp_path, text, "-std=c11", "-fno-builtin")
    assert result.stdout == b"5 -1 9 b"


@each_machine
def test_start_comes_first_and_hello_world_is_small(machine, tmp_path):
    body = 'static _Thread_local int x = 7; printf("%d", x);'
    flags = "-static", "-Ttext", "0x8000000" + "0" * (machine is RV32)
    assert output_of(machine, tmp_path, "", body, *flags) == "7"
    elf = binutils.open_elf(tmp_path / "program")
    assert elf.header.e_entry == int(flags[2], 16)
    assert elf.section(".text").size < 40_000
    assert not {"malloc", "__adddf3"} & {symbol.name for symbol in elf.symbols}


def test_a_plain_linker_script_is_enough(tmp_path):
    (tmp_path / "a.ld").write_text(
        "SECTIONS { . = 0x80000000; .text : { *(.text*) } .rodata : { *(.rodata*) }"
        " . = ALIGN(4096); .data : { *(.data*) } .bss : { *(.bss*) } }"
    )
    flags = "-static", "-T", tmp_path / "a.ld"
    assert output_of(RV32, tmp_path, "", 'printf("%g", 2.5);', *flags) == "2.5"
    assert binutils.open_elf(tmp_path / "program").header.e_entry == 0x80000000


def test_the_heap_joins_and_reuses_blocks(tmp_path):
    body = """
        enum { COUNT = 100000 };
        static void *blocks[COUNT];
        char *end = 0;
        for (int size = 200; size > 20; size -= 60) {
            for (int i = 0; i < COUNT; i++) blocks[i] = malloc(size);
            for (int i = 0; i < COUNT; i++) free(blocks[i * 7919 % COUNT]);
            free(malloc(500000));
            end = end ? end : sbrk(0);
        }
        printf("%d", end == sbrk(0));"""
    assert output_of(X86_64, tmp_path, "unistd.h", body) == "1"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("char *p = malloc(9); malloc(9); free(p); free(p);", "memory that is not allocated"),
        ("assert(1 > 2);", "program.c:3: main: Assertion `1 > 2' failed."),
    ],
)
def test_faults_abort_with_a_message(body, message, tmp_path):
    text = including("assert.h", "stdlib.h") + f"int main(void) {{ {body} }}"
    result = compile_and_run(X86_64, tmp_path, text)
    assert result.status in (-6, 134)
    assert message in result.stderr


@each_machine
def test_ticks_and_owners(machine, tmp_path):
    body = """
        struct tms used = {-1, -1, -1, -1};
        times(&used);
        printf("%d %ld %ld", used.tms_cstime >= 0, sysconf(_SC_CLK_TCK), sysconf(-1));
        printf(" %d %d", fchown(1, -1, -1), fchown(99, -1, -1));"""
    assert output_of(machine, tmp_path, "sys/times.h unistd.h", body) == "1 100 -1 0 -1"


def test_the_hardest_angle(tmp_path):
    """No double is nearer to a multiple of a right angle. The value is mpmath's."""
    body = 'volatile double x = 0x1.6ac5b262ca1ffp849; printf("%a", cos(x));'
    assert output_of(RV32, tmp_path, "math.h", body) == "-0x1.14ae72e6ba22fp-61"


@on_x86_linux
@each_machine
def test_child_processes(machine, tmp_path):
    require(*[machine.qemu] * (machine is RV32))
    body = """
        int ends[2], status;
        char got[4] = "";
        pipe(ends);
        if (!fork()) _exit(write(ends[1], "abc", 3));
        read(ends[0], got, 3);
        wait(&status);
        printf("%s %d %d", got, WEXITSTATUS(status), WEXITSTATUS(system("exit 5")));
        FILE *from = popen("echo xyz; exit 2", "r");
        printf(" %s", fgets(got, 4, from));
        printf(" %d", WEXITSTATUS(pclose(from)));"""
    assert output_of(machine, tmp_path, "unistd.h sys/wait.h", body) == "abc 3 5 xyz 2"


@on_x86_linux
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_the_compilers_headers_serve_glibc(machine, tmp_path):
    headers = [path.name for path in Path(COMPILER_HEADERS).iterdir()]
    text = including("stdio.h", "wchar.h", *headers) + (
        'int main(void) { printf("%d %zu %jd", PATH_MAX, _Alignof(max_align_t), INTMAX_MAX); }'
    )
    (tmp_path / "a.c").write_text(text)
    gcc(machine, tmp_path / "a.c", "-o", tmp_path / "theirs")
    build(machine, "--libc=system", tmp_path / "a.c", "-o", tmp_path / "ours")
    assert run(machine, tmp_path / "ours") == run(machine, tmp_path / "theirs")


@on_x86_linux
@pytest.mark.parametrize("machine", [X86_64, I386], ids=str)
def test_static_glibc_links_without_gcc(machine, tmp_path, monkeypatch):
    require(machine.gcc[0])
    monkeypatch.setattr("compiler.runtime.linking._gcc_folder", lambda target, sysroot: "")
    body = 'printf("%g", 1.5); fflush(stdout); pthread_exit(0);'
    text = including("stdio.h", "pthread.h") + f"int main(void) {{ {body} }}"
    result = compile_and_run(machine, tmp_path, text, "--libc=system", "-static")
    assert result.stdout == b"1.5"
    assert "without GCC's libgcc_eh.a" in result.stderr


@on_x86_linux
@each_machine
def test_gccs_objects_use_the_helpers(machine, tmp_path):
    flags = "-O2", "-nostdinc", "-isystem", COMPILER_HEADERS, "-isystem", LIBC_HEADERS
    soft = ["-march=rv32i"] * (machine is RV32)
    gcc(machine, *flags, *soft, "-c", PROGRAMS / "arithmetic.c", "-o", tmp_path / "a.o")
    build(machine, "--libc=bundled", *soft, tmp_path / "a.o", "-o", tmp_path / "a")
    assert digest(run(machine, tmp_path / "a").stdout) == expected_digest(machine, "arithmetic")
