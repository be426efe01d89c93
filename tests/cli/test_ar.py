"""pyar and pyranlib as a user meets them, with no other tool at hand."""

import io
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import binutils
from binutils.elf import archive_writer
from tests.support import BIN, ours, posix_only


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name in "abcde":
        Path(name).write_bytes(f"{name}\n".encode())
    shutil.copy(BIN / "x86_64.o", "x.o")


def ar(line):
    result = ours("ar", *line.split())
    assert result.status == 0, result.stderr
    return result.stdout.decode()


def names(path="lib.a"):
    return " ".join(ar(f"t {path}").split())


def index(path="lib.a"):
    return [entry.name for entry in binutils.open_archive(Path(path).read_bytes()).index]


def crafted(*members, mode=0o644):
    """An archive with any names at all."""
    table = b"".join(name + b"/\n" for name, _ in members)
    data = b"!<arch>\n" + b"%-48s%-10d`\n" % (b"//", len(table)) + table + b"\n" * (len(table) % 2)
    for name, contents in members:
        start = table.index(name + b"/\n")
        data += b"/%-15d%-12d%-6d%-6d%-8o%-10d`\n" % (start, 1000, 0, 0, mode, len(contents))
        data += contents + b"\n" * (len(contents) % 2)
    Path("lib.a").write_bytes(data)


def test_the_bytes_of_a_small_archive():
    Path("sixteen_chars.xy").write_bytes(b"odd")
    assert ours("ar", "r", "lib.a", "a", "sixteen_chars.xy").stderr == "pyar: creating lib.a\n"
    assert Path("lib.a").read_bytes() == (
        b"!<arch>\n"
        b"//                                              18        `\nsixteen_chars.xy/\n"
        b"a/              0           0     0     644     2         `\na\n"
        b"/0              0           0     0     644     3         `\nodd\n"
    )


@pytest.mark.parametrize(
    ("line", "order", "said"),
    [
        ("rv lib.a d a", "a b c d", "a - d,r - a"),
        ("-r -v lib.a d d", "a b c d d", "a - d,a - d"),
        ("rav a lib.a d e", "a e d b c", "a - d,a - e"),
        ("rbv b lib.a d e", "a d e b c", "a - d,a - e"),
        ("ra b lib.a a d", "b d a c", ""),
        ("ri absent lib.a d a", "b c d a", ""),
        ("qv lib.a a", "a b c a", "a - a"),
        ("qsv lib.a a", "a b c", "r - a"),
        ("mv lib.a a b", "c a b", "m - a,m - b"),
        ("ma c lib.a a b", "c b a", ""),
        ("dv lib.a folder/a z", "b c", "d - folder/a,No member named `z'"),
        ("--plugin any.so rc lib.a d", "a b c d", ""),
        ("t lib.a c a", "a b c", "c,a"),
        ("tO lib.a b", "a b c", "b 0x82"),
        ("pv lib.a b", "a b c", ",<b>,,b"),
    ],
)
def test_operations(line, order, said):
    ar("rc lib.a a b c")
    assert ",".join(ar(line).splitlines()) == said
    assert names() == order


def test_a_count_chooses_among_equal_names():
    crafted((b"a", b"1"), (b"b", b""), (b"a", b"2"))
    ar("xN 2 lib.a a")
    assert Path("a").read_text() == "2"
    ar("dN 2 lib.a a")
    assert ar("p lib.a") == "1"


def test_only_newer_files_replace_members():
    os.utime("a", (2000, 2000))
    ar("rcU lib.a a")
    assert ar("ruvU lib.a a") == ""
    os.utime("a", (2001, 2001))
    assert ar("ruvU lib.a a") == "r - a\n"
    os.unlink("a")
    ar("xo lib.a")
    assert os.stat("a").st_mtime == 2001


def test_the_index_is_written_unless_refused():
    ar("rcS lib.a a x.o")
    assert index() == []
    assert "no archive map" in ours("ranlib", "-t", "lib.a").stderr
    assert ours("ranlib", "lib.a").status == 0
    symbols = binutils.open_elf(BIN / "x86_64.o").symbols
    assert index() == [s.name for s in symbols if s.binding and s.is_defined] != []


def test_the_index_widens_when_offsets_outgrow_it(monkeypatch):
    ar("rc narrow.a a x.o")
    monkeypatch.setattr(archive_writer, "NARROW_INDEX_REACH", 100)
    ar("rc lib.a a x.o")
    archive = binutils.open_archive("lib.a")
    assert (archive.index_member.name, index()) == ("/SYM64/", index("narrow.a"))
    assert {archive.member_at(entry.header_offset).name for entry in archive.index} == {"x.o"}


@pytest.mark.parametrize("data", [b"BC\xc0\xde", b"\xcf\xfa\xed\xfe", b"\x7fELF\x02"])
def test_an_object_left_out_of_the_index_is_reported(data):
    Path("odd.o").write_bytes(data)
    result = ours("ar", "rc", "lib.a", "odd.o")
    assert (result.status, names()) == (0, "odd.o")
    assert "lib.a(odd.o)" in result.stderr
    assert "index leaves" in result.stderr


