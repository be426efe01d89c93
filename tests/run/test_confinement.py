"""A program reaches the folders that it is given, and nothing else."""

import os
import stat

import pytest

import binutils
from tests.run.support import AT_FDCWD, BUFFER, RV32, X86_64, Earlier, every_target, make_calls
from tests.support import posix_only

CREATE = 0x241


@pytest.fixture
def box(tmp_path):
    """The folder to give. Beside it lie what must stay unseen and unchanged."""
    (tmp_path / "box" / "inner").mkdir(parents=True)
    (tmp_path / "box" / "file").write_text("inside")
    (tmp_path / "box-other").mkdir()
    private = tmp_path / "box-other" / "private"
    private.write_text("outside")
    before = private.stat()
    yield tmp_path / "box"
    after = private.stat()
    assert (private.read_text(), os.listdir(private.parent)) == ("outside", ["private"])
    assert (after.st_mode, after.st_nlink, after.st_mtime) == (before.st_mode, 1, before.st_mtime)


def in_box(box, *calls, target=X86_64):
    return make_calls(target, box.parent, calls, folders=[box])[0]


def every_use(path):
    return [
        ("open", path, 0),
        ("open", path, CREATE, 0o644),
        ("stat", path, BUFFER),
        ("access", path, 0),
        ("truncate", path, 0),
        ("chmod", path, 0o777),
        ("utimensat", AT_FDCWD, path, 0, 0),
        ("linkat", AT_FDCWD, path, AT_FDCWD, "copy", 0x400),
    ]


@every_target
def test_without_a_folder_no_file_is_seen(target, box):
    calls = [
        ("openat", AT_FDCWD, (box / "file").as_posix(), 0),
        ("openat", AT_FDCWD, "new", CREATE),
    ]
    assert make_calls(target, box.parent, calls)[0] == ["ENOENT", "EROFS"]


@every_target
def test_a_given_folder_can_be_read_and_changed(target, box):
    calls = [
        ("openat", AT_FDCWD, "inner/../file", 0),
        ("read", 3, BUFFER, 100),
        ("mkdirat", AT_FDCWD, "made", 0o755),
        ("openat", AT_FDCWD, "made", 0),
        ("openat", Earlier(3), "new", CREATE, 0o644),
        ("write", Earlier(4), "text", 4),
        ("close", Earlier(4)),
        ("renameat2", Earlier(3), "new", AT_FDCWD, "moved", 0),
        ("unlinkat", AT_FDCWD, "made", 0x200),
    ]
    results, buffer, _ = make_calls(target, box.parent, calls, folders=[box])
    assert (results, buffer[:7]) == ([3, 6, 0, 4, 5, 4, 0, 0, 0], b"inside\0")
    assert sorted(os.listdir(box)) == ["file", "inner", "moved"]
    assert (box / "moved").read_text() == "text"


def test_where_the_folder_appears_and_the_program_starts(box, monkeypatch):
    def start(folder):
        buffer = make_calls(RV32, box.parent, [("getcwd", BUFFER, 4096)], folders=[folder])[1]
        return buffer.rstrip(b"\0").decode()

    assert start(box) == os.path.splitdrive(box)[1].replace(os.sep, "/")
    assert start(f"{box}::/work") == "/work"
    monkeypatch.chdir(box / "inner")
    assert start(f"{box}::/work") == "/work/inner"


@pytest.mark.parametrize("way", ["../box-other", "inner/../../box-other", "{}", "/../..{}"])
def test_no_path_leads_out(way, box):
    path = way.format((box.parent / "box-other").as_posix()) + "/private"
    calls = [*every_use(path), ("unlink", path), ("rename", path, "here"), ("rename", "file", path)]
    calls += [("link", "file", path + "2"), ("mkdir", path + "2"), ("symlink", "file", path + "2")]
    assert set(in_box(box, *calls)) == {"ENOENT"}


