"""Record digests of GNU's output for every fixture: `python -m tests.sweep.record`."""

import hashlib
import json
import os

from tests.support import FIXTURES, gnu
from tests.sweep.cases import cases_for
from tests.sweep.corpus import machine_of

BINARIES = FIXTURES / "bin"
RECORD = FIXTURES / "gnu-2.40.json"


def digest(result):
    return f"{result.status}:{hashlib.sha256(result.stdout).hexdigest()[:12]}"


def fixture_names():
    names = {path.name for path in BINARIES.iterdir() if machine_of(path) is not None}
    return sorted(names - {"bsd.a"})  # GNU 2.40 cannot read BSD archives of ELF files.


def main():
    os.chdir(BINARIES)
    lines = []
    for name in fixture_names():
        digests = {" ".join(case): digest(gnu(*case, name)) for case in cases_for(machine_of(name))}
        lines.append(f"{json.dumps(name)}: {json.dumps(digests)}")
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
