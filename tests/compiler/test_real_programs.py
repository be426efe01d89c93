"""Other people's C, from Debian's packages."""

import gzip
import zlib
from pathlib import Path

from tests.compiler.support import X86_64, build, on_x86_linux, run
from tests.support import require

DUKTAPE = Path("/usr/share/duktape")
ZLIB_EXAMPLES = Path("/usr/share/doc/zlib1g-dev/examples")
ZLIB = "/usr/lib/x86_64-linux-gnu/libz.a"
TEXT = b"".join(b"%d bottles\n" % number for number in range(5000))
EVALUATOR = """
#include <stdio.h>
#include "duktape.h"
int main(int count, char **scripts) {
    duk_context *context = duk_create_heap_default();
    for (int i = 1; i < count; i++) {
        duk_peval_string(context, scripts[i]);
        puts(duk_safe_to_string(context, -1));
    }
    duk_destroy_heap(context);
}
"""
SCRIPTS = {
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(20)": "6765",
    "0.1 + 0.2": "0.30000000000000004",
    "(-1 >>> 1) + ' ' + Math.pow(2, 53)": "2147483647 9007199254740992",
    "JSON.stringify({a: [3, 1, 2].sort(), b: null})": '{"a":[1,2,3],"b":null}',
    "'2024-02-29'.replace(/(\\d+)-(\\d+)-(\\d+)/, '$3.$2.$1')": "29.02.2024",
    "new Date(1e12).toISOString()": "2001-09-09T01:46:40.000Z",
    "try { null.x; } catch (error) { error.name; }": "TypeError",
}

pytestmark = on_x86_linux


def test_duktape_runs_javascript(tmp_path):
    require(DUKTAPE / "duktape.c")
    source, program = tmp_path / "evaluate.c", tmp_path / "evaluate"
    source.write_text(EVALUATOR)
    build(X86_64, "-I", DUKTAPE, source, DUKTAPE / "duktape.c", "-lm", "-o", program)
    result = run(X86_64, program, *SCRIPTS)
    assert (result.status, result.stdout.decode().splitlines()) == (0, [*SCRIPTS.values()])


def zlib_example(name, folder, *flags):
    source = ZLIB_EXAMPLES / f"{name}.c"
    require(source, ZLIB)
    build(X86_64, *flags, source, ZLIB, "-o", folder / name)
    return folder / name


def test_zlibs_self_test_on_the_bundled_runtime(tmp_path):
    program = zlib_example("example", tmp_path, "--libc=bundled", "-idirafter", "/usr/include")
    result = run(X86_64, program)
    assert result.status == 0
    assert b"gzgets() after gzseek:  hello!" in result.stdout


def test_zpipe_compresses(tmp_path):
    program = zlib_example("zpipe", tmp_path)
    assert zlib.decompress(run(X86_64, program, stdin=TEXT).stdout) == TEXT


def test_gun_decompresses(tmp_path):
    program = zlib_example("gun", tmp_path)
    assert run(X86_64, program, stdin=gzip.compress(TEXT)) == (0, TEXT, "")
