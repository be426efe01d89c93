"""How readelf spells names and numbers: cut to a column, escaped, counted."""

# Compiled by mypyc.

from typing import Final

from librt.strings import BytesWriter

from binutils.elf.symbols import Symbol
from binutils.text import display, encode
from binutils.views.output import Output
from binutils.views.readelf.options import ReadelfOptions

_BLOCK_SIZE: Final = 1 << 16
_CUT_MARK: Final = "[...]"
_MAX_SECTION_NAME: Final = 256
_HIGH_BYTES: Final = {0xDC00 + byte: f"<{byte:02X}>" for byte in range(0x80, 0x100)}


class NameColumn:
    """Fits names into columns as `-W`, `-T` and `-C` ask."""

    def __init__(self, options: ReadelfOptions) -> None:
        self.wide: bool = options.wide
        self._mark = "" if options.silent_truncation else _CUT_MARK
        self._style: str | None = options.demangling_style
        self._demangled: dict[str, str] = {}

    def prepare(self, symbols: list[Symbol]) -> None:
        """Demangle many names at once, which is quicker than one by one."""
        if self._style is not None:
            from binutils.demangling import demangle_names

            names = [symbol.name for symbol in symbols if _is_bare(symbol.name)]
            self._demangled = dict(zip(names, demangle_names(names, self._style), strict=True))

    def fit(self, name: str, width: int) -> str:
        """A negative width also pads."""
        text = display(name if self._style is None else self._demangle(name, self._style))
        room = abs(width)
        if not self.wide:
            # The mark goes by the name in the file, not by what is shown for it.
            length = len(name) if name.isascii() else len(encode(name))
            if length > room and room and self._mark:
                text = _cut(text, name, max(0, room - len(self._mark))) + self._mark
            elif len(text) > room:
                text = _cut(text, name, room)
        return text + " " * (room - len(text)) if width < 0 else text

    def _demangle(self, name: str, style: str) -> str:
        readable = self._demangled.get(name)
        if readable is not None:
            return readable
        from binutils.demangling import demangle_name

        return demangle_name(name, style) if _is_bare(name) else name


def _is_bare(name: str) -> bool:
    """Unlike nm, readelf leaves a name mangled that has a mark before it or a version after."""
    return name.startswith("_") and "@" not in name


def _cut(text: str, name: str, room: int) -> str:
    kept = text[:room]
    return kept[:-1] if kept.endswith("^") and "^" not in name else kept


def flush_if_full(text: BytesWriter, out: Output) -> None:
    if len(text) > _BLOCK_SIZE:
        out.write_bytes(text.getvalue())
        text.truncate(0)


def section_name(name: str) -> str:
    """A section's name in a heading, where bytes beyond ASCII are spelled out."""
    text = display(name)
    return (text if text.isascii() else text.translate(_HIGH_BYTES))[:_MAX_SECTION_NAME]


def counted(count: int, one: str = "entry", many: str = "entries") -> str:
    return f"{count} {one if count == 1 else many}"


def there_are(count: int, thing: str) -> str:
    return f"There is 1 {thing}" if count == 1 else f"There are {count} {thing}s"


def c_hex(value: int) -> str:
    """As C's `%#x`, which gives zero no prefix."""
    return hex(value) if value else "0"
