"""A macro's definition, taken apart so that using it needs no more parsing."""

# Compiled by mypyc.

from typing import Final, final

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess.lexer import Lexer
from compiler.tokens import IDENTIFIER, Token

NO_PARAMETER: Final = -1


@final
class Part:
    """A token of the body, a parameter or a `__VA_OPT__`, with the `#` and `##` that apply."""

    def __init__(self, token: Token) -> None:
        self.token = token
        self.is_spaced = token.is_spaced
        self.parameter = NO_PARAMETER
        self.optional: list[Part] | None = None
        self.is_stringified = False
        self.is_pasted = False  # To the part before it.
        self.is_raw = False  # Next to `##`, so an argument is not expanded first.


_NO_PARAMETERS: Final[dict[str, int]] = {}
_NO_TOKENS: Final[list[Token]] = []
_NO_PARTS: Final[list[Part]] = []


@final
class Macro:
    """Most macros of system headers are never used, so `parts` is filled in when it is needed."""

    def __init__(self, name: Token, start: int) -> None:
        self.name = name
        self.start = start  # Where the name ends.
        self.is_read = False
        self.is_dynamic = False  # Like __LINE__: its value is computed.
        self.is_active = False  # Its expansion is being scanned.
        self.is_function = False
        self.is_variadic = False
        self.parameters = _NO_PARAMETERS
        self.body = _NO_TOKENS
        self.parts = _NO_PARTS

    def spelling(self) -> str:
        """What follows `#define`. Two definitions are the same if this is."""
        names = ",".join(self.parameters)
        if self.is_variadic:
            names = names.removesuffix("__VA_ARGS__") + "..."
        head = f"{self.name.text}({names})" if self.is_function else self.name.text
        return f"{head} {spell(self.body)}"


def spell(tokens: list[Token]) -> str:
    return "".join([" " + each.text if each.is_spaced else each.text for each in tokens]).lstrip()


@final
class DefinitionReader:
    def __init__(self, options: CompileOptions, reporter: Reporter) -> None:
        self._options = options
        self._reporter = reporter
        self._tokens: list[Token] = []
        self._at = 0

    def complete(self, macro: Macro) -> Macro:
        if not macro.is_read:
            lexer = Lexer(macro.name.source, self._options, self._reporter)
            lexer.at = macro.start
            self.read(macro, lexer.rest_of_line())
        return macro

    def read(self, macro: Macro, tokens: list[Token]) -> None:
        """`tokens` follow the name."""
        macro.is_read = True
        self._tokens, self._at = tokens, 0
        if tokens and tokens[0].text == "(" and not tokens[0].is_spaced:
            macro.is_function = True
            if not self._parameters(macro):
                return
        macro.body = tokens[self._at :]
        macro.parts = self._parts(macro, len(tokens))

    def _take(self) -> str:
        self._at += 1
        return self._tokens[self._at - 1].text if self._at <= len(self._tokens) else ""

    def _fail(self, cause: str) -> bool:
        self._reporter.error(self._tokens[min(self._at, len(self._tokens)) - 1], cause)
        return False

    def _parameters(self, macro: Macro) -> bool:
        macro.parameters = {}
        self._take()
        while True:
            name = after = self._take()
            if name == ")" and not macro.parameters:
                return True
            if name == "...":
                name = "__VA_ARGS__"
            elif name and self._tokens[self._at - 1].kind == IDENTIFIER:
                if name in macro.parameters:
                    return self._fail(f"duplicate macro parameter '{name}'")
                after = self._take()
            else:
                return self._fail("expected a parameter name in the macro's definition")
            macro.parameters[name] = len(macro.parameters)
            if after == "...":
                macro.is_variadic = True
                return self._take() == ")" or self._fail("expected ')' after '...'")
            if after != ",":
                return after == ")" or self._fail("expected ',' or ')' after the macro's parameter")

    def _parts(self, macro: Macro, end: int) -> list[Part]:
        parts: list[Part] = []
        is_pasted = False
        while self._at < end:
            text = self._take()
            if text == "##" or text == "%:%:":
                if not parts or self._at == end:
                    self._fail("'##' cannot appear at either end of a macro expansion")
                else:
                    parts[-1].is_raw = is_pasted = True
                continue
            part = self._part(macro, text, end)
            part.is_pasted = part.is_raw = is_pasted
            parts.append(part)
            is_pasted = False
        return parts

    def _part(self, macro: Macro, text: str, end: int) -> Part:
        part = Part(self._tokens[self._at - 1])
        if not macro.is_function:
            return part
        if text == "#" or text == "%:":
            operand = self._tokens[self._at].text if self._at < end else ""
            if operand in macro.parameters or (operand == "__VA_OPT__" and macro.is_variadic):
                part.is_stringified = True
                text = self._take()
            elif not self._options.is_assembly:
                self._fail("'#' is not followed by a macro parameter")
        part.parameter = macro.parameters.get(text, NO_PARAMETER)
        if text == "__VA_OPT__" and macro.is_variadic:
            part.optional = self._optional(macro, end)
        return part

    def _optional(self, macro: Macro, end: int) -> list[Part]:
        if self._take() == "(":
            depth = 1
            for at in range(self._at, end):
                text = self._tokens[at].text
                if text == "__VA_OPT__":
                    self._reporter.fatal(self._tokens[at], "__VA_OPT__ may not be nested")
                depth += int(text == "(") - int(text == ")")
                if depth == 0:
                    parts = self._parts(macro, at)
                    self._take()
                    return parts
        self._fail("__VA_OPT__ must be followed by tokens in parentheses")
        return []
