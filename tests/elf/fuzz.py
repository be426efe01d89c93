"""Coverage-guided fuzzing of the reader and the views, seeded with our own fixtures.

pip install atheris
python -m tests.elf.fuzz -max_total_time=600 "$(mktemp -d)" fixtures/bin
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["binutils"]):
    from tests.elf.test_damage import check_every_view

    # The views load late, and would escape instrumentation.
    check_every_view(Path("fixtures/bin/x86_64.elf"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")

        def one_input(data):
            path.write_bytes(data)
            check_every_view(path)

        atheris.Setup(sys.argv, one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
