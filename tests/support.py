"""What the tests share: fixtures, oracles and a way to run the commands."""

import io
import os
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

import binutils

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
BIN = FIXTURES / "bin"
# The folder that holds the package under test, which may be an installed one.
PACKAGE_HOME = Path(binutils.__file__).parent.parent

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links or modes")


def require(*needs):
    """Skip without these programs or absolute paths. CI installs them all, so there it fails."""
    for need in map(str, needs):
        if not (Path(need).exists() if os.path.isabs(need) else shutil.which(need)):
            _lack(need)


def require_module(name):
    """Like `require`, for a Python package that not every host can install."""
    if find_spec(name) is None:
        _lack(f"the package {name}")


def _lack(need):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {need}")


class Result(NamedTuple):
    status: int
    stdout: bytes
    stderr: str


def command_of(tool):
    return import_module(f"binutils.cli.{'assembler' if tool == 'as' else tool}").COMMAND


def ours(tool, *words):
    """Run a command of this package, such as "readelf", in this process."""
    stdout, stderr = io.BytesIO(), io.StringIO()
    status = command_of(tool).execute([str(word) for word in words], stdout, stderr)
    return Result(status, stdout.getvalue(), stderr.getvalue())


def start(tool, *words, prelude="", **arguments):
    """As a process of its own, from the same copy of the package as this one."""
    command = [sys.executable, "-c", f"{prelude}from binutils.cli.{tool} import main; main()"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*command, *words], cwd=PACKAGE_HOME, **streams | arguments)


def gnu(tool, *words):
    require(tool)
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run([tool, *map(str, words)], capture_output=True, env=environment)
    return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def assert_same_as_gnu(tool, *words):
    expected, actual = gnu(tool, *words), ours(tool, *words)
    assert actual.stdout.split(b"\n") == expected.stdout.split(b"\n")
    assert actual.status == expected.status
