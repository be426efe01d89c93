"""Time each installed command and the API beside their peers, and print two Markdown tables.

docs/performance.md has the method.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.speed.clock import Clock, figure, speed
from benchmarks.speed.inputs import CACHE, Unavailable
from benchmarks.speed.rows import ROWS
from benchmarks.speed.targets import TARGETS

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
COLUMNS = ["Work, inputs", "Small", "Large", "Largest", "Peak MB (peer's)", "Growth (work's)"]
TARGET_COLUMNS = ["Work", "Target", "Measured", "Met"]
GOAL = 2  # Times the speed of the fastest peer.


def compare(clock, make_job, steps):
    cells, costs, sizes = [], [], []
    for job in map(make_job, range(steps)):
        ours = clock.ours(job)
        name, theirs = clock.peer(job, patience=1.2 * GOAL * ours.wall)
        cells.append(f"{ours.wall:.3f} s, {speed(ours, name, theirs)}")
        costs.append(ours)
        sizes.append(job.size or ours.printed)
    memory = f"{ours.peak_mb:.0f} ({'over ' * theirs.is_cut_short}{theirs.peak_mb:.0f})"
    if steps < 3:
        return [*cells, *[""] * (3 - steps), memory, ""]
    growth = f"{figure(costs[2].wall / costs[1].wall)}x ({figure(sizes[2] / sizes[1])}x)"
    return [*cells, memory, growth]


def hold(clock, target):
    measured, is_met = target.check(clock)
    return [target.asked, measured, "yes" if is_met else "**no**"]


def line_of(cells):
    return f"| {' | '.join(cells)} |\n"


def heading_of(columns):
    return line_of(columns) + line_of(["---"] * len(columns))


def update_page(columns, names, new_lines):
    """Rows that were not run keep their figures."""
    before, heading, rest = PAGE.read_text().partition(heading_of(columns))
    table = re.match(r"(\|.*\n)*", rest)[0]
    lines = {line[2:].partition(" | ")[0]: line for line in table.splitlines(True)} | new_lines
    new_table = "".join(lines.get(name, "") for name in names)
    PAGE.write_text(before + heading + new_table + rest.removeprefix(table))


def tabulate(columns, rows, cells_of, settings):
    """Print the chosen rows as they are measured, and return how many could not be."""
    chosen = [name for name in rows if is_chosen(name, settings.words)]
    if chosen:
        print("\n" + heading_of(columns), end="")
    failures = 0
    for name in chosen:
        try:
            line = line_of([name, *cells_of(rows[name])])
        except (Unavailable, subprocess.CalledProcessError, FileNotFoundError) as error:
            cause = f"it needs {error}" if isinstance(error, Unavailable) else error
            print(f"{name} is left out: {cause}", file=sys.stderr)
            failures += 1
            continue
        print(line, end="", flush=True)
        if settings.update:
            update_page(columns, rows, {name: line})
    return failures


def is_chosen(name, words):
    return not words or any(word in name.replace("`", "") for word in words)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose names hold one of these")
    parser.add_argument("--table", choices=["peers", "targets"], help="run only this table")
    parser.add_argument("--runs", type=int, default=5, help="at most; the fastest is reported")
    parser.add_argument("--patience", type=float, default=10, help="with a peer, in seconds")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--small", action="store_true", help="only the first table's small inputs")
    extent.add_argument("--update", action="store_true", help=f"put the rows in docs/{PAGE.name}")
    return parser.parse_args()


def main():
    settings = parse_arguments()
    CACHE.mkdir(exist_ok=True)
    clock, steps = Clock(settings.runs, settings.patience), 1 if settings.small else 3
    failures = 0
    if settings.table != "targets":
        failures += tabulate(COLUMNS, ROWS, lambda row: compare(clock, row, steps), settings)
    if settings.table != "peers" and not settings.small:
        failures += tabulate(TARGET_COLUMNS, TARGETS, lambda row: hold(clock, row), settings)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
