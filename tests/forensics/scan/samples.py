"""What the tests of the scan share."""

import json
import shutil

from binutils.forensics.scan.files import scan_file
from tests.patching import Patch
from tests.support import FIXTURES, ours

SCAN = FIXTURES / "scan"


def patch(name="full"):
    return Patch(SCAN / name)


def findings(patched, folder):
    """The details of each kind."""
    found = {}
    for kind, detail in scan_file(patched.save(folder)).findings:
        found[kind] = found.get(kind, "") + detail + "\n"
    return found


def rows(*words):
    return [json.loads(line) for line in ours("elfscan", "--json", *words).stdout.splitlines()]


def copies(folder, count):
    for number in range(count):
        shutil.copy(SCAN / "full", folder / f"{number:04}")
