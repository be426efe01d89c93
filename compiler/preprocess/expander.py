"""Replacing macros.

Tokens that are still to be scanned wait on one stack, the next on top. A macro's replacement is
pushed over a mark, and the macro is active until that mark is popped. A name that is met while its
macro is active is painted, and is never replaced. An END token fences off an argument or a
directive's line from what lies below.

A token may be in several lists at once, so it is copied to be changed.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess.lexer import Lexer
from compiler.preprocess.macros import NO_PARAMETER, DefinitionReader, Macro, Part
from compiler.source import Source
from compiler.tokens import CHARACTER, END, IDENTIFIER, STRAY, STRING, Token, made_up

MAX_ARGUMENT_DEPTH: Final = 1000
MAX_LINE_WORK: Final = 10_000_000  # Tokens, and characters that `#` and `##` join.

_MACRO_END: Final = -1
_PLACEMARKER: Final = -2  # What an empty argument leaves, for `##` and for its space.
_MARK: Final = made_up("", _MACRO_END)
_SPACE: Final = Token(_PLACEMARKER, "", _MARK.source, 0, True)
_FENCE: Final = made_up("", END)


def respaced(token: Token, is_spaced: bool) -> Token:
    if token.is_spaced == is_spaced:
        return token
    copy = _copy(token, token.origin)
    copy.is_spaced = is_spaced
    return copy


def _copy(token: Token, origin: Token | None) -> Token:
    copy = Token(token.kind, token.text, token.source, token.offset, token.is_spaced)
    copy.is_painted = token.is_painted
    copy.origin = origin
    return copy


def retexted(token: Token, kind: int, text: str) -> Token:
    """A new token in the place of another."""
    made = Token(kind, text, token.source, token.offset, token.is_spaced)
    made.origin = token.origin
    return made


def quoted(text: str) -> str:
    return '"' + _escaped(text).replace("\n", "\\n") + '"'


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


@final
class Call:
    def __init__(self, macro: Macro, name: Token) -> None:
        self.macro = macro
        self.name = name
        self.arguments: list[list[Token]] = []
        self.expanded: list[list[Token] | None] = []
        self.omits_variadic = False


class Expander:
    def __init__(self, options: CompileOptions, reporter: Reporter) -> None:
        self.options = options
        self.reporter = reporter
        self.macros: dict[str, Macro] = {}
        self.definitions = DefinitionReader(options, reporter)
        self.depth = 0  # Of arguments and directives that are being expanded.
        self.work = 0
        self._pending: list[Token] = []
        self._active: list[Macro] = []
        self._owes_space = False  # Something with a space before it has expanded to nothing.

    def push_more(self) -> bool:
        """Push the file's next line, into which a call goes on."""
        raise NotImplementedError

    def is_parenthesis_in_file(self) -> bool:
        raise NotImplementedError

    def dynamic_value(self, name: Token) -> Token | None:
        """What stands for a macro like `__LINE__`; `name` itself if it is to stay."""
        raise NotImplementedError

    def push(self, tokens: list[Token]) -> None:
        pending = self._pending
        for token in reversed(tokens):
            pending.append(token)

    def push_fenced(self, tokens: list[Token]) -> None:
        """`drop_fence` must follow."""
        self._pending.append(_FENCE)
        self.push(tokens)
        self.depth += 1

    def drop_fence(self) -> None:
        while self.next_raw().kind != END:
            pass
        self._pending.pop()
        self._owes_space = False
        self.depth -= 1

    def next_raw(self) -> Token:
        """An END token at a fence, which stays, and at the end of the line."""
        pending = self._pending
        while pending:
            token = pending.pop()
            if token.kind > END:
                return token
            if token.kind == _MACRO_END:
                self._active.pop().is_active = False
            elif token.kind == _PLACEMARKER:
                self._owes_space = self._owes_space or token.is_spaced
            else:
                pending.append(token)
                break
        return _FENCE

    def next_continued(self) -> Token:
        """Like `next_raw`, but it goes on to the next line."""
        token = self.next_raw()
        if token.kind == END and not self._pending and self.push_more():
            return respaced(self.next_raw(), True)
        return token

    def next_expanded(self) -> Token:
        while True:
            token = self.next_raw()
            if self._owes_space:
                token = self._spaced_as_owed(token)
            if token.kind != IDENTIFIER or token.is_painted:
                return token
            macro = self.macros.get(token.text)
            if macro is None:
                return token
            if macro.is_active:
                return _painted(token)
            if macro.is_dynamic:
                value = self.dynamic_value(token)
                if value is not None:
                    return value
            elif not self._replace(macro, token):
                return token

    def _spaced_as_owed(self, token: Token) -> Token:
        if not self._owes_space or token.kind == END:
            return token
        self._owes_space = False
        return respaced(token, True)

    def expand_line(self, line: list[Token]) -> list[Token]:
        """With any further lines into which a call goes on."""
        if not self._owes_space and not self._names_macro(line):
            return line
        self.push(line)
        return self._rest_expanded()

    def _rest_expanded(self) -> list[Token]:
        expanded = []
        while (token := self.next_expanded()).kind != END:
            expanded.append(token)
        return expanded

    def expand(self, tokens: list[Token], keeps_last_space: bool = False) -> list[Token]:
        """On their own, without what follows them."""
        self.push_fenced(tokens)
        expanded = self._rest_expanded()
        if keeps_last_space and self._owes_space and expanded:
            expanded.append(_SPACE)
        self.drop_fence()
        return expanded

    def expand_nested(self, tokens: list[Token], name: Token, is_macro: bool) -> list[Token]:
        """The operand of `name`, which is a macro or an operator."""
        if self.depth >= MAX_ARGUMENT_DEPTH:
            cause = f"macro calls are nested over {MAX_ARGUMENT_DEPTH} deep"
            self.reporter.fatal(name.site(), cause)
        self._charge(len(tokens), name)
        return self.expand(tokens, is_macro)

    def _replace(self, macro: Macro, name: Token) -> bool:
        if not macro.is_read:
            self.definitions.complete(macro)
        if macro.is_function and not self._is_parenthesis_next():
            return False
        call = Call(macro, name)
        if macro.is_function and not self._collect_arguments(call):
            return False
        replacement = self._substitute(macro.parts, call)
        self._charge(len(replacement) + 1, name)
        if replacement:
            replacement[0] = respaced(replacement[0], name.is_spaced)
            macro.is_active = True
            self._active.append(macro)
            self._pending.append(_MARK)
            self.push(replacement)
        self._owes_space = name.is_spaced and not replacement
        return True

    def _charge(self, amount: int, name: Token) -> None:
        self.work += amount
        if self.work > MAX_LINE_WORK:
            site = name.site()
            cause = f"expanding '{site.text}' takes over {MAX_LINE_WORK:,} tokens"
            self.reporter.fatal(site, cause)

    def _is_parenthesis_next(self) -> bool:
        token = self.next_raw()
        if token.kind == END:
            return not self._pending and self.is_parenthesis_in_file()
        self._pending.append(token)
        return token.text == "("

    def _collect_arguments(self, call: Call) -> bool:
        macro = call.macro
        self.next_continued()
        self._owes_space = False
        last = len(macro.parameters) if macro.is_variadic else -1
        argument: list[Token] = []
        call.arguments.append(argument)
        depth = 0
        while True:
            token = self._spaced_as_owed(self.next_continued())
            if token.kind == IDENTIFIER:
                if self._active and not token.is_painted:
                    named = self.macros.get(token.text)
                    if named is not None and named.is_active:
                        token = _painted(token)
            elif token.kind == END:
                cause = f"unterminated argument list invoking macro '{call.name.text}'"
                self.reporter.error(call.name, cause)
                return False
            elif token.text == "(":
                depth += 1
            elif token.text == ")":
                depth -= 1
                if depth < 0:
                    return self._check_count(call)
            elif depth == 0 and token.text == "," and len(call.arguments) != last:
                argument = []
                call.arguments.append(argument)
                continue
            argument.append(token)

    def _check_count(self, call: Call) -> bool:
        macro, given = call.macro, len(call.arguments)
        wanted = len(macro.parameters)
        is_empty = given == 1 and not call.arguments[0]
        if macro.is_variadic and given == wanted - 1:
            call.arguments.append([])
            call.omits_variadic = True
        elif given == wanted or (wanted == 0 and is_empty):
            call.omits_variadic = is_empty and self.options.gnu
        else:
            cause = f"passed {given} arguments, but takes just {wanted}"
            if given < wanted:
                cause = f"requires {wanted} arguments, but only {given} given"
            self.reporter.error(call.name, f"macro '{call.name.text}' {cause}")
            self.reporter.note(macro.name, f"macro '{call.name.text}' is defined here")
            return False
        call.expanded = [None] * wanted
        return True

    def _expanded_argument(self, call: Call, index: int) -> list[Token]:
        expanded = call.expanded[index]
        if expanded is None:
            expanded = call.arguments[index]
            if self._names_macro(expanded):
                expanded = self.expand_nested(expanded, call.name, True)
            call.expanded[index] = expanded
        return expanded

    def _names_macro(self, tokens: list[Token]) -> bool:
        return any(token.kind == IDENTIFIER and token.text in self.macros for token in tokens)

    def _substitute(self, parts: list[Part], call: Call) -> list[Token]:
        result: list[Token] = []
        for part in parts:
            if part.parameter == NO_PARAMETER and part.optional is None and not part.is_pasted:
                result.append(_copy(part.token, call.name))
                continue
            tokens = self._operand(part, call)
            first = tokens[0] if tokens else retexted(part.token, _PLACEMARKER, "")
            if not part.is_pasted:
                result.append(respaced(first, part.is_spaced))
            elif _is_after_comma(part, call, result[-1]):
                if call.omits_variadic:
                    result.pop()
                result.append(first if tokens else respaced(first, False))
            else:
                self._paste(result, first, call.name)
            if len(tokens) > 1:
                self._charge(len(tokens), call.name)
                result += tokens[1:]
        return result

    def _operand(self, part: Part, call: Call) -> list[Token]:
        if part.optional is not None:
            rest = self._expanded_argument(call, len(call.arguments) - 1)
            tokens = self._substitute(part.optional, call) if rest else []
        elif part.parameter == NO_PARAMETER:
            return [_copy(part.token, call.name)]
        elif part.is_raw or part.is_stringified:
            tokens = call.arguments[part.parameter]
        else:
            tokens = self._expanded_argument(call, part.parameter)
        if not part.is_stringified:
            return tokens
        string = retexted(part.token, STRING, _stringify(tokens))
        string.origin = call.name
        self._charge(len(string.text), call.name)
        return [string]

    def _paste(self, result: list[Token], right: Token, name: Token) -> None:
        if result[-1] is _SPACE:
            result.pop()
        left = result[-1]
        if right.kind == _PLACEMARKER:
            return
        if left.kind == _PLACEMARKER:
            result[-1] = respaced(right, left.is_spaced)
            return
        text = left.text + right.text
        self._charge(len(text), name)
        is_name = left.kind == IDENTIFIER and (right.kind == IDENTIFIER or right.text.isdigit())
        kind = IDENTIFIER if is_name else self._kind_of(text)
        if kind != END:
            result[-1] = retexted(left, kind, text)
            result[-1].origin = name
            return
        if not self.options.is_assembly:
            cause = f"pasting '{left.text}' and '{right.text}' does not give a valid token"
            self.reporter.error(left, cause)
        result.append(respaced(right, False))

    def _kind_of(self, text: str) -> int:
        """END if the text is not one token."""
        if text.startswith("/*"):
            return END
        lexer = Lexer(Source("", text + "\n"), self.options, self.reporter)
        token = lexer.next_in_line()
        return token.kind if token is not None and lexer.at == len(text) else END


def _painted(token: Token) -> Token:
    copy = _copy(token, token.origin)
    copy.is_painted = True
    return copy


def _is_after_comma(part: Part, call: Call, left: Token) -> bool:
    """GNU's `, ## __VA_ARGS__`, which pastes nothing and drops the comma if nothing follows."""
    is_rest = call.macro.is_variadic and part.parameter == len(call.arguments) - 1
    return is_rest and left.text == "," and not part.is_stringified


def _stringify(tokens: list[Token]) -> str:
    pieces: list[str] = []
    is_spaced = False
    for token in tokens:
        is_spaced = is_spaced or token.is_spaced
        if token.kind == _PLACEMARKER:
            continue
        if is_spaced and pieces:
            pieces.append(" ")
        is_spaced = False
        is_quoted = token.kind in (STRING, CHARACTER) or (token.kind == STRAY and '"' in token.text)
        pieces.append(_escaped(token.text) if is_quoted else token.text)
    text = "".join(pieces)
    if (len(text) - len(text.rstrip("\\"))) % 2:
        text = text[:-1]  # It would escape the closing quote.
    return f'"{text}"'
