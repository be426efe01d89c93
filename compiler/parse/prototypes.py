"""Passing over the functions that system headers declare and the unit never names again.

They are most of a small file's tokens. Only plain prototypes are passed over, which can declare
nothing else, so that any fault in a header is still reported.
"""

# Compiled by mypyc.

from collections import Counter
from typing import Final, final

from compiler.parse.cursor import TYPEDEF, Cursor
from compiler.tokens import IDENTIFIER, PRAGMA, Token

_TYPES: Final = "void char short int long float double signed unsigned const volatile restrict *"
_IN_RESULT: Final = frozenset(_TYPES.split())
_IN_PARAMETERS: Final = _IN_RESULT | {",", "..."}
_MOST_TOKENS: Final = 100_000  # To count the names among more takes longer than skipping saves.


def _count_names(tokens: list[Token]) -> dict[str, int]:
    names: list[str] = []
    for token in tokens:
        if token.kind == IDENTIFIER:
            names.append(token.text)
        elif token.kind == PRAGMA:  # `weak` may define a function, as it is declared.
            names += token.text.split()
    return Counter(names)


@final
class UnusedPrototypes:
    def __init__(self, cursor: Cursor) -> None:
        self.names: list[str] = []
        self._cursor = cursor
        self._mentions: dict[str, int] = {}

    def skip(self) -> bool:
        """Whether there was one at the cursor."""
        cursor, words = self._cursor, self._cursor.words
        index = cursor.index + int(cursor.word == "__extension__")
        if words[index] != "extern" or not cursor.token.site().is_in_system_header():
            return False
        index += 1
        while words[index] in _IN_RESULT or self._is_typedef(index):
            index += 1
        if words[index] != "<name>" or words[index + 1] != "(" or len(words) > _MOST_TOKENS:
            return False
        if not self._mentions:
            self._mentions = _count_names(cursor.tokens)
        name, rest = cursor.tokens[index].text, self._after_parameters(index + 2)
        if rest < 0 or self._mentions[name] > 1:
            return False
        end = cursor.after_attributes(rest)
        if words[end] != ";" or "<string>" in words[rest:end]:  # An alias defines a symbol.
            return False
        self.names.append(name)
        cursor.move_to(end + 1)
        return True

    def _is_typedef(self, index: int) -> bool:
        return self._cursor.words[index] == "<name>" and self._cursor.meaning_at(index) == TYPEDEF

    def _after_parameters(self, index: int) -> int:
        """Or -1 if they are not plain."""
        words = self._cursor.words
        while words[index] != ")":
            if words[index] == "struct" and words[index + 1] == "<name>":
                index += 1
            elif words[index] not in _IN_PARAMETERS and not self._is_typedef(index):
                is_last = words[index] == "<name>" and words[index + 1] in (",", ")")
                if not is_last or words[index - 1] in ("(", ","):
                    return -1
            index += 1
        return index + 1
