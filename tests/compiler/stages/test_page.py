"""The page of --explain: its contents, and its behaviour in headless Chromium."""

import json
import re
from pathlib import Path

import pytest

import binutils
import compiler
from tests.compiler.support import MACHINES, pycc
from tests.forensics.diff.report.browser import chromium
from tests.support import require

LOOP = Path(__file__).with_name("loop.c").read_text()
PANES = ["source", "preprocessed", "tree", "ir-before", "ir-after", "passes", "assembly", "object"]
PANES += ["linked"]
MARKUP = "</script><img src=x onerror=alert(1)><!-- \u202e"


def page_of(text, *flags, name="loop.c"):
    return compiler.explain_c(text, ["--libc=bundled", *flags], name)


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])


def texts(page, pane, line=None):
    views = data_of(page)["panes"][PANES.index(pane)]
    return [row[0] for view in views for row in view["rows"] if line is None or line in row[1]]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_a_line_is_followed_through_every_stage(machine, level):
    page = page_of(LOOP, *machine.flags, level)
    for pane, word in [("tree", "Binary *"), ("ir-after", "multiply"), ("preprocessed", "a * b")]:
        assert word in "".join(texts(page, pane, 10))
    for pane in ("assembly", "object", "linked"):
        assert "mul" in "".join(texts(page, pane, 10))
        assert "mul" not in "".join(texts(page, pane, 16))
        assert "table" in "".join(texts(page, pane, 4))
    assert re.search(r"↳ \w+: R_\w+ printf", "\n".join(texts(page, "object", 16)))
    assert any(re.match("LOAD .* read, execute", text) for text in texts(page, "linked"))
    assert "pycc.line" not in page and ".loc" not in "".join(texts(page, "assembly"))


@pytest.mark.parametrize("machine", MACHINES, ids=str)
def test_the_bytes_are_those_of_the_real_object(machine):
    flags = ["--libc=bundled", *machine.flags, "-O2"]
    rows = texts(page_of(LOOP, *flags), "object")
    code = rows[: rows.index("")]
    shown = "".join(re.findall(r"^ +\w+  ((?:[0-9a-f]{2} )+)", "\n".join(code), re.MULTILINE))
    elf = binutils.open_elf(compiler.compile_c(LOOP, flags))
    assert bytes.fromhex(shown) == bytes(elf.section(".text").data())


def test_an_inlined_call_marks_the_code_that_replaced_it():
    text = "static int cube(int a) { return a * a * a; }\nint f(int a) {\n return cube(a);\n}"
    assert "imul" in "".join(texts(page_of(text, "-O2"), "assembly", 3))


def test_a_macro_marks_its_uses():
    assert texts(page_of(LOOP), "preprocessed", 2)[0] == "int table[100];"


def test_continued_lines_share_their_statement():
    text = "int t[] = {\n1,\n2};\nint f(int a) {\nreturn a\n+ a;\n}"
    assert data_of(page_of(text))["owners"] == {"2": 1, "3": 1, "6": 5}


def test_what_does_not_link():
    linked = "\n".join(texts(page_of("int g(void); int f(void) { return g(); }"), "linked"))
    assert all(part in linked for part in ("main", "all the same", "LOAD at", "f: 0x"))
    linked = texts(page_of("int main(void) { }", "-lnone"), "linked")
    assert linked[0] == "It does not link." and "none" in linked[1]
    assert texts(page_of(""), "object") == ["The object holds no code and no data."]


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.c").write_bytes(b"\xef\xbb\xbfint main(void)\r\n{ /* \xe9 */\r\n return 1 / 0; }")
    result = pycc("--libc=bundled", "--explain", "a.html", "a.c")
    assert result.status == 0 and result.stderr.count("warning") == 1
    assert sorted(each.name for each in Path().iterdir()) == ["a.c", "a.html"]
    page = Path("a.html").read_text("utf-8")
    assert texts(page, "source", 2) == ["{ /* \\xe9 */"] and "division by zero" in page
    result = pycc("--libc=bundled", "--explain=b.html", "-c", "a.c")
    assert result.stderr.count("warning") == 1 and Path("a.o").exists() and Path("b.html").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n" * 10_001, "up to 10,000 lines"), ("int x = y;", "undeclared"), ('asm("?");', "rror")],
    ids=["long", "wrong", "assembly"],
)
def test_no_page(tmp_path, text, message):
    (tmp_path / "a.c").write_text(text)
    result = pycc("--explain", tmp_path / "a.html", tmp_path / "a.c")
    assert result.status == 1 and message in result.stderr
    assert not (tmp_path / "a.html").exists()


