"""Time pyelfscan against the same scan on LIEF and on pyelftools, as whole processes.

pip install . lief numpy pyelftools && python benchmarks/scan/run.py /usr/bin
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))  # Last, so that the installed package wins.
from benchmarks.timing import ENVIRONMENT, fastest
from binutils.parallel import worker_count

HERE = Path(__file__).parent
COMPARED = ("sha256", "entropy", "build_id", "libraries")


def answers(output):
    with open(output) as lines:
        return {row["path"]: [row[key] for key in COMPARED] for row in map(json.loads, lines)}


def compare(directories, processes, runs, output):
    commands = {
        "pyelfscan": [Path(sys.executable).with_name("pyelfscan"), "--json", "-j"],
        "LIEF": [sys.executable, HERE / "on_lief.py"],
        "LIEF, our counter": ["env", "COUNTER=pillow", sys.executable, HERE / "on_lief.py"],
        "pyelftools": [sys.executable, HERE / "on_pyelftools.py"],
    }
    ours = None
    for name, command in commands.items():
        words = [*command, str(processes), *directories]
        wall, cpu, peak = fastest(words, output, runs, statuses=(0, 1))
        rows = answers(output)
        if not rows:
            sys.exit(f"{name} found no ELF files")
        ours = ours or (rows, wall)
        differing = sum(rows.get(path) != row for path, row in ours[0].items())
        print(
            f"| {name} | {processes} | {len(rows)} | {wall:.2f} | {cpu:.2f}"
            f" | {len(rows) / wall:.0f} | {wall / ours[1]:.1f} | {peak:.0f} | {differing} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+")
    parser.add_argument("--runs", type=int, default=3, help="the fastest is reported")
    arguments = parser.parse_args()
    # Or numpy would start threads that no scanner has a use for.
    ENVIRONMENT["OPENBLAS_NUM_THREADS"] = "1"
    print("| Scanner | Processes | Files | Wall s | CPU s | Files/s | Time | Peak MB | Differing |")
    print("| --- " * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for processes in sorted({1, worker_count()}):
            compare(arguments.directories, processes, arguments.runs, Path(folder, "rows"))


if __name__ == "__main__":
    main()
