"""Shell commands that make the files which a page's examples take for granted."""

_HELLO = """printf '#include <stdio.h>\\nint main(void) { puts("hello"); }\\n' > hello.c"""
_HELLO_PROGRAM = f"{_HELLO}; pycc -march=rv32imac hello.c -o hello"
_ONE = "echo 'int one(void) { return 1; }' >"
_MEMBERS = "for name in a b; do cp fixtures/bin/x86_64.o $name.o; done; mkdir objects"
_LIBRARIES = "cp fixtures/diff/libgateway-* ."

INPUTS = {
    "api.md": f"{_HELLO_PROGRAM}; {_MEMBERS}; {_LIBRARIES}",
    "c-language.md": """printf '%s\\n' '#include <stdio.h>' \\
        '#define MAX(a, b) ({ __auto_type x = (a); __auto_type y = (b); x > y ? x : y; })' \\
        'int main(void) { printf("%.1f\\n", MAX(2, 2.5)); }' > larger.c
    """,
    "inspecting.md": """
        pycc -g examples/squares.c -o program && pycc -g -c examples/squares.c -o file.o
        pyobjcopy -O binary fixtures/bin/arm.elf firmware.bin
        pyobjcopy -O ihex fixtures/bin/arm.elf firmware.hex
    """,
    "pyas.md": f"echo nop | tee f.s > boot.s; {_ONE} f.c",
    "pybindiff.md": f"""
        {_LIBRARIES}
        cp libgateway-old.so old.elf && cp libgateway-new.so new.elf
        mkdir rootfs-1.0 rootfs-1.1 && cp old.elf rootfs-1.0/f && cp new.elf rootfs-1.1/f
    """,
    "pycc.md": f"""
        {_HELLO}; {_ONE} one.c
        echo 'int one(void); int main(void) {{ return one() - 1; }}' > main.c
        echo 'void fill(int *v, int n, int a, int b) {{ while (n--) v[n] = a * b; }}' > loop.c
    """,
    "pyelfrun.md": f"{_HELLO_PROGRAM}; for to in user minigzip benchmark; do cp hello $to; done",
    "pyelfscan.md": "(cat fixtures/scan/full; printf 'PK\\3\\4 and more') > patched",
    "pyld.md": """
        echo 'int main(void) {}' > main.c
        cp examples/firmware/board.ld .
        pycc -march=rv32imac -c examples/firmware/start.s
        echo 'void reset(void) {}' | pycc -march=rv32imac -c -xc - -o main.o
    """,
    "small-tools.md": f"""
        cp fixtures/bin/rv32.elf firmware.elf && cp firmware.elf firmware.bin
        cp fixtures/bin/x86_64.elf app && echo picture > logo.png
        {_MEMBERS}; cp fixtures/bin/gnu.a libbar.a
    """,
}
