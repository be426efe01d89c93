"""Compile the hot modules with mypyc. Without a C compiler the same source runs uncompiled."""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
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
# To install within two minutes. Level 2 takes nearly twice as long as 1, and g two fifths less.
LEVELS = {"binutils": "1", "compiler": "g"}
# GCC's passes that take long over mypyc's C, and save under 3% of the instructions that it runs.
IDLE_PASSES = """tree-pta tree-dominator-opts tree-bit-ccp tree-dse tree-sink tree-loop-optimize dse
    ipa-modref forward-propagate if-conversion if-conversion2 cprop-registers"""
UNCOMPILED = "pybinutils will run uncompiled, which is slower"


class BuildAllOrNone(build_ext):
    """The compiled modules call each other directly, so half a build would not import."""

    def run(self):
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"{UNCOMPILED}: {error}", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)


def can_compile(flags):
    with TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        probe = Extension("probe", [str(source)], extra_compile_args=flags)
        command = build_ext(Distribution({"ext_modules": [probe]}))
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        with suppress(BaseError, CCompilerError):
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
        opt_level=LEVELS[package],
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
    if os.environ.get("PYBINUTILS_PURE"):
        return []
    # Asked first, since translating the modules to C takes long.
    if not can_compile([]):
        print(f"{UNCOMPILED}: no C compiler works", file=sys.stderr)
        return []
    skips = [f"-fno-{name}" for name in IDLE_PASSES.split()]
    # Looking for what to warn of is slow, and mypyc makes any new warning an error.
    flags = ["-w", *skips] if can_compile(skips) else ["-w"]
    with ProcessPoolExecutor(len(PACKAGES)) as pool:
        jobs = [translate(pool, package) for package in PACKAGES]
    extensions = [extension for job in jobs for extension in job.result()]
    for extension in extensions:
        extension.extra_compile_args = [*extension.extra_compile_args, *flags]
    # The big ones first, so that no core is left idle at the end.
    return sorted(extensions, key=lambda extension: -os.path.getsize(extension.sources[0]))


if __name__ == "__main__":
    setup(ext_modules=compiled_modules(), cmdclass={"build_ext": BuildAllOrNone})
