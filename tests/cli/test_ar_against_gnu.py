"""The same commands, given to pyar and to GNU ar, leave the same bytes and say the same."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import BIN, FIXTURES, gnu, ours, require

FILES = [
    "a.o",
    "sub/a.o",
    "fifteen_chars.o",
    "sixteen_chars.oo",
    "sub/a_much_longer_name.o",
    "text",
]
SOURCES = ["x86_64.o", "shapes.o", "x86_64-zlib.o", "x86_64.o", "x86_64.so", "../src/program.c"]


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    require("ar")
    monkeypatch.chdir(tmp_path)
    os.mkdir("sub")
    for name, source in zip(FILES, SOURCES, strict=True):
        shutil.copy(BIN / source, name)


def assert_same(path, *words, tool="ar"):
    archive = Path(path)
    before = archive.read_bytes() if archive.exists() else None
    outcomes = []
    for run in (ours, gnu):
        archive.unlink(missing_ok=True)
        if before is not None:
            archive.write_bytes(before)
        result = run(tool, *words)
        text = result.stdout if result.status == 0 else None
        outcomes.append((text, archive.exists() and archive.read_bytes()))
    assert outcomes[0] == outcomes[1], words


@pytest.mark.parametrize("seed", range(8))
def test_random_commands(seed):
    choose = random.Random(seed)
    assert_same("lib.a", "rc", "lib.a", *FILES[:3])
    for _ in range(25):
        key = choose.choice(["rv", "rvS", "qv", "qsv", "dv", "mv", "tvO", "pv", "s", "rs"])
        files = choose.sample(FILES, choose.randrange("s" in key, 4) * (key != "s"))
        others = {os.path.basename(name) for name in FILES} - {*map(os.path.basename, files)}
        anchor = []
        if key in ("rv", "qv", "mv") and choose.random() < 0.5:
            key, anchor = key + choose.choice("abi"), [choose.choice(sorted(others))]
        assert_same("lib.a", key, *anchor, "lib.a", *files)


@pytest.mark.parametrize("path", ["thin.a", "sub/thin.a"])
def test_thin_archives(path):
    gnu("ar", "rc", "plain.a", *FILES)
    gnu("ar", "rc", "other.a", *FILES[2:])
    gnu("ar", "rcT", "sub/inner.a", "sub/a.o", "fifteen_chars.o", "other.a")
    assert_same(path, "rcvT", path, *FILES, os.path.abspath("text"))
    # Without P, GNU would put sub/a.o in the place of a.o.
    assert_same(path, "rvTP", path, "sub/a.o", "plain.a")
    assert_same(path, "qvT", path, "sub/inner.a", "text", "text")
    assert_same(path, "tvO", path)
    assert_same(path, "dvTP", path, "sub/a.o")
    assert_same(path, path, tool="ranlib")


@pytest.mark.parametrize("name", sorted(path.name for path in BIN.glob("*.o")))
def test_the_index_for_every_machine(name):
    assert_same("lib.a", "rc", "lib.a", BIN / name)


@pytest.mark.parametrize(
    "compiler", ["gcc -flto", "gcc -flto -ffat-lto-objects", "clang -flto", "clang -flto=thin"]
)
def test_the_index_of_lto_objects(compiler):
    require(compiler.split()[0], "/usr/lib/bfd-plugins/LLVMgold-14.so")
    command = [*compiler.split(), "-fcommon", "-c", FIXTURES / "src" / "program.c", "-o", "lto.o"]
    subprocess.run(command, check=True)
    assert_same("lib.a", "rc", "lib.a", "lto.o")
    assert b"main\0" in Path("lib.a").read_bytes()[:1000]


def test_real_dates_and_whole_paths():
    assert_same("lib.a", "rcUSP", "lib.a", *FILES)
    assert_same("short.a", "rcf", "short.a", *FILES)


def test_thin_archives_as_the_linux_build_nests_them():
    assert_same("sub/empty.a", "cDPrST", "sub/empty.a")
    assert_same("sub/built-in.a", "cDPrST", "sub/built-in.a", "sub/a.o", "sub/empty.a")
    assert_same("all.a", "cDPrST", "all.a", "a.o", "sub/built-in.a", "fifteen_chars.o")
    assert_same("all.a", "mPiT", "a.o", "all.a", "fifteen_chars.o", "sub/a.o")
