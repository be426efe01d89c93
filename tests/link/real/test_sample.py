"""A few of the cases of `python -m tests.link.real`."""

import pytest

from tests.link.real.programs import all_cases, check

CASES = {str(case): case for case in all_cases()}
SAMPLE = [
    "exceptions/x86-64/static/gc",
    "exceptions/i386/pie/partial",
    "exceptions/rv64/dynamic/partial",
    "lua/x86-64/pie/stripped",
    "zstd/x86-64/dynamic/compressed",
]


@pytest.mark.parametrize("name", SAMPLE)
def test_it_links_runs_and_can_be_debugged(name, tmp_path):
    check(CASES[name], tmp_path, tmp_path)