@pytest.fixture(scope="module")
def browser():
    require("chromium", "chromedriver")
    with chromium() as driver:
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(page, fragment=""):
        (tmp_path / "page.html").write_text(page, "utf-8")
        browser.get((tmp_path / "page.html").as_uri() + fragment)
        return browser

    yield open_page
    assert browser.get_log("browser") == []


def marked(browser, pane):
    """Those that are scrolled into their pane's view."""
    return browser.execute_script(
        """const list = document.querySelector(`#${arguments[0]} .list`);
        const {top, bottom} = list.getBoundingClientRect();
        return [...list.querySelectorAll(".marked")].filter(row => {
            const box = row.getBoundingClientRect();
            return box.top >= top - 1 && box.bottom <= bottom + 1;
        }).map(row => row.textContent).join("\\n")""",
        pane,
    )


def press(browser, *keys):
    for key in keys:
        browser.switch_to.active_element.send_keys(key)


def test_selecting_in_both_directions(visit):
    browser = visit(page_of(LOOP, "-O2"))
    browser.find_element("id", "source-9").click()
    assert all(marked(browser, pane) for pane in PANES)
    assert "imul" in marked(browser, "linked") and browser.current_url.endswith("#L10")
    press(browser, "7")
    browser.find_element(
        "xpath", "//*[@id='assembly']//div[contains(., 'jne')][@role='option']"
    ).click()
    assert "for (i = 0" in marked(browser, "source")


def test_the_keyboard(visit):
    from selenium.webdriver import Keys

    browser = visit(page_of(LOOP, "-O2"), "#L9")
    press(browser, Keys.DOWN)
    assert "a * b" in marked(browser, "source")
    press(browser, "3", "]", "e")
    assert "Multiply <int>" in marked(browser, "tree")
    assert not browser.find_element("id", "assembly").is_displayed()
    press(browser, "7", "n")
    assert browser.find_element("id", "assembly").is_displayed() and marked(browser, "assembly")
    press(browser, Keys.ESCAPE)
    assert not browser.find_elements("css selector", ".marked")


def test_text_stays_text(visit):
    text = f'#warning {MARKUP}\nchar *s = "{MARKUP}"; int f(void) {{ asm("# {MARKUP}"); }}'
    browser = visit(page_of(text, "-O2", name=f"{MARKUP}.c"), "#L2")
    assert MARKUP[:-1] + "\\u202e" in marked(browser, "source")
    assert browser.title.startswith(MARKUP[:-1])
    assert not browser.find_elements("tag name", "img")
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_dark_and_narrow(visit):
    browser = visit(page_of(LOOP), "#L10")
    colour = "return getComputedStyle(document.body).backgroundColor"
    light = browser.execute_script(colour)
    browser.find_element("id", "theme").click()
    assert browser.execute_script(colour) != light
    size = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    width = browser.execute_script("return document.documentElement.scrollWidth")
    size.update(width=1280, height=800)
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    assert width == 360


def test_a_long_file_draws_only_what_is_in_view(visit):
    text = "".join(f"int f{n}(int a)\n{{\n    return a * {n};\n}}\n" for n in range(500))
    browser = visit(page_of(text, "-nostdlib"), "#L1999")
    assert all("499" in marked(browser, pane) for pane in ("source", "tree", "assembly"))
    assert len(browser.find_elements("css selector", ".row")) < 600
