import io
import json
import os

import pytest

import binutils
from binutils.cli.bindiff import COMMAND
from binutils.forensics.diff import paths
from binutils.forensics.diff.model import Line, Row
from binutils.forensics.diff.report import listing
from binutils.forensics.diff.report.summary import hunks
from tests.forensics.diff.report.samples import NEW, OLD, as_json, assert_covered, report, saved
from tests.support import FIXTURES, ours


def test_exit_status():
    same = ours("bindiff", OLD, OLD)
    assert (same.status, same.stdout.split(b"\n")[0]) == (0, b"Verdict: identical")
    assert ours("bindiff", OLD, NEW)[::2] == (1, "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([OLD], "name two files"),
        ([OLD, FIXTURES / "missing"], "missing: No such file"),
        ([OLD, FIXTURES], "is a directory, but"),
        (["-U", "x", OLD, NEW], "--context takes a number"),
        (["-j0", OLD, NEW], "--jobs takes a number"),
        (["--color=often", OLD, NEW], "--color takes"),
        (["--json", "-s", OLD, NEW], "cannot be used together"),
        (["--scheduler", "unused", OLD, NEW], "single files"),
        (["--html", FIXTURES / "missing/page", OLD, NEW], "page: No such file"),
    ],
)
def test_trouble(words, message):
    result = ours("bindiff", *words)
    assert (result.status, result.stdout) == (2, b"")
    assert message in result.stderr


def test_a_fault_of_our_own_is_trouble(monkeypatch):
    monkeypatch.setattr(paths, "compare_buffers", lambda *_, **__: 1 // 0)
    assert ours("bindiff", OLD, NEW).status == 2


def test_changes_come_by_importance():
    text = report(OLD, NEW)
    assert text.startswith("Verdict: code changed")
    marks = [
        "--- Code logic",
        "\ncheck_password:",
        "--- Data and strings",
        '+ "login of %s: %s"',
        "--- What the loader sees",
        "import added: system",
        "--- Only constants",
        "--- Metadata",
    ]
    positions = [text.index(mark) for mark in marks]
    assert positions == sorted(positions)
    assert "unlock_account" not in text


def test_summary_and_one_function():
    brief = report("-s", OLD, NEW)
    assert "Code logic" in brief
    assert "\n--- " not in brief
    text = report("--function=start_h", OLD, NEW)
    assert "\nstart_helper: added" in text
    assert "\ncheck_password:" not in text
    assert "No function that differs" in report("-f", "unlock_account", OLD, NEW)


def test_limits_can_be_lifted(tmp_path):
    files = saved(tmp_path, b"", b"line\n" * 100)
    assert "... and 60 more changes" in report(*files)
    assert report("--all", *files).count('  + "line') == 100


@pytest.mark.parametrize(
    ("words", "no_color", "expected"),
    [([], "", True), ([], "1", False), (["--color"], "1", True), (["--color=never"], "", False)],
)
def test_colour_on_a_terminal(words, no_color, expected, monkeypatch):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    terminal = io.BytesIO()
    terminal.isatty = lambda: True
    COMMAND.execute([*words, str(OLD), str(NEW)], terminal, io.StringIO())
    assert (b"\x1b[" in terminal.getvalue()) == expected


def test_names_cannot_act_on_a_terminal(tmp_path):
    hostile = NEW.read_bytes().replace(b"start_helper", b"\x1b[2J\x9b\xe2\x80\xaeoops")
    files = saved(tmp_path, OLD.read_bytes(), hostile.replace(b"sesame", b"\x1b]0;x\x07"))
    text = report("--all", *files)
    assert "^[[2J\\x9b\\u202eoops" in text
    assert text.replace("\n", "").isprintable()
    assert "\\x9b" in "".join(it["new"]["name"] for it in as_json(*files)["functions"])


def test_json_shapes():
    result = as_json(OLD, NEW)
    assert (result["schema"], result["verdict"]) == (1, "code")
    functions = {it["new"]["name"]: it for it in result["functions"]}
    assert functions["start_helper"]["status"] == "added"
    assert functions["start_helper"]["old"] is None
    changed = functions["check_password"]
    assert changed["status"] == "changed"
    assert {key: type(value) for key, value in changed["old"].items()} == {
        "name": str,
        "address": int,
        "size": int,
    }
    assert any("sesame" in row["new"]["text"] for row in changed["hunks"][0] if row["new"])
    for region in result["regions"]:
        assert region["owner"]
        assert all(set(it) == {"offset", "size"} for it in (region["old"], region["new"]) if it)


def test_python_gives_the_same_result():
    result = paths.compare(OLD, NEW)
    assert json.dumps(result.to_json()) == json.dumps(as_json(OLD, NEW))
    assert_covered(result.regions, OLD.read_bytes(), NEW.read_bytes())


def test_appended_data_is_reported_with_its_owner(tmp_path):
    old = OLD.read_bytes()
    text = report(*saved(tmp_path, old, old + b"payload"))
    assert f"appended data\n  + 7 bytes at offset {len(old):#x}" in text
    assert '61 64  "payload"' in text


def test_a_patch_is_given_with_its_address_and_function(tmp_path):
    old = OLD.read_bytes()
    audit = next(symbol for symbol in binutils.open_elf(old).symbols if symbol.name == "audit")
    at = old.index(b"\xe8", audit.value)  # This library's addresses equal its offsets.
    text = report(*saved(tmp_path, old, old[:at] + b"\x90" * 5 + old[at + 5 :]))
    assert f"function audit: 5 bytes at offset {at:#x} (address {at:#x})" in text


def test_hunks_join_where_their_context_meets():
    line = Line(0, "nop")
    rows = [Row("same" if mark == "." else "changed", line, line) for mark in "..x...x....x"]
    assert hunks(rows, 1) == [range(1, 8), range(10, 12)]
    assert hunks(rows, 0) == [range(2, 3), range(6, 7), range(11, 12)]


def test_the_page_never_replaces_an_input(tmp_path):
    old, new = saved(tmp_path, b"1", b"2")
    assert ours("bindiff", "--html", new, old, new).status == 2
    assert new.read_bytes() == b"2"


def test_a_failed_write_keeps_the_former_page(tmp_path, monkeypatch):
    def replace(*_):
        raise OSError(28, "No space left on device")

    page = tmp_path / "page.html"
    page.write_text("former")
    monkeypatch.setattr(os, "replace", replace)
    result = ours("bindiff", "--html", page, OLD, NEW)
    assert result[::2] == (2, f"pybindiff: {page}: No space left on device\n")
    assert (list(tmp_path.iterdir()), page.read_text()) == ([page], "former")


def test_a_listing_that_is_cut_still_shows_its_new_strings_and_calls(monkeypatch):
    monkeypatch.setattr(listing, "_MAX_ROWS", 1)
    cut = report(OLD, NEW).partition("of one side only:\n")[2].partition("\n\n")[0]
    assert [line.split()[-1] for line in cut.split("\n")] == ['sesame",%rsi', "strcmp"]
