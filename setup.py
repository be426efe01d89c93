"""Compile the hot modules with mypyc. Without a C compiler the same source runs uncompiled."""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MARKER = "# Compiled by mypyc."
BUILD_COMMANDS = {"bdist_wheel", "build", "build_ext"}
# Each of these packages is a library of its own, and the rest make one more. They are built side
# by side, and a command loads only those that it needs.
GROUPS = {
    "binutils/asm/": "binutils._asm",
    "binutils/link/": "binutils._link",
    "compiler/": "compiler._hot",
}


class BuildAllOrNone(build_ext):
    """The compiled modules call each other directly, so half a build would not import."""

    def run(self):
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"pybinutils will run uncompiled, which is slower: {error}", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)


def compiled_modules():
    # An editable install stays uncompiled, or edits would hide behind stale binaries.
    if os.environ.get("PYBINUTILS_PURE") or BUILD_COMMANDS.isdisjoint(sys.argv):
        return []
    from mypyc.build import mypycify

    sources = sorted([*Path("binutils").rglob("*.py"), *Path("compiler").rglob("*.py")])
    marked = [p.as_posix() for p in sources if MARKER in p.read_text("utf-8").splitlines()]
    # The build sees none of the run-time dependencies; CI checks the types against them.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    groups = {"binutils._hot": []}
    for path in marked:
        name = next((GROUPS[start] for start in GROUPS if path.startswith(start)), "binutils._hot")
        groups.setdefault(name, []).append(path)
    separate = [(paths, name) for name, paths in groups.items()]
    # Level 2 takes nearly twice as long to build.
    extensions = mypycify([*flags, *marked], opt_level="1", debug_level="0", separate=separate)
    # The big ones first, so that no core is left idle at the end.
    return sorted(extensions, key=lambda extension: not extension.name.endswith("__mypyc"))


setup(ext_modules=compiled_modules(), cmdclass={"build_ext": BuildAllOrNone})
