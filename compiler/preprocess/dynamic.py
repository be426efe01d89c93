"""The macros whose values are computed, and the operators that look like macros."""

from __future__ import annotations

import os
import time

from compiler.options import remapped
from compiler.preprocess.directives import pragma
from compiler.preprocess.expander import quoted, retexted
from compiler.preprocess.lexer import Lexer
from compiler.preprocess.macros import Macro
from compiler.source import Source
from compiler.tokens import END, IDENTIFIER, NUMBER, STRING, Token, made_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from compiler.preprocess.preprocessor import Preprocessor

_NUMBERS = ("__LINE__", "__COUNTER__", "__INCLUDE_LEVEL__")
_PATHS = ("__FILE__", "__BASE_FILE__", "__FILE_NAME__")
_TIMES = ("__DATE__", "__TIME__", "__TIMESTAMP__")
_QUERIES = ("__has_attribute", "__has_builtin", "__has_c_attribute")
_IN_CONDITIONS = ("__has_include", "__has_include_next")
_LAST_SECOND = 253402300799  # Of the year 9999.


class DynamicMacros:
    def __init__(self, cpp: Preprocessor, supports: Callable[[str, str], bool] | None) -> None:
        self._cpp = cpp
        self._supports = supports
        self._counter = -1
        self._now: time.struct_time | None = None

    def define(self) -> None:
        for name in (*_NUMBERS, *_PATHS, *_TIMES, *_QUERIES, *_IN_CONDITIONS, "_Pragma"):
            macro = self._cpp.macros[name] = Macro(made_up(name), 0)
            macro.is_dynamic = macro.is_read = True

    def value(self, name: Token) -> Token | None:
        if name.text in _NUMBERS:
            return retexted(name, NUMBER, str(self._number(name)))
        if name.text in _PATHS:
            return retexted(name, STRING, quoted(self._path(name)))
        if name.text in _TIMES:
            return retexted(name, STRING, quoted(self._time(name)))
        if name.text in _QUERIES:
            return retexted(name, NUMBER, str(int(self._is_supported(name))))
        # In an argument it waits until it is known to reach the output.
        return self._pragma(name) if name.text == "_Pragma" and not self._cpp.depth else name

    def _number(self, name: Token) -> int:
        if name.text == "__COUNTER__":
            self._counter += 1
            return self._counter
        return name.place().line if name.text == "__LINE__" else len(self._cpp.files) - 1

    def _path(self, name: Token) -> str:
        path = self._cpp.files[0].header.path if name.text == "__BASE_FILE__" else name.place().path
        if name.text == "__FILE_NAME__":
            return os.path.basename(path)
        return remapped(path, self._cpp.options.macro_prefix_map)

    def _time(self, name: Token) -> str:
        cause = f"macro '{name.text}' might prevent reproducible builds"
        self._cpp.reporter.warn(name, "date-time", cause)
        self._now = self._now or self._start_time(name)
        # Unlike strftime's, asctime's names do not depend on the locale.
        stamp, path = time.asctime(self._now), self._cpp.files[-1].header.path
        if name.text == "__TIMESTAMP__":
            is_real = os.path.isfile(path) and "SOURCE_DATE_EPOCH" not in os.environ
            return time.ctime(os.path.getmtime(path)) if is_real else stamp
        return stamp[11:19] if name.text == "__TIME__" else stamp[4:11] + stamp[20:]

    def _start_time(self, name: Token) -> time.struct_time:
        epoch = os.environ.get("SOURCE_DATE_EPOCH")
        if epoch is None:
            return time.localtime()
        if not (epoch.isdecimal() and len(epoch) < 20 and int(epoch) <= _LAST_SECOND):
            self._cpp.reporter.fatal(name, f"SOURCE_DATE_EPOCH must be from 0 to {_LAST_SECOND}")
        return time.gmtime(int(epoch))

    def _operand(self, operator: Token) -> list[Token]:
        """What stands between the parentheses, expanded."""
        cpp = self._cpp
        tokens: list[Token] = []
        depth = int(cpp.next_continued().text == "(")
        while depth and (token := cpp.next_continued()).kind != END:
            depth += (token.text == "(") - (token.text == ")")
            tokens.append(token)
        return [] if depth else cpp.expand_nested(tokens[:-1], operator, False)

    def _is_supported(self, operator: Token) -> bool:
        tokens = self._operand(operator)
        if not tokens or tokens[-1].kind != IDENTIFIER:
            self._cpp.reporter.error(operator, f"'{operator.text}' takes a name in parentheses")
            return False
        kind = operator.text.removeprefix("__has_")
        return self._supports is not None and self._supports(kind, tokens[-1].text)

    def _pragma(self, operator: Token) -> Token | None:
        cpp = self._cpp
        operand = self._operand(operator)
        if [token.kind for token in operand] != [STRING]:
            cpp.reporter.error(operator, "_Pragma takes a string in parentheses")
            return None
        pieces = operand[0].text[:-1].partition('"')[2].split("\\\\")
        text = "\\".join(piece.replace('\\"', '"') for piece in pieces)
        lexer = Lexer(Source("<built-in>", text + "\n"), cpp.options, cpp.reporter)
        return pragma(cpp, operator, lexer.rest_of_line())
