"""Link real programs in every way, and hold the results against GNU ld's.

python -m tests.link.real [--cache FOLDER] [PATTERN...]

A case is named PROGRAM/MACHINE/MODE/VARIANT, such as duktape/rv64/static/gc.
"""

import argparse
import sys
import tempfile
from fnmatch import fnmatch

import pytest

from tests.link.real.programs import all_cases, check


def outcome(case, cache):
    with tempfile.TemporaryDirectory() as folder:
        try:
            check(case, cache, folder)
        except pytest.skip.Exception as reason:
            return f"skipped: {reason}"
        except AssertionError as error:
            return f"FAILED: {error}"
    return "ok"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", help="an existing folder that keeps compiled objects")
    parser.add_argument("patterns", nargs="*", default=["*"], help="shell patterns of cases")
    arguments = parser.parse_args()
    cases = [c for c in all_cases() if any(fnmatch(str(c), p) for p in arguments.patterns)]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            results.append(outcome(case, arguments.cache or scratch))
            print(f"{case}: {results[-1]}", flush=True)
    print(f"{results.count('ok')} of {len(cases)} cases pass")
    return not cases or any(result.startswith("FAILED") for result in results)


if __name__ == "__main__":
    sys.exit(main())
