"""Compare pyas with GNU as on what GCC and Clang make of real C and C++."""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from tests.asm.compare import outcome_differences, run_pyas
from tests.asm.corpus.cache import CompileError, Entry
from tests.asm.corpus.cases import all_cases

COLUMNS = ("files", "lines", "equal", "identical", "different", "GNU refuses", "not compiled")


# They count as different, but do not fail the run. docs/accuracy.md has the cause.
KNOWN = {"i386/gcc-sanitized/classes"}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.asm.corpus", description=__doc__)
    add = parser.add_argument
    add("only", nargs="?", default="", help="a regular expression for TARGET/gcc-O2/SOURCE")
    add("--cache", default=Path(tempfile.gettempdir(), "corpus"), help="where output is kept")
    add("--build", action="store_true", help="only fill the cache")
    add("--cached", action="store_true", help="only use what is in the cache")
    add("--held-out", action="store_true", help="use the sources kept for measuring")
    add("--sample", type=int, help="take this many files at random")
    add("--seed", type=int, default=0)
    add("--max-size", type=int, help="leave out assembly of more bytes")
    add("--show", type=int, default=5, help="show the differences of this many files")
    return parser.parse_args()


def chosen_entries(arguments):
    cases = [c for c in all_cases(arguments.held_out) if re.search(arguments.only, c.name)]
    entries = [Entry(arguments.cache, case) for case in cases]
    if arguments.cached:
        entries = [entry for entry in entries if entry.is_ready]
    if limit := arguments.max_size:
        entries = [e for e in entries if not e.is_ready or e.path.stat().st_size <= limit]
    if arguments.sample and arguments.sample < len(entries):
        entries = random.Random(arguments.seed).sample(entries, arguments.sample)
    return entries


def judge(entry, row):
    """Count the entry in its row, and return what differs."""
    expected = entry.expected
    if expected.data is None:
        row["GNU refuses"] += 1
        return []
    actual = run_pyas(entry.case.target, entry.path, entry.options)
    found = outcome_differences(expected, actual)
    row.update(files=1, lines=entry.path.read_bytes().count(b"\n"))
    row.update(["different" if found else "equal"], identical=expected.data == actual.data)
    return found


def print_table(rows):
    print(f"\n{'':14}" + "".join(f"{column:>13}" for column in COLUMNS))
    for name, row in [*sorted(rows.items()), ("all", sum(rows.values(), Counter()))]:
        print(f"{name:14}" + "".join(f"{row[column]:13,}" for column in COLUMNS))


def main():
    arguments = parse_arguments()
    rows = defaultdict(Counter)
    failures = 0
    for entry in chosen_entries(arguments):
        row = rows[f"{entry.case.target} {entry.case.compiler}"]
        try:
            if not entry.is_ready:
                entry.build()
        except CompileError as error:
            row["not compiled"] += 1
            print(f"{entry.case.name}: not compiled: {error}", flush=True)
            continue
        if not arguments.build and (found := judge(entry, row)):
            failures += entry.case.name not in KNOWN
            shown = found if failures <= arguments.show else found[:1]
            print(f"{entry.path} {' '.join(entry.options)}", *shown, sep="\n  ", flush=True)
    if not arguments.build:
        print_table(rows)
    return 1 if failures or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
