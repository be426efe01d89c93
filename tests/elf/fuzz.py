"""Coverage-guided fuzzing, seeded with our own fixtures.

    pip install atheris
    python -m tests.elf.fuzz reader -max_total_time=600 "$(mktemp -d)" fixtures/bin

`reader` reads every table through the API. `views` runs the commands, and is slower.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["binutils"]):
    from tests.elf.test_damage import check_every_view, read_everything

    # Much is imported late, and would escape instrumentation.
    for seed in Path("fixtures/bin").iterdir():
        check_every_view(seed)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")

        def run_views(data):
            path.write_bytes(data)
            check_every_view(path)

        target = {"reader": read_everything, "views": run_views}[sys.argv.pop(1)]
        atheris.Setup(sys.argv, target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
