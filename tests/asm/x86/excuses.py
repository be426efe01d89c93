"""The lines on which pyas deliberately differs from GNU as 2.40. docs/x86-tables.md lists them."""

import re

# Which of the two accept the line, a pattern for "MODE SYNTAX LINE", and the reason.
EXCUSES = (
    ("both", r"16\w* .*encodekey", "GNU gives encodekey an operand-size prefix in 16-bit mode"),
)


def excuse(line, setup, expected, actual):
    accepting = "pyas" if expected is None else "GNU" if actual is None else "both"
    for who, pattern, reason in EXCUSES:
        if accepting in who and re.match(pattern, f"{setup.mode} {setup.syntax} {line}"):
            return reason
    return None
