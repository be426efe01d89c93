"""Compare pyas with GNU as, capstone and keystone on x86 instructions, line by line."""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter

from binutils.asm.cross_check import keystone_check, x86
from binutils.asm.cross_check.sample import Disagreement, Sample, Unchecked, Value
from tests.asm.x86.excuses import excuse
from tests.asm.x86.generate import assemblable_forms, form_lines, mutate
from tests.asm.x86.lines import SETUPS, Setup, compare

JUDGES = {"capstone": x86.check, "keystone": keystone_check.check}


class Tally:
    """Counts verdicts by (judge, verdict), and keeps the lines that nothing excuses."""

    def __init__(self):
        self.counts = Counter()
        self.examples = {}
        self.failures = []

    def add(self, judge, verdict, example):
        self.counts[judge, verdict] += 1
        self.examples.setdefault((judge, verdict), example)
        if verdict == "DIFFERENT":
            self.failures.append(f"{judge}: {example}")

    def against_gnu(self, lines, setup):
        """Return (line, bytes) for the lines on whose bytes both agree, relocations aside."""
        agreed = []
        for line, expected, actual in compare(list(dict.fromkeys(lines)), setup):
            if expected == actual:
                verdict = "equal" if actual is not None else "both refuse"
                agreed += [(line, actual)] * (actual is not None)
            else:
                verdict = excuse(line, setup, expected, actual) or "DIFFERENT"
            self.add("GNU", verdict, f"{setup.heading}; {line}: {expected} and {actual}")
        return agreed

    def against_others(self, agreed, setup, judges):
        for line, result in agreed:
            code, *relocations = result.split()
            sample = Sample(line, bytes.fromhex(code), setup.bits, setup.syntax, 0x1000)
            sample = sample._replace(is_relocated=bool(relocations))
            for judge in judges:
                example = f"{setup.heading}; {line}: {code}"
                try:
                    JUDGES[judge](sample, _evaluate)
                except Unchecked as reason:
                    self.add(judge, str(reason), example)
                except Disagreement as cause:
                    self.add(judge, "DIFFERENT", f"{example}, but {cause}")
                else:
                    self.add(judge, "equal", example)


def _evaluate(text):
    """The generated expressions are `away`, which is undefined, and `.` plus a number."""
    return Value(0x1000 + int(text[1:] or "0", 0), True) if text.startswith(".") else None


def check_forms(tally, rng, copies, judges, forms=None):
    """Return the forms for which no setup had a line that both assemblers accept."""
    forms = forms or assemblable_forms()
    reached = set()
    for setup in SETUPS:
        pairs = list(form_lines(rng, setup, copies, forms))
        agreed = tally.against_gnu([line for _, line in pairs], setup)
        tally.against_others(agreed, setup, judges)
        accepted = {line for line, _ in agreed}
        reached |= {form for form, line in pairs if line in accepted}
    return [form for form in forms if form not in reached]


def check_mutations(tally, rng, copies, forms=None):
    for setup in SETUPS:
        lines = [line for _, line in form_lines(rng, setup, copies, forms)]
        tally.against_gnu([mutate(rng, line, setup) for line in lines for _ in range(2)], setup)


def check_binary(tally, path):
    """Assemble what GNU objdump makes of a real program, without its direct branches."""
    with open(path, "rb") as file:
        mode = "64" if file.read(5)[4] == 2 else "32"
    for syntax in "att", "intel":
        command = ["objdump", "-d", "--no-show-raw-insn", "--no-addresses", "-M", syntax, path]
        listing = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        texts = {text.partition("#")[0] for text in re.findall(r"(?m)^\t(\w.*)$", listing)}
        lines = [" ".join(text.split()) for text in sorted(texts) if not re.search("<|bad", text)]
        tally.against_gnu(lines, Setup(mode, syntax))


def main():
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("what", nargs="+", help='"forms", "mutations", or ELF files')
    parser.add_argument("--copies", type=int, default=2, help="lines for each form and setup")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only-gnu", action="store_true", help="leave out capstone and keystone")
    parser.add_argument("--show", type=int, default=20, help="list this many differences")
    arguments = parser.parse_args()
    tally, rng = Tally(), random.Random(arguments.seed)
    for what in arguments.what:
        if what == "forms":
            missed = check_forms(tally, rng, arguments.copies, () if arguments.only_gnu else JUDGES)
            print(f"{len(assemblable_forms())} forms; never accepted by both:", *missed)
        elif what == "mutations":
            check_mutations(tally, rng, arguments.copies)
        else:
            check_binary(tally, what)
    for (judge, verdict), count in sorted(tally.counts.items()):
        print(f"{judge:9}{count:8,}  {verdict}  ({tally.examples[judge, verdict]})")
    print(*tally.failures[: arguments.show], sep="\n")
    return bool(tally.failures)


if __name__ == "__main__":
    sys.exit(main())
