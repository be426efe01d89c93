"""A folder of compiler output: NAME.s, the assembler's NAME.options, and GNU's NAME.o."""

import shlex
import subprocess
from pathlib import Path

from tests.asm.compare import Outcome, run_gnu


class CompileError(Exception):
    """The compiler is missing, or refused the source."""


def _run(command, folder):
    try:
        done = subprocess.run(command, capture_output=True, cwd=folder, text=True)
    except OSError as error:
        raise CompileError(str(error)) from None
    if done.returncode:
        raise CompileError(done.stderr.strip()[:300])
    return done


def _source_path(source, folder):
    if source.path is not None:
        return source.path
    path = folder / f"{source.name}.c"
    if not path.exists():
        path.write_text(_run(["csmith", "--seed", str(source.seed)], folder).stdout)
    return path


def _assembler_options(command, folder):
    """What the compiler's driver passes to its assembler."""
    lines = _run([*command, "-###", "-c", "-o", "x.o"], folder).stderr.splitlines()
    calls = [shlex.split(line) for line in lines if line.startswith(" ")]
    words = next(call for call in calls if call[0].endswith("as"))
    return words[1 : words.index("-o")]


class Entry:
    def __init__(self, folder, case):
        self.folder = Path(folder).resolve()
        self.case = case
        self.path = self.folder / f"{case.name}.s"
        self._options = self.path.with_suffix(".options")

    @property
    def is_ready(self):
        return self._options.exists()

    @property
    def options(self):
        return shlex.split(self._options.read_text())

    @property
    def expected(self):
        gnu = self.path.with_suffix(".o")
        return Outcome(gnu.read_bytes() if gnu.exists() else None, "")

    def build(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        command = [*self.case.command, str(_source_path(self.case.source, self.folder))]
        _run([*command, "-S", "-o", str(self.path)], self.path.parent)
        options = _assembler_options(command, self.path.parent)
        outcome = run_gnu(self.case.target, self.path, options)
        if outcome.data is not None:
            self.path.with_suffix(".o").write_bytes(outcome.data)
        self._options.write_text(shlex.join(options) + "\n")  # Last: it marks the entry as whole.
