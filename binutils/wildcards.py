"""Shell patterns as GNU's tools read them: `[^...]` negates, and a backslash quotes."""

import re
from fnmatch import fnmatchcase


def matches(pattern: str, name: str) -> bool:
    if "\\" in pattern or "[^" in pattern:
        pattern = re.sub(r"\\(.)", _literal, pattern.replace("[^", "[!"))
    return fnmatchcase(name, pattern)


def _literal(escaped: re.Match[str]) -> str:
    return f"[{escaped[1]}]" if escaped[1] in "*?[" else escaped[1]
