"""The commands on other systems than Linux, with odd files, and where nothing can be written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import binutils
from binutils.cli.options import expand_response_files
from tests.support import BIN, ROOT, ours, posix_only, require_module

WITHOUT_POSIX = """
import multiprocessing, os, signal
import filelock, platformdirs, tempfile  # These know by the platform what it has.
multiprocessing.set_start_method("spawn", force=True)
for name in '''fork forkpty register_at_fork pread pwrite getuid geteuid getgid chown fchown fchmod
        killpg mkfifo O_NOFOLLOW O_CLOEXEC O_NOCTTY SIGPIPE SIGALRM setitimer'''.split():
    for module in os, signal:
        vars(module).pop(name, None)
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, [{}] * 2)"
SOURCES = {
    "one.h": b"#define ONE \\\n 1 /* NOTE */\n",
    "one.c": b'#include "one.h"\n// NOTE\nint one(void) { return ONE; }\n',
    "two.s": b'# NOTE\n.include "more.s"\n.text\n.globl _start\n_start: call one\n',
    "more.s": b".data\nspare: .long 2 # NOTE\n",
    "link.ld": b"/* NOTE */\nSECTIONS {\n .text 0x1000 : { *(.text*) }\n}\n",
    "names": b"# NOTE\nspare\n",
    "renames": b"one uno # NOTE\n",
    "words": b"rcs\nlib.a\none.o\n",
    "image.hex": b":0400000001020304F2\n:00000001FF\n",
}
STEPS = {
    "one.o": "cc -c one.c -o one.o",
    "two.o": "as two.s -o two.o",
    "lib.a": "ar @words",
    "linked": "ld -T link.ld two.o lib.a -o linked",
    "copied": "objcopy --strip-symbols names --redefine-syms renames linked copied",
    "stripped": "strip linked -o stripped",
    "image": "objcopy -I ihex -O binary image.hex image",
}


def environment(**changes):
    """In which a process finds the same copy of the package as this one."""
    return os.environ | {"PYTHONPATH": str(Path(binutils.__file__).parent.parent)} | changes


def run(prelude, tool, *words, **changes):
    module = "assembler" if tool == "as" else tool
    code = f"{prelude}\nfrom binutils.cli.{module} import main; main()"
    command = [sys.executable, "-B", "-c", code, *map(str, words)]
    return subprocess.run(command, capture_output=True, env=environment(**changes), timeout=600)


def build(change=lambda text: text):
    for name, text in SOURCES.items():
        Path(name).write_bytes(change(text))
    for step in STEPS.values():
        assert ours(*step.split()) == (0, b"", "")
    return {name: Path(name).read_bytes() for name in STEPS}


@pytest.fixture
def built(tmp_path, monkeypatch):
    (tmp_path / "a földer").mkdir()
    monkeypatch.chdir(tmp_path / "a földer")
    return build()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"NOTE", b"caf\xe9 \xff\x85"),
        lambda text: text.rstrip(),
    ],
    ids=["CRLF", "BOM", "Latin-1", "no final newline"],
)
def test_text_as_people_save_it(built, change):
    assert build(change) == built


@pytest.mark.parametrize("stem", ["a b", "ünï #$", *["caf\udce9"] * (sys.platform == "linux")])
def test_odd_names(built, stem):
    os.mkdir(stem)
    shutil.copy("one.h", stem)
    shutil.copy("one.c", f"{stem}.c")
    shutil.copy("two.s", f"{stem}.s")
    os.remove("one.h")
    for words in [
        ("cc", "-g", "-MD", "-save-temps=obj", "-I", stem, "-c", f"{stem}.c", "-o", f"{stem}/1.o"),
        ("cc", "-g", "-c", f"{stem}/{stem}.i", "-o", f"{stem}/3.o"),
        ("as", "-g", f"-al={stem}.lst", "--MD", f"{stem}.d", f"{stem}.s", "-o", f"{stem}.o"),
        ("ar", "rcsT", f"lib{stem}.a", f"{stem}/1.o"),
        ("ld", "-Map", f"{stem}.map", f"{stem}.o", "-L.", f"-l{stem}", "-o", f"{stem}.elf"),
        ("objcopy", "--only-keep-debug", f"{stem}.elf", f"{stem}.debug"),
        ("strip", "-g", f"{stem}.elf"),
        ("objcopy", f"--add-gnu-debuglink={stem}.debug", f"{stem}.elf"),
        ("objcopy", "-O", "srec", f"{stem}.elf", f"{stem}.srec"),
    ]:
        assert ours(*words) == (0, b"", ""), words
    assert b" T one\n" in ours("nm", f"{stem}.elf").stdout
    for name in f"{stem}/3.o", f"{stem}.debug":
        assert f"{stem}.c".encode(errors="surrogateescape") in Path(name).read_bytes()


