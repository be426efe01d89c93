"""Advice for faulty lines that show the habits of another assembler or of a word processor."""

import re
import unicodedata

_NASM = (
    r"(section|segment|global|extern|bits|org|times|%\w+)\s|(\w+:?\s+)?(d[bwdq]|res[bwdq]|equ)\s"
)
_HABITS = (
    (rf"(?i)\s*(\w+:\s*)?({_NASM})", "this is NASM's language; here directives start with a dot"),
    (r"[^#]*//", "a comment starts with '#', or is in /* */"),
    (r"[^#]*\b\d[0-9a-fA-F]*[hH]\b", "a hexadecimal number starts with 0x"),
)


def hint(cause: str, line: str) -> str:
    """The end of the message about a statement of `line`, or nothing."""
    if "; " in cause:
        return ""
    for letter in cause:
        if not (letter.isascii() or letter.isalnum()) and (name := unicodedata.name(letter, "")):
            return f"; U+{ord(letter):04X} ({name.lower()}) is not ASCII"
    code = re.sub(r'"[^"]*"', '""', line[:200])
    for pattern, advice in _HABITS:
        if re.match(pattern, code):
            return "; " + advice
    if re.match(r"[^#]*;\s*[A-Za-z]+(\s+[A-Za-z]+){2}(\s|$)", code):
        return "; ';' separates statements, and a comment starts with '#'"
    if cause.startswith("unknown instruction") and re.fullmatch(r"\w+\s*", code):
        return "; a label needs a ':'"
    return ""
