import io
import os

import pytest

from binutils.forensics import executor
from binutils.forensics.diff import trees
from binutils.forensics.diff.paths import compare
from tests.forensics.diff.report.samples import NEW, OLD, archive, as_json, report, tree
from tests.support import ours, require_module

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.fixture
def roots(tmp_path):
    library = OLD.read_bytes()
    build_id = library.index(b"GNU\0") + 4
    common = {"same.so": library, "loop": ".", "outside": "/missing", "mode": b"#!"}
    old = {
        "lib/gate.so": library,
        "lib/gate.a": archive(("gate.so", library)),
        "rebuilt.so": library,
        "config": b"debug=0\n",
        "gone/file": b"",
        "link": "same.so",
        "kind": b"text",
    }
    new = {
        "lib/gate.so": NEW.read_bytes(),
        "lib/gate.a": archive(("gate.so", NEW.read_bytes())),
        "rebuilt.so": library[:build_id] + b"1234" + library[build_id + 4 :],
        "config": b"debug=1\n",
        "fresh/tool": library,
        "link": "lib/gate.so",
        "kind": "config",
    }
    found = tree(tmp_path / "old", common | old), tree(tmp_path / "new", common | new)
    for root, mode in zip(found, (0o755, 0o4755), strict=True):
        (root / "mode").chmod(mode)
        os.mkfifo(root / "pipe")
    (found[1] / "empty").mkdir()
    return found


def verdicts(result):
    return {child.file: child.verdict for child in result.children}


def test_one_verdict_a_file(roots):
    result = compare(*roots)
    assert result.verdict == "code"
    assert verdicts(result) == {
        **dict.fromkeys(["lib/gate.so", "lib/gate.a"], "code"),
        **dict.fromkeys(["config", "link", "kind"], "data"),
        **dict.fromkeys(["rebuilt.so", "mode"], "metadata"),
        **dict.fromkeys(["fresh/tool", "empty"], "added"),
        **dict.fromkeys(["same.so", "loop", "outside", "pipe"], "identical"),
        "gone/file": "removed",
    }
    assert {(it.file, it.member) for it in result.functions} == {
        ("lib/gate.so", None),
        ("lib/gate.a", "gate.so"),
    }


def test_the_report_of_trees(roots):
    text = report(*roots)
    assert text.startswith("Verdict: code changed (7 files changed, 2 added, 1 removed)")
    assert "mode: 0755 -> 4755 (now set-user-ID)" in text
    assert "link target: same.so -> lib/gate.so" in text
    assert '+ "debug=1\\n"' in text
    assert "lib/gate.a(gate.so): code changed" in text


def test_equal_trees(roots):
    assert ours("bindiff", roots[0], roots[0]).status == 0


def test_one_bad_file_does_not_stop_the_run(roots, monkeypatch):
    def compare_files(old, new, follow, real=trees.compare_files):
        if old.endswith("config"):
            raise PermissionError(13, "Permission denied", old)
        return real(old, new, follow=follow)

    monkeypatch.setattr(trees, "compare_files", compare_files)
    result = ours("bindiff", "-j1", *roots)
    assert result.status == 2
    assert result.stderr == f"pybindiff: {roots[0] / 'config'}: Permission denied\n"
    assert b"check_password" in result.stdout


def test_files_of_an_unlistable_directory_are_not_called_removed(roots, monkeypatch):
    def listdir(path, real=os.listdir):
        if path == str(roots[1] / "lib"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "listdir", listdir)
    found = verdicts(compare(*roots))
    assert found["lib"] == "error"
    assert "lib/gate.so" not in found


def test_workers_give_the_same_result(roots, monkeypatch):
    expected = as_json("-j1", *roots)
    monkeypatch.setattr(executor, "WORTH_WORKERS", 0)
    assert as_json("-j2", *roots) == expected


def test_a_cluster_gives_the_same_result(roots, monkeypatch):
    require_module("distributed")
    from distributed import LocalCluster

    monkeypatch.chdir(roots[0].parent)
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **place) as cluster:
        found = as_json("--scheduler", cluster.scheduler_address, "old", "new")
    expected = as_json("old", "new")
    for key in "verdict", "functions", "regions", "files":
        assert found[key] == expected[key]


def test_progress_is_drawn_on_a_terminal(roots):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    compare(*roots, progress=terminal)
    assert " files" in terminal.getvalue()
