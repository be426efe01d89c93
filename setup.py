"""Compile the hot modules with mypyc. Without a C compiler the same source runs uncompiled."""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MARKER = "# Compiled by mypyc."
BUILD_COMMANDS = {"bdist_wheel", "build", "build_ext"}
# The folders of each package that are libraries of their own; the rest make one more. Packages
# are translated, and libraries built, side by side. A command loads only those that it needs.
PACKAGES = {"binutils": ["asm", "link"], "compiler": ["backend", "optimise"]}
LEVEL = "1"  # To install within two minutes.
# mypyc makes any warning an error. Python's -Wall also has GCC check indentation, even under -w,
# in a time that grows with the square of the file: nearly half of the whole build.
NO_WARNINGS = ["-w", "-Wno-all"]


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


def can_compile():
    """Asked first, since translating the modules to C takes long."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        command = BuildAllOrNone(Distribution({"ext_modules": [Extension("probe", [str(source)])]}))
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        command.run()
        return all(map(os.path.exists, command.get_outputs()))


def translate(pool, package):
    from mypyc.build import mypycify

    libraries = {}
    for path in sorted(Path(package).rglob("*.py")):
        if MARKER in path.read_text("utf-8").splitlines():
            name = path.parts[1] if path.parts[1] in PACKAGES[package] else "hot"
            libraries.setdefault(f"{package}._{name}", []).append(path.as_posix())
    folder = f"build/mypyc-{package}"
    # The build sees none of the run-time dependencies; CI checks the types against them.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    return pool.submit(
        mypycify,
        [
            *flags,
            f"--cache-dir={folder}/cache",
            *(p for paths in libraries.values() for p in paths),
        ],
        separate=[(paths, name) for name, paths in libraries.items()],
        target_dir=folder,
        opt_level=LEVEL,
        debug_level="0",
    )


def remove_earlier_build():
    """Its modules would ship beside the new ones, and mypyc's cache does not survive all edits."""
    for pattern in "lib", "lib.*", "temp.*", "mypyc-*":
        for folder in Path("build").glob(pattern):
            shutil.rmtree(folder)


def compiled_modules():
    # An editable install stays uncompiled, or edits would hide behind stale binaries.
    if BUILD_COMMANDS.isdisjoint(sys.argv):
        return []
    remove_earlier_build()
    if os.environ.get("PYBINUTILS_PURE") or not can_compile():
        return []
    with ProcessPoolExecutor(len(PACKAGES)) as pool:
        jobs = [translate(pool, package) for package in PACKAGES]
    extensions = [extension for job in jobs for extension in job.result()]
    for extension in extensions:
        if "-Werror" in extension.extra_compile_args:
            extension.extra_compile_args = [*extension.extra_compile_args, *NO_WARNINGS]
    # The big ones first, so that no core is left idle at the end.
    return sorted(extensions, key=lambda extension: -os.path.getsize(extension.sources[0]))


if __name__ == "__main__":
    setup(ext_modules=compiled_modules(), cmdclass={"build_ext": BuildAllOrNone})
