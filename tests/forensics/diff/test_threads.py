"""Thread-local variables in every model: moving them is no change, and using another is one."""

import pytest

from tests.forensics.diff.support import compared
from tests.forensics.diff.test_builds import built, stripped
from tests.support import require

SOURCE = """
    static __thread int before[NEW * 5 + 1] = {1}, first = 2, second = 3, after[NEW * 3 + 1] = {4};
    static __thread int zeroed[40];
    #if NEW
    __thread int added[3] = {5};
    #define EITHER second
    #else
    #define EITHER first
    #endif
    #define APART __attribute__((noinline))
    APART int grows(int x) { return before[x]++ + after[x]++ + (x ^ 5 + NEW); }
    APART int steady(int x) { return first += x; }
    APART int both(int x) { return (first ^= x) * (second -= x); }
    APART int indexes(int x) { return zeroed[x]++ + zeroed[7]; }
    APART int *points(void) { return &second; }
    APART int turns(int x) { return EITHER *= x; }
    extern void absent(void) __attribute__((weak));
    APART void asks(void) { if (absent) absent(); }
    void _start(int x) { asks(); grows(steady(both(indexes(turns(*points() + x))))); for (;;); }
    #if __arm__ && !__linux__
    void *thread;
    __attribute__((optimize("O2"))) void *__aeabi_read_tp(void) { return thread; }
    #endif
    #ifdef STATIC
    void *__tls_get_addr(void *index) { return index; }
    #endif
"""
LIBRARY, STATIC = "-fPIC -shared", "-fPIC -static -DSTATIC"
FIXED, INITIAL = "-fno-pic -static", "-ftls-model=initial-exec"
CLANG = "clang -fuse-ld=lld --target="
BUILDS = [
    f"gcc -O0 {LIBRARY}",
    f"gcc -O2 {LIBRARY}",
    f"i686-linux-gnu-gcc -O2 {STATIC}",
    f"i686-linux-gnu-gcc -O0 {LIBRARY}",
    f"riscv64-linux-gnu-gcc -O2 {LIBRARY}",
    f"riscv64-linux-gnu-gcc -O2 {STATIC} {INITIAL}",
    f"aarch64-linux-gnu-gcc -O2 {LIBRARY} -mtls-dialect=trad",
    f"aarch64-linux-gnu-gcc -O2 {STATIC}",
    f"{CLANG}aarch64-linux-gnu -O2 {STATIC}",
    f"arm-none-eabi-gcc -O0 -mcpu=cortex-m3 {FIXED}",
    f"arm-linux-gnueabihf-gcc -O2 {LIBRARY}",
    f"arm-linux-gnueabihf-gcc -O1 {STATIC} {INITIAL}",
    f"arm-none-eabi-gcc -O2 -mcpu=cortex-m0 {FIXED}",
    f"arm-none-eabi-gcc -Os -mcpu=cortex-m4 {FIXED}",
    f"{CLANG}thumbv7m-none-eabi -O2 {FIXED}",
    f"mips-linux-gnu-gcc -O2 {FIXED}",
    f"mips-linux-gnu-gcc -O2 {LIBRARY}",
    f"mips-linux-gnu-gcc -O2 {STATIC}",
    f"mips-linux-gnu-gcc -O2 {STATIC} {INITIAL}",
    f"{CLANG}mipsel-linux-gnu -O2 {FIXED}",
    f"powerpc-linux-gnu-gcc -O2 {FIXED}",
    f"powerpc-linux-gnu-gcc -O2 {LIBRARY}",
    f"powerpc-linux-gnu-gcc -O2 {STATIC}",
    f"{CLANG}powerpc-linux-gnu -O2 {LIBRARY}",
    f"{CLANG}powerpc64le-linux-gnu -O2 {FIXED}",
    f"{CLANG}powerpc64le-linux-gnu -O2 {LIBRARY}",
]


@pytest.mark.parametrize("command", BUILDS)
def test_only_the_edited_functions_are_reported(tmp_path, command):
    require("ld.lld")
    words = [*command.split(), "-nostdlib", "-Wl,-e,_start"]
    old, new = (built(tmp_path, SOURCE, *words, f"-DNEW={n}") for n in (0, 1))
    named = compared(old, new).functions
    assert {change.label for change in named} == {"grows", "turns"}
    bare = compared(stripped(tmp_path, old), stripped(tmp_path, new)).functions
    assert [it.status for it in bare] == ["changed"] * 2
    assert {it.new.address for it in bare} == {it.new.address for it in named}
