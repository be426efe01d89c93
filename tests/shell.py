"""A shell like a user's: at the top of a clone, with this package's commands on the PATH."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support import PACKAGE_HOME, ROOT

SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]


class Shell:
    """It works on copies in `home`, and the commands are those of the source under test."""

    def __init__(self, home):
        if (sys.platform, platform.machine()) != ("linux", "x86_64"):
            pytest.skip("the examples run programs for x86-64 Linux")
        self.folder = home
        for name in "examples", "fixtures":
            shutil.copytree(ROOT / name, home / name)
        commands = home / ".venv/bin"
        commands.mkdir(parents=True)
        modules = {name: f"-m {entry.partition(':')[0]}" for name, entry in SCRIPTS.items()}
        python = f"PYTHONPATH={shlex.quote(str(PACKAGE_HOME))} exec {shlex.quote(sys.executable)}"
        for name, words in (modules | {"python": ""}).items():
            (commands / name).write_text(f'#!/bin/sh\n{python} {words} "$@"\n')
            (commands / name).chmod(0o755)
        path = f"{commands}:{os.environ['PATH']}"
        self._environment = os.environ | {"PATH": path, "HOME": str(home), "LC_ALL": "C.UTF-8"}

    def run(self, command):
        """The exit status, and both streams as a terminal would show them. `cd` lasts."""
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return 0, ""
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
        return done.returncode, done.stdout

    def check(self, command):
        status, output = self.run(command)
        assert status == 0, f"{command}\n{output}"
        return output
