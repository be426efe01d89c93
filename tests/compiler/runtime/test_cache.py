"""Building the runtime on first need."""

import errno
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from binutils.diagnostics import UsageError
from compiler.runtime import builder, cache
from compiler.target import X86_64, Target
from tests.compiler.runtime.support import ROOT

TARGET = Target(X86_64)


@pytest.fixture
def builds(monkeypatch):
    """The folders that are asked for. Nothing is compiled."""
    folders = []

    def note(target, part, folder):
        folders.append(Path(folder))
        os.makedirs(folder)

    monkeypatch.setattr(builder, "build", note)
    monkeypatch.setattr(cache, "_folders", {})
    return folders


def test_processes_share_one_build_and_need_no_other_tool(tmp_path):
    remains = tmp_path / cache.fingerprint() / "x86_64-helpers.unfinished"
    remains.mkdir(parents=True)
    (remains / "libgcc.a").write_text("from a build that was killed")
    words = [sys.executable, "-m", "binutils.cli.cc", "-print-libgcc-file-name"]
    environment = os.environ | {"PYCC_CACHE": str(tmp_path), "PATH": "", "PYTHONPATH": str(ROOT)}
    started = [subprocess.Popen(words, env=environment, stdout=subprocess.PIPE) for _ in range(3)]
    (answer,) = {process.communicate()[0] for process in started}
    assert [process.returncode for process in started] == [0, 0, 0]
    assert Path(os.fsdecode(answer.strip())).read_bytes().startswith(b"!<arch>")
    assert not remains.exists()


def test_a_part_is_built_once_for_each_target_and_version(builds, tmp_path, monkeypatch):
    monkeypatch.setenv("PYCC_CACHE", str(tmp_path))
    for target in (TARGET, Target("rv32", "rv32g", "ilp32"), Target("rv32", "rv32g", "ilp32d")) * 2:
        cache.built(target, "libc")
        cache._folders.clear()
    assert len(builds) == 3
    monkeypatch.setattr(cache, "_fingerprints", ["another"])
    assert Path(cache.built(TARGET, "libc")) == builds[3]


def test_the_fingerprint_follows_the_sources(tmp_path, monkeypatch):
    (tmp_path / "compiler/runtime").mkdir(parents=True)
    monkeypatch.setattr(cache, "SOURCES", str(tmp_path / "compiler/runtime"))
    monkeypatch.setattr(cache, "_PACKAGES", ["compiler"])

    def after_writing(name, text, time=0):
        (tmp_path / "compiler" / name).write_text(text)
        os.utime(tmp_path / "compiler" / name, (time, time))
        monkeypatch.setattr(cache, "_fingerprints", [])
        return cache.fingerprint()

    changes = [("a.py", "1"), ("runtime/a.c", "1"), ("runtime/a.c", "2"), ("runtime/a.inc", "")]
    seen = [after_writing(name, text) for name, text in changes]
    assert len(set(seen)) == 4
    assert after_writing("a.py", "1", 1000) == after_writing("a.so", "compiled") == seen[-1]


def test_a_cache_that_cannot_be_written_gives_way_to_a_private_one(builds, tmp_path, monkeypatch):
    (tmp_path / "home").write_text("a file, below which no folder can be made")
    monkeypatch.setenv("PYCC_CACHE", str(tmp_path / "home/cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    private = Path(cache.built(TARGET, "libc")).parent.parent
    assert private.parent == tmp_path
    if hasattr(os, "getuid"):
        private.chmod(0o777)
        with pytest.raises(UsageError, match="is not private"):
            cache.built(TARGET, "helpers")


def test_every_source_is_package_data():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = settings["tool"]["setuptools"]["package-data"]["compiler.runtime"]
    shipped = {path for pattern in patterns for path in Path(cache.SOURCES).glob(pattern)}
    files = {path for path in Path(cache.SOURCES).rglob("*") if path.is_file()}
    assert {path.suffix for path in files - shipped} <= {".py", ".pyc"}


def test_only_other_releases_idle_helpers_are_removed(tmp_path):
    own, old, dynamic, recent = (f"1.{number}-0123456789abcdef" for number in range(4))
    kept = [f"{own}/i386-helpers", f"{dynamic}/i386-libc", f"{recent}/i386-helpers", "a/b-helpers"]
    for name in [*kept, f"{old}/i386-helpers", f"{dynamic}/i386-helpers"]:
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "libgcc.a").touch()
        if not name.startswith(recent):
            os.utime(tmp_path / name / "libgcc.a", (0, 0))
    builder.remove_stale_helpers(tmp_path / own)
    assert sorted(tmp_path.glob("*/*")) == [tmp_path / name for name in kept]
    assert not (tmp_path / old).exists()


def test_a_full_disk_names_the_cache(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(builder, "build", fail)
    monkeypatch.setenv("PYCC_CACHE", str(tmp_path))
    with pytest.raises(OSError, match="No space left") as failure:
        cache.built(TARGET, "libc")
    assert Path(failure.value.filename).is_relative_to(tmp_path)
