"""Record digests of GNU's debug views of the fixtures: `python -m tests.dwarf.record`."""

import json
import os

from tests.support import FIXTURES, gnu
from tests.sweep.record import digest

FOLDER = FIXTURES / "dwarf"
RECORD = FIXTURES / "gnu-2.40-dwarf.json"

ADDRESSES = " ".join(f"{base + step:x}" for base in (0, 0x400110) for step in range(0, 150, 25))
JUMPS = "objdump -d --visualize-jumps=extended-color"
CASES = [
    *(f"readelf -w{letter}" for letter in "iaRosOArmptkglLfF"),
    "readelf -WwlL",
    "nm -l",
    "objdump -Sl --inlines",
    JUMPS,
    f"addr2line -afip {ADDRESSES} -e",
    "addr2line -fs -j.text 0 10 44 total+3 5000 -e",
    "readelf -Wwi",
    "readelf --debug-dump=info,abbrev,no-follow-links",
    "readelf -wi --dwarf-depth=2",
    "readelf -wi --dwarf-start=0x40 --dwarf-depth=3",
    "readelf -x.debug_abbrev -wirk -n",
    "objdump -WiaRosk",
    "objdump -tr --dwarf=info --wide",
]
# Where GNU prints what the file does not say. test_differences.py has the right answers.
_CLANG_5 = ("clang5.o", "s390x.o")
MISREAD_BY_GNU = {
    *((name, "readelf --debug-dump=info,abbrev,no-follow-links") for name in _CLANG_5),
    ("s390x.o", "readelf -wm"),
    ("clang5.o", "readelf -wg"),
    *(("stripped", case) for case in CASES if case.startswith("objdump")),
    ("shared", "objdump -WiaRosk"),
    *(("gcc64.o", case) for case in CASES if case.startswith(("addr2line", "nm", "objdump -S"))),
    *((name, JUMPS) for name in ("mips.o", "s390x.o")),
}


def runs():
    names = sorted(path.name for path in FOLDER.iterdir())
    whole = [name for name in names if not name.startswith(("split", "packed"))]
    pairs = [(name, case) for name in whole for case in CASES]
    pairs += [(name, f"readelf -w{letters}") for name in ("split4", "split5") for letters in "kapA"]
    pairs += [
        ("split4", "readelf -wi"),
        ("split4.dwo", "readelf -wo"),
        ("packed.dwp", "readelf -wa"),
    ]
    return [pair for pair in pairs if pair not in MISREAD_BY_GNU]


def main():
    os.chdir(FOLDER)
    recorded = {}
    for name, case in runs():
        recorded.setdefault(name, {})[case] = digest(gnu(*case.split(), name))
    lines = [f"{json.dumps(name)}: {json.dumps(digests)}" for name, digests in recorded.items()]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
