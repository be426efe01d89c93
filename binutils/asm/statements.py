"""From text to statements: comments, separators, character constants and leading labels."""

# Compiled by mypyc.

from typing import Final

from mypy_extensions import i64

from binutils.asm.characters import code_at, escaped_code, name_end, skip_blanks, string_end

BRANCH_DIRECTIVES: Final = frozenset((".else", ".elseif", ".elsec", ".endif", ".endc"))


def after_string(line: str, position: int) -> int:
    end = string_end(line, position)
    return len(line) if end < 0 else end


def after_character(line: str, position: int) -> int:
    """The end of a constant like `'a`, `'a'` or `'\\n'`."""
    position += 3 if code_at(line, position + 1) == 92 else 2
    return position + 1 if code_at(line, position) == 39 else position


def _character_value(line: str, position: int) -> int:
    code = code_at(line, position + 1)
    if code == 92 and position + 2 < len(line):
        letter = line[position + 2]
        return ord(letter) if letter == "v" else escaped_code(letter)
    return code - 0xDC00 if 0xDC80 <= code <= 0xDCFF else code


def plain_end(line: str) -> i64:
    """Where the line's only statement ends; 0 if that takes `split_statements` to tell."""
    if ";" in line or "'" in line:
        return 0
    if "#" not in line:
        return len(line)
    end = line.find("#")
    return end if line.find('"', 0, end) < 0 else 0


def split_statements(line: str, slash_starts_comment: bool) -> list[str]:
    """The stripped statements that are not empty, with character constants as numbers."""
    statements: list[str] = []
    pieces: list[str] = []
    start = position = 0
    length = len(line)
    while position <= length:
        code = ord(line[position]) if position < length else 35
        if code == 34:
            position = after_string(line, position)
        elif code == 39:
            pieces.append(line[start:position] + str(_character_value(line, position)))
            start = position = min(after_character(line, position), length)
        elif code == 35 or code == 59:
            pieces.append(line[start:position])
            statement = "".join(pieces).strip()
            if slash_starts_comment and statement.startswith("/"):
                break
            if statement:
                statements.append(statement)
            if code == 35:
                break
            pieces.clear()
            start = position = position + 1
        else:
            position += 1
    return statements


def head_end(text: str, start: i64) -> i64:
    """The end of the name, plain or quoted, that a statement has at `start`."""
    return after_string(text, start) if code_at(text, start) == 34 else name_end(text, start)


def labels_end(text: str) -> int:
    """Where the statement goes on after its labels."""
    start = 0
    while True:
        colon = skip_blanks(text, head_end(text, start))
        if colon == start or code_at(text, colon) != 58:
            return start
        start = skip_blanks(text, colon + 1)


def directive_at(text: str, start: int) -> str:
    """The name, in lower case, of a directive at `start`; otherwise ""."""
    return text[start : name_end(text, start)].lower() if code_at(text, start) == 46 else ""


def line_marker(line: str) -> tuple[str, int] | None:
    """The file, still with its escapes, and the line that a line like `# 12 "f.c" 1` gives."""
    number, quote, _ = line[1:].partition('"')
    number = number.strip()
    if not (quote and number.isascii() and number.isdigit() and len(number) < 12):
        return None
    start = line.index('"')
    end = string_end(line, start)
    return None if end < 0 else (line[start + 1 : end - 1], int(number))
