"""Writes pairs of C programs that differ by one edit to one function, and builds them.

The truth about a pair comes from the compiler's assembly text, not from the differ: a function
has changed if its lines differ once local labels are numbered by use and literals are put in
place of their labels.
"""

import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

GLOBALS = 24
RV32 = ["-march=rv32imac", "-mabi=ilp32"]
FIRMWARE = ["--specs=picolibc.specs", "--oslib=semihost", "-Wl,--defsym=__flash_size=0x100000"]
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os")
MACHINES = ("x86-64", "i386", "rv32")
ARM_MACHINES = ("aarch64", "arm", "thumb", "cortex-m")
# GCC's name, Clang's target, and what both are told.
LINUX_ARM = {
    "aarch64": ("aarch64-linux-gnu-gcc", "aarch64-linux-gnu", []),
    "arm": ("arm-linux-gnueabihf-gcc", "armv7a-linux-gnueabihf", ["-marm"]),
    "thumb": ("arm-linux-gnueabihf-gcc", "armv7a-linux-gnueabihf", ["-mthumb"]),
}
CORES = ("cortex-m0", "cortex-m3", "cortex-m4", "cortex-m33")
# Each is used by a quarter of the builds that it suits.
OPTIONS = {
    "any": ["-ffunction-sections -fdata-sections -Wl,--gc-sections"],
    "rv32": ["-mcmodel=medany", "-msave-restore", "-march=rv32im"],
    "cortex-m": ["-fno-omit-frame-pointer"],
    "arm pie": ["-fPIC -shared", "-fstack-protector-all", "-funwind-tables"],
    "pie": ["-fPIC -shared", "-fno-plt", "-fstack-protector-all", "-fcf-protection"],
    "fixed": ["-static", "-fno-asynchronous-unwind-tables", "-fno-omit-frame-pointer"],
}

# Each statement, and what its edit makes of it. Letters in braces are drawn at random.
STATEMENTS = {
    "constant": ("x = x * {m} + 10;", "x = x * {m} + 20;"),
    "large constant": ("x ^= y + {k};", "x ^= y + {k} * 4099;"),
    "operator": ("x = (x >> 3) + (y ^ {k});", "x = (x >> 3) - (y ^ {k});"),
    "condition": ("if (x < y) g{g} += x;", "if (x <= y) g{g} += x;"),
    "callee": ("x += f{f}(y, x);", "x += f{e}(y, x);"),
    "import": ("x += strspn(name, text);", "x += strcspn(name, text);"),
    "format": ('printf("{w} %d\\n", x);', 'printf("{w} %x\\n", x);'),
    "string": ('if (x == {k}) puts("{w}");', 'if (x == {k}) puts("{w}, or longer");'),
    "variable": ("g{g} ^= x;", "g{h} ^= x;"),
    "element": ("y += cells[{c}];", "y += cells[{c} + 1];"),
    "thread": ("t0 += x;", "t1 += x;"),
    "insertion": ("y += x >> {s};", "y += x >> {s}; if (y > {k}) y = f{f}(x, {m}) * x;"),
    "deletion": ("for (int i = 0; i < (y & 7); i++) x += table[(x + i) & 15];", ""),
    "check": ("cells[x & 63] = y;", 'if (x > {k}) {{ puts("{w}!"); abort(); }} cells[x & 63] = y;'),
    "new variable": ("y ^= x << {s};", "{{ static int seen[{m}]; y ^= seen[x & 1]++ << {s}; }}"),
    "pointer": ("hook = f{f}; x += hooks[y & 3](x, y);", "hook = f{e}; x += hooks[y & 3](x, y);"),
    "switch": (
        "switch (x & 7) {{ case 0: y += f{f}(x, 1); break; case 1: case 5: y ^= g{g}; break;"
        " case 2: y *= {m}; break; case 3: case 6: g{h} = y; break; case 4: y -= {k}; }}",
        "switch (x & 7) {{ case 0: y += f{f}(x, 1); break; case 1: case 6: y ^= g{g}; break;"
        " case 2: y *= {m}; break; case 3: case 5: g{h} = y; break; case 4: y -= {k}; }}",
    ),
}
PROLOGUE = """\
int printf(const char *, ...), puts(const char *);
__SIZE_TYPE__ strspn(const char *, const char *), strcspn(const char *, const char *);
void abort(void) __attribute__((noreturn, cold));
int cells[64], (*volatile hook)(int, int);
__thread int t0, t1 = 3;
char name[16] = "name", text[16];
const int table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 300};
"""
WORDS = ["open", "read", "frame", "error", "limit", "queue", "state", "reset", "block", "index"]


