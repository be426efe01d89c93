"""Holding the preprocessor's tokens against GCC's or Clang's, on the same macros and headers.

python -m tests.compiler.preprocess.compare gcc|clang [FLAG]... FILE...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.compiler.support import pycc

_TOKEN = re.compile(
    r"""(?:u8|[LuU])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    |\.?\d(?:[eEpP][-+]|[\w.])*|[\w$]+
    |%:%:|\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||\#\#|<[:%]|[:%]>|%:|[-+*/%&|^<>=!]=|\S""",
    re.VERBOSE,
)
# Each compiler answers these for itself.
_QUERIES = "attribute builtin c_attribute cpp_attribute feature extension warning"


def tokens(text):
    # pycc leaves these declarations of glibc's out.
    return _TOKEN.findall(re.sub(r"typedef [a-z ]+ _Float\d+x?;", "", text))


def difference(compiler, path, *flags):
    """The tokens around the first that differs; None if the other compiler refuses the file."""
    listing = pycc("-v", "-E", "-xc", "/dev/null").stderr
    folders = [f"-isystem{each}" for each in re.findall(r"^ (/.*)", listing, re.MULTILINE)]
    with tempfile.TemporaryDirectory() as folder:
        prelude = Path(folder) / "prelude.h"
        lines = [f"#undef __has_{name}" for name in _QUERIES.split()]
        lines += ["#undef __is_identifier", pycc("-E", "-dM", "-xc", "/dev/null").stdout.decode()]
        prelude.write_text("\n".join(lines))
        words = ["-w", "-E", "-P", "-undef", "-nostdinc", *folders, "-include", prelude, *flags]
        theirs = subprocess.run([compiler, *words, "-xc", path], capture_output=True)
        if theirs.returncode:
            return None
        ours = pycc(*words, "-xc", path)
    expected, actual = (tokens(each.stdout.decode(errors="replace")) for each in (theirs, ours))
    if expected == actual and ours.status == 0:
        return ""
    at = next((i for i, (a, b) in enumerate(zip(expected, actual, strict=False)) if a != b), 0)
    near = [" ".join(each[max(0, at - 8) : at + 8]) for each in (expected, actual)]
    return f"{compiler}: {near[0]}\npycc: {near[1]}\n{ours.stderr}"


def main(compiler, *words):
    flags = [word for word in words if word.startswith("-")]
    results = {path: difference(compiler, path, *flags) for path in words if path not in flags}
    for path, result in results.items():
        if result:
            print(f"{path}\n{result}")
    compared = [result for result in results.values() if result is not None]
    print(f"{compared.count('')} of {len(compared)} files have the same tokens")
    return any(compared)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
