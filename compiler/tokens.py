"""Tokens, as the preprocessor hands them to the parser, and where each came from.

The list that the parser gets ends with one END token. Keywords are identifiers; digraphs and
universal character names in identifiers are already replaced; numbers, characters and strings are
as written, with prefix, quotes and escapes, and adjacent strings are not joined. A byte that is not
UTF-8 is a surrogate (`binutils.text.encode` restores it). No two kinds share a text, so
`token.text == "("` is a whole test.

The pragmas `pack`, `weak`, `redefine_extname`, `GCC visibility` and those for `GCC optimize` come
as one PRAGMA token each, whose text is the tokens with one space between them:
"#pragma pack ( push , 1 )". The preprocessor deals with all others.

A token is also the way to name a place, in every later stage.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.source import Place, Source

END: Final = 0
IDENTIFIER: Final = 1
NUMBER: Final = 2  # A preprocessing number, which may be no valid constant.
CHARACTER: Final = 3
STRING: Final = 4
PUNCTUATOR: Final = 5
PRAGMA: Final = 6
# These never reach the parser.
DIGRAPH: Final = 7
STRAY: Final = 8


@final
class Token:
    def __init__(
        self, kind: int, text: str, source: Source, offset: int, is_spaced: bool = False
    ) -> None:
        self.kind = kind
        self.text = text
        self.source = source  # With `offset`, where it is written: maybe in a macro's definition.
        self.offset = offset
        self.is_spaced = is_spaced
        self.is_painted = False  # It named a macro during that macro's own expansion.
        self.origin: Token | None = None  # The use of the macro whose body it is from.

    def site(self) -> "Token":
        """The token outside all macros that led to this one."""
        token = self
        while token.origin is not None:
            token = token.origin
        return token

    def place(self) -> Place:
        """The file, line and column of `site()`, as `#line` has them: for debug information."""
        site = self.site()
        return site.source.place(site.offset)

    def is_in_system_header(self) -> bool:
        return self.source.is_system_at(self.offset)


def made_up(text: str, kind: int = IDENTIFIER) -> Token:
    """A token that is in no file, to name what is built in."""
    return Token(kind, text, Source("<built-in>", text), 0)