class Build(NamedTuple):
    machine: str
    compiler: str
    level: str
    pie: bool
    options: tuple[str, ...]


def choose_build(seed: int, machines: tuple[str, ...] = MACHINES) -> Build:
    rng = random.Random(f"build {seed}")
    machine = machines[seed % len(machines)]
    is_firmware = machine in ("rv32", "cortex-m")
    pie = not is_firmware and rng.random() < 0.5
    compiler = rng.choice(("gcc", "clang"))
    linked = "fixed" if not pie else "arm pie" if machine in LINUX_ARM else "pie"
    offered = OPTIONS[machine if is_firmware else linked] + OPTIONS["any"]
    options = [word for words in offered if rng.random() < 0.25 for word in words.split()]
    if machine == "cortex-m":
        options.append(f"-mcpu={rng.choice(CORES)}")
    return Build(machine, compiler, rng.choice(LEVELS), pie, tuple(options))


def _statement(rng: random.Random, kind: str, number: int) -> list[str]:
    f, e = rng.sample(range(max(2, number)), 2)
    g, h = rng.sample(range(GLOBALS), 2)
    numbers = {"m": rng.randrange(3, 99), "k": rng.randrange(100, 5000), "s": rng.randrange(1, 9)}
    words = " ".join(rng.sample(WORDS, 3))
    values = {"f": f, "e": e, "g": g, "h": h, "c": rng.randrange(63), "w": words} | numbers
    return [text.format(**values) for text in STATEMENTS[kind]]


