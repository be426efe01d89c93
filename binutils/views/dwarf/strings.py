"""`-ws`: the bytes of `.debug_str` and `.debug_line_str`."""

from collections.abc import Iterator

from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, json_text
from binutils.views.json_output import Rows

_PRINTABLE = bytes(byte if 0x20 <= byte < 0x7F else 0x2E for byte in range(256))
_PIECE = 1 << 16


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    data, address = section.data, section.header.address
    for start in range(0, len(data), _PIECE):
        piece = data[start : start + _PIECE]
        digits, text = piece.hex(" ", -4), piece.translate(_PRINTABLE).decode()
        rows = [
            f"  0x{address + start + 16 * row:08x} {digits[36 * row : 36 * row + 36]:<36}"
            f"{text[16 * row : 16 * row + 16]}\n"
            for row in range((len(piece) + 15) // 16)
        ]
        dump.out.write("".join(rows))
    dump.out.line()


def _strings(data: bytes) -> Iterator[object]:
    offset = 0
    for string in data.removesuffix(b"\0").split(b"\0"):
        yield {"offset": offset, "text": json_text(string)}
        offset += len(string) + 1


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"strings": Rows(_strings(section.data))}
