"""Every command line on every fixture gives what GNU gave, with no need for GNU."""

import json

import pytest

from tests.support import ours
from tests.sweep.cases import cases_for
from tests.sweep.corpus import machine_of
from tests.sweep.record import BINARIES, RECORD, digest, fixture_names

RECORDED = json.loads(RECORD.read_text())


@pytest.mark.parametrize("name", fixture_names())
def test_output_and_status_are_gnus(name, monkeypatch):
    monkeypatch.chdir(BINARIES)
    actual = {" ".join(case): digest(ours(*case, name)) for case in cases_for(machine_of(name))}
    assert actual == RECORDED[name], f"see: python -m tests.sweep fixtures/bin/{name}"
