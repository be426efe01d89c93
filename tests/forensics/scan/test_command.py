import csv
import hashlib
import io
import os
import re
import shutil
import signal
import struct
import subprocess
from contextlib import suppress

import pytest

from binutils.forensics.scan.formats import CSV_COLUMNS
from tests.forensics.scan.samples import SCAN, copies, patch, rows
from tests.support import FIXTURES, gnu, ours, posix_only, start


def test_a_json_line():
    (row,) = rows(SCAN / "full")
    data = (SCAN / "full").read_bytes()
    assert 2 < row.pop("entropy") < 3
    assert (
        bytes.fromhex(row.pop("build_id")) == patch().elf.section(".note.gnu.build-id").raw()[16:]
    )
    assert row == {
        "schema": 1,
        "path": str(SCAN / "full"),
        "size": len(data),
        "sha256": hashlib.sha256(data).hexdigest(),
        "findings": [],
        "machine": "x86-64",
        "bits": 64,
        "byte_order": "little",
        "type": "program",
        "interpreter": "/lib64/ld-linux-x86-64.so.2",
        "libraries": ["libguard.so"],
        "run_path": ["$ORIGIN", "/opt/lib"],
        "hardening": {
            "relro": "full",
            "nx": "yes",
            "pie": "yes",
            "canary": "yes",
            "fortify": "yes",
        },
        "core": None,
    }


def test_build_ids_and_libraries_are_readelfs():
    for row in rows(FIXTURES / "bin"):
        shown = gnu("readelf", "-nd", row["path"]).stdout.decode()
        assert row["libraries"] == re.findall(r"Shared library: \[(.*)\]", shown)
        assert [row["build_id"]] == (re.findall(r"Build ID: (\w+)", shown) or [None])


def test_the_table_and_the_exit_status(tmp_path):
    clean = ours("elfscan", SCAN / "full")
    head, row = clean.stdout.decode().splitlines()
    assert (clean.status, clean.stderr) == (0, "")
    assert row[head.index("LIBRARIES") :].startswith("libguard.so")
    odd = patch().put(1 << 20, b"more").save(tmp_path)
    found = ours("elfscan", "--findings-only", SCAN, odd)
    assert found.status == 1
    assert found.stdout.decode().splitlines()[3].startswith(f"{odd}: appended-data: 4 bytes")


def test_one_bad_path_does_not_stop_the_others(tmp_path):
    odd = patch().cut(30).save(tmp_path)
    result = ours("elfscan", "--json", tmp_path / "missing", FIXTURES / "build", odd, SCAN / "bare")
    assert (result.status, len(result.stdout.splitlines())) == (2, 2)
    assert "missing: No such file" in result.stderr
    assert "build: is not an ELF file" in result.stderr


@pytest.mark.parametrize(
    "words", [[], ["--json", "--csv", "."], ["-j0", "."], ["-j", "x", "."], ["--map", "-f", "."]]
)
def test_wrong_usage(words):
    result = ours("elfscan", *words)
    assert (result.status, result.stdout) == (2, b"")
    assert "--help" in result.stderr


@posix_only
def test_links_and_special_files_in_a_tree_are_passed_over(tmp_path):
    copies(tmp_path, 1)
    (tmp_path / "link").symlink_to("0000")
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "text").write_text("text")
    os.mkfifo(tmp_path / "pipe")
    assert [row["path"] for row in rows(tmp_path)] == [str(tmp_path / "0000")]
    assert ours("elfscan", tmp_path).status == 0
    assert len(rows(tmp_path / "link")) == 1
    for words in [], ["--map"]:
        assert "pipe: is not an ordinary file" in ours("elfscan", *words, tmp_path / "pipe").stderr


def test_unreadable_files_and_directories_are_reported(tmp_path, monkeypatch):
    def refusing(function):
        def refuse(path, *rest):
            if os.path.basename(path) in ("0000", "locked"):
                raise PermissionError(13, "Permission denied")
            return function(path, *rest)

        return refuse

    copies(tmp_path, 2)
    (tmp_path / "locked").mkdir()
    # Permissions would not stop the superuser.
    monkeypatch.setattr(os, "open", refusing(os.open))
    monkeypatch.setattr(os, "listdir", refusing(os.listdir))
    result = ours("elfscan", "--json", tmp_path)
    assert (result.status, len(result.stdout.splitlines())) == (2, 1)
    assert re.findall(r"(\w+): Permission denied", result.stderr) == ["0000", "locked"]


@posix_only
@pytest.mark.parametrize("form", ["--wide", "--json", "--csv", "--map"])
def test_text_from_a_file_stays_text(form, tmp_path):
    patched = patch()
    patched.put(patched.data.index(b"libguard"), b"\x1b[2J\n\x9b\xe2\x80\xae")
    patched.put(patched.data.index(b".text"), b"\xc2\x9b\r\x07")
    path = patched.save(tmp_path).rename(tmp_path / "a\x1b]0;\nb")
    text = ours("elfscan", form, path).stdout.decode()
    assert text
    assert all(line.isprintable() for line in text.split("\n"))


@pytest.mark.parametrize("name", ['=1+1,"x"', "+1;=2+2 ", "-1+1    ", "@SUM(A1)", "  =1+1  "])
def test_csv_holds_no_formula(name, tmp_path):
    patched = patch()
    patched.put(patched.data.index(b"libguard"), name.encode())
    text = ours("elfscan", "--csv", patched.save(tmp_path)).stdout.decode()
    (row,) = csv.DictReader(io.StringIO(text))
    assert tuple(row) == CSV_COLUMNS
    assert row["libraries"] == f"'{name}.so"


def test_the_map(tmp_path):
    path = patch().put(1 << 20, b"more").save(tmp_path)
    lines = ours("elfscan", "--map", path).stdout.decode().splitlines()
    assert re.fullmatch(r" *0x0 +64 +0x0 +r-x +[\d.]+ +\|# +\| +ELF header", lines[2])
    assert lines[-2].endswith("!|  appended data  <- holds data")
    assert sum(part["size"] for part in rows("--map", path)[0]["ranges"]) == path.stat().st_size
    assert ours("elfscan", "--map", "--csv", path).stdout.count(b"\n") == len(lines) - 2


@pytest.fixture
def running(tmp_path):
    """A scan on workers that has written its first rows, and has a long file still to do."""
    copies(tmp_path, 600)
    os.truncate(shutil.copy(SCAN / "full", tmp_path / "long"), 1 << 36)
    with start("elfscan", "--json", "-j2", tmp_path, start_new_session=True) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


# The workers hold standard error open, so its end shows that they are gone.
@posix_only
def test_a_closed_pipe_ends_quietly(running):
    running.stdout.close()
    assert (running.communicate(timeout=10)[1], running.returncode) == (b"", 141)


@posix_only
def test_ctrl_c_ends_quietly(running):
    os.killpg(running.pid, signal.SIGINT)
    assert (running.communicate(timeout=10)[1], running.returncode) == (b"", -signal.SIGINT)


@posix_only
def test_workers_end_with_a_killed_parent(running):
    running.kill()
    assert running.communicate(timeout=10)[1] == b""


@posix_only
def test_a_terminal_gets_a_progress_bar_and_the_short_table():
    import fcntl
    import termios

    reader, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with start("elfscan", SCAN, stdout=terminal, stderr=subprocess.STDOUT) as process:
        process.wait(30)
        shown = os.read(reader, 1 << 16).decode()
    os.close(reader), os.close(terminal)
    assert "0/6" in shown
    assert "FINDINGS\r\n" in shown