@posix_only
@pytest.mark.parametrize("is_absolute", [False, True])
def test_no_symbolic_link_leads_out(is_absolute, box):
    other = box.parent / "box-other" if is_absolute else "../box-other"
    (box / "folder").symlink_to(other)
    (box / "link").symlink_to(f"{other}/private")
    (box / "dangling").symlink_to(f"{other}/new")
    (box / "chain").symlink_to("link")
    calls = [
        call for path in ("folder/private", "link", "dangling", "chain") for call in every_use(path)
    ]
    assert set(in_box(box, *calls, ("chdir", "folder"), ("unlink", "folder/private"))) == {"ENOENT"}
    assert in_box(box, ("link", "link", "copy"), ("unlink", "link")) == ["EPERM", 0]


@posix_only
def test_links_within_the_folder_work(box):
    (box / "absolute").symlink_to(box / "file")
    calls = ("symlink", "file", "new"), ("open", "new", 0), ("open", "absolute", 0)
    assert in_box(box, *calls, ("link", "file", "inner/hard")) == [0, 3, 4, 0]
    assert in_box(box, ("symlink", "loop", "loop"), ("open", "loop", 0)) == [0, "ELOOP"]
    assert in_box(box, ("symlink", "../x", "up"), ("symlink", "/x", "root")) == ["EPERM"] * 2


@posix_only
def test_an_open_folder_does_not_lead_out_after_a_rename(box):
    (box / "way").symlink_to("../box-other")
    calls = [("open", "inner", 0), ("open", "file", 0), ("chdir", "inner")]
    calls += [("rename", f"{box}/inner", f"{box}/old"), ("rename", f"{box}/way", f"{box}/inner")]
    calls += [("openat", 3, "private", 0), ("open", "private", 0), ("getdents64", 3, BUFFER, 999)]
    assert in_box(box, *calls) == [3, 4, 0, 0, 0, "ENOENT", "ENOENT", "ENOENT"]


@posix_only
def test_a_descriptor_changes_only_its_own_file(box):
    (box / "way").symlink_to("../box-other/private")
    calls = ("open", "file", 0), ("rename", "way", "file"), ("fchmod", 3, 0o777), ("fchmod", 1, 0)
    assert in_box(box, *calls) == [3, 0, "ENOENT", "EPERM"]


def test_the_parent_shows_only_the_way_to_the_folder(box):
    calls = [("open", "..", 0), ("getdents64", 3, BUFFER, 4096), ("openat", 3, "box-other", 0)]
    calls += [
        ("mkdirat", 3, "new", 0o777),
        ("renameat", 3, "box", 3, "b"),
        ("unlinkat", 3, "box", 0x200),
    ]
    results, buffer, _ = make_calls(X86_64, box.parent, calls, folders=[box])
    assert results == [3, 72, "ENOENT", "EROFS", "EBUSY", "EBUSY"]
    assert b"box\0" in buffer


@posix_only
def test_special_files_and_special_modes_are_refused(box):
    os.mkfifo(box / "pipe")
    assert in_box(box, ("open", "pipe", 0), ("chmod", "file", 0o6755)) == ["EACCES", 0]
    assert stat.S_IMODE((box / "file").stat().st_mode) == 0o755


def test_folders_that_cannot_be_given(box):
    for folders, cause in ([box / "file"], "no folder"), ([box, box / "inner"], "holds the other"):
        with pytest.raises(binutils.UsageError, match=cause):
            make_calls(X86_64, box.parent, [("getpid",)], folders=folders)


@every_target
def test_no_network_and_no_other_process(target, tmp_path):
    calls = [
        ("socket", 2, 1, 0),
        ("clone", 17),
        ("clone", 17),
        ("execve", "/a"),
        ("kill", 1, 0),
        (999,),
    ]
    results, _, done = make_calls(target, tmp_path, calls)
    assert results == ["EACCES", "ENOSYS", "ENOSYS", "ENOSYS", "ESRCH", "ENOSYS"]
    assert done.report.count("clone is refused") == done.report.count("number 999") == 1
