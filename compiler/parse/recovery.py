"""Where the parser goes on after a syntax error."""

from compiler.parse.cursor import Cursor


def skip_item(cursor: Cursor, start: int) -> None:
    """Pass what is left of the statement or declaration that began at `start`."""
    words, index, depth = cursor.words, start, 0
    is_body = False
    while words[index] != "<end>":
        word = words[index]
        if word == "}" and depth == 0 and index >= cursor.index:
            break
        index += 1
        if word == "{":
            is_body = is_body if depth else _opens_body(words, index - 1, start)
            depth += 1
        elif word == "}" and depth:
            depth -= 1
        if index > cursor.index and depth == 0 and (word == ";" or (word == "}" and is_body)):
            break
    _resume_at(cursor, index)


def _opens_body(words: list[str], index: int, start: int) -> bool:
    """As against the braces of an initialiser or a type, after which a declaration goes on."""
    for word in words[max(start, index - 2) : index]:
        if word in ("=", "struct", "union", "enum"):
            return False
    return True


def skip_parentheses(cursor: Cursor, start: int, semicolons: int) -> None:
    """Pass the rest of a statement's parentheses, which may hold so many `semicolons`."""
    words, index, depth = cursor.words, start, 0
    while words[index] != "<end>":
        word = words[index]
        semicolons -= int(word == ";")
        if index >= cursor.index and (word in ("{", "}") or (word == ";" and semicolons < 0)):
            break
        index += 1
        depth += int(word == "(") - int(word == ")")
        if depth <= 0 and word == ")" and index > cursor.index:
            break
    _resume_at(cursor, index)


def skip_initialiser(cursor: Cursor, start: int) -> None:
    """Pass the rest of an initialiser or an enumerator."""
    words, index, braces, brackets = cursor.words, start, 0, 0
    while words[index] != "<end>":
        word = words[index]
        is_outside = braces <= 0 and (word == "}" or (word == "," and brackets <= 0))
        if index >= cursor.index and (word == ";" or is_outside):
            break
        braces += int(word == "{") - int(word == "}")
        brackets += int(word in ("(", "[")) - int(word in (")", "]"))
        index += 1
    _resume_at(cursor, index)


def _resume_at(cursor: Cursor, index: int) -> None:
    cursor.move_to(index)
    if cursor.word == "<end>":
        cursor.last_error = index  # What is still open there was closed in the skipped text.
