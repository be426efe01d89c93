"""The rarer directives, pragmas, and the rarer paths of the common directives."""

from __future__ import annotations

from binutils.diagnostics import FormatError
from compiler.preprocess.expander import retexted
from compiler.preprocess.headers import Header
from compiler.preprocess.macros import Macro, spell
from compiler.preprocess.quoted import string_value
from compiler.source import Inclusion, Source, Stretch
from compiler.tokens import END, IDENTIFIER, NUMBER, PRAGMA, STRING, Token
from compiler.warning_levels import ERROR, IGNORED, WARNING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from compiler.preprocess.preprocessor import Preprocessor

_LEVELS = {"ignored": IGNORED, "warning": WARNING, "error": ERROR}
_OPTIONS = ("GCC optimize", "GCC push_options", "GCC pop_options", "GCC reset_options")
_FOR_THE_PARSER = ("pack", "weak", "redefine_extname", "GCC visibility", *_OPTIONS)
# To ignore these would give wrong code.
_REFUSED = ("scalar_storage_order", "ms_struct")


def perform(cpp: Preprocessor, sign: Token, name: Token, tokens: list[Token]) -> list[Token]:
    """Gives what is left for the output."""
    if name.text == "pragma":
        kept = pragma(cpp, sign, tokens)
        cpp.output.line(sign, [kept] if kept else [])
    elif name.text == "line":
        _set_line(cpp, name, cpp.expand(tokens))
    elif name.text == "error":
        cpp.reporter.error(name, f"#error {spell(tokens)}".rstrip())
    elif name.text == "warning":
        cpp.reporter.warn(name, "cpp", f"#warning {spell(tokens)}".rstrip())
    elif cpp.options.is_assembly:
        return [sign, name, *tokens]
    elif name.kind == NUMBER:
        _set_line(cpp, sign, [name, *tokens])
    elif name.text in ("assert", "unassert", "embed"):
        cpp.reporter.error(name, f"#{name.text} is not supported")
    elif name.text not in ("ident", "sccs"):
        cpp.reporter.error(name, f"invalid preprocessing directive #{name.text}")
    return []


def _set_line(cpp: Preprocessor, directive: Token, tokens: list[Token]) -> None:
    """`#line`, or a line marker: flag 1 enters a file, 2 returns to one, 3 is a system header."""
    number = tokens[0].text if tokens else ""
    if not (number.isascii() and number.isdigit() and len(number.lstrip("0")) <= 10):
        cpp.reporter.error(tokens[0] if tokens else directive, "#line needs a line number")
        return
    lexer = cpp.files[-1].lexer
    source, current = lexer.source, lexer.source.stretch_at(lexer.at)
    shift = int(number[-10:]) - source.real_line(lexer.at - 1) - 1
    stretch = Stretch(current.path, shift, current.is_system, current.includer)
    if len(tokens) > 1:
        if tokens[1].kind != STRING or tokens[1].text[0] != '"':
            cpp.reporter.error(tokens[1], f"'{tokens[1].text}' is not a valid file name")
            return
        stretch.path = string_value(cpp.reporter, tokens[1])
        if directive.text == "line":
            cpp.end_directive(directive, tokens[2:])
        else:
            _apply_flags(stretch, directive, [token.text for token in tokens[2:]])
    source.begin_stretch(lexer.at, stretch)
    cpp.output.move(source, lexer.at)


def _apply_flags(stretch: Stretch, marker: Token, flags: list[str]) -> None:
    stretch.is_system = "3" in flags
    if "1" in flags:
        stretch.includer = Inclusion(marker.source, marker.offset)
    elif "2" in flags and stretch.includer is not None:
        stretch.includer = stretch.includer.stretch().includer


def pragma(cpp: Preprocessor, place: Token, tokens: list[Token]) -> Token | None:
    """Acts on it. The result is the token to pass on, unless it concerns the preprocessor alone."""
    length = 2 if tokens and tokens[0].text in ("GCC", "STDC") else 1
    name, rest = " ".join(token.text for token in tokens[:length]), tokens[length:]
    if name == "once":
        cpp.headers.allow_once(cpp.files[-1].header)
    elif name in ("push_macro", "pop_macro"):
        _save_or_restore(cpp, place, name, rest)
    elif name == "GCC system_header":
        _become_system_header(cpp)
    elif name == "GCC poison":
        cpp.poisoned.update(token.text for token in rest if token.kind == IDENTIFIER)
    elif name == "GCC error":
        cpp.reporter.error(place, _message(cpp, rest))
    elif name == "GCC warning":
        cpp.reporter.warn(place, "", _message(cpp, rest))
    elif cpp.output.is_text:
        rest = cpp.expand(rest) if name in ("message", "redefine_extname") else rest
        return retexted(place, PRAGMA, f"#pragma {spell(tokens[:length] + rest)}".rstrip())
    elif name in _FOR_THE_PARSER:
        rest = cpp.expand(rest) if name == "redefine_extname" else rest
        return retexted(place, PRAGMA, " ".join(["#pragma", name, *(each.text for each in rest)]))
    else:
        _compiler_pragma(cpp, place, name, rest)
    return None


