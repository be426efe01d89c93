"""Linking from Python, with the words of pyld's command line."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from binutils.cli.flags.ld import ALL_OPTIONS
from binutils.cli.flags.ld_settings import read_options
from binutils.cli.options import parse
from binutils.collector import collector_paused
from binutils.link.pipeline import run_link
from binutils.link.report import Report
from binutils.link.state import Link
from binutils.words import Word, listed


class LinkResult(NamedTuple):
    warnings: list[str]
    text: str  # What pyld would print on standard output, such as the map under -M.


def link_files(arguments: Iterable[Word], output: Word) -> LinkResult:
    """Link files, given among pyld's options in pyld's order. Raises `LinkError` on failure."""
    options = read_options(parse(ALL_OPTIONS, listed(arguments), one_dash=True))
    options.output = os.fspath(output)
    shown: list[str] = []
    report = Report(lambda line: None, shown.append)
    with collector_paused():
        _dismantle(run_link(options, report))
    return LinkResult(report.warnings, "".join(shown))


def _dismantle(link: Link) -> None:
    """Break the large cycles. Counting references frees many times as fast as the collector."""
    for release in link.releases:
        release()
    for file in (link.internal, *link.objects, *link.libraries):
        for section in file.sections:
            section.set_relocations([])
            section.group = section.output = section.holder = section.holders = None
        file.sections, file.symbols = [], []
    link.symbols.by_name.clear()
    vars(link).clear()