def test_a_thin_archive_leads_to_files_and_into_archives():
    os.mkdir("sub")
    ar("rc plain.a b x.o")
    ar(f"rc --thin {os.path.abspath('sub/lib.a')} a plain.a")
    assert ar("p sub/lib.a a b") == "a\nb\n"
    assert index("sub/lib.a") == index("plain.a")
    assert ar("rvT sub/lib.a ./a") == "r - ./a\n"
    assert "thin" in ours("ar", "x", "sub/lib.a").stderr


@pytest.mark.parametrize("line", ["r lib.a d", "d lib.a a", "m lib.a a", "s lib.a", "q lib.a d"])
@pytest.mark.parametrize("damage", ["cut in data", "cut in header", "bad header"])
def test_a_damaged_archive_is_left_alone(line, damage):
    ar("rc lib.a a b x.o")
    data = Path("lib.a").read_bytes()
    at = data.rindex(b"x.o/")
    data = {"cut in data": data[:-9], "cut in header": data[: at + 9]}.get(
        damage, data[: at + 58] + b"??" + data[at + 60 :]
    )
    Path("lib.a").write_bytes(data)
    result = ours("ar", *line.split())
    assert (result.status, Path("lib.a").read_bytes()) == (1, data)
    assert "lib.a: is damaged" in result.stderr
    assert ours("ar", "t", "lib.a").status == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("r lib.a d missing", "missing: No such file"),
        ("r lib.a .", "is a directory"),
        ("m lib.a b z", "no entry z"),
        ("rT lib.a d", "cannot convert"),
        ("r a b", "no archive"),
        ("t absent.a", "No such file"),
        ("s absent.a", "No such file"),
        ("rt lib.a", "two different operations"),
        ("v lib.a", "no operation"),
        ("rz lib.a", "-z"),
        ("rl x lib.a", "-l is not supported"),
        ("dN 0 lib.a a", "positive number"),
        ("ruD lib.a a", "compares dates"),
        ("r", "the archive is not given"),
    ],
)
def test_a_failure_changes_nothing(line, cause):
    ar("rc lib.a a b c")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = ours("ar", *line.split())
    assert result.status == 1
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "name", ["../out", "x/../../out", "{outside}/out", "..\\out", "C:out", "C:/out", "//host/s/out"]
)
def test_extraction_stays_in_the_folder(name, tmp_path):
    crafted((name.format(outside=tmp_path).encode(), b"data"))
    result = ours("ar", "x", "lib.a")
    assert "extracted as 'out'" in result.stderr
    assert (Path("out").read_bytes(), os.listdir(tmp_path)) == (b"data", ["work"])


@posix_only
def test_extraction_follows_no_link_and_sets_no_special_bits(tmp_path):
    (tmp_path / "kept").write_text("kept")
    os.symlink(tmp_path / "kept", "soft")
    os.link(tmp_path / "kept", "hard")
    os.symlink(tmp_path, "folder")
    members = [b"folder/kept", b"..", b"soft", b"hard", b"inner/file"]
    crafted(*[(name, b"new") for name in members], mode=0o6755)
    result = ours("ar", "x", "lib.a")
    assert (result.status, (tmp_path / "kept").read_text()) == (1, "kept")
    assert "through a link" in result.stderr
    assert [Path(name).read_text() for name in ("soft", "hard", "inner/file")] == ["new"] * 3
    assert os.stat("soft").st_mode & 0o7100 == 0o100


def test_names_cannot_act_on_a_terminal():
    crafted((b"\x1b[2J", b""))
    assert ar("t lib.a") == "^[[2J\n"


def run_script(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return ours("ar", "-M")


def test_an_mri_script_merges_archives(monkeypatch):
    ar("rc one.a a x.o")
    script = (
        "\ufeffCREATE lib.a ; new\r\naddlib one.a\r\naddmod b,+\r\n c\r\ndelete a\r\nsave\r\nend"
    )
    assert run_script(monkeypatch, script).status == 0
    assert (names(), index()) == ("c b x.o", index("one.a"))


@pytest.mark.parametrize(
    ("line", "cause"), [("list", "LIST is not supported"), ("addlib z", "z: No such file")]
)
def test_an_mri_script_ends_at_its_first_error(monkeypatch, line, cause):
    result = run_script(monkeypatch, f"create lib.a\n{line}\nsave\n")
    assert (result.status, os.path.exists("lib.a")) == (1, False)
    assert "<stdin>:2: " in result.stderr
    assert cause in result.stderr


NAMES = st.text(st.sampled_from("a1 .#é_"), min_size=1, max_size=20)


@given(st.lists(st.tuples(NAMES, st.binary(max_size=5)), max_size=6))
def test_what_is_written_is_read_back(members):
    binutils.write_archive("lib.a", members)
    archive = binutils.open_archive(Path("lib.a").read_bytes())
    assert [(member.name, member.stored_data()) for member in archive.members] == members
    assert archive.warnings == []


def test_modifiers_may_follow_a_key_without_a_dash():
    ar("r -c -s lib.a a b")
    assert names() == "a b"
