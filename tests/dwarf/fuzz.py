"""Coverage-guided fuzzing of the debug sections, seeded with our own fixtures.

    pip install atheris
    python -m tests.dwarf.fuzz -max_total_time=600 "$(mktemp -d)"

An input chooses a fixture and changes bytes of its debug sections, so that it stays an ELF file.
"""

import struct
import sys
import tempfile
from pathlib import Path

import atheris

INSTRUMENTED = [
    "binutils.dwarf",
    "binutils.views.dwarf",
    "binutils.views.nm.sources",
    "binutils.views.objdump.source_notes",
    "binutils.views.source_lines",
]

with atheris.instrument_imports(include=INSTRUMENTED):
    from tests.dwarf.test_damage import SOURCES, check_every_view, debug_spans, read_everything

    # Much is imported late, and would escape instrumentation.
    for seed in SOURCES:
        check_every_view(seed)

CHANGE = struct.Struct("<BHB")  # A section, an offset in it and a byte.
SEEDS = [(data, debug_spans(data)) for data in map(Path.read_bytes, SOURCES)]


def damaged(recipe):
    original, spans = SEEDS[sum(recipe[:1]) % len(SEEDS)]
    data = bytearray(original)
    for start in range(1, len(recipe) - CHANGE.size + 1, CHANGE.size):
        section, offset, byte = CHANGE.unpack_from(recipe, start)
        span = spans[section % len(spans)]
        data[span[offset % len(span)]] = byte
    return data


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")

        def run(recipe):
            path.write_bytes(data := damaged(recipe))
            check_every_view(path)
            read_everything(data)

        atheris.Setup([*sys.argv, "-max_len=65", "-len_control=0"], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
