"""Compare every tool and flag with GNU's on real files: `python -m tests.sweep --help`."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.sweep.cases import cases_for, small_tool_cases
from tests.sweep.compare import compare
from tests.sweep.corpus import GROUPS, machine_of, sample


def compare_file(only, path):
    cases = cases_for(machine_of(path)) + small_tool_cases()
    cases = [case for case in cases if re.search(only, " ".join(case))]
    return path, [(case, compare(case, path)) for case in cases]


def row_of(case):
    if case == ("objdump", "-dr"):
        return "objdump -dr"
    is_listing = case[0] == "objdump" and re.match(r"-d|-D|--disassemble", case[1])
    return "objdump, other listings" if is_listing else case[0]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.sweep", description=__doc__)
    parser.add_argument("paths", nargs="*", help="files to use instead of a sample of the system's")
    parser.add_argument("--files", type=int, default=1200, help="size of the sample")
    parser.add_argument("--max-size", type=int, default=2_000_000, help="in bytes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a regular expression for the command lines")
    parser.add_argument("--jobs", type=int)
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    share = -(-arguments.files // len(GROUPS))
    paths = arguments.paths or [
        path
        for group in GROUPS
        for path in sample(group, share, arguments.max_size, arguments.seed)
    ]
    rows = defaultdict(Counter)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for path, outcomes in pool.map(partial(compare_file, arguments.only), paths):
            for case, outcome in outcomes:
                row = rows[row_of(case)]
                row.update({"runs": 1, outcome.verdict: 1})
                row.update(lines=outcome.lines, wrong=outcome.wrong_lines)
                if outcome.verdict != "equal":
                    heading = f"{outcome.verdict}: {' '.join(case)} {path} ({outcome.wrong_lines})"
                    print(f"{heading}\n    {outcome.example}", flush=True)
    print(f"\n{len(paths)} files")
    columns = ("runs", "equal", "excused", "different", "lines", "wrong")
    print(f"{'':24}" + "".join(f"{column:>12}" for column in columns))
    for name, row in sorted(rows.items()):
        print(f"{name:24}" + "".join(f"{row[column]:12}" for column in columns))
    return 1 if not rows or any(row["different"] for row in rows.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
