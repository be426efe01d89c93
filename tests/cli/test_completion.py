"""What a shell is offered, and that bash really completes."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from binutils.cli.completion import offers
from binutils.cli.options import SHELLS
from tests.cli.test_habits import SCRIPTS, TOOLS
from tests.cli.test_hosts import environment
from tests.support import command_of, ours, posix_only, require


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a file.o").touch()
    (tmp_path / "archives").mkdir()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("nm --size", ["--size-sort"]),
        ("nm --format=", ["--format=" + f for f in ("bsd", "posix", "sysv", "just-symbols")]),
        ("nm -f s", ["sysv"]),
        ("nm -C a", ["a file.o", "archives/"]),
        ("nm @a", ["@a file.o", "@archives/"]),
        ("readelf --debug-dump=info,ab", ["--debug-dump=info,abbrev"]),
        ("objcopy -O ih", ["ihex"]),
        ("objcopy --add-section .x=ar", [".x=archives/"]),
        ("ld -gc-s", ["-gc-sections"]),
        ("ld -hash-style=b", ["-hash-style=both"]),
        ("ld -z norel", ["norelro"]),
        ("ld -La", ["-Larchives/"]),
        ("as -mabi=lp64d", ["-mabi=lp64d"]),
        ("cc -std=gnu1", ["-std=gnu11", "-std=gnu17"]),
        ("cc -fno-comm", ["-fno-common"]),
        ("cc -Wshad", ["-Wshadow"]),
        ("cc -I a", ["archives/"]),
        ("cc -O a", ["a file.o", "archives/"]),
        ("cc --libc=b", ["--libc=bundled"]),
    ],
)
def test_offers(line, expected):
    tool, *before, word = line.split()
    assert list(offers(command_of(tool).options, before, word, tool == "ld")) == expected


@pytest.mark.parametrize("tool", TOOLS)
def test_no_choice_is_refused(tool):
    command = command_of(tool)
    for option in command.options:
        choices = option.choices.split() if isinstance(option.choices, str) else option.choices()
        for choice in [each for each in choices if not each.endswith("=")][:40]:
            word = option.before_value(option.spellings[-1]) + choice
            target = ["-march=rv32g"] * word.startswith("-mabi=ilp") + ["-o", "out"] * (
                tool == "as"
            )
            message = ours(
                tool, *target, *["-c"] * (tool == "cc"), word, "a file.o"
            ).stderr.partition(": ")[2]
            assert not re.search(rf"\b{re.escape(choice)}\b.*--help", message), word


@pytest.mark.parametrize("shell", SHELLS)
def test_one_script_serves_every_command(shell):
    script = ours("nm", f"--completion={shell}").stdout.decode()
    assert [name for name in SCRIPTS if name not in script] == []


def test_an_unknown_shell_is_named():
    assert "not 'sh'" in ours("cc", "--completion", "sh").stderr


@posix_only
def test_bash_completes_at_the_tab_key(tmp_path):
    require("bash")
    for name in "pycc", "pyld":
        code = f"from {SCRIPTS[name].partition(':')[0]} import main; main()"
        # Asked by the shell it answers, and run by the user it notes its words.
        (tmp_path / name).write_text(
            f'#!/bin/sh\n[ "$_ARGCOMPLETE" ] && exec {shlex.join([sys.executable, "-c", code])}\n'
            "printf '%s\\n' \"$@\" >>typed\n"
        )
        (tmp_path / name).chmod(0o755)
    (tmp_path / "rc").write_bytes(ours("cc", "--completion=bash").stdout)
    keys = "pycc -std=gnu9\t-Iar\t a\\ \t\npyld -gc-s\t--hash-style=s\t-z norel\t\nexit\n"
    subprocess.run(
        ["bash", "--rcfile", "rc", "-i"],
        input=keys.encode(),
        env=environment(PATH=f"{tmp_path}:{os.environ['PATH']}", HOME=str(tmp_path), TERM="dumb"),
        capture_output=True,
        start_new_session=True,
        timeout=120,
    )
    assert (tmp_path / "typed").read_text().splitlines() == [
        *("-std=gnu99", "-Iarchives/", "a file.o"),
        *("-gc-sections", "--hash-style=sysv", "-z", "norelro"),
    ]
