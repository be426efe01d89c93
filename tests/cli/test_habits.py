"""What every command does alike."""

import os
import re
import shutil
import signal
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.cli.options import Option, parse
from tests.support import (
    BIN,
    FIXTURES,
    ROOT,
    assert_same_as_gnu,
    command_of,
    ours,
    posix_only,
    start,
)

SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
TOOLS = [name.removeprefix("py") for name in SCRIPTS]


@posix_only
def test_a_closed_output_is_reported():
    process = start("nm", BIN / "x86_64.o", preexec_fn=lambda: os.close(1))
    assert process.communicate()[1] == b"pynm: cannot write the output: it is closed\n"
    assert process.returncode == 1


@posix_only
def test_messages_never_join_the_output():
    words = "nm", "--json", "missing", BIN / "x86_64.o"
    process = start(*words, preexec_fn=lambda: os.close(2))
    assert process.communicate()[0] == ours(*words).stdout
    assert process.returncode == 1


@pytest.fixture
def long_listing(tmp_path):
    (tmp_path / "code").write_bytes(b"\x55\x48\x89\xe5\xc3" * 400_000)
    return "objdump", "-D", "-b", "binary", "-m", "i386:x86-64", tmp_path / "code"


@pytest.mark.parametrize("tool", TOOLS)
def test_help_version_and_the_man_page_agree(tool):
    version = f"py{tool} (pybinutils) {binutils.__version__}\n"
    assert ours(tool, "--version").stdout.decode().startswith(version)
    page = (ROOT / "man" / f"py{tool}.1").read_text().replace("\\-", "-").replace("\\fB", " ")
    help_text = ours(tool, "--help").stdout.decode()
    for option in command_of(tool).options:
        for text in (page, help_text) if option.help else ():
            assert re.search(rf"-{option.name}\b", text), option.name
            assert [word for word in option.spellings if word not in text] == []


@pytest.mark.parametrize("tool", TOOLS)
def test_an_unknown_option_is_named(tool):
    result = ours(tool, "--frobnicate", BIN / "x86_64.o")
    assert result.status != 0
    assert "--frobnicate" in result.stderr


def test_bundles_abbreviations_and_options_after_files():
    expected = ours("readelf", "-h", "-S", "-W", BIN / "rv64.so")
    assert ours("readelf", BIN / "rv64.so", "-hSW") == expected
    assert ours("readelf", "--file-h", BIN / "rv64.so", "--sections", "--wide") == expected


@pytest.mark.parametrize("text", ["-n\n'{}'\n", '\ufeff-n\r\n"{}"', "@{inner}\t'{}'"])
def test_response_files_as_people_save_them(text, tmp_path):
    path = shutil.copy(BIN / "i386.o", tmp_path / "a file.o")
    (tmp_path / "inner").write_text("-n")
    content = text.format(path.as_posix(), inner=(tmp_path / "inner").as_posix())
    (tmp_path / "options").write_bytes(content.encode())
    assert ours("nm", f"@{tmp_path / 'options'}") == ours("nm", "-n", path)


def test_a_response_file_that_includes_itself_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loop").write_text("@loop")
    assert "include itself" in ours("nm", "@loop").stderr


@given(st.lists(st.sampled_from(["-a", "-ab", "-jX", "--opt", "--opt=V", "--sec=Y", "one", "two"])))
def test_options_and_files_keep_their_order(words):
    options = [Option("-a", "A"), Option("-b", "B"), Option("-j --section", "J", "NAME")]
    options.append(Option("--optional", "O", "VALUE", optional=True))
    meanings = {
        "-a": [("a", "")],
        "-ab": [("a", ""), ("b", "")],
        "-jX": [("section", "X")],
        "--sec=Y": [("section", "Y")],
        "--opt": [("optional", "")],
        "--opt=V": [("optional", "V")],
    }
    arguments = parse(options, words)
    assert arguments.given == [pair for word in words for pair in meanings.get(word, [])]
    assert arguments.files == [word for word in words if word not in meanings]


@pytest.mark.parametrize("words", [("nm",), ("objdump", "-t")])
def test_a_out_is_the_default(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BIN / "x86_64.elf", "a.out")
    assert ours(*words) == ours(*words, "a.out")


@pytest.mark.parametrize("words", [("nm",), ("objdump", "-h"), ("readelf", "-h")])
def test_one_bad_file_does_not_stop_the_others(words):
    files = BIN / "i386.o", BIN / "missing", FIXTURES / "src" / "program.c", BIN / "rv32.o"
    result = ours(*words, *files)
    assert result.status != 0
    assert b"rv32.o" in result.stdout
    assert "missing: No such file" in result.stderr
    assert "program.c: file format not recognized" in result.stderr
    assert_same_as_gnu(*words, *files)


@posix_only
def test_a_closed_pipe_ends_quietly(long_listing):
    with start(*long_listing) as process:
        process.stdout.read(200_000)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(30)) == (b"", 141)


@posix_only
def test_ctrl_c_ends_quietly_and_leaves_no_worker(long_listing):
    with start(*long_listing, start_new_session=True) as process:
        process.stdout.read(200_000)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"", -signal.SIGINT)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(long_listing):
    with open("/dev/full", "wb") as full, start(*long_listing, stdout=full) as process:
        message = b"pyobjdump: cannot write the output: No space left on device\n"
        assert (process.stderr.read(), process.wait(30)) == (message, 1)


@posix_only
@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_refused(no_color, colored):
    reader, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color}
    words = "objdump", "--disassemble=main", BIN / "rv64.elf"
    with start(*words, stdout=terminal, env=environment) as process:
        process.wait(30)
        shown = os.read(reader, 1 << 16).replace(b"\r\n", b"\n")
    os.close(reader), os.close(terminal)
    assert (b"\x1b[" in shown) == colored
    assert re.sub(rb"\x1b\[\d+m", b"", shown) == ours(*words).stdout
