"""Shell commands that make the files which a page's examples take for granted."""

_HELLO = """printf '#include <stdio.h>\\nint main(void) { puts("hello"); }\\n' > hello.c"""
_MAIN = "echo 'int one(void); int main(void) { return one() - 1; }' > main.c"
_ONE = "echo 'int one(void) { return 1; }' >"
_FIRMWARE = """
    cp examples/firmware/board.ld .
    pycc -march=rv32imac -c examples/firmware/start.s
    echo 'void reset(void) {}' | pycc -march=rv32imac -c -xc - -o main.o
"""
_PROGRAM = "pycc -g examples/squares.c -o program && pycc -g -c examples/squares.c -o file.o"

INPUTS = {
    "dwarf.md": _PROGRAM,
    "linker-scripts.md": _FIRMWARE,
    "other-machines.md": """
        pyobjcopy -O binary fixtures/bin/arm.elf firmware.bin
        pyobjcopy -O ihex fixtures/bin/arm.elf firmware.hex
    """,
    "pyar.md": """
        for name in a b c; do cp fixtures/bin/x86_64.o $name.o; done
        cp fixtures/bin/gnu.a libbar.a && mkdir objects && echo 'all:' > Makefile
    """,
    "pyas.md": f"echo nop | tee f.s > boot.s; {_ONE} f.c",
    "pybindiff.md": """
        cp fixtures/diff/libgateway-* .
        cp libgateway-old.so old.elf && cp libgateway-new.so new.elf
        mkdir rootfs-1.0 rootfs-1.1 && cp old.elf rootfs-1.0/f && cp new.elf rootfs-1.1/f
    """,
    "pycc-debugging.md": "cp examples/squares.c sum.c",
    "pycc.md": f"{_HELLO}; {_MAIN}; {_ONE} one.c",
    "pyelfrun.md": f"""
        {_HELLO}; pycc -march=rv32imac hello.c -o hello
        for name in user minigzip benchmark; do cp hello $name; done
    """,
    "pyelfscan.md": "(cat fixtures/scan/full; printf 'PK\\3\\4 and more') > patched",
    "pyld.md": f"echo 'int main(void) {{}}' > main.c; {_FIRMWARE}",
    "runtime.md": f"{_HELLO}; {_MAIN}; {_ONE} shapes.c",
    "small-tools.md": """
        cp fixtures/bin/rv32.elf firmware.elf && cp firmware.elf firmware.bin
        cp fixtures/bin/x86_64.elf app && echo picture > logo.png
    """,
    "source-lines.md": _PROGRAM,
    "stages.md": """
        echo 'void fill(int *v, int n, int a, int b) { while (n--) v[n] = a * b; }' > loop.c
    """,
}
