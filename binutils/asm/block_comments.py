"""Takes C comments out of a source."""

from binutils.asm.characters import code_at
from binutils.asm.statements import after_character, after_string


def remove_block_comments(text: str) -> tuple[str, int]:
    """The text without `/* ... */`, and the line index of a comment that is not closed, or -1."""
    lines = text.split("\n")
    opened = -1
    for index, line in enumerate(lines):
        if opened < 0 and "/*" not in line:
            continue
        kept: list[str] = []
        position = 0
        while position < len(line):
            if opened < 0:
                start = _comment_start(line, position)
                kept.append(line[position:start])
                opened = index if start < len(line) else -1
                position = start + 2
            else:
                end = line.find("*/", position)
                if end < 0:
                    break
                opened, position = -1, end + 2
        lines[index] = "".join(kept)
    return "\n".join(lines), opened


def _comment_start(line: str, position: int) -> int:
    length = len(line)
    while position < length:
        code = ord(line[position])
        if code == 47 and code_at(line, position + 1) == 42:
            return position
        if code == 35:
            break
        if code == 34:
            position = after_string(line, position)
        else:
            position = after_character(line, position) if code == 39 else position + 1
    return length
