"""Link rv32 firmware with pyld and with GNU ld, run both, and print the sizes as a Markdown table.

python benchmarks/firmware_size.py FOLDER [WORD...]

Objects are kept in FOLDER. Only the rows that hold one of the words are run.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))
from binutils import open_elf
from binutils.elf.constants import SHF_EXECINSTR
from tests.link.riscv.test_programs import PICOLIBC, PROGRAMS, boot
from tests.link.support import RV32, driver

SOURCES = {
    "hello": '#include <stdio.h>\nint main(void) { printf("hello %d\\n", 42); }',
    "library tour": f'#include "{PROGRAMS}/firmware.c"',
    "zlib's enough": """
        #define main count_codes
        #include "/usr/share/doc/zlib1g-dev/examples/enough.c"
        #undef main
        int main(void) { return count_codes(4, (char *[]){"", "30", "6", "12", 0}); }""",
    "stb PNG codec": """
        #define STB_IMAGE_IMPLEMENTATION
        #define STB_IMAGE_WRITE_IMPLEMENTATION
        #include "/usr/include/stb/stb_image.h"
        #include "/usr/include/stb/stb_image_write.h"
        int main(void) {
            int size, x, y, n;
            stbi_uc *png = stbi_write_png_to_mem((stbi_uc *)"twelve bytes", 6, 2, 2, 3, &size);
            printf("%d %.12s\\n", size, stbi_load_from_memory(png, size, &x, &y, &n, 3));
        }""",
    "duktape": """
        #include "/usr/share/duktape/duktape.c"
        int main(void) {
            duk_context *js = duk_create_heap_default();
            duk_eval_string(js, "JSON.stringify([3, 1, 2].sort().map(Math.sqrt))");
            puts(duk_get_string(js, -1));
        }""",
}
BUILDS = [
    *((name, "rv32imac ilp32 -Os") for name in SOURCES),
    ("library tour", "rv32i ilp32 -O2"),
    ("library tour", "rv32emac ilp32e -Os"),
    ("zlib's enough", "rv32imafdc ilp32d -O2"),
    ("stb PNG codec", "rv32imafc ilp32f -O2"),
]


def code_size(path):
    """picolibc's script puts constants into `.text` too."""
    return sum(section.size for section in open_elf(path).sections if section.flags & SHF_EXECINSTR)


def measure(folder, name, build):
    isa, abi, level = build.split()
    flags = [*PICOLIBC, "--crt0=hosted", f"-march={isa}", f"-mabi={abi}", level]
    flags += ["-Wl,--defsym=__stack_size=0x10000"]
    unit = folder / f"{name} {build}.o"
    if not unit.exists():
        split = ["-ffunction-sections", "-fdata-sections"]
        (folder / "main.c").write_text(SOURCES[name])
        driver(RV32, *flags, *split, "-c", folder / "main.c", "-o", unit, gnu=True)
    for collection in ("-Wl,--gc-sections", "-Wl,--no-gc-sections"):
        for linker in ("gnu", "ours"):
            driver(RV32, *flags, collection, unit, "-o", folder / linker, gnu=linker == "gnu")
        assert boot(folder / "ours") == boot(folder / "gnu") != ""
        yield from (code_size(folder / "gnu"), code_size(folder / "ours"))


def main(folder, *words):
    Path(folder).mkdir(exist_ok=True)
    print("| Program | Build | GNU ld | pyld | GNU ld, no collection | pyld, no collection |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for name, build in BUILDS:
        if not words or any(word in f"{name} {build}" for word in words):
            sizes = " | ".join(f"{size:,}" for size in measure(Path(folder), name, build))
            print(f"| {name} | {build} | {sizes} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