def _compiler_pragma(cpp: Preprocessor, place: Token, name: str, rest: list[Token]) -> None:
    if name == "GCC diagnostic":
        _set_diagnostic(cpp, place, rest)
    elif name == "message":
        cpp.reporter.inform(place, f"'#pragma message: {_message(cpp, cpp.expand(rest))}'")
    elif name in _REFUSED:
        cpp.reporter.error(place, f"#pragma {name} is not supported")
    elif not name.startswith(("GCC ", "STDC ")):
        cpp.reporter.warn(place, "unknown-pragmas", f"ignoring '#pragma {name}'")


def _message(cpp: Preprocessor, tokens: list[Token]) -> str:
    return "".join(string_value(cpp.reporter, token) for token in tokens if token.kind == STRING)


def _set_diagnostic(cpp: Preprocessor, place: Token, tokens: list[Token]) -> None:
    action, flag = tokens[0].text if tokens else "", _message(cpp, tokens)
    if action == "push":
        cpp.reporter.levels.push()
    elif action == "pop":
        cpp.reporter.levels.pop(place)
    elif action in _LEVELS and flag.startswith("-W"):
        cpp.reporter.levels.set_from(place, flag[2:].partition("=")[0], _LEVELS[action])
    else:
        cause = "expected 'push', 'pop', or 'ignored', 'warning' or 'error' and a \"-W\" option"
        cpp.reporter.warn(place, "pragmas", cause)


def _save_or_restore(cpp: Preprocessor, place: Token, action: str, tokens: list[Token]) -> None:
    if len(tokens) < 3 or (tokens[0].text, tokens[1].kind, tokens[2].text) != ("(", STRING, ")"):
        cpp.reporter.error(place, f'#pragma {action} needs ("NAME")')
        return
    name = string_value(cpp.reporter, tokens[1])
    saved = cpp.pushed_macros.setdefault(name, [])
    if action == "push_macro":
        saved.append(cpp.macros.get(name))
    elif saved:
        cpp.macros.pop(name, None)
        if macro := saved.pop():
            cpp.macros[name] = macro


def _become_system_header(cpp: Preprocessor) -> None:
    if len(cpp.files) > 1:
        lexer = cpp.files[-1].lexer
        now = lexer.source.stretch_at(lexer.at)
        lexer.source.begin_stretch(lexer.at, Stretch(now.path, now.shift, True, now.includer))


def check_poison(cpp: Preprocessor, line: list[Token]) -> None:
    for token in line if line and line[0].text != "GCC" else ():
        if token.text in cpp.poisoned:
            cpp.reporter.error(token, f"attempt to use poisoned '{token.text}'")


def check_redefinition(cpp: Preprocessor, former: Macro, macro: Macro) -> None:
    cause = f"'{macro.name.text}' redefined"
    if former.is_dynamic:
        cpp.reporter.warn(macro.name, "builtin-macro-redefined", cause)
    elif cpp.definitions.complete(former).spelling() != macro.spelling():
        cpp.reporter.warn(macro.name, "", cause)
        cpp.reporter.note(former.name, "this is the location of the previous definition")


def computed_header(
    cpp: Preprocessor, directive: Token, tokens: list[Token]
) -> tuple[Token | None, list[Token]]:
    """The name, with its quotes or brackets, and the tokens after it."""
    texts = [token.text for token in tokens]
    if texts and tokens[0].kind == STRING and texts[0][0] == '"':
        return tokens[0], tokens[1:]
    if texts[:1] == ["<"] and ">" in texts:
        end = texts.index(">")
        return retexted(tokens[0], STRING, f"<{spell(tokens[1:end])}>"), tokens[end + 1 :]
    cpp.reporter.error(directive, f"'{directive.text}' expects \"FILE\" or <FILE>")
    return None, []


def queried_header(cpp: Preprocessor, operator: Token) -> Token | None:
    """The operand of `__has_include`. Macros are not replaced between brackets that are written."""
    tokens = []
    if cpp.next_expanded().text == "(":
        tokens = [cpp.next_expanded()]
        is_written = tokens[0].text == "<" and tokens[0].origin is operator.origin
        while tokens[-1].kind != END and tokens[-1].text != ")":
            tokens.append(cpp.next_raw() if is_written else cpp.next_expanded())
    name, rest = computed_header(cpp, operator, tokens)
    if name and [token.text for token in rest] != [")"]:
        cpp.reporter.error(operator, f"missing ')' after the operand of '{operator.text}'")
    return name


def miss_header(cpp: Preprocessor, name: Token) -> None:
    if not cpp.options.allows_missing_headers:
        cpp.reporter.fatal(name, f"{name.text[1:-1]}: No such file or directory")
    cpp.headers.read.setdefault(name.text[1:-1], name.text[0] == "<")


def read_header(cpp: Preprocessor, name: Token, header: Header, includer: Inclusion) -> Source:
    try:
        return cpp.headers.open(header, includer)
    except OSError as error:
        cpp.reporter.fatal(name, f"{header.path}: {error.strerror}")
    except FormatError as error:
        cpp.reporter.fatal(name, f"{header.path} {error.cause}")
