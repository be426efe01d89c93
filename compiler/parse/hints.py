"""What to suggest for a type name that is unknown."""

import re

from binutils.suggestions import suggestion
from compiler.diagnostics import Reporter
from compiler.tokens import Token

_HEADERS = {
    "stddef.h": "size_t|ptrdiff_t|wchar_t|max_align_t",
    "stdint.h": "u?int(_least|_fast)?(8|16|32|64)_t|u?int(ptr|max)_t",
    "stdbool.h": "bool",
    "stdarg.h": "va_list",
    "stdio.h": "FILE|fpos_t",
    "setjmp.h": "jmp_buf",
    "time.h": "time_t|clock_t",
    "sys/types.h": "ssize_t|off_t|pid_t",
}
_KEYWORDS = "void char short int long float double signed unsigned const static struct typedef"


def report_unknown_type(
    reporter: Reporter, token: Token, tag_keyword: str | None, typedefs: list[str]
) -> None:
    name = token.text
    cause = f"unknown type name '{name}'"
    headers = [header for header, names in _HEADERS.items() if re.fullmatch(names, name)]
    if tag_keyword:
        reporter.error(token, f"{cause}; use '{tag_keyword}' keyword to refer to the type")
    elif headers:
        reporter.error(token, cause)
        reporter.note(token, f"'{name}' is defined in header '<{headers[0]}>'")
    else:
        # A guess takes time for each candidate, and helps only with the first few errors.
        candidates = typedefs + _KEYWORDS.split() if reporter.error_count < 20 else []
        reporter.error(token, cause + suggestion(name, candidates, 0.65 if len(name) < 5 else 0.75))
