"""Programs and libraries against the real glibc, run and held against GNU ld's."""

import re
from pathlib import Path

import pytest

from tests.link.dynamic.matrix import Case, check
from tests.link.support import (
    GLIBC_TARGETS,
    I386,
    RV64,
    X86_64,
    compile_source,
    driver,
    execute,
    run,
)
from tests.support import require

SAMPLE = [
    Case(X86_64, "exec", "-fno-pic", "--hash-style=sysv"),
    Case(X86_64, "pie", "-fPIC -mtls-dialect=gnu2", "-z,ibt"),
    Case(X86_64, "pie", "-fPIE", "-z,now", "cc", "clang"),
    Case(X86_64, "static-pie", "-fPIC -mcmodel=large", "-z,pack-relative-relocs"),
    Case(I386, "pie", "-fPIC -fno-plt"),
    Case(I386, "exec", "-fno-pic", "", "cc"),
    Case(I386, "static", "-fPIC"),
    Case(RV64, "exec", "-fno-pic"),
    Case(RV64, "pie", "-fPIC"),
]


@pytest.mark.parametrize("case", SAMPLE, ids=str)
def test_a_sample_of_the_matrix(case, tmp_path):
    check(case, tmp_path)


PLUGIN = """
static __thread int calls = 40;
extern int host;
int old(void) { return 1; }
int new(void) { return ++calls + host; }
__asm__(".symver old, answer@A; .symver new, answer@@B");
"""
LOADER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int host = 1;
int main(void) {
    void *plugin = dlopen("./libplugin.so", RTLD_LAZY);
    int (*old)(void) = dlvsym(plugin, "answer", "A"), (*new)(void) = dlsym(plugin, "answer");
    printf("%d %d %d\\n", old(), new(), !dlsym(plugin, "new"));
}
"""
USER = "int host = 1, answer(void); int main(void) { return answer(); }"


@pytest.mark.parametrize("target", GLIBC_TARGETS, ids=str)
def test_a_library_serves_dlopen_and_gnu_ld(target, shop):
    Path("versions").write_text("A { global: answer; local: *; }; B { global: answer; } A;")
    plugin = compile_source(target, ".", "plugin.c", PLUGIN, "-fPIC")
    driver(target, "-shared", plugin, "-Wl,--version-script=versions", "-o", "libplugin.so")
    driver(target, "-rdynamic", compile_source(target, ".", "loader.c", LOADER), "-o", "loader")
    assert run(target, "loader").stdout == "1 42 1\n"
    user = compile_source(target, ".", "user.c", USER)
    driver(target, user, "-L.", "-lplugin", "-o", "user", gnu=True)
    assert run(target, "user", check=False).returncode == 42


def test_gnu_tools_understand_the_output(shop):
    require("gdb", "objdump")
    source = '#include <stdio.h>\n__thread int own = 7;\nint main(void) {\nputs("hi");\n}\n'
    driver(X86_64, compile_source(X86_64, ".", "main.c", source, "-g"), "-o", "main")
    assert re.search(r"call +\w+ <puts@plt>", execute("objdump", "-d", "main").stdout)
    commands = ["-ex", "info line main", "-ex", "info address own"]
    text = execute("gdb", "-nx", "-batch", *commands, "main").stdout
    assert "Line 3 of" in text and "thread-local variable at offset 0x0 " in text
