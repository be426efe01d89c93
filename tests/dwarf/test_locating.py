"""From addresses to source: pyaddr2line, listings, symbols, diffs and link errors."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.dwarf.address_maps import Cover
from binutils.views.objdump import source_files
from tests.dwarf.record import FOLDER
from tests.support import FIXTURES, assert_same_as_gnu, ours, require

SOURCE = "./../src/debug.c"


def first_inlined(elf):
    """An address in the copy of `square`."""
    unit = binutils.find_debug_info(elf).units[0].full
    return next(unit.entries([0x1D])).ranges()[0][0]


@pytest.mark.parametrize("name", ["gcc4.o", "clang5.o", "rv64.o", "stripped", "shared", "split5"])
def test_the_api_gives_the_calls_that_code_is_inlined_into(name):
    elf = binutils.open_elf(FOLDER / name)
    inner, outer = binutils.Locator(elf).locate(first_inlined(elf))
    assert (inner.function, outer.function, outer.line) == ("square", "total", 30)
    assert outer.file.endswith("src/debug.c")
    assert elf.warnings == []


def test_json_has_what_gnu_misses_in_clangs_output():
    address = first_inlined(binutils.open_elf(FOLDER / "clang5.o"))
    answer = json.loads(ours("addr2line", "--json", "-e", FOLDER / "clang5.o", hex(address)).stdout)
    assert answer["address"] == address
    assert [place["function"] for place in answer["locations"]] == ["square", "total"]


@given(st.lists(st.tuples(*[st.integers(0, 20)] * 3)), st.integers(0, 22))
def test_a_cover_finds_the_span_of_the_lowest_rank(triples, address):
    spans = [(*triple, number) for number, triple in enumerate(triples)]

    def best(at):
        return min((span for span in spans if span[1] <= at < span[2]), default=[-1])[-1]

    number, until = Cover(list(spans)).find(address)
    assert {best(at) for at in range(address, min(until, 23))} == {number}


def test_a_pipe_is_answered_line_by_line():
    command = [sys.executable, "-m", "binutils.cli.addr2line", "-se", FOLDER / "gcc5.o"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, cwd=FIXTURES.parent, **pipes) as process:
        for question, answer in (b"0\n", b"debug.c:27\n"), (b" total+8\r\n", b"debug.c:29\n"):
            process.stdin.write(question)
            assert process.stdout.readline() == answer
        assert process.communicate(b"0xffffff")[0] == b"??:0\n"
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-e", "missing"], "missing: No such file"),
        (["-e", FIXTURES / "bin/gnu.a"], "is an archive"),
        (["-e", FOLDER / "gcc5.o", "-j", ".none"], "has no section '.none'"),
    ],
)
def test_what_addr2line_refuses(words, message):
    result = ours("addr2line", *words, "0")
    assert (result.status, result.stdout) == (1, b"")
    assert message in result.stderr


@pytest.mark.parametrize("has_index", [True, False])
def test_one_address_reads_one_unit(tmp_path, has_index):
    for number in range(3):
        source = f".globl f{number}\nf{number}: nop\nret\n"
        code = binutils.assemble(source, debug=True, name=f"/{number}.s")
        (tmp_path / f"{number}.o").write_bytes(code)
    binutils.link_files(["-ef0", *sorted(tmp_path.glob("*.o"))], tmp_path / "a")
    data = (tmp_path / "a").read_bytes()
    elf = binutils.open_elf(data if has_index else data.replace(b"_aranges", b"_ignored"))
    locator = binutils.Locator(elf)
    (found,) = locator.locate(next(it.value for it in elf.symbols if it.name == "f1") + 1)
    assert (found.function, found.file, found.line) == ("f1", "/1.s", 3)
    assert ["line_table" in vars(unit) for unit in locator.info.units] == [False, True, False]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("flags", ["-O0 -gdwarf-4 -c", "-O2 -gdwarf-5 -shared -fPIC"])
def test_fresh_compiler_output(compiler, flags, tmp_path):
    require(compiler)
    built = tmp_path / "built"
    subprocess.run([compiler, *flags.split(), FIXTURES / "src/shapes.cc", "-o", built], check=True)
    code = binutils.open_elf(built).section(".text")
    addresses = [hex(code.address + offset) for offset in range(0, code.size + 8, 3)]
    assert_same_as_gnu("addr2line", "-afipCe", built, *addresses)
    assert_same_as_gnu("objdump", "-SlC", "--inlines", "--visualize-jumps=color", built)
    assert_same_as_gnu("nm", "-l", built)


def listing(folder, *words):
    """Of a copy of a fixture, whose source is sought in `folder`."""
    return ours("objdump", "-S", "-I", folder, *words, shutil.copy(FOLDER / "gcc5.o", folder))


def test_source_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "debug.c").write_bytes(b"\xef\xbb\xbf" + b"\tx\x1b[2J\xc2\x9b\xff\r\n" * 40)
    result = listing(tmp_path, "--source-comment=> ", "--file-start-context")
    assert b"<total>:\n" + b"> \tx^[[2J\\u009b\xff\n" * 27 + b"   0:" in result.stdout


@pytest.mark.parametrize("kind", ["fifo", "device", "huge"])
def test_a_source_that_would_hang_is_left_out(tmp_path, monkeypatch, kind):
    require("/dev/zero")
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "debug.c"
    if kind == "fifo":
        os.mkfifo(source)
    elif kind == "device":
        source.symlink_to("/dev/zero")
    else:
        source.touch()
        os.truncate(source, source_files.MAX_SOURCE_SIZE + 1)
    result = listing(tmp_path)
    assert (result.status, result.stdout) == ours("objdump", "-d", tmp_path / "gcc5.o")[:2]
    assert "debug.c is left out" in result.stderr


def test_a_prefix_moves_absolute_paths(tmp_path):
    path = tmp_path / "a.o"
    path.write_bytes(binutils.assemble("ret\n", debug=True, name="/build/src/a.s"))
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.s").write_text("the source\n")
    result = ours("objdump", "-Sl", f"--prefix={tmp_path}/", "--prefix-strip=1", path)
    assert f"\n{tmp_path}/src/a.s:1\nthe source\n   0:".encode() in result.stdout


def test_jumps_are_drawn_alike_by_workers(tmp_path):
    body = "1: test %eax,%eax; je 2f; add $1,%eax; jmp 1b; 2: ret\n"
    path = tmp_path / "a.o"
    path.write_bytes(binutils.assemble("f:\n" + (body + ".fill 5000,1,0x90\n") * 45))
    words = ["-d", "--visualize-jumps", "--no-show-raw-insn", path]
    command = [sys.executable, "-m", "binutils.cli.objdump", *words]
    text = subprocess.run(command, capture_output=True, cwd=FIXTURES.parent).stdout
    assert (text.count(b"\t   /-> test"), text.count(b"\t\\----> ret")) == (45, 45)
    assert text.count(b"\t       nop\n") == 45 * 5000


def test_a_jump_to_itself_leaves_its_line_open(tmp_path):
    path = tmp_path / "a.o"
    path.write_bytes(binutils.assemble("f: je 1f; nop; 1: jmp 1b; ret"))
    lines = ours("objdump", "-d", "--visualize-jumps", path).stdout.splitlines()[-4:]
    assert [line.split(b"\t")[1][:3] for line in lines] == [b"/--", b"|  ", b"+--", b"   "]


def test_symbols_and_instructions_have_locations_in_json():
    (file,) = json.loads(ours("nm", "-l", "--inlines", "--json", FOLDER / "gcc5.o").stdout)["files"]
    lines = {it["name"]: [place["line"] for place in it["locations"]] for it in file["symbols"]}
    assert [lines[name] for name in ("total", "bias", "calls")] == [[27], [17], [16]]
    assert lines["report"] == [22, 30]
    (file,) = json.loads(ours("objdump", "-dl", "--json", FOLDER / "gcc5.o").stdout)["files"]
    (place,) = file["disassembly"]["sections"][0]["items"][0]["locations"]
    assert (place["function"], place["file"], place["line"]) == ("total", SOURCE, 27)


@pytest.mark.parametrize(
    ("symbol", "place"),
    [("count", "\tmain.zig:7"), ("main.count", "\tmain.zig:7"), ("recount", "")],
)
def test_nm_finds_a_variable_under_its_plain_name_or_its_linkage_name(tmp_path, symbol, place):
    """Zig exports `count`, and gives it the linkage name `main.count` all the same."""
    (tmp_path / "a.s").write_text(f"""
        .file 1 "main.zig"; .loc 1 1; nop
        .data; .globl {symbol}; {symbol}: .long 0
        .section .debug_abbrev
        .byte 1, 0x11, 1, 0x10, 0x17, 0, 0
        .byte 2, 0x34, 0, 3, 8, 0x6e, 8, 0x3a, 0xb, 0x3b, 0xb, 2, 0x18, 0, 0, 0
        .section .debug_info
        .long 2f - 1f; 1: .short 4; .long 0; .byte 8
        .byte 1; .long 0
        .byte 2; .asciz "count", "main.count"; .byte 1, 7, 9, 3; .quad {symbol}
        .byte 0; 2:
    """)
    assert ours("as", "--64", tmp_path / "a.s", "-o", tmp_path / "a.o").status == 0
    result = ours("nm", "-l", tmp_path / "a.o")
    assert result == (0, f"{0:016} D {symbol}{place}\n".encode(), "")


def test_nm_shows_the_calls_that_a_use_is_inlined_into():
    text = ours("nm", "-lu", "--inlines", FOLDER / "gcc5.o").stdout.decode()
    assert f"U report\t{SOURCE}:22\tinlined by {SOURCE}:30 (total)\n" in text


@pytest.mark.parametrize("is_damaged", [False, True])
def test_link_errors_give_the_line(tmp_path, is_damaged):
    data = bytearray((FOLDER / "gcc5.o").read_bytes())
    data[binutils.open_elf(bytes(data)).section(".debug_line").offset + 4] += 9 * is_damaged
    (tmp_path / "a.o").write_bytes(data)
    with pytest.raises(binutils.LinkError) as failure:
        binutils.link_files([tmp_path / "a.o"], tmp_path / "a")
    place = "" if is_damaged else f" {SOURCE}:22:"
    assert f"in function `total':{place} undefined reference to `report'" in str(failure.value)


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_diff_gives_the_line_of_a_change(tmp_path, is_linked):
    source = ".globl f; .type f,@function\nf: push %rbx\nmov ${},%eax\npop %rbx\nret\n.size f,.-f\n"
    paths = [tmp_path / "old", tmp_path / "new"]
    for number, path in enumerate(paths, 7):
        made = path.with_suffix(".o") if is_linked else path
        made.write_bytes(binutils.assemble(source.format(number), debug=True, name="/f.s"))
        if is_linked:
            binutils.link_files(["-ef", made], path)
    assert b"  source /f.s:3\n" in ours("bindiff", "--html", tmp_path / "page", *paths).stdout
    assert "source /f.s:3" in (tmp_path / "page").read_text()
    (change,) = json.loads(ours("bindiff", "--json", *paths).stdout)["functions"]
    assert change["sources"] == [{"file": "/f.s", "line": 3}]
    assert [row["old"].get("line") for row in change["hunks"][0]] == [None, 3, None, None]
