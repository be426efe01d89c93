"""Macros: their bodies as templates, and what an invocation expands to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from binutils.asm.actions import Action
from binutils.asm.budget import CHARACTERS_PER_LINE
from binutils.asm.characters import code_at, is_name_start, name_end
from binutils.asm.errors import SourceError
from binutils.asm.macro_arguments import Arguments
from binutils.asm.places import Source

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_COUNTER: Final = "@"


class Template:
    """A body cut at the uses of `names`: `texts[0]`, the value of `uses[0]`, `texts[1]`, ..."""

    def __init__(self, body: str, names: list[str], is_alternate: bool) -> None:
        self.texts: list[str] = []
        self.uses: list[str] = []
        self._names = set(names)
        self._is_alternate = is_alternate
        self._pieces: list[str] = []
        position = 0
        while position < len(body):
            position = self._scan(body, position)
        self.texts.append("".join(self._pieces))

    def _scan(self, body: str, start: int) -> int:
        """Take one use or one stretch of text, and return where it ends."""
        code = ord(body[start])
        if code == 92:
            return self._escape(body, start)
        if code == 38:
            end = name_end(body, start + 1)
            if body[start + 1 : end] in self._names:
                return self._use(body[start + 1 : end], end + (code_at(body, end) == 38))
        end = max(name_end(body, start), start + 1)
        if self._is_alternate and is_name_start(code) and body[start:end] in self._names:
            return self._use(body[start:end], end + (code_at(body, end) == 38))
        self._pieces.append(body[start:end])
        return end

    def _escape(self, body: str, start: int) -> int:
        code = code_at(body, start + 1)
        if code == 64:
            return self._use(_COUNTER, start + 2)
        if code == 40:
            closing = body.find(")", start)
            if closing >= 0 and "\n" not in body[start:closing]:
                self._pieces.append(body[start + 2 : closing])
                return closing + 1
        end = name_end(body, start + 1)
        if body[start + 1 : end] in self._names:
            is_joined = self._is_alternate and code_at(body, end) == 38
            return self._use(body[start + 1 : end], end + is_joined)
        self._pieces.append(body[start:end])
        return end

    def _use(self, name: str, end: int) -> int:
        self.texts.append("".join(self._pieces))
        self._pieces.clear()
        self.uses.append(name)
        return end

    def fill(self, asm: Assembler, values: dict[str, str]) -> str:
        pieces = [self.texts[0]]
        size = 0
        for index, name in enumerate(self.uses):
            if name == _COUNTER:
                asm.volatile = True
            value = str(asm.reader.invocations) if name == _COUNTER else values[name]
            size += len(value)
            pieces.append(value)
            pieces.append(self.texts[index + 1])
        asm.reader.budget.afford(size // CHARACTERS_PER_LINE)
        return "".join(pieces)


class Expansion(Action):
    def __init__(self, macro: Macro, text: str) -> None:
        super().__init__()
        self.macro = macro
        self.text = text

    def run(self, asm: Assembler) -> None:
        asm.reader.invocations += 1
        source = Source(self.macro.name, self.text, self.macro.origins)
        asm.reader.open(source, len(self.text)).is_macro = True


class Macro:
    def __init__(self, name: str, body: list[str], origins: list[int]) -> None:
        self.name = name
        self.body = body
        self.origins = origins
        self.parameters: list[str] = []
        self.defaults: dict[str, str] = {}
        self.required: list[str] = []
        self.takes_rest = False  # The last parameter is `:vararg`.
        self._templates: dict[bool, Template] = {}
        self._locals: list[str] = []

    def invoke(self, asm: Assembler, operands: str) -> Action:
        values = self._bind(Arguments(asm, operands))
        reader = asm.reader
        template = self._templates.get(reader.is_alternate)
        if template is None:
            template = self._templates[reader.is_alternate] = self._template(reader.is_alternate)
        if reader.is_alternate:
            for name in self._locals:
                reader.local_names += 1
                values[name] = f".LL{reader.local_names:04x}"
                asm.volatile = True
        return Expansion(self, template.fill(asm, values))

    def _template(self, is_alternate: bool) -> Template:
        if not is_alternate:
            return Template("\n".join(self.body), self.parameters, False)
        lines: list[str] = []
        for line in self.body:
            if line[:6].upper() in ("LOCAL ", "LOCAL\t"):
                self._locals += line[6:].replace(",", " ").split()
                line = ""
            lines.append(line)
        return Template("\n".join(lines), self.parameters + self._locals, True)

    def _bind(self, arguments: Arguments) -> dict[str, str]:
        values = self.defaults.copy()
        count = 0
        has_keywords = False
        while not arguments.at_end():
            name = arguments.keyword()
            if name:
                has_keywords = True
                if name not in values:
                    raise SourceError(f"macro '{self.name}' has no parameter '{name}'")
            elif has_keywords:
                raise SourceError("an argument without a keyword cannot follow one that has one")
            elif count < len(self.parameters):
                name = self.parameters[count]
                count += 1
            else:
                raise SourceError(f"too many arguments: macro '{self.name}' takes {count}")
            takes_rest = self.takes_rest and name == self.parameters[-1]
            values[name] = (arguments.rest() if takes_rest else arguments.value()) or values[name]
            arguments.skip_separator()
        for name in self.required:
            if not values[name]:
                raise SourceError(f"macro '{self.name}' needs a value for '{name}'")
        return values
