"""Record GNU's output for the made-up samples: `python -m tests.views.readelf.record`."""

import hashlib
import json
import tempfile
from pathlib import Path

from tests.support import gnu
from tests.views.readelf.samples import CASES, OS_ABIS, SHAPES, sample

RECORDED = Path(__file__).with_name("recorded.json")


def runs(case, folder):
    """A name and a command line for each kind of file and each set of options of a case."""
    fill, kind, options = case
    for shape, abi in zip(SHAPES, OS_ABIS, strict=True):
        path = folder / "sample"
        path.write_bytes(sample(fill, kind, *shape, abi))
        for words in options:
            yield f"{fill.__name__} type {kind} abi {abi} {words}", [*words.split(), path]


def digest(result):
    return f"{result.status} {hashlib.sha256(result.stdout).hexdigest()[:16]}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        digests = {
            name: digest(gnu("readelf", *words))
            for case in CASES
            for name, words in runs(case, Path(scratch))
        }
    RECORDED.write_text(json.dumps(digests, indent=0) + "\n")
