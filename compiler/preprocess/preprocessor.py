"""Reading a translation unit line by line: includes, conditional groups and definitions."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.preprocess import directives, dynamic
from compiler.preprocess.conditions import Condition
from compiler.preprocess.expander import Expander
from compiler.preprocess.headers import BESIDE, Header, Headers
from compiler.preprocess.lexer import Lexer
from compiler.preprocess.macros import Macro, spell
from compiler.preprocess.output import Output, TokenOutput
from compiler.preprocess.predefined import command_line_text, predefined_text
from compiler.source import Inclusion, Source
from compiler.tokens import END, IDENTIFIER, STRING, Token

MAX_INCLUDE_DEPTH: Final = 200
MAX_INCLUDES: Final = 100_000
MAX_GROWTH: Final = 20_000_000  # The tokens that macros may add to a translation unit.

_OPENERS: Final = frozenset(["if", "ifdef", "ifndef"])
_BRANCHES: Final = frozenset(["elif", "elifdef", "elifndef", "else"])


@final
class Group:
    """From an `#if` to its `#endif`."""

    def __init__(self, opener: Token) -> None:
        self.opener = opener
        self.is_taken = False
        self.has_else = False
        self.guard = ""  # The macro, if this may be an include guard.


@final
class OpenFile:
    def __init__(self, header: Header, lexer: Lexer) -> None:
        self.header = header
        self.lexer = lexer
        self.groups: list[Group] = []
        self.lines_read = 0


@final
class Preprocessor(Expander):
    """`supports` answers for ("attribute" or "builtin", name)."""

    def __init__(
        self,
        options: CompileOptions,
        reporter: Reporter,
        supports: Callable[[str, str], bool] | None = None,
    ) -> None:
        super().__init__(options, reporter)
        self.headers = Headers(options)
        self.files: list[OpenFile] = []
        self.output = Output()
        self.pushed_macros: dict[str, list[Macro | None]] = {}
        self.poisoned: set[str] = set()
        self._dynamic = dynamic.DynamicMacros(self, supports)
        self._include_count = 0
        self._growth = 0

    def run(self, text: str, path: str) -> list[Token]:
        """The tokens for the parser."""
        output = TokenOutput(self.reporter)
        source = self.write(text, path, output)
        output.tokens.append(Token(END, "", source, len(source.text.rstrip())))
        return output.tokens

    def write(self, text: str, path: str, output: Output) -> Source:
        self.output = output
        if not self.options.is_preprocessed:
            self._dynamic.define()
            self._read_text("<built-in>", predefined_text(self.options), True)
            self._read_text("<command-line>", command_line_text(self.options), False)
        header = Header(path, BESIDE, False)
        source = self.headers.prepare(header, text, None)
        self._open(header, source)
        if not self.options.is_preprocessed:
            self._force(self.options.macro_files, source, Output())
            self._force(self.options.forced_includes, source, output)
        self._read_files(0)
        return source

    def _force(self, names: list[str], source: Source, output: Output) -> None:
        """Include what the command line names. The working folder is looked in first."""
        self.output = output
        for name in names:
            place = Token(STRING, f'"{name}"', source, 0)
            self._enter(place, self.headers.find(name, True, Header("", BESIDE, False), False))
            self._read_files(1)

    def _read_text(self, name: str, text: str, is_system: bool) -> None:
        source = Source(name, text, is_system)
        lexer = Lexer(source, self.options, self.reporter)
        self.files.append(OpenFile(Header(name, BESIDE, is_system), lexer))
        self._read_files(0)

    def _read_files(self, remaining: int) -> None:
        while len(self.files) > remaining:
            self.work = 0
            line = self._next_line()
            if not line:
                self._close()
                continue
            expanded = self.expand_line(line)
            self._growth += len(expanded) - len(line)
            if self._growth > MAX_GROWTH:
                self.reporter.fatal(line[0], f"macros have added over {MAX_GROWTH:,} tokens")
            self.output.line(line[0], expanded)

    def _next_line(self) -> list[Token]:
        """Of text, after any directives. It is empty at the end of a file."""
        while self.files[-1].lexer.skip_empty_lines():
            file = self.files[-1]
            file.lines_read += 1
            line = self._directive(file) if file.lexer.is_at_directive() else self.rest_of_line()
            if line:
                return line
        return []

    def rest_of_line(self) -> list[Token]:
        line = self.files[-1].lexer.rest_of_line()
        if self.poisoned:
            directives.check_poison(self, line)
        return line

    def push_more(self) -> bool:
        line = self._next_line()
        self.push(line)
        return bool(line)

    def is_parenthesis_in_file(self) -> bool:
        lexer = self.files[-1].lexer
        return lexer.skip_empty_lines() and lexer.text[lexer.at] == "("

    def dynamic_value(self, name: Token) -> Token | None:
        return self._dynamic.value(name)

    def _open(self, header: Header, source: Source) -> None:
        self.files.append(OpenFile(header, Lexer(source, self.options, self.reporter)))
        self.output.move(source, 0)

    def _close(self) -> None:
        for group in self.files.pop().groups:
            self.reporter.error(group.opener, f"unterminated #{group.opener.text}")
        if self.files:
            self.output.move(self.files[-1].lexer.source, self.files[-1].lexer.at)

    def _directive(self, file: OpenFile) -> list[Token]:
        """Gives back a line that is no directive after all: a comment in assembly."""
        sign = file.lexer.next_in_line()
        name = file.lexer.next_in_line()
        assert sign is not None
        if name is None:
            self.rest_of_line()
        elif name.text == "define" or name.text == "undef":
            self._define(name, file.lexer)
        elif name.text in _OPENERS:
            self._open_group(name, file)
        elif name.text in _BRANCHES or name.text == "endif":
            if file.groups:
                self._choose_branch(name, file)
            else:
                self.reporter.error(name, f"#{name.text} without #if")
                file.lexer.skip_line()
        elif name.text in ("include", "include_next", "import"):
            self._include(name, file)
        else:
            return directives.perform(self, sign, name, self.rest_of_line())
        return []

    def _macro_name(self, directive: Token, lexer: Lexer) -> Token | None:
        """Without one, the line is passed over."""
        name = lexer.next_in_line()
        if name is not None and name.kind == IDENTIFIER:
            return name
        self.reporter.error(name or directive, f"#{directive.text} needs an identifier")
        lexer.skip_line()
        return None

    def end_directive(self, directive: Token, extra: list[Token]) -> None:
        if extra:
            name = "endif-labels" if directive.text in ("else", "endif") else ""
            self.reporter.warn(extra[0], name, f"extra tokens at end of #{directive.text}")

    def _define(self, directive: Token, lexer: Lexer) -> None:
        name = self._macro_name(directive, lexer)
        if name is None:
            return
        if self.options.is_preprocessed:
            lexer.skip_line()
        elif name.text == "defined":
            self.reporter.error(name, "'defined' cannot be used as a macro name")
            lexer.skip_line()
        elif directive.text == "undef":
            self.end_directive(directive, self.rest_of_line())
            self.macros.pop(name.text, None)
            self.output.definition(name, None)
        else:
            self._add_macro(Macro(name, lexer.at), lexer)

    def _add_macro(self, macro: Macro, lexer: Lexer) -> None:
        name = macro.name
        if name.is_in_system_header():
            lexer.skip_line()
        else:
            self.definitions.read(macro, self.rest_of_line())
            former = self.macros.get(name.text)
            if former is not None:
                directives.check_redefinition(self, former, macro)
        self.macros[name.text] = macro
        self.output.definition(name, macro)

    def _open_group(self, directive: Token, file: OpenFile) -> None:
        group = Group(directive)
        file.groups.append(group)
        if file.lines_read == 1:
            group.guard = _guard_name(directive, file.lexer)
        group.is_taken = self._test(directive, file.lexer)
        if not group.is_taken:
            self._choose_branch(self._skip_branch(file.lexer), file)

    def _test(self, directive: Token, lexer: Lexer) -> bool:
        if directive.text == "if" or directive.text == "elif":
            return Condition(self, directive, self._has_include).evaluate(self.rest_of_line())
        name = self._macro_name(directive, lexer)
        if name is None:
            return False
        self.end_directive(directive, lexer.rest_of_line())
        return (name.text in self.macros) != directive.text.endswith("ndef")

    def _choose_branch(self, directive: Token | None, file: OpenFile) -> None:
        """From the directive that ends a branch, to the next that is taken or past the group."""
        group, lexer = file.groups[-1], file.lexer
        while directive is not None and directive.text != "endif":
            if group.has_else:
                self.reporter.error(directive, f"#{directive.text} after #else")
            group.guard = ""
            was_taken = group.is_taken
            if directive.text == "else":
                self.end_directive(directive, lexer.rest_of_line())
                group.has_else = group.is_taken = True
            elif was_taken:
                lexer.skip_line()
            else:
                group.is_taken = self._test(directive, lexer)
            if group.is_taken and not was_taken:
                return
            directive = self._skip_branch(lexer)
        if directive is not None:
            self.end_directive(directive, lexer.rest_of_line())
            file.groups.pop()
            if group.guard and not lexer.skip_empty_lines():
                file.header.guard = group.guard

    def _skip_branch(self, lexer: Lexer) -> Token | None:
        depth = 0
        while lexer.skip_to_directive():
            lexer.next_in_line()
            name = lexer.next_in_line()
            if name is not None:
                if depth == 0 and (name.text == "endif" or name.text in _BRANCHES):
                    return name
                depth += int(name.text in _OPENERS) - int(name.text == "endif")
            lexer.skip_line()
        return None

    def _include(self, directive: Token, file: OpenFile) -> None:
        name = file.lexer.header_name()
        tokens = self.rest_of_line()
        if name is None:
            name, tokens = directives.computed_header(self, directive, self.expand(tokens))
        if name is not None:
            self.end_directive(directive, tokens)
            header = self.find_header(name, directive)
            self._enter(name, header)
            if header is not None and directive.text == "import":
                self.headers.allow_once(header)

    def find_header(self, name: Token, directive: Token) -> Header | None:
        is_quoted, is_next = name.text[0] == '"', directive.text.endswith("_next")
        return self.headers.find(name.text[1:-1], is_quoted, self.files[-1].header, is_next)

    def _has_include(self, operator: Token) -> bool:
        name = directives.queried_header(self, operator)
        return name is not None and self.find_header(name, operator) is not None

    def _enter(self, name: Token, header: Header | None) -> None:
        if header is None:
            directives.miss_header(self, name)
            return
        if header.guard in self.macros or self.headers.is_spent(header):
            return
        self._include_count += 1
        if len(self.files) >= MAX_INCLUDE_DEPTH:
            self.reporter.fatal(name, f"#include is nested {MAX_INCLUDE_DEPTH} deep")
        if self._include_count > MAX_INCLUDES:
            self.reporter.fatal(name, f"over {MAX_INCLUDES:,} files have been included")
        site = name.site()
        source = directives.read_header(self, name, header, Inclusion(site.source, site.offset))
        self._open(header, source)


def _guard_name(directive: Token, lexer: Lexer) -> str:
    """The X of `#ifndef X` or `#if !defined(X)`. The lexer stays where it is."""
    start = lexer.at
    tokens = lexer.rest_of_line()
    lexer.at = start
    names = [token.text for token in tokens if token.kind == IDENTIFIER]
    if not names:
        return ""
    name = names[-1]
    forms = [f"ifndef{name}", f"if!defined{name}", f"if!defined({name})"]
    is_guard = directive.text + spell(tokens).replace(" ", "") in forms
    return name if is_guard and len(names) == 1 + int(directive.text == "if") else ""
