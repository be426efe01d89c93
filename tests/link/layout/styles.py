"""Scripts in the styles of real projects, and what GNU ld makes of them.

`python -m tests.link.layout.styles` records that again.
"""

import json
import tempfile
import zlib
from pathlib import Path

from tests.link.layout.bench import Bench, comparable, outcome
from tests.link.support import I386, RV32, RV64, X86_64

FOLDER = Path(__file__).parent / "scripts"
RECORD = FOLDER / "expected.json"
CASES = {
    f"{name}-{target}": (name, target)
    for name, targets in {
        "microcontroller": [RV32],
        "board": [RV32],
        "rtos": [RV32, I386],
        "teaching_kernel": [RV64],
        "higher_half": [I386],
        "protocol_kernel": [X86_64, RV64],
        "boot_loader": [RV64],
        "boot_sector": [I386],
        "overlays": [RV32],
        "by_attributes": [RV32],
    }.items()
    for target in targets
}


def furnished(folder, target):
    bench = Bench(folder, target)
    bench.add(
        "main.o",
        *(".text ax 50 4 main", ".text.startup ax 14 2", ".text.hot ax 30 16 hot"),
        *(".rodata a 9 4 table", ".rodata.str a 21 1", ".rodata.cst a 16 16"),
        *(".data aw 5 4 counter", ".data.big aw 70 8", ".sdata aw 4 4 small"),
        *(".bss aw0 100 8 buffer", ".sbss aw0 2 2", ".tdata awT 6 4 own", ".tbss awT0 8 8 zero"),
        *(".ctor.20 a 4 4", ".list_b aw 12 8 second", "my_set a 8 4", ".comment - 7 1"),
    )
    bench.add(
        "start.o",
        *(".vectors a 64 4 vectors", ".text ax 22 2 _start", ".init ax 10 2"),
        *(".data aw 0 1", ".bss aw0 0 1", ".note.board an 12 4"),
    )
    return bench.add(
        "driver.o",
        *(".text ax 0 2", ".text.send ax 38 2 send", ".text.unlikely ax 6 2"),
        *(".ramfunc ax 26 4 flash_write", ".fast aw 12 4 fast", ".noinit aw0 16 4 kept"),
        *(".ctor.3 a 4 4 early", ".list_a aw 12 8 first", ".bss.x aw0 3 1", ".comment - 5 1"),
    )


def script_of(case):
    return (FOLDER / f"{CASES[case][0]}.ld").read_text()


def summary(result, usage):
    """What must be as GNU has it, in lines that show a difference plainly."""

    def line(*fields):
        return " ".join(f"{field:x}" if isinstance(field, int) else field for field in fields)

    return {
        "sections": [line(*row) for row in result.sections],
        "symbols": " ".join(f"{name}={value:x}" for name, value in sorted(result.symbols.items())),
        "absolute": " ".join(result.absolute),
        "segments": [line(*row) for row in comparable(result.segments)],
        "checksum": zlib.crc32(b"".join(data for _, data in sorted(result.image.items()))),
        "usage": usage.splitlines()[1:],
    }


def gnu_summary(case):
    with tempfile.TemporaryDirectory() as folder:
        done = furnished(folder, CASES[case][1]).run_gnu(script_of(case), "--print-memory-usage")
        assert done.returncode == 0, done.stderr
        return summary(outcome(Path(folder) / "gnu"), done.stdout)


if __name__ == "__main__":
    RECORD.write_text(json.dumps({case: gnu_summary(case) for case in CASES}, indent=1) + "\n")
