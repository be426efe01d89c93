"""From raw bytes, Intel hex or S-records to a draft."""

import re

from binutils.diagnostics import Diagnostics
from binutils.elf import constants as c
from binutils.elf.raw import wrap_raw
from binutils.rewrite.model import Draft, Name, Piece
from binutils.text import encode


def read_flat(data: bytes, form: str, diagnostics: Diagnostics) -> Draft:
    image = wrap_raw(data, form, diagnostics, False)
    draft = Draft(image.layout, diagnostics)
    draft.entry = image.header.e_entry
    for section in image.sections:
        draft.pieces.append(Piece(section.name, section.type, section.flags, section.raw()))
        draft.pieces[-1].place(section.address, section.address)
    if form == "binary":
        draft.symbols = _bounds(draft.pieces[0], diagnostics.path)
    return draft


def _bounds(piece: Piece, path: str) -> list[Name]:
    stem = re.sub(rb"[^0-9A-Za-z]", b"_", encode(path)).decode()
    places = ("start", 0, piece), ("end", piece.size, piece), ("size", piece.size, None)
    return [
        Name(f"_binary_{stem}_{word}", value, c.STT_NOTYPE, c.STB_GLOBAL, home)
        for word, value, home in places
    ]