def sources(seed: int, edits: list[str], count: int = 200) -> list[str]:
    """A program, and then a version of it for each kind of edit."""
    rng = random.Random(seed)
    bodies = [
        [
            _statement(rng, kind, number)
            for kind in rng.choices(list(STATEMENTS), k=rng.randint(1, 5))
        ]
        for number in range(count)
    ]
    # Real programs have functions that are equal, which only their place tells apart.
    for number in rng.sample(range(3, count), count // 20):
        bodies[number] = list(bodies[rng.randrange(number)])
    edited = []
    for kind in edits:
        number = rng.randrange(2, count)
        edited.append(_statement(rng, kind, number))
        bodies[number].insert(rng.randint(0, len(bodies[number])), edited[-1])
    linkages = [rng.choice(("", "", "static ")) for _ in range(count)]
    uses = [f"s += f{n}(s, argc);" if n % 4 else f"hook = f{n};" for n in range(count)]
    return [_program(bodies, linkages, uses, edit) for edit in [None, *edited]]


def _program(bodies, linkages, uses, edit) -> str:
    heads = [
        f"{it}__attribute__((noinline)) int f{n}(int x, int y)" for n, it in enumerate(linkages)
    ]
    lines = [PROLOGUE, *(head + ";" for head in heads)]
    lines += [f"{'static ' * (n % 3 == 0)}int g{n}{' = 7' * (n % 2)};" for n in range(GLOBALS)]
    lines.append("int (*hooks[4])(int, int) = {f0, f1, f4, f8};")
    for head, body in zip(heads, bodies, strict=True):
        statements = [statement[statement is edit] for statement in body]
        lines.append(f"{head} {{\n  " + "\n  ".join([*statements, "return x + y;"]) + "\n}")
    total = " + ".join(f"g{n}++" for n in range(GLOBALS))
    lines.append("int main(int argc, char **argv) {\n  int s = 0;\n  " + "\n  ".join(uses))
    return "\n".join([*lines, f"  if (argc > 9) abort();\n  return s + {total};\n}}\n"])


def _commands(build: Build) -> tuple[list[str], list[str]]:
    """The one that compiles, and the one that assembles and links."""
    if build.machine == "rv32":
        gcc = ["riscv64-unknown-elf-gcc", *RV32, *FIRMWARE]
        clang = ["clang", "--target=riscv32-unknown-elf", *RV32, "-ftls-model=local-exec"]
    elif build.machine == "cortex-m":
        gcc = ["arm-none-eabi-gcc", "-mthumb", *FIRMWARE]
        clang = ["clang", "--target=arm-none-eabi", "-mfloat-abi=soft", "-ftls-model=local-exec"]
        clang.append("-fshort-enums")
    elif build.machine in LINUX_ARM:
        name, target, mode = LINUX_ARM[build.machine]
        model = ["-fPIE", "-pie"] if build.pie else ["-fno-pic", "-no-pie"]
        gcc, clang = [name, *mode, *model], ["clang", f"--target={target}", *mode, model[0]]
    else:
        gcc = ["gcc" if build.machine == "x86-64" else "i686-linux-gnu-gcc"]
        gcc += ["-fPIE", "-pie"] if build.pie else ["-fno-pic", "-no-pie"]
        clang = ["clang", "-m64" if build.machine == "x86-64" else "-m32", gcc[1]]
    compiler = gcc if build.compiler == "gcc" else [*clang, "-fno-addrsig", "-Qunused-arguments"]
    return [*compiler, *build.options], [*gcc, *build.options]


def build_program(source: str, build: Build, path: Path) -> None:
    """Leaves `path`, and beside it `.stripped`, `.o` and `.s`."""
    compiler, linker = _commands(build)
    assembly, unlinked = path.with_suffix(".s"), path.with_suffix(".o")
    command = [*compiler, build.level, "-w", "-S", "-xc", "-", "-o", assembly]
    subprocess.run(command, input=source, text=True, check=True)
    # GNU as refuses some of what Clang writes for ARM.
    assembler = compiler if build.machine in ARM_MACHINES else linker
    subprocess.run([*assembler, "-Wa,--no-warn", "-c", assembly, "-o", unlinked], check=True)
    subprocess.run([*linker, "-Wl,-z,noexecstack", unlinked, "-o", path], check=True)
    subprocess.run(["strip", path, "-o", path.with_suffix(".stripped")], check=True)


_LOCAL = re.compile(r"\.L[\w.$]+")
_DATA = (".string", ".ascii", ".asciz", ".long", ".word", ".quad", ".byte", ".zero", ".half")
_DATA += (".short", ".2byte", ".hword", ".xword", ".space")
_COMMENT = re.compile(r'\s+#[^"]*$')
_ARM_COMMENT = re.compile(r'(^|\s+)(@|//)[^"]*$')


def whole_name(symbol: str) -> str:
    """A cold part or an alias belongs to its function. A clone is a function of its own."""
    return re.sub(r"\.(cold|localalias).*", "", symbol)


def assembly_functions(path: Path, machine: str) -> dict[str, list[str]]:
    """Each function's instructions, with its cold part, tables and literals."""
    comment = _ARM_COMMENT if machine in ARM_MACHINES else _COMMENT
    lines = [comment.sub("", line).strip() for line in path.read_text().splitlines()]
    lines = [line for line in lines if line and not line.startswith((".p2align", ".align"))]
    functions: dict[str, list[str]] = {}
    literals: dict[str, list[str]] = {}
    code, data = [], []
    for previous, line, following in zip(["", *lines], lines, lines[1:], strict=False):
        if line.endswith(":") and following.startswith(_DATA):
            data = literals[line[:-1]] = []
            if _LOCAL.fullmatch(previous[:-1]) and previous.endswith(":"):
                literals[previous[:-1]] = data
        elif line.startswith(_DATA):
            data.append(line)
            if line.endswith("/2"):  # No instruction names the table of a `tbb` or a `tbh`.
                code.append(line)
        elif named := re.fullmatch(r"([a-z_][\w.]*):", line):
            code = functions.setdefault(whole_name(named[1]), [])
        elif line and (line.endswith(":") or line[0] not in ".#"):
            code.append(line)
    return {name: _numbered(code, literals) for name, code in functions.items()}


def _numbered(code: list[str], literals: dict[str, list[str]]) -> list[str]:
    def literal(label: re.Match[str], within: tuple[str, ...] = ()) -> str:
        """ARM's literal pools name other literals, and its tables name themselves."""
        name = label[0]
        if "ANCHOR" in name or "MergedGlobals" in name:
            return re.sub(
                r"(?<=Globals\.)\d+", "", name[2:]
            )  # Clang numbers them with its strings.
        if name not in literals or name in within:
            return "here" if name in within else name
        return _LOCAL.sub(lambda it: literal(it, (*within, name)), " ".join(literals[name]))

    code = [line if line.endswith(":") else _LOCAL.sub(literal, line) for line in code]
    used = [label for line in code if not line.endswith(":") for label in _LOCAL.findall(line)]
    numbers = {label: f"L{n}" for n, label in enumerate(dict.fromkeys(used))}
    kept = [line for line in code if not line.endswith(":") or line[:-1] in numbers]
    return [_LOCAL.sub(lambda label: numbers[label[0]], line) for line in kept]
