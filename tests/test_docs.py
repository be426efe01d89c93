"""The manual's examples run and print what it shows, its links resolve, and it names everything.

In a `console` block, what follows a `$ ` line is that command's output, and `...` is any text. In
an `sh` block each line must succeed. A page's blocks, `python` too, run in order in one folder.
"""

import doctest
import re
import shutil
from functools import cache

import pytest
from markdown_it import MarkdownIt

import binutils
import compiler
from tests.manual_inputs import INPUTS
from tests.shell import SCRIPTS, Shell
from tests.support import ROOT, require

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These need a network, a cluster, a terminal, another project's source or many minutes.
# The benchmarks can also rewrite the manual.
NOT_RUN = re.compile(
    r"pip install|apt-get|\.deb\b|dask |--scheduler|\bgdb\b|\./configure|benchmarks|-m tests"
)
OUTSIDE_TOOLS = re.compile(r"(?<![\w.-])(gcc|jq|dot|make|diffoscope|qemu-[\w-]+) ")
# Their status is 1 when they have something to report.
REPORTERS = re.compile(r"pybindiff|pyelfscan|diffoscope")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    kinds = "console", "sh", "python"
    return [token for token in tokens(page) if token.type == "fence" and token.info in kinds]


def commands(block):
    """Each command, and its output if that is shown."""
    if block.info == "sh":
        return [(command, None) for command in re.split(r"(?<![|\\])\n", block.content) if command]
    return [part.split("\n", 1) for part in re.split(r"(?m)^\$ ", block.content)[1:]]


def run_command(shell, command, shown):
    status, output = shell.run(command)
    if shown is None:
        assert status == 0 or (status == 1 and REPORTERS.search(command)), f"{command}\n{output}"
    else:
        is_shown = doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS)
        assert is_shown, f"{command}\nprints\n{output}\nand not\n{shown}"


@each([page for page in PAGES if examples(page)])
def test_the_examples_run(page, tmp_path, monkeypatch):
    shell, names, needs = Shell(tmp_path), {}, set()
    shell.check(INPUTS.get(page.name, ""))
    for block in examples(page):
        if block.info == "python":
            monkeypatch.chdir(shell.folder)
            exec(compile(block.content, page.name, "exec"), names)
            continue
        for command, shown in commands(block):
            if not NOT_RUN.search(command):
                tools = OUTSIDE_TOOLS.findall(command)
                needs.update(tools)
                if all(map(shutil.which, tools)):
                    run_command(shell, command, shown)
    require(*needs)


@each(PAGES)
def test_the_named_benchmarks_and_checks_exist(page):
    text = page.read_text(encoding="utf-8")
    scripts = re.findall(r"\b(?:benchmarks|examples|tests)/[\w/]+\.(?:py|c)\b", text)
    modules = re.findall(r"-m ((?:tests|benchmarks)(?:\.[a-z_0-9]+)*)", text)
    paths = [ROOT / name for name in scripts + [name.replace(".", "/") for name in modules]]
    assert [path for path in paths if not (path.exists() or path.with_suffix(".py").exists())] == []


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them."""
    found = []
    for opening, heading in zip(tokens(page), tokens(page)[1:], strict=False):
        if opening.type == "heading_open":
            found.append(re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-"))
    return {*found, *(f"{name}-{n}" for name in found for n in range(1, found.count(name)))}


@each(PAGES)
def test_links_and_anchors_resolve(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_leads_to_users_pages_and_the_architecture_page_to_the_internals():
    def is_reached(page):
        index = ROOT / "docs" / "architecture.md" if page.parent.name == "internals" else README
        return page in {index.parent / link.partition("#")[0] for link in links(index)}

    assert [page.name for page in PAGES[1:] if not is_reached(page)] == []


@each([README, *(ROOT / "docs" / name for name in ("api.md", "json.md", "compatibility.md"))])
def test_the_overviews_name_every_command(page):
    text = page.read_text(encoding="utf-8")
    assert [name for name in SCRIPTS if f"`{name}`" not in text] == []


def test_every_public_name_is_in_the_manual():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES[2:])
    names = [*binutils.__all__, *compiler.__all__]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", text)] == []


def test_the_changelog_starts_with_this_version():
    assert re.search(r"(?m)^## (.*)", PAGES[1].read_text())[1] == binutils.__version__
