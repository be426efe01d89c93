import os

import pytest

from binutils.forensics.diff.comparison import of_details
from binutils.forensics.diff.model import ElfDiff, FileInfo, FunctionChange, FunctionInfo, Line, Row
from binutils.forensics.diff.paths import compare
from binutils.forensics.diff.report import html
from tests.forensics.diff.report.browser import chromium
from tests.forensics.diff.report.samples import NEW, OLD, archive, saved, tree
from tests.support import ours, require

HOSTILE = "</script><img src=x onerror=alert(1)><!--"


class Tab:
    def __init__(self, driver, path):
        self.driver, self.path = driver, path

    def open(self, result):
        html.save(str(self.path), result)
        self.driver.get(self.path.as_uri())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return self.driver.execute_script(script, selector)


@pytest.fixture(scope="module")
def driver():
    require("chromium", "chromedriver")
    with chromium() as running:
        yield running


@pytest.fixture
def tab(driver, tmp_path):
    yield Tab(driver, tmp_path / "page.html")
    # Script errors and anything that the page's policy had to block are logged.
    assert driver.get_log("browser") == []
    assert driver.execute_script("return performance.getEntriesByType('resource')") == []


def invented(names, text="nop"):
    """A result in which each named function has one change among 30 instructions."""
    rows = [Row("same", Line(at, "ret"), Line(at, "ret")) for at in range(30)]
    rows[0] = Row("changed", Line(0, "hlt"), Line(0, text))
    infos = [FunctionInfo(name, at, 1, at) for at, name in enumerate(names)]
    changes = [FunctionChange("changed", "logic", it, it, text, rows=tuple(rows)) for it in infos]
    file = FileInfo(text, len(names), parts=((text, 0, len(names)),))
    return of_details("elf", ElfDiff("code", file, file, tuple(changes)))


def test_the_command_writes_the_page(tmp_path):
    assert ours("bindiff", "--html", tmp_path / "page", OLD, NEW).status == 1
    page = (tmp_path / "page").read_text()
    assert "check_password" in page
    assert "://" not in page


def test_map_list_and_code(tab):
    tab.open(compare(OLD, NEW))
    assert tab.texts("#verdict") == ["code changed"]
    assert ".text" in set(tab.texts("#old-bar span")) & set(tab.texts("#new-bar span"))
    assert tab.find("#links .content").size["width"] > 0
    tab.find("#function-filter").send_keys("NOTE_F")
    assert tab.texts("#function-list bdi") == ["note_failure"]
    assert (tab.texts("#code .old mark"), tab.texts("#code .new mark")) == (["0x5"], ["0x64"])
    old, new = tab.find("#code .old").rect, tab.find("#code .new").rect
    assert old["y"] == new["y"] and old["x"] < new["x"]
    tab.find("#tab-loader").click()
    assert "system" in tab.texts("#table .new")


def test_a_click_on_the_map_opens_the_function_there(tab):
    tab.open(invented(["left", "middle", "right"]))
    tab.find("#links").click()
    assert tab.texts("#function-title bdi") == ["middle"]


def test_identical_files(tab):
    tab.open(compare(OLD, OLD))
    assert tab.texts("#verdict") == ["identical"]


def test_names_stay_text(tab):
    tab.open(invented([HOSTILE], HOSTILE))
    assert tab.texts("#function-list bdi") == tab.texts("#code .new .text") == [HOSTILE]
    assert tab.texts("header bdi") == [HOSTILE] * 2
    assert tab.texts("img") == []


def test_keys_and_folds(tab):
    tab.open(invented(["first", "second"]))
    tab.find("#function-list .item").send_keys("\ue015")  # The down arrow.
    assert tab.texts("#function-title bdi") == ["second"]
    assert len(tab.texts("#code .row")) == 5
    tab.find("#code .fold").click()
    assert len(tab.texts("#code .row")) == 30


def test_thousands_of_functions(tab):
    tab.open(invented([f"function_{number}" for number in range(5000)]))
    assert len(tab.texts("#function-list .item")) < 500
    tab.find("#function-filter").send_keys("n_4999")
    assert tab.texts("#function-title bdi") == ["function_4999"]
    assert tab.texts("#code .fold")[-1] == "21 unchanged instructions left out"


@pytest.mark.skipif(os.name != "posix", reason="needs '<' in a file name")
def test_trees(tab, tmp_path):
    old = tree(tmp_path / "old", {"lib/gate.so": OLD.read_bytes(), "config": b"a\n"})
    new = tree(tmp_path / "new", {"lib/gate.so": NEW.read_bytes(), "config": b"b\n", "<b>": b""})
    tab.open(compare(old, new))
    assert tab.texts("#file-list bdi") == ["gate.so", "<b>", "config"]
    tab.find("#file-list .item:nth-child(2)").click()
    tab.find("#file-list .item:last-child").click()
    assert tab.texts("#table .new") == ['"b\\n"']
    tab.find("#file-filter").send_keys("start_helper")
    assert tab.texts("#function-title bdi") == ["start_helper"]


def test_an_archive_with_more_ranges_than_the_page_lists(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(html, "_EXACT_REGIONS", 0)
    tab.open(compare(*saved(tmp_path, *(archive(("g", it.read_bytes())) for it in (OLD, NEW)))))
    tab.find("#tab-regions").click()
    owners = tab.texts("#table .record > :first-child")
    assert "function check_password" in owners
    assert sum(owner.startswith("section headers") for owner in owners) == 1
    tab.find("#file-list .item:last-child").click()
    assert "g" in tab.texts("#new-bar span")


def test_recompiled_functions_can_be_shown_alone(tab):
    details = invented(["edited", "noisy"]).details
    edited, noisy = details.functions
    functions = edited, noisy._replace(kind="recompiled")
    tab.open(of_details("elf", details._replace(functions=functions)))
    tab.find("#group-filter option:last-child").click()
    assert tab.texts("#group-filter option:checked") == ["Recompiled: same calls and strings"]
    listed = " ".join(tab.texts("#function-list"))
    assert "noisy" in listed and "edited" not in listed
