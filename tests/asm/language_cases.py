"""The sources under language/, and digests of the objects that GNU as makes of them.

A line `## name` or `## name: TARGET...` starts a case. `python -m tests.asm.language_cases`
records the digests again.
"""

import hashlib
import json
import re
import tempfile
from pathlib import Path

from tests.asm.compare import run_gnu

FOLDER = Path(__file__).parent / "language"
RECORDED = FOLDER / "recorded.json"
USUAL_TARGETS = ("x86_64", "i386", "rv64")


def read_cases():
    """(target, source) by a name like "data/fills/rv64"."""
    cases = {}
    for path in sorted(FOLDER.glob("*.s")):
        parts = re.split(r"^## (.*)\n", path.read_text("utf-8"), flags=re.MULTILINE)
        for heading, source in zip(parts[1::2], parts[2::2], strict=True):
            name, _, targets = heading.partition(":")
            for target in targets.split() or USUAL_TARGETS:
                cases[f"{path.stem}/{name}/{target}"] = target, source
    return cases


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def record():
    digests = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "source.s")
        for name, (target, source) in read_cases().items():
            path.write_text(source, "utf-8")
            outcome = run_gnu(target, path)
            assert outcome.data, f"{name}: {outcome.messages}"
            digests[name] = digest(outcome.data)
    RECORDED.write_text(json.dumps(digests, indent=1) + "\n")


if __name__ == "__main__":
    record()
