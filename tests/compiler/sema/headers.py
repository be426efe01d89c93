"""Every installed header that GCC takes on its own must pass, with the same layouts.

    python -m tests.compiler.sema.headers [x86-64|i386] [PATTERN]

The size and alignment of each typedef and tag, the offset of each member and the value of each
enumerator become static assertions for GCC to check.
"""

import re
import sys
from pathlib import Path

from compiler import runtime
from compiler.diagnostics import CompileError, Reporter
from compiler.options import CompileOptions
from compiler.parse.unit import parse_unit
from compiler.pipeline import make_preprocessor
from compiler.sema import tree, types
from compiler.sema.unit import analyse_items
from tests.compiler.sema.support import TARGETS, run_gcc
from tests.compiler.support import I386, X86_64

ROOTS = {
    X86_64: ["/usr/include/x86_64-linux-gnu", "/usr/include"],
    I386: ["/usr/i686-linux-gnu/include"],
}


def names(pattern=""):
    """The cross compiler's folder holds the headers of glibc and Linux, and no others."""
    root = Path(ROOTS[I386][0])
    found = (str(path.relative_to(root)) for path in root.rglob("*.h"))
    private = r"bits/|c\+\+/|gnu/|asm-generic/|finclude/"
    return sorted(
        name for name in found if re.search(pattern, name) and not re.match(private, name)
    )


def _facts(context):
    named = {f"{type.tag.keyword} {name}": type for name, type in context.tags.items()}
    for name, entity in context.names.items():
        if entity.kind == tree.ENUMERATOR:
            yield f"{name} == (__typeof__({name})){entity.number}ull"
        elif entity.kind == tree.TYPEDEF and not name.startswith("_Float"):
            named[name] = entity.type
    for name, type in named.items():
        if type.size >= 0 and not type.unsupported:
            yield f"sizeof({name}) == {type.size} && _Alignof({name}) == {type.alignment}"
            for member, path in type.tag.paths.items() if type.kind == types.RECORD else ():
                if path[-1].bit_width < 0:
                    offset = sum(each.offset for each in path)
                    yield f"__builtin_offsetof({name}, {member}) == {offset}"


def compare(machine, headers, optimisation="0"):
    """What is wrong, or "". It is None if GCC too refuses these headers."""
    text = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}>\n" for name in headers)
    options = CompileOptions(TARGETS[machine])
    options.system_folders = [str(Path(runtime.__file__).parent / "include"), *ROOTS[machine]]
    options.warnings, options.optimisation = ["all"], optimisation
    reporter = Reporter(options)
    try:
        tokens = make_preprocessor(options, reporter).run(text, "t.c")
        context = analyse_items(parse_unit(tokens, options, reporter), options, reporter)
        reporter.stop_on_errors()
    except CompileError as error:
        is_valid = run_gcc(machine, "-fsyntax-only", "-xc", "-", text=text).returncode == 0
        return str(error.errors[0]) if is_valid else None
    facts = list(_facts(context))
    words = sorted(set(re.findall(r"\b[A-Za-z_]\w*", " ".join(facts))))
    text += "".join(f"#undef {word}\n" for word in words)
    text += "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    done = run_gcc(machine, "-w", "-fsyntax-only", "-xc", "-", text=text)
    return "\n".join(re.findall(r'<stdin>.* static assertion failed: "(.*)"', done.stderr))


def main(machine_name="x86-64", pattern=""):
    sys.setrecursionlimit(10_000)
    machine = {each.name: each for each in ROOTS}[machine_name]
    results = {name: compare(machine, [name]) for name in names(pattern)}
    faults = {name: fault for name, fault in results.items() if fault}
    for name, fault in faults.items():
        print(f"{name}: {fault}")
    print(f"{list(results.values()).count('')} headers pass, {len(faults)} fail")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
