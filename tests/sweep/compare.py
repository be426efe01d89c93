"""One command line run by both tools. Nothing is normalised."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from tests.support import gnu, ours

# How GNU prints a constant that it has no name for. We print the name if there is one.
_NO_NAME = re.compile(rb"(?i)unknown|unrecognized|specific|LO(OS|PROC|USER)\+")
# GNU's nm prints these as they are. We spell them out.
_CONTROL = re.compile(rb"[\x00-\x08\x0b-\x1f]")
# GNU demangles the constructor that std::call_once instantiates with a wrong parameter type.
_MISREAD_BY_GNU = b"std::once_flag::_Prepare_execution::_Prepare_execution<"


def _is_excused(theirs, mine):
    escaped = _CONTROL.sub(lambda match: b"^%c" % (match[0][0] + 64), theirs)
    return escaped == mine or _NO_NAME.search(theirs) or _MISREAD_BY_GNU in theirs


class Outcome(NamedTuple):
    verdict: str  # "equal", "excused" (only by the patterns above) or "different"
    lines: int
    wrong_lines: int
    example: str


def compare(case, path):
    expected, actual = gnu(*case, path), ours(*case, path)
    lines = expected.stdout.count(b"\n")
    if expected.stdout == actual.stdout:
        if expected.status == actual.status:
            return Outcome("equal", lines, 0, "")
        example = f"status {actual.status}, not {expected.status}: {actual.stderr[:200]}"
        return Outcome("different", lines, 0, example)
    theirs, mine = expected.stdout.split(b"\n"), actual.stdout.split(b"\n")
    pairs = [pair for pair in zip_longest(theirs, mine, fillvalue=b"") if pair[0] != pair[1]]
    unexplained = [pair for pair in pairs if not _is_excused(*pair)]
    excused = not unexplained and len(theirs) == len(mine) and expected.status == actual.status
    if len(theirs) == len(mine):
        wrong = len(pairs)
    else:
        ours_only, theirs_only = Counter(mine) - Counter(theirs), Counter(theirs) - Counter(mine)
        wrong = max(ours_only.total(), theirs_only.total())
    gnu_line, our_line = (unexplained or pairs or [(b"", b"")])[0]
    example = f"GNU:  {gnu_line[:200]!r}\n    ours: {our_line[:200]!r}"
    return Outcome("excused" if excused else "different", lines, wrong, example)