@posix_only
@pytest.mark.parametrize("output", STEPS)
def test_a_full_disk_loses_nothing(built, output):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = run(FULL_DISK.format(2), *STEPS[output].split())
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.endswith(f"{output}: File too large\n".encode())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@posix_only
def test_the_runtime_needs_no_home_and_outlives_a_full_disk(built, tmp_path):
    home = str(tmp_path / "a földer" / "one.c" / "home")  # Not even root can make that.
    changes = {"HOME": home, "XDG_CACHE_HOME": "", "PYCC_CACHE": "", "TMPDIR": str(tmp_path)}
    question = "cc", "-print-libgcc-file-name"
    failed = run(FULL_DISK.format(1000), *question, **changes)
    assert failed.returncode == 1
    assert re.fullmatch(rb"pycc: .*: File too large\n", failed.stderr)
    path = Path(os.fsdecode(run(WITHOUT_POSIX, *question, **changes).stdout.strip()))
    assert path.is_relative_to(tmp_path)
    assert path.read_bytes().startswith(b"!<arch>\n")


def test_building_without_posix(built):
    for output, step in STEPS.items():
        os.remove(output)
        assert run(WITHOUT_POSIX, *step.split()).stderr == b""
        assert Path(output).read_bytes() == built[output]


@pytest.mark.parametrize(
    "words",
    [
        ("objdump", "-D", "-b", "binary", "-m", "i386", "code"),
        ("strings", "linked"),
        ("elfscan", "--jobs=2", "linked", "copied", "one.o"),
        ("bindiff", "linked", "copied"),
    ],
    ids=lambda words: words[0],
)
def test_inspecting_without_posix(built, words):
    Path("code").write_bytes(b"\xb8\1\2\3\4" * 60_000)
    done, expected = run(WITHOUT_POSIX, *words), ours(*words)
    assert (done.returncode, done.stdout) == (expected.status, expected.stdout)


def test_running_without_posix(built):
    require_module("unicorn")
    Path("exit.s").write_text(".globl _start\n_start: mov $60, %eax; mov $7, %edi; syscall")
    ours("as", "exit.s"), ours("ld", "a.out", "-o", "exit")
    assert run(WITHOUT_POSIX, "elfrun", "--timeout=60", "exit").returncode == 7


def test_spawned_workers_do_not_run_the_callers_script(tmp_path):
    (tmp_path / "script.py").write_text(
        f"{WITHOUT_POSIX}\nimport binutils, binutils.parallel\n"
        "print(binutils.parallel.map_in_order(abs, [-1, -2]))\n"
        f"scans = binutils.scan_paths([{str(BIN / 'i386.o')!r}] * 2, binutils.Executor(jobs=2))\n"
        "print([isinstance(each, binutils.ScanError) for each in scans])\n"
    )
    command = [sys.executable, tmp_path / "script.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment(), timeout=120)
    assert (done.stdout, done.stderr) == ("[1, 2]\n[False, False]\n", "")


def test_backslashes_in_a_response_file_on_windows(tmp_path, monkeypatch):
    (tmp_path / "words").write_text(r'C:\src\a.o "D:\my files\b.o" c\ d.o e\\f.o -DG=\"h\"')
    monkeypatch.setattr(os, "sep", "\\")
    expected = [r"C:\src\a.o", r"D:\my files\b.o", "c d.o", r"e\f.o", '-DG="h"']
    assert expand_response_files([f"@{tmp_path}/words"]) == expected


def test_every_file_can_exist_on_every_system():
    package = Path(binutils.__file__).parent
    folders = package, package.parent / "compiler", ROOT / "tests", ROOT / "fixtures", ROOT / "docs"
    paths = [path for folder in folders for path in folder.rglob("*")]
    assert len({str(path).lower() for path in paths}) == len(paths)
    reserved = r'(?i)^(aux|con|nul|prn|com\d|lpt\d)(\.|$)|[<>:"|?*\\]|[. ]$'
    assert [path for path in paths if re.search(reserved, path.name) or path.is_symlink()] == []
