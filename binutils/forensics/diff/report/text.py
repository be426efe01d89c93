"""The report for a terminal: the verdict, a summary, then the changes by importance."""

from collections import Counter
from collections.abc import Sequence

from binutils.forensics.diff.comparison import Comparison, FileVerdict
from binutils.forensics.diff.model import Change, DataChange, Finding, FunctionChange, Region
from binutils.forensics.diff.report import summary, wording
from binutils.forensics.diff.report.listing import show_functions
from binutils.forensics.diff.report.page import (
    BOLD,
    CYAN,
    DIM,
    GREEN,
    RED,
    YELLOW,
    Page,
    TextOptions,
)
from binutils.forensics.diff.report.wording import counted
from binutils.text import visible
from binutils.views.output import Output

_VERDICT_STYLES: dict[FileVerdict, str] = {
    "identical": GREEN,
    "metadata": CYAN,
    "data": YELLOW,
    "code": RED,
    "added": YELLOW,
    "removed": YELLOW,
    "error": RED,
}
# What is shown unless the limits are lifted. A file of a tree or an archive gets a share.
_MAX_LISTINGS, _MAX_MINOR_LISTINGS, _MAX_ITEMS = 12, 6, 40
_MAX_CHILDREN, _MAX_DETAILED_CHILDREN = 500, 20
_MAX_REGIONS = 20
_MAX_TEXT = 200


def write(out: Output, result: Comparison, options: TextOptions) -> None:
    page = Page(out, options)
    _show_verdict(page, result)
    if result.verdict == "identical":
        return
    _show_summary(page, result)
    _show_limits(page, _limits(result))
    if result.children:
        _show_children(page, result)
    if not options.summary_only:
        _show_details(page, result, _MAX_LISTINGS)
    if options.functions and not _has_details(page, result):
        page.line()
        page.line("No function that differs has such a name.")
    if page.is_cut:
        page.line()
        page.line("Parts are left out: --all shows them, --function=NAME one function in full.")


def _verdict_style(verdict: FileVerdict) -> str:
    return f"{BOLD};{_VERDICT_STYLES[verdict]}"


def _show_verdict(page: Page, result: Comparison) -> None:
    headline = page.paint(summary.headline(result), _verdict_style(result.verdict))
    sentence = summary.sentence(result)
    page.line(f"Verdict: {headline}" + (f" ({sentence})" if sentence else ""))
    for side, info in ("old", result.old), ("new", result.new):
        if info:
            facts = page.paint(f"({wording.file_facts(info)})", DIM)
            page.line(f"  {side}: {visible(info.path)} {facts}")


def _show_summary(page: Page, result: Comparison) -> None:
    rows = [(group.title, f"{group.size:,}", group.examples) for group in summary.groups(result)]
    same, moved = summary.unchanged(result)
    if same:
        rows.append(("Unchanged functions", f"{same:,}", f"{moved:,} moved" if moved else ""))
    if rows:
        page.line()
        page.table(rows, ("Change", "Count", "Which"), "lrl")


def _limits(result: Comparison) -> list[str]:
    """What was compared as bytes; for a tree or an archive, with the number of files."""
    notes = Counter(note for part in result.walk() for note in part.details.compared_as_bytes)
    if not result.children:
        return list(notes)
    noun = "file" if result.kind == "directory" else "member"
    return [f"{note} ({counted(count, noun)})" for note, count in notes.items()]


def _show_limits(page: Page, notes: Sequence[str]) -> None:
    shown = page.first(notes, _MAX_ITEMS)
    if shown:
        page.line()
    for note in shown:
        page.line(page.paint(wording.limit(note), YELLOW))
    page.left_out(len(notes) - len(shown), "such note", "")


def _show_children(page: Page, result: Comparison) -> None:
    noun = "file" if result.kind == "directory" else "member"
    counts = [f"{n:,} {summary.FILE_VERDICTS[it]}" for it, n in summary.verdict_counts(result)]
    page.line()
    page.line(f"{noun.capitalize()}s: {', '.join(counts)}")
    differing = summary.by_gravity(result.children)
    shown = page.first(differing, _MAX_CHILDREN)
    if shown:
        page.line()
        rows = [
            (
                page.paint(summary.FILE_VERDICTS[child.verdict], _verdict_style(child.verdict)),
                summary.child_name(child),
                summary.sentence(child),
            )
            for child in shown
        ]
        page.table(rows, ("Verdict", noun.capitalize(), "What"), "lll")
        page.left_out(len(differing) - len(shown), noun, "")


def _show_details(page: Page, result: Comparison, listings: int) -> None:
    if not page.options.functions:
        _show_changes(page, result, listings)
    elif chosen := _chosen(page, result):
        show_functions(page, chosen, len(chosen), page.options.context)
    children = [it for it in summary.by_gravity(result.children) if _has_details(page, it)]
    shown = page.first(children, _MAX_DETAILED_CHILDREN)
    for child in shown:
        page.heading(f"{summary.child_name(child)}: {summary.headline(child)}", "=")
        _show_limits(page, child.details.compared_as_bytes)
        _show_details(page, child, max(2, listings // len(shown)))
    if len(shown) < len(children):
        page.line()
        page.left_out(len(children) - len(shown), "changed file", "")


def _chosen(page: Page, result: Comparison) -> list[FunctionChange]:
    def is_chosen(change: FunctionChange) -> bool:
        names = [
            wording.function_name(change),
            change.label,
            change.old.label if change.old else "",
        ]
        return any(part in name for part in page.options.functions for name in names)

    return list(filter(is_chosen, result.details.functions))


def _has_details(page: Page, child: Comparison) -> bool:
    """Whether there is more to say than its row in the table does."""
    if page.options.functions:
        return any(_chosen(page, part) for part in child.walk())
    if child.verdict == "metadata" and page.options.limited:
        return False
    details = child.details
    return bool(child.children or details.functions or details.verdict != "identical")


def _show_changes(page: Page, result: Comparison, listings: int) -> None:
    details, context = result.details, page.options.context
    functions = summary.functions_by_group(details.functions)

    def show_group(title: str, listed: int, context: int) -> None:
        if changes := functions[title]:
            page.heading(f"{title}: {counted(len(changes), 'function')}")
            show_functions(page, changes, listed, context)

    show_group(summary.LOGIC, listings, context)
    show_group(summary.AS_BYTES, listings, context)
    _show_findings(page, details.findings)
    _show_data(page, details.data)
    _show_properties(page, summary.LOADER, details.loader)
    for title in summary.CONSTANTS, summary.RECOMPILED, summary.REGISTERS:
        show_group(title, min(listings, _MAX_MINOR_LISTINGS), context)
    _show_properties(page, summary.METADATA, details.metadata)
    _show_regions(page, details.regions)


def _show_findings(page: Page, findings: Sequence[Finding]) -> None:
    if not findings:
        return
    page.heading(summary.FINDINGS)
    shown = page.first(findings, _MAX_ITEMS)
    for finding in shown:
        page.line(page.paint(visible(finding.what), BOLD))
        _show_sides(page, wording.extent(finding.old) or None, wording.extent(finding.new) or None)
        if finding.preview:
            page.line(f"    {page.fitted(wording.preview(finding), _MAX_TEXT)}")
    page.left_out(len(findings) - len(shown), "place", "")


def _show_data(page: Page, changes: Sequence[DataChange]) -> None:
    if not changes:
        return
    page.heading(f"{summary.DATA}: {counted(len(changes), 'change')}")
    shown = page.first(changes, _MAX_ITEMS)
    for change in shown:
        users = wording.data_users(change)
        page.line(wording.data_place(change) + page.paint(users and f", used by {users}", DIM))
        texts = (wording.data_text(change, text) for text in (change.old_text, change.new_text))
        _show_sides(page, *_around_difference(page, *texts))
    page.left_out(len(changes) - len(shown), "change", "")


def _around_difference(page: Page, old: str | None, new: str | None) -> tuple[str | None, ...]:
    """Two long texts are cut so that their first difference shows."""
    if old and new and page.options.limited and max(len(old), len(new)) > _MAX_TEXT:
        same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        start = (min(len(old), len(new)) if same is None else same) - _MAX_TEXT // 4
        if start > 0:
            page.is_cut = True
            return "..." + old[start:], "..." + new[start:]
    return old, new


def _show_sides(page: Page, old: str | None, new: str | None) -> None:
    for sign, text, style in ("-", old, RED), ("+", new, GREEN):
        if text is not None:
            page.line(page.paint(f"  {sign} {page.fitted(text, _MAX_TEXT)}", style))


def _show_properties(page: Page, title: str, changes: Sequence[Change]) -> None:
    if not changes:
        return
    page.heading(title)
    by_name: dict[str, list[Change]] = {}
    for change in changes:
        by_name.setdefault(change.what, []).append(change)
    # Limited name by name, so that a thousand exports cannot hide one new library.
    for what in page.first(list(by_name), _MAX_ITEMS):
        shown = page.first(by_name[what], _MAX_ITEMS)
        for change in shown:
            style = GREEN if change.old is None else RED if change.new is None else ""
            page.line("  " + page.paint(page.fitted(wording.change_text(change), _MAX_TEXT), style))
        page.left_out(len(by_name[what]) - len(shown), f"{visible(what)} change")
    page.left_out(len(by_name) - len(page.first(list(by_name), _MAX_ITEMS)), "change")


def _show_regions(page: Page, regions: Sequence[Region]) -> None:
    """A few ranges are a patch, and worth listing; many are a rebuild."""
    if not regions:
        return
    page.heading(f"Differing bytes: {counted(len(regions), 'range')}")
    if page.options.limited and len(regions) > _MAX_REGIONS:
        page.line("  " + summary.regions_sentence(regions))
        page.line(page.paint("  --all lists each range with its owner.", DIM))
        return
    for region in regions:
        old, new = wording.extent(region.old), wording.extent(region.new)
        extent = new if old == new else f"{old or 'nothing'} -> {new or 'nothing'}"
        cause = page.paint(" (layout)", DIM) if region.cause == "layout" else ""
        page.line(f"  {visible(region.owner)}: {extent}{cause}")
